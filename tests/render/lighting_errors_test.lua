local lu = require("luaunit")
local room = require("tests.support.formula_support")
local support = require("tests.support")
local g, L = engine.graphics, engine.light

TestLightingErrors = {}

function TestLightingErrors.tearDown()
    g.setCanvas()
    g.setLighting()
end

-- The body is on line 3.
local function formula(body)
    local source = "local g, L, count = engine.graphics, engine.light, 0\n"
        .. "return function(p)\n%s\nend"
    return assert(load(source:format(body), "=mod.lua"))()
end

local function assertRefused(body, line, words)
    local accepted, message = pcall(g.setLighting, formula(body))
    lu.assertFalse(accepted, body)
    lu.assertStrContains(message, ("mod.lua:%d:"):format(line))
    lu.assertStrContains(message, words)
end

function TestLightingErrors.testComparisonsNameWhatToUse()
    assertRefused("if p.depth < 5 then return 1 end return 0", 3, "step, select")
    assertRefused("return 1 >= p.x and 1 or 0", 3, "step, select")
    assertRefused("return math.min(p.depth, 1)", 3, "min or max")
    assertRefused("return math.sqrt(p.depth)", 3, "engine.light")
    assertRefused("return math.floor(p.depth)", 3, "engine.light")
end

function TestLightingErrors.testEqualityIsCaught()
    for _, test in ipairs({
        "p.light == 1", "p.light ~= 0", "p.value == 10", "p.normal.z == -1", "p.x == p.y",
        "p.screenY % 2 == 0", "L.step(0.9, p.light) == 1", "p.depth == 37.25", "p.value == 1000",
        "p.value * 2 == count + 77", "p.light == 1 and math.random() < 2",
        "(function(a, b) return a == b end)(41, p.x)",
        "coroutine.wrap(function() return p.x == 3 end)()",
    }) do
        assertRefused(("if %s then return 1 end return 0"):format(test), 3, "equal and select")
    end
    assertRefused("return ({ [10] = 1 })[p.value] or 0", 3, "lookup")
    assertRefused("return p.color[p.value] or 0", 3, "lookup")
    assertRefused("local seen = {} seen[p.value] = 1 return 1", 3, "key")
    for _, call in ipairs({
        "tonumber(p.x)", "tostring(p.x)", "rawget({}, p.x)", "rawequal(p.x, 1)", "math.type(p.x)",
        "math.tointeger(p.x)", "('%s'):format(p.x)", "tonumber(L.abs(p.x))",
    }) do
        assertRefused(("return %s and 1 or 0"):format(call), 3, "cannot take")
    end
end

function TestLightingErrors.testTestsThatPlainLuaAnswersAlikeAreAccepted()
    local picture = room.render(formula([[
        local depth, none = p.depth, nil
        local same = depth ~= nil and depth ~= "far" and depth ~= none and depth ~= false
        return same and type(depth) == "number" and p.color ~= 1 and count == 0 and 1 or 0]]))
    lu.assertEquals(picture:getPixel(9, 9), 1)
end

-- The comparison is reached only in the third frame.
function TestLightingErrors.testEqualityIsCaughtInAUsersGameWheneverItIsReached()
    for _, use in ipairs({
        "g.setLighting(formula) mesh:draw()", "g.applyEffect(formula)",
        "mesh:draw(nil, { deform = formula })",
    }) do
        for _, test in ipairs({ "p.u == 10", "list[p.u]" }) do
            local folder = support.tempFolder({ ["main.lua"] = ([[
                local g, frame, list = engine.graphics, 0, {}
                local mesh = engine.mesh.load("models/cube.off")
                local function formula(p)
                    if frame == 3 and %s then return 1, 0, 0 end
                    return 0, 0, 1
                end
                function engine.draw() frame = frame + 1 %s print(frame) end
            ]]):format(test, use) })
            local result = support.run("--headless --frames 4 main.lua", { directory = folder })
            support.fails(result, "main.lua:4:", "differs from pixel to pixel")
            lu.assertEquals(result.stdout, "1\n2\n")
        end
    end
end

function TestLightingErrors.testFormulasThatVaryAreAccepted()
    for _, body in ipairs({
        "return p.color * p.light * math.random()",
        "if math.random(2) == 1 then return p.light end return p.depth",
        "count = count + 1 return p.light * (count % 2)",
        "count = count + 1 return p.light * (count % 3)",
        "count = count + 1 return p.light * math.min(count // 3, 1)",
        "return p.light * engine.timer.getTime()",
    }) do
        for _ = 1, 20 do
            local varying = formula(body)
            g.setLighting(varying)
            lu.assertIs(g.getLighting(), varying)
        end
    end
end

function TestLightingErrors.testMistakesAreNamed()
    assertRefused("return p.colour", 3, "did you mean 'color'")
    assertRefused("return p.color.w", 3, "component")
    assertRefused("return p.depth.x", 3, "only vectors")
    assertRefused("return p.color * reach", 3, "nil value")
    assertRefused("p.color = 1", 3, "cannot be changed")
    assertRefused("local _ = p.color", 2, "must return a colour")
    assertRefused("return L.dot(p.normal, 1)", 3, "vector expected")
    assertRefused("return L.lookup({}, p.x)", 3, "empty")
    assertRefused("return L.lookup({ p.x }, p.x)", 3, "plain number")
    assertRefused("return L.lookup({ 1, { 1, 1, 1 } }, p.x)", 3, "mixes")
    assertRefused("g.setLighting()", 3, "cannot set the lighting")
    assertRefused("g.billboard(g.newImage(1, 1), 0, 0, 0)", 3, "cannot draw")
end

function TestLightingErrors.testLimits()
    assertRefused("local x = p.x while true do x = L.sin(x) end", 3, "4096 terms")
    assertRefused("while true do local _ = p.x end", 3, "too large")
    assertRefused("for _ = 1, 17 do L.sample(g.newImage(1, 1), p.x) end", 3, "16 images")
    local held = "local t, sum = {}, 0 for i = 1, 1100 do t[i] = p.x + i end"
        .. " for _, term in ipairs(t) do sum = sum + term end return sum"
    lu.assertErrorMsgContains("1024 values", g.setLighting, formula(held))
    local list = "{" .. ("1,"):rep(40000) .. "}"
    assertRefused("for _ = 1, 2 do L.lookup(" .. list .. ", p.x) end", 3, "65536 numbers")
end

function TestLightingErrors.testKeptValuesAreErrors()
    local kept, pixel
    lu.assertErrorMsgContains("earlier frame", room.render, function(p)
        kept, pixel = kept or p.depth, p
        return p.color * kept
    end)
    lu.assertErrorMsgContains("earlier frame", L.abs, kept)
    lu.assertErrorMsgContains("earlier frame", function() return pixel.x end)
end

function TestLightingErrors.testARefusedFormulaLeavesTheLastOne()
    local good = formula("return 1")
    g.setLighting(good)
    assertRefused("error('no')", 3, "no")
    lu.assertIs(g.getLighting(), good)
end

function TestLightingErrors.testTheTargetCannotBeSampled()
    lu.assertErrorMsgContains("being drawn to", room.render, function(p)
        return L.sample(g.getCanvas(), p.x)
    end)
end
