-- --record and --replay. write_recordings.lua makes the demos' recordings.

local lu = require("luaunit")
local support = require("tests.support")
local runScript, succeeds, fails = support.runScript, support.succeeds, support.fails

local HEADER = "engine recording 1\nseed 5\nsize 16 8 1\nresolution 0 0 0\n"
local EVERY_EVENT = "tests/fuzz/seeds/recording/every_event.txt"
local FORMAT_1 = "tests/data/format_1_recording.txt" -- never made again: old recordings must play
local DOT_TEXT = "tests/data/dot_text" -- a mod that keeps the machine's fonts out of the frames
local PAINTER = [[
    local g, x = engine.graphics, 0
    function engine.update(dt) x = x + (engine.keyboard.isDown("d") and dt * 8 or 0) end
    function engine.draw() g.rectangle("fill", x, math.random(0, 7), 1, 1) end]]

local function replay(source, text, ...)
    return runScript(source, "--replay", support.tempFile("play.txt", text), ...)
end

TestReplay = {}

local function forAnyRenderer(text)
    return (text:gsub("resolution 0 0 0\n", "%0renderer any\n"))
end

function TestReplay.testFormatOneStillPlaysHoweverItIsSaved()
    for _, text in ipairs({ support.read(FORMAT_1), forAnyRenderer(support.read(FORMAT_1)) }) do
        local padded = "\u{FEFF}" .. text:gsub("\n", " \r\n\r\n")
        for _, saved in ipairs({ text, padded, (text:gsub("\n", "\r")) }) do
            local result = replay(PAINTER, saved)
            lu.assertEquals({ result.status, result.stderr }, { 0, "" })
        end
    end
end

function TestReplay.testTheFirstFrameThatDiffersIsNamed()
    local own = support.tempPath("own.txt")
    succeeds(runScript(PAINTER, "--replay", FORMAT_1, "--record", own))
    for _, text in ipairs({ support.read(own), forAnyRenderer(support.read(FORMAT_1)) }) do
        fails(replay(PAINTER:gsub("dt %* 8", "dt * 16"), text), ": frame 3 differs")
        fails(replay(PAINTER, (text:gsub("seed 5", "seed 6"))), "frame 1 differs")
    end
end

function TestReplay.testARecordingOfTheFirstReleasePlaysToItsEnd()
    local mod = support.tempFolder({ ["mod.lua"] = [[
        local draw, frames = engine.draw, 0
        function engine.draw()
            draw()
            engine.graphics.rectangle("fill", 5, 5, 9, 9) -- as if a later renderer differed
            frames = frames + 1
        end
        function engine.quit() print(frames) end]] })
    local recording = support.root .. "/tests/data/released/dog3d_recording.txt"
    local result = support.run({ "--headless", "dog3d", "--mod", mod, "--replay", recording },
        { directory = mod })
    lu.assertEquals(succeeds(result), "40\n")
    lu.assertStrMatches(result.stderr, "[^\n]*:5: frame 1 differs[^\n]*plays on\n")
end

function TestReplay.testAChangedStockScriptMakesAnotherRenderer()
    local copy = support.tempFolder({ ["game/main.lua"] = PAINTER })
    support.shell(("cp -R scripts maps models %s && mkdir %s/build && cp %s %s/build"):format(
        copy, copy, support.engine, copy))
    local function replayInCopy()
        return select(2, support.shell(("cd %s && XDG_DATA_HOME=%s build/engine %s 2>&1"):format(
            copy, copy, "--headless game --replay play.txt")))
    end
    succeeds(runScript("", "--frames", "2", "--record", copy .. "/play.txt"))
    lu.assertEquals(replayInCopy(), 1)
    support.write(copy .. "/scripts/lib/hud.lua", support.read("scripts/lib/hud.lua") .. "\n")
    lu.assertEquals(replayInCopy(), 0)
end

function TestReplay.testEverySourceIsPartOfTheRenderersIdentity()
    for _, source in ipairs({ "render/core/color.h", "render/2d/kernels/blit.c", "main.c" }) do
        local planned = support.shell("MAKEFLAGS= make -n -W engine/" .. source)
        lu.assertStrContains(planned, "-DSOURCES_CHECKSUM=")
    end
end

function TestReplay.testEventsSurviveRecordingAgain()
    local once, twice = support.tempPath("once"), support.tempPath("twice")
    local text = support.read(EVERY_EVENT):gsub("0123456789abcdef", "-")
    succeeds(replay("", text, "--record", once))
    succeeds(runScript("", "--replay", once, "--record", twice))
    lu.assertEquals(support.read(twice), support.read(once))
    local unnamed = support.read(once):gsub("renderer %x+\nsaves\n", "")
    lu.assertEquals(unnamed:match("^.-\nframe"), text:match("^.-\nframe"))
