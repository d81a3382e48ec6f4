-- Checks arguments for the other libraries. Each raises its error at the line that called the
-- library, where the mistake is.
local check = {}

local function kindOf(value)
    if value ~= value then return "NaN" end
    local kind = type(value) == "userdata" and value.type and value:type() or type(value)
    return kind == "GridWorld" and "World" or kind
end

---@param value any
---@param kind string A Lua type, or an object's, such as "World". NaN is not a "number".
---@param what string Such as "the world".
function check.kind(value, kind, what)
    local found = kindOf(value)
    if found ~= kind then error(("%s must be a %s, not %s"):format(what, kind, found), 3) end
end

local NONE = {}

local function findFault(options, known, what)
    if type(options) ~= "table" then
        return ("%ss must be in a table, not a %s"):format(what, type(options))
    end
    for name, value in pairs(options) do
        local kind = type(known[name])
        if kind == "nil" and type(name) == "string" then
            return ("unknown %s '%s'"):format(what, name)
        elseif (kind == "number" or kind == "function" and value) and kindOf(value) ~= kind then
            return ("%s must be a %s, not %s"):format(name, kind, kindOf(value))
        end
    end
end

---Refuses a name that `known` lacks. Where that has a number or a function, so must the options.
---@param options table?
---@param known table<string, any> Usually the defaults.
---@param what string Such as "controller option".
function check.options(options, known, what)
    local fault = findFault(options or NONE, known, what)
    if fault then error(fault, 3) end
end

---For options that a formula reads. They live in one table, so that a call allocates nothing.
---@param what string
---@param defaults table<string, any> false for an option that has none.
---@return table<string, any> current
---@return fun(options?: table) read Checks a caller's options, and fills `current` from them.
function check.newOptionReader(what, defaults)
    local current = {}
    return current, function(options)
        options = options or NONE
        local fault = findFault(options, defaults, what)
        if fault then error(fault, 3) end
        for name, default in pairs(defaults) do
            current[name] = options[name] or default
        end
    end
end

return check
