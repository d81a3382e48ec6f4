-- Paints the textures of maps/courtyard.lua:
--     engine scripts/art/courtyard.lua --headless --trusted --out maps/courtyard
local paint = require("lib.paint")

local color, ramp, mix, shade, step = paint.color, paint.ramp, paint.mix, paint.shade, paint.step
local CLEAR = { 0, 0, 0, 0 }
local FRAMES = 4

local function save(name, width, height, painter)
    paint.save("maps/courtyard/" .. name .. ".png", width, height, painter)
end

-- Blocks of varied colour, with worn edges, in mortar.
local function blocks(colors, mortar, across, down, stagger)
    return function(u, v)
        local edge, random = paint.bricks(u, v, across, down, stagger)
        local stain, grit = paint.fractal(u, v, 4, 4, 1), paint.noise(u, v, 64, 64, 2)
        local raised = step(0.002, 0.016, edge - 0.008 * paint.noise(u, v, 24, 24, 3))
        local face = colors(0.5 * random + 0.5 * stain + 0.16 * (grit - 0.5))
        return mix(color(mortar), face, raised * 1.6), 0.2 * raised + 0.05 * grit
    end
end

save("brick", 128, 128, blocks(ramp("5e2f24", "96503a", "c08158"), "4a3d36", 4, 8))
save("stone", 128, 128, blocks(ramp("80735e", "b5a484", "dccca6"), "62584a", 3, 4))
save("trim", 128, 128, blocks(ramp("9c9482", "c6bda8", "e4dcc8"), "7a7264", 2, 4))
save("paving", 128, 128, blocks(ramp("8c867a", "aea696", "cac2ae"), "605a50", 4, 4, 0))

save("cobbles", 128, 128, function(u, v)
    local edge, random = paint.cells(u, v, 9)
    local stone = ramp("6c6862", "948c7e", "b4a892")(0.7 * random + 0.3 * paint.fractal(u, v, 8, 8))
    local gap = mix(color("4a4438"), color("4c6034"), paint.noise(u, v, 4, 4, 5))
    return mix(gap, stone, step(0.01, 0.09, edge)), 0.2 * step(0, 0.25, edge)
end)

save("tiles", 128, 128, function(u, v)
    local edge, random = paint.bricks(u, v, 4, 4, 0)
    local isDark = (math.floor(u * 4) + math.floor(v * 4)) % 2 == 0
    local colors = isDark and ramp("34484e", "567076") or ramp("b0a488", "dcd2b8")
    local face = colors(0.3 * random + 0.7 * paint.fractal(u, v, 8, 8, isDark and 1 or 2))
    return mix(color("3a3630"), face, step(0.002, 0.01, edge)), 0.1 * step(0, 0.015, edge)
end)

local wood = ramp("3e2816", "70492a", "9c6e40")
local function planks(u, v, count)
    local edge, random = paint.bricks(u, 0.5, count, 1, 0)
    local grain = paint.fractal(u, v + random, 32, 2, 4)
    local gap = step(0, 0.014, edge)
    return shade(wood(0.35 * random + 0.65 * grain), 0.5 + 0.5 * gap), 0.12 * gap
end
save("planks", 128, 128, function(u, v) return planks(u, v, 8) end)

local iron = ramp("22242a", "50545e")
local function bound(onBand)
    return function(u, v)
        local fromBand = onBand(u, v)
        if fromBand > 0.04 then return planks(u, v, 6) end
        local rivet = 1 - step(0.01, 0.028, math.sqrt(((u * 6 % 1 - 0.5) / 6) ^ 2 + fromBand ^ 2))
        return iron(0.6 * paint.fractal(u, v, 8, 8) + rivet), 0.3 + 0.3 * rivet
    end
end
save("door", 96, 112, bound(function(u, v)
    local ring = math.abs(math.sqrt((u - 0.5) ^ 2 + ((v - 0.56) * 1.17) ^ 2) - 0.08) + 0.022
    return math.min(math.abs(v - 0.18), math.abs(v - 0.84), ring)
end))
save("lift", 96, 136, bound(function(u, v)
    local chevron = math.abs((v - math.abs(u - 0.5) * 0.5) * 3 % 1 - 0.5) / 3 + 0.012
    return math.min(v, u, 1 - u, chevron)
end))

save("grille", 64, 96, function(u, v)
    local x, y = u * 3, v * 3
    local bar = math.min(math.abs((x + y) % 1 - 0.5), math.abs((x - y) % 1 - 0.5))
    return bar < 0.07 and iron(1 - bar * 10) or CLEAR
end)

save("grass", 128, 128, function(u, v)
    local blade = paint.noise(u, v, 64, 64, 7)
    local _, random, dx, dy = paint.cells(u, v, 8, 3)
    if random > 0.7 and dx * dx + dy * dy < 0.008 then return color("f4ecc0") end
    return ramp("2c5220", "4e8230", "86ac48")(0.6 * paint.fractal(u, v, 4, 4, 6) + 0.4 * blade)
end)

