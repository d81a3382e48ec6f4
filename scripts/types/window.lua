---@meta
-- The window. Headless, sizes still apply to the screen and the other settings are only remembered.

engine.window = {}

---@class engine.WindowOptions
---@field fullscreen? boolean Left out, it stays as it is. In full screen the size is not used.
---@field resizable? boolean The default is true.
---@field paced? boolean With false, frames do not wait for the display's rate.
---@field vsync? any Ignored: `paced` decides.

---Sets the window's size, at once. The user's --size overrides it.
---@param width integer
---@param height integer
---@param options? engine.WindowOptions
---@return boolean done Always true, as a failure is an error.
function engine.window.setMode(width, height, options) end

---Gives the window's size in pixels.
---@return integer width
---@return integer height
function engine.window.getMode() end

---Gives the size of the desktop that the window is on, or headless the window's own.
---@return integer width
---@return integer height
function engine.window.getDesktopDimensions() end

---Fixes the screen's size, whatever the window's. The frame is shown enlarged by a whole number,
---and screenshots have the fixed size. With no arguments the screen follows the window again. The
---user's --resolution overrides it.
---@param width? integer
---@param height? integer
function engine.window.setResolution(width, height) end

---Gives the fixed resolution, or nothing.
---@return integer? width
---@return integer? height
function engine.window.getResolution() end

---Fills the desktop, or stops doing so.
---@param fullscreen boolean
function engine.window.setFullscreen(fullscreen) end

---Tells whether the window fills the desktop.
---@return boolean
function engine.window.getFullscreen() end

---Sets the title.
---@param title string
function engine.window.setTitle(title) end

---Gives the title.
---@return string
function engine.window.getTitle() end

---Tells whether the window has the keyboard.
---@return boolean
function engine.window.hasFocus() end

---Tells whether there is a window: false when headless.
---@return boolean
function engine.window.isOpen() end
