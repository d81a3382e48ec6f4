-- Floors and ceilings on the move, each along a list of stops. None squeezes the player: one that
-- would goes back to its last stop, as a door does, or waits if it has passed none.
local movers = {}

---@class movers.Mover
---@field sector integer
---@field plane "floor"|"ceiling"|"both" With both, the stops are the floor's.
---@field speed number Units a second.
---@field stops {height: number, wait: number?}[]
---@field loops? boolean
---@field paused? boolean
---@field stop? integer The one that it is heading for.
---@field wait? number Seconds until it goes on.

---@alias movers.Player {body: {x: number, y: number, yaw: number?}, radius: number, height: number}

---@class Movers
---@field world engine.World
---@field active movers.Mover[]
---@field bySector table<integer, movers.Mover>
local Movers = {}
Movers.__index = Movers

---@param world engine.World
---@return Movers
function movers.new(world)
    return setmetatable({ world = world, active = {}, bySector = {} }, Movers)
end

---@param sector integer
---@return boolean
function Movers:isMoving(sector) return self.bySector[sector] ~= nil end

---Starts a mover, unless its sector has one already. One that loops wakes a paused one.
---@param mover movers.Mover
---@return boolean started
function Movers:start(mover)
    local present = self.bySector[mover.sector]
    if present then
        local wakes = present.paused == true and mover.loops == true
        if wakes then present.paused = nil end
        return wakes
    end
    mover.stop, mover.wait = 1, 0
    self.active[#self.active + 1], self.bySector[mover.sector] = mover, mover
    return true
end

---Holds a sector's mover where it is, if it is one that loops.
---@param sector integer
function Movers:pause(sector)
    local mover = self.bySector[sector]
    if mover then mover.paused = mover.loops end
end

local function headroom(world, player)
    local floor, ceiling = world:getHeightsAt(player.body.x, player.body.y, player.radius)
    return floor and math.min(ceiling - floor, player.height) or player.height
end

-- Tells whether the mover has finished.
local function advance(world, mover, dt, player)
    mover.wait = mover.wait - dt
    if mover.wait > 0 or mover.paused then return false end
    local floor, ceiling = world:getSectorHeights(mover.sector)
    local isFloor, stop, reach = mover.plane ~= "ceiling", mover.stops[mover.stop], mover.speed * dt
    local from, room = isFloor and floor or ceiling, headroom(world, player)
    local to = math.max(from - reach, math.min(from + reach, stop.height))
    local top = mover.plane == "both" and ceiling + to - from or isFloor and ceiling or to
    world:setSectorHeights(mover.sector, isFloor and to or floor, top)
    if headroom(world, player) < room then
        world:setSectorHeights(mover.sector, floor, ceiling)
        mover.stop = mover.stop > 1 and mover.stop - 1 or mover.loops and #mover.stops or 1
    elseif to == stop.height then
        mover.wait = stop.wait or 0
        mover.stop = mover.loops and mover.stop % #mover.stops + 1 or mover.stop + 1
    end
    return mover.stop > #mover.stops
end

---@param dt number
---@param player movers.Player
function Movers:update(dt, player)
    for i = #self.active, 1, -1 do
        if advance(self.world, self.active[i], dt, player) then
            self.bySector[table.remove(self.active, i).sector] = nil
        end
    end
end

return movers
