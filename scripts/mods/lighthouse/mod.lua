-- A new light for Dog3D: two beams that sweep round the middle of the maze.
--     engine scripts/dog3d.lua --mod scripts/mods/lighthouse
-- It joins the formulas that L steps through in every other demo too.
local lighting = require("lib.lighting")
local L = engine.light

local X, Y = 450, 450
local TURN_SPEED, NARROWNESS = 0.9, 0.85
local NIGHT, BEAM = L.vec(0.2, 0.24, 0.42), L.vec(1.2, 1.05, 0.6)

lighting.add("lighthouse", function(options)
    return function(p)
        local angle, dx, dy = options.time * TURN_SPEED, p.x - X, p.y - Y
        local along = L.abs(dx * math.cos(angle) + dy * math.sin(angle)) / (L.length(dx, dy) + 1)
        return p.color * (NIGHT + BEAM * L.smoothstep(NARROWNESS, 1, along))
    end
end)

-- A mod may wrap any function of the library. This makes Dog3D start with the new light.
local cycle = lighting.cycle
rawset(lighting, "cycle", function(options)
    local lights = cycle(options)
    lights:select("lighthouse")
    return lights
end)
