-- Doors, lifts and the rest, and levels that are made of models.
local lu = require("luaunit")
local controller = require("lib.controller")
local entities = require("lib.entities")
local process = require("tests.support.process")
local quake = require("tests.support.quake_files")
local support = require("tests.support")
local box, entity = quake.box, quake.entity

local function mapOf(...)
    return entity("worldspawn", { quake.room(512), wad = "a.wad" })
        .. entity("info_player_start", { origin = "0 0 24" }) .. table.concat({ ... })
end

local function write(text)
    local frames = { quake.miptex("+0pad", 0), quake.miptex("+1pad", 51),
        quake.miptex("+apad", 102) }
    return support.tempFolder({
        ["a.map"] = text, ["a.wad"] = quake.wad(2, frames), ["gfx/palette.lmp"] = quake.PALETTE,
    }) .. "/a.map"
end

-- Gives a function that plays for some seconds, walking towards +x if asked; the player; the level.
local function play(...)
    local world = engine.world.load(write(mapOf(...)), { bake = false })
    local player, level = controller.new(world), entities.new(world)
    return function(seconds, forward)
        function player.readInput() return forward or 0, 0, 0, 0, false end
        for _ = 1, seconds * 50 do
            player:update(0.02)
            level:update(0.02, player)
        end
    end, player, level
end

local function lowCorner(level, part)
    local x, y, z = level.world:getPartBounds(part)
    return { x, y, z }
end

TestEntities = {}

function TestEntities.testDoorsThatTouchOpenAsThePlayerNearsAndThenClose()
    local run, player, level = play(
        entity("func_door", { box(200, 0, 0, 208, 64, 96), angle = 90 }),
        entity("func_door", { box(200, -64, 0, 208, 0, 96), angle = 270 }))
    run(1)
    lu.assertEquals(lowCorner(level, 2), { 200, 0, 0 })
    run(2.5, 1)
    lu.assertTrue(player.x > 300)
    lu.assertAlmostEquals({ lowCorner(level, 2), lowCorner(level, 3) },
        { { 200, 56, 0 }, { 200, -120, 0 } }, 0.01)
    run(5)
    lu.assertAlmostEquals(lowCorner(level, 3), { 200, -64, 0 }, 0.01)
end

function TestEntities.testAButtonOpensANamedDoorAndChangesOnlyItsOwnTexture()
    local run, _, level = play(
        entity("func_button", { box(60, -16, 0, 76, 16, 64, "+0pad"), target = "gate", wait = -1 }),
        entity("func_door", { box(-40, -16, 0, -30, 16, 64, "+0pad"), targetname = "gate",
            angle = -1, wait = -1 }))
    local function shown(index)
        local slot = level.data.animations[index].slot
        return math.floor(level.world:getTexture(slot):getPixel(0, 0) * 255 + 0.5)
    end
    run(0.3)
    lu.assertEquals({ shown(1), shown(2), lowCorner(level, 3)[3] }, { 51, 51, 0 })
    run(1.8, 1)
    lu.assertAlmostEquals({ shown(1), shown(2), lowCorner(level, 3)[3] }, { 102, 0, 56 }, 0.01)
end

function TestEntities.testALiftCarriesThePlayerUpAndWaits()
    local run, player, level =
        play(entity("func_plat", { box(-64, -64, 100, 64, 64, 116), height = 115 }))
    lu.assertEquals(lowCorner(level, 2)[3], -15)
    player.z = 2
    run(6)
    lu.assertAlmostEquals(player.z, 116, 0.1)
end

function TestEntities.testADoorPushesThePlayerButDoesNotCrush()
    local run, player, level = play(entity("func_door", {
        box(-600, -32, 0, -40, 32, 96), targetname = "ram", speed = 400, lip = -100 }))
    level:call(level:find("ram")[1], "use")
    local farthest = 0
    for _ = 1, 150 do
        run(0.02)
        farthest = math.max(farthest, player.x)
        lu.assertTrue(select(4, level.world:getPartBounds(2)) <= player.x - 15.9)
    end
    lu.assertAlmostEquals(farthest, 492, 4.1)
    lu.assertAlmostEquals(lowCorner(level, 2)[1], -600, 0.01)
