-- Stands a level's things in it as sprites, which ride their sector's floor and take its light.
local kinds = require("lib.thing_kinds")
local objects = require("lib.objects")

local things = {}
local atan, billboard, getView = math.atan, engine.graphics.billboard, engine.sprite.getView

local FRAMES_A_SECOND = 5
local FULL_BRIGHT = 2 -- a light level that no distance dims
local SOLID_HEIGHT = 64
local CLUMP_SIDE = 512

---The shown things of one sector that stand near each other, to be culled and lit together.
---@class things.Clump
---@field sector integer
---@field x number
---@field y number
---@field radius number
---@field height number
---@field [integer] table

---@class Things
---@field world engine.World
---@field shown table[]
---@field solid table[]
---@field clumps things.Clump[]
---@field destinations {x: number, y: number, yaw: number, tag: integer?, sector: integer}[]
local Things = {}
Things.__index = Things

-- Doom's sprites reach a few pixels below the floor, which it draws them over. Here the floor would
-- hide their feet, so they are lifted.
local function decode(wad, kind, letter)
    local views = wad:getSprite(kind.sprite, letter)
    for _, view in ipairs(not kind.hangs and views or {}) do
        view.anchorY = math.max(view.anchorY, view.image:getHeight())
    end
    return views
end

local function measure(frames)
    local reach, height = 0, 0
    for _, views in ipairs(frames) do
        for _, view in ipairs(views) do
            local width = view.image:getWidth()
            local anchor = view.anchorX or width / 2
            reach = math.max(reach, anchor, width - anchor)
            height = math.max(height, view.image:getHeight(), math.abs(view.anchorY or 0))
        end
    end
    return reach, height
end

-- Gives a list of frames, each a list of views. It also tells whether those differ, and how far any
-- reaches to the side of its place and above it.
local function loadFrames(kind, wad, decoded)
    local frames = { turns = false }
    for i, path in ipairs(kind.images or {}) do
        frames[i] = { { image = engine.graphics.newImage(path) } }
    end
    for letter in (wad and kind.sprite and (kind.frames or "A") or ""):gmatch(".") do
        local name = kind.sprite .. letter
        local views = decoded[name] or decode(wad, kind, letter)
        decoded[name], frames[#frames + 1] = views, views
        frames.turns = frames.turns or views ~= nil and views[1] ~= views[2]
    end
    local scale, reach, height = math.abs(kind.scale or 1), measure(frames)
    frames.reach, frames.height = reach * scale, height * scale
    return frames
end

local function findClumps(shown)
    local clumps, clumpAt = {}, {}
    for _, thing in ipairs(shown) do
        local place = thing.sector .. " " .. thing.x // CLUMP_SIDE .. " " .. thing.y // CLUMP_SIDE
        if not clumpAt[place] then
            clumpAt[place] =
                { sector = thing.sector, x = thing.x, y = thing.y, radius = 0, height = 0 }
            table.insert(clumps, clumpAt[place])
        end
        local clump = clumpAt[place]
        local away = math.sqrt((thing.x - clump.x) ^ 2 + (thing.y - clump.y) ^ 2)
        clump[#clump + 1], clump.radius = thing, math.max(clump.radius, away + thing.frames.reach)
        clump.height = math.max(clump.height, thing.frames.height)
    end
    return clumps
end

---Places the things that a single player meets on the middle skill. Those of a kind that
---`objects.define` has replaced are left for a scene to spawn.
---@param world engine.World Its data has `things`, and may have `kinds` of its own.
---@param wad? engine.Wad Where the sprites are.
---@return Things
function things.new(world, wad)
    local self = setmetatable({ world = world, shown = {}, solid = {}, destinations = {} }, Things)
    local data, framesOf, decoded = world:getData(), {}, {}
    for number, thing in ipairs(data.things or {}) do
        local kind = data.kinds and data.kinds[thing.type] or kinds[thing.type]
        local stands = kind and not kind.defined and objects.isPresent(thing)
        local sector = stands and world:getSectorAt(thing.x, thing.y)
        if sector then
            framesOf[kind] = framesOf[kind] or loadFrames(kind, wad, decoded)
            local placed = {
                x = thing.x,
                y = thing.y,
                height = thing.height or 0,
                yaw = thing.yaw or 0,
                tag = thing.tag,
                sector = sector,
                kind = kind,
                frames = framesOf[kind],
                phase = number,
            }
            if kind.destination then table.insert(self.destinations, placed) end
            if placed.frames[1] then table.insert(self.shown, placed) end
            if placed.frames[1] and kind.radius then table.insert(self.solid, placed) end
        end
    end
    self.clumps = findClumps(self.shown)
    return self
end

local function pushAway(world, player, thing, dx, dy)
    local body, feet = player.body, world:getSectorHeights(thing.sector) + thing.height
    if body.z >= feet + SOLID_HEIGHT or body.z + player.height <= feet then return end
    local depth = thing.kind.radius + player.radius - math.sqrt(dx * dx + dy * dy)
    local away = math.atan(dy, dx)
    dx, dy = depth * math.cos(away), depth * math.sin(away)
    body.x, body.y = world:move(body.x, body.y, dx, dy, player.radius, body.z, player.height, 0)
end

---Moves the player out of the solid things that it has walked into, so that it slides round them.
---@param player controller.Controller
function Things:block(player)
    if player.noclip then return end
    local body = player.body
    for _, thing in ipairs(self.solid) do
        local dx, dy, reach = body.x - thing.x, body.y - thing.y, thing.kind.radius + player.radius
        if dx * dx + dy * dy < reach * reach then pushAway(self.world, player, thing, dx, dy) end
    end
end

local function drawClump(world, clump, step, eyeX, eyeY)
    local floor, ceiling = world:getSectorHeights(clump.sector)
    local light = world:getSectorLight(clump.sector)
    for i = 1, #clump do
        local thing = clump[i]
        local kind, frames, x, y = thing.kind, thing.frames, thing.x, thing.y
        local turn = frames.turns and getView(thing.yaw, atan(y - eyeY, x - eyeX)) or 1
        local view, scale = frames[(step + thing.phase) % #frames + 1][turn], kind.scale
        local z = kind.hangs and ceiling - kind.hangs - thing.height or floor + thing.height
        local lit = kind.bright and FULL_BRIGHT or light
        billboard(view.image, x, y, z, scale, scale, view.anchorX, view.anchorY, lit)
    end
end

---Draws those that may be seen. Call it after drawing the world.
---@param time number
function Things:draw(time)
    local eyeX, eyeY = engine.graphics.getCamera()
    local world, clumps, step = self.world, self.clumps, math.floor(time * FRAMES_A_SECOND)
    local mayShow = world.mayShow
    for i = 1, #clumps do
        local clump = clumps[i]
        if mayShow(world, clump.x, clump.y, clump.radius, clump.height) then
            drawClump(world, clump, step, eyeX, eyeY)
        end
    end
end

return things
