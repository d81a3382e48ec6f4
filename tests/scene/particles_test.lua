local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local dot, square = pictures.fromText("W"), pictures.fromText("RG BW")

local function newSystem(image, capacity, maker)
    local system = (maker or g.newParticleSystem)(image, capacity)
    system:setParticleLifetime(4)
    return system
end

local function assertShows(text, system, ...)
    local place = { ... }
    pictures.assertDraws(text, function() g.draw(system, table.unpack(place)) end)
end

-- The eye looks along +x, so that y grows to the left. At a depth of 4 a unit is a pixel.
local function assertSees(text, draw)
    pictures.assertDraws(text, function()
        g.setCamera({ position = { 0, 0, 0 } })
        draw()
    end)
end

function tests.testAParticleMovesAcceleratesAndDies()
    local system = newSystem(dot)
    system:setPosition(0.5, 0.5)
    system:setSpeed(2)
    system:setLinearAcceleration(0, 1)
    system:emit(1)
    assertShows("W---- ----- ----- -----", system)
    system:update(1)
    assertShows("----- --W-- ----- -----", system)
    system:update(1)
    assertShows("----- ----- ----- ----W", system)
    system:update(2)
    lu.assertEquals(system:getCount(), 0)
end

function tests.testDampingAndRadialAndTangentialAcceleration()
    local system = newSystem(dot)
    system:setSpeed(4)
    system:setLinearDamping(1)
    system:setRadialAcceleration(2)
    system:setTangentialAcceleration(4)
    system:emit(1)
    system:update(1)
    system:update(1)
    assertShows("----- ----- ----W", system, 0.5, 0.5)
end

function tests.testColoursSizesAndQuadsFollowItsAge()
    local system = newSystem(dot)
    system:setColors({ 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 })
    system:setSizes(2, 6)
    system:emit(1)
    assertShows("---- -RR- -RR- ----", system, 2, 2)
    system:update(2)
    assertShows("GGGG- GGGG- GGGG- GGGG-", system, 2, 2)
    system = newSystem(square)
    system:setQuads(g.newQuad(0, 0, 2, 1), g.newQuad(0, 1, 2, 1))
    system:emit(1)
    assertShows("RG --", system, 1, 0.5)
    system:update(2)
    assertShows("BW --", system, 1, 0.5)
end

function tests.testSpinAndRelativeRotationTurnTheImage()
    local system = newSystem(square)
    system:setSpin(math.pi / 2)
    system:emit(1)
    system:update(1)
    assertShows("BR WG", system, 1, 1)
    system:reset()
    system:setSpeed(1)
    system:setDirection(math.pi)
    system:setRelativeRotation(true)
    system:emit(1)
    assertShows("WB GR", system, 1, 1)
end

function tests.testTheRateDoesNotDependOnTheStepAndEndsWithTheEmitter()
    for _, steps in ipairs({ 1, 7, 300 }) do
        local system = newSystem(dot)
        system:setEmissionRate(100.5)
        system:setEmitterLifetime(1)
        for _ = 1, steps do
            system:update(1.5 / steps)
        end
        lu.assertEquals({ system:getCount(), system:isStopped() }, { 100, true })
        system:emit(5)
        lu.assertEquals(system:getCount(), 100)
    end
end

function tests.testMoveToSpreadsParticlesAlongTheWay()
    local system = newSystem(dot)
    system:setEmissionRate(3)
    system:moveTo(6, 0)
    system:update(1)
    assertShows("--W-W-W", system, 0.5, 0.5)
end

