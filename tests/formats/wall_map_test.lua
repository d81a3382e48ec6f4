local lu = require("luaunit")
local support = require("tests.support")
local walls = require("tests.support.walls")

local tests = {}

local function load(text)
    return engine.world.load(support.tempFile("map.txt", text))
end

local function texturedMap()
    local image = engine.graphics.newImage(4, 2):encode()
    local text = 'floor "a.png" 0.5\n1 0 0 9 0 "FF0000" "a.png"\n2 9 0 0 0 art/b.png\nsky "a.png"'
    return support.tempFolder({ ["map.txt"] = text, ["a.png"] = image, ["art/b.png"] = image })
        .. "/map.txt"
end

function tests.testEverySpellingReadsAlike()
    for _, text in ipairs({
        '7 0 0 10.5 -2 "FF00FF"\n8 1 2 3 4 "000000"',
        '\xEF\xBB\xBF7\t0\t0\t10.5\t-2\t"ff00ff"\r\n\r\n8 1 2 3 4 "000000"\r\n',
        '/* a\nmaze */ 7 0 0 /* end: */ 1.05e1 -2 "#FF00FF" // one\r# two\r8 1 2 3 4 000000\r',
        'Level 1\nid,x1,y1,x2,y2,colour\n7,0,0,10.5,-2,FF00FF\n,,,,,\n8; 1; 2; 3; 4; "000000";\n',
    }) do
        local world = load(text)
        lu.assertEquals(
            walls.of(world),
            { { 0, 0, 10.5, -2, 1, nil, 7 }, { 1, 2, 3, 4, 1, nil, 8 } }
        )
        lu.assertEquals(world:getWall(1).middle.color, { 1, 0, 1, 1 })
    end
end

function tests.testSettings()
    local world = load('START 1 2 3\nHeight 64\nceiling "0000FF"\n1 0 0 9 0 "FFFFFF"')
    local sector = world:getSector(1)
    lu.assertEquals({ world:getStart() }, { 1, 2, 0, 3, true })
    lu.assertEquals(
        { sector.ceilingHeight, sector.floor.kind, sector.ceiling.color },
        { 64, "absent", { 0, 0, 1, 1 } }
    )
end

function tests.testImagesAreBesideTheMap()
    local world = engine.world.load(texturedMap())
    local sector, wall = world:getSector(1), assert(world:getWall(1).middle)
    lu.assertEquals({ world:getTextureCount(), select(2, world:getTexture("art/b.png")) }, { 2, 2 })
    lu.assertEquals({ sector.floor.scale, sector.ceiling.kind }, { { 0.5, 0.5 }, "sky" })
    lu.assertEquals({ wall.texture, wall.color }, { 1, { 1, 0, 0, 1 } })
end

function tests.testDamageNamesItsLine()
    for line, cause in pairs({
        ['2 0 0 1 "FF0000"'] = "expected y2",
        ["2 0 0 1 1"] = "ends before the colour",
        ['2 0 0 1 1 "FF00"'] = "expected a colour",
        ['2 0 0 1 1 "FF0000'] = "not closed",
        ['2 0 0 1,5 1 "FF0000"'] = "expected a colour",
        ['2,0,,1,1,1,"FF0000"'] = "expected y1",
        ['2 0 nan 1 1 "FF0000"'] = "expected y1",
        ['2 0 1e10 1 1 "FF0000"'] = "beyond",
        ['2 0 0 1 1 "FF0000" 3 0 0'] = "line's end",
        ['2 0 0 1 1 "absent.png"'] = "absent.png",
        ["flor 404040"] = "start, height, floor",
        ["height 0"] = "above 0",
        ["/* open"] = "never closed",
    }) do
        local text = '1 0 0 1 1 "FFFFFF"\n' .. line .. '\n3 0 0 1 1 "FFFFFF"\n'
        local _, message = pcall(load, text)
        lu.assertStrContains(message, "map.txt:2: ")
        lu.assertStrContains(message, cause)
    end
    lu.assertErrorMsgContains("map.txt:1: ", load, 'x 0 0 1 1 "FFFFFF"\n2 0 0 1 1 "FFFFFF"')
    lu.assertErrorMsgContains("map.txt:1: ", load, '/* open\n2 0 0 1 1 "FFFFFF"')
    lu.assertErrorMsgContains("no walls", load, "")
end

-- The walls would take over 300 MB.
function tests.testTooManyWallsAreRefusedBeforeAnyIsKept()
    local limit, wall = 1 << 21, "1 0 0 9 0 FF0000\n"
    local function loadInLittleMemory(text)
        local source = "function engine.load(args) engine.world.load(args[1]) end"
        local script = support.tempFile("main.lua", source)
        local map = support.tempFile("map.txt", text)
        return support.run({ "--headless", "--memory-limit", "100", script, map })
    end
    support.fails(
        loadInLittleMemory("A title\nheight 9\n" .. wall:rep(limit + 1)),
        ("map.txt:%d: a world may have at most %d walls"):format(limit + 3, limit)
    )
    support.succeeds(loadInLittleMemory("1 0 0 9 0 #FF0000 /*\n" .. wall:rep(limit) .. "*/"))
end

function tests.testEveryAllocationMayFail()
    local path, crossed = texturedMap(), {}
    local description = {
        sectors = { { points = { 0, 0, 9, 0, 9, 9, 0, 9 } }, { points = { 5, 2, 15, 2, 15, 7 } } },
        walls = { { 1, 1, 1, 2, backSector = 1 } },
        textures = { brick = engine.graphics.newImage(2, 2) },
    }
    support.failEachAllocation(function()
        engine.world.load(path)
        engine.world.new(description):move(2, 3, 10, 0, 0.1, nil, nil, nil, crossed)
    end)
end

function tests.testSettingsWithAColonOrEqualsSignAreNoTitle()
    for _, mark in ipairs({ ": ", "=", " = " }) do
        local world = load(("Height%s200\nfloor%s#FF0000\n1 0 0 9 0 #00FF00"):format(mark, mark))
        lu.assertEquals({ world:getSectorHeights(1) }, { 0, 200 })
        lu.assertEquals(world:getSector(1).floor.color, { 1, 0, 0, 1 })
        lu.assertEquals(world:getWall(1).middle.color, { 0, 1, 0, 1 })
    end
end

function tests.testAStartThatFacesWestHasAYawOfPi()
    lu.assertEquals(select(4, load("1 0 9 0 0 FF0000"):getStart()), math.pi)
end

return tests
