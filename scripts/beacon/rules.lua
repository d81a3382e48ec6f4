-- The rules of Beacon. The map says what each fire turns on, opens and lets loose.
local controller = require("lib.controller")
local entities = require("lib.entities")
local objects = require("lib.objects")
local show = require("beacon.show")

local HEALTH, WALK_SPEED, RUN_FACTOR = 100, 220, 1.4
local RELOAD, KNOCKBACK = 0.28, 10 -- seconds between shots, and how far a hit pushes a guard
local MERCY, REVIVAL_MERCY = 0.4, 3 -- safe seconds after a wound, and after a defeat
local BOLT_DAMAGE, BITE_DAMAGE, LAVA_DAMAGE = 15, 10, 12
local SIGHT, BITE_REACH, FIRE_REACH = 620, 88, 56
local EMBER_CHANCE, EMBER_HEALTH = 0.3, 25 -- a wrecked guard may leave an ember, which heals
local AMBUSH_GAP = 0.7 -- seconds between one guard's arrival and the next

local rules = {}

---@class entities.Level
---@field game objects.Scene In Beacon, the game that it is part of.

local function distance(a, b)
    return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

-- Defeat costs only time: the player wakes by the last fire.
local function wound(game, damage)
    local player, safe = game.player, game.safe
    if game.time < player.mercyEnd then return end
    player.health, player.mercyEnd = player.health - damage, game.time + MERCY
    show.wound()
    if player.health > 0 then return end
    player.health, player.mercyEnd = HEALTH, game.time + REVIVAL_MERCY
    game.controller:place(safe.x, safe.y, safe.yaw, safe.z)
    show.revive()
end

local function sees(game, guard)
    local player = game.player
    return distance(guard, player) < SIGHT
        and game.world:canSee(guard.x, guard.y, guard.z + 30, player.x, player.y, player.z + 40)
end

-- A guard sleeps until it sees the player, and then hunts. It strikes halfway through an attack.
local function hunt(self, dt, game)
    local kind, player = objects.kinds[self.type], game.player
    self.speed = 0
    if self.attack then
        local before = self.attack
        self.attack = before + dt / kind.attackSeconds
        if before < 0.5 and self.attack >= 0.5 then kind.strike(self, game) end
        if self.attack >= 1 then self.attack, self.restEnd = nil, game.time + kind.rest end
    elseif self.awake then
        self.speed = kind.pace
        local state = game:chase(self, player, kind.reach)
        self.clip = state == "chasing" and "Walk" or "Idle"
        local isReady = game.time >= (self.restEnd or 0)
        if isReady and (state == "arrived" or kind.shoots and sees(game, self)) then
            self.yaw = math.atan(player.y - self.y, player.x - self.x)
            self.attack, self.clip, self.speed = 0, "Attack", 0
        end
    elseif sees(game, self) then
        self.awake = true
        show.play("wake", self)
    end
end

local function keepApart(self, _, other, game)
    if not other.health then return end
    local away = math.atan(self.y - other.y, self.x - other.x)
    local push = math.max(self.radius + other.radius - distance(self, other), 0) / 2
    game:move(self, math.cos(away) * push, math.sin(away) * push)
end

local function defineGuard(name, kind)
    kind.model, kind.scale, kind.clip = "maps/beacon/" .. name .. ".glb", 32, "Idle"
    kind.update, kind.collide, kind.drawOptions = hunt, keepApart, show.modelOptions
    kind.spawn = function(self) self.health = kind.health end
    objects.define("monster_" .. name, kind)
end

defineGuard("beetle", {
    radius = 18, height = 34, health = 2, pace = 170, reach = 64, attackSeconds = 0.6, rest = 0.2,
    strike = function(self, game)
        if distance(self, game.player) < BITE_REACH then wound(game, BITE_DAMAGE) end
    end,
})

defineGuard("warden", {
    radius = 18, height = 72, health = 5, pace = 85, reach = 140, attackSeconds = 1.2, rest = 1.3,
    shoots = true,
    strike = function(self, game)
        local dx, dy, dz = game.player.x - self.x, game.player.y - self.y, game.player.z - self.z
        local climb = (dz - 14) / math.max(math.sqrt(dx * dx + dy * dy), 1)
        local bolt = { z = self.z + 48, yaw = math.atan(dy, dx), climb = climb }
        game:spawn("bolt", self.x, self.y, bolt)
        show.play("bolt", self)
    end,
})

