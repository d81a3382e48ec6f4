---@meta
-- Worlds: wall maps, sector worlds, grids, WAD levels and 3D levels. Sectors, walls, parts and
-- texture slots are numbered from 1.

engine.world = {}

---An image, a texture slot, a texture's name, or the path of an image file.
---@alias engine.Texture engine.Image|integer|string

---@class engine.SurfaceFields
---@field texture? engine.Texture|false False for a flat colour.
---@field color? number[]|string r, g, b, a or "RRGGBB". It multiplies the texture.
---@field offset? number[] In texels: across and down.
---@field scale? number|number[] Texels for each unit of the world. The default is 1.
---@field value? number What a lighting formula reads as p.value.
---@field kind? "shown"|"absent"|"sky" Giving a texture or a colour makes it "shown".

---A texture, a colour {r, g, b} or "RRGGBB", "sky", false for nothing, or fields to change.
---@alias engine.Surface engine.Texture|number[]|false|engine.SurfaceFields

---@class engine.SectorFields
---@field floorHeight? number The default is 0.
---@field ceilingHeight? number The default is 128.
---@field light? number The default is 1.
---@field floor? engine.Surface
---@field ceiling? engine.Surface

---One side of a line. It is seen from the left of its start-to-end direction, with y up.
---@class engine.WallFields
---@field [integer] number|engine.Surface x1, y1, x2, y2; in a new wall, then an optional surface for its middle.
---@field texture? engine.Texture|false For each part that is shown.
---@field color? number[]|string For each part.
---@field offset? number[] For each part.
---@field scale? number|number[] For each part.
---@field value? number For each part.
---@field middle? engine.Surface All of a solid wall; in a two-sided one, what hangs in the opening.
---@field upper? engine.Surface Above the opening.
---@field lower? engine.Surface Below the opening.
---@field light? number Added to the sector's.
---@field upperUnpegged? boolean The upper part hangs from the ceiling in front.
---@field lowerUnpegged? boolean The middle stands on the floor; the lower part hangs from the ceiling.
---@field blocking? boolean Whether it stops `move`. The default is true for solid walls alone.
---@field id? integer The map's own number for it: a wall map's id, a WAD's line counted from 1.
---@field sector? integer The sector in front. It cannot be changed.
---@field backSector? integer The sector behind a two-sided wall. It cannot be changed.
---@field twin? integer The other side of a two-sided wall. It cannot be changed.

---A polygon, in either winding. Where edges of two sectors meet, wholly or in part, the wall is
---two-sided. A sector that lies inside another is an island in it.
---@class engine.SectorDescription: engine.SectorFields
---@field points number[]|number[][] x1, y1, x2, y2 ... or {x, y} pairs.
---@field holes? (number[]|number[][])[] Polygons cut out of it: pillars, or room for other sectors.
---@field wall? engine.Surface|engine.WallFields For all its walls, and the steps that lead up to it.
---@field edges? table<integer, engine.Surface|engine.WallFields> For the edge from point i to i + 1.

---@class engine.Sky
---@field texture? engine.Texture|false
---@field color? number[]|string Shown where there is no texture.
---@field repeats? number How often the image goes round the horizon. The default is 4.
---@field horizon? number The row at eye level, as a fraction of the height. The default is 0.75.

---With `sectors` it is a sector world. Without, it is a wall map, and takes its one sector's fields.
---@class engine.WorldDescription: engine.SectorFields
---@field [integer] engine.WallFields Short for `walls`.
---@field walls? engine.WallFields[] In a sector world these stand free, as from addWall.
---@field sectors? engine.SectorDescription[]
---@field wall? engine.Surface|engine.WallFields What every wall starts from.
---@field textures? table<string, engine.Image|string> Names for textures.
---@field sky? engine.Texture|number[]|engine.Sky
---@field start? number[] x, y and an optional yaw.
---@field splitter? engine.Splitter
---@field data? table What getData gives.

