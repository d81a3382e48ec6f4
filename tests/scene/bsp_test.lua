local lu = require("luaunit")
local walls = require("tests.support.walls")

local tests = {}
local SPLITTERS = { "first", "best" }
local maze = walls.of(engine.world.load("maps/dog3d.txt"))

local function walk(tree, x, y, order)
    local pieces = {}
    for wall, x1, y1, x2, y2 in tree:walk(x, y, order) do
        pieces[#pieces + 1] = { x1, y1, x2, y2, wall = wall }
    end
    return pieces
end

local function numbers(pieces)
    local list = {}
    for i, piece in ipairs(pieces) do
        list[i] = piece.wall
    end
    return table.concat(list, " ")
end

local function length(wall)
    return math.sqrt((wall[3] - wall[1]) ^ 2 + (wall[4] - wall[2]) ^ 2)
end

function tests.testClassicTreeAndWalk()
    local tree = engine.bsp.build(maze, { splitter = "first" })
    lu.assertEquals(tree:getStats(), { nodes = 28, splits = 4, segments = 36, depth = 12 })
    local order = "1 18 3 17 19 2 3 7 8 5 8 12 11 13 10 13 26 15 24 4 16 23 31 17 22 21"
    lu.assertEquals(numbers(walk(tree, 220, 220, "backToFront")), order)
end

function tests.testDefaultTreeIsBetter()
    local stats = engine.bsp.build(maze):getStats()
    lu.assertTrue(stats.splits <= 2 and stats.depth <= 6)
end

function tests.testEyeOnTheLineGivesFrontThenBack()
    local list = { { 0, 0, 10, 0 }, { 0, -5, 10, -5 }, { 10, 5, 0, 5 } }
    local tree = engine.bsp.build(list, { splitter = "first" })
    lu.assertEquals(numbers(walk(tree, 5, 0, "backToFront")), "3 2")
    lu.assertEquals(numbers(walk(tree, 5, 0, "frontToBack")), "2 3")
end

function tests.testBothSidesOfALineAreCutAtOneExactPoint()
    local list = { { 0, 0, 3, 1 }, { 1, -7, 2, 9 }, { 2, 9, 1, -7 } }
    local tree = engine.bsp.build(list, { splitter = "first" })
    local one, other = table.unpack(tree:getNode(tree:getNode(1).front).segments)
    lu.assertEquals({ one[1], one[2] }, { other[3], other[4] })
    lu.assertAlmostEquals({ one[1], one[2] }, { 69 / 47, 23 / 47 }, 1e-15)
end

function tests.testWalksAndRaysMatchBruteForce()
    math.randomseed(1)
    for round = 1, 60 do
        local list = walls.scatter(math.random(1, 70), 1000, 400, round % 3 == 0 and 100 or nil)
        local tree = engine.bsp.build(list, { splitter = SPLITTERS[round % 2 + 1] })
        for _ = 1, 4 do
            local x, y = walls.between(-100, 1100), walls.between(-100, 1100)
            local near, far = walk(tree, x, y, "frontToBack"), walk(tree, x, y, "backToFront")
            for i, piece in ipairs(near) do
                assert(piece.wall == far[#far + 1 - i].wall)
            end
            for _ = 1, 40 do
                local angle = walls.between(0, 2 * math.pi)
                local dx, dy = math.cos(angle), math.sin(angle)
                local _, expected = walls.cast(list, x, y, dx, dy)
                local first, last = nil, 0
                for _, piece in ipairs(near) do
                    local distance = walls.meet(piece, x, y, dx, dy)
                    assert(not distance or distance > last - 1e-6, "out of order")
                    first, last = first or distance, distance or last
                end
                local _, cast = tree:raycast(x, y, dx * 3, dy * 3)
                lu.assertAlmostEquals(first or -1, expected < math.huge and expected or -1, 1e-6)
                lu.assertAlmostEquals(cast or -1, first or -1, 1e-6)
            end
        end
    end
end

function tests.testNodesHoldEveryWallWhole()
    math.randomseed(2)
    local list = walls.scatter(300, 1000, 200, 50)
    for _, splitter in ipairs(SPLITTERS) do
        local tree, lengths = engine.bsp.build(list, { splitter = splitter }), {}
        for index = 1, tree:getStats().nodes do
            local node = tree:getNode(index)
            lu.assertEquals(node.line, { tree:getLine(index) })
            lu.assertEquals(node.front and tree:getNode(node.front).parent or index, index)
            for _, piece in ipairs(node.segments) do
                lengths[piece.wall] = (lengths[piece.wall] or 0) + length(piece)
                lu.assertTrue(piece[1] >= node.bounds[1] and piece[4] <= node.bounds[4])
            end
        end
        for i, wall in ipairs(list) do
            lu.assertAlmostEquals(lengths[i] or 0, length(wall), 1e-9)
        end
    end
end

function tests.testLeavesTellOpenFromSolid()
    for _, splitter in ipairs(SPLITTERS) do
        local tree = engine.bsp.build(maze, { splitter = splitter })
        for x = 25, 900, 50 do
            for y = 25, 900, 50 do
                local crossings = 0
                for _, wall in ipairs(maze) do
                    local crosses = (wall[2] < y) ~= (wall[4] < y) and wall[1] > x
                    crossings = crossings + (crosses and 1 or 0)
                end
                lu.assertEquals(
                    select(2, tree:getLeaf(x, y)),
                    crossings % 2 == 1 and "front" or "back"
                )
            end
        end
    end
end

function tests.testRaysStopAtCornersAndAtTheirRange()
    local tree = engine.bsp.build(walls.polygon(0, 0, 10, 0, 10, 10, 0, 10))
    lu.assertAlmostEquals(select(2, tree:raycast(5, 5, 1, 1)), 5 * math.sqrt(2), 1e-12)
    lu.assertEquals({ tree:raycast(5, 5, 9, 0, 5) }, { 2, 5, 10, 5 })
    lu.assertNil(tree:raycast(5, 5, 1, 0, 4.9))
end

function tests.testLargeRingStaysShallow()
    local stats = engine.bsp.build(walls.ring(100000, 1e4)):getStats()
    lu.assertTrue(stats.depth < 100 and stats.segments < 101000)
end

function tests.testDeepChainIsWalked()
    local tree = engine.bsp.build(walls.ring(8000, 1e4), { splitter = "first" })
    lu.assertEquals(tree:getStats().depth, 8000)
    lu.assertEquals(#walk(tree, 0, 0), 8000)
end

function tests.testEmptyTree()
    local tree = engine.bsp.build({ { 1, 1, 1, 1 } })
    lu.assertEquals(tree:getStats(), { nodes = 0, splits = 0, segments = 0, depth = 0 })
    lu.assertEquals(walk(tree, 0, 0), {})
    lu.assertNil(tree:getLeaf(0, 0))
    lu.assertNil(tree:raycast(0, 0, 1, 1))
end

function tests.testWalksNestAndAllocateNothing()
    local tree, count = engine.bsp.build(maze, { splitter = "first" }), 0
    local function walkOnce()
        for _ in tree:walk(220, 220) do
            count = count + 1
        end
    end
    for _ in tree:walk(220, 220) do
        walkOnce()
    end
    lu.assertEquals(count, 26 * 26)
    local before = collectgarbage("count")
    walkOnce()
    lu.assertEquals(collectgarbage("count"), before)
end

function tests.testBadArguments()
    local build = engine.bsp.build
    lu.assertErrorMsgContains("wall 2: item 3", build, { { 0, 0, 1, 1 }, { 0, 0, 0 / 0, 1 } })
    lu.assertErrorMsgContains("wall 1: item 1", build, { { 1e300, 0, 1, 1 } })
    lu.assertErrorMsgContains("wall 1 must be", build, { 7 })
    lu.assertErrorMsgContains("did you mean 'first'", build, {}, { splitter = "frist" })
    local tree = build(maze)
    lu.assertErrorMsgContains("out of range", tree.getNode, tree, 0)
    lu.assertErrorMsgContains("no length", tree.raycast, tree, 0, 0, 0, 0)
    local step = tree:walk(220, 220)
    tree:release()
    lu.assertErrorMsgContains("released", step)
end

return tests
