-- WAD directories, pictures and binary levels, from small files that the tests write.
local lu = require("luaunit")
local builder = require("tests.support.wad_builder")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local function save(signature, ...)
    return support.tempFile("test.wad", builder.pack(builder.join(...), signature))
end

local basePath = save("IWAD", builder.base())
local function patched(...) return engine.wad.open(basePath, save("PWAD", ...)) end
local function load(level) return patched(builder.binary("MAP01", level)):loadLevel() end
local function twoRooms() return builder.corridor({ {}, { floor = 16, ceiling = 96 } }) end

-- The palette index of a pixel, or false where it is clear.
local function indexAt(image, x, y)
    local red, _, _, alpha = image:getPixel(x, y)
    return alpha > 0 and math.floor(red * 255 + 0.5)
end

local function indexOf(world, surface) return indexAt(world:getTexture(surface.texture), 0, 0) end

function tests.testTooManyWallsNameTheLevel()
    local lumps = builder.binary("MAP01", (twoRooms()))
    local twoSidedLine = lumps[3][2]:sub(15, 28)
    lumps[3][2] = twoSidedLine:rep((1 << 20) + 1)
    local wad = patched(lumps)
    local message = "test.wad: MAP01: a world may have at most 2097152 walls"
    lu.assertErrorMsgContains(message, wad.loadLevel, wad)
end

function tests.testSidesBecomeWallsThatFaceTheirSector()
    local level, between = twoRooms()
    between[1].special, between[1].tag, between[1].flags = 88, 65535, 4 | 1 | 8
    level.sides[between[1].front + 1].x, level.sides[between[1].front + 1].y = 5, -7
    local world = load(level)
    local line = world:getData().lines[2]
    lu.assertEquals({ line.special, line.tag, line.flags }, { 88, 65535, 13 })
    lu.assertEquals({ world:getWallLine(line.front) }, { 128, 0, 128, 128, 1, 2, 2 })
    lu.assertEquals({ world:getWallLine(line.back) }, { 128, 128, 128, 0, 2, 1, 2 })
    local wall = world:getWall(line.front)
    lu.assertEquals({ wall.twin, wall.blocking }, { line.back, true })
    lu.assertEquals({ wall.upperUnpegged, wall.lowerUnpegged }, { true, false })
    lu.assertEquals({ wall.lower.offset, wall.middle.kind }, { { 5, -7 }, "absent" })
    lu.assertEquals({ world:getSectorHeights(2) }, { 16, 96 })
end

function tests.testTheLastStartIsThePlayers()
    local level = twoRooms()
    level.things[2] = { x = 200, y = 30, angle = 90, type = 1, flags = 12 }
    local path = save("IWAD", builder.base(), builder.binary("E2M3", level))
    local world = engine.world.load(path, "e2m3")
    lu.assertEquals({ world:getStart() }, { 200, 30, 16, math.pi / 2, true })
    local thing = { x = 200, y = 30, height = 0, yaw = math.pi / 2, type = 1, flags = 12, tag = 0 }
    lu.assertEquals(world:getData().things[2], thing)
    lu.assertEquals(engine.world.load(path):getData().name, "E2M3")
    lu.assertErrorMsgContains("MAP07 (the first is E2M3)", engine.world.load, path, "MAP07")
end

function tests.testIndicesAreUnsigned()
    local level = twoRooms()
    for i = #level.vertices + 1, 40001 do
        level.vertices[i] = { -32768, 0 }
    end
    level.lines[1][1] = 40000
    lu.assertEquals(select(3, load(level):getWallLine(1)), -32768)
end

function tests.testAPatchReplacesLevelsFlatsAndTheTextureTable()
    local first, second = builder.binary("MAP01", twoRooms()), builder.binary("MAP02", twoRooms())
    local base = save("IWAD", builder.base(), first, second)
    local patch = save("PWAD", builder.binary("MAP02", builder.corridor({ {} })), {
        { "TEXTURE1", builder.textures({ { "wall", 8, 8, { { 0, 0, 1 } } } }) },
        { "FF_START" },
        { "WALL", builder.flat(98) },
        { "floor", builder.flat(99) },
        { "FF_END" },
    })
    for _, wad in ipairs({ engine.wad.open(base, patch), engine.wad.open(patch, base) }) do
        lu.assertEquals(wad:getLevels(), { "MAP01", "MAP02" })
        lu.assertEquals(wad:loadLevel():getSectorCount(), 1)
        lu.assertEquals(wad:getNames("textures"), { "WALL" })
        lu.assertEquals(wad:getNames("flats"), { "FLOOR", "CEIL", "WALL" })
        lu.assertEquals(indexAt(wad:getTexture("Wall"), 0, 0), 20)
        lu.assertEquals(indexAt(wad:getFlat("WALL"), 0, 0), 98)
        lu.assertEquals(indexAt(wad:getFlat("FLOOR"), 63, 63), 99)
        lu.assertEquals(indexAt(wad:getFlat("CEIL"), 0, 0), 70)
        lu.assertNil(wad:getTexture("STEP"))
    end
