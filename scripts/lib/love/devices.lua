-- Sources and joysticks, as tables round the engine's objects: LÖVE's have more methods, and
-- libraries replace some of them through getmetatable.

local SOURCE_METHODS = [[
    play pause stop isPlaying getDuration setVolume getVolume setLooping isLooping setPitch getPitch
    seek tell getType getChannelCount setPosition getPosition setAttenuationDistances
    getAttenuationDistances release type
]]
local JOYSTICK_METHODS = "getID getName isConnected isGamepad isGamepadDown getGamepadAxis"

-- A gamepad's controls in SDL's order, which gives them their numbers.
local AXES = { "leftx", "lefty", "rightx", "righty", "triggerleft", "triggerright" }
local BUTTONS = {
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder",
    "rightshoulder", "dpup", "dpdown", "dpleft", "dpright",
}

---@param name string
---@param methods string
---@return table
local function newClass(name, methods)
    local class = {}
    class.__index = class
    for method in methods:gmatch("%a+") do
        class[method] = function(self, ...) return self.object[method](self.object, ...) end
    end
    function class:typeOf(other) return other == name or other == "Object" end
    return class
end

local Source, Joystick = newClass("Source", SOURCE_METHODS), newClass("Joystick", JOYSTICK_METHODS)

local joysticks = {}

---@param gamepad engine.Joystick
---@return table
local function joystickOf(gamepad)
    joysticks[gamepad] = joysticks[gamepad] or setmetatable({ object = gamepad }, Joystick)
    return joysticks[gamepad]
end

local sources = setmetatable({}, { __mode = "k" })

---@param object engine.Source
---@return table
local function newSource(object)
    local source = setmetatable({ object = object }, Source)
    sources[source] = true
    return source
end

local function listPlaying()
    local list = {}
    for source in pairs(sources) do
        local usable, isPlaying = pcall(source.isPlaying, source) -- it may have been released
        list[#list + 1] = usable and isPlaying and source or nil
    end
    return list
end

function Source:clone() return newSource(self.object:clone()) end
function Joystick:getAxisCount() return #AXES end
function Joystick:getButtonCount() return #BUTTONS end
function Joystick:getHatCount() return 1 end
function Joystick:isVibrationSupported() return false end
function Joystick:setVibration() return false end
function Joystick:getAxis(axis) return AXES[axis] and self:getGamepadAxis(AXES[axis]) or 0 end

function Joystick:getAxes()
    local values = {}
    for axis in ipairs(AXES) do
        values[axis] = self:getAxis(axis)
    end
    return table.unpack(values)
end

function Joystick:isDown(...)
    for _, button in ipairs({ ... }) do
        if BUTTONS[button] and self:isGamepadDown(BUTTONS[button]) then
            return true
        end
    end
    return false
end

function Joystick:getHat()
    local function held(button, letter) return self:isGamepadDown(button) and letter end
    local hat = (held("dpleft", "l") or held("dpright", "r") or "")
        .. (held("dpup", "u") or held("dpdown", "d") or "")
    return hat == "" and "c" or hat
end

---@param love table
return function(love)
    function love.audio.newSource(...)
        return newSource(engine.audio.newSource(...))
    end

    for _, action in ipairs({ "play", "pause", "stop" }) do
        love.audio[action] = function(...)
            if select("#", ...) == 0 then
                local paused = action == "pause" and listPlaying() or nil
                engine.audio[action]()
                return paused
            end
            for _, source in ipairs(getmetatable((...)) and { ... } or ...) do
                engine.audio[action](source.object or source)
            end
            return true
        end
    end

    function love.joystick.getJoysticks()
        local list = {}
        for index, gamepad in ipairs(engine.joystick.getJoysticks()) do
            list[index] = joystickOf(gamepad)
        end
        return list
    end

    for _, name in ipairs({ "joystickadded", "joystickremoved" }) do
        local send = engine[name]
        engine[name] = function(gamepad) send(joystickOf(gamepad)) end
    end

    -- Each of these is a joystick's event too, with the control's number.
    for event, controls in pairs({ pressed = BUTTONS, released = BUTTONS, axis = AXES }) do
        local send = engine["gamepad" .. event]
        engine["gamepad" .. event] = function(gamepad, control, value)
            for number, name in ipairs(controls) do
                if name == control then
                    love.event.push("joystick" .. event, joystickOf(gamepad), number, value)
                end
            end
            send(joystickOf(gamepad), control, value)
        end
    end
end
