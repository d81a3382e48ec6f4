-- A minimap of a world's BSP tree: its walls, its partition lines, and the order of a walk.
local hud = require("lib.hud")
local g = engine.graphics

local MOST_PARTITIONS = 255 -- the top of the tree; more would only be a blur
local MOST_NUMBERS = 60
local PADDING = 10
local PARTITION_COLOR = { 0.45, 0.65, 1, 0.4 }
local WALL_COLOR = { 0.5, 0.5, 0.55 }
local FIRST_COLOR, LAST_COLOR = { 1, 0.85, 0.3 }, { 0.9, 0.25, 0.55 }

---@class treemap.Map
---@field tree engine.Bsp
---@field world engine.World
---@field bounds number[]
---@field partitions number[][]
local Map = {}
Map.__index = Map

local NUMBERS = {}
for i = 1, MOST_NUMBERS do
    NUMBERS[i] = tostring(i)
end

-- The part of a node's line that lies in its own region: inside every line above it.
local function partition(tree, node, bounds)
    local x, y, x2, y2 = tree:getLine(node)
    local dx, dy = x2 - x, y2 - y
    local from, to = -math.huge, math.huge
    local function keepLeftOf(ax, ay, bx, by)
        local side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        local rate = (bx - ax) * dy - (by - ay) * dx
        if rate > 0 then
            from = math.max(from, -side / rate)
        elseif rate < 0 then
            to = math.min(to, -side / rate)
        end
    end
    local left, bottom, right, top = table.unpack(bounds)
    keepLeftOf(left, bottom, right, bottom)
    keepLeftOf(right, bottom, right, top)
    keepLeftOf(right, top, left, top)
    keepLeftOf(left, top, left, bottom)
    local parent = select(3, tree:getLinks(node))
    while parent do
        local front, _, above = tree:getLinks(parent)
        local ax, ay, bx, by = tree:getLine(parent)
        if front == node then
            keepLeftOf(ax, ay, bx, by)
        else
            keepLeftOf(bx, by, ax, ay)
        end
        node, parent = parent, above
    end
    return { x + from * dx, y + from * dy, x + to * dx, y + to * dy }
end

local treemap = {}

---Makes a map of the world's tree as it is now.
---@param world engine.World Not a grid.
---@return treemap.Map
function treemap.new(world)
    local tree = assert(world:getTree(), "a grid has no tree")
    local left, bottom, right, top = world:getBounds()
    local half = math.max(right - left, top - bottom, 1) / 2
    local x, y = (left + right) / 2, (bottom + top) / 2
    local bounds = { x - half, y - half, x + half, y + half }
    local queue, partitions = { tree:getStats().nodes > 0 and 1 or nil }, {}
    for i = 1, MOST_PARTITIONS do
        if not queue[i] then
            break
        end
        partitions[i] = partition(tree, queue[i], bounds)
        local front, back = tree:getLinks(queue[i])
        queue[#queue + 1] = front
        queue[#queue + 1] = back
    end
    local map = { tree = tree, world = world, bounds = bounds, partitions = partitions }
    return setmetatable(map, Map)
end

-- A point of the world is at (originX + x * scale, originY - y * scale) on the screen.
local originX, originY, scale

local function line(x1, y1, x2, y2)
    g.line(originX + x1 * scale, originY - y1 * scale, originX + x2 * scale, originY - y2 * scale)
end

local function mix(channel, share)
    return FIRST_COLOR[channel] + (LAST_COLOR[channel] - FIRST_COLOR[channel]) * share
end

local function drawWalk(tree, x, y, order)
    local count, place = 0, 0
    for _ in tree:walk(x, y, order) do
        count = count + 1
    end
    local font = hud.font(10)
    g.setFont(font)
    g.setLineWidth(2)
    for _, x1, y1, x2, y2 in tree:walk(x, y, order) do
        place = place + 1
        g.setColor(mix(1, place / count), mix(2, place / count), mix(3, place / count))
        line(x1, y1, x2, y2)
        local length = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
        if NUMBERS[place] and length * scale > 12 then
            local textX = originX + (x1 + x2) / 2 * scale - 8 * (y2 - y1) / length
            local textY = originY - (y1 + y2) / 2 * scale - 7 * (x2 - x1) / length
            local text = NUMBERS[place]
            g.print(text, textX // 1 - font:getWidth(text) // 2, textY // 1 - font:getHeight() // 2)
        end
    end
end

local function drawEye(x, y, yaw)
    x, y = originX + x * scale, originY - y * scale
    local cos, sin = 18 * math.cos(yaw), 18 * math.sin(yaw)
    g.setColor(1, 1, 1, 0.3)
    g.polygon("fill", x, y, x + cos - sin, y - sin - cos, x + cos + sin, y - sin + cos)
    g.setColor(1, 1, 1)
    g.circle("fill", x, y, 3)
end

---Draws the map in a square, numbering the segments that face the eye in the order of the walk.
---@param left number
---@param top number
---@param size number
---@param x number The eye.
---@param y number
---@param yaw number
---@param order engine.WalkOrder
function Map:draw(left, top, size, x, y, yaw, order)
    local bounds = self.bounds
    scale = (size - 2 * PADDING) / (bounds[3] - bounds[1])
    originX, originY = left + PADDING - bounds[1] * scale, top + PADDING + bounds[4] * scale
    hud.panel(left, top, size, size)
    g.push("all")
    g.setScissor(left, top, size, size)
    g.setLineWidth(1)
    g.setColor(PARTITION_COLOR)
    for _, ends in ipairs(self.partitions) do
        line(ends[1], ends[2], ends[3], ends[4])
    end
    g.setColor(WALL_COLOR)
    for wall = 1, self.world:getWallCount() do
        local x1, y1, x2, y2 = self.world:getWallLine(wall)
        if x1 then
            line(x1, y1, x2, y2)
        end
    end
    drawWalk(self.tree, x, y, order)
    drawEye(x, y, yaw)
    g.pop()
end

return treemap
