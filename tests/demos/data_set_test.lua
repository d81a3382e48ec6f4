-- engine folder --headless --out DIR views=12
local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
local support = require("tests.support")

local g = engine.graphics
local tests = {}

local SIDE = 40
local TRIANGLE = "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"

local function run(folder, arguments)
    return support.run(("--headless --size %dx%d %s"):format(SIDE, SIDE, arguments),
        { directory = folder })
end

local function shell(folder, command)
    return (support.shell(("cd %s && %s"):format(support.quote(folder), command)))
end

-- A glass box that glows, far from the origin, with a stray vertex.
local CENTER, HALF = { 90000, -20, 7 }, { 3, 2, 1 }

local function boxFiles()
    local text = "mtllib box.mtl\nusemtl glass\n"
    for corner = 0, 7 do
        text = text .. "v"
        for axis = 1, 3 do
            text = text .. " " .. CENTER[axis] + HALF[axis] * ((corner >> axis - 1 & 1) * 2 - 1)
        end
        text = text .. "\n"
    end
    return {
        ["in/box.obj"] = text .. "v 0 0 0\nf 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\n"
            .. "f 2 4 8 6\n",
        ["in/box.mtl"] = "newmtl glass\nKd 0 0 1\nKe 1 0 0\nd 0.5\n",
    }
end

local function transform(matrix, point, w)
    local result = {}
    for row = 1, 3 do
        local m = matrix[row]
        result[row] = m[1] * point[1] + m[2] * point[2] + m[3] * point[3] + m[4] * w
    end
    return result
end

