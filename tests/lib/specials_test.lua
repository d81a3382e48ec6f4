-- Boom's and Hexen's line specials, and the warning about those that are not done.
local lu = require("luaunit")
local builder = require("tests.support.wad_builder")
local levels = require("lib.level")
local support = require("tests.support")

local tests = {}

local USE, REPEAT = 0x400, 0x200

-- Three rooms. The line into the middle one, which has tag 1, gets the special. With arguments,
-- the level is in Hexen's format.
local function save(special, arguments)
    local level, between = builder.corridor({
        { floor = -16 }, { floor = 0, ceiling = 64, tag = 1 }, { floor = 40, ceiling = 100 },
    })
    between[1].special, between[1].tag = special, 1
    local lumps = builder.binary("MAP01", level)
    if arguments then
        lumps[2][2] = string.pack("<HhhhhHHc6", 0, 64, 64, 0, 0, 1, 0x107, "")
            .. string.pack("<HhhhhHHc6", 5, 300, 64, 8, 90, 14, 0x107, "")
        lumps[3][2] = lumps[3][2]:gsub(("."):rep(14), function(record)
            local ends, flags, own, _, sides = string.unpack("<c4HHHc4", record)
            local bytes = string.char(table.unpack(arguments))
            return string.pack("<c4HBc5c4", ends, flags | USE | REPEAT, own, bytes, sides)
        end)
        lumps[#lumps + 1] = { "BEHAVIOR", "ACS\0" }
    end
    return support.tempFile("a.wad", builder.pack(builder.join(builder.base(), lumps), "IWAD"))
end

local function start(special, arguments)
    local wad = engine.wad.open(save(special, arguments))
    local level = levels.new(wad:loadLevel(), wad)
    local player = { body = { x = 64, y = 64, yaw = 0.25 }, radius = 16, height = 56 }
    return level, function(seconds)
        for _ = 1, seconds * 35 do
            level:update(1 / 35, player)
        end
        return { level.world:getSectorHeights(2) }
    end
end

local function check(special, arguments, ...)
    local level, play = start(special, arguments)
    lu.assertTrue(level:use(100, 64, 0), special)
    lu.assertEquals(level.unsupported, {})
    for _, step in ipairs({ ... }) do
        lu.assertAlmostEquals(play(step[1]), { step[2], step[3] }, 0.01, special)
    end
end

function tests.testBoomsGeneralizedSpecials()
    check(0x3C00 | 0x100 | 7, nil, { 3, 0, 96 }, { 4, 0, 0 }) -- a door, by hand
    check(0x3C00 | 0x60 | 3, nil, { 9, 0, 0 }) -- it closes
    check(0x3800 | 0x20 | 3, nil, { 9, 0, 96 }) -- a locked one opens and stays
    check(0x3400 | 0x40 | 3, nil, { 2, -16, 64 }, { 2, 0, 64 }) -- a lift
    check(0x6000 | 0x140 | 3, nil, { 1, 35, 64 }, { 1, 40, 64 }) -- a floor up to the next
    check(0x6000 | 0x300 | 3, nil, { 1, -24, 64 }) -- down by 24
    check(0x6000 | 0x2C0 | 3, nil, { 1, 8, 64 }) -- up by its texture
    check(0x4000 | 0x40 | 0x18 | 3, nil, { 1, 0, 128 }) -- a ceiling to the highest
    check(0x3000 | 0x180 | 0x18 | 3, nil, { 1, 16, 64 }) -- stairs
end

function tests.testBoomsOtherSpecials()
    check(229, nil, { 1, 40, 104 })
    check(221, nil, { 1, -16, 64 })
    check(184, nil, { 1, 0, 29 })
end

function tests.testACrusherStopsAndGoesOn()
    local level, play = start(184)
    level:use(100, 64, 0)
    local held = play(1)
    level.data.lines[2].special = 188
    level:use(100, 64, 0)
    lu.assertEquals(play(1), held)
    level.data.lines[2].special = 184
    level:use(100, 64, 0)
    lu.assertNotEquals(play(1), held)
end

function tests.testHexensFormatAndTheGenericSpecials()
    check(12, { 0, 16, 35 }, { 1, 0, 96 }, { 2, 0, 0 })
    check(23, { 1, 8, 20 }, { 1, 20, 64 })
    check(62, { 1, 32, 70 }, { 1, -8, 64 }, { 2, 0, 64 })
    check(200, { 1, 16, 0, 3, 8 }, { 1, 40, 64 })
    check(201, { 1, 16, 10, 0, 0 }, { 1, 0, 54 })
    check(202, { 1, 16, 1 }, { 9, 0, 96 })
    check(203, { 1, 16, 16, 1 }, { 1, -16, 64 }, { 2, 0, 64 })
end

function tests.testATeleporterWithNoFogMayKeepTheYaw()
    for angle, yaw in pairs({ [0] = 0.25, math.pi / 2 }) do
        local level, play = start(71, { 5, angle })
        local place
        level.onTeleport = function(...) place = { ... } end
        play(1)
        level:use(100, 64, 0)
        lu.assertEquals(place, { 300, 64, yaw })
    end
end

function tests.testOneWarningListsWhatIsNotDone()
    local result = support.run({ "--headless", "--frames", "2", save(80, { 1 }) })
    lu.assertEquals(result.stderr, "warning: MAP01: not supported: line specials 80\n")
end

return tests