---Loads a wall map, a grid map, a level of a WAD, a Quake .map or .bsp, or a model as a level.
---@param path string
---@param level? string|engine.LevelOptions In a WAD, a name such as "MAP01". For a .map or a model, options.
---@return engine.World
function engine.world.load(path, level) end

---@class engine.LevelOptions
---@field bake? boolean False leaves the light unbaked, for a plan of your own. It is a .map's only option.
---@field scale? number The level's units for each of the model's. The default is 32 for a file, and else 1.
---@field up? "y"|"z" The model's axis that becomes z. The default is "y" for glTF and OBJ files, and else "z".

---A mesh or a model to place, an entity, or both. Its other named fields are the entity's keys.
---@class engine.LevelItem
---@field [1]? engine.Mesh|engine.Model It is copied, as it is now.
---@field matrix? engine.Matrix Where it is. It also gives an entity its `origin` and `angle`.
---@field classname? string Makes it an entity, whose mesh is a part of its own.
---@field [string] any

---What getData gives for a 3D level.
---@class engine.LevelData
---@field entities engine.Entity[] The first is the world's own.
---@field animations {name: string, part: integer, slot: integer, fullbrightSlot: integer}[] Where each part shows an animated texture.

---@class engine.Entity
---@field classname string
---@field keys table<string, string> All of them, as the file has them.
---@field part? integer What it has of the level's geometry.
---@field line? integer Where it starts in a .map.
---@field x? number Its "origin".
---@field y? number
---@field z? number

---Makes a 3D level of meshes, models and entities.
---@param items table A list of engine.LevelItem. Its named fields are the keys of the world's own entity.
---@param options? engine.LevelOptions
---@return engine.World
function engine.world.newLevel(items, options) end

---Makes a wall map or a sector world from a table.
---@param description engine.WorldDescription
---@return engine.World
function engine.world.new(description) end

---Walls and sectors, or cells, to draw and to move through.
---@class engine.World: engine.Object
local World = {}

---@class engine.WorldDrawOptions
---@field order? engine.WalkOrder "backToFront" paints whole walls over each other.
---@field overdraw? boolean Shows how often each pixel is drawn, in place of the picture.
---@field color? fun(wall: integer, r: number, g: number, b: number, x1: number, y1: number, x2: number, y2: number): number|number[]?, number?, number? Called once for each visible wall, with its colour and its whole, unsplit ends. It returns the colour to draw it in, as numbers or as a table, or nothing. Not for grids.

---Draws the world from the camera.
---@param options? engine.WorldDrawOptions
function World:draw(options) end

---Tells, after `draw`, whether anything in a circle may be seen at any height. It is false only if
---the circle is out of that drawing's view or wholly behind its walls.
---@param x number
---@param y number
---@param radius number
---@param height? number Of the tallest billboard there, which leans as the camera pitches. The default is 8 radii.
---@return boolean
function World:mayShow(x, y, radius, height) end

---Dims or brightens the baked light of a 3D level's lights that have one `style`.
---@param style integer From 0, which lights have by default, to 254.
---@param brightness number From 0 to 4. It starts at 1.
function World:setLightStyle(style, brightness) end

---Sets the moment at which a 3D level's liquids and sky, or a Tiled map's animated tiles, are drawn.
---In any world it calls `getData().onTime(seconds)`, if there is such a function.
---@param seconds number
function World:setTime(seconds) end

---Gives the place where the player starts. If the map does not say, it is an open place by the first wall.
---@return number x
---@return number y
---@return number z The floor's height there.
---@return number yaw
---@return boolean given Whether the map says so.
function World:getStart() end

---Gives the rectangle around all walls.
---@return number minX
---@return number minY
---@return number maxX
---@return number maxY
function World:getBounds() end

---Gives the world's own table, which holds what its file says beyond walls and sectors.
---@return table
function World:getData() end

---Sweeps a body in a straight line until something stops it. Without a size it is a ray.
---@param x number Of its feet.
---@param y number
---@param z number
---@param dx number The whole way.
---@param dy number
---@param dz number
---@param radius? number The default is 0.
---@param height? number The default is 0.
---@return number fraction Of the way that it gets, from 0 to 1. It can trace on from there.
---@return number? normalX This and the rest are there only if it was stopped.
---@return number normalY
---@return number normalZ
---@return "wall"|"floor"|"ceiling"|"sky" what
---@return integer index As hitscan gives it.
function World:trace(x, y, z, dx, dy, dz, radius, height) end

