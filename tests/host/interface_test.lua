-- The error screen, the console, the overlay and the launcher.
local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local console = require("lib.ui.console")
local errorScreen = require("lib.ui.error_screen")
local evaluator = require("lib.ui.evaluator")
local overlay = require("lib.ui.overlay")
local g = engine.graphics

TestConsole, TestScreens, TestLauncher = {}, {}, {}

local function press(keys)
    for key in keys:gmatch("%S+") do
        console.keypressed(key)
    end
end

local function enter(line)
    console.textinput(line)
    press("return")
    return console.entries[#console.entries].text
end

function TestConsole.testShowsValuesAndErrors()
    lu.assertEquals(enter("1 + 1, nil, 'a\\n'"), '2, nil, "a\\n"')
    lu.assertEquals(enter("{ 4, z = { { 1 } }, [2.5] = true }"), "{4, [2.5] = true, z = {{...}}}")
    lu.assertStrContains(enter("error({ code = 7 })"), "code = 7")
    lu.assertStrContains(enter("1 +* 2"), "console:1:")
    lu.assertEquals(enter("setmetatable({}, { __tostring = function() error('no', 0) end })"), "no")
    lu.assertEquals(enter("'\\255'"), '"?"')
    lu.assertEquals(enter("'é\\195'"), '"é?"')
end

function TestConsole.testShowsWhatWasPrintedBeforeItOpened()
    local folder = support.tempFolder({
        ["main.lua"] = [[
            for line = 1, 600 do print("line", line) end
            function engine.update()
                local entries = require("lib.ui.console").entries
                print(#entries, entries[1].text, entries[#entries].text)
            end]],
        ["play.txt"] = "engine recording 1\nseed 0\nsize 320 200 1\nresolution 0 0 0\n"
            .. "keypressed ` ` 0\nframe 0.1 -\n",
    })
    local result = support.run("--headless main.lua --replay play.txt", { directory = folder })
    lu.assertStrContains(support.succeeds(result), "\n500\tline    101\tline    600\n")
end

function TestConsole.testReachesGlobalsAndKeptState()
    local state = engine.keep("game", function() return { score = 1 } end)
    enter("kept.game.score, fromConsole = 9, g == engine.graphics")
    lu.assertEquals({ state.score, rawget(_G, "fromConsole") }, { 9, true })
end

function TestConsole.testAStatementMaySpanLines()
    enter("local function double(x)")
    lu.assertEquals(enter("return 2 * x end return double(21)"), "42")
    enter("if true then")
    lu.assertStrContains(enter(""), "'end' expected")
end

function TestConsole.testHistoryKeepsTheDraft()
    enter("'first'")
    enter("'second'")
    console.textinput("'draft'")
    press("up up")
    lu.assertEquals(console.editor.before, "'first'")
    press("down down down")
    lu.assertEquals(enter(""), '"draft"')
end

function TestConsole.testEditingKeepsCharactersWhole()
    console.textinput("'añ€b'")
    press("left left backspace left delete home right")
    lu.assertEquals(enter("é"), '"éab"')
    console.textinput("one two")
    console.editor:keypressed("backspace", true)
    lu.assertEquals(console.editor:take(), "one ")
end

function TestConsole.testCompletion()
    lu.assertEquals({ evaluator.complete("x = engine.light.smo") }, { "othstep", { "smoothstep" } })
    lu.assertEquals({ evaluator.complete("'a'..math.ran") }, { "dom", { "random", "randomseed" } })
    lu.assertEquals(evaluator.complete("_VERSION:upp"), "er")
    lu.assertEquals(evaluator.complete("setmet"), "atable")
    for _, text in ipairs({ "no.such.thing", "engine.grpahics.", "3.", "" }) do
        lu.assertEquals(evaluator.complete(text), "")
    end
end

local function drawOnScreen(width, height, draw)
    engine.window.setMode(width, height)
    lu.assertEquals({ g.getDimensions() }, { width, height })
    draw()
    return g.capture()
end

local function report()
    return {
        message = "mod.lua:2: bad \255\0 " .. ("long "):rep(300),
        traceback = "stack traceback:\n\tmod.lua:2: in 'f'\n\tscripts/lib/host/x.lua:1: in ?",
        file = "mod.lua",
        line = 2,
        mod = "ghosts",
        source = { { number = 1, text = "\tfine()" }, { number = 2, text = "broken()" } },
    }
end

function TestScreens.testTheErrorScreenTellsAll()
    local screen, texts, plates = errorScreen.new(report()), {}, {}
    drawOnScreen(800, 600, function() screen:draw() end)
    for index, row in ipairs(screen.rows) do
        texts[index], plates[row.text] = row.text, row.plate
    end
    local text = table.concat(texts, "\n")
    local pattern = "Error in the mod ghosts\nmod.lua:2: bad.*Traceback\nmod.lua:2: in 'f'"
    lu.assertStrMatches(text, pattern)
    lu.assertNotEquals(plates["   2  broken()"], plates["   1      fine()"])
end

function TestScreens.testALongErrorScrolls()
    local screen = errorScreen.new(report())
    local function look()
        return drawOnScreen(320, 200, function() screen:draw() end):encode()
    end
    local top = look()
    screen:keypressed("end")
    lu.assertFalse(look() == top)
    screen:wheelmoved(0, 1000)
    lu.assertTrue(look() == top)
end

function TestScreens.testTheOverlayAveragesEachPart()
    overlay.record(1, 0, 0, 0, 0, 0)
    overlay.record(0.125, 0.001, 0.002, 0.003, 0.004, 0)
    overlay.record(0.125, 0.003, 0.002, 0.005, 0.004, 3 << 20)
    local figures = { overlay.rate, overlay.total, overlay.memory }
    for _, part in ipairs(overlay.parts) do
        figures[#figures + 1] = part.name .. " " .. part.figure
    end
    lu.assertEquals(figures, {
        "8 fps", "12.00 ms", "3.0 MiB",
        "Lua 2.00 ms", "visibility 2.00 ms", "shading 4.00 ms", "showing 4.00 ms",
    })
end

function TestScreens.testEachDrawsAtAnySizeAndLeavesTheStateAlone()
    local screen = errorScreen.new(report())
    for _, size in ipairs({ "1x1", "3x500", "2000x40" }) do
        support.succeeds(support.run({ "--headless", "scripts/launcher.lua", "--size", size }))
        local width, height = size:match("(%d+)x(%d+)")
        drawOnScreen(tonumber(width), tonumber(height), function()
            g.setColor(1, 0, 0)
            screen:draw()
            overlay.draw()
            console.draw()
            lu.assertEquals({ g.getStackDepth(), g.getColor() }, { 0, 1, 0, 0, 1 })
        end)
    end
end

function TestLauncher.testEveryDemoHasAPictureAndASummary()
    local catalog, names = require("lib.ui.catalog"), {}
    for _, entry in ipairs(catalog.findDemos()) do
        catalog.describe(entry)
        lu.assertNotNil(entry.picture, entry.name)
        lu.assertStrMatches(entry.summary, "%u[^%[]+")
        names[entry.name] = true
    end
    lu.assertTrue(names.dog3d and names.lights and not names.launcher)
end

local function openLauncherIn(folder)
    local command = support.command
    support.command = function(arguments)
        support.command = command
        return ("env -C %s %s"):format(support.quote(folder), command(arguments))
    end
    return process.inWindow({})
end

function TestLauncher.testRunsTheUsersGamesAndComesBack()
    local game = "print('running %s') function engine.update() engine.event.quit() end"
    local folder = support.tempFolder({
        ["a gäme/main.lua"] = game:format("folder"),
        ["b.lua"] = game:format("script"),
        ["b.png"] = "not a picture",
        ["notes/readme.txt"] = "",
    })
    local launcher <close> = openLauncherIn(folder)
    local function pressUntilRunning(keys)
        process.waitUntil(function()
            return launcher:send("getwindowname WINDOW") == "Launcher\n"
        end, function() return "the launcher" end)
        launcher:send("key " .. keys)
        return launcher:waitFor("running (%a+)")
    end
    lu.assertEquals(pressUntilRunning("End Return"), "script")
    lu.assertEquals(pressUntilRunning("Left Return"), "folder")
end
