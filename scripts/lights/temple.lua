-- The level of lights.lua: a round hall, a ring of pillars, and steps down to a pool.
-- A surface's `value` says how much it mirrors.
local paint = require("lib.paint")

local temple = { pillarRing = 270, pillarRadius = 26, poolRadius = 140 }
local HALL_RADIUS, HEIGHT, PILLARS = 520, 230, 8

local function ring(corners, radius, x, y)
    local points = {}
    for corner = 1, corners do
        local angle = (corner + 0.5) * 2 * math.pi / corners
        local across, along = radius * math.cos(angle), radius * math.sin(angle)
        points[corner] = { (x or 0) + across, (y or 0) + along }
    end
    return points
end

local function masonry(across, down, stagger, ramp)
    return paint.image(128, 128, function(u, v)
        local edge, random = paint.bricks(u, v, across, down, stagger)
        local grain, bevel = paint.fractal(u, v, 6, 6), paint.step(0, 0.016, edge)
        local color = ramp(0.15 + 0.35 * random + 0.45 * grain)
        return paint.shade(color, 0.5 + 0.5 * bevel), 0.35 * bevel + 0.5 * grain
    end)
end

---@return engine.World
function temple.build()
    local stone, marble = paint.ramp("6B6258", "D8CDB8"), paint.ramp("6F7682", "E4E6EA")
    local bricks, tiles = masonry(4, 8, 0.5, stone), masonry(2, 2, 0, marble)
    local holes = {}
    for pillar, at in ipairs(ring(PILLARS, temple.pillarRing)) do
        holes[pillar] = ring(16, temple.pillarRadius, at[1], at[2])
    end
    local function sector(corners, radius, floorHeight, ceilingHeight, floor)
        return {
            points = ring(corners, radius),
            floorHeight = floorHeight,
            ceilingHeight = ceilingHeight,
            floor = floor or { texture = tiles, value = 0.3 },
            ceiling = tiles,
            wall = bricks,
        }
    end
    local hall = sector(16, HALL_RADIUS, 0, HEIGHT)
    hall.holes = holes
    local water = { texture = tiles, color = { 0.15, 0.45, 0.6 }, scale = 4, value = 1 }
    return engine.world.new({
        start = { -420, 0, 0 },
        sectors = {
            hall,
            sector(24, temple.poolRadius + 50, 10, HEIGHT + 30),
            sector(24, temple.poolRadius + 20, 20, HEIGHT + 60),
            sector(24, temple.poolRadius, 8, HEIGHT + 90, water),
            sector(8, 24, 44, HEIGHT + 90),
        },
    })
end

return temple
