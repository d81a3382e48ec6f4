-- A sector world brought to life from its data: things, doors, lifts, switches and teleporters.
-- The data is a WAD level's (engine.WadLevel), or as much of the same as a Lua level gives.
local actions = require("lib.actions")
local movers = require("lib.level.movers")
local specials = require("lib.specials")
local surfaces = require("lib.surfaces")
local things = require("lib.level.things")
local unsupported = require("lib.specials.unsupported")

local level = {}

local USE_RANGE = 64
local NONE = {}

---@class Level
---@field world engine.World
---@field data table
---@field family "doom"|"hexen"
---@field time number
---@field things Things
---@field movers Movers
---@field surfaces Surfaces
---@field neighbours table<integer, integer[]>
---@field spent table<integer, boolean> The lines that work once, and have.
---@field unsupported string[] What a WAD's level uses that is not done. It is also warned of.
---@field player? movers.Player That of the last update.
---@field onTeleport fun(x: number, y: number, yaw: number) Set it to move the player.
---@field onExit fun() Set it to go on to another level.
local Level = {}
Level.__index = Level

local function findNeighbours(world)
    local neighbours = {}
    for wall = 1, world:getWallCount() do
        local _, _, _, _, sector, back = world:getWallLine(wall)
        if back and back ~= sector then
            local list = neighbours[sector] or {}
            neighbours[sector], list[#list + 1] = list, back
        end
    end
    return neighbours
end

local function ignore() end

---@param world engine.World
---@param wad? engine.Wad Where its sprites and animations are.
---@return Level
function level.new(world, wad)
    local data = world:getData()
    data.lines, data.sectors = data.lines or {}, data.sectors or {}
    local self = setmetatable({ world = world, data = data, time = 0, spent = {} }, Level)
    self.onTeleport, self.onExit = ignore, ignore
    self.family = specials.family(data.namespace)
    self.neighbours = findNeighbours(world)
    self.things = things.new(world, wad)
    self.movers = movers.new(world)
    self.surfaces = surfaces.new(self, wad)
    self.unsupported = data.missing and unsupported.list(data, wad) or {}
    if self.unsupported[1] then
        warn(data.name, ": not supported: ", table.concat(self.unsupported, "; "))
    end
    return self
end

---Doom's own lighting, for engine.graphics.setLighting: dim sectors fade into black with distance.
---@param p engine.Pixel
function level.lighting(p)
    local L = engine.light
    return p.color * L.clamp(2 * p.light - 0.875 + L.min(40 / p.depth, 0.73), 1 / 32, 1)
end

---Lists the sectors that a sector opens into. One may be listed more than once.
---@param sector integer
---@return integer[]
function Level:getNeighbours(sector) return self.neighbours[sector] or NONE end

local function tagged(self, tag)
    local sectors = {}
    for sector = 1, tag ~= 0 and self.world:getSectorCount() or 0 do
        local entry = self.data.sectors[sector]
        if entry and entry.tag == tag then sectors[#sectors + 1] = sector end
    end
    return sectors
end

-- Sets off the wall's line, if that is its trigger. Switches and teleporters work from the front.
local function activate(self, wall, trigger)
    local behind, id = select(6, self.world:getWallLine(wall))
    local line = self.data.lines[id]
    local meaning = line and not self.spent[id] and specials.ofLine(line, self.family)
    if not (id and meaning) or meaning.trigger ~= trigger then return nil end
    local action, repeats = meaning.effect.action, meaning.repeats
    if wall == line.back and (trigger == "use" or action == "teleport") then return nil end
    local sectors = meaning.tag and tagged(self, meaning.tag) or { behind }
    if not actions[action](self, meaning, sectors) then return nil end
    self.spent[id] = not repeats
    if trigger == "use" then self.surfaces:press(wall, repeats) end
    return action
end

---Sets off the lines that the player walked over, up to one that takes the player away.
---@param walls integer[] As world:move lists them.
function Level:cross(walls)
    for _, wall in ipairs(walls) do
        local action = activate(self, wall, "walk")
        if action == "teleport" or action == "exit" then return end
    end
end

---Pushes the first door or switch within reach, at any height, as in Doom.
---@param x number
---@param y number
---@param yaw number
---@return boolean pushed
function Level:use(x, y, yaw)
    local dx, dy = math.cos(yaw), math.sin(yaw)
    for wall, x1, y1, x2, y2 in self.world:getTree():walk(x, y, "frontToBack") do
        local left1, left2 = (y1 - y) * dx - (x1 - x) * dy, (y2 - y) * dx - (x2 - x) * dy
        if left1 <= 0 and left2 >= 0 and left1 < left2 then
            local along = left1 / (left1 - left2)
            local distance = (x1 + (x2 - x1) * along - x) * dx + (y1 + (y2 - y1) * along - y) * dy
            if distance > USE_RANGE then return false end
            if activate(self, wall, "use") then return true end
            if not self:isOpen(wall) then return false end
        end
    end
    return false
end

---Tells whether there is a gap between floor and ceiling where a wall stands.
---@param wall integer
---@return boolean
function Level:isOpen(wall)
    local _, _, _, _, front, back = self.world:getWallLine(wall)
    if not back then return false end
    local floor, ceiling = self.world:getSectorHeights(front)
    local backFloor, backCeiling = self.world:getSectorHeights(back)
    return math.min(ceiling, backCeiling) > math.max(floor, backFloor)
end

---@param dt number
---@param player movers.Player
function Level:update(dt, player)
    self.time, self.player = self.time + dt, player
    self.movers:update(dt, player)
    self.surfaces:update(self.time)
end

---Draws the world and its things from the camera, then whatever the data's `draw` adds.
function Level:draw()
    self.world:draw()
    self.things:draw(self.time)
    if self.data.draw then self.data.draw(self.time) end
end

return level
