-- Mods, zips, --new and --pack.

local lu = require("luaunit")
local support = require("tests.support")
local run, succeeds, fails = support.run, support.succeeds, support.fails
local folderOf, quote = support.tempFolder, support.quote

local function zipOf(files)
    local zip = support.tempPath("packed.zip")
    support.shell(("cd %s && zip -qr %s ."):format(quote(folderOf(files)), quote(zip)))
    return zip
end

local function wrapping(name)
    local source = "local before = engine.load function engine.load() before() print('%s') end"
    return source:format(name)
end

TestMods = {}

function TestMods.testTheLastFileWinsAndEveryScriptRuns()
    local game = folderOf({
        ["main.lua"] = [[function engine.load()
            local files = engine.filesystem
            print(files.read("d/a"), files.read("d/b"), table.concat(files.getDirectoryItems("d")))
        end]],
        ["d/a"] = "game",
        ["d/b"] = "game",
    })
    local first = folderOf({ ["mod.lua"] = wrapping("first"), ["d/a"] = "1", ["d/b"] = "1" })
    local second = zipOf({
        ["top/mod.lua"] = wrapping("second"),
        ["top/d/b"] = "2",
        ["top/d/c"] = "",
        ["__MACOSX/top/._mod.lua"] = "",
    })
    local result = run({ "--headless", game, "--mod", first, "--mod", second })
    lu.assertEquals(succeeds(result), "1\t2\tabc\nfirst\nsecond\n")
end

function TestMods.testAZipOfScriptsAloneKeepsItsFolder()
    local mod = zipOf({ ["scripts/extra.lua"] = "" })
    succeeds(support.runScript("assert(engine.filesystem.read('scripts/extra.lua'))", "--mod", mod))
end

function TestMods.testErrorsNameTheMod()
    local mod = folderOf({ ["mod.lua"] = "\nerror('bad')" }, "hats")
    fails(support.runScript("", "--mod", mod), "hats/mod.lua:2: bad")
    fails(support.runScript("", "--mod", mod .. "s"), "hatss: no such folder")
end

function TestMods.testTheExamplesChangeTheirDemos()
    local examples = { dog3d = "lighthouse", rotator = "coin" }
    for demo, mod in pairs(examples) do
        local plain, modded = support.tempPath("plain.png"), support.tempPath("modded.png")
        local common = "--headless --frames 20 --size 320x200 scripts/" .. demo .. ".lua "
        succeeds(run(common .. "--screenshot " .. quote(plain)))
        local arguments = common .. "--mod " .. mod .. " --screenshot " .. quote(modded)
        succeeds(run(arguments, { directory = "/" }))
        lu.assertFalse(support.read(plain) == support.read(modded), mod .. " changed nothing")
    end
end

function TestMods.testTheFoxJoinsBunnies()
    local counter = folderOf({ ["mod.lua"] = [[
        function engine.quit() print(require("bunnies.game").scene:count("fox")) end]] })
    local result = run({ "--headless", "bunnies", "--mod", "fox", "--mod", counter })
    lu.assertEquals(succeeds(result), "1\n")
end

function TestMods.testWrappersDoNotPileUpAcrossReloads()
    local mod = folderOf({ ["mod.lua"] = [[
        local getWidth = engine.graphics.getWidth
        function engine.graphics.getWidth() return getWidth() + 1 end]] })
    local source = [[
        function engine.draw() print(engine.graphics.getWidth()) engine.event.reload() end]]
    local result = support.runScript(source, "--mod", mod, "--size=8x8", "--frames=3")
    lu.assertEquals(succeeds(result), "9\n9\n9\n")
end

