-- Paints layers of a Tiled map, as Tiled shows them, into the picture of a floor or a ceiling.
-- The cells that animated tiles reach are painted again when those change.
local files = require("lib.tiled.files")
local layers = require("lib.tiled.layers")
local tiles = require("lib.tiled.tiles")

local plane = {}

local g = engine.graphics
local MAX_PIXELS, MAX_SIDE = 4096 * 4096, 16384
local BARE = { 0.33, 0.32, 0.3 }
local BLEND_MODES = { normal = "alpha", add = "add", multiply = "multiply" }
local NONE = {}

---@class tiled.Plane
---@field image engine.Image
---@field tile? tiled.Tile What each cell shows. Without it, the image spans the map.
---@field repaint? fun(changed: table<tiled.Tile, boolean>)

-- The tile that a lone layer is made of, if it has no other.
local function onlyTile(map, list)
    local only, isMixed = nil, list[2] ~= nil
    layers.eachTile(map, list[1], function(gid)
        only = only or gid
        isMixed = isMixed or gid ~= only
    end)
    return not isMixed and only and tiles.find(map, map, only, list[1])
end

-- Gives the top left corner and the scales of a tile's image. It stands on its cell's bottom left.
local function placeTile(map, layer, tile, image, column, row)
    local tileset, width, height = tile.tileset, image:getDimensions()
    local across, down = width, height
    if tileset.tilerendersize == "grid" then
        across, down = map.tilewidth, map.tileheight
        if tile.isTurned then across, down = down, across end
    end
    local scaleX, scaleY, offset = across / width, down / height, tileset.tileoffset or NONE
    if tileset.fillmode == "preserve-aspect-fit" then
        scaleX, scaleY = math.min(scaleX, scaleY), math.min(scaleX, scaleY)
    end
    local x = column * map.tilewidth + across / 2 + ((offset.x or 0) - width / 2) * scaleX
    local y = (row + 1) * map.tileheight - down / 2 + ((offset.y or 0) - height / 2) * scaleY
    return layer.offsetx + x, layer.offsety + y, scaleX, scaleY
end

local function drawTile(map, layer, tile, column, row)
    local x, y, scaleX, scaleY = placeTile(map, layer, tile, tile.image, column, row)
    g.draw(tile.image, x, y, 0, scaleX, scaleY)
end

-- Gives the first and last place of an image that may repeat, between `low` and `high`.
local function findRepeats(repeats, place, size, low, high)
    if not repeats then return place, place end
    return low - (low - place) % size, high
end

-- An area is left, top, right and bottom, in the map's pixels.
local function drawImageLayer(map, layer, left, top, right, bottom)
    local image = tiles.imageOf(layer)
    local width, height = image:getDimensions()
    local x, y = layer.offsetx - map.left * map.tilewidth, layer.offsety - map.top * map.tileheight
    local firstX, lastX = findRepeats(layer.repeatx, x, width, left, right)
    local firstY, lastY = findRepeats(layer.repeaty, y, height, top, bottom)
    for down = firstY, lastY, height do
        for across = firstX, lastX, width do
            g.draw(image, across, down)
        end
    end
end

local function drawBackground(map, look, left, top, right, bottom)
    if type(look) == "table" then return g.clear(look) end
    local width, height = map.tilewidth, map.tileheight
    g.clear(0, 0, 0, 0)
    g.setColor(1, 1, 1)
    g.setBlendMode("alpha")
    for y = top, bottom - 1, height do
        for x = left, right - 1, width do
            g.draw(look, x, y, 0, width / look:getWidth(), height / look:getHeight())
        end
    end
end

local function useLayer(layer)
    g.setColor(layer.tint)
    g.setBlendMode(BLEND_MODES[layer.mode] or "alpha")
end

local function drawAll(map, list, look)
    local width, height = map.width * map.tilewidth, map.height * map.tileheight
    drawBackground(map, look, 0, 0, width, height)
    for _, layer in ipairs(list) do
        if layer.mode and not BLEND_MODES[layer.mode] then
            warn(("%s: layer '%s': the blend mode %s is drawn as normal"):format(
                layer.file.path, layer.name, layer.mode))
        end
        useLayer(layer)
        if layer.image then drawImageLayer(map, layer, 0, 0, width, height) end
        layers.eachTileAsDrawn(map, layer, function(gid, column, row)
            drawTile(map, layer, tiles.find(map, map, gid, layer), column, row)
        end)
    end
