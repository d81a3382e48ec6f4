-- A camera path: a cubic from each key to the next, with tangents scaled to the distances between
-- keys so that uneven spacing makes no loops. A table of lengths along each cubic evens the speed.
local angles = require("lib.camera.angles")
local check = require("lib.check")
local easing = require("lib.timer.easing")

local OPTIONS = { speed = true, duration = true, loop = true, ease = true, fov = true }
local EASE_STEPS = 256 -- in which a function is saved
local SAMPLES = 64 -- lengths kept for each leg
local TURN_RATE = math.pi / 2 -- radians a second, for a turn on the spot
local SHORTEST_LEG = 1e-6 -- seconds

---@class camera.Key
---@field [integer] number x, y, z
---@field yaw? number With neither yaw nor target, the camera looks along the path.
---@field pitch? number
---@field roll? number From 0 to 2 pi is a whole roll.
---@field target? number[] A point to look at.
---@field time? number Seconds from the start, in place of the time that the speed gives.

---@class camera.PathOptions
---@field [integer] camera.Key
---@field speed? number Units a second. The default is 100.
---@field duration? number Seconds for the whole path, in place of a speed.
---@field loop? boolean Joins the last key to the first, and goes round for ever.
---@field ease? string|number[]|fun(t: number): number Shapes the progress over the whole path.
---@field fov? number

---@class camera.Path
---@field duration number Seconds. Change it to change the pace.
---@field length number
---@field package options camera.PathOptions
---@field package legs table[]
---@field package starts number[] When each leg begins.
---@field package span number The legs' times together.
---@field package ease fun(t: number): number
local Path = {}
Path.__index = Path

local function distance(a, b)
    return engine.light.length(a[1] - b[1], a[2] - b[2], a[3] - b[3])
end

local function hermite(from, to, leaving, arriving, t)
    local change = to - from
    local square, cube = 3 * change - 2 * leaving - arriving, leaving + arriving - 2 * change
    return from + t * (leaving + t * (square + t * cube))
end

local function pointOn(leg, t)
    local a, b, leaving, arriving = leg.from, leg.to, leg.leaving, leg.arriving
    return hermite(a[1], b[1], leaving[1], arriving[1], t),
        hermite(a[2], b[2], leaving[2], arriving[2], t),
        hermite(a[3], b[3], leaving[3], arriving[3], t)
end

-- The direction at `key`, midway between those of its two legs, times `size`.
local function tangent(before, key, after, size)
    local back, ahead, result = distance(before, key), distance(key, after), {}
    local share = back > 0 and ahead > 0 and 0.5 or 1
    for axis = 1, 3 do
        local entering = back > 0 and (key[axis] - before[axis]) / back or 0
        local leaving = ahead > 0 and (after[axis] - key[axis]) / ahead or 0
        result[axis] = (entering + leaving) * share * size
    end
    return result
end

local function measure(leg)
    local lengths, x, y, z = { [0] = 0 }, pointOn(leg, 0)
    for sample = 1, SAMPLES do
        local nextX, nextY, nextZ = pointOn(leg, sample / SAMPLES)
        lengths[sample] = lengths[sample - 1] + engine.light.length(nextX - x, nextY - y, nextZ - z)
        x, y, z = nextX, nextY, nextZ
    end
    leg.lengths, leg.length = lengths, lengths[SAMPLES]
end

-- The last place from `low` to `high` whose number is not above `value`.
local function search(numbers, low, high, value)
    while low < high do
        local middle = (low + high + 1) // 2
        if numbers[middle] <= value then
            low = middle
        else
            high = middle - 1
        end
    end
    return low
end

-- The cubic's parameter at a fraction of the leg's length.
local function parameterAt(leg, fraction)
    local lengths, length = leg.lengths, fraction * leg.length
    local sample = search(lengths, 0, SAMPLES - 1, length)
    local step = lengths[sample + 1] - lengths[sample]
    return step > 0 and (sample + (length - lengths[sample]) / step) / SAMPLES or fraction
end

-- Straight up or down has no yaw of its own, so it keeps the one that the leg began with.
local function look(leg, x, y, z, targetX, targetY, targetZ)
    local yaw, pitch = angles.lookAt(x, y, z, targetX, targetY, targetZ)
    return x == targetX and y == targetY and leg.heading or yaw, pitch
end

