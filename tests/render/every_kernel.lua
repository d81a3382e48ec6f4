-- One frame that passes through every rasterizer, under each kind of lighting.
local effects, lighting = require("lib.effects"), require("lib.lighting")
local g, matrix, L = engine.graphics, engine.matrix, engine.light

local function pattern(width, height, alphaOf)
    local image = g.newImage(width, height)
    image:mapPixel(function(x, y)
        local check = (x // 8 + y // 8) % 2
        return 0.3 + 0.7 * x / width, 0.4 + 0.5 * check, 0.3 + 0.7 * y / height, alphaOf(x, y)
    end)
    return image
end

local function ball(rings, colored)
    local vertices, faces = {}, {}
    for ring = 0, rings do
        for step = 0, 2 * rings do
            local a, b = ring / rings * math.pi, step / rings * math.pi
            local radius = 0.9 + 0.1 * math.sin(5 * a) * math.sin(4 * b)
            vertices[#vertices + 1] = {
                radius * math.sin(a) * math.cos(b), radius * math.sin(a) * math.sin(b),
                radius * math.cos(a),
                uv = { step / rings, ring / rings },
                uv2 = { ring / rings, step / rings },
                color = colored and { ring / rings, step / rings / 2, 1 } or nil,
            }
            local here, above = #vertices, #vertices - 2 * rings - 1
            if ring > 0 and step > 0 then
                faces[#faces + 1] = { above - 1, here - 1, here, above }
            end
        end
    end
    return engine.mesh.new(vertices, faces)
end

local solid = pattern(48, 72, function() return 1 end)
local bars = pattern(32, 64, function(x) return x % 16 < 4 and 1 or 0 end)
local glass = pattern(32, 32, function(x, y) return (x + y) / 64 end)
local coarse, fine, painted = ball(8), ball(90), ball(12, true)

local world = engine.world.new({
    sky = solid,
    sectors = {
        {
            points = { -100, -300, 300, -300, 300, 300, -100, 300 },
            ceilingHeight = 160, light = 0.9,
            floor = { texture = solid }, ceiling = { color = { 0.3, 0.3, 0.5 } },
            wall = { texture = solid },
        },
        {
            points = { 300, -300, 900, -200, 900, 200, 300, 300 },
            floorHeight = 20, ceilingHeight = 130,
            floor = { texture = solid }, ceiling = { kind = "sky" }, wall = { texture = solid },
        },
    },
})

local filtered, mirrored = bars:clone(), solid:clone()
filtered:setFilter("linear")
mirrored:setWrap("mirroredrepeat", "clamp")
mirrored:setMipmapFilter("linear")

local function ripple(v) return v.position + v.normal * 0.1 * L.sin(v.position.z * 9) end

local STYLES = {
    { coarse }, { coarse, shading = "smooth" }, { fine }, { fine, shading = "smooth" },
    { coarse, edges = true }, { coarse, shading = "wireframe" }, { coarse, texture = solid },
    { fine, visibility = "painter" }, { painted }, { coarse, texture = glass },
    { coarse, visibility = "painter", edges = true }, { coarse, texture = bars },
    { fine, shading = "smooth", deform = ripple }, { painted, deform = ripple, affine = true },
    { coarse, texture = filtered, lightmap = filtered }, { coarse, texture = mirrored },
}

local robot = engine.model.load("models/robot.glb")
local ROBOT_STYLES = { {}, { shading = "flat" }, { deform = ripple } }

local function drawRobots()
    for i, options in ipairs(ROBOT_STYLES) do
        robot:animate(i, 0.8)
        local place = matrix.rotation(math.pi / 2, 1, 0, 0):scale(24)
        robot:draw(place:translate(110, 25 * i - 10, 5), options)
    end
end

local function drawView(camera)
    g.setCamera(camera)
    world:draw()
    for i, style in ipairs(STYLES) do
        local options = {}
        for name, value in pairs(style) do
            options[name] = name ~= 1 and value or nil
        end
        local place = matrix.rotation("x", "z", i):scale(22)
        place:translate(200, (i - 1) // 2 * 45 - 150, 40 + i % 2 * 48)
        style[1]:draw(place, options)
    end
    coarse:draw(matrix.scaling(30):translate(10, -36, 45), { shading = "smooth", edges = true })
    drawRobots()
    g.billboard(bars, 150, 140, 0)
    g.billboard(glass, 120, 110, 30)
end

-- In columns on the left, and in polygons on the right.
local function drawScene(top, height)
    local half = g.getWidth() // 2
    drawView({ position = { 0, 0, 60 }, yaw = 0.1, pitch = 0.05, shear = true,
        viewport = { 0, top, half, height } })
    drawView({ position = { 0, 0, 60 }, yaw = 0.1, pitch = 0.05, roll = 0.2,
        viewport = { half, top, half, height } })
end

local function drawCasters()
    fine:draw(matrix.translation(0, 0, 1), { shading = "smooth" })
    coarse:draw(matrix.scaling(4):translate(1, 0, -4))
    g.billboard(bars, 0, 1.5, 0, 0.03)
end

local function drawShadowsAndGlass()
    g.setCamera({ position = { -4, 0, 3 }, target = { 0, 0, 0 } })
    g.skybox(solid)
    lighting.drawSunlit(drawCasters, { reach = 5, resolution = 200 })
    g.setScissor(0, 0, 101, 150)
    g.clearDepth()
    lighting.drawSpotlit(drawCasters, { position = { -2, 3, 5 }, direction = { 2, -3, -5 } })
    g.setScissor()
    g.setLighting(function(p) return p.color, L.atan(p.y, p.z) / 4 + 0.5 end)
    coarse:draw(matrix.translation(-1.5, -1, 1))
    g.setLighting()
end

local function swirl(p)
    local turn = L.length(p.u - 0.5, p.v - 0.5)
    return L.sample(p.image, p.u + 0.1 * L.sin(turn * 9), p.v * 0.97)
end

-- Side by side, each inside a scissor whose edges are not those of a vector.
local function drawEffects()
    local canvas = g.newCanvas(333, 150)
    g.setCanvas(canvas)
    g.clear(0.1, 0.1, 0.3)
    drawShadowsAndGlass()
    for index, name in ipairs({ "crt", "bloom", "outline", "smooth", "palette" }) do
        g.setScissor(index * 45 - 20, 3, 61, 141)
        effects[name]()
    end
    g.setScissor(0, 120, 333, 30)
    g.applyEffect(swirl)
    g.setScissor()
    g.setCanvas()
    g.setBlendMode("add") -- so that it hides nothing
    g.setColor(0.5, 0.5, 0.5)
    g.draw(canvas, g.getWidth() - 333, 0)
    g.setColor(1, 1, 1)
    g.setBlendMode("alpha")
end

function engine.draw()
    g.setColor(1, 1, 1)
    local third = g.getHeight() // 3
    g.setLighting()
    drawScene(0, third)
    g.setLighting(function(p)
        return p.color * L.vec(1.5, 1, 0.6) * L.min(p.light * 150 / p.depth, 1)
    end)
    drawScene(third, third)
    g.setLighting(function(p)
        local glow = L.clamp(150 / p.depth, 0, 1) * (0.8 + 0.2 * L.sin(p.y / 5))
        return p.color * p.light * glow + p.normal * 0.15
    end)
    drawScene(2 * third, third)
    drawEffects()
    for i = 1, 900 do
        g.draw(bars, i * 37 % 130, i * 11 % 70)
    end
    g.setColor(1, 0.8, 0.2, 0.7)
    g.circle("fill", 40, third, 30)
    g.draw(glass, 90, third, 0.4, 2, 2)
    g.print("Grüße", 10, 10)
end
