local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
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

-- A white square that the clip "Slide" moves from x = -1 to 1 in two seconds, and "Rise" upwards.
local function slidingSquare()
    local function accessor(offset, count, kind)
        return { bufferView = 0, byteOffset = 4 * offset, componentType = 5126, count = count,
            type = kind }
    end
    local function clip(name, output)
        return { name = name, samplers = { { input = 1, output = output } },
            channels = { { sampler = 0, target = { node = 0, path = "translation" } } } }
    end
    local numbers = { -1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, -- the corners
        0, 2, -1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 9, 0 } -- two times, and each clip's places at them
    return support.tempFolder({
        ["a.bin"] = ("<" .. ("f"):rep(#numbers)):pack(table.unpack(numbers)),
        ["a.gltf"] = engine.json.encode({
            asset = { version = "2.0" },
            scenes = { { nodes = { 0 } } },
            nodes = { { name = "Square", mesh = 0 } },
            meshes = { { primitives = { { attributes = { POSITION = 0 }, mode = 5 } } } },
            animations = { clip("Slide", 2), clip("Rise", 3) },
            accessors = { accessor(0, 4, "VEC3"), accessor(12, 2, "SCALAR"),
                accessor(14, 2, "VEC3"), accessor(20, 2, "VEC3") },
            bufferViews = { { buffer = 0, byteLength = 4 * #numbers } },
            buffers = { { uri = "a.bin", byteLength = 4 * #numbers } },
        }),
    }) .. "/a.gltf"
end

function tests.testAClipIsPosedAndFramedWhole()
    local model = slidingSquare()
    local function ends(settings)
        local pixel = modelFiles.photograph(model, settings)
        return (pixel(10, 32) .. pixel(53, 32)):gsub("......(..)", "%1")
    end
    lu.assertEquals(ends("clip=Slide"), "FF00")
    lu.assertEquals(ends("clip=1 time=2"), "00FF")
    lu.assertEquals(ends("clip=Slide time=3"), "0000")
    lu.assertEquals(modelFiles.photograph(model, "hide=Sq*")(32, 32), "00000000")
    support.fails(support.run({ model, "--headless", "clip=Slid" }), "Slide")
    support.fails(support.run({ model, "--headless", "hide=Sqare" }), "Square")
    support.fails(support.run({ model, "--headless", "time=1" }), "time needs a clip")
end

function tests.testBakingAndRotatorPlayClips()
    local model, sheet = slidingSquare(), support.tempPath("sheet.png")
    support.succeeds(support.run({ "scripts/bake.lua", model, "--headless", "--out", sheet,
        "clip=Slide", "frames=3", "size=16" }))
    lu.assertEquals(engine.sprite.newTileset(sheet):getTileCount(), 3 * 8)
    local square = engine.model.load(model)
    local frames = require("lib.bake").frames(square, "Slide", 3, true)
    lu.assertEquals({ frames[1]:getBounds(), frames[2]:getBounds(), (frames[3]:getBounds()) },
        { -2, -1, 0 })
    require("lib.rotator").new({ mesh = square, clip = "Slide" }):update(1.5)
    lu.assertEquals(square:getBounds(), -0.5)
    support.succeeds(support.run({ "scripts/rotator.lua", model, "--headless" }))
end

function tests.testAPosedModelIsPicked()
    local square = engine.model.load(slidingSquare())
    square:animate("Slide", 1.5)
    pictures.draw(40, 40, function()
        g.setCamera({ position = { 0, 0, 5 }, target = { 0, 0, 0 }, up = { 0, 1, 0 },
            orthographic = 4 })
        lu.assertAlmostEquals({ square:pick(34, 12) }, { 2, 1.4, 0.8, 0 }, 1e-5)
        lu.assertNil(square:pick(12, 20))
    end)
    lu.assertEquals(square:getCorners(1)[2], { 1.5, -1, 0, vertex = 2 })
    lu.assertErrorMsgContains("out of range", square.getCorners, square, 3)
end

function tests.testBackgroundAndFieldOfView()
    local function look(...)
        return thumbnail("models/cube.off", "--size", "32x32", ...)
    end
    lu.assertEquals(modelFiles.hex(look("background=#87CEEB"):getPixel(0, 0)), "87CEEBFF")
    lu.assertEquals(modelFiles.hex(look("background=white"):getPixel(0, 0)), "FFFFFFFF")
    -- From near, a cube seen square on shows only its front, which seems larger.
    local function area(fov)
        return (coverage(look("transparent", "yaw=0", "pitch=0", "samples=1", "fov=" .. fov)))
    end
    lu.assertEquals({ area(5), area(60) }, { 18 * 18, 22 * 22 })
end

function tests.testTheWindowPlaysAndStepsThroughClips()
    local game <close> = process.inWindow({ slidingSquare(), "--size", "400x200", "shading=unlit",
        "clip=Rise", "time=0.01", "yaw=0", "pitch=0" })
    local function waitFor(x, y, red)
        process.waitUntil(function()
            return (g.newImage(game:photograph()):getPixel(x, y) > 0.9) == red
        end, function()
            return ("white at %d, %d to be %s"):format(x, y, red)
        end)
    end
    game:send("key h")
    waitFor(200, 170, true)
    waitFor(200, 100, false)
    game:send("key Up")
    waitFor(140, 100, true)
    game:send("key comma")
    waitFor(260, 100, true)
    game:send("key p")
    waitFor(260, 100, false)
    game:send("key Escape")
    lu.assertEquals(game:status(), 0)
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
