-- What changes on a level's surfaces: animated and scrolling textures, flickering lights, switches.
local specials = require("lib.specials")

local surfaces = {}

local FRAME_SECONDS = 8 / 35
local SWITCH_SECONDS = 1

---Each animation runs through the WAD's names from the first to the second.
surfaces.animations = {
    flats = {
        { "NUKAGE1", "NUKAGE3" },
        { "FWATER1", "FWATER4" },
        { "SWATER1", "SWATER4" },
        { "LAVA1", "LAVA4" },
        { "BLOOD1", "BLOOD3" },
        { "RROCK05", "RROCK08" },
        { "SLIME01", "SLIME04" },
        { "SLIME05", "SLIME08" },
        { "SLIME09", "SLIME12" },
    },
    textures = {
        { "BLODGR1", "BLODGR4" },
        { "SLADRIP1", "SLADRIP3" },
        { "BLODRIP1", "BLODRIP4" },
        { "FIREWALA", "FIREWALL" },
        { "GSTFONT1", "GSTFONT3" },
        { "FIRELAV3", "FIRELAVA" },
        { "FIREMAG1", "FIREMAG3" },
        { "FIREBLU1", "FIREBLU2" },
        { "ROCKRED1", "ROCKRED3" },
        { "BFALL1", "BFALL4" },
        { "SFALL1", "SFALL4" },
        { "WFALL1", "WFALL4" },
        { "DBRAIN1", "DBRAIN4" },
    },
}

---@class Surfaces
---@field world engine.World
---@field wad? engine.Wad
---@field time number
---@field step? integer
---@field animated {slot: integer, frames: engine.Image[], first: integer}[]
---@field scrolling {wall: integer, speed: number, offset: number[]}[]
---@field lights {sector: integer, wave: function, dark: number, bright: number}[]
---@field pressed {wall: integer, time: number}[]
local Surfaces = {}
Surfaces.__index = Surfaces

local function addRange(self, kind, names, first, last)
    local slots, frames = self.world:getData()[kind], {}
    local decode = kind == "flats" and self.wad.getFlat or self.wad.getTexture
    for used = first, last do
        if slots[names[used]] then
            for i = first + #frames, last do
                frames[#frames + 1] = decode(self.wad, names[i])
            end
            local animation = { slot = slots[names[used]], frames = frames, first = used - first }
            table.insert(self.animated, animation)
        end
    end
end

local function addWadAnimations(self, kind)
    local names, places = self.wad:getNames(kind), {}
    for place, name in ipairs(names) do
        places[name] = place
    end
    for _, range in ipairs(surfaces.animations[kind]) do
        local first, last = places[range[1]], places[range[2]]
        if first and last then addRange(self, kind, names, first, last) end
    end
end

local function addOwnAnimation(self, animation)
    local frames = {}
    for i, path in ipairs(animation.images) do
        frames[i] = engine.graphics.newImage(path)
    end
    local slot = self.world:setTexture(animation.texture, frames[1])
    table.insert(self.animated, { slot = slot, frames = frames, first = 0 })
end

local function addScrolling(self, level)
    local speeds = specials.scrolling[level.family]
    for _, line in ipairs(level.data.lines) do
        local speed = speeds[line.special]
        if speed and line.front then
            local wall = self.world:getWall(line.front)
            local parts = wall.backSector and { wall.upper, wall.lower, wall.middle } or {}
            local offset = wall.middle.offset
            for _, part in ipairs(parts) do
                if part.offset[1] ~= 0 or part.offset[2] ~= 0 then offset = part.offset end
            end
            table.insert(self.scrolling, { wall = line.front, speed = speed, offset = offset })
        end
    end
end

local function addLights(self, level)
    for sector, entry in pairs(level.data.sectors) do
        local wave = specials.ofSector(entry.special or 0, level.family)
        if wave then
            local bright = self.world:getSectorLight(sector)
            local dark = bright
            for _, neighbour in ipairs(level:getNeighbours(sector)) do
                dark = math.min(dark, self.world:getSectorLight(neighbour))
            end
            dark = dark < bright and dark or bright / 2
            local light = { sector = sector, wave = wave, dark = dark, bright = bright }
            table.insert(self.lights, light)
        end
    end
end

---@param level Level Its data may have `animations`: a list of {texture = name, images = paths}.
---@param wad? engine.Wad
---@return Surfaces
function surfaces.new(level, wad)
    local self = setmetatable({ world = level.world, wad = wad, time = 0 }, Surfaces)
    self.animated, self.scrolling, self.lights, self.pressed = {}, {}, {}, {}
    if wad then
        addWadAnimations(self, "flats")
        addWadAnimations(self, "textures")
    end
    for _, animation in ipairs(level.data.animations or {}) do
        addOwnAnimation(self, animation)
    end
    addScrolling(self, level)
    addLights(self, level)
    return self
end

-- A switch is a pair of textures whose names start with SW1 and SW2.
local function flip(self, wall)
    local world, slots = self.world, self.world:getData().textures
    local fields, names = world:getWall(wall), {}
    for name, slot in pairs(slots) do
        names[slot] = name
    end
    for _, part in ipairs({ "upper", "middle", "lower" }) do
        local state, rest = (names[fields[part].texture] or ""):match("^SW([12])(.*)")
        local other = state and (state == "1" and "SW2" or "SW1") .. rest
        local image = other and not slots[other] and self.wad:getTexture(other)
        if image then slots[other] = world:setTexture(other, image) end
        if other and slots[other] then
            return world:setWall(wall, { [part] = { texture = slots[other] } })
        end
    end
end

---Shows a wall's switch in its other position.
---@param wall integer
---@param springsBack boolean
function Surfaces:press(wall, springsBack)
    if not self.wad then return end
    flip(self, wall)
    if springsBack then table.insert(self.pressed, { wall = wall, time = self.time }) end
end

---@param time number Seconds since the level began.
function Surfaces:update(time)
    local world, step = self.world, math.floor(time / FRAME_SECONDS)
    if step ~= self.step then
        for _, animation in ipairs(self.animated) do
            local frames = animation.frames
            world:setTexture(animation.slot, frames[(animation.first + step) % #frames + 1])
        end
    end
    self.time, self.step = time, step
    for _, entry in ipairs(self.scrolling) do
        world:setWallOffset(entry.wall, entry.offset[1] + entry.speed * time, entry.offset[2])
    end
    for _, light in ipairs(self.lights) do
        local brightness = light.wave(time, light.sector)
        world:setSectorLight(light.sector, light.dark + (light.bright - light.dark) * brightness)
    end
    while self.pressed[1] and time > self.pressed[1].time + SWITCH_SECONDS do
        flip(self, table.remove(self.pressed, 1).wall)
    end
end

return surfaces
