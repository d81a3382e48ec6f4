-- Lighting formulas to use or to copy: g.setLighting(lighting.fog{reach = 800}).
--
-- Each function takes a table of options and returns a formula. The formula reads that table in
-- every frame, so changing a field (`time`, say) changes the picture.
local Cycle = require("lib.lighting.cycle")
local Dither = require("lib.effects.dither")
local Shadows = require("lib.lighting.shadows")

local g, L = engine.graphics, engine.light

local lighting = {}

---@class lighting.Options
---@field reach? number How far light carries, or how far one sees. The default is 512.
---@field start? number The distance at which fading begins. The default is 0.
---@field color? number[] Of the light, the fog or the rim.
---@field ambient? number The light where there is no other.
---@field time? number Seconds, for what flickers.
---@field position? number[] Of a torch or spotlight. The default is the eye.
---@field direction? number[] Of a spotlight. The default is where the camera looks.
---@field angle? number From a spotlight's middle to its edge.
---@field sun? number[] Towards the light, for lambert, phong and toon.
---@field shininess? number The higher, the smaller phong's highlight.
---@field levels? integer How many steps bands, toon and dither have.
---@field lights? lighting.Light[] For points.

---@class lighting.Light
---@field position number[]
---@field color number[] It may be brighter than 1.
---@field reach? number The default is the formula's.

local REACH = 512
local SUN = { -0.5, 0.3, 0.8 }
local WHITE, FLAME = { 1, 1, 1 }, { 1.9, 1.3, 0.7 }
local MIST, SKY = { 0.55, 0.62, 0.72 }, { 0.4, 0.75, 1 }
local NO_OPTIONS = {}

-- 0 at `start`, and 1 from `reach` on.
local function farness(distance, options)
    local start = options.start or 0
    return L.clamp((distance - start) * (1 / ((options.reach or REACH) - start)), 0, 1)
end

local function sunlight(p, options)
    return L.max(L.dot(p.normal, L.normalize(options.sun or SUN)), 0)
end

---Darkens with distance.
---@param options? lighting.Options reach, start
---@return engine.Formula
function lighting.fade(options)
    options = options or NO_OPTIONS
    return function(p)
        return p.color * p.light * (1 - farness(p.depth, options))
    end
end

---Fades to a colour. Clear the screen to the same one.
---@param options? lighting.Options reach, start, color
---@return engine.Formula
function lighting.fog(options)
    options = options or NO_OPTIONS
    return function(p)
        local thickness = 1 - (1 - farness(p.depth, options)) ^ 2
        return L.mix(p.color * p.light, options.color or MIST, thickness)
    end
end

---Darkens in steps, as Doom does: a bright place stays bright farther off.
---@param options? lighting.Options reach, start, levels
---@return engine.Formula
function lighting.bands(options)
    options = options or NO_OPTIONS
    return function(p)
        local levels = options.levels or 8
        local level = p.light * 1.1 - farness(p.depth, options) * 0.8
        return p.color * L.clamp(L.floor(level * levels + 0.5) / levels, 0.5 / levels, 1)
    end
end

---A flickering flame.
---@param options? lighting.Options reach, start, color, ambient, position, time
---@return engine.Formula
function lighting.torch(options)
    options = options or NO_OPTIONS
    return function(p)
        local flicker = 0.75 + 0.35 * L.noise((options.time or 0) * 9)
        local distance = options.position and L.distance(p.position, options.position) or p.distance
        local glow = (1 - farness(distance, options)) ^ 3 * flicker
        local light = glow * L.vec(options.color or FLAME) + (options.ambient or 0.04)
        return p.color * p.light * light
    end
end

---A cone of light.
---@param options? lighting.Options reach, start, color, ambient, position, direction, angle
---@return engine.Formula
function lighting.spotlight(options)
    options = options or NO_OPTIONS
    return function(p)
        local _, _, _, yaw, pitch = g.getCamera()
        local ahead = L.vec(math.cos(yaw), math.sin(yaw), math.tan(pitch))
        local ray, angle = p.position - (options.position or p.eye), options.angle or 0.4
        local aim = L.dot(L.normalize(ray), L.normalize(options.direction or ahead))
        local beam = L.smoothstep(math.cos(angle), math.cos(angle * 0.6), aim)
        local glow = beam * (1 - farness(L.length(ray), options) ^ 2) * 1.2
        return p.color * p.light * (glow * L.vec(options.color or WHITE) + (options.ambient or 0.1))
    end
