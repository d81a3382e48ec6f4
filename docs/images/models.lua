-- Draws the picture of models.md:
--   build/engine --headless docs/images/models.lua --size 720x300 \
--       --screenshot docs/images/models.png
local lighting = require("lib.lighting")
local g, matrix = engine.graphics, engine.matrix

local POSES =
    { { "Idle", 0 }, { "Walk", 0.25 }, { "Walk", 0.5 }, { "Walk", 0.75 }, { "Wave", 0.85 } }

local robot = engine.model.load("models/robot.glb")
local ground = engine.mesh.new({ { -9, -9, 0 }, { 9, -9, 0 }, { 9, 9, 0 }, { -9, 9, 0 } },
    { { 1, 2, 3, 4, color = { 0.55, 0.7, 0.6 } } })

local function drawScene()
    ground:draw()
    for i, pose in ipairs(POSES) do
        robot:resetPose()
        robot:animate(pose[1], pose[2])
        local turn = pose[1] == "Walk" and 0.9 or 0
        local place = matrix.rotation(math.pi / 2, 1, 0, 0):rotate(turn, 0, 0, 1)
        robot:draw(place:translate(1.05 * (i - 3), 0, 0))
    end
end

function engine.draw()
    local large <close> = g.newCanvas(2 * g.getWidth(), 2 * g.getHeight())
    large:renderTo(function()
        g.clear(0.1, 0.13, 0.25)
        g.setCamera({ position = { 0, -8, 2.9 }, target = { 0, 0, 0.85 }, fov = 0.66 })
        lighting.drawSunlit(drawScene,
            { sun = { -0.5, -0.8, 0.9 }, center = { 0, 0, 0 }, reach = 4 })
    end)
    g.draw(large:shrink(2))
end
