-- Small glTF files to test with, each as a file of art.gltf that can still be changed.
local gltf = require("art.gltf")
local support = require("tests.support")

local samples = {}

-- A square from -1 to 1 that faces +z. Also returns its primitive and its node.
function samples.square()
    local file = gltf.new()
    local primitive = {
        attributes = {
            POSITION = file:accessor("VEC3", { -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0 }),
            TEXCOORD_0 = file:accessor("VEC2", { 0, 1, 1, 1, 1, 0, 0, 0 }),
        },
        indices = file:accessor("SCALAR", { 0, 1, 2, 0, 2, 3 }, "I1"),
    }
    local node = { name = "square", mesh = file:add("meshes", { primitives = { primitive } }) }
    file:add("scenes", { nodes = { file:add("nodes", node) } })
    return file, primitive, node
end

-- Adds a clip of one channel.
function samples.addClip(file, name, node, path, times, values, interpolation)
    local kind = ({ rotation = "VEC4", weights = "SCALAR" })[path] or "VEC3"
    local input, output = file:accessor("SCALAR", times), file:accessor(kind, values)
    file:add("animations", {
        name = name,
        channels = { { sampler = 0, target = { node = node, path = path } } },
        samplers = { { input = input, output = output, interpolation = interpolation } },
    })
end

-- The square, whose top follows the joint "top" (at y = 1, under "base"), and whose target "wide"
-- moves its right side by 1. The clip "lift" raises that joint by 2 in 2 seconds.
function samples.rigged()
    local file, primitive, node = samples.square()
    local attributes = primitive.attributes
    attributes.NORMAL = file:accessor("VEC3", { 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1 })
    attributes.JOINTS_0 =
        file:accessor("VEC4", { 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, "I1")
    attributes.WEIGHTS_0 =
        file:accessor("VEC4", { 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0 }, "I1",
            true)
    primitive.targets =
        { { POSITION = file:accessor("VEC3", { 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0 }) } }
    file.json.meshes[1].extras = { targetNames = { "wide" } }
    local top = file:add("nodes", { name = "top", translation = { 0, 1, 0 } })
    local base = file:add("nodes", { name = "base", children = { top } })
    table.insert(file.json.scenes[1].nodes, base)
    node.skin = file:add("skins", {
        joints = { base, top },
        inverseBindMatrices = file:accessor("MAT4", {
            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,
        }),
    })
    samples.addClip(file, "lift", top, "translation", { 0, 2 }, { 0, 1, 0, 0, 3, 0 })
    return file, primitive, node
end

-- Embeds an Image, and returns what a material names it by.
function samples.addTexture(file, image, sampler)
    local path = support.tempPath("texture.png")
    image:save(path)
    local source = file:add("images", { bufferView = file:view(support.read(path)) })
    sampler = file:add("samplers", sampler or { magFilter = 9728 })
    return { index = file:add("textures", { source = source, sampler = sampler }) }
end

function samples.save(file)
    return support.tempFile("model.glb", file:toGlb())
end

function samples.load(file)
    return engine.model.load(samples.save(file))
end

return samples
