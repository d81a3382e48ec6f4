---@meta
-- Doom's WAD files: levels, textures, flats and sprites. Names ignore letter case.

engine.wad = {}

---Opens a base WAD and the patch WADs over it. A later patch wins, and a base goes under all
---patches wherever it is named. A PK3, or a folder that is laid out as one, is a patch too.
---@param path string
---@param ... string More paths.
---@return engine.Wad
function engine.wad.open(path, ...) end

---@class engine.WadThing
---@field x number
---@field y number
---@field height number Above the floor. It is 0 in Doom's format.
---@field yaw number
---@field type integer The editor's number for its kind.
---@field flags integer 1, 2, 4: on easy, medium, hard; 8: lies in wait; 16: not in single play.
---@field tag integer Its id, or 0.
---@field fields? table<string, number|string|boolean> Its other UDMF keys, in lower case.

---@class engine.WadLine
---@field front? integer The wall on its right. A line of no length has no walls.
---@field back? integer The wall on its left.
---@field special integer
---@field tag integer
---@field flags integer The bits of Doom's format, also in UDMF.
---@field arguments? integer[] The five arguments of a special, in UDMF and Hexen's format.
---@field fields? table<string, number|string|boolean> Its other UDMF keys, in lower case.

---@class engine.WadSector
---@field special integer
---@field tag integer
---@field fields? table<string, number|string|boolean> Its other UDMF keys, in lower case.

---What `getData` gives for the world of a WAD level. Record n of a level editor is item n + 1.
---@class engine.WadLevel
---@field name string
---@field namespace string "doom", "hexen", or a UDMF level's own, in lower case.
---@field things engine.WadThing[]
---@field lines engine.WadLine[] A wall's id is its place in this list.
---@field sectors engine.WadSector[] Numbered as in the world.
---@field textures table<string, integer> The slot of each wall texture that the level uses.
---@field flats table<string, integer> The slot of each flat that the level uses.
---@field missing string[] The names that are drawn as the placeholder.

---@class engine.WadView
---@field image engine.Image Mirrored already, if the sprite says so.
---@field anchorX integer The point of the image that stands on the thing's place.
---@field anchorY integer

---A base WAD and its patches, read as one.
---@class engine.Wad: engine.Object
local Wad = {}

---Lists the names of the levels.
---@return string[]
function Wad:getLevels() end

---Makes a world of a level. Its `getData` gives an engine.WadLevel.
---@param name? string The default is the first level of the last file that has any.
---@return engine.World
function Wad:loadLevel(name) end

---Lists names in the files' order. One that a patch replaces keeps its place.
---@param kind? "lumps"|"flats"|"sprites"|"textures" The default is "lumps": all that is none of the others.
---@return string[]
function Wad:getNames(kind) end

---Gives the bytes of the last lump of a name, or nil.
---@param name string
---@return string?
function Wad:getLump(name) end

---Composes a wall texture into a new image, or gives nil.
---@param name string
---@return engine.Image?
function Wad:getTexture(name) end

---Decodes a floor or ceiling texture into a new image, or gives nil.
---@param name string
---@return engine.Image?
function Wad:getFlat(name) end

---Decodes one picture, such as "TITLEPIC", into a new image, or gives nothing.
---@param name string
---@return engine.Image? image
---@return integer anchorX
---@return integer anchorY
function Wad:getPatch(name) end

---Decodes a frame of a sprite, or gives nil. Its eight views are in the engine's order: 1 faces
---the screen's right, 3 away, 5 left and 7 the viewer.
---@param name string Four letters, such as "TROO".
---@param frame? string One letter. The default is "A".
---@return engine.WadView[]?
function Wad:getSprite(name, frame) end
