-- What only Windows has. make test-windows runs this under Wine.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local windows = require("tests.support.windows")
local helper, spelled = windows.helper, windows.spelled
local run, runScript, succeeds, quote = support.run, support.runScript, support.succeeds,
    support.quote

if not support.isWindows then
    return {}
end

local PREFIX = os.getenv("WINEPREFIX")
local HOME = support.shell("echo " .. quote(PREFIX) .. "/drive_c/users/*/AppData"):match("(.*)/")

TestSameAsLinux = {}

function TestSameAsLinux.testWhatAScriptPrints()
    local script = support.tempFile("main.lua", [[
        print("a\nb\r\26\0é", 1e20, 1e-7, 1 / 0, 2 ^ 53, 1 << 62)
        print(("%a %5.2f %x"):format(0.1, 0.125, -1))
        print(tonumber("0x1p-2"), tonumber("1e-320"), 5.5 % -2, 2 ^ 0.5, math.exp(1), math.sin(1e3))
        print(math.sin(math.pi), math.cos(-math.pi / 2), math.sin(-0.0), math.cos(1e9))
        print(os.date("!%c|%F %T|%D %e %R %r|%x %X|%C %G %g %V %u %h%n%t%Ey %Od %%F", 4102444800))
        print(engine.json.encode({ 1 << 40, 0.1, 1e21 }))
        print(require("lib.store").encode({ 1 << 40, 0.1 }))]])
    local arguments = { "--headless", script }
    lu.assertEquals(succeeds(run(arguments)),
        (support.shell(support.command(arguments, support.engine))))
end

TestPaths = {}

local TOUR = [[
    local files, named = engine.filesystem, ...
    assert(files.read("données/猫.txt") == "cat" and files.read("from mod") == "mod")
    assert(files.getDirectoryItems("données")[1] == "猫.txt" and files.read(named) == "named")
    assert(files.write("слот/😀", "saved") and files.read("слот/😀") == "saved")
    assert(files.write(files.getOutput() .. "/é/out.txt", "out"))]]

-- Uses every kind of file in a folder, which the engine is to know as `spelling`.
local function tour(folder, spelling)
    for name, text in pairs({
        ["game/main.lua"] = TOUR, ["game/données/猫.txt"] = "cat", ["mod/from mod"] = "mod",
        ["mod/mod.lua"] = "return {}", ["ñ.txt"] = "named",
    }) do
        support.write(folder .. "/" .. name, text)
    end
    succeeds(run({ "--pack", spelling .. "\\mod", "--out", spelling .. "\\mød.zip" }))
    succeeds(run({
        "--headless", spelling .. "\\game", spelling .. "\\ñ.txt",
        "--mod=" .. spelling .. "\\mød.zip",
        "--out", spelling .. "\\out", "--screenshot", spelling .. "\\写真.png", "--size=8x8",
    }))
    lu.assertEquals(support.read(folder .. "/out/é/out.txt"), "out")
    lu.assertEquals(support.read(folder .. "/写真.png"):sub(2, 4), "PNG")
    succeeds(run({ "--new", spelling .. "\\new" }))
    lu.assertTrue(support.exists(folder .. "/new/main.lua"))
end

function TestPaths.testUnicode()
    local folder = support.tempFolder({}, "Zoë 遊び 😀")
    tour(folder, spelled(folder))
end

function TestPaths.testLongerThan260()
    local folder = support.tempFolder() .. ("/" .. ("long"):rep(25)):rep(4)
    tour(folder, spelled(folder))
end

local function mount(device)
    local folder = support.tempFolder()
    support.shell(("cd %s/dosdevices && mkdir -p unc/host && ln -sfn %s %s"):format(
        quote(PREFIX), quote(folder), device))
    return folder
end

function TestPaths.testTheRootOfADrive()
    local folder = mount("q:")
    tour(folder, "Q:")
    support.write(folder .. "/top.lua", "print((engine.filesystem.read('ñ.txt')))")
    lu.assertEquals(succeeds(run({ "--headless", "q:\\TOP.lua" })), "named\n")
    os.remove(PREFIX .. "/dosdevices/q:")
end

-- Wine finds this share in a folder of its prefix.
function TestPaths.testANetworkShare()
    tour(mount("unc/host/share"), "\\\\host\\share")
    os.remove(PREFIX .. "/dosdevices/unc/host/share")
end

function TestPaths.testTextAfterTheOptionsKeepsItsBackslashes()
    local result = runScript("print(...)", "a\\b", "--", "a\\b", "models\\cube.off", "é 猫")
    lu.assertEquals(succeeds(result), "a/b\ta\\b\tmodels/cube.off\té 猫\n")
end

function TestPaths.testLuasOwnFunctionsWhenTrusted()
    local folder = support.tempFolder({}, "猫") .. ("/" .. ("é"):rep(100)):rep(3)
    support.write(folder .. "/old.lua", "")
    succeeds(runScript([[
        local old, new = ... .. "/old.lua", ... .. "\\ñew.lua"
        assert(io.open(new, "w")):write("return 'é'\n"):close()
        assert(os.rename(new, old) and dofile(old) == "é" and not io.open(new))
        assert(io.open(old, "a")):write("--"):close()
        local file = assert(io.open(old))
        assert(file:read("a") == "return 'é'\n--" and os.remove(old) and file:close())
        local scratch = assert(io.tmpfile()):write("a\nb")
        assert(scratch:seek("set") and scratch:read("a") == "a\nb")]],
        "--trusted", spelled(folder)))
    lu.assertEquals(support.shell("ls -A " .. quote(folder)), "")
end

