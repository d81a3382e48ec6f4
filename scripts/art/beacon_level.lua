-- Builds the keep of Beacon: a court, with a forge to its west, a cistern to its east and a hall
-- to its north.
--     engine scripts/art/beacon_level.lua --headless --out maps/beacon
local map = require("art.brushes").newMap()

local LAMP, FIRE, LAVA = { 255, 176, 96 }, { 255, 150, 60 }, { 255, 84, 24 }
local TEAL, VIOLET, BLUE = { 90, 240, 220 }, { 220, 110, 255 }, { 96, 140, 255 }
local STONE = { "stone", top = "paving", bottom = "planks" }
local BASALT = { "basalt", top = "cobbles" }
local GLAZED = { "glazed", top = "cobbles", bottom = "stone" }
local MARBLE = { "ashlar", top = "chequer" }
local WALKWAY = { "frieze", top = "paving", bottom = "planks" }
local BOWL = { "brass", top = "coals" }
local UPPER = 192 -- the height of the bridges

local world = map:add("worldspawn", {
    message = "Beacon", _bounce = 1, _bouncecolorscale = 0.6, _dirt = 1, _dirtdepth = 80,
    _range = 0.56, _minlight = 50, _minlight_color = { 130, 140, 255 },
    _sunlight = 260, _sunlight_color = { 255, 160, 96 }, _sunlight_mangle = { 52, -23, 0 },
    _sunlight2 = 260, _sunlight2_color = { 120, 140, 255 },
})
local glowing = map:add("func_illusionary", { _minlight = 250, _dirt = -1 })
local hangings = map:add("func_illusionary")

local function light(x, y, z, color, brightness, reach, keys)
    keys = keys or {}
    keys.origin, keys._color, keys.light, keys._falloff = { x, y, z }, color, brightness, reach
    map:add("light", keys)
end

-- It hangs by a rod from `ceiling`.
local function lantern(x, y, z, ceiling, color)
    glowing:column(x, y, { 4, z - 9, 6, z + 7 }, color == TEAL and "lamp_teal" or "lamp")
    hangings:column(x, y, { 8, z + 7, 1, z + 14, 1, ceiling }, "brass")
    light(x, y, z - 14, color or LAMP, 260, 270)
end

local function pillar(x, y, bottom, top, skin)
    world:column(x, y, { 22, bottom, 22, bottom + 12, 16, bottom + 18 }, "plaster")
    world:column(x, y, { 14, bottom + 18, 14, top - 14 }, skin or "plaster")
    world:column(x, y, { 14, top - 14, 24, top }, "brass")
end

-- Five arches side by side from `first`, passed through along `axis`, whose line is at `at`.
local function arcade(axis, at, first, bottom, spring, top, skin)
    for bay = 0, 5 do
        local along = first + 160 * bay
        local outline = { along - 16, spring, along + 16, spring, along + 16, top, along - 16, top }
        world:prism(axis, at - 16, at + 16, outline, skin)
        pillar(axis == "x" and at or along, axis == "x" and along or at, bottom, spring)
        local arch = { middle = along + 80, radius = 64, spring = spring, top = top }
        if bay < 5 then world:arch(axis, at - 16, at + 16, arch, skin) end
    end
end

local function doorway(axis, from, to, middle, floor)
    local arch = { middle = middle, radius = 64, spring = floor + 72, top = floor + 144 }
    world:arch(axis, from, to, arch, "plaster")
end

-- A band round the inside of a room.
local function cornice(x1, y1, x2, y2, z, skin)
    world:box({ x1, y1, z, x2, y1 + 8, z + 32 }, skin)
    world:box({ x1, y2 - 8, z, x2, y2, z + 32 }, skin)
    world:box({ x1, y1 + 8, z, x1 + 8, y2 - 8, z + 32 }, skin)
    world:box({ x2 - 8, y1 + 8, z, x2, y2 - 8, z + 32 }, skin)
end

local function place(classname, ...)
    for _, origin in ipairs({ ... }) do
        map:add(classname, { origin = origin, angle = origin.angle or 270 })
    end
end

local function ambush(name, kind, ...)
    for index, origin in ipairs({ ... }) do
        map:add("info_ambush", { origin = origin, targetname = name, kind = kind, after = index })
    end
end

