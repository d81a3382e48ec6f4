-- An engine that runs beside the test, headless or in a window on a virtual display of its own.
-- Declare it <close>, so that it and its display end with the test.
--
--     local game <close> = process.inWindow({ folder })
--     game:send("key space")
--     game:waitFor("jumped")

local support = require("tests.support")
local quote = support.quote
local process = {}

local PATIENCE = 60 -- seconds

local Process = {}
Process.__index = Process

function process.waitUntil(condition, describe)
    local deadline = engine.timer.getTime() + PATIENCE
    repeat
        local result = condition()
        if result then
            return result
        end
        engine.timer.sleep(0.01)
    until engine.timer.getTime() > deadline
    error("waited in vain for " .. describe(), 2)
end

local function numberIn(path)
    return support.exists(path) and support.read(path):match("(%d+)\n")
end

local function waitForNumber(path)
    return process.waitUntil(function() return numberIn(path) end, function() return path end)
end

-- Leaves the id, the output and at last the exit status in files that start with the result.
local function spawn(command)
    local stem = support.tempPath("process")
    support.write(stem .. ".log", "")
    support.shell(("(%s >>%s 2>&1 & echo $! >%s; wait $!; echo $? >%s) >/dev/null 2>&1 &"):format(
        command, quote(stem .. ".log"), quote(stem .. ".pid"), quote(stem .. ".status")))
    waitForNumber(stem .. ".pid")
    return stem
end

local function signal(stem, name)
    if not numberIn(stem .. ".status") then
        support.shell(("kill -%s %s 2>&1"):format(name, numberIn(stem .. ".pid")))
    end
end

function process.start(arguments)
    return setmetatable({ stem = spawn(support.command(arguments)), seen = 1 }, Process)
end

-- Options: a keyboard `layout`, a window `manager`, and shell text that sets `variables`.
function process.inWindow(arguments, options)
    options = options or {}
    local self <const> = setmetatable({ environment = "env ", seen = 1 }, Process)
    if not support.isWindows then -- Wine keeps to the display that make test-windows gave it
        local number = support.tempPath("display")
        self.server = spawn("Xvfb -displayfd 3 -screen 0 1024x768x24 -noreset 3>" .. quote(number))
        self.environment = ("env -u WAYLAND_DISPLAY DISPLAY=:%s "):format(waitForNumber(number))
    end
    if options.layout then
        self:send("key Shift_L") -- the keyboard that xdotool types on must be in use first
        self:run("setxkbmap " .. options.layout)
    end
    if options.manager then -- it ends with the display
        spawn(self.environment .. "openbox")
        process.waitUntil(function() return self:run("wmctrl -m"):find("Openbox") end,
            function() return "a window manager" end)
    end
    local variables = (options.variables or "") .. " "
    self.stem = spawn(self.environment .. variables .. support.command(arguments))
    local found, failure = pcall(process.waitUntil, function()
        self.window = self:send("search --onlyvisible --pid " .. numberIn(self.stem .. ".pid"))
        self.window = self.window:match("^%d+")
        return self.window or assert(not numberIn(self.stem .. ".status"), self:output()) and nil
    end, function() return "a window" end)
    if not found then
        self:__close()
        error(failure, 0)
    end
    self:send("windowfocus --sync WINDOW")
    return self
end

function Process:output()
    return support.read(self.stem .. ".log")
end

-- Waits for a pattern in what follows the last match, and returns its captures.
function Process:waitFor(pattern)
    local found = process.waitUntil(function()
        local ended = numberIn(self.stem .. ".status")
        local match = { self:output():find(pattern, self.seen) }
        return match[1] and match or assert(not ended, "it ended:\n" .. self:output()) and nil
    end, function() return ("'%s' in:\n%s"):format(pattern, self:output():sub(-2000)) end)
    self.seen = found[2] + 1
    return table.unpack(found, 3)
end

-- Runs a program on the display, with WINDOW standing for the engine's.
function Process:run(command)
    command = command:gsub("WINDOW", self.window or "")
    return (support.shell(self.environment .. command .. " 2>&1"))
end

function Process:send(commands)
    return self:run("xdotool " .. commands)
end

-- A picture of the window as the display has it. Returns its path.
function Process:photograph()
    local path = support.tempPath("window.png")
    support.shell(self.environment .. "import -window " .. self.window .. " PNG24:" .. quote(path))
    return path
end

local closer

function Process:clickClose()
    if not closer then
        closer = quote(support.tempPath("close_window"))
        support.shell("cc tests/support/close_window.c -lX11 -o " .. closer)
    end
    support.shell(self.environment .. closer .. " " .. self.window)
end

function Process:signal(name)
    signal(self.stem, name)
end

-- Waits for the end, and returns the exit status.
function Process:status()
    return tonumber(waitForNumber(self.stem .. ".status"))
end

function Process:__close()
    self:signal("KILL")
    self:status()
    if self.server then
        signal(self.server, "TERM")
        waitForNumber(self.server .. ".status")
    end
end

return process
