-- Walks through any grid map, for a look at a level while you edit it:
--     engine scripts/walk.lua my.grid
-- Each of the map's objects shows as its tile or a post, with its type above it.
local controller = require("lib.controller")
local hud = require("lib.hud")

local g = engine.graphics

local STOCK_MAP = "maps/bunnies/barn.grid"
local SPEED, RADIUS = 3, 0.25 -- cells a second, and cells
local DOOR_REACH, DOOR_SEARCH = 1.5, 4 -- cells within which doors open, and shut again
local DOOR_SECONDS = 0.5
local POST_WIDTH, POST_HEIGHT = 0.06, 0.4 -- in cells
local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Drag", "look" },
    { "N", "walk through walls" },
    { "H", "hide help" },
}

local state = engine.keep("walk", function() return { body = {}, help = true } end)
local post = g.newImage(1, 1)
post:setPixel(0, 0, 1, 0.8, 0.3)
local world, player, columns, rows, size
local time = 0

function engine.load(args)
    world = engine.world.load(args[1] or STOCK_MAP) --[[@as engine.GridWorld]]
    if world:type() ~= "GridWorld" then error(args[1] .. " is not a grid map", 0) end
    columns, rows, size = world:getGridSize()
    local eye = select(2, world:getSectorHeights(1)) / 2
    player = controller.new(world, {
        body = state.body,
        noclip = state.noclip,
        radius = RADIUS * size,
        speed = SPEED * size,
        eyeHeight = eye,
        height = eye,
    })
end

function engine.update(dt)
    time = time + dt
    world:setTime(time)
    player:update(dt)
    local column, row = world:getCellAt(state.body.x, state.body.y)
    if not column then return end
    for down = math.max(1, row - DOOR_SEARCH), math.min(rows, row + DOOR_SEARCH) do
        for across = math.max(1, column - DOOR_SEARCH), math.min(columns, column + DOOR_SEARCH) do
            local open = world:getDoor(across, down)
            local near = math.max(math.abs(across - column), math.abs(down - row)) < DOOR_REACH
            if open then world:setDoor(across, down, open + (near and dt or -dt) / DOOR_SECONDS) end
        end
    end
end

function engine.draw()
    local body, objects, top = state.body, world:getData().objects, POST_HEIGHT * size
    player:setCamera()
    world:draw()
    for _, object in ipairs(objects) do
        local tile = object.tile
        if type(tile) == "table" and tile.image then
            local width, height = tile.image:getDimensions()
            g.billboard(tile.image, object.x, object.y, 0, tile.width / width, tile.height / height)
        else
            g.billboard(post, object.x, object.y, 0, POST_WIDTH * size, top)
        end
    end
    for _, object in ipairs(objects) do
        local x, y = g.project(object.x, object.y, top)
        local isSeen = x and world:canSee(body.x, body.y, top, object.x, object.y, top)
        if x and isSeen and object.type ~= "" then
            hud.label(object.type, x, y - 20, "center")
        end
    end
    if state.help then hud.help(HELP) end
end

function engine.mousemoved(_, _, dx, dy)
    player:mousemoved(dx, dy)
end

function engine.keypressed(key)
    if key == "n" then
        state.noclip = not state.noclip
        player.noclip = state.noclip
    end
    if key == "h" then state.help = not state.help end
    if key == "escape" then engine.event.quit() end
end
