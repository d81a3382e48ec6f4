-- Loading models, matrix calls, and the time from start to a finished thumbnail.

-- Writes a bumpy torus of about so many triangles, unless it is there from an earlier run.
local function torusFile(bench, triangles, extension)
    local path = ("%s/torus_%d.%s"):format(bench.scratch, triangles, extension)
    local existing = io.open(path)
    if existing then
        existing:close()
        return path
    end
    local side, obj = math.floor(math.sqrt(triangles / 2) + 0.5), extension == "obj"
    local file <close> = assert(io.open(path .. ".partial", "w"))
    local vertex = (obj and "v " or "") .. "%.6f %.6f %.6f\n"
    local faces = ((obj and "f" or "3") .. " %d %d %d\n"):rep(2)
    file:write(obj and "" or ("OFF\n%d %d 0\n"):format(side * side, 2 * side * side))
    for i = 0, side * side - 1 do
        local around, over = i // side * 2 * math.pi / side, i % side * 2 * math.pi / side
        local thickness = 0.4 + 0.03 * math.sin(9 * around) * math.sin(7 * over)
        local reach, z = 1 + thickness * math.cos(over), thickness * math.sin(over)
        file:write(vertex:format(reach * math.cos(around), reach * math.sin(around), z))
    end
    local function index(ring, step)
        return ring % side * side + step % side + (obj and 1 or 0)
    end
    for i = 0, side * side - 1 do
        local ring, step = i // side, i % side
        local first, opposite = index(ring, step), index(ring + 1, step + 1)
        local before, after = index(ring + 1, step), index(ring, step + 1)
        file:write(faces:format(first, before, opposite, first, opposite, after))
    end
    assert(file:flush())
    assert(os.rename(path .. ".partial", path))
    return path
end

local function loading(label, triangles, extension)
    return {
        name = ("load %s, %s faces"):format(extension:upper(), label),
        size = "16x16",
        setup = function(bench)
            local path = torusFile(bench, triangles, extension)
            return function()
                engine.mesh.load(path):release()
            end
        end,
        peers = {
            Assimp = function(bench)
                return bench.peer("assimp_load") .. " " .. torusFile(bench, triangles, extension)
            end,
        },
    }
end

return {
    loading("1M", 1000000, "off"),
    loading("10M", 10000000, "off"),
    loading("1M", 1000000, "obj"),
    {
        name = "matrix, 100k calls in place",
        size = "16x16",
        setup = function()
            local m, other = engine.matrix.identity(), engine.matrix.rotation("y", "z", 1)
            return function()
                for i = 1, 25000 do
                    m:setRotation("x", "y", i):translate(1, 2, 3):setProduct(other, m)
                    m:transformPoint(1, 0, 0)
                end
            end
        end,
    },
    {
        name = "5,000 small meshes, each with a matrix and options",
        setup = function()
            local g, m = engine.graphics, engine.matrix.identity()
            local cube, options = engine.mesh.load("models/cube.off"), { cull = true }
            g.setCamera({ position = { 0, 0, 160 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
            return function(frame)
                g.clear()
                for i = 0, 4999 do
                    m:setRotation("x", "z", i + frame / 60)
                    cube:draw(m:translate(i % 100 * 3 - 150, i // 100 * 3 - 75, 0), options)
                end
            end
        end,
    },
    {
        name = "start to first frame of Dog3D, and exit",
        size = "800x600",
        command = function(bench)
            return bench.engine .. " scripts/dog3d.lua --headless"
        end,
    },
    {
        name = "start to finished thumbnail",
        size = "512x512",
        command = function(bench)
            local format = "%s models/torus.off --headless --screenshot %s/thumbnail.png"
            return format:format(bench.engine, bench.scratch)
        end,
    },
}
