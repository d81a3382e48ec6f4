-- Whole runs that load a .map and light it. They have no peer: Debian has no ericw-tools.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local quake = dofile("tests/bench/quake.lua")

local function write(path, text)
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(text))
    return path
end

local function lighting(name, copies, isCached)
    return {
        name = name,
        sizes = NO_FRAME,
        runs = 3,
        command = function(bench)
            local script = write(bench.scratch .. "/load_level.lua", "engine.world.load((...))")
            local command = ('XDG_DATA_HOME="$PWD/%s/data" %s --headless --trusted %s %s'):format(
                bench.scratch, bench.engine, script, quake.writeCopies(bench, copies))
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
        local world, places = engine.world.load(quake.MAPS .. "e2m2.bsp"), {}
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

return io.open(quake.E2M2) and {
    lighting("bake e2m2.map, whole run", 1),
    lighting("bake e2m2.map from the cache, whole run", 1, true),
    lighting("bake 10 copies of e2m2.map, whole run", 10),
    probing,
} or {}
