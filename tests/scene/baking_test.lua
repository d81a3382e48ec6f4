-- What light a level gets. Values are read off the floor, where 256 of brightness gives 1.

local lu = require("luaunit")
local baking = require("lib.baking")
local pictures = require("tests.support.pictures")
local rooms = require("tests.support.lit_rooms")
local support = require("tests.support")
local box, entity, light, g = rooms.box, rooms.entity, rooms.light, engine.graphics

TestBaking = {}

local function brightness(world, x, y)
    return world:getLight(x, y, 0) * 256
end

local function assertLit(world, x, y, expected)
    lu.assertAlmostEquals(brightness(world, x, y), expected, 2 + expected / 100)
end

function TestBaking.testEachFalloffFollowsItsFormula()
    local distance = math.sqrt(96 ^ 2 + 128 ^ 2)
    local units, slant = distance / 128, 0.5 + 0.5 * 128 / distance
    local expected = { [0] = (300 - distance) * slant, 300 / units * slant, 300 / units ^ 2 * slant,
        300 * slant, 300, 300 / (units + 1) ^ 2 * slant }
    for delay = 0, 5 do
        assertLit(rooms.load({ light("0 0 128.5", { delay = delay }) }), 96, 0, expected[delay])
    end
    assertLit(rooms.load({ light("0 0 128.5", { wait = 2 }) }), 0, 0, 300 - 256)
    assertLit(rooms.load({ light("0 0 128.5", { _falloff = 256 }) }), 0, 0, 150)
    assertLit(rooms.load({ light("0 0 128.5"), keys = { _range = 1, _dist = 2 } }), 0, 0, 88)
    assertLit(rooms.load({ light("0 0 128.5"), light("0 0 64.5", { light = -100 }) }), 0, 0, 136)
end

function TestBaking.testColoursAreInEitherRangeAndKeepTheirHueWhenTooBright()
    local ways = { { _color = "255 128 0" }, { _color = "1 0.5 0" }, { light = "255 128 0 9000" } }
    for _, keys in ipairs(ways) do
        keys.light = keys.light or 9000
        lu.assertAlmostEquals({ rooms.load({ light("0 0 64", keys) }):getLight(0, 0, 0) },
            { 2, 1, 0 }, 0.01)
    end
end

function TestBaking.testASpotlightLightsItsConeAlone()
    local target = entity({ classname = "info_null", targetname = "spot", origin = "0 0 0" })
    for _, keys in ipairs({ { target = "spot" }, { mangle = "0 -90 0" } }) do
        keys.angle, keys.delay, keys._anglescale = 90, 3, 0
        local world = rooms.load({ light("0 0 120", keys), target })
        assertLit(world, 112, 0, 300)
        assertLit(world, 128, 0, 0)
    end
end

function TestBaking.testTheSunAndTheSkyComeOnlyThroughSkyFaces()
    local keys = { _sunlight = 200, _sun_mangle = "0 -45 0", _anglescale = 0 }
    local world = rooms.load({ keys = keys, ceiling = "sky1" })
    assertLit(world, 32, 0, 200)
    assertLit(world, -32, 0, 0)
    assertLit(rooms.load({ keys = keys }), 32, 0, 0)
    world = rooms.load({ keys = { _sunlight2 = 400 }, ceiling = "sky1" })
    lu.assertTrue(brightness(world, 0, 0) > 80)
    lu.assertTrue(brightness(world, 240, 240) < 0.8 * brightness(world, 0, 0))
end

function TestBaking.testMinimumLightRaisesAndDoesNotAdd()
    local world = rooms.load({ light("0 0 128.5"), keys = { _minlight = 60 } })
    assertLit(world, 0, 0, 172)
    assertLit(world, 240, 240, 60)
    lu.assertTrue(brightness(rooms.load({}), 0, 0) > 200, "a level with no lights can be seen")
end

local function eachPlaceBeyond(wall, visit)
    for x = wall + 0.25, 255, 7.75 do
        for y = -255.5, 256, 7.3 do
            visit(x, y)
        end
    end
end

