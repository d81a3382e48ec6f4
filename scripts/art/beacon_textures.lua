-- Paints the textures of Beacon:
--     engine scripts/art/beacon_textures.lua --headless --time-limit 60 --out maps/beacon/textures
local paint = require("lib.paint")

local color, ramp, mix, shade, step = paint.color, paint.ramp, paint.mix, paint.shade, paint.step
local fractal, noise, abs = paint.fractal, paint.noise, math.abs
local CLEAR = { 0, 0, 0, 0 }

local function save(name, width, height, painter)
    paint.save(engine.filesystem.getOutput() .. "/" .. name .. ".png", width, height, painter)
end

local function length(x, y) return math.sqrt(x * x + y * y) end

local function masonry(colors, mortar, across, down, stagger)
    return function(u, v)
        local edge, random = paint.bricks(u, v, across, down, stagger)
        local stain, grit = fractal(u, v, 6, 6, 1), noise(u, v, 96, 96, 2)
        local raised = step(0, 0.008, edge - 0.007 * fractal(u, v, 16, 16, 3) + 0.002)
        local face = colors(0.4 * random + 0.6 * stain + 0.1 * (grit - 0.5))
        return mix(color(mortar), face, raised * 1.5), 0.2 * raised + 0.5 * stain + 0.03 * grit
    end
end

save("stone", 256, 256, masonry(ramp("8a765e", "bca584", "e0cfac"), "5e5042", 4, 8))
save("paving", 256, 256, masonry(ramp("77726c", "a39a8c", "c8bca6"), "48503a", 4, 4))
save("basalt", 256, 256, masonry(ramp("3c3438", "6c5c58", "98806e"), "241e20", 4, 6))
save("glazed", 256, 256, masonry(ramp("34605c", "649890", "b0ccb4"), "2c3c38", 8, 16))
save("ashlar", 256, 256, masonry(ramp("58546c", "868094", "b0a8ac"), "3a3446", 2, 4))

local plaster, brass = ramp("a89a80", "d4c8ac", "ece2c8"), ramp("4a3014", "a87830", "f0d080")
save("plaster", 128, 128, function(u, v)
    local stain, joint = fractal(u, v, 4, 4, 4), step(0, 0.014, abs(v * 2 % 1 - 0.5) / 2)
    return shade(plaster(stain), 0.75 + 0.25 * joint), 0.3 * stain + 0.08 * joint
end)

save("cobbles", 128, 128, function(u, v)
    local edge, random = paint.cells(u, v, 5)
    local face = ramp("504a4a", "7c726c", "a09484")(0.5 * random + 0.5 * fractal(u, v, 8, 8))
    return mix(color("2c2628"), face, step(0.01, 0.06, edge)), 0.25 * step(0, 0.2, edge)
end)

save("chequer", 256, 256, function(u, v)
    local a, b = (u + v) * 2, (u - v) * 2
    local isDark = (math.floor(a) + math.floor(b)) % 2 == 0
    local vein = abs(fractal(u, v, 4, 4, isDark and 5 or 6) - 0.5)
    local face = (isDark and ramp("70688c", "3c3858") or ramp("a89ca4", "dcd4cc"))(vein ^ 0.4 * 2)
    local joint = step(0, 0.02, 0.5 - math.max(abs(a % 1 - 0.5), abs(b % 1 - 0.5)))
    return mix(brass(0.6), face, joint), 0.1 * joint
end)

save("frieze", 64, 64, function(u, v)
    local down, diamond = abs(v - 0.5), abs(u - 0.5) + abs(v - 0.5) * 1.5
    local stain = fractal(u, v, 4, 4, 7)
    if down > 0.32 then return plaster(stain), 0.4 + 0.2 * step(0.36, 0.42, down) end
    if abs(diamond - 0.42) < 0.05 or diamond < 0.14 then return brass(0.5 + 0.5 * stain), 0.3 end
    return (diamond < 0.42 and ramp("6c2420", "a8483a") or ramp("1c3c58", "38708c"))(stain), 0
end)

save("planks", 128, 128, function(u, v)
    local edge, random = paint.bricks(u, 0.5, 4, 1, 0)
    local grain, gap = fractal(u, v + random, 24, 2, 4), step(0, 0.014, edge)
    local wood = ramp("402a1a", "745032", "a47848")(0.35 * random + 0.65 * grain)
    return shade(wood, 0.5 + 0.5 * gap), 0.12 * gap
end)

local function plates(colors)
    return function(u, v)
        local seam = step(0, 0.03, (paint.bricks(u, v, 2, 2, 0)))
        local rivet = 1 - step(0.01, 0.035, length((u * 8 % 1 - 0.5) / 8, v % 0.5 - 0.09))
        return colors(0.2 + 0.55 * fractal(u, v, 2, 6, 8) + 0.3 * rivet), 0.2 * seam + 0.3 * rivet
    end
end
save("brass", 64, 64, plates(brass))
save("copper", 64, 64, plates(ramp("1c4440", "40907c", "a0dcc0")))

save("lift", 256, 256, function(u, v)
    local radius = length(u - 0.5, v - 0.5)
    local isInlay = abs(radius - 0.4) < 0.025 or abs(abs(u - 0.5) + abs(v - 0.5) - 0.3) < 0.03
    local stain = fractal(u, v, 8, 8)
    if isInlay or math.max(abs(u - 0.5), abs(v - 0.5)) > 0.46 then
        return brass(0.6 + 0.4 * stain), 0.3
    end
    return ramp("1c3c58", "38708c")(stain), 0
end)

