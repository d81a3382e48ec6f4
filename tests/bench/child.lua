-- Runs one case, and prints how long each frame took, in ms, with its rendering.
-- Arguments: the file of cases, and the case's number in it.
local harness = dofile("tests/bench/harness.lua")

local WARM_UP_FRAMES, FEWEST_SAMPLES, MOST_SAMPLES, SECONDS = 2, 5, 2000, 0.5

local step, frame, first, last = nil, 0, 0, 0
local samples = {}

function engine.load(args)
    local case = dofile(args[1])[tonumber(args[2])]
    step = case.setup(harness.context(("%dx%d"):format(engine.graphics.getDimensions())))
end

function engine.draw()
    local now = engine.timer.getTime()
    if frame > WARM_UP_FRAMES then
        samples[#samples + 1] = (now - last) * 1000
    else
        first = now
    end
    if #samples >= MOST_SAMPLES or (#samples >= FEWEST_SAMPLES and now > first + SECONDS) then
        print(table.concat(samples, "\n"))
        return engine.event.quit()
    end
    frame, last = frame + 1, now
    step(frame)
end
