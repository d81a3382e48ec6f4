-- Ways to move the camera: paths through keyframes, orbits, following and shaking. z is up.
-- A pose is x, y, z, yaw and pitch, then perhaps fov and roll, so that a frame needs no tables.
local angles = require("lib.camera.angles")
local check = require("lib.check")
local Path = require("lib.camera.path")
local store = require("lib.store")

local FOLLOWER_DEFAULTS = { distance = 96, height = 32, lag = 0.25 }
local SHAKE_DEFAULTS = { angle = 0.06, duration = 0.7, frequency = 24 }

local camera = {
    ease = require("lib.timer.easing"),
    lookAt = angles.lookAt,
    turn = angles.turn,
    set = angles.setCamera,
    path = Path.new,
}

---The pose that looks at `center` from a point on a sphere around it.
---@param center number[]
---@param distance number
---@param around number The angle from +x, counter-clockwise.
---@param above? number The angle over the horizon.
---@return number x, number y, number z, number yaw, number pitch
function camera.orbit(center, distance, around, above)
    above = above or 0
    local flat = distance * math.cos(above)
    local x, y = center[1] + flat * math.cos(around), center[2] + flat * math.sin(around)
    return x, y, center[3] + distance * math.sin(above), angles.wrap(around + math.pi), -above
end

---@class camera.Follower
---@field distance number How far behind the subject it stays.
---@field height number How far above.
---@field lag number Seconds in which it makes up about two thirds of a gap.
---@field package place? number[]
local Follower = {}
Follower.__index = Follower

---Makes a camera that trails a moving thing.
---@param options? {distance: number?, height: number?, lag: number?}
---@return camera.Follower
function camera.follow(options)
    check.options(options, FOLLOWER_DEFAULTS, "follow option")
    options = options or {}
    return setmetatable({
        distance = options.distance or FOLLOWER_DEFAULTS.distance,
        height = options.height or FOLLOWER_DEFAULTS.height,
        lag = options.lag or FOLLOWER_DEFAULTS.lag,
    }, Follower)
end

---Moves towards its place behind the subject, and gives the pose that looks at it.
---@param dt number
---@param x number The subject's place.
---@param y number
---@param z number
---@param facing number The subject's yaw.
---@return number x, number y, number z, number yaw, number pitch
function Follower:update(dt, x, y, z, facing)
    local goalX, goalY = x - self.distance * math.cos(facing), y - self.distance * math.sin(facing)
    local goalZ = z + self.height
    local place = self.place or { goalX, goalY, goalZ }
    local kept = self.lag > 0 and math.exp(-dt / self.lag) or 0
    place[1] = goalX + (place[1] - goalX) * kept
    place[2] = goalY + (place[2] - goalY) * kept
    place[3] = goalZ + (place[3] - goalZ) * kept
    self.place = place
    return place[1], place[2], place[3], angles.lookAt(place[1], place[2], place[3], x, y, z)
end

---@class camera.Shake
---@field angle number The most that it turns the view.
---@field duration number Seconds that a full shake takes to die away.
---@field frequency number Swings a second.
---@field strength number 0 to 1.
---@field package time number
local Shake = {}
Shake.__index = Shake

---Makes a shake, which is at rest until something is added to it.
---@param options? {angle: number?, duration: number?, frequency: number?}
---@return camera.Shake
function camera.shake(options)
    check.options(options, SHAKE_DEFAULTS, "shake option")
    options = options or {}
    return setmetatable({
        angle = options.angle or SHAKE_DEFAULTS.angle,
        duration = options.duration or SHAKE_DEFAULTS.duration,
        frequency = options.frequency or SHAKE_DEFAULTS.frequency,
        strength = 0,
        time = 0,
    }, Shake)
end

---@param strength? number 1, the default, is the most.
function Shake:add(strength)
    self.strength = math.min(self.strength + (strength or 1), 1)
end

---@param dt number
function Shake:update(dt)
    self.time = self.time + dt
    self.strength = math.max(self.strength - dt / self.duration, 0)
end

---Gives a pose back, shaken. Only the angles change, so that it cannot enter a wall.
---@param x number
---@param y number
---@param z number
---@param yaw number
---@param pitch number
---@param ... any The rest of the pose, which stays as it is.
---@return number x, number y, number z, number yaw, number pitch, any ...
function Shake:offset(x, y, z, yaw, pitch, ...)
    local size, phase = 2 * self.angle * self.strength ^ 2, self.time * self.frequency
    local sideways, upwards = engine.light.noise(phase, 0), engine.light.noise(phase, 7)
    return x, y, z, yaw + size * (sideways - 0.5), pitch + size * (upwards - 0.5), ...
end

---@class camera.Recorder
---@field package interval number
---@field package keys camera.Key[] The last one is always the present pose.
local Recorder = {}
Recorder.__index = Recorder

---Makes a recorder, which turns a walk into a path.
---@param interval? number Seconds between keys. The default is 0.2.
---@return camera.Recorder
function camera.recorder(interval)
    return setmetatable({ interval = interval or 0.2, keys = {} }, Recorder)
end

---Call it in every frame of the walk, with the pose.
---@param dt number
---@param x number
---@param y number
---@param z number
---@param yaw number
---@param pitch? number
---@param _? number The field of view is not recorded.
---@param roll? number
function Recorder:update(dt, x, y, z, yaw, pitch, _, roll)
    local keys = self.keys
    local key, before = keys[#keys], keys[#keys - 1]
    if key and dt <= 0 then
        return
    end
    local time = key and key.time + dt or 0
    roll = angles.turn(key and key.roll or 0, roll or 0, 1) -- it runs on where the given one wraps
    if not before or key.time - before.time >= self.interval then
        key = {}
        keys[#keys + 1] = key
    end
    key[1], key[2], key[3], key.yaw, key.pitch, key.time = x, y, z, yaw, pitch or 0, time
    key.roll = math.abs(roll) > 1e-9 and roll or nil
end

---The walk so far, at the pace it was walked.
---@return camera.Path
function Recorder:getPath()
    return Path.new(self.keys)
end

---Reads a path that `path:save` wrote. The file is parsed as data, and never run.
---@param name string
---@return camera.Path
function camera.load(name)
    local options, failure = store.load(name)
    return Path.new(options or error(failure, 2))
end

return camera
