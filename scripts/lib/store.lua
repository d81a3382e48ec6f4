-- Stores a table in the save folder, and loads it back. The file looks like Lua, so that people can
-- read and edit it, but it is parsed as data and never run.

local decode = require("lib.store_decode")
local store = { decode = decode.text }

local TYPE_ORDER = { boolean = 1, number = 2, string = 3 }
local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or"
    .. " repeat return then true until while "

---@param a any
---@param b any
---@return boolean
local function comesBefore(a, b)
    if type(a) ~= type(b) then
        return TYPE_ORDER[type(a)] < TYPE_ORDER[type(b)]
    end
    return type(a) == "boolean" and b and not a or type(a) ~= "boolean" and a < b
end

---The fewest digits that read back as the same number.
---@param number number
---@return string
local function floatText(number)
    if number ~= number or math.abs(number) == math.huge then
        return number ~= number and "0/0" or number > 0 and "1/0" or "-1/0"
    end
    local text = tostring(number)
    if tonumber(text) ~= number then
        text = ("%.17g"):format(number)
    end
    return text:find("[.e]") and text or text .. ".0"
end

---@param value any
---@return string
local function plainText(value)
    if not TYPE_ORDER[type(value)] then
        error("a " .. type(value) .. " cannot be stored: only numbers, strings and booleans can", 0)
    elseif type(value) == "string" then
        return (("%q"):format(value):gsub("\\\n", "\\n"))
    end
    return math.type(value) == "float" and floatText(value) or tostring(value)
end

---@param value any
---@param parts string[]
---@param depth integer
local function write(value, parts, depth)
    if type(value) ~= "table" then
        parts[#parts + 1] = plainText(value)
        return
    elseif depth > decode.DEEPEST then
        error(("a table holds itself, or is nested more than %d deep"):format(decode.DEEPEST), 0)
    end
    local length, keys, indent = 0, {}, "\n" .. ("    "):rep(depth)
    parts[#parts + 1] = "{"
    while rawget(value, length + 1) ~= nil do
        length = length + 1
        parts[#parts + 1] = length > 1 and ", " or nil
        write(value[length], parts, depth + 1)
    end
    for key in next, value do
        if math.type(key) ~= "integer" or key < 1 or key > length then
            keys[#keys + 1] = plainText(key) and key
        end
    end
    table.sort(keys, comesBefore)
    for index, key in ipairs(keys) do
        local isName = type(key) == "string" and key:find("^[%a_][%w_]*$")
        isName = isName and not KEYWORDS:find(" " .. key .. " ", 1, true)
        local name = isName and key or "[" .. plainText(key) .. "]"
        parts[#parts + 1] = (index + length > 1 and "," or "") .. indent .. name .. " = "
        write(value[key], parts, depth + 1)
    end
    parts[#parts + 1] = keys[1] and indent:sub(1, -5) .. "}" or "}"
end

---Turns numbers, strings, booleans and tables of them into text. Equal data gives equal text.
---@param value any
---@return string
function store.encode(value)
    local parts = { "return " }
    write(value, parts, 1)
    return table.concat(parts) .. "\n"
end

---A kill at any moment leaves the old or the new file whole. A value that is not data is an error.
---@param name string The file's path in the save folder.
---@param value table
---@return boolean saved
---@return string? failure
function store.save(name, value)
    return engine.filesystem.write(name, store.encode(value))
end

---Returns nil and a message if the file is missing or damaged.
---@param name string
---@return any
---@return string? failure
function store.load(name)
    local text, failure = engine.filesystem.read(name)
    if not text then
        return nil, tostring(failure)
    end
    return store.decode(text, name)
end

return store
