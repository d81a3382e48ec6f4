-- Plays Beacon to its end by keys and mouse, and prints what it does as the lines of a recording.
local rules = require("beacon.rules")

local GOALS = {
    { -850, 256, 0 }, { -970, 0, 0 }, { -1465, 0, 64, fire = "forge" }, { -970, 0, 0 },
    { 1430, -64, -112, fire = "cistern" }, { 320, 1240, 0 }, { 320, 1344, 192, straight = true },
    { 200, 1344, 192, straight = true }, { 0, 1025, 192, fire = "hall" },
    { 0, 54, 192, fire = "end" },
}
local RANGE, ENDING_SECONDS = 600, 5.5

local new, update, held, goal, game = rules.new, engine.update, {}, 1, nil

function rules.new(world)
    game = new(world)
    return game
end

function engine.keyboard.isScancodeDown(key) return held[key] or false end

local function hold(key, isDown)
    if (held[key] or false) == isDown then return end
    held[key] = isDown
    print((isDown and "keypressed %s %s 0" or "keyreleased %s %s"):format(key, key))
    if isDown then engine.keypressed(key, key, false) end
end

local function face(x, y, rise)
    local player, speed = game.player, game.controller.mouseSpeed
    local dx, dy = x - player.x, y - player.y
    local left = (math.atan(dy, dx) - player.yaw + math.pi) % (2 * math.pi) - math.pi
    local up = math.atan(rise, math.sqrt(dx * dx + dy * dy)) - player.pitch
    dx, dy = math.floor(0.5 - left / speed), math.floor(0.5 - up / speed)
    if math.abs(dx) + math.abs(dy) < 4 then return end
    print(("mousemoved 0 0 %d %d 0"):format(dx, dy))
    engine.mousemoved(0, 0, dx, dy)
end

local function findTarget(player)
    local nearest, target = RANGE, nil
    for _, guard in ipairs(game.objects) do
        local apart = math.sqrt((guard.x - player.x) ^ 2 + (guard.y - player.y) ^ 2)
        if guard.awake and apart < nearest and game.world:canSee(
            player.x, player.y, player.z + 41, guard.x, guard.y, guard.z + 30) then
            nearest, target = apart, guard
        end
    end
    return target
end

local function isDone(place, isNear)
    if not place.fire then return isNear and math.abs(game.player.z - place[3]) < 4 end
    for _, entity in ipairs(game.level.list) do
        if entity.keys.target == place.fire then return entity.isLit end
    end
end

local function play()
    local player, place = game.player, GOALS[goal]
    local target, x, y, z = findTarget(player), table.unpack(place)
    local isNear = math.abs(x - player.x) + math.abs(y - player.y) < (place.fire and 8 or 24)
    hold("lctrl", target ~= nil)
    hold("w", not target and not isNear)
    if target then return face(target.x, target.y, target.z + 30 - player.z - 41) end
    if isDone(place, isNear) then goal = goal + 1 end
    local path = not place.straight and game.world:findPath(player.x, player.y, player.z, x, y, z)
    for index = path and #path or 0, 2, -1 do
        local point = path[index]
        if math.abs(point[1] - player.x) + math.abs(point[2] - player.y) < 12 then break end
        x, y = point[1], point[2]
    end
    if not isNear then face(x, y, 0) end
end

function engine.update(dt)
    hold("return", game.time == 0)
    if game.time > 0 and not game.sinceWon then play() end
    update(dt)
    print(("frame %g -"):format(dt))
    if (game.sinceWon or 0) > ENDING_SECONDS then engine.event.quit() end
end
