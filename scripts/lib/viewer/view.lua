-- Frames a model of any size and place, and draws it as a table of plain settings says. The model
-- is brought into a ball of radius 1 at the origin, and the eye looks down the z axis at it.
local framing = require("lib.viewer.framing")
local lighting = require("lib.lighting")
local modelSettings = require("lib.viewer.settings")

local g = engine.graphics

local MARGIN = 1.04 -- round the ball, at a zoom of 1
local POINT_SIZE = 5 -- in pixels; the points of a dense cloud are smaller
local LIGHT, AMBIENT = { -0.45, 0.6, 1 }, 0.25
local BACKGROUND, CLASSIC_BACKGROUND = modelSettings.backgrounds[1].color, { 0.75, 0.75, 0.75 }
local LARGEST_CANVAS = 6000 -- pixels a side; a large screen gets fewer samples
local CLEAR = { 0, 0, 0, 0 }

---@class modelView.View
---@field settings table
---@field lights lighting.Cycle
---@field time number For the lighting formulas that move.
---@field model? engine.Model
---@field duration number Of the clip, or 0.
---@field private points integer How many, if the model is a cloud.
---@field private bringsNormals boolean
---@field private crease? number That of its normals, if they were worked out.
---@field private isPlain boolean
---@field private orientation engine.Matrix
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

local function normalAsColor(p)
    return engine.light.normalize(p.normal) * 0.5 + 0.5
end

-- From here the ball fills the field of view, but for the margin.
local function eyeDistance(settings)
    return math.sqrt(1 + (MARGIN / math.tan(math.rad(settings.fov) / 2)) ^ 2)
end

---@param settings table
---@return modelView.View
function modelView.new(settings)
    local reach = eyeDistance(settings) + 3
    local lights = lighting.cycle({ reach = reach, center = { 0, 0, 0 }, up = { 0, 1, 0 } })
    lights:select(settings.lighting)
    return setmetatable({
        settings = settings,
        lights = lights,
        time = 0,
        duration = 0,
        orientation = engine.matrix.identity(),
        matrix = engine.matrix.identity(),
        style = { light = LIGHT, ambient = AMBIENT },
        camera = { position = { 0, 0, 1 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } },
    }, View)
end

---Shows another model, or none, and releases the one before.
---@param model? engine.Model
---@param path? string Where it came from.
function View:setModel(model, path)
    if self.model then
        self.model:release()
    end
    self.model, self.likelyUp = model, framing.guessUp(path or "")
    self.duration, self.crease, self.isPlain = 0, nil, self.settings.plain
    if model then
        framing.hide(model, self.settings.hide or "")
        local vertices, faces = model:getCounts()
        self.points, self.bringsNormals = faces == 0 and vertices or 0, model:hasNormals()
        if self.isPlain then
            model:makePlain()
        end
        self:setClip(self.settings.clip)
    end
end

---Takes up a clip, or the pose at rest, and frames the model for the whole of it.
---@param clip? string|integer
function View:setClip(clip)
    self.model:resetPose()
    self.duration = clip and self.model:getAnimationDuration(clip) or 0
    self.settings.clip = clip
    self.style.pivot, self.scale = framing.fit(self.model, clip)
end

-- Gives the shading that the settings mean, once the model has the normals for it.
function View:prepareShading()
    local settings = self.settings
    local shading = settings.classic and "unlit" or settings.shading
    if shading == "auto" and self.bringsNormals and not settings.crease then
        return nil -- each mesh by whether it has normals
    elseif shading == "auto" then
        shading = settings.crease and "smooth" or "flat"
    end
    local crease = settings.crease and math.rad(settings.crease)
        or not self.bringsNormals and framing.CREASE
    if shading == "smooth" and crease and crease ~= self.crease then
        self.model:smooth(crease)
        self.crease = crease
    end
    return shading
end

---Undoes zooming and panning.
function View:recenter()
    self.settings.zoom, self.settings.panX, self.settings.panY = 1, 0, 0
end

---@param width number
---@param height number
---@return number size The length of a pixel at the model's centre.
function View:pixelSize(width, height)
    local settings = self.settings
    local half = eyeDistance(settings) * math.tan(math.rad(settings.fov) / 2)
    return 2 * half / settings.zoom / math.min(width, height)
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