function TestBaking.testNoLightPassesAWallOfAnyThicknessOrPlace()
    for _, wall in ipairs({ { 0, 16 }, { 3, 4 }, { 15, 17 }, { 7.5, 7.75 } }) do
        local world = rooms.load({ keys = { _bounce = 2, _dirt = 1 },
            brushes = box(wall[1], -256, 0, wall[2], 256, 256),
            light("-20 0 20", { light = 2000 }), light("-1 -255 1", { light = 2000 }) })
        lu.assertTrue(brightness(world, -64, 0) > 400)
        eachPlaceBeyond(wall[2], function(x, y) lu.assertEquals(brightness(world, x, y), 0) end)
        local picture = pictures.draw(96, 64, function()
            g.setCamera({ position = { 250, 0, 128 }, yaw = math.pi })
            world:draw()
        end)
        pictures.each(picture, function(x, y)
            lu.assertEquals(pictures.pixel(picture, x, y), 0xFF000000)
        end)
    end
end

function TestBaking.testEvenLightLeavesNoDarkSeam()
    local world = rooms.load({
        brushes = box(5, -256, 0, 11, 256, 256) .. box(11, 37, -8, 99, 91, 0, "tile"),
        light("130 0 128", { delay = 3, _anglescale = 0 }) })
    eachPlaceBeyond(11, function(x, y) assertLit(world, x, y, 300) end)
end

function TestBaking.testWhatMovesCastsAShadowOnlyIfAsked()
    local function under(classname, shadow)
        local slab = entity({ classname = classname, _shadow = shadow },
            box(-64, -64, 64, 64, 64, 80))
        return brightness(rooms.load({ light("0 0 128.5"), slab }), 0, 0)
    end
    lu.assertEquals({ under("func_door"), under("func_door", 1) }, { 172, 0 })
    lu.assertEquals({ under("func_detail"), under("func_detail", -1) }, { 0, 172 })
end

function TestBaking.testLightPassesLiquidsAndTheHolesOfAFence()
    local pool = box(-64, -64, 0, 64, 64, 32, "*water")
    assertLit(rooms.load({ light("0 0 128.5"), brushes = pool }), 0, 0, 172)
    local fence = box(-128, -128, 64, 128, 128, 66, "{bars")
    local world = rooms.load({ brushes = fence }, { bake = false })
    local bars = g.newCanvas(128, 1)
    for x = 0, 63 do
        bars:setPixel(x, 0, 1, 1, 1, 1)
    end
    world:setTexture("{bars", bars)
    world:bake({ lights = { { position = { 0, 0, 250 }, falloff = "none", angleScale = 0 } } })
    assertLit(world, 48, 0, 0)
    assertLit(world, -48, 0, 300)
end

function TestBaking.testStylesCountAtTheirBrightnessAndNamedLightsShareOne()
    local world = rooms.load({ light("0 0 128.5", { style = 5 }),
        light("0 0 200.5", { targetname = "a" }), light("0 0 250.5", { targetname = "a" }) })
    local entities = world:getData().entities
    lu.assertEquals({ entities[4].keys.style, entities[5].keys.style }, { "32", "32" })
    world:setLightStyle(5, 0.5)
    assertLit(world, 0, 0, 86 + 150)
    world:setLightStyle(32, 0)
    assertLit(world, 0, 0, 86)
end

function TestBaking.testAFaceKeepsItsBrightestStyles()
    local room = {}
    for style = 1, 6 do
        room[style] = light("0 0 128",
            { style = style, delay = 3, light = 10 * style, _anglescale = 0 })
    end
    assertLit(rooms.load(room), 0, 0, 40 + 50 + 60)
end

function TestBaking.testOcclusionDarkensCornersAndBounceFillsShadows()
    local world = rooms.load({ keys = { _minlight = 200, _dirt = 1 } })
    assertLit(world, 0, 0, 200)
    lu.assertTrue(brightness(world, 255, 255) < 120)
    local last = -1
    for bounces = 0, 2 do
        world = rooms.load({ keys = { _bounce = bounces }, light("0 0 200", { light = 500 }),
            brushes = box(-64, -64, 100, 64, 64, 116) })
        lu.assertTrue(brightness(world, 0, 0) > last)
        last = brightness(world, 0, 0)
        lu.assertEquals(last == 0, bounces == 0)
    end
