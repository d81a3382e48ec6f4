-- One true camera over every kind of world.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g = engine.graphics

local tests = {}
local WIDTH, HEIGHT = 300, 140 -- several regions each way
local KINDS = { wall = 0xFFFF0000, floor = 0xFF00FF00, ceiling = 0xFF0000FF, sky = 0xFFFFFF00 }

local function sectors()
    return engine.world.new({
        wall = "FF0000", floor = "00FF00", ceiling = "0000FF", sky = "FFFF00",
        sectors = {
            { points = { 0, 0, 400, -30, 420, 380, 200, 300, -20, 400 },
              holes = { { 250, 100, 300, 110, 280, 160 } } },
            { points = { 60, 60, 160, 50, 150, 140 }, floorHeight = 24, ceilingHeight = 100 },
            { points = { 60, 200, 120, 200, 120, 260, 60, 260 }, floorHeight = -40,
                ceilingHeight = 190 },
        },
    })
end

local function grid()
    return engine.world.newGrid("floor 00FF00\nceiling 0000FF\nshade 0\n# = wall FF0000\nmap\n"
        .. "#######\n#..#..#\n#.....#\n#.#..##\n#.....#\n#...#.#\n#######")
end

local function wallMap()
    return engine.world.new({
        { 0, 0, 400, 0, "FF0000" }, { 400, 0, 300, 400, "FF0000" }, { 300, 400, 0, 380, "FF0000" },
        { 0, 380, 0, 0, "FF0000" }, { 100, 90, 200, 150, "FF0000" },
        floor = "00FF00", ceiling = "0000FF",
    })
end

local function view(world, camera, options)
    return pictures.draw(WIDTH, HEIGHT, function()
        g.setCamera(camera)
        world:draw(options)
    end)
end

-- How many pixels differ from what a ray through their centres meets.
local function countWrong(world, camera, options)
    local picture, wrong = view(world, camera, options), 0
    picture:renderTo(function()
        pictures.each(picture, function(x, y, pixel)
            local fromX, fromY, fromZ, dx, dy, dz = g.getRay(x + 0.5, y + 0.5)
            local kind = select(5, world:hitscan(fromX, fromY, fromZ, dx, dy, dz))
            wrong = wrong + (KINDS[kind] == pixel and 0 or 1)
        end)
    end)
    return wrong
end

local function differences(a, b)
    local count = 0
    pictures.each(a, function(x, y, pixel)
        local other = pictures.pixel(b, x, y)
        for shift = 0, 24, 8 do
            if math.abs((pixel >> shift & 255) - (other >> shift & 255)) > 2 then
                count = count + 1
                break
            end
        end
    end)
    return count
end

function tests.testEveryKindOfWorldLooksAsItsRaysSay()
    math.randomseed(1)
    for _, world in ipairs({ sectors(), grid(), wallMap() }) do
        for trial, pitch in ipairs({ math.pi / 2, -math.pi / 2, 0, 0.3, -0.7, 1.2, 2.5 }) do
            local camera = {
                position = { 170 + 10 * math.random(), 160 + 10 * math.random(),
                    10 + 40 * math.random() },
                yaw = 7 * math.random(), pitch = pitch, roll = 7 * math.random(),
                fov = 1 + math.random(),
            }
            -- A pixel whose centre is within a 256th of an edge may go either way.
            local order = trial % 2 == 0 and "backToFront" or nil
            lu.assertTrue(countWrong(world, camera, { order = order }) <= 12, trial)
        end
    end
end

function tests.testAPositiveRollLowersTheRightSideOfTheHead()
    pictures.draw(100, 100, function()
        g.setCamera({ roll = math.pi / 2 })
        local x, y = g.project(10, 0, -5) -- what was below is now to the right
        lu.assertAlmostEquals({ x, y }, { 75, 50 }, 1e-9)
        lu.assertEquals(select(7, g.getCamera()), math.pi / 2)
        g.setCamera({ yaw = 0, up = { 0, -1, 0 } })
        lu.assertAlmostEquals({ g.project(10, 0, -5) }, { 75, 50, 10 }, 1e-9)
    end)
end

function tests.testShearKeepsVerticalsUpright()
    pictures.draw(100, 100, function()
        g.setCamera({ pitch = 0.5, shear = true })
        lu.assertAlmostEquals({ g.project(10, -4, 9) }, { 70, 50 + 50 * math.tan(0.5) - 45, 10 },
            1e-9)
    end)
    local camera = { position = { 200, 200, 40 }, yaw = 4, pitch = 0.4, shear = true }
    lu.assertTrue(countWrong(sectors(), camera) <= 12)
end

function tests.testOptionsThatCannotTakeEffectAreNamed()
    lu.assertErrorMsgContains("yaw cannot", g.setCamera, { target = { 1, 0, 0 }, yaw = 1 })
    lu.assertErrorMsgContains("pitch cannot", g.setCamera, { target = { 1, 0, 0 }, pitch = 1 })
    lu.assertErrorMsgContains("shear", g.setCamera, { shear = true, roll = 1 })
    lu.assertErrorMsgContains("shear", g.setCamera, { shear = true, orthographic = 9 })
    lu.assertErrorMsgContains("shear", g.setCamera, { shear = true, up = { 0, 1, 0 } })
