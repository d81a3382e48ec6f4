-- Quake's compiled levels, and the real levels of both kinds.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local quake = require("tests.support.quake_files")
local support = require("tests.support")
local g = engine.graphics

local function write(files) return support.tempFolder(files) .. "/mod/maps/a.bsp" end

local function room(bytes, more)
    local files = more or { ["mod/gfx/palette.lmp"] = quake.PALETTE }
    files["mod/maps/a.bsp"] = bytes
    return write(files)
end

local function floorColor(world)
    local image = pictures.draw(8, 8, function()
        g.setCamera({ position = { 16, 16, 6 }, pitch = -math.pi / 2 })
        world:draw()
    end)
    local red, green = image:getPixel(4, 4)
    return { red * 255, green * 255 }
end

TestBsp = {}

function TestBsp.testBothFormatsGiveTheSameRoom()
    for _, wide in ipairs({ false, true }) do
        local world = engine.world.load(room(quake.bsp(wide)))
        lu.assertEquals({ world:getStart() }, { 16, 16, 0, math.pi / 2, true })
        lu.assertEquals(world:getData().entities[1].keys.message, "A room")
        lu.assertAlmostEquals(floorColor(world), { 100, 27.5 }, 2)
        world:setPartSolid(2, false)
        for z, contents in pairs({ [-1] = "solid", [4] = "water", [9] = "empty" }) do
            lu.assertEquals(world:getContentsAt(16, 16, z), contents)
            lu.assertEquals(world:getContentsAt(1016, 16, z - 500, 2), contents)
        end
        lu.assertAlmostEquals(world:hitscan(16, 16, 50, 0, 0, -1), 50, 0.01)
    end
end

function TestBsp.testWhatOnlyThePlayersHullHasStopsBodiesButNoShots()
    for _, wide in ipairs({ false, true }) do
        local world = engine.world.load(room(quake.bsp(wide)))
        for _, radius in ipairs({ 2, 16, 24 }) do
            lu.assertAlmostEquals(world:trace(-20, 16, 1, 100, 0, 0, radius, 56),
                (60 - radius) / 100, 1e-3)
        end
        lu.assertNil(world:hitscan(-20, 16, 1, 1, 0, 0, 100))
    end
end

function TestBsp.testALitColoursTheLightUnlessItIsStale()
    local lit = "QLIT\1\0\0\0" .. ("\128\0\0"):rep(9)
    local files = { ["mod/gfx/palette.lmp"] = quake.PALETTE, ["mod/maps/a.lit"] = lit }
    lu.assertAlmostEquals(floorColor(engine.world.load(room(quake.bsp(), files))), { 200, 0 }, 2)
    files["mod/maps/a.lit"] = lit .. "\0\0\0"
    local result = support.run({ "--headless", "--frames", "1", room(quake.bsp(), files) })
    support.succeeds(result)
    lu.assertStrContains(result.stderr, "a.lit: it was not made with this .bsp")
end

function TestBsp.testThePaletteMayBeInTheBaseGamesPak()
    local pak = string.pack("<c4I4I4", "PACK", 780, 64) .. quake.PALETTE
        .. string.pack("<c56I4I4", "gfx/palette.lmp", 12, 768)
    local function said(files)
        return support.run({ "--headless", "--frames", "1", room(quake.bsp(), files) }).stderr
    end
    lu.assertEquals(said({ ["id1/PAK0.PAK"] = pak }), "")
    lu.assertStrContains(said({}), "its textures are grey")
    local world = engine.world.load(room(quake.bsp(), { ["id1/pak0.pak"] = pak }))
    lu.assertAlmostEquals(floorColor(world), { 100, 27.5 }, 2)
end

function TestBsp.testDamageIsAnErrorThatNamesTheFile()
    local good, path, refused = quake.bsp(), room(""), 0
    warn("@off")
    for at = 1, #good, 2 do
        support.write(path, good:sub(1, at - 1) .. "\255\127" .. good:sub(at + 2))
        local loaded, result = pcall(engine.world.load, path)
        if loaded then floorColor(result) else lu.assertStrContains(result, "a.bsp") end
        refused = refused + (loaded and 0 or 1)
    end
    warn("@on")
    lu.assertTrue(refused > 100)
    support.write(path, good:sub(1, -9))
    lu.assertErrorMsgContains("a.bsp: its model lump is cut short", engine.world.load, path)
    support.write(path, "IBSP" .. good:sub(5))
    lu.assertErrorMsgContains("those are Quake's BSP29 and BSP2", engine.world.load, path)
end

