-- The engine in a real window, driven by real key and mouse events.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")

local ECHO = [[
    local names = "keypressed keyreleased textinput mousemoved mousepressed wheelmoved resize focus"
    for name in names:gmatch("%a+") do
        engine[name] = function(...) print(name, ...) end
    end
    local before
    function engine.update()
        local key = engine.keyboard.isDown("a", "left")
        local now = ("held %s %s"):format(key, engine.mouse.isDown(2))
        if now ~= before then print(now) end
        before = now
    end]]

local function start(source, ...)
    local folder = support.tempFolder({ ["main.lua"] = source }, "a gäme")
    return process.inWindow({ folder, "--size", "320x200", ... }), folder
end

TestInput = {}

function TestInput.testKeysAndMouseHaveLovesNames()
    local game <close> = start(ECHO)
    game:send("keydown Left")
    game:waitFor("keypressed\tleft\tleft\tfalse\nheld true")
    game:send("keyup Left key Return Shift_L KP_Add shift+b")
    game:waitFor("keypressed\treturn.-keypressed\tlshift.-keypressed\tkp%+.-\tb\tb.-textinput\tB")
    game:send("mousemove --window WINDOW 30 40 mousedown 3")
    game:waitFor("mousepressed\t30\t40\t2\tfalse\t1\n.-held false true")
    game:send("mouseup 3 click 4")
    game:waitFor("wheelmoved\t0\t1")
end

function TestInput.testNoKeyStaysHeldWithoutTheFocus()
    local game <close> = start(ECHO)
    game:send("keydown a")
    game:waitFor("held true")
    game:send("windowfocus " .. game:send("search --maxdepth 0 --name ''"):match("%d+"))
    game:waitFor("held false")
end

function TestInput.testResizingDownToOnePixel()
    local game <close> = start(ECHO .. " function engine.draw() engine.graphics.print('x') end")
    for _, size in ipairs({ "1 1", "500 3", "640 480" }) do
        game:send("windowsize WINDOW " .. size)
        game:waitFor("resize\t" .. size:gsub(" ", "\t"))
    end
end

local COUNTER = [[
    local updates, draws = 0, 0
    function engine.update()
        updates = updates + 1
        if updates - draws == 10 then print("ten undrawn") end
        if updates % 10 == 0 then print("tick") end
    end
    function engine.draw()
        if updates - draws > 10 then print("drawn again") end
        draws = updates
    end]]

function TestInput.testAMinimisedWindowStaysAwayAndDrawsNothing()
    local game <close> = start(COUNTER)
    game:send("windowunmap WINDOW")
    game:waitFor("ten undrawn")
    lu.assertNotStrContains(game:send("search --onlyvisible --maxdepth 1 --class ''"), game.window)
    game:send("windowmap WINDOW")
    game:waitFor("drawn again")
end

function TestInput.testARecordedRunDrawsWhileMinimised()
    local game <close> = start(COUNTER, "--record", support.tempFolder({}) .. "/run.txt")
    local function ticks() return select(2, game:output():gsub("tick", "")) end
    game:send("windowunmap WINDOW")
    local later = ticks() + 3
    process.waitUntil(function() return ticks() > later end, function() return "ticks" end)
    lu.assertNotStrContains(game:output(), "undrawn")
end

-- No paced run has a hundred steps that are each shorter than any display's period.
function TestInput.testUnpacedFramesDoNotWait()
    local game <close> = start([[
        engine.window.setMode(320, 200, { paced = false })
        local quick = 0
        function engine.update(dt)
            quick = dt < 0.004 and quick + 1 or 0
            if quick == 100 then print("unpaced") end
        end]])
    game:waitFor("unpaced")
end

function TestInput.testAFixedResolutionIsSharpAndCentred()
    local dot = " function engine.draw() engine.graphics.rectangle('fill', 1, 1, 1, 1) end"
    local game <close> = start(ECHO .. dot, "--resolution", "10x10")
    game:send("mousemove --window WINDOW 125 45")
    game:waitFor("mousemoved\t3\t2\t")
    local image = engine.graphics.newImage(game:photograph())
    for x, expected in pairs({ [79] = 0, [80] = 1, [99] = 1, [100] = 0 }) do
        lu.assertEquals(image:getPixel(x, 30), expected)
    end
end

function TestInput.testKeysForAScreenshotAndAGif()
    local game <close> = start(ECHO)
    game:send("key F10 F12")
    lu.assertEquals(engine.graphics.newImage(game:waitFor("saved (.-%.png)\n")):getWidth(), 320)
    game:send("key F10")
    lu.assertEquals(support.read(game:waitFor("saved (.-%.gif)\n")):sub(1, 3), "GIF")
    lu.assertNotStrContains(game:output(), "keypressed")
end

function TestInput.testTheConsoleTakesTheKeys()
    local game <close> = start(ECHO)
    game:send("key F1 grave")
    game:send("type 'engine.event.quit(9)'")
    game:send("key Return")
    lu.assertEquals(game:status(), 9)
    lu.assertNotStrContains(game:output(), "textinput")
end