save("rune", 64, 64, function(u, v)
    local x, y = u - 0.5, v - 0.5
    local radius = math.sqrt(x * x + y * y)
    local line = math.min(math.abs(radius - 0.42), math.abs(math.abs(x) + math.abs(y) - 0.36))
    return ramp("141c3c", "2868c0", "c8f8ff")(math.max(1 - line * 14, 1 - radius * 6))
end)

save("window", 96, 192, function(u, v)
    local x, y = u - 0.5, (v - 0.3) * 2
    local out = math.max(y < 0 and math.sqrt(x * x + y * y) or math.abs(x), y - 0.6)
    if out > 0.41 then return shade(color("6a6252"), 0.7 + 0.4 * paint.fractal(u, v, 4, 8)) end
    local edge, random = paint.cells(u / 2, v, 14, 4)
    local fromSun = math.sqrt(x * x + (y - 0.05) ^ 2)
    local glass = ramp("fff4b0", "f8b030", "d03838", "3858d0", "30a0c8", "48b060")(fromSun * 0.9)
    local isLead = edge < 0.06 or out > 0.39
    return isLead and color("18161c") or shade(glass, 0.7 + 0.4 * random)
end)

local flame = ramp("b02808", "f08018", "ffd850", "fffbe0")
local function brazier(u, v, phase)
    local across = math.abs(u - 0.5)
    if v < 0.5 then
        local lick = paint.fractal(u, v + phase, 4, 3, 8) - 0.5
        local heat = v * 2.1 - across * 2.4 - 0.15 + lick * 1.1
        return heat > 0.12 and across < 0.42 and flame(heat) or CLEAR
    end
    local bowl, foot = 0.48 - (v - 0.5) ^ 2 * 22, (v - 0.88) * 2.8
    local radius = math.max(bowl, 0.07, foot)
    if across > radius then return CLEAR end
    return ramp("2a1c10", "8a6428", "d8b060")(0.6 - 0.45 * (u - 0.5) / radius - 0.4 * (v - 0.5))
end

for frame = 1, FRAMES do
    local phase = frame / FRAMES
    save("brazier" .. frame, 32, 72, function(u, v) return brazier(u, v, phase) end)
    save("water" .. frame, 64, 64, function(u, v)
        local sway = 2 * math.pi
        local x = u + 0.02 * math.sin((2 * v + phase) * sway)
        local y = v + 0.02 * math.cos((2 * u + phase) * sway)
        local glint = 1 - step(0, 0.14, (paint.cells(x, y, 4)))
        return ramp("1c5488", "3084b4", "a8e0f0")(0.45 * paint.fractal(x, v, 2, 2) + 0.45 * glint)
    end)
end

save("tree", 128, 176, function(u, v)
    local x, y = (u - 0.5) / 0.47, (v - 0.38) / 0.36
    local edge, random, dx, dy = paint.cells(u, v * 1.375, 9, 2)
    local leaf = paint.noise(u, v, 48, 64, 9)
    if math.sqrt(x * x + y * y) < 0.74 + 0.35 * edge + 0.14 * leaf then
        local lit = 0.32 - 0.16 * (x + y) - 0.22 * (dx + dy) + 0.12 * random + 0.3 * leaf
        return ramp("14301a", "34682a", "6ca03c", "bcd464")(lit)
    end
    local radius, across = 0.04 + 0.05 * step(0.88, 1.05, v), u - 0.5 - 0.012 * math.sin(v * 14)
    if v < 0.5 or math.abs(across) > radius then return CLEAR end
    return wood(0.5 * paint.noise(u, v, 48, 8) - 0.3 * across / radius + 0.6 * (v - 0.7))
end)

save("sky", 1024, 384, function(u, v)
    local HORIZON = 0.7
    for i, hex in ipairs({ "4a7048", "62886c", "8ca4b8" }) do
        local ridge = HORIZON + 0.16 - 0.08 * i - 0.05 * i * paint.fractal(u, 0, 3 + i * 2, 1, i)
        if v > ridge then return shade(color(hex), 0.88 + 0.2 * paint.fractal(u, v, 32, 24, i)) end
    end
    local blue = ramp("2458b0", "4c88d4", "98c4ec", "f4e4cc")(v / HORIZON)
    local function cloud(y) return paint.fractal(u, y * y + y * 0.4, 7, 8, 11) end
    local white = mix(color("c0c8e0"), color("fffaf0"), 0.6 + 9 * (cloud(v + 0.012) - cloud(v)))
    return mix(blue, white, step(0.52, 0.68, cloud(v)) * step(0.02, 0.2, v))
end)

engine.event.quit()