function TestMods.testBunniesKeepsMemoryFlatAcrossReloadsAndSwitches()
    -- SOAK_FRAMES=200 SOAK_ROUNDS=500 is the long form.
    local frames, rounds = os.getenv("SOAK_FRAMES") or 5, os.getenv("SOAK_ROUNDS") or 12
    local mod = folderOf({ ["mod.lua"] = ([[
        local state = engine.keep("soak", function() return { rounds = 0 } end)
        local update, frame = engine.update, 0
        function engine.update(dt)
            frame = frame + 1
            engine.keypressed("space")
            update(dt)
            if frame < %d then return end
            collectgarbage()
            collectgarbage()
            print(engine.testing.getMemoryUsed())
            state.rounds = state.rounds + 1
            if state.rounds < %d then return engine.event.reload() end
            engine.event.switch("scripts/bunnies.lua")
        end]]):format(frames, rounds // 2) })
    local command = support.command({
        "--headless", "--trusted", "--size=64x40", "bunnies",
        "--frames", frames * rounds, "--mod", mod,
    })
    local used = {}
    for bytes in support.shell(command):gmatch("%d+") do
        used[#used + 1] = tonumber(bytes)
    end
    lu.assertEquals(#used, tonumber(rounds))
    print(("bytes in use: %d at first, %d at last"):format(used[1], used[#used]))
    lu.assertTrue(math.max(table.unpack(used)) < used[1] * 1.05, table.concat(used, " "))
    -- The game starts afresh halfway, so what the second half has more was left behind.
    local half = rounds // 2
    lu.assertAlmostEquals(used[2 * half], used[half], 32 * 1024)
end

TestShipping = {}

function TestShipping.testANewGamePacksAndRunsTheSame()
    local parent = folderOf()
    local here = { directory = parent }
    succeeds(run({ "--new", "my game" }, here))
    lu.assertStrContains(support.read(parent .. "/my game/.luarc.json"), support.root .. "/scripts")
    local config = engine.json.decode(support.read(parent .. "/my game/trenchbroom/GameConfig.cfg"))
    lu.assertEquals(config.name, "my game")
    local definitions =
        support.read(parent .. "/my game/trenchbroom/" .. config.entities.definitions[1])
    for class in definitions:gmatch("= (trigger_%w+)") do
        lu.assertNotNil(require("lib.entities").classes[class], class)
    end
    support.write(parent .. "/my game/art/ü.bin", ("x"):rep(5000))
    support.write(parent .. "/my game/empty", "")
    succeeds(run({ "--pack", "my game/" }, here))
    local zip = quote(parent .. "/my game.zip")
    lu.assertEquals(select(2, support.shell("unzip -t " .. zip)), 0)
    local unpack =
        "cd %s && LC_ALL=C.UTF-8 unzip -q %s -d out && diff -r -x .luarc.json out 'my game'"
    lu.assertEquals({ support.shell(unpack:format(quote(parent), zip)) }, { "", 0 })
    succeeds(run({ "--headless", "my game", "--screenshot", "a.png" }, here))
    succeeds(run({ "--headless", "my game.zip", "--screenshot", "b.png" }, here))
    lu.assertTrue(support.read(parent .. "/a.png") == support.read(parent .. "/b.png"))
    lu.assertTrue(engine.graphics.newImage(parent .. "/a.png"):getPixel(400, 300) > 0)
end

function TestShipping.testAZipWithAFlippedBitNeverGivesWrongData()
    math.randomseed(1)
    local words = {}
    for index = 1, 300 do
        words[index] = math.random(1000)
    end
    local data = table.concat(words, " ")
    local folder = folderOf({
        ["main.lua"] = "print((assert(engine.filesystem.read('d'))))", d = data,
    })
    for _, level in ipairs({ "-0", "-9" }) do
        local zip = support.tempPath("game.zip")
        support.shell(("cd %s && zip -qX %s %s d main.lua"):format(quote(folder), level, zip))
        local sound, refused = support.read(zip), 0
        for _ = 1, 30 do
            local at = math.random(#sound)
            local flipped = string.char(sound:byte(at) ~ 1 << math.random(0, 7))
            support.write(zip, sound:sub(1, at - 1) .. flipped .. sound:sub(at + 1))
            local result = run({ "--headless", zip })
            lu.assertTrue(result.status == 1 or succeeds(result) == data .. "\n")
            refused = refused + result.status
        end
        lu.assertTrue(refused > 15)
    end
end

function TestShipping.testAZipWithBackslashesHasFolders()
    local zip = zipOf({ ["main.lua"] = "require('lib.a')", ["lib\\a.lua"] = "print('a')" })
    lu.assertEquals(succeeds(run({ "--headless", zip })), "a\n")
end

function TestShipping.testNothingIsOverwritten()
    local game, zip = folderOf({ ["main.lua"] = "mine" }), support.tempFile("a.zip", "mine")
    fails(run({ "--new", game }), "exists")
    fails(run({ "--pack", game, "--out", zip }), "exists")
    lu.assertEquals({ support.read(game .. "/main.lua"), support.read(zip) }, { "mine", "mine" })
    fails(run({ "--pack", folderOf({ a = "" }) }), "main.lua")
    fails(run({ "--pack", game .. "/none" }), "no such folder")
end
