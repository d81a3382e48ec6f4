-- Baking levels that are made of meshes.

local lu = require("luaunit")
local baking = require("lib.baking")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local g = engine.graphics

TestBakingMeshes = {}

local function box(x1, y1, z1, x2, y2, z2, color)
    local vertices = {}
    for corner = 0, 7 do
        vertices[corner + 1] = { corner & 1 == 0 and x1 or x2, corner & 2 == 0 and y1 or y2,
            corner & 4 == 0 and z1 or z2, color = color or { 0.5, 0.5, 0.5 } }
    end
    return { engine.mesh.new(vertices, { { 1, 3, 4, 2 }, { 5, 6, 8, 7 },
        { 1, 2, 6, 5 }, { 3, 7, 8, 4 }, { 1, 5, 7, 3 }, { 2, 4, 8, 6 } }) }
end

local function floor()
    return box(-128, -128, -16, 128, 128, 0)
end

local function lamp(x, y, z, style)
    return { classname = "light", origin = { x, y, z }, delay = 3, light = 384, _anglescale = 0,
        style = style }
end

-- The red that is drawn at a place, as seen from above.
local function drawnAt(world, x, y)
    return (pictures.draw(9, 9, function()
        g.setCamera({ position = { x, y, 20 }, pitch = -math.pi / 2 })
        world:draw()
    end):getPixel(4, 4))
end

function TestBakingMeshes.testALevelWithLightsIsBakedAndDrawnWithItsShadows()
    local world = engine.world.newLevel({ floor(), box(16, -32, 50, 48, 32, 54), lamp(0, 0, 100) })
    lu.assertEquals({ world:getLight(-64, 0, 0), (world:getLight(64, 0, 0)) }, { 1.5, 0 })
    lu.assertAlmostEquals({ drawnAt(world, -64, 0), drawnAt(world, 64, 0) }, { 0.75, 0 }, 0.01)
end

function TestBakingMeshes.testALevelWithNoLightsWaitsForAScriptsOwn()
    local world = engine.world.newLevel({ floor(), { classname = "lighthouse", name = "lighthouse",
        origin = "0 0 9" } })
    lu.assertNil((world:encodeLight()))
    lu.assertEquals(world:getLight(0, 0, 0), 1)
    for _, size in ipairs({ 4, 32 }) do
        baking.bake(world, { luxelSize = size,
            lights = { { direction = { 0, 0, -1 }, brightness = 4 * size } } })
        lu.assertAlmostEquals(drawnAt(world, 9, 9), 0.5 * size / 64, 0.01)
    end
    lu.assertErrorMsgContains("luxelSize", world.bake, world, { luxelSize = 0.001 })
    lu.assertEquals(world:getLight(0, 0, 0), 1)
    lu.assertTrue(drawnAt(world, 9, 9) > 0)
end

function TestBakingMeshes.testAWallThatStandsOnAnUncutFloorLeavesNoLeakAndNoDarkSeam()
    for _, left in ipairs({ -8, -5, -1.5 }) do
        local world = engine.world.newLevel({ floor(), box(left, -200, -4, left + 16, 200, 200),
            lamp(-60, 0, 40) })
        for y = -120, 120, 13 do
            lu.assertEquals(world:getLight(left + 16.01, y, 0), 0)
            lu.assertAlmostEquals(world:getLight(left - 0.01, y, 0), 1.5, 1e-6)
        end
    end
end

function TestBakingMeshes.testNoLightShowsBeyondAThinWallAtAnyAngleOrInASecondBake()
    for _, thickness in ipairs({ 0.05, 1, 5 }) do
        for _, angle in ipairs({ 0, 0.3, math.pi / 4 }) do
            local wall = box(3, -200, 0, 3 + thickness, 200, 200)
            wall.matrix = engine.matrix.rotation(angle, 0, 0, 1)
            local world = engine.world.newLevel({ floor(), wall, lamp(-60, 0, 40) })
            for _, luxelSize in ipairs({ 8, 2 }) do
                baking.bake(world, { luxelSize = luxelSize })
                local function lightAt(x, y)
                    local cos, sin = math.cos(angle), math.sin(angle)
                    return (world:getLight(x * cos - y * sin, x * sin + y * cos, 0))
                end
                for y = -100, 100, 7 do
                    lu.assertEquals(lightAt(3.3 + thickness, y), 0)
                    lu.assertAlmostEquals(lightAt(2.7, y), 1.5, 1e-6)
                end
                lu.assertAlmostEquals(drawnAt(world, -40, 30), 0.75, 0.01)
            end
        end
    end
