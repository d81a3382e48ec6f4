-- What a script may read and write, and saves that survive a kill or a full disk.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local run, runScript, succeeds = support.run, support.runScript, support.succeeds
local quote = support.quote

local function link(target, path)
    support.shell(("ln -s %s %s"):format(quote(target), quote(path)))
end

-- Which of the paths a game's script can read, as a text of 1s and 0s.
local function readable(game, paths, arguments, directory)
    local list = require("lib.store").encode(paths):gsub("^return", "local paths =")
    support.write(game .. "/main.lua", list .. [[
        for index, path in ipairs(paths) do
            local worked, text = pcall(engine.filesystem.read, path)
            paths[index] = worked and text and 1 or 0
        end
        print(table.concat(paths))]])
    arguments = { "--headless", game, table.unpack(arguments or {}) }
    return (succeeds(run(arguments, { directory = directory })):gsub("\n", ""))
end

TestReading = {}

function TestReading.testNoWayOutOfTheGamesFolder()
    local outer = support.tempFolder({ secret = "", ["game/d/in"] = "", ["game2/a"] = "" })
    local game = outer .. "/game"
    link("..", game .. "/up")
    if not support.isWindows then -- Wine shows both as plain files
        link("../secret", game .. "/link")
        support.shell("mkfifo " .. quote(game .. "/pipe"))
    end
    lu.assertEquals(readable(game, { "d/in", "./d//in", "d/../d/in", "maps/dog3d.txt" }), "1111")
    local outside = {
        "../secret", "d/../../secret", outer .. "/secret", "link", "up/secret", "d/in\0", "pipe",
        "..\\secret", game .. "/../secret", game .. "2/a", "Makefile", "scripts/../Makefile",
        "secret", ("a/"):rep(5000), "", "d",
    }
    lu.assertEquals(readable(game, outside, {}, outer), ("0"):rep(#outside))
    lu.assertEquals(readable(game, { "../secret", "secret" }, { "--trusted" }, outer), "01")
end

function TestReading.testAFileHasOnlyOneName()
    local game = support.tempFolder({ ["Levels/Élan vital.txt"] = "", [".secret folder/key"] = "" })
    local others = {
        "levels/Élan vital.txt", "Levels/Élan Vital.txt", "Levels/élan vital.txt",
        "Levels\\Élan vital.txt", "Levels/Élan vital.txt.", "Levels/Élan vital.txt ",
        "Levels./Élan vital.txt", "Levels/Élan vital.txt::$DATA", "Levels/*.txt", "Levels/<",
        "Levels\\..\\.secret folder\\key", "nul", "Levels/CON", "aux.txt", "conin$", "Z:" .. game,
    }
    lu.assertEquals(readable(game, { "Levels/Élan vital.txt" }), "1")
    lu.assertEquals(readable(game, others), ("0"):rep(#others))
end

function TestReading.testWhatTheUserNamedIsReadable()
    local home = support.tempFolder({
        named = "", other = "", ["set/a/b"] = "", ["set/.git/key"] = "", ["up.png"] = "",
        ["m/b.obj"] = "",
        ["m/a.obj"] = "", ["m/a.mtl"] = "", ["m/t/a.PNG"] = "", ["m/notes.txt"] = "",
    })
    link("..", home .. "/set/up")
    if not support.isWindows then link("../other", home .. "/set/link") end
    local game, named = support.tempFolder(), { "named", "set/", home .. "/m/a.obj" }
    local m = home .. "/m/"
    local allowed = { "named", "set/a/b", m .. "a.obj" }
    local refused = {
        "other", "set/../other", "set/link", "set/.git/key", m .. "notes.txt", m .. "../up.png",
        m .. "a.mtl", m .. "t/a.PNG", m .. "b.obj", "set/up/other",
    }
    lu.assertEquals(readable(game, allowed, named, home), "111")
    lu.assertEquals(readable(game, refused, named, home), "0000000000")
end

function TestReading.testANamedModelListsOnlyTheModelsBesideIt()
    local home = support.tempFolder({ ["a.off"] = "", ["b.obj"] = "", ["notes.txt"] = "" })
    local source = "print(table.unpack(engine.filesystem.getDirectoryItems((...):match('.*/'))))"
    lu.assertEquals(succeeds(runScript(source, home .. "/a.off")), "a.off\tb.obj\n")
end

function TestReading.testOnlyTheStockLauncherSeesTheCurrentFolder()
    local home = support.tempFolder({
        secret = "x",
        ["demos/scripts/launcher.lua"] = "print((engine.filesystem.read('./secret')))",
    })
    for _, arguments in ipairs({ "demos/scripts/launcher.lua", "--mod demos" }) do
        lu.assertEquals(succeeds(run("--headless " .. arguments, { directory = home })), "nil\n")
    end
end

function TestReading.testALinkInAZipIsNotFollowed()
    local folder, zip = support.tempFolder({ a = "", b = "" }), support.tempPath("mod.zip")
    link(support.tempFile("secret", ""), folder .. "/link")
    link("nowhere", folder .. "/dangling")
    support.shell(("cd %s && zip -qy %s a b dangling link"):format(quote(folder), quote(zip)))
    lu.assertEquals(readable(support.tempFolder(), { "a", "link" }, { "--mod", zip }), "10")
    local lister = "print(table.concat(engine.filesystem.getDirectoryItems(''), ' '))"
    lu.assertEquals(succeeds(runScript(lister, "--mod", zip)), "a b main.lua\n")
end

function TestReading.testNamesThatStartWithADotAreHidden()
    local game = support.tempFolder({
        [".env"] = "", [".git/config"] = "", ["d/.key"] = "", ["d/a"] = "",
    })
    lu.assertEquals(readable(game, { ".env", ".git/config", "d/.key", "d/../.env", "d/a" }),
        "00001")
    support.write(game .. "/.list.lua",
        "print(table.unpack(engine.filesystem.getDirectoryItems('d')))")
    lu.assertEquals(succeeds(run({ "--headless", game .. "/.list.lua" })), "a\n")
end

local SNOOP = [[
    local files, seen = engine.filesystem, {}
    local function visit(folder)
        for _, name in ipairs(files.getDirectoryItems(folder)) do
            local path = folder .. "/" .. name
            seen[#seen + 1] = name:find("%.txt$") and files.read(path) or nil
            if name ~= "maps" then visit(path) end
        end
    end
    visit(".")
    visit(HOME)
    print(table.concat(seen, " "), (files.read("diary.txt")))]]

function TestReading.testNoScriptOwnsTheHomeFolderOrDownloads()
    lu.skipIf(support.isWindows, "windows_test.lua has its private folders")
    local above = support.tempFolder({
        ["top.txt"] = "top", ["me/diary.txt"] = "diary", ["me/work/plan.txt"] = "plan",
        ["me/Downloads/bill.txt"] = "bill", ["me/scripts/own.txt"] = "own",
        ["me/Bureau/todo.txt"] = "todo", ["me/Downloads/game/level.txt"] = "level",
        ["me/.config/user-dirs.dirs"] = '# mine\nXDG_DESKTOP_DIR="$HOME/Bureau"\n',
    })
    local home = above .. "/me"
    local options = { directory = home, prefix = "env -u XDG_CONFIG_HOME HOME=" .. home }
    local owned = {
        ["x.lua"] = "", ["main.lua"] = "", ["scripts/x.lua"] = "own", ["Downloads/x.lua"] = "",
        ["Bureau/x.lua"] = "", ["Downloads/game/x.lua"] = "level", ["../x.lua"] = "top",
    }
    for script, expected in pairs(owned) do
        support.write(home .. "/" .. script, (SNOOP:gsub("HOME", ("%q"):format(home))))
        local named = script == "main.lua" and home or script
        lu.assertEquals(succeeds(run({ "--headless", named }, options)), expected .. "\tnil\n",
            script)
    end
    for _, source in ipairs({ "engine.graphics.newImage('a.png')", "require('helper')" }) do
        support.write(home .. "/x.lua", source)
        support.fails(run("--headless x.lua", options), "x.lua:1:", "give it a folder of its own")
    end
end

function TestReading.testAFolderOfModelsMayHoldAnyName()
    lu.skipIf(support.isWindows, "Windows has no such names")
    local cube = support.read("models/cube.off")
    local folder = support.tempFolder({ ["m/12:30.off"] = cube, ["m/a\\b.off"] = cube })
    succeeds(run("--headless m --out pictures", { directory = folder }))
    lu.assertEquals(support.shell("ls " .. folder .. "/pictures"), "12:30.png\na\\b.png\n")
end

function TestReading.testSwitchingOpensNothing()
    local secret = support.tempFile("secret", "")
    local game = support.tempFolder({
        ["main.lua"] = ("engine.event.switch('b.lua', { %q })"):format(secret),
        ["b.lua"] = "print((engine.filesystem.read(...)), pcall(engine.event.switch, ...))",
    })
    lu.assertStrContains(succeeds(run({ "--headless", game })), "nil\tfalse")
end

TestWriting = {}

function TestWriting.testSavesCanBeListedChangedAndRemoved()
    succeeds(runScript([[
        local files = engine.filesystem
        assert(files.write("a/b/c", "1\r\n\0") and files.append("a/b/c", "2"))
        local lines = files.lines("a/b/c")
        assert(lines() == "1" and lines() == "\0" .. "2" and not lines())
        assert(files.getInfo("a/b/c").size == 5 and not files.getInfo("a/b/c", "directory"))
        assert(files.createDirectory("a/a"))
        assert(table.concat(files.getDirectoryItems("a"), " ") == "a b")
        assert(not files.remove("a/b") and files.remove("a/b/c") and not files.getInfo("a/b/c"))
        assert(not files.remove("main.lua") and not files.write("a", ""))
        assert(files.write("saved.lua", "return 4") and files.load("saved.lua")() == 4)
        assert(not pcall(require, "saved"))]]))
end

function TestWriting.testASavesNameHasNoColonOrBackslash()
    succeeds(runScript([[
        local files = engine.filesystem
        for _, name in ipairs({ "12:30.txt", "slots\\1.txt" }) do
            for _, act in ipairs({ files.write, files.createDirectory }) do
                local done, failure = act(name, "text")
                assert(not done and failure:find("cannot hold ':' or", 1, true))
            end
        end
        for _, name in ipairs({ "console", "com10", "a.nul", " a", "日本/😀", "\u{FFFD}" }) do
            assert(files.write(name, name) and files.read(name) == name, name)
        end]]))
end

function TestWriting.testSavesTakeTheNamesThatThisSystemCanHold()
    local result = runScript([[
        local files = engine.filesystem
        assert(files.write("Slot", "first"))
        for _, name in ipairs({ "slot", "who?", "a.", "aux.txt" }) do
            local done, failure = files.write(name, name)
            print(done and files.read(name) == name or not failure:find(name .. ": ", 1, true))
        end
        assert(files.read("Slot") == "first")]])
    lu.assertEquals(result.status, 0, result.stderr)
    lu.assertEquals(result.stdout, (support.isWindows and "false\n" or "true\n"):rep(4))
    lu.assertStrContains(result.stderr, support.isWindows and "" or "could not save slot: 'Slot'")
end

function TestWriting.testSavesThatHaveSuchNamesAlreadyGoOnWorking()
    lu.skipIf(support.isWindows, "Windows has no such names")
    local game = support.tempFolder({ ["game.id"] = "older", ["main.lua"] = [[
        local files = engine.filesystem
        for _, name in ipairs({ "a", "A", "why?/b" }) do
            assert(files.append(name, "!") and files.read(name) == name .. "!")
        end
        assert(files.write("why?/new", ""))]] })
    support.dataHome = support.tempFolder({
        ["engine/older/a"] = "a", ["engine/older/A"] = "A", ["engine/older/why?/b"] = "why?/b",
    })
    succeeds(run({ "--headless", game }))
end

function TestReading.testAMistypedKindOfFileIsAnError()
    lu.assertErrorMsgContains("one of file, directory", engine.filesystem.getInfo, "maps", "folder")
end

function TestWriting.testEachGameHasItsOwnFolder()
    local source = "print((engine.filesystem.read('x'))) assert(engine.filesystem.write('x', 'y'))"
    lu.assertEquals(succeeds(runScript(source)) .. succeeds(runScript(source)), "nil\nnil\n")
end

function TestWriting.testNoWayOutOfTheSaveFolderOrTheOutput()
    local outer = support.tempFolder({ ["out/kept"] = "" })
    link("..", outer .. "/out/up")
    succeeds(runScript([[
        local files = engine.filesystem
        local out = files.getOutput()
        assert(files.write(out .. "/a/b", "made") and not files.remove(out .. "/kept"))
        local paths = { "../x", "a/../../x", "", ".", out .. "/../x", out .. "/up/x", out .. "x",
            out .. "/.profile" }
        for _, path in ipairs(paths) do
            assert(not files.write(path, "") and not files.createDirectory(path), path)
        end]], "--out", outer .. "/out"))
    lu.assertEquals(support.read(outer .. "/out/a/b"), "made")
    lu.assertEquals(support.shell("ls -A " .. quote(outer)), "out\n")
end

function TestWriting.testTheSaveFolderIsLimited()
    local result = runScript([[
        local files, big = engine.filesystem, ("x"):rep(600000)
        for _ = 1, 5 do assert(files.write("a", big)) end
        print(files.write("b", big))
        assert(files.remove("a") and files.write("b", big))
        for count = 1, 1000 do assert(files.createDirectory("empty" .. count)) end
    ]], "--save-limit", "1")
    lu.assertStrContains(result.stdout, "--save-limit")
    support.fails(result, "main.lua:5:", "--save-limit")
end

local SAVER = [[
    local files, mode = engine.filesystem, ...
    local saved = files.read("save")
    assert(not saved or saved == saved:sub(1, 1):rep(300000), "the save is damaged")
    print(saved and saved:sub(1, 1), #files.getDirectoryItems(""), files.getSaveDirectory())
    for round = 1, mode == "forever" and math.huge or 1 do
        assert(files.write("save", tostring(mode == "forever" and round % 10 or mode):rep(300000)))
        if round == 1 then print("saved") end
    end]]

function TestWriting.testAKillLeavesTheOldOrTheNewFile()
    local game = support.tempFolder({ ["main.lua"] = SAVER })
    for round = 1, 12 do
        local saver <close> = process.start({ "--headless", game, "forever" })
        saver:waitFor("saved\n")
        engine.timer.sleep(round / 2000)
    end
    local folder = succeeds(run({ "--headless", game, "a" })):match("^%d\t%d+\t(.-)\n")
    lu.assertEquals(support.shell("ls -A " .. quote(support.fromChild(folder))), "save\n")
end

function TestWriting.testAWriteThatRunsOutOfRoomLosesNothing()
    local game = support.tempFolder({ ["main.lua"] = SAVER })
    succeeds(run({ "--headless", game, "a" }))
    support.fails(run({ "--headless", game, "b" }, { prefix = "ulimit -f 100;" }), "cannot write")
    lu.assertStrMatches(succeeds(run({ "--headless", game, "c" })), "a\t.*")
end

function TestWriting.testFailedAllocationsAreClean()
    support.failEachAllocation(function()
        assert(engine.filesystem.read("maps/dog3d.txt"))
        engine.filesystem.getDirectoryItems("scripts")
    end)
end
