-- Makes `..` write whole floats as LuaJIT does: games build names such as "room" .. width / 16.
-- Lua has no hook for that, so code is loaded with each `a .. b` turned into `a << JOINER << b`.
-- Shifts come next in precedence, and LuaJIT has none. A __concat metamethod would not do: an
-- operand's own would be asked first.

local PREAMBLE = 'local _JOINER = ("").joiner; ' -- through a string, so in any environment
local numberType, format = math.type, string.format

---@param value any
---@return any
local function operand(value)
    if numberType(value) == "float" then
        return format("%.14g", value)
    elseif not value or value == true then
        error(("attempt to concatenate a %s value"):format(type(value)), 3)
    end
    return value
end

local WITH_LEFT = { __shl = function(left, right) return operand(left[1]) .. operand(right) end }

local joiner = setmetatable({}, {
    __shl = function(left) return setmetatable({ left }, WITH_LEFT) end,
})

---The end of the string, comment or run of dots that starts at `at`, or else `at`.
---@param text string
---@param at integer
---@return integer
local function tokenEnd(text, at)
    local level = text:match("^%[(=*)%[", at) or text:match("^%-%-%[(=*)%[", at)
    local quote = text:match("^['\"]", at)
    if level then
        return select(2, text:find("]" .. level .. "]", at, true)) or #text
    elseif quote then
        local found, mark = at, nil
        repeat
            found, mark = text:match("()([\\" .. quote .. "])", found + (mark and 2 or 1))
        until mark ~= "\\"
        return found or #text
    end
    return select(2, text:find("^%-%-[^\r\n]*", at)) or select(2, text:find("^%.+", at)) or at
end

---@param text string
---@return string
local function rewrite(text)
    local parts, copied, at = { PREAMBLE }, 0, text:find("[-.['\"]")
    while at do
        local last = tokenEnd(text, at)
        if last == at + 1 and text:sub(at, last) == ".." then
            parts[#parts + 1] = text:sub(copied + 1, at - 1) .. " << _JOINER << "
            copied = last
        end
        at = text:find("[-.['\"]", last + 1)
    end
    return copied == 0 and text or table.concat(parts) .. text:sub(copied + 1)
end

local plainLoad = engine.keep("lib.love.load", function() return load end)

rawset(string, "joiner", joiner)
rawset(_G, "load", function(source, name, ...)
    if type(source) ~= "string" or tostring(name):find("^@scripts/lib/") then
        return plainLoad(source, name, ...)
    end
    return plainLoad(rewrite(source), name or source, ...)
end)
