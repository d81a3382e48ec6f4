-- engine --export. The engine under test stands in for the Linux runtime, in an installation of its
-- own, beside a small page and a small Windows program.

local lu = require("luaunit")
local process = require("tests.support.process")
local sounds = require("tests.support.sounds")
local support = require("tests.support")
local quote, folderOf, read, write = support.quote, support.tempFolder, support.read, support.write
local succeeds, fails = support.succeeds, support.fails

local PAGE = '<title>@TITLE@</title><body data-saves="@IDENTITY@" data-bytes="@BYTES@">'
local ICON_SIDE = 2

local function shell(command)
    local output, status = support.shell("(" .. command .. ") 2>&1")
    lu.assertEquals(status, 0, output)
    return output
end

-- Headers, one section of resources with one blank icon, and then the real engine for its mark.
local function makeWindowsRuntime()
    local function folder(id, inner) return ("<c14I2I4I4"):pack("", 1, id, inner) end
    local resources = folder(3, 0x80000018) .. folder(1, 0x80000030) .. folder(1033, 0x48)
        .. ("<I4I4c8"):pack(0x1058, 64, "")
        .. ("<I4i4i4I2I2c48"):pack(40, ICON_SIDE, 2 * ICON_SIDE, 1, 32, "")
    local headers = ("<c60I4c6I2c12I2c2"):pack("MZ", 64, "PE", 1, "", 240, "")
        .. ("<c128I4c108"):pack("", 0x1000, "")
        .. ("<c12I4I4I4c16"):pack(".rsrc", 0x1000, #resources, 512, "")
    return ("c512"):pack(headers) .. resources .. read(support.engine)
end

local function install(hasRuntimes)
    local home = folderOf(hasRuntimes and {
        ["runtimes/linux/engine"] = read(support.engine),
        ["runtimes/linux/NOTICES.txt"] = "Linux notices\n",
        ["runtimes/windows/engine.exe"] = makeWindowsRuntime(),
        ["runtimes/windows/NOTICES.txt"] = "Windows notices\n",
        ["runtimes/web/index.html"] = PAGE,
        ["runtimes/web/engine.wasm"] = "\0asm",
        ["runtimes/web/lean/engine.wasm"] = "lean",
        ["runtimes/web/NOTICES.txt"] = "Web notices\n",
    } or {})
    shell("cp -R scripts maps models " .. quote(support.engine) .. " " .. home)
    return home
end

local installed

local function home()
    installed = installed or install(true)
    return installed
end

-- Calls a function of the support modules with another program as the engine.
local function with(program, call, ...)
    local real = support.child
    support.child = program
    local ran, result = pcall(call, ...)
    support.child = real
    return ran and result or error(result, 0)
end

local function runExport(system, game, out, options)
    options = options or { directory = folderOf() }
    local arguments = { "--export", system, game, "--out", out }
    return with(home() .. "/engine", support.run, arguments, options)
end

-- Returns the path of what it wrote.
local function export(system, game, out)
    local said = succeeds(runExport(system, game, out or support.tempPath("out")))
    return (said:match("Wrote ([^\n]*)%.\nOf the") or said:match(".*Wrote ([^\n]*)%.\n$"))
end

local function play(program, ...)
    return with(program, support.run, { "--headless", ... }, { directory = folderOf() })
end

-- With no saves and no cache of light. Returns what it printed, and the folder for those.
local function playFirstTime(program, options)
    local data = folderOf()
    return shell(("XDG_DATA_HOME=%s %s --headless %s"):format(data, program, options or "")), data
end

local function listing(folder)
    local command = "find %s -mindepth 1 -printf '%%P\\n' | LC_ALL=C sort | xargs"
    return shell(command:format(quote(folder))):sub(1, -2)
end

-- What a game's bundle holds beyond the libraries and the manifest.
local function bundled(game, out)
    local zip = export("web", game, out):gsub("index.html$", "game.zip")
    local command = "unzip -Z1 %s | grep -v -e ^scripts/lib/ -e ^scripts/export/ | xargs"
    return shell(command:format(quote(zip))):sub(1, -2)
end

local function picture(width, height, paint)
    local image = engine.graphics.newImage(width, height)
    image:mapPixel(paint)
    return image:encode()
end

local function assertSameFrame(game, program)
    local original, exported = support.tempPath("a.png"), support.tempPath("b.png")
    succeeds(play(support.engine, game, "--size=160x120", "--frames=3", "--screenshot", original))
    succeeds(play(program, "--size=160x120", "--frames=3", "--screenshot", exported))
    lu.assertTrue(read(original) == read(exported), game)
end

TestExport = {}

function TestExport.testAProgramTakesOptionsAndPassesTheRestToItsGame()
    local game = folderOf({
        ["data/word"] = "plain",
        ["main.lua"] = [[function engine.load(args)
            local word = engine.filesystem.read("data/word")
            print(engine.graphics.getWidth(), word, table.concat(args, "|"))
        end]],
    }, "my game")
    local program = export("linux", game)
    lu.assertEquals(program:match("[^/]*$"), game:match("[^/]*$"))
    shell("rm -r " .. quote(game))
    local result = play(program, "dog3d", "--size=64x48", "--difficulty", "3", "--", "--frames")
    lu.assertEquals(succeeds(result), "64\tplain\tdog3d|--difficulty|3|--frames\n")
    local mod = folderOf({ ["data/word"] = "modded", ["mod.lua"] = "print('mod')" })
    lu.assertEquals(succeeds(play(program, "--mod", mod)), "mod\n800\tmodded\t\n")
    lu.assertEquals(succeeds(play(program, "--notices")), "Linux notices\n")
    lu.assertNotStrContains(succeeds(play(program, "--help")), "--pack")
    lu.assertStrContains(play(program, "--frame", "2").stderr, "did you mean '--frames'")
    lu.assertStrContains(play(program, "--pack", mod).stderr, "this is an exported game")
    fails(play(program, "--screenshot", program))
    succeeds(play(program))
end

function TestExport.testAProgramStaysInTheSandbox()
    local secret = support.tempFile("secret", "x")
    local source = ("print(io and io.open, (engine.filesystem.read(%q)))"):format(secret)
    local program = export("linux", folderOf({ ["main.lua"] = source }))
    lu.assertEquals(succeeds(play(program)), "nil\tnil\n")
end

function TestExport.testAProgramRecordsAndReplays()
    local program, recording = export("linux", "dog3d"), support.tempPath("play.txt")
    succeeds(play(program, "--size", "64x48", "--frames", "3", "--record", recording))
    succeeds(play(program, "--replay", recording))
    write(recording, (read(recording):gsub("(\nframe %S+ )(%x+)", function(start, checksum)
        return start .. checksum:reverse()
    end)))
    fails(play(program, "--replay", recording), "differs")
end

function TestExport.testEachDemoDrawsAsItDoesInTheEngine()
    for _, demo in ipairs(require("lib.ui.catalog").findDemos()) do
        if demo.name ~= "beacon" then -- which takes long to bake
            assertSameFrame(demo.name, export("linux", demo.name))
        end
    end
end

function TestExport.testTheLauncherBringsEveryDemoAndTheStockLight()
    lu.skipIf(support.isSanitized, "the stock game takes long to bake")
    local program = export("linux", "launcher")
    assertSameFrame("launcher", program)
    local mod = folderOf({ ["mod.lua"] = [[
        if not engine.filesystem.getInfo("switched") then
            engine.filesystem.write("switched", "")
            engine.event.switch("beacon.lua")
        end
        function engine.draw() print(engine.window.getTitle()) end]] })
    local said, data = playFirstTime(program, "--frames 3 --mod " .. mod)
    lu.assertStrContains(said, "Beacon")
    lu.assertNotStrContains(listing(data), ".light")
end

function TestExport.testAGameHoldsItsBakedLight()
    local box = "{\n"
    for _, face in ipairs({ "0 0 0,0 1 0,0 0 1", "0 0 0,0 0 1,1 0 0", "0 0 0,1 0 0,0 1 0",
        "64 64 8,64 65 8,65 64 8", "64 64 8,65 64 8,64 64 9", "64 64 8,64 64 9,64 65 8" }) do
        box = box .. "( " .. face:gsub(",", " ) ( ") .. " ) stone 0 0 0 1 1\n"
    end
    local game = folderOf({
        ["main.lua"] = 'print(engine.world.load("a.map"):getLight(32, 32, 16) > 0)',
        ["textures/stone.png"] = picture(4, 4, function() return 1, 1, 1, 1 end),
        ["a.map"] = '{\n"classname" "worldspawn"\n' .. box
            .. '}\n}\n{\n"classname" "light"\n"origin" "32 32 64"\n}\n',
    })
    local said, data = playFirstTime(export("linux", game))
    lu.assertEquals(said, "true\n")
    lu.assertEquals(listing(data), "")
end

function TestExport.testLightHasOneNameWhateverTheSystemsCosineOfARightAngle()
    local function nameUnder(direction)
        local world <close> = engine.world.load("models/cube.off")
        world:bake({ lights = { { direction = direction } } })
        return select(2, world:encodeLight())
    end
    lu.assertEquals(nameUnder({ 6.12323e-17, 0, -1 }), nameUnder({ 6.12303e-17, -0.0, -1 }))
    lu.assertNotEquals(nameUnder({ 1e-3, 0, -1 }), nameUnder({ 0, 0, -1 }))
end

function TestExport.testOnlyTheStockFilesThatAGameNamesGoWithIt()
    local cases = {
        [""] = "",
        ['--[[ "models/cube.off" ]] local a = { "lights", "tiles", "m" .. 1, "s%d" }'] = "",
        ['local a = "\\"", \'./models/cube.off\''] = " models/cube.off",
        ["local a = [==[models/cube.off]==]"] = " models/cube.off",
        ['local a = ("models/bunny_%s.off"):format("leap")'] = " models/bunny_leap.off",
        ['local FOLDER, NAME = "models", "torus"'] = " models/torus.off",
        ['local a = "maps/" .. "dog3d" .. ".txt"'] = " maps/dog3d.txt",
        ['require("beacon.sparks")'] = " maps/beacon/textures/glow.png scripts/beacon/sparks.lua",
        ['require "art.shapes"'] = " scripts/art/shapes.lua",
    }
    for source, expected in pairs(cases) do
        local game = folderOf({ ["main.lua"] = source, ["game.id"] = "x", ["maps/own"] = "" })
        local own = "game/game.id game/main.lua game/maps/own"
        lu.assertEquals(bundled(game), own .. expected, source)
    end
    lu.assertEquals(bundled("dog3d"), "maps/dog3d.txt scripts/dog3d.lua")
    local new = support.tempPath("new")
    succeeds(support.run({ "--new", new }))
    lu.assertNotStrContains(bundled(new):gsub("game/%S+", ""), "/")
    local page = export("web", folderOf({ ["main.lua"] = "" }))
    lu.assertTrue(#read((page:gsub("index.html$", "game.zip"))) < 160e3)
end

function TestExport.testAGameThatUsesStockFilesWorks()
    local game = folderOf({
        ["levels/own.grid"] = read("maps/bunnies/barn.grid"):gsub("%S+%.png", "../maps/bunnies/%0"),
        ["main.lua"] = [[
            local g, walls = engine.graphics, engine.world.load("levels/own.grid")
            local garden = engine.world.load("maps/bunnies/" .. "garden.grid")
            local names = engine.filesystem.getDirectoryItems("models")
            local model = engine.mesh.load("models/" .. names[#names])
            function engine.draw()
                local x, y, z = walls:getStart()
                g.setCamera({ position = { x, y, z + 30 } })
                walls:draw()
                g.print(#names .. " " .. model:getBounds() .. " " .. garden:getStart())
            end]],
    })
    assertSameFrame(game, export("linux", game))
end

function TestExport.testAGameMayHandALevelToAStockScript()
    local game = folderOf({ ["main.lua"] = 'engine.event.switch("maps/bunnies/barn.grid")' })
    assertSameFrame(game, export("linux", game))
end

function TestExport.testAZipAndALoneScriptAreGamesToo()
    local source = 'print(require("part"), (engine.filesystem.read("level" .. 1 .. ".txt")))'
    local folder = folderOf({
        ["top/main.lua"] = source, ["top/toy.lua"] = source, ["top/part.lua"] = "return 7",
        ["top/level1.txt"] = "one", ["top/levels of debt.txt"] = "", ["top/.hidden"] = "",
    })
    shell("cd " .. folder .. " && zip -qr packed.zip top")
    for target, name in pairs({ ["/packed.zip"] = "packed", ["/top/toy.lua"] = "toy" }) do
        local program = export("linux", folder .. target)
        lu.assertEquals(program:match("[^/]*$"), name)
        lu.assertEquals(succeeds(play(program)), "7\tone\n")
    end
    lu.assertEquals(bundled(folder .. "/top/toy.lua"), "game/level1.txt game/part.lua game/toy.lua")
    lu.assertNotStrContains(bundled(folder .. "/packed.zip"), "hidden")
end

function TestExport.testAScriptInTheHomeFolderTakesNothingBesideIt()
    local source = 'print((engine.filesystem.read("diary")))'
    local folder = folderOf({ ["main.lua"] = source, diary = "x" })
    local atHome = { prefix = "HOME=" .. folder }
    succeeds(runExport("linux", folder .. "/main.lua", folder .. "/out", atHome))
    lu.assertEquals(succeeds(play(folder .. "/out/main")), "nil\n")
end

function TestExport.testSavesFollowTheGameWhereverItAndItsSourceGo()
    local game = folderOf({ ["main.lua"] = [[
        engine.filesystem.append("count", "i")
        print((engine.filesystem.read("count")))]] })
    lu.assertEquals(succeeds(play(support.engine, game)), "i\n")
    local program, moved = export("linux", game), support.tempPath("other name")
    lu.assertEquals(succeeds(play(program)), "ii\n")
    assert(os.rename(program, moved))
    lu.assertEquals(succeeds(play(moved)), "iii\n")
    assert(os.rename(game, game .. "-2"))
    lu.assertEquals(succeeds(play(export("linux", game .. "-2"))), "iiii\n")
end

function TestExport.testSavesFollowALoneScriptAndAZipToo()
    local source = 'engine.filesystem.append("count", "i") print((engine.filesystem.read("count")))'
    for _, name in ipairs({ "/toy.lua", "/packed.zip" }) do
        local folder, out = folderOf({ ["toy.lua"] = source, ["main.lua"] = source }), folderOf()
        shell("cd " .. folder .. " && zip -qm packed.zip main.lua")
        local program = export("linux", folder .. name, out)
        lu.assertEquals(succeeds(play(program)), "i\n")
        assert(os.rename(folder, folder .. "-2"))
        export("linux", folder .. "-2" .. name, out)
        lu.assertEquals(succeeds(play(program)), "ii\n")
    end
end

function TestExport.testAnotherGamesExportIsLeftAlone()
    local folder = folderOf({ ["a/toy/main.lua"] = "print('a')", ["b/toy/main.lua"] = "" })
    for _, system in ipairs({ "linux", "windows", "web" }) do
        local out = folderOf()
        export(system, folder .. "/a/toy", out)
        local before = shell("cksum " .. out .. "/*")
        fails(runExport(system, folder .. "/b/toy", out), "another game's (toy)")
        lu.assertEquals(shell("cksum " .. out .. "/*"), before)
    end
    local site = export("web", "dog3d"):match("^(.*)/")
    fails(runExport("web", "rotator", site), "another game's")
end

function TestExport.testTheLibrariesLoseOnlyTheirComments()
    local strip = dofile("scripts/lib/host/making/source.lua").withoutComments
    local function compile(code) return string.dump(assert(load(code, "=library"))) end
    local tricky = 'local a = "--\\"--", [=[ -- ]] ]=] return--[[ x\n"]]a, 1 - -1 -- it\'s'
    lu.assertEquals(strip(tricky), 'local a = "--\\"--", [=[ -- ]] ]=] return \na, 1 - -1  ')
    for path in shell("find scripts/lib -name '*.lua'"):gmatch("[^\n]+") do
        lu.assertTrue(compile(strip(read(path))) == compile(read(path)), path)
    end
end

function TestExport.testThePageHasItsTitleIconAndNotices()
    local game = folderOf({
        ["main.lua"] = '-- engine.window.setTitle("Old")\n'
            .. 'engine.window.setTitle("<R&D> 100% @BYTES@")',
        ["game.id"] = 'say "hi"',
        ["icon.png"] = picture(1024, 512, function() return 1, 0, 0, 1 end),
    })
    local folder = export("web", game):match("^(.*)/")
    lu.assertEquals(listing(folder), "NOTICES.txt engine.wasm game.zip icon.png index.html")
    lu.assertEquals(read(folder .. "/index.html"), "<title>&#60;R&#38;D&#62; 100% @BYTES@</title>"
        .. '<body data-saves="say &#34;hi&#34;" data-bytes="4">')
    local icon = engine.graphics.newImage(folder .. "/icon.png")
    lu.assertEquals({ icon:getDimensions() }, { 256, 256 })
    lu.assertEquals({ icon:getPixel(128, 128) }, { 1, 0, 0, 1 })
    lu.assertEquals(select(4, icon:getPixel(128, 10)), 0)
    lu.assertStrContains(read(export("web", folderOf({ ["main.lua"] = "" }, "toy"))), "toy</title>")
    write(game .. "/icon.png", "no picture")
    fails(runExport("web", game, folder), "icon.png")
end

function TestExport.testTheWindowsProgramHasItsIconAndANameThatWindowsCanHold()
    local folder = folderOf({
        ["aux/main.lua"] = "",
        ["what?/main.lua"] = "",
        ["aux/icon.png"] = picture(2, 2, function(x, y) return x, y, 0, 1 end),
    })
    local program = export("windows", folder .. "/aux")
    lu.assertEquals(program:match("[^/]*$"), "_aux.exe")
    lu.assertEquals(read(program):sub(512 + 0x58 + 41, 512 + 0x58 + 56),
        "\0\255\0\255" .. "\0\255\255\255" .. "\0\0\0\255" .. "\0\0\255\255")
    lu.assertEquals(export("windows", folder .. "/what?"):match("[^/]*$"), "what_.exe")
end

function TestExport.testTheWindowHasTheGamesTitleAndIcon()
    local folder = folderOf({
        ["quest/main.lua"] = "print('ready')",
        ["quest/icon.png"] = picture(24, 24, function() return 1, 0, 0, 1 end),
    })
    local renamed = folder .. "/renamed"
    assert(os.rename(export("linux", folder .. "/quest"), renamed))
    local game <close> = with(renamed, process.inWindow, {})
    game:waitFor("ready")
    lu.assertEquals(game:send("getwindowname WINDOW"), "quest\n")
    lu.assertStrContains(game:run("xprop -id WINDOW -f _NET_WM_ICON 32x ' $0+' _NET_WM_ICON"),
        "0x18, 0x18, 0xffff0000")
end

function TestExport.testASecondExportReplacesOnlyTheFirst()
    local game, out = folderOf({ ["main.lua"] = "print(1)" }), folderOf({ ["notes.txt"] = "mine" })
    local program, page = export("linux", game, out), export("web", game, out)
    local before, first = listing(out), read(program)
    lu.assertTrue(read(export("linux", game, out)) == first)
    write(game .. "/main.lua", "engine.window.setTitle('Two') print(2)")
    lu.assertEquals(succeeds(play(export("linux", game, out))), "2\n")
    lu.assertStrContains(read(export("web", game, out)), "Two")
    lu.assertEquals(listing(out), before)
    lu.assertEquals(read(out .. "/notes.txt"), "mine")

    local zip = read(out .. "/game.zip")
    write(page, read(page) .. "my own footer")
    write(game .. "/more", "")
    fails(runExport("web", game, out), "index.html exists")
    lu.assertStrContains(read(page), "footer")
    lu.assertTrue(read(out .. "/game.zip") == zip)
end

function TestExport.testARunningGameOutlivesItsNextExport()
    local game = folderOf({
        ["main.lua"] = [[local go = ... .. "/go"
            print("ready")
            function engine.update()
                if engine.filesystem.getInfo(go) then engine.event.switch("next.lua") end
            end]],
        ["next.lua"] = "print('first edition') engine.event.quit()",
    })
    local out, signals = folderOf(), folderOf()
    local arguments = { "--headless", "--size=8x8", "--frames=2000000000", signals }
    local running <close> = with(export("linux", game, out), process.start, arguments)
    running:waitFor("ready")
    write(game .. "/next.lua", "print('second edition')")
    export("linux", game, out)
    write(signals .. "/go", "")
    running:waitFor("first edition")
end

function TestExport.testNothingElseIsOverwritten()
    local game = folderOf({ ["main.lua"] = "" })
    local name = game:match("[^/]*$")
    succeeds(support.run({ "--pack", game }))
    for _, case in ipairs({
        { "linux", name, "mine" }, { "linux", name, read(support.engine) },
        { "linux", name .. "/a", "" }, { "windows", name .. ".exe", "MZ" },
        { "web", "index.html", "" }, { "web", "icon.png", "mine" },
        { "web", "game.zip", read(game .. ".zip") },
    }) do
        local out = folderOf({ [case[2]] = case[3] })
        local before = listing(out)
        fails(runExport(case[1], game, out), "nothing was written")
        lu.assertEquals(listing(out), before)
        lu.assertTrue(read(out .. "/" .. case[2]) == case[3])
    end
    local out = folderOf()
    shell(("ln -s absent %s/index.html"):format(out))
    fails(runExport("web", game, out), "symbolic link")
    lu.assertEquals(listing(out), "index.html")
    fails(runExport("web", game, support.tempFile("plain", "")), "folder")
end

function TestExport.testAFailedExportLeavesNothing()
    local game, place = folderOf({ ["main.lua"] = "print(1)" }), folderOf()
    local full = { prefix = "trap '' XFSZ; ulimit -f 64;" }
    for _, system in ipairs({ "linux", "web" }) do
        fails(runExport(system, game, place .. "/new/deeper", full), "cannot write")
        lu.assertEquals(listing(place), "")
    end
    lu.assertEquals(listing(game), "main.lua")
    local program = export("linux", game, place)
    local before = listing(place)
    fails(runExport("linux", game, place, full), "cannot write")
    lu.assertEquals(listing(place), before)
    lu.assertEquals(succeeds(play(program)), "1\n")
end

function TestExport.testWhatAKilledExportLeftIsRemoved()
    local dead, alive = ".partial-" .. shell("echo $$"):match("%d+") .. "-0", ".partial-1-0"
    local out = folderOf({ [dead] = "", [dead .. ".Xy12ab"] = "", [alive] = "" })
    export("linux", "dog3d", out)
    lu.assertEquals(listing(out), alive .. " dog3d")
end

function TestExport.testExportsInsideTheGameStayOutOfLaterOnes()
    local game = folderOf({ ["main.lua"] = "", ["game.id"] = "x", ["site/CNAME"] = "" })
    export("linux", game, game .. "/builds/linux")
    export("windows", game, game)
    export("web", game, game .. "/builds/web")
    export("web", game, game .. "/site")
    lu.assertEquals(bundled(game, game .. "/site"), "game/game.id game/main.lua")
    lu.assertStrContains(succeeds(support.run({ "--pack", game })), "with 3 files")
end

function TestExport.testADamagedProgramSaysSo()
    local program = export("linux", folderOf({ ["main.lua"] = "", ["game.id"] = "x" }))
    local whole, start = read(program), #read(support.engine)
    local function flip(at) return whole:sub(1, at - 1) .. "?" .. whole:sub(at + 1) end
    local inList = whole:match(".*()game/main.lua")
    local inBoot = whole:match("lib/boot.lua()", start) + 40
    for _, bytes in ipairs({ whole:sub(1, -2), whole:sub(1, start), flip(inList), flip(inBoot) }) do
        fails(play(write(program, bytes)), "damaged or cut short")
    end
    succeeds(play(write(program, whole .. "a signature")))
end

function TestExport.testNamesMeanTheSameOnEverySystem()
    local game = folderOf({
        ["a.txt"] = "lower", ["A.txt"] = "upper", ["aux.txt"] = "device", ["b:c?"] = "signs",
        ["é.txt"] = "accent",
        ["main.lua"] = [[for name in ("a.txt A.txt A.TXT aux.txt b:c? é.txt"):gmatch("%S+") do
            print((engine.filesystem.read(name)))
        end]],
    })
    local said = succeeds(play(export("linux", game)))
    lu.assertEquals(said, "lower\nupper\nnil\ndevice\nsigns\naccent\n")
end

function TestExport.testSavesTakeOnlyNamesThatEverySystemCanHold()
    succeeds(play(export("linux", folderOf({ ["main.lua"] = [[
        local files = engine.filesystem
        local names = { "a?", "a*/b", 'a"', "<", ">", "a|b", "a\n", "a.", "a /b", "\xFF", "NUL",
            "con.txt", "d/aux .a.b", "com1", "LPT9.x", "com²", ("é"):rep(128) }
        for _, name in ipairs(names) do
            local done, failure = files.write(name, "text")
            assert(not done and failure:find(name .. ": a name ", 1, true), name)
        end
        local twins = { Slot = "slot", ["Old/a"] = "old/b", ["Zoë"] = "ZOË", ["Юля"] = "юля" }
        for name, twin in pairs(twins) do
            assert(files.write(name, "first"))
            local done, failure = files.write(twin, "second")
            assert(not done and failure:find("differs only in letter case"), twin)
            assert(not files.read(twin) and not files.getInfo(twin) and not files.remove(twin))
            assert(files.read(name) == "first")
        end
        assert(files.remove("Slot") and files.write("slot", ""))]] }))))
end

function TestExport.testWhatIsCompressedAlreadyIsStored()
    local text = ("x"):rep(1000)
    local page = export("web", folderOf({ ["main.lua"] = "", ["a.OGG"] = text, ["a.wav"] = text }))
    local list = shell("unzip -Z " .. page:gsub("index.html$", "game.zip"))
    lu.assertStrMatches(list, ".* stor [^\n]*game/a.OGG\n[^\n]* def[^\n]*game/a.wav\n.*")
end

function TestExport.testAPageHasEveryDecoderOnlyIfASoundNeedsOne()
    local wave = sounds.wave(0.1, 48000)
    local function engineFor(sound)
        local page = export("web", folderOf({ ["main.lua"] = "", ["deep/sound.bin"] = sound }))
        lu.assertFalse(support.exists(page:gsub("index.html$", "lean")))
        return read((page:gsub("index.html$", "engine.wasm")))
    end
    for _, sound in ipairs({ "no sound", wave, sounds.encode("ogg", wave) }) do
        lu.assertEquals(engineFor(sound), "lean")
    end
    lu.assertEquals(engineFor(sounds.module()), "\0asm")
    for _, format in ipairs({ "mp3", "flac", "opus" }) do
        lu.assertEquals(engineFor(sounds.encode(format, wave)), "\0asm", format)
    end
end

function TestExport.testWrongRequestsAreNamed()
    local out = support.tempPath("out")
    fails(runExport("linux", "absent", out), "absent: no such file")
    fails(runExport("linux", "models/cube.off", out), "not a game")
    fails(runExport("linux", folderOf({ a = "" }), out), "no main.lua")
    local badlyNamed = folderOf({ ["main.lua"] = "", ["game.id"] = "a/b" })
    fails(runExport("linux", badlyNamed, out), "'a/b' cannot be an identity")
    local bare = install(false) .. "/engine"
    for _, system in ipairs({ "linux", "windows", "web" }) do
        local result = with(bare, support.run, { "--export", system, "dog3d", "--out", out })
        fails(result, "`make " .. system .. "`")
    end
    for arguments, message in pairs({
        ["--export mac dog3d --out a"] = "linux, windows or web",
        ["--export web dog3d"] = "--out FOLDER",
        ["--export web --out a"] = "one game",
        ["--export web dog3d --out a --mod fox"] = "no mod",
        ["--notices"] = "exported game",
    }) do
        local result = support.run(arguments)
        lu.assertEquals(result.status, 2, arguments)
        lu.assertStrContains(result.stderr, message)
    end
    lu.assertFalse(support.exists(out))
end
