-- Lists the layers that a Tiled map shows, with their tiles unpacked, and finds the map's extent.
local files = require("lib.tiled.files")

local layers = {}

local MAX_SIDE, MAX_TILES = 4096, 2048 * 2048
local WHITE = { 1, 1, 1, 1 }

local function sizeOf(item, width, height)
    width, height = math.tointeger(width or -1), math.tointeger(height or -1)
    if not (width and height) or math.min(width, height) < 0 then
        files.refuse(item, "width and height must be whole numbers")
    elseif math.max(width, height) > MAX_SIDE then
        files.refuse(item, "a grid has at most %d rows and columns", MAX_SIDE)
    end
    return width, height
end

local function unpackChunk(map, layer, chunk)
    local width, height = sizeOf(chunk, chunk.width or map.width, chunk.height or map.height)
    local count, data, failure = width * height, chunk.data, "it needs a number for each cell"
    map.tileCount = map.tileCount + count
    if map.tileCount > MAX_TILES then
        files.refuse(layer, "a map's layers may have at most %d cells in all", MAX_TILES)
    end
    if type(data) == "string" then
        local packing = layer.compression ~= "" and layer.compression or layer.encoding or "csv"
        if not ({ csv = 1, base64 = 1, zlib = 1, gzip = 1, zstd = 1 })[packing] then
            files.refuse(layer, "layer '%s': '%s' is no layer format", layer.name, packing)
        end
        data, failure = layer.file.unpack(data, packing, count)
    end
    if type(data) ~= "table" or #data ~= count then
        files.refuse(layer, "layer '%s': %s", layer.name, failure)
    end
    local x, y = math.floor(chunk.x or 0), math.floor(chunk.y or 0)
    return { x = x, y = y, width = width, data = data }
end

local function unpackLayer(map, layer)
    local isBlank = map.infinite and not layer.chunks and type(layer.data) == "string"
        and not layer.data:find("%S")
    local chunks = layer.chunks or isBlank and {} or { layer }
    layer.chunks = {}
    for index, chunk in ipairs(chunks) do
        layer.chunks[index] = unpackChunk(map, layer, chunk)
    end
end

local function tintOf(layer, above)
    local tint, alpha = files.color(layer.tintcolor)
    tint = tint or WHITE
    alpha = alpha * (layer.opacity or 1)
    return { tint[1] * above[1], tint[2] * above[2], tint[3] * above[3], alpha * above[4] }
end

-- A group moves, fades and tints what it holds.
local function gather(map, group, list)
    for _, layer in ipairs(group.layers or {}) do
        if layer.visible ~= false then
            layer.name, layer.group = layer.name or "", group ~= map and group or nil
            layer.offsetx = (layer.offsetx or 0) + (group.offsetx or 0)
            layer.offsety = (layer.offsety or 0) + (group.offsety or 0)
            layer.tint = tintOf(layer, group.tint)
            if layer.type == "tilelayer" then unpackLayer(map, layer) else layer.chunks = {} end
            list[#list + 1] = layer
            gather(map, layer, list)
        end
    end
    return list
end

---Visits each tile of a layer, with its column and row from 0.
---@param map table
---@param layer table
---@param visit fun(gid: any, column: integer, row: integer)
function layers.eachTile(map, layer, visit)
    for _, chunk in ipairs(layer.chunks) do
        local data, width = chunk.data, chunk.width
        local left, top = chunk.x - map.left, chunk.y - map.top
        for index = 0, #data - 1 do
            local gid = data[index + 1]
            if gid ~= 0 then visit(gid, left + index % width, top + index // width) end
        end
    end
end

---The same in the order that Tiled draws them, which shows where large tiles overlap.
---@param map table
---@param layer table
---@param visit fun(gid: any, column: integer, row: integer)
function layers.eachTileAsDrawn(map, layer, visit)
    local order = map.renderorder or ""
    local across, down = order:find("^left") and -1 or 1, order:find("up$") and -1 or 1
    if across + down == 2 and not layer.chunks[2] then return layers.eachTile(map, layer, visit) end
    local places, gids, stride = {}, {}, 2 * MAX_SIDE
    layers.eachTile(map, layer, function(gid, column, row)
        if math.abs(column) >= MAX_SIDE then return end
        local place = down * row * stride + across * column + MAX_SIDE
        places[#places + 1], gids[place] = place, gid
    end)
    table.sort(places)
    for _, place in ipairs(places) do
        visit(gids[place], across * (place % stride - MAX_SIDE), down * (place // stride))
    end
end

-- An infinite map is as large as its tiles reach.
local function fitToTiles(map, list)
    local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
    for _, layer in ipairs(list) do
        layers.eachTile(map, layer, function(_, column, row)
            left, right = math.min(left, column), math.max(right, column)
            top, bottom = math.min(top, row), math.max(bottom, row)
        end)
    end
    if left > right then return end
    map.left, map.top, map.width, map.height = left, top, right - left + 1, bottom - top + 1
end

---Gives the layers, lowest first. Sets the map's `left`, `top`, `width` and `height`, in cells.
---@param map table
---@return table[]
function layers.read(map)
    map.left, map.top, map.tileCount, map.tint = 0, 0, 0, WHITE
    local list, hasChunks = gather(map, map, {}), false
    for _, layer in ipairs(list) do
        hasChunks = hasChunks or layer.chunks[1] and not layer.data
    end
    if hasChunks then fitToTiles(map, list) end
    map.width, map.height = sizeOf(map, map.width, map.height)
    if map.width * map.height == 0 then files.refuse(map, "the map has no cells") end
    return list
end

return layers