-- Lighting it turns on the lights, and springs the ambushes, that bear its name.
local function brazier(name, x, y, z, color)
    world:column(x, y, { 18, z, 8, z + 8, 8, z + 20, 24, z + 32 }, "brass")
    world:column(x, y, { 24, z + 32, 24, z + 36 }, BOWL)
    map:add("func_brazier", { origin = { x, y, z + 36 }, target = name, _color = color })
    map:add("trigger_relay", { targetname = name, target = "fires" })
    light(x, y, z + 84, color, 300, 480, { targetname = name, spawnflags = 1 })
end

world:rooms({
    { -448, -448, 0, 448, 448, 352, skin = STONE },
    { -480, -480, 352, 480, 480, 353, skin = STONE },
    { -480, -480, 353, 480, 480, 640, skin = "sky_dusk" },
    { -1600, -384, 0, -832, 384, 352, skin = BASALT },
    { -1408, -256, -20, -1024, 256, 0, skin = BASALT },
    { 832, -448, -144, 1632, 320, 128, skin = GLAZED },
    { 1392, -144, 128, 1552, 16, 192, skin = GLAZED },
    { 1392, -144, 192, 1552, 16, 224, skin = "sky_dusk" },
    { -384, 640, 0, 384, 1408, 512, skin = MARBLE },
    { -64, -704, 0, 64, -448, 144, skin = STONE },
    { -64, 448, 0, 64, 640, 144, skin = STONE },
    { -48, 448, UPPER, 48, 640, 304, skin = STONE },
    { -640, -64, 0, -448, 64, 144, skin = STONE },
    { -768, -64, 0, -640, 320, 144, skin = BASALT },
    { -832, 192, 0, -768, 320, 144, skin = BASALT },
    { 448, -64, 0, 640, 64, 144, skin = STONE },
    { 640, -448, -128, 768, 64, 144, skin = GLAZED },
    { 768, -448, -128, 832, -320, 16, skin = GLAZED },
})

local function buildCourt()
    map:add("info_player_start", { origin = { 0, -500, 24 }, angle = 90 })
    lantern(0, -600, 112, 144)
    doorway("y", -464, -440, 0, 0)
    doorway("y", 440, 464, 0, 0)
    cornice(-448, -448, 448, 448, 320, "frieze")
    for along = -416, 416, 104 do
        for _, edge in ipairs({ -472, 440 }) do
            world:box({ along - 28, edge, 352, along + 28, edge + 32, 388 }, "stone")
            world:box({ edge, along - 28, 352, edge + 32, along + 28, 388 }, "stone")
        end
    end
    for side = -1, 1, 2 do
        arcade("x", 336 * side, -400, 0, 112, UPPER, "stone")
        world:box({ 380 * side - 68, -448, UPPER, 380 * side + 68, 448, UPPER + 32 }, WALKWAY)
        doorway("x", 452 * side - 12, 452 * side + 12, 0, 0)
        lantern(396 * side, -240, 130, UPPER)
        lantern(396 * side, 240, 130, UPPER)
        lantern(560 * side, 0, 116, 144, side > 0 and TEAL or FIRE)
        for _, y in ipairs({ -424, 424 }) do
            lantern(104 * side, y, 126, 150)
            hangings:box({ 104 * side - 2, y - 24, 150, 104 * side + 2, y + 24, 154 }, "brass")
        end
        for _, y in ipairs({ -446, 444 }) do
            local x = 200 * side
            hangings:box({ x - 40, y, 128, x + 40, y + 2, 312 }, { "{banner", fit = { 64, 160 } })
        end
        for _, y in ipairs({ -240, 80, 400 }) do
            local x = 310 * side
            hangings:box({ x - 1, y - 64, 104, x + 1, y + 48, 224 }, { "{ivy", fit = { 128, 128 } })
        end
        world:box({ 44 * side - 4, 120, UPPER, 44 * side + 4, 448, UPPER + 14 }, "plaster")
        for _, y in ipairs({ -72, 72 }) do
            world:column(72 * side, y, { 9, UPPER, 6, UPPER + 12, 6, 320 }, "plaster")
        end
    end
    -- The tower stands in a pool.
    for step = 0, 7 do
        local function rim(radius, z, index)
            local x = ({ 8, 8, 3, -3, -8, -8, -3, 3 })[index % 8 + 1]
            local y = ({ -3, 3, 8, 8, 3, -3, -8, -8 })[index % 8 + 1]
            return { x * radius / 8, y * radius / 8, z }
        end
        local function section(i)
            return { rim(152, 0, i), rim(168, 0, i), rim(168, 16, i), rim(152, 16, i) }
        end
        world:loft(section(step), section(step + 1), "plaster")
    end
    world:column(0, 0, { 152, 0, 152, 10 }, "*water")
    world:column(0, 0, { 72, 0, 72, 32, 56, 48, 56, 128, 112, UPPER - 32 }, "stone")
    world:column(0, 0, { 120, UPPER - 32, 120, UPPER }, WALKWAY)
    world:column(0, 0, { 104, 320, 112, 332, 48, 372, 8, 440, 1, 490 }, "copper")
    world:box({ -48, 120, UPPER - 32, 48, 448, UPPER }, WALKWAY)
    for _, at in ipairs({ { 0, -135 }, { -120, 60 }, { 120, 60 } }) do
        light(at[1], at[2], 28, TEAL, 150, 200)
    end
    world:column(0, 0, { 24, UPPER, 14, UPPER + 12, 36, UPPER + 34 }, "brass")
    world:column(0, 0, { 36, UPPER + 34, 36, UPPER + 40 }, BOWL)
    map:add("func_brazier", { origin = { 0, 0, UPPER + 40 }, target = "end", _color = FIRE })
    light(0, 0, 284, FIRE, 250, 700, { targetname = "end", spawnflags = 1 })
    map:add("trigger_counter", {
        targetname = "fires", count = 3, target = "gate", message = "The gate to the tower is open",
    })
    map:add("func_door", {
        targetname = "gate", angle = -1, wait = -1, speed = 50, message = "Light three fires first",
    }):box({ -48, 464, UPPER, 48, 468, 304 }, "{gate")
    lantern(0, 550, 280, 304)
    place("monster_beetle", { 230, 300, 24 }, { -240, 340, 24 })
    ambush("gate", "monster_warden", { 0, 80, UPPER }, { 0, 300, UPPER }, { -220, 220, 0 })
    ambush("gate", "monster_beetle", { 0, 200, UPPER }, { 0, 380, UPPER }, { 200, 250, 0 })
