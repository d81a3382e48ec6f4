-- Sound. SDL's disk driver writes what a device would have played.
local lu = require("luaunit")
local support = require("tests.support")
local synth = require("lib.synth")

local tests = {}

local function tone(seconds)
    return synth.new(seconds):note({ pitch = "A4", length = seconds, decay = 0 }):encode()
end

local function load(bytes)
    return engine.audio.newSource(support.tempFile("sound.wav", bytes))
end

-- Plays a tenth of a second of tone in a window, after `setup`, and stops it after `seconds`.
local function record(driver, setup, seconds)
    local script = ([[
        local source = engine.audio.newSource("tone.wav")
        %s
        source:play()
        local start = engine.timer.getTime()
        function engine.update()
            if not source:isPlaying() or engine.timer.getTime() > start + %f then
                engine.event.quit()
            end
        end]]):format(setup, seconds or 60)
    local folder = support.tempFolder({ ["main.lua"] = script, ["tone.wav"] = tone(0.1) })
    local command = support.command({ folder, "--size", "16x16" }):gsub("AUDIODRIVER=dummy",
        ("AUDIODRIVER=%s SDL_DISKAUDIOFILE=%s/out.raw"):format(driver, folder))
    local output, status = support.shell("SDL_VIDEODRIVER=dummy " .. command .. " 2>&1")
    lu.assertEquals(status, 0, output)
    return support.exists(folder .. "/out.raw") and support.read(folder .. "/out.raw")
end

-- Each ear's peak, and how many cycles the left one heard.
local function analyse(raw)
    local left, right, cycles, high = 0, 0, 0, false
    for at = 1, #raw - 3, 4 do
        local a, b = string.unpack("i2i2", raw, at)
        left, right = math.max(left, a / 32768), math.max(right, b / 32768)
        cycles = cycles + (a > 200 and not high and 1 or 0)
        high = a > 200 or high and a > -200
    end
    return { left, right }, cycles
end

function tests.testASoundComesOutAtItsPitchAndVolume()
    local peaks, cycles = analyse(record("disk", "source:setVolume(0.5)"))
    lu.assertAlmostEquals(peaks, { 0.25, 0.25 }, 0.03)
    lu.assertAlmostEquals(cycles, 44, 2)
end

function tests.testAPlacedSoundIsFainterAndToOneSideAndLoops()
    local raw = record("disk", "source:setPosition(0, 256) source:setLooping(true)", 0.6)
    local peaks, cycles = analyse(raw)
    lu.assertAlmostEquals(peaks, { 0.25, 0.05 }, 0.03)
    lu.assertTrue(cycles > 50)
end

function tests.testWithoutADeviceTheGameGoesOn()
    lu.assertFalse(record("no-such-driver", ""))
end

function tests.testSourcesPlayPauseAndStop()
    local source = load(tone(0.25))
    lu.assertAlmostEquals(source:getDuration(), 0.25, 0.001)
    source:setLooping(true)
    source:setVolume(7)
    local clone = source:clone()
    lu.assertEquals({ clone:isLooping(), clone:getVolume(), clone:isPlaying() }, { true, 1, false })
    lu.assertTrue(source:play() and source:isPlaying())
    engine.audio.pause()
    lu.assertEquals({ source:isPlaying(), engine.audio.getActiveSourceCount() }, { false, 1 })
    source:play()
    source:release()
    for voice = 2, 70 do
        lu.assertEquals(clone:clone():play(), voice <= 64)
        collectgarbage()
    end
    engine.audio.stop()
    lu.assertEquals(engine.audio.getActiveSourceCount(), 0)
    lu.assertErrorMsgContains("finite", clone.setPosition, clone, 0 / 0, 0)
    lu.assertErrorMsgContains("released", source.play, source)
end

function tests.testReadsOggVorbis()
    lu.assertAlmostEquals(engine.audio.newSource("tests/data/tone.ogg"):getDuration(), 0.1, 0.01)
end

function tests.testBadFilesAreNamed()
    local good = tone(0.1)
    lu.assertErrorMsgContains("sound.wav: not a WAV or Ogg Vorbis file", load, "ID3 music")
    lu.assertErrorMsgContains("sound.wav: damaged", load, good:sub(1, 30))
    local function atRate(rate) return good:sub(1, 24) .. ("<I4"):pack(rate) .. good:sub(29) end
    lu.assertErrorMsgContains("1200 seconds at most", load, atRate(1))
    lu.assertErrorMsgContains("sound.wav: ", load, atRate(0))
    math.randomseed(4)
    for _ = 1, 300 do
        local at = math.random(13, 44)
        local bytes = good:sub(1, at - 1) .. string.char(math.random(0, 1) * math.random(255))
        local loaded, result = pcall(load, bytes .. good:sub(at + 1, 400))
        lu.assertTrue(loaded or result:find("sound.wav: ") ~= nil)
    end
end

function tests.testAnOggFileWithAHoleIsRefused()
    local whole = support.read("tests/data/pages.ogg")
    lu.assertAlmostEquals(load(whole):getDuration(), 20, 0.01)
    local at = 8000 -- in the second of its pages of sound
    local holed = whole:sub(1, at - 1) .. string.char(whole:byte(at) ~ 1) .. whole:sub(at + 1)
    lu.assertErrorMsgContains("should last 20.00 s, but decodes to", load, holed)
end

function tests.testAWaveTooLargeToConvertIsRefused()
    local samples, rate = 270000000, 384000 -- converted, each byte needs 16: just over 2^32 in all
    local path = support.tempFile("long.wav", ("<c4I4c8I4I2I2I4I4I2I2c4I4"):pack(
        "RIFF", samples + 36, "WAVEfmt ", 16, 1, 1, rate, rate, 1, 8, "data", samples))
    support.shell(("truncate -s +%d %s"):format(samples, support.quote(path)))
    lu.assertErrorMsgContains("long.wav: too many samples", engine.audio.newSource, path)
end

function tests.testASourceCanBePausedAsSoonAsTheEngineStarts()
    local folder = support.tempFolder({ ["tone.wav"] = tone(0.01), ["main.lua"] = [[
        local source = engine.audio.newSource("tone.wav")
        source:setLooping(true)
        source:play()
        source:pause()
        assert(not source:isPlaying())]] })
    for _ = 1, 10 do
        support.succeeds(support.run({ "--headless", folder }))
    end
end

function tests.testEachAllocationMayFail()
    local path = support.tempFile("tone.wav", tone(0.01))
    local runs = support.failEachAllocation(function() engine.audio.newSource(path):clone() end)
    lu.assertTrue(runs > 4)
end

return tests
