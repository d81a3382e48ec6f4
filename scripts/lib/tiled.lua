-- Makes a grid world of a map from the Tiled editor. engine.world.load calls this, and
-- docs/tiled.md has the conventions.
local animation = require("lib.tiled.animation")
local files = require("lib.tiled.files")
local layers = require("lib.tiled.layers")
local plane = require("lib.tiled.plane")
local start = require("lib.tiled.start")
local tiles = require("lib.tiled.tiles")

local tiled = {}

local FIRST_CHARACTER = 0xF0000 -- of a range that Unicode leaves for private use
local MAX_BLOCK_KINDS = 4096

---What a word in a layer's class or name makes of it. "wall" wins over the others.
---@type table<string, "wall"|"floor"|"ceiling">
tiled.roles = { wall = "wall", ceiling = "ceiling" }
for word in ([[floor ground background terrain bottom top fringe over overlay decor decoration
    detail shadow]]):gmatch("%a+") do
    tiled.roles[word] = "floor"
end

-- Where a tile object's x and y lie in it, as parts of its width and height.
local ALIGNMENTS = {
    topleft = { 0, 0 }, top = { 0.5, 0 }, topright = { 1, 0 },
    left = { 0, 0.5 }, center = { 0.5, 0.5 }, right = { 1, 0.5 },
    bottomleft = { 0, 1 }, bottom = { 0.5, 1 }, bottomright = { 1, 1 },
}

local function namedRole(layer)
    for _, text in ipairs({ layer.class or "", layer.name }) do
        local found
        for word in text:gsub("(%l)(%u)", "%1 %2"):lower():gmatch("%a+") do
            local role = tiled.roles[word] or tiled.roles[word:match("(.*)s$")]
            found = found ~= "wall" and role or found
        end
        if found then return found end
    end
    return layer.group and namedRole(layer.group)
end

local function shapeOf(tile)
    local class = tile.class:lower()
    return (class == "wall" or class == "door" or class == "empty") and class or nil
end

-- As blocks, such a layer would leave nowhere to stand.
local function coversMap(map, layer)
    local count = 0
    layers.eachTile(map, layer, function(gid)
        local shape = shapeOf(tiles.find(map, map, gid, layer))
        if shape ~= "door" and shape ~= "empty" then count = count + 1 end
    end)
    return count == map.width * map.height
end

-- A tile with a character of its own has one picture, however it is flipped.
local function define(map, legend, tile, layer)
    local character = tile.properties.character
    if character then tile = tiles.find(map, map, tile.plain, layer) end
    map.kindCount = map.kindCount + 1
    if map.kindCount > MAX_BLOCK_KINDS then
        files.refuse(layer, "a map has at most %d kinds of block", MAX_BLOCK_KINDS)
    end
    character = tostring(character or utf8.char(FIRST_CHARACTER + map.kindCount))
    local shape = shapeOf(tile) or "wall"
    legend[character] = { [shape] = shape == "empty" or tiles.faceOf(map, tile) }
    map.blocks[character] = shape ~= "empty" and tile or nil
    return character
end

local function addBlocks(map, legend, layer, onlyWalls)
    local rows, width = map.rows, map.width
    layers.eachTile(map, layer, function(gid, column, row)
        local tile = tiles.find(map, map, gid, layer) --[[@as table]]
        local cells = column >= 0 and column < width and rows[row + 1]
        if not cells or onlyWalls and tile.class:lower() ~= "wall" then return end
        tile.character = tile.character or define(map, legend, tile, layer)
        cells[column + 1] = tile.character
    end)
end

local function fillIn(fields, defaults)
    for name, value in pairs(defaults) do
        if fields[name] == nil then fields[name] = value end
    end
end

-- Completes an object from its template, and gives its tile if it has one.
local function resolve(map, object)
    local owner = map
    if object.template then
        local template = files.follow(map, object, object.template)
        local base = template.object or (template.objects or {})[1]
            or files.refuse(object, "%s holds no object", object.template)
        if not object.gid then owner = template end
        fillIn(object.properties, base.properties)
        fillIn(object, base)
    end
    return (object.gid or 0) ~= 0 and tiles.find(map, owner, object.gid, object) or nil
end

