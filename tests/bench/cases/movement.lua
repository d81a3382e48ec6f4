-- Moving and finding paths in one of LibreQuake's levels.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local objects = require("lib.objects")

local LEVEL = "../shared/data/quake/lq1/maps/e2m2.bsp"
local CHASERS, WARMING_FRAMES = 200, 600

local function leads(world, from, to)
    return world:findPath(from.x, from.y, from.z, to.x, to.y, to.z)
end

-- With its doors out of the way. Lifts still divide it, so the places are those of the monsters
-- and items in its largest area.
local function openLevel()
    local world, areas = engine.world.load(LEVEL), {}
    for _, entity in ipairs(world:getData().entities) do
        if entity.classname == "func_door" then world:setPartSolid(entity.part, false) end
    end
    for _, entity in ipairs(world:getData().entities) do
        local isOnFloor = entity.classname:find("^monster_") or entity.classname:find("^item_")
        local z = isOnFloor and world:getHeightsAt(entity.x, entity.y, 16, entity.z)
        local place = z and { x = entity.x, y = entity.y, z = z }
        for i = 1, place and #areas + 1 or 0 do
            areas[i] = areas[i] or {}
            local first = areas[i][1]
            if not first or leads(world, place, first) and leads(world, first, place) then
                table.insert(areas[i], place)
                break
            end
        end
    end
    table.sort(areas, function(a, b) return #a > #b end)
    math.randomseed(1)
    return world, function() return areas[1][math.random(#areas[1])] end
end

-- The quarry runs from place to place. A chaser that catches it starts again from somewhere else,
-- so that all keep walking.
local function chasing()
    local world, nextPlace = openLevel()
    local scene, quarry = objects.newScene(world, {}), nil
    objects.define("quarry", {
        speed = 220,
        update = function(self)
            if scene:chase(self, self.goal) ~= "chasing" then self.goal = nextPlace() end
        end,
    })
    objects.define("chaser", {
        speed = 160,
        update = function(self)
            if scene:chase(self, quarry) ~= "arrived" then return end
            local place = nextPlace()
            scene:place(self, place.x, place.y, place.z)
        end,
    })
    for i = 0, CHASERS do
        local place = nextPlace()
        local fields = { z = place.z, goal = nextPlace() }
        local object = scene:spawn(i == 0 and "quarry" or "chaser", place.x, place.y, fields)
        quarry = quarry or object
    end
    for _ = 1, WARMING_FRAMES do
        scene:update(1 / 60)
    end
    return function() scene:update(1 / 60) end
end

local function searching()
    local world, nextPlace = openLevel()
    return function() leads(world, nextPlace(), nextPlace()) end
end

return io.open(LEVEL) and {
    { name = "e2m2, 200 bodies walking and chasing", sizes = NO_FRAME, setup = chasing },
    { name = "e2m2, a whole path between two places", sizes = NO_FRAME, setup = searching },
} or {}
