-- Walks a player through any world: mouse look, WASD, the arrows or a gamepad.
--
--     local player = controller.new(world)
--     function engine.update(dt) player:update(dt) end
--     function engine.mousemoved(_, _, dx, dy) player:mousemoved(dx, dy) end
--     function engine.draw() player:setCamera() world:draw() end
local check = require("lib.check")
local footing = require("lib.controller.footing")
local swimming = require("lib.controller.swimming")

local controller = {}

---What a controller starts with. Options to `controller.new` and its own fields override these.
---@class controller.Settings
---@field speed? number Units a second.
---@field runFactor? number How much faster it is with Shift held.
---@field agility? number How quickly speed follows the keys.
---@field turnSpeed? number Radians a second, by key or stick.
---@field mouseSpeed? number Radians a pixel.
---@field maxPitch? number Straight up and down, or 0.6 with `shear`.
---@field shear? boolean Doom's look: the horizon moves, and verticals stay upright.
---@field deadZone? number Of a gamepad's sticks.
---@field radius? number
---@field height? number
---@field eyeHeight? number
---@field step? number The highest step that it climbs.
---@field gravity? number
---@field fov? number
---@field swimFactor? number How fast it swims, as a part of its speed.
---@field thirdPerson? boolean The camera follows from behind, and stays out of walls.
---@field cameraDistance? number How far behind.
---@field noclip? boolean Walks through walls. In a 3D level it flies.
---@field keys? table<string, string[]> Scancodes for each action.
---@field body? table The table to move; by default the controller itself.
controller.defaults = {
    speed = 190,
    runFactor = 1.7,
    agility = 14,
    turnSpeed = 2.6,
    mouseSpeed = 0.0025,
    maxPitch = math.pi / 2,
    shear = false,
    deadZone = 0.2,
    radius = 16,
    height = 56,
    eyeHeight = 41,
    step = 24,
    gravity = 1200,
    fov = math.pi / 2,
    swimFactor = 0.7,
    thirdPerson = false,
    cameraDistance = 120,
    noclip = false,
    keys = {
        forward = { "w", "up" },
        back = { "s", "down" },
        left = { "a" },
        right = { "d" },
        turnLeft = { "left" },
        turnRight = { "right" },
        run = { "lshift", "rshift" },
        up = { "space" },
        down = { "c" },
    },
}

---Plain data, so it can live in `engine.keep` or be one of a scene's objects.
---@class controller.Body
---@field x number
---@field y number
---@field z number Of the feet.
---@field yaw number
---@field pitch number
---@field roll? number Above 0 lowers the right side of the head.
---@field facing? number In the third person, the way that it last went.
---@field falls? boolean
---@field type? string

---@class controller.Controller: controller.Settings, controller.Body, footing.State, footing.Build
---@field world engine.World
---@field body controller.Body
---@field wall? integer What the last update walked into.
---@field crossed integer[] The walls that the last update crossed, in order.
---@field onGround boolean
---@field swimming boolean
---@field package leaping? boolean It is jumping out of water.
---@field package grip number
---@field package boom number How far behind the camera is.
---@field package velocity number[]
---@field package eyeLag number How far the eye trails the feet after a step.
---@field package camera engine.CameraOptions
local Controller = {}
local metatable = { __index = setmetatable(Controller, { __index = controller.defaults }) }

local OPTIONS = setmetatable({ body = true }, { __index = controller.defaults })
local EYE_CATCH_UP = 12
local JUMP_SPEED = 280
local BOOM_CATCH_UP, BOOM_RISE = 4, 0.25 -- the rise is of its length, to see over the head
local CAMERA_SIZE = 0.4 -- of the body's radius
local WATER_GRIP, AIR_GRIP, THROWN_GRIP = 0.4, 0.4, 0.01 -- in a level, of its agility on land
local DEEPEST_LAG = 0.85 -- of the eye's height
local MAX_SHEARED_PITCH = 0.6 -- beyond it the picture is badly stretched

