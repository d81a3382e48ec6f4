-- Stages a fight in Beacon's court:
--     engine docs/images/beacon.lua --headless --size 1280x720 --screenshot docs/images/beacon.png
local rules = require("beacon.rules")
local show = require("beacon.show")

local game = rules.new(engine.world.load("maps/beacon/keep.map"))
show.reset()
game.controller:place(-130, -410, math.rad(58), 0)
game.player.pitch = 0.13
game:spawn("monster_warden", -60, -200, { awake = true })
game:spawn("monster_beetle", -125, -140, { awake = true })
game:spawn("monster_beetle", 120, -110, { awake = true })

for frame = 1, 42 do
    rules.update(game, 1 / 60, frame == 39)
    show.update(game, 1 / 60)
end

function engine.draw() show.draw(game) end
