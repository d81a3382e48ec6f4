-- A spark from the wand. It flies straight until it meets quarry, something solid, or a wall.
local objects = require("lib.objects")

local LIFE_SECONDS = 2
local UNSEEN_SECONDS = 0.04 -- while it is too near the eye

---@type objects.Kind
local bullet = {
    sprite = "models/bunnies_magic.png",
    scale = 0.25,
    light = 2,
    radius = 6,
    height = 10,
    speed = 800,
    projectile = true,
}

---@param self objects.Object
function bullet.spawn(self)
    self.age = 0
end

---@param self objects.Object
function bullet.update(self, dt, scene)
    self.age = self.age + dt
    self.frame = math.floor(self.age * 24) % 4 + 1
    if self.age > LIFE_SECONDS then scene:remove(self) end
end

---@param self objects.Object
function bullet.collide(self, otherType, _, scene)
    local kind = objects.kinds[otherType]
    if otherType == "wall" or kind.solid or kind.quarry then scene:remove(self) end
end

---@param self objects.Object
function bullet.draw(self, scene)
    if self.age > UNSEEN_SECONDS then scene:drawSprite(self) end
end

return objects.define("bullet", bullet)
