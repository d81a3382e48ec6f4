-- A mod that plays Bunnies through the controller and the space bar, and prints each ending.
local game = require("bunnies.game")
local objects = require("lib.objects")

local state, update = game.state, engine.update
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

-- The middle of the next cell on the shortest way to any quarry.
local function nextStep(world, player)
    local queue, seen = {}, {}
    local function visit(column, row)
        local key = column * 1000 + row
        if seen[key] or select(2, world:getCell(column, row)) == "wall" then return end
        queue[#queue + 1], seen[key] = { column, row }, true
    end
    for _, object in ipairs(state.objects) do
        if objects.kinds[object.type].quarry then visit(world:getCellAt(object.x, object.y)) end
    end
    local column, row = world:getCellAt(player.x, player.y)
    for _, cell in ipairs(queue) do
        if math.abs(cell[1] - column) + math.abs(cell[2] - row) <= 1 then
            return world:getCellCenter(cell[1], cell[2])
        end
        for _, step in ipairs(STEPS) do
            visit(cell[1] + step[1], cell[2] + step[2])
        end
    end
end

local function readInput()
    local world, player = game.scene.world, state.player
    local nearest, x, y = 250, nil, nil
    for _, object in ipairs(state.objects) do
        local distance = math.sqrt((object.x - player.x) ^ 2 + (object.y - player.y) ^ 2)
        local seen = world:canSee(player.x, player.y, 20, object.x, object.y, 20)
        if objects.kinds[object.type].quarry and distance < nearest and seen then
            nearest, x, y = distance, object.x, object.y
        end
    end
    local aiming = x ~= nil
    if not aiming then x, y = nextStep(world, player) end
    local bearing = math.atan(y - player.y, x - player.x)
    local off = (bearing - player.yaw + math.pi) % (2 * math.pi) - math.pi
    if aiming and math.abs(off) < 0.1 then engine.keypressed("space") end
    local sidestep = 0.3 * math.sin(state.clock) -- gets it round trees
    return math.abs(off) < 0.6 and 1 or 0, sidestep, math.max(-1, math.min(1, 10 * off)), 0, false
end

function engine.update(dt)
    if state.mode ~= "playing" then engine.keypressed("space") end
    local before = state.mode
    game.controller.readInput = readInput
    update(dt)
    if state.mode == before then return end
    print(("%s %d %d"):format(state.mode, state.level, state.score))
    if state.mode ~= "cleared" then engine.event.quit() end
end
