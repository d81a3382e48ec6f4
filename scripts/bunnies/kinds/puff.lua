-- The cloud that a bunny leaves behind.
local game = require("bunnies.game")
local objects = require("lib.objects")

local SECONDS = 0.5
local FIRST_TILE, TILES = 5, 8

---@type objects.Kind
local puff = { sprite = "models/bunnies_magic.png", scale = 0.7, radius = 0 }

---@param self objects.Object
function puff.spawn(self)
    self.age, self.frame = 0, FIRST_TILE
    game.play("poof", self)
end

---@param self objects.Object
function puff.update(self, dt, scene)
    self.age, self.z = self.age + dt, self.z + 20 * dt
    self.frame = FIRST_TILE + math.floor(self.age / SECONDS * TILES)
    if self.age >= SECONDS then scene:remove(self) end
end

return objects.define("puff", puff)
