-- A binding names one thing that a player can press: a scancode ("w"), a mouse button ("mouse:1"),
-- a gamepad's button ("pad:a"), or one way of its axis ("pad:leftx-", "pad:triggerright+").
local bindings = {}

local DEAD_ZONE = 0.2
local PRESSED, LET_GO = 0.6, 0.4 -- apart, so that a trembling stick presses once

-- What a player is shown, for every binding but the keys.
local LABELS = { ["pad:triggerleft+"] = "Left trigger", ["pad:triggerright+"] = "Right trigger" }
for button, label in pairs({
    a = "Pad A", b = "Pad B", x = "Pad X", y = "Pad Y", back = "Back", guide = "Guide",
    start = "Start", leftstick = "L stick press", rightstick = "R stick press",
    leftshoulder = "Left bumper", rightshoulder = "Right bumper", dpup = "D-pad up",
    dpdown = "D-pad down", dpleft = "D-pad left", dpright = "D-pad right",
}) do
    LABELS["pad:" .. button] = label
end
for stick, label in pairs({ left = "L stick ", right = "R stick " }) do
    for way, word in pairs({ ["x-"] = "left", ["x+"] = "right", ["y-"] = "up", ["y+"] = "down" }) do
        LABELS["pad:" .. stick .. way] = label .. word
    end
end
for button, label in ipairs({ "Left", "Right", "Middle", "Back", "Forward" }) do
    LABELS["mouse:" .. button] = label .. " click"
end

---@param binding any
---@return boolean
function bindings.isValid(binding)
    if type(binding) ~= "string" then return false end
    return LABELS[binding] ~= nil or (pcall(engine.keyboard.isScancodeDown, binding))
end

---@param binding string
---@return boolean
function bindings.isGamepad(binding) return binding:find("^pad:") ~= nil end

---@param binding string
---@return string
function bindings.label(binding) return LABELS[binding] or (binding:gsub("^%l", string.upper)) end

---How far it is pressed, from 0 to 1.
---@param binding string
---@return number
function bindings.read(binding)
    if not LABELS[binding] then return engine.keyboard.isScancodeDown(binding) and 1 or 0 end
    local device, name, sign = binding:match("^(%a+):(%w+)(.?)$")
    if device == "mouse" then
        return engine.mouse.isDown(tonumber(name) --[[@as integer]]) and 1 or 0
    end
    if engine.joystick.getJoystickCount() == 0 then return 0 end
    local most = 0.0
    for _, pad in ipairs(engine.joystick.getJoysticks()) do
        if sign == "" then
            most = pad:isGamepadDown(name) and 1 or most
        else
            local value = pad:getGamepadAxis(name) * (sign == "-" and -1 or 1)
            most = math.max(most, (value - DEAD_ZONE) / (1 - DEAD_ZONE))
        end
    end
    return most
end

---Puts a function before one of the engine's callbacks, which is skipped if it returns true.
---@param name string
---@param handler fun(...): boolean?
function bindings.intercept(name, handler)
    local callback = rawget(engine, name)
    engine[name] = function(...)
        if not handler(...) and callback then callback(...) end
    end
end

---Tells a function of each press, before the game's callbacks. If it returns true, they miss it.
---@param onPress fun(binding: string, x: number?, y: number?): boolean? A click has its place.
function bindings.listen(onPress)
    local tilted = {}
    local function tilt(pad, binding, value)
        local key = pad:getID() .. binding
        local was = tilted[key]
        tilted[key] = value > (was and LET_GO or PRESSED)
        return tilted[key] and not was and onPress(binding)
    end
    bindings.intercept("keypressed", function(_, scancode, isRepeat)
        return not isRepeat and onPress(scancode)
    end)
    bindings.intercept("mousepressed", function(x, y, button)
        return onPress("mouse:" .. button, x, y)
    end)
    bindings.intercept("gamepadpressed", function(_, button) return onPress("pad:" .. button) end)
    bindings.intercept("gamepadaxis", function(pad, axis, value)
        local taken = tilt(pad, "pad:" .. axis .. "+", value)
        return tilt(pad, "pad:" .. axis .. "-", -value) or taken
    end)
end

return bindings
