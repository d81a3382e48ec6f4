-- Checks a table of options for the other libraries, so that a mistyped name is not ignored.

---Raises an error, at the line that called the library, for a name that `known` lacks.
---@param options table?
---@param known table<string, any>
---@param what string Such as "controller option".
return function(options, known, what)
    if options and type(options) ~= "table" then
        error(("%ss must be in a table, not a %s"):format(what, type(options)), 3)
    end
    for name in pairs(options or {}) do
        if type(name) == "string" and known[name] == nil then
            error(("unknown %s '%s'"):format(what, name), 3)
        end
    end
end
