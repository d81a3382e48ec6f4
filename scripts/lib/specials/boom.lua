-- Boom's generalized line specials, whose numbers are fields of bits.
local effects = require("lib.specials.effects")

local boom = {}

local CODES = { "W1", "WR", "S1", "SR", "G1", "GR", "D1", "DR" }
local DOOR_WAITS, LIFT_WAITS = { 1, 4.3, 8.6, 30 }, { 1, 3, 5, 10 }
local STAIR_SPEEDS, STAIR_RISES = { 0.25, 0.5, 2, 4 }, { 4, 8, 16, 24 }

local function effectOf(number)
    local function bits(shift, count) return number >> shift & (1 << count) - 1 end
    local speed = 1 << bits(3, 2)
    if number >= 0x4000 then
        local plane, target = number >= 0x6000 and "floor" or "ceiling", bits(7, 3) + 1
        return effects.genericPlane(plane, speed, target, bits(6, 1) == 1, target == 7 and 24 or 32)
    elseif number >= 0x3C00 then
        return effects.genericDoor(2 * speed, bits(5, 2), DOOR_WAITS[bits(8, 2) + 1])
    elseif number >= 0x3800 then -- locked
        return effects.genericDoor(2 * speed, bits(5, 1), DOOR_WAITS[2])
    elseif number >= 0x3400 then
        return effects.genericLift(2 * speed, bits(8, 2) + 1, LIFT_WAITS[bits(6, 2) + 1])
    elseif number >= 0x3000 then
        local rise = STAIR_RISES[bits(6, 2) + 1] * (bits(8, 1) == 1 and 1 or -1)
        return effects.stairs(STAIR_SPEEDS[bits(3, 2) + 1], rise, bits(9, 1) == 1)
    end
    return effects.crusher(speed)
end

---Gives what an entry of `specials.doom` would be, if the number is a generalized one.
---@param number integer
---@return {effect: specials.Effect, code: string}?
function boom.decode(number)
    if number < 0x2F80 or number > 0x7FFF then return nil end
    return { effect = effectOf(number), code = CODES[(number & 7) + 1] }
end

return boom