-- Where `key` would have the camera look from a point of the leg.
local function aim(leg, key, t)
    if key.yaw then
        return key.yaw, key.pitch or 0
    end
    local x, y, z = pointOn(leg, key.target and t or t - 1e-4)
    if key.target then
        return look(leg, x, y, z, key.target[1], key.target[2], key.target[3])
    end
    local yaw, pitch = look(leg, x, y, z, pointOn(leg, t + 1e-4))
    return yaw, key.pitch or pitch
end

local function makeLeg(before, from, to, after, heading)
    local size = distance(from, to)
    local leg = { from = from, to = to, heading = heading }
    leg.leaving, leg.arriving = tangent(before, from, to, size), tangent(from, to, after, size)
    measure(leg)
    -- Which way is shortest is settled once, or a moving aim could flip it half way.
    leg.turn = angles.wrap(aim(leg, to, 0.5) - aim(leg, from, 0.5))
    leg.tilt = select(2, aim(leg, to, 0.5)) - select(2, aim(leg, from, 0.5))
    leg.roll = (to.roll or 0) - (from.roll or 0)
    return leg
end

-- The rate at a key between two changes. It is 0 where they differ in sign, so none overshoots.
local function rateBetween(before, after, seconds)
    return before * after > 0 and (before + after) / seconds or 0
end

-- Lets the view turn on through a key that has angles, in place of halting there.
local function joinAngles(first, second)
    local a, b, c = first.from, first.to, second.to
    local seconds = first.seconds + second.seconds
    local rollRate = rateBetween(first.roll, second.roll, seconds)
    first.rollOut, second.rollIn = rollRate * first.seconds, rollRate * second.seconds
    if a.yaw and b.yaw and c.yaw then
        local yawRate = rateBetween(first.turn, second.turn, seconds)
        local pitchRate = rateBetween(first.tilt, second.tilt, seconds)
        first.yawOut, second.yawIn = yawRate * first.seconds, yawRate * second.seconds
        first.pitchOut, second.pitchIn = pitchRate * first.seconds, pitchRate * second.seconds
    end
end

local function isFinite(number)
    return type(number) == "number" and number - number == 0
end

local function isPoint(point)
    return type(point) == "table"
        and isFinite(point[1]) and isFinite(point[2]) and isFinite(point[3])
end

local KEY_FIELDS =
    { yaw = isFinite, pitch = isFinite, roll = isFinite, time = isFinite, target = isPoint }

local function copyKeys(options)
    local keys, time = {}, -math.huge
    for index, key in ipairs(options) do
        if not isPoint(key) then
            error(("key %d of the path must begin with x, y and z"):format(index), 3)
        end
        keys[index] = { key[1], key[2], key[3] }
        for name, value in pairs(key) do
            if type(name) == "string" and not (KEY_FIELDS[name] and KEY_FIELDS[name](value)) then
                local problem = "key %d of the path has a bad '%s': it takes the numbers yaw,"
                    .. " pitch, roll and time, and a target of x, y and z"
                error(problem:format(index, name), 3)
            end
            keys[index][name] = value
        end
        if key.time and key.time <= time then
            error(("key %d of the path must have a later time than those before"):format(index), 3)
        end
        time = key.time or time
    end
    return keys
end

