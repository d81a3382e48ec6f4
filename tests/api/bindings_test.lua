-- What all bindings have in common: their errors, their colours, and callbacks that meddle.
local lu = require("luaunit")
local support = require("tests.support")

local g = engine.graphics

local function newSquare()
    local corners = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
    return engine.mesh.new(corners, { { 1, 2, 3 }, { 1, 3, 4 } })
end

local tests = {}

function tests.setUp()
    g.push("all")
    g.reset()
    g.setCanvas(g.newCanvas(16, 16))
    g.setCamera({ position = { 0, 0, 1 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
end

function tests.tearDown()
    g.pop()
end

function tests.testTheScreenIsBlackBeforeTheFirstFrame()
    local result = support.runScript([[
        print(engine.graphics.getPixel(0, 0))
        engine.window.setResolution(8, 8)
        print(engine.graphics.getPixel(7, 7))]])
    lu.assertEquals(support.succeeds(result), ("0.0\t0.0\t0.0\t1.0\n"):rep(2))
end

function tests.testColoursComeBackAsTheyWereSet()
    g.setColor(0.5, 0.25, 0.1)
    g.setBackgroundColor({ 0.3, 0.2, 0.1, 0.5 })
    g.push("all")
    g.setColor(1, 0, 0)
    g.pop()
    lu.assertError(g.setColor, 1, 1, "blue")
    lu.assertEquals({ g.getColor() }, { 0.5, 0.25, 0.1, 1 })
    lu.assertEquals({ g.getBackgroundColor() }, { 0.3, 0.2, 0.1, 0.5 })
    g.rectangle("fill", 0, 0, 1, 1)
    lu.assertAlmostEquals({ g.getPixel(0, 0) }, { 0.5, 0.25, 0.1, 1 }, 1 / 255)
end

function tests.testAWrongChoiceNamesItsArgument()
    lu.assertErrorMsgContains("bad argument #5", g.printf, "text", 0, 0, 10, "centre")
    lu.assertErrorMsgContains("did you mean 'center'?", g.printf, "text", 0, 0, 10, "centre")
end

function tests.testMissingArgumentsAreNotTakenForOthers()
    local tiles = engine.sprite.newSheet(g.newImage(2, 2), 1, 1)
    lu.assertErrorMsgContains("string expected, got no value", tiles.getFrame, tiles)
    lu.assertEquals({ g.newCanvas(nil, nil):getDimensions() }, { g.getDimensions() })
end

function tests.testAGetterOfOneValueGivesNilForNone()
    local grid = engine.world.newGrid({ rows = { "#.#" }, start = { 96, 32 } })
    lu.assertEquals(type(grid:getDoor(1, 1)), "nil")
    lu.assertEquals({ grid:getStart() }, { 96, 32, 0, 0, true })
end

function tests.testAMeshTakesOptionsWithoutAMatrix()
    g.setCamera({ position = { 0, 0, -1 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
    newSquare():draw({ cull = true })
    lu.assertEquals({ g.getPixel(8, 4) }, { 0, 0, 0, 0 })
    newSquare():draw({ shading = "unlit" })
    lu.assertEquals({ g.getPixel(8, 4) }, { 1, 1, 1, 1 })
end

function tests.testFaceColorMayDrawTheSameMesh()
    local mesh, away = newSquare(), engine.matrix.translation(100, 0, 0)
    local function green()
        return 0, 1, 0
    end
    local function red()
        mesh:draw(away, { faceColor = green })
        return 1, 0, 0
    end
    mesh:draw(away, { faceColor = green })
    mesh:draw(nil, { shading = "unlit", faceColor = red })
    lu.assertEquals({ g.getPixel(2, 2) }, { 1, 0, 0, 1 })
    lu.assertEquals({ g.getPixel(13, 13) }, { 1, 0, 0, 1 })
end

function tests.testAWallsColourMayBeATable()
    g.setCamera({ position = { 0, 0, 64 } })
    engine.world.new({ { 10, -100, 10, 100 } }):draw({
        color = function()
            return { 0, 0, 1 }
        end,
    })
    lu.assertEquals({ g.getPixel(8, 8) }, { 0, 0, 1, 1 })
end

function tests.testRenderToPutsBackATargetThatWasReleased()
    local earlier = g.getCanvas()
    g.newCanvas(4, 4):renderTo(earlier.release, earlier)
    lu.assertEquals(g.getCanvas():getWidth(), 16)
end

function tests.testDrawTilesDrawsALongListOfNumbersAndNames()
    local sheet = g.newImage(2, 1)
    sheet:setPixel(0, 0, 1, 0, 0)
    sheet:setPixel(1, 0, 0, 1, 0)
    local tiles, list = engine.sprite.newSheet(sheet, 1, 1), {}
    tiles:setName("1", 2)
    for i = 0, 255 do
        table.move({ i % 3 == 0 and "1" or 1, i % 16, i // 16 }, 1, 3, #list + 1, list)
    end
    tiles:drawTiles(list)
    for i = 0, 255 do
        lu.assertEquals(g.getPixel(i % 16, i // 16), i % 3 == 0 and 0 or 1)
    end
end

function tests.testQueuedCommandsOutliveWhatIsReleasedOrChanged()
    local texture, mesh = g.newCanvas(2, 2), newSquare()
    texture:renderTo(g.clear, 0, 1, 0)
    mesh:draw(nil, { shading = "unlit" })
    mesh:setFaceColor(1, 1, 0, 0)
    mesh:setFaceColor(2, 1, 0, 0)
    mesh:release()
    g.draw(texture, 0, 0)
    texture:setPixel(0, 0, 0, 0, 1)
    g.draw(texture, 4, 0)
    texture:release()
    collectgarbage()
    lu.assertEquals({ g.getPixel(8, 12) }, { 1, 1, 1, 1 })
    lu.assertEquals({ g.getPixel(0, 0) }, { 0, 1, 0, 1 })
    lu.assertEquals({ g.getPixel(4, 0) }, { 0, 0, 1, 1 })
end

-- Closing the file must be safe when it is what makes a coroutine's stack grow.
function tests.testAWorldLoadsAtEveryStackDepth()
    local output = support.succeeds(support.runScript([[
        local function load(...)
            local world = engine.world.load("maps/dog3d.txt")
            return world:getWallCount(), ...
        end
        local walls = 0
        for depth = 0, 199 do
            walls = walls + coroutine.wrap(load)(table.unpack({}, 1, depth))
        end
        print(walls)
    ]]))
    lu.assertEquals(output, 200 * 32 .. "\n")
end

function tests.testDecodeReadsPastANul()
    local off = "OFF 2 0 0 # \0\n0 0 0\n1 2 3\n"
    lu.assertEquals({ engine.mesh.decode(off):getVertex(2) }, { 1, 2, 3 })
    local obj = "# \0\nv 0 0 0\nv 1 2 3\n"
    lu.assertEquals({ engine.mesh.decode(obj, "a.obj"):getVertex(2) }, { 1, 2, 3 })
    lu.assertErrorMsgContains("text.off:2: ", engine.mesh.decode, "OFF 1 0 0\n0 0\0 0\n")
    lu.assertErrorMsgContains("a.obj:1: ", engine.mesh.decode, "v 0 0\0 0\n", "a.obj")
    lu.assertErrorMsgContains("cannot hold a NUL", engine.mesh.decode, off, "a.off\0.obj")
end

return tests