function TestBsp.testEveryAllocationMayFail()
    local path = room(quake.bsp())
    warn("@off")
    support.failEachAllocation(function() engine.world.load(path):release() end)
    warn("@on")
end

TestRealLevels = {}

-- Untrusted and from elsewhere, so that each must bring its own WADs and palette.
function TestRealLevels.testEveryOneOpensAndRuns()
    local folder = support.root .. "/" .. support.shared("data/quake")
    local script = support.tempFolder({ ["main.lua"] = [[
        for _, path in ipairs({ ... }) do
            local options = path:find("map$") and { bake = false } or nil
            local world <close> = engine.world.load(path, options)
            local level = require("lib.entities").new(world)
            local player = require("lib.controller").new(world)
            for _, entity in ipairs(level.list) do level:call(entity, "use") end
            for _ = 1, 50 do level:update(0.1, player) end
            local x, y, z, _, given = world:getStart()
            assert(not given or world:hitscan(x, y, z + 24, 0, 0, -1), path)
            print(path)
        end]] })
    local arguments = { "--headless", "--frames", "1", script }
    local found = support.shell(("find %s/ -name '*.map' -o -name '*.bsp'"):format(folder))
    for path in found:gmatch("%S+") do
        table.insert(arguments, path)
    end
    local result = support.run(arguments, { directory = script })
    lu.assertEquals(select(2, support.succeeds(result):gsub("\n", "")), #arguments - 4)
    lu.assertTrue(#arguments - 4 >= 20)
    for warning in result.stderr:gmatch("[^\n]+") do
        lu.assertStrContains(warning, "qodot/", false, "only these come without their textures")
    end
end

function TestRealLevels.testAMapHasTheShapeOfItsCompiledTwin()
    local maps = support.shared("data/quake/lq1/maps/")
    for source, compiled in pairs({ ["e2/e2m2"] = "e2m2", ["dm/lqdm3"] = "lqdm3" }) do
        local map = engine.world.load(maps .. "src/" .. source .. ".map", { bake = false })
        local bsp = engine.world.load(maps .. "plain/" .. compiled .. ".bsp")
        local rays, different = 0, 0
        math.randomseed(1)
        for _, entity in ipairs(bsp:getData().entities) do
            local x, y, z = entity.x, entity.y, entity.z
            for _ = 1, x and bsp:getContentsAt(x, y, z + 0.3) ~= "solid" and 20 or 0 do
                local dx, dy, dz = math.random() - 0.5, math.random() - 0.5, math.random() - 0.5
                local from = { x + dx, y + dy, z + 0.3, dx, dy, dz }
                local near, hitX, hitY, hitZ = bsp:hitscan(table.unpack(from))
                local own = map:hitscan(table.unpack(from))
                local same = near and own and math.abs(near - own) < 0.5
                    and map:getContentsAt(hitX - dx, hitY - dy, hitZ - dz)
                        == bsp:getContentsAt(hitX - dx, hitY - dy, hitZ - dz)
                rays, different = rays + 1, different + (same and 0 or 1)
            end
        end
        lu.assertTrue(rays > 1000 and different == 0, different .. " of " .. rays)
    end
end

function TestRealLevels.testClipBrushesStopABodyInABspWhereTheyDoInItsMap()
    local maps = support.shared("data/quake/lq1/maps/")
    for source, compiled in pairs({ ["e2/e2m2"] = "e2m2", ["dm/lqdm3"] = "lqdm3" }) do
        local map = engine.world.load(maps .. "src/" .. source .. ".map", { bake = false })
        local bsp = engine.world.load(maps .. "plain/" .. compiled .. ".bsp")
        local function offset() return 600 * math.random() - 300 end
        math.randomseed(1)
        for _, entity in ipairs(bsp:getData().entities) do
            local x, y, z = entity.x, entity.y, entity.z and entity.z - 23
            local class = entity.classname
            local stands = class:find("^info_player") or class == "monster_army"
            for _ = 1, stands and 500 or 0 do
                local dx, dy, dz = offset(), offset(), offset()
                local part = map:trace(x, y, z, dx, dy, dz, 16, 56)
                local apart = (bsp:trace(x, y, z, dx, dy, dz, 16, 56) - part)
                    * math.sqrt(dx * dx + dy * dy + dz * dz)
                lu.assertAlmostEquals(apart, 0, 1, ("%s at %g %g %g"):format(compiled, x, y, z))
                x, y, z = x + 0.9 * part * dx, y + 0.9 * part * dy, z + 0.9 * part * dz
            end
        end
    end
end
