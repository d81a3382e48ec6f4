-- The lighting of lights.lua, in one formula: a flame that throws the pillars' shadows, drifting
-- lanterns, their glow in the air, and their images in the floor and the water.
local lighting = require("lib.lighting")
local temple = require("lights.temple")
local L = engine.light

local AMBIENT = L.vec(0.04, 0.05, 0.09)
local FLAME_COLOR = L.vec(2.3, 1.35, 0.6)
local LANTERN_COLORS = { { 0.3, 0.9, 2.6 }, { 2.3, 0.3, 1.1 }, { 0.3, 2, 0.9 }, { 1.2, 0.5, 2.6 } }
local LANTERN_RING, LANTERN_SPEED = 400, 0.23

local night = { lanterns = {} }
local flame = { position = { 0, 0, 92 }, color = { 0, 0, 0 }, reach = 950, size = 11 }
local flames, time = { flame }, 0
for index, color in ipairs(LANTERN_COLORS) do
    night.lanterns[index] = { position = {}, color = color, reach = 380, size = 5 }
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

-- A halo: bright where a ray, as far as it goes, passes close to the light.
local function halo(light, from, ray, length)
    local toLight = light.position - from
    local along = L.dot(toLight, ray)
    local nearest = L.clamp(along, 0, length)
    local miss = L.dot(toLight, toLight) + nearest * (nearest - 2 * along)
    return light.size ^ 2 / (miss + 0.2 * light.size ^ 2)
end

---@type engine.Formula
function night.formula(p)
    local water = L.step(0.9, p.value)
    local wobble = 2 * L.sin(p.x * 0.04 + time)
    local ripple = water * L.sin(L.length(p.x, p.y) * 0.25 - time * 3 + wobble)
    local light = lighting.gather(p, flames) * outOfShadow(p) + lighting.gather(p, night.lanterns)
    local color = p.color * (AMBIENT + light) * (1 + 0.15 * ripple)

    local ray = -p.view
    local mirrored = L.normalize(ray.x, ray.y, 0.025 * ripple - ray.z)
    for index = 0, #night.lanterns do
        local lamp = night.lanterns[index] or flame
        local glow = halo(lamp, p.eye, ray, p.distance)
        color = color + (glow + p.value * halo(lamp, p.position, mirrored, 400)) * L.vec(lamp.color)
    end
    return color / (1 + 0.3 * color) * 1.15 -- bright parts keep their hue
end

return night