end

local function buildForge()
    doorway("x", -840, -816, 256, 0)
    lantern(-704, 250, 116, 144, FIRE)
    cornice(-1600, -384, -832, 384, 192, "brass")
    world:box({ -1408, -256, -20, -1024, 256, -6 }, "*lava")
    world:box({ -1600, -128, 0, -1408, 128, 64 }, BASALT)
    world:prism("y", -48, 48, { -992, 0, -1136, 64, -1136, 44, -1024, -8, -992, -8 }, WALKWAY)
    world:box({ -1408, -48, 44, -1136, 48, 64 }, WALKWAY)
    world:column(-1216, 0, { 20, -20, 20, 24, 40, 44 }, "basalt")
    for side = -1, 1, 2 do
        world:prism("x", -1600, -1472, { 128 * side, 0, 288 * side, 0, 128 * side, 64 }, BASALT)
        world:prism("x", -1600, -832, { 384 * side, 224, 384 * side, 352, 224 * side, 352 }, BASALT)
        for x = -1376, -1056, 160 do
            pillar(x, 288 * side, 0, 312, "basalt")
            light(x, 150 * side, 30, LAVA, 260, 330)
        end
        local y = 84 * side
        world:box({ -1600, y - 20, 64, -1596, y + 20, 160 }, "*lava")
        world:box({ -1600, y - 28, 160, -1576, y + 28, 180 }, "brass")
        light(-1560, y, 110, LAVA, 170, 220)
        lantern(-900, 130 * side, 170, 352, BLUE)
    end
    for x = -1376, -1056, 160 do
        world:box({ x - 12, -300, 312, x + 12, 300, 352 }, "planks")
    end
    light(-1216, 0, 270, BLUE, 190, 560)
    light(-1440, 0, 150, LAMP, 150, 260)
    brazier("forge", -1510, 0, 64, { 255, 200, 90 })
    place("monster_beetle", { -704, 200, 24 }, { -940, -300, 24 }, { -1300, 340, 24 })
    place("monster_warden", { -1440, -70, 88, angle = 0 })
    ambush("forge", "monster_beetle", { -900, 250, 0 }, { -900, -250, 0 }, { -1200, 340, 0 },
        { -1200, -340, 0 }, { -920, 0, 0 })
    ambush("forge", "monster_warden", { -900, 100, 0 }, { -260, -200, 0 })
    place("item_ember", { -1550, 340, 24 }, { -1550, -340, 24 })
end

