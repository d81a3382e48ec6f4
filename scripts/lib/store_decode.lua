-- Parses the data part of Lua: an optional `return`, then one constant or table constructor.
-- Each reader takes the text and a position, and returns a value and the position after it.

local decode = { DEEPEST = 100 }

local WORDS = { ["true"] = true, ["false"] = false }
local QUOTIENTS = { ["1/0"] = math.huge, ["-1/0"] = -math.huge, ["0/0"] = 0 / 0 }
local ESCAPES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
ESCAPES["\\"], ESCAPES['"'], ESCAPES["'"], ESCAPES["\n"] = "\\", '"', "'", "\n"

---@param at integer
---@param cause string
local function refuse(at, cause)
    error({ at = at, cause = cause })
end

---@param text string
---@param at integer
---@return string?, integer
local function readLongString(text, at)
    local level, start = text:match("^%[(=*)%[\n?()", at)
    if not level then
        return nil, at
    end
    local first, last = text:find("]" .. level .. "]", start, true)
    if not first then
        refuse(at, "this string or comment never ends")
    end
    return text:sub(start, first - 1), last + 1
end

---@param text string
---@param at integer
---@return integer
local function skip(text, at)
    at = text:match("^%s*()", at)
    while text:find("^%-%-", at) do
        local long, after = readLongString(text, at + 2)
        at = text:match(long and "^%s*()" or "^[^\n]*%s*()", after)
    end
    return at
end

---@param text string
---@param at integer Just after the backslash.
---@return string, integer
local function readEscape(text, at)
    local decimal, hex = text:match("^%d%d?%d?", at), text:match("^x(%x%x)", at)
    if decimal and tonumber(decimal) < 256 then
        return string.char(tonumber(decimal, 10)), at + #decimal
    elseif hex then
        return string.char(tonumber(hex, 16)), at + 3
    end
    return ESCAPES[text:sub(at, at)] or refuse(at, "unknown escape in a string"), at + 1
end

---@param text string
---@param at integer
---@return string, integer
local function readString(text, at)
    local quote, parts = text:sub(at, at), {}
    local pattern = "^([^\\\n" .. quote .. "]*)(.?)()"
    at = at + 1
    while true do
        local plain, stop, after = text:match(pattern, at)
        parts[#parts + 1] = plain
        if stop == quote then
            return table.concat(parts), after
        elseif stop ~= "\\" then
            refuse(at, "this string never ends")
        end
        parts[#parts + 1], at = readEscape(text, after)
    end
end

---@param text string
---@param at integer
---@param symbol string
---@return integer
local function expect(text, at, symbol)
    at = skip(text, at)
    if text:sub(at, at) ~= symbol then
        refuse(at, "expected '" .. symbol .. "'")
    end
    return at + 1
end

local readValue

---@param text string
---@param at integer
---@param depth integer
---@return any key nil for an item of the list
---@return integer
local function readKey(text, at, depth)
    local name, after = text:match("^([%a_][%w_]*)%s*=()", at)
    if name or not text:find("^%[[^=[]", at) then
        return name, after or at
    end
    local key, afterKey = readValue(text, at + 1, depth)
    if key == nil or key ~= key then
        refuse(at, "this cannot be a key")
    end
    return key, expect(text, expect(text, afterKey, "]"), "=")
end

---@param text string
---@param at integer
---@param depth integer
---@return table, integer
local function readTable(text, at, depth)
    if depth > decode.DEEPEST then
        refuse(at, ("tables are nested more than %d deep"):format(decode.DEEPEST))
    end
    local result, length = {}, 0
    at = skip(text, at + 1)
    while not text:find("^}", at) do
        local key, start = readKey(text, at, depth + 1)
        if key == nil then
            length = length + 1
            key = length
        end
        result[key], at = readValue(text, start, depth + 1)
        at = skip(text, at)
        if not text:find("^[,;]", at) then
            break
        end
        at = skip(text, at + 1)
    end
    return result, expect(text, at, "}")
end

---@param text string
---@param at integer
---@param depth integer
---@return any, integer
function readValue(text, at, depth)
    at = skip(text, at)
    if text:find("^{", at) then
        return readTable(text, at, depth)
    elseif text:find("^[\"']", at) then
        return readString(text, at)
    elseif text:find("^%[=*%[", at) then
        return readLongString(text, at)
    end
    local word = text:match("^%-?[%d.]+[eE][+-]%d+", at) or text:match("^%-?[%w./]*", at)
    local value = tonumber(word) or QUOTIENTS[word] or WORDS[word]
    if value == nil and word ~= "nil" then
        refuse(at, "expected a number, a string, true, false or a table")
    end
    return value, at + #word
end

---@param text string
---@return any
local function readWhole(text)
    local at = skip(text, 1)
    local value, after = readValue(text, text:match("^return%f[^%w_]()", at) or at, 1)
    at = skip(text, after)
    if at <= #text then
        refuse(at, "expected the end of the file")
    end
    return value
end

---Returns the value, or nil and a message of the form "name:line: cause".
---@param text string
---@param name? string
---@return any
---@return string? failure
function decode.text(text, name)
    text = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n")
    local succeeded, result = pcall(readWhole, text)
    if succeeded then
        return result
    elseif type(result) ~= "table" then
        error(result, 0)
    end
    local _, breaks = text:sub(1, result.at - 1):gsub("\n", "")
    return nil, ("%s:%d: %s"):format(name or "data", breaks + 1, result.cause)
end

return decode
