-- world:findPath.
local bodies = require("tests.support.bodies")
local lu = require("luaunit")
local support = require("tests.support")
local walls = require("tests.support.walls")

local tests = {}

local function square(x1, y1, x2, y2) return { x1, y1, x2, y1, x2, y2, x1, y2 } end

local function lengthOf(path)
    local length = 0
    for i = 2, #path do
        local from, to = path[i - 1], path[i]
        length = length + math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2)
    end
    return length
end

-- Gives the path, once it has been walked at a slow pace and a quick one.
local function walked(world, from, to, options)
    local path, count = world:findPath(from[1], from[2], from[3], to[1], to[2], to[3], options)
    if not path then return nil end
    lu.assertEquals(count, #path)
    for _, pace in ipairs({ walls.between(1.5, 4), walls.between(4, 12) }) do
        lu.assertAlmostEquals(assert(bodies.walk(world, path, pace, options)), to, 0.5)
    end
    return path
end

function tests.testItGoesRoundAWallInEveryKindOfWorld()
    local hole = square(128, 64, 192, 320)
    local worlds = {
        engine.world.new(walls.polygon(table.unpack(hole))),
        engine.world.new({ sectors = { { points = square(0, 0, 320, 330), holes = { hole } } } }),
        engine.world.newGrid({ rows = { "..#..", "..#..", "..#..", "..#..", "....." } }),
        bodies.newLevel({ { 128, 64, 0, 192, 320, 128 } }),
    }
    for _, world in ipairs(worlds) do
        local path = walked(world, { 60, 130, 0 }, { 260, 130, 0 })
        lu.assertEquals(path[1], { 60, 130, 0 })
        lu.assertTrue(#path <= 5 and lengthOf(path) < 340, lengthOf(path))
        lu.assertEquals(#walked(world, { 60, 130, 0 }, { 70, 30, 0 }), 2)
    end
end

-- Two rooms, and between them a doorway, which is sector 3.
local function twoRooms(y, width, floor, ceiling)
    return engine.world.new({ sectors = {
        { points = square(0, 0, 200, 200), ceilingHeight = 200 },
        { points = square(260, 0, 460, 200), ceilingHeight = 200 },
        { points = square(200, y, 260, y + width), floorHeight = floor, ceilingHeight = ceiling },
    } })
end

local HERE, THERE = { 40, 30, 0 }, { 420, 30, 0 }

function tests.testTheBodyMustFit()
    local world = twoRooms(100, 60, 20, 90)
    lu.assertNotNil(walked(world, HERE, THERE, { radius = 25, height = 70, step = 20 }))
    for _, options in ipairs({ { radius = 30.5 }, { height = 71 }, { step = 19 },
        { radius = 8, drop = 15 } }) do
        lu.assertNil(walked(world, HERE, THERE, options))
    end
    lu.assertNil(world:findPath(40, 30, 0, 900, 30, 0))
end

function tests.testANarrowDoorIsFoundWhereverItIs()
    for y = 100, 116 do
        lu.assertNotNil(walked(twoRooms(y, 36.5, 0, 200), HERE, THERE), y)
        local room = { { 200, -1024, 0, 260, y, 200 }, { 200, y + 36, 0, 260, 1024, 200 } }
        lu.assertNotNil(walked(bodies.newLevel(room), HERE, THERE), y)
    end
end

local function assertFollows(world, from, to, setOpen)
    for _, isOpen in ipairs({ true, false, true, false }) do
        setOpen(isOpen)
        lu.assertEquals(walked(world, from, to) ~= nil, isOpen)
    end
end

function tests.testItFollowsChanges()
    local rooms = twoRooms(100, 60, 0, 200)
    assertFollows(rooms, HERE, THERE, function(open)
        rooms:setSectorHeights(3, 0, open and 99 or 0)
    end)
    rooms:setSector(3, { ceilingHeight = 99 })
    local bar = rooms:addWall({ 230, 100, 230, 160 })
    assertFollows(rooms, HERE, THERE, function(open)
        rooms:setWall(bar, { blocking = not open })
    end)
    assertFollows(rooms, HERE, THERE, function(open)
        rooms:setWall(bar, { 230, open and 159 or 100, 230, 160 })
    end)

    local rows = { "#####", "#.D.#", "#.#.#", "#####" }
    local grid = engine.world.newGrid({ rows = rows, legend = { D = { door = "808080" } } })
    local from, to = { 96, 96, 0 }, { 224, 96, 0 }
    assertFollows(grid, from, to, function(open) grid:setDoor(3, 2, open and 1 or 0) end)
    assertFollows(grid, from, to, function(open) grid:setCell(3, 2, open and "." or "#") end)

    local wall = { { 200, -1024, 0, 260, 100, 200 }, { 200, 164, 0, 260, 1024, 200 } }
    local level = bodies.newLevel(wall, { { 220, 100, 0, 240, 164, 100 } })
    assertFollows(level, HERE, THERE, function(open)
        level:setPartMatrix(2, engine.matrix.translation(0, 0, open and 90 or 0))
    end)
end

function tests.testItTakesTheStairsToABridgeAndDropsFromIt()
    local boxes = bodies.stairs(50, 6, 24, 16)
    boxes[#boxes + 1] = { 300, 64, 80, 364, 500, 96 }
    local world, under, over = bodies.newLevel(boxes), { 330, 400, 0 }, { 330, 400, 96 }
    lu.assertTrue(lengthOf(walked(world, under, over)) > 800)
    lu.assertTrue(lengthOf(walked(world, over, under)) < 150)
    lu.assertTrue(lengthOf(walked(world, over, under, { drop = 24 })) > 800)
end

function tests.testReachAndInto()
    local world = twoRooms(100, 60, 0, 200)
    lu.assertNil(world:findPath(40, 30, 0, 455, 5, 0))
    local path = world:findPath(40, 30, 0, 455, 5, 0, { reach = 30 })
    lu.assertTrue(lengthOf({ path[#path], { 455, 5 } }) <= 30 + 1e-6)
    local options = { reach = 30, into = { { 0, 0, 0 }, { 0, 0, 0 } } }
    lu.assertEquals({ world:findPath(40, 30, 0, 455, 5, 0, options) }, { { path[1], path[2] }, 2 })
    collectgarbage("stop")
    local before = collectgarbage("count")
    world:findPath(40, 30, 0, 455, 5, 0, options)
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

function tests.testAPathOfManyTurnsIsWhole()
    local rows = { ("#"):rep(5) }
    for i = 1, 200 do
        rows[#rows + 1], rows[#rows + 2] = "#...#", i % 2 == 0 and "#.###" or "###.#"
    end
    rows[#rows] = rows[1]
    local path =
        walked(engine.world.newGrid({ rows = rows }), { 160, 96, 0 }, { 160, 399.5 * 64, 0 })
    lu.assertTrue(#path > 256)
end

function tests.testPathsInRealLevelsCanBeWalked()
    for _, name in ipairs({ "e2m2.bsp", "lq_e0m1_bsp2.bsp", "lqdm2.bsp", "src/dm/lqdm3.map" }) do
        local world, found = bodies.loadLevel(name), 0
        local places = bodies.findPlaces(world)
        for _ = 1, 30 do
            local from, to = places[math.random(#places)], places[math.random(#places)]
            found = found + (walked(world, from, to) and 1 or 0)
        end
        lu.assertTrue(found >= 3, name)
    end
end

function tests.testBadOptionsAreNamed()
    local world = twoRooms(100, 60, 0, 200)
    for text, options in pairs({
        ["did you mean 'radius'"] = { radios = 1 },
        ["radius must be"] = { radius = 0 },
        ["step must be a number of 0 or more"] = { step = -1 },
        ["into must be a list"] = { into = { 1, 2 } },
    }) do
        lu.assertErrorMsgContains(text, world.findPath, world, 40, 30, 0, 420, 30, 0, options)
    end
    local open = engine.world.new({ { 0, -10, 0, 10 } })
    lu.assertErrorMsgContains("too far apart", open.findPath, open, -1e15, 0, 0, 1e15, 0, 0)
end

function tests.testRunningOutOfMemoryIsAnError()
    support.failEachAllocation(function()
        local world <close> = twoRooms(100, 60, 0, 200)
        assert(world:findPath(40, 30, 0, 420, 30, 0))
    end)
end

return tests
