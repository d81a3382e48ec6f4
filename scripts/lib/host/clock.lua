-- Passes each reading of a real clock through the recording, so that a game that is seeded or timed
-- by one replays. The desktop's size goes the same way.

---@type engine.Host
local host = ...
local pass = host.passClock
local getTime, clock, time, date = engine.timer.getTime, os.clock, os.time, os.date
local randomseed = math.randomseed

---@return integer
local function now()
    return math.floor(pass(time()))
end

function engine.timer.getTime()
    return pass(getTime())
end

local getDesktopDimensions = engine.window.getDesktopDimensions

function engine.window.getDesktopDimensions()
    local width, height = getDesktopDimensions()
    return math.floor(pass(width)), math.floor(pass(height))
end

-- luacheck: globals os.clock os.time os.date math.randomseed

function os.clock()
    return pass(clock())
end

function os.time(moment)
    return moment == nil and now() or time(moment)
end

function os.date(format, moment)
    return date(format, moment == nil and now() or moment)
end

-- With no seed, Lua would read the clock itself.
function math.randomseed(...)
    if select("#", ...) == 0 then
        return randomseed(now(), math.floor(pass(clock()) * 1e6))
    end
    return randomseed(...)
end
