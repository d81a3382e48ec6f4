-- What a line can do to a level. Each action takes the level (lib/level.lua), the line's meaning
-- (lib/specials.lua) and the sectors that it names, and tells whether it did anything.
local actions = {}

local DOOR_LIP = 4 -- how much of an open door still shows
local FLOOR, CEILING = 1, 2

local function extreme(level, sector, plane, pick, accepts)
    local best
    for _, neighbour in ipairs(level:getNeighbours(sector)) do
        local height = select(plane, level.world:getSectorHeights(neighbour))
        if not accepts or accepts(height) then best = pick(best or height, height) end
    end
    return best or (select(plane, level.world:getSectorHeights(sector)))
end

local function amongNeighbours(plane, pick)
    return function(level, sector) return extreme(level, sector, plane, pick) end
end

-- The nearest such plane of a neighbour above this sector's own, or with a `sign` of -1 below it.
local function nextHeight(plane, sign)
    return function(level, sector, ...)
        local own = select(plane, ...)
        local function isBeyond(height) return (height - own) * sign > 0 end
        return extreme(level, sector, plane, sign > 0 and math.min or math.max, isBeyond)
    end
end

-- A plane moved by the height of the shortest texture on the steps around it.
local function byTexture(plane, sign)
    return function(level, sector, ...)
        local world, shortest = level.world, nil
        for wall = 1, world:getWallCount() do
            local front, back = select(5, world:getWallLine(wall))
            if back and (front == sector or back == sector) then
                local slot = world:getWall(wall)[plane == FLOOR and "lower" or "upper"].texture
                local beyond = world:getSector(back)[plane == FLOOR and "floor" or "ceiling"]
                local image = slot and slot ~= beyond.texture and world:getTexture(slot)
                if image then shortest = math.min(shortest or math.huge, image:getHeight()) end
            end
        end
        return select(plane, ...) + sign * (shortest or 0)
    end
end

---The heights that an effect's `stops` may name. All are taken as the movement starts.
---@type table<string, fun(level: Level, sector: integer, floor: number, ceiling: number): number>
actions.heights = {
    floor = function(_, _, floor) return floor end,
    ceiling = function(_, _, _, ceiling) return ceiling end,
    doorway = function(level, sector, floor)
        return math.max(floor, extreme(level, sector, CEILING, math.min) - DOOR_LIP)
    end,
    lowestFloor = function(level, sector, floor)
        return math.min(floor, extreme(level, sector, FLOOR, math.min))
    end,
    lowestCeiling = function(level, sector, _, ceiling)
        return math.min(ceiling, extreme(level, sector, CEILING, math.min))
    end,
    highestFloor = amongNeighbours(FLOOR, math.max),
    highestCeiling = amongNeighbours(CEILING, math.max),
    lowestNeighbourFloor = amongNeighbours(FLOOR, math.min),
    lowestNeighbourCeiling = amongNeighbours(CEILING, math.min),
    nextFloor = nextHeight(FLOOR, 1),
    nextLowerFloor = nextHeight(FLOOR, -1),
    nextCeiling = nextHeight(CEILING, 1),
    nextLowerCeiling = nextHeight(CEILING, -1),
    floorPlusTexture = byTexture(FLOOR, 1),
    floorLessTexture = byTexture(FLOOR, -1),
    ceilingPlusTexture = byTexture(CEILING, 1),
    ceilingLessTexture = byTexture(CEILING, -1),
    playerFloor = function(level, _, floor)
        local body = level.player and level.player.body
        return body and level.world:getHeightsAt(body.x, body.y) or floor
    end,
    zero = function() return 0 end,
}

local function plan(level, sector, effect)
    local floor, ceiling = level.world:getSectorHeights(sector)
    local stops = {}
    for _, stop in ipairs(effect.stops) do
        if type(stop) == "number" then
            stops[#stops].wait = stop
        else
            stops[#stops + 1] = { height = actions.heights[stop](level, sector, floor, ceiling) }
        end
    end
    stops[1].height = stops[1].height + (effect.offset or 0)
    return stops
end

---Sends floors or ceilings along the effect's stops: doors, lifts and rising floors.
---@param level Level
---@param meaning specials.Line
---@param sectors integer[]
---@return boolean
function actions.move(level, meaning, sectors)
    local effect, started = meaning.effect, false
    for _, sector in ipairs(sectors) do
        started = level.movers:start({
            sector = sector,
            plane = effect.plane,
            speed = assert(meaning.speed or effect.speed),
            stops = plan(level, sector, effect),
            loops = effect.loops,
        }) or started
    end
    return started
end

---Stops crushers and lifts that would go on for ever.
---@param level Level
---@param _ specials.Line
---@param sectors integer[]
---@return boolean
function actions.stop(level, _, sectors)
    for _, sector in ipairs(sectors) do
        level.movers:pause(sector)
    end
    return true
end

-- A flight goes on through lines that face back into it, to sectors with the same floor texture.
local function nextStair(level, sector, anyTexture)
    local world = level.world
    local function texture(of) return world:getSector(of).floor.texture end
    for _, line in ipairs(level.data.lines) do
        if line.front and line.back then
            local front, back = select(5, world:getWallLine(line.front))
            local free = front == sector and back and not level.movers:isMoving(back)
            if free and (anyTexture or texture(back) == texture(sector)) then return back end
        end
    end
end

---Raises a flight of stairs.
---@param level Level
---@param meaning specials.Line
---@param sectors integer[]
---@return boolean
function actions.stairs(level, meaning, sectors)
    local effect, started = meaning.effect, false
    for _, first in ipairs(sectors) do
        local sector = first ---@type integer?
        local height = level.world:getSectorHeights(first)
        while sector and not level.movers:isMoving(sector) do
            height = height + effect.rise
            local stops = { { height = height } }
            started = level.movers:start({
                sector = sector,
                plane = "floor",
                speed = effect.speed,
                stops = stops,
            })
            sector = nextStair(level, sector, effect.anyTexture)
        end
    end
    return started
end

---Sets light levels.
---@param level Level
---@param meaning specials.Line
---@param sectors integer[]
---@return boolean
function actions.light(level, meaning, sectors)
    for _, sector in ipairs(sectors) do
        level.world:setSectorLight(sector, meaning.effect.light)
    end
    return true
end

---Moves the player to the destination that the line names, by its own tag or its sector's.
---@param level Level
---@param meaning specials.Line
---@return boolean
function actions.teleport(level, meaning)
    for _, thing in ipairs(level.things.destinations) do
        local entry = level.data.sectors[thing.sector] -- a level in Lua lists only some
        local inSector = not meaning.tag or entry and entry.tag == meaning.tag
        if inSector and (not meaning.thing or meaning.thing == thing.tag) then
            local body = meaning.effect.keepsYaw and level.player and level.player.body
            level.onTeleport(thing.x, thing.y, body and body.yaw or thing.yaw)
            return true
        end
    end
    return false
end

---Ends the level.
---@param level Level
---@return boolean
function actions.exit(level)
    level.onExit()
    return true
end

return actions
