local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g = engine.graphics
local assertDraws, pixel = pictures.assertDraws, pictures.pixel

local tests = {}

function tests.testRectanglesHoldThePixelsWhoseCentresTheyCover()
    assertDraws("---- -WW- ----", function()
        g.rectangle("fill", 0.6, 1, 2, 1)
    end)
    assertDraws("---- -WW- ----", function()
        g.rectangle("fill", 3, 2, -2, -1)
    end)
    assertDraws("----- -WWWW -W--W -WWWW", function()
        g.rectangle("line", 1, 1, 3, 2)
    end)
    assertDraws("-WWWW- WWWWWW WWWWWW WWWWWW -WWWW-", function()
        g.rectangle("fill", 0, 0, 6, 5, 2)
    end)
end

function tests.testThinLinesAndPointsFallOnTheirOwnPixels()
    assertDraws("---W WW-W ---- --W-", function()
        g.line(0, 1, 2, 1)
        g.line({ 3, 0, 3, 2 })
        g.points(2, 3)
    end)
end

function tests.testJoins()
    for join, corner in pairs({ miter = "WWWW WWWW", bevel = "---- ---W", none = "---- ----" }) do
        assertDraws(corner, function()
            g.setLineJoin(join)
            g.setLineWidth(8)
            g.translate(0.1, 0)
            g.line(4, 20, 4, 4, 20, 4)
        end)
    end
end

