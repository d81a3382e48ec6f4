-- Paints textures from formulas. A painter is a function of u (across) and v (down), both from 0
-- to 1. Every pattern here repeats at those edges, so what is made from them tiles.
local paint = {}

local floor = math.floor

---@alias paint.Color number[] r, g, b and an optional a, from 0 to 1.
---@alias paint.Painter fun(u: number, v: number): paint.Color, number?

---@param hex string "RRGGBB"
---@return paint.Color
function paint.color(hex)
    local value = assert(#hex == 6 and tonumber(hex, 16), "a colour is six hex digits")
    return { (value >> 16) / 255, (value >> 8 & 255) / 255, (value & 255) / 255 }
end

---Rises smoothly from 0 at `low` to 1 at `high`.
---@param low number
---@param high number
---@param value number
---@return number
function paint.step(low, high, value)
    local t = math.max(0, math.min(1, (value - low) / (high - low)))
    return t * t * (3 - 2 * t)
end

---@param from paint.Color
---@param to paint.Color
---@param amount number Kept between 0 and 1.
---@return paint.Color
function paint.mix(from, to, amount)
    local mixed, t = {}, math.max(0, math.min(1, amount))
    for i = 1, 4 do
        mixed[i] = (from[i] or 1) * (1 - t) + (to[i] or 1) * t
    end
    return mixed
end

---@param color paint.Color
---@param brightness number
---@return paint.Color
function paint.shade(color, brightness)
    return { color[1] * brightness, color[2] * brightness, color[3] * brightness, color[4] }
end

---Makes a gradient through evenly spaced colours.
---@param ... string Two or more of "RRGGBB".
---@return fun(position: number): paint.Color
function paint.ramp(...)
    local colors = { ... }
    local stops = {}
    for i, hex in ipairs(colors) do
        stops[i] = paint.color(hex)
    end
    return function(position)
        local place = math.max(0, math.min(1, position)) * (#stops - 1)
        local stop = math.min(floor(place), #stops - 2)
        return paint.mix(stops[stop + 1], stops[stop + 2], place - stop)
    end
end

---Gives a number from 0 to 1 that depends only on three whole numbers.
---@param i integer
---@param j integer
---@param seed? integer
---@return number
function paint.random(i, j, seed)
    local bits = (i * 7919 + j * 104729 + (seed or 0) * 1299709 + 1) * 0x2545F4914F6CDD1D
    bits = (bits ~ bits >> 31) * 0x2545F4914F6CDD1D
    return (bits >> 40) / (1 << 24)
end

---Smooth noise from 0 to 1, with so many bumps across and down.
---@param u number
---@param v number
---@param across integer
---@param down integer
---@param seed? integer
---@return number
function paint.noise(u, v, across, down, seed)
    local i, j = floor(u * across), floor(v * down)
    local s, t = paint.step(0, 1, u * across - i), paint.step(0, 1, v * down - j)
    local function row(y)
        return paint.random(i % across, y % down, seed) * (1 - s)
            + paint.random((i + 1) % across, y % down, seed) * s
    end
    return row(j) * (1 - t) + row(j + 1) * t
end

---Noise with three finer layers over it: clouds, stains, grain.
---@param u number
---@param v number
---@param across integer
---@param down integer
---@param seed? integer
---@return number
function paint.fractal(u, v, across, down, seed)
    local sum = 0
    for layer = 0, 3 do
        sum = sum + paint.noise(u, v, across << layer, down << layer, seed) / (1 << layer)
    end
    return sum * 8 / 15
end

---Rectangles in rows: bricks, tiles, planks.
---@param u number
---@param v number
---@param across integer
---@param down integer
---@param stagger? number How far every other row is moved, in bricks. The default is 0.5.
---@return number edge The distance to the nearest joint, in the units of u and v.
---@return number random From 0 to 1, the same all over one brick.
function paint.bricks(u, v, across, down, stagger)
    local row = floor(v * down)
    local x, y = u * across + row % 2 * (stagger or 0.5), v * down - row
    local edge = math.min((0.5 - math.abs(x % 1 - 0.5)) / across, (0.5 - math.abs(y - 0.5)) / down)
    return edge, paint.random(floor(x) % across, row % down)
end

---Irregular cells around scattered points: cobbles, leaves, flowers.
---@param u number
---@param v number
---@param count integer Cells across, and down.
---@param seed? integer
---@return number edge About the distance to the cell's border, in cells.
---@return number random From 0 to 1, the same all over one cell.
---@return number dx From the cell's point, in cells.
---@return number dy
function paint.cells(u, v, count, seed)
    local x, y, base = u * count, v * count, 3 * (seed or 0)
    local nearest, second, random, nearestX, nearestY = math.huge, math.huge, 0, 0, 0
    for j = floor(y) - 1, floor(y) + 1 do
        for i = floor(x) - 1, floor(x) + 1 do
            local dx = x - i - 0.1 - 0.8 * paint.random(i % count, j % count, base)
            local dy = y - j - 0.1 - 0.8 * paint.random(i % count, j % count, base + 1)
            local distance = math.sqrt(dx * dx + dy * dy)
            second = math.min(second, math.max(distance, nearest))
            if distance < nearest then
                nearest, nearestX, nearestY = distance, dx, dy
                random = paint.random(i % count, j % count, base + 2)
            end
        end
    end
    return (second - nearest) / 2, random, nearestX, nearestY
end

---Runs a painter for each pixel. If it gives a height after its colour, slopes that face the top
---left are lightened and the others darkened: a fall of 1 over two pixels is black.
---@param width integer
---@param height integer
---@param painter paint.Painter
---@return engine.Image
function paint.image(width, height, painter)
    local colors, heights = {}, {}
    for i = 0, width * height - 1 do
        local color, level = painter((i % width + 0.5) / width, (i // width + 0.5) / height)
        colors[i], heights[i] = color, level or 0
    end
    local function heightAt(x, y) return heights[y % height * width + x % width] end
    local image = engine.graphics.newImage(width, height)
    for i = 0, width * height - 1 do
        local x, y = i % width, i // width
        local slope = heightAt(x + 1, y + 1) - heightAt(x - 1, y - 1)
        image:setPixel(x, y, paint.shade(colors[i], 1 + slope))
    end
    return image
end

---Paints a picture and writes it as a PNG file. The path should lie under `--out`.
---@param path string
---@param width integer
---@param height integer
---@param painter paint.Painter
function paint.save(path, width, height, painter)
    paint.image(width, height, painter):save(path)
end

return paint
