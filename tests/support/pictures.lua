-- What the 2D suites share: drawing on a canvas, and pixels as 0xAARRGGBB numbers or as text.
local lu = require("luaunit")
local support = require("tests.support")
local g = engine.graphics

local pictures = {}

function pictures.draw(width, height, draw)
    local canvas = g.newCanvas(width, height)
    g.reset()
    canvas:renderTo(draw)
    g.reset()
    return canvas
end

function pictures.pixel(image, x, y)
    local function byte(channel)
        return math.floor(channel * 255 + 0.5)
    end
    local red, green, blue, alpha = image:getPixel(x, y)
    return byte(alpha) << 24 | byte(red) << 16 | byte(green) << 8 | byte(blue)
end

function pictures.each(image, visit)
    local width, height = image:getDimensions()
    for y = 0, height - 1 do
        for x = 0, width - 1 do
            visit(x, y, pictures.pixel(image, x, y))
        end
    end
end

-- The count of pixels that are not transparent, and their left, top, right and bottom ones.
function pictures.ink(image)
    local count, left, top, right, bottom = 0, math.huge, math.huge, -1, -1
    pictures.each(image, function(x, y, pixel)
        if pixel ~= 0 then
            count, left, top = count + 1, math.min(left, x), math.min(top, y)
            right, bottom = math.max(right, x), math.max(bottom, y)
        end
    end)
    return count, left, top, right, bottom
end

pictures.COLORS = {
    ["-"] = 0x00000000,
    W = 0xFFFFFFFF,
    R = 0xFFFF0000,
    G = 0xFF00FF00,
    B = 0xFF0000FF,
    K = 0xFFFF00FF,
    ["."] = 0xFF808080,
    o = 0xFF00FFFF,
    ["#"] = 0xFF000000,
    ["@"] = 0xFFFFFF00,
}

-- Rows are words, with a sign of COLORS for each pixel.
function pictures.fromText(text)
    local rows = {}
    for row in text:gmatch("%S+") do
        rows[#rows + 1] = row
    end
    local image = g.newImage(#rows[1], #rows)
    image:mapPixel(function(x, y)
        local c = pictures.COLORS[rows[y + 1]:sub(x + 1, x + 1)]
        return (c >> 16 & 255) / 255, (c >> 8 & 255) / 255, (c & 255) / 255, (c >> 24) / 255
    end)
    return image
end

function pictures.toText(image)
    local signs, text = {}, {}
    for sign, color in pairs(pictures.COLORS) do
        signs[color] = sign
    end
    pictures.each(image, function(x, y, pixel)
        text[#text + 1] = (x == 0 and y > 0 and " " or "") .. (signs[pixel] or "?")
    end)
    return table.concat(text)
end

function pictures.assertDraws(text, draw)
    local width, height = pictures.fromText(text):getDimensions()
    lu.assertEquals(pictures.toText(pictures.draw(width, height, draw)), text)
end

function pictures.assertSame(a, b)
    lu.assertTrue(a:encode() == b:encode(), "the pictures differ")
end

-- The canvas is one tile, and is drawn before each run: a second worker's tile or a longer queue
-- would look like a leak.
function pictures.failEachAllocation(job)
    local runs
    pictures.draw(32, 32, function()
        runs = support.failEachAllocation(function()
            g.getPixel(0, 0)
            job()
        end)
    end)
    return runs
end

local function chunk(kind, data)
    local crc = 0xFFFFFFFF
    for byte in (kind .. data):gmatch(".") do
        crc = crc ~ byte:byte()
        for _ = 1, 8 do
            crc = crc >> 1 ~ 0xEDB88320 * (crc & 1)
        end
    end
    return (">I4"):pack(#data) .. kind .. data .. (">I4"):pack(crc ~ 0xFFFFFFFF)
end

-- A PNG file of 8 bits a channel, whose filtered rows, under 64 KiB, are stored unpacked.
function pictures.plainPng(width, height, kind, interlacing, rows)
    local low, high = 1, 0
    for i = 1, #rows do
        low = (low + rows:byte(i)) % 65521
        high = (high + low) % 65521
    end
    local data = ("<c3I2I2"):pack("\x78\1\1", #rows, ~#rows & 0xFFFF) .. rows
        .. (">I2I2"):pack(high, low)
    local header = (">I4I4BBI3"):pack(width, height, 8, kind, interlacing)
    return "\x89PNG\r\n\x1A\n" .. chunk("IHDR", header) .. chunk("IDAT", data) .. chunk("IEND", "")
end

return pictures
