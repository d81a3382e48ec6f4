-- No output destroys an input, a file of another kind, or the output of a run that went better.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local succeeds, fails, read, quote = support.succeeds, support.fails, support.read, support.quote

local PICTURE = read("models/backdrop.png")
local SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nusemtl m\nf 1/1 2/2 3/3\n"
local NOISE = [[
    local g = engine.graphics
    function engine.draw()
        for y = 0, g.getHeight() - 1, 2 do
            for x = 0, g.getWidth() - 1, 2 do
                g.setColor(math.random(0, 5) / 5, math.random(0, 5) / 5, math.random(0, 5) / 5)
                g.rectangle("fill", x, y, 2, 2)
            end
        end
    end]]

local function runIn(folder, arguments, prefix)
    return support.run("--headless --size 64x64 " .. arguments,
        { directory = folder, prefix = prefix })
end

local function listing(folder)
    return (support.shell("cd " .. quote(folder) .. " && LC_ALL=C ls -A"):gsub("\n", " "))
end

-- The count of frames, if ImageMagick finds no fault.
local function framesOf(gif)
    local output, status = support.shell("identify -regard-warnings " .. quote(gif) .. " 2>&1")
    lu.assertEquals(status, 0, output)
    lu.assertEquals(read(gif):sub(-1), ";")
    return select(2, output:gsub("\n", ""))
end

local function texturedModels(models)
    local files = { ["m.mtl"] = "newmtl m\nmap_Kd a.png\n", ["a.png"] = PICTURE }
    for name, isTextured in pairs(models) do
        files[name] = (isTextured and "mtllib m.mtl\n" or "") .. SQUARE
    end
    return support.tempFolder(files)
end

TestInputsSurvive = {}

function TestInputsSurvive.testAFileOfAnotherKindIsNeverReplaced()
    local writer = "engine.graphics.newImage(1, 1):save(engine.filesystem.getOutput())"
    local folder = support.tempFolder({
        ["game.lua"] = "print(1)", notes = "mine", ["w.lua"] = writer,
    })
    local result = runIn(folder, "--record game.lua")
    lu.assertEquals(result.status, 2)
    lu.assertStrContains(result.stderr, "--record: cannot write game.lua")
    for _, option in ipairs({ "--record", "--gif", "--screenshot", "--out" }) do
        fails(runIn(folder, "w.lua " .. option .. " notes"), "cannot write notes", "left as it is")
    end
    lu.assertEquals(read(folder .. "/game.lua") .. read(folder .. "/notes"), "print(1)mine")
    lu.assertEquals(listing(folder), "game.lua notes w.lua ")
end

function TestInputsSurvive.testATextureIsNotReplacedByAnySpelling()
    local folder = texturedModels({ ["a.obj"] = true })
    support.shell("ln -s a.png " .. quote(folder .. "/link.png"))
    for _, output in ipairs({ "--screenshot a.png", "--screenshot link.png", "--out ./a.png" }) do
        fails(runIn(folder, "a.obj " .. output), "this run reads that file")
    end
    lu.assertTrue(read(folder .. "/a.png") == PICTURE)
end

function TestInputsSurvive.testAThumbnailSparesATextureThatIsReadBeforeOrAfterIt()
    for _, models in ipairs({ { ["a.obj"] = true }, { ["a.obj"] = false, ["b.obj"] = true } }) do
        local folder = texturedModels(models)
        fails(runIn(folder, ". --out ."), "a.png: this run reads that file")
        lu.assertTrue(read(folder .. "/a.png") == PICTURE)
        lu.assertNotStrContains(listing(folder), ".partial")
    end
end

function TestInputsSurvive.testAReplayIsNotRecordedOver()
    local folder = support.tempFolder({ ["main.lua"] = "" })
    succeeds(runIn(folder, ". --record play.txt"))
    fails(runIn(folder, ". --replay play.txt --record play.txt"), "this run reads that file")
end

function TestInputsSurvive.testANameMayNotPromiseAnotherFormat()
    local folder = support.tempFolder({
        ["main.lua"] = "engine.graphics.newImage(1, 1):save('a.jpg')",
    })
    for _, output in ipairs({ "--screenshot x.jpg", "--screenshot x.GIF", "--gif x.mp4" }) do
        lu.assertEquals(runIn(folder, "dog3d " .. output).status, 2)
    end
    fails(runIn(folder, "."), "main.lua:1:", "it would hold a PNG")
    lu.assertEquals(listing(folder), "main.lua ")
end

TestOlderOutputs = {}