end

function TestEntities.testATrainFollowsItsCorners()
    local run, _, level = play(
        entity("func_train", { box(0, 0, 0, 8, 8, 8), target = "a" }),
        entity("path_corner", { origin = "100 0 50", targetname = "a", target = "b" }),
        entity("path_corner", { origin = "100 100 50", targetname = "b", target = "a", wait = -1 }))
    run(0.5)
    lu.assertAlmostEquals(lowCorner(level, 2), { 100, 50, 50 }, 0.01)
    run(3)
    lu.assertAlmostEquals(lowCorner(level, 2), { 100, 100, 50 }, 0.01)
end

function TestEntities.testATeleporterPlacesAndTurnsThePlayer()
    local run, player = play(
        entity("trigger_teleport", { box(-8, -8, 0, 8, 8, 8), target = "there" }),
        entity("info_teleport_destination", { origin = "300 200 0", targetname = "there",
            angle = 90 }))
    run(1)
    lu.assertAlmostEquals({ player.x, player.y, player.z, player.yaw },
        { 300, 200, 0, math.pi / 2 }, 0.1)
end

function TestEntities.testTriggersCountDelayAndRemove()
    local run, _, level = play(
        entity("trigger_multiple", { box(-8, -8, 0, 8, 8, 8), target = "count", wait = 1 }),
        entity("trigger_counter", { targetname = "count", count = 3, killtarget = "wall", delay = 1,
            message = "Done" }),
        entity("func_wall", { box(90, -8, 0, 99, 8, 99), targetname = "wall" }))
    local said = {}
    function level.onMessage(text) table.insert(said, text) end
    run(2.5)
    lu.assertEquals({ said, level.world:canSee(0, 0, 9, 200, 0, 9) }, { { "Done" }, false })
    run(3)
    lu.assertEquals({ said, level.world:canSee(0, 0, 9, 200, 0, 9) }, { { "Done" }, true })
end

function TestEntities.testALoopOfTargetsDoesNotHangAndAGameAddsClasses()
    local uses = 0
    entities.classes.tally = { use = function() uses = uses + 1 end }
    local relay = entity("trigger_relay", { targetname = "loop", target = "loop" })
    local run, _, level = play(relay, relay, entity("tally_mark", { targetname = "loop" }))
    entities.classes.tally = nil
    level:fire(level:find("loop")[1])
    run(0.2)
    lu.assertTrue(uses > 10 and uses < 20000)
end

function TestEntities.testAPartCollidesWhereItIs()
    local world =
        engine.world.load(write(mapOf(entity("func_wall", { box(100, -8, 0, 120, 8, 99) }))))
    world:setPartMatrix(2, engine.matrix.rotation(math.pi / 2, 0, 0, 1))
    lu.assertAlmostEquals({ world:getPartBounds(2) }, { -8, 100, 0, 8, 120, 99 }, 0.01)
    lu.assertAlmostEquals(world:hitscan(0, 0, 9, 0, 1, 0), 100, 0.01)
    lu.assertEquals(world:getContentsAt(0, 110, 9), "solid")
    world:setPartVisible(2, false)
    lu.assertEquals({ world:isPartVisible(2), world:canSee(0, 0, 9, 0, 200, 9) }, { false, false })
    lu.assertErrorMsgContains("only be turned and moved", world.setPartMatrix, world, 2,
        engine.matrix.scaling(2, 2, 2))
    lu.assertErrorMsgContains("cannot move", world.setPartMatrix, world, 1)
end

