-- Meshes from tables, and each way of drawing them, by the pixels that result.
local lu = require("luaunit")
local support = require("tests.support")

local g, matrix = engine.graphics, engine.matrix
local tests = {}

local RED, GREEN, BLUE = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }
local WHITE, BLACK, BACKGROUND = { 1, 1, 1 }, { 0, 0, 0 }, { 0.2, 0.2, 0.2 }

-- The canvas is 64 pixels across, and shows x and y from -2 to 2 at z = 0.
local function setCamera(orthographic)
    local camera = { position = { 0, 0, 2 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } }
    camera.orthographic = orthographic
    g.setCamera(camera)
end

function tests.setUp()
    g.setCanvas(g.newCanvas(64, 64))
    g.setColor(WHITE)
    setCamera()
end

function tests.tearDown()
    g.setLighting(nil)
    g.setCanvas()
end

local function draw(mesh, options, m)
    g.clear(BACKGROUND)
    mesh:draw(m, options)
end

local function assertPixel(x, y, color, margin)
    local red, green, blue = g.getPixel(x, y)
    lu.assertAlmostEquals({ red, green, blue }, color, margin or 0.01)
end

local function squareCorners()
    return { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
end

local function square(color)
    return engine.mesh.new(squareCorners(), { { 1, 2, 3, 4, color = color } })
end

local function countIn(first, last, y, color)
    local count = 0
    for x = first, last do
        local red, green, blue = g.getPixel(x, y)
        local distance = (red - color[1]) ^ 2 + (green - color[2]) ^ 2 + (blue - color[3]) ^ 2
        count = count + (distance < 0.001 and 1 or 0)
    end
    return count
end

function tests.testFlatShadingFollowsTheLight()
    draw(square(), { light = { 0, 3 ^ 0.5, 1 }, ambient = 0.2 })
    assertPixel(32, 32, { 0.6, 0.6, 0.6 })
    lu.assertEquals(countIn(0, 63, 32, BACKGROUND), 32)
    draw(square(), { light = { 0, 3 ^ 0.5, 1 }, shading = "unlit" })
    assertPixel(32, 32, WHITE)
end

function tests.testSmoothShadingBlendsTheNormals()
    local corners = squareCorners()
    for _, corner in ipairs(corners) do
        corner.normal = corner[1] < 0 and { 0, 0, 1 } or { 1, 0, 0 }
    end
    draw(engine.mesh.new(corners, { { 1, 2, 3, 4 } }), { shading = "smooth", light = { 0, 0, 1 } })
    local left, middle, right = g.getPixel(16, 32), g.getPixel(32, 32), g.getPixel(47, 32)
    lu.assertTrue(left > 0.95 and right < 0.3 and middle < left - 0.1 and middle > right + 0.1)
end

function tests.testFacesAreTwoSidedUnlessCulled()
    local turned = matrix.rotation("x", "z", math.pi)
    draw(square(RED), nil, turned)
    assertPixel(32, 32, RED)
    for _, options in ipairs({ { cull = true }, { visibility = "convex" } }) do
        draw(square(RED), options, turned)
        assertPixel(32, 32, BACKGROUND)
        draw(square(RED), options)
        assertPixel(32, 32, RED)
    end
end

local function crossing()
    local corners = squareCorners()
    for i, corner in ipairs(squareCorners()) do
        corners[4 + i] = { corner[1], corner[2], corner[1] / 2 }
    end
    return engine.mesh.new(corners, { { 1, 2, 3, 4, color = RED }, { 5, 6, 7, 8, color = GREEN } })
end

function tests.testDepthCutsFacesThatThePainterOrders()
    draw(crossing(), { shading = "unlit" })
    assertPixel(24, 32, RED)
    assertPixel(40, 32, GREEN)
    draw(crossing(), { shading = "unlit", visibility = "painter" })
    assertPixel(24, 32, RED)
    assertPixel(40, 32, RED)
end

function tests.testAPipShowsOnItsFaceAtAnyAngle()
    local die = engine.mesh.load("models/die.off")
    for _, visibility in ipairs({ "depth", "painter", "convex" }) do
        for turn = 1, 20 do
            local m = matrix.scaling(0.7):rotate("x", "z", -1 - turn / 20)
            draw(die, { visibility = visibility, shading = "unlit" }, m:rotate("y", "z", turn / 40))
            local x, y = g.project(m:transformPoint(1, 0, 0))
            assertPixel(math.floor(x), math.floor(y), { 216 / 255, 52 / 255, 44 / 255 })
        end
    end
end

function tests.testEdgesOutlineThePolygonAndNotItsTriangles()
    -- Each face draws the half of a line that is inside it.
    draw(square(), { edges = true, lineWidth = 2 })
    lu.assertEquals(countIn(18, 45, 30, WHITE), 28)
    lu.assertEquals(countIn(0, 63, 30, BLACK), 2)
    draw(square(), { edges = BLUE, lineWidth = 6 })
    lu.assertEquals(countIn(0, 63, 30, BLUE), 6)
    draw(square(RED), { shading = "wireframe", lineWidth = 2 })
    lu.assertTrue(countIn(15, 16, 30, RED) > 0 and countIn(47, 48, 30, RED) > 0)
    lu.assertEquals(countIn(17, 46, 30, BACKGROUND), 30)
end

function tests.testAConcaveFaceLeavesItsNotchEmpty()
    local corners = squareCorners()
    table.insert(corners, 4, { 0, -0.5, 0 })
    draw(engine.mesh.new(corners, { { 1, 2, 3, 4, 5 } }))
    assertPixel(32, 30, BACKGROUND)
    assertPixel(18, 30, WHITE)
end

function tests.testPointsAndLines()
    draw(engine.mesh.new({ { 0, 0, 0, color = GREEN } }), { pointSize = 6, shading = "unlit" })
    lu.assertEquals(countIn(0, 63, 32, GREEN), 6)
    draw(engine.mesh.new(squareCorners(), { { 2, 3, color = RED } }), { lineWidth = 2 })
    lu.assertEquals(countIn(40, 63, 32, RED), 2)
end

function tests.testVertexColorsBlendAndFaceColorsReplaceThem()
    local mesh = square()
    for vertex, color in ipairs({ RED, BLUE, BLUE, RED }) do
        mesh:setVertexColor(vertex, color)
    end
    draw(mesh)
    assertPixel(32, 32, { 0.5, 0, 0.5 }, 0.03)
    mesh:setFaceColor(1, GREEN)
    draw(mesh)
    assertPixel(32, 32, GREEN)
end

function tests.testTintAndTranslucency()
    g.setColor(1, 0.5, 0)
    draw(square())
    assertPixel(32, 32, { 1, 0.5, 0 })
    g.setColor(WHITE)
    draw(square({ 1, 0, 0, 0.5 }))
    assertPixel(32, 32, { 0.6, 0.1, 0.1 })
end

function tests.testTexturesAreInPerspective()
    local texture, corners = g.newImage(64, 1), squareCorners()
    texture:mapPixel(function(x)
        return x < 32 and 1 or 0, 0, x < 32 and 0 or 1, 1
    end)
    for _, corner in ipairs(corners) do
        corner.uv = { (corner[1] + 1) / 2, 0.5 }
    end
    local mesh = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    draw(mesh, { texture = texture, shading = "unlit" }, matrix.rotation("x", "z", 0.9))
    assertPixel(30, 32, RED)
    assertPixel(33, 32, BLUE)
end

function tests.testOrthographicSizeIgnoresDistance()
    setCamera(8)
    draw(square(), nil, matrix.translation(0, 0, -50))
    lu.assertEquals(countIn(0, 63, 32, WHITE), 16)
end

function tests.testPivotKeepsAFarMeshSharp()
    local corners = squareCorners()
    for _, corner in ipairs(corners) do
        corner[1] = corner[1] + 1e12
    end
    draw(engine.mesh.new(corners, { { 1, 2, 3, 4 } }), { pivot = { 1e12 + 0.5, 0, 0 } })
    lu.assertEquals(countIn(8, 39, 32, WHITE), 32)
end

function tests.testAFormulaReadsTheValue()
    g.setLighting(function(p)
        return p.color * p.value
    end)
    draw(square(), { value = 0.4 })
    assertPixel(32, 32, { 0.4, 0.4, 0.4 })
end

function tests.testAFunctionColorsEachFace()
    local seen = {}
    local function faceColor(face, ...)
        seen[face] = { ... }
        return face == 2 and BLUE or nil
    end
    draw(crossing(), { shading = "unlit", faceColor = faceColor }, matrix.translation(0, 0.25, 0))
    assertPixel(24, 32, RED)
    assertPixel(40, 32, BLUE)
    lu.assertAlmostEquals(seen[2], { -(0.2 ^ 0.5), 0, 0.8 ^ 0.5, 0, 0.25, 0 }, 1e-6)
end

function tests.testChangesLeaveEarlierDrawsAlone()
    local mesh = square(RED)
    draw(mesh, nil, matrix.translation(-1, 0, 0))
    mesh:setFaceColor(1, GREEN)
    mesh:setVertex(3, 1, -0.5, 0)
    mesh:draw(matrix.translation(1, 0, 0))
    mesh:release()
    assertPixel(30, 18, RED)
    assertPixel(62, 18, BACKGROUND)
    assertPixel(40, 40, GREEN)
end

function tests.testPickingAgreesWithThePixels()
    local torus = engine.mesh.load("models/torus.off")
    local m = matrix.rotation("y", "z", 1):rotate("x", "z", 0.4):scale(0.9)
    local options = { shading = "unlit" }
    function options.faceColor(face)
        return face % 256 / 255, face // 256 / 255, 1
    end
    draw(torus, options, m)
    local hits, wrong = 0, 0
    for pixel = 0, 64 * 64 - 1, 3 do
        local x, y = pixel % 64, pixel // 64
        local red, green, blue = g.getPixel(x, y)
        local drawn = blue == 1 and math.floor(red * 255 + green * 255 * 256 + 0.5) or nil
        hits = hits + (drawn and 1 or 0)
        wrong = wrong + (torus:pick(x + 0.5, y + 0.5, m) == drawn and 0 or 1)
    end
    lu.assertTrue(hits > 200 and wrong < hits / 25, wrong .. " of " .. hits)
    lu.assertAlmostEquals({ square():pick(40, 24) }, { 1, 0.5, 0.5, 0 }, 1e-9)
    lu.assertNil(square():pick(32, 32, matrix.rotation("x", "z", 3), { cull = true }))
end

function tests.testDrawingAllocatesNothingInLua()
    local mesh, m = square(), matrix.identity()
    local options = { edges = RED, light = BLUE, faceColor = function() end }
    collectgarbage("stop")
    mesh:draw(m, options)
    local before = collectgarbage("count")
    mesh:draw(m, options)
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

function tests.testBadArgumentsAreNamed()
    local mesh, new = square(), engine.mesh.new
    lu.assertErrorMsgContains("vertex 2 needs three finite", new, { RED, { 0, 0 / 0, 0 } })
    lu.assertErrorMsgContains("face 1: corner 2", new, { RED }, { { 1, 2 } })
    lu.assertErrorMsgContains("every vertex or to none", new, { RED, { 0, 0, 0, uv = RED } })
    lu.assertErrorMsgContains("out of range 1..4", mesh.getVertex, mesh, 5)
    lu.assertErrorMsgContains("finite", mesh.setVertex, mesh, 1, math.huge, 0, 0)
    lu.assertErrorMsgContains("Matrix expected", mesh.draw, mesh, 1)
    lu.assertErrorMsgContains("did you mean 'shading'", mesh.draw, mesh, nil, { shadng = "flat" })
    lu.assertErrorMsgContains("lineWidth", mesh.draw, mesh, nil, { lineWidth = 0 / 0 })
    lu.assertErrorMsgContains("faceColor must return", mesh.draw, mesh, nil, { faceColor = type })
    local function release()
        mesh:release()
    end
    lu.assertErrorMsgContains("released", mesh.draw, mesh, nil, { faceColor = release })
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local corners, faces = squareCorners(), { { 1, 2, 3, 4, color = RED } }
    lu.assertTrue(support.failEachAllocation(function()
        local mesh = engine.mesh.new(corners, faces)
        mesh:setVertexColor(1, RED)
        mesh:getTriangles(1)
        mesh:draw(nil, { shading = "smooth", edges = true })
        g.getPixel(0, 0)
    end) > 10)
end

function tests.testStarsArePickedWhereTheyAreDrawn()
    for _, star in ipairs({ { 5, 2 }, { 7, 2 }, { 7, 3 }, { 8, 3 }, { 12, 5 } }) do
        local vertices, face = {}, {}
        for i = 1, star[1] do
            local angle, radius = 2 * math.pi * i * star[2] / star[1], 1.9 - i % 3 / 8
            vertices[i], face[i] = { radius * math.cos(angle), radius * math.sin(angle), 0 }, i
        end
        local mesh, hits, wrong = engine.mesh.new(vertices, { face }), 0, 0
        draw(mesh, { shading = "unlit" })
        for pixel = 0, 64 * 64 - 1 do
            local x, y = pixel % 64, pixel // 64
            local drawn = g.getPixel(x, y) > 0.5
            hits = hits + (drawn and 1 or 0)
            wrong = wrong + ((mesh:pick(x + 0.5, y + 0.5) ~= nil) == drawn and 0 or 1)
        end
        lu.assertTrue(hits > 500 and wrong < hits / 50, wrong .. " of " .. hits)
    end
end

return tests