objects.define("player", { radius = 16, height = 56 })

objects.define("bolt", {
    radius = 6, height = 8, speed = 380, projectile = true, draw = show.drawBolt,
    collide = function(self, otherType, _, game)
        if otherType ~= "player" and otherType ~= "wall" then return end
        if otherType == "player" then wound(game, BOLT_DAMAGE) end
        show.burst(self.x, self.y, self.z, 20)
        game:remove(self)
    end,
})

objects.define("item_ember", {
    radius = 20, height = 40, draw = show.drawEmber,
    collide = function(self, otherType, player, game)
        if otherType ~= "player" or player.health == HEALTH then return end
        player.health = math.min(player.health + EMBER_HEALTH, HEALTH)
        show.play("ember", self)
        game:remove(self)
    end,
})

entities.classes.info_ambush = {
    use = function(self, level)
        level:after(self:getNumber("after") * AMBUSH_GAP, function()
            local guard = { z = self.z, awake = true }
            show.arrive(level.game:spawn(self.keys.kind, self.x, self.y, guard))
        end)
    end,
}

entities.classes.func_brazier = {
    spawn = function(self)
        local x, y, z = self.x, self.y, self.z
        self.field = { x - FIRE_REACH, y - FIRE_REACH, z - 32, x + FIRE_REACH, y + FIRE_REACH, z }
        self.isBeacon = self.keys.target == "end"
    end,
    touch = function(self, level)
        if self.isLit then return end
        local game, player = level.game, level.game.player
        for _, guard in ipairs(game.objects) do
            if guard.awake and sees(game, guard) then
                return show.say("No fire will catch while a guard watches")
            end
        end
        self.isLit, game.sinceWon = true, self.isBeacon and 0 or nil
        game.safe = { x = player.x, y = player.y, z = player.z, yaw = player.yaw }
        show.kindle(self)
        level:fire(self)
    end,
}

local function isAlive(object)
    return object.health
end

local function shoot(game)
    local player = game.player
    local x, y, z = player.x, player.y, player.z + game.controller.eyeHeight
    local flat, dz = math.cos(player.pitch), math.sin(player.pitch)
    local dx, dy = math.cos(player.yaw) * flat, math.sin(player.yaw) * flat
    local range, _, _, _, what, part, nx, ny, nz = game.world:hitscan(x, y, z, dx, dy, dz)
    local victim, toVictim = game:hitscan(x, y, z, dx, dy, dz, nil, isAlive)
    range = toVictim or range or SIGHT
    x, y, z = x + dx * range, y + dy * range, z + dz * range
    show.shoot(game.controller, x, y, z)
    if not victim then return part == 1 and what ~= "sky" and show.scorch(x, y, z, nx, ny, nz) end
    victim.health, victim.awake = victim.health - 1, true
    game:move(victim, dx * KNOCKBACK, dy * KNOCKBACK)
    show.hit(victim)
    if victim.health > 0 then return end
    game:remove(victim)
    if math.random() < EMBER_CHANCE then
        game:spawn("item_ember", victim.x, victim.y, { z = victim.z })
    end
end

---Starts a game, which is a scene of objects with the level and the player in more fields.
---@param world engine.World
---@return objects.Scene
function rules.new(world)
    local game, x, y, z, yaw = objects.newScene(world), world:getStart()
    game.time, game.nextShot, game.safe = 0, 0, { x = x, y = y, z = z, yaw = yaw }
    game.player = game:spawn("player", x, y, { z = z, yaw = yaw, health = HEALTH, mercyEnd = 0 })
    game.controller = controller.new(world, {
        body = game.player, speed = WALK_SPEED, runFactor = RUN_FACTOR,
    })
    game.fullHealth = HEALTH
    game.level = entities.new(world)
    game.level.game, game.level.onMessage = game, show.say
    return game
end

---@param game objects.Scene
---@param dt number
---@param firing boolean
function rules.update(game, dt, firing)
    if game.sinceWon then
        game.sinceWon = game.sinceWon + dt
        return game.level:update(dt)
    end
    local player = game.player
    game.time = game.time + dt
    game.controller:update(dt)
    game.level:update(dt, game.controller)
    if game.world:getContentsAt(player.x, player.y, player.z + 4) == "lava" then
        wound(game, LAVA_DAMAGE)
    end
    if firing and game.time >= game.nextShot then
        game.nextShot = game.time + RELOAD
        shoot(game)
    end
    game:update(dt)
end

return rules
