local lu = require("luaunit")
local room = require("tests.support.formula_support")
local support = require("tests.support")
local lighting = require("lib.lighting")
local g, L = engine.graphics, engine.light

TestLighting = {}

function TestLighting.tearDown()
    g.setCanvas()
    g.setLighting()
end

local function bytes(color)
    color = L.floor(L.clamp(L.vec(color)) * 255 + 0.5)
    return { color.r, color.g, color.b }
end

local function bytesAt(image, x, y)
    local red, green, blue = image:getPixel(x, y)
    return bytes({ red, green, blue })
end

local function difference(a, b)
    return math.max(math.abs(a[1] - b[1]), math.abs(a[2] - b[2]), math.abs(a[3] - b[3]))
end

local function middle(formula)
    return bytesAt(room.render(formula), 36, 30)
end

-- True near a step or a pole, where floats and doubles may fairly differ.
local function isSensitive(formula, pixel, expected)
    for _ = 1, 24 do
        local nudged = {}
        for _, name in ipairs(room.fields) do
            local value = pixel[name]
            local function nudge()
                return (math.random() - 0.5) * 2e-4
            end
            local offset = type(value) == "number" and nudge() or L.vec(nudge(), nudge(), nudge())
            nudged[name] = value + (1 + L.abs(value)) * offset
        end
        if difference(bytes(formula(nudged)), expected) > 0 then
            return true
        end
    end
    return false
end

-- Returns how many pixels agreed.
local function compareWithPlainLua(formula, pixels, label)
    local picture, agreed = room.render(formula), 0
    for _, pixel in ipairs(pixels) do
        local expected = bytes(formula(pixel))
        local seen = bytesAt(picture, pixel.screenX, pixel.screenY)
        if difference(seen, expected) <= 1 then
            agreed = agreed + 1
        elseif not isSensitive(formula, pixel, expected) then
            local place = ("%s at %d, %d"):format(label, pixel.screenX, pixel.screenY)
            lu.assertEquals(seen, expected, place)
        end
    end
    return agreed
end

