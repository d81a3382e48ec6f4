-- Makes the effects that the tables of specials hold. Speeds here are in units a tic, as Doom's.
local effects = {}

local TICS = 35 -- in a second
effects.TICS = TICS

---@param plane "floor"|"ceiling"|"both"
---@param speed number
---@param stops (string|number)[]
---@param offset? number
---@return specials.Effect
function effects.move(plane, speed, stops, offset)
    return { action = "move", plane = plane, speed = speed * TICS, stops = stops, offset = offset }
end
local move = effects.move

local function looping(effect)
    effect.loops = true
    return effect
end

---@param speed number
---@param height string
---@param offset? number
function effects.floor(speed, height, offset) return move("floor", speed, { height }, offset) end

---@param speed number
---@param height string
---@param offset? number
function effects.ceiling(speed, height, offset)
    return move("ceiling", speed, { height }, offset)
end

---@param speed number
---@param wait? number In seconds, as all waits are.
function effects.door(speed, wait)
    return move("ceiling", speed, { "doorway", wait or 4.3, "floor" })
end

---@param speed number
function effects.open(speed) return effects.ceiling(speed, "doorway") end

---@param speed number
function effects.close(speed) return effects.ceiling(speed, "floor") end

---@param speed number
---@param wait number
function effects.closeAwhile(speed, wait)
    return move("ceiling", speed, { "floor", wait, "ceiling" })
end

---@param speed number
---@param wait? number
---@param height? string
---@param offset? number
function effects.lift(speed, wait, height, offset)
    return move("floor", speed, { height or "lowestFloor", wait or 3, "floor" }, offset)
end

---@param speed number
---@param wait number
function effects.shuttle(speed, wait)
    return looping(move("floor", speed, { "lowestFloor", wait, "highestFloor", wait }))
end

---@param speed number
function effects.crusher(speed)
    return looping(move("ceiling", speed, { "floor", "ceiling" }, 8))
end

---@param speed number
---@param rise number
---@param anyTexture? boolean
---@return specials.Effect
function effects.stairs(speed, rise, anyTexture)
    return { action = "stairs", speed = speed * TICS, rise = rise, anyTexture = anyTexture }
end

effects.stop, effects.teleport = { action = "stop" }, { action = "teleport" }
effects.exit = { action = "exit" }

-- Boom numbered these, and ZDoom kept its order. A pair is for going down and going up.
local TARGETS = {
    floor = {
        "highestFloor", "lowestNeighbourFloor", { "nextLowerFloor", "nextFloor" },
        "lowestNeighbourCeiling", "ceiling", { "floorLessTexture", "floorPlusTexture" },
    },
    ceiling = {
        "highestCeiling", "lowestNeighbourCeiling", { "nextLowerCeiling", "nextCeiling" },
        "highestFloor", "floor", { "ceilingLessTexture", "ceilingPlusTexture" },
    },
}

---@param plane "floor"|"ceiling"
---@param speed number
---@param target integer From 1 to 6. Any other moves the plane by `distance`.
---@param goesUp boolean
---@param distance number
function effects.genericPlane(plane, speed, target, goesUp, distance)
    local height = TARGETS[plane][target]
    if not height then return move(plane, speed, { plane }, goesUp and distance or -distance) end
    if type(height) == "table" then height = height[goesUp and 2 or 1] end
    return move(plane, speed, { height --[[@as string]] })
end

---@param speed number
---@param kind integer From 0 to 3: it opens for a while, opens, closes for a while, or closes.
---@param wait number
function effects.genericDoor(speed, kind, wait)
    local makers = { effects.door, effects.open, effects.closeAwhile, effects.close }
    return makers[kind + 1](speed, wait)
end

---@param speed number
---@param target integer From 1 to 4.
---@param wait number
function effects.genericLift(speed, target, wait)
    if target == 4 then return effects.shuttle(speed, wait) end
    return effects.lift(speed, wait, ({ "lowestFloor", "nextLowerFloor", "lowestCeiling" })[target])
end

return effects