---@class engine.PathOptions
---@field radius? number The default is 16.
---@field height? number The default is 56.
---@field step? number The highest step that it climbs. The default is 24.
---@field drop? number The farthest that it will fall. The default is no limit.
---@field reach? number The path may end this far from the goal, in sight of it. The default is 0.
---@field into? number[][] Its tables are filled, in place of new ones. A longer path is cut short.

---Finds a way for a body to walk from the floor at one point to the floor at another.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param options? engine.PathOptions
---@return number[][]? points Each is {x, y, z}, and the first is the start. Nil if there is no way.
---@return integer count
function World:findPath(x1, y1, z1, x2, y2, z2, options) end

---Moves a body, sliding along what it meets. It passes through nothing, however long the step.
---Solid walls stop it from both sides. One that it overlaps already only stops it going deeper.
---@param x number
---@param y number
---@param dx number
---@param dy number
---@param radius number
---@param z? number The height of its feet. Without this it stays on the floor.
---@param height? number The headroom that it needs. The default is 0.
---@param step? number The highest step that it climbs. The default is 0 with z. Without z it is any, or in a level 1.5 times the radius.
---@param crossed? integer[] Is emptied, then gets the walls that its centre crossed from their front, in order.
---@return number x
---@return number y
---@return integer? wall The first wall that it hit; in a grid, a face; in a level, a part.
---@return number z Raised by the steps and slopes that it climbed. Falling is the script's to do.
---@return number? normalX Points from that wall to the circle.
---@return number? normalY
function World:move(x, y, dx, dy, radius, z, height, step, crossed) end

---Finds the first wall, floor or ceiling on a ray. It returns nothing if there is none. As with the
---eye, the back of a wall does not stop it; nor does the middle of a two-sided wall.
---@param x number
---@param y number
---@param z number
---@param dx number The direction, of any length.
---@param dy number
---@param dz number
---@param range? number The default is no limit.
---@return number? distance
---@return number x
---@return number y
---@return number z
---@return "wall"|"floor"|"ceiling"|"sky" what
---@return integer index The wall (in a grid, the face) for "wall", or else the sector. In a level, the part.
---@return number normalX
---@return number normalY
---@return number normalZ
function World:hitscan(x, y, z, dx, dy, dz, range) end

---Tells whether the straight line from one point to another is clear, by the rules of hitscan.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@return boolean
function World:canSee(x1, y1, z1, x2, y2, z2) end

---Finds the sector at a point, or nil outside them all. In a wall map or a grid it is always 1.
---@param x number
---@param y number
---@return integer? sector
function World:getSectorAt(x, y) end

---Gives the highest floor and the lowest ceiling that a circle touches: what it stands on, and
---what it bumps its head on. It returns nothing where there is no floor.
---@param x number
---@param y number
---@param radius? number The default is 0.
---@param z? number In a level, it looks down and up from here. The default is the lowest floor.
---@return number? floor
---@return number ceiling
---@return integer sector The one at its centre; in a level, the floor's part.
---@return number? normalX The floor's, in a level.
---@return number normalY
---@return number normalZ
function World:getHeightsAt(x, y, radius, z) end

---Tells what fills a point of a 3D level. Clip brushes, meshes and other worlds are "empty".
---@param x number
---@param y number
---@param z number
---@param part? integer Asks this part alone, solid or not. A trigger is "solid" inside.
---@return "empty"|"solid"|"water"|"slime"|"lava"
function World:getContentsAt(x, y, z, part) end

---Counts the parts of a 3D level: the world itself, and then one for each entity that has geometry.
---Other worlds have none.
---@return integer
function World:getPartCount() end

---Gives the box round a part, where it now is.
---@param part integer
---@return number minX
---@return number minY
---@return number minZ
---@return number maxX
---@return number maxY
---@return number maxZ
function World:getPartBounds(part) end

