-- Paints the walls, floors and skies of Bunnies. --trusted lifts the time limit.
--     engine scripts/art/bunnies_textures.lua --headless --trusted --out maps/bunnies
local paint = require("lib.paint")

local SIZE = 128
local color, mix, shade, step = paint.color, paint.mix, paint.shade, paint.step
local noise, fractal = paint.noise, paint.fractal

local LEAF = paint.ramp("12351c", "24602c", "3f8a36", "7dbb4a")
local GRASS = paint.ramp("3d7a2c", "5a9e38", "8cc450")
local BRICK = paint.ramp("8e4030", "b85c3c", "d48654")
local STONE = paint.ramp("626876", "8b909a", "b9b6ac")
local WOOD = paint.ramp("4e2f1b", "82552e", "b98548")
local STRAW = paint.ramp("7a5519", "cf9f36", "f7dd7c")

-- Walls darken towards the ground, which sets them on it.
local function grounded(tone, v)
    return shade(tone, 1 - 0.4 * step(0.75, 1.05, v))
end

-- Lays scattered five-petalled flowers over a colour.
local function blossom(under, u, v, count, share, petal)
    local _, random, dx, dy = paint.cells(u, v, count, 7)
    local reach = math.sqrt(dx * dx + dy * dy)
    if random > share or reach > 0.17 + 0.05 * math.cos(5 * math.atan(dy, dx)) then return under end
    return reach < 0.06 and color("ffd23c") or shade(color(petal), 0.8 + reach)
end

local walls = {}

function walls.hedge(u, v)
    local edge, random, dx, dy = paint.cells(u, v, 18)
    local light = 0.45 * fractal(u, v, 4, 4) + 0.3 * random - 0.22 * (dx + dy) + 0.35 * (1 - v)
    return grounded(LEAF(light * (0.45 + 0.55 * step(0, 0.14, edge))), v)
end

function walls.roses(u, v)
    return blossom(walls.hedge(u, v), u, v, 7, 0.6, "ff7fa8")
end

function walls.brick(u, v)
    local edge, random = paint.bricks(u, v, 4, 8)
    local grain = fractal(u, v, 16, 16)
    local face = step(0.004, 0.016, edge + 0.012 * (grain - 0.5))
    local tone = mix(color("b8a88e"), BRICK(0.65 * random + 0.4 * grain), 2 * face)
    local moss = step(0.95, 1.3, fractal(u, v, 6, 4, 3) + 0.6 * v)
    return grounded(mix(tone, LEAF(grain), moss), v), 0.25 * face + 0.15 * grain
end

local function boulders(u, v, count)
    local edge, random = paint.cells(u, v, count, 2)
    local grain, face = fractal(u, v, 12, 12), step(0.01, 0.16, edge)
    local tone = mix(color("3b3c44"), STONE(0.6 * random + 0.4 * grain), 4 * face)
    return tone, 0.55 * face + 0.2 * grain
end

function walls.stone(u, v)
    local tone, height = boulders(u, v, 5)
    return grounded(tone, v), height
end

function walls.cobbles(u, v)
    return boulders(u, v, 6)
end

function walls.floorboards(u, v)
    local edge, random = paint.bricks(v, u, 1, 6, 0.4)
    local grain = fractal(u + random, v, 24, 2)
    local face = step(0, 0.014, edge)
    return shade(WOOD(0.35 * random + 0.65 * grain), 0.45 + 0.55 * face), 0.2 * face
end

function walls.planks(u, v)
    local beam = math.min(math.abs(v - 0.07), math.abs(v - 0.6))
    local tone, height = walls.floorboards(u, 0.25 + v / 4)
    tone = shade(tone, 0.6 + 0.4 * step(0.05, 0.11, beam))
    if beam < 0.055 then tone, height = WOOD(0.8 * fractal(u, v, 2, 32)), 0.5 end
    if beam ^ 2 + ((u * 3 % 1 - 0.5) / 3) ^ 2 < 0.0002 then tone, height = color("50525c"), 0.9 end
    return grounded(tone, v), height
end

function walls.hay(u, v)
    local edge = paint.bricks(u, v, 2, 3)
    local straws = noise(u, v + 0.04 * noise(u, v, 8, 8), 6, 96)
    local tone = STRAW((0.25 + 0.75 * straws) * (0.3 + 0.7 * step(0, 0.05, edge)))
    local twine = math.abs(u * 4 % 1 - 0.5) < 0.025
    return grounded(twine and color("7c3b22") or tone, v), 0.4 * step(0, 0.06, edge)
end

-- A red barn door with a white frame and cross.
function walls.door(u, v)
    local border = 0.5 - math.max(math.abs(u - 0.5), math.abs(v - 0.5))
    local trim = math.min(border - 0.09, math.abs(u - v) - 0.055, math.abs(u + v - 1) - 0.055)
    local wear = 0.8 + 0.3 * fractal(u, v, 24, 2)
    if trim < 0 then return grounded(shade(color("f0e8d8"), wear), v), 0.35 end
    local groove = step(0, 0.012, (paint.bricks(u, 0.5, 8, 1)))
    local light = wear * (0.6 + 0.4 * groove) * (0.7 + 0.3 * step(0, 0.05, trim))
    return grounded(shade(color("b8322c"), light), v)
end

function walls.grass(u, v)
    local blades = 0.5 * noise(u, v, 64, 64) + 0.5 * fractal(u, v, 8, 8, 1)
    return blossom(GRASS(1.3 * blades - 0.15), u, v, 9, 0.07, "ffffff")
end

local function hills(sky, u, v, far, near)
    if v > 0.8 + 0.17 * fractal(u, 0, 9, 1, 5) then return color(near) end
    return v > 0.64 + 0.3 * fractal(u, 0, 6, 1, 4) and mix(color(far), sky, 0.3) or sky
end

local DAY = paint.ramp("2f74d8", "58a0ee", "9fd0f8", "e6f3f4")
local function day(u, v)
    local function cloud(down) return fractal(u, down * down * 0.6 + down * 0.4, 9, 7, 2) end
    local lit = mix(color("c4d4ec"), color("ffffff"), 0.6 + 9 * (cloud(v + 0.02) - cloud(v)))
    local cover = step(0.54, 0.66, cloud(v)) * step(0.02, 0.25, v)
    return hills(mix(DAY(v), lit, cover), u, v, "6f9fb8", "5d9a62")
end

local NIGHT = paint.ramp("070a24", "121a4a", "2c2e70", "7a4a86")
local function night(u, v)
    local _, random, dx, dy = paint.cells(u, v / 8, 160, 4)
    local star = step(0.15, 0.03, math.sqrt(dx * dx + dy * dy)) * step(0.6, 1, random)
    local sky = mix(NIGHT(v), color("fff8e0"), star * step(0, 0.05, v))
    local moon = math.sqrt((8 * (u - 0.8)) ^ 2 + (v - 0.45) ^ 2)
    sky = mix(sky, color("8f9fe0"), 0.5 * step(0.35, 0, moon) ^ 2)
    local face = shade(color("fff6d8"), 0.75 + 0.35 * fractal(u, v, 200, 25))
    return hills(mix(sky, face, step(0.085, 0.08, moon)), u, v, "1c2050", "101838")
end

for name, painter in pairs(walls) do
    paint.save("maps/bunnies/" .. name .. ".png", SIZE, SIZE, painter)
end
paint.save("maps/bunnies/day.png", 2048, 256, day)
paint.save("maps/bunnies/night.png", 2048, 256, night)
engine.event.quit()
