-- The command line, the frame loop, and what boot.lua picks.

local lu = require("luaunit")
local support = require("tests.support")
local run, runScript = support.run, support.runScript
local succeeds, fails = support.succeeds, support.fails

TestOptions = {}

function TestOptions.testWrongUsageExitsWithTwo()
    local cases = {
        ["--haedless"] = "did you mean '--headless'",
        ["--frames"] = "needs N",
        ["--frames --headless"] = "needs N",
        ["--frames 0"] = "whole number",
        ["--frames 3x"] = "whole number",
        ["--threads 99999999999999999999"] = "whole number",
        ["--size 640"] = "640x480",
        ["--size 0x5"] = "640x480",
        ["--size 99999x5"] = "16384",
        ["--time-limit nan"] = "seconds",
        ["--trusted=yes"] = "no value",
        ["--isa z80"] = "z80",
        ["--new a b"] = "one folder",
    }
    for arguments, message in pairs(cases) do
        local result = run(arguments)
        lu.assertEquals(result.status, 2, arguments)
        lu.assertStrContains(result.stderr, message)
    end
end

function TestOptions.testEveryOptionIsInTheManual()
    local manual, count = support.read("docs/command-line.md"), 0
    for option in succeeds(run("--help")):gmatch("\n  (%-%-[%w-]+)") do
        lu.assertStrContains(manual, "| `" .. option)
        count = count + 1
    end
    lu.assertTrue(count > 15)
    lu.assertEquals(succeeds(run("--version")), ("engine %d.%d.%d\n"):format(engine.getVersion()))
end

function TestOptions.testOptionsMayFollowTheScriptUntilTwoDashes()
    local source = [[
        function engine.load(args) print(engine.graphics.getWidth(), table.concat(args, "|")) end]]
    local result = runScript(source, "a b", "--size=64x48", "-1.5", "--", "--frames", "")
    lu.assertEquals(succeeds(result), "64\ta b|-1.5|--frames|\n")
end

function TestOptions.testNoDisplayNamesHeadless()
    local prefix = "unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR SDL_VIDEODRIVER;"
    fails(run({ support.tempFile("a.lua", "") }, { prefix = prefix }), "--headless")
end

function TestOptions.testOutputsThatCannotBeWritten()
    for _, option in ipairs({ "--screenshot", "--gif", "--record" }) do
        fails(runScript("", option, support.tempPath("absent") .. "/a"), "cannot write")
        fails(runScript("", option, "/dev/full"), "cannot write")
    end
    fails(run("--version >/dev/full"), "stdout")
end

TestLoop = {}

function TestLoop.testCallbacksRunInOrder()
    local result = runScript([[
        for _, name in ipairs({ "load", "draw", "quit" }) do
            engine[name] = function() print(name) end
        end
        function engine.update(dt) print(dt == 1 / 60, engine.timer.getFPS()) end
    ]], "--frames", "2")
    lu.assertEquals(succeeds(result), "load\ntrue\t60\ndraw\ntrue\t60\ndraw\nquit\n")
end

function TestLoop.testHeadlessRandomNumbersRepeat()
    local source = "print(math.random(0))"
    lu.assertEquals(succeeds(runScript(source)), succeeds(runScript(source)))
end

function TestLoop.testQuitGivesItsStatusAndCanBeRefused()
    local result = runScript([[
        local frames = 0
        function engine.update() frames = frames + 1 engine.event.quit(7) end
        function engine.quit() print(frames) return frames < 3 end]], "--frames", "9")
    lu.assertEquals({ result.status, result.stdout }, { 7, "1\n2\n3\n" })
    lu.assertEquals(runScript("function engine.draw() engine.event.quit(3) end").status, 3)
    fails(runScript("engine.event.quit(256)"), "main.lua:1:", "0 to 255")
end

function TestLoop.testTheUsersFrameCountWins()
    local source = "engine.event.setFrameLimit(3) function engine.draw() print(1) end"
    lu.assertEquals(succeeds(runScript(source)), "1\n1\n1\n")
    lu.assertEquals(succeeds(runScript(source, "--frames", "2")), "1\n1\n")