---Gives the matrix that takes a part from where it was made to where it is.
---@param part integer
---@param into? engine.Matrix Is set and returned, in place of a new one.
---@return engine.Matrix
function World:getPartMatrix(part, into) end

---Turns and moves a part other than the first. It is drawn there, and collides there.
---@param part integer
---@param matrix? engine.Matrix With no scale. Nil puts it back where it was made.
function World:setPartMatrix(part, matrix) end

---Tells whether a part is drawn.
---@param part integer
---@return boolean
function World:isPartVisible(part) end

---Shows or hides a part. A hidden one still collides.
---@param part integer
---@param visible boolean
function World:setPartVisible(part, visible) end

---Tells whether a part collides. Triggers and func_illusionary do not, at first.
---@param part integer
---@return boolean
function World:isPartSolid(part) end

---Sets whether a part stops bodies, shots and sight.
---@param part integer
---@param solid boolean
function World:setPartSolid(part, solid) end

---Counts the sectors.
---@return integer
function World:getSectorCount() end

---Describes a sector in a new table.
---@param sector integer
---@return engine.SectorFields
function World:getSector(sector) end

---Changes the given fields of a sector.
---@param sector integer
---@param fields engine.SectorFields
function World:setSector(sector, fields) end

---Gives a sector's heights, without making a table.
---@param sector integer
---@return number floor
---@return number ceiling
function World:getSectorHeights(sector) end

---Moves a sector's floor and ceiling. A nil leaves that one as it is.
---@param sector integer
---@param floor? number
---@param ceiling? number
function World:setSectorHeights(sector, floor, ceiling) end

---Gives a sector's light level, without making a table.
---@param sector integer
---@return number
function World:getSectorLight(sector) end

---Sets a sector's light level.
---@param sector integer
---@param light number
function World:setSectorLight(sector, light) end

---Gives the highest wall number. Removed walls count, and a grid has none.
---@return integer
function World:getWallCount() end

---Describes a wall in a new table, or gives nil if it was removed.
---@param wall integer
---@return engine.WallFields?
function World:getWall(wall) end

---Gives a wall's place, without making a table. It returns nothing if the wall was removed.
---@param wall integer
---@return number x1
---@return number y1
---@return number x2
---@return number y2
---@return integer sector
---@return integer? backSector
---@return integer id
function World:getWallLine(wall) end

---Changes the given fields of a wall. New ends, and `blocking`, apply to its twin too.
---@param wall integer
---@param fields engine.WallFields
function World:setWall(wall, fields) end

---Sets the texture offset of all a wall's parts, in texels.
---@param wall integer
---@param across number
---@param down number
function World:setWallOffset(wall, across, down) end

---Adds a wall that stands free in `sector`, by default the sector at its middle. With `backSector`
---it is two-sided, and its twin is added too. The tree is rebuilt when it is next needed.
---@param fields engine.WallFields
---@return integer wall
function World:addWall(fields) end

---Removes a wall and its twin. The others keep their numbers; addWall uses these again.
---@param wall integer
function World:removeWall(wall) end

---Counts the texture slots.
---@return integer
function World:getTextureCount() end

---Gives a texture's image and slot, or nothing for a name that the world lacks.
---@param texture integer|string A slot or a name.
---@return engine.Image? image
---@return integer? slot
function World:getTexture(texture) end

---Puts an image in a slot, and so on everything that shows it. A new name makes a new slot.
---@param texture integer|string A slot or a name.
---@param image engine.Image|string An image, or the path of one.
---@return integer slot
function World:setTexture(texture, image) end

---Changes what surfaces of the kind "sky" show.
---@param sky engine.Texture|number[]|engine.Sky
function World:setSky(sky) end

---Gives the world's tree as it is now, or nil for a grid. Its wall numbers are the world's.
---@return engine.Bsp?
function World:getTree() end

---Picks the builder of the world's tree.
---@param splitter engine.Splitter
function World:setSplitter(splitter) end