end

function tests.testThePictureDoesNotJumpWhenPitchLeavesZero()
    local levels = require("lib.level")
    local courtyard = levels.new(assert(engine.filesystem.load("maps/courtyard.lua"))())
    for _, scene in ipairs({ courtyard, engine.world.load("maps/bunnies/garden.grid") }) do
        local x, y, z, yaw = (scene == courtyard and scene.world or scene):getStart()
        g.setLighting(levels.lighting)
        for turn = 0, 5 do
            local camera = { position = { x + 0.3, y + 0.2, z + 40.1 }, yaw = yaw + turn + 0.1 }
            local level = view(scene, camera)
            camera.pitch = 1e-7
            lu.assertTrue(differences(level, view(scene, camera)) < WIDTH * HEIGHT / 100, turn)
        end
        g.setLighting()
    end
end

function tests.testFromAboveAWorldIsItsPlan()
    local world = sectors()
    for _, camera in ipairs({
        { position = { 200, 180, 900 }, pitch = -math.pi / 2, orthographic = 1000 },
        { position = { 200, 180, 90000 }, pitch = -math.pi / 2, fov = 1 / 90 },
    }) do
        local picture, wrong = view(world, camera), 0
        picture:renderTo(function()
            pictures.each(picture, function(x, y, pixel)
                local fromX, fromY, fromZ, dx, dy, dz = g.getRay(x + 0.5, y + 0.5)
                local inside = world:getSectorAt(fromX - dx / dz * fromZ, fromY - dy / dz * fromZ)
                wrong = wrong + ((pixel == KINDS.floor) == (inside ~= nil) and 0 or 1)
            end)
        end)
        lu.assertTrue(wrong < (camera.fov and 90 or 10), wrong) -- a pixel may be on an edge
        lu.assertTrue(camera.fov ~= nil or not pictures.toText(picture):find("R"),
            "walls are edge-on")
    end
end

function tests.testAGridsBlocksHaveTops()
    local picture = view(grid(),
        { position = { 32, 32, 500 }, pitch = -math.pi / 2, orthographic = 50 })
    lu.assertEquals(pictures.pixel(picture, 150, 70), KINDS.wall)
end

function tests.testDrawingAWorldChangesNothingOfTheCamera()
    pictures.draw(WIDTH, HEIGHT, function()
        g.setCamera({ position = { 200, 200, 40 }, pitch = 0.6 })
        local before = { g.project(260, 220, 60) }
        sectors():draw()
        lu.assertEquals({ g.project(260, 220, 60) }, before)
    end)
end

function tests.testTheColourFunctionAndOverdrawWorkUnderAnyCamera()
    local camera, asked = { position = { 200, 300, 40 }, yaw = -1.6, pitch = 0.2, roll = 0.4 }, 0
    local picture = view(wallMap(), camera, { color = function()
        asked = asked + 1
        return 1, 1, 1
    end })
    lu.assertTrue(asked >= 1 and asked < 5)
    lu.assertNotStrContains(pictures.toText(picture), "R")
    lu.assertStrContains(pictures.toText(picture), "W")
    picture = view(wallMap(), camera, { overdraw = true })
    pictures.each(picture, function(_, _, pixel) lu.assertEquals(pixel >> 24, 0x60) end)
end

function tests.testABillboardStaysUprightUnderARoll()
    local flag = pictures.fromText("R B")
    pictures.assertDraws("---- RRBB RRBB ----", function()
        g.setCamera({ roll = math.pi / 2 })
        g.billboard(flag, 2, 0, 0, 2, 2, 0.5, 1)
    end)
end

function tests.testABillboardSeenFromAboveSinksIntoNeitherFloorNorWall()
    local world, post = wallMap(), pictures.fromText("W")
    for pitch, y in pairs({ [-0.8] = 12, [-math.pi / 2] = 60 }) do
        local position = { 60, y + 100 * math.cos(pitch), 100 }
        local camera = { position = position, yaw = -math.pi / 2, pitch = pitch }
        local function countPost(withWorld)
            return select(2, pictures.toText(pictures.draw(WIDTH, HEIGHT, function()
                g.setCamera(camera)
                if withWorld then world:draw() end
                g.billboard(post, 60, y, 0, 10, 40)
            end)):gsub("W", ""))
        end
        lu.assertTrue(countPost(false) > 300)
        lu.assertEquals(countPost(true), countPost(false))
    end
end

function tests.testEachAllocationMayFail()
    pictures.failEachAllocation(function()
        g.setCamera({ position = { 200, 200, 40 }, pitch = 0.6 })
        local world = sectors()
        world:draw()
        world:mayShow(0, 0, 1)
        g.getPixel(0, 0)
    end)
end

return tests
