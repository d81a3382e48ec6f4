-- A new motion for Rotator: the solid is tossed like a coin, again and again.
--     engine scripts/rotator.lua --mod scripts/mods/coin
local rotator = require("lib.rotator")

local TOSS_SECONDS, FLIPS = 2.5, 2

---@type rotator.Motion
local function toss(orientation, t, clock)
    local flight, height = t / TOSS_SECONDS % 1, clock / TOSS_SECONDS % 1
    orientation:rotate("y", "z", 2 * math.pi * FLIPS * flight * flight * (3 - 2 * flight))
    orientation:rotate("x", "y", 0.4 * t)
    return 8 * height * (1 - height) - 1
end

-- First in the list, so that Rotator starts with it. M steps on to the others.
table.insert(rotator.motions, 1, { name = "coin", move = toss })
