local lu = require("luaunit")
local camera = require("lib.camera")
local support = require("tests.support")
local L = engine.light

TestCameraLibrary = {}

local function assertPose(expected, ...)
    local pose = { table.unpack({ ... }, 1, #expected) }
    pose[4] = camera.turn(expected[4], pose[4], 1)
    lu.assertAlmostEquals(pose, expected, 1e-3)
end

local function placeAt(path, time)
    local x, y, z = path:at(time)
    return L.vec(x, y, z)
end

function TestCameraLibrary.testSpeedIsEvenAndTheViewNeverJumps()
    for seed = 1, 20 do
        math.randomseed(seed)
        local options = { speed = 50, loop = seed % 2 == 0 }
        for index = 1, 7 do
            local angle = (index + 0.8 * math.random()) * 2 * math.pi / 7
            local radius = math.random(200, 260)
            options[index] = { radius * math.cos(angle), radius * math.sin(angle), math.random(40) }
            local kind = math.random(3)
            options[index].yaw = kind == 1 and math.random() * 20 or nil
            options[index].target = kind == 2 and { 0, 0, 0 } or nil
        end
        local path, step = camera.path(options), 0.02
        lu.assertAlmostEquals(path.duration, path.length / 50, 1e-9)
        for time = 0, path.duration + (options.loop and 1 or -step), step do
            local moved = L.distance(placeAt(path, time), placeAt(path, time + step))
            lu.assertAlmostEquals(moved, 1, 0.03)
            local from, to = select(4, path:at(time)), select(4, path:at(time + step))
            lu.assertAlmostEquals(camera.turn(from, to, 1), from, 0.15)
        end
    end
end

function TestCameraLibrary.testKeysAreMetAtTheirTimes()
    local path = camera.path({
        { 0, 0, 0, yaw = 1, time = 0 },
        { 10, 0, 0, target = { 10, 5, 5 }, time = 1 },
        { 10, 90, 0, yaw = 2, pitch = -0.5, time = 1.5 },
    })
    assertPose({ 0, 0, 0, 1, 0 }, path:at(-3))
    assertPose({ 10, 0, 0, math.pi / 2, math.pi / 4 }, path:at(1))
    assertPose({ 10, 90, 0, 2, -0.5 }, path:at(99))
end

function TestCameraLibrary.testTurnsTheShortestWayEvenOnTheSpot()
    local path = camera.path({ { 1, 2, 3, yaw = 3 }, { 1, 2, 3, yaw = -3 } })
    assertPose({ 1, 2, 3, math.pi, 0 }, path:at(path.duration / 2))
    assertPose({ 1, 2, 3, 0, 0 }, camera.path({ { 1, 2, 3 } }):at(5))
end

function TestCameraLibrary.testEasingAndLookingAlong()
    local path = camera.path({ { 0, 0, 0 }, { 0, 100, 0 }, duration = 4, ease = "smooth", fov = 1 })
    path:apply(1)
    assertPose({ 0, 15.625, 0, math.pi / 2, 0, 1, 0, false }, engine.graphics.getCamera())
    for name, ease in pairs(camera.ease) do
        lu.assertEquals({ ease(0), ease(1) }, { 0, 1 }, name)
    end
end

function TestCameraLibrary.testARecordedWalkPlaysBackFromItsSource()
    local function walk(time)
        local angle = math.min(time, 3)
        return 100 * math.cos(angle), 100 * math.sin(angle), 40, time * 2 % (2 * math.pi), 0.1
    end
    local recorder = camera.recorder()
    for frame = 0, 245 do
        recorder:update(1 / 60, walk(frame / 60))
    end
    local path = camera.path(assert(load(recorder:getPath():serialize()))())
    lu.assertAlmostEquals(path.duration, 245 / 60, 1e-6)
    for _, time in ipairs({ 0, 0.5, 1.23, 2.5, 3.5 }) do
        local x, y, z, yaw = walk(time)
        lu.assertTrue(L.distance(placeAt(path, time), { x, y, z }) < 0.5)
        lu.assertAlmostEquals(camera.turn(yaw, select(4, path:at(time)), 1), yaw, 0.01)
    end
end

function TestCameraLibrary.testASavedPathIsDataAndNotCode()
    local path = camera.path({ { 1e-7, -2, 3, target = { 4, 5, 6 } }, { 9, 9, 9 }, loop = true })
    local loaded = camera.load(support.tempFile("walk.lua", path:serialize()))
    lu.assertEquals(loaded:serialize(), path:serialize())
    local code = support.tempFile("walk.lua", "local x = 1 return { { x, 2, 3 } }")
    lu.assertErrorMsgContains("walk.lua:1: expected", camera.load, code)
end

function TestCameraLibrary.testAPathRollsAndLooksStraightDown()
    local down = -math.pi / 2
    local path = camera.path({
        { 0, 0, 9, yaw = 1 },
        { 0, 0, 9, yaw = 1, pitch = down },
        { 0, 0, 9, yaw = 1, pitch = down, roll = 2 * math.pi },
        fov = 1,
    })
    lu.assertAlmostEquals(path.duration, 5, 1e-9)
    path = camera.path(assert(load(path:serialize()))())
    assertPose({ 0, 0, 9, 1, down, 1, math.pi }, camera.shake():offset(path:at(3)))
    lu.assertAlmostEquals(select(5, path:at(1.5)), down, 1e-6)
    path:apply(2)
    lu.assertAlmostEquals(select(7, engine.graphics.getCamera()), select(7, path:at(2)), 1e-6)
    local shaft = camera.path({ { 0, 0, 9, yaw = 1 }, { 0, 0, 5, yaw = 1 }, { 0, 0, 0 } })
    assertPose({ 0, 0, 0, 1, down }, shaft:at(shaft.duration))
end

function TestCameraLibrary.testARecordedRollRunsOnWhereTheAngleWraps()
    local recorder = camera.recorder()
    for frame = 0, 120 do
        recorder:update(1 / 60, frame, 0, 0, 0, 0, nil, frame / 15 % (2 * math.pi))
    end
    lu.assertAlmostEquals(select(7, recorder:getPath():at(1.6)), 6.4, 0.01)
end

function TestCameraLibrary.testAWalkOfFormatOneOpensWhole()
    local saved = [[
return {
    { 220, 220, 40, yaw = 0, pitch = 0, time = 0 },
    { 230.5, 221, 40, yaw = 0.25, pitch = 0.1, time = 0.2 },
    { 241, 224, 42, yaw = 0.5, pitch = -0.05, time = 0.4 },
    speed = 100,
}
]]
    local path = camera.load(support.tempFile("walk.lua", saved))
    lu.assertEquals(path:serialize(), saved)
    assertPose({ 230.5, 221, 40, 0.25, 0.1 }, path:at(0.2))
end

function TestCameraLibrary.testASavedPathKeepsAnEaseThatIsAFunction()
    local path = camera.path({ { 0, 0, 0 }, { 100, 0, 0 }, ease = function(t) return t ^ 3 end })
    local loaded = camera.load(support.tempFile("walk.lua", path:serialize()))
    assertPose({ 2.7, 0, 0, 0 }, loaded:at(0.3))
    assertPose({ 100, 0, 0, 0 }, loaded:at(1))
end

function TestCameraLibrary.testOrbitLooksAtItsCenter()
    assertPose({ 1, 2 + 3 ^ 0.5, 4, -math.pi / 2, -math.pi / 6 },
        camera.orbit({ 1, 2, 3 }, 2, math.pi / 2, math.pi / 6))
end

function TestCameraLibrary.testFollowingIsTheSameAtAnyFrameRate()
    for _, rate in ipairs({ 30, 144 }) do
        local follower, x = camera.follow({ distance = 10, height = 0, lag = 1 }), nil
        assertPose({ -10, 0, 0, 0, 0 }, follower:update(0, 0, 0, 0, 0))
        for _ = 1, rate do
            x = follower:update(1 / rate, 100, 0, 0, 0)
        end
        lu.assertAlmostEquals(x, 90 - 100 * math.exp(-1), 1e-9)
    end
end

function TestCameraLibrary.testShakeDiesAway()
    local shake = camera.shake({ angle = 0.1, duration = 1 })
    shake:add()
    shake:update(0.1)
    local swing = math.abs(select(4, shake:offset(0, 0, 0, 0, 0)))
    lu.assertTrue(swing > 0 and swing <= 0.1)
    shake:update(1)
    lu.assertEquals({ shake:offset(1, 2, 3, 4, 5) }, { 1, 2, 3, 4, 5 })
end

function TestCameraLibrary.testBadPathsNameTheirFault()
    lu.assertErrorMsgContains("at least one key", camera.path, {})
    lu.assertErrorMsgContains("key 2", camera.path, { { 0, 0, 0 }, { 0, 0 } })
    lu.assertErrorMsgContains("'taget'", camera.path, { { 0, 0, 0, taget = { 1, 1, 1 } } })
    local key = { 0, 0, 0, time = 1 }
    lu.assertErrorMsgContains("later", camera.path, { key, key })
    lu.assertErrorMsgContains("ease", camera.path, { { 0, 0, 0 }, ease = "wobbly" })
    lu.assertErrorMsgContains("speed", camera.path, { { 0, 0, 0 }, speed = 0 })
    lu.assertErrorMsgContains("'sped'", camera.path, { { 0, 0, 0 }, sped = 9 })
    lu.assertErrorMsgContains("'distanse'", camera.follow, { distanse = 9 })
    lu.assertErrorMsgContains("'angel'", camera.shake, { angel = 9 })
end
