-- Tells a scene's objects what they touch. A kind's `collide` is a function that hears of
-- everything, or a table of functions by the other's type.
local touching = {}

local CROWD_ADVICE = ": give the crowd's kind a `collide` for each type, as in { wall = f }"

---@class touching.State
---@field package kinds table<string|integer, objects.Kind>
---@field package pairs integer[]
---@field package counts table<string|integer, integer> Of living objects, by type.
---@field package wantedTypes table<string|integer, boolean>
---@field package wanted boolean[] For each object.
---@field package bumps any[] Of this update: an object, a wall's index and its normal, and so on.
---@field package bumpCount integer
---@field package wall objects.Wall
local State = {}
State.__index = State

---@param kinds table<string|integer, objects.Kind>
---@return touching.State
function touching.new(kinds)
    local self = { kinds = kinds, pairs = {}, counts = {}, wantedTypes = {}, wanted = {} }
    self.bumps, self.bumpCount, self.wall = {}, 0, {}
    return setmetatable(self, State)
end

local function findHandler(self, ownType, otherType)
    local collide = self.kinds[ownType].collide
    if type(collide) == "table" then return collide[otherType] end
    return collide
end

-- A pair is found if either object is wanted. Of a type and one that it listens for, that is the
-- rarer, so that a crowd is not compared with itself.
local function chooseWantedByType(self, list)
    local counts, wantedTypes, wanted = self.counts, self.wantedTypes, self.wanted
    for name in pairs(counts) do
        counts[name], wantedTypes[name] = 0, false
    end
    for i = 1, #list do
        local name = list[i].type
        if not list[i].removed then counts[name] = (counts[name] or 0) + 1 end
    end
    for name, count in pairs(counts) do
        local collide = count > 0 and self.kinds[name].collide
        if type(collide) == "table" then
            for other in pairs(collide) do
                wantedTypes[(counts[other] or 0) < count and other or name] = true
            end
        elseif collide then
            wantedTypes[name] = true
        end
    end
    for i = 1, #list do
        wanted[i] = not list[i].removed and wantedTypes[list[i].type] or false
    end
    return wanted
end

-- Without tables of handlers, nothing need be counted.
local function chooseWanted(self, list)
    local kinds, wanted = self.kinds, self.wanted
    for i = 1, #list do
        local object = list[i]
        local collide = not object.removed and kinds[object.type].collide
        if collide and type(collide) == "table" then return chooseWantedByType(self, list) end
        wanted[i] = collide and true or false
    end
    return wanted
end

---Both of a pair are told, even if the first handler removes one of them.
---@param scene objects.Scene
function State:meetEachOther(scene)
    local list, found = scene.objects, self.pairs
    local searched, count = pcall(engine.world.findTouching, list, found, chooseWanted(self, list))
    if not searched then
        error(tostring(count):gsub("pairs of objects touch$", "%0" .. CROWD_ADVICE), 3)
    end
    for i = 2, 2 * count, 2 do
        local first, second = list[found[i - 1]], list[found[i]]
        if not (first.removed or second.removed) then
            local firstType, secondType = first.type, second.type
            local tellFirst = findHandler(self, firstType, secondType)
            local tellSecond = findHandler(self, secondType, firstType)
            if tellFirst then tellFirst(first, secondType, second, scene) end
            if tellSecond then tellSecond(second, firstType, first, scene) end
        end
    end
end

---@param object objects.Object
---@param wall integer
---@param normalX? number
---@param normalY? number
function State:noteWall(object, wall, normalX, normalY)
    if not findHandler(self, object.type, "wall") then return end
    local bumps, n = self.bumps, self.bumpCount
    bumps[n + 1], bumps[n + 2], bumps[n + 3], bumps[n + 4] = object, wall, normalX, normalY
    self.bumpCount = n + 4
end

---What a handler here bumps into waits for the next update, so two handlers cannot loop.
---@param scene objects.Scene
function State:meetWalls(scene)
    local bumps, wall, count = self.bumps, self.wall, self.bumpCount
    for i = 1, count, 4 do
        local object = bumps[i]
        local tell = not object.removed and findHandler(self, object.type, "wall")
        if tell then
            wall.index, wall.normalX, wall.normalY = bumps[i + 1], bumps[i + 2], bumps[i + 3]
            tell(object, "wall", wall, scene)
        end
    end
    table.move(bumps, count + 1, self.bumpCount, 1)
    self.bumpCount = self.bumpCount - count
end

return touching