end

function TestBaking.testSmoothingBlendsTheLightAcrossAnEdge()
    local function stepAtTheRidge(phong)
        local roof = box(-64, -64, 0, 64, 64, 200):gsub("}", [[
( 0 0 32 ) ( 0 1 32 ) ( 64 0 0 ) stone 0 0 0 1 1
( 0 0 32 ) ( -64 0 0 ) ( 0 1 32 ) stone 0 0 0 1 1
}]])
        local world = rooms.load({ entity({ classname = "func_detail", _phong = phong }, roof),
            light("200 0 200", { delay = 3, _anglescale = 1 }) })
        return math.abs(world:getLight(0.5, 0, 50) - world:getLight(-0.5, 0, 50))
    end
    lu.assertTrue(stepAtTheRidge(0) > 0.5)
    lu.assertTrue(stepAtTheRidge(1) < 0.05)
end

function TestBaking.testASurfaceLightShinesFromItsTextureAndNotFromItsPlace()
    local world = rooms.load({ brushes = box(96, 96, 100, 160, 160, 256, "+0lamp"),
        light("-200 -200 20", { _surface = "+0LAMP", light = 200 }),
        light("0 0 9", { _surface = "none" }) })
    assertLit(world, 128, 128, 102.5)
    assertLit(world, -200, -200, 0)
end

function TestBaking.testAFalloffCanBeAFormula()
    baking.falloffs.ring = function(p)
        return engine.light.step(150, p.distance), 0.5, p.normal.z
    end
    local world = rooms.load({
        light("0 0 128", { _formula = "ring", light = 256, _anglescale = 0 }) })
    baking.falloffs.ring = nil
    lu.assertEquals({ world:getLight(0, 0, 0) }, { 0, 0.5, 1 })
    lu.assertEquals({ world:getLight(128, 0, 0) }, { 1, 0.5, 1 })
    for _, factor in ipairs({ 0.25, 0.75 }) do -- neither may be taken from the other's cache
        world:bake({ lights = { { position = { 0, 0, 99 }, brightness = 256, angleScale = 0,
            falloff = function(p) return engine.light.min(p.distance, factor) end } } })
        lu.assertEquals(world:getLight(0, 0, 0), factor)
    end
    lu.assertErrorMsgContains("names the formula 'ring'", rooms.load,
        { light("0 0 9", { _formula = "ring" }) })
end

function TestBaking.testWildKeysAreBroughtWithinRange()
    local keys = { _bounce = "x", _gamma = 0, _dist = -1, _dirt = 1, _dirtangle = 900,
        _dirtdepth = "1e99" }
    local wild = { light = "1e99", wait = "-3", delay = "0.7", style = 999, _color = "-1 1e99 nan",
        mangle = "1e99 5", angle = 1e9, _softangle = 1e9, _deviance = 1e99, _samples = 2 }
    local world = rooms.load({ keys = keys, light("0 0 64", wild),
        light("1e99 0 0"), light(""), light("0 0 64") })
    lu.assertTrue(brightness(world, 0, 0) >= 0)
end

function TestBaking.testABadPlanIsAnErrorThatNamesTheField()
    local world, at = rooms.load({ light("0 0 128.5") }), { 0, 0, 9 }
    for message, plan in pairs({
        ["'bounce'"] = { bounce = 1 },
        ["bounces must be a whole number from 0 to 8"] = { bounces = 9 },
        ["a light needs a position"] = { lights = { {} } },
        ["reach is not for a sun"] = { lights = { { direction = at, reach = 5 } } },
        ["angle is for a spotlight"] = { lights = { { position = at, angle = 1 } } },
        ["surface must name a texture"] = { lights = { { surface = "absent" } } },
        ["a falloff formula must return"] =
            { lights = { { position = at, falloff = function() end } } },
        ["under numbers from 1 to 3"] = { entities = { [4] = {} } },
    }) do
        lu.assertErrorMsgContains(message, world.bake, world, plan)
    end
    assertLit(world, 0, 0, 172)
    local flat = engine.world.new({})
    lu.assertErrorMsgContains("only a 3D level", flat.bake, flat, {})
    lu.assertEquals({ flat:getLight(0, 0, 0) }, { 1, 1, 1 })
