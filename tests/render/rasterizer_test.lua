-- What holds for every triangle, whichever path fills it.
local lu = require("luaunit")
local support = require("tests.support")
local g, matrix = engine.graphics, engine.matrix

local WIDTH, HEIGHT = 300, 70 -- several tiles
local canvas = g.newCanvas(WIDTH, HEIGHT)

-- Looks down on z = 0, where a unit is a pixel.
local FLAT = {
    position = { WIDTH / 2, HEIGHT / 2, 100 }, target = { WIDTH / 2, HEIGHT / 2, 0 },
    up = { 0, 1, 0 }, orthographic = WIDTH,
}

local function begin(camera)
    g.setCanvas(canvas)
    g.clear(0, 0, 0, 1)
    g.setColor(1, 1, 1)
    g.setCamera(camera)
end

local function red(x, y)
    return math.floor(g.getPixel(x, y) * 255 + 0.5)
end

local function assertEveryPixel(value, what)
    for y = 0, HEIGHT - 1 do
        for x = 0, WIDTH - 1 do
            if red(x, y) ~= value then
                lu.fail(("%s: pixel %d, %d is %d, not %d"):format(what, x, y, red(x, y), value))
            end
        end
    end
end

-- Triangles of mixed winding that tile more than the canvas. Corners often fall on pixel centres.
local function tiling(cell, reach, coloured)
    local vertices, faces = {}, {}
    local columns, rows = (WIDTH + 2 * reach) // cell + 2, (HEIGHT + 2 * reach) // cell + 2
    local function jitter(at)
        return math.floor((at + (math.random() - 0.5) * cell * 0.3) * 2) / 2
    end
    for row = 0, rows do
        for column = 0, columns do
            local x, y = (column - 0.5) * cell - reach, (row - 0.5) * cell - reach
            vertices[#vertices + 1] = { jitter(x), jitter(y), 0 }
            if row > 0 and column > 0 then
                local a, b = #vertices, #vertices - columns - 1
                faces[#faces + 1] = { a, a - 1, b }
                local reversed = math.random(2) == 1
                faces[#faces + 1] = reversed and { b, b - 1, a - 1 } or { b, a - 1, b - 1 }
            end
        end
    end
    for _, face in ipairs(coloured and faces or {}) do
        face.color = { math.random(), 1, 1 }
    end
    return engine.mesh.new(vertices, faces)
end

local function picture()
    local pixels = {}
    for y = 0, HEIGHT - 1 do
        for x = 0, WIDTH - 1 do
            pixels[#pixels + 1] = red(x, y)
        end
    end
    return string.char(table.unpack(pixels))
end

local function square(z, color)
    local corners = { { -9e3, -9e3, z }, { 9e3, -9e3, z }, { 9e3, 9e3, z }, { -9e3, 9e3, z } }
    return engine.mesh.new(corners, { { 1, 2, 3, 4, color = color } })
end

TestRasterizer = {}

function TestRasterizer.setUp()
    math.randomseed(11)
end

function TestRasterizer.tearDown()
    g.setLighting()
    g.setScissor()
    g.setCanvas()
end

-- A gap would stay 0, and a pixel drawn twice would be brighter than half.
function TestRasterizer.testSharedEdgesLeaveNoGapAndDrawNoPixelTwice()
    for _, cell in ipairs({ 3, 7, 40, 500, 90000 }) do
        local mesh = tiling(cell, cell)
        begin(FLAT)
        mesh:draw(nil, { shading = "unlit" })
        assertEveryPixel(255, "opaque cells of " .. cell)
        begin(FLAT)
        g.setColor(1, 1, 1, 0.5)
        mesh:draw(nil, { shading = "unlit" })
        assertEveryPixel(128, "translucent cells of " .. cell)
    end
end

function TestRasterizer.testClippingAtTheNearPlaneLeavesNoSeam()
    local mesh = tiling(150, 3000)
    for _ = 1, 6 do
        begin({
            position = { math.random() * WIDTH, math.random() * HEIGHT, 2 }, near = 0.05,
            yaw = math.random() * 7, pitch = -0.4,
        })
        g.setColor(1, 1, 1, 0.5)
        mesh:draw(nil, { shading = "unlit" })
        assertEveryPixel(128, "a floor")
    end
end

-- A formula keeps triangles off the path for tiny ones.
function TestRasterizer.testTinyTrianglesOwnTheSamePixelsAsOthers()
    local mesh = tiling(3, 3, true)
    begin(FLAT)
    mesh:draw(nil, { shading = "unlit" })
    local tiny = picture()
    begin(FLAT)
    g.setLighting(function(p) return p.color end)
    mesh:draw(nil, { shading = "unlit" })
    lu.assertTrue(picture() == tiny)
end

function TestRasterizer.testAPentagramIsFilledToItsNotchesOnce()
    local RADIUS, tips = 33, {}
    for i = 1, 5 do
        local angle = i * 0.8 * math.pi
        tips[i] = { 150 + RADIUS * math.cos(angle), 35 + RADIUS * math.sin(angle), 0 }
    end
    begin(FLAT)
    g.setColor(1, 1, 1, 0.5)
    engine.mesh.new(tips, { { 1, 2, 3, 4, 5 } }):draw(nil, { shading = "unlit", cull = true })
    local covered = picture():gsub("\0", "")
    lu.assertEquals(covered, ("\128"):rep(#covered))
    lu.assertAlmostEquals(#covered, 1.12257 * RADIUS ^ 2, 25) -- half a pixel along its upright edge
end

function TestRasterizer.testAHugeFloorReachesTheEye()
    for _, size in ipairs({ 1, 10, 100 }) do
        begin({ position = { 0, 0, 2 }, yaw = 0.4, pitch = -0.6 })
        square(0):draw(matrix.scaling(size), { shading = "unlit" })
        assertEveryPixel(255, "scaled by " .. size)
    end
end

function TestRasterizer.testAHugeFloorKeepsItsPrecisionNearTheEye()
    local SIDE, corners = 2e4, {}
    for i, corner in ipairs({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }) do
        local x, y = corner[1] * SIDE, corner[2] * SIDE
        corners[i] = { x, y, 0, uv = { x, y } }
    end
    local floor = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    for yaw = 0, 6 do
        begin({ position = { 0.3, 0.1, 2 }, yaw = yaw, pitch = -0.6 })
        g.setLighting(function(p) return engine.light.vec(0.5 + p.u / 16, 0.5 + p.y / 16, 0) end)
        floor:draw()
        for x = 0, WIDTH - 1, 7 do
            local ox, oy, oz, dx, dy, dz = g.getRay(x + 0.5, 60.5)
            local u, y = g.getPixel(x, 60)
            lu.assertAlmostEquals(u * 16 - 8, ox - dx * oz / dz, 0.05)
            lu.assertAlmostEquals(y * 16 - 8, oy - dy * oz / dz, 0.05)
        end
    end
end

function TestRasterizer.testWhatPassesThroughTheEyeIsSeenEdgeOn()
    local line = engine.mesh.new({ { -7, -7, -7 }, { 9, 9, 9 } }, { { 1, 2 } })
    for _ = 1, 20 do
        local position = { math.random(), math.random(), 0 }
        begin({ position = position, yaw = math.random() * 7, pitch = math.random() - 0.5 })
        square(0):draw()
        lu.assertEquals(#picture():gsub("\0", ""), 0)
        begin({ position = { 1, 1, 1 }, yaw = 0.5 + math.random() / 2, pitch = 0.6 })
        line:draw()
        lu.assertTrue(#picture():gsub("\0", "") <= 2)
    end
end

function TestRasterizer.testLinesAndDecalsThatPassTheEyeStayBehindWhatHidesThem()
    local line = engine.mesh.new({ { -50, 1, 0 }, { 9000, 1, 0 } }, { { 1, 2 }, { 2, 1 } })
    local road = engine.mesh.new({
        { -9e3, -9e3, 0 }, { 9e3, -9e3, 0 }, { 9e3, 9e3, 0 }, { -9e3, 9e3, 0 },
        { -8e3, -900, 0 }, { 8e3, -900, 0 }, { 8e3, 900, 0 }, { -8e3, 900, 0 },
    }, { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } })
    for mesh, distance in pairs({ [line] = 10, [road] = 80 }) do
        begin({ position = { 0, 0, 1 } })
        local screen = matrix.rotation("x", "z", math.pi / 2):translate(distance, 0, 0)
        square(0, { 0, 1, 0 }):draw(screen)
        mesh:draw(nil, { shading = "unlit" })
        local foot = math.floor(select(2, g.project(distance * 1.1, 0, 0)))
        lu.assertNotStrContains(picture():sub(1, foot * WIDTH), "\255")
        lu.assertStrContains(picture(), "\255")
    end
end

function TestRasterizer.testAThinPointIsAPixelWherever()
    for step = 0, 9 do
        begin(FLAT)
        engine.mesh.new({ { 20.05 + step / 10, 20.3, 0 } }, {})
            :draw(nil, { pointSize = 0.1, lineWidth = 0.1 })
        lu.assertEquals(#picture():gsub("\0", ""), 1)
    end
end

function TestRasterizer.testCulledWiresLookTheSameAtAnySize()
    local cube = engine.mesh.load("models/cube.off")
    local function wires(size)
        begin({ position = { 9 * size, 5 * size, 4 * size }, target = { 0, 0, 0 } })
        cube:draw(matrix.scaling(size), { shading = "wireframe", cull = true })
        return picture()
    end
    lu.assertTrue(wires(2 ^ 60) == wires(1))
    lu.assertTrue(wires(2 ^ -60) == wires(1))
end

function TestRasterizer.testAWorldsFloorHidesNothingThatStandsOnIt()
    local world = engine.world.new({ { 900, -5, 900, 5 }, floor = "008000" })
    local die = engine.mesh.load("models/die.off")
    local place = matrix.rotation("x", "y", 0.5):translate(8, 0, select(6, die:getBounds()))
    local function seen(visibility)
        begin({ position = { 0, 0, 4 }, pitch = -0.4 })
        die:draw(place, { visibility = visibility, cull = true })
        world:draw()
        return picture()
    end
    lu.assertTrue(seen("painter") == seen("depth"))
    lu.assertTrue(seen("convex") == seen("depth"))
end

function TestRasterizer.testAFloorMeshHidesNothingThatStandsOnIt()
    local cube = engine.mesh.load("models/cube.off")
    local half = select(4, cube:getBounds())
    local function seen(visibility)
        begin({ position = { 2 * half, -4 * half, 2 * half }, target = { 0, 0, 0 }, fov = 2.2 })
        square(-half, { 0, 0.5, 0 }):draw(matrix.translation(-20, -20, 0))
        cube:draw({ visibility = visibility, cull = true })
        return picture()
    end
    lu.assertTrue(seen("painter") == seen("depth"))
    lu.assertTrue(seen("convex") == seen("depth"))
end

function TestRasterizer.testNoCrackOpensAtATJunction()
    local vertices = { { -30, -30, 0 }, { 0, -30, 0 }, { 0, 30, 0 }, { -30, 30, 0 } }
    local faces = { { 1, 2, 3, 4 } }
    for y = -30, 29 do
        local n = #vertices
        table.move({ { 0, y, 0 }, { 30, y, 0 }, { 30, y + 1, 0 }, { 0, y + 1, 0 } }, 1, 4, n + 1,
            vertices)
        faces[#faces + 1] = { n + 1, n + 2, n + 3, n + 4 }
    end
    local mesh = engine.mesh.new(vertices, faces)
    for turn = 1, 40 do
        begin({ position = { math.random(), math.random(), turn % 2 == 0 and 6 or -6 },
            target = { math.random(), 0, 0 }, up = { math.sin(turn), math.cos(turn), 0 } })
        mesh:draw({ shading = "unlit" })
        assertEveryPixel(255, "turn " .. turn)
    end
end

function TestRasterizer.testAnOutlineOverAHoleLeavesTheTargetOpaque()
    local corners = { { 10, 10, 0, uv = { 0, 0 } }, { 90, 20, 0, uv = { 1, 0 } },
        { 40, 60, 0, uv = { 0, 1 } } }
    begin(FLAT)
    engine.mesh.new(corners, { { 1, 2, 3 } })
        :draw(nil, { texture = g.newImage(2, 2), edges = { 1, 0, 0 }, lineWidth = 4 })
    lu.assertStrContains(picture(), "\255")
    for y = 0, HEIGHT - 1 do
        lu.assertEquals(select(4, g.getPixel(40, y)), 1)
    end
end

function TestRasterizer.testALongGlassWallIsSortedWhereItIsSeen()
    local world = engine.world.new({
        wall = "000000", floor = "000000", ceiling = "000000",
        sectors = {
            { points = { -50, -50, 2000, -50, 2000, 50, -50, 50 },
              edges = { [3] = { middle = { color = { 0, 0, 1, 0.5 } } } } },
            { points = { -50, 50, 2000, 50, 2000, 400, -50, 400 } },
        },
    })
    local white = g.newImage(1, 1)
    white:setPixel(0, 0, 1, 1, 1, 1)
    for y, expected in pairs({ [20] = 128, [180] = 64 }) do -- before the glass, and behind it
        begin({ position = { 0, 0, 50 } })
        world:draw()
        g.setColor(1, 0, 0, 0.5)
        local x = y == 20 and 25 or 225
        g.billboard(white, x, y, 50, 10, 10, 0.5, 0.5)
        lu.assertAlmostEquals(red(30, 35), expected, 1)
    end
end

function TestRasterizer.testDepthOutlastsReadingAPixel()
    begin(FLAT)
    square(5, { 1, 0, 0 }):draw()
    lu.assertEquals(red(9, 9), 255)
    square(0, { 0, 1, 0 }):draw()
    assertEveryPixel(255, "behind")
    g.clearDepth()
    square(0, { 0, 1, 0 }):draw()
    assertEveryPixel(0, "after clearDepth")
end

function TestRasterizer.testHiddenClustersAreOnlyThoseThatAreHidden()
    begin(FLAT)
    g.setScissor(0, 0, 150, HEIGHT)
    square(5, { 0, 1, 0 }):draw()
    g.setScissor()
    tiling(3, 3):draw()
    for y = 0, HEIGHT - 1 do
        lu.assertEquals({ red(149, y), red(150, y) }, { 0, 255 })
    end
end

function TestRasterizer.testTranslucentMeshesAreBlendedFromFarToNear()
    begin(FLAT)
    square(5, { 1, 0, 0, 0.5 }):draw()
    square(0, { 0, 1, 0, 0.5 }):draw()
    assertEveryPixel(128, "red in front")
end

function TestRasterizer.testAViewportKeepsDrawingInsideIt()
    begin({ position = { 0, 0, 9 }, target = { 0, 0, 0 }, viewport = { 21, 10, 250, 30 } })
    square(0):draw()
    lu.assertEquals({ red(20, 20), red(21, 20), red(270, 20), red(271, 20) }, { 0, 255, 255, 0 })
    lu.assertEquals({ red(99, 9), red(99, 10), red(99, 39), red(99, 40) }, { 0, 255, 255, 0 })
end

function TestRasterizer.testAMeshStandsWhereItsWallDoesAtAnyPitch()
    local world = engine.world.new({ { 200, -50, 200, 50 } })
    local corners = { { 200, -50, 0 }, { 200, 50, 0 }, { 200, 50, 128 }, { 200, -50, 128 } }
    local panel = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    local camera = { position = { 0, 7, 3 }, yaw = 0.21, pitch = 0.5 }
    begin(camera)
    world:draw()
    local wall = picture()
    lu.assertStrContains(wall, "\255")
    begin(camera)
    panel:draw(nil, { shading = "unlit" })
    engine.world.new({ { -9, 1, -9, 0 } }):draw()
    local mesh, differing = picture(), 0
    for i = 1, #wall do
        differing = differing + (wall:byte(i) == mesh:byte(i) and 0 or 1)
    end
    lu.assertTrue(differing <= 4, differing)
end

-- Reading p.screenX keeps a formula from being hoisted to columns and rows.
function TestRasterizer.testAHoistedGainLightsAsThePixelFormulaDoes()
    local L, image = engine.light, g.newImage(24, 40)
    image:mapPixel(function() return math.random(), 0, 0, 1 end)
    local world = engine.world.new({
        { 90, -300, 400, 300, texture = image }, floor = { texture = image },
    })
    local function lit(extra)
        begin({ position = { 0, 0, 20 }, yaw = 0.3 })
        g.setLighting(function(p) return p.color * L.vec(90 / p.depth + extra(p), 1, 1) end)
        world:draw()
        g.billboard(image, 120, 30, 30)
        return picture()
    end
    local hoisted = lit(function() return 0 end)
    lu.assertTrue(hoisted == lit(function(p) return L.step(p.screenX, -5) end))
    lu.assertTrue(hoisted ~= lit(function() return 0.1 end))
end

function TestRasterizer.testASeeThroughWallKeepsItsPlaceWhenItsTextureIsFlipped()
    local image = g.newImage(4, 40)
    image:mapPixel(function() return 1, 0, 0, 1 end)
    local function seen(scale)
        local BLACK = { color = { 0, 0, 0 } }
        local function room(left, right, edges)
            local points = { left, -90, right, -90, right, 90, left, 90 }
            return { points = points, floor = BLACK, ceiling = BLACK, wall = BLACK, edges = edges }
        end
        local curtain = { middle = { texture = image, color = { 1, 1, 1 }, scale = { 1, scale } } }
        begin({ position = { 0, 0, 100 } })
        engine.world.new({ sectors = { room(-9, 200, { [2] = curtain }), room(200, 300) } }):draw()
        return picture()
    end
    lu.assertStrContains(seen(1), "\255")
    lu.assertTrue(seen(-1) == seen(1))
end

function TestRasterizer.testAnyCoordinatesLeaveTheRendererWorking()
    local EXTREMES = { 0, 1e-38, -1e-20, 1, -3, 1e4, 1e19, -9e36, 9e36 }
    local function any()
        return EXTREMES[math.random(#EXTREMES)]
    end
    local image = g.newCanvas(3, 5)
    image:renderTo(function() g.clear(1, 1, 1) end)
    local world = engine.world.new({
        { 9, -5, 9, 5, texture = image }, floor = { texture = image }, sky = image,
    })
    local SHADINGS = { "flat", "smooth", "wireframe" }
    for _ = 1, 300 do
        begin({
            position = { any(), any(), any() }, yaw = any(), pitch = any(),
            fov = math.random(2) == 1 and 1e-30 or 3.14159, near = math.abs(any()),
        })
        local vertices = {}
        for i = 1, 5 do
            vertices[i] = { any(), any(), any(), uv = { any(), any() } }
        end
        engine.mesh.new(vertices, { { 1, 2, 3, 4, 5 }, { 1, 2 }, { 3 } }):draw(
            matrix.scaling(any(), any(), any()),
            { shading = SHADINGS[math.random(3)], edges = true, texture = image })
        g.billboard(image, any(), any(), any(), any(), any(), any(), any(), any())
        world:draw()
        g.getPixel(0, 0)
    end
    begin(FLAT)
    square(0):draw()
    assertEveryPixel(255, "afterwards")
end

function TestRasterizer.testEveryAllocationOfADrawMayFail()
    local text = "OFF 5 2 0\n0 0 0\n4 0 0\n4 4 0\n2 1 0\n0 4 0\n5 0 1 2 3 4 1 0 0\n2 0 1\n"
    local runs = support.failEachAllocation(function()
        local mesh <close> = engine.mesh.decode(text)
        begin(FLAT)
        g.setColor(1, 1, 1, 0.5)
        mesh:draw(matrix.scaling(40), { shading = "smooth", visibility = "painter" })
        g.getPixel(0, 0)
    end)
    lu.assertTrue(runs > 10)
end

function TestRasterizer.testAMirroredMeshKeepsItsFront()
    local mesh = square(0)
    for _, options in ipairs({ { cull = true }, { visibility = "convex" } }) do
        begin(FLAT)
        mesh:draw(matrix.scaling(-1, 1, 1), options)
        assertEveryPixel(255, "mirrored across")
        begin(FLAT)
        mesh:draw(matrix.scaling(1, 1, -1), options)
        assertEveryPixel(0, "mirrored to face away")
    end
    lu.assertEquals(mesh:pick(10, 10, matrix.scaling(-1, 1, 1), { cull = true }), 1)
    lu.assertNil(mesh:pick(10, 10, matrix.scaling(1, 1, -1), { cull = true }))
    begin(FLAT)
    mesh:draw(matrix.scaling(-0.002, 0.002, 1), { cull = true, shading = "wireframe" })
    lu.assertEquals(math.max(red(17, 60), red(18, 60)), 255)
end

-- A formula makes wires of two triangles each.
function TestRasterizer.testHairlinesCoverWhatThinRectanglesDo()
    local mesh, turned = tiling(40, 40), matrix.rotation("x", "y", 0.3)
    local function wires(formula)
        begin(FLAT)
        g.setLighting(formula)
        mesh:draw(turned, { shading = "wireframe" })
        return picture()
    end
    local hairlines, rectangles = wires(), wires(function(p) return p.color end)
    local inked, differing = 0, 0
    for i = 1, #hairlines do
        inked = inked + rectangles:byte(i) // 255
        differing = differing + (hairlines:byte(i) == rectangles:byte(i) and 0 or 1)
    end
    lu.assertTrue(inked > 1000 and differing < inked / 50, differing .. " of " .. inked)
end

function TestRasterizer.testALongRoadAcrossTheViewKeepsItsPattern()
    local stripes = g.newImage(64, 64)
    stripes:mapPixel(function(x) return x // 4 % 2, 0, 0 end)
    local road = engine.mesh.new({
        { 100, 1000, 0, uv = { 0, 0 } }, { 100, -1000, 0, uv = { 100, 0 } },
        { 108, -1000, 0, uv = { 100, 0.4 } }, { 108, 1000, 0, uv = { 0, 0.4 } },
    }, { { 1, 2, 3, 4 } })
    begin({ position = { 0, 0, 60 }, target = { 104, 0, 0 }, fov = 0.6 })
    road:draw({ texture = stripes, shading = "unlit" })
    local darkest, brightest = 255, 0
    for x = 140, 160 do
        darkest, brightest = math.min(darkest, red(x, 35)), math.max(brightest, red(x, 35))
    end
    lu.assertEquals({ darkest, brightest }, { 0, 255 })
end