end

function TestBakingMeshes.testTwoWallsThatMeetLeaveNoDarkCorner()
    for _, at in ipairs({ 0, 3 }) do
        local world = engine.world.newLevel({ floor(), box(at, -99, 0, at + 16, 99, 99),
            box(-99, at, 0, at + 16, at + 16, 99), lamp(-60, -50, 40) })
        lu.assertAlmostEquals(world:getLight(at - 0.1, at - 0.1, 0), 1.5, 1e-6)
    end
end

function TestBakingMeshes.testStylesShowAndGlassCastsNoShadow()
    local glass = box(-99, -99, 50, 99, 99, 54, { 1, 1, 1, 0.5 })
    local world = engine.world.newLevel({ floor(), glass, lamp(0, 0, 100, 7) })
    for _, brightness in ipairs({ 1, 0.5, 0 }) do
        world:setLightStyle(7, brightness)
        lu.assertAlmostEquals(drawnAt(world, 0, 0), 0.75 * brightness, 0.01)
    end
end

function TestBakingMeshes.testBouncedLightTakesTheColourOfWhatItLeft()
    local world = engine.world.newLevel({ _bounce = 1, _bouncecolorscale = 1, floor(),
        box(-128, -128, 150, 128, 128, 160, { 1, 0, 0 }), box(-40, -40, 60, 40, 40, 64),
        lamp(0, 0, 100) })
    local red, green = world:getLight(0, 0, 0)
    lu.assertTrue(red > 0.1 and green < 0.01, red .. " " .. green)
end

function TestBakingMeshes.testTheNodesOfAModelFileLightIt()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local world = engine.world.load("floor.gltf")
        print(engine.filesystem.getInfo("baked") ~= nil, world:getLight(8, -8, 0))]],
        ["floor.bin"] = ("<fff"):rep(3):pack(0, 0, 0, 0, 0, 4, 4, 0, 0),
        ["floor.gltf"] = engine.json.encode({
            asset = { version = "2.0" }, scenes = { { nodes = { 0, 1 } } },
            buffers = { { uri = "floor.bin", byteLength = 36 } },
            bufferViews = { { buffer = 0, byteLength = 36 } },
            accessors = { { bufferView = 0, componentType = 5126, count = 3, type = "VEC3" } },
            meshes = { { primitives = { { attributes = { POSITION = 0 } } } } },
            nodes = { { mesh = 0 }, { name = "Light.001", translation = { 1, 2, 1 },
                extras = { delay = 3, light = 128, _anglescale = 0, _color = { 1, 1, 0 } } } },
        }) })
    lu.assertEquals(support.succeeds(support.run({ "--headless", folder })),
        "false\t0.5\t0.5\t0.0\n")
    support.succeeds(support.run({ "--pack", folder }))
    lu.assertEquals(support.succeeds(support.run({ "--headless", folder .. ".zip" })),
        "true\t0.5\t0.5\t0.0\n")
end

function TestBakingMeshes.testRunningOutOfMemoryIsAnErrorAndLeaksNothing()
    local count = 0
    support.failEachAllocation(function()
        count = count + 1 -- so that the cache never has it
        local world <close> = engine.world.newLevel({ box(0, 0, -4, 8, 8, 0),
            box(3, 0, 0, 4, 8, 4) }, { bake = false })
        local baked, failure = pcall(world.bake, world, { minimum = count / 1024, bounces = 1 })
        world:getLight(1, 1, 0)
        assert(baked, failure)
    end)
end
