-- Paints layers of a Tiled map, as Tiled shows them, into the picture of a floor or a ceiling.
local files = require("lib.tiled.files")
local layers = require("lib.tiled.layers")
local tiles = require("lib.tiled.tiles")

local plane = {}
local g = engine.graphics

local MAX_PIXELS, MAX_SIDE = 4096 * 4096, 16384
local BARE = { 0.33, 0.32, 0.3 }
local NO_OFFSET = {}

-- The tile that a lone layer is made of, if it has no other.
local function onlyTile(map, list)
    local only, isMixed = nil, list[2] ~= nil
    layers.eachTile(map, list[1], function(gid)
        only = only or gid
        isMixed = isMixed or gid ~= only
    end)
    return not isMixed and only and tiles.find(map, map, only, list[1]).image
end

local function paintLayer(map, layer)
    local tint = files.color(layer.tintcolor) or { 1, 1, 1 }
    local width, height, x, y = map.tilewidth, map.tileheight, layer.offsetx, layer.offsety
    g.setColor(tint[1], tint[2], tint[3], layer.opacity)
    if layer.image then g.draw(tiles.imageOf(layer), x - map.left * width, y - map.top * height) end
    layers.eachTile(map, layer, function(gid, column, row)
        local tile = tiles.find(map, map, gid, layer)
        local offset = tile.tileset.tileoffset or NO_OFFSET
        local top = (row + 1) * height - tile.image:getHeight() -- it stands on its cell's bottom
        g.draw(tile.image, x + column * width + (offset.x or 0), y + top + (offset.y or 0))
    end)
end

local function paintBackground(map, look)
    if type(look) ~= "string" then
        return g.clear(table.unpack(look or files.color(map.backgroundcolor) or BARE))
    end
    local image, width, height = g.newImage(look), map.tilewidth, map.tileheight
    local scaleX, scaleY = width / image:getWidth(), height / image:getHeight()
    for cell = 0, map.width * map.height - 1 do
        g.draw(image, cell % map.width * width, cell // map.width * height, 0, scaleX, scaleY)
    end
end

---@param map table
---@param list table[] Its layers for this plane. There is at least one.
---@param look? string|number[] The image's path or the colour that shows where they have no tile.
---@return engine.Image
---@return boolean spansMap Otherwise it is the picture of each cell.
function plane.paint(map, list, look)
    local only = not look and onlyTile(map, list)
    if only then return only, false end
    local width, height = 1.0 * map.width * map.tilewidth, 1.0 * map.height * map.tileheight
    local scale = math.min(1, math.sqrt(MAX_PIXELS / (width * height)))
    scale = math.min(scale, MAX_SIDE / math.max(width, height))
    local across = math.max(1, math.floor(width * scale))
    local down = math.max(1, math.floor(height * scale))
    local image = tiles.paint(across, down, function()
        g.scale(across / width, down / height)
        paintBackground(map, look)
        for _, layer in ipairs(list) do
            paintLayer(map, layer)
        end
    end)
    return image, true
end

return plane
