-- Levels as text.
local lu = require("luaunit")
local builder = require("tests.support.wad_builder")
local support = require("tests.support")

local tests = {}

local ROOM = support.read("tests/fuzz/seeds/udmf/room.udmf")

local function save(text)
    local lumps = builder.join(builder.base(), builder.udmf("ROOM", text))
    return support.tempFile("text.wad", builder.pack(lumps, "IWAD"))
end

local function describe(text)
    local world = engine.world.load(save(text))
    return { world:getData(), world:getSector(1), world:getWall(1), world:getWall(2) }
end

function tests.testFieldsAndDefaults()
    local data, sector, first, second = table.unpack(describe(ROOM))
    lu.assertEquals({ data.name, data.namespace }, { "ROOM", "zdoom" })
    lu.assertEquals({ data.things[1].x, data.things[1].flags }, { 64.5, 2 })
    lu.assertEquals(data.things[2], {
        x = 16,
        y = 32,
        height = 8,
        yaw = 0,
        type = 2035,
        flags = 16,
        tag = 5,
        fields = { comment = 'a "barrel"' },
    })
    lu.assertEquals(data.lines[2].arguments, { 7, 16, 0, 0, 0 })
    lu.assertEquals(data.lines[2].fields, { playeruse = true })
    lu.assertEquals({ data.lines[1].flags, data.lines[3].tag, data.lines[4].tag }, { 17, 0, 9 })
    lu.assertEquals(data.sectors, { { special = 0, tag = 7, fields = { user_depth = 2.5 } } })
    lu.assertEquals({ sector.floorHeight, sector.ceilingHeight }, { -8, 120 })
    lu.assertEquals(sector.ceiling.kind, "sky")
    lu.assertAlmostEquals(sector.light, 160 / 255, 1e-6)
    lu.assertEquals({ sector.floor.offset, sector.floor.scale }, { { 8, 0 }, { 2, 1 } })
    lu.assertTrue(first.lowerUnpegged)
    lu.assertEquals({ second[1], second.middle.texture }, { 128.25, data.textures.STEP })
    lu.assertEquals({ second.middle.offset, second.middle.scale }, { { 3.5, -2 }, { 2, 1 } })
end

function tests.testLayoutDoesNotMatter()
    local expected = describe(ROOM)
    for _, text in ipairs({
        "\xEF\xBB\xBF" .. ROOM:gsub("\n", "\r\n"),
        ROOM:gsub("\n", "\r") .. "\0",
        (ROOM:gsub(" ?([{}=;]) ?", "%1")),
        (ROOM:gsub("[%w_]+ [={]", string.upper):gsub("true", "TRUE")),
    }) do
        lu.assertEquals(describe(text), expected)
    end
end

function tests.testErrorsNameTheLine()
    for _, case in ipairs({
        { "v2 = 3;", "v2 = 4;", "11: linedef 2: vertex 4 is out of range" },
        { "sector = 0; t", "sector = -1; t", "13: sidedef 0: sector -1 is out of range" },
        { "v1 = 3; ", "", "12: linedef 3 has no v1" },
        { "v1 = 3;", "v1 = 2.5;", "12: linedef 3: v1 must be a whole number" },
        { "x = 0; y = 128", "x = 1e300; y = 128", "6: vertex 1: x must be a number from" },
        { "x = 0; y = 128", "x = nan; y = 128", "6: vertex 1: x must be a number" },
        { '"step";', '"step"', "17: expected ';' after the value of texturemiddle" },
        { "blocking = true", "blocking = 1", "9: linedef 0: blocking must be true or false" },
        { "grid = 8; }", "grid = 8;", "25: expected a key or '}'" },
    }) do
        local path = save((ROOM:gsub(case[1], case[2])))
        lu.assertErrorMsgContains(path .. ": ROOM: TEXTMAP:" .. case[3], engine.world.load, path)
    end
end

function tests.testTheTextMayBeAFileOfItsOwn()
    local base = support.tempFile("base.wad", builder.pack(builder.base(), "IWAD"))
    local world = engine.wad.open(support.tempFile("room.udmf", ROOM), base):loadLevel("MAP01")
    lu.assertEquals(world:getData().lines, describe(ROOM)[1].lines)
    local broken = support.tempFile("room.udmf", "\nvertex { x = 1; }")
    lu.assertErrorMsgContains("room.udmf:2: vertex 0 has no y", engine.world.load, broken)
end

function tests.testEachAllocationMayFail()
    local path = save(ROOM)
    support.failEachAllocation(function() engine.world.load(path) end)
end

function tests.testPaddingIsSkippedAndOtherWaysToBlockCount()
    lu.assertEquals(describe(ROOM .. "\0\0\0"), describe(ROOM))
    for _, key in ipairs({ "blockplayers", "blockeverything" }) do
        local text = ROOM .. ("linedef { v1=0; v2=2; sidefront=0; %s=true; }"):format(key)
        local lines = describe(text)[1].lines
        lu.assertEquals(lines[#lines].flags, 1)
    end
end

return tests
