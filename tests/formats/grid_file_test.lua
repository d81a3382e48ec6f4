-- Grid maps as text, as tables, and from Tiled.
local lu = require("luaunit")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local MAP = [[
name "Two rooms"
size 32
height 48
light 0.5
█ = wall FF0000
S = start north
b = object bunny 180
map
█████
█S.Db
██.█
]]

local function summarise(world)
    local columns, rows, size = world:getGridSize()
    local shapes = {}
    for index = 0, columns * rows - 1 do
        local _, shape = world:getCell(index % columns + 1, index // columns + 1)
        shapes[index + 1] = shape:sub(1, 1)
    end
    return {
        shapes = table.concat(shapes),
        sizes = { size, select(2, world:getSectorHeights(1)), world:getSectorLight(1) },
        start = { world:getStart() },
        data = world:getData(),
    }
end

local EXPECTED = {
    shapes = "wwwww" .. "weede" .. "wwewe",
    sizes = { 32, 48, 0.5 },
    start = { 48, 48, 0, math.pi / 2, true },
    data = { name = "Two rooms", objects = { { type = "bunny", x = 144, y = 48, yaw = math.pi } } },
}

local function load(text, name)
    return engine.world.load(support.tempFile(name or "level.grid", text))
end

function tests.testTextAsPeopleSaveItReadsTheSame()
    for _, text in ipairs({
        MAP,
        MAP:sub(1, -2),
        "My level\n" .. MAP,
        "Level 1: the cellar, at night.\n" .. MAP,
        "\u{FEFF}" .. MAP,
        (MAP:gsub("\n", "\r\n")),
        (MAP:gsub("\n", "\r")),
        (MAP:gsub("\n", "  \t\n\n")),
        (MAP:gsub("\n", " // a remark\n")),
        (MAP:gsub("\n", "\n\t  ")),
        (MAP:gsub(" = ", "="):gsub("size", "SIZE:"):gsub("height", "Height ="):gsub("map", "Map:")),
        (MAP:gsub("wall FF0000", 'WALL\t"#ff0000"'):gsub("north", "90"):gsub("180", "West")),
    }) do
        lu.assertEquals(summarise(load(text)), EXPECTED)
        lu.assertEquals(summarise(load(text, "level.txt")), EXPECTED)
    end
end

function tests.testATableReadsAsItsText()
    local world = engine.world.newGrid({
        name = "Two rooms",
        size = 32,
        height = 48,
        light = 0.5,
        legend = {
            ["█"] = { wall = { 1, 0, 0 } },
            S = { start = true, yaw = math.pi / 2 },
            b = { object = "bunny", yaw = math.pi },
        },
        rows = { "█████", "█S.Db", "██.█" },
    })
    lu.assertEquals(summarise(world), EXPECTED)
end

function tests.testWithoutAStartItIsTheFirstEmptyCell()
    lu.assertEquals({ load("map\n ###\n##.#\n#..#"):getStart() }, { 160, 96, 0, 0, true })
end

function tests.testBadTextNamesItsLineAndColumn()
    for text, message in pairs({
        ["map\n  ###\n\n  #█#"] = ":4: column 4: '█' is not in the legend",
        ["map\r\n@.\r\n.@"] = ":3: column 2: a second start",
        ["map\n#\t#"] = ":2: column 2: a tab",
        ["map\n#\xE9#"] = ":2: column 2: byte 233",
        ["size 64\n###"] = ":2: '###' is no setting",
        ["sise 32\nmap\n#"] = ":1: 'sise' is no setting",
        ["flor FFAABB\nmap\n#"] = ":1: 'flor' is no setting",
        ["My level\nby me\nmap\n#"] = ":2: 'by' is no setting",
        ["size 32\nMy level\nmap\n#"] = ":2: 'My' is no setting",
        ["size 0\nmap\n#"] = ":1: size must be from 1 to 65536",
        ["size\n64\nmap\n#"] = ":1: expected a number",
        ["light 0,5\nmap\n#"] = ":1: expected a number",
        ["size 64 64\nmap\n#"] = ":1: expected the line's end",
        ["# = wal\nmap\n#"] = ":1: expected wall, door, empty, start or object",
        ["x = wall\nx = door\nmap\n#"] = ":2: 'x' is in the legend twice",
        ["\n# = wall gone.png\nmap\n#"] = ":2: ",
        ["b = object\nmap\nb"] = ":1: expected the object's type",
        ["size 64"] = ":1: expected a line that says `map`",
        ["map\n"] = ":1: expected the map's rows",
        ["map\n" .. ("#"):rep(4097)] = ":2: a grid has at most 4096",
        ["map\n" .. ("#\n"):rep(5000)] = ":4098: a grid has at most 4096",
    }) do
        lu.assertErrorMsgContains("level.grid" .. message, load, text)
    end
end

function tests.testBadTablesNameTheFault()
    local function refuses(message, description)
        description.rows = description.rows or { "#" }
        lu.assertErrorMsgContains(message, engine.world.newGrid, description)
    end
    refuses("rows:2: column 1: 'x' is not in the legend", { rows = { "#", "x" } })
    refuses("rows must be a list", { rows = {} })
    refuses("a row must be a string", { rows = { 1 } })
    refuses("'floor'", { flor = "FFFFFF" })
    refuses("size must be", { size = 0 / 0 })
    refuses("a key is one character", { legend = { ab = { wall = true } } })
    refuses("needs one of", { legend = { a = { wall = true, door = true } } })
    refuses("wall must be an image, a path or a colour", { legend = { a = { wall = 5 } } })
end

local TILED = [[
return {
  version = "1.10", luaversion = "5.1", orientation = "orthogonal",
  width = 5, height = 3, tilewidth = 4, tileheight = 4,
  properties = { ["name"] = "Two rooms", ["size"] = 32, ["height"] = 48, ["light"] = 0.5 },
  tilesets = {
    { name = "walls", firstgid = 1, tilewidth = 4, tileheight = 4, spacing = 0, margin = 0,
      image = "sheet.png",
      tiles = { { id = 0, properties = { ["character"] = "#" } }, { id = 1, type = "door" } } }
  },
  layers = {
    { type = "tilelayer", name = "Floor", encoding = "lua",
      data = { 2, 2, 2, 2, 2,  2, 2, 2, 2, 2,  2, 2, 2, 2, 2 } },
    { type = "group", name = "Level", layers = {
      { type = "tilelayer", name = "Walls", encoding = "lua",
        data = { 1, 1, 1, 1, 2147483649,  1, 0, 0, 2, 0,  1, 1, 0, 1, 0 } } } },
    { type = "objectgroup", name = "Things", objects = {
      { id = 1, name = "start", type = "", shape = "point", x = 6, y = 6, width = 0, height = 0,
        rotation = -90, properties = {} },
      { id = 2, name = "Flopsy", type = "bunny", shape = "rectangle", x = 20, y = 8, width = 4,
        height = 4, rotation = 180, properties = {} } } }
  }
}
]]

local function loadTiled(text)
    local sheet = g.newImage(8, 4)
    sheet:mapPixel(function(x) return x < 4 and 1 or 0, x < 4 and 0 or 1, 0 end)
    local folder = support.tempFolder({ ["level.lua"] = text, ["sheet.png"] = sheet:encode() })
    return engine.world.load(folder .. "/level.lua")
end

function tests.testATiledExportReadsAsTheSameLevel()
    local world = loadTiled(TILED)
    lu.assertAlmostEquals(summarise(world), EXPECTED, 1e-9)
    lu.assertEquals({ world:getTexture("#"):getPixel(3, 3) }, { 1, 0, 0, 1 })
    lu.assertEquals({ world:getTexture((world:getCell(4, 2))):getPixel(0, 0) }, { 0, 1, 0, 1 })
end

function tests.testATiledExportIsNeverRun()
    lu.assertErrorMsgContains("level.lua:1:", loadTiled, "while true do end")
    lu.assertErrorMsgContains("level.lua:2:", loadTiled, "return {\nprint('ran') }")
end

function tests.testTiledSettingsThatCannotBeReadAreNamed()
    local function refuses(message, from, to)
        lu.assertErrorMsgContains("level.lua: " .. message, loadTiled, (TILED:gsub(from, to, 1)))
    end
    refuses("layer 'Floor': it needs a number for each cell", "data = %b{}", "data = { 1 }")
    refuses("not an orthogonal map", "orthogonal", "isometric")
    refuses("a grid has at most", "width = 5", "width = 5000000")
end

function tests.testEachAllocationMayFail()
    local text = "floor models/bunnies_carrot.png\n" .. MAP
    local legend = { ["#"] = { wall = g.newImage(2, 2) }, b = { object = "bunny" } }
    lu.assertTrue(support.failEachAllocation(function()
        engine.world.newGrid(text)
        engine.world.newGrid({ rows = { "#b" }, legend = legend })
    end) > 20)
end

function tests.testLineEndsThatWereConvertedTwiceCountOnce()
    lu.assertErrorMsgContains("level.grid:3: column 2", load, "map\r\r\n##\r\r\n#x\r\r\n")
end

function tests.testSlashesInTheLegendAreCellsAndNoComment()
    lu.assertEquals(summarise(load("/ = door // a gate\nmap\n#//#")).shapes, "wddw")
end

function tests.testTiledClassesInCapitalsOffsetsAndUnsetProperties()
    local export = [[return {
      orientation = "orthogonal", width = 2, height = 1, tilewidth = 16, tileheight = 16,
      properties = { ["sky"] = "" },
      tilesets = { { name = "s", firstgid = 1, tilewidth = 16, tileheight = 16, image = "s.png",
        tiles = { { id = 0, type = "Door" } } } },
      layers = {
        { type = "tilelayer", name = "Tile Layer 1", data = { 1, 0 } },
        { type = "group", offsetx = 12, layers = { { type = "objectgroup", offsetx = 4,
          objects = { { id = 1, name = "Start", type = "", x = 8, y = 4 } } } } } } }]]
    local folder = support.tempFolder({
        ["map.lua"] = export,
        ["s.png"] = g.newImage(16, 16):encode(),
    })
    local summary = summarise(engine.world.load(folder .. "/map.lua"))
    lu.assertEquals({ summary.shapes, summary.start[1], summary.start[2] }, { "de", 96, 48 })
end

return tests
