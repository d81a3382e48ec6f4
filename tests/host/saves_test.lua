-- Each game finds its own saves and nobody else's, whatever becomes of the game or the run.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local succeeds, fails, quote = support.succeeds, support.fails, support.quote

local COUNTER = [[
    local store = require("lib.store")
    local saved = store.load("runs") or { 0 }
    assert(store.save("runs", { saved[1] + 1 }))
    print(saved[1] + 1)]]

local function runIn(folder, arguments)
    return support.run("--headless " .. arguments, { directory = folder })
end

-- What the runs of a list print, on one line.
local function play(folder, runs)
    local printed = {}
    for index, arguments in ipairs(runs) do
        printed[index] = succeeds(runIn(folder, arguments)):gsub("\n", "")
    end
    return table.concat(printed, " ")
end

local function shellIn(folder, command)
    lu.assertEquals(select(2, support.shell("cd " .. quote(folder) .. " && " .. command)), 0)
end

TestIdentity = {}

function TestIdentity.setUp()
    support.dataHome = support.tempPath("data")
end

function TestIdentity.testGamesOfOneNameAndScriptsOfOneFolderAreApart()
    local folder = support.tempFolder({
        ["a/game/main.lua"] = COUNTER, ["b/game/main.lua"] = COUNTER,
        ["a/game/x.lua"] = COUNTER, ["a/game/y.lua"] = COUNTER,
    })
    local runs = {
        "a/game", "b/game", "a/game/x.lua", "a/game/y.lua", "a/game/main.lua", "b/game/",
    }
    lu.assertEquals(play(folder, runs), "1 1 1 1 2 2")
end

function TestIdentity.testAGameThatIsMovedKeepsItsSaves()
    local switcher = "engine.event.switch('count.lua')"
    local folder = support.tempFolder({
        ["a/game/main.lua"] = switcher, ["a/game/count.lua"] = COUNTER,
    })
    lu.assertEquals(play(folder, { "a/game", "a/game" }), "1 2")
    shellIn(folder, "mv a b")
    lu.assertEquals(play(folder, { "b/game", "b/game" }), "3 4")
end

function TestIdentity.testAPackedGameKeepsItsSavesUnderAnyName()
    local folder = support.tempFolder({ ["game/main.lua"] = COUNTER })
    lu.assertEquals(play(folder, { "game" }), "1")
    succeeds(runIn(folder, "--pack game --out far/v1.zip"))
    shellIn(folder, "mv game renamed")
    succeeds(runIn(folder, "--pack renamed --out far/v2.zip"))
    lu.assertEquals(play(folder, { "far/v1.zip", "far/v2.zip", "renamed" }), "2 3 4")
    lu.assertTrue(support.read(folder .. "/far/v1.zip") == support.read(folder .. "/far/v2.zip"))
end

function TestIdentity.testEachNewGameHasItsOwn()
    local folder, names = support.tempFolder(), {}
    for round = 1, 2 do
        shellIn(folder, "rm -rf game")
        succeeds(runIn(folder, "--new game"))
        support.write(folder .. "/game/main.lua", "print(engine.filesystem.getIdentity())")
        names[round] = succeeds(runIn(folder, "game"))
        lu.assertEquals(names[round], support.read(folder .. "/game/game.id"))
    end
    lu.assertNotEquals(names[1], names[2])
end

function TestIdentity.testAGameCanNameItsFolder()
    local named = "engine.filesystem.setIdentity('saga') "
    local folder = support.tempFolder({
        ["a/main.lua"] = named .. COUNTER,
        ["b/main.lua"] = named .. "engine.event.switch('next.lua')", ["b/next.lua"] = COUNTER,
        ["c/main.lua"] = COUNTER, ["c/game.id"] = "\u{FEFF}\r\n saga \r\n",
        ["d/main.lua"] = "", ["d/game.id"] = "../up", ["saga/main.lua"] = COUNTER,
    })
    lu.assertEquals(play(folder, { "a", "b", "c", "saga" }), "1 2 3 1")
    lu.assertTrue(support.exists(support.dataHome .. "/engine/saga/runs"))
    fails(runIn(folder, "d"), "d/game.id: '../up' cannot be an identity")
    for _, name in ipairs({ "", "..", "a/b", ".origins", ("x"):rep(300) }) do
        local source = ("engine.filesystem.setIdentity(%q)"):format(name)
        fails(support.runScript(source), "main.lua:1:", "cannot be an identity")
    end
end

function TestIdentity.testAnyIdentityHasAFolderOfItsOwnOnEverySystem()
    local folder = support.tempFolder({
        ["main.lua"] = "engine.filesystem.setIdentity(...) " .. COUNTER,
    })
    local runs = { ". Saga", ". saga", ". 'why?'", ". 'why*'", ". con", ". Saga." }
    lu.assertEquals(play(folder, runs), "1 1 1 1 1 1")
    lu.assertEquals(play(folder, runs), "2 2 2 2 2 2")
end

