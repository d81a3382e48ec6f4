-- Kinds of GIF, JPEG, PNG and TGA file that are easily misread.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local support = require("tests.support")

local tests = {}

local function load(bytes)
    return engine.graphics.newImage(support.tempFile("picture", bytes))
end

local CLEAR, STOP, INTERLACED = 128, 129, 0x40

-- One pixel wide, with codes of 8 bits. Colour n is a grey of n / 2, rounded down.
local function gif(height, flags, codes, extension)
    local palette = {}
    for i = 0, 127 do
        palette[i + 1] = string.char(i // 2):rep(3)
    end
    return ("<c6I2I2BI2"):pack("GIF89a", 1, height, 0x86, 0) .. table.concat(palette)
        .. (extension or "") .. ("<c1I4I2I2BB"):pack(",", 0, 1, height, flags, 7)
        .. ("s1"):pack(string.char(table.unpack(codes))) .. "\0;"
end

function tests.testAnInterlacedGifHasEveryRowAtAnyHeight()
    for height = 1, 10 do
        local codes = { CLEAR }
        for _, pass in ipairs({ { 0, 8 }, { 4, 8 }, { 2, 4 }, { 1, 2 } }) do
            for y = pass[1], height - 1, pass[2] do
                codes[#codes + 1] = 2 * (y + 1)
            end
        end
        codes[#codes + 1] = STOP
        local image = load(gif(height, INTERLACED, codes))
        for y = 0, height - 1 do
            lu.assertEquals(image:getPixel(0, y), (y + 1) / 255, height)
        end
    end
end

function tests.testAGifsTransparencyGoesByIndexAndNotByColour()
    local image = load(gif(2, 0, { CLEAR, 10, 11, STOP }, "!\xF9\4\1\0\0\10\0"))
    lu.assertEquals({ image:getPixel(0, 0) }, { 0, 0, 0, 0 })
    lu.assertEquals({ image:getPixel(0, 1) }, { 5 / 255, 5 / 255, 5 / 255, 1 })
end

function tests.testAGifMayClearItsTableTwiceOnlyAtTheStart()
    lu.assertEquals(load(gif(2, 0, { CLEAR, CLEAR, 2, CLEAR, 4, STOP })):getPixel(0, 1), 2 / 255)
    lu.assertErrorMsgContains("damaged", load, gif(2, 0, { CLEAR, 2, CLEAR, CLEAR, 4, STOP }))
end

function tests.testAJpegIsReadOnlyIfItIsWhole()
    local whole = support.read("tests/fuzz/seeds/image_header/gradient.jpg")
    for length = 2, #whole - 1 do
        lu.assertErrorMsgContains("damaged or cut short", load, whole:sub(1, length))
    end
    lu.assertEquals(load(whole .. "a camera's notes"):getWidth(), 6)
end

function tests.testAJpegPastTheLimitsIsRefusedBeforeDecoding()
    local function jpeg(width, channels, scans)
        return "\xFF\xD8\xFF\xC2" .. (">I2BI2I2B"):pack(8, 8, 2, width, channels)
            .. ("\xFF\xDA\0\2\xFF\0\xFF\xD0"):rep(scans) .. "\xFF\xD9"
    end
    lu.assertErrorMsgContains("60000x2", load, jpeg(60000, 3, 1))
    lu.assertErrorMsgContains("a CMYK JPEG file cannot be read", load, jpeg(2, 4, 1))
    lu.assertErrorMsgContains("100 scans at most", load, jpeg(2, 3, 101))
end

local function interlacedPng(width, height, channels, bytesAt)
    local rows = ""
    for _, pass in ipairs({ "0088", "4088", "0448", "2044", "0224", "1022", "0112" }) do
        local left, top, across, down = pass:match("(.)(.)(.)(.)")
        for y = tonumber(top), tonumber(left) < width and height - 1 or -1, tonumber(down) do
            rows = rows .. "\0"
            for x = tonumber(left), width - 1, tonumber(across) do
                rows = rows .. bytesAt(x, y):sub(1, channels)
            end
        end
    end
    return pictures.plainPng(width, height, channels == 3 and 2 or 6, 1, rows)
end

function tests.testAnInterlacedPngHasEveryPixelAtAnySize()
    for side = 1, 10 do
        local image = load(interlacedPng(side, 11 - side, 3 + side % 2, function(x, y)
            return string.char(x, y, 200, 255)
        end))
        pictures.each(image, function(x, y, pixel)
            lu.assertEquals(pixel, 0xFF0000C8 | x << 16 | y << 8)
        end)
    end
end

function tests.testAPngWithAFlippedBitIsRefused()
    local folder = support.tempFolder({ ["main.lua"] = [[
        local files = engine.filesystem
        local sound = files.read("a.png")
        engine.graphics.newImage("a.png")
        for at = 1, #sound - 12 do -- the last chunk holds nothing
            files.write("b.png",
                sound:sub(1, at - 1) .. string.char(sound:byte(at) ~ 4) .. sound:sub(at + 1))
            assert(not pcall(engine.graphics.newImage, "b.png"), at)
        end]] })
    support.shell("convert -size 2x2 xc:red -fill none -draw 'color 0,0 point' -strip PNG8:"
        .. folder .. "/a.png")
    support.succeeds(support.run({ "--headless", "." }, { directory = folder }))
end

function tests.testTgaFilesAsImageMagickWritesThem()
    local source = support.tempFile("a.png", pictures.fromText("RRG BWK"):encode())
    for _, options in ipairs({ "-type TrueColor", "-type TrueColorAlpha -compress RLE",
        "-type Palette", "-type Palette -compress RLE" }) do
        local path = support.tempPath("a.tga")
        support.shell(("convert %s -orient TopLeft %s %s"):format(source, options, path))
        local bytes = support.read(path)
        lu.assertEquals(pictures.toText(load(bytes)), "RRG BWK", options)
        lu.assertErrorMsgContains("cut short", load, bytes:sub(1, 22))
    end
end

function tests.testATgaRunsUpwardsAndMayPadItsPixels()
    local function tga(alphaBits)
        return ("<BBBI5I4I2I2BB"):pack(0, 0, 2, 0, 0, 1, 2, 32, alphaBits) .. "\255\0\0\0\0\0\255\0"
    end
    lu.assertEquals(pictures.toText(load(tga(0))), "R B")
    lu.assertEquals(pictures.toText(load(tga(8))), "- -")
end

return tests
