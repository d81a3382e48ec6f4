-- The magician: an object like any other, moved by the controller.
local game = require("bunnies.game")
local objects = require("lib.objects")

local RELOAD_SECONDS = 0.28
local WAND_HEIGHT = 20

---@type objects.Kind
local player = { radius = 14, height = 56, pushable = true }

---@param self objects.Object
function player.spawn(self)
    self.reload, self.stride = 0, 0
end

---@param self objects.Object
function player.update(self, dt, scene)
    self.reload = math.max(0, self.reload - dt)
    if game.state.mode ~= "playing" then return end
    game.controller:update(dt)
    self.stride = self.stride + math.sqrt((self.x - self.fromX) ^ 2 + (self.y - self.fromY) ^ 2)

    -- A tap is remembered until it can be fired; holding goes on firing.
    local held = engine.keyboard.isScancodeDown("space") or engine.mouse.isDown(1)
    if self.reload == 0 and (self.tapped or held) then
        self.reload, self.tapped = RELOAD_SECONDS, false
        scene:spawn("bullet", self.x, self.y, { yaw = self.yaw, z = self.z + WAND_HEIGHT })
        game.play("zap")
    end
end

return objects.define("player", player)
