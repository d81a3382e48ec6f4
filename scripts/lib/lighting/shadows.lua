-- A sun and a spotlight that cast shadows. The scene is drawn twice: from the light into a canvas
-- of depths, and from the eye under a formula that asks that canvas what the light can see.
local defineOptions = require("lib.effects.options")

local g, L = engine.graphics, engine.light

local Shadows = {}

-- In the canvas's pixels: how far off its surface a point is tested, along the normal and towards
-- the light, so that the surface does not shade itself. The filter reaches 1.5 each way.
local LIFT, NUDGE = 2.2, 0.5
local BILLBOARD_FACING = 0.75 -- a billboard stands for something round, lit from any side
local SUN_DISTANCE = 8 -- in reaches: what is farther towards the sun casts no shadow

---@class lighting.ShadowOptions
---@field color? number[] Of the light. It may be brighter than 1.
---@field ambient? number|number[] The light in the shadows.
---@field reach? number How far from `center` the sun casts shadows, or how far a spotlight carries.
---@field resolution? integer The side of the canvas of depths. The default is 1024.
---@field shade? function Takes `p` and the light on it. The default gives `p.color * light`.

---@class lighting.SunOptions: lighting.ShadowOptions
---@field sun? number[] Towards the sun.
---@field center? number[] The default is ahead of the eye.

---@class lighting.SpotOptions: lighting.ShadowOptions
---@field position number[]
---@field direction number[]
---@field angle? number From the beam's middle to its edge, below 1.4. The default is 0.4.

local function plainShade(p, light)
    return p.color * light
end

local sun, readSun = defineOptions("drawSunlit", {
    sun = { -0.5, 0.3, 0.8 }, center = false, color = { 0.85, 0.77, 0.62 },
    ambient = { 0.36, 0.4, 0.5 }, reach = 512, resolution = 1024, shade = plainShade,
})
local spot, readSpot = defineOptions("drawSpotlit", {
    position = false, direction = false, angle = 0.4, color = { 1.5, 1.4, 1.2 },
    ambient = { 0.12, 0.12, 0.15 }, reach = 512, resolution = 1024, shade = plainShade,
})

-- The light's camera and axes. They are kept and refilled, so that a frame allocates nothing.
local position, target, ahead, right, up = { 0, 0, 0 }, { 0, 0, 0 }, {}, {}, {}
local sunCamera = { position = position, target = target, up = up }
local spotCamera = { position = position, target = target, up = up }
local canvases = setmetatable({}, { __mode = "v" }) -- by resolution
local depths ---@type engine.Canvas

local function set(vector, x, y, z)
    vector[1], vector[2], vector[3] = x, y, z
end

local function face(x, y, z, name)
    local length, level = math.sqrt(x * x + y * y + z * z), math.sqrt(x * x + y * y)
    if not (length > 0 and length < math.huge) then
        error(("%s must be a direction"):format(name), 3)
    end
    set(ahead, x / length, y / length, z / length)
    set(right, level > 0 and y / level or 0, level > 0 and -x / level or -1, 0)
    set(up, right[2] * ahead[3], -right[1] * ahead[3], level / length)
end

-- A billboard turns to the light to cast its shadow, and so passes through the one that the eye
-- sees. This is the distance beyond which it would shade itself; for other surfaces there is none.
local function ownDistance(p, above, pixel)
    local anchor = p.anchor - position
    local lean = L.min((above - L.dot(anchor, up)) * ahead[3], 0)
    return L.select(p.billboard, L.dot(anchor, ahead), math.huge) - LIFT * pixel + lean
end

-- What reaches the pixel from a light whose canvas is `width` across, or if `spreads`, that much
-- for each unit of distance.
local function lightAt(p, toLight, width, spreads)
    local offset = p.position - position
    local pixel = (spreads and L.dot(offset, ahead) or 1) * (width / depths:getWidth())
    local point = offset + p.normal * (pixel * LIFT)
    local above, distance = L.dot(point, up), L.dot(point, ahead)
    local scale = 1 / width / (spreads and distance or 1)
    local u, v = 0.5 + L.dot(point, right) * scale, 0.5 - above * scale
    distance = L.min(distance - pixel * NUDGE, ownDistance(p, above, pixel))
    local facing = L.max(L.dot(p.normal, toLight), p.billboard * BILLBOARD_FACING)
    return L.sampleShadow(depths, u, v, distance) * facing
end

