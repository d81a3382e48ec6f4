-- Quake's .map files, and their textures.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local quake = require("tests.support.quake_files")
local support = require("tests.support")
local box, entity = quake.box, quake.entity
local g = engine.graphics

local UNBAKED = { bake = false }
local START = entity("info_player_start", { origin = "0 0 24", angle = 180 })

local function write(text, files)
    files = files or {}
    files["game/maps/a.map"], files["game/gfx/palette.lmp"] = text, quake.PALETTE
    return support.tempFolder(files) .. "/game/maps/a.map"
end

local function load(text, files)
    warn("@off")
    local _ <close> = setmetatable({}, { __close = function() warn("@on") end })
    return engine.world.load(write(text, files))
end

local function world(fields, ...) return entity("worldspawn", fields) .. table.concat({ ... }) end

-- Opens it as a user would, and gives what was warned of.
local function warnings(text, files)
    local result =
        support.run({ "--headless", "--frames", "1", "--size", "32x32", write(text, files) })
    support.succeeds(result)
    return result.stderr
end

-- From above, a pixel a unit, with the origin at the top left: pixel x, y shows the point x, -y.
local function plan(level)
    return pictures.draw(32, 32, function()
        g.clear(0, 0, 1)
        g.setCamera({ position = { 16, -16, 16 }, yaw = math.pi / 2, pitch = -math.pi / 2 })
        level:draw()
    end)
end

local function indexAt(image, x, y)
    local red, green, blue = image:getPixel(x, y)
    return blue < 0.5 and math.floor(red / (red + green) * 255 + 0.5) or nil
end

local function floorOf(look) return box(-64, -64, -8, 64, 64, 0, look) end

-- Four blocks: 20 and 80 above 140 and 200.
local function quarters(x, y) return 20 + x // 8 * 60 + y // 8 * 120 end
local WAD = { ["game/maps/a.wad"] = quake.wad(2, { quake.miptex("Four", quarters) }) }

local function quartersOf(look)
    local image = plan(load(world({ floorOf(look), wad = "a.wad" }), WAD))
    return { indexAt(image, 4, 4), indexAt(image, 12, 4), indexAt(image, 4, 12) }
end

TestMap = {}

function TestMap.testEntitiesHaveAllTheirKeys()
    local level =
        load("// Game: Quake\n" .. world({ floorOf(), message = 'a \\"b\\" c', path = "C:\\" },
        START, entity("func_door", { box(0, 0, 0, 8, 16, 24), speed = 50 })))
    local list = level:getData().entities
    lu.assertEquals(list[1].keys, { classname = "worldspawn", message = 'a \\"b\\" c',
        path = "C:\\" })
    lu.assertEquals({ list[1].line, list[2].line, list[2].z, list[2].part }, { 2, 15, 24 })
    lu.assertEquals({ level:getPartBounds(list[3].part) }, { 0, 0, 0, 8, 16, 24 })
    lu.assertEquals({ level:getStart() }, { 0, 0, 0, math.pi, true })
    lu.assertErrorMsgContains("a 3D level has no sectors", level.getSector, level, 1)
end

function TestMap.testAWallMapMayHaveTheSameExtension()
    local path = support.tempFile("walls.map", '1 0 0 99 0 "FF0000"\n')
    lu.assertEquals(engine.world.load(path):getWallCount(), 1)
end

function TestMap.testTextureAxesOfEachFlavour()
    for look, expected in pairs({
        ["four 0 0 0 1 1"] = { 20, 80, 140 },
        ["FOUR 8 0 0 0 0 0 0 0"] = { 80, 20, 200 },
        ['"four" 0 0 0 2 -1'] = { 140, 140, 20 },
        ["four 0 0 90 1 1"] = { 80, 200, 20 },
        ["four [ 0 -1 0 0 ] [ 1 0 0 8 ] 45 1 1"] = { 140, 20, 200 },
        ["four [1 0 0 0] [0 -1 0 0] 0 1e0 2 0 0 0"] = { 20, 80, 20 },
    }) do
        lu.assertAlmostEquals(quartersOf(look), expected, 2, look)
    end
end

function TestMap.testQuake3BrushesAndPatches()
    local sides = floorOf("x"):gsub("x 0 0 0 1 1", "( ( 0 0.0625 0 ) ( -0.0625 0 0 ) ) four 0 0 0")
    local patch = "{\npatchDef2\n{\nfour\n( 3 3 0 0 0 )\n( ( ( 0 0 0 0 0 ) ) )\n}\n}\n"
    local text = world({ "{\nbrushDef\n" .. sides .. "}\n", patch, wad = "a.wad" })
    local image = plan(load(text, WAD))
    lu.assertAlmostEquals({ indexAt(image, 4, 4), indexAt(image, 12, 4) }, { 20, 80 }, 2)
    lu.assertStrContains(warnings(text, WAD), "a.map:15: a curved patch is skipped")