function TestInput.testClosingAlwaysWorks()
    local stubborn = [[
        function engine.quit() return true end
        function engine.keypressed() print("key") %s end]]
    for _, action in ipairs({ "", "while true do pcall(function() while true do end end) end" }) do
        local game <close> = start(stubborn:format(action), "--trusted")
        game:send("key a")
        game:waitFor("key")
        game:clickClose()
        lu.assertEquals(game:status(), 0)
    end
end

TestReload = {}

local function version(name, more)
    return ([[
        local state = engine.keep("state", function() return { presses = 0 } end)
        function engine.keypressed() state.presses = state.presses + 1 print("pressed") end
        function engine.load() print("%s", state.presses) end
        %s]]):format(name, more or "")
end

function TestReload.testEditBreakAndMendKeepsTheState()
    local game <close>, folder = start(version("one"), "--time-limit", "1", "--memory-limit", "32")
    local main = folder .. "/main.lua"
    game:send("key a a")
    game:waitFor("pressed\npressed")
    support.write(main, version("two"))
    game:waitFor("two\t2")
    local faults = {
        ["x = = 1"] = "main.lua:4: unexpected",
        ["function engine.draw() engine.graphics.push() error('in draw') end"] = "in draw",
        ["function engine.update() while true do end end"] = "time%-limit",
        ["local t = {} while true do t[#t + 1] = {} end"] = "memory%-limit",
    }
    for fault, message in pairs(faults) do
        support.write(main, version("broken", fault))
        game:waitFor(message)
        support.write(main, version("mended"))
        game:waitFor("mended\t2")
    end
    game:clickClose()
    lu.assertEquals(game:status(), 0)
end

function TestReload.testEveryWayOfSaving()
    local game <close>, folder = start(version("one"))
    local main = folder .. "/main.lua"
    game:waitFor("one")
    for _, name in ipairs({ "two", "six" }) do -- of the same size, within a second
        support.write(main, version(name))
        game:waitFor(name)
    end
    os.rename(support.write(main .. "~", version("renamed")), main)
    game:waitFor("renamed")
    os.remove(main)
    game:waitFor("no such file")
    support.write(main, version("whole"):sub(1, 100))
    game:waitFor("main.lua:2:")
    support.write(main, version("whole"))
    game:waitFor("whole")
end

function TestReload.testModulesAssetsAndModsAreWatched()
    local mod = support.tempFolder()
    local game <close>, folder =
        start("print(require('part'), (engine.filesystem.read('maps/a')))", "--mod", mod)
    game:waitFor("'part' not found")
    support.write(folder .. "/part.lua", "return 1")
    game:waitFor("1\tnil")
    support.write(folder .. "/maps/a", "map")
    game:waitFor("1\tmap")
    support.write(folder .. "/part.lua", "return 2")
    game:waitFor("2\tmap")
    support.write(mod .. "/maps/a", "modded")
    game:waitFor("2\tmodded")
end

function TestReload.testEscapeLeavesTheErrorScreenWithStatusOne()
    local game <close> = start("error('bad')")
    game:send("key Escape")
    lu.assertEquals(game:status(), 1)
end

function TestReload.testASwitchThatCannotWorkShowsTheErrorScreen()
    local source = "function engine.keypressed() engine.event.switch('models/backdrop.png') end"
    local game <close> = start(source)
    game:send("key a")
    game:waitFor("not a script")
    game:send("key F12")
    game:waitFor("saved")
end

TestDemos = {}

local SPY = [[
    local draw = engine.draw
    function engine.draw()
        draw()
        local x, _, _, yaw = engine.graphics.getCamera()
        print(x > 240 and "ahead" or "start", yaw > 0.2 and "left" or "straight")
    end]]

function TestDemos.testDog3dWalksAndTurns()
    local spy = support.tempFolder({ ["mod.lua"] = SPY })
    local game <close> = process.inWindow({ "scripts/dog3d.lua", "--size=320x200", "--mod", spy })
    game:waitFor("start\tstraight")
    game:send("keydown Up")
    game:waitFor("ahead\tstraight")
    game:send("keyup Up mousemove --window WINDOW 300 100 mousedown 1")
    game:send("mousemove --window WINDOW 20 100")
    game:waitFor("ahead\tleft")
    game:send("mouseup 1 key Escape")
    lu.assertEquals(game:status(), 0)
end

function TestDemos.testRotatorFollowsTheMouseAndReplays()
    local recording = support.tempPath("play.txt")
    local arguments = { "scripts/rotator.lua", "--size=320x200", "--record", recording }
    local game <close> = process.inWindow(arguments)
    game:send("mousemove --window WINDOW 160 100 mousedown 1 sleep 0.1 mousemove_relative 40 20")
    process.waitUntil(function()
        return support.read(recording):find("mousemoved 200 120.-frame")
    end, function() return "the drag" end)
    game:send("mouseup 1 key Escape")
    lu.assertEquals(game:status(), 0)
    local replay = "--headless scripts/rotator.lua --replay "
    support.succeeds(support.run(replay .. support.quote(recording)))
    support.write(recording, (support.read(recording):gsub("mousemoved[^\n]*\n", "")))
    support.fails(support.run(replay .. support.quote(recording)), "differs")
end
