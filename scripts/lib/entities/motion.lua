-- Moves a level's parts, and pushes the player out of their way.
local motion = {}

local FARTHEST = 2 ^ 21
local matrix = engine.matrix.identity()

local function limited(offset) return math.max(-FARTHEST, math.min(FARTHEST, offset)) end

---@param world engine.World
---@param entity entities.Entity
---@param x number
---@param y number
---@param z number
function motion.place(world, entity, x, y, z)
    local offset = entity.offset
    offset[1], offset[2], offset[3] = x, y, z
    world:setPartMatrix(entity.part, matrix:setTranslation(limited(x), limited(y), limited(z)))
end

---@return number fraction Of the way that the player gets.
---@return integer? part What stops the player.
local function sweep(world, player, dx, dy, dz)
    local body = player.body
    local way, _, _, _, _, part =
        world:trace(body.x, body.y, body.z, dx, dy, dz, player.radius, player.height)
    return way, part
end

-- A part that runs into the player is met by a sweep the other way. False if there is no room.
-- A controller follows the part that it stands on by itself, so it needs only the headroom.
local function makeWay(world, player, part, dx, dy, dz)
    if player.groundPart == part then
        local room, met = sweep(world, player, 0, 0, math.max(dz, 0))
        return room == 1 or met == part
    end
    local clear, met = sweep(world, player, -dx, -dy, -dz)
    if met ~= part then return true end
    dx, dy, dz = dx * (1 - clear), dy * (1 - clear), dz * (1 - clear)
    world:setPartSolid(part, false)
    local room = sweep(world, player, dx, dy, dz)
    world:setPartSolid(part, true)
    if room < 1 then return false end
    local body = player.body
    body.x, body.y, body.z = body.x + dx, body.y + dy, body.z + dz
    return true
end

---Takes an entity a frame's way towards its goal.
---@param level entities.Level
---@param entity entities.Entity
---@param dt number
function motion.advance(level, entity, dt)
    local world, player, from, goal = level.world, level.player, entity.offset, entity.goal
    local dx, dy, dz = goal[1] - from[1], goal[2] - from[2], goal[3] - from[3]
    local distance = math.sqrt(dx * dx + dy * dy + dz * dz)
    local share = distance > entity.speed * dt and entity.speed * dt / distance or 1
    dx, dy, dz = dx * share, dy * share, dz * share
    local collides = player and not player.noclip and world:isPartSolid(entity.part)
    if collides and not makeWay(world, player, entity.part, dx, dy, dz) then
        return level:call(entity, "blocked")
    end
    motion.place(world, entity, from[1] + dx, from[2] + dy, from[3] + dz)
    if share < 1 then return end
    entity.goal = nil
    if entity.onEnd then entity.onEnd() end
end

---@param player? controller.Controller
---@param x number
---@param y number
---@param z number
function motion.throw(player, x, y, z)
    if not player then return end
    local velocity = player.velocity ---@diagnostic disable-line: invisible
    velocity[1], velocity[2], velocity[3], player.onGround = x, y, z, false
end

return motion
