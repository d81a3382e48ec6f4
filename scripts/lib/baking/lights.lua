-- The lights of a level: its light entities, and the suns and the sky of its first entity.

local keys = require("lib.baking.keys")

local lights = { ALL_CHANNELS = 0x7FFFFFFF }

---@type table<string, fun(p: any): any>
lights.falloffs = {}

local FALLOFFS = { -- by the number in `delay`
    [0] = "linear", "inverse", "inverseSquare", "none", "minimum", "softInverseSquare",
}
local FIRST_SWITCHED_STYLE, LAST_STYLE = 32, 254
local SKY_RINGS, SKY_RING_SUNS, PENUMBRA_SUNS = 4, 16, 32
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
local FARTHEST = 1e8 -- from the origin, far outside any level
local DOWN = { 0, 0, -1 }

---@class baking.Defaults
---@field dirt boolean
---@field dirtScale number
---@field angleScale number
---@field fade number

---@param own table<string, string> The first entity's keys.
---@return baking.Defaults
function lights.readDefaults(own)
    return {
        dirt = keys.number(own, "_dirt _dirty", 0) > 0,
        dirtScale = keys.number(own, "_dirtscale", 1, 0, 100),
        angleScale = keys.number(own, "_anglescale _anglesense", 0.5, 0, 1),
        fade = keys.number(own, "_dist", 1, 1e-3, 100),
    }
end

---@param own table<string, string>
---@param name string A key that is 1 for occlusion, -1 for none, and otherwise leaves the default.
---@param usual baking.Defaults
---@return number
function lights.occlusionOf(own, name, usual)
    local choice = keys.number(own, name, 0)
    local scale = keys.number(own, "_dirtscale", 0, 0, 100)
    local occluded = choice > 0 or choice == 0 and usual.dirt
    return occluded and (scale > 0 and scale or usual.dirtScale) or 0
end