---Sets the camera, the matrix, the pose and the style, for a target `samples` times this size.
---@param width integer
---@param height integer
---@param samples integer
function View:arrange(width, height, samples)
    local settings, style, camera, turn = self.settings, self.style, self.camera, self.orientation
    local across = self:pixelSize(width, height) * width
    camera.position[3] = eyeDistance(settings)
    camera.fov = 2 * math.atan(across / 2 / camera.position[3])
    camera.orthographic = settings.orthographic and across or nil
    g.setCamera(camera)
    turn:setIdentity()
    local up = settings.up == "auto" and self.likelyUp or settings.up
    if up ~= "y" then
        turn:rotate("y", up, math.pi / 2)
    end
    turn:rotate("z", "x", math.rad(settings.yaw)):rotate("z", "y", math.rad(settings.pitch))
    self.matrix:setMatrix(turn):scale(self.scale):translate(settings.panX, settings.panY, 0)
    if settings.clip then
        self.model:animate(settings.clip, settings.time, 1, settings.time <= self.duration)
    end
    style.shading = self:prepareShading()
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
    g.clear(settings.transparent and CLEAR
        or settings.background and modelSettings.color(settings.background)
        or settings.classic and CLASSIC_BACKGROUND or BACKGROUND)
    if self.model then
        self:arrange(width, height, samples)
        self.lights:apply(self.time)
        if self.points > 0 and self.lights.index == 1 then
            g.setLighting(fadeWithDepth)
        end
        g.setColor(1, 1, 1)
        self.model:draw(self.matrix, self.style)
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
    if not self.model then
        return nil
    end
    local width, height = g.getDimensions()
    self:arrange(width, height, 1)
    return (self.model:pick(x, y, self.matrix, self.style))
end

---Outlines a face, over everything.
---@param corners number[][] As Model:getCorners gives them.
function View:outline(corners)
    local width, height = g.getDimensions()
    self:arrange(width, height, 1)
    local pivot = self.style.pivot --[[@as number[] ]]
    local lastX, lastY
    for i = 0, #corners do
        local x, y, z = table.unpack(corners[i % #corners + 1])
        x, y, z = self.matrix:transformPoint(x - pivot[1], y - pivot[2], z - pivot[3])
        local screenX, screenY = g.project(x, y, z)
        if lastX and screenX then
            g.line(lastX, lastY, screenX, screenY)
        end
        lastX, lastY = screenX, screenY
    end
end

---Draws a canvas with the depth of each pixel's middle, and its normal as the colour. So that glass
---and glowing things have those too, the model is made plain, for good.
---@return engine.Canvas
function View:newGeometry()
    if not self.isPlain then
        self.model:makePlain()
        self.isPlain = true
    end
    local width, height = g.getDimensions()
    local canvas, style = g.newCanvas(width, height), self.style
    g.setCanvas(canvas)
    g.clear(0, 0, 0)
    self:arrange(width, height, 1)
    if style.shading == "unlit" or style.shading == "wireframe" then
        style.shading = "flat"
    end
    style.visibility, style.edges = "depth", false
    g.setLighting(normalAsColor)
    g.setColor(1, 1, 1)
    self.model:draw(self.matrix, style)
    g.setCanvas()
    return canvas
end

---@return number distance Along the view: no part of the model is farther than this.
function View:farthest()
    return eyeDistance(self.settings) + MARGIN
end

---Gives the camera as OpenCV has one, in the model's own axes and units: x is right, y down and z
---ahead, and the middle of the first pixel is at 0, 0.
---@param width integer
---@param height integer
---@return table
function View:describeCamera(width, height)
    self:arrange(width, height, 1)
    local settings, pivot = self.settings, self.style.pivot --[[@as number[] ]]
    local distance, flips = eyeDistance(settings) / self.scale, { 1, -1, -1 }
    local toCamera, toWorld = { {}, {}, {}, { 0, 0, 0, 1 } }, { {}, {}, {}, { 0, 0, 0, 1 } }
    for row = 1, 3 do
        local offset = row == 3 and distance or 0
        for column = 1, 3 do
            local part = flips[row] * self.orientation:get(row, column)
            toCamera[row][column], toWorld[column][row] = part, part
            offset = offset - part * pivot[column]
        end
        toCamera[row][4] = offset
    end
    for row = 1, 3 do
        toWorld[row][4] = pivot[row] - toWorld[row][3] * distance
    end
    local pixel = self:pixelSize(width, height) / self.scale
    local focal = (settings.orthographic and 1 or distance) / pixel
    return {
        yaw = settings.yaw,
        pitch = settings.pitch,
        projection = settings.orthographic and "orthographic" or "perspective",
        intrinsics = { { focal, 0, (width - 1) / 2 }, { 0, focal, (height - 1) / 2 }, { 0, 0, 1 } },
        worldToCamera = toCamera,
        cameraToWorld = toWorld,
        farthest = self:farthest() / self.scale,
    }
end

return modelView
