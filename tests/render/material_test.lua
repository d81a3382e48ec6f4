-- How textures are sampled, and how surfaces are laid down.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g, matrix = engine.graphics, engine.matrix

local tests = {}

-- Two units across, one ahead of the default camera, so it fills a square picture.
local function card(left, right, bottom, top)
    bottom, top = bottom or 0, top or 1
    return engine.mesh.new({
        { 1, 1, -1, uv = { left, bottom }, uv2 = { 0, 0 } },
        { 1, -1, -1, uv = { right, bottom }, uv2 = { 1, 0 } },
        { 1, -1, 1, uv = { right, top }, uv2 = { 1, 1 } },
        { 1, 1, 1, uv = { left, top }, uv2 = { 0, 1 } },
    }, { { 1, 2, 3, 4 } })
end

local function show(side, mesh, options)
    options.shading = "unlit"
    return pictures.draw(side, side, function()
        g.setCamera({})
        mesh:draw(options)
    end)
end

local function firstRow(picture)
    return pictures.toText(picture):match("%S+")
end

local function reds(picture, y)
    local row = {}
    for x = 1, picture:getWidth() do
        row[x] = pictures.pixel(picture, x - 1, y or 0) >> 16 & 255
    end
    return row
end

function tests.testWrapping()
    local image = pictures.fromText("RGB")
    lu.assertEquals({ image:getWrap() }, { "repeat", "repeat" })
    for wrap, row in pairs({ ["repeat"] = "RGBRGBRGB", clamp = "RRRRGBBBB",
        mirroredrepeat = "BGRRGBBGR" }) do
        image:setWrap(wrap)
        lu.assertEquals(firstRow(show(9, card(-1, 2), { texture = image })), row)
    end
    lu.assertErrorMsgContains("clamp", image.setWrap, image, "clamps")
end

function tests.testBilinearFiltering()
    local image = pictures.fromText("#W")
    image:setFilter("linear")
    lu.assertEquals(reds(show(8, card(0, 1), { texture = image })),
        { 96, 32, 32, 96, 159, 223, 223, 159 })
    image:setWrap("clamp")
    lu.assertEquals(reds(show(8, card(0, 1), { texture = image })),
        { 0, 0, 32, 96, 159, 223, 255, 255 })
end

function tests.testWorldsAndBillboardsAreFilteredToo()
    local image = pictures.fromText("#W")
    image:setFilter("linear")
    image:setWrap("clamp")
    local world = engine.world.new({ sectors = { { points = { -5, -1, 1, -1, 1, 1, -5, 1 } } },
        wall = { texture = image } })
    for _, draw in ipairs({
        function() world:draw() end,
        function() g.billboard(image, 1, 0, 50, 1, 2, 1, 0.5) end,
    }) do
        lu.assertEquals(reds(pictures.draw(8, 8, function()
            g.setCamera({ position = { 0, 0, 50 } })
            draw()
        end)), { 0, 0, 32, 96, 159, 223, 255, 255 })
    end
end

function tests.testMipmapsMayBeOffOrBlended()
    local stripes = pictures.fromText("#W#W#W#W")
    local function far(repeats)
        return reds(show(8, card(0, repeats, 0, 0.01), { texture = stripes }))
    end
    lu.assertEquals(stripes:getMipmapFilter(), "nearest")
    lu.assertEquals(far(3), { 128, 128, 128, 128, 128, 128, 128, 128 })
    stripes:setMipmapFilter(nil)
    lu.assertNil(stripes:getMipmapFilter())
    lu.assertEquals(far(3), { 255, 0, 255, 0, 255, 0, 255, 0 })
    stripes:setMipmapFilter("linear")
    lu.assertAlmostEquals(far(1.5)[1], 64, 1)
end

function tests.testASamplerThatChangesLeavesWhatWasDrawn()
    local image = pictures.fromText("RGB")
    local picture = pictures.draw(9, 9, function()
        g.setCamera({})
        card(-1, 2):draw({ texture = image, shading = "unlit" })
        image:setWrap("clamp")
    end)
    lu.assertEquals(firstRow(picture), "RGBRGBRGB")
end

function tests.testACutOutKeepsItsCoverageAtAnyDistance()
    for _, filter in ipairs({ "nearest", "linear" }) do
        for _, bars in ipairs({ 2, 6 }) do
            local fence = g.newImage(64, 64)
            fence:setFilter(filter)
            fence:mapPixel(function(x) return 1, 1, 1, x % 8 < bars and 1 or 0 end)
            for _, repeats in ipairs({ 1, 3, 7, 17, 53, 301 }) do
                local picture = show(127, card(0, repeats, 0, repeats), { texture = fence })
                local covered = 0
                pictures.each(picture, function(_, _, pixel)
                    lu.assertTrue(pixel == 0 or pixel == 0xFFFFFFFF,
                        "no fringe, and nothing blended")
                    covered = covered + (pixel & 1)
                end)
                lu.assertAlmostEquals(covered / 127 ^ 2, bars / 8,
                    filter == "linear" and 0.1 or 0.03)
            end
        end
    end
end