---@param list engine.BakeLight[]
---@param light engine.BakeLight
---@param share number Of its brightness.
---@return engine.BakeLight copy
local function addCopy(list, light, share)
    local copy = {}
    for name, value in pairs(light) do
        copy[name] = value
    end
    copy.brightness = (light.brightness or 300) * share
    list[#list + 1] = copy
    return copy
end

---@param light engine.BakeLight Its brightness is shared among the suns. It needs no direction.
---@param list? engine.BakeLight[] Where to add them.
---@param below? boolean They shine up from under the horizon.
---@return engine.BakeLight[]
function lights.sky(light, list, below)
    list = list or {}
    local share, up = 1 / (SKY_RINGS * SKY_RING_SUNS + 1), below and 1 or -1
    for ring = 0, SKY_RINGS - 1 do
        for step = 0, SKY_RING_SUNS - 1 do
            local yaw = (step + ring / SKY_RINGS) / SKY_RING_SUNS * 2 * math.pi
            local pitch = (ring + 0.5) / (SKY_RINGS + 1) * math.pi / 2
            addCopy(list, light, share).direction = keys.toDirection(yaw, up * pitch)
        end
    end
    addCopy(list, light, share).direction = { 0, 0, up }
    return list
end

---@param list engine.BakeLight[]
---@param light engine.BakeLight
---@param way number[]
---@param degrees number The radius of its disc.
local function addSun(list, light, way, degrees)
    local count = degrees > 0 and PENUMBRA_SUNS or 1
    local yaw = math.atan(way[2], way[1])
    local pitch = math.atan(way[3], math.sqrt(way[1] ^ 2 + way[2] ^ 2))
    for index = 0, count - 1 do
        local off, turn = math.rad(degrees) * math.sqrt(index / count), index * GOLDEN_ANGLE
        addCopy(list, light, 1 / count).direction =
            keys.toDirection(yaw + off * math.cos(turn), pitch + off * math.sin(turn))
    end
end

-- Spreads a lamp through a ball, for soft shadows.
---@param list engine.BakeLight[]
---@param light engine.BakeLight
---@param radius number
---@param count integer
local function addBall(list, light, radius, count)
    for index = 0, count - 1 do
        local copy = addCopy(list, light, light.falloff == "minimum" and 1 or 1 / count)
        local way = keys.toDirection(index * GOLDEN_ANGLE, math.asin((2 * index + 1) / count - 1))
        local at, far = light.position or {}, radius * (index * GOLDEN_ANGLE % 1) ^ (1 / 3)
        copy.position = { at[1] + way[1] * far, at[2] + way[2] * far, at[3] + way[3] * far }
        if light.falloff == "linear" then
            copy.fade = light.fade / count -- so that each reaches as far as the whole did
        end
    end
end

---@param list engine.BakeLight[]
---@param own table<string, string>
---@param usual baking.Defaults
local function addDaylight(list, own, usual)
    local function read(brightness, color, dirt)
        return keys.number(own, brightness, 0) ~= 0 and {
            brightness = keys.number(own, brightness, 0),
            color = keys.color(own, color),
            angleScale = usual.angleScale,
            occlusion = lights.occlusionOf(own, dirt, usual),
        }
    end
    local penumbra = keys.number(own, "_sunlight_penumbra", 0, 0, 180)
    local sun = read("_sunlight _sun_light", "_sunlight_color _sun_color", "_sunlight_dirt")
    local second = read("_sun2", "_sun2_color", "_sunlight_dirt")
    local above = read("_sunlight2", "_sunlight2_color _sunlight_color2", "_sunlight2_dirt")
    local below = read("_sunlight3", "_sunlight3_color _sunlight_color3", "_sunlight2_dirt")
    if sun then
        local way = keys.direction(own, "_sunlight_mangle _sun_mangle _sun_angle")
        addSun(list, sun, way or DOWN, penumbra)
    end
    if second then
        addSun(list, second, keys.direction(own, "_sun2_mangle") or DOWN, penumbra)
    end
    if above then
        lights.sky(above, list)
    end
    if below then
        lights.sky(below, list, true)
    end
end

---@param entity engine.Entity
---@param message string
---@return string
function lights.about(entity, message)
    local place = entity.line and " on line " .. entity.line or ""
    return ("the %s%s %s"):format(entity.classname, place, message)
end

---@param entity engine.Entity
---@return boolean?
local function hasPlace(entity)
    return entity.x and math.abs(entity.x) + math.abs(entity.y) + math.abs(entity.z) < FARTHEST
end

-- A model's node has its name for a class, and one named "lighthouse" is no light.
---@param entity engine.Entity
---@return boolean
local function isLight(entity)
    local isNamed = entity.classname == (entity.keys.name or ""):match("^[^.]*")
    return entity.classname:lower():find(isNamed and "^light[_ %d]*$" or "^light") ~= nil
end

-- Lights with one targetname share a style, which goes into their keys, as in a compiled level.
---@param entity engine.Entity
---@param styles table<string|integer, integer|string> By name, and the names in order.
local function assignStyle(entity, styles)
    local name = entity.keys.targetname or ""
    if name ~= "" and not styles[name] then
        if FIRST_SWITCHED_STYLE + #styles > LAST_STYLE then
            local message = ("is past the limit of %d switched lights"):format(#styles)
            error(lights.about(entity, message), 0)
        end
        styles[name] = FIRST_SWITCHED_STYLE + #styles
        styles[#styles + 1] = name
    end
    if name ~= "" then
        entity.keys.style = tostring(styles[name])
    end
end

---@param own table<string, string>
---@param usual baking.Defaults
---@return engine.BakeLight
local function readCommon(own, usual)
    local numbers = keys.numbers(own, "light _light")
    local brightness = numbers[4] or not numbers[3] and numbers[1] or 0
    local angleScale = keys.number(own, "_anglescale _anglesense", -1)
    local gain = keys.number(own, "_dirtgain", 0, 0, 100)
    return {
        brightness = brightness ~= 0 and brightness or 300,
        color = keys.color(own, "_color color light _light"),
        angleScale = angleScale >= 0 and angleScale <= 1 and angleScale or usual.angleScale,
        style = keys.whole(own, "style", 0, 0, LAST_STYLE),
        occlusion = lights.occlusionOf(own, "_dirt", usual),
        occlusionGain = gain > 0 and gain or nil,
        bounceScale = keys.number(own, "_bouncescale", 1, 0, 100),
        channels = keys.whole(own, "_light_channel_mask", 1, 0, lights.ALL_CHANNELS),
    }
end

---@param entity engine.Entity
---@param target engine.Entity?
---@return number[]?
local function readDirection(entity, target)
    local way = target and { target.x - entity.x, target.y - entity.y, target.z - entity.z }
    if way and math.abs(way[1]) + math.abs(way[2]) + math.abs(way[3]) > 1e-3 then
        return way
    end
    return keys.direction(entity.keys, "mangle")
end

---@param light engine.BakeLight
---@param entity engine.Entity
---@param usual baking.Defaults
---@param isCone any
local function readLamp(light, entity, usual, isCone)
    local own = entity.keys
    local wait, reach = keys.number(own, "wait", 1, 0, 1e6), keys.number(own, "_falloff", 0)
    light.fade = usual.fade * (wait > 1e-4 and wait or 1)
    light.falloff = FALLOFFS[keys.whole(own, "delay", 0, -1, 6)] or "linear"
    if own._formula then
        light.falloff = lights.falloffs[own._formula]
            or error(lights.about(entity,
                ("names the formula '%s', which baking.falloffs lacks"):format(own._formula)), 0)
    end
    if reach >= 1 and (light.falloff == "linear" or own._formula) then
        light.reach = reach
    end
    if isCone then
        local angle, soft = keys.number(own, "angle", 0, 0, 359), keys.number(own, "_softangle", 0)
        angle = angle > 0 and angle or 40
        light.angle = math.rad(angle) / 2 -- the keys give the whole width
        light.softAngle = soft > 0 and soft < angle - 1e-3 and math.rad(soft) / 2 or nil
    end
end

---@param list engine.BakeLight[]
---@param world engine.World
---@param entity engine.Entity
---@param way number[]?
---@param usual baking.Defaults
local function addEntity(list, world, entity, way, usual)
    local own = entity.keys
    local light = readCommon(own, usual)
    local deviance = keys.number(own, "_deviance deviance", 0, 0, 1e6)
    if keys.number(own, "_sun", 0) > 0 then
        addSun(list, light, way or DOWN, math.min(deviance, 180))
    elseif keys.number(own, "_sunlight2 _sunlight3", 0) > 0 then
        lights.sky(light, list, not own._sunlight2)
    elseif own._surface then
        readLamp(light, entity, usual, keys.number(own, "_surface_spotlight", 0) > 0)
        light.surface = own._surface:lower()
        light.surfaceOffset = keys.number(own, "_surface_offset", 2)
        list[#list + 1] = world:getTexture(light.surface) and light or nil
    elseif hasPlace(entity) then
        readLamp(light, entity, usual, way)
        light.position, light.direction = { entity.x, entity.y, entity.z }, way
        if deviance > 0 then
            addBall(list, light, deviance, keys.whole(own, "_samples", 16, 1, 256))
        else
            list[#list + 1] = light
        end
    end
end

---@param world engine.World
---@param usual baking.Defaults
---@return engine.BakeLight[]
function lights.read(world, usual)
    local entities, list, targets, styles = world:getData().entities, {}, {}, {}
    for index = #entities, 1, -1 do
        local entity = entities[index]
        if hasPlace(entity) and (entity.keys.targetname or "") ~= "" then
            targets[entity.keys.targetname] = entity
        end
    end
    addDaylight(list, entities[1].keys, usual)
    for _, entity in ipairs(entities) do
        local own = entity.keys
        if isLight(entity) and keys.number(own, "_nostaticlight", 0) == 0 then
            assignStyle(entity, styles)
            local way = readDirection(entity, hasPlace(entity) and targets[own.target] or nil)
            addEntity(list, world, entity, way, usual)
        end
    end
    return list
end

return lights
