-- A lit, depth-tested mesh spins before the camera, beside llvmpipe on the same file. Both drop
-- back faces, unless those would show.
local g = engine.graphics

local PUBLIC = "../shared/data/off/public/"
-- In the model's radii. The ground is seen from 30 degrees above, and fills the screen.
local DISTANCES = { fitted = 3.25, close = 1.5, far = 20, crowd = 180, ground = 0.15 }
local TURN = 0.37 -- a frame, so that no two frames are alike
local CROWD_COLUMNS = 100
local FLOOR_CELLS = 16
local ONE_SIZE = { "1920x1080" }

-- A lumpy ball of about `count` triangles, ring by ring.
local function ball(count)
    local rings = math.floor(math.sqrt(count / 4) + 0.5)
    local segments = 2 * rings
    local vertices, triangles = {}, {}
    for ring = 0, rings do
        for segment = 0, segments do
            local a, b = ring / rings * math.pi, segment / segments * 2 * math.pi
            local radius = 0.92 + 0.08 * math.sin(7 * a) * math.sin(5 * b)
            local across = radius * math.sin(a)
            vertices[#vertices + 1] = {
                across * math.sin(b), radius * math.cos(a), across * math.cos(b),
                4 * segment / segments, 2 * ring / rings,
            }
            if ring > 0 and segment > 0 then
                local here, above = #vertices, #vertices - segments - 1
                triangles[#triangles + 1] = { above - 1, here - 1, here }
                triangles[#triangles + 1] = { above - 1, here, above }
            end
        end
    end
    return vertices, triangles
end

local function fitted(path)
    local mesh = engine.mesh.load(path)
    local middleX, middleY, middleZ, radius = mesh:getSphere()
    local vertexCount, faceCount = mesh:getCounts()
    local vertices, triangles = {}, {}
    for i = 1, vertexCount do
        local x, y, z = mesh:getVertex(i)
        x, y, z = x - middleX, y - middleY, z - middleZ
        vertices[i] = { x / radius, y / radius, z / radius, 0, 0 }
    end
    for face = 1, faceCount do
        local corners = mesh:getTriangles(face)
        for i = 1, #corners, 3 do
            triangles[#triangles + 1] = { corners[i], corners[i + 1], corners[i + 2] }
        end
    end
    return vertices, triangles
end

local function exists(path)
    local file = io.open(path)
    return file and file:close()
end

local function writeOff(path, vertices, triangles)
    local file = assert(io.open(path .. ".part", "w"))
    file:write(("STOFF\n%d %d 0\n"):format(#vertices, #triangles))
    for _, vertex in ipairs(vertices) do
        file:write(("%.6f %.6f %.6f %.4f %.4f\n"):format(table.unpack(vertex)))
    end
    for _, corners in ipairs(triangles) do
        file:write(("3 %d %d %d\n"):format(corners[1] - 1, corners[2] - 1, corners[3] - 1))
    end
    assert(file:close())
    assert(os.rename(path .. ".part", path))
end

local function modelFile(bench, scene)
    local name = scene.model.name:gsub("%W", "") .. (scene.shuffled and "_shuffled" or "")
    local path = ("%s/mesh_%s.off"):format(bench.scratch, name)
    if not exists(path) then
        local vertices, triangles = scene.model.make(scene.model.source)
        for i = scene.shuffled and #triangles or 0, 2, -1 do
            local other = math.random(i)
            triangles[i], triangles[other] = triangles[other], triangles[i]
        end
        writeOff(path, vertices, triangles)
    end
    return path
end

local function pattern()
    local image = g.newImage(256, 256)
    image:mapPixel(function(x, y)
        return x / 255, y / 255, (x ~ y) / 255, 1
    end)
    return image
end

-- The mesh stands on a floor, and is seen from 30 degrees above.
local function underTheSun(mesh, distance)
    local lighting, matrix = require("lib.lighting"), engine.matrix.identity()
    local corners = { { -4, -1, -4 }, { -4, -1, 4 }, { 4, -1, 4 }, { 4, -1, -4 } }
    local floor = engine.mesh.new(corners, { { 1, 2, 3, 4 } })
    local smooth = { shading = "smooth", cull = true }
    local sun = { sun = { 1, 1, 0 }, center = { 0, 0, 0 }, reach = 3, resolution = 1024 }
    local camera = {
        position = { 0, distance / 2, distance * math.sqrt(0.75) }, target = { 0, 0, 0 },
        up = { 0, 1, 0 }, fov = math.pi / 3,
    }
    local function draw()
        mesh:draw(matrix, smooth)
        floor:draw()
    end
    return function(frame)
        g.setCamera(camera)
        matrix:setRotation("x", "z", frame * TURN)
        lighting.drawSunlit(draw, sun)
    end
end

-- A square of 2 x 2 units on the plane y = 0, in 16 x 16 cells that each show the texture twice.
local function floor()
    local vertices, triangles = {}, {}
    for row = 0, FLOOR_CELLS do
        for column = 0, FLOOR_CELLS do
            local x, z = column / FLOOR_CELLS * 2 - 1, row / FLOOR_CELLS * 2 - 1
            vertices[#vertices + 1] = { x, 0, z, 2 * column, 2 * row }
            if row > 0 and column > 0 then
                local here, behind = #vertices, #vertices - FLOOR_CELLS - 1
                triangles[#triangles + 1] = { behind - 1, here - 1, here }
                triangles[#triangles + 1] = { behind - 1, here, behind }
            end
        end
    end
    return vertices, triangles
end

local function setUp(bench, scene)
    local mesh = engine.mesh.load(modelFile(bench, scene))
    if scene.mode == "shadows" then
        return underTheSun(mesh, DISTANCES[scene.view])
    end
    local mode, matrix = scene.mode, engine.matrix.identity()
    local options = {
        shading = (mode == "smooth" or mode == "wireframe") and mode or nil,
        visibility = mode == "painter" and mode or nil,
        edges = mode == "edges" or nil,
        cull = mode ~= "wireframe" and mode ~= "translucent",
        texture = (mode == "textured" or mode == "bilinear") and pattern() or nil,
    }
    if mode == "bilinear" then options.texture:setFilter("linear") end
    local phase = 0
    if scene.motion == "wave in deform" then
        function options.deform(v)
            return v.position + v.normal * (0.03 * engine.light.sin(v.position.y * 9 + phase))
        end
    end
    local x, y, z = mesh:getVertex(scene.motion and 5000 or 1)
    local camera = {
        position = { 0, 0, DISTANCES[scene.view] }, target = { 0, 0, 0 }, up = { 0, 1, 0 },
        fov = math.pi / 3,
    }
    if scene.view == "ground" then
        camera.position = { 0, DISTANCES.ground / 2, DISTANCES.ground * math.sqrt(0.75) }
    end
    return function(frame)
        phase = frame
        if scene.motion == "after setVertex" then
            mesh:setVertex(5000, x, y + frame % 2 / 1000, z)
        end
        g.clear(0, 0, 0)
        g.setCamera(camera)
        g.setColor(1, 1, 1, mode == "translucent" and 0.5 or 1)
        matrix:setRotation("x", "z", frame * TURN)
        if not scene.copies then
            return mesh:draw(matrix, options)
        end
        for copy = 0, scene.copies - 1 do
            matrix:set(1, 4, copy % CROWD_COLUMNS * 2 - 99)
            matrix:set(2, 4, copy // CROWD_COLUMNS * 2 - 49)
            mesh:draw(matrix, options)
        end
    end
end

local cases = {}

local function add(scene)
    local words = { "mesh " .. scene.model.name }
    words[#words + 1] = scene.mode
    words[#words + 1] = scene.view
    words[#words + 1] = scene.motion
    words[#words + 1] = scene.shuffled and "shuffled" or nil
    words[#words + 1] = scene.copies and scene.copies .. " copies"
    scene.view = scene.view or "fitted"
    cases[#cases + 1] = {
        name = table.concat(words, ", "),
        sizes = scene.sizes,
        setup = function(bench)
            return setUp(bench, scene)
        end,
        peers = not scene.motion and {
            llvmpipe = function(bench)
                return table.concat({
                    bench.peer("llvmpipe_mesh"), modelFile(bench, scene), bench.width, bench.height,
                    DISTANCES[scene.view], scene.mode or "flat", scene.copies or 1,
                }, " ")
            end,
        } or nil,
    }
end

local models = {
    { name = "1k", make = ball, source = 1e3 },
    { name = "70k", make = ball, source = 7e4 },
    { name = "1M", make = ball, source = 1e6 },
}
for _, public in ipairs({
    { "bunny", "cgal_bunny00" }, { "armadillo", "cgal_armadillo" },
    { "ModelNet bed", "modelnet_bed_0001" },
}) do
    local path = PUBLIC .. public[2] .. ".off"
    models[#models + 1] = exists(path) and { name = public[1], make = fitted, source = path } or nil
end

for _, model in ipairs(models) do
    add({ model = model })
    add({ model = model, view = "close", sizes = ONE_SIZE })
    add({ model = model, view = "far", sizes = ONE_SIZE })
    add({ model = model, shuffled = true, sizes = ONE_SIZE })
    add({ model = model, mode = "smooth" })
end
for _, mode in ipairs({ "painter", "edges", "wireframe", "textured", "translucent" }) do
    add({ model = models[1], mode = mode })
    add({ model = models[2], mode = mode })
end
add({ model = { name = "100k", make = ball, source = 1e5 }, mode = "shadows", sizes = ONE_SIZE })
add({ model = { name = "36", make = ball, source = 36 }, view = "crowd", copies = 5000 })
for _, motion in ipairs({ "after setVertex", "wave in deform" }) do
    add({ model = models[2], motion = motion, sizes = ONE_SIZE })
    add({ model = models[2], mode = "smooth", motion = motion, sizes = ONE_SIZE })
end
for _, mode in ipairs({ "textured", "bilinear" }) do
    add({ model = { name = "floor", make = floor }, mode = mode, view = "ground",
        sizes = ONE_SIZE })
end

return cases
