-- Turns the Lua export of the Tiled map editor into a description for engine.world.newGrid.
-- engine.world.load calls this for a path that ends in .lua. docs/grids.md has the conventions.
local store = require("lib.store")

local tiled = {}

local FLIP_BITS = 0xF0000000
local FIRST_CHARACTER = 0xF0000 -- of a range that Unicode leaves for private use
local MAX_SIDE = 4096

local function refuse(format, ...)
    error(format:format(...), 0)
end

local function classOf(item)
    for _, field in ipairs({ "class", "type", "name" }) do
        if item[field] and item[field] ~= "" then return item[field] end
    end
end

-- Returns a tile's image, and its entry in the tileset.
local function findTile(map, gid)
    local owner
    for _, tileset in ipairs(map.tilesets) do
        if tileset.firstgid <= gid then owner = tileset end
    end
    if not owner then refuse("tile %d is in no tileset", gid) end
    if not (owner.tiles or owner.image) then
        refuse("embed the tileset '%s' in the map", owner.name)
    end
    local id, tile = gid - owner.firstgid, {}
    for _, entry in ipairs(owner.tiles or {}) do
        if entry.id == id then tile = entry end
    end
    if tile.image then return map.find(tile.image), tile end
    if not owner.image then refuse("tile %d has no image", gid) end
    owner.sheet = owner.sheet or engine.sprite.newSheet(map.find(owner.image),
        owner.tilewidth, owner.tileheight, { margin = owner.margin, spacing = owner.spacing })
    return owner.sheet:getTileImage(id + 1), tile
end

local function characterFor(map, description, gid)
    if not map.characters[gid] then
        local image, tile = findTile(map, gid)
        local class = (classOf(tile) or ""):lower()
        local character = (tile.properties or {}).character or utf8.char(FIRST_CHARACTER + gid)
        description.legend[character] = class == "empty" and { empty = true }
            or { [class == "door" and "door" or "wall"] = image }
        map.characters[gid] = character
    end
    return map.characters[gid]
end

local function readTiles(map, description, layer)
    if layer.chunks then refuse("the map is infinite: turn that off in its properties") end
    if type(layer.data) ~= "table" or #layer.data ~= map.width * map.height then
        refuse("layer '%s' needs a number for each cell: set the layer format to CSV", layer.name)
    end
    local plane = layer.name:lower():match("^floor$") or layer.name:lower():match("^ceiling$")
    for index, flagged in ipairs(layer.data) do
        local gid = flagged & ~FLIP_BITS
        if gid ~= 0 and plane then
            description[plane] = description[plane] or findTile(map, gid)
        elseif gid ~= 0 then
            map.cells[index] = characterFor(map, description, gid)
        end
    end
end

-- A shape hangs from its top left corner, a tile stands on its bottom left, and both turn about it.
local function readObject(map, description, object)
    local angle, size = math.rad(object.rotation or 0), description.size or 64
    local across, down = (object.width or 0) / 2, (object.height or 0) / (object.gid and -2 or 2)
    local x = object.x + across * math.cos(angle) - down * math.sin(angle)
    local y = object.y + across * math.sin(angle) + down * math.cos(angle)
    local placed = object.properties or {}
    placed.type = classOf(object)
        or object.gid and classOf(select(2, findTile(map, object.gid & ~FLIP_BITS)))
        or refuse("object %s needs a class or a name", object.id)
    placed.x, placed.y = x / map.tilewidth * size, (map.height - y / map.tileheight) * size
    placed.yaw = placed.yaw or -angle % (2 * math.pi)
    if placed.type:lower() == "start" then
        description.start = { placed.x, placed.y, placed.yaw }
    else
        table.insert(description.objects, placed)
    end
end

local function readLayers(map, description, layers, left, top)
    for _, layer in ipairs(layers) do
        local x, y = left + (layer.offsetx or 0), top + (layer.offsety or 0)
        if layer.type == "tilelayer" then readTiles(map, description, layer) end
        for _, object in ipairs(layer.objects or {}) do
            object.x, object.y = object.x + x, object.y + y
            readObject(map, description, object)
        end
        readLayers(map, description, layer.layers or {}, x, y)
    end
end

local function describe(map)
    if map.orientation ~= "orthogonal" or not map.layers then
        refuse("not an orthogonal map exported from Tiled")
    end
    if math.max(map.width, map.height) > MAX_SIDE then
        refuse("a grid has at most %d rows and columns", MAX_SIDE)
    end
    local properties, description = map.properties or {}, { legend = {}, rows = {}, objects = {} }
    for _, name in ipairs({ "name", "size", "height", "light", "shade" }) do
        description[name] = properties[name]
    end
    for _, name in ipairs({ "floor", "ceiling", "sky" }) do
        local look = properties[name] ~= "" and properties[name] or nil -- a file, or #AARRGGBB
        local color = look and look:match("^#%x?%x?(%x%x%x%x%x%x)$")
        description[name] = color or look and map.find(look)
    end
    readLayers(map, description, map.layers, 0, 0)
    for row = 1, map.height do
        local characters = {}
        for column = 1, map.width do
            characters[column] = map.cells[(row - 1) * map.width + column] or "."
        end
        description.rows[row] = table.concat(characters)
    end
    return description
end

---Reads an export as data. Nothing in it is run.
---@param text string
---@param path string Where the text is from.
---@param find fun(name: string): string Gives the path of an image that the text names.
---@return engine.GridDescription
function tiled.describe(text, path, find)
    local map, failure = store.decode(text, path)
    if type(map) ~= "table" then refuse("%s", failure or path .. ": not a map from Tiled") end
    map.find, map.cells, map.characters = find, {}, {}
    local described, result = pcall(describe, map)
    if not described then refuse("%s: %s", path, result) end
    return result
end

return tiled
