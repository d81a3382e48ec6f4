-- The three mods in scripts/mods.
local lu = require("luaunit")
local support = require("tests.support")

local tests = {}

local function run(script, mods, probe, ...)
    local arguments = { "--headless", "--size", "96x54", script, ... }
    for _, mod in ipairs(mods) do
        table.move({ "--mod", "scripts/mods/" .. mod }, 1, 2, #arguments + 1, arguments)
    end
    local folder = support.tempFolder({ ["mod.lua"] = probe })
    table.move({ "--mod", folder }, 1, 2, #arguments + 1, arguments)
    return support.succeeds(support.run(arguments))
end

local function picture(script, mods, frames)
    local path = support.tempPath("frame.png")
    run(script, mods, "", "--frames", frames, "--screenshot", path)
    return support.read(path)
end

function tests.testTheLighthouseSweepsDog3D()
    local script = "scripts/dog3d.lua"
    lu.assertTrue(picture(script, {}, 1) == picture(script, {}, 50))
    lu.assertTrue(picture(script, { "lighthouse" }, 1) ~= picture(script, { "lighthouse" }, 50))
end

function tests.testTheCoinIsRotatorsFirstMotion()
    local script = "scripts/rotator.lua"
    lu.assertTrue(picture(script, { "coin" }, 40) ~= picture(script, {}, 40))
    local probe = 'print(require("lib.rotator").motions[2].name)'
    lu.assertEquals(run(script, { "coin" }, probe), "tumble\n")
end

function tests.testTheFoxAndTheLighthouseWorkTogetherInBunnies()
    local output = run("scripts/bunnies.lua", { "fox", "lighthouse" }, [[
        local game, lighting, load = require("bunnies.game"), require("lib.lighting"), engine.load
        function engine.load(args)
            load(args)
            game.levels[1].light = "lighthouse"
            game.proceed()
            local scene, player = game.scene, game.state.player
            local fox = scene.objects[#scene.objects]
            print(fox.type, game.state.left, lighting.looks[game.state.light - 3].name)
            scene:place(fox, player.x + 100, player.y)
            for _ = 1, 60 do game.update(1 / 60) end
            print(math.floor(game.state.timeLeft + 0.5))
            for _ = 1, 3 do
                scene:spawn("bullet", fox.x, fox.y, { z = 20 })
                game.update(1 / 60)
                print(scene:count("fox"))
            end
        end]])
    lu.assertEquals(output, "fox\t8\tlighthouse\n54\n1\n1\n0\n")
end

return tests
