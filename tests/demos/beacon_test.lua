-- The rules of Beacon, a whole game from a recording, and the tutorial that builds its core.
local lu = require("luaunit")
local rules = require("beacon.rules")
local show = require("beacon.show")
local support = require("tests.support")

TestBeacon = {}

local world

-- A room with a wall across its middle, a fire to the south of that, and lava in a corner.
local function newGame()
    if not world then
        local map = require("art.brushes").newMap()
        local room = map:add("worldspawn")
        room:rooms({ { -256, -256, 0, 256, 256, 128, skin = "stone" } })
        room:box({ -128, -8, 0, 128, 8, 128 }, "stone")
        room:box({ 192, -256, 0, 256, -192, 12 }, "*lava")
        map:add("info_player_start", { origin = "0 -100 24" })
        map:add("func_brazier", { origin = "-160 -160 36", target = "forge" })
        local picture = engine.graphics.newImage(1, 1)
        picture:setPixel(0, 0, 1, 1, 1)
        world = engine.world.load(support.tempFolder({
            ["room.map"] = map:encode(),
            ["textures/stone.png"] = picture:encode(),
            ["textures/star_lava.png"] = picture:encode(),
        }) .. "/room.map")
    end
    show.reset()
    return rules.new(world)
end

local function play(game, seconds, firing)
    for _ = 1, seconds * 20 do
        rules.update(game, 0.05, firing)
    end
end

function TestBeacon.testAGuardSleepsBehindAWallAndOnceAwakeComesRoundItToBite()
    local game = newGame()
    local guard = game:spawn("monster_beetle", 0, 100)
    play(game, 1)
    lu.assertEquals({ guard.x, guard.y }, { 0, 100 })
    guard.awake = true
    play(game, 4)
    lu.assertTrue(guard.y < 0 and game.player.health < 100)
end

function TestBeacon.testAShotHitsTheNearestGuardAndNoneBehindAWall()
    local game = newGame()
    local near = game:spawn("monster_warden", 100, -100)
    local far = game:spawn("monster_warden", 200, -100)
    local hidden = game:spawn("monster_warden", 0, 100)
    play(game, 0.25, true)
    game.player.yaw = math.pi / 2
    play(game, 0.25, true)
    lu.assertEquals({ near.health, far.health, hidden.health }, { 4, 5, 5 })
end

function TestBeacon.testAFireWaitsForTheGuardsAndIsWhereTheDefeatedWake()
    local game = newGame()
    local guard = game:spawn("monster_warden", 100, -200, { awake = true })
    game.controller:place(-160, -120)
    play(game, 0.25)
    lu.assertEquals(game.safe.x, 0)
    game:remove(guard)
    play(game, 0.25)
    game.controller:place(224, -224)
    play(game, 5)
    lu.assertEquals({ game.player.x, game.player.y, game.player.health }, { -160, -120, 100 })
end

function TestBeacon.testTheClockNeverShowsSixtySeconds()
    lu.assertEquals({ show.clock(59.99), show.clock(65.25) }, { "0:59.9", "1:05.2" })
end

local SPY = [[
    local menu = require("lib.menu")
    local new = menu.new
    function menu.new()
        local made = new()
        local open = made.open
        function made:open(page)
            local saved = require("lib.store").load(%q)
            print(page.title, saved and saved.best > 0)
            open(self, page)
        end
        return made
    end
]]

-- If this fails after a change that was meant, run tests/tools/write_playthrough.lua.
function TestBeacon.testARecordingPlaysItToTheEndAndTheTimeIsSaved()
    local output = support.succeeds(support.run({
        "--headless", "scripts/beacon.lua", "--replay", "tests/data/beacon_playthrough.txt",
        "--mod", support.tempFolder({ ["mod.lua"] = SPY:format("beacon") }),
    }))
    lu.assertEquals(output, "Beacon\tnil\nThe beacon burns\ttrue\n")
end

function TestBeacon.testEachStepOfTheTutorialRunsAndItsGameCanBeWon()
    local steps = {}
    for source in support.read("docs/tutorial-3d.md"):gmatch("```lua fragment\n(.-)```") do
        table.insert(steps, source)
    end
    local folder = support.tempFolder({ ["build.lua"] = table.remove(steps, 1) })
    local function run(arguments)
        local result = support.run("--headless --size 64x36 " .. arguments, { directory = folder })
        lu.assertEquals(result.stderr, "")
        return support.succeeds(result)
    end
    run("build.lua --out keep")
    for step = 1, #steps do
        support.write(folder .. "/keep/main.lua", table.concat(steps, "", 1, step))
        run("keep --frames 2")
    end
    support.write(folder .. "/keep/main.lua", SPY:format("record") .. table.concat(steps) .. [[
        local update = engine.update
        function engine.update()
            local guard = scene.objects[1]
            if guard then
                local dx, dy = guard.x - player.x, guard.y - player.y
                player.yaw = math.atan(dy, dx)
                player.pitch = math.atan(guard.z - player.z - 20, math.sqrt(dx * dx + dy * dy))
                engine.mousepressed(0, 0, 1)
            end
            update(0.1)
        end
    ]])
    lu.assertEquals(run("keep --frames 150"), "The keep is yours\ttrue\n")
end
