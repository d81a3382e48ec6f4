-- The line specials of Hexen and ZDoom. Most take a tag, a speed in eighths of a unit a tic, and up
-- to three more arguments, from which a function here makes the effect.
local effects = require("lib.specials.effects")

local floor, ceiling, lift = effects.floor, effects.ceiling, effects.lift
local TICS = effects.TICS
local INSTANT = 1e6

-- `make` gets the speed in units a tic. No speed would never end, so it counts as a door's.
local function timed(make)
    return function(_, speed, ...) return make(speed > 0 and speed / 8 or 2, ...) end
end

local function to(move, height, offset)
    return timed(function(speed) return move(speed, height, offset) end)
end

local function by(plane, factor, ownSpeed)
    return timed(function(speed, distance)
        return effects.move(plane, ownSpeed or speed, { plane }, distance * factor)
    end)
end

local function toValue(move, factor)
    return timed(function(speed, height, negative)
        return move(speed, "zero", height * (negative ~= 0 and -factor or factor))
    end)
end

local function seconds(tics) return tics > 0 and tics / TICS or nil end

local function liftTo(height, factor, lip)
    return timed(function(speed, delay, amount)
        return lift(speed, seconds(delay), height, amount * factor + lip)
    end)
end

local function elevator(height)
    return timed(function(speed) return effects.move("both", speed, { height }) end)
end

local function genericPlane(plane)
    return timed(function(speed, distance, target, flags)
        return effects.genericPlane(plane, speed, target, flags & 8 ~= 0, distance)
    end)
end

local function stairs(sign)
    return timed(function(speed, rise) return effects.stairs(speed, sign * rise) end)
end

local shuttle = timed(function(speed, delay) return effects.shuttle(speed, seconds(delay) or 3) end)
local crusher = timed(effects.crusher)

return {
    [10] = timed(effects.close),
    [11] = timed(effects.open),
    [12] = timed(function(speed, delay) return effects.door(speed, seconds(delay)) end),
    [13] = timed(function(speed, delay)
        return delay > 0 and effects.door(speed, seconds(delay)) or effects.open(speed)
    end),
    [249] = timed(function(speed, eighths) return effects.closeAwhile(speed, eighths / 8) end),
    [202] = timed(function(speed, kind, eighths)
        return effects.genericDoor(speed, kind & 3, eighths / 8)
    end),

    [20] = by("floor", -1),
    [21] = to(floor, "lowestFloor"),
    [22] = to(floor, "nextLowerFloor"),
    [23] = by("floor", 1),
    [24] = to(floor, "highestFloor"),
    [25] = to(floor, "nextFloor"),
    [28] = to(floor, "ceiling", -8),
    [35] = by("floor", 8),
    [36] = by("floor", -8),
    [37] = toValue(floor, 1),
    [66] = by("floor", -8, INSTANT),
    [67] = by("floor", 8, INSTANT),
    [68] = toValue(floor, 8),
    [200] = genericPlane("floor"),
    [228] = to(floor, "nextFloor"),
    [230] = by("floor", 8),
    [238] = to(floor, "lowestCeiling"),
    [239] = by("floor", 1),
    [240] = to(floor, "floorPlusTexture"),
    [241] = to(floor, "lowestFloor"),
    [242] = timed(function(speed, adjust) return floor(speed, "highestFloor", adjust - 128) end),

    [40] = by("ceiling", -1),
    [41] = by("ceiling", 1),
    [43] = to(ceiling, "floor", 8),
    [47] = toValue(ceiling, 1),
    [69] = toValue(ceiling, 8),
    [192] = to(ceiling, "highestFloor"),
    [193] = by("ceiling", -8, INSTANT),
    [194] = by("ceiling", 8, INSTANT),
    [198] = by("ceiling", 8),
    [199] = by("ceiling", -8),
    [201] = genericPlane("ceiling"),
    [252] = to(ceiling, "nextCeiling"),
    [253] = to(ceiling, "lowestNeighbourCeiling"),
    [254] = to(ceiling, "floor"),
    [42] = crusher,
    [196] = crusher,
    [197] = crusher,
    [205] = crusher,
    [44] = effects.stop,

    [60] = shuttle,
    [61] = effects.stop,
    [62] = liftTo("lowestFloor", 0, 8),
    [63] = liftTo("floor", -8, 0),
    [64] = liftTo("highestFloor", 0, 0),
    [65] = liftTo("floor", 8, 0),
    [172] = liftTo("nextFloor", 0, 0),
    [206] = liftTo("lowestFloor", 1, 0),
    [207] = shuttle,
    [203] = timed(function(speed, eighths, target, height)
        if target < 1 or target > 4 then return lift(speed, eighths / 8, "floor", height * 8) end
        return effects.genericLift(speed, target, eighths / 8)
    end),
    [245] = elevator("nextFloor"),
    [247] = elevator("nextLowerFloor"),

    [204] = timed(function(speed, rise, flags)
        return effects.stairs(speed, flags & 1 ~= 0 and rise or -rise, flags & 2 ~= 0)
    end),
    [217] = stairs(1),
    [270] = stairs(-1),
    [112] = function(_, level) return { action = "light", light = level / 255 } end,

    [70] = function(thing, tag) return { action = "teleport", thing = thing, tag = tag } end,
    [71] = function(thing, angle, tag)
        return { action = "teleport", thing = thing, tag = tag, keepsYaw = angle == 0 }
    end,
    [74] = effects.exit,
    [75] = effects.exit,
    [243] = effects.exit,
    [244] = effects.exit,
}
