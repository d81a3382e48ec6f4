-- LuaJIT's `bit`: 32 bits, with signed results.

local bit = {}

---@param number number
---@return integer
local function unsigned(number)
    return (math.tointeger(number) or math.floor((number + 0.5) % 2 ^ 32)) & 0xFFFFFFFF
end

---@param number number
---@return integer
function bit.tobit(number)
    return (unsigned(number) ~ 0x80000000) - 0x80000000
end

---@param combine fun(a: integer, b: integer): integer
---@return fun(...: number): integer
local function folding(combine)
    return function(first, ...)
        local result = unsigned(first)
        for index = 1, select("#", ...) do
            result = combine(result, unsigned((select(index, ...))))
        end
        return bit.tobit(result)
    end
end

---@param shift fun(bits: integer, places: integer): integer
---@return fun(number: number, places: number): integer
local function shifting(shift)
    return function(number, places)
        return bit.tobit(shift(unsigned(number), unsigned(places) & 31))
    end
end

bit.band = folding(function(a, b) return a & b end)
bit.bor = folding(function(a, b) return a | b end)
bit.bxor = folding(function(a, b) return a ~ b end)
bit.lshift = shifting(function(bits, places) return bits << places end)
bit.rshift = shifting(function(bits, places) return bits >> places end)
bit.arshift = shifting(function(bits, places) return bit.tobit(bits) // (1 << places) end)
bit.rol = shifting(function(bits, places) return bits << places | bits >> 32 - places end)
bit.ror = shifting(function(bits, places) return bits >> places | bits << 32 - places end)

---@param number number
---@return integer
function bit.bnot(number)
    return ~bit.tobit(number)
end

---@param number number
---@return integer
function bit.bswap(number)
    return (string.unpack("<i4", string.pack(">I4", unsigned(number))))
end

---@param number number
---@param digits? integer Below 0 for capitals.
---@return string
function bit.tohex(number, digits)
    digits = digits or 8
    return (digits < 0 and "%08X" or "%08x"):format(unsigned(number)):sub(-math.abs(digits))
end

return bit
