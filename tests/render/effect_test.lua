local lu = require("luaunit")
local support = require("tests.support")
local g, L = engine.graphics, engine.light

TestEffect = {}

function TestEffect.tearDown()
    g.reset()
    g.setLighting()
end

local function bytesAt(image, x, y)
    local channels = { image:getPixel(x, y) }
    for index, value in ipairs(channels) do
        channels[index] = math.floor(value * 255 + 0.5)
    end
    return channels
end

local function noise(width, height)
    math.randomseed(width, height)
    local canvas = g.newCanvas(width, height)
    canvas:mapPixel(function()
        return math.random(), math.random(), math.random(), 1
    end)
    return canvas
end

local function applied(canvas, effect)
    canvas:renderTo(g.applyEffect, effect)
    return canvas
end

local function assertEachPixel(image, expected, label)
    for y = 0, image:getHeight() - 1 do
        for x = 0, image:getWidth() - 1 do
            lu.assertEquals(bytesAt(image, x, y), expected(x, y), ("%s %d, %d"):format(label, x, y))
        end
    end
end

local function wall(distance, left, right)
    local corners = {
        { distance, left, -99 }, { distance, right, -99 },
        { distance, right, 99 }, { distance, left, 99 },
    }
    return engine.mesh.new(corners, { { 1, 2, 3, 4 } })
end

function TestEffect.testColourAndPlace()
    local before = noise(83, 71)
    local after = applied(noise(83, 71), function(p)
        return 1 - p.g, p.screenX / 255, (p.v * p.height - 0.5) / 255
    end)
    assertEachPixel(after, function(x, y)
        return { 255 - bytesAt(before, x, y)[2], x, y, 255 }
    end, "at")
end

function TestEffect.testTheImageIsThePictureBeforeAndClamps()
    local before, canvas = noise(150, 70), noise(150, 70)
    canvas:renderTo(function()
        g.applyEffect(function(p) return L.sample(p.image, 1 - p.u, p.v) end)
        g.applyEffect(function(p) return L.sample(p.image, p.u + 3 / 150, p.v - 2 / 70) end)
    end)
    assertEachPixel(canvas, function(x, y)
        return bytesAt(before, 149 - math.min(x + 3, 149), math.max(y - 2, 0))
    end, "at")
end

-- Each way of fetching texels against the sampler on one pixel, which plain numbers go through.
function TestEffect.testEveryWayOfSamplingAgrees()
    local maps = {
        shifted = function(x, y) return (x + 2.5) / 64, (y - 0.5) / 32 end,
        between = function(x, y) return (x + 0.25) / 64, (y + 0.5) / 32 end,
        enlarged = function(x, y) return x / 256 - 0.125, y / 128 + 0.875 end,
        halved = function(x, y) return x / 32, y / 16 end,
        shrunk = function(x, y) return x * 5 / 64, -y * 3 / 32 end,
        bent = function(x, y) return x / 64 + y / 512, y / 32 - x / 1024 end,
        turned = function(x, y) return y / 64, x / 32 end,
        striped = function(_, y) return 0.25, y / 32 end,
    }
    local image = noise(64, 32)
    for _, filter in ipairs({ "nearest", "linear" }) do
        for _, wrap in ipairs({ "repeat", "clamp", "mirroredrepeat" }) do
            image:setFilter(filter)
            image:setWrap(wrap)
            for name, map in pairs(maps) do
                local picture = applied(g.newCanvas(70, 35), function(p)
                    return L.sample(image, map(p.screenX, p.screenY))
                end)
                local wrong = 0
                picture:mapPixel(function(x, y, red, green, blue)
                    local color = L.sample(image, map(x, y))
                    wrong = wrong + (L.distance(color, { red, green, blue }) > 1e-6 and 1 or 0)
                    return red, green, blue
                end)
                lu.assertEquals(wrong, 0, ("%s, %s, %s"):format(name, filter, wrap))
            end
        end
    end
end

function TestEffect.testFilterAndWrap()
    local image = g.newImage(2, 1)
    image:setPixel(0, 0, 0, 0, 0, 1)
    image:setPixel(1, 0, 0.8, 0, 0, 1)
    local function reds(...)
        local found = {}
        for index, u in ipairs({ ... }) do
            found[index] = math.floor(L.sample(image, u, 0).r * 255 + 0.5)
        end
        return found
    end
    lu.assertEquals(reds(0.49, 1.25, -0.25), { 0, 0, 204 })
    image:setWrap("clamp")
    lu.assertEquals(reds(1.25, 1.75, -0.25), { 204, 204, 0 })
    image:setWrap("mirroredrepeat")
    lu.assertEquals(reds(1.25, 1.75, -0.75), { 204, 0, 204 })
    image:setFilter("linear")
    lu.assertEquals(reds(0.375, 0.5, 1), { 51, 102, 204 })
end

function TestEffect.testScissor()
    local before = noise(300, 70)
    for name, effect in pairs({
        own = function(p) return p.b, p.g, p.r end,
        sampled = function(p)
            local color = L.sample(p.image, p.u, p.v)
            return color.b, color.g, color.r
        end,
    }) do
        local canvas = noise(300, 70)
        g.setScissor(13, 5, 70, 61)
        applied(canvas, effect)
        g.setScissor()
        assertEachPixel(canvas, function(x, y)
            local bytes = bytesAt(before, x, y)
            if x >= 13 and x < 83 and y >= 5 and y < 66 then
                bytes[1], bytes[3] = bytes[3], bytes[1]
            end
            return bytes
        end, name)
    end
