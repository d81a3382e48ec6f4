local lu = require("luaunit")
local lighting = require("lib.lighting")
local g = engine.graphics

TestShadows = {}

function TestShadows.tearDown()
    g.reset()
    g.setLighting()
end

local function quad(...)
    return engine.mesh.new({ ... }, { { 1, 2, 3, 4 } })
end

local floor = quad({ -9, -9, 0 }, { 9, -9, 0 }, { 9, 9, 0 }, { -9, 9, 0 })
local panel = quad({ 0, -1, 0 }, { 0, 1, 0 }, { 0, 1, 2 }, { 0, -1, 2 })
local white = g.newImage(4, 4)
white:mapPixel(function() return 1, 1, 1, 1 end)

-- Both come down along +x, so a caster of height 2 at the origin shades from x = 0 to about 2.
local LIGHTS = {
    drawSunlit = { sun = { -1, 0, 1 }, center = { 0, 0, 0 }, reach = 8 },
    drawSpotlit = { position = { -30, 0, 32 }, direction = { 1, 0, -1 }, angle = 0.3, reach = 999 },
}

-- Gives a function from a point to how bright it is seen.
local function lit(name, draw, eye, changes)
    local options = { color = { 1, 1, 1 }, ambient = 0 }
    for _, fields in ipairs({ LIGHTS[name], changes }) do
        for field, value in pairs(fields) do
            options[field] = value
        end
    end
    local canvas = g.newCanvas(400, 300)
    g.setCanvas(canvas)
    g.clear(0, 0, 0)
    g.setCamera({ position = eye or { 1, -5, 6 }, target = { 1, 0, 0 } })
    lighting[name](draw, options)
    return function(x, y, z)
        local column, row = g.project(x, y, z)
        return (canvas:getPixel(column, row))
    end
end

local function assertShadowFromTheFoot(at, label)
    for x = 0.1, 1.8, 0.1 do
        lu.assertEquals(at(x, 0.3, 0), 0, label)
    end
    for _, point in ipairs({ { -0.6, -0.8 }, { 3.5, 0 }, { 1, -1.3 }, { 2, 1.3 } }) do
        lu.assertAlmostEquals(at(point[1], point[2], 0), 0.71, 0.05, label)
    end
end

function TestShadows.testAMeshShadesAFloorWithNoGap()
    for name in pairs(LIGHTS) do
        assertShadowFromTheFoot(lit(name, function()
            floor:draw()
            panel:draw()
        end), name)
    end
end

local function rectangle(left, right, side, fields)
    fields.points = { left, -side, right, -side, right, side, left, side }
    fields.floor, fields.wall = { color = { 1, 1, 1 } }, { color = { 1, 1, 1 } }
    return fields
end

function TestShadows.testAWorldCastsAndTakesShadows()
    local function yard(...)
        local sky = { kind = "sky" }
        local sectors = { rectangle(-40, 40, 40, { ceilingHeight = 3, ceiling = sky }), ... }
        return engine.world.new({ sectors = sectors })
    end
    local block = rectangle(-0.1, 0, 1, { floorHeight = 2, ceilingHeight = 3 })
    block.ceiling = { kind = "sky" }
    local built, bare = yard(block), yard()
    for name in pairs(LIGHTS) do
        assertShadowFromTheFoot(lit(name, function() built:draw() end), name)
        assertShadowFromTheFoot(lit(name, function()
            bare:draw()
            panel:draw()
        end), name)
    end
end

-- Its far end is well past the reach.
function TestShadows.testAClosedHallIsDark()
    local hall = engine.world.new({ sectors = { rectangle(-9, 60, 5, { ceilingHeight = 4 }) } })
    local canvas = g.newCanvas(200, 150)
    canvas:renderTo(function()
        g.setCamera({ position = { 0, 0, 2 }, yaw = -0.2 })
        lighting.drawSunlit(function() hall:draw() end, { reach = 10, ambient = 0 })
    end)
    local bright = 0
    canvas:mapPixel(function(_, _, red)
        bright = bright + (red > 0.05 and 1 or 0)
        return 0, 0, 0
    end)
    lu.assertTrue(bright < 30, bright) -- the soft edge reaches just under a wall of no thickness
end

function TestShadows.testNoSurfaceShadesItselfAtAnyAngle()
    for elevation = 0.1, 1.6, 0.21 do
        local level, bearing = math.cos(elevation), 9 * elevation
        local sun = { level * math.cos(bearing), level * math.sin(bearing), math.sin(elevation) }
        local options = { sun = sun, resolution = 128 }
        local at = lit("drawSunlit", function() floor:draw() end, nil, options)
        for step = 0, 200 do
            lu.assertAlmostEquals(at(step * 0.017 - 1, step * 0.011 - 1, 0), sun[3], 0.01)
        end
    end
end

function TestShadows.testAnEdgeIsSoft()
    local at = lit("drawSunlit", function()
        floor:draw()
        panel:draw()
    end, nil, { resolution = 64 })
    local shades = {}
    for y = -1.6, -0.4, 0.04 do
        shades[at(1, y, 0)] = true
    end
    local count = 0
    for _ in pairs(shades) do
        count = count + 1
    end
    lu.assertTrue(count > 8)
end

function TestShadows.testABillboardCastsAndTakesShadowsButNotItsOwn()
    for name in pairs(LIGHTS) do
        local at = lit(name, function()
            floor:draw()
            g.billboard(white, 0, 0, 0, 0.5)
            g.billboard(white, 1.2, 0, 0, 0.05)
        end, { 1, -6, 0.8 })
        for x = -0.9, 0.9, 0.3 do
            for z = 0.1, 1.9, 0.3 do
                lu.assertAlmostEquals(at(x, 0, z), 0.75, 0.05, name)
            end
        end
        lu.assertEquals({ at(1.2, 0, 0.1), at(1.5, -0.5, 0) }, { 0, 0 }, name)
    end
end

function TestShadows.testStateIsPutBackAndMistakesAreNamed()
    local function own(p) return p.color end
    g.setLighting(own)
    g.setScissor(1, 2, 3, 4)
    g.setCamera({ position = { 1, 2, 3 } })
    lighting.drawSunlit(function() floor:draw() end)
    lu.assertErrorMsgContains("no good", lighting.drawSunlit, function() error("no good") end)
    lu.assertErrorMsgContains("must not set the camera", lighting.drawSunlit, g.setCamera, nil, {})
    lu.assertErrorMsgContains("option 'angle'", lighting.drawSunlit, print, { angle = 1 })
    lu.assertErrorMsgContains("sun must be", lighting.drawSunlit, print, { sun = { 0, 0, 0 } })
    lu.assertErrorMsgContains("needs a position", lighting.drawSpotlit, print, {})
    lu.assertEquals({ g.getLighting(), g.getStackDepth(), (g.getCamera()) }, { own, 0, 1 })
    lu.assertEquals({ g.getScissor() }, { 1, 2, 3, 4 })
    lu.assertNil(g.getCanvas())
end
