-- Brings a 3D level's entities to life: doors, lifts, buttons, triggers, teleporters and lights.
--
--     local level = entities.new(world)
--     function engine.update(dt) player:update(dt) level:update(dt, player) end
--
-- What an entity does is in `entities.classes`, under its classname, where a game can add its own.
local check = require("lib.check")
local motion = require("lib.entities.motion")
local surfaces = require("lib.entities.surfaces")
local timer = require("lib.timer")

local entities = {}

local USE_RANGE, TOUCH_MARGIN = 96, 1
local MOST_FIRINGS = 1000 -- in a frame: targets may form a loop
local NONE = {}

---Each function is optional, and gets the entity and the level.
---@class entities.Class
---@field spawn? fun(entity: entities.Entity, level: entities.Level)
---@field start? fun(entity: entities.Entity, level: entities.Level) Once all have spawned.
---@field update? fun(entity: entities.Entity, level: entities.Level, dt: number)
---@field touch? fun(entity: entities.Entity, level: entities.Level) While the player touches it.
---@field press? fun(entity: entities.Entity, level: entities.Level) The player used or shot it.
---@field use? fun(entity: entities.Entity, level: entities.Level) It was fired as a target.
---@field blocked? fun(entity: entities.Entity, level: entities.Level) It would crush the player.

---@type table<string, entities.Class>
entities.classes = {}
for _, module in ipairs({ "lib.entities.movers", "lib.entities.triggers" }) do
    for name, class in pairs(require(module)) do
        entities.classes[name] = class
    end
end

---The brightness of each light style, as a function of seconds.
entities.lightStyles = surfaces.lightStyles

---An entity with any of these spawnflags is left out. 512 is Quake's "not on normal skill".
entities.omittedFlags = 512

---A class keeps its own state in more fields.
---@class entities.Entity: engine.Entity
---@field class entities.Class
---@field flags integer Its spawnflags.
---@field box? number[] minX, minY, minZ, maxX, maxY, maxZ: where it was made.
---@field field? number[] A box that stays put, to be touched in place of that.
---@field offset number[] How far it has moved.
---@field alternate? boolean It shows its textures' second series of frames.
---@field removed? boolean
---@field [string] any
local Entity = {}
Entity.__index = Entity

---Gives a key's value as a number. As in Quake, 0 means the default.
---@param key string
---@param default? number
---@return number
function Entity:getNumber(key, default)
    local number = tonumber(self.keys[key] or "")
    return number and number ~= 0 and math.abs(number) < 1e9 and number or default or 0
end

---Gives the way that its "angle" or "angles" points. An angle of -1 is up, and -2 is down.
---@return number[]
function Entity:getDirection()
    local pitch, yaw = (self.keys.angles or ""):match("(%S+)%s+(%S+)")
    pitch, yaw = tonumber(pitch or "") or 0, self:getNumber("angle", tonumber(yaw or ""))
    if yaw == -1 or yaw == -2 then return { 0, 0, yaw == -1 and 1 or -1 } end
    if math.abs(pitch) + math.abs(yaw) > 1e9 then return { 1, 0, 0 } end
    pitch, yaw = math.rad(pitch), math.rad(yaw)
    return { math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), -math.sin(pitch) }
end

---@class entities.Level
---@field world engine.World
---@field data table
---@field time number
---@field list entities.Entity[]
---@field byPart table<integer, entities.Entity>
---@field player? controller.Controller That of the last update.
---@field onTeleport fun(x: number, y: number, yaw: number, z: number) It places the player.
---@field onPush fun(x: number, y: number, z: number) It gives the player a velocity.
---@field onMessage fun(text: string)
---@field onExit fun(map?: string)
---@field doors? entities.Entity[]
---@field package named table<string, entities.Entity[]>
---@field package active entities.Entity[]
---@field package timer timer.Timer
---@field package firings integer
---@field package surfaces entities.Surfaces
local Level = {}
Level.__index = Level

local function ignore() end

local function add(self, source)
    local entity = setmetatable({ offset = { 0, 0, 0 } }, Entity)
    for name, value in pairs(source) do
        entity[name] = value
    end
    entity.flags = math.floor(entity:getNumber("spawnflags"))
    local class = entity.classname:lower()
    entity.class = entities.classes[class] or entities.classes[class:match("^[^_]*")] or NONE
    if entity.part then
        entity.box, self.byPart[entity.part] = { self.world:getPartBounds(entity.part) }, entity
    end
    if entity.flags & entities.omittedFlags ~= 0 and entity.part ~= 1 then
        return self:remove(entity)
    end
    table.insert(self.list, entity)
    local name = entity.keys.targetname
    if name then
        self.named[name] = self.named[name] or {}
        table.insert(self.named[name], entity)
    end
end

