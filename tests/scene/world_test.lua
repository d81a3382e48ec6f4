local lu = require("luaunit")
local support = require("tests.support")
local walls = require("tests.support.walls")
local g = engine.graphics

local tests = {}

local function box(left, bottom, right, top)
    return { left, bottom, right, bottom, right, top, left, top }
end

local function sectors(...)
    local list = {}
    for i, points in ipairs({ ... }) do
        list[i] = points.points and points or { points = points }
    end
    return engine.world.new({ sectors = list })
end

-- The total length of walls, by "sector" or "sector>backSector".
local function borders(world)
    local lengths = {}
    for _, wall in ipairs(walls.of(world)) do
        local key = wall[6] and wall[5] .. ">" .. wall[6] or tostring(wall[5])
        lengths[key] = (lengths[key] or 0)
            + math.sqrt((wall[3] - wall[1]) ^ 2 + (wall[4] - wall[2]) ^ 2)
    end
    return lengths
end

local function wallFrom(world, x, y, z, dx, dy)
    return assert(world:getWall((select(6, world:hitscan(x, y, z, dx, dy, 0)))))
end

local function contains(points, x, y)
    local inside = false
    for _, edge in ipairs(walls.polygon(table.unpack(points))) do
        if (edge[2] > y) ~= (edge[4] > y) and (walls.side(edge, x, y) > 0) == (edge[4] > y) then
            inside = not inside
        end
    end
    return inside
end

function tests.testEitherWindingAndPairs()
    local world = sectors(box(0, 0, 10, 10), { { 10, 0 }, { 10, 10 }, { 20, 10 }, { 20, 0 } })
    lu.assertEquals(borders(world), { ["1"] = 30, ["2"] = 30, ["1>2"] = 10, ["2>1"] = 10 })
    for index = 1, world:getWallCount() do
        local wall = assert(world:getWall(index))
        lu.assertTrue(walls.side(wall, wall.sector * 10 - 5, 5) > 0)
        lu.assertEquals(wall.twin and world:getWall(wall.twin).twin or index, index)
    end
end

function tests.testPartlySharedEdge()
    local world = sectors(box(0, 0, 10, 10), box(10, 6, 20, 16))
    lu.assertEquals(borders(world), { ["1"] = 36, ["2"] = 36, ["1>2"] = 4, ["2>1"] = 4 })
end

function tests.testHolesAndIslands()
    local hall =
        { points = box(0, 0, 100, 100), holes = { box(10, 10, 20, 20), box(30, 30, 40, 40) } }
    local world = sectors(box(50, 0, 60, 10), hall, box(30, 30, 40, 40))
    local expected =
        { ["1"] = 10, ["2"] = 430, ["1>2"] = 30, ["2>1"] = 30, ["2>3"] = 40, ["3>2"] = 40 }
    lu.assertEquals(borders(world), expected)
    lu.assertNil(world:getSectorAt(15, 15))
    lu.assertNil(world:getSectorAt(-1, 50))
    lu.assertEquals(
        { world:getSectorAt(55, 5), world:getSectorAt(5, 5), world:getSectorAt(35, 35) },
        { 1, 2, 3 }
    )
end

function tests.testComputedCornersMeet()
    local slices = {}
    for i = 1, 7 do
        local from, to = (i - 1) * 2 * math.pi / 7, i * 2 * math.pi / 7
        slices[i] = {
            0,
            0,
            100 * math.cos(from),
            100 * math.sin(from),
            100 * math.cos(to),
            100 * math.sin(to),
        }
    end
    lu.assertEquals(sectors(table.unpack(slices)):getWallCount(), 21)
end

