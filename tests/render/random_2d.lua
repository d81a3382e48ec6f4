-- Random images, shapes and text in every blend mode, for comparing pixels.
local g = engine.graphics
local random = math.random
function engine.draw()
    local modes = { "alpha", "alpha", "alpha", "add", "multiply", "replace" }
    for i = 1, 120 do
        local image, x, y = g.newImage(random(90), random(30)), random() * 600, random() * 300
        image:mapPixel(function()
            return random(), random(), random(), random(0, i % 3 + 1) / (i % 3 + 1)
        end)
        image:setFilter(i % 4 == 0 and "linear" or "nearest")
        g.setBlendMode(modes[random(#modes)])
        g.setColor(1, 1, 1)
        g.draw(image, x // 1, y // 1)
        g.setColor(random(), random(), random(), random())
        g.draw(image, y, x, i % 2 * random(), random() * 6 - 3, random() * 3)
        g.setLineWidth(random() * 5)
        g.line(x, y, y, x, random(600), random(300))
        g.circle("fill", random(600), y, random(40))
        g.print("Größe", x, random(300), i % 2 * random())
    end
    g.draw(g.capture():shrink(3))
end
