-- What a glTF's parts mean, and what is said of a bad one.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local samples = require("tests.support.gltf_samples")
local support = require("tests.support")

local g = engine.graphics

local function flatten(file)
    return engine.mesh.decode(file:toGlb(), "a.glb")
end

local function faces(mesh)
    local list = {}
    for face = 1, select(2, mesh:getCounts()) do
        list[face] = table.concat(mesh:getFace(face))
    end
    return table.concat(list, " ")
end

-- The pixels at the middles of the square's left and right halves, over blue.
local function colors(file, side, options, tint)
    local picture = pictures.draw(8, 8, function()
        g.clear(0, 0, 1)
        g.setCamera({ position = { 0, 0, side or 1 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
        g.setColor(tint or { 1, 1, 1 })
        samples.load(file):draw(options or { shading = "unlit" })
    end)
    return ("%06X %06X"):format(pictures.pixel(picture, 1, 4) & 0xFFFFFF,
        pictures.pixel(picture, 6, 4) & 0xFFFFFF)
end

local function withMaterial(material, picture)
    local file, primitive = samples.square()
    material.pbrMetallicRoughness = material.pbrMetallicRoughness or {}
    material.pbrMetallicRoughness.baseColorTexture = picture and samples.addTexture(file, picture)
    primitive.material = file:add("materials", material)
    return file
end

local tests = {}

function tests.testEveryModeGivesItsFaces()
    for mode, expected in pairs({
        [0] = "1 2 3 4", "12 34", "12 23 34 41", "12 23 34", "123", "123 243", "123 134",
    }) do
        local file, primitive = samples.square()
        primitive.mode, primitive.indices = mode, nil
        lu.assertEquals(faces(flatten(file)), expected)
    end
end

function tests.testDataMayBeEmbeddedOrBesideIt()
    local file = samples.square()
    local text, buffer = file:toGltf("data/a%20é.bin")
    local folder = support.tempFolder({
        ["m/beside.gltf"] = "\xEF\xBB\xBF" .. text:gsub("\n", "\r\n"), ["m/data/A é.BIN"] = buffer,
        ["m/embedded.GLTF"] = file:toGltf(),
        ["game/main.lua"] = [[for _, path in ipairs({...}) do
            print(engine.model.load(path):getTriangleCount())
        end]],
    })
    local result = support.run("--headless game/main.lua m/beside.gltf m/embedded.GLTF",
        { directory = folder })
    lu.assertEquals(support.succeeds(result), "2\n2\n")
end

function tests.testABufferPassesThePathCheck()
    local _, buffer = samples.square():toGltf("")
    for _, name in ipairs({ "notes.txt", ".hidden.bin", "../../../far.bin" }) do
        local folder = support.tempFolder({
            ["a/b/c/model.gltf"] = samples.square():toGltf(name), ["a/b/c/" .. name] = buffer,
            ["game/main.lua"] = "engine.model.load(...)",
        })
        support.fails(support.run("--headless game/main.lua a/b/c/model.gltf",
            { directory = folder }), name)
    end
end

function tests.testQuantisedInterleavedAndSparseAccessors()
    local file, primitive = samples.square()
    local view =
        file:view(("<i2i2i2xx"):rep(4):pack(-32768, 0, 0, 32767, 0, 0, 0, 0, 0, 0, 0, 32767))
    file.json.bufferViews[view + 1].byteStride = 8
    primitive.attributes.POSITION = file:add("accessors", {
        bufferView = view, type = "VEC3", componentType = 5122, normalized = true, count = 4,
        sparse = {
            count = 1,
            indices = { bufferView = file:view("\2"), componentType = 5121 },
            values = { bufferView = file:view(("<i2i2i2"):pack(0, 32767, 0)) },
        },
    })
    lu.assertEquals({ flatten(file):getBounds() }, { -1, 0, 0, 1, 1, 1 })
    primitive.indices = file:accessor("SCALAR", { 3, 2, 1 }, "I2") -- it takes only these
    lu.assertEquals({ flatten(file):getBounds() }, { 0, 0, 0, 1, 1, 1 })
end

function tests.testAFarOffNodeKeepsItsPrecision()
    local file, _, node = samples.square()
    node.translation = { 6378137.25, 0, 0 }
    node.scale = { 0.125, 1, 1 }
    lu.assertEquals(samples.load(file):getBounds(), 6378137.125)
    lu.assertEquals(flatten(file):getBounds(), 6378137.125)
end

function tests.testASceneMayListANodeThatHasAParentOutsideIt()
    local file = samples.square()
    file:add("nodes", { children = { 0 }, translation = { 9, 9, 9 } })
    lu.assertEquals({ samples.load(file):getBounds() }, { -1, -1, 0, 1, 1, 0 })
end

function tests.testColoursAreInLinearLight()
    local purple = { baseColorFactor = { 0.5, 0, 1, 0.1 } }
    lu.assertEquals(colors(withMaterial({ pbrMetallicRoughness = purple })), "BC00FF BC00FF")
    local file, primitive = samples.square()
    primitive.attributes.COLOR_0 =
        file:accessor("VEC3", { 0, 0.5, 0, 0, 0.5, 0, 0, 0.5, 0, 0, 0.5, 0 })
    lu.assertEquals(colors(file), "00BC00 00BC00")
end

function tests.testAlphaModes()
    local picture = g.newImage(2, 1)
    picture:setPixel(0, 0, 1, 0, 0, 0.2)
    picture:setPixel(1, 0, 1, 0, 0, 0.6)
    lu.assertEquals(colors(withMaterial({}, picture)), "FF0000 FF0000")
    lu.assertEquals(colors(withMaterial({ alphaMode = "MASK" }, picture)), "0000FF FF0000")
    lu.assertEquals(colors(withMaterial({ alphaMode = "MASK", alphaCutoff = 0.7 }, picture)),
        "0000FF 0000FF")
    lu.assertEquals(colors(withMaterial({ alphaMode = "BLEND" }, picture)), "3300CC 990066")
end

function tests.testBacksShowOnlyIfDoubleSidedAndAMirrorKeepsTheFront()
    lu.assertEquals(colors(withMaterial({}), -1), "0000FF 0000FF")
    lu.assertEquals(colors(withMaterial({ doubleSided = true }), -1), "FFFFFF FFFFFF")
    local file, _, node = samples.square()
    node.scale = { -1, 1, 1 }
    lu.assertEquals(colors(file), "FFFFFF FFFFFF")
    lu.assertEquals(faces(flatten(file)), "321 431")
    file = samples.rigged()
    file.json.nodes[3].scale = { -1, 1, 1 }
    lu.assertEquals(colors(file, 1, {}), "FFFFFF FFFFFF")
end

function tests.testTextureTransformsAndWrapping()
    local file = withMaterial({}, pictures.fromText("RG"))
    file.json.materials[1].pbrMetallicRoughness.baseColorTexture.extensions =
        { KHR_texture_transform = { offset = { 0.5, 0 } } }
    lu.assertEquals(colors(file), "00FF00 FF0000")
    file.json.samplers[1].wrapS = 33071
    lu.assertEquals(colors(file), "00FF00 00FF00")
end

function tests.testUnlitAndEmissionNeedNoLight()
    local dark = { light = { 1, 0, 0 }, ambient = 0 }
    lu.assertEquals(colors(withMaterial({}), 1, dark), "000000 000000")
    lu.assertEquals(colors(withMaterial({ extensions = { KHR_materials_unlit = {} } }), 1, dark),
        "FFFFFF FFFFFF")
    local file = withMaterial({ emissiveFactor = { 1, 1, 1 } }, pictures.fromText("W"))
    local primitive = file.json.meshes[1].primitives[1]
    local use = samples.addTexture(file, pictures.fromText("RG"))
    file.json.materials[1].emissiveTexture = use
    lu.assertEquals(colors(file, 1, dark), "FF0000 00FF00")
    lu.assertEquals(colors(file, 1, dark, { 0.1, 0.1, 0.1 }), "FF0000 00FF00") -- as drawLit tints
    use.texCoord, primitive.attributes.TEXCOORD_1 =
        1, file:accessor("VEC2", { 1, 1, 0, 1, 0, 0, 1, 0 })
    lu.assertEquals(colors(file, 1, dark), "00FF00 FF0000")
end

function tests.testAMissingPictureIsAWarning()
    local file = withMaterial({}, pictures.fromText("W"))
    file.json.images[1] = { uri = "gone.png" }
    local result =
        support.runScript("print(engine.model.load(...):getTriangleCount())", samples.save(file))
    lu.assertEquals(support.succeeds(result), "2\n")
    lu.assertStrContains(result.stderr, "images[0]: 'gone.png' is not beside it")
end

local FAULTS = {
    ["accessors[0]: its 4000000000 elements reach past"] = function(j)
        j.accessors[1].count = 4e9
    end,
    ["accessors[0]: the file unfolds to"] = function(j)
        j.accessors[1].count, j.accessors[1].bufferView = 4e9, nil
    end,
    ["accessors[0]: a VEC2 will not do as POSITION"] = function(j) j.accessors[1].type = "VEC2" end,
    ["accessors[0].count: must be a whole number"] = function(j) j.accessors[1].count = -1 end,
    ["accessors[2]: element 5 is 3, but there are 3 vertices"] = function(j)
        j.accessors[1].count = 3
    end,
    ["NORMAL: has 2 elements for 4 vertices"] = function(j) j.accessors[4].count = 2 end,
    ["bufferViews[0]: reaches past its buffer"] = function(j)
        j.bufferViews[1].byteOffset = 9999
    end,
    ["nodes[0].mesh: refers to number 7, but the list has 1"] = function(j) j.nodes[1].mesh = 7 end,
    ["nodes[1]: is among its own ancestors"] = function(j) j.nodes[2].children = { 2 } end,
    ["node 1 has a parent already"] = function(j) j.nodes[1].children = { 1 } end,
    ["nodes[1].translation: must have 3 numbers"] = function(j) j.nodes[2].translation = { 1 } end,
    ["nodes[0]: its mesh uses joint 1, but its skin has 1"] = function(j)
        j.skins[1].joints = { 2 }
    end,
    ["samplers[0]: its output has 2 elements, and its keys need 6"] = function(j)
        j.animations[1].samplers[1].interpolation = "CUBICSPLINE"
    end,
    ["asset.version: only version 2"] = function(j) j.asset.version = "1.0" end,
    ["the extension EXT_meshopt_compression is not supported"] = function(j)
        j.extensionsRequired = { "KHR_materials_sheen", "EXT_meshopt_compression" }
    end,
}

function tests.testAFaultNamesItsPlaceAndCause()
    for message, spoil in pairs(FAULTS) do
        local file = samples.rigged()
        spoil(file.json)
        lu.assertErrorMsgContains(message, engine.mesh.decode, file:toGlb(), "a.glb")
    end
    local text = '{"asset": {"version": "2.0"},\n"nodes": [{},\n{"scale": "big"}]}'
    lu.assertErrorMsgContains("a.gltf:3: nodes[1].scale: must be an array", engine.mesh.decode,
        text, "a.gltf")
end

function tests.testAFileThatIsCutShortAnywhereIsRefused()
    local whole = samples.rigged():toGlb()
    for size = 0, #whole - 1, 7 do
        lu.assertErrorMsgContains("a.glb:", engine.mesh.decode, whole:sub(1, size), "a.glb")
    end
end

function tests.testASceneThatPlacesTooMuchIsRefused()
    local file, _, node = samples.square()
    local zeros = file:add("accessors", { type = "VEC3", componentType = 5126, count = 3000 })
    node.extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = zeros } } }
    lu.assertEquals(samples.load(file):getTriangleCount(), 6000)
    file.json.meshes[1].primitives[2] = { attributes = { POSITION = zeros } }
    file.json.accessors[zeros + 1].count = 30000
    lu.assertErrorMsgContains("nodes[0]: a scene is limited to", samples.load, file)
end

function tests.testALongChainOfNodesLoads()
    local file, count = samples.square(), 50000
    for i = 1, count do
        file:add("nodes", { children = { i - 1 }, translation = { 1, 0, 0 } })
    end
    file.json.scenes[1].nodes = { count }
    lu.assertEquals(samples.load(file):getBounds(), count - 1)
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local file, primitive = samples.rigged()
    local use = samples.addTexture(file, pictures.fromText("RG"))
    primitive.material =
        file:add("materials", { pbrMetallicRoughness = { baseColorTexture = use } })
    file.json.nodes[1].weights = { 1 }
    local path = support.tempFile("rigged.gltf", (file:toGltf()))
    warn("@off")
    local runs = support.failEachAllocation(function()
        local model <close> = engine.model.load(path)
        model:clone():draw()
        lu.assertEquals(select(4, model:getBounds()), 2)
        engine.mesh.load(path):release()
    end)
    warn("@on")
    lu.assertTrue(runs > 50)
end

return tests