function tests.testInsertModesAndDeathsKeepTheOthersInOrder()
    for mode, top in pairs({ top = "R", bottom = "G" }) do
        local system = newSystem(dot)
        system:setInsertMode(mode)
        system:setColors(1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1)
        for _, lifetime in ipairs({ 1, 4, 1, math.huge, 1 }) do
            system:setParticleLifetime(lifetime)
            system:emit(19)
        end
        system:update(2)
        lu.assertEquals(system:getCount(), 38)
        assertShows(top, system, 0.5, 0.5)
    end
    local system = newSystem(dot)
    system:setInsertMode("random")
    for x = 0, 29 do
        system:setPosition(x // 3, 0)
        system:emit(x % 3 == 0 and 1 or 0)
    end
    assertShows("WWWWWWWWWW", system, 0.5, 0.5)
end

function tests.testAreasHaveTheirShapes()
    local shapes = { uniform = 800, ellipse = 690, borderrectangle = 116, borderellipse = 112 }
    for shape, pixels in pairs(shapes) do
        local system = newSystem(dot, 20000)
        system:setEmissionArea(shape, 9.9, 19.9, math.pi / 2)
        system:emit(math.huge)
        local ink = { pictures.ink(pictures.draw(50, 30, function() g.draw(system, 25, 15) end)) }
        lu.assertAlmostEquals(table.remove(ink, 1), pixels, pixels / 20, shape)
        lu.assertEquals(ink, { 5, 5, 44, 24 })
    end
end

function tests.testIn3DTheyAreBillboardsThatTurnShowQuadsAndHide()
    local system = newSystem(square, 9, g.newParticleSystem3D)
    system:setPosition(4, 0, 0)
    system:setSpeed(1)
    system:setSpin(math.pi / 2)
    system:emit(1)
    assertSees("-------- ---RG--- ---BW--- --------", function() system:draw() end)
    system:update(1)
    assertSees("-BR----- -WG----- -------- --------", function() system:draw(0, 2, 0) end)
    assertSees("---WW--- ---WW--- -------- --------", function()
        g.billboard(dot, 2, 0, 0)
        system:draw()
    end)
    system:setQuads(g.newQuad(1, 0, 1, 2))
    system:setOffset(0, 1)
    assertSees("-------- ---WG--- -------- --------", function() system:draw() end)
end

function tests.testIn3DTheyBlendAndFaceTheirMotion()
    local system = newSystem(square, 9, g.newParticleSystem3D)
    system:setPosition(4, 0, 0)
    system:setDirection(0, 0, -5)
    system:setSpeed(1)
    system:setRelativeRotation(true)
    system:emit(1)
    assertSees("-------- ---BR--- ---WG--- --------", function() system:draw() end)
    assertSees("######## ###B@### ###W@### ########", function()
        g.clear(0, 0, 0)
        g.setBlendMode("add")
        system:draw()
        g.setColor(1, 1, 0)
        g.billboard(dot, 4, -0.5, -1, 1, 2)
    end)
end

function tests.testASpreadIn3DIsACone()
    local system = newSystem(dot, 5000, g.newParticleSystem3D)
    system:setDirection(1, 0, 0)
    system:setSpread(math.pi / 3)
    system:setSpeed(20)
    system:emit(5000)
    system:update(1)
    local count, left, top, right, bottom = pictures.ink(pictures.draw(32, 32, function()
        g.setCamera({ position = { 0, 0, 0 }, orthographic = 32 })
        system:draw()
    end))
    lu.assertEquals({ left, top, right, bottom }, { 6, 6, 25, 25 })
    lu.assertAlmostEquals(count, 340, 15)
end

function tests.testEveryRunGivesTheSamePictureAndASteadyFrameMakesNoGarbage()
    local script = [[
        local g = engine.graphics
        local image, canvas = g.newImage(3, 3), g.newCanvas(300, 200)
        image:mapPixel(function(x) return 1, x / 2, 1, 0.5 end)
        local flat, deep = g.newParticleSystem(image, 99), g.newParticleSystem3D(image, 99)
        for _, system in ipairs({ flat, deep }) do
            system:setEmissionRate(600)
            system:setParticleLifetime(0.1, 0.5)
            system:setSpeed(50, 300)
            system:setSpread(7)
            system:setSpin(3)
            system:setTangentialAcceleration(-99, 99)
        end
        g.setCanvas(canvas)
        g.setCamera({ position = { -200, 0, 0 } })
        local function frame()
            flat:update(1 / 60)
            deep:update(1 / 60)
            deep:draw()
            g.draw(flat, 150, 100)
        end
        for _ = 1, 40 do frame() end
        collectgarbage("stop")
        local before = collectgarbage("count")
        frame()
        print(collectgarbage("count") - before, canvas:encode():byte(-400, -1))]]
    local first = support.succeeds(support.runScript(script))
    lu.assertStrMatches(first, "0.0\t.*")
    local isa = support.shell("uname -m"):find("x86") and "sse2" or "neon"
    local plainest = support.runScript(script, "--threads", "1", "--isa", isa)
    lu.assertEquals(support.succeeds(plainest), first)
end

function tests.testSettingsComeBackAndAreCloned()
    local settings = {
        ParticleLifetime = { 1, 2 }, Speed = { 3, 4 }, RadialAcceleration = { 5, 6 },
        TangentialAcceleration = { 7, 8 }, LinearDamping = { 9, 10 }, Rotation = { 11, 12 },
        Spin = { 13, 14 }, EmissionRate = { 15 }, Spread = { 16 }, SpinVariation = { 0.1 },
        SizeVariation = { 0.2 }, EmitterLifetime = { 17 }, Position = { 18, 19 },
        Direction = { 20 }, LinearAcceleration = { 21, 22, 23, 24 }, InsertMode = { "random" },
        EmissionArea = { "normal", 25, 26, 27, true }, Sizes = { 28, 29, 30 }, Offset = { 31, 32 },
        Colors = { { 0.1, 0.2, 0.3, 0.4 } }, Texture = { square }, BufferSize = { 33 },
    }
    local system = newSystem(dot)
    for name, values in pairs(settings) do
        system["set" .. name](system, table.unpack(values))
    end
    local copy = system:clone()
    for name, values in pairs(settings) do
        lu.assertEquals({ copy["get" .. name](copy) }, values, name)
    end
end

function tests.testBadSettingsAreRefusedAndWildOnesAreHarmless()
    local flat, deep = newSystem(square), newSystem(square, 50, g.newParticleSystem3D)
    lu.assertErrorMsgContains("1 to 1048576 particles", g.newParticleSystem, dot, 1e9)
    lu.assertErrorMsgContains("not NaN", flat.setSpeed, flat, 0 / 0)
    lu.assertErrorMsgContains("0 or more", flat.update, flat, -1)
    lu.assertErrorMsgContains("1 to 8 sizes, not 0", flat.setSizes, flat)
    lu.assertErrorMsgContains("blue and alpha", flat.setColors, flat, 1, 1, 1, 1, 1)
    lu.assertErrorMsgContains("item 1 is not a Quad", flat.setQuads, flat, { dot })
    lu.assertErrorMsgContains("newParticleSystem3D", flat.setPosition, flat, 1, 2, 3)
    lu.assertErrorMsgContains("graphics.draw(system)", flat.draw, flat)
    lu.assertErrorMsgContains("system:draw()", g.draw, deep)
    lu.assertErrorMsgContains("no length", deep.setDirection, deep, 0, 0, 0)
    for _, name in ipairs({ "Spin", "Sizes", "Speed", "Spread", "EmissionRate", "Rotation" }) do
        for _, system in ipairs({ flat, deep }) do
            system["set" .. name](system, math.huge)
            system:emit(9)
            system:update(1)
        end
        pictures.draw(8, 8, function()
            g.draw(flat)
            deep:draw(4, 0, 0)
        end)
    end
    lu.assertEquals(deep:getCount(), 50)
end

function tests.testRunningOutOfMemoryLeaksNothing()
    pictures.failEachAllocation(function()
        local system <close> = newSystem(square, 9)
        local copy <close> = system:clone()
        copy:setBufferSize(20)
        copy:emit(3)
        g.draw(copy)
    end)
end

return tests
