local lu = require("luaunit")
local walls = require("tests.support.walls")

local tests = {}

local function room()
    return engine.world.new(walls.polygon(0, 0, 100, 0, 100, 100, 0, 100))
end

-- Sectors in a row along x, each 100 long, from {floor, ceiling} pairs.
local function corridor(...)
    local sectors = {}
    for i, heights in ipairs({ ... }) do
        local left, right = (i - 1) * 100, i * 100
        local points = { left, 0, right, 0, right, 100, left, 100 }
        sectors[i] = { points = points, floorHeight = heights[1], ceilingHeight = heights[2] }
    end
    return engine.world.new({ sectors = sectors })
end

local function near(actual, expected)
    lu.assertAlmostEquals(table.move(actual, 1, #expected, 1, {}), expected, 1e-6)
end

local function randomStep(longest)
    local angle, length = walls.between(0, 2 * math.pi), 10 ^ walls.between(-3, longest)
    if math.random(4) == 1 then
        angle = math.random(8) * math.pi / 4
    end
    return length * math.cos(angle), length * math.sin(angle)
end

function tests.testFreeMoveIsExact()
    lu.assertEquals({ room():move(50, 50, 0.1, -0.3, 10) }, { 50 + 0.1, 50 - 0.3, nil, 0 })
end

function tests.testStopsSlidesAndRestsInACorner()
    local world = room()
    near({ world:move(50, 50, 1000, 0, 10) }, { 90, 50, 2, 0, -1, 0 })
    near({ world:move(50, 50, 100, 20, 10) }, { 90, 70, 2 })
    near({ world:move(50, 50, 1e300, 1e299, 10) }, { 90, 90, 2 })
    near({ world:move(90, 90, 5, -30, 10) }, { 90, 60, 2 })
    near({ world:move(150, 50, -100, 0, 10) }, { 110, 50, 2, 0, 1, 0 })
end

function tests.testSlidesOverJointsWithoutLoss()
    local list = {}
    for i = 1, 50 do
        list[i] = { (i - 1) * 8, (i - 1) * 6, i * 8, i * 6 }
    end
    local world = engine.world.new(list)
    for _, steps in ipairs({ 1, 7, 1000 }) do
        local x, y = 8 - 6, 6 + 8
        for _ = 1, steps do
            x, y = world:move(x, y, 400 / steps, 0, 10)
        end
        near({ x, y }, { 2 + 320 * 0.8, 14 + 320 * 0.6 })
    end
end

function tests.testGrazingAnEndDoesNotLeadThroughTheWall()
    local world = engine.world.new({ { 0, 0, 1e6, 0 } })
    near({ world:move(-1e-3, 10 - 1e-8, 5e5, -50, 10) }, { 5e5 - 1e-3, 10 })
end

function tests.testOverlapOnlyStopsGoingDeeper()
    near({ room():move(3, 50, -50, 10, 10) }, { 3, 60 })
    near({ room():move(3, 3, 20, 1, 10) }, { 23, 4 })
end

function tests.testNeverLeavesAClosedRoomNorSticks()
    math.randomseed(3)
    for round = 1, 40 do
        -- A star with sharp inner and outer corners, around a place that sees all of it.
        local points, corners = {}, math.random(5, 40)
        local offset = round % 4 == 0 and 1e6 or 0
        for i = 1, corners do
            local angle, reach = i * 2 * math.pi / corners, walls.between(60, 900)
            points[2 * i - 1] = offset + reach * math.cos(angle)
            points[2 * i] = offset + reach * math.sin(angle)
        end
        local list = walls.polygon(table.unpack(points))
        local world, radius = engine.world.new(list), ({ 0, 0.01, 16, 40 })[math.random(4)]
        local x, y, crossed = offset, offset, {}
        for _ = 1, 300 do
            local dx, dy = randomStep(9)
            local newX, newY, wall, _, nx, ny =
                world:move(x, y, dx, dy, radius, nil, nil, nil, crossed)
            x, y = newX, newY
            assert(#crossed == 0 and walls.clearance(list, x, y) > radius - 1e-4, "in a wall")
            local _, wallAt = walls.cast(list, offset, offset, x - offset, y - offset)
            assert(wallAt > 1, "left the room")
            assert(not wall or math.abs(nx * nx + ny * ny - 1) < 1e-9)
            if radius < 1 then
                local homeX, homeY = world:move(x, y, offset - x, offset - y, radius)
                assert(math.abs(homeX - offset) + math.abs(homeY - offset) < 1, "stuck")
            end
        end
    end
end

function tests.testAlwaysHasAWayOutAmongCrossingWalls()
    math.randomseed(4)
    for round = 1, 30 do
        local list = walls.scatter(40, 500, 200, round % 2 == 0 and 50 or nil)
        local world, x, y = engine.world.new(list), 251, 263
        local radius = math.min(walls.clearance(list, x, y) / 2, 12)
        for _ = 1, 100 do
            local dx, dy = randomStep(2.5)
            x, y = world:move(x, y, dx, dy, radius)
            assert(walls.clearance(list, x, y) > radius - 1e-4, "went into a wall")
            -- Wherever a short step is plainly free, it is taken.
            dx, dy = math.cos(round + x) * 1e-3, math.sin(round + x) * 1e-3
            if walls.clearance(list, x + dx, y + dy) > radius + 1e-5 then
                near({ world:move(x, y, dx, dy, radius) }, { x + dx, y + dy })
            end
        end
    end
end

function tests.testStepsAreClimbedInOneMoveOrMany()
    local world = corridor({ 0, 200 }, { 16, 200 }, { 32, 200 }, { 48, 200 }, { 80, 200 })
    for _, steps in ipairs({ 1, 13, 500 }) do
        local x, y, z, _ = 50, 50, 0, nil
        for _ = 1, steps do
            x, y, _, z = world:move(x, y, 500 / steps, 0, 10, z, 56, 24)
        end
        near({ x, y, z, world:getHeightsAt(x, y, 10) }, { 390, 50, 48, 48, 200, 4 })
    end
    near({ world:move(50, 50, 400, 0, 10, 0, 56) }, { 90, 50 })
    lu.assertEquals({ world:move(50, 50, 400, 0, 10, 90, 56) }, { 450, 50, nil, 90 })
end

function tests.testWithoutZItKeepsToTheFloor()
    local world = corridor({ 100, 200 }, { 0, 200 }, { 0, 64 })
    lu.assertEquals({ world:move(50, 50, 200, 0, 10, nil, 56) }, { 250, 50, nil, 0 })
    lu.assertEquals({ world:move(250, 50, -200, 0, 10) }, { 50, 50, nil, 100 })
    near({ world:move(250, 50, -200, 0, 10, nil, 56, 24) }, { 110, 50 })
    world = corridor({ 100, 200 }, { 0, 200 }, { 90, 200 })
    near({ world:move(50, 50, 200, 0, 10, nil, 56, 24) }, { 190, 50 })
end

function tests.testHeadroomAndShutDoors()
    local world = corridor({ 0, 128 }, { 0, 56 }, { 0, 128 })
    near({ world:move(50, 50, 200, 0, 10, 0, 56) }, { 250, 50 })
    near({ world:move(50, 50, 200, 0, 10, 0, 57) }, { 90, 50 })
    near({ world:move(50, 50, 200, 0, 10, 1, 56) }, { 90, 50 })
    world:setSectorHeights(2, nil, 0)
    near({ world:move(50, 50, 200, 0, 10) }, { 90, 50 })
end

function tests.testBlockingLinesAndPassableWalls()
    local world = corridor({ 0, 128 }, { 0, 128 })
    local crossed = {}
    world:move(50, 50, 100, 0, 10, 0, 56, 0, crossed)
    world:setWall(crossed[1], { blocking = true })
    near({ world:move(150, 50, -100, 0, 10) }, { 110, 50 })
    world = room()
    world:setWall(2, { blocking = false })
    near({ world:move(50, 50, 100, 0, 10, nil, nil, nil, crossed) }, { 150, 50 })
    lu.assertEquals(crossed, { 2 })
end

function tests.testEachLineIsCrossedOnceEvenIfAStepEndsOnIt()
    local world = corridor({ 0, 128 }, { 0, 128 }, { 0, 128 }, { 0, 128 })
    for _, step in ipairs({ 300, 50, -50, -300 }) do
        local x, entered, crossed = step > 0 and 50 or 350, {}, { 9, 9, 9, 9, 9 }
        for _ = 1, 300 // math.abs(step) do
            x = world:move(x, 50, step, 0, 10, 0, 56, 0, crossed)
            for _, wall in ipairs(crossed) do
                entered[#entered + 1] = world:getWall(wall).backSector
            end
        end
        lu.assertEquals(entered, step > 0 and { 2, 3, 4 } or { 3, 2, 1 })
    end
end

function tests.testHitscanMeetsWallsFloorsAndCeilings()
    local world = corridor({ 0, 128 }, { 32, 96 }, { 0, 128 })
    local function scan(...)
        local distance, x, _, z, what, index, nx, _, nz = world:hitscan(...)
        return { distance and x, z, what, what ~= "wall" and index or nx, nz }
    end
    lu.assertEquals(scan(50, 50, 64, 2, 0, 0), { 300, 64, "wall", -1, 0 })
    lu.assertEquals(scan(50, 50, 16, 1, 0, 0), { 100, 16, "wall", -1, 0 })
    lu.assertEquals(scan(50, 50, 100, 1, 0, 0), { 100, 100, "wall", -1, 0 })
    lu.assertEquals(scan(150, 50, 64, 0, 0, 1), { 150, 96, "ceiling", 2, -1 })
    lu.assertAlmostEquals(scan(50, 50, 82, 2, 0, -1), { 150, 32, "floor", 2, 1 }, 1e-9)
    lu.assertAlmostEquals(scan(50, 50, 82, 2, 0, -1, 120), { 150, 32, "floor", 2, 1 }, 1e-9)
    lu.assertEquals(scan(50, 50, 64, 1, 0, 0, 249), {})
    world:setSector(1, { ceiling = "sky" })
    lu.assertEquals(scan(50, 50, 64, 0, 0, 1)[3], "sky")
end

function tests.testSight()
    local world = corridor({ 0, 128 }, { 32, 96 }, { 0, 128 })
    lu.assertTrue(world:canSee(50, 50, 64, 250, 50, 40))
    lu.assertTrue(world:canSee(50, 50, 64, 150, 50, 32))
    lu.assertTrue(world:canSee(50, 50, 0, 60, 50, 0))
    lu.assertFalse(world:canSee(50, 50, 64, 210, 50, 0))
    lu.assertFalse(room():canSee(50, 50, 64, 150, 50, 64))
    lu.assertTrue(room():canSee(50, 50, 64, 150, 50, 300))
end

function tests.testAGridAnswersAsItsWallsDo()
    local rows = { "#####", "#...#", "#.#.#", "#...#", "#####" }
    local grid = engine.world.newGrid({ rows = rows, floor = "FFFFFF", ceiling = "FFFFFF" })
    local list = walls.polygon(64, 64, 256, 64, 256, 256, 64, 256)
    table.move(walls.polygon(128, 128, 128, 192, 192, 192, 192, 128), 1, 4, 5, list)
    list.floor, list.ceiling, list.ceilingHeight = "FFFFFF", "FFFFFF", 64
    local world, x, y = engine.world.new(list), 90, 100
    math.randomseed(7)
    for _ = 1, 2000 do
        local dx, dy, dz = walls.between(-90, 90), walls.between(-90, 90), walls.between(-40, 40)
        local expected = { world:hitscan(x, y, 30, dx, dy, dz) }
        near({ grid:hitscan(x, y, 30, dx, dy, dz) }, { table.unpack(expected, 1, 5) })
        local sees = world:canSee(x, y, 30, x + dx, y + dy, 30 + dz)
        lu.assertEquals(grid:canSee(x, y, 30, x + dx, y + dy, 30 + dz), sees)
        local newX, newY = world:move(x, y, dx, dy, 12)
        near({ grid:move(x, y, dx, dy, 12) }, { newX, newY })
        x, y = newX, newY
    end
end

function tests.testBadArguments()
    local world = room()
    lu.assertErrorMsgContains("finite", world.move, world, 0, 0, 0 / 0, 0, 1)
    lu.assertErrorMsgContains("from 0 to", world.move, world, 0, 0, 1, 0, -1)
    lu.assertErrorMsgContains("no length", world.hitscan, world, 0, 0, 0, 0, 0, 0)
    lu.assertEquals(world:move(1e300, 0, 1, 1, 5), 1e300)
    lu.assertNil(world:hitscan(1e308, -1e308, 0, 1e308, 1e308, 0))
end

return tests
