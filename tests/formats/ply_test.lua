local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
local support = require("tests.support")

local tests = {}

local ENCODINGS = { ascii = "", binary_little_endian = "<", binary_big_endian = ">" }
local XYZ = "property float x;property float y;property float z;"
local FACES = "property list uchar int vertex_indices;"
local CORNERS = {
    { "fff", -1, -1, 0 }, { "fff", 1, -1, 0 }, { "fff", 1, 1, 0 }, { "fff", -1, 1, 0 },
}

local function decode(bytes)
    return engine.mesh.decode(bytes, "a.ply")
end

-- A record is a format for string.pack, and its values.
local function file(encoding, header, ...)
    local bytes = ("ply;format %s 1.0;%send_header;"):format(encoding, header):gsub(";", "\n")
    for _, records in ipairs({ ... }) do
        for _, record in ipairs(records) do
            bytes = bytes .. (encoding == "ascii" and table.concat(record, " ", 2) .. "\n"
                or (ENCODINGS[encoding] .. record[1]):pack(table.unpack(record, 2)))
        end
    end
    return bytes
end

local function inEachEncoding(check, ...)
    for encoding in pairs(ENCODINGS) do
        check(decode(file(encoding, ...)))
    end
end

local SQUARE_HEADER = "element vertex 4;" .. XYZ .. "element face 1;" .. FACES
local QUAD = { { "Bi4i4i4i4", 4, 0, 1, 2, 3 } }
local SQUARE = file("ascii", SQUARE_HEADER, CORNERS, QUAD)

local function assertSquare(mesh)
    lu.assertEquals(modelFiles.faces(mesh), "1 2 3 4")
    lu.assertEquals({ mesh:getBounds() }, { -1, -1, 0, 1, 1, 0 })
end

function tests.testRealFiles()
    lu.assertTrue(modelFiles.checkExpected("data/ply") >= 22)
end

function tests.testSpellingsOfOneSquare()
    local binary = file("binary_big_endian", SQUARE_HEADER, CORNERS, QUAD)
    for _, bytes in ipairs({
        SQUARE:sub(1, -2),
        SQUARE:upper(),
        "\u{FEFF}A title\n" .. SQUARE:gsub("\n", " \r\n\r\n"),
        (SQUARE:gsub("\n", "\r"):gsub(" ", "\t")),
        (SQUARE:gsub("element vertex", "Made by a program\nobj_info 3\n%0")),
        (SQUARE:gsub("\n4 0", "\ncomment the faces\n4.0 0")),
        (SQUARE:gsub("element face", "property list uchar int promised\n%0")),
        (binary:gsub("\n", "\r\n")),
    }) do
        assertSquare(decode(bytes))
    end
end

function tests.testAnyTypesInAnyOrderAmongUnknownOnes()
    local vertices = {}
    for i, corner in ipairs(CORNERS) do
        vertices[i] = { "i2Bffdbi8", corner[3], 2, 0.5, 0.25, corner[2], 1, 0 }
    end
    inEachEncoding(assertSquare, "element camera 1;property double focal;element nothing 9;"
        .. "element face 2;property bool flag;property list ushort uint8 vertex_index;"
        .. "element vertex 4;property int16 y;property list uchar float weights;"
        .. "property float64 x;property char kind;property int64 z;",
        { { "d", 35 }, { "BI2", 1, 0 }, { "BI2BBBB", 1, 4, 0, 1, 2, 3 } }, vertices)
end

function tests.testBinaryDataMayStartWithALineEnd()
    local bytes = file("binary_little_endian",
        "element vertex 1;property uchar x;property uchar y;", { { "BB", 10, 13 } })
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
        local header, data = bytes:match("(.*end_header\n)(..)")
        lu.assertEquals({ decode(header:gsub("\n", ending) .. data):getVertex(1) }, { 10, 13, 0 })
    end
end

