-- Opening Quake levels, up to the point where they can be walked. Their light is not baked.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local quake = dofile("tests/bench/quake.lua")

local function loading(name, find)
    return {
        name = "load level " .. name,
        sizes = NO_FRAME,
        setup = function(bench)
            local path = find(bench)
            local options = path:find("map$") and { bake = false } or nil
            return function() engine.world.load(path, options):release() end
        end,
    }
end

return io.open(quake.E2M2) and {
    loading("e2m2.bsp", function() return quake.MAPS .. "e2m2.bsp" end),
    loading("e2m2.map, 2731 brushes", function() return quake.E2M2 end),
    loading("e2m2.map ten times over", function(bench)
        return quake.writeCopies(bench, 10)
    end),
} or {}