function TestLighting.testRandomFormulasAgreeWithPlainLua()
    local pixels, agreed, count = room.pixels(), 0, 400
    for seed = 1, count do
        math.randomseed(seed)
        local source = room.randomFormula(math.random)
        agreed = agreed + compareWithPlainLua(assert(load(source))(), pixels, source)
    end
    lu.assertTrue(#pixels > 50 and agreed > 0.99 * count * #pixels)
end

function TestLighting.testLibraryAgreesWithPlainLuaAndEachLookDiffers()
    local pixels, pictures = room.pixels(), {}
    local lamp = { position = { 1, 1, 1 }, color = { 2, 1, 0.5 } }
    for _, look in ipairs(lighting.looks) do
        local formula = look.make({ reach = 9, lights = { lamp } })
        lu.assertTrue(compareWithPlainLua(formula, pixels, look.name) > 0.9 * #pixels, look.name)
        local picture = room.render(formula):encode()
        lu.assertNil(pictures[picture], look.name)
        pictures[picture] = look.name
    end
end

function TestLighting.testFunctionsAreAccurate()
    local cases = {
        { L.sin, -200, 200 }, { L.cos, -200, 200 }, { L.exp, -12, 0 }, { L.log, 0.001, 900 },
        { function(x) return x ^ 2.2 end, 0, 1 }, { function(x) return 0.5 ^ x end, 0, 20 },
        { L.atan, -9, 9 }, { L.tan, -1.3, 1.3 }, { L.asin, -1, 1 }, { L.acos, -1, 1 },
        { function(x) return L.atan(L.sin(x), L.cos(x)) end, -3.1, 3.1 },
        { function(x) return L.atan(0, x - 1) + L.atan(x - 1, 0) end, 0, 4.5 },
        { L.round, -4.5, 4.5 }, { L.ceil, -4.5, 4.5 }, { L.sign, -4.5, 4.5 },
    }
    for index, case in ipairs(cases) do
        local step, exact = math.floor((case[3] - case[2]) / room.width * 1024) / 1024, {}
        for x = 0, room.width - 1 do
            exact[x + 1] = case[1](case[2] + x * step)
        end
        local picture = room.render(function(p)
            return L.abs(case[1](case[2] + p.screenX * step) - L.lookup(exact, p.screenX + 1)) * 1e3
        end)
        for x = 0, room.width - 1 do
            lu.assertEquals(bytesAt(picture, x, 5)[1], 0, ("case %d, column %d"):format(index, x))
        end
    end
end

function TestLighting.testPlainNumbers()
    lu.assertEquals({ L.clamp(5, 0, 2), L.clamp(-1), L.min(3, 2, 1), L.max(1, 4) }, { 2, 0, 1, 4 })
    lu.assertEquals({ L.mix(2, 4, 0.25), L.step(1, 1), L.step(1, 0.9) }, { 2.5, 1, 0 })
    lu.assertEquals({ L.smoothstep(0, 4, 1), L.fract(-0.25), L.equal(2, 2) }, { 0.15625, 0.75, 1 })
    lu.assertEquals({ L.select(0, 1, 2), L.select(0.1, 1, 2), L.select(false, 1, 2) }, { 2, 1, 2 })
    lu.assertEquals({ L.length(3, 4), L.dot({ 1, 2, 3 }, { 4, 5, 6 }) }, { 5, 32 })
    lu.assertEquals({ L.lookup({ 5, 6 }, 9), L.lookup({ 5, 6 }, 0 / 0) }, { 6, 5 })
    lu.assertEquals({ L.round(-1.5), L.ceil(1.2), L.sign(-3), L.sign(0) }, { -1, 2, -1, 0 })
    lu.assertEquals({ L.atan(2), L.atan(-1, -2) }, { math.atan(2), math.atan(-1, -2) })
    for _, name in ipairs({ "tan", "asin", "acos" }) do
        lu.assertAlmostEquals(L[name](-0.3), math[name](-0.3), 1e-15)
    end
    lu.assertEquals(tostring(L.reflect({ 1, 2, -3 }, { 0, 0, 1 })), "vec(1.0, 2.0, 3.0)")
    lu.assertEquals(L.gradient({ 0, 10, 30 }, 0.75), 20)
    lu.assertEquals(tostring(L.cross({ 1, 0, 0 }, { 0, 1, 0 })), "vec(0.0, 0.0, 1.0)")
    lu.assertEquals(tostring(L.normalize(0, 0, 0)), "vec(0.0, 0.0, 0.0)")
end

function TestLighting.testScaledColourIsWithinOneStepAtAnyBrightness()
    local pixels = room.pixels()
    for _, gain in ipairs({ 0.01, 0.2, 0.7, 3, 400 }) do
        lu.assertEquals(#pixels, compareWithPlainLua(function(p)
            return p.color * p.depth * gain
        end, pixels, "gain " .. gain))
    end
end

function TestLighting.testDefaultFormulaGivesTheDefaultPixels()
    local spelledOut = room.render(function(p)
        return p.light * p.color
    end)
    lu.assertTrue(spelledOut:encode() == room.render(nil):encode())
end

function TestLighting.testDivisionByZeroAndNan()
    lu.assertEquals(middle(function(p)
        local zero = p.depth - p.depth
        return 1 / zero, -1 / zero, zero / zero
    end), { 255, 0, 0 })
    lu.assertEquals(middle(function(p)
        return p.color / (p.depth - p.depth)
    end)[1], 255)
    lu.assertEquals(middle(function(p)
        return L.clamp(L.sqrt(-p.depth), 0.2, 1), (-p.light) ^ (p.value * 4), (-p.light) ^ p.value
    end), { 51, 163, 0 })
end

function TestLighting.testTextureCoordinatesAndImages()
    local image = g.newImage(2, 2)
    image:setPixel(1, 0, 1, 0, 0, 1)
    image:setPixel(0, 1, 0, 1, 0, 1)
    local picture = room.render(function(p)
        local color, alpha = L.sample(image, p.screenX / 2 - 7, p.screenY / 2)
        return color + L.vec(0, 0, 1 - alpha)
    end)
    lu.assertEquals(bytesAt(picture, 3, 4), { 255, 0, 0 })
    lu.assertEquals(bytesAt(picture, 2, 5), { 0, 255, 0 })
    lu.assertEquals(bytesAt(picture, 2, 4), { 0, 0, 255 })
    -- The room's texture has its column in red and its row in green.
    local found = room.render(function(p)
        return (L.floor(L.fract({ p.u, p.v, 0 }) * 8) + 1) / 8
    end)
    local unlit = room.render(function(p) return p.color end)
    for _, at in ipairs({ { 36, 30 }, { 10, 25 }, { 50, 75 } }) do
        local seen, expected = bytesAt(found, at[1], at[2]), bytesAt(unlit, at[1], at[2])
        lu.assertEquals({ seen[1], seen[2] }, { expected[1], expected[2] })
    end
end

function TestLighting.testAnImageIsSampledAsItWasAtTheDraw()
    local image = g.newImage(1, 1)
    image:setPixel(0, 0, 1, 0, 0, 1)
    local picture = room.render(function(p)
        return L.sample(image, p.x, p.y)
    end, function(formula)
        room.draw(formula)
        image:setPixel(0, 0, 0, 1, 0, 1)
        image:release()
    end)
    lu.assertEquals(bytesAt(picture, 9, 9), { 255, 0, 0 })
end

function TestLighting.testFormulaChangesBetweenDraws()
    local grey = 0
    local function formula()
        return grey
    end
    local picture = room.render(formula, function()
        for half = 0, 1 do
            grey = 0.2 + half * 0.6
            g.setScissor(half * 35, 0, 35, room.height)
            room.draw(formula)
        end
        g.setScissor()
    end)
    lu.assertEquals(bytesAt(picture, 34, 9), { 51, 51, 51 })
    lu.assertEquals(bytesAt(picture, 35, 9), { 204, 204, 204 })
    lu.assertEquals(bytesAt(picture, 70, 9), { 0, 0, 0 })
end

function TestLighting.testMeshesAndTranslucentBillboardsAreLit()
    local corners = { { 4, 3, -9 }, { 4, -3, -9 }, { 4, -3, 9 }, { 4, 3, 9 } }
    local quad = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    local glass = g.newImage(1, 1)
    glass:setPixel(0, 0, 1, 1, 1, 0.5)
    for _, orthographic in ipairs({ 0, 8 }) do
        local picture = room.render(nil, function()
            g.setCamera({ position = { 0, 0, 0 }, orthographic = orthographic })
            g.setLighting(function(p)
                return p.value, p.x / 5, p.y / 8 + 0.5
            end)
            quad:draw(nil, { value = 0.2 })
            g.billboard(glass, 2, 0, -0.5, 1, 1, nil, nil, 1, 1)
        end)
        lu.assertEquals(bytesAt(picture, 17, 9), { 51, 204, 193 })
        lu.assertTrue(difference(bytesAt(picture, 36, 40), { 153, 153, 126 }) <= 1)
    end
end

function TestLighting.testAFormulaMayGiveAlpha()
    local corners = { { 4, 9, -9 }, { 4, -9, -9 }, { 4, -9, 9 }, { 4, 9, 9 } }
    local quad = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    local function overBlue(tintAlpha, formula)
        return bytesAt(room.render(nil, function()
            g.clear(0, 0, 1)
            g.setCamera({})
            g.setLighting(formula)
            g.setColor(1, 0, 0, tintAlpha)
            quad:draw()
            g.setColor(1, 1, 1)
        end), 10, 20)
    end
    lu.assertEquals(overBlue(1, function(p) return p.color, p.screenX / 50 end), { 51, 0, 204 })
    lu.assertEquals(overBlue(0.5, function() return 0, 1, 0, 0.4 end), { 0, 51, 204 })
    lu.assertEquals(overBlue(1, function(p) return p.color * p.light, 0 end), { 0, 0, 255 })
    local clear = g.newImage(1, 1)
    lu.assertEquals(overBlue(1, function(p) return L.sample(clear, p.y, p.z) end), { 0, 0, 0 })
end

function TestLighting.testLitPixelsAreLaidDownInTheBlendMode()
    for mode, expected in pairs({ add = { 153, 128, 102 }, multiply = { 71, 61, 51 } }) do
        local picture = room.render(nil, function()
            g.clear(0.4, 0.4, 0.4)
            g.setBlendMode(mode)
            room.draw(function() return 0.4, 0.2, 0, 0.5 end)
            g.setBlendMode("alpha")
        end)
        lu.assertTrue(difference(bytesAt(picture, 36, 30), expected) <= 1, mode)
    end
end

function TestLighting.testManyLiveValues()
    lu.assertEquals(middle(function(p)
        local terms, sum = {}, 0
        for index = 1, 900 do
            terms[index] = L.step(index, p.screenX * 10 + p.screenY)
        end
        for _, term in ipairs(terms) do
            sum = sum + term
        end
        return sum / 510
    end), { 195, 195, 195 })
end

function TestLighting.testTracingAllocatesNothing()
    local cycle = lighting.cycle({ reach = 9 })
    local dot = g.newImage(1, 1)
    local function round()
        for _ = 0, #lighting.looks do
            cycle:next()
            cycle:apply(1)
            g.billboard(dot, 5, 0, 0)
        end
    end
    collectgarbage("stop")
    round()
    round()
    local before = collectgarbage("count")
    round()
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

function TestLighting.testCycle()
    local function classic(p) return p.color end
    local cycle = lighting.cycle({ formulas = { { name = "classic", formula = classic } } })
    cycle:apply()
    lu.assertIs(g.getLighting(), classic)
    lighting.add("mod", function() return classic end)
    cycle:next(-1)
    local name = cycle.name
    table.remove(lighting.looks)
    lu.assertEquals(name, "mod")
    cycle:select("fog")
    lu.assertEquals(cycle.index, 3)
    lu.assertErrorMsgContains("no lighting called 'fgo'", cycle.select, cycle, "fgo")
end

function TestLighting.testPixelsAreTheSameOnAnyThreadsAndInstructionSet()
    local source = support.read("tests/support/formula_support.lua"):gsub("return room%s*$", "")
    source = source .. [[
        room.width, room.height = 291, 173
        local function show(formula)
            local hash, bytes = 0, room.render(formula):encode()
            for at = 1, #bytes - 7, 8 do hash = hash * 1000003 + string.unpack("i8", bytes, at) end
            print(hash)
        end
        for seed = 1, 60 do
            math.randomseed(seed)
            show(load(room.randomFormula(math.random))())
        end
        show(require("lights.night").formula)
    ]]
    source = 'require("lights.night").update(1) ' .. source
    local expected = support.succeeds(support.runScript(source, "--threads", "1"))
    lu.assertEquals(support.succeeds(support.runScript(source, "--threads", "7")), expected)
    for _, isa in ipairs({ "sse2", "avx2" }) do
        if support.runScript("", "--isa", isa).status == 0 then
            local seen = support.succeeds(support.runScript(source, "--isa", isa))
            lu.assertEquals(seen, expected, isa)
        end
    end
end

function TestLighting.testAnyAllocationMayFail()
    local canvas = g.newCanvas(8, 8)
    local function formula(p)
        return L.gradient({ { 1, 0, 0 }, { 0, 1, 0 } }, p.depth) * p.color
    end
    lu.assertTrue(support.failEachAllocation(function()
        canvas:renderTo(room.draw, function(p) return formula(p) end)
    end) > 4)
end

function TestLighting.testVariablesAreReadInEachFrame()
    lu.assertEquals(support.succeeds(support.runScript([[
        local g, grey = engine.graphics, 0
        local world = engine.world.new({ { 9, -9, 9, 9 }, floorHeight = -9 })
        g.setLighting(function() return grey end)
        function engine.draw()
            grey = grey + 0.2
            world:draw()
            print(math.floor(g.getPixel(4, 4) * 255 + 0.5))
        end
    ]], "--frames", "3", "--size", "8x8")), "51\n102\n153\n")
end
