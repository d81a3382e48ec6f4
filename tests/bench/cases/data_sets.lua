-- Pictures of a whole folder of models, by the user's command.
local MODELS, SIDE = 1000, 224
local TRIANGLES = { 500, 1000, 2000, 3000, 5000, 5000, 7000, 10000, 15000, 25000 }

-- Writes the models, unless they are there from an earlier run.
local function modelFolder(bench)
    local folder = bench.scratch .. "/data_set"
    local last = io.open(("%s/%d.off"):format(folder, MODELS))
    if last then
        last:close()
        return folder
    end
    assert(os.execute("mkdir -p " .. folder))
    for number = 1, MODELS do
        -- Neighbours are alike, so that work dealt out in turn is even.
        local kind = (number - 1) // 4 % #TRIANGLES
        local path = ("%s/%d.off"):format(folder, number)
        if number == 4 * kind + 1 then
            assert(loadfile("tests/tools/write_torus.lua"))(TRIANGLES[kind + 1], path)
        else
            assert(os.execute(("ln -f %s/%d.off %s"):format(folder, 4 * kind + 1, path)))
        end
    end
    return folder
end

local function emptyOutput(bench)
    return ("rm -rf %s/views"):format(bench.scratch)
end

return {
    {
        name = "12 views each of 1,000 models, as PNG files",
        sizes = { SIDE .. "x" .. SIDE },
        runs = 2,
        before = emptyOutput,
        command = function(bench)
            return ("%s %s --headless --size %dx%d --out %s/views views=12"):format(bench.engine,
                modelFolder(bench), SIDE, SIDE, bench.scratch)
        end,
        peers = {
            ["llvmpipe and libpng"] = function(bench)
                return ("%s; %s %s %d %s/views %d"):format(emptyOutput(bench),
                    bench.peer("llvmpipe_views"), modelFolder(bench), MODELS, bench.scratch, SIDE)
            end,
        },
    },
}
