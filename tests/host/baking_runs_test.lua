-- Baking as part of a run: threads, the cache, zips, limits, windows and recordings.

local lu = require("luaunit")
local process = require("tests.support.process")
local rooms = require("tests.support.lit_rooms")
local support = require("tests.support")

TestBakingRuns = {}

local MAP = rooms.text({
    keys = { _bounce = 2, _dirt = 1, _dirtgain = 0.7, _gamma = 1.2, _sunlight2 = 90, _sunlight = 80,
        _sun_mangle = "30 -50 0", _phong = 1, _phong_angle = 100 },
    ceiling = "sky1",
    brushes = rooms.box(-61, -33, 0, 7, 90, 77),
    rooms.light("100 0 99", { _color = "1 0.6 0.2", delay = 2 }),
    rooms.light("-150 9 140", { style = 3, mangle = "20 -70 0", _softangle = 20 }),
})

local PRINT_LIGHT = [[
warn("@off")
local bytes, path = engine.world.load("room.map"):encodeLight()
local sum = 0
for index = 1, #bytes do sum = sum * 31 + bytes:byte(index) end
print(sum, engine.filesystem.getInfo(path) and "shipped" or "made")
]]

local function newGame(source, map)
    return support.tempFolder({ ["main.lua"] = source, ["room.map"] = map or MAP })
end

