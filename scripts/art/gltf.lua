-- Writes glTF. A file's `json` is filled in as the specification has it, with numbers from 0; this
-- adds what goes into its buffer.

---@class gltf.File
---@field json table
---@field private chunks string[]
---@field private size integer
local File = {}
File.__index = File

local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }
local COMPONENTS = { i1 = 5120, I1 = 5121, i2 = 5122, I2 = 5123, I4 = 5125, f = 5126 }
local BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function padded(bytes, filler)
    return bytes .. filler:rep(-#bytes % 4)
end

local function base64(bytes)
    local function digit(value)
        return BASE64:byte((value & 63) + 1)
    end
    return (bytes:gsub("..?.?", function(three)
        local bits = (">I3"):unpack(three .. "\0\0")
        local four =
            string.char(digit(bits >> 18), digit(bits >> 12), digit(bits >> 6), digit(bits))
        return four:sub(1, #three + 1) .. ("="):rep(3 - #three)
    end))
end

local function pack(numbers, format)
    local parts = {}
    for first = 1, #numbers, 1024 do
        local last = math.min(first + 1023, #numbers)
        parts[#parts + 1] =
            ("<" .. format:rep(last - first + 1)):pack(table.unpack(numbers, first, last))
    end
    return table.concat(parts)
end

---Appends to a list such as "nodes", and returns the item's number.
---@param list string
---@param item table
---@return integer
function File:add(list, item)
    self.json[list] = self.json[list] or {}
    table.insert(self.json[list], item)
    return #self.json[list] - 1
end

---Returns the number of a new buffer view.
---@param bytes string
---@return integer
function File:view(bytes)
    local view = { buffer = 0, byteOffset = self.size, byteLength = #bytes }
    table.insert(self.chunks, padded(bytes, "\0"))
    self.size = self.size + #self.chunks[#self.chunks]
    return self:add("bufferViews", view)
end

---Returns the number of a new accessor.
---@param kind "SCALAR"|"VEC2"|"VEC3"|"VEC4"|"MAT4"
---@param numbers number[] Those of all its elements, in one list.
---@param format? "i1"|"I1"|"i2"|"I2"|"I4"|"f" As for string.pack. The default is "f".
---@param normalized? boolean
---@return integer
function File:accessor(kind, numbers, format, normalized)
    local width, least, most = WIDTHS[kind], {}, {}
    local bytes = pack(numbers, format or "f")
    for i, number in ipairs(numbers) do
        local place = (i - 1) % width + 1
        least[place] = math.min(least[place] or number, number)
        most[place] = math.max(most[place] or number, number)
    end
    return self:add("accessors", {
        type = kind, componentType = COMPONENTS[format or "f"], normalized = normalized,
        count = #numbers // width, min = least, max = most, bufferView = self:view(bytes),
    })
end

---Returns the file as JSON. Without a `uri` for its buffer, that is embedded.
---@param uri? string
---@return string text
---@return string buffer
function File:toGltf(uri)
    local buffer = table.concat(self.chunks)
    uri = uri or ("data:application/octet-stream;base64," .. base64(buffer))
    self.json.buffers = { { byteLength = #buffer, uri = uri } }
    return engine.json.encode(self.json, { indent = true }), buffer
end

---@return string
function File:toGlb()
    self.json.buffers = { { byteLength = self.size } }
    local text = padded(engine.json.encode(self.json), " ")
    return ("<c4I4I4I4c4"):pack("glTF", 2, 28 + #text + self.size, #text, "JSON") .. text
        .. ("<I4c4"):pack(self.size, "BIN") .. table.concat(self.chunks)
end

local gltf = {}

---@return gltf.File
function gltf.new()
    return setmetatable({ json = { asset = { version = "2.0" } }, chunks = {}, size = 0 }, File)
end

return gltf
