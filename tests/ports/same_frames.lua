-- build/linux/engine --headless --trusted tests/ports/same_frames.lua -- COMMAND...
--
-- Holds the engine that COMMAND starts to the demos' recordings, and to what this one records.
local lu = require("luaunit")
local support = require("tests.support")

local PORT = { ... }
local OWN = { support.engine }

local function run(program, ...)
    local command = {}
    for _, words in ipairs({ program, { "--headless", "--time-limit", 600 }, ... }) do
        for _, word in ipairs(words) do
            table.insert(command, support.quote(word))
        end
    end
    local output, status = support.shell(("XDG_DATA_HOME=%s timeout -k 5 900 %s 2>&1"):format(
        support.quote(support.tempPath("data")), table.concat(command, " ")))
    lu.assertEquals(status, 0, output)
end

-- The port's own recording has every frame's checksum, and the renderer's identity.
local function assertSameRecording(script, input, frames)
    local first, second = support.tempPath("first.txt"), support.tempPath("second.txt")
    run(OWN, { script, "--threads", 1, "--record", first }, input, frames)
    lu.assertStrMatches(support.read(first), ".*\nrenderer %x+\n.*\nframe %S+ %x+\n.*")
    run(PORT, { script, "--replay", first, "--record", second }, frames)
    lu.assertTrue(support.read(second) == support.read(first), "the recordings differ")
end

local tests = {}

for demo in support.shell("ls tests/demos/recordings"):gmatch("(%w+)%.txt") do
    tests["testRecordingOf_" .. demo] = function()
        run(PORT, {
            "scripts/" .. demo .. ".lua", "--mod", "tests/data/dot_text",
            "--replay", "tests/demos/recordings/" .. demo .. ".txt",
        })
    end
end

for _, script in ipairs({
    "tests/render/every_kernel.lua", "tests/render/random_2d.lua", "scripts/dog3d.lua",
    "scripts/rotator.lua", "scripts/viewer.lua", "scripts/explore.lua", "scripts/bunnies.lua",
    "scripts/lights.lua", "scripts/launcher.lua",
}) do
    tests["testFramesOf_" .. script:match("([%w_]+)%.lua")] = function()
        assertSameRecording(script, { "--size", "701x403" }, { "--frames", 3 })
    end
end

function tests.testBeaconIsPlayedToItsEnd()
    assertSameRecording("scripts/beacon.lua", { "--replay", "tests/data/beacon_playthrough.txt" })
end

local runner = lu.LuaUnit.new()
local all = lu.LuaUnit.expandClasses({ { "same_frames", tests } })
runner:runSuiteByInstances((lu.LuaUnit.applyPatternFilter({ os.getenv("TEST") }, all)))
support.cleanUp()
print(("%d passed, %d failed"):format(runner.result.successCount, runner.result.notSuccessCount))
engine.event.quit(runner.result.notSuccessCount == 0 and 0 or 1)
