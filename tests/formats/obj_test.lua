local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
local support = require("tests.support")

local g = engine.graphics
local facesOf = modelFiles.faces
local tests = {}

local SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"

local function decode(text)
    return engine.mesh.decode(text, "text.obj")
end

function tests.testSpellingsOfOneSquare()
    local lists = "vt 0 0\nvt 1\nvn 0 0 1\n"
    for _, text in ipairs({
        SQUARE .. "f 1 2 3 4",
        SQUARE .. "f -4 -3 -2 -1\n",
        "f 1 2 3 4\n" .. SQUARE,
        "\u{E9} is no statement\n" .. SQUARE .. "f 1 2 3 4",
        SQUARE .. lists .. "f 1/1 2/2 3//1 4/-1/-1 # a comment\n",
        SQUARE .. "f 1// 2/ 3 \\\r\n  4\n",
        SQUARE .. "f 1 2 3 \\\r\r\n  4\r\r\n",
        "\u{FEFF}A title\no it\ng a b\ns off\n" .. SQUARE:upper():gsub(" ", "\t") .. "F 1 2 3 4 ",
        (SQUARE:gsub("\n", " 1.0\r") .. "f 1 2 3 4\r"),
    }) do
        local mesh = decode(text)
        lu.assertEquals(facesOf(mesh), "1 2 3 4", text)
        lu.assertEquals({ mesh:getBounds() }, { -1, -1, 0, 1, 1, 0 }, text)
    end
end

function tests.testLinesPointsAndVertexColors()
    local mesh = decode(SQUARE .. "v 0 0 0 1 0 0.2\nl 1 2/1 3\np 4 5\n")
    lu.assertEquals(facesOf(mesh), "1 2; 2 3; 4; 5")
    lu.assertEquals({ mesh:getVertexColor(5) }, { 1, 0, 0.2, 1 })
    lu.assertEquals({ mesh:getVertexColor(1) }, { 1, 1, 1, 1 })
end

function tests.testANearlyBlackVertexAmongBytesStaysDark()
    local mesh = decode("v 0 0 0 1 1 0\nv 1 0 0 255 51 0\n")
    lu.assertEquals({ mesh:getVertexColor(1) }, { 1 / 255, 1 / 255, 0, 1 })
    lu.assertEquals({ mesh:getVertexColor(2) }, { 1, 0.2, 0, 1 })
end

function tests.testDamageIsNamed()
    for text, message in pairs({
        [SQUARE .. "f 1 2 9\nf 1 2 3\n"] = "text.obj:5: there is no vertex 9",
        [SQUARE .. "f 1/1 2/2 3/1\nvt 0 0"] = ":5: there is no texture coordinate 2",
        [SQUARE .. "f 0 1 2\n"] = ":5: an index is 0",
        [SQUARE .. "f 1 2 -5\n"] = ":5: vertex -5 would come before the first",
        [SQUARE .. "f 1 2 x\n"] = ":5: expected an index, found 'x'",
        [SQUARE .. "f\n1 2 3"] = ":5: expected an index, but the line ends",
        ["v 1 2\nv 1 2 3"] = ":1: expected a coordinate",
        ["v 1,5 2,0 3,0"] = "write decimals with a point",
        ["v 1 nan 3"] = "found 'nan'",
        ["\n<html>"] = ":2: the file holds no OBJ model",
    }) do
        lu.assertErrorMsgContains(message, decode, text)
    end
end

local MATERIALS = [[
newmtl red paint
Kd 1 0 0.2
d 0.4
newmtl wood
Kd 0 0 0
map_Kd -s 1 1 1 -clamp on C:\art\two tone.png
]]
local TEXTURED = SQUARE .. "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl wood\nf 1/1 2/2 3/3 4/4\n"

-- The texture is green above and blue below.
local function folderWith(model)
    local image = g.newImage(1, 2)
    image:setPixel(0, 0, 0, 1, 0)
    image:setPixel(0, 1, 0, 0, 1)
    return support.tempFolder({
        ["model.obj"] = model,
        ["my things.mtl"] = MATERIALS,
        ["bad.mtl"] = "newmtl a\n\nKd 1 red 0\n",
        ["two tone.png"] = image:encode(),
    }) .. "/model.obj"
end

function tests.testMaterialsColorTheFacesAfterThem()
    local faces = "f 1 2 3\nusemtl red paint\nf 1 2 3\nusemtl unknown\nf 1 2 3\n"
    warn("@off")
    local mesh = engine.mesh.load(folderWith("mtllib ./my things.mtl\n" .. SQUARE .. faces))
    warn("@on")
    lu.assertEquals({ mesh:getFace(1) }, { { 1, 2, 3 } })
    lu.assertEquals({ mesh:getFace(2) }, { { 1, 2, 3 }, 1, 0, 0.2, 0.4 })
    lu.assertEquals({ mesh:getFace(3) }, { { 1, 2, 3 } })
end