---Makes a controller. A body that has no place yet is put at the world's start.
---@param world engine.World
---@param options? controller.Settings
---@return controller.Controller
function controller.new(world, options)
    check.kind(world, "World", "the first argument")
    local self = { world = world, crossed = {}, onGround = true, camera = { position = {} } }
    check.options(options, OPTIONS, "controller option")
    check.options(options and options.keys, controller.defaults.keys, "controller action")
    for name, value in pairs(options or {}) do
        self[name] = value
    end
    setmetatable(self, metatable)
    self.body, self.velocity, self.eyeLag = self.body or self, { 0, 0, 0 }, 0
    self.swimming, self.boom, self.grip = false, math.huge, 1
    local body = self.body
    if footing.isLevel(world) and body.type then body.falls = false end -- or its scene would too
    if not body.x then body.x, body.y, body.z, body.yaw = world:getStart() end
    body.z = body.z or world:getHeightsAt(body.x, body.y) or 0
    body.yaw, body.pitch = body.yaw or 0, body.pitch or 0
    return self
end

---Puts it on the floor at a point, standing still.
---@param x number
---@param y number
---@param yaw? number
---@param z? number Of its feet, in place of the floor: in a 3D level there may be several.
function Controller:place(x, y, yaw, z)
    check.kind(x, "number", "x")
    check.kind(y, "number", "y")
    local body, velocity = self.body, self.velocity
    body.x, body.y, body.yaw = x, y, yaw or body.yaw
    body.z, self.groundPart = z or self.world:getHeightsAt(x, y, self.radius) or body.z, nil
    velocity[1], velocity[2], velocity[3], self.eyeLag = 0, 0, 0, 0
end

---Turns it to the left and up, in radians.
---@param left number
---@param up number
function Controller:turn(left, up)
    local body = self.body
    body.yaw = (body.yaw + left) % (2 * math.pi)
    local limit = self.maxPitch --[[@as number]]
    if self.shear and not rawget(self, "maxPitch") then
        limit = math.min(limit, MAX_SHEARED_PITCH)
    end
    body.pitch = math.max(-limit, math.min(limit, body.pitch + up))
end

---Looks around, while the mouse is in relative mode or its left button is down.
---@param dx number
---@param dy number
function Controller:mousemoved(dx, dy)
    if engine.mouse.getRelativeMode() or engine.mouse.isDown(1) then
        self:turn(-dx * self.mouseSpeed, -dy * self.mouseSpeed)
    end
end

local function held(self, action)
    local scancodes = self.keys[action] or controller.defaults.keys[action]
    return engine.keyboard.isScancodeDown(table.unpack(scancodes)) and 1 or 0
end

local function axis(self, gamepad, name)
    local value = gamepad:getGamepadAxis(name)
    local beyond = math.max(0, math.abs(value) - self.deadZone) / (1 - self.deadZone)
    return value < 0 and -beyond or beyond
end

local NO_GAMEPADS = {}

---Reads the keys and gamepads. Replace it to steer by other means.
---@return number forward Each is from -1 to 1.
---@return number left
---@return number turnLeft
---@return number lookUp
---@return boolean running
---@return number? up For swimming and flying.
function Controller:readInput()
    local forward = held(self, "forward") - held(self, "back")
    local left = held(self, "left") - held(self, "right")
    local turnLeft, lookUp = held(self, "turnLeft") - held(self, "turnRight"), 0
    local running = held(self, "run") == 1
    local up = held(self, "up") - held(self, "down")
    local plugged = engine.joystick.getJoystickCount() > 0
    for _, pad in ipairs(plugged and engine.joystick.getJoysticks() or NO_GAMEPADS) do
        forward, left = forward - axis(self, pad, "lefty"), left - axis(self, pad, "leftx")
        turnLeft, lookUp = turnLeft - axis(self, pad, "rightx"), lookUp - axis(self, pad, "righty")
        running = running or pad:isGamepadDown("leftstick")
    end
    return forward, left, turnLeft, lookUp, running, up
end

-- Speed nears the wanted one exponentially. This is the exact result, so the distance covered is
-- the same at any frame rate.
local function glide(self, index, wanted, dt)
    local agility = self.agility * self.grip
    local excess, kept = self.velocity[index] - wanted, math.exp(-agility * dt)
    self.velocity[index] = wanted + excess * kept
    return wanted * dt + excess * (1 - kept) / agility
