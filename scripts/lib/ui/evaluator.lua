-- The console's Lua: runs a line, shows values, and completes names. Lines see the game's globals,
-- `g` for engine.graphics, and `kept.NAME` for what the game gave to engine.keep.
local evaluator = {}

local MOST_FIELDS, LONGEST_STRING = 24, 200

local shortcuts = {
    g = engine.graphics,
    kept = setmetatable({}, {
        __index = function(_, name)
            return engine.keep(name, function()
                return nil
            end)
        end,
    }),
}
local environment = setmetatable({}, {
    __index = function(_, name)
        local value = _G[name]
        if value == nil then
            return shortcuts[name]
        end
        return value
    end,
    __newindex = _G,
})

local function describe(value, depth)
    if type(value) == "string" then
        local quoted = ("%q"):format(value:sub(1, LONGEST_STRING)):gsub("\\\n", "\\n")
        return quoted .. (#value > LONGEST_STRING and "..." or "")
    end
    local metatable = getmetatable(value)
    if type(value) ~= "table" or (type(metatable) == "table" and metatable.__tostring) then
        return type(value) == "function" and "function" or tostring(value)
    elseif depth == 0 then
        return "{...}"
    end
    local items, fields = {}, {}
    for key, item in next, value do
        if #items + #fields == MOST_FIELDS then
            fields[#fields + 1] = "…" -- which sorts last
            break
        elseif key == #items + 1 then
            items[key] = describe(item, depth - 1)
        else
            local isName = type(key) == "string" and key:find("^[%a_][%w_]*$")
            local name = isName and key or "[" .. describe(key, 0) .. "]"
            fields[#fields + 1] = name .. " = " .. describe(item, depth - 1)
        end
    end
    table.sort(fields)
    return "{" .. table.concat(table.move(fields, 1, #fields, #items + 1, items), ", ") .. "}"
end

local function runAndDescribe(chunk)
    local results = table.pack(chunk())
    for index = 1, results.n do
        results[index] = describe(results[index], 2)
    end
    return table.concat(results, ", ")
end

---Runs an expression or statements.
---@param source string
---@return "done"|"failed"|"unfinished" outcome
---@return string text The values, or the error.
function evaluator.run(source)
    local chunk, failure = load("return " .. source, "=console", "t", environment)
    if not chunk then
        chunk, failure = load(source, "=console", "t", environment)
    end
    if not chunk then
        return tostring(failure):find("<eof>$") and "unfinished" or "failed", tostring(failure)
    end
    local succeeded, text = pcall(runAndDescribe, chunk)
    if not succeeded and type(text) ~= "string" then
        text = select(2, pcall(describe, text, 2))
    end
    return succeeded and "done" or "failed", tostring(text)
end

-- Adds the names that a value offers, through its chain of __index tables.
local function collectNames(value, start, names)
    for _ = 1, 8 do
        for name in next, type(value) == "table" and value or {} do
            local isName = type(name) == "string" and name:find("^[%a_][%w_]*$")
            if isName and name:sub(1, #start) == start then
                names[name] = true
            end
        end
        local metatable = getmetatable(value)
        value = type(metatable) == "table" and rawget(metatable, "__index") or nil
    end
end

local function follow(path)
    local value = environment
    for name in path:gmatch("[%w_]+") do
        value = value[name]
    end
    return value
end

---Finds the ways to finish the name at the end of a text.
---@param text string
---@return string addition What all of them go on with.
---@return string[] names
function evaluator.complete(text)
    local path, start = text:match("[%w_.:]*$"):gsub("^.*%.%.", ""):match("^(.-)([%w_]*)$")
    local found, names = {}, {}
    if path == "" then
        collectNames(_G, start, found)
        collectNames(shortcuts, start, found)
    else
        local exists, value = pcall(follow, path)
        collectNames(exists and value, start, found)
    end
    for name in pairs(found) do
        names[#names + 1] = name
    end
    table.sort(names)
    local first, last, length = names[1] or start, names[#names] or start, #start
    while length < #first and first:byte(length + 1) == last:byte(length + 1) do
        length = length + 1
    end
    return first:sub(#start + 1, length), names
end

return evaluator
