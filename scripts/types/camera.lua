---@meta
-- The camera that walls, meshes and billboards share.

---@class engine.CameraOptions
---@field position? number[] x, y, z; z is up. The default is the origin.
---@field yaw? number 0 looks along +x, and it grows to the left.
---@field pitch? number Above 0 looks up.
---@field roll? number Above 0 lowers the right side of the head.
---@field shear? boolean Doom's look: pitch moves the horizon, up to 80 degrees, and verticals stay upright.
---@field target? number[] A point to look at, in place of yaw and pitch.
---@field up? number[] Which way is up. The default is {0, 0, 1}.
---@field fov? number The angle across the view. The default is pi / 2. Pixels are square.
---@field near? number Nothing nearer is drawn. The default is too close to notice.
---@field orthographic? number Draws without perspective, this many units across.
---@field viewport? number[] x, y, width, height of the rectangle to draw in. The default is the whole target.

---Sets the camera for the 3D drawing that follows. The table is read at once and may be reused.
---@param options engine.CameraOptions
function engine.graphics.setCamera(options) end

---Gives the camera's position, direction and field of view.
---@return number x
---@return number y
---@return number z
---@return number yaw
---@return number pitch
---@return number fov
---@return number roll
---@return boolean shear
function engine.graphics.getCamera() end

---Finds a point of the world on the screen. It returns nothing for a point behind the camera.
---@param x number
---@param y number
---@param z number
---@return number? screenX
---@return number? screenY
---@return number? depth The distance along the view.
function engine.graphics.project(x, y, z) end

---Gives the ray through a point of the screen. Its direction advances one unit along the view.
---@param screenX number
---@param screenY number
---@return number x
---@return number y
---@return number z
---@return number dx
---@return number dy
---@return number dz
function engine.graphics.getRay(screenX, screenY) end

---Empties the depth buffer inside the scissor, so that what follows is drawn over the scene.
function engine.graphics.clearDepth() end

---Draws a sky behind all that is drawn in 3D, before it or after. No lighting touches it, and the
---current colour tints it. A panorama has +x in its middle, and runs from straight up to straight down.
---@param sky engine.Image|engine.Image[] A panorama, or six faces towards +x, -x, +y, -y, +z and -z.
function engine.graphics.skybox(sky) end
