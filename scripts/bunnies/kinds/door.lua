-- Stands unseen in a door's cell. It opens the door for the player, and never shuts it on anyone.
local game = require("bunnies.game")
local objects = require("lib.objects")

local SLIDE_SECONDS, WAIT_SECONDS = 0.45, 1.5

---@type objects.Kind
local door = { radius = 72 }

---@param self objects.Object
function door.spawn(self)
    self.open, self.wait = 0, 0
end

---@param self objects.Object
function door.update(self, dt, scene)
    -- The map may have been edited during play.
    local column, row = scene.world:getCellAt(self.x, self.y)
    if not (column and scene.world:getDoor(column, row)) then return scene:remove(self) end
    self.wait = math.max(0, self.wait - dt)
    local slide = (self.wait > 0 and dt or -dt) / SLIDE_SECONDS
    self.open = math.max(0, math.min(1, self.open + slide))
    scene.world:setDoor(column, row, self.open)
end

---@param self objects.Object
function door.collide(self, otherType, other)
    if otherType == "player" then
        if self.wait == 0 then game.play("door", self) end
        self.wait = WAIT_SECONDS
    elseif otherType ~= "wall" and self.open > 0 and objects.kinds[otherType].quarry then
        local gap = math.sqrt((other.x - self.x) ^ 2 + (other.y - self.y) ^ 2)
        if gap < self.radius / 2 then self.wait = WAIT_SECONDS end
    end
end

return objects.define("door", door)
