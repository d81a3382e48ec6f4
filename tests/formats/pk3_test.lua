-- PK3 files and folders, long names and TEXTURES lumps.
local lu = require("luaunit")
local builder = require("tests.support.wad_builder")
local support = require("tests.support")

local tests = {}

local PICTURE = engine.graphics.newImage(2, 1)
PICTURE:mapPixel(function(x) return x, 1, 1 end)

local function room(texture)
    return builder.pack(builder.udmf("MAP01", ([[namespace = "zdoom";
        vertex { x = 0; y = 0; } vertex { x = 0; y = 64; } sidedef { sector = 0;
        texturemiddle = "%s"; } linedef { v1 = 0; v2 = 1; sidefront = 0; } linedef { v1=1; v2=0; }
        thing { x = 9; y = 9; type = 1; angle = 1000000000; 32 = true; user_kind = heavy; }
        sector { texturefloor = "FLOOR"; textureceiling = "CEIL"; }]]):format(texture)))
end

local function base() return support.tempFile("base.wad", builder.pack(builder.base(), "IWAD")) end

local function zipped(folder)
    local path = support.tempPath("mod.pk3")
    support.shell(("cd %s && zip -qr %s ."):format(folder, path))
    return path
end

local function open(files) return engine.wad.open(zipped(support.tempFolder(files)), base()) end

local function wallOf(wad, name)
    local world = wad:loadLevel(name)
    local middle = world:getWall(1).middle
    return world:getTexture(middle.texture), world:getData(), middle
end

function tests.testAPictureIsFoundByItsPathItsNameAndItsFirstEightCharacters()
    local files = {
        ["Maps/a_long_level.wad"] = room("textures/stone/LONG_NAME_1.png"),
        ["Maps/b.wad"] = room("long_name_1"),
        ["Maps/b.wad.backup1"] = "",
        ["Maps/c.wad"] = room("LONG_NAM"),
        ["Textures/stone/long_name_1.png"] = PICTURE:encode(),
    }
    local wrapped = {}
    for path, bytes in pairs(files) do
        wrapped["mod/" .. path] = bytes
    end
    local folder = support.tempFolder(files)
    for _, wad in ipairs({ open(files), open(wrapped), engine.wad.open(folder, base()) }) do
        lu.assertEquals(wad:getLevels(), { "a_long_level", "B", "C" })
        lu.assertEquals(wad:loadLevel():getData().name, "a_long_level")
        for _, name in ipairs(wad:getLevels()) do
            local image, data = wallOf(wad, name)
            lu.assertEquals({ data.missing, image:getPixel(0, 0) }, { {}, 0, 1, 1, 1 })
            lu.assertEquals(data.things[1].fields, { ["32"] = true, user_kind = "heavy" })
        end
    end
    for _, path in ipairs({ folder, zipped(folder) }) do
        local result = support.run({ "--headless", "--frames", "1", path, base() })
        lu.assertEquals({ result.status, result.stderr }, { 0, "" })
    end
end

function tests.testAnEmptyLumpBeforeALevelsScriptsIsNoLevel()
    local lumps = builder.udmf("MAP01", "")
    table.insert(lumps, 3, { "DIALOGUE" })
    table.insert(lumps, 4, { "SCRIPTS", "//" })
    lu.assertEquals(open({ ["maps/a.wad"] = builder.pack(lumps) }):getLevels(), { "A" })
end

function tests.testAMissingLongNameIsReportedWhole()
    local _, data = wallOf(open({ ["maps/a.wad"] = room("textures/gone.png") }))
    lu.assertEquals(data.missing, { "textures/gone.png" })
end

function tests.testTexturesLumpsComposeAndScale()
    local image, _, surface = wallOf(open({
        ["maps/a.wad"] = room("OWN"),
        ["patches/own.png"] = PICTURE:encode(),
        ["TEXTURES.1.txt"] = [[Sprite S, 1, 1 { Patch NONE, 0, 0 } // a remark
            WallTexture optional "Own", 3, 2 { XScale 2.0 WorldPanning
                Patch OWN, 0, 0 { FlipX } Patch "patches/own.png", 2, 0 { Rotate 90 } }]],
    }))
    local function red(x, y) return (image:getPixel(x, y)) end
    lu.assertEquals({ red(0, 0), red(1, 0), red(2, 0), red(2, 1) }, { 1, 0, 0, 1 })
    lu.assertEquals(surface.scale, { 2, 1 })
end

function tests.testACaretInASpritesNameIsABackslash()
    local wad = open({ ["sprites/vile^1.png"] = PICTURE:encode() })
    lu.assertEquals(wad:getSprite("VILE", "\\")[1].image:getWidth(), 2)
    lu.assertNil(wad:getSprite("VILE", "^"))
end

function tests.testATextureTableInAPk3AddsToTheBases()
    local wad = open({ ["more.wad"] = builder.pack({
        { "PNAMES", builder.patchNames({ "STEP" }) },
        { "TEXTURE1", builder.textures({ { "NEW", 8, 8, { { 0, 0, 0 } } } }) },
    }) })
    lu.assertAlmostEquals(wad:getTexture("NEW"):getPixel(0, 0), 20 / 255, 1e-6)
    lu.assertAlmostEquals(wad:getTexture("WALL"):getPixel(0, 0), 10 / 255, 1e-6)
end

function tests.testATextureTableMayHaveScales()
    local textures = builder.textures({ { "NEW", 8, 8, { { 0, 0, 0 } } } })
    local more = builder.pack({
        { "PNAMES", builder.patchNames({ "STEP" }) },
        { "TEXTURE1", textures:sub(1, 18) .. "\16\0" .. textures:sub(21) },
    })
    local _, _, surface = wallOf(open({ ["maps/a.wad"] = room("NEW"), ["more.wad"] = more }))
    lu.assertEquals(surface.scale, { 2, 1 })
end

function tests.testDamagedPk3sNameTheFileAndTheCause()
    local function refuses(message, files)
        files["maps/a.wad"] = files["maps/a.wad"] or room("A")
        lu.assertErrorMsgContains("mod.pk3/" .. message, function() open(files):loadLevel() end)
    end
    refuses("maps/a.wad: not a WAD", { ["maps/a.wad"] = "text" })
    refuses("textures/a.png: lump A", { ["textures/a.png"] = "text" })
    refuses("TEXTURES: TEXTURES:2: expected ','", { TEXTURES = "\ntexture A 1, 1 {}" })
    refuses("TEXTURES: texture A: its size is 0x1", { TEXTURES = "texture A, 0, 1 {}" })
    refuses("TEXTURES: TEXTURES:1: expected a number", { TEXTURES = "texture A, 1e52, 1 {}" })
    local loop = "texture A, 1, 1 { patch B, 0, 0 } texture B, 1, 1 { patch A, 0, 0 }"
    refuses("TEXTURES: texture A: textures are made of others", { TEXTURES = loop })
    lu.assertErrorMsgContains("a.pk3: not a", engine.wad.open, support.tempFile("a.pk3", "PK"))
    lu.assertErrorMsgContains("no levels or pictures", engine.wad.open, support.tempFolder())
end

function tests.testEachAllocationMayFail()
    local path, under = zipped(support.tempFolder({
        ["maps/a.wad"] = room("A"),
        TEXTURES = "texture A, 1, 1 { patch WALL, 0, 0 }",
    })), base()
    local runs = support.failEachAllocation(function() engine.wad.open(path, under):loadLevel() end)
    lu.assertTrue(runs > 20)
end

return tests
