local lu = require("luaunit")
local support = require("tests.support")

local decode = engine.mesh.decode
local tests = {}

local function rowsOf(path)
    local names, rows = nil, {}
    for line in support.read(path):gmatch("[^\r\n]+") do
        local row = {}
        for field in line:gmatch("[^\t]+") do
            row[#row + 1] = field
        end
        for index, name in ipairs(names or {}) do
            row[name] = row[index]
        end
        rows[#rows + 1], names = names and row, names or row
    end
    return rows
end

local function checkGoodRow(row, mesh)
    lu.assertEquals({ mesh:getCounts() }, { tonumber(row.vertices), tonumber(row.faces) }, row.file)
    local bounds, largest = { mesh:getBounds() }, 0
    for index in ipairs(bounds) do
        largest = math.max(largest, math.abs(tonumber(row[4 + index]) or 0))
    end
    for index, bound in ipairs(bounds) do
        lu.assertAlmostEquals(bound, tonumber(row[4 + index]) or 0, 1e-5 * largest, row.file)
    end
    local color = row.faces ~= "0" and { select(2, mesh:getFace(1)) } or {}
    lu.assertEquals(#color, row.first_face_rgb == "-" and 0 or 4, row.file)
    for channel = 1, #color - 1 do
        local expected = tonumber(row.first_face_rgb:sub(2 * channel - 1, 2 * channel), 16)
        lu.assertAlmostEquals(color[channel] * 255, expected, 1.001, row.file)
    end
end

local function checkFolder(folder)
    local rows = rowsOf(support.shared("data/off/" .. folder .. "/expected.tsv"))
    lu.assertTrue(#rows > 50)
    for _, row in ipairs(rows) do
        local path = support.shared(("data/off/%s/%s"):format(folder, row.file))
        if row.result == "ok" then
            checkGoodRow(row, engine.mesh.load(path))
        else
            local line = row.error_line == "-" and "" or row.error_line .. ":"
            lu.assertErrorMsgContains(path .. ":" .. line .. " ", engine.mesh.load, path)
        end
    end
end

function tests.testEveryCaseReadsAsExpected()
    checkFolder("cases")
end

function tests.testEveryPublicFileReadsAsExpected()
    checkFolder("public")
end

local function bytes(r, g, b, a)
    return r and ("%.0f %.0f %.0f %.0f"):format(r * 255, g * 255, b * 255, a * 255)
end

-- All that a script can read of a mesh, as text.
local function dump(mesh)
    local lines, vertices, faces = {}, mesh:getCounts()
    for vertex = 1, vertices do
        lines[#lines + 1] = ("%.12g %.12g %.12g"):format(mesh:getVertex(vertex))
        lines[#lines + 1] = bytes(mesh:getVertexColor(vertex))
    end
    for face = 1, faces do
        lines[#lines + 1] = table.concat(mesh:getFace(face), " ")
        lines[#lines + 1] = bytes(select(2, mesh:getFace(face)))
    end
    return table.concat(lines, "; ")
end

local BODY = "0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n"
local TRIANGLE = "0 0 0; 2 0 0; 0 3 0; 1 2 3"

function tests.testSpellingsOfOneTriangle()
    for _, text in ipairs({
        "off\n3 1 0\n" .. BODY,
        "My 3 best faces, in OFF format\n\nOFF\n3 1 0\n" .. BODY,
        "{ appearance { +edge }\n= OFF\n3 1 0\n" .. BODY:sub(1, -2) .. " }",
        "OFF\n3\n1\n0\n" .. BODY,
        "OFF 3 1 0 0 0 0 2 0 0 0 3 0 3 0 1 2",
        ("OFF\n3 1 0\n" .. BODY):gsub("\n", "\r") .. "\26",
        (("OFF\n3 1 0\n" .. BODY):gsub(" ", "\u{A0}")),
        "OFF\n3 1\n+0 -0e5 .0\n2. 0 0\n0 30E-1 0\n3.0 0.0 1.0 +2\n",
        "OFF\n3 1 0\n0 0 0 2 0 0\n0 3 0\n3 0 1 2\n",
        "COFF\n3 1 0\n" .. BODY,
        "STCNOFF\n3 1 0\n" .. BODY,
        "noff\n3 1 0\n0 0 0 0 0 1\n2 0 0 0 0 1\n0 3 0 0 0 1\n3 0 1 2\n",
        "OFF\n3 1 0\n0 0 0 0 0 -1\n2 0 0 0.6 0 0.8\n0 3 0 0 0 1\n3 0 1 2\n",
        "OFF\n3 1 0\n0 0 0 9\n2 0 0 9\n0 3 0 9\n3 0 1 2\n",
        "nOFF\n2\n3 1 0\n0 0\n2 0\n0 3\n3 0 1 2\n",
        "nOFF 5 3 1 0\n0 0 0 7 7\n2 0 0 7 7\n0 3 0 7 7\n3 0 1 2\n",
        "4nOFF\n2\n3 1 0\n0 0 1\n4 0 2\n0 3 0\n3 0 1 2\n",
        "4OFF\n3 1 3 1\n0 0 0 1\n2 0 0 1\n0 3 0 1\n3 0 1 2\n1 0\n",
    }) do
        lu.assertEquals(dump(decode(text)), TRIANGLE, text)
    end
end

function tests.testEveryKindOfBinary()
    for _, order in ipairs({ ">", "<" }) do
        for _, colorCount in ipairs({ "", "\0\0\0\0" }) do
            for _, ending in ipairs({ "", "\n" }) do
                local body = string.pack(order .. "iii", 3, 1, 0)
                    .. string.pack(order .. ("f"):rep(9), 0, 0, 0, 2, 0, 0, 0, 3, 0)
                local face = string.pack(order .. "iiii", 3, 0, 1, 2) .. colorCount .. ending
                lu.assertEquals(dump(decode("OFF BINARY\r\n" .. body .. face)), TRIANGLE)
            end
        end
    end
    local colored = string.pack(">iiiiffffff", 2, 1, 0, 0, 1, 2, 1, 0, 0.2, 1)
    lu.assertEquals(dump(decode("CnOFF BINARY\n" .. colored)), "1 2 0; 255 0 51 255")
end

function tests.testVertexColorsOnEitherScale()
    for columns, expected in pairs({
        ["COFF 2 0 0\n0 0 0 200 0 0\n0 0 0 1 1 1"] = "1 1 1 255",
        ["COFF 2 0 0\n0 0 0 0.5 0 0\n0 0 0 1 1 1"] = "255 255 255 255",
        ["COFF 2 0 0\n0 0 0 9 9 9 9\n0 0 0 200 0 0 0.2"] = "200 0 0 51",
        ["COFF 2 0 0\n0 0 0 9 9 9 0\n0 0 0 200 0 0 0"] = "200 0 0 255",
        ["OFF 2 0 0\n0 0 0\n0 0 0 0.2 0 0 255"] = "51 0 0 255",
        ["OFF 2 0 0\n0 0 0 0 -1 0 9 9 9\n0 0 0 1 0 0 200 0 0"] = "200 0 0 255",
        ["NCOFF 2 0 0\n0 0 0 9 9 9 9 0 -1 0\n0 0 0 200 0 0 100 1 0 0"] = "200 0 0 100",
        ["STCOFF 2 0 0\n0 0 0 9 9 9 0 0\n0 0 0 200 0 0 1 1"] = "200 0 0 255",
    }) do
        lu.assertEquals(bytes(decode(columns):getVertexColor(2)), expected, columns)
    end
end

function tests.testDamageIsNamed()
    for text, message in pairs({
        ["OFF\n4 1 0\n" .. BODY .. "3 0 1 2\n"] = ":6: a vertex has 4 numbers",
        ["OFF\n3 1 0\n0 0 0\n2 0\n0 3 0\n3 0 1 2\n"] = ":4: expected a vertex's coordinate",
        ["OFF\n4 0 0\n0 0 0 9 9 9\n1 1 1 9 9 9\n2 2 2 9 9 9\n"] = ":5: the file ends after 3 of",
        ["OFF\r3 1 0\r0 0 0\r1e39 0 0\r0 3 0\r3 0 1 2"] = ":4: a coordinate is beyond",
        ["OFF\n3 1 0\n0 0 0\n1e999 0 0\n0 3 0\n3 0 1 2"] = ":4: expected a vertex's coordinate",
        ["OFF\n3 1 0\n0 0 0\n2,5 0 0\n0 3 0\n3 0 1 2"] = "write decimals with a point",
        ["OFF\n3 1 0\n0 0 0\n2 0 0\n0 3 0\n900000000 0 1 2"] = ":6: the file is too short",
        ["OFF\n900000000 900000000 0\n" .. BODY] = ":2: the file is too short",
        ["OFF\n3 1 0\n" .. BODY:sub(1, -2) .. " red"] = ":6: expected a face's colour",
        ["\xFF\xFEO\0F\0F\0"] = ":1: the text is UTF-16",
        ["OFF BINARY\n\127\0\0\127\0\0\0\0\0\0\0\0"] = "too short for its counts",
    }) do
        lu.assertErrorMsgContains(message, decode, text)
    end
end

function tests.testNumbersAreReadAsLuaReadsThem()
    math.randomseed(2)
    local formats = { "%.0f", "%.3f", "%.8f", "%.9f", "%.16f", "%.30f", "%g", "%.17g", "%+.12E" }
    local words = { "0", "0", "0" }
    for i = 4, 9000 do
        local number = (math.random() - 0.5) * 10.0 ^ math.random(-12, 12)
        words[i] = formats[math.random(#formats)]:format(number)
    end
    local mesh = decode("OFF 3000 0 0\n" .. table.concat(words, " "):gsub("(%S+ %S+ %S+) ", "%1\n"))
    for i, word in ipairs(words) do
        local expected = string.unpack("f", string.pack("f", tonumber(word)))
        lu.assertEquals(select((i - 1) % 3 + 1, mesh:getVertex((i + 2) // 3)) + 0, expected, word)
    end
end

function tests.testFarOffCoordinatesKeepTheirPrecision()
    local mesh = decode("OFF 2 0 0\n5310000.001 -412000.25 1\n5310000.004 -412000.5 2\n")
    lu.assertAlmostEquals({ mesh:getVertex(2) }, { 5310000.004, -412000.5, 2 }, 1e-8)
end

function tests.testSavedFilesReadBackTheSame()
    math.randomseed(3)
    for _, offset in ipairs({ 0, 1e9 }) do
        local vertices, faces = {}, {}
        for i = 1, 200 do
            local function color()
                local scale = i % 2 == 0 and 1 or 1 / 255
                local alpha = i % 3 == 0 and scale or 1
                return { math.random() * scale, math.random() * scale, 0, alpha }
            end
            vertices[i] = { offset + math.random(), math.random(), i, color = color() }
            vertices[i].uv, vertices[i].normal = { 0.5, 0.25 }, { 0, 0, 1 }
            faces[i] = { i, i % 200 + 1, i % 7 > 0 and 1 or nil }
            faces[i].color = i % 5 > 0 and color() or nil
        end
        local mesh, path = engine.mesh.new(vertices, faces), support.tempPath("saved.off")
        mesh:save(path)
        lu.assertStrContains(support.read(path), "STCNOFF\n200 200 0\n")
        local copy = engine.mesh.load(path)
        for i = 1, 200 do
            lu.assertAlmostEquals({ copy:getVertex(i) }, { mesh:getVertex(i) }, 1e-6)
            lu.assertEquals({ copy:getVertexColor(i) }, { mesh:getVertexColor(i) })
            lu.assertEquals({ copy:getFace(i) }, { mesh:getFace(i) })
        end
    end
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local text = "CNOFF 3 2 0\n" .. ("0 0 0 0 0 1 9 9 9\n"):rep(3) .. "3 0 1 2\n4 0 1 2 0 1 0 0\n"
    local path = support.tempPath("saved.off")
    lu.assertTrue(support.failEachAllocation(function()
        decode(text):save(path)
    end) > 8)
end

function tests.testTitlesAndSmallLetters()
    local body = "0 0 0 0 0 1\n1 0 0 0 0 1\n0 2 0 0 0 1\n3 0 1 2\n"
    for _, header in ipairs({
        "Off road truck\nNOFF\n3 1 0\n",
        "OFF file of a triangle\r\n\r\nnoff\r\n3 1 0\r\n",
        "noff\n3 1\n",
    }) do
        lu.assertEquals({ decode(header .. body):getBounds() }, { 0, 0, 0, 1, 2, 0 }, header)
    end
end

function tests.testAnAlphaOfOneBesideBytesIsOpaque()
    local mesh = decode("COFF 1 1 0\n0 0 0 255 0 0 1\n1 0 0 255 0 1\n")
    lu.assertEquals({ mesh:getVertexColor(1) }, { 1, 0, 0, 1 })
    lu.assertEquals({ mesh:getFace(1) }, { { 1 }, 0, 1, 0, 1 })
end

function tests.testSavingKeepsWhatOffCanHold()
    local function saved(text, name)
        local path = support.tempPath("saved.off")
        decode(text, name):save(path)
        return support.read(path)
    end
    local indexed = "OFF\n1 2 0\n0 0 0\n1 0 7\n1 0 255\n"
    lu.assertEquals(saved(indexed, "a.off"), indexed)
    local obj = "v 0 0 0\nv 1 0 0\nvt 0.5 1\nvt 0 0\nvn 0 0 1\nvn 0 0 1\nf 1/2/1 2/1/2\n"
    lu.assertStrContains(saved(obj .. "f 1/2/2 2", "a.obj"), "STNOFF\n2 2 0\n0 0 0 0 0 1 0 0\n")
    lu.assertStrContains(saved(obj, "a.obj"), "\n1 0 0 0 0 1 0.5 1\n")
    lu.assertStrMatches(saved(obj .. "f 1/1/1 2", "a.obj"), "NOFF\n2 2 0\n0 0 0 0 0 1\n.*")
end

return tests
