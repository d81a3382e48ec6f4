-- Sprites beside SDL2's blitter and pixman, which draw the same discs at the same places, and
-- billboards. Every frame begins with a clear, for the peers too.
local g = engine.graphics

local function disc(side, kind)
    local image, radius = g.newImage(side, side), side / 2
    image:mapPixel(function(x, y)
        local inside = 1 - math.sqrt((x + 0.5 - radius) ^ 2 + (y + 0.5 - radius) ^ 2) / radius
        return x / side, y / side, 1, kind == "keyed" and math.ceil(inside) or inside
    end)
    return image
end

local function places(bench, count, side)
    local xs, ys, seed = {}, {}, 1
    for i = 1, count do
        seed = seed * 16807 % 2147483647
        xs[i] = seed % (bench.width - side)
        seed = seed * 16807 % 2147483647
        ys[i] = seed % (bench.height - side)
    end
    return xs, ys
end

-- Each way makes the function that draws a frame.
local ways = {}

function ways.calls(image, xs, ys, scale, angle)
    local draw, middle = g.draw, image:getWidth() / 2
    if scale == 1 and angle == 0 then
        return function()
            for i = 1, #xs do
                draw(image, xs[i], ys[i])
            end
        end
    end
    local half = middle * scale * (math.abs(math.cos(angle)) + math.abs(math.sin(angle)))
    return function()
        for i = 1, #xs do
            draw(image, xs[i] + half, ys[i] + half, angle, scale, scale, middle, middle)
        end
    end
end

function ways.batch(image, xs, ys)
    local batch = g.newSpriteBatch(image)
    for i = 1, #xs do
        batch:add(xs[i], ys[i])
    end
    return function()
        g.draw(batch)
    end
end

function ways.drawTiles(image, xs, ys)
    local tiles, list = engine.sprite.newSheet(image, image:getDimensions()), {}
    for i = 1, #xs do
        table.move({ 1, xs[i], ys[i] }, 1, 3, #list + 1, list)
    end
    return function()
        tiles:drawTiles(list)
    end
end

local function sprites(count, side, kind, options)
    options = options or {}
    local scale, angle = options.scale or 1, options.angle or 0
    local function peer(name)
        return function(bench)
            local words = { bench.width, bench.height, count, side, kind, scale, angle }
            return bench.peer(name) .. " " .. table.concat(words, " ")
        end
    end
    local note = options.way or options.scale and "scaled" or options.angle and "rotated"
    note = note and ", " .. note or ""
    return {
        name = ("%d sprites %dx%d %s%s"):format(count, side, side, kind, note),
        sizes = side > 200 and { "1920x1080", "3840x2160" } or nil,
        setup = function(bench)
            local xs, ys = places(bench, count, side)
            return ways[options.way or "calls"](disc(side, kind), xs, ys, scale, angle)
        end,
        peers = {
            SDL2 = angle == 0 and peer("sdl_sprites") or nil,
            pixman = peer("pixman_sprites"),
        },
    }
end

local function billboards(count, kind)
    return {
        name = ("%d billboards %s"):format(count, kind),
        setup = function(bench)
            local image = disc(32, kind)
            local xs, ys = places(bench, count, 0)
            g.setCamera({ position = { -200, bench.height / 2, 100 } })
            return function()
                for i = 1, count do
                    g.billboard(image, xs[i], ys[i], 0)
                end
            end
        end,
    }
end

return {
    sprites(10000, 32, "keyed"),
    sprites(10000, 32, "alpha"),
    sprites(10000, 8, "keyed"),
    sprites(10000, 8, "alpha"),
    sprites(500, 256, "keyed"),
    sprites(500, 256, "alpha"),
    sprites(10000, 32, "keyed", { scale = 2 }),
    sprites(10000, 32, "alpha", { angle = 0.5 }),
    sprites(10000, 32, "keyed", { way = "batch" }),
    sprites(10000, 8, "keyed", { way = "batch" }),
    sprites(10000, 32, "keyed", { way = "drawTiles" }),
    billboards(5000, "keyed"),
    billboards(5000, "alpha"),
}