end

function TestBaking.testDrawLitTintsByThePlaceAndAllocatesNothing()
    local world, seen = rooms.load({ light("0 0 128.5", { light = 256, _color = "1 0.5 0" }) }), {}
    local function draw(index) seen[index], seen[2], seen[3] = g.getColor() end
    g.setColor(1, 1, 1)
    baking.drawLit(world, 0, 0, 40, draw, 1)
    lu.assertEquals({ seen, { g.getColor() } }, { { 0.5, 0.25, 0 }, { 1, 1, 1, 1 } })
    engine.testing.failAfter(1)
    baking.drawLit(world, 30, 0, 40, draw, 1)
    lu.assertEquals(engine.testing.failAfter(0), 1)
end

function TestBaking.testRunningOutOfMemoryIsAnErrorAndLeaksNothing()
    local world, count = rooms.load({}, { bake = false }), 0
    support.failEachAllocation(function()
        count = count + 1 -- so that the cache never has it
        world:bake({ minimum = count / 1024, entities = { { crease = 1 } },
            lights = { { position = { 0, 0, 99 },
                falloff = function(p) return 9 / p.distance end } } })
    end)
end

local function blocks(world, camera)
    local picture = pictures.draw(160, 96, function()
        g.setCamera(camera)
        world:draw()
    end)
    local sums = {}
    pictures.each(picture, function(x, y)
        local red, green, blue = picture:getPixel(x, y)
        local block = y // 8 * 20 + x // 8 + 1
        sums[block] = (sums[block] or 0) + red + green + blue
    end)
    return sums
end

-- Their correlation, and the ratio of their means.
local function compare(ours, theirs)
    local a, b, aa, bb, ab, count = 0, 0, 0, 0, 0, #ours
    for index, our in ipairs(ours) do
        local their = theirs[index]
        a, b, aa, bb, ab = a + our, b + their, aa + our * our, bb + their * their, ab + our * their
    end
    return (count * ab - a * b) / math.sqrt((count * aa - a * a) * (count * bb - b * b)), a / b
end

for name, source in pairs({ e2m2 = "e2/e2m2", lqdm3 = "dm/lqdm3" }) do
    TestBaking["test_" .. name .. "_looks_as_its_compiled_twin_does"] = function()
        local maps = support.shared("data/quake/lq1/maps")
        local ours <close> = engine.world.load(("%s/src/%s.map"):format(maps, source))
        local theirs <close> = engine.world.load(("%s/plain/%s.bsp"):format(maps, name))
        lu.assertErrorMsgContains("has its own light", theirs.bake, theirs, {})
        local x, y, z, yaw = theirs:getStart()
        for turn = 0, 3 do
            local camera = { position = { x, y, z + 46 }, yaw = yaw + turn * math.pi / 2,
                pitch = 0.2 * turn - 0.3, roll = 0.1 * turn }
            local correlation, ratio = compare(blocks(ours, camera), blocks(theirs, camera))
            lu.assertTrue(correlation > 0.9, correlation)
            lu.assertAlmostEquals(ratio, 1, 0.25)
        end
        local ourFloors, theirFloors = {}, {}
        for _, thing in ipairs(theirs:getData().entities) do
            if thing.x then
                table.insert(ourFloors, (ours:getLight(thing.x, thing.y, thing.z)))
                table.insert(theirFloors, (theirs:getLight(thing.x, thing.y, thing.z)))
            end
        end
        local correlation, ratio = compare(ourFloors, theirFloors)
        lu.assertTrue(correlation > 0.9, correlation)
        lu.assertAlmostEquals(ratio, 1, 0.25)
    end
end
