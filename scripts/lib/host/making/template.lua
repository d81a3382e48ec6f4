-- A small game: find the gold block. Change anything and save; the running game follows.

local controller = require("lib.controller")
local hud = require("lib.hud")

local SPEED = 220 -- units a second; a cell is 64
local LIGHT_RANGE = 700
local KEYS = { { "WASD, arrows", "walk and turn" }, { "Drag", "look" }, { "Esc", "quit" } }

local world = engine.world.newGrid({
    rows = {
        "##########",
        "#..R.#..G#",
        "#@.....#.#",
        "#....R.#.#",
        "#.R......#",
        "##########",
    },
    legend = { ["#"] = { wall = "8090A8" }, R = { wall = "B05040" }, G = { wall = "FFD030" } },
    floor = "504840",
    ceiling = "303840",
    shade = 0.2,
})

-- What is in here outlives a reload.
local state = engine.keep("game", function()
    return { body = {}, found = 0 }
end)
local player = controller.new(world, { body = state.body, speed = SPEED })

engine.graphics.setLighting(function(p)
    return p.color * p.light * engine.light.clamp(1.1 - p.depth / LIGHT_RANGE, 0.1, 1)
end)

function engine.update(dt)
    player:update(dt)
    if player.wall and world:getCell(world:getWallCell(player.wall)) == "G" then
        state.found = state.found + 1
        local x, y, _, yaw = world:getStart()
        player:place(x, y, yaw)
    end
end

function engine.mousemoved(_, _, dx, dy)
    player:mousemoved(dx, dy)
end

function engine.keypressed(key)
    if key == "escape" then
        engine.event.quit()
    end
end

function engine.draw()
    player:setCamera()
    world:draw()
    hud.label("Gold found: " .. state.found, 12, 10)
    hud.help(KEYS)
end
