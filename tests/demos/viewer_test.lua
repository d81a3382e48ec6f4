local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")

local g = engine.graphics
local tests = {}

local function triangle(size, offset)
    local format = "OFF\n3 1 0\n%.17g 0 0\n%.17g 0 0\n%.17g %.17g 0\n3 0 1 2 255 0 0\n"
    return format:format(offset, offset + size, offset, size)
end

local function thumbnail(model, ...)
    local path = support.tempPath("thumbnail.png")
    support.succeeds(support.run({ model, "--headless", "--screenshot", path, ... }))
    return g.newImage(path)
end

-- How many pixels are opaque, and how many partly so.
local function coverage(image)
    local whole, partial = 0, 0
    for pixel = 0, image:getWidth() * image:getHeight() - 1 do
        local alpha = select(4, image:getPixel(pixel % image:getWidth(), pixel // image:getWidth()))
        whole = whole + (alpha == 1 and 1 or 0)
        partial = partial + (alpha > 0 and alpha < 1 and 1 or 0)
    end
    return whole, partial
end

function tests.testAThumbnailIsSquareAndOpaque()
    local image = thumbnail("scripts/viewer.lua")
    lu.assertEquals({ image:getDimensions() }, { 512, 512 })
    lu.assertEquals(coverage(image), 512 * 512)
end

function tests.testAnyScaleAndOffsetIsFramedAlike()
    local function measure(size, offset, ...)
        local model = support.tempFile("model.off", triangle(size, offset))
        return coverage(thumbnail(model, "--size", "64x64", "transparent", ...))
    end
    local whole, partial = measure(1, 0)
    lu.assertTrue(whole > 500 and whole < 1200 and partial > 30)
    lu.assertEquals(select(2, measure(1, 0, "samples=1")), 0)
    for _, place in ipairs({ { 1e-30, 0 }, { 1e30, 0 }, { 0.01, 5e9 } }) do
        lu.assertAlmostEquals(measure(table.unpack(place)), whole, 5, place[1])
    end
end

function tests.testModelNetStandsUpright()
    local function look(path, ...)
        local folder = support.tempFolder({ [path] = triangle(1, 0) })
        return thumbnail(folder .. "/" .. path, "--size", "32x32", ...):encode()
    end
    local yUp, zUp = look("a.off", "up=y"), look("a.off", "up=z")
    lu.assertTrue(yUp ~= zUp)
    lu.assertTrue(look("ModelNet10/a.off") == zUp and look("train/bed_0001.off") == zUp)
    lu.assertTrue(look("frame_0001.off") == yUp and look("train/bed_0001.off", "up=y") == yUp)
end

function tests.testTheClassicLookIsWhiteWithBlackEdges()
    local model = support.tempFile("model.off", "OFF 4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3")
    local image, darkest = thumbnail(model, "--size", "64x64", "classic", "samples=1"), 1
    lu.assertEquals({ image:getPixel(32, 32) }, { 1, 1, 1, 1 })
    for x = 0, 63 do
        darkest = math.min(darkest, (image:getPixel(x, 32)))
    end
    lu.assertTrue(darkest < 0.6)
end

function tests.testAFolderGoesOnPastDamagedFiles()
    local out, folder = support.tempPath("out"), support.tempFolder({
        ["a.off"] = "OFF\n1 0 0\n0 zero 0\n",
        ["b.OBJ"] = "v 0 0 0\n",
        ["b.off"] = triangle(1, 0),
        ["more/empty.off"] = "OFF 0 0 0",
        ["notes.txt"] = "",
    })
    local result = support.run({ folder, "--headless", "--size", "32x32", "--out", out })
    support.fails(result, "a.off:3: ", "1 of 4 models")
    lu.assertStrContains(result.stdout, "[4/4] " .. out .. "/more/empty.png")
    lu.assertEquals(support.shell("cd " .. out .. "; ls *.png"), "b-2.png\nb.png\n")
    os.remove(folder .. "/a.off")
    support.succeeds(support.run({ folder .. "/", "--headless", "--size", "32x32", "--out", out }))
end

function tests.testATurntableTurnsOnceInItsFrames()
    local gif = support.tempPath("turn.gif")
    local last = thumbnail("models/cube.off", "--size", "32x32", "--frames", "4", "--gif", gif)
    local turned = thumbnail("models/cube.off", "--size", "32x32", "yaw=-240")
    lu.assertEquals(last:encode(), turned:encode())
    thumbnail("models/cube.off", "--size", "32x32", "--gif", gif)
    lu.assertTrue(select(2, support.read(gif):gsub("\x21\xF9\x04", "")) > 50)
end

function tests.testMistakesAreNamed()
    local damaged = support.tempFile("cut.off", "OFF\n2 0 0\n0.5 0.5 0.5\n")
    support.fails(support.run({ damaged, "--headless" }), "cut.off:3: the file ends after 1 of")
    support.fails(support.run({ "models/cube.off", "--headless", "up=w" }), "one of auto, z, y, x")
    support.fails(support.run({ "models/cube.off", "--headless", "size=3" }), "unknown setting")
    support.fails(support.run({ "models", "--headless" }), "--out")
end

-- Waits until the window's middle is within a range of red.
local function waitForRed(game, low, high)
    process.waitUntil(function()
        local red = g.newImage(game:photograph()):getPixel(200, 110)
        return red >= low and red <= high
    end, function()
        return ("red from %g to %g"):format(low, high)
    end)
end

function tests.testTheWindowStepsThroughAFolderAndFollowsTheMouse()
    local square = "OFF 4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 "
    local folder = support.tempFolder({
        ["a.off"] = square .. "255 0 0",
        ["b.off"] = square .. "oops",
        ["c.off"] = square .. "128 0 0",
    })
    local arguments = { folder .. "/a.off", "--size", "400x200", "shading=unlit", "cull" }
    local game <close> = process.inWindow(arguments)
    game:send("key h")
    waitForRed(game, 1, 1)
    game:send("key Right")
    game:waitFor("b.off:6: expected a face's colour")
    game:send("key Right")
    waitForRed(game, 0.49, 0.51)
    game:send("mousemove --window WINDOW 100 100 mousedown 1 sleep 0.1 mousemove_relative 200 0")
    waitForRed(game, 0.1, 0.3) -- the background: the square has turned its back
    game:send("mouseup 1 key b")
    waitForRed(game, 0.49, 0.51)
    game:send("key Escape")
    lu.assertEquals(game:status(), 0)
end

return tests
