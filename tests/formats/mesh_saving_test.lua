-- What saving keeps of a mesh's materials.
local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
local samples = require("tests.support.gltf_samples")
local support = require("tests.support")

local g = engine.graphics
local tests = {}

local function square(material, picture)
    local file, primitive = samples.square()
    material.pbrMetallicRoughness.baseColorTexture = picture and samples.addTexture(file, picture)
    primitive.material = file:add("materials", material)
    return engine.mesh.decode(file:toGlb(), "a.glb")
end

local function photograph(mesh, shading)
    local x, y, z, radius = mesh:getSphere()
    return pictures.draw(96, 96, function()
        g.clear(0, 0, 1)
        g.setCamera({ position = { x + radius, y + radius, z + 2 * radius }, target = { x, y, z } })
        mesh:draw(nil, { shading = shading })
    end)
end

function tests.testAMaterialsColourGoesToItsFaces()
    local mesh = square({ pbrMetallicRoughness = { baseColorFactor = { 1, 0, 1, 1 } } })
    for _, name in ipairs({ "a.off", "a.ply", "a.stl" }) do
        lu.assertEquals(modelFiles.faceColor(modelFiles.resaved(mesh, name), 2), "FF00FFFF", name)
    end
end

function tests.testARealModelLooksTheSameAsAGlb()
    for _, file in ipairs({ "gltf/kaykit/Knight.glb", "ply/trimesh/points_bin.ply",
        "off/public/geomview_facecube.off", "off/cases/points_and_lines.off",
        "off/cases/far_from_origin.off", "off/cases/stcnoff.off" }) do
        local mesh = engine.mesh.load(support.shared("data/" .. file))
        local shading = file:find("glb$") and "smooth" or "flat"
        local before = photograph(mesh, shading)
        local after = photograph(modelFiles.resaved(mesh, "a.glb"), shading)
        local different = 0
        for at = 0, 96 * 96 - 1 do
            local x, y = at % 96, at // 96
            local apart = math.abs(before:getPixel(x, y) - after:getPixel(x, y))
            different = different + (apart > 0.02 and 1 or 0)
        end
        lu.assertTrue(different < 10, file .. ": " .. different)
    end
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local mesh = square({ pbrMetallicRoughness = {} }, pictures.fromText("RG"))
    local path = support.tempPath("a.glb")
    mesh:setFaceColor(1, 1, 0, 0)
    lu.assertTrue(support.failEachAllocation(function() mesh:save(path) end) > 20)
    lu.assertErrorMsgContains("an empty mesh", modelFiles.resaved, engine.mesh.new({}, {}), "a.glb")
end

function tests.testAFormatWithoutTexturesWarnsOfThem()
    local folder = support.tempFolder({
        ["a.obj"] = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
        ["a.mtl"] = "newmtl m\nmap_Kd a.png\n",
        ["a.png"] = engine.graphics.newImage(1, 1):encode(),
        ["main.lua"] = 'local m = engine.mesh.load("a.obj") m:save("b.glb") m:save("b.ply")',
    })
    local output = support.shell(support.command({ "--headless", folder }) .. " 2>&1")
    lu.assertStrMatches(output, "[^\n]*b%.ply: [^\n]*textures[^\n]*\n")
end

return tests
