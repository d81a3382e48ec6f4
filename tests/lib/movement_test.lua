-- The controller and objects in 3D levels, and chasing in any world.
local bodies = require("tests.support.bodies")
local controller = require("lib.controller")
local lu = require("luaunit")
local objects = require("lib.objects")

local tests = {}
local matrix = engine.matrix

local function eye(player)
    player:setCamera()
    local x, y, z = engine.graphics.getCamera()
    return x, y, z
end

-- Calls `after` in each frame.
local function steer(player, seconds, forward, after, up, rate)
    player.readInput = function() return forward, 0, 0, 0, false, up end
    for frame = 1, seconds * (rate or 60) do
        player:update(1 / (rate or 60))
        if after then after(frame) end
    end
    return player
end

local function run(scene, seconds, after)
    for frame = 1, seconds * 60 do
        scene:update(1 / 60)
        if after then after(frame) end
    end
end

local RAMP = { { 50, -64, -8, 250, 64, 160, from = 0 }, { 250, -64, 0, 900, 64, 160 } }

function tests.testItKeepsItsFeetOnSlopesAndStairsAndItsEyeSteady()
    for _, boxes in ipairs({ RAMP, bodies.stairs(50, 10, 24, 16) }) do
        for _, rate in ipairs({ 60, 240 }) do
            local player = controller.new(bodies.newLevel(boxes))
            local last = select(3, eye(player))
            local function check()
                local z = select(3, eye(player))
                lu.assertTrue(player.onGround)
                lu.assertTrue(math.abs(z - last) < 480 / rate, z - last)
                last = z
            end
            steer(player, 2, 1, check, 0, rate)
            lu.assertAlmostEquals({ player.x, player.z }, { 190 * (2 - 1 / 14), 160 }, 1e-3)
            steer(player, 2.5, -1, check, 0, rate)
            lu.assertEquals(player.z, 0)
        end
    end
end

function tests.testItRestsInASharpCorner()
    local world = bodies.newLevel({}, { { 0, 0, 0, 400, 20, 99 }, { 0, -20, 0, 400, 0, 99 } })
    world:setPartMatrix(2, matrix.translation(0, 90, 0) * matrix.rotation(-0.3, 0, 0, 1))
    world:setPartMatrix(3, matrix.translation(0, -70, 0) * matrix.rotation(0.4, 0, 0, 1))
    local player = steer(controller.new(world), 2, 1)
    local x, y, z = eye(player)
    lu.assertTrue(x > 150 and x < 200, x)
    steer(player, 1, 1, function() lu.assertAlmostEquals({ eye(player) }, { x, y, z }, 1e-4) end)
end

function tests.testItJumpsBumpsItsHeadAndSlidesOffSteepSlopes()
    local world =
        bodies.newLevel({ { -50, 100, 70, 50, 200, 80 }, { 50, -64, -8, 150, 64, 200, from = 0 } })
    for y, height in pairs({ [0] = 280 ^ 2 / 2400, [150] = 14 }) do
        local player, top = controller.new(world), 0
        player:place(0, y)
        player:jump()
        steer(player, 1, 0, function() top = math.max(top, player.z) end)
        lu.assertAlmostEquals({ top, player.z }, { height, 0 }, 0.1)
    end
    local player = controller.new(world)
    player:place(100, 0, 0, 150)
    steer(player, 2, 0)
    lu.assertAlmostEquals({ player.x, player.z }, { 34, 0 }, 8)
    steer(player, 5, 1, function() player:jump() end)
    lu.assertTrue(player.z < 40, player.z)
end

function tests.testAThrowCarriesItFar()
    local player = controller.new(bodies.newLevel({}))
    require("lib.entities.motion").throw(player, 800, 0, 600)
    steer(player, 2, 0)
    lu.assertTrue(player.x > 700 and player.x < 900, player.x)
end

function tests.testPlayerAndObjectsRideAPartThatRisesMovesAndTurns()
    local world = bodies.newLevel({}, { { -100, -100, 0, 100, 100, 8 } })
    objects.define("crate", {})
    local scene, player = objects.newScene(world), controller.new(world)
    local crate = scene:spawn("crate", 50, 0, { z = 8 })
    player:place(50, 0, 0, 8)
    steer(player, 2, 0, function(frame)
        scene:update(1 / 60)
        local time = math.min(frame / 100, 1)
        local z = 2500 * math.sin(math.pi * time) + 40 * time
        lu.assertTrue(player.onGround and crate.onGround)
        world:setPartMatrix(2, matrix.translation(300 * time, 0,
            z) * matrix.rotation(time * math.pi / 2, 0, 0, 1))
    end)
    for _, body in ipairs({ player, crate }) do
        lu.assertAlmostEquals({ body.x, body.y, body.z, body.yaw }, { 300, 50, 48, math.pi / 2 },
            0.05)
    end
