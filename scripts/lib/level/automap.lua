-- A level seen from above, with north up and the player in the middle.
local specials = require("lib.specials")

local automap = {}
local g = engine.graphics

local BACKDROP = { 0.03, 0.04, 0.07, 0.88 }
local THING, PLAYER = { 0.4, 0.85, 0.5 }, { 1, 1, 1 }
local COLORS = { -- in the order of drawing
    { kind = "ceiling", 0.28, 0.33, 0.44 },
    { kind = "step", 0.62, 0.5, 0.36 },
    { kind = "solid", 0.95, 0.42, 0.32 },
    { kind = "special", 0.35, 0.85, 1 },
}
local ARROW = 9 -- pixels

---@class Automap
---@field level Level
---@field lines table<string, number[]> x1, y1, x2, y2 ... for each kind of line.
local Automap = {}
Automap.__index = Automap

local function kindOf(level, sector, back, id)
    local line = level.data.lines[id]
    if line and specials.ofLine(line, level.family) then return "special" end
    if not back then return "solid" end
    if back < sector then return nil end -- its twin stands for both
    local floor, ceiling = level.world:getSectorHeights(sector)
    local backFloor, backCeiling = level.world:getSectorHeights(back)
    return floor ~= backFloor and "step" or ceiling ~= backCeiling and "ceiling" or nil
end

---Charts the level as it is now.
---@param level Level
---@return Automap
function automap.new(level)
    local lines = { ceiling = {}, step = {}, solid = {}, special = {} }
    for wall = 1, level.world:getWallCount() do
        local x1, y1, x2, y2, sector, back, id = level.world:getWallLine(wall)
        local list = x1 and lines[kindOf(level, sector, back, id)]
        if list then
            local last = #list
            list[last + 1], list[last + 2], list[last + 3], list[last + 4] = x1, y1, x2, y2
        end
    end
    return setmetatable({ level = level, lines = lines }, Automap)
end

local function drawArrow(x, y, yaw)
    local dx, dy = math.cos(yaw) * ARROW, -math.sin(yaw) * ARROW
    local backX, backY, sideX, sideY = x - dx * 0.7, y - dy * 0.7, dy * 0.6, -dx * 0.6
    g.setColor(PLAYER)
    g.polygon("fill", x + dx, y + dy, backX + sideX, backY + sideY, backX - sideX, backY - sideY)
end

---Draws over the whole screen.
---@param x number
---@param y number
---@param yaw number
---@param zoom number Pixels for each unit of the world.
function Automap:draw(x, y, yaw, zoom)
    local width, height = g.getDimensions()
    local left, top = width / 2 - x * zoom, height / 2 + y * zoom
    g.setColor(BACKDROP)
    g.rectangle("fill", 0, 0, width, height)
    for _, color in ipairs(COLORS) do
        local list = self.lines[color.kind]
        g.setColor(color)
        for i = 1, #list, 4 do
            local x1, y1 = left + list[i] * zoom, top - list[i + 1] * zoom
            g.line(x1, y1, left + list[i + 2] * zoom, top - list[i + 3] * zoom)
        end
    end
    g.setColor(THING)
    for _, thing in ipairs(self.level.things.shown) do
        g.rectangle("fill", left + thing.x * zoom - 1, top - thing.y * zoom - 1, 3, 3)
    end
    drawArrow(width / 2, height / 2, yaw)
end

return automap
