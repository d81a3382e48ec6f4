local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local support = require("tests.support")

local tests = {}

local function decode(bytes)
    return engine.mesh.decode(bytes, "a.stl")
end

local function facet(...)
    return "facet normal 0 0 1\n outer loop\n  vertex " .. table.concat({ ... }, "\n  vertex ")
        .. "\n endloop\nendfacet\n"
end

local LOWER, UPPER = facet("0 0 0", "1 0 0", "1 1 0"), facet("0 -0 0", "1.0e+000 1 0", "0 1 0")
local SQUARE = "solid a\n" .. LOWER .. UPPER .. "endsolid a\n"

local function binary(title, count, first, second, x)
    local triangle = "<" .. ("f"):rep(12) .. "I2"
    return ("<c80I4"):pack(title, count)
        .. triangle:pack(0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, first or 0)
        .. triangle:pack(0 / 0, 0, 0, 0, -0.0, 0, 1, 1, 0, x or 0, 1, 0, second or 0)
end

function tests.testRealFiles()
    lu.assertTrue(modelFiles.checkExpected("data/stl") >= 15)
end

function tests.testSpellingsOfOneSquare()
    for _, bytes in ipairs({
        SQUARE,
        SQUARE:upper(),
        "\u{FEFF}A title\r\n" .. SQUARE:gsub("\n", "\r\n\r\n"),
        SQUARE:gsub("\n", "\r"):gsub(" ", "\t") .. "\0\0\0",
        (SQUARE:gsub("\n", " ")),
        (SQUARE:gsub(" normal 0 0 1", "")),
        (SQUARE:gsub("0 0 1\n outer", "-nan(ind) 1.#QNAN nan\n outer")),
        "solid facet\n" .. LOWER .. "end solid\nsolid\nendsolid\nsolid b\n" .. UPPER,
        "solid\n" .. facet("0 0 0", "1 0 0", "1 1 0", "0 1 0") .. "endsolid",
        binary("", 2),
        binary("solid, but binary", 2),
        binary("solid", 2) .. "\r\n",
        binary("from a pipe", 0),
    }) do
        local mesh = decode(bytes)
        lu.assertEquals(modelFiles.faces(mesh), "1 2 3; 1 3 4", bytes)
        lu.assertEquals({ mesh:getBounds() }, { 0, 0, 0, 1, 1, 0 })
        lu.assertNil(modelFiles.faceColor(mesh, 1))
    end
end

function tests.testEachProgramsColors()
    local function colors(...)
        local mesh = decode(binary(...))
        return { modelFiles.faceColor(mesh, 1), (modelFiles.faceColor(mesh, 2)) }
    end
    local magics = "COLOR=\x10\x20\x30\xFF"
    lu.assertEquals(colors("VisCAM", 2, 0x801F, 0x001F), { "0000FFFF" })
    lu.assertEquals(colors(magics, 2, 0x001F, 0x8000), { "FF0000FF", "102030FF" })
    lu.assertEquals(colors(magics, 2, 0, 0), { "102030FF", "102030FF" })
    lu.assertEquals(colors("COLOR=\x7F\x7F\x7F MATERIAL=", 2, 0x801F, 0), { "FF0000FF" })
    lu.assertEquals(colors("spaces", 2, 0x2020, 0x2020), {})
end

function tests.testDamageIsNamed()
    for bytes, message in pairs({
        [SQUARE:sub(1, 70)] = "a.stl:5: expected 'vertex'",
        [SQUARE:gsub("1 0 0", "1 x 0")] = "a.stl:5: expected a vertex's coordinate, found 'x'",
        [SQUARE:gsub("1 0 0", "1,0 0,0 0,0")] = "write decimals with a point",
        [SQUARE:gsub("1 0 0", "1e39 0 0")] = "a.stl:5: a coordinate is beyond the limit",
        [SQUARE:gsub("endloop", "")] = "a.stl:8: expected 'endloop', found 'endfacet'",
        [SQUARE .. "\0\0" .. SQUARE] = "a.stl:17: the text has a hole",
        ["<html>"] = "a.stl:1: the file holds no STL model",
        [""] = "a.stl:1: the file holds no STL model",
        [binary("solid", 1000000)] = "a.stl: the file ends after 2 of its 1000000 triangles",
        [binary("", 2, 0, 0, 0 / 0)] = "a.stl: triangle 2: a coordinate is not a number",
        [binary("", 2, 0, 0, math.huge)] = "a.stl: triangle 2: a coordinate is beyond",
    }) do
        lu.assertErrorMsgContains(message, decode, bytes)
    end
end

-- The points recur in every batch of the welder, and are more than it first makes room for.
function tests.testWeldingNumbersPointsAsTheyFirstCome()
    math.randomseed(5)
    local count, parts, numbers, expected, distinct = 70000, {}, {}, {}, 0
    for i = 1, 3 * count do
        local point = math.random(150000)
        if not numbers[point] then
            distinct = distinct + 1
            numbers[point] = distinct
        end
        expected[i] = numbers[point]
        parts[i] = (i % 3 == 1 and ("\0"):rep(12) or "")
            .. ("<fff"):pack(point % 50, point // 50 % 50, point // 2500)
            .. (i % 3 == 0 and "\0\0" or "")
    end
    local mesh = decode(("<c80I4"):pack("", count) .. table.concat(parts))
    lu.assertEquals({ mesh:getCounts() }, { distinct, count })
    lu.assertTrue(modelFiles.faces(mesh):gsub(";", "") == table.concat(expected, " "))
end

function tests.testSavingCutsFacesIntoTrianglesAndKeepsColors()
    local points = { { 0, 0, 0 }, { 2, 0, 0 }, { 2, 2, 0 }, { 0, 2, 0 }, { 0, 0, 1 } }
    local mesh = engine.mesh.new(points, { { 1, 2, 3, 4, color = { 1, 0, 0 } }, { 1, 2, 5 } })
    local copy, bytes = modelFiles.resaved(mesh, "a.STL")
    lu.assertEquals({ #bytes, copy:getCounts() }, { 84 + 3 * 50, 5, 3 })
    lu.assertEquals({ ("<fff"):unpack(bytes, 85) }, { 0, 0, 1, 97 })
    lu.assertEquals({ modelFiles.faceColor(copy, 2), (modelFiles.faceColor(copy, 3)) },
        { "FF0000FF" })
    for _, faces in ipairs({ {}, { { 1, 2, 3 }, { 1, 2 } } }) do
        lu.assertErrorMsgContains("STL cannot hold the mesh's points and lines",
            modelFiles.resaved, engine.mesh.new(points, faces), "a.stl")
    end
    lu.assertErrorMsgContains("saved as .off, .stl, .ply and .glb",
        modelFiles.resaved, mesh, "a.obj")
end

function tests.testAFarModelKeepsItsPrecision()
    local far = decode("solid\n" .. facet("5000000.01 0 0", "5000000.02 0 0", "5000000.01 1 0"))
    for _, mesh in ipairs({ far, (modelFiles.resaved(far, "a.stl")) }) do
        lu.assertAlmostEquals(mesh:getVertex(2), 5000000.02, 1e-6)
    end
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local path = support.tempPath("a.stl")
    lu.assertTrue(support.failEachAllocation(function()
        decode(SQUARE)
        decode(binary("", 2, 0x8000)):save(path)
    end) > 20)
end

return tests
