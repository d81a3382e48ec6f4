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

---Checks the fields that a table has and `kinds` names. Any may be left out, or be false.
---@param fields table?
---@param kinds table<string, string>
function check.fields(fields, kinds)
    for name, value in pairs(fields or {}) do
        local kind, found = kinds[name], kindOf(value)
        if value and kind and found ~= kind then
            error(("%s must be a %s, not %s"):format(name, kind, found), 3)
        end
    end
end

return check
