-- love.math. Its numbers are not LÖVE's for the same seed, but they are the same in every run.

local module = {}

---SplitMix64's scrambling.
---@param bits integer
---@return number # From 0 up to 1.
local function scramble(bits)
    bits = (bits ~ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ~ bits >> 27) * 0x94D049BB133111EB
    return ((bits ~ bits >> 31) >> 11) * 2.0 ^ -53
end

local STEP = 0x9E3779B97F4A7C15

---@class engine.RandomGenerator
---@field seed integer
---@field state integer
local Generator = {}
Generator.__index = Generator

---@param low number
---@param high? integer
function Generator:setSeed(low, high)
    self.seed = math.floor(low % 2 ^ 53) + ((high or 0) << 32)
    self.state = self.seed
end

---@return integer low, integer high
function Generator:getSeed()
    return self.seed & 0xFFFFFFFF, self.seed >> 32
end

---@return string
function Generator:getState()
    return ("0x%016x"):format(self.state)
end

---@param state string
function Generator:setState(state)
    self.state = math.tointeger(tonumber(state)) or error("not a generator's state", 2)
end

---@param low? number
---@param high? number
---@return number
function Generator:random(low, high)
    self.state = self.state + STEP
    local chance = scramble(self.state)
    if not low then
        return chance
    elseif not high then
        low, high = 1, low
    end
    local picked = math.floor(chance * (high - low + 1.0)) + low
    return math.tointeger(picked) or picked
end

---@param deviation? number
---@param mean? number
---@return number
function Generator:randomNormal(deviation, mean)
    local radius = math.sqrt(-2 * math.log(1 - self:random()))
    return radius * math.cos(2 * math.pi * self:random()) * (deviation or 1) + (mean or 0)
end

---@param low? number
---@param high? integer
---@return engine.RandomGenerator
function module.newRandomGenerator(low, high)
    local generator = setmetatable({}, Generator)
    generator:setSeed(low or 0, high)
    return generator
end

local shared = module.newRandomGenerator(math.random(1 << 52))
for name, method in pairs({
    random = "random", randomNormal = "randomNormal", setRandomSeed = "setSeed",
    getRandomSeed = "getSeed", setRandomState = "setState", getRandomState = "getState",
}) do
    module[name] = function(...) return Generator[method](shared, ...) end
end

---Perlin's noise, in one to four dimensions.
---@param ... number
---@return number # From 0 to 1.
function module.noise(...)
    local point, sum = { ... }, 0
    for corner = 0, (1 << #point) - 1 do
        local hash, weight, slope = 0, 1, 0
        for axis, place in ipairs(point) do
            hash = (hash + math.floor(place) + (corner >> axis - 1 & 1)) * STEP + axis
        end
        for axis, place in ipairs(point) do
            local offset = place % 1 - (corner >> axis - 1 & 1)
            local near = 1 - math.abs(offset)
            weight = weight * near ^ 3 * (near * (near * 6 - 15) + 10)
            slope = slope + offset * (2 * scramble(hash + axis * STEP) - 1)
        end
        sum = sum + weight * slope
    end
    return math.max(math.min(0.5 + sum, 1), 0)
end

---@param convert fun(channel: number): number
---@return function
local function forEachChannel(convert)
    return function(...)
        local color, result = type(...) == "table" and ... or { ... }, {}
        for index, channel in ipairs(color) do
            result[index] = convert(channel)
        end
        return table.unpack(result)
    end
end

module.colorFromBytes = forEachChannel(function(byte)
    return math.max(math.min(math.floor(byte + 0.5) / 255, 1), 0)
end)
module.colorToBytes = forEachChannel(function(channel)
    return math.floor(math.max(math.min(channel, 1), 0) * 255 + 0.5)
end)

---@param convert fun(channel: number): number
---@return function
local function forColor(convert)
    local convertAll = forEachChannel(function(channel)
        return convert(math.max(math.min(channel, 1), 0))
    end)
    return function(...)
        local color = type(...) == "table" and ... or { ... }
        local results = { convertAll(color) }
        results[4] = color[4] and math.max(math.min(color[4], 1), 0)
        return table.unpack(results)
    end
end

module.gammaToLinear = forColor(function(channel)
    return channel <= 0.04045 and channel / 12.92 or ((channel + 0.055) / 1.055) ^ 2.4
end)
module.linearToGamma = forColor(function(channel)
    return channel <= 0.0031308 and channel * 12.92 or 1.055 * channel ^ (1 / 2.4) - 0.055
end)

return module
