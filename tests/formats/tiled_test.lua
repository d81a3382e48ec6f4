-- Maps from Tiled: its own examples and exports, each way to save a layer, and damaged files.
local lu = require("luaunit")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

-- Two tiles: one red with a green top right pixel, one blue with a magenta left half.
local SHEET = g.newImage(8, 4)
SHEET:mapPixel(function(x, y)
    if x == 3 and y == 0 then return 0, 1, 0 end
    return x < 6 and 1 or 0, 0, x < 4 and 0 or 1
end)
local TILESET = [[<tileset firstgid="1" name="t" tilewidth="4" tileheight="4">
    <image source="a&amp;b.png" trans="ff00ff"/></tileset>]]

local function tmx(body, tileset)
    return '<map orientation="orthogonal" width="3" height="1" tilewidth="4" tileheight="4">\n'
        .. (tileset or TILESET) .. "\n" .. body .. "</map>"
end

local function layer(name, data, attributes, format)
    return ('<layer name="%s" %s><data %s>%s</data></layer>'):format(name, attributes or "",
        format or 'encoding="csv"', data)
end

local function load(text, files)
    files = files or {}
    files["m.tmx"], files["a&b.png"] = text, SHEET:encode()
    return engine.world.load(support.tempFolder(files) .. "/m.tmx")
end