function TestPaths.testShortNamesLeadNowhere()
    local game = support.tempFolder({
        [".secret folder/key"] = "key", ["a long name.txt"] = "text",
        ["main.lua"] = "print(engine.filesystem.read((...)) or 'refused')",
    })
    for _, name in ipairs({ ".secret folder/key", "a long name.txt" }) do
        local short = helper({ "short", spelled(game .. "/" .. name) }):gsub("\\", "/")
        short = short:match(name:find("/") and "[^/]*/[^/]*$" or "[^/]*$")
        lu.assertStrContains(short, "~")
        lu.assertEquals(succeeds(run({ "--headless", game, short })), "refused\n")
    end
end

function TestPaths.testNoScriptOwnsAPrivateFolder()
    local source = "print((engine.filesystem.read('diary.txt')))"
    local owned = { [""] = "nil", Downloads = "nil", Desktop = "nil", ["Downloads/game"] = "diary" }
    for folder, expected in pairs(owned) do
        support.write(HOME .. "/" .. folder .. "/diary.txt", "diary")
        local script = support.write(HOME .. "/" .. folder .. "/x.lua", source)
        script = script:gsub(".*/drive_c", "c:"):upper()
        lu.assertEquals(succeeds(run({ "--headless", script })), expected .. "\n", folder)
    end
    local above = support.write(HOME .. "/../x.lua", [[
        local user = ...
        for _, name in ipairs({ user, user:upper(), user .. "." }) do
            assert(not engine.filesystem.read(name .. "/diary.txt"), name)
        end]])
    succeeds(run({ "--headless", above, HOME:match("[^/]*$") }))
end

function TestPaths.testAnOutputCannotBeADeviceOrAStream()
    local out = support.tempFolder({ kept = "kept" })
    succeeds(runScript([[
        local files = engine.filesystem
        for _, name in ipairs({ "nul", "con.png", "kept:more", "kept.", "KEPT", "..\\up" }) do
            assert(not files.write(files.getOutput() .. "/" .. name, "text"), name)
        end]], "--out", out))
    lu.assertEquals(support.shell("cd " .. quote(out) .. " && ls -A && cat kept"), "kept\nkept")
end

TestSaves = {}

local SAVER = [[
    print(engine.filesystem.getSaveDirectory())
    print(assert(engine.filesystem.write("slot", ...)))]]

-- A game that has saved "old", and its save's path on Windows.
local function savedGame()
    local game = support.tempFolder({ ["main.lua"] = SAVER })
    return game, succeeds(run({ "--headless", game, "old" })):match("[^\n]*") .. "/slot"
end

local function assertHolds(save, text)
    save = support.fromChild(save)
    lu.assertEquals(support.read(save), text)
    lu.assertEquals(support.shell("ls -A " .. quote(save:match("(.*)/"))), "slot\n")
end

function TestSaves.testTheyAreUnderAppData()
    local _, save = savedGame()
    lu.assertStrMatches(save, "C:/users/[^/]+/AppData/Roaming/engine/[^/]+/slot")
    assertHolds(save, "old")
end

function TestSaves.testOneThatIsOpenIsReplaced()
    local game, save = savedGame()
    lu.assertStrContains(helper({ "hold", save, "7", { "--headless", game, "new" } }), "true")
    assertHolds(save, "new")
end

function TestSaves.testOneThatIsLockedForAMomentIsWaitedFor()
    local game, save = savedGame()
    lu.assertEquals({ helper({ "lock", save, "200", { "--headless", game, "new" } }) }, { "", 0 })
    assertHolds(save, "new")
end

function TestSaves.testOneThatStaysLockedIsLeftWhole()
    local game, save = savedGame()
    local output = helper({ "hold", save, "1", { "--headless", game, "new" } })
    lu.assertStrContains(output, "cannot write")
    assertHolds(save, "old")
end

TestOutput = {}

local function startBy(mode, source, ...)
    local script = support.tempFile("main.lua", source)
    return helper({ mode, { "--headless", script, ... } })
end

function TestOutput.testItGoesToTheConsoleThatStartedIt()
    local shown, status = startBy("console", "print('héllo') error('bööm')")
    lu.assertStrMatches(shown, "héllo +[^ ].*bööm.*")
    lu.assertEquals(status, 1)
end

function TestOutput.testWithNoConsoleOnlyAFailureShowsABox()
    lu.assertEquals({ startBy("click", "print('a') warn('b')") }, { "", 0 })
    local shown, status = startBy("click", "for _ = 1, 999 do warn('noise') end error('bööm')")
    lu.assertStrContains(shown, "main.lua:1: bööm")
    lu.assertEquals(status, 1)
    shown = startBy("click", "table.move({}, 1, math.maxinteger - 1, 2)", "--time-limit=0.2")
    lu.assertStrContains(shown, "main.lua:1: the script ran past the time limit")
end

function TestOutput.testHavingNoSoundDeviceStallsNoScript()
    local script = support.tempFile("main.lua", "engine.audio.newSource(..., 'static'):play()")
    local noDrivers = 'WINEDLLOVERRIDES="$WINEDLLOVERRIDES;winepulse.drv,winealsa.drv,wineoss.drv="'
    local command = support.command({ script, "tests/data/tone.ogg", "--frames=2" })
        :gsub("SDL_AUDIODRIVER=dummy", noDrivers):gsub("time%-limit 100", "time-limit 6")
    local output, status = support.shell(command .. " 2>&1")
    lu.assertEquals(status, 0, output)
end

function TestOutput.testAWindowReloadsAChangedScript()
    local folder = support.tempFolder({ ["main.lua"] = "print('first')" }, "jeu d'été")
    local game <close> = process.inWindow({ folder })
    game:waitFor("first\n")
    support.write(folder .. "/main.lua", "print('again')")
    game:waitFor("again\n")
    game:clickClose()
    lu.assertEquals(game:status(), 0)
end
