-- 2D scenes that run unchanged here and in LÖVE. Each takes the graphics module and the frame's
-- size, and gives the function that draws a frame.
local scenes = {}

local function scatter(count, width, height, draw)
    return function()
        for i = 1, count do
            draw(i * 7919 % width, i * 104729 % height, i)
        end
    end
end

function scenes.rectangles(g, width, height)
    return scatter(10000, width, height, function(x, y, i)
        g.setColor(x / width, y / height, 1, i % 2 == 0 and 1 or 0.5)
        g.rectangle("fill", x, y, 32, 32)
    end)
end

function scenes.circles(g, width, height)
    return scatter(2000, width, height, function(x, y, i)
        g.setColor(x / width, y / height, 1, 0.5)
        g.circle(i % 2 == 0 and "fill" or "line", x, y, 24)
    end)
end

function scenes.lines(g, width, height)
    return scatter(5000, width, height, function(x, y, i)
        g.line(x, y, x + i % 200 - 100, y + i % 170 - 85)
    end)
end

function scenes.polygons(g, width, height)
    return scatter(5000, width, height, function(x, y)
        g.polygon("fill", x, y, x + 40, y + 5, x + 55, y + 35, x + 20, y + 50, x - 10, y + 30)
    end)
end

function scenes.text(g, width, height)
    g.setFont(g.newFont(14))
    return scatter(500, width, height, function(x, y)
        g.print("Pack my box with five dozen liquor jugs.", x, y)
    end)
end

function scenes.canvases(g, width, height)
    local small, large = g.newCanvas(320, 180), g.newCanvas(width, height)
    small:setFilter("nearest", "nearest")
    local function paint()
        g.clear(0.1, 0.2, 0.3, 0.5)
        g.circle("fill", 160, 90, 80)
    end
    return function()
        small:renderTo(paint)
        large:renderTo(paint)
        g.draw(small, 0, 0, 0, width / 320, height / 180)
        g.draw(large)
    end
end

-- Soft dots of 4 to 16 pixels that spin, fade and fall, with 25,000 born each second.
function scenes.particles(g, width, height)
    local dot = g.newCanvas(16, 16)
    dot:setFilter("nearest", "nearest")
    dot:renderTo(function()
        g.setColor(1, 1, 1, 0.3)
        for radius = 2, 8, 2 do
            g.circle("fill", 8, 8, radius)
        end
        g.setColor(1, 1, 1)
    end)
    local system = g.newParticleSystem(dot, 50000)
    system:setPosition(width / 2, height / 2)
    system:setEmissionArea("uniform", width * 0.45, height * 0.4)
    system:setEmissionRate(25000)
    system:setParticleLifetime(1.5, 2.5)
    system:setSpread(2 * math.pi)
    system:setSpeed(10, 40)
    system:setLinearAcceleration(0, 10)
    system:setSpin(2)
    system:setSizes(1, 0.25)
    system:setColors(1, 0.8, 0.3, 1, 1, 0.2, 0.1, 0)
    for _ = 1, 180 do
        system:update(1 / 60)
    end
    return function()
        system:update(1 / 60)
        g.draw(system)
    end
end

return scenes