local function shapes(world)
    local columns, rows = world:getGridSize()
    local list = {}
    for i = 0, columns * rows - 1 do
        list[i + 1] = select(2, world:getCell(i % columns + 1, i // columns + 1)):sub(1, 1)
    end
    return table.concat(list)
end

local function face(world, column) return world:getTexture((world:getCell(column, 1))) end

local function packed(command)
    local tiles = support.tempFile("tiles", string.pack("<I4I4I4", 1, 0, 2))
    return (support.shell(("%s < %s | base64"):format(command, tiles)))
end

function tests.testEachLayerFormatReadsTheSame()
    for format, data in pairs({
        ['encoding="csv"'] = "\r\n1,0,\r\n2\r\n",
        [""] = '<tile gid="1"/><tile/><tile gid="2"/>',
        ['encoding="base64"'] = packed("cat"),
        ['encoding="base64" compression="gzip"'] = packed("gzip"),
        ['encoding="base64" compression="zlib"'] = "eJxjZIAAJiAGAAAgAAQ=",
        ['encoding="base64" compression="zstd"'] = "KLUv/SAMYQAAAQAAAAAAAAACAAAA",
    }) do
        lu.assertEquals(shapes(load("\u{FEFF}" .. tmx(layer("a", data, "", format)))), "wew")
    end
end

function tests.testGroundIsPaintedAndHiddenLayersAreLeftOut()
    local hidden = '<group visible="0">' .. layer("b", "0,1,0") .. "</group>"
    for _, ground in ipairs({ layer("Ground", "0,1,2"), layer("Tile Layer 1", "2,1,2") }) do
        local world = load(tmx(ground .. layer("a", "1,0,0") .. hidden))
        lu.assertEquals(shapes(world), "wee")
        local floor = world:getSector(1).floor
        lu.assertEquals({ world:getTexture(floor.texture):getPixel(7, 0) }, { 0, 1, 0, 1 })
        lu.assertEquals(floor.scale, { 4 / 64, 4 / 64 })
    end
    lu.assertEquals(shapes(load(tmx(layer("Ground walls", "1,1,1")))), "www")
end

function tests.testFlipsTurnTheBlocksPicture()
    local corners = { [0] = { 3, 0 }, { 0, 3 }, { 3, 3 }, { 0, 0 }, { 0, 0 }, { 3, 3 }, { 0, 3 } }
    for bits, corner in pairs(corners) do
        local image = face(load(tmx(layer("a", (bits << 29 | 1) .. ",0,0"))), 1)
        lu.assertEquals({ image:getPixel(corner[1], corner[2]) }, { 0, 1, 0, 1 }, bits)
    end
end

function tests.testTheTransparentColourShowsTheBlockBehind()
    local world, canvas = load(tmx(layer("a", "0,2,1"))), g.newCanvas(64, 64)
    for _, pitch in ipairs({ 0, 0.01 }) do
        canvas:renderTo(function()
            g.clear()
            g.setCamera({ position = { 0, 32, 32 }, yaw = 0, pitch = pitch })
            world:draw()
        end)
        lu.assertEquals({ canvas:getPixel(29, 34) }, { 1, 0, 0, 1 })
        lu.assertEquals({ canvas:getPixel(35, 34) }, { 0, 0, 1, 1 })
    end
    lu.assertAlmostEquals(world:move(32, 48, 100, 0, 8), 56, 0.1)
end

function tests.testTheMarginIsTakenOffOnce()
    local sheet = g.newImage(15, 5)
    sheet:mapPixel(function(x) return 0, 0, x > 10 and 1 or 0 end)
    local tileset = [[<tileset firstgid="1" tilewidth="4" tileheight="4" margin="1" spacing="1">
        <image source="s.png"/></tileset>]]
    local world = load(tmx(layer("a", "3,0,0"), tileset), { ["s.png"] = sheet:encode() })
    lu.assertEquals({ face(world, 1):getPixel(0, 0) }, { 0, 0, 1, 1 })
end

function tests.testAnInfiniteMapIsAsLargeAsItsTiles()
    local world = load(tmx(layer("a", [[<chunk x="-2" y="-2" width="2" height="2">0,0,0,1</chunk>
        <chunk x="0" y="0" width="2" height="2">0,1,0,0</chunk>]])
        .. '<objectgroup><object name="start" x="2" y="2"/></objectgroup>'))
    lu.assertEquals(shapes(world), "wee" .. "eew")
    lu.assertEquals({ world:getStart() }, { 96, 32, 0, 0, true })
end

function tests.testTemplatesAlignmentAndUnnamedObjects()
    local world = load(tmx([[<objectgroup><object template="t/a.tx" x="6" y="2">
        <properties><property name="hp" type="int" value="3"/></properties></object>
        <object x="1" y="1"/></objectgroup>]]), {
        ["t/a.tx"] = [[<template><tileset firstgid="5" source="s.tsj"/>
            <object type="imp" gid="5" width="4" height="2"/></template>]],
        ["t/s.tsj"] = [[{"tilewidth": 4, "tileheight": 4, "image": "..\/a&b.png",
            "objectalignment": "center"}]],
    })
    local imp, unnamed = table.unpack(world:getData().objects)
    lu.assertEquals({ imp.type, imp.x, imp.y, imp.hp, imp.tile.height }, { "imp", 96, 32, 3, 32 })
    lu.assertEquals(unnamed.type, "")
    local objects = require("lib.objects")
    objects.define("imp", {})
    lu.assertEquals(#objects.newScene(world).objects, 1)
end

function tests.testWithNoStartTheMiddleFacesWhatThereIs()
    lu.assertEquals({ load(tmx(layer("a", "0,0,0"))):getStart() }, { 96, 32, 0, 0, true })
    local long = tmx(layer("a", "1,0,0,0,0")):gsub('width="3"', 'width="5"')
    lu.assertEquals({ load(long):getStart() }, { 160, 32, 0, math.pi, true })
end

local ANIMATED = TILESET:gsub("</tileset>", [[<tile id="0"><animation>
    <frame tileid="0" duration="100"/><frame tileid="1" duration="300"/></animation></tile>%0]])

function tests.testAnimatedTilesFollowTheTime()
    local object = '<objectgroup><object gid="1" x="0" y="4"/></objectgroup>'
    local world = load(tmx(layer("floor", "2,1,0") .. layer("walls", "0,0,1") .. object, ANIMATED))
    local lone = load(tmx(layer("floor", "1,1,1"), ANIMATED))
    local function floorOf(of) return (of:getTexture(of:getSector(1).floor.texture)) end
    for _, moment in ipairs({ { 0.1, 0 }, { 0.39, 0 }, { 0.41, 1 }, { -0.1, 0 }, { 0, 1 } }) do
        world:setTime(moment[1])
        lone:setTime(moment[1])
        local reds = {
            face(world, 3):getPixel(3, 3), floorOf(world):getPixel(7, 3),
            floorOf(lone):getPixel(3, 3), (world:getData().objects[1].tile.image:getPixel(3, 3)),
        }
        lu.assertEquals(reds, { moment[2], moment[2], moment[2], moment[2] }, moment[1])
        -- The second frame's left half is clear, and shows the bare floor, not the first frame.
        lu.assertAlmostEquals(floorOf(world):getPixel(4, 3), math.max(moment[2], 0.33), 0.01)
    end
    require("lib.objects").newScene(world):update(0.2)
    lu.assertEquals(face(world, 3):getPixel(3, 3), 0)
    lu.assertErrorMsgContains("m.tmx:3: a frame needs", load,
        tmx(layer("a", "1,0,0"), (ANIMATED:gsub('"300"', '"x"'))))
end

function tests.testRepeatedImagesGridSizedTilesAndLists()
    local function reds(text)
        local world, list = load(text), {}
        local floor = world:getTexture(world:getSector(1).floor.texture)
        for x = 0, 11 do
            list[x + 1] = floor:getPixel(x, 3) == 1 and "r" or "."
        end
        return table.concat(list)
    end
    lu.assertEquals(reds(tmx([[<imagelayer repeatx="1" offsetx="3">
        <image source="a&amp;b.png"/></imagelayer>]])), "r..rrrrrr..r")
    local wide = [[<tileset firstgid="1" tilewidth="8" tileheight="4" tilerendersize="grid">
        <image source="a&amp;b.png"/></tileset>]]
    lu.assertEquals(reds(tmx(layer("floor", "0,1,0") .. layer("top", "0,0,0"), wide)),
        "....rrr.....")
    local world = load(tmx([[<objectgroup><object><properties><property name="p" type="list">
        <item type="int" value="4"/><item value="x"/></property></properties></object>
        </objectgroup>]]))
    lu.assertEquals(world:getData().objects[1].p, { 4, "x" })
end

function tests.testDamagedMapsNameTheirFileLineAndCause()
    local gzip, big = 'encoding="base64" compression="gzip"', 'width="4096" height="4096"'
    for message, text in pairs({
        [":4: mismatched tag"] = tmx("<layer>"),
        [":1: a DOCTYPE may not declare"] = '<!DOCTYPE map [<!ENTITY a "b">]>' .. tmx("&a;"),
        [":4: elements are nested"] = tmx(("<group>"):rep(200)),
        [": not a file from Tiled"] = "<html/>",
        [":4: layer 'a': it has 2 tiles for 3 cells"] = tmx(layer("a", "1,1")),
        [":4: layer 'a': its CSV has"] = tmx(layer("a", "1,-1,1")),
        [":4: layer 'a': its base64 is damaged"] = tmx(layer("a", "?", "", gzip)),
        [":4: layer 'a': its data is"] = tmx(layer("a", packed("gzip"), 'width="2"', gzip)),
        [":4: layer 'a': 'xz' is no"] = tmx(layer("a", "", "", 'compression="xz"')),
        [":4: the tileset 't' has no tile 8"] = tmx(layer("a", "9,0,0")),
        [":4: x must be a number"] = tmx('<objectgroup><object x="nan"/></objectgroup>'),
        [":4: a map's layers may have at most"] = tmx(layer("a", "0,0,0") .. layer("b", "", big)),
    }) do
        lu.assertErrorMsgContains("m.tmx" .. message, load, text)
    end
    local absent = tmx(layer("a", "1,0,0"), '<tileset firstgid="1" source="gone.tsx"/>')
    lu.assertErrorMsgMatches(".*m.tmx:2: .*gone.tsx: no such file.*", load, absent)
end

function tests.testEachAllocationMayFail()
    local path = support.tempFile("m.tmx", tmx(layer("a", "0,0,0") .. "<objectgroup/>"))
    engine.world.load(path)
    lu.assertTrue(support.failEachAllocation(function() engine.world.load(path) end) > 10)
end

local function copyExamples()
    local folder = support.tempPath("examples")
    support.shell(("cp -r /usr/share/doc/tiled/examples %s && gunzip -r %s"):format(folder, folder))
    lu.skipIf(not support.exists(folder .. "/desert.tmx"), "Tiled's examples are not installed")
    return folder
end

local function runTiled(command)
    local output, status = support.shell("QT_QPA_PLATFORM=offscreen " .. command .. " 2>&1")
    lu.assertEquals(status, 0, output)
end

function tests.testTheFloorIsWhatTiledDraws()
    local folder = copyExamples()
    local map, picture = folder .. "/rpg/island.tmx", folder .. "/a.png"
    runTiled(("tmxrasterizer --hide-layer Objects %s %s"):format(map, picture))
    local world, theirs = engine.world.load(map), g.newImage(picture)
    local ours = world:getTexture(world:getSector(1).floor.texture)
    lu.assertEquals({ ours:getDimensions() }, { theirs:getDimensions() })
    for pixel = 0, ours:getWidth() * ours:getHeight() - 1, 7 do
        local x, y = pixel % ours:getWidth(), pixel // ours:getWidth()
        lu.assertAlmostEquals(ours:getPixel(x, y), theirs:getPixel(x, y), 0.01)
    end
end

function tests.testTintsAndOrderAreAsTiledDrawsThem()
    copyExamples()
    local wide = '<tileset firstgid="3" tilewidth="8" tileheight="4"><image source="a&amp;b.png"/>'
    local text = tmx(layer("ground", "1,1,1")
        .. '<group tintcolor="#ff8040">' .. layer("floor", "3,3,2", 'tintcolor="#80ffff"')
        .. "</group>", TILESET .. wide .. "</tileset>")
    local folder = support.tempFolder({ ["a&b.png"] = SHEET:encode(),
        ["m.tmx"] = text:gsub("<map", '%0 renderorder="left-up"')
            :gsub("<layer", '%0 width="3" height="1"') })
    runTiled(("tmxrasterizer --no-smoothing %s/m.tmx %s/theirs.png"):format(folder, folder))
    local world, theirs = engine.world.load(folder .. "/m.tmx"), g.newImage(folder .. "/theirs.png")
    local ours = world:getTexture(world:getSector(1).floor.texture)
    for x = 0, 11 do
        lu.assertAlmostEquals({ ours:getPixel(x, 1) }, { theirs:getPixel(x, 1) }, 0.02, x)
    end
end

function tests.testTheCommandWalksAMapAndItsExportsAlike()
    local folder = copyExamples()
    for _, map in ipairs({ "perspective_walls", "sticker-knight/map/sandbox" }) do
        local pictures = {}
        for index, format in ipairs({ "tmx", "json", "lua" }) do
            local stem, picture = folder .. "/" .. map, support.tempPath("view.png")
            if index > 1 then
                runTiled(("tiled --export-map %s %s.tmx %s.%s"):format(format, stem, stem, format))
            end
            local arguments = { "--headless", "--screenshot", picture, map .. "." .. format }
            support.succeeds(support.run(arguments, { directory = folder }))
            pictures[index] = support.read(picture)
        end
        lu.assertTrue(pictures[1] == pictures[2] and pictures[1] == pictures[3], map)
    end
end

return tests
