-- The Dog3D script, and the drawing of wall maps that it stands on.
local lu = require("luaunit")
local support = require("tests.support")
local walls = require("tests.support.walls")
local g = engine.graphics

local tests = {}

local function frame(...)
    local path = support.tempPath("frame.png")
    local options = { "--headless", "--size", "640x480", "--screenshot", path }
    local arguments = { "scripts/dog3d.lua", "help=false", "minimap=false", ... }
    support.succeeds(support.run(table.move(options, 1, #options, #arguments + 1, arguments)))
    return g.newImage(path)
end

local function differingShare(one, other)
    local count = 0
    for y = 0, one:getHeight() - 1 do
        for x = 0, one:getWidth() - 1 do
            local red, green, blue = one:getPixel(x, y)
            local otherRed, otherGreen, otherBlue = other:getPixel(x, y)
            if red ~= otherRed or green ~= otherGreen or blue ~= otherBlue then
                count = count + 1
            end
        end
    end
    return count / (one:getWidth() * one:getHeight())
end

local function drawOn(canvas, world, x, y, yaw, options)
    g.push("all")
    g.setCanvas(canvas)
    g.clear(0, 0, 0)
    g.setCamera({ position = { x, y, 40 }, yaw = yaw, near = 1e-6 })
    local drawn, failure = pcall(world.draw, world, options)
    g.pop()
    assert(drawn, failure)
end

function tests.testFramesMatchTheClassic()
    local count = 0
    local poses = support.read("tests/data/dog3d/poses.tsv")
    for file, x, y, yaw in poses:gmatch("(%S+%.png)\t(%S+)\t(%S+)\t(%S+)") do
        count = count + 1
        local painter = "painter=" .. tostring(count % 2 == 0)
        local classic = "classicTree=" .. tostring(count <= 4)
        local image = count == 1 and frame()
            or frame("x=" .. x, "y=" .. y, "yaw=" .. yaw, painter, classic)
        local share = differingShare(image, g.newImage("tests/data/dog3d/" .. file))
        lu.assertTrue(share <= 0.003, file)
    end
    lu.assertEquals(count, 8)
end

function tests.testClassicLightGoesByWholeWalls()
    -- From here wall 8, which the classic tree splits, is all 560 deep.
    local image, level = frame("x=240", "y=650", "light=2"), 2 * 320 / 560 / 3
    for x = 265, 375, 10 do
        lu.assertAlmostEquals({ image:getPixel(x, 240) }, { level, 0, level, 1 }, 1 / 255)
    end
end

function tests.testAnotherMapStartsInsideItself()
    local text = '1 0 0 90 0 "00FF00"\n2 90 0 0 90 "FF0000"\n3 0 90 0 0 "FF0000"'
    local map = support.tempFile("map.txt", text)
    local path = support.tempPath("frame.png")
    support.succeeds(support.run({ "--headless", "--screenshot", path, "scripts/dog3d.lua", map }))
    local image = g.newImage(path)
    local width, height = image:getDimensions()
    lu.assertEquals({ image:getPixel(width // 2, height // 2) }, { 0, 1, 0, 1 })
    support.fails(support.run({ "--headless", "scripts/dog3d.lua", "speed=3" }), "speed=3")
end

function tests.testBothOrdersMatchARayForEachColumn()
    local WIDTH = 200
    local canvas = g.newCanvas(WIDTH, 3)
    math.randomseed(6)
    for round = 1, 60 do
        local list = walls.scatter(math.random(1, 60), 1000, 400, round % 3 == 0 and 100 or nil)
        for i, wall in ipairs(list) do
            wall.color = { i / 255, 1, 0 }
        end
        list.splitter = round % 2 == 0 and "first" or "best"
        local world = engine.world.new(list)
        local x, y, yaw = walls.between(0, 1000), walls.between(0, 1000), walls.between(0, 7)
        local cos, sin, shown = math.cos(yaw), math.sin(yaw), {}
        for _, order in ipairs({ "frontToBack", "backToFront" }) do
            drawOn(canvas, world, x, y, yaw, { order = order })
            for column = 0, WIDTH - 1 do
                local slope = (column + 0.5) / WIDTH * 2 - 1
                local dx, dy = cos + slope * sin, sin - slope * cos
                local drawn = math.floor(canvas:getPixel(column, 1) * 255 + 0.5)
                local _, expected = walls.cast(list, x, y, dx, dy)
                local distance = drawn == 0 and math.huge or walls.meet(list[drawn], x, y, dx, dy)
                assert(distance == expected or math.abs(distance - expected) < 1e-6, order)
                assert(drawn == (shown[column] or drawn), "the orders differ")
                shown[column] = drawn
            end
        end
    end
end

function tests.testColorFunctionGetsEachVisibleWallOnce()
    local world, canvas, seen = engine.world.load("maps/dog3d.txt"), g.newCanvas(640, 480), {}
    local function color(wall, ...)
        seen[#seen + 1] = wall
        if wall == 16 then
            lu.assertEquals({ ... }, { 0, 1, 1, 400, 100, 400, 200 })
            return 2, 0, -1
        end
    end
    drawOn(canvas, world, 220, 220, 0, { color = color })
    lu.assertEquals(seen, { 12, 15, 16, 17, 23, 24 })
    lu.assertEquals({ canvas:getPixel(450, 200) }, { 1, 0, 0, 1 })
    lu.assertEquals({ canvas:getPixel(50, 200) }, { 1, 0, 1, 1 })
end

function tests.testColorFunctionMayMisbehave()
    local canvas = g.newCanvas(64, 48)
    for message, color in pairs({
        ["must return r, g, b"] = function()
            return "red"
        end,
        ["walls were added"] = function(world)
            world:addWall({ 0, 0, 1, 1 })
        end,
        released = function(world)
            world:release()
        end,
    }) do
        local world = engine.world.load("maps/dog3d.txt")
        local options = {
            color = function()
                return color(world)
            end,
        }
        lu.assertErrorMsgContains(message, drawOn, canvas, world, 220, 220, 0, options)
    end
end

return tests
