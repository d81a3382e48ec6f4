-- The rules of Bunnies, and whole games played by script.
local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")

local tests = {}

local game = require("bunnies.game")
for _, name in ipairs({ "player", "bunny", "bullet", "puff", "carrot", "door", "scenery" }) do
    require("bunnies.kinds." .. name)
end

-- The player faces east from (96, 160). A walled-in bunny keeps the level from being won.
local function newRoom(middleRow)
    local wall, open = "############\n", "#........#.#\n"
    local rows = wall .. open .. (middleRow or "#@.......#b#") .. "\n" .. open .. wall
    local map = support.tempFile("room.grid", "b = object bunny\nmap\n" .. rows)
    math.randomseed(6)
    game.levels, game.state.score = { { map = map, seconds = 60 } }, 0
    game.start(1)
    return game.scene, game.state.player
end

local function play(frames, untilTrue)
    for _ = 1, frames do
        game.update(1 / 60)
        if untilTrue and untilTrue() then return true end
    end
end

local function hopping(scene, x, y, yaw)
    return scene:spawn("bunny", x, y, { yaw = yaw, hop = 0 })
end

function tests.testTwoBunniesBothTurnAway()
    local scene = newRoom()
    local west, east = hopping(scene, 300, 160, 0), hopping(scene, 340, 160, math.pi)
    play(12)
    lu.assertAlmostEquals({ math.cos(west.yaw), math.cos(east.yaw) }, { -1, 1 }, 1e-6)
end

function tests.testABunnyTurnsFromThePlayerWhoIsAnObjectToo()
    local scene, player = newRoom()
    local bunny = hopping(scene, 130, 160, math.pi)
    play(12)
    lu.assertEquals({ scene.objects[1], player.x, bunny.yaw }, { player, 96, 0 })
end

function tests.testABunnyTurnsFromAWallAndNeverLeavesTheRoom()
    local bunny = hopping(newRoom(), 555, 160, 0)
    play(12)
    lu.assertTrue(math.cos(bunny.yaw) < 0)
    lu.assertNil(play(3000, function() return math.abs(bunny.x - 320) > 244.01 end))
end

function tests.testABulletFliesAlongThePlayersFacingAndABunnyThatItHitsIsGone()
    local scene, player = newRoom()
    local target = scene:spawn("bunny", 396, 220, { hop = -99 })
    local bystander = scene:spawn("bunny", 396, 160, { hop = -99 })
    player.yaw, player.tapped = math.atan(60, 300), true
    play(30)
    lu.assertEquals({ target.removed, bystander.removed }, { true })
    lu.assertEquals({ scene:count("bullet"), game.state.left, game.state.score }, { 0, 2, 100 })
end

function tests.testABunnyCanBeHitAtAnyPointOfItsHop()
    for hop = 0, 0.9, 0.1 do
        local scene, player = newRoom()
        local bunny = scene:spawn("bunny", 150, 160, { hop = hop })
        player.tapped = true
        play(8)
        lu.assertTrue(bunny.removed)
    end
end

function tests.testAHopShrinksWithDistance()
    local g, scene = engine.graphics, newRoom()
    local canvas, bunny = g.newCanvas(400, 200), hopping(scene, 0, 0, 0)
    play(13)
    lu.assertAlmostEquals(bunny.z, 14, 0.1)
    local function feetAt(distance, z)
        bunny.x, bunny.y, bunny.z = 96 + distance, 160, z
        canvas:renderTo(function()
            g.clear(0, 0, 0, 0)
            game.controller:setCamera()
            scene:drawSprite(bunny)
        end)
        for y = 199, 0, -1 do
            for x = 160, 240 do
                if select(4, canvas:getPixel(x, y)) > 0 then return y end
            end
        end
    end
    lu.assertAlmostEquals(feetAt(100, 0) - feetAt(100, 14), 28, 1)
    lu.assertAlmostEquals(feetAt(200, 0) - feetAt(200, 14), 14, 1)
end

function tests.testTheViewGoesByBearingAndChangesAtItsBoundaries()
    local scene, shown = newRoom(), nil
    local sprite = { drawBillboard = function(_, tile) shown = tile end }
    require("lib.objects").define("probe", { views = 8, sprite = sprite })
    local probe = scene:spawn("probe", 196, 260) -- 45 degrees left of where the camera looks
    game.controller:setCamera()
    for view = 1, 8 do
        for _, off in ipairs({ -22.49, 0, 22.49 }) do
            probe.yaw = math.rad(45 * (view - 1) + off - 90 + 45)
            scene:draw()
            lu.assertEquals(shown, view)
        end
    end
end

function tests.testADoorOpensForThePlayerAndShutsBehind()
    local scene = newRoom("#@D......#b#")
    play(40)
    lu.assertEquals(scene.world:getDoor(3, 3), 1)
    game.controller:place(400, 160)
    play(140)
    lu.assertEquals(scene.world:getDoor(3, 3), 0)