end

---The light that a list of point lights sheds on a pixel, for use in a formula of your own.
---@param p engine.Pixel
---@param lights lighting.Light[]
---@param reach? number For lights that have none.
---@return engine.Vector
function lighting.gather(p, lights, reach)
    local sum = L.vec(0)
    for _, light in ipairs(lights) do
        local toLight = light.position - p.position
        local distance = L.length(toLight)
        local facing = L.max(L.dot(p.normal, toLight) / distance, 0)
        local falloff = L.max(1 - distance * (1 / (light.reach or reach or REACH)), 0)
        sum = sum + facing * falloff ^ 2 * L.vec(light.color)
    end
    return sum
end

---Coloured point lights. They cast no shadows.
---@param options lighting.Options lights, reach, ambient
---@return engine.Formula
function lighting.points(options)
    return function(p)
        local light = lighting.gather(p, options.lights, options.reach)
        return p.color * (light + (options.ambient or 0.1))
    end
end

---Matte surfaces under a far-off light.
---@param options? lighting.Options sun, ambient
---@return engine.Formula
function lighting.lambert(options)
    options = options or NO_OPTIONS
    return function(p)
        return p.color * L.mix(options.ambient or 0.25, 1.1, sunlight(p, options))
    end
end

---Lambert with a highlight.
---@param options? lighting.Options sun, ambient, shininess
---@return engine.Formula
function lighting.phong(options)
    options = options or NO_OPTIONS
    return function(p)
        local sun, normal = L.normalize(options.sun or SUN), L.normalize(p.normal)
        local facing = L.max(L.dot(normal, sun), 0)
        local mirrored = normal * (2 * facing) - sun
        local highlight = L.max(L.dot(mirrored, p.view), 0) ^ (options.shininess or 16)
        local matte = p.color * L.mix(options.ambient or 0.25, 1, facing)
        return matte + highlight * L.min(facing * 3, 0.7)
    end
end

---A few flat tones, and ink where a surface turns away.
---@param options? lighting.Options sun, ambient, levels
---@return engine.Formula
function lighting.toon(options)
    options = options or NO_OPTIONS
    return function(p)
        local levels = options.levels or 3
        local tone = L.floor(sunlight(p, options) * levels + 0.7) / levels
        local ink = L.select(L.dot(p.normal, p.view) - 0.25, 1, 0.25)
        return p.color * L.mix(options.ambient or 0.35, 1.1, tone) * ink
    end
end

---A glow on surfaces that are seen edge on.
---@param options? lighting.Options color
---@return engine.Formula
function lighting.rim(options)
    options = options or NO_OPTIONS
    return function(p)
        local edge = (1 - L.clamp(L.dot(p.normal, p.view), 0, 1)) ^ 2
        return p.color * p.light * 0.6 + edge * L.vec(options.color or SKY)
    end
end

---Fades with distance in a few levels a channel, mixed by an ordered pattern.
---@param options? lighting.Options reach, start, levels
---@return engine.Formula
function lighting.dither(options)
    options = options or NO_OPTIONS
    return function(p)
        local steps = (options.levels or 3) - 1
        local color = p.color * p.light * (1 - farness(p.depth, options))
        return L.floor(color * steps + Dither.threshold(p)) * (1 / steps)
    end
end

lighting.drawSunlit, lighting.drawSpotlit = Shadows.drawSunlit, Shadows.drawSpotlit

---@class lighting.Look
---@field name string
---@field make fun(options: lighting.Options): engine.Formula

---What every cycle offers, after its own formulas.
---@type lighting.Look[]
lighting.looks = {}

---Adds a look to every cycle, also to those that have been made already. A look of the same name
---is replaced. `make` gets the cycle's options, which are kept up to date.
---@param name string
---@param make fun(options: lighting.Options): engine.Formula
function lighting.add(name, make)
    local place = #lighting.looks + 1
    for index, look in ipairs(lighting.looks) do
        place = look.name == name and index or place
    end
    lighting.looks[place] = { name = name, make = make }
end

for name in ("fade fog bands torch spotlight points lambert phong toon rim dither"):gmatch("%a+") do
    lighting.add(name, lighting[name])
end

---Makes an object that steps through formulas.
---@param options? lighting.CycleOptions
---@return lighting.Cycle
function lighting.cycle(options)
    return Cycle.new(lighting.looks, options or NO_OPTIONS)
end

return lighting
