-- The rules of Bunnies: levels, the clock, the score. Mods require this to add levels and objects.
local controller = require("lib.controller")
local objects = require("lib.objects")
local store = require("lib.store")

local EYE_HEIGHT = 34
local POINTS_FOR_A_SECOND = 10
local SAVE_FILE = "highscore.lua"
local VOICES_FOR_A_SOUND = 4

local game = {}

---Played in order. `light` names one of bunnies.lights.
game.levels = {
    { map = "maps/bunnies/garden.grid", seconds = 60, light = "daylight" },
    { map = "maps/bunnies/barn.grid", seconds = 120, light = "lamplight" },
    { map = "maps/bunnies/maze.grid", seconds = 150, light = "moonlight" },
}

---Each is called with the scene and the level's number when a level starts.
---@type fun(scene: objects.Scene, level: integer)[]
game.onLevel = {}

---@class bunnies.State
---@field mode "title"|"playing"|"paused"|"cleared"|"won"|"lost"
---@field objects objects.Object[]
---@field player objects.Object
---@field [string] any
local state = engine.keep("bunnies", function()
    local saved = store.load(SAVE_FILE)
    local best = type(saved) == "table" and math.tointeger(saved.best or 0) or 0
    return { mode = "title", level = 1, score = 0, best = best, clock = 0, help = true }
end)
game.state = state

-- Builds all that is not kept through a reload.
local function openLevel()
    local map = game.levels[state.level].map
    local world = engine.world.load(map)
    if world:type() ~= "GridWorld" then error(map .. " is not a grid map", 0) end
    game.scene = objects.newScene(world, state.objects)
    state.player = state.player or game.scene:spawn("player", 0, 0)
    game.controller = controller.new(world, {
        body = state.player, eyeHeight = EYE_HEIGHT, radius = objects.kinds.player.radius,
    })
end

local function spawnDoors(scene)
    local columns, rows = scene.world:getGridSize()
    for row = 1, rows do
        for column = 1, columns do
            if scene.world:getDoor(column, row) then
                scene:spawn("door", scene.world:getCellCenter(column, row))
            end
        end
    end
end

local function countQuarry()
    local count, kinds, list = 0, objects.kinds, game.scene.objects
    for i = 1, #list do
        if kinds[list[i].type].quarry then count = count + 1 end
    end
    return count
end

---Starts a level afresh.
---@param level integer
function game.start(level)
    state.level, state.objects, state.player = level, {}, nil
    state.mode, state.timeLeft, state.startedAt = "playing", game.levels[level].seconds, state.clock
    openLevel()
    local x, y, _, yaw = game.scene.world:getStart()
    game.controller:place(x, y, yaw)
    game.scene:populate()
    spawnDoors(game.scene)
    for _, hook in ipairs(game.onLevel) do
        hook(game.scene, level)
    end
    state.left = countQuarry()
end

---Shows the title, with the first level behind it.
function game.showTitle()
    game.start(1)
    state.mode = "title"
end

---Shows the title, or after a reload goes on with the level as it was.
function game.open()
    if state.objects then openLevel() else game.showTitle() end
end

local function finish(mode, sound)
    state.mode, state.finishedAt = mode, state.clock
    state.record = state.score > state.best
    game.play(sound)
    if state.record then
        state.best = state.score
        store.save(SAVE_FILE, { best = state.best })
    end
end

---Goes on from whatever message is showing.
function game.proceed()
    if state.mode == "title" then
        state.score = 0
        game.start(1)
    elseif state.mode == "paused" then
        state.mode = "playing"
    elseif state.mode == "cleared" then
        game.start(state.level + 1)
    elseif state.mode ~= "playing" then
        game.showTitle()
    end
end

---@param dt number
function game.update(dt)
    if state.mode == "paused" then return end
    state.clock = state.clock + dt
    game.scene:update(dt)
    if state.mode ~= "playing" then return end
    state.timeLeft, state.left = math.max(0, state.timeLeft - dt), countQuarry()
    if state.left == 0 then
        state.bonus = math.ceil(state.timeLeft) * POINTS_FOR_A_SECOND
        state.score = state.score + state.bonus
        finish(state.level == #game.levels and "won" or "cleared", "win")
    elseif state.timeLeft == 0 then
        finish("lost", "lose")
    end
end

---Adds to the score, while a level is being played.
---@param points integer
function game.award(points)
    if state.mode == "playing" then state.score = state.score + points end
end

local sounds = {}

---Plays maps/bunnies/NAME.wav, from an object's place if one is given.
---@param name string
---@param object? objects.Object
function game.play(name, object)
    local voices = sounds[name]
    if not voices then
        voices = { engine.audio.newSource("maps/bunnies/" .. name .. ".wav"), turn = 0 }
        for i = 2, VOICES_FOR_A_SOUND do
            voices[i] = voices[1]:clone()
        end
        sounds[name] = voices
    end
    voices.turn = voices.turn % VOICES_FOR_A_SOUND + 1
    local source = voices[voices.turn]
    source:stop()
    if object then source:setPosition(object.x, object.y, object.z) else source:setPosition() end
    source:play()
end

return game
