-- The lighting of lights.lua, in one formula: a flame that throws the pillars' shadows, drifting
-- lanterns, their glow in the air, and their images in the floor and the water.
local temple = require("lights.temple")
local g, L = engine.graphics, engine.light

local AMBIENT = L.vec(0.04, 0.05, 0.09)
local FLAME_COLOR = L.vec(2.3, 1.35, 0.6)
local LANTERN_COLORS = { { 0.3, 0.9, 2.6 }, { 2.3, 0.3, 1.1 }, { 0.3, 2, 0.9 }, { 1.2, 0.5, 2.6 } }
local LANTERN_RING, LANTERN_SPEED = 400, 0.23
local MIRROR_REACH = 400 -- a floor shows no lamp that is farther from it

local night = { lanterns = {} }
local flame = { position = { 0, 0, 92 }, color = { 0, 0, 0 }, reach = 950, size = 11 }
local lamps, time = { flame }, 0
for index, color in ipairs(LANTERN_COLORS) do
    night.lanterns[index] = { position = {}, color = color, reach = 380, size = 5 }
    lamps[index + 1] = night.lanterns[index]
end

---Moves the lights.
---@param now number
function night.update(now)
    time = now
    local flicker = 0.8 + 0.3 * L.noise(time * 7)
    for channel = 1, 3 do
        flame.color[channel] = FLAME_COLOR[channel] * flicker
    end
    for index, lantern in ipairs(night.lanterns) do
        local angle = time * LANTERN_SPEED + index * 2 * math.pi / #night.lanterns
        local radius, position = LANTERN_RING + 45 * math.sin(time * 0.7 + index), lantern.position
        position[1], position[2] = radius * math.cos(angle), radius * math.sin(angle)
        position[3] = 75 + 35 * math.sin(time * 0.9 + 2 * index)
    end
end

-- The pillars stand where cos(8 * bearing) is -1. Doubling the angle three times gives that cosine.
local function outOfShadow(p)
    local radius = L.length(p.x, p.y)
    local cosine = p.x / radius
    for _ = 1, 3 do
        cosine = 2 * cosine * cosine - 1
    end
    local edge = -math.cos(8 * temple.pillarRadius / temple.pillarRing)
    return L.max(L.smoothstep(edge - 0.15, edge + 0.15, cosine), L.step(radius, temple.pillarRing))
end

-- What a lamp adds to a pixel: the light that falls there, and the glow of its halo and its image.
-- Distances are measured along the eye's ray and aside from it, so that all three share the work.
local function shine(p, lamp, lift, stretch)
    local toEye = L.vec(g.getCamera()) - lamp.position
    local along = L.dot(toEye, p.view)
    local asideSquared = L.dot(toEye, toEye) + 0.2 * lamp.size ^ 2 - along ^ 2
    local beyond = along - p.distance
    local squared = asideSquared + beyond ^ 2 -- from the pixel to the lamp

    local distance = L.sqrt(squared)
    local facing = L.max(L.dot(lamp.position, p.normal) - L.dot(p.position, p.normal), 0) / distance
    local light = facing * L.max(1 - distance / lamp.reach, 0) ^ 2

    -- A ray glows by 1 / miss, the square of how far it passes from the lamp before it ends.
    local miss = asideSquared + (along - L.clamp(along, 0, p.distance)) ^ 2
    local alongMirrored = L.clamp(beyond + (lamp.position[3] - p.z) * lift, 0, MIRROR_REACH)
    local mirroredMiss = squared - alongMirrored ^ 2 * stretch
    return light, (mirroredMiss + p.value * miss) / (miss * mirroredMiss)
end

---@type engine.Formula
function night.formula(p)
    local water = L.step(0.9, p.value)
    local wobble = 2 * L.sin(p.x * 0.04 + time)
    local ripple = water * L.sin(L.length(p.x, p.y) * 0.25 - time * 3 + wobble)
    -- A floor adds `lift` to the z of the ray that it mirrors. `stretch` is 1 / its new length ^ 2.
    local tilt = 0.025 * ripple
    local lift = 2 * p.view.z + tilt
    local stretch = 1 / (1 + tilt * lift)

    local lit, halos = AMBIENT, L.vec(0)
    for _, lamp in ipairs(lamps) do
        local light, glow = shine(p, lamp, lift, stretch)
        lit = lit + (lamp == flame and light * outOfShadow(p) or light) * L.vec(lamp.color)
        halos = halos + glow * (lamp.size ^ 2 * L.vec(lamp.color))
    end
    local color = p.color * lit * (1 + 0.15 * ripple) + halos
    return color / (0.87 + 0.26 * color) -- bright parts keep their hue
end

return night
