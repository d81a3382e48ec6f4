-- Timers, tweens and a fixed time step. They run on the time that they are given, so they pause
-- with the game and replay exactly.
local check = require("lib.check")
local easing = require("lib.timer.easing")
local timer = {}

---@class timer.Job
---@field package elapsed number
---@field package advance fun(job: timer.Job): boolean Tells whether the job is over.
---@field package over? boolean

---@class timer.Timer
---@field package jobs timer.Job[]
local Timer = {}
Timer.__index = Timer

local SLACK = 1e-9 -- sixty steps of 1/60 make a second, whichever way the sum rounds

---@return timer.Timer
function timer.new() return setmetatable({ jobs = {} }, Timer) end

local function demand(holds, message)
    if not holds then error(message, 3) end
end

local function isTime(seconds) return type(seconds) == "number" and seconds >= 0 end

local function add(self, advance)
    local job = { elapsed = 0, advance = advance }
    self.jobs[#self.jobs + 1] = job
    return job
end

---Calls a function once, after a delay.
---@param seconds number
---@param callback fun()
---@return timer.Job
function Timer:after(seconds, callback)
    demand(isTime(seconds) and type(callback) == "function", "after takes seconds and a function")
    return add(self, function(job)
        if job.elapsed + SLACK < seconds then return false end
        job.over = true
        callback()
        return true
    end)
end

---Calls a function again and again, without drift, until it returns false.
---@param seconds number
---@param callback fun(): boolean?
---@return timer.Job
function Timer:every(seconds, callback)
    demand(isTime(seconds) and seconds > 0, "every takes a period above 0")
    demand(type(callback) == "function", "every takes a period and a function")
    return add(self, function(job)
        while not job.over and job.elapsed + SLACK >= seconds do
            job.elapsed = job.elapsed - seconds
            if callback() == false then return true end
        end
        return false
    end)
end

---Moves numbers in a table from their present values to those of `goals`.
---@param seconds number
---@param subject table
---@param goals table<any, number>
---@param ease? string|fun(t: number): number A name in lib/timer/easing.lua; "linear" by default.
---@param onEnd? fun()
---@return timer.Job
function Timer:tween(seconds, subject, goals, ease, onEnd)
    demand(isTime(seconds) and type(subject) == "table" and type(goals) == "table",
        "tween takes seconds, a table and its goals")
    local curve = type(ease) == "function" and ease or easing[ease or "linear"]
    demand(curve, ("unknown easing '%s'"):format(ease))
    if onEnd then check.kind(onEnd, "function", "onEnd") end
    local starts, ends = {}, {}
    for key, goal in pairs(goals) do
        demand(type(subject[key]) == "number" and type(goal) == "number",
            ("'%s' and its goal must be numbers"):format(key))
        starts[key], ends[key] = subject[key], goal
    end
    return add(self, function(job)
        local over = job.elapsed + SLACK >= seconds
        local part = over and 1 or curve(job.elapsed / seconds)
        for key, goal in pairs(ends) do
            subject[key] = over and goal or starts[key] + (goal - starts[key]) * part
        end
        if over and onEnd then onEnd() end
        return over
    end)
end

---Drops a job. It is safe at any time, in a callback too.
---@param job timer.Job
function Timer:cancel(job)
    check.kind(job, "table", "the job")
    job.over = true
end

---Drops every job.
function Timer:clear()
    for _, job in ipairs(self.jobs) do
        job.over = true
    end
end

---Advances the jobs, oldest first. One that a callback adds starts with the next update.
---@param dt number
function Timer:update(dt)
    check.kind(dt, "number", "dt")
    local jobs, kept = self.jobs, 0
    for index = 1, #jobs do
        local job = jobs[index]
        job.elapsed = job.elapsed + dt
        job.over = job.over or job.advance(job) or job.over
    end
    for index = 1, #jobs do
        local job = jobs[index]
        jobs[index] = nil
        if not job.over then
            kept = kept + 1
            jobs[kept] = job
        end
    end
end

---Makes a function of `dt` that calls `step` as often as it is due. That function returns how far
---the time is into the next step, from 0 to 1, for drawing between two states.
---@param seconds number
---@param step fun(dt: number)
---@return fun(dt: number): number
function timer.fixedStep(seconds, step)
    demand(isTime(seconds) and seconds > 0 and type(step) == "function",
        "a fixed step takes a time above 0 and a function")
    local owed = 0
    return function(dt)
        check.kind(dt, "number", "dt")
        owed = owed + dt
        while owed + SLACK >= seconds do
            owed = owed - seconds
            step(seconds)
        end
        return math.max(0, owed / seconds)
    end
end

return timer