end

function TestEffect.testAlphaIsKeptOrGiven()
    local function after(effect)
        local canvas = g.newCanvas(2, 1)
        canvas:setPixel(0, 0, 1, 0, 0, 0.4)
        applied(canvas, effect)
        return { bytesAt(canvas, 0, 0), bytesAt(canvas, 1, 0) }
    end
    lu.assertEquals(after(function(p) return p.a - p.color end),
        { { 0, 255, 255, 102 }, { 0, 0, 0, 0 } })
    lu.assertEquals(after(function() return 1 end), { { 255, 255, 255, 102 }, { 0, 0, 0, 0 } })
    lu.assertEquals(after(function(p) return p.color, 1 end),
        { { 102, 0, 0, 255 }, { 0, 0, 0, 255 } })
end

function TestEffect.testDepthUnderEitherProjection()
    for _, orthographic in ipairs({ 0, 8 }) do
        local canvas = g.newCanvas(300, 20)
        canvas:renderTo(function()
            g.clear(0, 0, 0)
            g.setCamera({ orthographic = orthographic })
            wall(4, 0, 99):draw()
            g.applyEffect(function(p)
                return p.depth / 10, L.sampleDepth(p.image, 1 - p.u, p.v) / 20, 0
            end)
            wall(6, -99, 99):draw()
            lu.assertAlmostEquals(g.getDepth(299, 3), 6, 1e-5)
        end)
        lu.assertEquals(bytesAt(canvas, 5, 5), { 102, 255, 0, 255 })
        lu.assertAlmostEquals(canvas:getDepth(5, 5), 4, 1e-5)
        canvas:renderTo(g.clearDepth)
        lu.assertEquals(canvas:getDepth(5, 5), math.huge)
    end
end

function TestEffect.testACanvasOfDepthAlone()
    local depths = g.newCanvas(40, 40, { format = "depth32f" })
    depths:renderTo(function()
        g.clear(1, 1, 1)
        g.setCamera({})
        wall(4, 0, 99):draw()
        g.rectangle("fill", 0, 0, 9, 9)
        lu.assertErrorMsgContains("only depth", g.applyEffect, function() return 1 end)
    end)
    lu.assertEquals(bytesAt(depths, 5, 5), { 0, 0, 0, 0 })
    lu.assertAlmostEquals(L.sampleDepth(depths, 0.2, 0.5), 4, 1e-5)
    lu.assertEquals(L.sampleDepth(depths, 7, 0.5), math.huge)
    local function lit(u, distance)
        return L.sampleShadow(depths, u, 0.5, distance)
    end
    lu.assertEquals({ lit(0.2, 3), lit(0.2, 5), lit(0.5, 5), lit(0.8, 5) }, { 1, 0, 0.5, 1 })
    lu.assertEquals({ lit(-0.1, 5), lit(0.2, -1), lit(0 / 0, 5) }, { 1, 1, 1 })
    lu.assertErrorMsgContains("only depth", L.sample, depths, 0, 0)
    lu.assertErrorMsgContains("Canvas expected", L.sampleDepth, g.newImage(4, 4), 0, 0)
    lu.assertErrorMsgContains("3x3", L.sampleShadow, g.newCanvas(2, 9), 0, 0, 1)
    lu.assertErrorMsgContains("format", g.newCanvas, 4, 4, { format = "hdr" })
end

function TestEffect.testAFailedEffectLeavesThePicture()
    local canvas = noise(90, 70)
    lu.assertErrorMsgContains("no good", applied, canvas, function(p)
        error(p.image and "no good")
    end)
    lu.assertErrorMsgContains("use p.image", applied, canvas, function(p)
        return L.sample(canvas, p.u, p.v)
    end)
    lu.assertErrorMsgContains("cannot run another", applied, canvas, function()
        g.applyEffect(function() return 1 end)
    end)
    lu.assertTrue(canvas:encode() == noise(90, 70):encode())
end

function TestEffect.testOnTheScreenInEachFrame()
    lu.assertEquals(support.succeeds(support.runScript([[
        local g, L, frame = engine.graphics, engine.light, 0
        function engine.draw()
            frame = frame + 1
            g.rectangle("fill", frame, 0, 1, 1)
            if frame ~= 3 then
                g.applyEffect(function(p) return L.sample(p.image, 1 - p.u, 1 - p.v) end)
            end
            g.rectangle("fill", 0, 0, 1, 1)
            for y = 0, 199, 199 do
                for x = 0, 319 do
                    if g.getPixel(x, y) > 0.5 then print(x .. "," .. y) end
                end
            end
        end
    ]], "--frames", "4", "--size", "320x200")):gsub("\n", " "),
        "0,0 318,199 0,0 317,199 0,0 3,0 0,0 315,199 ")
end

function TestEffect.testAnyAllocationMayFail()
    lu.assertTrue(support.failEachAllocation(function()
        applied(g.newCanvas(8, 8), function(p)
            return L.sample(p.image, p.v, p.u) * L.sampleDepth(p.image, p.v, p.u)
        end)
    end) > 4)
end