---Spawns a level's entities. A class is found by the whole classname, or else by its first word.
---@param world engine.World
---@return entities.Level
function entities.new(world)
    check.kind(world, "World", "the first argument")
    local self = setmetatable({ world = world, data = world:getData(), time = 0 }, Level)
    self.firings = 0
    self.list, self.byPart, self.named, self.active, self.timer = {}, {}, {}, {}, timer.new()
    self.onMessage, self.onExit = ignore, ignore
    self.onTeleport = function(...)
        if self.player then self.player:place(...) end
    end
    self.onPush = function(x, y, z) motion.throw(self.player, x, y, z) end
    self.surfaces = surfaces.new(world)
    for _, source in ipairs(self.data.entities or error("only a 3D level has entities", 2)) do
        add(self, source)
    end
    for _, step in ipairs({ "spawn", "start" }) do
        for _, entity in ipairs(self.list) do
            self:call(entity, step)
        end
    end
    for _, entity in ipairs(self.list) do
        local class = entity.class
        if class.update or class.touch or entity.part then table.insert(self.active, entity) end
    end
    return self
end

---Calls one of the functions of an entity's class, if it has that one.
---@param entity entities.Entity
---@param name string
function Level:call(entity, name, ...)
    local action = not entity.removed and entity.class[name]
    if action then action(entity, self, ...) end
end

---Lists the entities with a targetname.
---@param name? string
---@return entities.Entity[]
function Level:find(name) return self.named[name] or NONE end

---Takes an entity out of the level for good.
---@param entity entities.Entity
function Level:remove(entity)
    entity.removed = true
    if entity.part then
        self.world:setPartVisible(entity.part, false)
        self.world:setPartSolid(entity.part, false)
    end
end

---Calls a function in the first update after so many seconds.
---@param seconds number
---@param action function
function Level:after(seconds, action)
    check.kind(seconds, "number", "seconds")
    check.kind(action, "function", "the action")
    self.timer:after(math.max(seconds, 0), action)
end

---After its "delay", removes an entity's "killtarget" and uses its "target".
---@param entity entities.Entity
function Level:fire(entity)
    local function act()
        for _, victim in ipairs(self:find(entity.keys.killtarget)) do
            self:remove(victim)
        end
        for _, target in ipairs(self:find(entity.keys.target)) do
            self:call(target, "use")
        end
    end
    self.firings = self.firings + 1
    if self.firings > MOST_FIRINGS then return end
    local delay = entity:getNumber("delay")
    -- A deep chain goes on in the next frame, before it can overflow the stack.
    if delay > 0 or self.firings % 50 == 0 then self:after(delay, act) else act() end
end

---Shows an entity's "message", if it has one.
---@param entity entities.Entity
function Level:say(entity)
    local message = entity.keys.message
    if message and message ~= "" then self.onMessage((message:gsub("\\n", "\n"))) end
end

---Starts moving an entity's part in a straight line, pushing the player out of its way.
---@param entity entities.Entity
---@param offset number[] From where it was made.
---@param speed number
---@param onEnd? function Is called as it arrives.
function Level:move(entity, offset, speed, onEnd)
    check.kind(speed, "number", "the speed")
    entity.goal, entity.speed, entity.onEnd = offset, math.abs(speed), onEnd
end

---Puts an entity's part somewhere at once.
---@param entity entities.Entity
---@param offset number[]
function Level:place(entity, offset) motion.place(self.world, entity, table.unpack(offset)) end

---Presses what the player looks at, if it is near.
---@param player controller.Controller
---@param range? number
---@return entities.Entity? pressed
function Level:use(player, range)
    check.kind(player, "table", "the player")
    local body = player.body
    local level = math.cos(body.pitch)
    local _, _, _, _, _, part = self.world:hitscan(body.x, body.y, body.z + player.eyeHeight,
        math.cos(body.yaw) * level, math.sin(body.yaw) * level, math.sin(body.pitch),
        range or USE_RANGE)
    local entity = self.byPart[part]
    if not (entity and entity.class.press) then return nil end
    self:call(entity, "press")
    return entity
end

local STILL = { 0, 0, 0 }

local function touches(entity, player)
    local box, offset = entity.field or entity.box, entity.field and STILL or entity.offset
    local body, reach = player.body, player.radius + TOUCH_MARGIN
    local x, y, z = body.x - offset[1], body.y - offset[2], body.z - offset[3]
    return box and x + reach >= box[1] and x - reach <= box[4] and y + reach >= box[2]
        and y - reach <= box[5] and z + player.height >= box[3] and z - TOUCH_MARGIN <= box[6]
end

---Runs a frame. Call it after the player has moved.
---@param dt number
---@param player? controller.Controller
function Level:update(dt, player)
    check.kind(dt, "number", "dt")
    self.time, self.player, self.firings = self.time + dt, player, 0
    self.timer:update(dt)
    for _, entity in ipairs(self.active) do
        if entity.goal and not entity.removed then motion.advance(self, entity, dt) end
        self:call(entity, "update", dt)
        if player and entity.class.touch and touches(entity, player) then
            self:call(entity, "touch")
        end
    end
    self.surfaces:update(self.time, self.byPart)
end

---Draws the world from the camera, then whatever the data's `draw` adds.
function Level:draw()
    self.world:draw()
    if self.data.draw then self.data.draw(self.time) end
end

return entities
