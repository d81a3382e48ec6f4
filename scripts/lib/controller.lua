-- Walks a player through any world in the first person: mouse look, WASD, the arrows or a gamepad.
--
--     local player = controller.new(world)
--     function engine.update(dt) player:update(dt) end
--     function engine.mousemoved(_, _, dx, dy) player:mousemoved(dx, dy) end
--     function engine.draw() player:setCamera() world:draw() end
local checkOptions = require("lib.check_options")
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
---@field noclip? boolean Walks through walls.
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
    noclip = false,
    keys = {
        forward = { "w", "up" },
        back = { "s", "down" },
        left = { "a" },
        right = { "d" },
        turnLeft = { "left" },
        turnRight = { "right" },
        run = { "lshift", "rshift" },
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

---@class controller.Controller: controller.Settings, controller.Body
---@field world engine.World
---@field body controller.Body
---@field wall? integer What the last update walked into.
---@field crossed integer[] The walls that the last update crossed, in order.
---@field onGround boolean
---@field package velocity number[]
---@field package eyeLag number How far the eye trails the feet after a step up.
---@field package camera engine.CameraOptions
local Controller = {}
local metatable = { __index = setmetatable(Controller, { __index = controller.defaults }) }

local OPTIONS = setmetatable({ body = true }, { __index = controller.defaults })
local EYE_CATCH_UP = 12
local MAX_SHEARED_PITCH = 0.6 -- beyond it the picture is badly stretched

---Makes a controller. A body that has no place yet is put at the world's start.
---@param world engine.World
---@param options? controller.Settings
---@return controller.Controller
function controller.new(world, options)
    local self = { world = world, crossed = {}, onGround = true, camera = { position = {} } }
    checkOptions(options, OPTIONS, "controller option")
    checkOptions(options and options.keys, controller.defaults.keys, "controller action")
    for name, value in pairs(options or {}) do
        self[name] = value
    end
    setmetatable(self, metatable)
    self.body, self.velocity, self.eyeLag = self.body or self, { 0, 0, 0 }, 0
    local body = self.body
    if not body.x then body.x, body.y, body.z, body.yaw = world:getStart() end
    body.z = body.z or world:getHeightsAt(body.x, body.y) or 0
    body.yaw, body.pitch = body.yaw or 0, body.pitch or 0
    return self
end

---Puts it on the floor at a point, standing still.
---@param x number
---@param y number
---@param yaw? number
function Controller:place(x, y, yaw)
    local body, velocity = self.body, self.velocity
    body.x, body.y, body.yaw = x, y, yaw or body.yaw
    body.z = self.world:getHeightsAt(x, y, self.radius) or body.z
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
function Controller:readInput()
    local forward = held(self, "forward") - held(self, "back")
    local left = held(self, "left") - held(self, "right")
    local turnLeft, lookUp = held(self, "turnLeft") - held(self, "turnRight"), 0
    local running = held(self, "run") == 1
    local plugged = engine.joystick.getJoystickCount() > 0
    for _, pad in ipairs(plugged and engine.joystick.getJoysticks() or NO_GAMEPADS) do
        forward, left = forward - axis(self, pad, "lefty"), left - axis(self, pad, "leftx")
        turnLeft, lookUp = turnLeft - axis(self, pad, "rightx"), lookUp - axis(self, pad, "righty")
        running = running or pad:isGamepadDown("leftstick")
    end
    return forward, left, turnLeft, lookUp, running
end

-- Speed nears the wanted one exponentially. This is the exact result, so the distance covered is
-- the same at any frame rate.
local function glide(self, index, wanted, dt)
    local excess, kept = self.velocity[index] - wanted, math.exp(-self.agility * dt)
    self.velocity[index] = wanted + excess * kept
    return wanted * dt + excess * (1 - kept) / self.agility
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

local function fall(self, dt)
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

---Jumps, if it stands on the ground.
---@param speed? number Upwards. The default is 280.
function Controller:jump(speed)
    if self.onGround then
        self.velocity[3], self.onGround = speed or 280, false
    end
end

---Turns, walks and falls for one frame.
---@param dt number
function Controller:update(dt)
    local forward, left, turnLeft, lookUp, running = self:readInput()
    local turn = self.turnSpeed * dt
    local heading = self.body.yaw + turnLeft * turn / 2
    self:turn(turnLeft * turn, lookUp * turn / 2)
    local speed = self.speed * (running and self.runFactor or 1)
    speed = speed / math.max(1, math.sqrt(forward * forward + left * left))
    local cos, sin = math.cos(heading) * speed, math.sin(heading) * speed
    local dx = glide(self, 1, forward * cos - left * sin, dt)
    walk(self, dx, glide(self, 2, forward * sin + left * cos, dt))
    fall(self, dt)
    self.eyeLag = self.eyeLag * math.exp(-EYE_CATCH_UP * dt)
end

---Puts the camera, and the ears, in the player's head.
function Controller:setCamera()
    local body, camera = self.body, self.camera
    local x, y, z = body.x, body.y, body.z + self.eyeHeight - math.min(self.eyeLag, self.step)
    camera.position[1], camera.position[2], camera.position[3] = x, y, z
    camera.yaw, camera.pitch, camera.fov = body.yaw, body.pitch, self.fov
    camera.roll, camera.shear = body.roll, self.shear
    engine.graphics.setCamera(camera)
    engine.audio.setPosition(x, y, z)
    engine.audio.setOrientation(math.cos(body.yaw), math.sin(body.yaw), 0)
end

return controller