end

function tests.testSceneryThatMovesStopsAtAWall()
    local barrel = newRoom():spawn("barrel", 500, 160, { speed = 200 })
    play(60)
    lu.assertAlmostEquals(barrel.x, 576 - 14, 0.1)
end

function tests.testAnObjectMayChangeItsTypeOnItsWayToAWall()
    local scene = newRoom()
    require("lib.objects").define("seed", { collide = function(self) self.type = "flowers" end })
    local seed = scene:spawn("seed", 559, 160, { speed = 200 })
    scene:spawn("flowers", 560, 160)
    play(1)
    lu.assertEquals(seed.type, "flowers")
end

function tests.testACarrotGivesPointsAndTime()
    newRoom():spawn("carrot", 100, 160)
    play(60)
    lu.assertAlmostEquals({ game.state.score, game.state.timeLeft }, { 50, 64 }, 1e-6)
end

-- Walks by the shortest way to the nearest quarry, and fires with the space bar when it sees it.
local ROBOT = support.read("tests/data/bunnies_robot.lua")

local function runWith(mod, ...)
    local folder = support.tempFolder({ ["mod.lua"] = mod })
    local script = "scripts/bunnies.lua"
    local arguments = { "--headless", "--size", "32x18", script, "--mod", folder, ... }
    return support.succeeds(support.run(arguments))
end

function tests.testARobotWinsEveryLevelAndItsScoreIsSaved()
    local output = runWith(ROBOT, "--frames", "30000")
    local score = output:match("^cleared 1 %d+\ncleared 2 %d+\nwon 3 (%d+)\n$")
    lu.assertTrue(tonumber(score or 0) > 3300, output)
    lu.assertEquals(runWith('print(require("bunnies.game").state.best)'), score .. "\n")
end

function tests.testTheManualsLevelIsFifteenLinesAndCanBeWalked()
    local source = support.read("docs/games.md"):match("```lua\n(.-)```")
    lu.assertTrue(select(2, source:gsub("\n", "")) <= 15)
    local walk = [[
        player.readInput = function() return 1, 0, 0, 0, false end
        function engine.quit() print(math.floor(player.x + 0.5), scene:count("bunny")) end]]
    local result = support.runScript(source .. walk, "--frames", "150", "--size", "32x18")
    lu.assertEquals(support.succeeds(result), "368\t1\n")
end

function tests.testTheLevelIsLostWhenTimeIsUp()
    local output = runWith([[
        local game = require("bunnies.game")
        game.levels[1].seconds = 0.5
        local update = engine.update
        function engine.update(dt)
            if game.state.mode == "title" then engine.keypressed("space") end
            engine.keypressed("l")
            update(dt)
        end
        function engine.quit() print(game.state.mode) end]], "--frames", "40")
    lu.assertEquals(output, "lost\n")
end

function tests.testItIsPlayedInAWindowAndKeepsItsStateThroughAReload()
    local probe = [[
        local state, draw, before = require("bunnies.game").state, engine.draw, nil
        print("loaded", state.mode)
        function engine.draw()
            local player = state.player
            local now = ("%s walked=%s turned=%s fired=%s light=%d"):format(state.mode,
                player.stride > 50, player.yaw < 1.4, player.reload > 0, state.light)
            if now ~= before then print(now) end
            before = now
            draw()
        end]]
    local mod = support.tempFolder({ ["mod.lua"] = probe })
    local arguments = { "scripts/bunnies.lua", "--size", "320x200", "--mod", mod }
    local window <close> = process.inWindow(arguments)
    window:waitFor("title")
    window:send("key Return keydown w")
    window:waitFor("playing walked=true turned=false fired=false")
    window:send("keyup w key space")
    window:waitFor("fired=true")
    window:send("mousemove_relative 60 0 sleep 0.1 mousemove_relative 60 0 key l")
    window:waitFor("turned=true fired=%a+ light=2")
    support.write(mod .. "/mod.lua", probe .. "\n")
    window:waitFor("loaded\tplaying\nplaying walked=true turned=true fired=%a+ light=2")
    window:send("key Escape")
    lu.assertEquals(window:status(), 0)
end

function tests.testASteadyFrameAllocatesNothing()
    local output = runWith([[
        local game, draw, frame, before = require("bunnies.game"), engine.draw, 0, 0
        function engine.draw()
            frame = frame + 1
            if frame == 1 then game.start(2) end
            game.state.timeLeft = 50
            if frame == 300 then collectgarbage("stop") before = collectgarbage("count") end
            if frame == 400 then print(collectgarbage("count") - before) end
            draw()
        end]], "--frames", "400")
    lu.assertEquals(output, "0.0\n")
end

return tests
