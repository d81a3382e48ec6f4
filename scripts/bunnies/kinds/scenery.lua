-- Things that only stand there. The solid ones push the player out.
local objects = require("lib.objects")

---@param self objects.Object
---@param otherType string
---@param other objects.Object
---@param scene objects.Scene
local function pushOut(self, otherType, other, scene)
    if otherType == "wall" or not objects.kinds[otherType].pushable then return end
    local dx, dy = other.x - self.x, other.y - self.y
    local away, depth = math.atan(dy, dx), self.radius + other.radius - math.sqrt(dx * dx + dy * dy)
    if depth > 0 then scene:move(other, math.cos(away) * depth, math.sin(away) * depth) end
end

---@param name string
---@param kind objects.Kind
local function scenery(name, kind)
    kind.sprite = "models/bunnies_" .. name .. ".png"
    kind.collide = kind.solid and pushOut or nil
    objects.define(name, kind)
end

scenery("tree", { scale = 0.6, radius = 10, solid = true })
scenery("barrel", { scale = 0.3, radius = 14, solid = true })
scenery("lantern", { scale = 0.3, radius = 3, solid = true, light = 3 })
scenery("flowers", { scale = 0.25 })
scenery("toadstool", { scale = 0.25 })