end

function tests.testPatchesAreLayeredWhereDoomPutsThem()
    local wad = patched({
        { "RAMP", builder.solidPatch(4, 4, function(x, y) return 100 + x + 10 * y end) },
        { "HOLES", builder.patch(3, { { { 0, "\1" }, { 2, "\2" } } }) },
        { "PNAMES", builder.patchNames({ "ramp", "HOLES" }) },
        { "TEXTURE1", builder.textures({ { "BOTH", 4, 3, { { -1, -2, 0 }, { 1, 0, 1 } } } }) },
    })
    local image, seen = wad:getTexture("BOTH"), {}
    for i = 0, 11 do
        seen[i + 1] = indexAt(image, i % 4, i // 4)
    end
    lu.assertEquals(seen, { 101, 1, 103, false, 111, 112, 113, false, 121, 2, 123, false })
end

function tests.testAPostNotBelowTheLastIsRelativeToIt()
    local tall = builder.patch(600, { { { 254, "\1" }, { 254, "\2" }, { 10, "\3" } } }, -3, 7)
    local image, x, y = patched({ { "TALL", tall } }):getPatch("TALL")
    lu.assertEquals({ x, y }, { -3, 7 })
    local seen = { indexAt(image, 0, 254), indexAt(image, 0, 508), indexAt(image, 0, 518) }
    lu.assertEquals(seen, { 1, 2, 3 })
end

function tests.testSpritesTurnAndMirror()
    local function picture(index)
        return builder.solidPatch(4, 2, function(x) return index + x end, 1, 2)
    end
    local wad = patched({
        { "SS_START" },
        { "TESTA1D1", picture(10) },
        { "TESTA2A8", picture(20) },
        { "TESTA3A7", picture(30) },
        { "TESTA4A6", picture(40) },
        { "TESTA5", picture(50) },
        { "TESTB0", picture(60) },
        { "SS_END" },
    })
    local corners, anchors = {}, {}
    for i, view in ipairs(wad:getSprite("test")) do
        corners[i], anchors[i] = indexAt(view.image, 0, 0), view.anchorX
    end
    lu.assertEquals(corners, { 33, 43, 50, 40, 30, 20, 10, 23 })
    lu.assertEquals(anchors, { 3, 3, 1, 1, 1, 1, 1, 3 })
    lu.assertEquals(indexAt(wad:getSprite("TEST", "D")[7].image, 0, 0), 13)
    local still = wad:getSprite("TEST", "b")
    lu.assertIs(still[1], still[8])
    lu.assertNil(wad:getSprite("TEST", "C"))
end

function tests.testPicturesMayBePngFiles()
    local image = g.newImage(3, 5)
    image:setPixel(2, 4, 0.2, 0, 0, 1)
    local wad = patched({
        { "TX_START" },
        { "STEP", image:encode() },
        { "TX_END" },
        { "WALL", image:encode() },
    })
    lu.assertEquals({ wad:getTexture("STEP"):getDimensions() }, { 3, 5 })
    lu.assertEquals(indexAt(wad:getTexture("WALL"), 2, 4), 51)
end

function tests.testAMissingTextureIsAPlaceholderReportedOnce()
    local level = twoRooms()
    level.sides[1].middle, level.sides[4].middle = "GONE", "GONE"
    level.sectors[1].floorFlat = "LOST"
    local path = save("IWAD", builder.base(), builder.binary("MAP01", level))
    local result = support.runScript([[function engine.load(args)
        local world = engine.world.load(args[1])
        print(table.concat(world:getData().missing, ","))
        print(world:getTexture(world:getWall(1).middle.texture):getPixel(16, 0))
    end]], path)
    lu.assertEquals(support.succeeds(result), "GONE,LOST\n1.0\t0.0\t1.0\t1.0\n")
    lu.assertEquals(result.stderr, "warning: " .. path .. ": MAP01: missing textures: GONE LOST\n")
end

function tests.testTheSkyHasDoomsColumns()
    local level = builder.corridor({ { ceilingFlat = "F_SKY1", ceiling = 42 } })
    local world = patched(builder.binary("MAP01", level), {
        { "SKY1", builder.solidPatch(256, 128, function(x, y) return y < 50 and 0 or x end) },
        { "TEXTURE1", builder.textures({ { "SKY1", 256, 128, { { 0, 0, 4 } } } }) },
        { "TX_START" },
        { "WALL", builder.solidPatch(1, 1, 0) },
        { "TX_END" },
    }):loadLevel()
    local canvas = g.newCanvas(641, 400)
    canvas:renderTo(function()
        g.setCamera({ position = { 64, 64, 41 }, yaw = 70.5 / 1024 * 2 * math.pi })
        world:draw()
    end)
    lu.assertEquals({ indexAt(canvas, 320, 104), indexAt(canvas, 320, 98) }, { 70, 0 })
end

function tests.testSloppyLevelsLoad()
    local level, between = twoRooms()
    local step = level.sides[between[1].front + 1]
    step.upper, step.lower = "-", ""
    level.lines[1].flags = 4 -- two-sided, with no back
    between[1].flags = 0 -- the reverse
    level.sectors[1].light, level.sectors[2].ceiling = 256, -40
    table.insert(level.lines, { 0, 0, flags = 1, front = 0 }) -- no length
    table.insert(level.lines, { 0, 3, flags = 1 }) -- no sides
    table.insert(level.lines, { 1, 0, flags = 1, back = 0 }) -- a back alone, and a duplicate
    table.insert(level.sides, { sector = 0xFFFF }) -- unused
    local world = load(level)
    local lines = world:getData().lines
    lu.assertEquals(world:getSectorLight(1), 1)
    lu.assertNil(world:getWall(1).backSector)
    local wall = world:getWall(lines[2].front)
    lu.assertEquals(wall.backSector, 2)
    lu.assertEquals({ indexOf(world, wall.upper), indexOf(world, wall.lower) }, { 70, 60 })
    lu.assertEquals({ lines[8].front, lines[9].front, lines[10].front }, {})
    lu.assertEquals({ world:getWallLine(lines[10].back) }, { 0, 128, 0, 0, 1, nil, 10 })
end

local function assertRefused(message, ...)
    local path = save("IWAD", builder.base(), ...)
    lu.assertErrorMsgContains(path .. ": " .. message, engine.world.load, path, "MAP01")
end

function tests.testErrorsNameTheLumpAndRecord()
    local function broken(list, index, field, value)
        local level = twoRooms()
        level[list][index][field] = value
        return builder.binary("MAP01", level)
    end
    assertRefused("MAP01: LINEDEFS record 2: vertex 6 is out", broken("lines", 3, 2, 6))
    assertRefused("MAP01: LINEDEFS record 0: sidedef 99 is out", broken("lines", 1, "back", 99))
    assertRefused("MAP01: SIDEDEFS record 1: sector 2 is out", broken("sides", 2, "sector", 2))
    local good, short = builder.binary("MAP01", twoRooms()), builder.binary("MAP01", twoRooms())
    short[6][2] = short[6][2]:sub(1, 30)
    assertRefused("MAP01: SECTORS record 1: cut short", short)
    assertRefused("MAP01: the level has no SECTORS lump", { table.unpack(good, 1, 5) })
    assertRefused("MAP01: LINEDEFS record", good, { { "BEHAVIOR", "ACS\0" } })
    local patch = builder.solidPatch(8, 8, 1):sub(1, -2)
    assertRefused("lump WALL: column 7 runs past", good, { { "WALL", patch } })
    assertRefused("lump FLOOR: cut short", good, { { "F_START" }, { "FLOOR", "abc" }, { "F_END" } })
    assertRefused("lump PLAYPAL: cut short", good, { { "PLAYPAL", "abc" } })
    local function table1(...) return { { "TEXTURE1", builder.textures({ { "WALL", ... } }) } } end
    assertRefused("texture WALL: patch 0: PNAMES record 5", good, table1(8, 8, { { 0, 0, 5 } }))
    assertRefused("texture WALL: its size is 5000x8", good, table1(5000, 8, {}))
    local cut = builder.textures({ { "WALL", 8, 8, {} } }):sub(1, -2)
    assertRefused("lump TEXTURE1: record 0 runs past", good, { { "TEXTURE1", cut } })
    local layers = {}
    for i = 1, 1000 do
        layers[i] = { 0, 0, 0 }
    end
    local path = save("IWAD", builder.base(), good, table1(8, 8, layers))
    lu.assertErrorMsgContains("overlap too often", engine.world.load, path)
end

function tests.testDamagedDirectoriesAreRefused()
    local bytes = builder.pack({ { "DATA", "abcd" } })
    local function check(message, damaged)
        lu.assertErrorMsgContains(message, engine.wad.open, support.tempFile("bad.wad", damaged))
    end
    check("bad.wad: not a WAD", "")
    check("the header is cut short", bytes:sub(1, 11))
    check("the directory of 1 lumps at byte 16", bytes:sub(1, -2))
    check("lump DATA: directory record 0", bytes:sub(1, 16) .. ("\255"):rep(4) .. bytes:sub(21))
    lu.assertErrorMsgContains("there are no levels", engine.world.load, basePath)
end

function tests.testWhatWasMadeOutlivesTheWad()
    local wad = patched(builder.binary("MAP01", twoRooms()))
    local world = wad:loadLevel()
    wad:release()
    lu.assertEquals(indexAt(world:getTexture("STEP"), 0, 0), 20)
    lu.assertErrorMsgContains("released", wad.getLevels, wad)
end

function tests.testEachAllocationMayFail()
    local sprite = { { "S_START" }, { "TESTA0", builder.solidPatch(2, 2, 1) }, { "S_END" } }
    local path = save("IWAD", builder.base(), builder.binary("MAP01", twoRooms()), sprite)
    support.failEachAllocation(function()
        local wad = engine.wad.open(path)
        wad:loadLevel()
        wad:getSprite("TEST")
        wad:getLevels()
    end)
end

function tests.testAPatchAboveItsTextureLosesItsEnd()
    local wad = patched({
        { "RAMP", builder.solidPatch(1, 4, function(_, y) return 100 + y end) },
        { "PLAIN", builder.solidPatch(1, 4, 9) },
        { "PNAMES", builder.patchNames({ "RAMP", "PLAIN" }) },
        { "TEXTURE1", builder.textures({ { "BOTH", 1, 4, { { 0, 0, 1 }, { 0, -2, 0 } } } }) },
    })
    local image = wad:getTexture("BOTH")
    for y, index in ipairs({ 100, 101, 9, 9 }) do
        lu.assertEquals(indexAt(image, 0, y - 1), index)
    end
end

function tests.testAnyNameThatStartsWithADashIsNoTexture()
    local level, between = twoRooms()
    level.sides[between[1].front + 1].middle = "-ARTAN3"
    local world = load(level)
    lu.assertEquals(world:getWall(world:getData().lines[2].front).middle.kind, "absent")
end

function tests.testTheWorkOfALevelsTexturesIsLimited()
    local rooms, textures, layers = {}, {}, {}
    for i = 1, 30 do
        layers[i] = { 0, 0, 0 }
    end
    for i = 1, 12 do
        rooms[i], textures[i] = { floorFlat = "T" .. i }, { "T" .. i, 1, 1, layers }
    end
    local wad = patched(builder.binary("MAP01", (builder.corridor(rooms))), {
        { "LARGE", g.newImage(1024, 1024):encode() },
        { "PNAMES", builder.patchNames({ "LARGE" }) },
        { "TEXTURE1", builder.textures(textures) },
    })
    lu.assertErrorMsgContains("textures may take at most 268435456 pixels", wad.loadLevel, wad)
end

function tests.testAThingInHexensFormatKeepsItsSpecial()
    local lumps = builder.binary("MAP01", (builder.corridor({ { floor = 0 } })))
    lumps[2][2] = string.pack("<HhhhhHHc6", 5, 64, 64, 0, 0, 9, 0x117, "\80\1\0\3")
    lumps[3][2] = lumps[3][2]:gsub(("."):rep(14), function(record)
        return record:sub(1, 6) .. ("\0"):rep(6) .. record:sub(11)
    end)
    lumps[#lumps + 1] = { "BEHAVIOR", "ACS\0" }
    local bytes = builder.pack(builder.join(builder.base(), lumps), "IWAD")
    lu.assertEquals(engine.world.load(support.tempFile("a.wad", bytes)):getData().things[1].fields,
        { special = 80, arg0 = 1, arg2 = 3, dormant = true })
end

return tests
