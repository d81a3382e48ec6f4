-- How 3D levels are drawn. Rays, which share no code with the drawing, tell what should show.
local lu = require("luaunit")
local bodies = require("tests.support.bodies")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local between = require("tests.support.walls").between
local g = engine.graphics

local WIDTH, HEIGHT = 288, 144 -- more than one region each way
local FACE = "%s %s %s %s 0 0 0 1 1"
local tests = {}

-- A box, along three edges from a corner. They must be right-handed.
local function brush(corner, edges, texture)
    local function point(...)
        local x, y, z = table.unpack(corner)
        for _, edge in ipairs({ ... }) do
            x, y, z = x + edge[1], y + edge[2], z + edge[3]
        end
        return ("( %.17g %.17g %.17g )"):format(x, y, z)
    end
    local lines = { "{" }
    for i = 0, 2 do
        local a, b, c = edges[i + 1], edges[(i + 1) % 3 + 1], edges[(i + 2) % 3 + 1]
        lines[#lines + 1] = FACE:format(point(b), point(), point(a), texture)
        lines[#lines + 1] = FACE:format(point(c, a), point(c), point(c, b), texture)
    end
    return table.concat(lines, "\n") .. "\n}\n"
end

local function block(x, y, z, width, length, height, texture)
    return brush({ x, y, z }, { { width, 0, 0 }, { 0, length, 0 }, { 0, 0, height } }, texture)
end

local function plank(length, width, thickness)
    local turn = engine.matrix.rotation(between(0, 7), bodies.randomDirection())
    return brush({ between(-90, 90), between(-90, 90), between(-90, 90) }, {
        { turn:transformDirection(length, 0, 0) }, { turn:transformDirection(0, width, 0) },
        { turn:transformDirection(0, 0, thickness) },
    }, "wood")
end

local function load(brushes, entities)
    local text = '{\n"classname" "worldspawn"\n' .. table.concat(brushes) .. "}\n"
        .. (entities or "")
    return engine.world.load(support.tempFile("level.map", text))
end

local function room(roof)
    local brushes = {}
    for _, side in ipairs({ -420, 400 }) do
        brushes[#brushes + 1] = block(side, -420, -420, 20, 840, 840, "stone")
        brushes[#brushes + 1] = block(-420, side, -420, 840, 20, 840, "stone")
        brushes[#brushes + 1] = block(-420, -420, side, 840, 840, 20, side > 0 and roof or "stone")
    end
    return brushes
end

local function view(world, camera)
    return pictures.draw(WIDTH, HEIGHT, function()
        g.setCamera(camera)
        world:draw()
    end)
end

-- A ray within a fraction of a pixel of its centre must meet what the pixel shows.
local function showsWhatRaysMeet(world, x, y)
    local depth = g.getDepth(x, y)
    for i = 0, 8 do
        local fromX, fromY, fromZ, dx, dy, dz =
            g.getRay(x + 0.5 + ((i + 1) % 3 - 1) / 8, y + 0.5 + ((i // 3 + 1) % 3 - 1) / 8)
        local _, hitX, hitY, hitZ = world:hitscan(fromX, fromY, fromZ, dx, dy, dz)
        local met = hitX and select(3, g.project(hitX, hitY, hitZ))
        if met and math.abs(met - depth) < 0.2 + depth / 100 then return true end
    end
    return false
end

local function assertAgreesWithRays(world, views)
    for turn = 1, views do
        local dx, dy, dz = bodies.randomDirection()
        local camera = {
            position = { 380 * dx, 380 * dy, 380 * dz }, target = { 0, 0, 0 }, roll = between(0, 7),
        }
        if turn % 3 == 0 then camera.orthographic = 150 end
        local wrong = 0
        pictures.draw(WIDTH, HEIGHT, function()
            g.setCamera(camera)
            world:draw()
            for i = 0, WIDTH * HEIGHT - 1, 7 do
                wrong = wrong + (showsWhatRaysMeet(world, i % WIDTH, i // WIDTH) and 0 or 1)
            end
        end)
        lu.assertTrue(wrong <= 3, wrong) -- a sliver can pass between the rays
    end
end

function tests.testWhatShowsIsWhatRaysMeet()
    math.randomseed(1)
    local brushes = room("stone")
    for _ = 1, 25 do
        brushes[#brushes + 1] = plank(between(10, 150), between(10, 60), between(2, 30))
    end
    assertAgreesWithRays(load(brushes), 9)
end

-- A brush entity's brushes are not joined, and these cross too often to be sorted.
function tests.testTangledPartsAreDrawnRight()
    math.randomseed(2)
    local entities = ""
    for _, count in ipairs({ 1, 3, 90 }) do
        entities = entities .. '{\n"classname" "func_wall"\n'
        for _ = 1, count do
            entities = entities .. plank(150, 120, 1)
        end
        entities = entities .. "}\n"
    end
    assertAgreesWithRays(load(room("stone"), entities), 3)
end

local function largestDifference(a, b)
    local largest = 0
    pictures.each(a, function(x, y, pixel)
        local other = pictures.pixel(b, x, y)
        for shift = 0, 16, 8 do
            largest = math.max(largest, math.abs((pixel >> shift & 255) - (other >> shift & 255)))
        end
    end)
    return largest
end

function tests.testOnlyLiquidsAndSkiesMoveWithTime()
    local brushes = room("sky1")
    brushes[#brushes + 1] = block(-400, -400, -400, 800, 800, 100, "*water")
    local world = load(brushes)
    for pitch, moves in pairs({ [-math.pi / 2] = true, [0] = false, [math.pi / 2] = true }) do
        world:setTime(0)
        local before = view(world, { pitch = pitch, fov = 1 })
        world:setTime(0.7)
        local after = view(world, { pitch = pitch, fov = 1 })
        lu.assertEquals(largestDifference(before, after) > 0, moves)
    end
end

local function eachRealView(name, visit)
    math.randomseed(3)
    local world = bodies.loadLevel(name)
    local places = bodies.findPlaces(world)
    for i = 1, 4 do
        local x, y, z = table.unpack(places[i])
        visit(world, {
            position = { x, y, z + 46 },
            yaw = between(0, 7), pitch = between(-1, 1), roll = between(-0.5, 0.5),
        })
    end
end

function tests.testARealLevelHasNoCracks()
    eachRealView("e2m2.bsp", function(world, camera)
        lu.assertEquals(pictures.ink(view(world, camera)), WIDTH * HEIGHT)
    end)
end

function tests.testAFormulaReadsTheBakedLight()
    eachRealView("lqdm3.bsp", function(world, camera)
        local function under(formula)
            return pictures.draw(WIDTH, HEIGHT, function()
                g.setCamera(camera)
                g.setLighting(formula)
                world:draw()
                g.setLighting()
            end)
        end
        local usual = under()
        lu.assertTrue(largestDifference(usual, under(function(p) return p.color * p.light end)) < 8)
        lu.assertTrue(largestDifference(usual, under(function(p) return p.color end)) > 20)
    end)
end

function tests.testAStyleScalesItsLight()
    local world = bodies.loadLevel("lqdm2.bsp")
    local x, y, z = world:getStart()
    local function floorAt(brightness)
        world:setLightStyle(0, brightness)
        local picture = view(world, { position = { x, y, z + 46 }, pitch = -math.pi / 2 })
        return pictures.pixel(picture, WIDTH // 2, HEIGHT // 2) & 255
    end
    lu.assertTrue(floorAt(1) > 20)
    lu.assertAlmostEquals(floorAt(0.5), floorAt(1) / 2, 1)
    lu.assertEquals(floorAt(0), 0)
    lu.assertErrorMsgContains("from 0 to 254", world.setLightStyle, world, 255, 1)
    lu.assertErrorMsgContains("from 0 to 4", world.setLightStyle, world, 1, -1)
    local flat = engine.world.new({ { 1, -5, 1, 5 } })
    lu.assertErrorMsgContains("only a 3D level", flat.setLightStyle, flat, 1, 1)
end

function tests.testRunningOutOfMemoryIsAnError()
    local world = load(room("sky1"), '{\n"classname" "func_wall"\n' .. plank(9, 9, 9) .. "}\n")
    pictures.failEachAllocation(function()
        g.setCamera({ position = { -200, 0, 0 } })
        world:draw()
        g.getPixel(0, 0)
    end)
end

return tests