end

function tests.testItJumpsFromALiftThatHasJustRisenPastItsFeet()
    local world = bodies.newLevel({}, { { 10, -50, -90, 100, 50, 0 } })
    local player = steer(controller.new(world), 0.1, 0)
    lu.assertEquals(player.groundPart, 2)
    player:place(0, 0)
    world:setPartMatrix(2, matrix.translation(0, 0, 12))
    player:jump()
    lu.assertAlmostEquals(steer(player, 1 / 60, 0).z, 12 + 270 / 60, 1e-6)
end

function tests.testItSwimsFloatsAndClimbsOut()
    local pool = { -200, -200, 0, 200, 200, 300, texture = "*water" }
    local player = controller.new(bodies.newLevel({ pool, { 200, -200, 0, 900, 200, 316 } }))
    steer(player, 4, 0, nil, 1)
    steer(player, 1, 0, function() lu.assertAlmostEquals(player.z, 300 - 28, 0.05) end, 1)
    lu.assertTrue(player.swimming)
    player.pitch = -math.pi / 2
    steer(player, 1, 1)
    lu.assertTrue(player.z < 180 and player.z > 140, player.z)
    player.pitch = 0.3
    steer(player, 4, 1, nil, 1)
    lu.assertEquals({ player.z, player.swimming, player.onGround }, { 316, false, true })
end

function tests.testTheThirdPersonCameraStaysOutOfWalls()
    local player =
        controller.new(bodies.newLevel({ { -90, -50, 0, -60, 50, 200 } }), { thirdPerson = true })
    lu.assertAlmostEquals({ eye(player) }, { -53.6, 0, 41 + 53.6 / 4 }, 1e-3)
    player.yaw = math.pi
    steer(player, 1 / 60, 0)
    lu.assertTrue(eye(player) < 60) -- it eases out
    lu.assertAlmostEquals({ eye(steer(player, 4, 0)) }, { 120, 0, 71 }, 1e-3)

    local world = bodies.loadLevel("e2m2.bsp")
    player = controller.new(world, { thirdPerson = true })
    steer(player, 20, 1, function(frame)
        player:turn(math.sin(frame / 50) / 15, math.cos(frame / 30) / 20)
        local x, y, z = eye(player)
        lu.assertNotEquals(world:getContentsAt(x, y, z), "solid")
        lu.assertTrue(world:canSee(player.x, player.y, player.z + 41, x, y, z))
    end)
end

function tests.testObjectsFallInLevelsAndElsewhereOnRequest()
    objects.define("stone", {})
    objects.define("bat", { falls = false })
    objects.define("walker", { speed = 100 })
    local scene = objects.newScene(bodies.newLevel(RAMP))
    local stone, bat =
        scene:spawn("stone", 0, 0, { z = 200 }), scene:spawn("bat", 0, 0, { z = 200 })
    local walker = scene:spawn("walker", 300, 0, { yaw = math.pi })
    run(scene, 0.5)
    lu.assertAlmostEquals({ stone.z, bat.z, walker.z }, { 50, 200, 160 }, 1e-6)
    run(scene, 2.5, function() lu.assertTrue(walker.onGround) end)
    lu.assertAlmostEquals({ stone.z, walker.x, walker.z }, { 0, 0, 0 }, 1e-6)

    scene = objects.newScene(engine.world.newGrid({ rows = { "." } }))
    local stays, falls =
        scene:spawn("stone", 0, 0, { z = 50 }), scene:spawn("stone", 0, 0, { z = 50, falls = true })
    run(scene, 1)
    lu.assertEquals({ stays.z, falls.z }, { 50, 0 })
end

function tests.testObjectsSinkAndDoNotMeetAcrossABridge()
    local met = false
    objects.define("stone", { collide = function() met = true end })
    local pool = { 300, -99, 0, 500, 99, 400, texture = "*water" }
    local scene = objects.newScene(bodies.newLevel({ { -50, -50, 80, 50, 50, 96 }, pool }))
    scene:spawn("stone", 0, 0)
    scene:spawn("stone", 0, 0, { z = 96 })
    local sinking = scene:spawn("stone", 400, 0, { z = 300 })
    run(scene, 2)
    lu.assertFalse(met)
    lu.assertAlmostEquals(sinking.z, 300 - 2 * 70, 10)
