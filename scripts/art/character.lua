-- Makes an animated glTF character out of round parts, a skeleton and clips.
-- x is its left, y up, and z its front.
local gltf = require("art.gltf")
local paint = require("lib.paint")
local shapes = require("art.shapes")

local KEYS_A_SECOND = 24
local MOST_JOINTS = 4 -- of one part

---@class character.Joint
---@field name string
---@field parent? string It comes earlier in the list.
---@field at number[] In the model's axes.

---@class character.Part: shapes.Part
---@field joints string[] Each vertex follows those of them that are nearest.
---@field glows? boolean It is emissive, so has no shaded side.

---Degrees about x, then z, then y; and a move.
---@alias character.Turn { pitch?: number, roll?: number, yaw?: number, move?: number[] }

---For a phase from 0 to 1, `pose` turns the same joints each time.
---@class character.Clip
---@field name string
---@field seconds number
---@field pose fun(phase: number): table<string, character.Turn>

---@class character.Design
---@field name string
---@field metres number The length of one of the design's units.
---@field joints character.Joint[]
---@field parts character.Part[]
---@field clips character.Clip[]

local function append(list, ...)
    for _, value in ipairs({ ... }) do
        list[#list + 1] = value
    end
end

local function scaled(factor, x, y, z)
    return x * factor, y * factor, z * factor
end

local function linear(hex)
    local color = paint.color(hex)
    return color[1] ^ 2.2, color[2] ^ 2.2, color[3] ^ 2.2
end

local function addWeights(columns, part, skeleton, x, y, z)
    local weights, sum = {}, 0
    for i, name in ipairs(part.joints) do
        local at = skeleton[name].at
        weights[i] = 1 / ((x - at[1]) ^ 2 + (y - at[2]) ^ 2 + (z - at[3]) ^ 2 + 1) ^ 2
        sum = sum + weights[i]
    end
    for i = 1, MOST_JOINTS do
        append(columns.joints, weights[i] and skeleton[part.joints[i]].node or 0)
        append(columns.weights, (weights[i] or 0) / sum)
    end
end

-- Adds the faces, and returns each vertex's sum of their normals.
local function addFaces(columns, mesh)
    local vertexCount, faceCount = mesh:getCounts()
    local first, normals = #columns.positions // 3 - 1, {}
    for vertex = 1, vertexCount do
        normals[vertex] = { 0, 0, 0 }
    end
    for face = 1, faceCount do
        local corners = mesh:getTriangles(face)
        for i, corner in ipairs(corners) do
            local base = i - (i - 1) % 3
            local a, b = { mesh:getVertex(corners[base]) }, { mesh:getVertex(corners[base + 1]) }
            local c, normal = { mesh:getVertex(corners[base + 2]) }, normals[corner]
            for axis = 1, 3 do
                local u, v = axis % 3 + 1, (axis + 1) % 3 + 1
                local area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
                normal[axis] = normal[axis] + area
            end
            append(columns.indices, first + corner)
        end
    end
    return normals
end

local function newPrimitive(file, design, skeleton, parts, material)
    local columns =
        { positions = {}, normals = {}, colors = {}, joints = {}, weights = {}, indices = {} }
    for _, part in ipairs(parts) do
        local mesh <close> = shapes.build({ part })
        for vertex, normal in ipairs(addFaces(columns, mesh)) do
            local length = math.sqrt(normal[1] ^ 2 + normal[2] ^ 2 + normal[3] ^ 2)
            append(columns.positions, scaled(design.metres, mesh:getVertex(vertex)))
            append(columns.normals, scaled(1 / length, table.unpack(normal)))
            append(columns.colors, linear(part.color))
            addWeights(columns, part, skeleton, mesh:getVertex(vertex))
        end
    end
    return {
        attributes = {
            POSITION = file:accessor("VEC3", columns.positions),
            NORMAL = file:accessor("VEC3", columns.normals),
            COLOR_0 = file:accessor("VEC3", columns.colors),
            JOINTS_0 = file:accessor("VEC4", columns.joints, "I1"),
            WEIGHTS_0 = file:accessor("VEC4", columns.weights),
        },
        indices = file:accessor("SCALAR", columns.indices, "I2"),
        material = file:add("materials", material),
    }
end

-- The parts that glow have a material for each colour.
local function addMesh(file, design, skeleton)
    local groups, byGlow, primitives = {}, {}, {}
    for _, part in ipairs(design.parts) do
        local glow = part.glows and part.color or ""
        if not byGlow[glow] then
            byGlow[glow] = {}
            append(groups, byGlow[glow])
        end
        append(byGlow[glow], part)
    end
    for i, parts in ipairs(groups) do
        local material = { pbrMetallicRoughness = { metallicFactor = 0 } }
        if parts[1].glows then material.emissiveFactor = { linear(parts[1].color) } end
        primitives[i] = newPrimitive(file, design, skeleton, parts, material)
    end
    return file:add("meshes", { primitives = primitives })
end

-- The joints are the file's first nodes. Returns them by name, and the skin.
local function addSkeleton(file, design)
    local skeleton, nodes, binds = {}, {}, {}
    for _, joint in ipairs(design.joints) do
        local parent, at = skeleton[joint.parent], joint.at
        local from = parent and parent.at or { 0, 0, 0 }
        local offset = { scaled(design.metres, at[1] - from[1], at[2] - from[2], at[3] - from[3]) }
        local json = { name = joint.name, translation = offset }
        skeleton[joint.name] = { at = at, json = json, node = file:add("nodes", json) }
        append(nodes, #nodes)
        if parent then
            parent.json.children = parent.json.children or {}
            append(parent.json.children, nodes[#nodes])
        end
        local x, y, z = scaled(-design.metres, table.unpack(at))
        append(binds, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1)
    end
    local skin = { joints = nodes, inverseBindMatrices = file:accessor("MAT4", binds) }
    return skeleton, file:add("skins", skin)
end

local function quaternion(turn)
    local function about(degrees, ...)
        return engine.matrix.quaternion(math.rad(degrees or 0), ...)
    end
    local whole = about(turn.yaw, 0, 1, 0) * about(turn.roll, 0, 0, 1) * about(turn.pitch, 1, 0, 0)
    return whole:unpack(true)
end

local function addClip(file, design, skeleton, clip)
    local steps, times, poses = math.ceil(clip.seconds * KEYS_A_SECOND), {}, {}
    for step = 0, steps do
        append(times, clip.seconds * step / steps)
        append(poses, clip.pose(step / steps))
    end
    local input = file:accessor("SCALAR", times)
    local json = { name = clip.name, channels = {}, samplers = {} }
    local function addChannel(joint, path, output)
        append(json.channels,
            { sampler = #json.samplers, target = { node = joint.node, path = path } })
        append(json.samplers, { input = input, output = output })
    end
    for _, named in ipairs(design.joints) do
        local joint, turns, places = skeleton[named.name], {}, {}
        for _, pose in ipairs(poses[1][named.name] and poses or {}) do
            append(turns, quaternion(pose[named.name]))
            for axis, amount in ipairs(pose[named.name].move or {}) do
                append(places, joint.json.translation[axis] + amount * design.metres)
            end
        end
        if turns[1] then addChannel(joint, "rotation", file:accessor("VEC4", turns)) end
        if places[1] then addChannel(joint, "translation", file:accessor("VEC3", places)) end
    end
    file:add("animations", json)
end

local character = {}

---@param design character.Design
---@return gltf.File
function character.build(design)
    local file = gltf.new()
    local skeleton, skin = addSkeleton(file, design)
    local mesh = addMesh(file, design, skeleton)
    local body = file:add("nodes", { name = design.name, mesh = mesh, skin = skin })
    file.json.scene = file:add("scenes", { nodes = { 0, body } })
    for _, clip in ipairs(design.clips) do
        addClip(file, design, skeleton, clip)
    end
    return file
end

return character
