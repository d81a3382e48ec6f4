local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local process = require("tests.support.process")
local support = require("tests.support")
local g, sprite = engine.graphics, engine.sprite
local assertDraws = pictures.assertDraws

local tests = {}

local TWO_TILES = [[
    K.#@#.K##o.K
    .KKRKK#GGKK.
    #KRRRK@GGKKo
    @KRKRK#GKKK#
    #KRKRK.GKKK@
    .KKKKK.KKKK.
    K.....K....K]]

local function save(text, path)
    return support.write(path or support.tempPath("tiles.png"), pictures.fromText(text):encode())
end

function tests.testEverySampleHasItsExpectedTiles()
    local folder, sets, rows = support.shared("data/tilesets") .. "/", {}, {}
    for name, numbers in support.read(folder .. "expected.tsv"):gmatch("\n(%S+)\t([^\n]+)") do
        sets[name] = sets[name] or sprite.newTileset(folder .. name)
        rows[name] = (rows[name] or 0) + 1
        local tiles, tile = sets[name], rows[name]
        local x, y, width, height = tiles:getExtent(tile)
        local opaque = pictures.ink(pictures.draw(width, height, function()
            tiles:drawTile(tile, -x, -y)
        end))
        lu.assertEquals({ tiles:getDimension(tile) }, { width, height })
        lu.assertEquals(table.concat({ tile, width, height, x, y, opaque }, "\t"), numbers, name)
    end
    lu.assertNotNil(next(sets))
    for name, tiles in pairs(sets) do
        lu.assertEquals(tiles:getTileCount(), rows[name], name)
    end
end

function tests.testASetDescribesItself()
    local path = save(TWO_TILES)
    local tiles = sprite.newTileset(path)
    lu.assertEquals({ tiles:getExtent(2) }, { -2, -1, 2, 3 })
    lu.assertEquals({ tiles:getLargestDimension() }, { 3, 3 })
    lu.assertEquals({ tiles:getCell(2) }, { 7, 1, 4, 5 })
    lu.assertEquals({ tiles:getAnchor(2) }, { 9, 2 })
    lu.assertEquals(tiles:getFileName(), path)
    pictures.assertSame(tiles:getImage(), pictures.fromText(TWO_TILES))
    lu.assertEquals(pictures.toText(tiles:getTileImage(1)), "RRR R-R R-R")
    lu.assertErrorMsgContains("tile 3 is out of range 1..2", tiles.drawTile, tiles, 3, 0, 0)
    lu.assertErrorMsgContains("not 1.5", tiles.getExtent, tiles, 1.5)
    tiles:release()
    lu.assertErrorMsgContains("released", tiles.getTileCount, tiles)
end

function tests.testTilesAreDrawnAboutTheirAnchors()
    local tiles = sprite.newTileset(save(TWO_TILES))
    local batch = g.newSpriteBatch(tiles)
    batch:add(1, 1, 1)
    batch:add(2, 5, 1)
    assertDraws("RRRGG R-RGG R-RG-", function()
        tiles:drawTiles({ 1, 1, 1, 2, 5, 1, 1, 3, 2 }, 2)
    end)
    assertDraws("RRRGG R-RGG R-RG-", function()
        g.draw(batch)
    end)
    assertDraws("-GGGG -GGGG ---GG", function()
        tiles:drawTile(2, 1, 1, 0, -2, 1)
    end)
end

function tests.testTheLayoutShowsCellsUsedAreasAndAnchors()
    local picture = pictures.draw(120, 70, function()
        sprite.newTileset(save(TWO_TILES)):drawLayout(0, 0, 10)
    end)
    lu.assertEquals(pictures.pixel(picture, 10, 15), 0xFF4090FF)
    lu.assertEquals(pictures.pixel(picture, 20, 25), 0xFF50F070)
    lu.assertEquals(pictures.pixel(picture, 30, 35), 0xFFFF3030)
end

