-- The names of Lua 5.1 and LuaJIT, and their leniency with numbers that are not whole.

local bit, chunks = require("lib.love.bit"), require("lib.love.chunks")

-- A reload runs this again in the same state, and must not wrap the wrappers.
local original = engine.keep("lib.love.luajit", function()
    return {
        random = math.random, randomseed = math.randomseed, tostring = tostring,
        format = string.format, sub = string.sub, rep = string.rep, remove = table.remove,
        searchers = #package.searchers,
    }
end)
local random, toText, format = original.random, original.tostring, original.format
local floor, tointeger, numberType = math.floor, math.tointeger, math.type

---@param target table
---@param members table<string, any>
local function add(target, members)
    for name, value in pairs(members) do
        rawset(target, name, value)
    end
end

---Rounds a float towards 0, and leaves all else alone.
---@param value any
---@return any
local function whole(value)
    if numberType(value) ~= "float" then
        return value
    end
    return value < 0 and math.ceil(value) or floor(value)
end

---@param value any
---@return any
local function integerIfWhole(value)
    return numberType(value) == "float" and tointeger(value) or value
end

add(_G, {
    unpack = table.unpack,
    loadstring = chunks.loadString,
    setfenv = chunks.setEnvironment,
    getfenv = chunks.getEnvironment,
    bit = bit,
    arg = {},
    tostring = function(value)
        return numberType(value) == "float" and format("%.14g", value) or toText(value)
    end,
})

add(math, {
    pow = function(base, exponent) return base ^ exponent end,
    atan2 = math.atan,
    mod = math.fmod,
    log10 = function(x) return math.log(x, 10) end,
    ldexp = function(mantissa, exponent) return mantissa * 2.0 ^ exponent end,
    sinh = function(x) return (math.exp(x) - math.exp(-x)) / 2 end,
    cosh = function(x) return (math.exp(x) + math.exp(-x)) / 2 end,
    tanh = function(x) return 1 - 2 / (math.exp(2 * x) + 1) end,
    random = function(low, high)
        if not low then
            return random()
        elseif not high then
            low, high = 1, low
        end
        return integerIfWhole(floor(random() * (high - low + 1.0)) + low)
    end,
    randomseed = function(seed)
        -- Lua 5.4 refuses a seed with a fraction, such as a clock's.
        original.randomseed(tointeger(seed) or (string.unpack("i8", string.pack("d", seed))))
    end,
})

add(table, {
    getn = function(list) return #list end,
    maxn = function(list)
        local greatest = 0
        for key in pairs(list) do
            greatest = type(key) == "number" and key > greatest and key or greatest
        end
        return greatest
    end,
    remove = function(list, index)
        index = whole(index) or #list
        if index >= 1 and index <= #list then
            return original.remove(list, index)
        end
    end,
})

add(string, {
    gfind = string.gmatch,
    sub = function(text, first, last) return original.sub(text, whole(first), whole(last)) end,
    rep = function(text, count, between) return original.rep(text, whole(count), between) end,
    format = function(pattern, ...)
        local values, index = table.pack(...), 0
        for kind in toText(pattern):gmatch("%%[-+ #%d.]*(.)") do
            index = index + (kind == "%" and 0 or 1)
            if kind == "s" then
                values[index] = integerIfWhole(values[index])
            elseif kind:find("[cdiouxX]") then
                values[index] = whole(values[index])
            end
        end
        return format(pattern, table.unpack(values, 1, values.n))
    end,
})

package.loaded.bit = bit
add(package, { path = "?.lua;?/init.lua", cpath = "", loaders = package.searchers })

-- The added folders of package.path are searched as names, so that code comes from the game alone.
local searchGame = package.searchers[2]
package.searchers[original.searchers + 1] = function(name)
    for prefix in package.path:gmatch("([^;?]+)%?[^;]*") do
        local chunk, path = searchGame(prefix:gsub("^%./", "") .. name)
        if type(chunk) == "function" then
            return chunk, path
        end
    end
end
