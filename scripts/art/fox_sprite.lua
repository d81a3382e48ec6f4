-- Models and bakes the fox of the example mod:
--     engine scripts/art/fox_sprite.lua --headless --out scripts/mods/fox/models
local bake = require("lib.bake")
local shapes = require("art.shapes")

local FUR, WHITE, DARK = "f07828", "fff6ea", "32222a"
local CONE = { 0, -0.1, 1, 0, 0.75, 0.45, 0.3, 0.9, 0, 1 }

local function ear(color, at, size)
    return { color = color, at = at, size = size, profile = CONE, roll = 16, paired = true }
end

local fox = shapes.build({
    { color = FUR, at = { 0, 17, 0 }, size = { 7.5, 7.5, 15 } },
    { color = WHITE, at = { 0, 17, 9.5 }, size = { 5.6, 6.6, 6 } },
    { color = FUR, at = { 0, 27, 14 }, size = { 8.4, 7, 7.4 } },
    { color = WHITE, at = { 4.4, 24.4, 16.4 }, size = { 4.6, 3.2, 4 }, paired = true },
    { color = WHITE, at = { 0, 25, 19 }, size = { 3.8, 8, 3 }, profile = CONE, pitch = 95 },
    { color = DARK, at = { 0, 24.7, 26.6 }, size = 1.4 },
    { color = DARK, at = { 3.8, 29, 19.6 }, size = { 1.3, 1.6, 1.2 }, paired = true },
    ear(FUR, { 4.8, 31, 13 }, { 3.8, 10, 2 }),
    ear(DARK, { 5, 32, 14 }, { 2.2, 7, 1.4 }),
    { color = DARK, at = { 4, 6.5, 10 }, size = { 2, 7, 2.2 }, pitch = -14, paired = true },
    { color = DARK, at = { 4.4, 6.5, -10 }, size = { 2, 7, 2.4 }, pitch = 16, paired = true },
    { color = FUR, at = { 0, 24, -21 }, size = { 5, 5, 11.5 }, pitch = 32 },
    { color = WHITE, at = { 0, 28.2, -27.6 }, size = { 3.8, 3.8, 6 }, pitch = 32 },
})

bake.sheet(bake.render({ fox }, { size = 128 }), 8):save("scripts/mods/fox/models/fox.png")
engine.event.quit()
