-- glTF: a crowd of animated characters, big files, and the time from start to a thumbnail.
local g = engine.graphics
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }

local ROBOT, WALK = "models/robot.glb", 2
local FOX = "../shared/data/gltf/khronos/Fox/glTF-Binary/Fox.glb"
local CROWD, COLUMNS = 100, 20

local function exists(path)
    local file = io.open(path)
    return file and file:close()
end

-- At rest, they are one still mesh.
local function crowd(label, walks, away)
    return {
        name = "100 characters of 5k triangles, " .. label,
        sizes = { "1920x1080" },
        setup = function()
            local first = (walks and engine.model or engine.mesh).load(ROBOT)
            local characters, place, options = {}, engine.matrix.identity(), { shading = "smooth" }
            for i = 1, CROWD do
                characters[i] = walks and first:clone() or first
            end
            g.setCamera({
                position = { 0, 0, 18 }, target = { 0, 0, away and 99 or 0 }, up = { 0, 1, 0 },
                fov = math.pi / 3,
            })
            return function(frame)
                g.clear()
                for i = 0, CROWD - 1 do
                    local character = characters[i + 1]
                    if walks then character:animate(WALK, frame / 60 + i * 0.37) end
                    place:setRotation(i, 0, 1, 0)
                    place:translate(i % COLUMNS - 9.5, i // COLUMNS * 2 - 5, 0)
                    character:draw(place, options)
                end
            end
        end,
        peers = walks and not away and {
            llvmpipe = function(bench)
                return ("%s %s %d %d %d"):format(
                    bench.peer("llvmpipe_skin"), ROBOT, WALK, bench.width, bench.height)
            end,
        } or nil,
    }
end

-- Rolling ground, with normals and texture coordinates.
local function ground(triangles)
    local side = math.floor(math.sqrt(triangles / 2)) + 1
    local positions, normals, uvs, indices = {}, {}, {}, {}
    for i = 0, side * side - 1 do
        local u, v = i % side / side, i // side / side
        table.move({ u, math.sin(20 * u) / 20, v }, 1, 3, 3 * i + 1, positions)
        table.move({ -math.cos(20 * u), 1, 0 }, 1, 3, 3 * i + 1, normals)
        uvs[2 * i + 1], uvs[2 * i + 2] = u, v
        if u > 0 and v > 0 then
            local two = { i, i - side, i - 1, i - 1, i - side, i - side - 1 }
            table.move(two, 1, 6, #indices + 1, indices)
        end
    end
    local file = require("art.gltf").new()
    local attributes = {
        POSITION = file:accessor("VEC3", positions), NORMAL = file:accessor("VEC3", normals),
        TEXCOORD_0 = file:accessor("VEC2", uvs),
    }
    local primitive = { attributes = attributes, indices = file:accessor("SCALAR", indices, "I4") }
    local node = file:add("nodes", { mesh = file:add("meshes", { primitives = { primitive } }) })
    file.json.scene = file:add("scenes", { nodes = { node } })
    return file
end

-- It is written unless it is there from an earlier run.
local function groundFile(bench, triangles, extension)
    local path = ("%s/ground_%d.%s"):format(bench.scratch, triangles, extension)
    if exists(path) then return path end
    local model, file = ground(triangles), assert(io.open(path .. ".part", "wb"))
    assert(file:write((extension == "glb" and model:toGlb() or model:toGltf())))
    assert(file:close())
    assert(os.rename(path .. ".part", path))
    collectgarbage()
    return path
end

local function loading(label, triangles, extension)
    local kind = extension == "glb" and "GLB" or "glTF with base64"
    return {
        name = ("load %s, %s faces"):format(kind, label),
        sizes = NO_FRAME,
        setup = function(bench)
            local path = groundFile(bench, triangles, extension)
            return function()
                engine.model.load(path, { prepare = false }):release()
            end
        end,
        peers = {
            Assimp = function(bench)
                return bench.peer("assimp_load") .. " " .. groundFile(bench, triangles, extension)
            end,
        },
    }
end

-- Xvfb is running before the clock starts.
local F3D = [[sh -c 'for run in 1 2 3 4 5; do start=$(date +%%s%%N)
    f3d --dry-run --resolution %d,%d --output %s/f3d.png %s >/dev/null || exit 1
    echo $((($(date +%%s%%N) - start) / 1000000)); done']]

return {
    crowd("at rest", false),
    crowd("walking", true),
    crowd("walking out of sight", true, true),
    loading("1M", 1000000, "glb"),
    loading("10M", 10000000, "glb"),
    loading("1M", 1000000, "gltf"),
    exists(FOX) and {
        name = "start to thumbnail of Fox.glb",
        sizes = { "512x512" },
        command = function(bench)
            local format = "%s %s --headless --screenshot %s/fox.png"
            return format:format(bench.engine, FOX, bench.scratch)
        end,
        peers = {
            f3d = function(bench)
                local command = F3D:format(bench.width, bench.height, bench.scratch, FOX)
                return bench.inDisplay .. " " .. command
            end,
        },
    } or nil,
}
