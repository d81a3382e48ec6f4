-- Doors, lifts and the rest of lib/level.lua, and explore.lua over them.
local lu = require("luaunit")
local builder = require("tests.support.wad_builder")
local controller = require("lib.controller")
local levels = require("lib.level")
local support = require("tests.support")

local tests = {}

local DT = 1 / 35

local function save(...)
    return support.tempFile("level.wad", builder.pack(builder.join(builder.base(), ...), "IWAD"))
end

-- Gives the level, its player, and a function that plays for some seconds.
local function start(world, wad)
    local level, player = levels.new(world, wad), controller.new(world)
    level.onTeleport = function(x, y, yaw) player:place(x, y, yaw) end
    return level, player, function(seconds, forward)
        player.readInput = function() return forward or 0, 0, 0, 0, false end
        for _ = 1, math.floor(seconds / DT + 0.5) do
            player:update(DT)
            level.things:block(player)
            level:cross(player.crossed)
            level:update(DT, player)
        end
    end
end

local function startLevel(description, lumps)
    local wad = engine.wad.open(save(builder.binary("MAP01", description), lumps))
    return start(wad:loadLevel(), wad)
end

local function ceilingOf(level, sector) return (select(2, level.world:getSectorHeights(sector))) end

function tests.testADoorOpensWaitsAndCloses()
    local description, between = builder.corridor({ {}, { ceiling = 0 }, { ceiling = 100 } })
    between[1].special = 1
    local level, _, play = startLevel(description)
    lu.assertFalse(level:use(60, 64, 0), "out of reach")
    lu.assertFalse(level:use(100, 64, math.pi), "facing away")
    lu.assertTrue(level:use(100, 64, 0))
    play(1)
    lu.assertAlmostEquals(ceilingOf(level, 2), 70, 1e-3)
    play(4)
    lu.assertEquals(ceilingOf(level, 2), 96)
    play(3)
    lu.assertEquals(ceilingOf(level, 2), 0)
    lu.assertTrue(level:use(100, 64, 0))
end

function tests.testADoorDoesNotCloseOnThePlayer()
    local description, between = builder.corridor({ {}, { ceiling = 0 }, {} })
    between[1].special = 1
    local level, player, play = startLevel(description)
    level:use(100, 64, 0)
    play(2)
    player:place(190, 64)
    for _ = 1, 100 do
        play(0.2)
        lu.assertTrue(ceilingOf(level, 2) >= player.height)
    end
end

function tests.testASwitchWorksOnceAndShowsIt()
    local description = builder.corridor({ {}, { floor = 64, tag = 3 } })
    description.lines[1].special, description.lines[1].tag = 23, 3
    description.sides[1].middle = "SW1A"
    local level, _, play = startLevel(description)
    lu.assertTrue(level:use(30, 64, math.pi))
    play(2)
    lu.assertEquals(level.world:getSectorHeights(2), 0)
    lu.assertEquals(level.world:getWall(1).middle.texture, level.data.textures.SW2A)
    lu.assertFalse(level:use(30, 64, math.pi))
end

function tests.testATeleporterWorksFromItsFrontOnly()
    local loft = { floor = 200, ceiling = 300, tag = 5 }
    local description, between = builder.corridor({ {}, {}, loft })
    between[1].special, between[1].tag = 97, 5
    description.things[2] = { x = 300, y = 40, angle = 90, type = 14 }
    local _, player, play = startLevel(description)
    player:place(160, 64, math.pi)
    play(1, 1)
    lu.assertTrue(player.x < 100)
    player:place(120, 64, 0)
    play(0.3, 1)
    lu.assertEquals({ player.z, player.yaw }, { 200, math.pi / 2 })
end

function tests.testATeleporterPassesOverDestinationsInSectorsWithoutData()
    local world = assert(engine.filesystem.load("maps/courtyard.lua"))()
    table.insert(world:getData().things, 1, { type = 14, x = -200, y = 0 })
    local _, player, play = start(world)
    player:place(1300, 0, 0)
    play(0.3, 1)
    lu.assertTrue(player.y < -300)
end

