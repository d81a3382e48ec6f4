-- Times one of scenes.lua in LÖVE, on a canvas. Arguments: the scene, the width and the height.
local love = rawget(_G, "love")

local WARM_UP_FRAMES, FEWEST_SAMPLES, SECONDS = 2, 5, 0.25

function love.load(args)
    local g, width, height = love.graphics, tonumber(args[2]), tonumber(args[3])
    local canvas = g.newCanvas(width, height)
    local step = love.filesystem.load("scenes.lua")()[args[1]](g, width, height)
    g.setLineStyle("rough")
    local function frame()
        local before = love.timer.getTime()
        g.setCanvas(canvas)
        g.clear(0, 0, 0, 1)
        step()
        g.setCanvas()
        canvas:newImageData(1, 1, 0, 0, 1, 1) -- reading a pixel waits for the drawing
        return love.timer.getTime() - before
    end
    for _ = 1, WARM_UP_FRAMES do
        frame()
    end
    local samples, total = 0, 0
    while samples < FEWEST_SAMPLES or total < SECONDS do
        local seconds = frame()
        samples, total = samples + 1, total + seconds
        print(seconds * 1000)
    end
    love.event.quit()
end

-- LÖVE's own handler would wait for a key.
function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end
