-- Triggers, teleporters and switched lights, with Quake's keys and defaults.

---@type table<string, entities.Class>
local classes = {}

local NO_TOUCH, PUSH_ONCE, START_OFF = 1, 1, 1
local FIRST_SWITCHED_STYLE, LAST_STYLE = 32, 254
local PUSH_SCALE = 10
local DESTINATION_LIFT = 3 -- its origin is about level with the floor
local TELEPORTER_OPEN = 0.2 -- seconds, for one that waits to be used

local function announce(entity, level)
    level:say(entity)
    level:fire(entity)
end

local function trigger(defaultWait)
    local class = {}
    function class.use(entity, level)
        if level.time < (entity.readyTime or 0) then return end
        local wait = defaultWait < 0 and -1 or entity:getNumber("wait", defaultWait)
        entity.readyTime = wait < 0 and math.huge or level.time + wait
        announce(entity, level)
    end
    function class.touch(entity, level)
        if entity.flags & NO_TOUCH == 0 then class.use(entity, level) end
    end
    return class
end

classes.trigger_multiple = trigger(0.2)
classes.trigger_once = trigger(-1)
classes.trigger_secret = trigger(-1)
classes.trigger_relay = { use = announce }

classes.trigger_counter = {
    use = function(entity, level)
        entity.uses = (entity.uses or 0) + 1
        if entity.uses == entity:getNumber("count", 2) then announce(entity, level) end
    end,
}

classes.trigger_teleport = {
    use = function(entity, level) entity.openUntil = level.time + TELEPORTER_OPEN end,
    touch = function(entity, level)
        if entity.keys.targetname and level.time > (entity.openUntil or -1) then return end
        local place = level:find(entity.keys.target)[1]
        if not (place and place.x) then return end
        local way = place:getDirection()
        level.onTeleport(place.x, place.y, math.atan(way[2], way[1]), place.z + DESTINATION_LIFT)
        level:fire(entity)
    end,
}

classes.trigger_push = {
    touch = function(entity, level)
        local way, speed = entity:getDirection(), PUSH_SCALE * entity:getNumber("speed", 1000)
        level.onPush(way[1] * speed, way[2] * speed, way[3] * speed)
        if entity.flags & PUSH_ONCE ~= 0 then level:remove(entity) end
    end,
}

classes.trigger_changelevel = {
    touch = function(entity, level)
        level:remove(entity)
        level:fire(entity)
        level.onExit(entity.keys.map)
    end,
}

local function switch(entity, level, isOn)
    local style = math.floor(entity:getNumber("style"))
    entity.isOn = isOn
    if style >= FIRST_SWITCHED_STYLE and style <= LAST_STYLE then
        level.world:setLightStyle(style, isOn and 1 or 0)
    end
end

classes.light = {
    spawn = function(entity, level) switch(entity, level, entity.flags & START_OFF == 0) end,
    use = function(entity, level) switch(entity, level, not entity.isOn) end,
}

return classes
