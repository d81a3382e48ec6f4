-- How the controller swims. It floats with its waist at the surface, and climbs out by a jump.
local footing = require("lib.controller.footing")

local swimming = {}

local SURFACE_DEPTH = 0.04 -- of its height: with its waist this near the air, it is at the surface
local HALVINGS = 8

---Tells whether a player's waist would be under, with its feet at that height.
---@param player controller.Controller
---@param z number
---@return boolean
function swimming.isUnder(player, z)
    return footing.isWet(player.world, player.body.x, player.body.y, z + player.height / 2)
end

---@param player controller.Controller
---@return boolean
function swimming.isAtSurface(player)
    return not swimming.isUnder(player, player.body.z + player.height * SURFACE_DEPTH)
end

---Cuts a stroke upwards short at the surface, so that the player does not bob in and out.
---@param player controller.Controller
---@param rise number
---@return number
function swimming.keepUnder(player, rise)
    local z, under = player.body.z, 0
    if rise <= 0 or swimming.isUnder(player, z + rise) then return rise end
    for _ = 1, HALVINGS do
        local middle = (under + rise) / 2
        if swimming.isUnder(player, z + middle) then under = middle else rise = middle end
    end
    return under
end

---Tells whether the wall that it swims against ends within its own height.
---@param player controller.Controller
---@param dx number
---@param dy number
---@return boolean
function swimming.facesBank(player, dx, dy)
    local body, radius, height = player.body, player.radius, player.height
    local scale = radius / math.sqrt(dx * dx + dy * dy)
    local top = body.z + height
    return player.world:trace(body.x, body.y, top, dx * scale, dy * scale, 0, radius, height) == 1
end

return swimming
