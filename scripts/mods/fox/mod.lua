-- A new enemy for Bunnies: a fox that chases the player and steals time. It takes three hits.
--     engine scripts/bunnies.lua --mod scripts/mods/fox
local game = require("bunnies.game")
local objects = require("lib.objects")

local PROWL_SPEED, CHASE_SPEED, FLEE_SECONDS = 60, 140, 2
local HITS, POINTS, STOLEN_SECONDS = 3, 500, 5

---@type objects.Kind
local fox = { sprite = "models/fox.png", views = 8, scale = 0.45, radius = 16, quarry = true }

---@param self objects.Object
function fox.spawn(self)
    self.hits, self.fleeing = 0, 0
end

---@param self objects.Object
function fox.update(self, dt, scene)
    local player = game.state.player
    local sees = scene.world:canSee(self.x, self.y, 20, player.x, player.y, 20)
    self.fleeing = math.max(0, self.fleeing - dt)
    self.speed = sees and CHASE_SPEED or PROWL_SPEED
    self.z = 4 * math.abs(math.sin(10 * game.state.clock))
    if sees and self.fleeing == 0 then
        self.yaw = math.atan(player.y - self.y, player.x - self.x)
    end
end

---@param self objects.Object
function fox.collide(self, otherType, other, scene)
    if otherType == "wall" then
        self.yaw = math.atan(other.normalY, other.normalX) + math.random() - 0.5
    elseif otherType == "player" and self.fleeing == 0 then
        game.state.timeLeft = math.max(0, game.state.timeLeft - STOLEN_SECONDS)
        self.fleeing, self.yaw = FLEE_SECONDS, self.yaw + math.pi
        game.play("crunch", self)
    elseif otherType == "bullet" then
        self.hits, self.fleeing, self.yaw = self.hits + 1, FLEE_SECONDS, other.yaw
        scene:spawn("puff", self.x, self.y)
        if self.hits == HITS then
            scene:remove(self)
            game.award(POINTS)
        end
    end
end

objects.define("fox", fox)

-- Each level gets one, where its first carrot lies.
table.insert(game.onLevel, function(scene)
    for _, object in ipairs(scene.objects) do
        if object.type == "carrot" then return scene:spawn("fox", object.x, object.y) end
    end
end)
