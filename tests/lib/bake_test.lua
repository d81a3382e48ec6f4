-- Baking sprites, and painting textures.
local bake = require("lib.bake")
local lu = require("luaunit")
local paint = require("lib.paint")
local shapes = require("art.shapes")
local support = require("tests.support")

local tests = {}

-- A white body with a red nose, and a spot of the key colour.
local function newModel()
    return shapes.build({
        { color = "ffffff", size = 4 },
        { color = "ff0000", at = { 0, 0, 6 }, size = 2 },
        { color = "ff00ff", at = { 0, 5, 0 }, size = 1 },
    })
end

local function reload(tiles, columns)
    local bytes = bake.sheet(tiles, columns):encode()
    return engine.sprite.newTileset(support.tempFile("baked.png", bytes))
end

local function assertSameTiles(tiles, loaded)
    lu.assertEquals(loaded:getTileCount(), #tiles)
    for i, tile in ipairs(tiles) do
        local canvas = engine.graphics.newCanvas(tile.image:getDimensions())
        canvas:renderTo(function() loaded:drawTile(i, tile.anchorX, tile.anchorY) end)
        canvas:mapPixel(function(x, y, ...)
            lu.assertAlmostEquals({ ... }, { tile.image:getPixel(x, y) }, 1.1 / 255)
            return ...
        end)
    end
end

function tests.testBakeThenLoadGivesTheSameTiles()
    local tiles = bake.render({ newModel(), engine.mesh.load("models/bunny.off") }, { size = 20 })
    assertSameTiles(tiles, reload(tiles, 8))
end

function tests.testTinyBlankAndKeyColouredTilesSurvive()
    local dot, blank = engine.graphics.newImage(1, 1), engine.graphics.newImage(1, 1)
    dot:setPixel(0, 0, 1, 0, 1)
    local tiles = {
        { image = dot, anchorX = 0, anchorY = 0 },
        { image = blank, anchorX = 0, anchorY = 0 },
    }
    assertSameTiles(tiles, reload(tiles, 2))
end

function tests.testViewsTurnCounterClockwiseFromFacingRight()
    local sides = {}
    for view, tile in ipairs(bake.render({ newModel() }, { size = 24, elevation = 0 })) do
        local red, white = { 0, 0 }, { 0, 0 }
        tile.image:clone():mapPixel(function(x, _, r, g, b)
            local sum = r > 0.5 and (g > 0.5 and white or b == 0 and red)
            if sum then sum[1], sum[2] = sum[1] + x, sum[2] + 1 end
            return r, g, b
        end)
        local offset = red[1] / red[2] - white[1] / white[2]
        local side = offset > 2 and ">" or offset < -2 and "<" or "front"
        sides[view] = red[2] == 0 and "hidden" or side
    end
    lu.assertEquals(sides, { ">", ">", "hidden", "<", "<", "<", "front", ">" })
end

function tests.testTheScriptWritesATilesetAndRefusesBadOptions()
    local path = support.tempPath("bunny.png")
    local function run(option)
        return support.run(("--headless scripts/bake.lua models/bunny.off %s --out %s")
            :format(option, support.quote(path)))
    end
    support.succeeds(run("size=16"))
    lu.assertEquals(engine.sprite.newTileset(path):getTileCount(), 8)
    support.fails(run("size=huge"), "size must be from 4 to 512")
    support.fails(run("sides=8"), "the options are")
end

function tests.testPatternsTile()
    math.randomseed(5)
    for _ = 1, 200 do
        local u, v = math.random(), math.random()
        local function patterns(x, y)
            local cloud, brick = paint.fractal(x, y, 3, 5), paint.bricks(x, y, 3, 4)
            return { cloud, brick, paint.cells(x, y, 5) }
        end
        lu.assertAlmostEquals(patterns(u + 1, v - 1), patterns(u, v), 1e-9)
    end
end

return tests
