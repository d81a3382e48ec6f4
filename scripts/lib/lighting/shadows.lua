-- A sun and a spotlight that cast shadows. The scene is drawn from the light into a canvas of
-- depths, and then from the eye under a formula that asks that canvas what the light can see.
local check = require("lib.check")

local g, L = engine.graphics, engine.light

local Shadows = {}

-- In the canvas's pixels. A point is tested this far off its surface, so that the surface does not
-- shade itself: the filter reaches 1.5 each way. It is also tested a little farther from the light,
-- so that less creeps in where a wall meets its roof.
local LIFT, SINK = 2.2, 0.5
local BILLBOARD_FACING = 0.75 -- a billboard stands for something round, lit from any side
local SUN_DISTANCE = 8 -- in reaches: what is farther towards the sun casts no shadow
local FAR_REACH = 6 -- in reaches: a sun that follows the eye casts coarser shadows this far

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

local sun, readSun = check.newOptionReader("drawSunlit option", {
    sun = { -0.5, 0.3, 0.8 }, center = false, color = { 0.85, 0.77, 0.62 },
    ambient = { 0.36, 0.4, 0.5 }, reach = 512, resolution = 1024, shade = plainShade,
})
local spot, readSpot = check.newOptionReader("drawSpotlit option", {
    position = false, direction = false, angle = 0.4, color = { 1.5, 1.4, 1.2 },
    ambient = { 0.12, 0.12, 0.15 }, reach = 512, resolution = 1024, shade = plainShade,
})

-- These are all kept and refilled, so that a frame allocates nothing. A map is a canvas of depths
-- and the camera that it is drawn by; `width` is what it spans, at a distance of 1 in perspective.
local ahead, right, up = {}, {}, {}
local function newMap()
    return { camera = { position = { 0, 0, 0 }, target = { 0, 0, 0 }, up = up } }
end
local nearMap, farMap, spotMap = newMap(), newMap(), newMap()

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
local function ownDistance(p, map, above, pixel)
    local anchor = p.anchor - map.camera.position
    local lean = L.min((above - L.dot(anchor, up)) * ahead[3], 0)
    return L.select(p.billboard, L.dot(anchor, ahead), math.huge) - LIFT * pixel + lean
end

-- Gives the u, v and distance at which to test the pixel.
local function placeIn(map, p)
    local offset, spreads = p.position - map.camera.position, map.camera.fov
    local pixel = (spreads and L.dot(offset, ahead) or 1) * (map.width / map.canvas:getWidth())
    local point = offset + p.normal * (pixel * LIFT)
    local above, distance = L.dot(point, up), L.dot(point, ahead)
    local scale = 1 / map.width / (spreads and distance or 1)
    local u, v = 0.5 + L.dot(point, right) * scale, 0.5 - above * scale
    return u, v, L.min(distance + pixel * SINK, ownDistance(p, map, above, pixel))
end

local function facing(p, toLight)
    return L.max(L.dot(p.normal, toLight), p.billboard * BILLBOARD_FACING)
end

-- A distance below 0 counts as lit, and costs no look-up.
local function sunFormula(p)
    local u, v, distance = placeIn(nearMap, p)
    local lit = L.sampleShadow(nearMap.canvas, u, v, distance)
    if not sun.center then
        local isFar = L.max(L.abs(u - 0.5), L.abs(v - 0.5)) - (0.5 - 3 / sun.resolution)
        u, v, distance = placeIn(farMap, p)
        lit = lit * L.sampleShadow(farMap.canvas, u, v, L.select(isFar, distance, -1))
    end
    return sun.shade(p, lit * facing(p, -L.vec(ahead)) * L.vec(sun.color) + sun.ambient)
end

