-- The short cuts in drawing a world must not show.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local WIDTH, HEIGHT = 200, 60

local function newGrid()
    local rows = {}
    for row = 1, 14 do
        rows[row] = ("."):rep(14):gsub(".", function()
            return ({ "#", "#", "D" })[math.random(14)] or "."
        end)
    end
    return engine.world.newGrid({
        rows = rows,
        legend = { ["#"] = { wall = "maps/bunnies/hedge.png" } },
        floor = "maps/bunnies/grass.png",
        sky = "maps/bunnies/day.png",
    })
end

local function anyCamera(side)
    local position = { math.random() * side, math.random() * side, 10 + math.random() * 40 }
    return { position = position, yaw = math.random() * 7, pitch = math.random() - 0.5 }
end

function tests.testAGridLooksAsIfEachColumnHadItsOwnRay()
    math.randomseed(5)
    for _ = 1, 20 do
        local world, camera = newGrid(), anyCamera(14 * 64)
        local function drawIn(width)
            return pictures.draw(WIDTH, HEIGHT, function()
                g.setCamera(camera)
                for left = 0, WIDTH - 1, width do
                    g.setScissor(left, 0, width, HEIGHT)
                    world:draw()
                end
            end)
        end
        pictures.assertSame(drawIn(WIDTH), drawIn(2))
    end
end

-- Reading a pixel keeps the depth, and so makes the world go through the tiles.
function tests.testAWorldPaintedStraightIntoTheFrameIsTheSame()
    local script = support.tempFile("straight.lua", [[
        local world = engine.world.load("maps/bunnies/garden.grid")
        local reads
        function engine.load(args) reads = args[1] end
        function engine.draw()
            local x, y, z, yaw = world:getStart()
            engine.graphics.setCamera({ position = { x, y, z + 30 }, yaw = yaw + 0.3 })
            world:draw()
            engine.graphics.rectangle("fill", 5, 5, 20, 20)
            if reads then engine.graphics.getPixel(0, 0) end
        end]])
    local function render(...)
        local path = support.tempPath("frame.png")
        support.succeeds(support.run({
            "--headless", "--size", "333x201", "--screenshot", path, script, ...
        }))
        return support.read(path)
    end
    lu.assertTrue(render() == render("reads"))
end

function tests.testMayShowTellsWhatIsBehindWallsOrOutOfView()
    local world = engine.world.newGrid({
        rows = { "#######", "#..#..#", "#######" },
        floor = "maps/bunnies/grass.png",
        sky = "maps/bunnies/day.png",
    })
    lu.assertTrue(world:mayShow(300, 96, 10))
    pictures.draw(WIDTH, HEIGHT, function()
        g.setCamera({ position = { 80, 96, 32 } })
        world:draw()
        lu.assertTrue(world:mayShow(150, 96, 0))
        lu.assertTrue(world:mayShow(300, 96, 120))
        lu.assertTrue(world:mayShow(70, 96, 20))
        lu.assertFalse(world:mayShow(300, 96, 10))
        lu.assertFalse(world:mayShow(60, 96, 10))
        lu.assertFalse(world:mayShow(90, 125, 2))
        g.getPixel(0, 0)
        lu.assertTrue(world:mayShow(300, 96, 10))
    end)
    lu.assertErrorMsgContains("must not be negative", world.mayShow, world, 0, 0, -1)
end

function tests.testSkippingWhatMayNotShowChangesNoPixel()
    math.randomseed(6)
    local post, skipped = pictures.fromText("R"), 0
    local worlds = { newGrid(), newGrid(), engine.world.load("maps/dog3d.txt") }
    for trial = 1, 60 do
        local world, camera = worlds[trial % #worlds + 1], anyCamera(14 * 64)
        camera.shear = trial % 2 == 0
        camera.roll = not camera.shear and math.random() - 0.5 or nil
        local z, height = camera.shear and -2000 or 0, camera.shear and 4000 or 60
        local function draw(skips)
            math.randomseed(trial)
            return pictures.draw(WIDTH, HEIGHT, function()
                g.setCamera(camera)
                g.setScissor(trial, 0, WIDTH - 70, HEIGHT)
                world:draw({ order = trial % 5 == 0 and "backToFront" or nil })
                for _ = 1, 100 do
                    local x, y, radius = math.random(900), math.random(900), math.random(40)
                    if skips and not world:mayShow(x, y, radius, height) then
                        skipped = skipped + 1
                    else
                        g.billboard(post, x, y, z, 2 * radius, height)
                    end
                end
            end)
        end
        pictures.assertSame(draw(false), draw(true))
    end
    lu.assertTrue(skipped > 4000)
end

return tests
