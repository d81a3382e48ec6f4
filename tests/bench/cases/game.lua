-- Grids, billboards, the broad phase, and the stock games as they are played.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local g = engine.graphics

local MEADOW_CELLS = 64

local function scatter(count, side, add)
    for i = 1, count do
        add(i, 96 + math.random() * (side - 192), 96 + math.random() * (side - 192))
    end
end

-- A hedged square with pillars, seen from one corner.
local function meadow()
    local rows = {}
    for row = 1, MEADOW_CELLS do
        local inside = row % 8 == 0 and (".......#"):rep(MEADOW_CELLS) or ("."):rep(MEADOW_CELLS)
        if row == 1 or row == MEADOW_CELLS then inside = ("#"):rep(MEADOW_CELLS) end
        rows[row] = "#" .. inside:sub(1, MEADOW_CELLS - 2) .. "#"
    end
    return engine.world.newGrid({
        name = "The Meadow",
        rows = rows,
        legend = { ["#"] = { wall = "maps/bunnies/hedge.png" } },
        floor = "maps/bunnies/grass.png",
        sky = "maps/bunnies/day.png",
    })
end

-- Runs the game's own script, and takes its callbacks over.
local function playBunnies(level, prepare)
    local saved = { engine.load, engine.update, engine.draw }
    require("bunnies")
    local game, update, draw = require("bunnies.game"), engine.update, engine.draw
    engine.load({})
    engine.load, engine.update, engine.draw = table.unpack(saved, 1, 3)
    game.start(level)
    if prepare then prepare(game) end
    return function(frame)
        game.state.timeLeft = 60
        game.state.player.yaw = math.pi / 4 + math.sin(frame / 30)
        update(1 / 60)
        draw()
    end
end

-- The player turns and fires without a pause, and is hunted by the guards that see it.
local function playBeacon(hasBloom, x, y, z, yaw)
    return function()
        local rules, show = require("beacon.rules"), require("beacon.show")
        local game = rules.new(engine.world.load("maps/beacon/keep.map"))
        show.reset()
        show.hasBloom = hasBloom
        game.controller:place(x, y, yaw, z)
        return function(frame)
            for _, object in ipairs(game.objects) do
                object.health = object.health and 100
            end
            game.player.yaw = yaw + math.sin(frame / 30) / 2
            rules.update(game, 1 / 60, true)
            show.update(game, 1 / 60)
            show.draw(game)
        end
    end
end

local function billboards(count, alpha)
    return function()
        local world, tiles = meadow(), engine.sprite.newTileset("models/bunny.png")
        local xs, ys, camera = {}, {}, { position = { 96, 96, 34 } }
        scatter(count, 64 * MEADOW_CELLS, function(i, x, y) xs[i], ys[i] = x, y end)
        return function(frame)
            camera.yaw = math.pi / 4 + math.sin(frame / 30) / 4
            g.setCamera(camera)
            g.setColor(1, 1, 1)
            world:draw()
            g.setColor(1, 1, 1, alpha)
            for i = 1, count do
                tiles:drawBillboard(i % 16 + 1, xs[i], ys[i], 0, 0.3)
            end
        end
    end
end

return {
    { name = "Beacon, court", setup = playBeacon(false, 0, -400, 0, math.pi / 2) },
    { name = "Beacon, forge", setup = playBeacon(false, -900, 0, 0, math.pi) },
    { name = "Beacon, hall", setup = playBeacon(false, 100, 680, 0, math.pi / 2) },
    { name = "Beacon, court, with bloom", setup = playBeacon(true, 0, -400, 0, math.pi / 2) },
    { name = "Bunnies, garden", setup = function() return playBunnies(1) end },
    { name = "Bunnies, barn", setup = function() return playBunnies(2) end },
    { name = "Bunnies, maze", setup = function() return playBunnies(3) end },
    {
        name = "Bunnies, 2,000 live",
        setup = function()
            return playBunnies(1, function(game)
                local world = meadow()
                game.scene.world, game.controller.world = world, world
                game.controller:place(96, 96)
                for _, object in ipairs(game.scene.objects) do
                    if object.type ~= "player" then game.scene:remove(object) end
                end
                scatter(2000, 64 * MEADOW_CELLS, function(_, x, y)
                    game.scene:spawn("bunny", x, y, { yaw = math.random() * 2 * math.pi })
                end)
            end)
        end,
    },
    { name = "grid, textured", setup = billboards(0, 1) },
    { name = "grid, 10,000 billboards", setup = billboards(10000, 1) },
    { name = "grid, 2,000 translucent billboards", setup = billboards(2000, 0.5) },
    {
        name = "findTouching, 10,000 bodies",
        sizes = NO_FRAME,
        setup = function()
            local bodies, touching = {}, {}
            scatter(10000, 6400, function(i, x, y) bodies[i] = { x = x, y = y, radius = 12 } end)
            return function() engine.world.findTouching(bodies, touching) end
        end,
    },
    {
        name = "load a 1024x1024 grid",
        sizes = NO_FRAME,
        setup = function()
            local text = "map\n" .. (("#..D"):rep(256) .. "\n"):rep(1024)
            return function() engine.world.newGrid(text):release() end
        end,
    },
}
