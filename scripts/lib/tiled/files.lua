-- Reads Tiled's maps, tilesets and templates. All three formats come out in the shape of its JSON,
-- with properties as a table by name.
local files = {}

---A parsed file, as engine.world.load hands it over.
---@class tiled.File
---@field path string
---@field format "xml"|"json"|"lua"
---@field root table An XML element is {tag, attributes, text, line}, and lists its children.
---@field find fun(name: string): string Gives the path of an image that the file names.
---@field open fun(name: string): tiled.File Opens a tileset or template that the file names.
---@field unpack fun(text: string, packing: string, count: integer): integer[]?, string?

local function setOf(words)
    local set = {}
    for word in words:gmatch("%S+") do
        set[word] = true
    end
    return set
end

local WHOLE = setOf("firstgid gid id tilewidth tileheight margin spacing columns")
local REAL = setOf("x y width height rotation offsetx offsety opacity")
local TEXTS = setOf([[name type class image source filename template encoding compression
    orientation objectalignment transparentcolor backgroundcolor tintcolor renderorder
    tilerendersize fillmode mode]])
local LISTS = { "tilesets", "layers", "objects", "chunks", "tiles" }
local PARTS = { "tileoffset", "object", "tileset" }
local TABLES = { "properties", "animation", table.unpack(LISTS) }
table.move(PARTS, 1, #PARTS, #TABLES + 1, TABLES)
local LARGEST = 2 ^ 32

-- The list of its parent that an element goes in, and the type that JSON gives a layer.
local LIST_OF_TAG = { tileset = "tilesets", object = "objects", chunk = "chunks", tile = "tiles" }
local LAYER_TYPES = {
    layer = "tilelayer",
    objectgroup = "objectgroup",
    imagelayer = "imagelayer",
    group = "group",
}

---Raises an error that names the file, and the item's line if it has one.
---@param item table
---@param format string
---@return any never
function files.refuse(item, format, ...)
    local line = item.line and ":" .. item.line or ""
    error(("%s%s: %s"):format(item.file.path, line, format:format(...)), 0)
end

local function propertiesOfXml(element)
    local properties = {}
    for _, property in ipairs(element) do
        local kind, value = property.attributes.type, property.attributes.value or property.text
        if kind == "bool" then value = value == "true" end
        if kind == "int" or kind == "float" or kind == "object" then value = tonumber(value) end
        if kind == "object" then value = { id = value } end
        if kind == "class" then value = propertiesOfXml(property[1] or {}) end
        if kind == "list" then value = propertiesOfXml(property) end
        properties[property.attributes.name or #properties + 1] = value
    end
    return properties
end

-- Tiles are its text, or in the oldest format an element each.
local function dataOfXml(element)
    if not element[1] then return element.text end
    local tiles = {}
    for index, tile in ipairs(element) do
        tiles[index] = tonumber(tile.attributes.gid or 0) or false
    end
    return tiles
end

local function fromXml(element)
    local item = { line = element.line }
    for name, text in pairs(element.attributes) do
        if WHOLE[name] or REAL[name] then item[name] = tonumber(text) or text end
        if TEXTS[name] then item[name] = text end
    end
    if element.attributes.visible then item.visible = element.attributes.visible ~= "0" end
    for _, name in ipairs({ "infinite", "repeatx", "repeaty" }) do
        item[name] = element.attributes[name] == "1" or nil
    end
    local function add(list, child)
        item[list] = item[list] or {}
        table.insert(item[list], child)
        return child
    end
    for _, child in ipairs(element.tag ~= "chunk" and element or {}) do
        local tag, attributes = child.tag, child.attributes
        if LAYER_TYPES[tag] then
            add("layers", fromXml(child)).type = LAYER_TYPES[tag]
        elseif LIST_OF_TAG[tag] then
            add(LIST_OF_TAG[tag], fromXml(child))
        elseif tag == "properties" then
            item.properties = propertiesOfXml(child)
        elseif tag == "image" then
            item.image, item.transparentcolor = attributes.source, attributes.trans
        elseif tag == "animation" then
            for _, frame in ipairs(child) do
                add("animation", frame.attributes)
            end
        elseif tag == "tileoffset" then
            item.tileoffset = fromXml(child)
        elseif tag == "data" then
            item.encoding, item.compression = attributes.encoding, attributes.compression
            item.chunks = child[1] and child[1].tag == "chunk" and fromXml(child).chunks or nil
            item.data = not item.chunks and dataOfXml(child) or nil
        end
    end
    if element.tag == "chunk" then item.data = dataOfXml(element) end
    return item
end

local function checkFields(item)
    for _, name in ipairs(TABLES) do
        if item[name] ~= nil and type(item[name]) ~= "table" then
            files.refuse(item, "%s must be a list or a table", name)
        end
    end
    local faults = {}
    for name, value in pairs(item) do
        local isNumber = type(value) == "number" and math.abs(value) < LARGEST
        if WHOLE[name] and not (isNumber and value % 1 == 0 and value >= 0) then
            faults[#faults + 1] = name .. " must be a whole number"
        elseif REAL[name] and not isNumber then
            faults[#faults + 1] = name .. " must be a number"
        elseif TEXTS[name] and type(value) ~= "string" then
            -- The Lua export writes a colour as a list of bytes.
            local bytes = name:find("color$") and type(value) == "table" and value or {}
            local fits, color =
                pcall(string.format, "%02x%02x%02x%02x", bytes[4] or 255, table.unpack(bytes, 1, 3))
            if fits then item[name] = color else faults[#faults + 1] = name .. " must be text" end
        elseif WHOLE[name] then
            item[name] = math.tointeger(value)
        end
    end
    table.sort(faults)
    if faults[1] then files.refuse(item, "%s", faults[1]) end
end

local function valueOfJson(property)
    local value = property.value
    if property.type == "object" then return { id = value } end
    for index, item in ipairs(property.type == "list" and type(value) == "table" and value or {}) do
        if type(item) == "table" then value[index] = valueOfJson(item) end
    end
    return value
end

local function propertiesByName(list)
    local properties = {}
    for _, property in ipairs(list) do
        if type(property) == "table" and type(property.name) == "string" then
            properties[property.name] = valueOfJson(property)
        end
    end
    return properties
end

-- Before Tiled 1.2, JSON kept a tileset's tiles by their ids.
local function listTiles(tileset)
    local list = {}
    for key, tile in pairs(tileset.tiles) do
        if type(tile) == "table" then
            tile.id = tile.id or tonumber(key)
            list[#list + 1] = tile
        end
    end
    return list
end

-- Checks the types of an item and of all that it holds, and notes their file.
local function adopt(item, file, parent)
    if type(item) ~= "table" then files.refuse(parent, "a list has an item that is no table") end
    item.file, item.line = file, file.format == "xml" and item.line or nil
    checkFields(item)
    item.properties = item.properties or {}
    if item.properties[1] then item.properties = propertiesByName(item.properties) end
    if item.tiles and not item.tiles[1] then item.tiles = listTiles(item) end
    for _, list in ipairs(LISTS) do
        for _, child in ipairs(item[list] or {}) do
            adopt(child, file, item)
        end
    end
    for _, name in ipairs(PARTS) do
        if item[name] then adopt(item[name], file, item) end
    end
    return item
end

---Gives the map, tileset or template that a file holds. Each item in it has that `file`.
---@param file tiled.File
---@return table
function files.read(file)
    return adopt(file.format == "xml" and fromXml(file.root) or file.root, file)
end

---Reads the file that an item names, once for each map.
---@param map table
---@param item table
---@param name string
---@return table
function files.follow(map, item, name)
    local path = item.file.find(name)
    if not map.opened[path] then
        local opened, result = pcall(item.file.open, name)
        if not opened then files.refuse(item, "%s", result) end
        map.opened[path] = files.read(result)
    end
    return map.opened[path]
end

---Gives an item's class, or else its name, or else "".
---@param item table
---@return string
function files.classOf(item)
    for _, field in ipairs({ "class", "type", "name" }) do
        if item[field] and item[field] ~= "" then return item[field] end
    end
    return ""
end

---Turns "#AARRGGBB" or "#RRGGBB", with or without the sign, into red, green and blue.
---@param text? string
---@return number[]? color
---@return number alpha
function files.color(text)
    local digits = (text or ""):match("^#?(%x+)$") or ""
    if #digits ~= 6 and #digits ~= 8 then return nil, 1 end
    local bits = tonumber(#digits == 6 and "ff" .. digits or digits, 16)
    local function channel(shift) return (bits >> shift & 255) / 255 end
    return { channel(16), channel(8), channel(0) }, channel(24)
end

return files