local function isInside(points, x, y)
    local inside, x1, y1 = false, points[#points - 1], points[#points]
    for i = 1, #points, 2 do
        local x2, y2 = points[i], points[i + 1]
        if (y1 > y) ~= (y2 > y) and x > x1 + (y - y1) * (x2 - x1) / (y2 - y1) then
            inside = not inside
        end
        x1, y1 = x2, y2
    end
    return inside
end

local function randomPoints(count, width, height)
    local points = {}
    for i = 1, 2 * count do
        points[i] = (math.random() * 1.2 - 0.1) * (i % 2 == 1 and width or height)
    end
    return points
end

function tests.testAnyPolygonMatchesTheEvenOddRule()
    math.randomseed(1)
    for corners = 3, 10 do
        local points = randomPoints(corners, 300, 40)
        local picture = pictures.draw(300, 40, function()
            g.polygon("fill", points)
        end)
        pictures.each(picture, function(x, y, color)
            assert((color ~= 0) == isInside(points, x + 0.5, y + 0.5))
        end)
    end
end

function tests.testPolygonsThatShareEdgesCoverEachPixelOnce()
    local picture = pictures.draw(300, 60, function()
        g.setColor(1, 1, 1, 0.5)
        local rim = { -50, -50, 150.5, -70, 350, -50, 350, 230, 150.5, 130, -50, 231, -50, -50 }
        for i = 1, #rim - 2, 2 do
            g.polygon("fill", 150.5, 30.5, table.unpack(rim, i, i + 3))
        end
    end)
    pictures.each(picture, function(_, _, color)
        assert(color == 0x80FFFFFF)
    end)
end

function tests.testATranslucentLineIsEvenAndHasNoHoles()
    math.randomseed(2)
    local points = randomPoints(12, 300, 60)
    local picture = pictures.draw(300, 60, function()
        g.setColor(1, 1, 1, 0.5)
        g.setLineWidth(7)
        g.line(points)
    end)
    pictures.each(picture, function(x, y, color)
        local covered = false
        for i = 1, #points - 2, 2 do
            local dx, dy = points[i + 2] - points[i], points[i + 3] - points[i + 1]
            local px, py = x + 0.5 - points[i], y + 0.5 - points[i + 1]
            local length = (dx ^ 2 + dy ^ 2) ^ 0.5
            local along, across = (px * dx + py * dy) / length, (px * dy - py * dx) / length
            local beside = along > 0.01 and along < length - 0.01
            covered = covered or (beside and math.abs(across) < 3.49)
        end
        assert(color == 0x80FFFFFF or (color == 0 and not covered))
    end)
end

function tests.testCurvesHaveTheirAreas()
    local function area(shape, ...)
        local arguments = { ... }
        return (pictures.ink(pictures.draw(100, 100, function()
            shape(table.unpack(arguments))
        end)))
    end
    lu.assertAlmostEquals(area(g.circle, "fill", 50, 50, 40), math.pi * 1600, 30)
    lu.assertAlmostEquals(area(g.circle, "line", 50, 50, 40), math.pi * 80, 15)
    lu.assertAlmostEquals(area(g.circle, "fill", 50, 50, 40.25, 4), 4 * 820, 0)
    lu.assertAlmostEquals(area(g.ellipse, "fill", 50, 50, 40, 20), math.pi * 800, 20)
    lu.assertAlmostEquals(area(g.arc, "fill", 50, 50, 40, 0, math.pi / 2), math.pi * 400, 10)
    lu.assertAlmostEquals(area(g.arc, "fill", "closed", 50, 50, 40, 0, math.pi / 2), 457, 25)
    lu.assertAlmostEquals(area(g.arc, "line", "open", 50, 50, 40, 0, math.pi), math.pi * 40, 8)
end

function tests.testBlendModes()
    local expected =
        { alpha = 0xFF996633, add = 0xFFB3CC66, multiply = 0xFF336633, replace = 0x80FF0000 }
    for mode, color in pairs(expected) do
        local picture = pictures.draw(1, 1, function()
            g.clear(0.2, 0.8, 0.4)
            g.setBlendMode(mode)
            g.setColor(1, 0, 0, 0.5)
            g.rectangle("fill", 0, 0, 1, 1)
        end)
        lu.assertEquals(pixel(picture, 0, 0), color, mode)
    end
end

function tests.testAddingSaturates()
    assertDraws("W", function()
        g.clear(0.8, 0.8, 0.8)
        g.setBlendMode("add")
        g.points(0, 0)
    end)
end

function tests.testTransformsComposeAndInvert()
    assertDraws("---- -WW- -WW- -WW-", function()
        g.translate(3, 1)
        g.rotate(math.pi / 2)
        g.scale(3, 2)
        g.rectangle("fill", 0, 0, 1, 1)
        g.shear(0.5, 0.25)
        lu.assertAlmostEquals({ g.inverseTransformPoint(g.transformPoint(5, 7)) }, { 5, 7 }, 1e-9)
    end)
end

function tests.testTheScissorBoundsClearsAndShapes()
    assertDraws("-RW- ----", function()
        g.translate(1, 0)
        g.setScissor(1, 0, 2, 1)
        g.clear(1, 0, 0)
        g.intersectScissor(2, 0, 9, 9)
        lu.assertEquals({ g.getScissor() }, { 2, 0, 1, 1 })
        g.circle("fill", 0, 0, 50)
    end)
end

function tests.testPushAllSavesEverySetting()
    g.reset()
    local font, canvas = g.getFont(), g.newCanvas(2, 2)
    g.push("all")
    g.setColor(1, 0, 0)
    g.setCanvas(canvas)
    g.setFont(g.newFont(20))
    g.setBlendMode("add")
    g.setScissor(0, 0, 1, 1)
    lu.assertIs(g.getCanvas(), canvas)
    g.pop()
    lu.assertIs(g.getFont(), font)
    lu.assertEquals({ g.getColor() }, { 1, 1, 1, 1 })
    lu.assertEquals({ g.getBlendMode(), g.getCanvas(), g.getScissor() }, { "alpha" })
    lu.assertErrorMsgContains("more pops than pushes", g.pop)
end

function tests.testAnyCoordinatesAreSurvived()
    math.randomseed(3)
    local odd = { 0, 1, -1, 7.5, 1e9, -1e9, 1e300, -1e300, 1e-300, 1 / 0, -1 / 0, 0 / 0 }
    local function n()
        return odd[math.random(#odd)]
    end
    local image = pictures.fromText("RG B-")
    local picture = pictures.draw(70, 40, function()
        for i = 1, 3000 do
            local mode = i % 2 == 0 and "fill" or "line"
            g.origin()
            if i % 5 == 0 then
                g.scale(n(), n())
                g.translate(n(), n())
            end
            g.rectangle(mode, n(), n(), n(), n(), n())
            g.arc(mode, n(), n(), n(), n(), n(), 5)
            g.ellipse(mode, n(), n(), n(), n(), i % 50 == 0 and n() or 6)
            g.polygon(mode, n(), n(), n(), n(), n(), n())
            g.points(n(), n())
            image:setFilter(i % 3 == 0 and "linear" or "nearest")
            g.draw(image, n(), n())
            g.draw(image, n(), n(), n(), n(), n(), n(), n())
            g.printf("a b", n(), n(), n(), "justify", 0, n())
            g.billboard(image, n(), n(), n(), n(), n())
        end
        g.origin()
        g.clear()
        g.rectangle("fill", -1e300, -1e300, 2e300, 2e300)
    end)
    lu.assertEquals(pictures.ink(picture), 70 * 40)
end

function tests.testBadArgumentsAreNamed()
    lu.assertErrorMsgContains("did you mean 'fill'", g.rectangle, "fil", 0, 0, 1, 1)
    lu.assertErrorMsgContains("needs an x and a y", g.line, 1, 2, 3)
    lu.assertErrorMsgContains("needs 3 to", g.polygon, "fill", { 1, 2, 3, 4 })
    lu.assertErrorMsgContains("item 3 is not a number", g.line, { 1, 2, {}, 4 })
    lu.assertErrorMsgContains("-1 is out of range 0..", g.getPixel, -1, 0)
end

function tests.testASteadyFrameAllocatesNothing()
    local hud, image = require("lib.hud"), g.newImage(4, 4)
    local points, rows = randomPoints(3000, 9, 9), { { "H", "help" } }
    local function frame()
        g.line(points)
        g.circle("line", 5, 5, 300)
        g.draw(image, 1, 2, 3)
        g.setFont(g.getFont())
        hud.help(rows)
        hud.label("label", 5, 5, "center")
    end
    collectgarbage("stop")
    frame()
    local before = collectgarbage("count")
    frame()
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

return tests
