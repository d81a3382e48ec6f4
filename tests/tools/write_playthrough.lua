-- build/engine --headless --trusted tests/tools/write_playthrough.lua
--
-- Has a robot play Beacon to its end, and keeps its input as a recording. Run it after a change to
-- that game's rules or level, or to how bodies move and find their paths.
local support = require("tests.support")

local HEADER = "engine recording 1\nseed 1\nsize 64 36 1\nresolution 0 0 0\n"
local MOST_FRAMES = 4000

local idle = support.tempFile("idle.txt", HEADER .. ("frame 0.0625 -\n"):rep(MOST_FRAMES))
local play = support.succeeds(support.run({
    "--headless", "scripts/beacon.lua", "--mod", "tests/data/beacon_robot", "--replay", idle,
}))
support.cleanUp()
support.write("tests/data/beacon_playthrough.txt", HEADER .. play)
assert(select(2, play:gsub("frame", "")) < MOST_FRAMES, "the robot did not reach the end")
