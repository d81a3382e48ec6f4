-- The engine's own keys, and what it draws over the game: the error screen, the console and the
-- overlay, which are in lib/ui/. The last two are loaded when first opened.

local host, code = ...
---@cast host engine.Host
local interface = {}

local LARGEST_ICON = 256

local errorScreen, screen -- the module, and the screen that is up
local console, overlay = {}, {}
local hasInput, mouseWasRelative = false, false

local INPUT = {}
for name in ("keypressed textinput mousemoved mousepressed wheelmoved"):gmatch("%a+") do
    INPUT[name] = true
end

---Frees the mouse, and hides held keys from the game, while the engine has the input.
local function settleInput()
    local had = hasInput
    hasInput = screen ~= nil or console.open == true
    host.hideInput(hasInput)
    if hasInput and not had then
        mouseWasRelative = engine.mouse.getRelativeMode()
    end
    if hasInput ~= had then
        engine.mouse.setRelativeMode(mouseWasRelative and not hasInput)
    end
end

---@param path string
local function showIcon(path)
    local picture <close> = engine.graphics.newImage(path)
    local width, height = picture:getDimensions()
    local factor = math.ceil(math.max(width, height) / LARGEST_ICON)
    local icon <close> = picture:shrink(math.min(factor, width, height, 16))
    host.setIcon(icon)
end

---Gives the window the game's icon.png, or failing that the engine's.
function interface.showIcon()
    if engine.window.isOpen() and not pcall(showIcon, "icon.png") then
        pcall(showIcon, "scripts/lib/host/icon.png")
    end
end

---Loads the error screen before the game can break what that needs.
function interface.prepare()
    errorScreen = errorScreen or engine.window.isOpen() and require("lib.ui.error_screen")
end

---@param message string
---@param traceback string
function interface.showError(message, traceback)
    screen = errorScreen.new(code.describe(message, traceback))
    settleInput()
end

function interface.clearError()
    screen = nil
    settleInput()
end

---@param kind string
---@param extension string
---@return string
local function captureName(kind, extension)
    local stem, number = kind .. os.date("-%Y%m%d-%H%M%S"), 1
    local name = stem .. extension
    while engine.filesystem.getInfo(name) do
        number = number + 1
        name = stem .. "-" .. number .. extension
    end
    return name
end

local KEYS = {
    ["`"] = function()
        console = console.toggle and console or require("lib.ui.console")
        console.showPrinted(host.printed)
        console.toggle()
    end,
    f1 = function()
        overlay = overlay.toggle and overlay or require("lib.ui.overlay")
        overlay.toggle()
    end,
    f10 = function()
        host.toggleClip(captureName("clip", ".gif"))
    end,
    f11 = function()
        engine.window.setFullscreen(not engine.window.getFullscreen())
    end,
    f12 = function()
        host.takeScreenshot(captureName("screenshot", ".png"))
    end,
}

local swallowText = false -- the console's key also types a character

---@param key string
---@param scancode string
---@param isRepeat boolean
---@return boolean taken
local function pressKey(key, scancode, isRepeat)
    local action = KEYS[scancode]
    if key == "escape" and hasInput then
        action = console.open and KEYS["`"] or engine.event.quit
    end
    swallowText = scancode == "`"
    if action and not isRepeat then
        action()
    end
    return action ~= nil
end

---@param name string
---@return boolean taken Whether the event is not for the game.
function interface.event(name, ...)
    local taken = name == "keypressed" and pressKey(...) or name == "textinput" and swallowText
    if not taken and INPUT[name] and hasInput then
        taken = true
        if console.open and console[name] then
            console[name](...)
        elseif not console.open and screen[name] then
            screen[name](screen, ...)
        end
    end
    settleInput()
    return taken
end

---@return boolean drew
function interface.draw()
    if screen then
        screen:draw()
    end
    if overlay.open then
        overlay.record(engine.timer.getDelta(), host.getTimes())
        overlay.draw()
    end
    if console.open then
        console.draw()
    end
    return screen ~= nil or overlay.open or console.open
end

return interface