end

function TestLoop.testScreenSizes()
    local size = " print(engine.graphics.getDimensions())"
    local mode, fixed = "engine.window.setMode(30, 20)", "engine.window.setResolution(8, 5)"
    lu.assertEquals(succeeds(runScript(size)), "800\t600\n")
    lu.assertEquals(succeeds(runScript(mode .. size)), "30\t20\n")
    lu.assertEquals(succeeds(runScript(mode .. size, "--size", "1x1")), "1\t1\n")
    lu.assertEquals(succeeds(runScript(fixed .. mode .. size)), "8\t5\n")
    lu.assertEquals(succeeds(runScript(fixed .. size, "--resolution", "4x3")), "4\t3\n")
end

function TestLoop.testScreenshotIsTheLastFrameWithItsAlpha()
    local picture, clip = support.tempPath("é é.png"), support.tempPath("a.gif")
    succeeds(runScript([[
        local g, frame = engine.graphics, 0
        function engine.draw()
            frame = frame + 1
            g.clear(0, 0, 0, 0)
            g.rectangle("fill", frame, 0, 1, 1)
        end]], "--frames", "3", "--size", "8x2", "--screenshot", picture, "--gif", clip))
    local image = engine.graphics.newImage(picture)
    lu.assertEquals({ image:getPixel(3, 0) }, { 1, 1, 1, 1 })
    lu.assertEquals({ image:getPixel(2, 0) }, { 0, 0, 0, 0 })
    lu.assertEquals(support.read(clip):sub(1, 10), "GIF89a\8\0\2\0")
end

TestErrors = {}

function TestErrors.testAnErrorHasItsLineAndTraceback()
    local source = "local function f()\nerror('bad')\nend\nfunction engine.draw()\nf()\nend"
    local result = runScript(source)
    fails(result, "main.lua:2: bad", "stack traceback", "main.lua:5:")
    lu.assertNotStrContains(result.stderr, "lib/host")
    fails(runScript("\nx = = 1"), "main.lua:2:")
    fails(runScript("\nerror({})"), "main.lua:2: table")
    fails(runScript("error(setmetatable({}, { __tostring = error }))"), "cannot be shown")
    fails(runScript("local function f() return 1 + f() end f()"), "main.lua:1:", "stack overflow")
    fails(runScript("engine.draw = 5"), "engine.draw must be a function")
    fails(runScript("coroutine.yield()"), "yield")
end

function TestErrors.testMistypedNamesSuggestTheRightOne()
    fails(runScript("engine.grahpics.clear()"), "main.lua:1:", "'engine.graphics'")
    fails(runScript("engine.graphics.setColour(1, 1, 1)"), "main.lua:1:", "'setColor'")
    fails(runScript("engine.keyboard.isDown('w', 'sapce')"), "main.lua:1:", "'space'")
    fails(runScript("engine.keyboard.isDown('enter')"), "'return'")
    fails(runScript("engine.keyboard.isScancodeDown('W')"), "'w'")
    lu.assertStrContains(runScript("function engine.keyPressed() end").stderr, "engine.keypressed")
    succeeds(runScript([[
        assert(not engine.mousepressed and not engine.physics)
        assert(not engine.keyboard.isDown("é", "kp+", "kpenter", "lshift", "pageup", "f12"))]]))
end

TestLaunch = {}

function TestLaunch.testAGameFindsItsFilesFromAnywhere()
    local main = "\u{FEFF}#!/usr/bin/env engine\r\n"
        .. "print(require('a.b'), require('c'), (engine.filesystem.read('maps/x')))"
    local game = support.tempFolder({
        ["scripts/main.lua"] = main,
        ["scripts/a/b.lua"] = "return require('lib.store') and 1",
        ["c/init.lua"] = "return 2",
        ["maps/x"] = "3",
    }, "my gäme")
    local targets = { ["/"] = game, [game] = ".", [game .. "/scripts"] = "main.lua" }
    for directory, target in pairs(targets) do
        local result = run({ "--headless", target }, { directory = directory })
        lu.assertEquals(succeeds(result), "1\t2\t3\n")
    end
