-- Loading models, matrix calls, and the time from start to a finished thumbnail.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }

-- Writes a bumpy torus of about so many triangles, unless it is there from an earlier run.
local function torusFile(bench, triangles, extension)
    local path = ("%s/torus_%d.%s"):format(bench.scratch, triangles, extension)
    local existing = io.open(path)
    if existing then
        existing:close()
        return path
    end
    if extension:find("^binary") then
        local mesh <close> = engine.mesh.load(torusFile(bench, triangles, "off"))
        mesh:save(os.getenv("PWD") .. "/" .. path)
    else
        assert(loadfile("tests/tools/write_torus.lua"))(triangles, path)
    end
    return path
end

local function loading(label, triangles, extension)
    local kind = extension:gsub("%a+$", string.upper):gsub("%.", " ")
    return {
        name = ("load %s, %s faces"):format(kind, label),
        sizes = NO_FRAME,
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
    {
        name = "load OFF, 1M faces, and draw it once",
        sizes = { "1920x1080" },
        setup = function(bench)
            local path = torusFile(bench, 1000000, "off")
            engine.graphics.setCamera({ position = { 0, 0, 5 }, target = { 0, 0, 0 } })
            return function()
                local mesh <close> = engine.mesh.load(path)
                mesh:draw()
            end
        end,
    },
    loading("1M", 1000000, "obj"),
    loading("1M", 1000000, "text.stl"),
    loading("1M", 1000000, "binary.stl"),
    loading("10M", 10000000, "binary.stl"),
    loading("1M", 1000000, "text.ply"),
    loading("10M", 10000000, "text.ply"),
    loading("1M", 1000000, "binary.ply"),
    loading("10M", 10000000, "binary.ply"),
    {
        name = "normals by crease angle, 1M faces",
        sizes = NO_FRAME,
        setup = function(bench)
            local mesh = engine.mesh.load(torusFile(bench, 1000000, "off"))
            return function()
                mesh:smooth(math.rad(40))
            end
        end,
    },
    {
        name = "matrix, 100k calls in place",
        sizes = NO_FRAME,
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
        sizes = { "800x600" },
        command = function(bench)
            return bench.engine .. " scripts/dog3d.lua --headless"
        end,
    },
    {
        name = "start to finished thumbnail",
        sizes = { "512x512" },
        command = function(bench)
            local format = "%s models/torus.off --headless --screenshot %s/thumbnail.png"
            return format:format(bench.engine, bench.scratch)
        end,
    },
}
