-- Picking up a carrot gives points and time.
local game = require("bunnies.game")
local objects = require("lib.objects")

local POINTS, SECONDS = 50, 5

---@type objects.Kind
local carrot = { sprite = "models/bunnies_carrot.png", scale = 0.3, light = 1.2, radius = 14 }

---@param self objects.Object
function carrot.update(self)
    self.z = 9 + 3 * math.sin(3 * game.state.clock + self.x)
end

---@param self objects.Object
function carrot.collide(self, otherType, _, scene)
    if otherType ~= "player" then return end
    scene:remove(self)
    game.award(POINTS)
    game.state.timeLeft = game.state.timeLeft + SECONDS
    game.play("crunch")
end

return objects.define("carrot", carrot)
