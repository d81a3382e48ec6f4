---@meta
-- Tilesets, animations and billboards.

engine.sprite = {}

---A tile's number, from 1, or a name given with setName or setAnimation (its first frame).
---@alias engine.Tile integer|string

---Tiles cut from one image. A script can extend a set with tiles, names, animations, and fields
---and methods of its own: `function tiles:drawHero(x, y) ... end`.
---@class engine.Tileset: engine.Object
---@field [string] any
local Tileset = {}

---Loads a tileset whose control pixels give its layout.
---@param path string A PNG, BMP or GIF file.
---@return engine.Tileset
function engine.sprite.newTileset(path) end

---@class engine.SheetOptions
---@field margin? integer Pixels around the whole sheet.
---@field spacing? integer Pixels between neighbouring tiles.
---@field anchor? number[] x, y within each tile. The default is {0, 0}.
---@field key? number[] r, g, b of a colour that is to be transparent.

---Cuts a plain grid of tiles, from left to right and then from top to bottom.
---@param source string|engine.Image
---@param tileWidth integer
---@param tileHeight integer
---@param options? engine.SheetOptions
---@return engine.Tileset
function engine.sprite.newSheet(source, tileWidth, tileHeight, options) end

---Picks one of a sprite's eight views: 1 faces the screen's right, 3 away, 5 left, 7 the viewer.
---@param facing number The object's yaw.
---@param bearing number The direction from the viewer to the object: `math.atan(dy, dx)`.
---@return integer view
function engine.sprite.getView(facing, bearing) end

---Counts the tiles.
---@return integer
function Tileset:getTileCount() end

---Gives the size of a tile's used area.
---@param tile engine.Tile
---@return integer width
---@return integer height
function Tileset:getDimension(tile) end

---Gives the greatest width and the greatest height of any tile.
---@return integer width
---@return integer height
function Tileset:getLargestDimension() end

---Gives a tile's used area, measured from its anchor.
---@param tile engine.Tile
---@return integer x
---@return integer y
---@return integer width
---@return integer height
function Tileset:getExtent(tile) end

---Gives the cell that a tile was cut from, in the set's image. An added tile has none.
---@param tile engine.Tile
---@return integer? x
---@return integer? y
---@return integer? width
---@return integer? height
function Tileset:getCell(tile) end

---Gives a tile's anchor in the set's image. An added tile has none.
---@param tile engine.Tile
---@return integer? x
---@return integer? y
function Tileset:getAnchor(tile) end

---Gives the whole image, as the file has it.
---@return engine.Image
function Tileset:getImage() end

---Gives a tile's used area as an image, with the key colour transparent. It serves as a texture.
---@param tile engine.Tile
---@return engine.Image
function Tileset:getTileImage(tile) end

---Gives the path that the set was loaded from, or nil for a sheet cut from an Image.
---@return string?
function Tileset:getFileName() end

---Reads the file again. Names, animations and added tiles stay. On an error nothing changes.
function Tileset:reload() end

---Draws a tile with its anchor at (x, y), tinted by the colour. It turns and scales about the
---anchor, and a negative scale flips it.
---@param tile engine.Tile
---@param x? number
---@param y? number
---@param r? number
---@param sx? number
---@param sy? number The default is sx.
function Tileset:drawTile(tile, x, y, r, sx, sy) end

---Draws many tiles in one call.
---@param list (engine.Tile|number)[] tile, x, y, tile, x, y ...
---@param count? integer How many to draw. The default is the whole list.
function Tileset:drawTiles(list, count) end

---Stands a tile in the 3D scene, tinted by the colour, with the top left corner of its anchor
---pixel at (x, y, z).
---@param tile engine.Tile
---@param x number
---@param y number
---@param z number
---@param scale? number Units of the world for each pixel. The default is 1. Below 0 it mirrors.
---@param light? number p.light in a lighting formula. The default is 1.
---@param value? number p.value in a lighting formula. The default is 0.
function Tileset:drawBillboard(tile, x, y, z, scale, light, value) end

---Draws the set's image, dimmed outside its tiles, with cells in blue, used areas in green and
---anchors in red.
---@param x? number
---@param y? number
---@param scale? number
function Tileset:drawLayout(x, y, scale) end

---Adds an image as the set's last tile.
---@param image string|engine.Image
---@param anchorX? integer
---@param anchorY? integer
---@return integer tile
function Tileset:addTile(image, anchorX, anchorY) end

---Names a tile. The name then serves wherever a tile's number does.
---@param name string
---@param tile engine.Tile
function Tileset:setName(name, tile) end

---@class engine.AnimationOptions
---@field fps? number Frames a second. The default is 10.
---@field mode? "loop"|"once"|"bounce" What follows the last frame. The default is "loop".

---Names a sequence of tiles.
---@param name string
---@param frames engine.Tile[]
---@param options? engine.AnimationOptions
function Tileset:setAnimation(name, frames, options) end

---Gives the tile that an animation shows at a time. It also turns a tile's name into its number.
---@param name string
---@param time? number Seconds since the animation began.
---@return integer tile
---@return boolean finished True once it has played through.
function Tileset:getFrame(name, time) end

---Stands an image in the 3D scene, facing the eye and tinted by the colour. Walls, meshes and other
---billboards hide it pixel by pixel, and translucent ones are drawn from far to near.
---@param image engine.Image
---@param x number
---@param y number
---@param z number
---@param sx? number Units of the world for each pixel. The default is 1. Below 0 it mirrors.
---@param sy? number The default is the size of sx.
---@param ox? number The point of the image that stands at (x, y, z). The default is its middle.
---@param oy? number The default is the image's bottom edge.
---@param light? number p.light in a lighting formula. The default is 1.
---@param value? number p.value in a lighting formula. The default is 0.
function engine.graphics.billboard(image, x, y, z, sx, sy, ox, oy, light, value) end
