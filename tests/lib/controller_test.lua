-- lib/controller.lua, steered by script.
local lu = require("luaunit")
local controller = require("lib.controller")

local tests = {}

local function steer(player, seconds, rate, forward, left, turn)
    player.readInput = function() return forward, left or 0, turn or 0, 0, false end
    for _ = 1, seconds * rate do
        player:update(1 / rate)
    end
    return player
end

local function inField()
    return controller.new(engine.world.newGrid({ rows = { "@" } }))
end

-- Rooms in a row, each 200 long, with these floor heights.
local function onStairs(...)
    local sectors = {}
    for i, floor in ipairs({ ... }) do
        local left, right = 200 * (i - 1), 200 * i
        local points = { left, 0, right, 0, right, 100, left, 100 }
        sectors[i] = { points = points, floorHeight = floor, ceilingHeight = 300 }
    end
    return controller.new(engine.world.new({ sectors = sectors, start = { 100, 50, 0 } }))
end

function tests.testItLooksStraightDownAndRollsUnlessSheared()
    local function look(options, roll)
        local player = controller.new(engine.world.newGrid({ rows = { "@" } }), options)
        player.roll = roll
        player:turn(0, -9)
        player:setCamera()
        return { select(5, engine.graphics.getCamera()) }
    end
    local fov = math.pi / 2
    lu.assertAlmostEquals(look({}, 0.3), { -math.pi / 2, fov, 0.3, false }, 1e-6)
    lu.assertAlmostEquals(look({ shear = true }), { -0.6, fov, 0, true }, 1e-6)
    lu.assertAlmostEquals(look({ shear = true, maxPitch = 1 }), { -1, fov, 0, true }, 1e-6)
end

function tests.testAMistypedActionIsNamed()
    local world = engine.world.newGrid({ rows = { "@" } })
    lu.assertErrorMsgContains("'foward'", controller.new, world, { keys = { foward = { "i" } } })
end

function tests.testTheSamePathAtAnyFrameRate()
    local slow = steer(inField(), 1, 30, 1, 0, 0.5)
    local fast = steer(inField(), 1, 144, 1, 0, 0.5)
    lu.assertAlmostEquals(slow.yaw, 1.3, 1e-9)
    lu.assertAlmostEquals({ slow.x, slow.y, slow.yaw }, { fast.x, fast.y, fast.yaw }, 0.2)
end

function tests.testDiagonalsAreNoFaster()
    local straight, diagonal = steer(inField(), 1, 60, 1), steer(inField(), 1, 60, 1, 1)
    lu.assertAlmostEquals(straight.x - 32, 190 - 190 / 14, 0.01)
    lu.assertAlmostEquals(diagonal.y - 32, (straight.x - 32) / math.sqrt(2), 1e-6)
end

function tests.testClimbsLowStepsAndIsStoppedByHighOnes()
    local player = steer(onStairs(0, 24, 49), 4, 60, 1)
    lu.assertAlmostEquals({ player.x, player.z }, { 384, 24 }, 0.1)
    lu.assertNotNil(player.wall)
    player.noclip = true
    lu.assertEquals(steer(player, 0.5, 60, 1).z, 49)
end

function tests.testFallsOffALedge()
    local player = onStairs(200, 0)
    while player.onGround do
        steer(player, 1 / 64, 64, 1)
    end
    lu.assertAlmostEquals(steer(player, 15 / 64, 64, 0).z, 200 - 600 * 0.25 ^ 2, 1e-6)
    lu.assertEquals({ steer(player, 1, 60, 0).z, player.onGround }, { 0, true })
end

function tests.testRidesALiftBothWays()
    local player = onStairs(0)
    for frame = 1, 120 do
        local floor = 2 * (60 - math.abs(frame - 60))
        player.world:setSectorHeights(1, floor)
        lu.assertEquals(steer(player, 1 / 64, 64, 0).z, floor)
    end
end

function tests.testReadsGamepadsPastTheirDeadZone()
    local axes, joystick = { leftx = 0.1, lefty = -1, rightx = 0.6, righty = 0 }, engine.joystick
    local pad = { getGamepadAxis = function(_, name) return axes[name] end }
    pad.isGamepadDown = function() return false end
    engine.joystick = { getJoystickCount = function() return 1 end }
    engine.joystick.getJoysticks = function() return { pad } end
    local _, forward, left, turn = pcall(inField().readInput, inField())
    engine.joystick = joystick
    lu.assertAlmostEquals({ forward, left, turn }, { 1, 0, -0.5 }, 1e-9)
end

function tests.testKeepsABodyThatHasAPlace()
    local body, world = { x = 5, y = 6, yaw = 1 }, engine.world.newGrid({ rows = { "@" } })
    controller.new(world, { body = body }):turn(0, 9)
    lu.assertEquals(body, { x = 5, y = 6, z = 0, yaw = 1, pitch = math.pi / 2 })
    lu.assertErrorMsgContains("option 'sped'", controller.new, world, { sped = 1 })
end

return tests