-- The key is marked transparent, as paint programs do, and must still be known by its colour.
function tests.testAGifWithATransparentKey()
    local signs, codes = "K.o#@RG-", {}
    for sign in TWO_TILES:gmatch("%S") do
        codes[#codes + 1] = string.char(signs:find(sign, 1, true) - 1)
    end
    local palette = signs:gsub(".", function(sign)
        return (">I3"):pack(pictures.COLORS[sign] & 0xFFFFFF)
    end)
    local data = "\x80" .. table.concat(codes) .. "\x81" -- codes of 8 bits, with no packing
    local gif = "GIF89a\12\0\7\0\x82\0\0" .. palette .. "!\xF9\4\1\0\0\0\0,\0\0\0\0\12\0\7\0\0\7"
    gif = gif .. ("s1"):pack(data) .. "\0;"
    local tiles = sprite.newTileset(support.tempFile("tiles.gif", gif))
    lu.assertEquals(pictures.toText(tiles:getTileImage(2)), "GG GG G-")
    lu.assertEquals(pictures.pixel(tiles:getImage(), 0, 0), 0)
end

function tests.testAMalformedSetSaysWhatIsWrong()
    for text, cause in pairs({
        ["K.K ... K.o"] = "3 pixels high",
        ["K.K ... ..o ... K.@"] = "pixels (2, 1) and (2, 3), the empty and used colours",
        ["..K ... ..o ..# K.@"] = "two vertical lines, but row 0 has only one pixel",
        ["K.K ... ..o ..# ..@"] = "two horizontal lines, but column 0 has only one pixel",
        ["K.KK .... ...o ...# K..@"] = "(2, 0) and (3, 0) place two vertical lines",
        ["K.K ... ..o K.# K.@"] = "(0, 3) and (0, 4) place two horizontal lines",
    }) do
        lu.assertErrorMsgContains(cause, sprite.newTileset, save(text))
    end
end

function tests.testReloadKeepsExtensionsAndSurvivesABadFile()
    local path = save(TWO_TILES)
    local tiles = sprite.newTileset(path)
    tiles:setName("extra", tiles:addTile(pictures.fromText("WW"), 1, 0))
    save(TWO_TILES:gsub("G", "B"), path)
    assertDraws("GGBBWW", function()
        tiles:drawTile(2, 2, 0)
        tiles:reload()
        tiles:drawTile(2, 4, 0)
        support.write(path, "half a file")
        lu.assertErrorMsgContains(path, tiles.reload, tiles)
        tiles:drawTile("extra", 5, 0)
    end)
end

function tests.testAnAddedTileKeepsItsNameWhenTheSheetGrows()
    local path = support.tempFile("sheet.png", g.newImage(4, 2):encode())
    local tiles = sprite.newSheet(path, 2, 2)
    tiles:setAnimation("both", { 2, tiles:addTile(g.newImage(7, 9)) })
    support.write(path, g.newImage(8, 2):encode())
    tiles:reload()
    lu.assertEquals(tiles:getFrame("both", 0), 2)
    lu.assertEquals({ tiles:getDimension((tiles:getFrame("both", 0.1))) }, { 7, 9 })
end

function tests.testScriptsAddFieldsToOneSetOnly()
    local path = save(TWO_TILES)
    local tiles, other = sprite.newTileset(path), sprite.newTileset(path)
    tiles.hero = 2
    function tiles:getHeroSize()
        return self:getDimension(self.hero)
    end
    lu.assertEquals({ tiles:getHeroSize() }, { 2, 3 })
    lu.assertNil(other.hero)
    lu.assertNil(getmetatable(tiles).__gc)
end

function tests.testGridSheets()
    local image = pictures.fromText("....... .RK.GG. ....... .BB.KW. .......")
    local options = { margin = 1, spacing = 1, anchor = { 1, 1 }, key = { 1, 0, 1 } }
    local tiles = sprite.newSheet(image, 2, 1, options)
    lu.assertEquals(tiles:getTileCount(), 4)
    assertDraws("R-GGBB-W", function()
        for i = 1, 4 do
            tiles:drawTile(i, 2 * i - 1, 1)
        end
    end)
    lu.assertErrorMsgContains("no tile of 8x1 pixels fits", sprite.newSheet, image, 8, 1)
    lu.assertErrorMsgContains("limit of 65536", sprite.newSheet, g.newImage(300, 300), 1, 1)
end

function tests.testAnimations()
    local tiles = sprite.newSheet(g.newImage(9, 1), 1, 1)
    tiles:setName("last", 9)
    for mode, expected in pairs({ loop = "2592592", once = "2599999", bounce = "2595259" }) do
        tiles:setAnimation("walk", { 2, 5, "last" }, { fps = 10, mode = mode })
        local frames = ""
        for step = 0, 6 do
            frames = frames .. tiles:getFrame("walk", step / 10)
        end
        lu.assertEquals(frames, expected)
    end
    tiles:setAnimation("walk", { 2, 5, 9 }, { mode = "bounce" })
    lu.assertEquals({ tiles:getFrame("walk", 0.39) }, { 5, false })
    lu.assertEquals({ tiles:getFrame("walk", 0.4) }, { 2, true })
    lu.assertErrorMsgContains("did you mean 'walk'", tiles.drawTile, tiles, "wakl")
    lu.assertErrorMsgContains("10 is out of range 1..9", tiles.setAnimation, tiles, "x", { 10 })
end

function tests.testViewsMatchTheRuleInDegreesOnEveryBoundary()
    for bearing = -360, 360, 7.5 do
        for boundary = -742.5, 742.5, 45 do
            for _, nudge in ipairs({ -0.001, 0, 0.001 }) do
                local facing = bearing + boundary + nudge
                local view = math.ceil(((90 + facing - bearing) % 360 - 22.5) / 45) % 8 + 1
                assert(sprite.getView(math.rad(facing), math.rad(bearing)) == view)
            end
        end
    end
    lu.assertEquals({ sprite.getView(-math.pi / 2, 0), sprite.getView(math.pi, 0) }, { 1, 7 })
end

function tests.testEveryAllocationMayFail()
    local path = save(TWO_TILES)
    local runs = pictures.failEachAllocation(function()
        local tiles = sprite.newTileset(path)
        tiles:setAnimation("all", { 1, tiles:addTile(path) })
        tiles.speed = 1
        tiles:reload()
        sprite.newSheet(tiles:getImage(), 6, 7):drawLayout()
    end)
    lu.assertTrue(runs > 20)
end

function tests.testTheViewerShowsASetAndReportsABadOne()
    local shot = support.tempPath("tiles.png")
    local viewer = { "--headless", "scripts/tiles.lua", save(TWO_TILES), "--size", "640x360" }
    support.succeeds(support.run({ "--screenshot", shot, table.unpack(viewer) }))
    local seen = {}
    pictures.each(g.newImage(shot), function(_, _, color)
        seen[color] = true
    end)
    lu.assertTrue(seen[pictures.COLORS.R] and seen[pictures.COLORS.G] and seen[0xFF50F070])
    viewer[3] = save("RG")
    support.fails(support.run(viewer), "1 pixels high")
end

function tests.testTheViewerRefusesADroppedFileAndGoesOn()
    local folder = support.tempFolder({
        ["drop/mod.lua"] = "function engine.update() engine.filedropped('maps/dog3d.txt') end",
    })
    local arguments = { "--headless", support.root .. "/scripts/tiles.lua", "--mod", "drop" }
    local output = support.succeeds(support.run(arguments, { directory = folder }))
    lu.assertStrMatches(output, "maps/dog3d.txt: .*")
end

function tests.testTheViewerChoosesTilesByKeyAndMouseInAWindow()
    local arguments = { "scripts/tiles.lua", save(TWO_TILES), "--size", "640x400" }
    local viewer <close> = process.inWindow(arguments)
    local function waitForPreview(sign)
        process.waitUntil(function()
            local photograph = g.newImage(viewer:photograph())
            for x = 410, 610 do
                if pictures.pixel(photograph, x, 130) == pictures.COLORS[sign] then
                    return true
                end
            end
        end, function()
            return "a preview in " .. sign
        end)
    end
    waitForPreview("R")
    viewer:send("key Right")
    waitForPreview("G")
    viewer:send("mousemove --window WINDOW 110 145 click 1")
    waitForPreview("R")
    viewer:send("key Escape")
    lu.assertEquals(viewer:status(), 0)
end

return tests
