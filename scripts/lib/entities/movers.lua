-- Doors, buttons, lifts and trains, with Quake's keys and defaults.

---@type table<string, entities.Class>
local classes = {}

local HOME = { 0, 0, 0 }
local DOOR_REACH = { 60, 60, 8 } -- a door opens for a player this near
local START_OPEN, DONT_LINK, TOGGLE = 1, 4, 32
local OPEN_ONCE, FIRST_LEFT, FIRST_DOWN = 1, 2, 4
local LIFT_INSET, LIFT_WAIT = 25, 3

local function scaled(way, length) return { way[1] * length, way[2] * length, way[3] * length } end

local function extent(entity, way)
    local box, sum = entity.box, 0
    for axis = 1, 3 do
        sum = sum + math.abs(way[axis]) * (box[axis + 3] - box[axis])
    end
    return sum
end

-- Its own length along its angle, less its lip.
local function travel(entity, lip)
    local way = entity:getDirection()
    return scaled(way, extent(entity, way) - entity:getNumber("lip", lip))
end

local function define(name, class)
    local spawn = class.spawn
    function class.spawn(entity, level)
        if not entity.part then return level:remove(entity) end
        if spawn then spawn(entity, level) end
    end
    classes[name] = class
    return class
end

-- Doors, buttons and lifts go from `home` to `away`, wait, and come back.
local function goHome(entity, level)
    entity.isAway, entity.returnTime, entity.alternate = false, nil, false
    level:move(entity, entity.home, entity.pace)
end

local function goAway(entity, level, arrive)
    if entity.returnTime then entity.returnTime = level.time + entity.wait end
    if entity.isAway then return false end
    entity.isAway = true
    level:move(entity, entity.away, entity.pace, function()
        entity.returnTime = entity.wait >= 0 and level.time + entity.wait or nil
        if arrive then arrive() end
    end)
    return true
end

local function returnInTime(entity, level)
    if entity.returnTime and level.time >= entity.returnTime then goHome(entity, level) end
end

local function turnBack(entity, level)
    if entity.wait < 0 then return end
    if entity.isAway then goHome(entity, level) else goAway(entity, level) end
end

local door = { update = returnInTime, blocked = turnBack }
classes.func_door = door

function door.spawn(entity, level)
    if not entity.part then return level:remove(entity) end
    entity.home, entity.away = HOME, travel(entity, 8)
    entity.pace = entity:getNumber("speed", 100)
    entity.wait = entity.flags & TOGGLE ~= 0 and -1 or entity:getNumber("wait", 3)
    if entity.flags & START_OPEN ~= 0 then entity.home, entity.away = entity.away, HOME end
    level:place(entity, entity.home)
    level.doors = level.doors or {}
    table.insert(level.doors, entity)
end

local function areLinked(a, b)
    if (a.flags | b.flags) & DONT_LINK ~= 0 then return false end
    for axis = 1, 3 do
        if a.box[axis] > b.box[axis + 3] or b.box[axis] > a.box[axis + 3] then return false end
    end
    return true
end

