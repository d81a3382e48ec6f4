-- A wrong argument to a library is an error at the line of the game that gave it.
local support = require("tests.support")
local tests = {}

local PRELUDE = [[
local world = engine.world.newLevel({ { engine.mesh.load("models/cube.off") } })
local robot = engine.model.load("models/robot.glb")
local animator, controller = require("lib.animator"), require("lib.controller")
local entities, objects = require("lib.entities"), require("lib.objects")
local input, timer = require("lib.input"), require("lib.timer").new()
]]

local MISTAKES = {
    { 'controller.new("a.map")', "the first argument must be a World, not string" },
    { "controller.new(world, 5)", "controller options must be in a table, not a number" },
    { "controller.new(world):update()", "dt must be a number, not nil" },
    { "entities.new(robot)", "the first argument must be a World, not Model" },
    { "entities.new(world):update({}, 1)", "dt must be a number, not table" },
    { "entities.new(world):after(print, 1)", "seconds must be a number, not function" },
    { "entities.new(world):use()", "the player must be a table, not nil" },
    { "objects.newScene()", "the first argument must be a World, not nil" },
    { "objects.newScene(world):update()", "dt must be a number, not nil" },
    { 'animator.new("a.glb")', "the first argument must be a Model, not string" },
    { 'animator.new(robot):play("Walk", { fade = 0 / 0 })', "fade must be a number, not NaN" },
    { "input.new():listen()", "the listener must be a function, not nil" },
    { "timer:update(0 / 0)", "dt must be a number, not NaN" },
    { "timer:cancel()", "the job must be a table, not nil" },
    { 'require("lib.timer").fixedStep(1, print)(0 / 0)', "dt must be a number, not NaN" },
    { "engine.world.newLevel({ { robot, matrix = {} } })", "item 1: matrix must be a Matrix" },
    { 'engine.world.load("maps/dog3d.txt", {})', "bad argument #2 to 'load' (only a Quake .map" },
}

function tests.testTheErrorNamesTheCallersLine()
    for _, mistake in ipairs(MISTAKES) do
        support.fails(support.runScript(PRELUDE .. mistake[1]), ":6: " .. mistake[2])
    end
end

function tests.testAFileThatIsNoWorldIsSaidToBeReadAsAWallMap()
    support.fails(support.runScript('engine.world.load("models/bunny.png")'), "read as a wall map")
end

return tests
