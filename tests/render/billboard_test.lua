local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g = engine.graphics

local tests = {}

-- The eye looks along +x, so that y grows to the left. At a depth of 4 a unit is a pixel.
local function assertSees(text, draw)
    pictures.assertDraws(text, function()
        g.setCamera({ position = { 0, 0, 0 } })
        draw()
    end)
end

local square = pictures.fromText("RG BW")

function tests.testAnImageStandsOnTheMiddleOfItsBottomEdge()
    assertSees("---RG--- ---BW--- -------- --------", function()
        g.billboard(square, 4, 0, 0)
    end)
end

function tests.testHeightSideAnchorAndMirror()
    assertSees("-------- -RG--GR- -BW--WB- --------", function()
        g.billboard(square, 4, 2, -1)
        g.billboard(square, 4, -3, 1, -1, 1, 0, 0)
    end)
end

function tests.testSizeAndHeightShrinkWithDistance()
    assertSees("--RRGG-- --RRGG-- --BBWW-- --BBWW--", function()
        g.billboard(square, 2, 0, -1)
    end)
    assertSees("-------- ---RG--- ---BW--- --------", function()
        g.billboard(square, 40, 0, -10, 10)
    end)
end

function tests.testATileStandsOnItsAnchor()
    local tiles = engine.sprite.newSheet(square, 2, 2, { anchor = { 3, 1 } })
    assertSees("-------- -RG--GR- -BW--WB- --------", function()
        tiles:drawBillboard(1, 4, 0, 0)
        tiles:drawBillboard(1, 4, 0, 0, -1)
    end)
end

function tests.testNothingBehindTheEyeIsSeen()
    assertSees("-------- --------", function()
        g.billboard(square, -4, 0, 0)
        g.billboard(square, 0, 0, 0)
    end)
end

function tests.testBillboardsHideEachOtherPixelByPixelInEitherOrder()
    local ring, wide = pictures.fromText("R-R-"), pictures.fromText("GGGGGG")
    local calls = { { ring, 4, 0, 0 }, { wide, 8, 0, 0, 2 } }
    for first = 1, 2 do
        assertSees("-GRGRGG- --------", function()
            g.billboard(table.unpack(calls[first]))
            g.billboard(table.unpack(calls[3 - first]))
        end)
    end
end

function tests.testASlantedWallHidesOnlyThePartBehindIt()
    local world = engine.world.new({ walls = { { 24, -20, 56, 20, color = { 0, 0, 1 } } } })
    assertSees("---GBBB- --------", function()
        g.setCamera({ position = { 0, 0, 0 } })
        g.billboard(pictures.fromText("GG"), 40, 0, 0, 10)
        world:draw()
    end)
end

function tests.testAMeshHidesOnlyThePartBehindIt()
    local corners = { { 24, -20, 0 }, { 56, 20, 0 }, { 56, 20, 99 }, { 24, -20, 99 } }
    local mesh = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    assertSees("---GWWW- --------", function()
        g.billboard(pictures.fromText("GG"), 40, 0, 0, 10)
        mesh:draw(nil, { shading = "unlit" })
    end)
end

function tests.testTranslucentOnesBlendFromFarToNear()
    local white = pictures.fromText("WW")
    local layers = { { 4, { 1, 0, 0, 0.5 } }, { 8, { 0, 1, 0, 0.5 } }, { 12, { 0, 0, 1, 1 } } }
    for _, order in ipairs({ { 1, 2, 3 }, { 3, 2, 1 }, { 2, 3, 1 }, { 1, 3, 2 } }) do
        local picture = pictures.draw(8, 2, function()
            g.setCamera({ position = { 0, 0, 0 } })
            for _, i in ipairs(order) do
                g.setColor(layers[i][2])
                g.billboard(white, layers[i][1], 0, 0, layers[i][1] / 4)
            end
        end)
        lu.assertAlmostEquals({ picture:getPixel(4, 0) }, { 0.5, 0.25, 0.25, 1 }, 0.01)
    end
end

function tests.testLightAndValueReachTheFormula()
    local tiles = engine.sprite.newSheet(pictures.fromText("W"), 1, 1)
    local function seen()
        return pictures.draw(8, 2, function()
            g.setCamera({ position = { 0, 0, 0 } })
            tiles:drawBillboard(1, 4, 0, 0, 1, 0.5, 0.25)
        end):getPixel(4, 1)
    end
    lu.assertAlmostEquals(seen(), 0.5, 0.01)
    g.setLighting(function(p)
        return p.color * (p.light + p.value)
    end)
    local lit = seen()
    g.setLighting(nil)
    lu.assertAlmostEquals(lit, 0.75, 0.01)
end

return tests
