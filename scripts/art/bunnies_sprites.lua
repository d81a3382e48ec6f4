-- Models and bakes the scenery of Bunnies, and paints its sparks and smoke:
--     engine scripts/art/bunnies_sprites.lua --headless --out models
local bake = require("lib.bake")
local paint = require("lib.paint")
local shapes = require("art.shapes")

local function rod(radius, top)
    return { 0, 0, radius, 0, radius, 0.02 * top, radius, 0.98 * top, radius, top, 0, top }
end

local tree = { size = 256, { color = "7a5232", profile = { 9, 0, 5.5, 5, 4, 20, 3.6, 60 } } }
for i = 1, 90 do
    local height, angle = 1 - 1.7 * i / 90, i * 2.4
    local reach = 29 * math.sqrt(1 - height * height)
    local at = { reach * math.cos(angle), 76 + 27 * height, reach * math.sin(angle) }
    local greens = { "3f8f3a", "55a644", "6dba4c" }
    tree[#tree + 1] = { color = greens[i % 3 + 1], at = at, size = 7 + 3 * paint.random(i, 0) }
    if paint.random(i, 1) < 0.33 then
        local outside = { at[1] * 1.3, 76 + 35 * height, at[3] * 1.3 }
        tree[#tree + 1] = { color = "f0483c", at = outside, size = 2.6 }
    end
end

local flowers = { size = 80 }
for i, petal in ipairs({ "ff8fb8", "ffffff", "b79cff", "ffd84a", "ff8fb8" }) do
    local x, y, z = (i - 3) * 5.5, 11 + i * 7 % 11, i % 2 * 4
    table.insert(flowers, { color = "4c9c38", at = { x, 0, z }, profile = rod(0.6, y) })
    local leaf = { color = "62b844", at = { x + 2, 4, z }, size = { 1.3, 4, 1 }, roll = 30 }
    table.insert(flowers, leaf)
    table.insert(flowers, { color = "ffae2a", at = { x, y, z + 1.2 }, size = 1.4 })
    for turn = 1, 5 do
        local at = { x + 2.4 * math.sin(turn * 1.257), y + 2.4 * math.cos(turn * 1.257), z + 0.6 }
        table.insert(flowers, { color = petal, at = at, size = { 1.7, 1.7, 0.8 } })
    end
end

local toadstool = {
    size = 72,
    { color = "f6ecd4", profile = { 0, 0, 4.4, 0, 4.6, 3, 3, 12 } },
    { color = "e8382e", profile = { 0, 10, 11, 10, 11.6, 11.5, 9.8, 15.5, 6, 18.8, 0, 20 } },
    { color = "ffffff", at = { 0, 14.5, 9.2 }, size = { 2.2, 2, 1.4 } },
    { color = "ffffff", at = { 7.2, 13.2, 7 }, size = 1.7, paired = true },
    { color = "ffffff", at = { 4, 17.4, 4.8 }, size = 1.6, paired = true },
}

local barrel = {
    size = 128,
    { color = "a8743e", profile = { 0, 0, 10, 0, 12.4, 8, 13.2, 16, 12.4, 24, 10, 32, 9.4, 32 } },
    { color = "6e4826", at = { 0, 30, 0 }, profile = rod(9.8, 1.5) },
    { color = "565a66", profile = { 11.2, 3, 12.1, 5.6 } },
    { color = "565a66", profile = { 13, 10.6, 13.3, 13 } },
    { color = "565a66", profile = { 13.3, 19, 13, 21.4 } },
    { color = "565a66", profile = { 12.1, 26.4, 11.2, 29 } },
}

local lantern = {
    size = 176,
    { color = "3c3e4c", profile = { 0, 0, 5, 0, 4.6, 2, 1.6, 5, 1.1, 34, 3.6, 38, 0, 38 } },
    { color = "ffe49a", profile = { 3.4, 38, 5.4, 48 } },
    { color = "3c3e4c", at = { 3.1, 38, 1.8 }, profile = rod(0.45, 10), roll = 10, paired = true },
    { color = "3c3e4c", profile = { 0, 48, 7, 48, 2, 52.5, 1.2, 55, 0, 56 } },
}

local carrot = {
    size = 80,
    { color = "ff8a24", profile = { 0, 0, 1.6, 4, 3.2, 12, 3.9, 17, 3, 19.5, 0, 20 }, roll = 20 },
    { color = "58b83c", at = { 8.6, 24, 0 }, size = { 1.6, 6, 1 }, roll = 20 },
    { color = "47a234", at = { 5.6, 23.6, -1 }, size = { 1.5, 5, 1 }, roll = -12 },
    { color = "47a234", at = { 10.6, 21.6, -1 }, size = { 1.5, 5, 1 }, roll = 52 },
}

local hat = {
    size = 160,
    { color = "3a3450", profile = { 0, 0, 10.6, 0, 10.6, 0.5, 10, 10, 10.4, 19 } },
    { color = "e03c50", profile = { 10.4, 13.5, 10.7, 18.5 } },
    { color = "4a4466", profile = { 10, 18.6, 16.5, 19, 16.8, 20, 10, 19.8 } },
    { color = "100c1c", at = { 0, 19, 0 }, profile = rod(10.2, 1) },
}

local wand = {
    size = 240,
    { color = "34304a", at = { 4, 0, 0 }, profile = rod(6, 14), roll = -24 },
    { color = "ffffff", at = { -1.2, 12, 0 }, profile = rod(6.4, 2.4), roll = -24 },
    { color = "ffffff", at = { -4.6, 19.5, 0 }, size = { 6.2, 6.6, 5 }, roll = -24 },
    { color = "2a2438", at = { -5.4, 14, 3.6 }, profile = rod(1.15, 36), roll = -27 },
    { color = "ffffff", at = { -21.7, 46, 3.6 }, profile = rod(1.25, 6), roll = -27 },
    { color = "ffffff", at = { -6.2, 24.6, 4.4 }, size = { 2.1, 4.6, 2 }, roll = -50 },
}
for finger = 0, 2 do
    local at = { -9.6 + 1.3 * finger, 21.4 - 2.8 * finger, 4 }
    wand[#wand + 1] = { color = "ffffff", at = at, size = { 3.6, 1.7, 2.2 }, roll = -24 }
end

local models = { tree = tree, flowers = flowers, toadstool = toadstool, barrel = barrel }
models.lantern, models.carrot, models.hat, models.wand = lantern, carrot, hat, wand
for name, parts in pairs(models) do
    local tiles = bake.render({ shapes.build(parts) }, { size = parts.size, views = 1 })
    bake.sheet(tiles, 1):save("models/bunnies_" .. name .. ".png")
end

-- Four turns of a star, and then eight ages of a cloud.
local CLEAR = { 0, 0, 0, 0 }
local GLOW = paint.ramp("ffffff", "fff08a", "ffa83c")
local SMOKE = paint.ramp("ffffff", "f4d8f4", "b89ce0")
local magic = {}

local function addTile(anchorY, painter)
    magic[#magic + 1] = { image = paint.image(64, 64, painter), anchorX = 32, anchorY = anchorY }
end

local function star(dx, dy, size, turn)
    local angle = (math.atan(dy, dx) / (2 * math.pi) * 5 + turn) % 1
    local depth = math.sqrt(dx * dx + dy * dy) / size * (1 + 2.2 * math.min(angle, 1 - angle))
    return depth < 1 and GLOW(depth)
end

for turn = 0, 3 do
    addTile(48, function(u, v) return star(u - 0.5, v - 0.5, 0.48, turn / 4) or CLEAR end)
end
for frame = 1, 8 do
    local age = frame / 8
    addTile(56, function(u, v)
        for i = 1, 9 do
            local x, y = u - 0.5, v - 0.5
            local cos, sin = math.cos(i * 2.4), math.sin(i * 2.4)
            local spread, size = 0.34 * math.sqrt(age * i / 9), 0.21 * (1.08 - age) ^ 0.7
            local spark = i % 2 == 0 and star(x + cos * 0.42 * age, y + sin * 0.42 * age, 0.07, age)
            x, y = (x - cos * spread) / size, (y - sin * spread) / size
            if spark or x * x + y * y < 1 then return spark or SMOKE(0.35 + 0.3 * x + 0.45 * y) end
        end
        return CLEAR
    end)
end
bake.sheet(magic, 4):save("models/bunnies_magic.png")
engine.event.quit()