function tests.testAnAtlassCellsDoNotBleed()
    local atlas = g.newImage(72, 24) -- cells that no mipmap level lines up with
    atlas:mapPixel(function(x) return x // 24 == 1 and 0 or 1, x // 24 == 1 and 1 or 0, 0, 1 end)
    for _, filter in ipairs({ "nearest", "linear" }) do
        atlas:setFilter(filter)
        for _, side in ipairs({ 1, 2, 5, 11, 100 }) do
            pictures.each(show(side, card(1 / 3, 2 / 3), { texture = atlas }), function(_, _, pixel)
                lu.assertEquals(pixel, 0xFF00FF00)
            end)
        end
    end
end

function tests.testALightmapMultipliesByItsOwnCoordinates()
    local picture = pictures.draw(2, 2, function()
        g.setCamera({})
        card(0, 9):draw({ texture = pictures.fromText("@"), lightmap = pictures.fromText("WR GB") })
    end)
    lu.assertEquals(pictures.toText(picture), "@R G#")
end

function tests.testAnImageThatCannotTakeEffectIsNamed()
    local bare, image = engine.mesh.new({ { 0, 0, 0 } }), g.newImage(1, 1)
    lu.assertErrorMsgContains("texture cannot take effect", bare.draw, bare, { texture = image })
    lu.assertErrorMsgContains("lightmap cannot take effect", bare.draw, bare, { lightmap = image })
    lu.assertErrorMsgContains("decal must be", bare.draw, bare, { decal = 0.5 })
end

function tests.testAffineTexturingIgnoresPerspective()
    local ramp = engine.mesh.new({
        { 1, 1, -9, uv = { 0, 0 } }, { 1, 1, 9, uv = { 0, 0 } }, { 3, -3, 0, uv = { 1, 0 } },
    }, { { 1, 2, 3 } })
    local image = pictures.fromText("RB")
    lu.assertStrContains(pictures.toText(show(8, ramp, { texture = image })), "RRRRRRBB")
    lu.assertStrContains(pictures.toText(show(8, ramp, { texture = image, affine = true })),
        "RRRRBBBB")
end

function tests.testBlendModesApplyToMeshesBillboardsAndWorlds()
    local yellow = pictures.fromText("@")
    local world = engine.world.new({ { 1, -5, 1, 5, "FFFF00" } })
    for _, draw in ipairs({
        function()
            card(0, 1):draw(matrix.translation(0, 0, 50), { texture = yellow, shading = "unlit" })
        end,
        function() g.billboard(yellow, 1, 0, 49, 2) end,
        function() world:draw() end,
    }) do
        for mode, expected in pairs({ add = "W", multiply = "G", replace = "@" }) do
            for _, formula in ipairs({ false, function(p) return p.color + 0 * p.screenX end }) do
                pictures.assertDraws(expected, function()
                    g.clear(0, 1, 1)
                    g.setCamera({ position = { 0, 0, 50 } })
                    g.setLighting(formula or nil)
                    g.setBlendMode(mode)
                    draw()
                    g.setLighting()
                end)
            end
        end
    end
end

function tests.testDecalsLieOnAnySurfaceInTheirOrder()
    local function square(side)
        return engine.mesh.new({ { -side, -side, 0 }, { side, -side, 0 }, { side, side, 0 },
            { -side, side, 0 } },
            { { 1, 2, 3, 4 } })
    end
    local world = engine.world.new({ { 900, -5, 900, 5, "000000" }, floor = "000000" })
    local ground = square(100)
    local function scene(camera, drawFloor)
        return pictures.draw(200, 120, function()
            g.clear(0, 0, 0)
            g.setCamera(camera)
            for k = 1, 6 do
                local place = matrix.rotation("x", "y", k):translate(1 + k * 1.6, k % 3 - 1, 0)
                g.setColor(0, 1, 0)
                square(0.3):draw(place, { shading = "unlit", decal = 2 })
                g.setColor(1, 0, 0)
                square(0.5):draw(place, { shading = "unlit", decal = true })
            end
            g.setColor(0, 0, 0)
            drawFloor()
        end)
    end
    for _, pitch in ipairs({ 0, -0.15, -0.6 }) do
        local camera = { position = { 0, 0, 1.2 }, yaw = 0.2, pitch = pitch }
        local alone = scene(camera, function() end)
        lu.assertStrContains(pictures.toText(alone), "RRGGG")
        lu.assertNotStrContains(pictures.toText(alone), "GRG")
        pictures.assertSame(scene(camera, function() ground:draw() end), alone)
        pictures.assertSame(scene(camera, function() world:draw() end), alone)
    end
end

local LOOKS = { { 0, 0 }, { math.pi, 0 }, { math.pi / 2, 0 }, { -math.pi / 2, 0 },
    { 0, math.pi / 2 }, { 0, -math.pi / 2 } }

function tests.testEachFaceOfASkyboxIsSeenUpright()
    local faces = {}
    for i, sign in ipairs({ "R", "G", "B", "K", "o", "@" }) do
        faces[i] = pictures.fromText(sign .. "W ##")
    end
    for i, look in ipairs(LOOKS) do
        pictures.assertDraws(pictures.toText(faces[i]), function()
            g.setCamera({ position = { 1e6, 2, 3 }, yaw = look[1], pitch = look[2] })
            g.skybox(faces)
        end)
    end
    lu.assertErrorMsgContains("list of six", g.skybox, { faces[1] })
    g.setCamera({ orthographic = 1 })
    lu.assertErrorMsgContains("orthographic", g.skybox, faces)
end

function tests.testAPanoramaGoesAllRoundAndStaysBehind()
    local sky = pictures.fromText("oooooooo GBBRRKKG @@@@@@@@")
    for i, look in ipairs(LOOKS) do
        local picture = pictures.draw(101, 101, function()
            g.setCamera({ yaw = look[1], pitch = look[2], fov = 0.5 })
            g.skybox(sky)
        end)
        lu.assertEquals(pictures.pixel(picture, 50, 50), pictures.COLORS[("RGBKo@"):sub(i, i)])
    end
    pictures.assertDraws("W", function()
        g.setCamera({ fov = 0.1 })
        card(0, 1):draw(matrix.scaling(1e20), { shading = "unlit" })
        g.skybox(sky)
    end)
end

return tests
