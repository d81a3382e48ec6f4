-- Frames a mesh of any size and place, and draws it as a table of plain settings says. The mesh
-- is brought into a ball of radius 1 at the origin, and the eye looks down the z axis at it.
local lighting = require("lib.lighting")
local modelSettings = require("lib.viewer.settings")

local g = engine.graphics

local EYE_DISTANCE = 4
local MARGIN = 1.04 -- round the ball, at a zoom of 1
local POINT_SIZE = 5 -- in pixels; the points of a dense cloud are smaller
local LIGHT, AMBIENT = { -0.45, 0.6, 1 }, 0.25
local BACKGROUND, CLASSIC_BACKGROUND = { 0.19, 0.22, 0.28 }, { 0.75, 0.75, 0.75 }
local LARGEST_CANVAS = 6000 -- pixels a side; a large screen gets fewer samples
local CLEAR = { 0, 0, 0, 0 }

---@class modelView.View
---@field settings table
---@field lights lighting.Cycle
---@field time number For the lighting formulas that move.
---@field mesh? engine.Mesh
---@field private points integer How many, if the mesh is a cloud.
---@field private likelyUp string
---@field private scale number
---@field private style engine.MeshOptions
---@field private camera engine.CameraOptions
---@field private matrix engine.Matrix
---@field private canvas? engine.Canvas
local View = {}
View.__index = View

local modelView = {}

-- A cloud of points has no faces to shade, so its shape is shown by dimming its far side.
local function fadeWithDepth(p)
    return p.color * engine.light.clamp(0.65 + 0.7 * p.z, 0.25, 1)
end

-- No file says which way is up. Most have y; ModelNet has z, and is known by its paths.
local function guessUp(path)
    local split = path:match("(%a+)/[%a_]+_%d%d%d%d%.off$")
    return (split == "train" or split == "test" or path:lower():find("modelnet")) and "z" or "y"
end

---@param settings table
---@return modelView.View
function modelView.new(settings)
    local lights = lighting.cycle({ reach = 7, center = { 0, 0, 0 }, up = { 0, 1, 0 } })
    lights:select(settings.lighting)
    return setmetatable({
        settings = settings,
        lights = lights,
        time = 0,
        matrix = engine.matrix.identity(),
        style = { light = LIGHT, ambient = AMBIENT },
        camera = { position = { 0, 0, EYE_DISTANCE }, target = { 0, 0, 0 }, up = { 0, 1, 0 } },
    }, View)
end

---Shows another mesh, or none, and releases the one before.
---@param mesh? engine.Mesh
---@param path? string Where it came from.
function View:setMesh(mesh, path)
    if self.mesh then
        self.mesh:release()
    end
    self.mesh, self.likelyUp = mesh, guessUp(path or "")
    if mesh then
        local x, y, z, radius = mesh:getSphere()
        local vertices, faces = mesh:getCounts()
        self.points = faces == 0 and vertices or 0
        self.style.pivot, self.scale = { x, y, z }, radius > 1e-37 and 1 / radius or 1
    end
end

---Undoes zooming and panning.
function View:recenter()
    self.settings.zoom, self.settings.panX, self.settings.panY = 1, 0, 0
end

---@param width number
---@param height number
---@return number size The length of a pixel at the model's centre.
function View:pixelSize(width, height)
    local ball = EYE_DISTANCE / math.sqrt(EYE_DISTANCE ^ 2 - 1)
    return 2 * ball * MARGIN / self.settings.zoom / math.min(width, height)
end

---Turns the model after a drag of so many pixels.
---@param dx number
---@param dy number
function View:turn(dx, dy)
    local settings, degrees = self.settings, 200 / math.min(g.getDimensions())
    settings.yaw = (settings.yaw - dx * degrees) % 360
    settings.pitch = modelSettings.clamp("pitch", settings.pitch + dy * degrees)
end

---@param dx number
---@param dy number
function View:pan(dx, dy)
    local settings, size = self.settings, self:pixelSize(g.getDimensions())
    settings.panX, settings.panY = settings.panX + dx * size, settings.panY - dy * size