local function layLegs(path, keys, loop, speed)
    local function key(index)
        return keys[loop and (index - 1) % #keys + 1 or math.max(1, math.min(index, #keys))]
    end
    local legs, heading = path.legs, 0
    for index = 1, math.max(loop and #keys or #keys - 1, 1) do
        local leg = makeLeg(key(index - 1), key(index), key(index + 1), key(index + 2), heading)
        local angle = math.max(math.abs(leg.turn), math.abs(leg.tilt), math.abs(leg.roll))
        local seconds = leg.length > 0 and leg.length / speed or angle / TURN_RATE
        if index < #keys and leg.to.time then
            seconds = leg.to.time - (keys[1].time or 0) - path.span
        end
        leg.seconds, heading = math.max(seconds, SHORTEST_LEG), aim(leg, leg.to, 1)
        legs[index], path.starts[index] = leg, path.span
        path.span, path.length = path.span + leg.seconds, path.length + leg.length
    end
    for index = 1, loop and #legs or #legs - 1 do
        joinAngles(legs[index], legs[index % #legs + 1])
    end
end

-- A list gives the progress at even steps of time.
local function findEase(ease)
    if type(ease) ~= "table" then return type(ease) == "function" and ease or easing[ease] end
    for index = 1, math.max(#ease, 2) do
        if not isFinite(ease[index]) then return nil end
    end
    return function(t)
        local place = 1 + t * (#ease - 1)
        local index = math.min(math.floor(place), #ease - 1)
        return ease[index] + (ease[index + 1] - ease[index]) * (place - index)
    end
end

---Makes a path through keyframes.
---@param options camera.PathOptions
---@return camera.Path
function Path.new(options)
    if type(options) ~= "table" or #options == 0 then
        error("a path needs at least one key, such as {x, y, z}", 2)
    end
    check.options(options, OPTIONS, "path option")
    local speed, ease = options.speed or 100, findEase(options.ease or "linear")
    if not (speed > 0 and (options.duration or 1) > 0) then
        error("a path's speed and duration must be above 0", 2)
    end
    if not ease then
        error("ease must be linear, start, stop, smooth, smoother, a function or numbers", 2)
    end
    local kept = copyKeys(options)
    kept.speed, kept.loop, kept.fov, kept.ease = speed, options.loop, options.fov, options.ease
    local path = { options = kept, legs = {}, starts = {}, span = 0, length = 0 }
    layLegs(path, kept, options.loop, speed)
    path.ease, path.duration = ease, options.duration or path.span
    return setmetatable(path, Path)
end

---The pose at a time. A path that does not loop rests at its ends.
---@param time number
---@return number x, number y, number z, number yaw, number pitch, number? fov, number roll
function Path:at(time)
    local progress = time / self.duration
    progress = self.options.loop and progress % 1 or engine.light.clamp(progress)
    local moment = self.ease(progress) * self.span
    local index = search(self.starts, 1, #self.legs, moment)
    local leg = self.legs[index]
    local fraction = engine.light.clamp((moment - self.starts[index]) / leg.seconds)
    local t = parameterAt(leg, fraction)
    local fromYaw, fromPitch = aim(leg, leg.from, t)
    local toYaw, toPitch = aim(leg, leg.to, t)
    toYaw = fromYaw + leg.turn + angles.wrap(toYaw - fromYaw - leg.turn)
    local yaw = hermite(fromYaw, toYaw, leg.yawIn or 0, leg.yawOut or 0, fraction)
    local pitch = hermite(fromPitch, toPitch, leg.pitchIn or 0, leg.pitchOut or 0, fraction)
    local roll = hermite(0, leg.roll, leg.rollIn or 0, leg.rollOut or 0, fraction)
    local x, y, z = pointOn(leg, t)
    return x, y, z, yaw, pitch, self.options.fov, (leg.from.roll or 0) + roll
end

---Sets the camera to the pose at a time.
---@param time number
function Path:apply(time)
    angles.setCamera(self:at(time))
end

local function tabulate(ease)
    local numbers = {}
    for step = 0, EASE_STEPS do
        numbers[step + 1] = ease(step / EASE_STEPS)
    end
    return numbers
end

local function describe(fields, names)
    local parts = {}
    for index, item in ipairs(fields) do
        parts[index] = type(item) == "table"
                and describe(item, { "yaw", "pitch", "roll", "time", "target" })
            or ("%.10g"):format(item)
    end
    for _, name in ipairs(names) do
        local value = fields[name]
        value = type(value) == "function" and tabulate(value) or value
        if value then
            local text = type(value) == "table" and describe(value, {})
                or (type(value) == "number" and "%.10g" or "%q"):format(value)
            parts[#parts + 1] = name .. " = " .. text
        end
    end
    if type(fields[1]) == "table" then
        return "{\n    " .. table.concat(parts, ",\n    ") .. ",\n}"
    end
    return "{ " .. table.concat(parts, ", ") .. " }"
end

---The path as Lua source that returns its options. An ease that is a function becomes a list.
---@return string
function Path:serialize()
    local options = self.options
    options.duration = self.duration ~= self.span and self.duration or nil
    return "return " .. describe(options, { "speed", "duration", "loop", "ease", "fov" }) .. "\n"
end

---Writes the path's source to a file in the save folder.
---@param name string
function Path:save(name)
    assert(engine.filesystem.write(name, self:serialize()))
end

return Path
