-- Turning at the start of Freedoom's levels, as explore.lua draws them, and opening one.
-- The peer shows the same view with no monsters, weapon or status bar, so it has less to draw.
local FOLDER = "/usr/share/games/doom/"
local FRAMES_A_TURN, TURNS = 64, 3 -- the peer warms up in the first
local FOV = 2 * math.atan(4 / 3) -- what dsda-doom shows on a 16:9 screen
local EYE_HEIGHT = 41
-- MAP12, E1M5 and MAP28 are the largest; MAP29, MAP04 and E3M2 start in the most open places.
local LEVELS = { "E1M1", "E1M5", "E3M2", "MAP01", "MAP04", "MAP12", "MAP28", "MAP29" }
local PEER_SETTINGS = [[
screenblocks 11
hud_displayed 0
dsda_hide_weapon 1
render_wipescreen 0
use_fullscreen 0
]]

local function pathOf(name)
    return FOLDER .. (name:find("^E") and "freedoom1.wad" or "freedoom2.wad")
end

local function write(path, bytes)
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(bytes))
    return path
end

local function turningDemo(name)
    local episode, map = name:match("E(%d)M(%d)")
    local version, skill, noMonsters = 109, 2, 1
    local header = string.char(version, skill, episode or 1, map or name:match("%d+"))
        .. string.char(0, 0, 0, noMonsters, 0, 1, 0, 0, 0)
    return header .. string.char(0, 0, 256 // FRAMES_A_TURN, 0):rep(TURNS * FRAMES_A_TURN) .. "\x80"
end

-- In a window, SDL's software renderer shows its frames faster than llvmpipe would.
local function dsdaDoom(bench, name, shown)
    local shim = bench.scratch .. "/frame_times.so"
    local compile = "cc -O2 -shared -fPIC -D_GNU_SOURCE %s -o %s tests/bench/peers/shims/*.c"
    assert(os.execute(compile:format(shown and "-DSHOWN" or "", shim)))
    local game = table.concat({
        ("HOME=$PWD/%s LD_PRELOAD=%s"):format(bench.scratch, shim),
        "SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0",
        "/usr/games/dsda-doom -vidmode sw -nosound -iwad " .. pathOf(name),
        ("-geom %dx%dw"):format(bench.width, bench.height),
        "-config " .. write(bench.scratch .. "/dsda.cfg", PEER_SETTINGS),
        "-timedemo " .. write(bench.scratch .. "/turn.lmp", turningDemo(name)),
        "3>&1 >/dev/null 2>&1",
    }, " ")
    if not shown then return "SDL_VIDEODRIVER=dummy " .. game end
    return ("%s sh -c '%s'"):format(bench.inDisplay, game)
end

local function turning(name, tilted)
    local levels = require("lib.level")
    local wad = engine.wad.open(pathOf(name))
    local level = levels.new(wad:loadLevel(name), wad)
    local x, y, z, yaw = level.world:getStart()
    local camera = { position = { x, y, z + EYE_HEIGHT }, fov = FOV }
    local player = { body = { x = x, y = y }, radius = 16, height = 56 }
    return function(frame)
        level:update(1 / 35, player)
        camera.yaw = yaw + frame * 2 * math.pi / FRAMES_A_TURN
        if tilted then
            camera.pitch, camera.roll = 0.3 * math.sin(frame * 0.21), 0.2 * math.cos(frame * 0.13)
        end
        engine.graphics.setCamera(camera)
        engine.graphics.setLighting(levels.lighting)
        level:draw()
    end
end

local cases = {}
for i, name in ipairs(LEVELS) do
    cases[i] = {
        name = "wad " .. name .. " turning",
        setup = function() return turning(name) end,
        peers = { ["dsda-doom"] = function(bench) return dsdaDoom(bench, name) end },
    }
end

-- The peer cannot tilt, and shows its level view.
for i, name in ipairs(LEVELS) do
    cases[#cases + 1] = {
        name = "wad " .. name .. " pitched and rolled",
        sizes = { "1920x1080" },
        setup = function() return turning(name, true) end,
        peers = cases[i].peers,
    }
end

cases[#cases + 1] = {
    name = "wad MAP12 turning, shown in a window",
    window = true,
    setup = function() return turning("MAP12") end,
    peers = { ["dsda-doom"] = function(bench) return dsdaDoom(bench, "MAP12", true) end },
}

cases[#cases + 1] = {
    name = "wad MAP12 opening: file, textures and tree",
    sizes = { dofile("tests/bench/harness.lua").NO_FRAME },
    setup = function()
        return function() engine.world.load(pathOf("MAP12"), "MAP12"):release() end
    end,
}

return cases