function tests.testAPointBelongsToTheSmallestSectorAroundIt()
    math.randomseed(5)
    for round = 1, 150 do
        local list, areas = {}, {}
        while #list < 8 do
            local points = {}
            for i = 1, 6 do
                points[i] = round % 2 == 0 and math.random(0, 6) * 50 or walls.between(0, 300)
            end
            local area = math.abs(walls.side(points, points[5], points[6]))
            if area > 0 then
                list[#list + 1], areas[#list + 1] = points, area
            end
        end
        local world = sectors(table.unpack(list))
        for _ = 1, 60 do
            local x, y, expected = walls.between(0, 300), walls.between(0, 300), nil
            for i, points in ipairs(list) do
                if contains(points, x, y) and areas[i] <= (areas[expected] or math.huge) then
                    expected = i
                end
            end
            lu.assertEquals(world:getSectorAt(x, y), expected)
        end
    end
end

function tests.testWallsTakeTheirLooksFromSectorsAndEdges()
    local world = engine.world.new({
        wall = "0000FF",
        sectors = {
            { points = box(0, 0, 100, 100), edges = { [1] = { color = "FFFFFF", id = 7 } } },
            {
                points = box(100, 20, 200, 80),
                floorHeight = 16,
                ceilingHeight = 64,
                wall = "FF0000",
            },
            { points = box(10, 70, 20, 80), floorHeight = 16, wall = { 0, 1, 0 } },
        },
    })
    local opening, south = wallFrom(world, 50, 50, 8, 1, 0), wallFrom(world, 50, 50, 8, 0, -1)
    lu.assertEquals(
        { opening.upper.color, opening.lower.color },
        { { 0, 0, 1, 1 }, { 1, 0, 0, 1 } }
    )
    lu.assertEquals({ opening.middle.kind, opening.blocking }, { "absent", false })
    lu.assertEquals({ south.middle.color, south.id, south.blocking }, { { 1, 1, 1, 1 }, 7, true })
    lu.assertEquals(wallFrom(world, 50, 75, 8, -1, 0).upper.color, { 0, 1, 0, 1 })
    lu.assertEquals(wallFrom(world, 50, 10, 8, 1, 0).middle.offset, { 80, 0 })
end

function tests.testSettersChangeOnlyWhatTheyAreGiven()
    local world = sectors(box(0, 0, 10, 10))
    world:setSector(1, { light = 0.5, floor = { color = "FF0000", scale = 2 } })
    world:setSector(1, { floor = { offset = { 3, 4 } } })
    world:setSectorHeights(1, -8)
    local sector = world:getSector(1)
    lu.assertEquals({ world:getSectorLight(1), world:getSectorHeights(1) }, { 0.5, -8, 128 })
    lu.assertEquals(
        { sector.floor.color, sector.floor.scale, sector.floor.offset },
        { { 1, 0, 0, 1 }, { 2, 2 }, { 3, 4 } }
    )
    world:setSector(1, sector)
    lu.assertEquals(world:getSector(1), sector)
    world:setWallOffset(2, 5, 6)
    local wall = assert(world:getWall(2))
    world:setWall(2, wall)
    lu.assertEquals(world:getWall(2), wall)
    lu.assertEquals(wall.middle.offset, { 5, 6 })
end

function tests.testAddingMovingAndRemovingWalls()
    local world = sectors(box(0, 0, 100, 100), box(100, 0, 200, 100))
    local count, tree = world:getWallCount(), world:getTree()
    local added = world:addWall({ 150, 20, 150, 80, "FF0000" })
    lu.assertEquals({ added, world:getWall(added).sector }, { count + 1, 2 })
    lu.assertEquals(world:hitscan(50, 50, 9, 1, 0, 0), 100)
    lu.assertEquals(world:getSectorAt(160, 50), 2)
    world:setWall(added, { 170, 20, 170, 80 })
    lu.assertEquals(world:move(50, 50, 500, 0, 10), 160)
    world:removeWall(added)
    lu.assertNil(world:getWall(added))
    lu.assertEquals(world:hitscan(50, 50, 9, 1, 0, 0), 150)
    lu.assertErrorMsgContains("removed", world.removeWall, world, added)
    lu.assertEquals(world:addWall({ 10, 20, 10, 80, backSector = 1, blocking = true }), added)
    lu.assertEquals(world:move(50, 50, -500, 0, 5), 15)
    world:removeWall(added)
    lu.assertNil(world:getWall(count + 2))
    lu.assertEquals(tree:getStats().segments, count)
end

function tests.testTextureSlots()
    local small, large = g.newCanvas(2, 2), g.newCanvas(4, 4)
    local world = engine.world.new({
        { 0, 0, 1, 0, "facade" },
        { 1, 0, 0, 0, large },
        textures = { facade = small, a = large },
    })
    lu.assertEquals({ world:getWall(1).middle.texture, world:getWall(2).middle.texture }, { 2, 3 })
    world:setWall(1, { lower = large })
    lu.assertEquals(world:getTextureCount(), 3)
    lu.assertEquals(world:setTexture("facade", large), 2)
    lu.assertEquals(world:getTexture(2):getWidth(), 4)
    lu.assertNil(world:getTexture("other"))
    lu.assertErrorMsgContains(
        "did you mean 'facade'",
        world.setWall,
        world,
        1,
        { texture = "facede" }
    )
    lu.assertErrorMsgContains("out of range 1..3", world.setTexture, world, 4, large)
    lu.assertEquals(world:setTexture("other", small), 4)
    world:setWall(1, { texture = "other" })
    lu.assertEquals({ world:getWall(1).middle.texture, world:getTextureCount() }, { 4, 4 })
end

function tests.testStartAndData()
    local data = {}
    local world = engine.world.new({
        sectors = { { points = box(0, 0, 10, 40) } },
        floorHeight = 8,
        data = data,
    })
    lu.assertAlmostEquals({ world:getStart() }, { 5, 20, 8, -math.pi / 2, false }, 1e-9)
    lu.assertIs(world:getData(), data)
    lu.assertEquals({ world:getBounds() }, { 0, 0, 10, 40 })
    lu.assertEquals({ engine.world.new({ start = { 1, 2, 3 } }):getStart() }, { 1, 2, 0, 3, true })
end

function tests.testErrorsNameTheirPlace()
    local square = box(0, 0, 1, 1)
    lu.assertErrorMsgContains("sector 2: points needs 3", sectors, square, { 0, 0, 1, 1 })
    lu.assertErrorMsgContains("sector 1: point 2", sectors, { 0, 0, 1 / 0, 1, 5, 5 })
    lu.assertErrorMsgContains("encloses no area", sectors, { 0, 0, 1, 1, 2, 2 })
    lu.assertErrorMsgContains("did you mean 'light'", sectors, { points = square, ligth = 1 })
    lu.assertErrorMsgContains("sector 1: unknown texture", sectors, { points = square, wall = "x" })
    lu.assertErrorMsgContains("1..4", sectors, { points = square, edges = { [5] = "FF0000" } })
    lu.assertErrorMsgContains("wall 1: color must", engine.world.new, { { 0, 0, 1, 1, color = 3 } })
    local world = sectors(square)
    lu.assertErrorMsgContains("outside every sector", world.addWall, world, { 5, 5, 6, 6 })
    lu.assertErrorMsgContains("finite", world.setSectorHeights, world, 1, 0 / 0)
end

function tests.testReleaseWhileFieldsAreRead()
    local world = sectors(box(0, 0, 1, 1))
    local fields = setmetatable({}, {
        __index = function()
            world:release()
        end,
    })
    lu.assertErrorMsgContains("released", world.setWall, world, 1, fields)
end

function tests.testALongRowOfRoomsInAYardIsTraced()
    local count = 20000
    local list = { { points = box(-10, -10, 10 * count + 10, 20) } }
    for i = 1, count do
        list[i + 1] = { points = box(10 * i - 10, 0, 10 * i, 10) }
    end
    lu.assertEquals(engine.world.new({ sectors = list }):getWallCount(), 4 + 2 * (3 * count + 1))
end

function tests.testALargeGridOfSquaresIsTracedInAnyOrder()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local list = {}
        for i = 0, 250 * 250 - 1 do
            local place = i * tonumber((...)) % (250 * 250)
            local x, y = place % 250, place // 250
            list[i + 1] = { points = { x, y, x + 1, y, x + 1, y + 1, x, y + 1 } }
        end
        local world = engine.world.new({ sectors = list })
        print(world:getWallCount(), world:getSectorAt(0.5, 0.5))]] })
    for _, stride in ipairs({ "1", "7919" }) do
        local result = support.run({ "--headless", "main.lua", stride }, { directory = folder })
        lu.assertEquals(support.succeeds(result), "250000\t1\n")
    end
end

function tests.testEndlessNestingIsRefused()
    local list = {}
    for i = 1, 4000 do
        list[i] = { points = box(-i, -i, i, i) }
    end
    lu.assertErrorMsgContains("too often to be traced", engine.world.new, { sectors = list })
end

return tests