-- A shape hangs from its top left corner and a tile as its tileset says. Both turn about it.
local function addObject(map, description, layer, object)
    local tile, placed = resolve(map, object), object.properties
    if object.visible == false then return end
    local width = object.width or tile and tile.image:getWidth() or 0
    local height = object.height or tile and tile.image:getHeight() or 0
    local anchor = ALIGNMENTS[tile and tile.tileset.objectalignment]
        or ALIGNMENTS[tile and "bottomleft" or "topleft"]
    local across, down = (0.5 - anchor[1]) * width, (0.5 - anchor[2]) * height
    local angle = math.rad(object.rotation or 0)
    local x = (object.x or 0) + layer.offsetx + across * math.cos(angle) - down * math.sin(angle)
    local y = (object.y or 0) + layer.offsety + across * math.sin(angle) + down * math.cos(angle)
    local scaleX, scaleY = map.size / map.tilewidth, map.size / map.tileheight
    placed.type = files.classOf(object)
    if tile then
        fillIn(placed, tile.properties)
        if placed.type == "" then placed.type = tile.class end
        local look = { image = tile.image, width = width * scaleX, height = height * scaleY }
        placed.tile, map.objectLooks[look] = placed.tile or look, tile.frames and tile
    end
    placed.x = x * scaleX - map.left * map.size
    placed.y = (map.top + map.height) * map.size - y * scaleY
    placed.yaw = placed.yaw or -angle % (2 * math.pi)
    if placed.type:lower() == "start" then
        description.start = { placed.x, placed.y, placed.yaw }
    else
        table.insert(description.objects, placed)
    end
end

local function readSettings(map)
    local description = { legend = {}, rows = {}, objects = {} }
    for _, name in ipairs({ "name", "size", "height", "light", "shade" }) do
        description[name] = map.properties[name]
    end
    for _, name in ipairs({ "floor", "ceiling", "sky" }) do
        local look = map.properties[name] or ""
        if type(look) ~= "string" then files.refuse(map, "%s must be a file or a colour", name) end
        description[name] = look ~= "" and (files.color(look) or map.file.find(look)) or nil
    end
    map.size = tonumber(description.size) or 64
    return description
end

-- Gives the layers of the floor and those of the ceiling.
local function readLayers(map, description)
    local list, planes, isLowest = layers.read(map), { floor = {}, ceiling = {} }, true
    map.rows, map.kindCount = {}, 0
    for row = 1, map.height do
        local cells = {}
        for column = 1, map.width do
            cells[column] = "."
        end
        map.rows[row] = cells
    end
    for _, layer in ipairs(list) do
        if layer.type == "tilelayer" then
            local role = namedRole(layer)
                or isLowest and coversMap(map, layer) and "floor" or "wall"
            if planes[role] then table.insert(planes[role], layer) end
            addBlocks(map, description.legend, layer, role ~= "wall")
            isLowest = false
        elseif (layer.image or "") ~= "" then
            table.insert(planes[namedRole(layer)] or planes.floor, layer)
        end
        for _, object in ipairs(layer.objects or {}) do
            addObject(map, description, layer, object)
        end
    end
    for row, cells in ipairs(map.rows) do
        description.rows[row] = table.concat(cells)
    end
    return planes
end

---@param file tiled.File
---@return engine.GridWorld
function tiled.newWorld(file)
    local map = files.read(file)
    map.opened, map.animated, map.blocks, map.objectLooks = {}, {}, {}, {}
    if map.orientation ~= "orthogonal" then
        files.refuse(map, "not an orthogonal map, but %s", map.orientation or "a part of one")
    elseif (map.tilewidth or 0) == 0 or (map.tileheight or 0) == 0 then
        files.refuse(map, "tilewidth and tileheight must be above 0")
    end
    local description, spanning, planes = readSettings(map), {}, {}
    for name, list in pairs(readLayers(map, description)) do
        if list[1] then
            planes[name] = plane.paint(map, list, description[name])
            local width, height = planes[name].image:getDimensions()
            local scale = { width / map.width / map.size, height / map.height / map.size }
            description[name] = planes[name].image
            spanning[name] = not planes[name].tile and { scale = scale } or nil
        end
    end
    description.start = description.start or start.choose(map, description.objects)
    local made, world = pcall(engine.world.newGrid, description)
    if not made then files.refuse(map, "%s", world) end
    world:setSector(1, spanning)
    world:getData().onTime = map.animated[1] and animation.new(map, world, planes)
    return world
end

return tiled
