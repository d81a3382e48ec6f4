-- Moving and finding paths in one of LibreQuake's levels.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local objects = require("lib.objects")

local LEVEL = "../shared/data/quake/lq1/maps/e2m2.bsp"
local CHASERS, FRAMES_A_ROUND = 200, 600

-- With its doors out of the way. The places are those of its monsters, that lead to the start and
-- back.
local function openLevel()
    local world, places = engine.world.load(LEVEL), {}
    local startX, startY, startZ = world:getStart()
    for _, entity in ipairs(world:getData().entities) do
        if entity.classname == "func_door" then world:setPartSolid(entity.part, false) end
    end
    for _, entity in ipairs(world:getData().entities) do
        local x, y = entity.x, entity.y
        local z = entity.classname:find("^monster_") and world:getHeightsAt(x, y, 16, entity.z)
        if z and world:findPath(x, y, z, startX, startY, startZ)
            and world:findPath(startX, startY, startZ, x, y, z) then
            places[#places + 1] = { x = x, y = y, z = z }
        end
    end
    return world, places
end

-- The quarry runs from place to place. A chaser that catches it starts again from somewhere else,
-- so that all keep walking.
local function chasing()
    local world, places = openLevel()
    local scene, turn, quarry = objects.newScene(world, {}), 0, nil
    local function nextPlace()
        turn = turn + 1
        return places[turn * 7 % #places + 1]
    end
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
    for _ = 1, FRAMES_A_ROUND do
        scene:update(1 / 60)
    end
    return function() scene:update(1 / 60) end
end

local function searching()
    local world, places = openLevel()
    return function(frame)
        local from, to = places[frame % #places + 1], places[frame * 7 // 3 % #places + 1]
        world:findPath(from.x, from.y, from.z, to.x, to.y, to.z)
    end
end

return io.open(LEVEL) and {
    { name = "e2m2, 200 bodies walking and chasing", sizes = NO_FRAME, setup = chasing },
    { name = "e2m2, a whole path between two monsters", sizes = NO_FRAME, setup = searching },
} or {}
