-- Turning at the start of LibreQuake's levels. The peer draws no doors or lifts; the engine does.
local quake = dofile("tests/bench/quake.lua")
local MAPS, PEER = quake.MAPS, "../shared/peers/quakespasm.py"
local FRAMES_A_TURN, EYE_HEIGHT = 128, 46
local LEVELS = { "e1m2.bsp", "e2m2.bsp", "lq_e0m1_bsp2.bsp", "lqdm2.bsp", "lqdm3.bsp" }

local function turning(path)
    local world = engine.world.load(path)
    local x, y, z, yaw = world:getStart()
    local camera = { position = { x, y, z + EYE_HEIGHT } }
    return function(frame)
        camera.yaw = yaw + frame * 2 * math.pi / FRAMES_A_TURN
        engine.graphics.setCamera(camera)
        world:setTime(frame / 60)
        world:draw()
    end
end

local function quakespasm(bench, path)
    local x, y, z, yaw = engine.world.load(path):getStart()
    local command = "python3 %s %s %f %f %f %f --size %dx%d"
    return command:format(PEER, path, x, y, z + EYE_HEIGHT, math.deg(yaw), bench.width,
        bench.height)
end

-- `twin` is the compiled level that the peer shows.
local function case(name, find, twin)
    return {
        name = "level " .. name .. " turning",
        sizes = { "1920x1080" },
        setup = function(bench) return turning(find(bench)) end,
        peers = twin and { quakespasm = function(bench) return quakespasm(bench, twin) end },
    }
end

if not io.open(PEER) then return {} end
local cases = {
    case("e2m2.map", function() return quake.E2M2 end, MAPS .. "plain/e2m2.bsp"),
    case("e2m2.map ten times over,", function(bench) return quake.writeCopies(bench, 10) end),
}
for _, name in ipairs(LEVELS) do
    cases[#cases + 1] = case(name, function() return MAPS .. name end, MAPS .. name)
end

return cases
