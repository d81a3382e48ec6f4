-- What changes on a level's surfaces with time: animated textures, light styles, liquids and sky.
local surfaces = {}

local FRAMES_A_SECOND = 5
local LIGHT_STEPS_A_SECOND = 10 -- each change has the lit surfaces made again

local function noise(seconds, seed)
    local step = math.floor(seconds * LIGHT_STEPS_A_SECOND + 0.5) + seed * 1000
    return (step * step * 2654435761 + step * 40503 >> 12) % 256 / 255
end

local function flicker(seed, low, high)
    return function(seconds) return low + (high - low) * noise(seconds, seed) end
end

local function pulse(period, low, high)
    return function(seconds) return high - (high - low) * math.abs(seconds / period % 1 * 2 - 1) end
end

local function strobe(period, low, high)
    return function(seconds) return seconds / period % 1 < 0.5 and low or high end
end

local function failing(seed, share)
    return function(seconds) return noise(seconds, seed) < share and 0 or 1 end
end

---By Quake's numbers, which editors list under these names.
---@type table<integer, fun(seconds: number): number>
surfaces.lightStyles = {
    flicker(1, 1, 1.3), -- flicker
    pulse(5, 0, 2), -- slow, strong pulse
    flicker(3, 0.3, 1), -- candle
    strobe(0.2, 0, 1), -- fast strobe
    pulse(3.3, 0.75, 2), -- gentle pulse
    flicker(6, 1, 1.35), -- another flicker
    flicker(7, 0.2, 1), -- another candle
    flicker(8, 0.1, 1), -- a third candle
    strobe(1.6, 0, 2), -- slow strobe
    failing(10, 0.35), -- fluorescent flicker
    pulse(3.6, 0.1, 1.4), -- slow pulse that is never dark
}

---@class entities.Surfaces
---@field package world engine.World
---@field package animations table[]
local Surfaces = {}
Surfaces.__index = Surfaces

-- The frames from "+0name" or "+aname" on, each with its cut-out of what glows.
local function listFrames(world, name, marks)
    local frames = {}
    local before, after = name:match("^(.*/%+).([^/]*)$")
    before, after = before or "+", after or name:sub(3)
    for mark in marks:gmatch(".") do
        local frame = before .. mark .. after
        local image = world:getTexture(frame)
        if not image then break end
        table.insert(frames, { image, (world:getTexture(frame .. ":fullbright")) })
    end
    return frames
end

---@param world engine.World
---@return entities.Surfaces
function surfaces.new(world)
    local animations = {}
    for _, place in ipairs(world:getData().animations or {}) do
        local own = listFrames(world, place.name, "0123456789")
        local other = listFrames(world, place.name, "abcdefghij")
        if place.name:match("[^/]*$"):find("^%+%a") then own, other = other, own end
        other = other[1] and other or own
        if own[1] then table.insert(animations, { place = place, own = own, other = other }) end
    end
    return setmetatable({ world = world, animations = animations }, Surfaces)
end

---@param time number
---@param byPart table<integer, entities.Entity>
function Surfaces:update(time, byPart)
    local world = self.world
    world:setTime(time)
    local stepped = math.floor(time * LIGHT_STEPS_A_SECOND) / LIGHT_STEPS_A_SECOND
    for style, brightness in pairs(surfaces.lightStyles) do
        world:setLightStyle(style, brightness(stepped))
    end
    for _, animation in ipairs(self.animations) do
        local place = animation.place
        local frames = byPart[place.part].alternate and animation.other or animation.own
        local frame = frames[math.floor(time * FRAMES_A_SECOND) % #frames + 1]
        if frame ~= animation.shown then
            animation.shown = frame
            world:setTexture(place.slot, frame[1])
            world:setTexture(place.fullbrightSlot, frame[2])
        end
    end
end

return surfaces