end

function tests.testEntitiesAndThingsOfDefinedKindsBecomeObjects()
    objects.define("monster_dog", {})
    local dog = '{\n"classname" "monster_dog"\n"origin" "400 0 200"\n"angle" "90"\n}\n'
    local spawned = objects.newScene(bodies.newLevel(RAMP, {}, dog)).objects
    lu.assertAlmostEquals({ #spawned, spawned[1].z, spawned[1].yaw }, { 1, 160, math.pi / 2 }, 1e-9)

    lu.assertIs(require("lib.thing_kinds"), objects.kinds)
    lu.assertEquals(objects.kinds[3004].sprite, "POSS")
    local world = engine.world.newGrid({ rows = { "." } })
    objects.define(9001, { speed = 5 })
    world:getData().things = {
        { type = 3004, x = 1, y = 1 }, { type = 9001, x = 2, y = 2 },
            { type = 9001, x = 3, y = 3, flags = 1 },
    }
    spawned = objects.newScene(world).objects
    lu.assertEquals({ #spawned, spawned[1].x, spawned[1].speed }, { 1, 2, 5 })
end

function tests.testAModelIsAnimatedAndDrawnAtItsHeight()
    local g = engine.graphics
    objects.define("robot", { model = "models/robot.glb", clip = "Idle", height = 60 })
    objects.define("own", { model = "no such file", draw = function() end })
    local scene = objects.newScene(engine.world.newGrid({ rows = { "." } }))
    local robot, other =
        scene:spawn("robot", 0, 0, { clip = "Walk" }), scene:spawn("robot", -900, 0)
    scene:spawn("own", 0, 0)
    run(scene, 0.25)
    lu.assertEquals({ scene:getAnimator(robot):getClip(), (scene:getAnimator(other):getClip()) },
        { "Walk", "Idle" })
    local width, height = g.getDimensions()
    for z, shows in pairs({ [35] = true, [46] = true, [66] = false }) do
        g.clear(1, 0, 1)
        g.setCamera({ position = { 0, -100, z }, target = { 0, 0, z } })
        scene:drawObjects()
        local red, green, blue = g.getPixel(width // 2, height // 2)
        lu.assertEquals(red + blue - green < 2, shows, z)
    end
end

local function chaseScene(world, target)
    local states = {}
    objects.define("hunter", {
        speed = 200,
        update = function(self, _, scene) states[self] = scene:chase(self, target) end,
    })
    return objects.newScene(world, {}), states
end

function tests.testAChaserFollowsItsTargetThroughAMazeAndWaitsAtAShutDoor()
    local rows = { "#######", "#.#...#", "#.#.#D#", "#...#.#", "#######" }
    local world = engine.world.newGrid({ rows = rows, legend = { D = { door = "808080" } } })
    local target = { x = 352, y = 96, z = 0 }
    local scene, states = chaseScene(world, target)
    local hunter = scene:spawn("hunter", 96, 224)
    run(scene, 1)
    lu.assertEquals({ states[hunter], hunter.x, hunter.y }, { "lost", 96, 224 })
    world:setDoor(6, 3, 1)
    run(scene, 5)
    lu.assertEquals(states[hunter], "arrived")
    target.x, target.y = 96, 250
    run(scene, 5)
    lu.assertEquals({ states[hunter], hunter.y > 230 }, { "arrived", true })
end

function tests.testACrowdArrivesInARealLevelAndAllocatesNothing()
    local world = bodies.loadLevel("lqdm3.bsp")
    local places = bodies.findPlaces(world)
    local target = { x = places[1][1], y = places[1][2], z = places[1][3], radius = 16 }
    local scene, states = chaseScene(world, target)
    for i = 1, 30 do
        local place = places[i % #places + 1]
        scene:spawn("hunter", place[1], place[2], { z = place[3], speed = 150 + 5 * i })
    end
    run(scene, 2)
    collectgarbage("stop")
    local before = collectgarbage("count")
    run(scene, 2)
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
    run(scene, 25)
    for _, hunter in ipairs(scene.objects) do
        lu.assertEquals(states[hunter], "arrived",
            ("%g %g %g"):format(hunter.x, hunter.y, hunter.z))
    end
end

return tests
