-- Models the bunny, sitting and leaping, for scripts/bake.lua to make its sprites from:
--     engine scripts/art/bunny_model.lua --headless --out models
--     engine scripts/bake.lua models/bunny.off models/bunny_leap.off \
--            --headless --out models/bunny.png
local shapes = require("art.shapes")

local FUR, WHITE, PINK, BLUSH, DARK = "f4e9dc", "ffffff", "ff9fb4", "ffc4c8", "2a1c28"

-- A head at (0, y, z), with its ears swept back by so many degrees.
local function addHead(parts, y, z, sweep)
    local up, back = 10 * math.cos(math.rad(sweep)), 10 * math.sin(math.rad(sweep))
    local function add(color, x, dy, dz, size, pitch, roll)
        local at = { x, y + dy, z + dz }
        parts[#parts + 1] =
            { color = color, at = at, size = size, pitch = pitch, roll = roll, paired = x ~= 0 }
    end
    add(FUR, 0, 0, 0, { 10, 8.6, 9 })
    add(WHITE, 2.1, -2.9, 7.2, { 3.1, 2.4, 2.4 })
    add(BLUSH, 6.1, -2.4, 4.7, 2.3)
    add(PINK, 0, -0.9, 9.1, { 1.6, 1.1, 1.1 })
    add(WHITE, 0, -5.4, 8, { 1.4, 1.5, 0.6 })
    add(DARK, 4.7, 1.5, 6.5, { 1.9, 2.4, 1.8 })
    add(WHITE, 4.8, 2.5, 7.8, 0.7)
    add(FUR, 5.6, 6 + up, -1.5 - back, { 3.7, 11, 2 }, -sweep, 11)
    add(PINK, 5.6, 6.2 + up + back / 9, -1.5 - back + up / 9, { 2.3, 8.4, 1.3 }, -sweep, 11)
    return parts
end

local sitting = addHead({
    { color = FUR, at = { 0, 11, -3 }, size = { 10.5, 11, 12 } },
    { color = WHITE, at = { 0, 11.5, 3.4 }, size = { 7, 8, 6.6 } },
    { color = FUR, at = { 7.6, 7, -4.5 }, size = { 5, 6.8, 7.5 }, paired = true },
    { color = WHITE, at = { 8.6, 2, 1.5 }, size = { 3.1, 2.2, 6.5 }, paired = true },
    { color = FUR, at = { 3.6, 5.5, 8 }, size = { 2.3, 5.7, 2.6 }, pitch = -10, paired = true },
    { color = WHITE, at = { 0, 7.5, -16.5 }, size = 4.6 },
}, 25, 5, 8)

local leaping = addHead({
    { color = FUR, at = { 0, 14, -3 }, size = { 9.6, 9.2, 14.5 }, pitch = -18 },
    { color = WHITE, at = { 0, 13.5, 3 }, size = { 7, 7, 8 } },
    { color = FUR, at = { 6.8, 10, -10 }, size = { 4.6, 5.8, 7.5 }, pitch = -30, paired = true },
    { color = WHITE, at = { 7.2, 4.4, -17 }, size = { 3, 2.2, 6.5 }, pitch = -38, paired = true },
    { color = FUR, at = { 4.4, 10.5, 12 }, size = { 2.3, 6, 2.5 }, pitch = -58, paired = true },
    { color = WHITE, at = { 0, 15, -19 }, size = 4.6 },
}, 25, 11, 40)

shapes.build(sitting):save("models/bunny.off")
shapes.build(leaping):save("models/bunny_leap.off")
engine.event.quit()