local function buildCistern()
    world:prism("x", 640, 768, { 64, 0, -64, 0, -320, -128, 64, -128 }, GLAZED)
    doorway("x", 816, 840, -384, -128)
    lantern(704, -384, 20, 144, TEAL)
    world:box({ 832, -448, -144, 1632, 320, -134 }, "*water")
    world:box({ 832, -448, -144, 928, -304, -128 }, WALKWAY)
    cornice(832, -448, 1632, 320, 32, "frieze")
    for _, y in ipairs({ -240, 112 }) do
        arcade("y", y, 832, -144, 16, 128, "glazed")
    end
    for x = 1072, 1392, 320 do
        lantern(x, -350, -20, 128, TEAL)
        lantern(x, 220, -20, 128, TEAL)
    end
    lantern(1000, -64, 0, 128)
    light(1000, -64, -70, LAMP, 170, 320)
    light(1230, -64, -60, BLUE, 150, 420)
    light(1472, -64, 150, { 190, 200, 255 }, 340, 520, { mangle = { 0, -90, 0 }, angle = 60 })
    world:column(1472, -64, { 112, -144, 112, -128, 80, -128, 80, -112 }, WALKWAY)
    brazier("cistern", 1472, -64, -112, TEAL)
    place("monster_beetle", { 704, -380, -104 }, { 1200, -350, -120 }, { 1100, 200, -120 },
        { 1550, 220, -120 })
    place("monster_warden", { 1300, -64, -120, angle = 180 })
    ambush("cistern", "monster_beetle", { 900, -64, -144 }, { 1000, 240, -144 },
        { 1050, -380, -144 }, { 1560, -380, -144 }, { 1560, 250, -144 })
    ambush("cistern", "monster_warden", { 920, 0, -144 }, { 260, -200, 0 })
    place("item_ember", { 880, 270, -120 }, { 1580, -400, -120 })
end

local function buildHall()
    doorway("y", 624, 648, 0, 0)
    lantern(0, 544, 116, 144, VIOLET)
    cornice(-384, 640, 384, 1408, 352, "frieze")
    world:box({ -48, 640, UPPER - 32, 48, 1280, UPPER }, WALKWAY)
    world:box({ -384, 1280, UPPER - 32, 256, 1408, UPPER }, WALKWAY)
    world:column(0, 980, { 40, 0, 40, 16, 24, 32, 24, 112, 104, UPPER - 32 }, "plaster")
    world:column(0, 980, { 112, UPPER - 32, 112, UPPER }, WALKWAY)
    map:add("func_plat", { speed = 110, _minlight = 90 })
        :box({ 256, 1280, 0, 384, 1408, UPPER }, { "brass", top = "lift" })
    lantern(320, 1344, 310, 440)
    light(320, 1344, 80, LAMP, 120, 240)
    for side = -1, 1, 2 do
        world:prism("y", 640, 1408, { 384 * side, 384, 384 * side, 512, 64 * side, 512 }, MARBLE)
        for index, y in ipairs({ 780, 980, 1180 }) do
            local x = 382 * side
            glowing:box({ x - 2, y - 48, 96, x + 2, y + 48, 320 }, { "{window", fit = { 96, 224 } })
            light(330 * side, y, 170, index == 2 and VIOLET or BLUE, 190, 360)
            if index < 3 then pillar(224 * side, y + 100, 0, 452, "ashlar") end
        end
        local x = 128 * side
        glowing:box({ x - 36, 1404, 208, x + 36, 1408, 344 }, { "{window", fit = { 96, 224 } })
        light(x, 1350, 270, VIOLET, 130, 280)
        lantern(x, 1330, 120, UPPER - 32)
    end
    lantern(0, 780, 320, 512)
    lantern(0, 1160, 320, 512)
    light(0, 800, 70, LAMP, 150, 340)
    brazier("hall", 0, 980, UPPER, VIOLET)
    place("monster_beetle", { -300, 1200, 24 }, { 300, 1000, 24 }, { -100, 1340, 24 })
    place("monster_warden", { -200, 1340, UPPER + 24 }, { 130, 1200, 24 })
    ambush("hall", "monster_beetle", { 0, 600, UPPER }, { -300, 1340, UPPER }, { 0, 520, UPPER },
        { 150, 1340, UPPER })
    ambush("hall", "monster_warden", { 0, 1340, UPPER })
    place("item_ember", { -340, 1350, UPPER + 24 }, { -340, 690, 24 })
end

buildCourt()
buildForge()
buildCistern()
buildHall()
assert(engine.filesystem.write(engine.filesystem.getOutput() .. "/keep.map", map:encode()))
engine.event.quit()
