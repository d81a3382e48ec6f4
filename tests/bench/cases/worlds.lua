-- Building trees, walking and querying them from Lua, and Dog3D's frame.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local walls = dofile("tests/support/walls.lua")

local WAD, LEVEL = "/usr/share/games/doom/freedoom2.wad", "MAP12"
local LEVEL_LUMPS = 11
local QUERIES = 10000

-- Copies the level to a WAD of its own, so that the peer spends no time on the rest.
local function extractLevel(path)
    local file <close> = assert(io.open(WAD, "rb"))
    local bytes = file:read("a")
    local entry = string.unpack("<i4", bytes, 9) + 1
    while string.unpack("z", bytes, entry + 8) ~= LEVEL do
        entry = entry + 16
    end
    local body, directory = "", ""
    for place = entry, entry + 16 * (LEVEL_LUMPS - 1), 16 do
        local start, size, name = string.unpack("<i4i4c8", bytes, place)
        directory = directory .. string.pack("<i4i4c8", 12 + #body, size, name)
        body = body .. bytes:sub(start + 1, start + size)
    end
    local copy <close> = assert(io.open(path, "wb"))
    copy:write(string.pack("<c4i4i4", "PWAD", LEVEL_LUMPS, 12 + #body), body, directory)
end

local function zdbsp(bench)
    local path = bench.scratch .. "/level.wad"
    extractLevel(path)
    local run = ("zdbsp --empty-blockmap --no-reject -o %s.out %s 2>&1"):format(path, path)
    local ownTime = "awk '/^Total time/ { print $3 * 1000 }'"
    return ("for i in 1 2 3 4 5 6 7; do %s | %s; done"):format(run, ownTime)
end

local function building(name, makeWalls, peers)
    local function setup()
        local list = makeWalls()
        return function()
            engine.bsp.build(list):release()
        end
    end
    return { name = "bsp build " .. name, sizes = NO_FRAME, setup = setup, peers = peers }
end

-- Runs `query` for each of many places and directions inside the level.
local function querying(name, query)
    local function setup()
        local world, places = engine.world.load(WAD, LEVEL), {}
        local left, bottom, right, top = world:getBounds()
        while #places < QUERIES do
            local x, y = walls.between(left, right), walls.between(bottom, top)
            local floor, angle = world:getHeightsAt(x, y), walls.between(0, 2 * math.pi)
            places[#places + 1] = floor and { x, y, floor, math.cos(angle), math.sin(angle) }
        end
        return function()
            for _, place in ipairs(places) do
                query(world, table.unpack(place))
            end
        end
    end
    return { name = ("world %s x %d"):format(name, QUERIES), sizes = NO_FRAME, setup = setup }
end

local function dog3d(name, ...)
    local args = { "tour=true", ... }
    local function setup()
        local draw = engine.draw
        dofile("scripts/dog3d.lua")
        engine.load(args)
        local update, drawMaze = assert(engine.update), assert(engine.draw)
        engine.update, engine.draw = nil, draw
        return function()
            update(1 / 60)
            drawMaze()
        end
    end
    return { name = name, setup = setup }
end

return {
    building(LEVEL, function()
        return walls.of(engine.world.load(WAD, LEVEL))
    end, { zdbsp = zdbsp }),
    building("100,000 random walls", function()
        return walls.scatter(100000, 30000, 100)
    end),
    building("ring of 100,000", function()
        return walls.ring(100000, 10000)
    end),
    {
        name = "bsp walk of all " .. LEVEL,
        sizes = NO_FRAME,
        setup = function()
            local tree = assert(engine.world.load(WAD, LEVEL):getTree())
            return function()
                local count = 0
                for _ in tree:walk(0, 0) do
                    count = count + 1
                end
                return count
            end
        end,
    },
    querying("move", function(world, x, y, z, dx, dy)
        world:move(x, y, dx * 12, dy * 12, 16, z, 56, 24)
    end),
    querying("hitscan", function(world, x, y, z, dx, dy)
        world:hitscan(x, y, z + 40, dx, dy, 0)
    end),
    querying("getHeightsAt", function(world, x, y)
        world:getHeightsAt(x, y, 16)
    end),
    dog3d("dog3d"),
    dog3d("dog3d, classic light, no overlays", "light=2", "help=false", "minimap=false"),
}
