-- Sound files, as their own encoders write them, and damaged.
local lu = require("luaunit")
local sounds = require("tests.support.sounds")
local support = require("tests.support")

local tests = {}

local function load(bytes, type)
    return engine.audio.newSource(support.tempFile("sound.bin", bytes), type)
end

local function decode(bytes)
    local data, samples = engine.sound.newSoundData(support.tempFile("sound.bin", bytes)), {}
    for index = 1, data:getSampleCount() do
        samples[index] = data:getSample(index - 1, 1)
    end
    return samples, data
end

function tests.testEachFormatKeepsItsLengthPitchAndLevel()
    for _, case in ipairs({
        { "flac", 96000, 2 }, { "flac", 8000, 6 }, { "ogg", 96000, 1 }, { "ogg", 22050, 2 },
        { "opus", 48000, 2 }, { "mp3", 44100, 2 }, { "mp3", 22050, 1 },
    }) do
        local format, rate, channels = table.unpack(case)
        local samples, data = decode(sounds.encode(format, sounds.wave(0.5, rate, channels)))
        lu.assertEquals({ #samples, data:getSampleRate(), data:getChannelCount() },
            { rate // 2, rate, channels }, format)
        lu.assertAlmostEquals(sounds.hertz(samples, rate), 440, 1, format)
        lu.assertAlmostEquals(sounds.peak(samples), 0.5, 0.04, format)
    end
    lu.assertAlmostEquals(engine.audio.newSource("tests/data/tone.ogg"):getDuration(), 0.1, 0.01)
end

function tests.testAnMp3ThatStatesNoLengthIsMeasured()
    local source = load(sounds.encode("bare mp3", sounds.wave(6, 44100)), "stream")
    lu.assertAlmostEquals(source:getDuration(), 6.03, 0.04)
end

function tests.testAModuleIsPlayedFromItsScore()
    local samples = decode(sounds.module())
    lu.assertAlmostEquals(#samples / 44100, 0.48, 0.001)
    lu.assertAlmostEquals(sounds.hertz(samples, 44100), 260, 3)
end

function tests.testAStreamLargerThanTheMemoryLimitOpensInAFolderOrAZip()
    local game = support.tempFolder({ ["a.wav"] = sounds.wave(1500, 8000), ["main.lua"] = [[
        print(engine.audio.newSource("a.wav", "stream"):getDuration())]] })
    support.shell(("cd %s && zip -q1 game.zip a.wav main.lua"):format(support.quote(game)))
    for _, path in ipairs({ game, game .. "/game.zip" }) do
        local result =
            support.run({ "--headless", "--size", "16x16", "--memory-limit", "16", path })
        lu.assertEquals(support.succeeds(result), "1500.0\n")
    end
end

function tests.testBadFilesAreNamed()
    local good = sounds.wave(0.1, 22050)
    lu.assertErrorMsgContains("sound.bin: not a WAV, Ogg, FLAC, MP3 or tracker", load, "music")
    lu.assertErrorMsgContains("sound.bin: not a WAV", load, "")
    lu.assertErrorMsgContains("sound.bin: damaged sound (no MP3 frame", load, "ID3 music and more")
    lu.assertErrorMsgContains("sound.bin: damaged", load, good:sub(1, 30))
    lu.assertErrorMsgContains("sound.bin: the sound has no samples", load, sounds.wave(0, 8000))
    local function atRate(rate) return good:sub(1, 24) .. ("<I4"):pack(rate) .. good:sub(29) end
    lu.assertErrorMsgContains("1200 seconds at most", load, atRate(1))
    lu.assertErrorMsgContains("from 1 to 768000 Hz", load, atRate(1000000))
    lu.assertErrorMsgContains("should last 20.00 s, but decodes to", load, sounds.holedOgg())
    lu.assertErrorMsgContains("maps: not a plain file", engine.audio.newSource, "maps")
end

function tests.testAFileThatIsCutShortIsRefused()
    for _, format in ipairs({ "flac", "mp3" }) do
        local whole = sounds.encode(format, sounds.wave(6, 22050))
        for _, type in ipairs({ "static", "stream" }) do
            lu.assertErrorMsgContains("sound.bin: damaged sound (it should last 6.00 s", load,
                whole:sub(1, #whole // 2), type)
        end
    end
end

function tests.testAnyWrongByteLoadsOrIsNamed()
    local wave = sounds.wave(0.1, 8000)
    math.randomseed(4)
    for _, good in ipairs({ wave, sounds.module(), sounds.encode("flac", wave),
        sounds.encode("ogg", wave), sounds.encode("mp3", wave) }) do
        for _ = 1, 100 do
            local at = math.random(math.random(2) == 1 and 60 or #good)
            local bytes = good:sub(1, at - 1) .. string.char(math.random(255)) .. good:sub(at + 1)
            local loaded, result = pcall(load, bytes, "stream")
            lu.assertTrue(loaded or result:find("sound.bin: ") ~= nil)
        end
    end
end

return tests
