---@meta
-- The keyboard, the mouse and gamepads. Keys have LÖVE's names: "a", "1", "space", "return",
-- "escape", "left", "lshift", "f5", "kp+". A wrong name is an error that suggests the nearest.

engine.keyboard = {}
engine.mouse = {}
engine.joystick = {}

---Tells whether any of these keys, named by the user's layout, is held. In a layout for another
---alphabet, such as Russian, keys have their US names.
---@param key string
---@param ... string
---@return boolean
function engine.keyboard.isDown(key, ...) end

---Tells whether any of these places is held. "w" is where a US keyboard has W, in every layout.
---@param scancode string
---@param ... string
---@return boolean
function engine.keyboard.isScancodeDown(scancode, ...) end

---Makes a held key call `engine.keypressed` again and again. It is off at first.
---@param enable boolean
function engine.keyboard.setKeyRepeat(enable) end

---Tells whether keys repeat.
---@return boolean
function engine.keyboard.hasKeyRepeat() end

---Gives the pointer's place, in the screen's pixels.
---@return number x
---@return number y
function engine.mouse.getPosition() end

---Gives the pointer's x.
---@return number
function engine.mouse.getX() end

---Gives the pointer's y.
---@return number
function engine.mouse.getY() end

---Tells whether any of these buttons is held: 1 is the left one, 2 the right, and 3 the middle.
---@param button integer
---@param ... integer
---@return boolean
function engine.mouse.isDown(button, ...) end

---Hides and holds the pointer, so that `engine.mousemoved` reports motion without end.
---@param enable boolean
function engine.mouse.setRelativeMode(enable) end

---Tells whether the pointer is held.
---@return boolean
function engine.mouse.getRelativeMode() end

---Shows or hides the pointer.
---@param visible boolean
function engine.mouse.setVisible(visible) end

---Tells whether the pointer is shown.
---@return boolean
function engine.mouse.isVisible() end

---@alias engine.GamepadButton "a"|"b"|"x"|"y"|"back"|"guide"|"start"|"leftstick"|"rightstick"|"leftshoulder"|"rightshoulder"|"dpup"|"dpdown"|"dpleft"|"dpright"

---@alias engine.GamepadAxis "leftx"|"lefty"|"rightx"|"righty"|"triggerleft"|"triggerright"

---A gamepad. Once unplugged it reads as idle. After a release, the next event or list has a new one.
---@class engine.Joystick: engine.Object
local Joystick = {}

---Gives a new list of the gamepads that are plugged in, at most 8.
---@return engine.Joystick[]
function engine.joystick.getJoysticks() end

---Counts the gamepads that are plugged in.
---@return integer
function engine.joystick.getJoystickCount() end

---Gives a number that no other gamepad has had in this run.
---@return integer
function Joystick:getID() end

---Gives the product's name.
---@return string
function Joystick:getName() end

---Tells whether it is still plugged in.
---@return boolean
function Joystick:isConnected() end

---The same as isConnected: devices that are not gamepads are not reported.
---@return boolean
function Joystick:isGamepad() end

---Tells whether any of these buttons is held.
---@param button engine.GamepadButton
---@param ... engine.GamepadButton
---@return boolean
function Joystick:isGamepadDown(button, ...) end

---Gives a stick's position, -1 to 1, or a trigger's, 0 to 1.
---@param axis engine.GamepadAxis
---@return number
function Joystick:getGamepadAxis(axis) end
