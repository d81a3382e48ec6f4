-- Steers objects along paths to their targets. They take turns to search, so that a crowd costs a
-- frame no more than a few do.
local chase = {}
local abs, atan, sqrt = math.abs, math.atan, math.sqrt

local WEAK = { __mode = "k" }
local POINTS = 6 -- of a path are asked for at a time: the rest would be out of date when reached
local STALE_SHIFT = 0.3 -- a path is renewed once the target has moved this part of the way to it
local CLOSE = 4 -- radii. So near, with its path used up, it goes straight
local SHORTEST_WAIT, HOPELESS_WAIT, STUCK_TIME = 0.2, 2, 0.4 -- seconds

---@class chase.Route
---@field object objects.Object
---@field target? {x: number, y: number, z: number}
---@field options engine.PathOptions
---@field count integer Of the points in `options.into`.
---@field next integer
---@field goalX number Where the target was at the search.
---@field goalY number
---@field lastX number
---@field lastY number
---@field wait number Until it may search again.
---@field stuck number
---@field lost boolean
---@field queued boolean
---@field behind? chase.Route

---@class chase.Planner
---@field routes table<objects.Object, chase.Route>
---@field strides table<objects.Object, number|false> The farthest that each goes in its next move.
---@field first? chase.Route The queue of those that wait to search.
---@field last? chase.Route
local Planner = {}
Planner.__index = Planner

---@return chase.Planner
function chase.new()
    local routes, strides = setmetatable({}, WEAK), setmetatable({}, WEAK)
    return setmetatable({ routes = routes, strides = strides }, Planner)
end

local function newRoute(object)
    local points = {}
    for i = 1, POINTS do
        points[i] = { 0, 0, 0 }
    end
    return {
        object = object, target = false, behind = false, queued = false, lost = false,
        options = { into = points, radius = 0, height = 0, step = 0, reach = 0 },
        count = 0, next = 1, wait = 0, stuck = 0, goalX = 0, goalY = 0, lastX = 0, lastY = 0,
    }
end

local function ask(self, route, target, step, reach)
    local object, options = route.object, route.options
    options.radius, options.height = object.radius, object.height or 0
    options.step, options.reach, route.target = step, reach, target
    if route.queued then return end
    route.queued, route.behind = true, false
    if self.first then self.last.behind = route else self.first = route end
    self.last = route
end

---Finds paths for those that have waited longest.
---@param world engine.World
---@param count integer
function Planner:search(world, count)
    while count > 0 and self.first do
        local route = self.first --[[@as chase.Route]]
        local object, target = route.object, route.target --[[@as objects.Object]]
        self.first, route.queued = route.behind, false
        if not object.removed then
            local _, points = world:findPath(
                object.x, object.y, object.z, target.x, target.y, target.z, route.options)
            route.count, route.next, route.lost, route.stuck = points or 0, 2, not points, 0
            route.goalX, route.goalY = target.x, target.y
            route.wait, count = points and SHORTEST_WAIT or HOPELESS_WAIT, count - 1
        end
    end
end

-- Gives the way to the next point. It waits to land at each, as the path goes on from the floor.
local function follow(route, object)
    local points, near = route.options.into, object.radius / 64
    while route.next <= route.count do
        local point = points[route.next]
        local dx, dy = point[1] - object.x, point[2] - object.y
        if abs(dx) + abs(dy) > near or object.onGround == false then return dx, dy end
        route.next = route.next + 1
    end
end

local function isStale(route, object, target, apart, dt)
    local moved = abs(object.x - route.lastX) + abs(object.y - route.lastY)
    route.lastX, route.lastY = object.x, object.y
    route.stuck = moved < (object.speed or 0) * dt / 4 and route.stuck + dt or 0
    route.wait = route.wait - dt
    if route.wait > 0 then return false end
    return route.next > route.count or route.stuck > STUCK_TIME
        or abs(target.x - route.goalX) + abs(target.y - route.goalY) > apart * STALE_SHIFT
end

local function isInSight(world, object, target)
    local lift = (object.height or object.radius) / 2
    return world:canSee(object.x, object.y, object.z + lift, target.x, target.y, target.z + lift)
end

---Sets an object's yaw, and how far it may go in this update.
---@param world engine.World
---@param object objects.Object
---@param target {x: number, y: number, z: number}
---@param step number
---@param reach number
---@param dt number
---@return "arrived"|"chasing"|"lost"
function Planner:steer(world, object, target, step, reach, dt)
    local route = self.routes[object] or newRoute(object)
    local strides = self.strides
    self.routes[object] = route
    local toX, toY = target.x - object.x, target.y - object.y
    local apart, radius = sqrt(toX * toX + toY * toY), object.radius
    local isAbreast = abs(target.z - object.z) <= reach + radius / 4
    if isAbreast and apart <= reach + radius / 32 and isInSight(world, object, target) then
        object.yaw, strides[object] = apart > 0 and atan(toY, toX) or object.yaw, 0
        route.count, route.lost = 0, false
        return "arrived"
    end
    if isStale(route, object, target, apart, dt) then ask(self, route, target, step, reach) end
    local dx, dy = follow(route, object)
    if dx then
        strides[object] = sqrt(dx * dx + dy * dy)
        if strides[object] > radius / 64 then object.yaw = atan(dy, dx) end
    elseif isAbreast and not route.lost and apart < reach + CLOSE * radius then
        object.yaw, strides[object] = atan(toY, toX), math.max(apart - reach, 0)
    else
        strides[object] = 0
    end
    return route.lost and "lost" or "chasing"
end

return chase
