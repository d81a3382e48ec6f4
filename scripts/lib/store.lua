-- Stores a table in the save folder, and loads it back. The file looks like Lua, so that people can
-- read and edit it, but it is parsed as data and never run.

local filesystem = engine.filesystem
local store = {}

local DEEPEST = 100 -- that engine.luadata.decode reads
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
    elseif depth > DEEPEST then
        error(("a table holds itself, or is nested more than %d deep"):format(DEEPEST), 0)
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

---Returns the value, or nil and a message of the form "name:line: cause".
---@param text string
---@param name? string
---@return any
---@return string? failure
function store.decode(text, name)
    name = name or "data"
    local decoded, result = pcall(engine.luadata.decode, text, name)
    if decoded then
        return result
    elseif tostring(result):sub(1, #name + 1) ~= name .. ":" then
        error(result, 0) -- such as a lack of memory, which says nothing about the text
    end
    return nil, result
end

---@type table<string, string>
local onlyCopies = {} -- files that could be neither loaded nor copied, and why

---A kill at any moment leaves the old or the new file whole. A value that is not data is an error.
---@param name string The file's path in the save folder.
---@param value table
---@return boolean saved
---@return string? failure
function store.save(name, value)
    if onlyCopies[name] and filesystem.getInfo(name) then
        return false, name .. " could not be loaded, so it is not replaced: " .. onlyCopies[name]
    end
    return filesystem.write(name, store.encode(value))
end

---Copies a damaged file to a name that no other damage has taken.
---@param name string
---@param text string
---@return string? copy
---@return string? failure
local function keepDamaged(name, text)
    local copy, number = name .. ".damaged", 1
    while filesystem.getInfo(copy) do
        if filesystem.read(copy) == text then
            return copy
        end
        number = number + 1
        copy = name .. ".damaged-" .. number
    end
    local written, failure = filesystem.write(copy, text)
    return written and copy or nil, failure
end

---Returns nil and a message if the file is missing or damaged. A damaged one is also warned of, and
---copied to NAME.damaged, so that the next save does not wipe it.
---@param name string
---@return any
---@return string? failure
function store.load(name)
    local text, unread = filesystem.read(name)
    onlyCopies[name] = not text and filesystem.getInfo(name) and tostring(unread) or nil
    if not text then
        return nil, tostring(unread)
    end
    local value, damage = store.decode(text, name)
    if not damage then
        return value
    end
    local copy, failure = keepDamaged(name, text)
    onlyCopies[name] = failure
    local kept = copy and ("as %s/%s"):format(filesystem.getSaveDirectory(), copy) or "where it is"
    warn(damage, "; the damaged file is kept ", kept)
    return nil, damage
end

return store