-- Doors that touch open as one. Unless something else opens them, they do so as the player nears.
function door.start(entity, level)
    if entity.team then return end
    local team, field, isAutomatic = { entity }, { table.unpack(entity.box) }, true
    entity.team = team
    for _, member in ipairs(team) do
        isAutomatic = isAutomatic and not member.keys.targetname and member:getNumber("health") == 0
        for axis, reach in ipairs(DOOR_REACH) do
            field[axis] = math.min(field[axis], member.box[axis] - reach)
            field[axis + 3] = math.max(field[axis + 3], member.box[axis + 3] + reach)
        end
        for _, other in ipairs(level.doors) do
            if not other.team and areLinked(member, other) then
                other.team, team[#team + 1] = team, other
            end
        end
    end
    entity.field = isAutomatic and field or nil
end

local function open(entity, level)
    for _, member in ipairs(entity.team) do
        if goAway(member, level) then level:fire(member) end
    end
end

function door.use(entity, level)
    if entity.flags & TOGGLE == 0 or not entity.isAway then return open(entity, level) end
    for _, member in ipairs(entity.team) do
        goHome(member, level)
    end
end

function door.touch(entity, level)
    if entity.field then return open(entity, level) end
    if not entity.isAway then level:say(entity) end
end

function door.press(entity, level)
    if not entity.keys.targetname or entity:getNumber("health") > 0 then door.use(entity, level) end
end

-- It steps aside, and then slides along its angle.
local secret = define("func_door_secret", {})

function secret.use(entity, level)
    if entity.isAway then return end
    entity.isAway = true
    local way, speed = entity:getDirection(), entity:getNumber("speed", 50)
    local side = scaled({ way[2], -way[1], 0 }, entity.flags & FIRST_LEFT ~= 0 and -1 or 1)
    if entity.flags & FIRST_DOWN ~= 0 then side = { 0, 0, -1 } end
    local aside = scaled(side, entity:getNumber("t_width", extent(entity, side)))
    local away = scaled(way, entity:getNumber("t_length", extent(entity, way)))
    for axis = 1, 3 do
        away[axis] = away[axis] + aside[axis]
    end
    local stops = { aside, away, aside, HOME }
    local function go(stop)
        if stop == 3 and entity.flags & OPEN_ONCE ~= 0 then return end
        entity.isAway = stop <= #stops
        if not entity.isAway then return end
        level:move(entity, stops[stop], speed, function()
            level:after(stop == 2 and entity:getNumber("wait", 5) or 1, function() go(stop + 1) end)
        end)
    end
    go(1)
    level:fire(entity)
end

function secret.press(entity, level)
    if not entity.keys.targetname then secret.use(entity, level) end
end

local button = define("func_button", {
    update = returnInTime,
    spawn = function(entity)
        entity.home, entity.away = HOME, travel(entity, 4)
        entity.pace, entity.wait = entity:getNumber("speed", 40), entity:getNumber("wait", 1)
    end,
})

function button.use(entity, level)
    if entity.isAway then return end
    goAway(entity, level, function()
        entity.alternate = true
        level:say(entity)
        level:fire(entity)
    end)
end

button.press = button.use

function button.touch(entity, level)
    if entity:getNumber("health") == 0 then button.use(entity, level) end
end

-- It is made at the top of its way. One with a targetname stays there until it is used.
local lift = define("func_plat", {
    update = returnInTime,
    blocked = turnBack,
    spawn = function(entity, level)
        local box = entity.box
        local height = entity:getNumber("height", box[6] - box[3] - 8)
        local insetX = math.min(LIFT_INSET, (box[4] - box[1]) / 2)
        local insetY = math.min(LIFT_INSET, (box[5] - box[2]) / 2)
        entity.field = {
            box[1] + insetX, box[2] + insetY, box[6] - height,
            box[4] - insetX, box[5] - insetY, box[6] + 8,
        }
        entity.home, entity.away = { 0, 0, -height }, HOME
        entity.pace, entity.wait = entity:getNumber("speed", 150), LIFT_WAIT
        entity.isAway = entity.keys.targetname ~= nil
        if not entity.isAway then level:place(entity, entity.home) end
    end,
})

function lift.touch(entity, level)
    if not entity.goal then goAway(entity, level) end
end

function lift.use(entity, level)
    if entity.isAway and not entity.goal then goHome(entity, level) end
end

-- Its lowest corner goes from one path_corner to the next.
local train = define("func_train", {})

local function findCorner(entity, level, from)
    local corner, box = level:find(from.keys.target)[1], entity.box
    if not (corner and corner.x) then return nil end
    return corner, { corner.x - box[1], corner.y - box[2], corner.z - box[3] }
end

function train.use(entity, level)
    if entity.isRunning or not entity.corner then return end
    local corner, offset = findCorner(entity, level, entity.corner)
    if not (corner and offset) then return end
    entity.corner, entity.isRunning = corner, true
    level:move(entity, offset, entity:getNumber("speed", 100), function()
        level:after(corner:getNumber("wait"), function()
            entity.isRunning = false
            if corner:getNumber("wait") >= 0 then train.use(entity, level) end
        end)
    end)
end

function train.start(entity, level)
    local corner, offset = findCorner(entity, level, entity)
    entity.corner = corner
    if offset then level:place(entity, offset) end
    if not entity.keys.targetname then train.use(entity, level) end
end

-- It turns about z, through its origin or else its middle, at "speed" degrees a second.
local matrix = engine.matrix.identity()
local rotor = define("func_rotating", {})

function rotor.update(entity, level, dt)
    if entity.isStopped then return end
    local box = entity.box
    local x, y = entity.x or (box[1] + box[4]) / 2, entity.y or (box[2] + box[5]) / 2
    local speed = math.rad(entity:getNumber("speed", 100))
    entity.turn = ((entity.turn or 0) + speed * dt) % (2 * math.pi)
    matrix:setTranslation(-x, -y, 0):rotate(entity.turn, 0, 0, 1):translate(x, y, 0)
    level.world:setPartMatrix(entity.part, matrix)
end

function rotor.use(entity) entity.isStopped = not entity.isStopped end

classes.func_wall = { use = function(entity) entity.alternate = not entity.alternate end }

-- It bars the way back into an episode that has been finished.
classes.func_episodegate = { spawn = function(entity, level) level:remove(entity) end }

return classes
