-- Plays a model's clips: one at a time, looped or once, fading from each to the next.
local check = require("lib.check")

---@class animator.PlayOptions
---@field fade? number Seconds that it takes over in. The default is 0.2, and 0 for the first clip.
---@field once? boolean It holds its last pose, and does not loop.
---@field speed? number The default is 1. Below 0 it plays backwards.
---@field time? number Where it starts, in seconds.
---@field onEnd? fun(animator: animator.Animator) Is called when a `once` clip ends.

---@class animator.Track
---@field clip string|integer
---@field time number
---@field speed number
---@field duration number
---@field once? boolean
---@field onEnd? fun(animator: animator.Animator)
---@field ended? boolean

---@class animator.Animator
---@field model engine.Model
---@field private track? animator.Track
---@field private fading? animator.Track The last one, while it still moves.
---@field private before? engine.Model The pose that it fades from.
---@field private fade number
---@field private fadeLeft number
local Animator = {}
Animator.__index = Animator

local DEFAULT_FADE = 0.2
local NO_OPTIONS = {}
local OPTIONS = { fade = DEFAULT_FADE, once = false, speed = 1, time = 0, onEnd = function() end }

local function pose(model, track, dt)
    track.time = track.time + dt * track.speed
    if track.once then track.time = math.min(math.max(track.time, 0), track.duration) end
    model:resetPose()
    model:animate(track.clip, track.time, 1, track.once)
end

---Starts a clip. Asking for the loop that is playing changes only its speed, so a game can ask on
---every frame.
---@param clip string|integer
---@param options? animator.PlayOptions
function Animator:play(clip, options)
    check.options(options, OPTIONS, "play option")
    options = options or NO_OPTIONS
    local once, speed = options.once, options.speed or 1
    if options.onEnd and not once then
        error("onEnd cannot take effect without once: a loop never ends", 2)
    end
    local last = self.track
    if last and last.clip == clip and not (once or last.once or options.time) then
        last.speed = speed
        return
    end
    local duration = self.model:getAnimationDuration(clip)
    self.track = {
        clip = clip, duration = duration, once = once, speed = speed, onEnd = options.onEnd,
        time = options.time or speed < 0 and duration or 0,
    }
    -- A fade that is cut short goes on from the pose that it had reached.
    self.fading = self.fadeLeft <= 0 and last or nil
    self.fade = options.fade or last and DEFAULT_FADE or 0
    self.fadeLeft = self.fade
    if self.fade > 0 then
        self.before = self.before or self.model:clone()
        self.before:copyPose(self.model)
    end
    self:pose(0)
end

---@private
---@param dt number
function Animator:pose(dt)
    pose(self.model, self.track, dt)
    self.fadeLeft = math.max(self.fadeLeft - dt, 0)
    if self.fadeLeft <= 0 then return end
    if self.fading then pose(self.before, self.fading, dt) end
    self.model:copyPose(self.before, math.min(self.fadeLeft / self.fade, 1))
end

---Moves time on, and poses the model. Turn its nodes after this.
---@param dt number
function Animator:update(dt)
    check.kind(dt, "number", "dt")
    local track = self.track
    if not track then return end
    self:pose(dt)
    local ending = track.speed < 0 and 0 or track.duration
    if track.once and not track.ended and track.time == ending then
        track.ended = true
        if track.onEnd then track.onEnd(self) end
    end
end

---Gives the clip that was last played, and the seconds into it.
---@return string|integer? clip
---@return number? time
function Animator:getClip()
    local track = self.track
    if not track then return nil end
    local loops = not track.once and track.duration > 0
    return track.clip, loops and track.time % track.duration or track.time
end

---Tells whether a `once` clip has reached its end.
---@return boolean
function Animator:isFinished()
    return self.track ~= nil and self.track.ended == true
end

local animator = {}

---@param model engine.Model One of its own: clone a model that others use.
---@return animator.Animator
function animator.new(model)
    check.kind(model, "Model", "the first argument")
    return setmetatable({ model = model, fade = 0, fadeLeft = 0 }, Animator)
end

return animator