function TestEntities.testASavedMapReloadsWithThePlayerInPlace()
    local path = write(mapOf())
    local mod = support.tempFolder({ ["mod.lua"] = [[
        local update, state, told = engine.update, engine.keep("explore", error), false
        local entities = require("lib.entities")
        local new = entities.new
        function entities.new(world)
            print(("parts %d at %d"):format(world:getPartCount(), (state.body.x or 0) // 1))
            return new(world)
        end
        function engine.update(dt)
            update(dt)
            if state.body.x > 490 and not told then told = print("arrived") or true end
        end]] })
    local window <close> = process.inWindow({ "--size", "320x200", "--mod", mod, path })
    window:waitFor("parts 1 at 0")
    window:send("keydown w")
    window:waitFor("arrived")
    window:send("keyup w")
    support.write(path, mapOf(entity("func_wall", { box(0, 0, 0, 8, 8, 8) })))
    window:waitFor("parts 2 at 49%d")
end

TestModelLevels = {}

local SQUARE = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"

function TestModelLevels.testAFileIsTurnedUprightAndScaled()
    local path = support.tempFile("floor.obj", SQUARE)
    lu.assertEquals({ engine.world.load(path):getPartBounds(1) }, { -32, -32, 0, 32, 32, 0 })
    local world = engine.world.load(path, { scale = 2, up = "z" })
    lu.assertEquals({ world:getPartBounds(1) }, { -2, 0, -2, 2, 0, 2 })
    lu.assertErrorMsgContains("scale it down", engine.world.load, path, { scale = 1e9 })
end

function TestModelLevels.testNamedNodesAreEntities()
    local folder = support.tempFolder({
        ["a.bin"] = string.pack("<" .. ("f"):rep(9), -9, 0, -9, 0, 0, 9, 9, 0, -9),
        ["a.gltf"] = [[{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
            "nodes": [{"mesh": 0}, {"name": "info_player_start.001", "translation": [1, 0, 2]},
                {"name": "Hatch", "mesh": 0, "translation": [0, 3, 0],
                 "extras": {"classname": "func_door", "angle": -1, "_color": [1,0,0]}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "a.bin", "byteLength": 36}]}]],
    })
    local world = engine.world.load(folder .. "/a.gltf", { scale = 10 })
    lu.assertEquals({ world:getStart() }, { 10, -20, 0, 1.5 * math.pi, true })
    lu.assertEquals(world:getData().entities[3].keys,
        { classname = "func_door", name = "Hatch", angle = "-1", _color = "1 0 0",
            origin = "0 0 30" })
    local distance, _, _, _, _, part = world:hitscan(0, 0, 50, 0, 0, -1)
    lu.assertAlmostEquals({ distance, part }, { 20, 2 }, 0.01)
    support.failEachAllocation(function() engine.world.load(folder .. "/a.gltf"):release() end)
end

function TestModelLevels.testAScriptPlacesMeshesAndLights()
    local square, at = engine.mesh.decode(SQUARE, "a.obj"), engine.matrix.translation
    local world = engine.world.newLevel({
        { square }, { square, matrix = at(5, 1, 0) },
        { square, matrix = at(0, 2, 0), classname = "func_wall" },
        { classname = "light", matrix = at(5, 2, 0), _color = { 1, 0, 0 } },
        message = "Steps",
    }, { up = "y", scale = 50, bake = true })
    lu.assertEquals({ world:getPartBounds(1) }, { -50, -50, 0, 300, 50, 50 })
    lu.assertEquals({ world:getPartCount(), world:getData().entities[1].keys.message },
        { 2, "Steps" })
    local red, green = world:getLight(250, 0, 60)
    lu.assertTrue(red > 0.3 and green == 0)
    lu.assertErrorMsgContains("item 1 has keys, so it needs a classname", engine.world.newLevel,
        { { square, matirx = 1 } })
    lu.assertErrorMsgContains("item 1 must start with a mesh", engine.world.newLevel, { { 5 } })
end