local function cacheFiles()
    support.command({})
    local paths, list = {}, ("ls -d %s/engine/.cache/* 2>/dev/null"):format(support.dataHome)
    for path in support.shell(list):gmatch("[^\n]+") do
        paths[#paths + 1] = path
    end
    return paths
end

local function emptyCache()
    for _, path in ipairs(cacheFiles()) do
        os.remove(path)
    end
end

local function play(game, ...)
    return support.succeeds(support.run({ "--headless", game, ... }))
end

function TestBakingRuns.setUp()
    emptyCache()
end

function TestBakingRuns.testTheLightIsTheSameOnAnyThreadsAndInstructionSet()
    local game = newGame(PRINT_LIGHT)
    local first = play(game, "--threads", "1")
    for threads, isa in ipairs({ "neon", "sse2", "avx2", "avx512" }) do
        emptyCache()
        if support.run({ "--headless", newGame(""), "--isa", isa }).status == 0 then
            lu.assertEquals(play(game, "--threads", threads + 1, "--isa", isa), first, isa)
        end
    end
end

function TestBakingRuns.testACachedLightIsUsedAndADamagedOneIsMadeAgain()
    local game = newGame(PRINT_LIGHT)
    local first, path = play(game), cacheFiles()[1]
    local whole, inode = support.read(path), support.shell("ls -i " .. path)
    lu.assertEquals(play(game), first)
    lu.assertEquals(support.shell("ls -i " .. path), inode, "it was written again")
    local flipped = whole:sub(1, 99) .. string.char(whole:byte(100) ~ 1) .. whole:sub(101)
    for _, damaged in ipairs({ "", whole:sub(1, 17), whole:sub(1, -2), whole .. "x", flipped }) do
        support.write(path, damaged)
        lu.assertEquals(play(game), first)
        lu.assertTrue(support.read(path) == whole)
    end
    support.write(game .. "/room.map", (MAP:gsub("100 0 99", "100 0 98")))
    local moved = play(game)
    lu.assertNotEquals(moved, first)
    for _, stale in ipairs(cacheFiles()) do
        support.write(stale, whole)
    end
    lu.assertEquals(play(game), moved)
end

function TestBakingRuns.testAKeyThatIsNotFollowedGetsAWarning()
    local map = rooms.text({ rooms.light("0 0 9", { _project_texture = "stone" }) })
    local result = support.run({ "--headless", newGame('engine.world.load("room.map")', map) })
    lu.assertStrMatches(result.stderr, ".*the light on line %d+ has _project_texture, which.*")
end

function TestBakingRuns.testTheCacheKeepsToItsLimit()
    play(newGame([[
        warn("@off")
        local world = engine.world.load("room.map", { bake = false })
        for minimum = 1, 270 do world:bake({ minimum = minimum }) end]]))
    lu.assertEquals(#cacheFiles(), 256)
end

function TestBakingRuns.testAPackedGameBringsItsLight()
    local game = newGame(PRINT_LIGHT)
    support.write(game .. "/walls.map", '1 0 0 100 0 "FF0000"\n')
    support.write(game .. "/broken.map", MAP:sub(1, 300))
    support.write(game .. "/scripts/lib/baking/unused.lua", "error('the game ran')")
    local first, packed = play(game), support.run({ "--pack", game })
    support.succeeds(packed)
    lu.assertStrContains(packed.stderr, "so the zip has no light for broken.map")
    emptyCache()
    lu.assertEquals(play(game .. ".zip"), (first:gsub("made", "shipped")))
    lu.assertEquals(cacheFiles(), {})
end

function TestBakingRuns.testPackedLightIsBakedWithStockTextures()
    local map = rooms.text({
        keys = { wad = "maps/beacon/textures", _bounce = 1, _bouncecolorscale = 1 },
        ceiling = "brass",
        rooms.light("100 0 99", {}),
    })
    local game = newGame(PRINT_LIGHT, map)
    support.write(game .. "/scripts/lib/baking.lua", "error('the game ran')")
    local packed = support.run({ "--pack", game })
    support.succeeds(packed)
    lu.assertNotStrContains(packed.stderr, "the game ran")
    game = newGame(PRINT_LIGHT, map)
    support.succeeds(support.run({ "--pack", game }))
    lu.assertStrContains(play(game .. ".zip"), "shipped")
end

-- Each bake has a plan of its own, so that none comes from the cache.
local LONG_BAKES = [[
warn("@off")
local baking, world = require("lib.baking"), engine.world.load("room.map", { bake = false })
local plan, started = baking.read(world), engine.timer.getTime()
plan.bounces = 8
print("baking")
repeat
    plan.minimum = plan.minimum + 1
    world:bake(plan)
until engine.timer.getTime() > started + tonumber((...))
]]

function TestBakingRuns.testBakingIsNotHeldAgainstTheTimeLimit()
    play(newGame(LONG_BAKES), "--time-limit", "1", "2.5")
end

function TestBakingRuns.testCtrlCEndsABake()
    local game <close> = process.start({ "--headless", newGame(LONG_BAKES), "1000" })
    game:waitFor("baking")
    game:signal("TERM")
    lu.assertEquals(game:status(), 143)
end

function TestBakingRuns.testBakingCountsAgainstTheMemoryLimit()
    local floor = rooms.entity({ classname = "worldspawn", _bounce = 2 },
        rooms.box(-6000, -6000, -16, 6000, 6000, 0))
    local game = newGame([[
        local world = engine.world.load("room.map", { bake = false })
        print("loaded")
        require("lib.baking").bake(world)]], floor)
    local result = support.run({ "--headless", "--memory-limit", "24", game })
    lu.assertStrContains(result.stdout, "loaded")
    support.fails(result, "--memory-limit")
end

local WALK = [[
warn("@off")
local world = engine.world.load("room.map")
print("refining", world:isBaking())
local frames = 0
function engine.draw()
    engine.graphics.setCamera({ position = { -200, -200, 60 }, yaw = 0.8 })
    world:draw()
    frames = world:isBaking() and 0 or frames + 1
    if frames == 3 then
        print("light", world:getLight(100, 40, 0))
    end
end
]]

function TestBakingRuns.testAWindowRefinesTheLightToWhatAHeadlessRunWaitsFor()
    local game = newGame(WALK)
    local expected = play(game, "--frames", "5"):match("refining\tfalse\nlight([^\n]+)")
    local whole = support.read(cacheFiles()[1])
    emptyCache()
    local window <close> = process.inWindow({ newGame(WALK) })
    lu.assertEquals(window:waitFor("refining\ttrue\nlight([^\n]+)\n"), expected)
    lu.assertTrue(support.read(cacheFiles()[1]) == whole)
end

function TestBakingRuns.testARecordingMadeInAWindowReplays()
    local game, recording = newGame(WALK), support.tempPath("play.txt")
    local window <close> = process.inWindow({ game, "--record", recording })
    window:waitFor("light")
    window:clickClose()
    lu.assertEquals(window:status(), 0)
    emptyCache()
    lu.assertStrContains(play(game, "--replay", recording), "light")
end
