-- Turns a level's entities into the plan that world:bake takes, by the keys of ericw-tools, and
-- draws things in the light of where they stand. Loading a level calls `bake` or `bakeIfLit`.

local keys = require("lib.baking.keys")
local lights = require("lib.baking.lights")
local g = engine.graphics

local baking = {}

---Formulas by name, for lights with a `_formula` key. Add yours before the level is loaded.
baking.falloffs = lights.falloffs

local SMOOTH_DEGREES, UNLIT_BRIGHTNESS = 89, 256

local UNSUPPORTED_KEYS = { "_project_texture", "_switchableshadow", "_switchableshadow_target",
    "_shadowworldonly", "_suntexture", "_phong_group", "_phong_angle_concave", "_lightmap_scale",
    "_world_units_per_luxel", "_minlight_exclude", "_maxlight" }

---@param entities engine.Entity[]
local function warnOfUnsupportedKeys(entities)
    for _, name in ipairs(UNSUPPORTED_KEYS) do
        for _, entity in ipairs(entities) do
            if entity.keys[name] then
                warn(lights.about(entity, ("has %s, which baking does not follow"):format(name)))
                break
            end
        end
    end
end

---@param own table<string, string>
---@return engine.BakeEntity
local function readEntity(own)
    local degrees = keys.number(own, "_phong_angle", 0, 0, 180)
    if degrees == 0 and keys.number(own, "_phong", 0) > 0 then
        degrees = SMOOTH_DEGREES
    end
    local shadow = keys.number(own, "_shadow", 0)
    local shadesSelf = keys.number(own, "_shadowself _selfshadow", 0) > 0
    local channels = keys.whole(own, "_object_channel_mask", 1, 0, lights.ALL_CHANNELS)
    return {
        minimum = keys.number(own, "_minlight", 0, 0),
        minimumColor = keys.color(own, "_minlight_color _mincolor"),
        crease = math.rad(degrees),
        shadow = shadow > 0 and "all" or shadesSelf and "self" or shadow < 0 and "none" or nil,
        occluded = keys.number(own, "_dirt", 0) >= 0,
        reflects = keys.number(own, "_bounce", 0) >= 0,
        channels = keys.number(own, "_lightignore", 0) > 0 and 0 or channels,
    }
end

---What a level's entities ask for. Change it as you like, and give it to `world:bake`.
---@param world engine.World
---@return engine.BakePlan
function baking.read(world)
    local entities = world:getData().entities or error("only a 3D level has baked light", 2)
    warnOfUnsupportedKeys(entities)
    local own = entities[1].keys
    local usual = lights.readDefaults(own)
    local plan = {
        lights = lights.read(world, usual),
        entities = {},
        minimum = keys.number(own, "_minlight light", 0, 0),
        minimumColor = keys.color(own, "_minlight_color _mincolor"),
        minimumOcclusion = lights.occlusionOf(own, "_minlight_dirt", usual),
        occlusion = usual.dirt and usual.dirtScale or 0,
        occlusionGain = keys.number(own, "_dirtgain", 1, 0, 100),
        occlusionDepth = keys.number(own, "_dirtdepth", 128, 1),
        occlusionAngle = math.rad(keys.number(own, "_dirtangle", 88, 1, 89.9)),
        bounces = keys.whole(own, "_bounce", 0, 0, 8),
        bounceScale = keys.number(own, "_bouncescale", 1, 0, 100),
        bounceColor = keys.number(own, "_bouncecolorscale", 0, 0, 1),
        exposure = keys.number(own, "_range", 0.5, 0, 100),
        gamma = keys.number(own, "_gamma", 1, 0.01, 100),
    }
    for index, entity in ipairs(entities) do
        if index > 1 and (entity.part or entity.classname:find("^func_")) then
            plan.entities[index] = readEntity(entity.keys)
        end
    end
    plan.entities[1] = { crease = readEntity(own).crease }
    return plan
end

---Bakes a level by its entities. `changes` replace the plan's fields, but their `lights` are added.
---@param world engine.World
---@param changes? engine.BakePlan
function baking.bake(world, changes)
    local plan = baking.read(world)
    local added = changes and changes.lights or {}
    for name, value in pairs(changes or {}) do
        plan[name] = name == "lights" and plan.lights or value
    end
    table.move(added, 1, #added, #plan.lights + 1, plan.lights)
    -- A level with no light at all is still being blocked out, and has to be seen.
    if #plan.lights == 0 and plan.minimum == 0 then
        plan.minimum, plan.minimumOcclusion = UNLIT_BRIGHTNESS, 1
    end
    world:bake(plan)
end

---The same for a level of models, which keeps its plain shading if it has no light.
---@param world engine.World
function baking.bakeIfLit(world)
    local plan = baking.read(world)
    if #plan.lights > 0 or plan.minimum > 0 then
        world:bake(plan)
    end
end

---Lights that shine from all over the sky, to add to a plan's.
baking.sky = lights.sky

---Calls `draw(...)` with the colour multiplied by the light at a place, which leaves what glows as
---it is. For a mesh, a model or a billboard:
---`baking.drawLit(world, x, y, z, model.draw, model, matrix)`.
---@param world engine.World
---@param x number
---@param y number
---@param z number
---@param draw function
---@param ... any
function baking.drawLit(world, x, y, z, draw, ...)
    local red, green, blue, alpha = g.getColor()
    local lightRed, lightGreen, lightBlue = world:getLight(x, y, z)
    local scale = 1 / math.max(lightRed, lightGreen, lightBlue, 1) -- a colour stops at 1
    g.setColor(red * lightRed * scale, green * lightGreen * scale, blue * lightBlue * scale, alpha)
    draw(...)
    g.setColor(red, green, blue, alpha)
end

return baking
