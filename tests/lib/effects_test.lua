local lu = require("luaunit")
local effects = require("lib.effects")
local support = require("tests.support")
local g = engine.graphics

TestEffects = {}

function TestEffects.tearDown()
    g.reset()
end

local function drawn(draw, effect, options)
    local canvas = g.newCanvas(160, 120)
    canvas:renderTo(function()
        g.clear(0, 0, 0)
        draw()
        effect(options)
    end)
    return canvas
end

local function red(image, x, y)
    return math.floor(image:getPixel(x, y) * 255 + 0.5)
end

local function grey()
    g.clear(0.5, 0.5, 0.5)
end

function TestEffects.testCrtHasARimLinesAndStripes()
    local plain = { scanlines = 0, mask = 0, vignette = 0 }
    local picture = drawn(grey, effects.crt, plain)
    lu.assertEquals(red(picture, 0, 0), 0)
    lu.assertEquals({ red(picture, 80, 60), red(picture, 80, 3) }, { 128, 128 })
    picture = drawn(grey, effects.crt, { mask = 0, lines = 30 })
    lu.assertTrue(red(picture, 80, 61) > red(picture, 80, 60) + 15)
    picture = drawn(grey, effects.crt, { scanlines = 0 })
    lu.assertEquals({ red(picture, 81, 60), red(picture, 82, 60) }, { 154, 115 })
end

function TestEffects.testPaletteMixesOnlyItsColoursAndFollowsChanges()
    local colors = { { 0, 0, 0 }, { 1, 1, 1 } }
    local function count()
        local counts = {}
        drawn(grey, effects.palette, { colors = colors, dither = 1 }):mapPixel(function(_, _, r)
            counts[r] = (counts[r] or 0) + 1
            return r, r, r
        end, 0, 0, 4, 4)
        return counts
    end
    lu.assertEquals(count(), { [0] = 8, [1] = 8 })
    colors[2][1] = 0
    lu.assertEquals(count(), { [0] = 16 })
    for index = 1, 256 do
        colors[index] = { (index - 1) / 255, (index * 37 % 256) / 255, (index * 91 % 256) / 255 }
    end
    local picture = drawn(function() g.clear(colors[200]) end, effects.palette,
        { colors = colors, dither = 0 })
    lu.assertEquals(red(picture, 9, 9), 199)
end

function TestEffects.testBloomSpreadsWhatIsBrightAlone()
    local function squares()
        g.rectangle("fill", 28, 48, 16, 16)
        g.setColor(0.6, 0.6, 0.6)
        g.rectangle("fill", 120, 48, 16, 16)
        g.setColor(1, 1, 1)
    end
    local picture = drawn(squares, effects.bloom, { radius = 0.1 })
    lu.assertTrue(red(picture, 45, 56) > red(picture, 52, 56) and red(picture, 52, 56) > 5)
    lu.assertEquals({ red(picture, 138, 56), red(picture, 128, 56) }, { 0, 153 })
    lu.assertEquals(picture:getFilter(), "nearest")
end

function TestEffects.testOutlinesFollowJumpsInDepthAndNotSlopes()
    local floor = engine.mesh.new({ { 0, -9, -1 }, { 9, -9, -1 }, { 9, 9, -1 }, { 0, 9, -1 } },
        { { 1, 2, 3, 4 } })
    local panel = engine.mesh.new({ { 2, 0, -1 }, { 2, 1, -1 }, { 2, 1, 1 }, { 2, 0, 1 } },
        { { 1, 2, 3, 4 } })
    local picture = drawn(function()
        g.setCamera({})
        g.setColor(0, 1, 0)
        floor:draw()
        panel:draw()
    end, effects.outline, { color = { 1, 0, 0 } })
    for _, y in ipairs({ 30, 80 }) do
        local inked = {}
        for x = 0, 159 do
            inked[#inked + 1] = red(picture, x, y) > 0 and x or nil
        end
        lu.assertEquals(inked, { 40, 79 })
    end
end

function TestEffects.testSmoothingSlopesAStepAndLeavesAStraightEdge()
    local picture = drawn(function()
        g.rectangle("fill", 0, 60, 160, 60)
        g.rectangle("fill", 80, 59, 80, 1)
    end, effects.smooth)
    lu.assertEquals({ red(picture, 20, 59), red(picture, 20, 60) }, { 0, 255 })
    for x = 78, 81 do
        lu.assertTrue(red(picture, x, 59) > red(picture, x - 1, 59), x)
    end
end

function TestEffects.testBadOptionsAreNamed()
    lu.assertErrorMsgContains("unknown crt option 'curve'", effects.crt, { curve = 1 })
    lu.assertErrorMsgContains("radius must be a number", effects.bloom, { radius = "far" })
    lu.assertErrorMsgContains("1 to 256", effects.palette, { colors = {} })
    lu.assertErrorMsgContains("colour 1", effects.palette, { colors = { 1, 0, 0 } })
end

function TestEffects.testAnySizeOfTarget()
    for _, size in ipairs({ { 1, 1 }, { 3, 300 }, { 301, 2 } }) do
        local canvas = g.newCanvas(size[1], size[2])
        for _, effect in pairs(effects) do
            canvas:renderTo(grey)
            canvas:renderTo(effect)
            lu.assertEquals(select(4, canvas:getPixel(0, 0)), 1)
        end
    end
end

function TestEffects.testASteadyFrameAllocatesNothing()
    lu.assertEquals(support.succeeds(support.runScript([[
        local effects, frame = require("lib.effects"), 0
        collectgarbage("stop")
        function engine.draw()
            frame = frame + 1
            engine.testing.failAfter(1000)
            for _, effect in pairs(effects) do effect() end
            engine.graphics.getPixel(0, 0)
            local left = engine.testing.failAfter(0)
            if frame == 5 then print(1000 - left) end
        end
    ]], "--trusted", "--threads", "1", "--frames", "5", "--size", "320x200")), "0\n")
end
