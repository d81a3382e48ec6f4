local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local g = engine.graphics
local assertDraws, pixel = pictures.assertDraws, pictures.pixel

local tests = {}

local ALPHAS = {
    solid = function()
        return 1
    end,
    keyed = function()
        return math.random(0, 1)
    end,
    mixed = function()
        return math.random() * 3 - 1
    end,
}

local function noise(width, height, kind)
    local image = g.newImage(width, height)
    image:mapPixel(function(x, y)
        local blank = kind ~= "solid" and (x < y or x > width - y)
        return math.random(), math.random(), math.random(), blank and 0 or ALPHAS[kind]()
    end)
    return image
end

-- Points take none of the blitter's paths.
local function drawAsPoints(image, left, top)
    pictures.each(image, function(x, y)
        g.setColor(image:getPixel(x, y))
        g.points(left + x, top + y)
    end)
end

function tests.testEveryBlitMatchesItsPixelsDrawnOneByOne()
    math.randomseed(1)
    for _, kind in ipairs({ "solid", "keyed", "mixed" }) do
        for _, width in ipairs({ 1, 7, 16, 33, 64, 65, 150, 310 }) do
            for _, mode in ipairs({ "alpha", "add", "multiply", "replace" }) do
                local image, x = noise(width, 5, kind), math.random(-width // 2, 299 - width // 2)
                local function scene(draw)
                    return pictures.draw(300, 35, function()
                        g.clear(0.3, 0.6, 0.1, 0.9)
                        g.setBlendMode(mode)
                        draw(image, x, 29)
                        draw(image, 3, -2)
                    end)
                end
                pictures.assertSame(scene(g.draw), scene(drawAsPoints))
            end
        end
    end
end

function tests.testScaleFlipTurnTintAndQuads()
    local image = pictures.fromText("RG BW")
    local function drawing(...)
        local arguments = { ... }
        return function()
            g.draw(image, table.unpack(arguments))
        end
    end
    assertDraws("RRGG BBWW", drawing(0, 0, 0, 2, 1))
    assertDraws("GR WB", drawing(2, 0, 0, -1, 1))
    assertDraws("BR WG", drawing(1, 1, math.pi / 2, 1, 1, 1, 1))
    assertDraws("-G -W", drawing(g.newQuad(1, 0, 1, 2, image), 1, 0))
    assertDraws("--RR --RR", drawing(g.newQuad(-1, -9, 2, 10), 0, -18, 0, 2))
    assertDraws("R# BK", function()
        g.setColor(1, 0, 1)
        g.draw(image)
    end)
end

function tests.testAnyPlacementSamplesTheTexelUnderEachPixel()
    math.randomseed(2)
    local image = noise(23, 17, "solid")
    for i = 1, 8 do
        local angle = i % 2 * math.random() * 7
        local sx, sy = math.random() * 20 - 10, math.random() * 6 - 3
        local picture = pictures.draw(300, 50, function()
            g.draw(image, 230.3, 25.2, angle, sx, sy, 11, 8)
        end)
        local cos, sin = math.cos(angle), math.sin(angle)
        pictures.each(picture, function(x, y, color)
            local dx, dy = x + 0.5 - 230.3, y + 0.5 - 25.2
            local u, v = (dx * cos + dy * sin) / sx + 11, (dy * cos - dx * sin) / sy + 8
            if (u + 0.01) % 1 > 0.02 and (v + 0.01) % 1 > 0.02 then
                local inside = u > 0 and u < 23 and v > 0 and v < 17
                assert(color == (inside and pixel(image, u, v) or 0))
            end
        end)
    end
end

function tests.testTheLinearFilterMixesNeighboursWithinTheQuad()
    local image = pictures.fromText("#WR")
    image:setFilter("linear")
    local picture = pictures.draw(4, 1, function()
        g.draw(image, g.newQuad(0, 0, 2, 1), 0, 0, 0, 2)
    end)
    for x, expected in ipairs({ 0xFF000000, 0xFF404040, 0xFFBFBFBF, 0xFFFFFFFF }) do
        lu.assertEquals(pixel(picture, x - 1, 0), expected)
    end
end

function tests.testADrawKeepsWhatTheImageThenHeld()
    assertDraws("R#G#B#", function()
        g.clear(0, 0, 0)
        local image = pictures.fromText("R-")
        g.draw(image, 0, 0)
        image:setPixel(0, 0, 0, 1, 0)
        g.draw(image, 2, 0)
        image:setPixel(0, 0, { 0, 0, 1 })
        g.draw(image, 4, 0)
        image:release()
    end)
end

function tests.testCanvases()
    local canvas = g.newCanvas(1, 1)
    assertDraws("RG", function()
        canvas:renderTo(g.clear, 1, 0, 0)
        g.draw(canvas)
        canvas:renderTo(g.clear, 0, 1, 0)
        g.draw(canvas, 1, 0)
        lu.assertEquals(pictures.toText(g.capture()), "RG")
    end)
    lu.assertErrorMsgContains("onto itself", canvas.renderTo, canvas, g.draw, canvas, 0, 0)
    lu.assertNil(g.getCanvas())
    lu.assertErrorMsgContains("Canvas expected", g.setCanvas, g.newImage(1, 1))
end

function tests.testShrinkAverages()
    math.randomseed(3)
    local image = noise(71, 33, "solid")
    for _, factor in ipairs({ 1, 2, 3, 16 }) do
        local small = image:shrink(factor)
        lu.assertEquals({ small:getDimensions() }, { 71 // factor, 33 // factor })
        pictures.each(small, function(x, y, color)
            local sum = 0
            for i = 0, factor * factor - 1 do
                local part = pixel(image, x * factor + i % factor, y * factor + i // factor)
                sum = sum + (part >> 8 & 255)
            end
            assert(math.abs((color >> 8 & 255) - sum / factor ^ 2) <= 0.5 and color >> 24 == 255)
        end)
    end
    lu.assertEquals(pixel(pictures.fromText("R- --"):shrink(2), 0, 0), 0x40FF0000)
end

function tests.testPngsComeBackTheSame()
    math.randomseed(4)
    for kind, colorType in pairs({ solid = 2, mixed = 6 }) do
        local image, path = noise(37, 70, kind), support.tempPath("saved.png")
        image:save(path)
        lu.assertEquals(support.read(path):byte(26), colorType)
        local loaded = g.newImage(path)
        pictures.each(image, function(x, y, color)
            assert(pixel(loaded, x, y) == color)
        end)
    end
end

function tests.testEachFormatLoadsAndACutHeaderIsAnError()
    for _, extension in ipairs({ "png", "bmp", "gif", "jpg" }) do
        local path = "tests/fuzz/seeds/image_header/gradient." .. extension
        local image, bytes = g.newImage(path), support.read(path)
        lu.assertEquals({ image:getDimensions() }, { 6, 5 })
        local margin = extension == "jpg" and 0.3 or 0
        lu.assertAlmostEquals({ image:getPixel(0, 0) }, { 1, 0, 0, 1 }, margin)
        for length = 0, 24 do
            local cut = support.tempFile("cut", bytes:sub(1, length))
            lu.assertErrorMsgContains(cut .. ": ", g.newImage, cut)
        end
    end
end

function tests.testHugeClaimsAreRefusedBeforeDecoding()
    local function refused(cause, bytes)
        lu.assertErrorMsgContains(cause, g.newImage, support.tempFile("huge", bytes))
    end
    local png = g.newImage(1, 1):encode()
    refused("16000x16000", png:sub(1, 16) .. (">I4I4"):pack(16000, 16000) .. png:sub(25))
    refused("too short", png:sub(1, 16) .. (">I4I4"):pack(8000, 8000) .. png:sub(25))
    refused("1x2147483648", "BM" .. ("\0"):rep(12) .. ("<i4i4i4"):pack(40, 1, -(1 << 31)))
    local function frame(side, codeSize)
        return "," .. ("<I4I2I2BB"):pack(0, side, side, 0, codeSize)
    end
    local gif = "GIF89a\1\0\1\0\0\0\0"
    refused("60000x60000", gif .. frame(60000, 2))
    refused("GIF file is damaged", gif .. frame(1, 253) .. frame(60000, 2))
    refused("GIF file is damaged", gif .. frame(6, 3) .. "\4\xD6\xBA\xD1\x0E\0;") -- code 13
    refused("not a PNG, BMP, GIF, JPEG or TGA", "gimp xcf file")
    lu.assertErrorMsgContains("out of range 1..16384", g.newCanvas, 16385, 1)
end

function tests.testMapPixelSurvivesItsFunction()
    local image = g.newImage(3, 2)
    image:mapPixel(function()
        return { 1, 0, 0 }
    end, 1, 1, 2, 1)
    lu.assertEquals(pictures.toText(image), "--- -RR")
    lu.assertErrorMsgContains("no r, g, b for (0, 0)", image.mapPixel, image, function() end)
    lu.assertErrorMsgContains("released", image.mapPixel, image, function()
        image:release()
        return 1, 1, 1
    end)
end

function tests.testBatchesDrawAsSingleCallsDo()
    local image = pictures.fromText("WG")
    local batch = g.newSpriteBatch(image)
    batch:add(0, 0)
    local moved = batch:add(9, 9)
    batch:setColor(1, 0, 0)
    batch:set(moved, g.newQuad(0, 0, 1, 1), 2, 0, 0, 2, 1)
    image:release()
    assertDraws("-WGRR", function()
        g.draw(batch, 1, 0)
    end)
    lu.assertErrorMsgContains("3 is out of range 1..2", batch.set, batch, 3)
    batch:clear()
    lu.assertEquals(batch:getCount(), 0)
end

function tests.testEveryAllocationMayFail()
    local path = support.tempFile("small.png", pictures.fromText("RG B-"):encode())
    local runs = pictures.failEachAllocation(function()
        local image = g.newImage(path)
        local batch = g.newSpriteBatch(image)
        batch:add(g.newQuad(0, 0, 1, 1), 1, 1)
        g.draw(batch)
        image:shrink(2):encode()
    end)
    lu.assertTrue(runs > 10)
end

local function gifDelays(bytes)
    local delays = {}
    for delay in bytes:gmatch("\x21\xF9\4.(..).\0,") do
        delays[#delays + 1] = ("<I2"):unpack(delay)
    end
    return delays
end

local function recordGif(frames, paint)
    local path = support.tempPath("clip.gif")
    local source = ([[
        local image, frame = engine.graphics.newImage(128, 128), 0
        image:mapPixel(function(x, y) return %s end)
        function engine.draw()
            engine.graphics.draw(image, frame, 0)
            frame = frame + 1
        end]]):format(paint)
    local result = support.runScript(source, "--size", "128x128", "--frames", frames, "--gif", path)
    support.succeeds(result)
    return path
end

function tests.testAGifKeepsTimeAndFewColoursExactly()
    local path = recordGif(12, "x % 15 / 255, y % 17 / 255, 1")
    lu.assertEquals(gifDelays(support.read(path)), { 3, 4, 3, 3, 4, 3 })
    pictures.each(g.newImage(path), function(x, y, color)
        assert(color == 0xFF0000FF | x % 15 << 16 | y % 17 << 8)
    end)
end

function tests.testAGifOfManyColoursStaysClose()
    pictures.each(g.newImage(recordGif(1, "x / 127.5, y / 127.5, 0")), function(x, y, color)
        assert(math.abs((color >> 16 & 255) - 2 * x) + math.abs((color >> 8 & 255) - 2 * y) <= 24)
    end)
end

function tests.testAFlawedNoteInAPngIsPassedOverAndFlawedPixelsAreNot()
    local png = pictures.fromText("RG B-"):encode()
    local noted = png:sub(1, 33) .. "\0\0\0\5iCCPa\0\0xy????" .. png:sub(34)
    local script = "engine.graphics.newImage((...)) os.exit(0)"
    local result = support.runScript(script, "--trusted", support.tempFile("noted.png", noted))
    support.succeeds(result)
    lu.assertEquals(result.stderr, "")
    for length = 33, #png - 17 do
        local cut = support.tempFile("cut.png", png:sub(1, length))
        lu.assertErrorMsgContains("cut.png: cannot decode the image", g.newImage, cut)
    end
end

function tests.testTheColourKeyOfAGreyPngIsClear()
    local image = g.newImage("tests/data/grey_keyed.png")
    lu.assertEquals({ image:getPixel(0, 0) }, { 0, 0, 0, 0 })
    lu.assertEquals({ image:getPixel(1, 0) }, { 1, 1, 1, 1 })
end

function tests.testPasteKeepsToBothImagesAndMayOverlap()
    local image = pictures.fromText("WWW WWW WWW")
    image:paste(pictures.fromText("RG- BRG"), -1, 0)
    lu.assertEquals(pictures.toText(image), "G-W RGW WWW")
    image:paste(image, 1, 1, 0, 0, 9, 9)
    lu.assertEquals(pictures.toText(image), "G-W RG- WRG")
end

return tests
