-- A bunny hops, rests, and hops again. It turns from other bunnies, the player and walls.
local game = require("bunnies.game")
local objects = require("lib.objects")

local SPEED = 95
local HOP_SECONDS, HOP_HEIGHT = 0.42, 14
local LONGEST_REST = 0.9
local POINTS = 100
local SITTING, LEAPING = 1, 2

---@type objects.Kind
local bunny = {
    sprite = "models/bunny.png",
    views = 8,
    scale = 0.3,
    radius = 12,
    height = 30,
    quarry = true, -- a level is won when none of these is left
}

-- `hop` runs from 0 to 1 in the air, and is below 0 while it rests.
---@param self objects.Object
function bunny.spawn(self)
    self.hop = self.hop or -math.random() * LONGEST_REST / HOP_SECONDS
end

---@param self objects.Object
function bunny.update(self, dt)
    local hop = self.hop + dt / HOP_SECONDS
    if hop >= 1 then
        hop = -math.random() ^ 3 * LONGEST_REST / HOP_SECONDS
        self.yaw = self.yaw + (math.random() - 0.5) * 0.6
    end
    self.hop = hop
    if hop > 0 then
        self.z, self.speed, self.frame = 4 * HOP_HEIGHT * hop * (1 - hop), SPEED, LEAPING
    else
        self.z, self.speed, self.frame = 0, 0, SITTING
    end
end

---@param self objects.Object
function bunny.collide(self, otherType, other, scene)
    if otherType == "bullet" then
        scene:remove(self)
        scene:spawn("puff", self.x, self.y, { z = self.z })
        game.award(POINTS)
    elseif otherType == "wall" then
        self.yaw = math.atan(other.normalY, other.normalX) + (math.random() - 0.5) * 2
    elseif otherType == "bunny" or otherType == "player" or objects.kinds[otherType].solid then
        self.yaw = math.atan(self.y - other.y, self.x - other.x)
        if otherType == "player" and self.hop < 0 then
            self.hop = 0
            game.play("boing", self)
        end
    end
end

return objects.define("bunny", bunny)