save("coals", 64, 64, function(u, v)
    return ramp("e06018", "401810", "282428")(paint.cells(u, v, 6) * 7)
end)

save("star_lava", 128, 128, function(u, v)
    local edge = paint.cells(u + 0.05 * noise(u, v, 6, 6), v + 0.05 * noise(u, v, 6, 6, 1), 3)
    local heat = 1.25 - edge * 2.2 - 0.8 * fractal(u, v, 4, 4, 2)
    return ramp("481008", "b02808", "f87010", "ffc040", "fff0b0")(heat)
end)

save("star_water", 128, 128, function(u, v)
    local edge = paint.cells(u + 0.08 * noise(u, v, 5, 5), v + 0.08 * noise(u, v, 5, 5, 1), 4)
    local glint = 1 - step(0, 0.12, edge)
    return ramp("0c2c40", "1c6470", "70c8c0")(0.55 * fractal(u, v, 2, 2) + 0.22 * glint)
end)

save("lamp", 16, 16, function(u, v) return ramp("ffd890", "fffbe0")(noise(u, v, 2, 2)) end)
save("lamp_teal", 16, 16, function(u, v) return ramp("90ffd8", "e8fff8")(noise(u, v, 2, 2)) end)

save("{gate", 64, 64, function(u, v)
    local bar = math.min(abs(u * 2 % 1 - 0.5) / 2, abs(v - 0.5))
    return bar < 0.05 and brass(0.9 - bar * 12) or CLEAR
end)

save("{banner", 64, 160, function(u, v)
    local x, y = u - 0.5, (v - 0.4) * 2.5
    local hem = math.min(0.5 - abs(x), (1 - v) * 2.5 - abs(x) * 0.8)
    if hem < 0 then return CLEAR end
    local radius, fold = length(x, y), 0.85 + 0.15 * math.sin(u * 19 + 2 * noise(u, v, 2, 3))
    local isRay = radius > 0.18 and radius < 0.26 + 0.08 * math.cos(8 * math.atan(y, x))
    local isGold = abs(hem - 0.07) < 0.025 or radius < 0.14 or isRay
    return shade(isGold and brass(0.9) or ramp("b02c34", "701828")(v), fold)
end)

save("{ivy", 128, 128, function(u, v)
    local edge, random, dx, dy = paint.cells(u, v, 22, 2)
    local reach = (0.15 + 0.9 * noise(u, 0, 9, 1, 3) ^ 2) * math.sin(u * math.pi) ^ 0.5
    if v - dy / 22 > reach * (0.6 + 0.6 * random) or edge < 0.03 then return CLEAR end
    return ramp("24481c", "58903c", "b0cc60")(0.2 + 0.5 * random - 0.4 * (dx + dy))
end)

save("{window", 96, 224, function(u, v)
    local x, y = abs(u - 0.5), (v - 0.36) * 7 / 3
    local out = math.max(y < 0 and length(x + 0.45, y) - 0.45 or x, y - 0.99)
    if out > 0.5 then return CLEAR end
    if out > 0.43 then return shade(color("4c4460"), 0.7 + 0.5 * fractal(u, v, 4, 8)) end
    local edge, random = paint.cells(x * 3 / 7, v, 20, 4)
    local radius = length(x, y)
    if edge < 0.05 or out > 0.41 or abs(radius - 0.3) < 0.015 then return color("181424") end
    local glass = radius < 0.3 and ramp("fffbd0", "ffb040")(radius * 3)
        or ramp("f060b0", "a060f0", "5078ff", "60d0f8")(0.45 * radius + 0.5 * random - 0.15)
    return shade(glass, 0.8 + 0.3 * random)
end)

-- The left half drifts over the right.
save("sky_dusk", 1024, 512, function(across, v)
    local u = across * 2 % 1
    if across > 0.5 then
        local _, random, dx, dy = paint.cells(u, v, 24, 6)
        local star = (1 - step(0, 0.07, length(dx, dy))) * random ^ 2
        local night = ramp("1c2058", "38347c", "6c488c")(fractal(u, v, 2, 2, 9))
        return mix(night, color("ffffff"), star)
    end
    local cloud = fractal(u, v, 3, 5, 11)
    local lit = 0.5 + 7 * (fractal(u + 0.01, v + 0.01, 3, 5, 11) - cloud)
    local tint = ramp("64487c", "c87080", "ffb888")(lit)
    return { tint[1], tint[2], tint[3], 0.9 * step(0.48, 0.75, cloud) }
end)

save("glow", 32, 32, function(u, v)
    return { 1, 1, 1, math.max(1 - 2 * length(u - 0.5, v - 0.5), 0) ^ 1.6 }
end)

save("scorch", 64, 64, function(u, v)
    local radius = 2 * length(u - 0.5, v - 0.5)
    local ragged = 0.55 + 0.45 * noise(math.atan(v - 0.5, u - 0.5) / (2 * math.pi), 0, 17, 1)
    return { 0.04, 0.03, 0.03, 0.9 * (1 - step(0.1, ragged, radius)) }
end)

engine.event.quit()
