-- Grid worlds: the ray cast, doors, cells that change, and drawing.
local lu = require("luaunit")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local SIZE, WIDTH, HEIGHT = 64, 160, 100
local canvas = g.newCanvas(WIDTH, HEIGHT)

local function picture(world, x, y, yaw, pitch)
    canvas:renderTo(function()
        g.clear(1, 0, 1)
        g.setCamera({ position = { x, y, 30 }, yaw = yaw, pitch = pitch })
        world:draw()
    end)
    return canvas:clone()
end

local function countPixels(image, counts)
    local count = 0
    for y = 0, HEIGHT - 1 do
        for x = 0, WIDTH - 1 do
            if counts(x, y, image:getPixel(x, y)) then count = count + 1 end
        end
    end
    return count
end

local function countDifferences(first, second)
    return countPixels(first, function(x, y, red, green, blue)
        local otherRed, otherGreen, otherBlue = second:getPixel(x, y)
        return red ~= otherRed or green ~= otherGreen or blue ~= otherBlue
    end)
end

local function newTexture(seed)
    local image = g.newImage(SIZE, SIZE)
    image:mapPixel(function(x, y) return x / SIZE, y / SIZE, (x // 8 + y // 8 + seed) % 2 / 2 end)
    return image
end

local function randomRows(side)
    local rows = {}
    for row = 1, side do
        rows[row] = ("."):rep(side):gsub(".", function() return math.random(4) == 1 and "#" end)
    end
    return rows
end

-- Every side of a block that is not against another block.
local function wallsOf(rows)
    local walls = {}
    local function isBlock(column, row) return (rows[row] or ""):sub(column, column) == "#" end
    for row = 1, #rows do
        for column = 1, #rows[row] do
            local left, top = (column - 1) * SIZE, (#rows - row + 1) * SIZE
            local right, bottom = left + SIZE, top - SIZE
            local function add(across, down, wall)
                local hidden = isBlock(column + across, row + down)
                if isBlock(column, row) and not hidden then walls[#walls + 1] = wall end
            end
            add(-1, 0, { left, bottom, left, top })
            add(0, -1, { left, top, right, top })
            add(1, 0, { right, top, right, bottom })
            add(0, 1, { right, bottom, left, bottom })
        end
    end
    return walls
end

local function randomPoint(side)
    return (math.random() * (side + 4) - 2) * SIZE, (math.random() * (side + 4) - 2) * SIZE
end

function tests.testAGridAndItsWallsGiveTheSamePicture()
    math.randomseed(1)
    local wall, floor, ceiling, rows = newTexture(0), newTexture(1), newTexture(2), randomRows(9)
    local grid = engine.world.newGrid({
        rows = rows,
        legend = { ["#"] = { wall = wall } },
        floor = floor,
        ceiling = ceiling,
    })
    local walls = engine.world.new({
        walls = wallsOf(rows),
        wall = { texture = wall },
        floor = floor,
        ceiling = ceiling,
        ceilingHeight = SIZE,
    })
    for _ = 1, 30 do
        local x, y = randomPoint(9)
        local yaw, pitch = math.random() * 7, math.random() - 0.5
        local seen = picture(grid, x, y, yaw, pitch)
        lu.assertEquals(countDifferences(seen, picture(walls, x, y, yaw, pitch)), 0)
    end
end

function tests.testRaysAndMovesAgreeWithWalls()
    math.randomseed(2)
    local rows, hits = randomRows(12), 0
    local grid, walls = engine.world.newGrid({ rows = rows }), engine.world.new(wallsOf(rows))
    for i = 1, 3000 do
        local x, y = randomPoint(12)
        local angle = math.random() * 2 * math.pi
        local dx, dy = math.cos(angle), math.sin(angle)
        if i % 10 == 0 then dx, dy = math.floor(dx + 0.5), math.floor(dy + 0.5) end
        local distance = grid:hitscan(x, y, 30, dx, dy, 0)
        lu.assertAlmostEquals(distance or -1, walls:hitscan(x, y, 30, dx, dy, 0) or -1, 1e-6)
        hits = hits + (distance and 1 or 0)
        local _, _, blocked = grid:move(x, y, 100 * dx, 100 * dy, 10)
        if distance and distance < 100 then lu.assertNotNil(blocked) end
    end
    lu.assertTrue(hits > 1000)
end

function tests.testAFlatWallHasNoFisheye()
    local world = engine.world.newGrid({
        rows = { ("#"):rep(9), ("."):rep(9), ("."):rep(9) },
        legend = { ["#"] = { wall = "FF0000" } },
    })
    local image = picture(world, 4.5 * SIZE, 0, math.pi / 2)
    for column = 0, WIDTH - 1, 8 do
        local tall = countPixels(image, function(x, _, red) return x == column and red == 1 end)
        lu.assertEquals(tall, 40) -- 64 units at a distance of 128, with a focal length of 80
    end
end

function tests.testOpenEdgesAndFarCamerasLeaveNoPixelUndrawn()
    local world = engine.world.newGrid({ rows = { ".#", "D." } })
    for _, x in ipairs({ -1e300, -1e9, -100, 0, 32, 64, 96, 128, 1e9 }) do
        local image = picture(world, x, 96, x > 0 and math.pi or 0)
        local undrawn = countPixels(image, function(_, _, red, green) return red - green == 1 end)
        lu.assertEquals(undrawn, 0)
    end
end

function tests.testADoorSlidesOutOfTheWay()
    for _, rows in ipairs({ { ".#.", ".D.", ".#." }, { "...", "#D#", "..." } }) do
        local world = engine.world.newGrid({ rows = rows })
        local dx, dy = rows[1] == "..." and 0 or 1, rows[1] == "..." and 1 or 0
        local function shoot(aside, way)
            local x, y = 96 - 64 * dx * way + aside * dy, 96 - 64 * dy * way + aside * dx
            return (world:hitscan(x, y, 30, dx * way, dy * way, 0))
        end
        local function walk()
            return (select(3, world:move(96 - 64 * dx, 96 - 64 * dy, 128 * dx, 128 * dy, 16)))
        end
        lu.assertEquals({ shoot(-10, 1), shoot(10, -1), world:getDoor(2, 2) }, { 64, 64, 0 })
        lu.assertEquals({ world:getWallCell(walk()) }, { 2, 2 })
        world:setDoor(2, 2, 0.5)
        lu.assertEquals({ shoot(10, 1), shoot(10, -1), shoot(-10, 1) }, { 64, 64 })
        world:setDoor(2, 2, 7)
        lu.assertEquals({ world:getDoor(2, 2), shoot(30, 1), walk() }, { 1 })
    end
end

function tests.testADoorCarriesItsPictureWithIt()
    local legend = { D = { door = newTexture(0) } }
    local world = engine.world.newGrid({ rows = { "...", "#D#", "..." }, legend = legend })
    for _, way in ipairs({ 1, -1 }) do
        local function redAt(x)
            return (picture(world, x, 96 - 40 * way, way * math.pi / 2):getPixel(80, 50))
        end
        world:setDoor(2, 2, 0)
        local shut = redAt(80)
        world:setDoor(2, 2, 0.5)
        lu.assertEquals(redAt(112), shut)
    end
end

function tests.testAChangedCellLeavesWhatWasAlreadyDrawn()
    local world = engine.world.newGrid({ rows = { "@.#" } })
    local before = picture(world, 32, 32, 0)
    canvas:renderTo(function()
        world:draw()
        world:setCell(2, 1, "#")
    end)
    lu.assertEquals(countDifferences(before, canvas), 0)
    lu.assertEquals({ world:getCell(2, 1) }, { "#", "wall" })
    lu.assertEquals(world:hitscan(32, 32, 30, 1, 0, 0), 32)
    lu.assertTrue(countDifferences(before, picture(world, 32, 32, 0)) > 1000)
end

function tests.testCellsAreCountedAsTyped()
    local world = engine.world.newGrid({ rows = { "#..", "..." }, size = 10 })
    lu.assertEquals({ world:getGridSize() }, { 3, 2, 10 })
    lu.assertEquals({ world:getCellCenter(1, 1) }, { 5, 15 })
    lu.assertEquals({ world:getCellAt(29, 0) }, { 3, 2 })
    for _, x in ipairs({ -0.1, 30, 0 / 0, math.huge }) do
        lu.assertEquals({ world:getCellAt(x, 5) }, {})
    end
    lu.assertErrorMsgContains("4 is out of range 1..3", world.getCell, world, 4, 1)
    lu.assertErrorMsgContains("'x' is not in the legend", world.setCell, world, 1, 1, "x")
    lu.assertErrorMsgContains("no door at column 1, row 2", world.setDoor, world, 1, 2, 1)
    lu.assertErrorMsgContains("finite", world.setDoor, world, 1, 2, 0 / 0)
    lu.assertErrorMsgContains("out of range", world.getWallCell, world, 25)
    world:release()
    lu.assertErrorMsgContains("released", world.getCell, world, 1, 1)
end

function tests.testANewTextureOfAnySizeCoversOneCell()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local g = engine.graphics
        local halves = g.newImage(32, 16)
        halves:mapPixel(function(x, y) return x // 16, y // 8, 1 end)
        local function picture(look, replacement)
            local legend = { ["#"] = { wall = look } }
            local world = engine.world.newGrid({ legend = legend, rows = { "..#" } })
            if replacement then world:setTexture("#", replacement) end
            g.clear()
            g.setCamera({ position = { 32, 32, 32 } })
            world:draw()
            return g.capture():encode()
        end
        local wanted = picture(halves)
        local resized, plain = picture(g.newImage(4, 4), halves), picture({ 1, 0, 0 }, halves)
        print(resized == wanted, plain == wanted)]] })
    local result = support.run("--headless --size 64x64 main.lua", { directory = folder })
    lu.assertEquals(support.succeeds(result), "true\ttrue\n")
end

return tests