end

-- Visits the number, from 0, of each cell that any frame of a tile lies over.
local function eachCellUnder(map, layer, tile, column, row, visit)
    local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
    for _, frame in ipairs(tile.frames or { tile }) do
        local x, y, scaleX, scaleY = placeTile(map, layer, tile, frame.image, column, row)
        left, right = math.min(left, x), math.max(right, x + frame.image:getWidth() * scaleX)
        top, bottom = math.min(top, y), math.max(bottom, y + frame.image:getHeight() * scaleY)
    end
    local lastColumn = math.min(math.ceil(right / map.tilewidth), map.width) - 1
    local lastRow = math.min(math.ceil(bottom / map.tileheight), map.height) - 1
    for down = math.max(math.floor(top / map.tileheight), 0), lastRow do
        for across = math.max(math.floor(left / map.tilewidth), 0), lastColumn do
            visit(down * map.width + across)
        end
    end
end

-- Lists the cells that animated tiles reach. Each lists all that is drawn on it, in order.
local function listAnimatedCells(map, list)
    local cells, byNumber = {}, {}
    local function addCell(number)
        if byNumber[number] then return end
        local left, top = number % map.width * map.tilewidth, number // map.width * map.tileheight
        byNumber[number] = { left = left, top = top }
        table.insert(cells, byNumber[number])
    end
    for _, layer in ipairs(map.animated[1] and list or NONE) do
        layers.eachTile(map, layer, function(gid, column, row)
            local tile = tiles.find(map, map, gid, layer)
            if tile.frames then eachCellUnder(map, layer, tile, column, row, addCell) end
        end)
    end
    for _, layer in ipairs(cells[1] and list or NONE) do
        for _, cell in ipairs(layer.image and cells or NONE) do
            table.insert(cell, { layer = layer })
        end
        layers.eachTileAsDrawn(map, layer, function(gid, column, row)
            local tile = tiles.find(map, map, gid, layer)
            eachCellUnder(map, layer, tile, column, row, function(number)
                if not byNumber[number] then return end
                table.insert(byNumber[number], { column, row, layer = layer, tile = tile })
            end)
        end)
    end
    return cells
end

local function redrawCell(map, cell, look)
    local left, top = cell.left, cell.top
    local right, bottom = left + map.tilewidth, top + map.tileheight
    local x, y = g.transformPoint(left, top)
    local farX, farY = g.transformPoint(right, bottom)
    g.setScissor(x, y, farX - x, farY - y)
    drawBackground(map, look, left, top, right, bottom)
    for _, item in ipairs(cell) do
        useLayer(item.layer)
        if item.tile then
            drawTile(map, item.layer, item.tile, item[1], item[2])
        else
            drawImageLayer(map, item.layer, left, top, right, bottom)
        end
    end
end

local function hasChanged(cell, changed)
    for _, item in ipairs(cell) do
        if changed[item.tile] then return true end
    end
    return false
end

---@param map table
---@param list table[] Its layers for this plane. There is at least one.
---@param given? string|number[] The image's path or the colour that shows where they have no tile.
---@return tiled.Plane
function plane.paint(map, list, given)
    local only = not given and onlyTile(map, list)
    if only then return { image = only.image, tile = only } end
    local look = type(given) == "string" and g.newImage(given)
        or given or files.color(map.backgroundcolor) or BARE
    local width, height = 1.0 * map.width * map.tilewidth, 1.0 * map.height * map.tileheight
    local scale = math.min(1, math.sqrt(MAX_PIXELS / (width * height)))
    scale = math.min(scale, MAX_SIDE / math.max(width, height))
    local across = math.max(1, math.floor(width * scale))
    local down = math.max(1, math.floor(height * scale))
    local canvas = g.newCanvas(across, down)
    tiles.paintOn(canvas, function()
        g.scale(across / width, down / height)
        drawAll(map, list, look)
    end)
    local cells = listAnimatedCells(map, list)
    if not cells[1] then
        local image = canvas:clone()
        canvas:release()
        return { image = image }
    end
    local function repaint(changed)
        tiles.paintOn(canvas, function()
            g.scale(across / width, down / height)
            for _, cell in ipairs(cells) do
                if hasChanged(cell, changed) then redrawCell(map, cell, look) end
            end
        end)
    end
    return { image = canvas, repaint = repaint }
end

return plane