local function sunFormula(p)
    local lit = lightAt(p, -L.vec(ahead), 2 * sun.reach, false)
    return sun.shade(p, lit * L.vec(sun.color) + sun.ambient)
end

local function spotFormula(p)
    local toLight = position - p.position
    local distance = L.length(toLight)
    toLight = toLight * (1 / distance)
    local aim = -L.dot(toLight, ahead)
    local beam = L.smoothstep(math.cos(spot.angle), math.cos(spot.angle * 0.7), aim)
    local falloff = L.max(1 - (distance * (1 / spot.reach)) ^ 2, 0)
    local lit = lightAt(p, toLight, 2 * math.tan(spotCamera.fov / 2), true) * beam * falloff
    return spot.shade(p, lit * L.vec(spot.color) + spot.ambient)
end

local function drawDepths(draw, camera, ...)
    g.setCanvas(depths)
    g.setScissor()
    g.clear()
    g.setCamera(camera)
    draw(...)
    local x, y, z = g.getCamera()
    if x ~= position[1] or y ~= position[2] or z ~= position[3] then
        error("the function that draws a scene with shadows must not set the camera", 0)
    end
end

local function drawLit(draw, camera, formula, resolution, ...)
    depths = canvases[resolution] or g.newCanvas(resolution, resolution, { format = "depth32f" })
    canvases[resolution] = depths
    for axis = 1, 3 do
        target[axis] = position[axis] + ahead[axis]
    end
    local earlier, stackDepth = g.getLighting(), g.getStackDepth()
    g.push("all")
    g.push("camera")
    local succeeded, failure = pcall(drawDepths, draw, camera, ...)
    while g.getStackDepth() > stackDepth do
        g.pop()
    end
    if succeeded then
        g.setLighting(formula)
        succeeded, failure = pcall(draw, ...)
        g.setLighting(earlier)
    end
    if not succeeded then
        error(failure, 0)
    end
end

-- The canvas moves by whole pixels, so that shadows keep still as the eye moves.
local function placeSun(x, y, z)
    local pixel = 2 * sun.reach / sun.resolution
    local across = L.round((x * right[1] + y * right[2]) / pixel) * pixel
    local above = L.round((x * up[1] + y * up[2] + z * up[3]) / pixel) * pixel
    local along = x * ahead[1] + y * ahead[2] + z * ahead[3] - SUN_DISTANCE * sun.reach
    for axis = 1, 3 do
        position[axis] = across * right[axis] + above * up[axis] + along * ahead[axis]
    end
end

---Draws a scene under a sun that casts shadows. Set the camera first.
---@param draw function Draws the meshes, billboards and worlds. It is called twice.
---@param options? lighting.SunOptions
---@param ... any Passed to `draw`.
function Shadows.drawSunlit(draw, options, ...)
    readSun(options)
    if sun.reach <= 0 then
        error("reach must be above 0", 2)
    end
    face(-sun.sun[1], -sun.sun[2], -sun.sun[3], "sun")
    if sun.center then
        placeSun(sun.center[1], sun.center[2], sun.center[3])
    else
        local x, y, z, yaw, pitch = g.getCamera()
        local far = 0.7 * sun.reach
        local level = far * math.cos(pitch)
        placeSun(x + level * math.cos(yaw), y + level * math.sin(yaw), z + far * math.sin(pitch))
    end
    sunCamera.orthographic = 2 * sun.reach
    drawLit(draw, sunCamera, sunFormula, sun.resolution, ...)
end

---Draws a scene under a spotlight that casts shadows. Set the camera first.
---@param draw function Draws the meshes, billboards and worlds. It is called twice.
---@param options lighting.SpotOptions
---@param ... any Passed to `draw`.
function Shadows.drawSpotlit(draw, options, ...)
    readSpot(options)
    if not (spot.position and spot.direction) then
        error("drawSpotlit needs a position and a direction", 2)
    elseif spot.angle <= 0 or spot.angle >= 1.4 or spot.reach <= 0 then
        error("angle must be between 0 and 1.4, and reach above 0", 2)
    end
    face(spot.direction[1], spot.direction[2], spot.direction[3], "direction")
    set(position, spot.position[1], spot.position[2], spot.position[3])
    spotCamera.fov = 2 * math.atan(1.02 * math.tan(spot.angle))
    drawLit(draw, spotCamera, spotFormula, spot.resolution, ...)
end

return Shadows