function tests.testColorsOfEachRange()
    for properties, record in pairs({
        ["uchar red;uchar green;uchar blue"] = { "BBB", 255, 51, 0 },
        ["uchar red;uchar green;uchar blue;uchar alpha"] = { "BBBB", 255, 51, 0, 0 },
        ["ushort diffuse_red;ushort diffuse_green;ushort diffuse_blue"] =
            { "I2I2I2", 65535, 13107, 0 },
        ["float r;float g;float b"] = { "fff", 1, 0.2, 0 },
        ["float red;float green;float blue"] = { "fff", 255, 51, 0 },
        ["float f_dc_0;float f_dc_1;float f_dc_2"] = { "fff", 1.78, -1.0635, -1.78 },
    }) do
        inEachEncoding(function(mesh)
            lu.assertEquals(modelFiles.hex(mesh:getVertexColor(1)), "FF3300FF", properties)
        end, "element vertex 1;property " .. properties:gsub(";", ";property ") .. ";" .. XYZ,
            { { record[1] .. "fff", table.unpack(table.move({ 1, 2, 3 }, 1, 3, #record + 1,
                { table.unpack(record) }), 2) } })
    end
end

function tests.testFacesOfOneColorLeaveTheVerticesTheirs()
    local rgb = "property uchar red;property uchar green;property uchar blue;"
    local function colorWith(second)
        return modelFiles.faceColor(decode(file("ascii", "element vertex 3;" .. XYZ .. rgb
            .. "element face 2;" .. FACES .. rgb)
            .. "0 0 0 9 0 0\n1 0 0 0 9 0\n0 1 0 0 0 9\n3 0 1 2 7 7 7\n3 2 1 0 " .. second), 1)
    end
    lu.assertNil(colorWith("7 7 7"))
    lu.assertEquals(colorWith("7 7 8"), "070707FF")
end

function tests.testStripsAndEdges()
    local vertices = "element vertex 4;" .. XYZ
    inEachEncoding(function(mesh)
        lu.assertEquals(modelFiles.faces(mesh), "1 2 4; 4 2 3; 3 2 1")
    end, vertices .. "element tristrips 1;property list int int vertex_indices;", CORNERS,
        { { ("i4"):rep(10), 9, 0, 1, 3, 2, 2, -1, 2, 1, 0 } })
    local edges = "element edge 1;property int vertex1;property int vertex2;"
    inEachEncoding(function(mesh)
        lu.assertEquals(modelFiles.faces(mesh), "2 4")
    end, vertices .. edges, CORNERS, { { "i4i4", 1, 3 } })
    inEachEncoding(assertSquare, SQUARE_HEADER .. edges, CORNERS, QUAD, { { "i4i4", 1, 3 } })
end

function tests.testACloudLeavesOutWhatTheCameraDidNotSee()
    inEachEncoding(function(mesh)
        lu.assertEquals({ mesh:getCounts() }, { 4, 0 })
    end, "element vertex 5;" .. XYZ, { { "fff", 0 / 0, 0 / 0, 0 / 0 } }, CORNERS)
end

function tests.testTexturesByVertexAndByCorner()
    local folder = support.tempFolder({
        ["two tone.png"] = pictures.fromText("G B"):encode(),
        ["red.png"] = pictures.fromText("R"):encode(),
        ["vertex.ply"] = file("ascii", "comment TextureFile Two Tone.png;element vertex 4;" .. XYZ
            .. "property float s;property float t;element face 1;" .. FACES)
            .. "-1 -1 0 0 0\n1 -1 0 1 0\n1 1 0 1 1\n-1 1 0 0 1\n4 0 1 2 3\n",
        ["corner.ply"] = file("ascii",
            "comment TextureFile red.png;comment TextureFile two tone.png;"
            .. SQUARE_HEADER:gsub("face 1", "face 2")
            .. "property list uchar float texcoord;property int texnumber;", CORNERS)
            .. "3 0 1 2 0 0\n3 0 2 3 6 0 0 1 1 0 1 1\n",
    })
    local pixel = modelFiles.photograph(folder .. "/vertex.ply")
    lu.assertEquals({ pixel(32, 20), pixel(32, 44) }, { "00FF00FF", "0000FFFF" })
    pixel = modelFiles.photograph(folder .. "/corner.ply")
    lu.assertEquals({ pixel(20, 20), pixel(14, 40), pixel(44, 44) },
        { "00FF00FF", "0000FFFF", "FF0000FF" })
