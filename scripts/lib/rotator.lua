-- A tumbling solid on a stage of its own, which the mouse can catch and turn. A script may put
-- several on one screen. x is right, y up and z towards the eye.
local framing = require("lib.viewer.framing")
local hud = require("lib.hud")

local g = engine.graphics

local EYE_DISTANCE = 7 -- in radii of the solid
local BOUNCE_REACH = 1.5 -- how far a bounce of 1 brings the solid nearer
local FILL = 0.94 -- the share of the stage that the solid takes at its nearest
local LIGHT, AMBIENT = { -1, 1.5, 3 }, 0.45
local LIGHT_GREY = { 0.75, 0.75, 0.75 }
local TITLE_MARGIN = 6

---Adds to `orientation` the turn made `t` seconds after the mouse let go, which must be no turn at
---0. `clock` counts all the seconds of motion. Returns the bounce, from -1 (far) to 1 (near).
---@alias rotator.Motion fun(orientation: engine.Matrix, t: number, clock: number): number?

---@class rotator.Options
---@field mesh engine.Mesh|engine.Model
---@field clip? string|integer For a model to play.
---@field style? engine.MeshOptions Laid over the classic style: one-sided, outlined, painted.
---@field title? string
---@field color? number[] Of the background.
---@field image? engine.Image Bobs behind the solid.
---@field motion? rotator.Motion
---@field state? table From `rotator.newState`. It is plain data, so `engine.keep` can hold it.

---@class rotator.Rotator: rotator.Options
---@field style engine.MeshOptions
---@field state table
---@field orientation engine.Matrix
---@field bounce number
---@field held boolean
---@field private scale number
---@field private placement engine.Matrix
---@field private camera engine.CameraOptions
local Rotator = {}
Rotator.__index = Rotator

local rotator = {}

---@type rotator.Motion
function rotator.tumble(orientation, t, clock)
    orientation:rotate("x", "z", t * math.pi / 4)
    orientation:rotate("y", "x", t * math.sqrt(2) / 2)
    orientation:rotate("y", "z", t)
    return 2 * math.abs(math.cos(clock / 2)) - 1
end

---@type rotator.Motion
function rotator.spin(orientation, t)
    orientation:rotate("x", "z", 1.5 * t)
    return 0.5
end

---@type rotator.Motion
function rotator.sway(orientation, t, clock)
    orientation:rotate("x", "z", 0.7 * math.sin(2 * t)):rotate("y", "x", 0.3 * math.sin(3 * t))
    return math.cos(clock)
end

---What the demo steps through, from the first. A mod adds a motion by inserting a row.
---@type {name: string, move: rotator.Motion}[]
rotator.motions = {
    { name = "tumble", move = rotator.tumble },
    { name = "spin", move = rotator.spin },
    { name = "sway", move = rotator.sway },
}

---`axes` is the orientation when the mouse last let go, `t` the time since, `t0` the time before.
---@return table
function rotator.newState()
    return { t = 0, t0 = 0, axes = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } }
end

---Makes a rotator that fills the screen. Each option is also a field that may be changed later,
---but for the mesh, its clip and the motion, which have setters.
---@param options rotator.Options
---@return rotator.Rotator
function rotator.new(options)
    local self = setmetatable({
        title = options.title,
        color = options.color or LIGHT_GREY,
        image = options.image,
        motion = options.motion or rotator.tumble,
        state = options.state or rotator.newState(),
        held = false,
        orientation = engine.matrix.identity(),
        placement = engine.matrix.identity(),
        camera = { position = { 0, 0, EYE_DISTANCE }, target = { 0, 0, 0 }, up = { 0, 1, 0 } },
    }, Rotator)
    self:setMesh(options.mesh, options.style, options.clip)
    self:setRectangle(0, 0, g.getDimensions())
    self:update(0)
    return self
end

---@param mesh engine.Mesh|engine.Model It is centred and scaled to fit.
---@param style? engine.MeshOptions
---@param clip? string|integer
function Rotator:setMesh(mesh, style, clip)
    local center, scale = framing.fit(mesh, clip)
    self.mesh, self.scale, self.clip = mesh, scale, clip
    self.style = { visibility = "painter", cull = true, edges = true, lineWidth = 2 }
    self.style.light, self.style.ambient, self.style.pivot = LIGHT, AMBIENT, center
    for name, value in pairs(style or {}) do
        self.style[name] = value
    end
end

---@param x number
---@param y number
---@param width number
---@param height number
function Rotator:setRectangle(x, y, width, height)
    width, height = math.max(width, 1), math.max(height, 1)
    local slope = math.tan(math.asin(1 / (EYE_DISTANCE - BOUNCE_REACH))) / FILL
    self.camera.viewport = { x, y, width, height }
    self.camera.fov = 2 * math.atan(slope * math.max(1, width / height))
end

---@return number x
---@return number y
---@return number width
---@return number height
function Rotator:getRectangle()
    local viewport = self.camera.viewport --[[@as number[] ]]
    return viewport[1], viewport[2], viewport[3], viewport[4]
end

-- Makes the present orientation the one that the motion starts from.
function Rotator:restart()
    local state = self.state
    self.orientation:orthonormalize()
    for column, axis in ipairs(state.axes) do
        for row = 1, 3 do
            axis[row] = self.orientation:get(row, column)
        end
    end
    state.t0, state.t = state.t0 + state.t, 0
end

---Goes on from the present orientation with another motion.
---@param motion rotator.Motion
function Rotator:setMotion(motion)
    self:restart()
    self.motion = motion
end

---@param dt number
function Rotator:update(dt)
    local state = self.state
    state.t = self.held and 0 or state.t + dt
    self.orientation:setAxes(state.axes[1], state.axes[2], state.axes[3])
    self.bounce = self.motion(self.orientation, state.t, state.t + state.t0) or 0
    if self.clip then
        local model = self.mesh --[[@as engine.Model]]
        model:animate(self.clip, state.t + state.t0)
    end
end

---Catches the solid, if the point is on this stage.
---@param x number
---@param y number
---@return boolean caught
function Rotator:mousepressed(x, y)
    local left, top, width, height = self:getRectangle()
    self.held = x >= left and y >= top and x < left + width and y < top + height
    if self.held then
        self:restart()
    end
    return self.held
end

---@param dx number
---@param dy number
function Rotator:mousemoved(dx, dy)
    if self.held then
        local _, _, width, height = self:getRectangle()
        self.orientation:rotate("x", "z", dx * math.pi / width)
        self.orientation:rotate("y", "z", -dy * math.pi / height)
        self:restart()
    end
end

function Rotator:mousereleased()
    self.held = false
end

---Draws the stage and the solid. The camera stays as it sets it.
---@param prepare? fun() Is called once the camera is set, to set up lighting.
function Rotator:draw(prepare)
    local x, y, width, height = self:getRectangle()
    g.push("all")
    g.intersectScissor(x, y, width, height)
    g.clear(self.color)
    g.setColor(1, 1, 1)
    if self.image then
        local imageWidth, imageHeight = self.image:getDimensions()
        local top = (height - imageHeight) / 2 * (1 - self.bounce)
        g.draw(self.image, x + (width - imageWidth) // 2, y + math.floor(top))
    end
    g.setCamera(self.camera)
    if prepare then
        prepare()
    end
    self.placement:setMatrix(self.orientation):scale(self.scale)
    self.mesh:draw(self.placement:translate(0, 0, self.bounce * BOUNCE_REACH), self.style)
    if self.title then
        hud.caption(self.title, x + width - TITLE_MARGIN, y + TITLE_MARGIN, "right")
    end
    g.pop()
end

return rotator
