local lu = require("luaunit")
local rotator = require("lib.rotator")
local support = require("tests.support")

local g = engine.graphics
local tests = {}

local function newRotator(options)
    options = options or {}
    options.mesh = engine.mesh.load("models/cube.off")
    local made = rotator.new(options)
    made:setRectangle(0, 0, 200, 100)
    return made
end

local function elements(m)
    local list = {}
    for i = 0, 8 do
        list[i + 1] = m:get(i // 3 + 1, i % 3 + 1)
    end
    return list
end

function tests.testTheTumbleAfterOneSecond()
    local cube = newRotator()
    for _ = 1, 60 do
        cube:update(1 / 60)
    end
    lu.assertAlmostEquals(cube.bounce, 0.755165, 1e-6)
    -- stylua: ignore
    lu.assertAlmostEquals(elements(cube.orientation), {
        0.537574, -0.649637, 0.537574,
        -0.346815, 0.410762, 0.843205,
        -0.768592, -0.639724, -0.004489,
    }, 1e-6)
end

function tests.testCatchingAndLettingGoMakeNoJump()
    local cube = newRotator()
    cube:update(2.5)
    local before, bounce = elements(cube.orientation), cube.bounce
    lu.assertFalse(cube:mousepressed(200, 50))
    lu.assertTrue(cube:mousepressed(199, 50))
    cube:update(3)
    cube:mousereleased()
    cube:update(0)
    lu.assertAlmostEquals(elements(cube.orientation), before, 1e-6)
    lu.assertEquals(cube.bounce, bounce)
    cube:update(1)
    lu.assertAlmostEquals(cube.bounce, 2 * math.abs(math.cos(3.5 / 2)) - 1, 1e-9)
end

function tests.testTheFrontFollowsTheHand()
    for drag, front in pairs({ [{ 100, 0 }] = { 1, 0, 0 }, [{ 0, 50 }] = { 0, -1, 0 } }) do
        local cube = newRotator()
        cube:mousepressed(0, 0)
        cube:mousemoved(table.unpack(drag))
        cube:update(1)
        lu.assertAlmostEquals({ cube.orientation:transformPoint(0, 0, 1) }, front, 1e-6)
    end
end

function tests.testALongDragKeepsTheAxesOrthonormal()
    math.randomseed(8)
    local cube = newRotator()
    cube:mousepressed(0, 0)
    for _ = 1, 50000 do
        cube:mousemoved(math.random(-9, 9), math.random(-9, 9))
    end
    local square = cube.orientation * cube.orientation:transpose()
    lu.assertAlmostEquals(elements(square), { 1, 0, 0, 0, 1, 0, 0, 0, 1 }, 1e-6)
end

function tests.testTheStageKeepsToItsRectangleAndTheImageBobs()
    local image = g.newImage(190, 20)
    image:mapPixel(function()
        return 0, 1, 0, 1
    end)
    local cube = newRotator({ image = image, color = { 0, 0, 1 } })
    cube:setRectangle(10, 10, 200, 100)
    g.setCanvas(g.newCanvas(220, 120))
    for bounce, top in pairs({ [1] = 10, [0] = 50, [-1] = 90 }) do
        cube:setMotion(function()
            return bounce
        end)
        cube:update(0)
        g.clear(1, 0, 0)
        cube:draw()
        lu.assertEquals({ g.getPixel(9, 60) }, { 1, 0, 0, 1 })
        lu.assertEquals({ g.getPixel(14, top) }, { 0, 0, 1, 1 })
        lu.assertEquals({ g.getPixel(15, top) }, { 0, 1, 0, 1 })
        lu.assertEquals({ g.getPixel(204, top + 19) }, { 0, 1, 0, 1 })
        lu.assertTrue(g.getPixel(110, 60) > 0.1, "the cube's front is in the middle")
    end
    g.setCanvas()
end

function tests.testTheGalleryKeepsClearOfTheHelp()
    local mod = support.tempFolder({ ["mod.lua"] = [[
        local hud, rotator, load = require("lib.hud"), require("lib.rotator"), engine.load
        local new, help, stages = rotator.new, hud.help, {}
        function rotator.new(options)
            stages[#stages + 1] = new(options)
            return stages[#stages]
        end
        function engine.load(args) load(args) engine.keypressed("g") end
        function hud.help(rows)
            local right, clear = help(rows), 0
            for _, stage in ipairs(stages) do
                clear = clear + (stage:getRectangle() >= right and 1 or 0)
            end
            print(clear)
        end]] })
    local result = support.run({ "--headless", "scripts/rotator.lua", "--mod", mod })
    lu.assertEquals(support.succeeds(result), "9\n")
end

function tests.testTheStockSolidsAreWhatTheirScriptMakes()
    local folder = support.tempFolder()
    local arguments = { "--headless", support.root .. "/scripts/art/solids.lua", "--out", "models" }
    support.succeeds(support.run(arguments, { directory = folder }))
    -- stylua: ignore
    for name, counts in pairs({
        tetrahedron = { 4, 4 }, cube = { 8, 6 }, octahedron = { 6, 8 }, dodecahedron = { 20, 12 },
        icosahedron = { 12, 20 }, hollow_tetrahedron = { 16, 16 }, torus = { 288, 288 },
        die = { 24 + 21 * 20, 26 + 21 }, logo = { 106, 22 },
    }) do
        local path = "models/" .. name .. ".off"
        lu.assertEquals({ engine.mesh.load(path):getCounts() }, counts, name)
        lu.assertEquals(support.read(folder .. "/" .. path), support.read(path), name)
    end
end

return tests
