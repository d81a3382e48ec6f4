-- The levels that several cases use.
local quake = { MAPS = "../shared/data/quake/lq1/maps/" }
quake.E2M2 = quake.MAPS .. "src/e2/e2m2.map"
local COPY_SPACING = 8192

local function moved(text, dx, dy)
    local function move(before, x, y)
        return ("%s%.10g %.10g"):format(before, x + dx, y + dy)
    end
    return (text:gsub("(%( )(%S+) (%S+)", move):gsub('("origin" ")(%S+) (%S+)', move)
        :gsub('("target%a*" ")([^"])', ("%%1%d_%d_%%2"):format(dx, dy)))
end

-- The copies stand side by side, and those after the first are groups.
function quake.writeCopies(bench, count)
    local file <close> = assert(io.open(quake.E2M2, "rb"))
    local text, copies = file:read("a"), {}
    text = text:gsub("%.%./%.%./%.%./%.%./", "../../../shared/data/quake/")
    for copy = 0, count - 1 do
        local own = copy == 0 and text or text:gsub('"worldspawn"', '"func_group"')
        copies[copy + 1] = moved(own, copy % 4 * COPY_SPACING, copy // 4 * COPY_SPACING)
    end
    os.execute(("ln -sfn ../../../shared/data/quake/lq1/gfx %s/gfx"):format(bench.scratch))
    local path = ("%s/e2m2_x%d.map"):format(bench.scratch, count)
    local written <close> = assert(io.open(path, "wb"))
    assert(written:write(table.concat(copies, "\n")))
    return path
end

return quake
