-- build/engine --headless --trusted tests/tools/write_recordings.lua
--
-- Records each demo under the same scripted play. Run it after a change that is meant to alter a
-- demo's frames; replay_test.lua holds the demos to the result. Text is drawn as dots, since a
-- glyph's pixels depend on the machine's FreeType and DejaVu. `renderer any` makes the checksums
-- count against every build.

local support = require("tests.support")

local DEMOS = { "bunnies", "dog3d", "lights", "rotator" }
local FRAMES = 40
local PLAY = {
    [3] = "keypressed w w 0",
    [8] = "keypressed left left 0",
    [14] = "keyreleased left left\nkeypressed space space 0",
    [16] = "keyreleased space space\nkeyreleased w w",
    [20] = "mousepressed 160 100 1 0 1",
    [22] = "mousemoved 180 90 20 -10 0",
    [24] = "mousemoved 210 95 30 5 0\nmousereleased 210 95 1 0 1",
    [28] = "keypressed l l 0\nkeyreleased l l",
    [32] = "keypressed h h 0\nkeyreleased h h",
    [36] = "resize 200 240",
}

local lines = { "engine recording 1", "seed 1", "size 320 200 1", "resolution 0 0 0" }
for frame = 1, FRAMES do
    lines[#lines + 1] = PLAY[frame]
    lines[#lines + 1] = "frame 0.03125 -"
end
local play = support.tempFile("play.txt", table.concat(lines, "\n"))
for _, demo in ipairs(DEMOS) do
    local script = "scripts/" .. demo .. ".lua"
    local recording = "tests/demos/recordings/" .. demo .. ".txt"
    support.succeeds(support.run({
        "--headless", script, "--mod", "tests/data/dot_text", "--replay", play,
        "--record", recording,
    }))
    support.write(recording, (support.read(recording):gsub("renderer %x+", "renderer any")))
end
support.cleanUp()
