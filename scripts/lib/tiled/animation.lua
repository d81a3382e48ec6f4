-- Plays a Tiled map's animated tiles: on its blocks, its floor and ceiling, and its tile objects.
local tiles = require("lib.tiled.tiles")

local animation = {}

-- Gives each tile its frame, and tells whether any has a new one.
local function advance(animated, seconds, changed)
    local any = false
    for _, tile in ipairs(animated) do
        local frames, index = tile.frames, 1
        local moment = seconds * 1000 % frames[#frames].ends
        while index < #frames and frames[index].ends <= moment do
            index = index + 1
        end
        changed[tile], tile.image = tile.image ~= frames[index].image, frames[index].image
        any = any or changed[tile]
    end
    return any
end

---Makes the function that `world:setTime` calls.
---@param map table
---@param world engine.GridWorld
---@param planes table<"floor"|"ceiling", tiled.Plane>
---@return fun(seconds: number)
function animation.new(map, world, planes)
    local changed, faces, sector = {}, {}, world:getSector(1)
    return function(seconds)
        if not advance(map.animated, seconds, changed) then return end
        for character, tile in pairs(map.blocks) do
            if changed[tile] then
                faces[tile.image] = faces[tile.image] or tiles.faceOf(map, tile)
                world:setTexture(character, faces[tile.image])
            end
        end
        for look, tile in pairs(map.objectLooks) do
            look.image = tile.image
        end
        for name, plane in pairs(planes) do
            if changed[plane.tile] then world:setTexture(sector[name].texture, plane.tile.image) end
            if plane.repaint then plane.repaint(changed) end
        end
    end
end

return animation