-- Checks that each pixel with a depth lies on a side of the box, and has that side's normal.
local function checkView(folder, number, camera, unit, width, height)
    local function file(kind)
        return ("%s/out/box/%s_%02d.png"):format(folder, kind, number)
    end
    local depths = support.shell("convert " .. file("depth") .. " -depth 16 -endian MSB gray:-")
    local mask, normals = g.newImage(file("mask")), g.newImage(file("normals"))
    local k, seen = camera.intrinsics, 0
    lu.assertEquals(#depths, 2 * width * height)
    pictures.each(mask, function(x, y, shown)
        local z = (">I2"):unpack(depths, 2 * (y * width + x) + 1) * unit
        lu.assertEquals(shown, z > 0 and 0xFFFFFFFF or 0xFF000000)
        if z == 0 then return end
        local spread = camera.projection == "perspective" and z or 1
        local own = { (x - k[1][3]) / k[1][1] * spread, (y - k[2][3]) / k[2][2] * spread, z }
        local point = transform(camera.cameraToWorld, own, 1)
        lu.assertAlmostEquals(transform(camera.worldToCamera, point, 1), own, 1e-4)
        local red, green, blue = normals:getPixel(x, y)
        local normal = transform(camera.cameraToWorld,
            { 2 * red - 1, 1 - 2 * green, 1 - 2 * blue }, 0)
        local sides = 0
        for axis = 1, 3 do
            local offset = (point[axis] - CENTER[axis]) / HALF[axis]
            lu.assertTrue(math.abs(offset) < 1.02, offset)
            if math.abs(normal[axis]) > 0.98 then
                sides = sides + 1
                lu.assertAlmostEquals(offset, normal[axis], 0.02)
            end
        end
        lu.assertEquals(sides, 1)
        seen = seen + 1
    end)
    lu.assertTrue(seen > 100, seen)
end

function tests.testDepthUnprojectsOntoTheMesh()
    for _, settings in ipairs({ "", "orthographic up=z pitch=-35", "fov=80 zoom=1.3 up=x" }) do
        local folder = support.tempFolder(boxFiles())
        support.succeeds(run(folder, "in --size 48x36 --out out views=3 depth normals mask "
            .. settings))
        local cameras = engine.json.decode(support.read(folder .. "/out/box/cameras.json"))
        for number, camera in ipairs(cameras.views) do
            lu.assertEquals(camera.yaw, 30 + 120 * (number - 1))
            checkView(folder, number - 1, camera, cameras.depthUnit, cameras.width, cameras.height)
        end
        lu.assertEquals(#cameras.views, 3)
    end
end

function tests.testAViewIsTheThumbnailFromThere()
    local folder = support.tempFolder(boxFiles())
    support.succeeds(run(folder, "in --out out views=4 mask transparent"))
    support.succeeds(run(folder, "in/box.obj --screenshot one.png yaw=210 transparent"))
    pictures.assertSame(g.newImage(folder .. "/out/box/view_02.png"),
        g.newImage(folder .. "/one.png"))
end

function tests.testARunDrawsOnlyWhatIsMissingOrStale()
    local folder = support.tempFolder({ ["in/a.off"] = TRIANGLE, ["in/b.off"] = TRIANGLE,
        ["in/c.off"] = TRIANGLE })
    shell(folder, "touch -d 2001-01-01 in/*")
    support.succeeds(run(folder, "in --out out views=2"))
    local whole = shell(folder, "cksum out/*/*")
    shell(folder, "touch -d 2002-01-01 out/* out/*/*; rm out/b/view_01.png; touch in/c.off")
    lu.assertStrContains(support.succeeds(run(folder, "in --out out views=2")),
        "out/a is there already")
    lu.assertEquals(shell(folder, "find out -name '*.png' -newermt 2003-01-01 | sort"),
        "out/b/view_01.png\nout/c/view_00.png\nout/c/view_01.png\n")
    lu.assertEquals(shell(folder, "cksum out/*/*"), whole)
    support.succeeds(run(folder, "in --out out views=2 mask"))
    lu.assertTrue(support.exists(folder .. "/out/a/mask_01.png"))
    support.fails(run(folder, "in --out out views=3 edges"), "made with edges=false views=2")
end

function tests.testAChangedOrNewTextureIsNoticed()
    local folder = support.tempFolder({
        ["in/a.obj"] = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
        ["in/a.mtl"] = "newmtl m\nmap_Kd skin.png\n",
        ["in/other.mtl"] = "newmtl m\nmap_Kd red.png\n",
        ["in/red.png"] = pictures.fromText("R"):encode(),
    })
    local function redraws(change, given)
        shell(folder, "touch -d 2001-01-01 in/*; touch -cd 2002-01-01 out/* out/*/*;" .. change)
        support.succeeds(run(folder, given .. " --out out views=1"))
        return shell(folder, "find out -name '*.png' -newermt 2003-01-01") ~= ""
    end
    for _, given in ipairs({ "in", "in/a.obj" }) do
        lu.assertTrue(redraws("rm -rf out in/skin.png", given))
        lu.assertFalse(redraws("true", given))
        lu.assertTrue(redraws("cp in/red.png in/skin.png", given))
        lu.assertFalse(redraws("touch in/red.png", given))
        lu.assertTrue(redraws("touch in/skin.png", given))
    end
    lu.assertTrue(redraws("cp in/other.mtl in/a.mtl", "in"))
    lu.assertEquals(support.read(folder .. "/out/a/sources-2.txt"),
        "in/a.mtl\nin/red.png\n")
end

function tests.testShardsShareTheModelsOut()
    local files = {}
    for _, name in ipairs({ "a.off", "b.off", "b.OFF", "more/a.off", "z.off" }) do
        files["in/" .. name] = TRIANGLE
    end
    local folder, lines = support.tempFolder(files), ""
    for shard = 0, 2 do
        local arguments = ("in --out out views=1 shard=%d/3"):format(shard)
        lines = lines .. support.succeeds(run(folder, arguments))
    end
    lu.assertEquals(lines, "[1/1] out/b-off\n[1/2] out/a\n[2/2] out/more/a\n"
        .. "[1/2] out/b-OFF\n[2/2] out/z\n")
    lu.assertEquals(support.succeeds(run(folder, "in --out none shard=7/9")), "")
    support.fails(run(folder, "in --out out shard=4/3"), "shard is like 3/16")
    support.fails(run(folder, "in/a.off views=12"), "views needs --out")
end

function tests.testLinksAreFollowedAndSkippingIsReported()
    local files = boxFiles()
    files["blob"], files["set/notes.txt"], files["set/a.fbx"] = TRIANGLE, "", ""
    files["game/main.lua"] = "print(pcall(engine.mesh.load, ... .. '/blob.off'))"
    local folder = support.tempFolder(files)
    shell(folder, "cd set; ln -s ../in/box.obj linked.obj; ln -s ../blob blob.off; "
        .. "ln -s gone gone.off; ln -s . loop")
    local result = run(folder, "set --out out shading=unlit background=black")
    lu.assertEquals(support.succeeds(result), "[1/2] out/blob.png\n[2/2] out/linked.png\n")
    for _, skipped in ipairs({ "gone.off: a link", "loop: a link", ".fbx (1), .txt (1)" }) do
        lu.assertStrContains(result.stderr, skipped)
    end
    local _, green, blue = g.newImage(folder .. "/out/linked.png"):getPixel(20, 20)
    lu.assertTrue(green == 0 and blue > 0.5)
    lu.assertStrContains(support.succeeds(run(folder, "game set")), "false")
end

function tests.testWritingIntoTheModelsFolderReplacesNoInput()
    local texture = pictures.fromText("G"):encode()
    local folder = support.tempFolder({
        ["in/a.obj"] = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1",
        ["in/a.mtl"] = "newmtl m\nmap_Kd a/view_00.png",
        ["in/a/view_00.png"] = texture,
    })
    shell(folder, "touch -d 2001-01-01 in/a/*")
    for _ = 1, 2 do
        support.fails(run(folder, "in --out in views=2"), "this run reads that file")
        lu.assertEquals(support.read(folder .. "/in/a/view_00.png"), texture)
    end
end

function tests.testAStrayVertexIsNotFramed()
    local path = support.shared("faults/models/stray_vertex/stray_vertex.obj")
    local pixel = modelFiles.photograph(path)
    lu.assertEquals({ pixel(12, 12), pixel(51, 51), pixel(5, 32) },
        { "FFFFFFFF", "FFFFFFFF", "00000000" })
end

-- From blank to noise, at sizes round those of the packer's words and runs.
function tests.testPicturesSavedTogetherReadBackTheSame()
    math.randomseed(3)
    local folder, files = support.tempFolder(), {}
    for i = 1, 60 do
        local image, busy = g.newImage(math.random(i * 3), math.random(20)), (i % 6 / 5) ^ 4
        image:mapPixel(function()
            local alpha = i % 4 == 0 and math.random(0, 1) or 1
            if math.random() >= busy then return 0, 0, 0, i % 4 == 0 and 0 or 1 end
            return math.random(), math.random() ^ 9, math.random(), alpha
        end)
        files[i] = { image = image, path = ("%s/%d.png"):format(folder, i) }
    end
    g.saveImages(files)
    for _, file in ipairs(files) do
        pictures.assertSame(g.newImage(file.path), file.image)
    end
    lu.assertEquals(shell(folder, "identify -regard-warnings *.png 2>&1 | grep -c PNG"), "60\n")
    files[2].content = "mask"
    lu.assertErrorMsgContains("entry 2 needs a canvas", g.saveImages, files)
    files[2].content = "depth"
    lu.assertErrorMsgContains("entry 2: depth needs a unit", g.saveImages, files)
end

return tests