function tests.testATextureBesideTheModelIsDrawnUpright()
    local picture = support.tempPath("out.png")
    local model = folderWith("mtllib my things.mtl\n" .. TEXTURED)
    local settings = " --headless --size 64x64 yaw=0 pitch=0 shading=unlit --screenshot "
    support.succeeds(support.run(model .. settings .. picture))
    lu.assertEquals({ g.newImage(picture):getPixel(32, 20) }, { 0, 1, 0, 1 })
    lu.assertEquals({ g.newImage(picture):getPixel(32, 44) }, { 0, 0, 1, 1 })
end

-- Each material covers a third of the picture, and all share their texture coordinates.
function tests.testEachMaterialScalesAndOffsetsItsOwnTexture()
    local image = g.newImage(2, 2)
    local names = { ["100"] = "R", ["010"] = "G", ["001"] = "B", ["111"] = "W" }
    image:setPixel(0, 0, 1, 0, 0)
    image:setPixel(1, 0, 0, 1, 0)
    image:setPixel(0, 1, 0, 0, 1)
    image:setPixel(1, 1, 1, 1, 1)
    local model, materials = "mtllib a.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", ""
    for i, options in ipairs({ "-s 2", "-bm 1", "-o 0.5 0.5 0 -clamp off -s 1 0.5 1" }) do
        for _, corner in ipairs({ { -5, -1 }, { -3, -1 }, { -3, 1 }, { -5, 1 } }) do
            model = model .. ("v %d %d 0\n"):format(2 * i + corner[1], corner[2])
        end
        model = model .. ("usemtl m%d\nf -4/1 -3/2 -2/3 -1/4\n"):format(i)
        materials = materials .. ("newmtl m%d\nmap_Kd %s a.png\n"):format(i, options)
    end
    local files = { ["a.obj"] = model, ["a.mtl"] = materials, ["a.png"] = image:encode() }
    local path = support.tempFolder(files) .. "/a.obj"
    g.push("all")
    g.setCanvas(g.newCanvas(120, 40))
    g.setCamera({ position = { 0, 0, 3 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
    engine.mesh.load(path):draw(nil, { shading = "unlit" })
    local picture = ""
    for y = 10, 30, 20 do
        for x = 5, 115, 10 do
            picture = picture .. names[("%.0f%.0f%.0f"):format(g.getPixel(x, y))]
        end
        picture = picture .. " "
    end
    g.pop()
    lu.assertEquals(picture, "RGRGRRGGGGRR BWBWBBWWGGRR ")

    files["a.mtl"] = "newmtl m1\nmap_Kd -s 1,5 1,5 a.png\n"
    path = support.tempFolder(files) .. "/a.obj"
    lu.assertStrContains(select(2, modelFiles.photograph(path)), "a.mtl:2: expected a scale")
end

function tests.testAMissingLibraryAndADamagedOneWarn()
    local result = support.run({ "--headless", folderWith("mtllib gone.mtl\n" .. TEXTURED) })
    support.succeeds(result)
    lu.assertStrContains(result.stderr, "'gone.mtl' is not beside it")
    local damaged = folderWith("mtllib gone.mtl bad.mtl\n" .. TEXTURED)
    lu.assertStrContains(select(2, modelFiles.photograph(damaged)), "bad.mtl:3: expected a colour")
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local path = folderWith("mtllib my things.mtl\n" .. SQUARE .. "usemtl red paint\nf 1 2 3\n")
    lu.assertTrue(support.failEachAllocation(function()
        engine.mesh.load(path)
    end) > 10)
end

function tests.testUndefinedNormalsAreMissingOnes()
    local lists = "vn nan -nan nan\nvn -1.#IND00 -1.#IND00 -1.#IND00\nvt NaN NaN\n"
    lu.assertEquals(facesOf(decode(SQUARE .. lists .. "f 1/1/1 2/1/2 3/1/2")), "1 2 3")
    lu.assertErrorMsgContains("text.obj:5: expected a coordinate", decode, SQUARE .. "vn 0 x 1")
end

function tests.testACommentIsNoPartOfAMaterialsName()
    local mesh = engine.mesh.load(support.tempFolder({
        ["a.obj"] = SQUARE .. "mtllib a.mtl # looks\nusemtl Material #1 # the lid\nf 1 2 3\n",
        ["a.mtl"] = "newmtl Material #1\t# red\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\n",
    }) .. "/a.obj")
    lu.assertEquals({ mesh:getFace(1) }, { { 1, 2, 3 }, 1, 0, 0, 1 })
end

local function fault(path)
    return support.root .. "/" .. support.shared("faults/models/" .. path)
end

function tests.testFilesAsExportersWriteThem()
    local textured = modelFiles.photograph(fault("normals_absent/vn_absent.obj"))(24, 24)
    lu.assertNotEquals(textured, "FFFFFFFF")
    for path, color in pairs({
        ["twin_faces/shapenet_double.obj"] = "FF0000FF",
        ["mtl_d_zero/d0.obj"] = "FF0000FF",
        ["atlas_mip_bleed/atlas.obj"] = "FFA000FF",
        ["normal_index_zero/vn_zero.obj"] = textured,
        ["texture_case/tex_case.obj"] = textured,
        ["mtllib_case/mtl_case.obj"] = textured,
        ["texture_in_parent/models/a.obj"] = textured,
        ["texture_tga/tga.obj"] = textured,
        ["map_d_ignored/map_d.obj"] = textured,
    }) do
        local pixel, warnings = modelFiles.photograph(fault(path))
        lu.assertEquals({ pixel(24, 24), warnings }, { color, "" }, path)
        lu.assertEquals(pixel(13, 13) == "00000000", path:find("map_d") ~= nil, path)
    end
    for path, warning in pairs({
        ["mtl_decimal_comma/kd_comma.obj"] = "m.mtl:2: expected a colour's red, green and blue",
        ["usemtl_unknown/usemtl_unknown.obj"] = ":10: no material file has the material '",
    }) do
        local pixel, warnings = modelFiles.photograph(fault(path))
        lu.assertEquals(pixel(24, 24), "FFFFFFFF")
        lu.assertStrContains(warnings, warning)
    end
end

function tests.testMissingNormalsAreWorkedOut()
    local expected = modelFiles.photograph(fault("texture_case/tex_case.obj"), "shading=smooth")
    for _, path in ipairs({ "normals_absent/vn_absent.obj", "normal_index_zero/vn_zero.obj" }) do
        lu.assertEquals(modelFiles.photograph(fault(path), "shading=smooth")(14, 50),
            expected(14, 50))
    end
end

-- Gives the colours of the square's upper and lower halves.
local function halves(material, settings)
    local pixel = modelFiles.photograph(support.tempFolder({
        ["a.obj"] = "mtllib a.mtl\n" .. TEXTURED,
        ["a.mtl"] = "newmtl wood\n" .. material,
        ["colors.png"] = pictures.fromText("G B"):encode(),
        ["grey.png"] = pictures.plainPng(1, 2, 0, 0, "\0\255\0\0"),
        ["alpha.png"] = pictures.fromText("- K"):encode(),
    }) .. "/a.obj", settings)
    return pixel(32, 20) .. " " .. pixel(32, 44)
end

function tests.testMasksClampingAndEmission()
    lu.assertEquals(halves("map_Kd colors.png\nmap_d grey.png"), "00FF00FF 00000000")
    lu.assertEquals(halves("Kd 1 0 0\nmap_d alpha.png"), "00000000 FF0000FF")
    lu.assertEquals(halves("map_Kd grey.png\nmap_d grey.png"), "FFFFFFFF 000000FF")
    lu.assertEquals(halves("map_Kd -o 0 0.5 colors.png"), "0000FFFF 00FF00FF")
    lu.assertEquals(halves("map_Kd -clamp on -o 0 0.5 colors.png"), "00FF00FF 00FF00FF")
    lu.assertEquals(halves("Kd 0 0 0\nKe 1 0 0", ""), "FF0000FF FF0000FF")
    lu.assertEquals(halves("Kd 0 0 0\nKe 0 0 0\nmap_Ke colors.png", ""), "00FF00FF 0000FFFF")
end

function tests.testOneClearMaterialAmongOthersStaysClear()
    local mesh = engine.mesh.load(support.tempFolder({
        ["a.obj"] = SQUARE .. "mtllib a.mtl\nusemtl glass\nf 1 2 3\nusemtl wall\nf 1 3 4\n",
        ["a.mtl"] = "newmtl glass\nd 0\nnewmtl wall\n",
    }) .. "/a.obj")
    lu.assertEquals(modelFiles.faceColor(mesh, 1), "FFFFFF00")
end

-- One row of 40,000 pixels, which ImageMagick would not write: red on the left, and then blue.
function tests.testATexturePastTheLimitIsShrunk()
    local header = ("<BBBI5I4I2I2BB"):pack(0, 0, 2, 0, 0, 40000, 1, 24, 0)
    local folder = support.tempFolder({
        ["a.obj"] = "mtllib a.mtl\n" .. TEXTURED,
        ["a.mtl"] = "newmtl wood\nmap_Kd wide.tga",
        ["wide.tga"] = header .. ("\0\0\255"):rep(20000) .. ("\255\0\0"):rep(20000),
    })
    local function check()
        local pixel, warnings = modelFiles.photograph(folder .. "/a.obj")
        lu.assertEquals({ pixel(20, 32), pixel(44, 32), warnings }, { "FF0000FF", "0000FFFF", "" })
    end
    check()
    lu.assertErrorMsgContains("40000x1 pixels is not allowed", g.newImage, folder .. "/wide.tga")
    local row = "\0" .. ("\255\0\0"):rep(9000) .. ("\0\0\255"):rep(9000)
    support.write(folder .. "/wide.tga", pictures.plainPng(18000, 1, 2, 0, row))
    check()
end

return tests
