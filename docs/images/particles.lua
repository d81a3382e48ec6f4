-- Draws the picture of particles.md:
--   build/engine --headless docs/images/particles.lua --size 720x300 \
--       --screenshot docs/images/particles.png
local g, matrix = engine.graphics, engine.matrix

local glow = g.newImage(16, 16)
glow:mapPixel(function(x, y)
    return 1, 1, 1, math.max(1 - ((x - 7.5) ^ 2 + (y - 7.5) ^ 2) / 64, 0) ^ 2
end)
glow:setFilter("linear")

local function newSystem(settings)
    local system = g.newParticleSystem3D(glow, 5000)
    for name, values in pairs(settings) do
        system["set" .. name](system, table.unpack(values))
    end
    for _ = 1, 180 do
        system:update(1 / 60)
    end
    return system
end

local fire = newSystem({
    EmissionRate = { 500 }, ParticleLifetime = { 0.5, 1.3 }, Speed = { 0.4, 1 },
    EmissionArea = { "ellipse", 0.45, 0.45, 0 }, LinearAcceleration = { 0, 0, 2.5 },
    RadialAcceleration = { -0.9 }, Sizes = { 0.03, 0.035, 0.008 },
    Colors = { { 1, 0.5, 0.15, 0.3 }, { 1, 0.25, 0.05, 0.3 }, { 0.6, 0.1, 0, 0 } },
})
local fountain = newSystem({
    EmissionRate = { 1500 }, ParticleLifetime = { 1.4 }, Speed = { 6, 7 }, Spread = { 0.35 },
    LinearAcceleration = { 0, 0, -9.8 }, Sizes = { 0.004, 0.007 },
    Colors = { { 0.7, 0.9, 1, 0.7 }, { 0.1, 0.4, 1, 0.7 } },
})
local ring = newSystem({
    EmissionRate = { 350 }, ParticleLifetime = { 1, 2 }, Speed = { 0, 2.2 },
    EmissionArea = { "borderellipse", 0.5, 0.5, 0 }, TangentialAcceleration = { 3 },
    RadialAcceleration = { -2.5 }, LinearDamping = { 1.6 }, LinearAcceleration = { 0, 0, 1.5 },
    Sizes = { 0.005, 0.004 }, Colors = { { 0.3, 1, 0.5 }, { 0.7, 0.3, 1 }, { 1, 0.2, 0.6, 0 } },
})
local cube = engine.mesh.load("models/cube.off")

function engine.draw()
    g.clear(0.04, 0.05, 0.1)
    g.setCamera({ position = { 0, -10, 3.5 }, target = { 0, 0, 1.1 }, fov = 0.9 })
    cube:draw(matrix.scaling(0.35):rotate(0.6, 0, 0, 1):translate(0.6, -1.6, 0.35))
    g.setBlendMode("add")
    fire:draw(-3.1, 0, 0)
    fountain:draw()
    ring:draw(3.1, 0, 0)
end