end

function TestMap.testTexturesFromWadsAndFolders()
    local image = g.newImage(4, 4)
    image:mapPixel(function() return 0, 1, 0, 1 end)
    local png, names = image:encode("png"), { "old", "own", "base/tile", "*pool", "+0lamp", "{net" }
    local fields = { wad = "C:\\quake\\one.wad; ../../two.wad;three.wad;loose" }
    for index, name in ipairs(names) do
        fields[index] = box(index * 32, 0, 0, index * 32 + 8, 8, 8, name)
    end
    local level = load(world(fields), {
        ["game/wads/one.wad"] = quake.wad(2, { quake.miptex("old", 1), quake.miptex("{net", 255) }),
        ["two.wad"] = quake.wad(2, { quake.miptex("OLD", 255), quake.miptex("+0lamp", 0),
            quake.miptex("+1lamp", 255), quake.miptex("+alamp", 0) }),
        ["game/maps/three.wad"] = quake.wad(3, { quake.miptex("own", 9, ("\0\0\255"):rep(256)) }),
        ["game/textures/base/Tile.png"] = png,
        ["game/maps/loose/star_pool.png"] = png,
    })
    for name, color in pairs({
        old = { 1, 0, 0, 1 }, ["old:fullbright"] = { 1, 0, 0, 1 }, own = { 0, 0, 1, 1 },
        ["base/tile"] = { 0, 1, 0, 1 }, ["*pool"] = { 0, 1, 0, 1 }, ["{net"] = { 0, 0, 0, 0 },
        ["+1lamp"] = { 1, 0, 0, 1 }, ["+alamp"] = { 0, 1, 0, 1 },
    }) do
        lu.assertEquals({ level:getTexture(name):getPixel(0, 0) }, color, name)
    end
end

function TestMap.testWhatEachBrushIs()
    local kinds = {
        -- The look and the class; then its contents, and if it stops a body, a ray and the eye.
        { "four", "func_group", "solid", true, true, true },
        { "four", "func_detail", "solid", true, true, true },
        { "four", "func_detail_illusionary", "empty", false, false, true },
        { "clip", "func_detail_illusionary", "empty", false, false, false },
        { "four", "func_illusionary_visblocker", "empty", false, false, true },
        { "four", "func_illusionary", "empty", false, false, true },
        { "four", "trigger_once", "empty", false, false, false },
        { "CLIP", "func_group", "empty", true, false, false },
        { "common/caulk", "func_group", "solid", true, true, false },
        { "hint", "func_group", "empty", false, false, false },
        { "*water", "func_group", "water", false, false, true },
        { "*slime1", "func_group", "slime", false, false, true },
        { "*lavaskip", "func_group", "lava", false, false, false },
        { "four 0 0 0 1 1 65536 0 0", "func_group", "empty", true, false, false },
        { "four 0 0 0 1 1 8 0 0", "func_group", "lava", false, false, true },
    }
    for _, kind in ipairs(kinds) do
        local level = load(world({ wad = "a.wad" }, entity(kind[2], { floorOf(kind[1]) })), WAD)
        lu.assertEquals({
            kind[1], kind[2], level:getContentsAt(1, 1, -4),
            level:trace(0, 0, 9, 0, 0, -99, 4, 4) < 1, not level:canSee(0, 0, 9, 0, 0, -99),
            table.concat({ plan(level):getPixel(9, 9) }) ~= "0.00.01.01.0",
        }, kind)
    end
end

function TestMap.testNoClipFacesKeepsWhatIsInsideABrushOfTheSameKind()
    for keeps, expected in pairs({ [0] = false, [1] = true }) do
        local level = load(world({ wad = "a.wad" }, entity("func_detail_fence",
            { box(0, 0, 0, 8, 8, 8, "four"), box(4, 0, 0, 12, 8, 8, "four"),
                _noclipfaces = keeps })), WAD)
        lu.assertEquals(level:hitscan(1, 4, 4, 1, 0, 0) ~= nil, expected)
    end
end