end

---Zooms, and keeps still what is at this point of the screen.
---@param factor number
---@param x number
---@param y number
function View:zoomAt(factor, x, y)
    local width, height = g.getDimensions()
    self:pan(width / 2 - x, height / 2 - y)
    self.settings.zoom = modelSettings.clamp("zoom", self.settings.zoom * factor)
    self:pan(x - width / 2, y - height / 2)
end

---Sets the camera, the matrix and the style, for a target `samples` times this size.
---@param width integer
---@param height integer
---@param samples integer
function View:arrange(width, height, samples)
    local settings, style, camera, matrix = self.settings, self.style, self.camera, self.matrix
    local across = self:pixelSize(width, height) * width
    camera.fov = 2 * math.atan(across / 2 / EYE_DISTANCE)
    camera.orthographic = settings.orthographic and across or nil
    g.setCamera(camera)
    matrix:setScaling(self.scale)
    local up = settings.up == "auto" and self.likelyUp or settings.up
    if up ~= "y" then
        matrix:rotate("y", up, math.pi / 2)
    end
    matrix:rotate("z", "x", math.rad(settings.yaw)):rotate("z", "y", math.rad(settings.pitch))
    matrix:translate(settings.panX, settings.panY, 0)
    style.shading = settings.classic and "unlit" or settings.shading
    style.visibility = settings.classic and "painter" or settings.visibility
    style.edges, style.cull = settings.classic or settings.edges, settings.cull
    local spacing = math.min(width, height) * settings.zoom / math.sqrt(self.points + 1)
    style.lineWidth = samples
    style.pointSize = samples * math.max(1, math.min(POINT_SIZE, spacing * 0.4))
end

---Draws the background and the model on a target of `samples` times this size.
---@param width integer
---@param height integer
---@param samples integer
function View:draw(width, height, samples)
    local settings = self.settings
    g.clear(settings.transparent and CLEAR or settings.classic and CLASSIC_BACKGROUND or BACKGROUND)
    if self.mesh then
        self:arrange(width, height, samples)
        self.lights:apply(self.time)
        if self.points > 0 and self.lights.index == 1 then
            g.setLighting(fadeWithDepth)
        end
        g.setColor(1, 1, 1)
        self.mesh:draw(self.matrix, self.style)
    end
end

---Draws an anti-aliased picture the size of the screen, by drawing it larger and shrinking it.
---@return engine.Image still
function View:newStill()
    local width, height = g.getDimensions()
    local samples = math.min(self.settings.samples, LARGEST_CANVAS // math.max(width, height))
    samples = math.max(1, math.floor(samples))
    local canvas, across, down = self.canvas, width * samples, height * samples
    if not canvas or canvas:getWidth() ~= across or canvas:getHeight() ~= down then
        canvas = g.newCanvas(across, down)
        self.canvas = canvas
    end
    g.setCanvas(canvas)
    self:draw(width, height, samples)
    g.setCanvas()
    return canvas:shrink(samples)
end

---@param x number
---@param y number
---@return integer? face The face under this point of the screen.
function View:pick(x, y)
    if not self.mesh then
        return nil
    end
    local width, height = g.getDimensions()
    self:arrange(width, height, 1)
    return (self.mesh:pick(x, y, self.matrix, self.style))
end

---Outlines a face, over everything.
---@param corners integer[] Its vertices.
function View:outline(corners)
    local width, height = g.getDimensions()
    self:arrange(width, height, 1)
    local pivot = self.style.pivot --[[@as number[] ]]
    local lastX, lastY
    for i = 0, #corners do
        local x, y, z = self.mesh:getVertex(corners[i % #corners + 1])
        x, y, z = self.matrix:transformPoint(x - pivot[1], y - pivot[2], z - pivot[3])
        local screenX, screenY = g.project(x, y, z)
        if lastX then
            g.line(lastX, lastY, screenX, screenY)
        end
        lastX, lastY = screenX, screenY
    end
end

return modelView