end

function TestLaunch.testStockScriptsRunFromAnywhere()
    for _, target in ipairs({ "scripts/dog3d.lua", "dog3d", "maps/dog3d.txt" }) do
        succeeds(run({ "--headless", "--size", "64x48", target }, { directory = "/" }))
    end
    fails(run({ "--headless", "scripts/dog3e.lua" }), "no such file", "scripts/dog3d.lua")
    fails(run({ "--headless", support.tempFile("a.xyz", "") }), "not a script")
    fails(run({ "--headless", support.tempFolder() }), "main.lua")
    fails(run({ "--headless", support.tempFile("a.zip", "PK") }), "a.zip", "zip")
end

function TestLaunch.testEachKindOfFileHasItsScript()
    local files = {}
    for _, name in ipairs({ "viewer", "explore", "walk", "dog3d", "launcher" }) do
        files["scripts/" .. name .. ".lua"] = ("print('%s', ...)"):format(name)
    end
    local spy = support.tempFolder(files)
    local cases = {
        [support.tempFile("a.OFF", "")] = "viewer",
        [support.tempFile("a.obj", "")] = "viewer",
        [support.tempFolder({ ["a.off"] = "" })] = "viewer",
        [support.tempFile("a.wad", "")] = "explore",
        [support.tempFile("a.grid", "")] = "walk",
        [support.tempFile("a.txt", "size 64\r\nMap\r\n###")] = "walk",
        [support.tempFile("a.txt", '1 0 0 9 9 "FF0000"')] = "dog3d",
    }
    for path, script in pairs(cases) do
        local result = run({ "--headless", "--mod", spy, path })
        lu.assertEquals(succeeds(result), script .. "\t" .. path .. "\n")
    end
    lu.assertEquals(succeeds(run({ "--headless", "--mod", spy })), "launcher\n")
end

function TestLaunch.testSwitchingLeavesNothingBehind()
    local game = support.tempFolder({ ["main.lua"] = [[
        local round = tonumber(... or 1)
        assert(not Leftover and not engine.keyboard.hasKeyRepeat())
        Leftover = engine.graphics.newCanvas(200, 200)
        engine.keyboard.setKeyRepeat(true)
        engine.event.setFrameLimit(math.huge)
        function engine.draw()
            engine.graphics.draw(Leftover)
            engine.graphics.print("text")
            collectgarbage()
            print(engine.testing.getMemoryUsed() - collectgarbage("count") * 1024)
            if round == 40 then return engine.event.quit() end
            engine.event.switch("main.lua", { round + 1 })
        end]] })
    local used, result = {}, run({ "--headless", "--trusted", "--size", "64x48", game })
    for bytes in succeeds(result):gmatch("%S+") do
        used[#used + 1] = tonumber(bytes)
    end
    lu.assertEquals(#used, 40)
    lu.assertEquals(used[40], used[12])
end

function TestLaunch.testTrustedScriptsCanReadTheLastFramesTimes()
    local source = [[
        function engine.draw()
            engine.graphics.circle("fill", 50, 50, 40)
            local lua, visibility, shading, showing = engine.testing.getFrameTimes()
            print(lua + visibility + showing > 0, shading > 0)
        end]]
    local printed = succeeds(support.runScript(source, "--trusted", "--frames", 2))
    lu.assertEquals(printed, "false\tfalse\ntrue\ttrue\n")
end

function TestLaunch.testQuittingReturnsToTheLauncher()
    local mod = support.tempFolder({
        ["scripts/launcher.lua"] = [[
            print("launcher") function engine.draw() engine.event.switch("a.lua") end]],
        ["a.lua"] = "print('a') function engine.draw() engine.event.quit() end",
    })
    local result = run({ "--headless", "--frames", 3, "--mod", mod })
    lu.assertEquals(succeeds(result), "launcher\na\nlauncher\n")
end

function TestLaunch.testWarningsCanBeTurnedOff()
    local result = runScript('warn("a") warn("@off") warn("b", "c") warn("@on") warn("d", "e")')
    lu.assertEquals(result.stderr, "warning: a\nwarning: de\n")
end
