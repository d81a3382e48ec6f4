local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local support = require("tests.support")
local g = engine.graphics

local tests = {}

local MONO_FILE = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"
local mono = g.newFont("mono", 20)
local STEP = mono:getWidth("x")

local function printed(draw, ...)
    local arguments = { ... }
    return pictures.draw(200, 80, function()
        g.setFont(mono)
        draw(table.unpack(arguments))
    end)
end

function tests.testMetrics()
    lu.assertEquals(STEP, 12)
    lu.assertEquals(mono:getWidth("é€x\nab"), 3 * STEP)
    lu.assertEquals(mono:getWidth("\tx\r\n"), 5 * STEP)
    lu.assertEquals(mono:getWidth(""), 0)
    lu.assertAlmostEquals(mono:getHeight(), mono:getAscent() - mono:getDescent(), 1)
    local sans = g.newFont(40)
    lu.assertTrue(sans:getWidth("AV") < sans:getWidth("A") + sans:getWidth("V"))
end

function tests.testLettersStandOnTheBaseline()
    for _, letter in ipairs({ "H", "x", "É", "Ẫ", "Ǻ" }) do
        local bottom = select(5, pictures.ink(printed(function()
            g.setFont(g.newFont(20))
            g.print(letter, 10, 30 - g.getFont():getBaseline())
        end)))
        lu.assertEquals(bottom, 29, letter)
    end
end

function tests.testWrapping()
    local function wrap(text, letters)
        return table.concat(select(2, mono:getWrap(text, letters * STEP)), "|")
    end
    lu.assertEquals(wrap("one two  three", 7), "one two|three")
    lu.assertEquals(wrap("one two", 6), "one|two")
    lu.assertEquals(wrap("abcdéfg hi", 3), "abc|déf|g|hi")
    lu.assertEquals(wrap("a\n\n b\n", 9), "a|| b|")
    lu.assertEquals(wrap("ab", 0), "a|b")
    lu.assertEquals(wrap("   abcd", 5), "   ab|cd")
    lu.assertEquals(mono:getWrap("one three", 6 * STEP), 5 * STEP)
end

function tests.testAlignment()
    local expected = { left = "a b\nlong", center = " a b\nlong", right = "  a b\n long" }
    expected.justify = "a   b\nlong"
    for align, text in pairs(expected) do
        local wrapped = align == "center" and "a b longs" or "a b long"
        local plain = align == "center" and text .. "s" or text
        local aligned = printed(g.printf, wrapped, 3, 4, 5 * STEP, align)
        pictures.assertSame(aligned, printed(g.print, plain, 3, 4))
    end
end

function tests.testBadBytesAndMissingCharactersShowAsReplacements()
    local text = "\xFF\xC3(\xE0\x80\x80\u{10FFFD}\xE2\x82"
    pictures.assertSame(printed(g.print, text), printed(g.print, "��(���"))
    lu.assertTrue(pictures.ink(printed(g.print, "�")) > 50)
end

function tests.testAByteOrderMarkAndOtherInvisibleCharactersTakeNoRoom()
    local text = "\u{FEFF}a\u{AD}b\u{200B}c\u{2060}"
    pictures.assertSame(printed(g.print, text), printed(g.print, "abc"))
end

function tests.testAFontsSizeMayFollowNil()
    lu.assertEquals(g.newFont(nil, 30):getHeight(), g.newFont(30):getHeight())
end

function tests.testColouredText()
    local apart = printed(function()
        g.print("a")
        g.setColor(1, 0, 0)
        g.print("b7", STEP, 0)
    end)
    pictures.assertSame(printed(g.print, { "a", { 1, 0, 0 }, "", "b", 7 }), apart)
end

function tests.testTextScalesAndTurns()
    local _, left, _, right = pictures.ink(printed(g.print, "HHHH"))
    local _, _, top, _, bottom = pictures.ink(printed(g.print, "HHHH", 100, 0, math.pi / 2, 1.5))
    lu.assertAlmostEquals(bottom - top, 1.5 * (right - left), 3)
end

function tests.testScaledTextIsAsSharpAsALargerFont()
    local function ink(font, scale)
        return pictures.draw(80, 100, function()
            g.setFont(font)
            g.print("R", 4, 80 - font:getAscent() * scale, 0, scale)
        end)
    end
    local small = g.newFont(10)
    for size = 11, 70 do -- more sizes than a font keeps
        pictures.assertSame(ink(small, size / 10), ink(g.newFont(size), 1))
    end
    pictures.assertSame(ink(g.newFont(40), 0.25), ink(small, 1))
    small:setFilter("nearest")
    lu.assertEquals(pictures.ink(ink(small, 4)), 16 * pictures.ink(ink(small, 1)))
end

function tests.testImageFonts()
    local sheet = pictures.fromText("KRRKKGK-K KR-KKKK-K")
    local font = g.newImageFont(sheet, "aé ", 1)
    lu.assertEquals({ font:getWidth("aé?"), font:getWidth("\t"), font:getHeight() }, { 5, 8, 2 })
    lu.assertEquals({ font:hasGlyphs("é a"), font:hasGlyphs("a?") }, { true, false })
    pictures.assertDraws("RR-G- R---- G---- -----", function()
        g.setFont(font)
        g.printf("a?é é", 0, 0, 5)
    end)
    pictures.assertDraws("RRRR RRRR RR-- RR--", function()
        g.setFont(font)
        g.print("a", 0, 0, 0, 2)
    end)
    lu.assertErrorMsgContains("it has 3 glyphs, too few", g.newImageFont, sheet, "abcd")
    pictures.failEachAllocation(function()
        g.newImageFont(sheet, "aéa"):release()
    end)
end

function tests.testFontFiles()
    lu.assertErrorMsgContains("Makefile: not a TrueType", g.newFont, "Makefile", 12)
    lu.assertErrorMsgContains("1 to 1024", g.newFont, 0 / 0)
    lu.skipIf(not support.exists(MONO_FILE), MONO_FILE .. " is absent")
    lu.assertEquals(g.newFont(MONO_FILE, 20):getWidth("abc"), 3 * STEP)
end

function tests.testOnlySoundTrueTypeAndOpenTypeFilesOpen()
    local function open(bytes)
        return g.newFont(support.tempFile("face", bytes), 100)
    end
    lu.assertErrorMsgContains("face: not a TrueType", open, "")
    lu.assertErrorMsgContains("face: not a TrueType", open, "STARTFONT 2.1\n")
    lu.assertErrorMsgContains("face: damaged font", open, "OTTO and no more")
    lu.skipIf(not support.exists(MONO_FILE), MONO_FILE .. " is absent")
    local bytes = support.read(MONO_FILE)
    local lines = (">I4"):unpack(bytes, bytes:find("hhea", 1, true) + 8)
    local floating = bytes:sub(1, lines + 4) .. (">i2i2"):pack(32000, 30000) .. bytes:sub(lines + 9)
    lu.assertErrorMsgContains("out of proportion", open, floating)
end

function tests.testEveryAllocationMayFail()
    local runs = pictures.failEachAllocation(function()
        g.setFont(g.newFont(9))
        g.printf({ { 1, 0, 0 }, "a é€" }, 0, 0, 20)
        g.getFont():getWrap("b c", 5)
    end)
    lu.assertTrue(runs > 10)
end

return tests