end

local function walk(self, dx, dy)
    local body, crossed = self.body, self.crossed
    if self.noclip then
        body.x, body.y, self.wall = body.x + dx, body.y + dy, nil
        table.move(crossed, #crossed + 1, 2 * #crossed, 1)
        return
    end
    local z
    body.x, body.y, self.wall, z = self.world:move(
        body.x, body.y, dx, dy, self.radius, body.z, self.height, self.step, crossed)
    self.eyeLag, body.z = self.eyeLag + z - body.z, z
end

local function fallInSectors(self, dt)
    local body, velocity = self.body, self.velocity
    local floor, ceiling = self.world:getHeightsAt(body.x, body.y, self.radius)
    if not floor then return end
    local z = body.z + (velocity[3] - self.gravity * dt / 2) * dt
    velocity[3] = velocity[3] - self.gravity * dt
    -- It keeps its feet on a lift that goes down.
    local carried = self.onGround and velocity[3] <= 0 and body.z - floor <= self.speed * dt
    if z + self.height > ceiling then
        z, velocity[3] = ceiling - self.height, math.min(0, velocity[3])
    end
    self.onGround = carried or z <= floor
    if self.onGround then
        z, velocity[3] = floor, 0
    end
    body.z = z
end

---Jumps, if it stands on the ground or floats at the surface.
---@param speed? number Upwards. The default is 280.
function Controller:jump(speed)
    self.leaping = self.leaping or self.swimming and swimming.isAtSurface(self)
    if self.onGround or self.swimming and self.leaping then
        self.velocity[3], self.onGround = speed or JUMP_SPEED, false
        self.swimming = self.swimming and not self.leaping
    end
end

-- The eye eases over steps, up and down, but keeps pace with a slope.
local function fallInLevel(self, dt, startZ, startLag, pace)
    local body, velocity, wasOnGround = self.body, self.velocity, self.onGround
    local normalZ
    velocity[3], normalZ = footing.fall(self.world, body, self, self, velocity[3], dt)
    if not (wasOnGround and self.onGround) then return end
    local rise = body.z - startZ
    local isSlope = normalZ < 0.9999 and math.abs(rise) <= 1.1 * pace
    self.eyeLag = isSlope and startLag or startLag + rise
end

local function swim(self, dx, dy, dz)
    self.onGround = false
    local rise = swimming.keepUnder(self, dz)
    if footing.shift(self.world, self.body, self, self, rise) or rise < dz then
        self.velocity[3] = 0
    end
    local isPushing = self.wall and dx * dx + dy * dy > 0
    if isPushing and swimming.isAtSurface(self) and swimming.facesBank(self, dx, dy) then
        self:jump()
    end
end

-- One that flies faster than it can run has been thrown, and keeps its speed.
local function findGrip(self)
    if self.swimming then return WATER_GRIP end
    if self.onGround or self.noclip then return 1 end
    local velocity, fastest = self.velocity, 1.01 * self.speed * math.max(self.runFactor, 1)
    return velocity[1] ^ 2 + velocity[2] ^ 2 > fastest ^ 2 and THROWN_GRIP or AIR_GRIP
end

local function moveInLevel(self, forward, left, up, heading, speed, dt)
    local body = self.body
    self.leaping = self.leaping and self.velocity[3] > 0
    self.swimming = not (self.noclip or self.leaping) and swimming.isUnder(self, body.z)
    self.grip = findGrip(self)
    if self.swimming or self.noclip then
        forward, up = forward * math.cos(body.pitch), up + forward * math.sin(body.pitch)
        speed = self.swimming and speed * self.swimFactor or speed
    else
        up = 0
    end
    speed = speed / math.max(1, math.sqrt(forward * forward + left * left + up * up))
    local cos, sin = math.cos(heading) * speed, math.sin(heading) * speed
    local wishX, wishY = forward * cos - left * sin, forward * sin + left * cos
    local dx, dy = glide(self, 1, wishX, dt), glide(self, 2, wishY, dt)
    local startZ, startLag = body.z, self.eyeLag
    walk(self, dx, dy)
    if self.noclip then
        body.z, self.onGround, self.groundPart = body.z + glide(self, 3, up * speed, dt), false, nil
    elseif self.swimming then
        swim(self, wishX, wishY, glide(self, 3, up * speed, dt))
    else
        fallInLevel(self, dt, startZ, startLag, math.sqrt(dx * dx + dy * dy))
    end
end

local function moveInSectors(self, forward, left, heading, speed, dt)
    self.grip = 1
    speed = speed / math.max(1, math.sqrt(forward * forward + left * left))
    local cos, sin = math.cos(heading) * speed, math.sin(heading) * speed
    local dx = glide(self, 1, forward * cos - left * sin, dt)
    walk(self, dx, glide(self, 2, forward * sin + left * cos, dt))
    fallInSectors(self, dt)
end

---Turns, walks, swims and falls for one frame.
---@param dt number
function Controller:update(dt)
    check.kind(dt, "number", "dt")
    local forward, left, turnLeft, lookUp, running, up = self:readInput()
    local body, isLevel = self.body, footing.isLevel(self.world)
    if self.groundPart and isLevel then footing.ride(self.world, body, self, self) end
    local turn = self.turnSpeed * dt
    local heading = body.yaw + turnLeft * turn / 2
    self:turn(turnLeft * turn, lookUp * turn / 2)
    local speed = self.speed * (running and self.runFactor or 1)
    if isLevel then
        moveInLevel(self, forward, left, up or 0, heading, speed, dt)
    else
        moveInSectors(self, forward, left, heading, speed, dt)
    end
    self.eyeLag = self.eyeLag * math.exp(-EYE_CATCH_UP * dt)
    if not self.thirdPerson then
        if self.boom < math.huge then self.boom, body.facing = math.huge, nil end
        return
    end
    local isWalking = forward ~= 0 or left ~= 0
    body.facing = isWalking and heading + math.atan(left, forward) or body.facing or body.yaw
    local slack = math.max(self.cameraDistance - self.boom, 0)
    self.boom = self.cameraDistance - slack * math.exp(-BOOM_CATCH_UP * dt)
end

-- The camera is a small body that backs away from the eye. It comes in at once, and eases out.
local function backAway(self, x, y, z)
    local body, boom = self.body, math.min(self.boom, self.cameraDistance)
    local pitch = self.shear and 0 or body.pitch
    local across = -boom * math.cos(pitch)
    local dx, dy = across * math.cos(body.yaw), across * math.sin(body.yaw)
    local dz = boom * (BOOM_RISE - math.sin(pitch))
    local size = math.min(CAMERA_SIZE * self.radius, math.max(self.height - self.eyeHeight, 0))
    size = math.min(size, math.max(z - body.z, 0))
    local fraction = self.noclip and 1
        or self.world:trace(x, y, z - size, dx, dy, dz, size, 2 * size)
    self.boom = boom * fraction
    return x + dx * fraction, y + dy * fraction, z + dz * fraction
end

local function findLag(self)
    local body, lag = self.body, self.eyeLag
    if not footing.isLevel(self.world) then return math.min(lag, self.step) end
    if lag >= -1e-3 then return math.min(lag, DEEPEST_LAG * self.eyeHeight) end
    -- Going down, the eye is higher than its place, where there may be a ceiling.
    return lag * self.world:trace(body.x, body.y, body.z, 0, 0, -lag, self.radius, self.height)
end

---Puts the camera in the player's head, or behind it, and the ears in its head.
function Controller:setCamera()
    local body, camera = self.body, self.camera
    local x, y, z = body.x, body.y, body.z + self.eyeHeight - findLag(self)
    engine.audio.setPosition(x, y, z)
    engine.audio.setOrientation(math.cos(body.yaw), math.sin(body.yaw), 0)
    if self.thirdPerson then x, y, z = backAway(self, x, y, z) end
    camera.position[1], camera.position[2], camera.position[3] = x, y, z
    camera.yaw, camera.pitch, camera.fov = body.yaw, body.pitch, self.fov
    camera.roll, camera.shear = body.roll, self.shear
    engine.graphics.setCamera(camera)
end

return controller
