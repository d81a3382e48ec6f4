---@meta
-- The global `engine`, and the callbacks that a game defines in it.

engine = {}
engine.graphics = {}

---What every object of the engine has, but for matrices and vectors.
---Using a released object is an error.
---@class engine.Object
local Object = {}

---Lets go of the object now, without waiting for the garbage collector; a `<close>` variable does
---too. What still uses it, such as a world with its texture or a frame being drawn, keeps it.
---@return boolean released False if it was released before.
function Object:release() end

---Gives the name of the object's type, such as "Image".
---@return string
function Object:type() end

---Keeps a value across live reloads. The first call with a name runs `create`; every later one
---returns the same value. Keep plain data: a kept function would go on running the old code.
---@generic T
---@param name string
---@param create fun(): T
---@return T
function engine.keep(name, create) end

---Gives the engine's version.
---@return integer major
---@return integer minor
---@return integer revision
function engine.getVersion() end

---Called after the script's top level and the mods' scripts have run, and again on each reload.
---@type fun(args: string[])?
engine.load = nil

---Called once a frame, with the seconds since the last one: at most 0.25, and 1/60 when headless.
---@type fun(dt: number)?
engine.update = nil

---Called once a frame, after the screen has been cleared to the background colour.
---It is left out while the window is minimised, unless the run is recorded or captured.
---@type fun()?
engine.draw = nil

---Called before the script ends. Returning true cancels an `engine.event.quit`; nothing cancels
---the window's close button or Ctrl-C.
---@type (fun(): boolean?)?
engine.quit = nil

---Called when the screen has a new size, in pixels. A fixed resolution never has.
---@type fun(width: integer, height: integer)?
engine.resize = nil

---Called when the window gains or loses the keyboard. On a loss, no key is left held.
---@type fun(focused: boolean)?
engine.focus = nil

---Called when a key goes down. `key` follows the user's layout; `scancode` names the place.
---@type fun(key: string, scancode: string, isRepeat: boolean)?
engine.keypressed = nil

---Called when a key comes up.
---@type fun(key: string, scancode: string)?
engine.keyreleased = nil

---Called with the text that was typed, in UTF-8.
---@type fun(text: string)?
engine.textinput = nil

---Called when the mouse moves. Positions are in the screen's pixels.
---@type fun(x: number, y: number, dx: number, dy: number, isTouch: boolean)?
engine.mousemoved = nil

---Called when a button goes down: 1 is the left one, 2 the right, and 3 the middle.
---@type fun(x: number, y: number, button: integer, isTouch: boolean, presses: integer)?
engine.mousepressed = nil

---Called when a button comes up.
---@type fun(x: number, y: number, button: integer, isTouch: boolean, presses: integer)?
engine.mousereleased = nil

---Called when the wheel turns. `y` is above 0 for a turn away from the user.
---@type fun(x: number, y: number)?
engine.wheelmoved = nil

---Called when a file is dropped on the window. The script may then read that path.
---@type fun(path: string)?
engine.filedropped = nil

---Called when a folder is dropped on the window. The script may then read what is under it.
---@type fun(path: string)?
engine.directorydropped = nil

---Called when a gamepad is plugged in, and after each `load` for those that already are.
---@type fun(joystick: engine.Joystick)?
engine.joystickadded = nil

---Called when a gamepad is unplugged.
---@type fun(joystick: engine.Joystick)?
engine.joystickremoved = nil

---Called when a gamepad's button goes down.
---@type fun(joystick: engine.Joystick, button: engine.GamepadButton)?
engine.gamepadpressed = nil

---Called when a gamepad's button comes up.
---@type fun(joystick: engine.Joystick, button: engine.GamepadButton)?
engine.gamepadreleased = nil

---Called when a stick or a trigger moves.
---@type fun(joystick: engine.Joystick, axis: engine.GamepadAxis, value: number)?
engine.gamepadaxis = nil