function tests.testTwoExitsInOneStepEndTheLevelOnce()
    local description, between = builder.corridor({ {}, {}, {} })
    between[1].special, between[2].special = 52, 52
    local level, exits, crossed = startLevel(description), 0, {}
    level.onExit = function() exits = exits + 1 end
    level.world:move(100, 64, 200, 0, 16, 0, 56, 24, crossed)
    level:cross(crossed)
    lu.assertEquals({ #crossed, exits }, { 2, 1 })
end

function tests.testStairsRiseOneAboveAnother()
    local description, between = builder.corridor({ {}, { tag = 2 }, {}, { floorFlat = "CEIL" } })
    between[1].special, between[1].tag = 7, 2
    local level, _, play = startLevel(description)
    level:use(100, 64, 0)
    play(3)
    for sector, floor in ipairs({ 0, 8, 16, 0 }) do
        lu.assertEquals(level.world:getSectorHeights(sector), floor)
    end
end

function tests.testSurfacesAnimateScrollAndFlicker()
    local pool = { floorFlat = "NUKAGE2", special = 12 }
    local description = builder.corridor({ pool, { light = 51 } })
    description.lines[1].special, description.sides[1].x = 48, 3
    local flats = { { "FF_START" }, [5] = { "FF_END" } }
    for i = 1, 3 do
        flats[i + 1] = { "NUKAGE" .. i, builder.flat(i) }
    end
    local level, _, play = startLevel(description, flats)
    local world, seen = level.world, {}
    play(2 * DT)
    lu.assertEquals(world:getSectorLight(1), 1)
    for i = 1, 3 do
        seen[i] = math.floor(world:getTexture("NUKAGE2"):getPixel(0, 0) * 255 + 0.5)
        play(8 * DT)
    end
    lu.assertEquals(seen, { 2, 3, 1 })
    lu.assertAlmostEquals(world:getWall(1).middle.offset[1], 3 + 26, 1e-3)
    lu.assertAlmostEquals(world:getSectorLight(1), 0.2, 1e-6)
end

function tests.testUdmfSpecialsTakeArguments()
    local wad = engine.wad.open(save(), "tests/fuzz/seeds/udmf/room.udmf")
    local world = wad:loadLevel()
    local line = world:getData().lines[2]
    line.special = 10 -- closes the tagged sector, at 16 eighths of a unit a tic
    local level, player, play = start(world, wad)
    lu.assertTrue(level:use(player.x, 100, player.yaw))
    play(0.4)
    lu.assertAlmostEquals(ceilingOf(level, 1), 120 - 28, 1e-3)
end

function tests.testTheCourtyardCanBeWalked()
    local level, player, play = start(assert(engine.filesystem.load("maps/courtyard.lua"))())
    player:place(600, 0, 0)
    play(4, 1)
    lu.assertEquals({ math.floor(player.x + 0.5), player.z }, { 1056, 72 }, "stopped by the door")
    lu.assertTrue(level:use(player.x, player.y, player.yaw))
    play(2.4, 1)
    lu.assertTrue(player.z == 136 and player.y < -384, "sent to the south rampart")

    player:place(384, 350, math.pi / 2)
    lu.assertTrue(level:use(player.x, player.y, player.yaw))
    play(2, 1)
    lu.assertEquals(player.z, 0)
    play(4)
    lu.assertEquals(player.z, 136, "carried up by the lift")
end

function tests.testATreeIsSolid()
    local _, player, play = start(assert(engine.filesystem.load("maps/courtyard.lua"))())
    player:place(100, 232, 0)
    play(1, 1)
    lu.assertAlmostEquals({ player.x, player.y }, { 184 - 32, 232 }, 1e-3)
    player:place(100, 236, 0)
    play(1.5, 1)
    lu.assertTrue(player.x > 200, "it slides round")
    player:place(100, 232, 0)
    player.noclip = true
    play(1, 1)
    lu.assertTrue(player.x > 200 and player.y == 232)
end

function tests.testExploreRunsWithAndWithoutAWad()
    local path = save(builder.binary("MAP01", builder.corridor({ {} })))
    for _, target in ipairs({ "scripts/explore.lua", path }) do
        local result = support.run({ "--headless", "--size", "160x100", "--frames", "3", target })
        lu.assertEquals(support.succeeds(result) .. result.stderr, "")
    end
    support.fails(support.run({ "--headless", path, "MAP09" }), "there is no level MAP09")
end

return tests