local ALL = "--frames 9 --screenshot a.png --gif a.gif --record a.txt --out a.log"
local OUTPUTS = { "a.png", "a.gif", "a.txt", "a.log" }

function TestOlderOutputs.testOnlyARunThatSucceedsReplacesThem()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local shade, last = ...
        local frame = 0
        assert(engine.filesystem.write("a.log", shade) and engine.filesystem.append("a.log", "!"))
        function engine.draw()
            frame = frame + 1
            assert(frame ~= tonumber(last), "broken")
            engine.graphics.clear(tonumber(shade), frame / 9, 0)
        end]] })
    local function contents()
        local all = {}
        for index, name in ipairs(OUTPUTS) do
            all[index] = read(folder .. "/" .. name)
        end
        return all
    end
    succeeds(runIn(folder, ALL .. " main.lua 0"))
    local first = contents()
    fails(runIn(folder, ALL .. " main.lua 1 1"), "broken")
    lu.assertEquals(listing(folder), "a.gif a.log a.png a.txt main.lua ")
    fails(runIn(folder, ALL .. " main.lua 1 5"), "broken", "a.txt.unfinished")
    lu.assertEquals(contents(), first)
    lu.assertEquals(select(2, read(folder .. "/a.txt.unfinished"):gsub("\nframe", "")), 4)
    succeeds(runIn(folder, ALL .. " main.lua 1"))
    for index, bytes in ipairs(contents()) do
        lu.assertFalse(bytes == first[index], OUTPUTS[index])
    end
    lu.assertEquals(read(folder .. "/a.log"), "1!")
    lu.assertEquals(listing(folder), "a.gif a.log a.png a.txt main.lua ")
end

TestGifs = {}

function TestGifs.testEveryCountOfColoursDecodesToItsPixels()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local g, count, frame = engine.graphics, tonumber((...)), 0
        function engine.draw()
            frame = frame + 1
            for index = 0, 1023 do
                local shade = (index < 512 and index or index + frame * (index % 2)) % count
                g.setColor(shade / 255, 0, 1)
                g.rectangle("fill", index % 32 * 2, index // 32 * 2, 2, 2)
            end
        end]] })
    for _, count in ipairs({ 1, 2, 3, 4, 8, 16, 32, 64, 128, 254, 255 }) do
        succeeds(runIn(folder, "--frames 7 --gif a.gif --screenshot a.png main.lua " .. count))
        lu.assertTrue(framesOf(folder .. "/a.gif") >= 1)
        local differing = support.shell(("cd %s && %s && %s 2>&1"):format(quote(folder),
            "convert a.gif -coalesce -delete 0--2 last.png",
                "compare -metric AE last.png a.png null:"))
        lu.assertEquals(differing, "0", count .. " colours")
    end
end

function TestGifs.testALongGifTakesNoMoreMemoryThanAShortOne()
    local folder = support.tempFolder({ ["main.lua"] = NOISE })
    succeeds(runIn(folder, "--size 128x128 --frames 2400 --memory-limit 6 --gif a.gif ."))
    lu.assertTrue(#read(folder .. "/a.gif") > 6 << 20)
end

function TestGifs.testAFullDiskLeavesTheFramesThatFit()
    local folder = support.tempFolder({ ["main.lua"] = NOISE })
    fails(runIn(folder, "--frames 400 --gif a.gif .", "ulimit -f 64;"), "cannot write a.gif")
    lu.assertTrue(framesOf(folder .. "/a.gif") > 5)
end

function TestGifs.testAPipeGetsTheSameBytes()
    local folder = support.tempFolder({ ["main.lua"] = NOISE })
    succeeds(runIn(folder, "--frames 20 --gif a.gif ."))
    lu.assertTrue(succeeds(runIn(folder, "--frames 20 --gif /dev/stdout ."))
        == read(folder .. "/a.gif"))
end

function TestGifs.testAClipKeepsWhatFitsAndLeavesRoomForSaves()
    local folder = support.tempFolder({ ["main.lua"] = NOISE .. [[
        function engine.keypressed()
            print("wrote", engine.filesystem.write("a", ("x"):rep(1e5)))
        end]] })
    local game <close> = process.inWindow({ folder, "--size=256x256", "--save-limit=1" })
    game:send("key F10")
    game:waitFor("the clip ends here: the save folder is full")
    local clip = game:waitFor("saved (.-%.gif)\n")
    lu.assertTrue(framesOf(clip) > 5 and #read(clip) > 800000)
    game:send("key space")
    game:waitFor("wrote\ttrue")
end
