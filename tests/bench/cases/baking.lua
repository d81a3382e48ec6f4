-- Whole runs that load a .map and light it. They have no peer: Debian has no ericw-tools.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local MAP, COPY_SPACING = "../shared/data/quake/lq1/maps/src/e2/e2m2.map", 8192

local function write(path, text)
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(text))
    return path
end

local function moved(text, dx, dy)
    local function move(before, x, y)
        return ("%s%.10g %.10g"):format(before, x + dx, y + dy)
    end
    return (text:gsub("(%( )(%S+) (%S+)", move):gsub('("origin" ")(%S+) (%S+)', move)
        :gsub('("target%a*" ")([^"])', ("%%1%d_%d_%%2"):format(dx, dy)))
end

-- The copies stand side by side, and those after the first are groups.
local function writeCopies(bench, count)
    local file <close> = assert(io.open(MAP, "rb"))
    local text, copies = file:read("a"), {}
    text = text:gsub("%.%./%.%./%.%./%.%./", "../../../shared/data/quake/")
    for copy = 0, count - 1 do
        local own = copy == 0 and text or text:gsub('"worldspawn"', '"func_group"')
        copies[copy + 1] = moved(own, copy % 4 * COPY_SPACING, copy // 4 * COPY_SPACING)
    end
    os.execute(("ln -sfn ../../../shared/data/quake/lq1/gfx %s/gfx"):format(bench.scratch))
    return write(("%s/e2m2_x%d.map"):format(bench.scratch, count), table.concat(copies, "\n"))
end

local function lighting(name, copies, isCached)
    return {
        name = name,
        sizes = NO_FRAME,
        runs = 3,
        command = function(bench)
            local script = write(bench.scratch .. "/load_level.lua", "engine.world.load((...))")
            local command = ('XDG_DATA_HOME="$PWD/%s/data" %s --headless --trusted %s %s'):format(
                bench.scratch, bench.engine, script, writeCopies(bench, copies))
            if isCached then os.execute(command) end
            return command
        end,
        before = not isCached and function(bench) return "rm -rf " .. bench.scratch .. "/data" end,
    }
end

local probing = {
    name = "getLight at 500 places of e2m2.bsp",
    sizes = NO_FRAME,
    setup = function()
        local world, places = engine.world.load((MAP:gsub("src/.*", "e2m2.bsp"))), {}
        for _, entity in ipairs(world:getData().entities) do
            places[#places + 1] = entity.x and entity or nil
        end
        return function()
            for index = 0, 499 do
                local place = places[index % #places + 1]
                world:getLight(place.x, place.y, place.z)
            end
        end
    end,
}

return io.open(MAP) and {
    lighting("bake e2m2.map, whole run", 1),
    lighting("bake e2m2.map from the cache, whole run", 1, true),
    lighting("bake 10 copies of e2m2.map, whole run", 10),
    probing,
} or {}
