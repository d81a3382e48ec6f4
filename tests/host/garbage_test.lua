-- Only what a script can still reach counts against the memory limit.

local lu = require("luaunit")
local support = require("tests.support")

local tests = {}

-- 40 of the 64 MiB stay in use.
local function run(source)
    local start = "local g = engine.graphics local live = ('x'):rep(1 << 20) local kept = {} "
        .. "for i = 1, 39 do kept[i] = live .. i end "
    local folder = support.tempFolder({ ["main.lua"] = start .. source .. " print(#kept)" })
    local arguments = { "--headless", "main.lua", "--memory-limit", "64", "--size", "64x64" }
    return support.run(arguments, { directory = folder })
end

local THROWAWAYS = {
    "g.newCanvas(1800, 1800)",
    "g.newCanvas(900, 900):renderTo(function() g.circle('fill', 9, 9, 9) end)",
    "g.newImage(1024, 1024):shrink(2)",
    "engine.sprite.newSheet(g.newImage(1024, 1024), 64, 64)",
    "engine.mesh.load('models/bunny.off')",
    "engine.model.load('models/robot.glb'):getBounds()",
    "engine.audio.newSource('maps/bunnies/music.wav')",
    "engine.world.load('maps/bunnies/garden.grid')",
    "local batch = g.newSpriteBatch(g.newImage(1, 1)) for i = 1, 30000 do batch:add(i, i) end",
}

function tests.testThrowawayObjectsOfEveryKindMakeRoom()
    for _, make in ipairs(THROWAWAYS) do
        for _, setting in ipairs({ "", "collectgarbage('stop')" }) do
            local source = ("%s for _ = 1, 30 do (function() %s end)() end"):format(setting, make)
            lu.assertEquals(support.succeeds(run(source)), "39\n", make)
        end
    end
end

function tests.testTheyMakeRoomForLuasOwnDataToo()
    local source = [[
        local function waste() g.newImage(2048, 2048) end
        waste()
        local text = live .. live .. live .. live .. live .. live .. live .. live .. live .. live]]
    lu.assertEquals(support.succeeds(run(source)), "39\n")
end

function tests.testThoseThatWaitToBeDrawnMakeRoom()
    local source = "for _ = 1, 30 do g.draw(g.newImage(1024, 1024)) end"
    lu.assertEquals(support.succeeds(run(source)), "39\n")
end

function tests.testWhatIsInUseStillMeetsTheLimit()
    support.fails(run("for i = 1, 30 do kept[i] = g.newCanvas(1024, 1024) end"), "--memory-limit")
end

return tests
