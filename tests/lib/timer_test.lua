local lu = require("luaunit")
local fixedStep = require("lib.timer").fixedStep
local newTimer = require("lib.timer").new

local tests = {}

function tests.testTimersFireOnTheirFrameWithoutDrift()
    local timer, frame, fired, ticks = newTimer(), 0, {}, 0
    timer:after(1, function() fired[#fired + 1] = frame end)
    timer:every(0.004, function() ticks = ticks + 1 end)
    timer:every(2, function()
        fired[#fired + 1] = frame
        return frame < 200
    end)
    while frame < 600 do
        frame = frame + 1
        timer:update(1 / 60)
    end
    lu.assertEquals({ fired, ticks, #timer.jobs }, { { 60, 120, 240 }, 2500, 1 })
end

function tests.testCallbacksMayAddCancelAndClear()
    local timer, log, second = newTimer(), {}, nil
    timer:after(0, function()
        timer:cancel(second)
        timer:after(0, function() log[#log + 1] = "added" end)
    end)
    second = timer:after(0, function() log[#log + 1] = "cancelled" end)
    timer:update(1)
    lu.assertEquals(log, {})
    timer:every(0.1, function()
        log[#log + 1] = "once"
        timer:clear()
    end)
    timer:update(1)
    lu.assertEquals({ log, timer.jobs }, { { "added", "once" }, {} })
end

function tests.testATweenEasesAndEndsExactly()
    local timer, door, ends = newTimer(), { x = 10, y = 0.1 }, 0
    timer:tween(2, door, { x = 50, y = 0.3 }, "start", function() ends = ends + 1 end)
    timer:update(1)
    lu.assertEquals(door.x, 20)
    timer:update(5)
    timer:update(5)
    lu.assertEquals({ door, ends }, { { x = 50, y = 0.3 }, 1 })
end

function tests.testFixedStepsAreTheSameAtAnyFrameRate()
    for _, rate in ipairs({ 7, 60, 144 }) do
        local steps = 0
        local update = fixedStep(1 / 120, function() steps = steps + 1 end)
        for _ = 1, 3 * rate do
            update(1 / rate)
        end
        lu.assertAlmostEquals(update(1 / 480), 0.25, 1e-6)
        lu.assertEquals(steps, 360)
    end
end

function tests.testBadArgumentsAreNamed()
    local timer = newTimer()
    lu.assertErrorMsgContains("above 0", timer.every, timer, 0, print)
    lu.assertErrorMsgContains("seconds", timer.after, timer, 0 / 0, print)
    lu.assertErrorMsgContains("'x' and its goal", timer.tween, timer, 1, {}, { x = 1 })
    lu.assertErrorMsgContains("easing 'wobble'", timer.tween, timer, 1, {}, {}, "wobble")
    lu.assertErrorMsgContains("above 0", fixedStep, 0, print)
end

return tests
