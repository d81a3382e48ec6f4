-- Runs one case, and prints how long each frame took, in ms, with its rendering. A last line gives
-- the median time in the script, which no other thread can share.
-- Arguments: the file of cases, the case's name, and perhaps seconds to warm up for.
local harness = dofile("tests/bench/harness.lua")

local WARM_UP_FRAMES, FEWEST_SAMPLES, MOST_SAMPLES, SECONDS = 2, 5, 2000, 0.25

local case, step, warmAt
local frame, first, last = 0, 0, 0
local samples, scriptSamples = {}, {}

function engine.load(args)
    for _, listed in ipairs(dofile(args[1])) do
        case = listed.name == args[2] and listed or case
    end
    step = case.setup(harness.context(("%dx%d"):format(engine.graphics.getDimensions())))
    warmAt = engine.timer.getTime() + (tonumber(args[3]) or 0)
end

local function takeSample(elapsed)
    local script, visibility, shading, showing = engine.testing.getFrameTimes()
    -- A window's frames are paced, and the wait is no work.
    local seconds = case.window and script + visibility + shading + showing or elapsed
    samples[#samples + 1], scriptSamples[#samples + 1] = seconds * 1000, script * 1000
end

function engine.draw()
    local now = engine.timer.getTime()
    if frame > WARM_UP_FRAMES and now > warmAt then
        takeSample(now - last)
    else
        first = now
    end
    if #samples >= MOST_SAMPLES or (#samples >= FEWEST_SAMPLES and now > first + SECONDS) then
        table.sort(scriptSamples)
        print(table.concat(samples, "\n") .. "\nscript " .. scriptSamples[(#samples + 1) // 2])
        return engine.event.quit()
    end
    frame, last = frame + 1, now
    step(frame)
end