end

function tests.testDamageIsNamed()
    local binary = file("binary_little_endian", SQUARE_HEADER, CORNERS, QUAD)
    for bytes, message in pairs({
        ["OFF\n"] = "a.ply:1: the file holds no PLY model",
        [SQUARE:gsub("ascii", "utf8")] = "a.ply:2: expected ascii, binary_little_endian or",
        [SQUARE:gsub("float y", "real y")] = "a.ply:5: expected a type such as",
        [SQUARE:gsub("property float y", "propery float y")] = "a.ply:5: expected 'element'",
        [SQUARE:gsub("float y", "float w")] = "a.ply:3: the element 'vertex' needs x and y",
        [SQUARE:gsub("vertex_indices", "v")] = "a.ply:7: the element 'face' needs a list",
        [SQUARE:gsub("vertex 4", "vertex 1000000000")] = "a.ply:3: the file is too short",
        [SQUARE:gsub("vertex 4", "vertex -4")] = "a.ply:3: an element's count must be",
        [SQUARE:gsub("face 1", "face 2")] = "a.ply:14: the file ends after 1 of the 2 records",
        [SQUARE:gsub("end_header.*", "")] = "expected 'end_header', but the file ends",
        [SQUARE:gsub("\n1 1 0", "\n1 1")] = "a.ply:12: expected a number, but the line ends",
        [SQUARE:gsub("\n1 1 0", "\n1 nan 0")] = "a.ply:12: a coordinate is not a number",
        [SQUARE:gsub("2 3\n", "2 4\n")] = "a.ply:14: there is no vertex 4: the file has 4",
        [SQUARE:gsub("\n4 0", "\n900000000 0")] = "a.ply:14: the file ends within a list",
        [binary:sub(1, -2)] = "a.ply: face 1 of 1, at byte 217: the file ends within a list",
        [binary:sub(1, -2) .. "\xFF"] = "at byte 217: there is no vertex -16777213",
    }) do
        lu.assertErrorMsgContains(message, decode, bytes)
    end
end

function tests.testSavingKeepsEverything()
    local points, ring = {}, { color = { 0, 1, 0, 0.2 } }
    for i = 1, 300 do
        points[i] = { 7e6 + math.cos(i / 50), math.sin(i / 50), 0, color = { i % 2, 0, 1 },
            normal = { 0, 0.6, 0.8 }, uv = { i, 0.5 } }
        ring[i] = i
    end
    local mesh = engine.mesh.new(points, { ring, { 1, 2, color = { 1, 0, 0 } } })
    local function asOff(subject)
        return select(2, modelFiles.resaved(subject, "a.off"))
    end
    lu.assertEquals(asOff(modelFiles.resaved(mesh, "a.ply")), asOff(mesh))
    local seam = engine.mesh.decode("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0.5\n"
        .. "f 1/1 2/1 3/1\nf 3/2 2/2 1/2", "a.obj")
    local copy, bytes = modelFiles.resaved(seam, "a.ply")
    lu.assertStrContains(bytes, "\6" .. ("<ff"):pack(1, 0.5):rep(3))
    lu.assertEquals(select(2, modelFiles.resaved(copy, "a.ply")), bytes)
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local bytes, path = support.read("tests/fuzz/seeds/ply/big.ply"), support.tempPath("a.ply")
    warn("@off")
    local runs = support.failEachAllocation(function()
        decode(bytes):save(path)
    end)
    warn("@on")
    lu.assertTrue(runs > 15)
end

return tests
