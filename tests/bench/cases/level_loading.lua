-- Opening Quake levels, up to the point where they can be walked. Their light is not baked.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local MAPS = "../shared/data/quake/lq1/maps/"
local E2M2 = MAPS .. "src/e2/e2m2.map"
local COPIES, COPIES_APART = 10, 8192

-- Each copy's brushes are a group, moved along x.
local function tenfold(bench)
    local source <close> = assert(io.open(E2M2, "rb"))
    local text, path = source:read("a"), bench.scratch .. "/lq1/maps/src/e2/tenfold.map"
    local copying = "mkdir -p TO/lq1/maps/src/e2 && cp -r FROM/../gfx TO/lq1 "
        .. "&& cp -r FROM/../../texture-wads TO"
    assert(os.execute((copying:gsub("%u%u+", { TO = bench.scratch, FROM = MAPS }))))
    local file <close> = assert(io.open(path, "wb"))
    for copy = 0, COPIES - 1 do
        local function moved(before, x) return before .. x + copy * COPIES_APART end
        local own = text:gsub("(%( )(%S+)", moved):gsub('("origin" ")(%S+)', moved)
        assert(file:write(copy == 0 and own or (own:gsub('"worldspawn"', '"func_group"'))))
    end
    return path
end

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

return io.open(E2M2) and {
    loading("e2m2.bsp", function() return MAPS .. "e2m2.bsp" end),
    loading("e2m2.map, 2731 brushes", function() return E2M2 end),
    loading("e2m2.map ten times over", tenfold),
} or {}
