-- Turns a fuzzer's bytes into calls of the API. Arguments mostly have their declared types, so that
-- calls get past the checks; the rest are wrong, extreme or released, or call the API when read.

local specimens = require("tests.support.specimens")

local NUMBERS = {
    0, 1, 2, 3, -1, 0.5, 64, 255, 1000, -1000, 1e-9, 1e-40, 5e-324, 65536, 1e9, -1e9, 1e38, -1e38,
    1e300, 1 << 31, 1 << 32, math.maxinteger, math.mininteger, math.huge, -math.huge, 0 / 0,
}
local STRINGS = {
    "", "a", "#", "D", "x", "FF8000", "##\n#@", "two words\né\xff", "\0", "../a", ("w"):rep(300),
    "models/cube.off", "models/backdrop.png", "maps/dog3d.txt",
    "OFF 3 1 0 0 0 0 1 0 0 0 1 0 3 0 1 2",
}
local ANY = { "number", "string", "boolean", "table", "function", "result", "engine.Object" }
local LEFT_OUT = { event = true, timer = true, testing = true }
local DEEPEST, GARBAGE_BYTES = 4, 16 << 20
local PLAYS_A_CHECK = 16 -- measuring memory frees the renderer's scratch, which is slow to get back

local functions, methods, types = {}, {}, {}
for _, file in ipairs(require("tests.support.reference").read()) do
    for _, item in ipairs(file) do
        local class, method = (item.name or ""):match("(.*):(.*)")
        local module, name = (item.name or ""):match("^engine%.(%w+)%.(%w+)$")
        types[item.title] = item
        if class then
            methods[#methods + 1] = { class = class, name = method, rows = item.rows }
        elseif module and not LEFT_OUT[module] and rawget(engine[module], name) then
            functions[#functions + 1] = { call = engine[module][name], rows = item.rows }
        end
    end
end

local input, at, objects, results, nesting
local callOne, valueOf

local function byte()
    at = at + 1
    return input:byte(at) or 0
end

local function pick(list)
    return list[byte() % math.max(#list, 1) + 1]
end

local function objectOf(class)
    class = class == "engine.Object" and pick(methods).class or class
    objects[class] = objects[class] or specimens[class] and specimens[class]()
    return objects[class]
end

local function number()
    local choice = byte()
    return choice < 128 and choice % 8 or choice < 200 and (byte() - 100) / 2 or pick(NUMBERS)
end

local function meddle()
    if nesting < DEEPEST then
        callOne()
    end
    return number(), number(), number()
end

local function alternativesOf(kind)
    local list = {}
    for each in kind:gsub("^%((.*)%)%??$", "%1"):gsub("%b()", "()"):gmatch("[^|]+") do
        list[#list + 1] = each:match('^%s*(%b"")') or each:match("^%s*([^%s?]*)")
    end
    return list
end

local function fill(made, item, depth)
    for _, row in ipairs(item.rows) do
        local key = row[1]:gsub("%?$", "")
        if key == row[1] or byte() % 3 == 1 then
            made[tonumber(key:match("^%[(%d+)%]$")) or key] = valueOf(row[2], depth + 1)
        end
    end
    return types[item.parent] and fill(made, types[item.parent], depth) or made
end

local function tableOf(kind, depth)
    local made = {}
    if types[kind] then
        fill(made, types[kind], depth)
    else
        for index = 1, (byte() + 3) % 7 do
            made[index] = valueOf(kind:match("^(.*)%[%]$") or "number", depth + 1)
        end
    end
    if byte() % 16 ~= 15 then
        return made
    end
    return setmetatable({}, {
        __index = function(_, key) return meddle() and made[key] end,
        __len = function() return meddle() and #made end,
    })
end

function valueOf(declared, depth)
    local kind = pick(alternativesOf(declared)) or "any"
    if kind == "any" or byte() % 16 == 15 then
        kind = pick(ANY)
    end
    if kind == "number" or kind == "integer" or depth > DEEPEST then
        return number()
    elseif kind == "string" or kind:find('^"') then
        return kind:match('^"(.*)"$') or pick(STRINGS)
    elseif kind == "boolean" or kind == "true" or kind == "false" then
        return byte() % 2 == 1
    elseif kind:find("^fun") then
        return meddle
    elseif kind == "result" or kind == "engine.Vector" then
        return pick(results)
    elseif specimens[kind] or kind == "engine.Object" then
        return objectOf(kind)
    elseif types[kind] and types[kind].isAlias then
        return valueOf(table.concat(types[kind].forms, "|"), depth + 1)
    end
    return tableOf(kind, depth)
end

local function keep(...)
    for index = 1, select("#", ...) do
        local result = select(index, ...)
        results[#results + 1] = result
        if type(result) == "userdata" and type(getmetatable(result)) == "string" then
            objects["engine." .. getmetatable(result)] = result
        elseif type(result) == "function" then
            result(meddle(), result())
        end
    end
end

local function call()
    local entry = pick(byte() % 2 == 0 and functions or methods)
    local arguments, count = { entry.class and objectOf(entry.class) }, entry.class and 1 or 0
    for _, row in ipairs(entry.rows) do
        if row[1]:find("^returns") or row[1]:find("%?$") and byte() % 4 == 0 then
            break
        end
        for _ = 1, row[1] == "..." and byte() % 9 or 1 do
            count = count + 1
            arguments[count] = valueOf(row[2], 0)
        end
    end
    keep((entry.call or arguments[1][entry.name])(table.unpack(arguments, 1, count)))
end

function callOne()
    nesting = nesting + 1
    pcall(at < #input and call or error)
    nesting = nesting - 1
end

local plays = 0

local function play(bytes)
    input, at, objects, results, nesting = bytes, 0, {}, {}, 0
    plays = plays + 1
    if plays % PLAYS_A_CHECK == 0 and engine.testing.getMemoryUsed() > GARBAGE_BYTES then
        collectgarbage()
    end
    engine.graphics.reset()
    engine.graphics.setLighting(nil)
    engine.graphics.setCamera({ position = { -3, 20, 1 }, target = { 0, 0, 0 } })
    while at < #input do
        local before = at
        callOne()
        at = math.max(at, before + 1)
    end
end

return play, require("tests.support").cleanUp
