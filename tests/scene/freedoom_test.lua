-- Real levels, from Debian's freedoom package. These tests are skipped without it.
local lu = require("luaunit")
local kinds = require("lib.thing_kinds")
local levels = require("lib.level")
local g = engine.graphics

local tests = {}

local WIDTH, HEIGHT, BLOCK = 128, 80, 8
local EYE_HEIGHT, RANDOM_POINTS = 41, 12

local function open(number)
    local path = ("/usr/share/games/doom/freedoom%d.wad"):format(number)
    local file <close> = io.open(path)
    lu.skipIf(not file, "freedoom is not installed")
    return engine.wad.open(path)
end

local canvas = g.newCanvas(WIDTH, HEIGHT)

-- Shrinking averages the alpha of each block, in which one clear pixel still shows.
local function countUndrawn(world, x, y, z, yaw, pitch, roll)
    canvas:renderTo(function()
        g.clear(0, 0, 0, 0)
        g.setCamera({ position = { x, y, z }, yaw = yaw, pitch = pitch, roll = roll })
        world:draw()
    end)
    local blocks <close> = canvas:shrink(BLOCK)
    local undrawn = 0
    for row = 0, HEIGHT // BLOCK - 1 do
        for column = 0, WIDTH // BLOCK - 1 do
            local alpha = select(4, blocks:getPixel(column, row))
            undrawn = undrawn + math.floor((1 - alpha) * BLOCK * BLOCK + 0.5)
        end
    end
    return undrawn
end

local function randomPlace(world)
    local left, bottom, right, top = world:getBounds()
    while true do
        local x, y = left + math.random() * (right - left), bottom + math.random() * (top - bottom)
        local floor, ceiling = world:getHeightsAt(x, y, 16)
        if floor and ceiling - floor >= 56 then return x, y, floor + EYE_HEIGHT end
    end
end

local function checkLevel(wad, name)
    local world <close> = wad:loadLevel(name)
    local function check(most, ...)
        local pose = name .. " at " .. table.concat({ ... }, ", ")
        lu.assertTrue(countUndrawn(world, ...) <= most, pose)
    end
    local x, y, z, yaw, given = world:getStart()
    lu.assertTrue(given, name)
    for eighth = 0, 7 do
        check(0, x, y, z + EYE_HEIGHT, yaw + eighth * math.pi / 4)
        check(0, x, y, z + EYE_HEIGHT, yaw + eighth * math.pi / 4, eighth / 2.5 - 1.4, eighth)
    end
    for _ = 1, RANDOM_POINTS do
        x, y, z = randomPlace(world)
        check(2, x, y, z, math.random() * 2 * math.pi)
        check(2, x, y, z, math.random() * 2 * math.pi, math.random() * 2 - 1, math.random())
    end
end

local function checkEveryLevel(number, count)
    local wad <close> = open(number)
    lu.assertEquals(#wad:getLevels(), count)
    math.randomseed(number)
    for _, name in ipairs(wad:getLevels()) do
        checkLevel(wad, name)
    end
end

function tests.testPhaseOneDrawsEveryPixel() checkEveryLevel(1, 36) end

function tests.testPhaseTwoDrawsEveryPixel() checkEveryLevel(2, 32) end

function tests.testTheCountSeesAHole()
    local walls = { { 100, -200, 100, 200, color = "FFFFFF" } }
    local world = engine.world.new({ walls = walls, floorHeight = 0, ceilingHeight = 200 })
    lu.assertEquals(countUndrawn(world, 0, 0, 100, 0), 0)
    lu.assertEquals(countUndrawn(world, 0, 0, 200, 0), WIDTH * HEIGHT // 2)
end

function tests.testEveryKindOfThingHasItsSprite()
    local wad <close> = open(2)
    for number, kind in pairs(kinds) do
        for frame in (kind.sprite and (kind.frames or "A") or ""):gmatch(".") do
            lu.assertNotNil(wad:getSprite(kind.sprite, frame), ("type %d"):format(number))
        end
    end
end

function tests.testASteadyFrameAllocatesNothing()
    local wad <close> = open(2)
    local level = levels.new(wad:loadLevel("MAP12"), wad)
    local x, y, z = level.world:getStart()
    local camera = { position = { x, y, z + EYE_HEIGHT } }
    local player = { body = { x = x, y = y }, radius = 16, height = 56 }
    local function play()
        for frame = 1, 30 do
            level:update(1 / 30, player)
            camera.yaw = frame
            g.setCamera(camera)
            g.setLighting(levels.lighting)
            level:draw()
        end
        g.setLighting()
    end
    collectgarbage("stop")
    canvas:renderTo(play)
    local before = collectgarbage("count")
    canvas:renderTo(play)
    local after = collectgarbage("count")
    collectgarbage("restart")
    lu.assertEquals(after, before)
end

return tests
