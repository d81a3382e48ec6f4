-- What the queue saves work on must not show: tiles of one colour, and commands that are shared.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g = engine.graphics

local tests = {}

local WIDTH, HEIGHT = 300, 70 -- several tiles
local RED, BLUE, WHITE = 0xFFFF0000, 0xFF0000FF, 0xFFFFFFFF

local function clearTo(canvas, ...)
    canvas:renderTo(g.clear, ...)
end

function tests.testClearingAgainUndoesEveryKindOfChange()
    local canvas = g.newCanvas(WIDTH, HEIGHT)
    g.reset()
    for _, change in ipairs({
        function() canvas:setPixel(299, 69, 1, 1, 1) end,
        function() canvas:mapPixel(function() return 1, 1, 1 end) end,
        function() canvas:renderTo(g.rectangle, "fill", 299, 69, 1, 1) end,
        function() clearTo(canvas, 1, 1, 1) end,
    }) do
        clearTo(canvas, 1, 0, 0)
        change()
        lu.assertEquals(pictures.pixel(canvas, 299, 69), WHITE)
        clearTo(canvas, 1, 0, 0)
        lu.assertEquals(pictures.pixel(canvas, 299, 69), RED)
    end
end

function tests.testDrawingKeepsAPixelThatWasSetAfterAClear()
    local canvas = g.newCanvas(WIDTH, HEIGHT)
    g.reset()
    clearTo(canvas, 1, 0, 0)
    canvas:setPixel(1, 1, 0, 0, 1)
    canvas:renderTo(g.rectangle, "fill", 2, 1, 1, 1)
    local row = {}
    for x = 0, 2 do
        row[x + 1] = pictures.pixel(canvas, x, 1)
    end
    lu.assertEquals(row, { RED, BLUE, WHITE })
end

function tests.testSpritesInOneFlushMatchSpritesFlushedOneByOne()
    local images = { pictures.fromText("RGB -W- BGR"), pictures.fromText("K-o@ .#-R") }
    local quad = g.newQuad(1, 1, 2, 1)
    local function scatter(flushes)
        math.randomseed(7)
        return pictures.draw(20, 40, function()
            for _ = 1, 600 do
                local change = math.random(20)
                if change == 1 then g.setColor(1, math.random(0, 1), 1, math.random(2) / 2) end
                if change == 2 then g.setBlendMode(math.random(3) == 1 and "add" or "alpha") end
                if change == 3 then g.setScissor(math.random(0, 3), math.random(0, 3), 15, 35) end
                if change == 4 then images[1]:setPixel(0, 0, math.random(), 0, 0) end
                local image, x, y = images[math.random(2)], math.random(-4, 20), math.random(-4, 40)
                if change == 5 then g.draw(image, quad, x, y) else g.draw(image, x, y) end
                if flushes then g.getPixel(0, 0) end
            end
            images[1]:setPixel(0, 0, 1, 0, 0)
        end)
    end
    pictures.assertSame(scatter(false), scatter(true))
end

-- So many are drawn from the last to the first.
function tests.testACrowdOfCutoutsMatchesSpritesFlushedOneByOne()
    math.randomseed(3)
    local images = {}
    for i, width in ipairs({ 1, 15, 32, 33, 100 }) do
        images[i] = g.newImage(width, 18 * i)
        images[i]:mapPixel(function()
            return math.random(), math.random(), i / 5, math.random(40) == 1 and 1 or 0
        end)
    end
    local quad = g.newQuad(37, 5, 50, 70)
    local function scatter(flushes)
        math.randomseed(4)
        return pictures.draw(150, 70, function()
            g.setScissor(3, 2, 140, 67)
            for _ = 1, 500 do
                local pick, x, y = math.random(6), math.random(-60, 150), math.random(-60, 70)
                if pick == 6 then g.draw(images[5], quad, x, y) else g.draw(images[pick], x, y) end
                if flushes then g.getPixel(0, 0) end
            end
        end)
    end
    pictures.assertSame(scatter(false), scatter(true))
end

function tests.testAnEndlessRunOfOneSpriteUsesBoundedMemory()
    local image, before = pictures.fromText("R"), engine.testing.getMemoryUsed()
    local canvas = pictures.draw(2, 1, function()
        for _ = 1, 2200000 do
            g.draw(image, 1, 0)
        end
    end)
    lu.assertEquals(pictures.toText(canvas), "-R")
    lu.assertTrue(engine.testing.getMemoryUsed() - before < 20 << 20)
end

return tests
