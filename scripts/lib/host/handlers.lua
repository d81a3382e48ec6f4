-- What the frame loop calls, and the parts of the API that follow from it: engine.keep,
-- engine.event, and the timer's steps. A reload runs in the same Lua state, so that kept tables
-- stay as they are even when the new code fails.

local host, launch, code, interface = ...
---@cast host engine.Host
---@cast launch engine.Launch
local handlers = {}

local running = false -- the game has loaded, and has not failed since
local starts = 0
local steps = {}
local kept = {}
local quitStatus, handover, wantsReload
local delta, averageDelta = 0, 0
-- A game that has failed still gets to save as it quits. One that failed to load has nothing to
-- save but its defaults, so this is the callback of the last one that did load.
local hasLoaded, lastQuit = false, nil

---@param name string
---@return any
local function callGame(name, ...)
    local callback = running and rawget(engine, name)
    if not callback then
        return nil
    elseif type(callback) ~= "function" then
        error(("engine.%s must be a function, not a %s"):format(name, type(callback)), 0)
    end
    local result = callback(...) -- not a tail call, so that the traceback is whole
    return result
end

local function stopGame()
    if hasLoaded then
        lastQuit = rawget(engine, "quit")
    end
    running, hasLoaded, wantsReload = false, false, false
end

---An error in the callback must not bring it round again.
---@return any refused
local function callQuit()
    local callback, wasLoaded = lastQuit, hasLoaded
    hasLoaded, lastQuit = false, nil
    if not running then
        return type(callback) == "function" and callback() and false
    end
    local refused = callGame("quit")
    hasLoaded = wasLoaded
    return refused
end

function engine.keep(name, create)
    if type(name) ~= "string" or type(create) ~= "function" then
        error("engine.keep takes a name, and a function that makes the first value", 2)
    end
    if kept[name] == nil then
        kept[name] = create()
    end
    return kept[name]
end

function engine.getVersion()
    local major, minor, revision = host.version:match("(%d+)%.(%d+)%.(%d+)")
    return tonumber(major), tonumber(minor), tonumber(revision)
end

function engine.event.quit(status)
    status = status or 0
    if math.type(status) == nil or status % 1 ~= 0 or status < 0 or status > 255 then
        error("the exit status must be a whole number from 0 to 255", 2)
    end
    quitStatus = status
end

function engine.event.switch(path, args)
    if type(path) ~= "string" or args ~= nil and type(args) ~= "table" then
        error("engine.event.switch takes a path, and a list of strings", 2)
    end
    local getInfo = engine.filesystem.getInfo
    if not (getInfo(path) or getInfo("scripts/" .. path)) then
        error(path .. ": no such file", 2)
    end
    handover = launch.handOver(path, args or {})
end

function engine.event.reload()
    wantsReload = true
end

engine.event.setFrameLimit = host.setFrameLimit

function engine.event.isRecordingGif()
    return host.gif ~= nil
end

function engine.timer.getDelta()
    return delta
end

function engine.timer.getAverageDelta()
    return averageDelta
end

function engine.timer.getFPS()
    return averageDelta > 0 and math.floor(1 / averageDelta + 0.5) or 0
end

-- The API as it was before any game, so that a mod's wrappers do not pile up with each reload.
local pristine = {}

---@param module table
local function remember(module)
    pristine[module] = {}
    for name, value in pairs(module) do
        pristine[module][name] = value
        if type(value) == "table" then
            remember(value)
        end
    end
end

remember(engine)

local function forgetGame()
    for module, members in pairs(pristine) do
        for name in pairs(module) do
            rawset(module, name, nil)
        end
        for name, value in pairs(members) do
            rawset(module, name, value)
        end
    end
    code.forgetModules()
    engine.graphics.reset()
    engine.graphics.setLighting(nil)
    collectgarbage()
end

local function runScript()
    if launch.failure then
        error(launch.failure, 0)
    end
    code.loadScript(launch.script, launch.name)(table.unpack(launch.args))
end

local function queueMods()
    for index, chunk in ipairs(code.loadMods()) do
        table.insert(steps, index, chunk)
    end
end

local function callLoad()
    running = true
    callGame("load", { table.unpack(launch.args) })
    hasLoaded = true
end

function handlers.restart()
    stopGame()
    starts = starts + 1
    steps = { interface.prepare, runScript, queueMods, callLoad }
    interface.clearError()
    if starts > 1 then
        forgetGame()
    else
        engine.window.setTitle(launch.title)
        interface.showIcon()
    end
end

---@return boolean more
function handlers.loadStep()
    table.remove(steps, 1)()
    return #steps > 0
end

---@param message string
---@param traceback string
function handlers.failed(message, traceback)
    stopGame()
    quitStatus, handover = nil, nil
    interface.showError(message, traceback)
end

---@param name string
function handlers.event(name, ...)
    if interface.event(name, ...) then
        return
    elseif name == "resize" then
        if not engine.window.getResolution() then
            callGame(name, ...)
        end
    elseif name == "joystickadded" then
        callGame(name, (...))
    elseif name ~= "keypressed" or not select(3, ...) or engine.keyboard.hasKeyRepeat() then
        callGame(name, ...)
    end
end

---Acts on a quit or a switch, between frames.
---@return boolean? reload
function handlers.settle()
    local status, nextScript = quitStatus, handover
    if not status and not nextScript then
        return wantsReload
    end
    local refused = callQuit()
    quitStatus, handover = nil, nil
    if nextScript then
        host.restart(nextScript)
    elseif not refused and launch.fromLauncher then
        host.restart(launch.handOver("", {}))
    elseif not refused then
        host.exit(status)
    end
end

---The run is over, whatever the game says.
function handlers.leave()
    callQuit()
    host.exit(quitStatus or 0)
end

---@param dt number
function handlers.update(dt)
    delta = dt
    averageDelta = averageDelta > 0 and averageDelta + (dt - averageDelta) / 30 or dt
    callGame("update", dt)
end

function handlers.draw()
    callGame("draw")
end

handlers.drawInterface = interface.draw
handlers.outOfMemory = host.raiseOutOfMemory
return handlers