local function spotFormula(p)
    local toLight = spotMap.camera.position - p.position
    local distance = L.length(toLight)
    toLight = toLight * (1 / distance)
    local aim = -L.dot(toLight, ahead)
    local beam = L.smoothstep(math.cos(spot.angle), math.cos(spot.angle * 0.7), aim)
    local falloff = L.max(1 - (distance * (1 / spot.reach)) ^ 2, 0)
    local lit = L.sampleShadow(spotMap.canvas, placeIn(spotMap, p)) * facing(p, toLight)
    return spot.shade(p, lit * beam * falloff * L.vec(spot.color) + spot.ambient)
end

local function drawFrom(map, draw, ...)
    g.setCanvas(map.canvas)
    g.setScissor()
    g.clear()
    g.setCamera(map.camera)
    draw(...)
    local position, x, y, z = map.camera.position, g.getCamera()
    if x ~= position[1] or y ~= position[2] or z ~= position[3] then
        error("the function that draws a scene with shadows must not set the camera", 0)
    end
end

local function drawMap(map, resolution, draw, ...)
    if map.resolution ~= resolution then
        map.canvas = g.newCanvas(resolution, resolution, { format = "depth32f" })
        map.resolution = resolution
    end
    for axis = 1, 3 do
        map.camera.target[axis] = map.camera.position[axis] + ahead[axis]
    end
    local stackDepth = g.getStackDepth()
    g.push("all")
    g.push("camera")
    local succeeded, failure = pcall(drawFrom, map, draw, ...)
    while g.getStackDepth() > stackDepth do
        g.pop()
    end
    if not succeeded then
        error(failure, 0)
    end
end

local function drawUnder(formula, draw, ...)
    local earlier = g.getLighting()
    g.setLighting(formula)
    local succeeded, failure = pcall(draw, ...)
    g.setLighting(earlier)
    if not succeeded then
        error(failure, 0)
    end
end

-- The canvas moves by whole pixels, so that shadows keep still as the eye moves.
local function placeSun(map, reach)
    local x, y, z, yaw, pitch = g.getCamera()
    if sun.center then
        x, y, z = sun.center[1], sun.center[2], sun.center[3]
    else
        local far = 0.7 * reach
        local level = far * math.cos(pitch)
        x, y, z = x + level * math.cos(yaw), y + level * math.sin(yaw), z + far * math.sin(pitch)
    end
    local pixel = 2 * reach / sun.resolution
    local across = L.round((x * right[1] + y * right[2]) / pixel) * pixel
    local above = L.round((x * up[1] + y * up[2] + z * up[3]) / pixel) * pixel
    local along = x * ahead[1] + y * ahead[2] + z * ahead[3] - SUN_DISTANCE * reach
    for axis = 1, 3 do
        map.camera.position[axis] = across * right[axis] + above * up[axis] + along * ahead[axis]
    end
    map.width, map.camera.orthographic = 2 * reach, 2 * reach
end

---Draws a scene under a sun that casts shadows. Set the camera first.
---@param draw function Draws the meshes, billboards and worlds. It is called more than once.
---@param options? lighting.SunOptions
---@param ... any Passed to `draw`.
function Shadows.drawSunlit(draw, options, ...)
    readSun(options)
    if sun.reach <= 0 or sun.resolution < 3 then
        error("reach must be above 0, and resolution at least 3", 2)
    end
    face(-sun.sun[1], -sun.sun[2], -sun.sun[3], "sun")
    placeSun(nearMap, sun.reach)
    drawMap(nearMap, sun.resolution, draw, ...)
    if not sun.center then
        placeSun(farMap, FAR_REACH * sun.reach)
        drawMap(farMap, sun.resolution, draw, ...)
    end
    drawUnder(sunFormula, draw, ...)
end

---Draws a scene under a spotlight that casts shadows. Set the camera first.
---@param draw function Draws the meshes, billboards and worlds. It is called more than once.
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
    set(spotMap.camera.position, spot.position[1], spot.position[2], spot.position[3])
    spotMap.width = 2.04 * math.tan(spot.angle) -- with a margin for the filter
    spotMap.camera.fov = 2 * math.atan(spotMap.width / 2)
    drawMap(spotMap, spot.resolution, draw, ...)
    drawUnder(spotFormula, draw, ...)
end

return Shadows
