-- What the controller and objects share: falling, standing on the ground, and riding a moving part.
local footing = {}

local FLOOR_NORMAL = 0.7 -- what leans more than this is a wall, as it is for world:move
local FASTEST_FALL = 1e6
local FINEST = 2 ^ -20

---What is kept of a body from one update to the next.
---@class footing.State
---@field onGround? boolean
---@field groundPart? integer The moving part that it stands on.
---@field partX? number Where it stood, in that part's axes.
---@field partY? number
---@field partZ? number
---@field stoodX? number The same place in the world, and how far the part had turned.
---@field stoodY? number
---@field stoodZ? number
---@field stoodYaw? number

---A body's size, and how it falls.
---@class footing.Build
---@field radius number
---@field height number
---@field step number
---@field gravity number

---Tells a 3D level from a world of walls and sectors.
---@param world engine.World
---@return boolean
function footing.isLevel(world)
    return world:getSectorCount() == 0
end

---Tells whether a point is in water, slime or lava.
---@param world engine.World A level.
---@param x number
---@param y number
---@param z number
---@return boolean
function footing.isWet(world, x, y, z)
    local contents = world:getContentsAt(x, y, z)
    return contents ~= "empty" and contents ~= "solid"
end

local matrix = engine.matrix.identity()

local function findPart(world, part)
    world:getPartMatrix(part, matrix)
    return math.atan(matrix:get(2, 1), matrix:get(1, 1))
end

local function standOn(world, part, body, state)
    state.groundPart, state.stoodYaw = part, findPart(world, part)
    state.stoodX, state.stoodY, state.stoodZ = body.x, body.y, body.z
    matrix:setInverse(matrix)
    state.partX, state.partY, state.partZ = matrix:transformPoint(body.x, body.y, body.z)
end

---Takes a body along with the part that it stood on, as far as the rest of the world lets it.
---@param world engine.World
---@param body controller.Body|objects.Object
---@param state footing.State One with a `groundPart`.
---@param build footing.Build
function footing.ride(world, body, state, build)
    local part = state.groundPart --[[@as integer]]
    local yaw = findPart(world, part)
    local x, y, z = matrix:transformPoint(state.partX, state.partY, state.partZ)
    local dx, dy, dz = x - state.stoodX, y - state.stoodY, z - state.stoodZ
    local radius, height = build.radius, build.height
    state.groundPart = nil
    -- Less than this is the matrix's rounding.
    local least = (math.abs(x) + math.abs(y) + math.abs(z) + radius) * FINEST
    if math.abs(dz) > least then
        local way, _, _, _, _, met = world:trace(body.x, body.y, body.z, 0, 0, dz, radius, height)
        if met == part and dz > 0 then
            -- Its feet are inside the part by now, so the ceiling tells how far it can go.
            world:setPartSolid(part, false)
            way = world:trace(body.x, body.y, body.z, 0, 0, dz, radius, height)
            world:setPartSolid(part, true)
        end
        body.z = body.z + dz * way
    end
    if math.abs(dx) + math.abs(dy) > least then
        local _
        body.x, body.y, _, body.z =
            world:move(body.x, body.y, dx, dy, radius, body.z, height, build.step)
    end
    body.yaw = body.yaw + (yaw - state.stoodYaw + math.pi) % (2 * math.pi) - math.pi
end

-- Down a slope that is too steep to stand on. False if it is wedged there.
local function slip(world, body, build, drop, normalX, normalY, normalZ)
    local dx, dy = drop * normalZ * normalX, drop * normalZ * normalY
    local dz = drop * (normalZ * normalZ - 1)
    local way = world:trace(body.x, body.y, body.z, dx, dy, dz, build.radius, build.height)
    body.x, body.y, body.z = body.x + dx * way, body.y + dy * way, body.z + dz * way
    return way > 0.01
end

---Moves a body up or down by `rise`. One that is on the ground keeps to it, down slopes and steps.
---@param world engine.World
---@param body controller.Body|objects.Object
---@param state footing.State
---@param build footing.Build
---@param rise number
---@return boolean stopped By a floor or a ceiling.
---@return number? normalZ The floor's.
function footing.shift(world, body, state, build, rise)
    local x, y, z, radius, height = body.x, body.y, body.z, build.radius, build.height
    local wasOnGround = state.onGround
    state.onGround, state.groundPart = false, nil
    -- It looks from above its feet, for a floor that has risen past them.
    local lift = height > 0 and height / 2 or build.step
    if rise > 0 then
        local down, _, _, normalZ = world:trace(x, y, z + lift, 0, 0, -lift, radius, height / 2)
        if normalZ and normalZ >= FLOOR_NORMAL then z = z + lift * (1 - down) end
        local way = world:trace(x, y, z, 0, 0, rise, radius, height)
        body.z = z + rise * way
        return way < 1
    end
    local reach = lift + (wasOnGround and math.max(-rise, build.step) or -rise)
    local way, normalX, normalY, normalZ, _, index =
        world:trace(x, y, z + lift, 0, 0, -reach, radius, height / 2)
    -- Without the trace's margin, so that a floor at 64 is at 64.
    local floor = math.ceil((z + lift - reach * way - 1e-8) / FINEST) * FINEST
    if normalZ and normalZ >= FLOOR_NORMAL then
        body.z, state.onGround = floor, true
        if index > 1 and footing.isLevel(world) then standOn(world, index, body, state) end
    elseif normalZ and floor > z + rise then
        body.z = floor
        state.onGround = not slip(world, body, build, floor - z - rise, normalX, normalY, normalZ)
    else
        body.z = z + rise
    end
    return state.onGround, normalZ
end

---Lets a body fall for a time. The path is the same at any frame rate.
---@param world engine.World
---@param body controller.Body|objects.Object
---@param state footing.State
---@param build footing.Build
---@param speed number Upwards.
---@param dt number
---@return number speed
---@return number? normalZ The floor's.
function footing.fall(world, body, state, build, speed, dt)
    local gained = build.gravity * dt
    if speed > 0 then state.onGround = false end
    local stopped, normalZ = footing.shift(world, body, state, build, (speed - gained / 2) * dt)
    return stopped and 0 or math.max(speed - gained, -FASTEST_FALL), normalZ
end

return footing