end

function TestReplay.testTheClocksReadAsTheyDid()
    local source = [[
        print(os.time(), os.date("!%Y"))
        function engine.keypressed() math.randomseed() print(os.clock(), math.random(0)) end
        function engine.update() print(engine.timer.getTime(), engine.timer.getTime()) end]]
    local path = support.tempPath("play.txt")
    local first = succeeds(replay(source, HEADER .. ("keypressed a a 0\nframe 0 -\n"):rep(3),
        "--record", path))
    lu.assertEquals(succeeds(runScript(source, "--replay", path)), first)
    local text = HEADER .. "clock 7\nclock 8\nclock 1\nclock 2\nclock 99\nframe 0 -\n"
        .. "clock 3\nclock 4\nframe 0 -"
    lu.assertEquals(succeeds(replay(source, text)), "7\t1970\n1.0\t2.0\n3.0\t4.0\n")
end

function TestReplay.testGamepadsComeAndGo()
    local output = succeeds(replay([[
        local pad
        function engine.joystickadded(added) pad = added print(pad:getName(), pad:getID()) end
        function engine.gamepadpressed(which, button) print(which == pad, button) end
        function engine.update()
            print(engine.joystick.getJoystickCount(), engine.joystick.getJoysticks()[1] == pad,
                pad:isConnected(), pad:isGamepadDown("b", "a"), pad:getGamepadAxis("lefty"))
        end]], HEADER .. [[
        joystickadded 3 Big%20Pad
        gamepadpressed 3 a
        gamepadaxis 3 lefty -0.5
        frame 0 -
        joystickremoved 3
        frame 0 -]]))
    lu.assertEquals(output, "Big Pad\t3\ntrue\ta\n1\ttrue\ttrue\ttrue\t-0.5\n"
        .. "0\tfalse\tfalse\tfalse\t0.0\n")
end

function TestReplay.testAReleasedJoystickComesBackWhileItsPadIsConnected()
    local output = succeeds(replay([[
        local first
        function engine.joystickadded(pad) first = pad pad:release() end
        function engine.gamepadpressed(pad)
            print(pad:isGamepadDown("a"), pad == engine.joystick.getJoysticks()[1], first:release())
            pad:release()
            collectgarbage()
            print(engine.joystick.getJoysticks()[1]:getName())
        end]], HEADER .. "joystickadded 3 Pad\ngamepadpressed 3 a\nframe 0 -"))
    lu.assertEquals(output, "true\ttrue\tfalse\nPad\n")
end

function TestReplay.testARecordedDropOpensNothing()
    local source = "function engine.filedropped(path) print((engine.filesystem.read(path))) end"
    local text = HEADER .. "filedropped " .. support.tempFile("secret", "x") .. "\nframe 0 -"
    lu.assertEquals(succeeds(replay(source, text)), "nil\n")
end

function TestReplay.testDamageIsNamedBeforeAnythingRuns()
    local lines = {
        "frame", "frame -1 -", "frame nan -", "frame 0 12", "jump", "resize 0 0", "focus 1 1",
    }
    for _, line in ipairs(lines) do
        local result = replay("print('ran')", HEADER .. "frame 0 -\n" .. line)
        fails(result, "play.txt:6: expected")
        lu.assertEquals(result.stdout, "")
    end
    fails(replay("", HEADER .. "renderer mine"), "play.txt:5: expected 'renderer'")
    fails(replay("", ""), "play.txt:1: expected a recording")
    fails(replay("", "engine recording 2"), "format 2")
end

function TestReplay.testTextInDotsStillCountsTowardsAFrame()
    local source = [[
        local g = engine.graphics
        function engine.draw() g.setFont(g.newFont(9)) g.setColor(1, 1, 1) g.print("ab", 1, 2) end]]
    local path = support.tempPath("recording")
    succeeds(runScript(source, "--mod", DOT_TEXT, "--record", path))
    succeeds(runScript(source, "--mod", DOT_TEXT, "--replay", path))
    local changes = { ab = "ac", ["1, 2"] = "1, 3", ["9"] = "14", ["1, 1, 1"] = "1, 0, 1" }
    for old, new in pairs(changes) do
        fails(runScript(source:gsub(old, new), "--mod", DOT_TEXT, "--replay", path), "1 differs")
    end
end

for demo in support.shell("ls tests/demos/recordings"):gmatch("(%w+)%.txt") do
    TestReplay["testDemo_" .. demo] = function()
        local script = "scripts/" .. demo .. ".lua"
        local recording = "tests/demos/recordings/" .. demo .. ".txt"
        lu.assertStrContains(support.read(recording), "\nrenderer any\n")
        succeeds(support.run({ "--headless", script, "--mod", DOT_TEXT, "--replay", recording }))
    end
end
