-- Options that a formula reads. They live in one table, so that a call allocates nothing.

---Gives that table, and a function that checks a caller's options and fills it from them.
---@param owner string The name of the function that takes them, for errors.
---@param defaults table<string, any> false for an option that has none.
---@return table<string, any> current
---@return fun(options?: table) read
return function(owner, defaults)
    local current, none = {}, {}
    return current, function(options)
        options = options or none
        for name, value in pairs(options) do
            local default = defaults[name]
            if default == nil then
                error(("%s has no option '%s'"):format(owner, name), 3)
            elseif type(default) == "number" and (type(value) ~= "number" or value ~= value) then
                error(("%s's option '%s' must be a number"):format(owner, name), 3)
            end
        end
        for name, default in pairs(defaults) do
            current[name] = options[name] or default
        end
    end
end