function TestMap.testOmittedLayersAndOrigins()
    local level = load(world({ floorOf() },
        entity("func_group", { box(0, 0, 0, 8, 8, 8), _tb_type = "_tb_layer", _tb_id = 1,
            _tb_layer_omit_from_export = 1 }),
        entity("light", { origin = "0 0 9", _tb_group = 2 }),
        entity("func_group", { box(20, 0, 0, 28, 8, 8), _tb_id = 2, _tb_layer = 1 }),
        entity("func_rotating", { box(40, 0, 0, 48, 8, 8), box(50, 0, 0, 52, 4, 6, "origin") }),
        START))
    local list = level:getData().entities
    lu.assertEquals({ #list, list[2].x, list[2].y, list[2].z, list[3].z }, { 3, 51, 2, 3, 24 })
    for x, contents in pairs({ [4] = "empty", [24] = "empty", [44] = "solid", [51] = "empty" }) do
        lu.assertEquals(level:getContentsAt(x, 2, 4), contents)
    end
end

function TestMap.testOnlyASealedMapLosesItsOutside()
    local function depthFromOutside(text)
        local level, canvas = load(text), g.newCanvas(64, 64)
        local depth
        canvas:renderTo(function()
            g.setCamera({ position = { -200, 0, 32 } })
            level:draw()
            depth = g.getDepth(32, 32)
        end)
        return depth
    end
    local leaky = quake.room(64):gsub("%( 0 0 64 %) %( 1 0 64 %) %( 0 1 64 %)",
        "( 0 0 65 ) ( 1 0 65 ) ( 0 1 65 )")
    lu.assertAlmostEquals(depthFromOutside(world({ quake.room(64) }, START)), 264, 0.5)
    lu.assertAlmostEquals(depthFromOutside(world({ leaky }, START)), 120, 0.5)
    lu.assertAlmostEquals(depthFromOutside(world({ quake.room(64) })), 120, 0.5)
end

function TestMap.testHeapsOfBoxesHoldWhatTheBoxesDo()
    math.randomseed(5)
    for _ = 1, 20 do
        local boxes, fields = {}, {}
        for index = 1, 12 do
            local x, y, z = math.random(0, 5) * 8, math.random(0, 5) * 8, math.random(0, 5) * 8
            boxes[index] = { x, y, z, x + math.random(3) * 8, y + math.random(3) * 8,
                z + math.random(3) * 8 }
            fields[index] = box(table.unpack(boxes[index]))
        end
        local level = engine.world.load(write(world(fields)), UNBAKED)
        for _ = 1, 100 do
            local x, y, z = math.random() * 64, math.random() * 64, math.random() * 64
            local inside, top = false, nil
            for _, b in ipairs(boxes) do
                local under = x > b[1] and x < b[4] and y > b[2] and y < b[5]
                inside = inside or under and z > b[3] and z < b[6]
                top = under and math.max(top or 0, b[6]) or top
            end
            lu.assertEquals(level:getContentsAt(x, y, z), inside and "solid" or "empty")
            lu.assertAlmostEquals(select(4, level:hitscan(x, y, 99, 0, 0, -1)) or -1, top or -1,
                0.01)
        end
    end
end

function TestMap.testWhatIsBrokenIsWarnedOfByItsLine()
    local open = floorOf():gsub("\n[^\n]*\n}", "\n}")
    local said =
        warnings(world({ floorOf("lost"), open, box(0, 0, 0, -8, 8, 8), wad = "gone.wad" }))
    lu.assertStrContains(said, "a.map:12: a brush is skipped: it is open on one side")
    lu.assertStrContains(said, "a.map:19: a brush is skipped: its planes enclose nothing")
    lu.assertStrContains(said, "a.map:5: textures not found: lost")
    lu.assertStrContains(said, "gone.wad")
    lu.assertEquals(warnings(world({ floorOf("four"), wad = "a.wad" }), WAD), "")
end

function TestMap.testBadTextIsAnErrorWithItsLine()
    local good = world({ floorOf() })
    for text, message in pairs({
        [good:sub(1, -3)] = "a.map:10: expected a key, a brush or '}'",
        [good:gsub("64 1 0", "64 nan 0", 1)] = "a.map:4: expected a point's coordinate",
        [good:gsub('spawn"', "spawn")] = "a.map:2: a value in quotes has no closing quote",
        [START] = "a.map:1: the first entity's classname must be worldspawn",
    }) do
        lu.assertErrorMsgContains(message, engine.world.load, write(text))
    end
end

function TestMap.testEveryAllocationMayFail()
    local path =
        write(world({ quake.room(64, "four"), box(0, 0, 0, 99, 8, 8), wad = "a.wad" }, START,
        entity("func_door", { box(0, 0, 0, 8, 8, 8), box(0, 0, 0, 2, 2, 2, "origin") })), WAD)
    warn("@off")
    support.failEachAllocation(function() engine.world.load(path, UNBAKED):release() end)
    warn("@on")
end