function TestIdentity.testASaveFolderOfTheFirstReleaseOpensWhole()
    local reader = [[
        local files, store = engine.filesystem, require("lib.store")
        local slot = assert(store.load("slots/one"))
        assert(slot.ratio == 0.1 and slot.name == "Zoë\n\"\0" and slot[true][3] == -1 / 0)
        assert(math.type(slot[true][1]) == "integer" and math.type(slot[true][2]) == "float")
        assert(files.read(".notes") == "hidden" and files.read("raw.bin") == "\0\255\r\n")
        print(slot.best)
        slot.best = slot.best + 1
        assert(store.save("slots/one", slot))]]
    local folder = support.tempFolder({
        ["diary/main.lua"] = reader, ["diary/tool.lua"] = reader,
        ["diary/scripts/deep.lua"] = reader,
        ["other/diary/main.lua"] = reader,
    })
    local old = support.dataHome .. "/engine"
    shellIn(".", ("mkdir -p %s && cp -R tests/data/released/saves/diary %s"):format(old, old))
    succeeds(runIn(folder, "--pack other/diary --out v2.zip"))
    local runs = { "diary", "diary", "diary/tool.lua", "diary/scripts/deep.lua", "v2.zip" }
    lu.assertEquals(play(folder, runs), "120 121 120 120 120")
    shellIn(".", "diff -r tests/data/released/saves/diary " .. old .. "/diary")
end

TestSavesSurvive = {}

function TestSavesSurvive.testADamagedSaveIsKeptAndToldOf()
    local folder = support.tempFolder({ ["main.lua"] = COUNTER .. [[
        print(engine.filesystem.getSaveDirectory())]] })
    local told = succeeds(runIn(folder, ".")):match("\n(.*)\n")
    local saves = support.fromChild(told)
    for _, kept in ipairs({ "runs.damaged", "runs.damaged-2" }) do
        support.write(saves .. "/runs", "return { 70, '" .. kept)
        local result = runIn(folder, ".")
        lu.assertStrMatches(succeeds(result), "1\n.*")
        lu.assertStrContains(result.stderr, "runs:1: this string never ends")
        lu.assertStrContains(result.stderr, told .. "/" .. kept)
        lu.assertEquals(support.read(saves .. "/" .. kept), "return { 70, '" .. kept)
    end
    local big = "{" .. ("x"):rep(600000)
    support.write(saves .. "/runs", big)
    fails(runIn(folder, ". --save-limit 1"), "runs could not be loaded, so it is not replaced")
    lu.assertTrue(support.read(saves .. "/runs") == big)
end

function TestSavesSurvive.testBigSavesLoadInLessWorkThanTheyWereSaved()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local store, list = require("lib.store"), {}
        local text = ("\0\n\"\1"):rep(9 << 18)
        for index = 1, 100000 do list[index] = { index } end
        if ... then return assert(store.save("big", { text = text, list = list })) end
        local big = assert(store.load("big"))
        assert(big.text == text and #big.list == 100000 and big.list[100000][1] == 100000)]] })
    succeeds(runIn(folder, ". save"))
    succeeds(runIn(folder, support.isSanitized and "." or ". --time-limit 5"))
end

function TestSavesSurvive.testAReplayHasTheSavesOfItsRecordingAndSparesTheRealOnes()
    local folder = support.tempFolder({ ["main.lua"] = COUNTER .. [[
        local files = engine.filesystem
        assert(saved[1] == 0 or files.read("a b/%") == "\0\r\n\255 %" and files.getInfo("empty"))
        assert(files.write("a b/%", "\0\r\n\255 %") and files.createDirectory("empty"))
        function engine.draw() engine.graphics.clear(saved[1] / 9, 0, 0) end]] })
    support.write(folder .. "/bare.txt",
        "engine recording 1\nseed 1\nsize 8 8 1\nresolution 0 0 0\n")
    local runs = {
        ". --record first.txt", ". --record second.txt", ". --replay first.txt",
        ". --replay second.txt", ". --replay bare.txt", ". --replay bare.txt", ".",
    }
    lu.assertEquals(play(folder, runs), "1 2 1 2 3 3 3")
    local scratch = support.tempFolder()
    local variable = support.isWindows and "WINETMP=Z:" or "TMPDIR="
    local options = { directory = folder, prefix = variable .. scratch }
    succeeds(support.run("--headless . --replay second.txt", options))
    support.write(folder .. "/bare.txt",
        support.read(folder .. "/bare.txt") .. "saves\nsaved ../../x 1")
    fails(support.run("--headless . --replay bare.txt", options), "bare.txt:6: ../../x: outside")
    lu.assertEquals(support.shell("ls -A " .. scratch), "")
end

local FRAGILE = [[
    function engine.load() print("loaded") assert(not ..., "no load") end
    function engine.keypressed() error("boom") end
    function engine.quit() print("saving") return true end]]

function TestSavesSurvive.testQuitRunsOnTheErrorScreenIfTheGameHadLoaded()
    local source = FRAGILE:gsub("%.%.%.", "false")
    for _, ending in ipairs({ "escape", "close", "after a broken reload" }) do
        local folder = support.tempFolder({ ["main.lua"] = source })
        local game <close> = process.inWindow({ folder })
        game:waitFor("loaded")
        if ending == "after a broken reload" then
            support.write(folder .. "/main.lua", "function engine.quit() end error('boom')")
        else
            game:send("key space")
        end
        game:waitFor("boom")
        if ending == "close" then game:clickClose() else game:send("key Escape") end
        game:waitFor("saving")
        lu.assertEquals(game:status(), 1)
    end
    local unloaded = support.tempFolder({ ["main.lua"] = FRAGILE:gsub("%.%.%.", "true") })
    local game <close> = process.inWindow({ unloaded })
    game:waitFor("no load")
    game:send("key Escape")
    lu.assertEquals(game:status(), 1)
    lu.assertNotStrContains(game:output(), "saving")
end
