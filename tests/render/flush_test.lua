-- Running the queued drawing early never alters a frame.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g, matrix = engine.graphics, engine.matrix

local tests = {}

local function newSteps()
    local die, cube = engine.mesh.load("models/die.off"), engine.mesh.load("models/cube.off")
    local smoke = g.newImage(4, 4)
    smoke:mapPixel(function(x, y) return 1, x / 4, 0, (1 + y) / 5 end)
    local world = engine.world.new({
        wall = "806040", floor = "406040", ceiling = "404060",
        sectors = {
            { points = { -9, -9, 6, -9, 6, 9, -9, 9 }, floorHeight = -2, ceilingHeight = 4,
              edges = { [2] = { middle = { color = { 0, 0, 1, 0.4 } } } } },
            { points = { 6, -9, 20, -9, 20, 9, 6, 9 }, floorHeight = -2, ceilingHeight = 4 },
        },
    })
    local function anywhere()
        return 3 + 6 * math.random(), 8 * math.random() - 4, 3 * math.random() - 2
    end
    local function place() return matrix.rotation("x", "y", math.random()):translate(anywhere()) end
    local draws = {
        function() world:draw() end,
        function() g.billboard(smoke, anywhere()) end,
        function() cube:draw(place()) end,
        function() die:draw(place(), { visibility = "painter" }) end,
        function()
            g.setColor(1, 1, 1, 0.5)
            cube:draw(place(), { edges = math.random(2) == 1 })
            g.setColor(1, 1, 1)
        end,
        function()
            g.setBlendMode("add")
            g.billboard(smoke, anywhere())
            g.setBlendMode("alpha")
        end,
        function() g.rectangle("fill", math.random(300), math.random(100), 9, 9) end,
    }
    local other = g.newCanvas(8, 8)
    local flushes = {
        function() g.getPixel(0, 0) end,
        function() other:renderTo(g.billboard, smoke, 5, 0, 0) end,
        function() smoke:setPixel(0, 0, smoke:getPixel(0, 0)) end,
        function() world:setSectorLight(1, 1) end,
        function() die:setFaceColor(1, select(2, die:getFace(1))) end,
    }
    return draws, flushes
end

function tests.testAnyFlushAnywhereInAnyScene()
    local draws, flushes = newSteps()
    local formulas = { false, function(p) return p.color * 4 / p.depth end,
        function(p) return p.color * (0.8 + p.z / 9) end }
    for trial = 1, 36 do
        local function scene(flush)
            math.randomseed(trial)
            return pictures.draw(300, 100, function()
                g.setCamera({ pitch = trial % 2 * 0.1 })
                g.setLighting(formulas[trial % 3 + 1] or nil)
                for step = 1, 16 do
                    draws[math.random(#draws)]()
                    if flush then flushes[(step + trial) % #flushes + 1]() end
                end
                g.setLighting()
            end)
        end
        pictures.assertSame(scene(true), scene(false))
    end
end

function tests.testAPixelThatIsReadHasItsSmoke()
    local smoke = g.newImage(1, 1)
    smoke:setPixel(0, 0, 1, 0, 0, 0.5)
    pictures.draw(1, 1, function()
        g.clear(0, 0, 0)
        g.setCamera({})
        g.billboard(smoke, 2, 0, -1, 2)
        lu.assertAlmostEquals({ g.getPixel(0, 0) }, { 0.5, 0, 0, 1 }, 0.01)
        smoke:setPixel(0, 0, 0, 1, 0, 1)
        g.billboard(smoke, 3, 0, -1, 2)
        lu.assertAlmostEquals({ g.getPixel(0, 0) }, { 0.5, 0.5, 0, 1 }, 0.01)
    end)
end

return tests
