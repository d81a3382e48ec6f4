-- Sources, and the mixed output. SDL's disk driver writes what a device would have played.
local lu = require("luaunit")
local sounds = require("tests.support.sounds")
local support = require("tests.support")

local tests = {}
local RATE = 44100

local function load(bytes)
    return engine.audio.newSource(support.tempFile("sound.wav", bytes))
end

local function tone(seconds) return sounds.wave(seconds, 22050) end

-- Runs `setup` in a window, and plays its `source` until that ends. Gives each ear's samples.
local function record(files, setup, driver)
    files["main.lua"] = setup .. [[

        source:play()
        function engine.update()
            if step then step() end
            if not source:isPlaying() then engine.event.quit() end
        end]]
    local folder = support.tempFolder(files)
    local command = support.command({ folder, "--size", "16x16" }):gsub("AUDIODRIVER=dummy",
        ("AUDIODRIVER=%s SDL_DISKAUDIOFILE=%s/out.raw"):format(driver or "disk", folder))
    local output, status =
        support.shell("SDL_VIDEODRIVER=dummy timeout 60 " .. command .. " 2>&1")
    lu.assertEquals(status, 0, output)
    local raw = driver and "" or support.read(folder .. "/out.raw")
    local left, right = {}, {}
    for index = 1, #raw // 8 do
        left[index], right[index] = string.unpack("ff", raw, index * 8 - 7)
    end
    return left, right, output
end

local function recordTone(setup, rate)
    return record({ ["a.wav"] = sounds.wave(0.2, rate or 22050) },
        "source = engine.audio.newSource('a.wav') " .. setup)
end

-- Asserts that the output is one unbroken tone, and returns its length in seconds. Any three
-- samples of a pure tone obey one equation, which a gap or a repeat of one sample breaks.
local function assertPure(samples, hertz)
    local first, last = sounds.span(samples)
    local factor = 2 * math.cos(2 * math.pi * hertz / RATE)
    for at = first + 100, last - 100 do
        local fault = samples[at - 1] + samples[at + 1] - factor * samples[at]
        if math.abs(fault) > 0.003 then lu.fail(("a click at sample %d"):format(at - first)) end
    end
    lu.assertAlmostEquals(sounds.hertz(samples, RATE), hertz, hertz / 200)
    return (last - first) / RATE
end

function tests.testASoundOfAnyRateComesOutAtItsPitchAndVolume()
    for _, rate in ipairs({ 8000, 44100, 384000 }) do
        local left, right = recordTone("source:setVolume(0.5)", rate)
        lu.assertAlmostEquals({ sounds.peak(left), sounds.peak(right) }, { 0.25, 0.25 }, 0.01)
        lu.assertAlmostEquals(assertPure(left, 440), 0.2, 0.003)
    end
end

function tests.testPitchChangesToneAndLength()
    for _, pitch in ipairs({ 0.5, 1.5, 4 }) do
        local left = recordTone(("source:setPitch(%f)"):format(pitch))
        lu.assertAlmostEquals(assertPure(left, 440 * pitch), 0.2 / pitch, 0.003)
    end
end

function tests.testAPlacedSoundIsFainterAndToOneSide()
    for setup, peaks in pairs({
        ["source:setPosition(256, 0)"] = { 0.25, 0.25 },
        ["source:setPosition(0, 0)"] = { 0.5, 0.5 },
        ["source:setPosition(0, 256)"] = { 0.39, 0.09 },
        ["source:setPosition(0, 256) engine.audio.setOrientation(-1, 0)"] = { 0.09, 0.39 },
    }) do
        local left, right = recordTone(setup)
        lu.assertAlmostEquals({ sounds.peak(left), sounds.peak(right) }, peaks, 0.02, setup)
    end
end

-- Lets it wrap round once, and then play to its end.
local LOOP = [[
    source:setLooping(true)
    local latest = source:tell()
    function step()
        if source:tell() < latest then source:setLooping(false) end
        latest = source:tell()
    end]]

function tests.testALoopHasNoSeam()
    lu.assertTrue(assertPure(recordTone("source:setPitch(1.3) " .. LOOP), 572) > 0.3)
    for _, format in ipairs({ "flac", "ogg", "mp3" }) do
        local left = record({ a = sounds.encode(format, sounds.wave(6, RATE)) }, [[
            source = engine.audio.newSource("a", "stream")
            source:seek(5.8)
            source:setLooping(true)
            function step()
                if source:tell() > 0.2 and source:tell() < 5 then source:stop() end
            end]])
        -- A lossy encoder blurs the ends, so there the test is that the tone keeps its phase.
        local first, last = sounds.span(left)
        lu.assertTrue(last - first > 0.38 * RATE)
        lu.assertAlmostEquals(left[first + 13230 + 500], left[first + 500], 0.015, format)
        if format == "flac" then assertPure(left, 440) end
    end
end

function tests.testAStreamGoesOnAcrossAReloadWithoutASeam()
    local left = record({ ["a.wav"] = sounds.wave(6, RATE) }, [[
        local loads = engine.keep("loads", function() return { 0 } end)
        loads[1] = loads[1] + 1
        source = engine.audio.newSource("a.wav", "stream")
        source:seek(5)
        function step()
            if loads[1] == 1 and source:tell() > 5.2 then engine.event.reload() end
        end]])
    lu.assertAlmostEquals(assertPure(left, 440), 1, 0.003)
end

function tests.testAReloadStopsWhatTheNewCodeDoesNotPlay()
    local game = support.tempFolder({ ["a.wav"] = tone(6), ["main.lua"] = [[
        local kept = engine.keep("kept", function() return {} end)
        local again = kept.music ~= nil
        for _, name in ipairs({ "music", "dropped", "effect" }) do
            local type = name == "effect" and "static" or "stream"
            kept[name] = kept[name] or engine.audio.newSource("a.wav", type)
            if not again or name == "music" then kept[name]:play() end
        end
        function engine.update()
            if again then
                print(math.floor(kept.music:tell() * 100), engine.audio.getActiveSourceCount())
                engine.event.quit()
            elseif kept.music:tell() > 0.49 then
                engine.event.reload()
            end
        end]] })
    local result = support.run({ "--headless", "--frames", "99", game })
    lu.assertEquals(support.succeeds(result), "51\t1\n")
end

function tests.testAModuleLoopsAndEnds()
    local left = record({ ["a.mod"] = sounds.module() },
        "source = engine.audio.newSource('a.mod', 'stream') " .. LOOP)
    local first, last = sounds.span(left)
    local passes = (last - first) / RATE / 0.48
    lu.assertAlmostEquals(passes, math.max(2, math.floor(passes + 0.5)), 0.02)
    lu.assertAlmostEquals(sounds.hertz(left, RATE), 260, 3)
end

function tests.testSamplesFromLuaAreHeardInTheirChannel()
    local left, right = record({}, [[
        local data = engine.sound.newSoundData(3200, 32000)
        for i = 0, 3199 do data:setSample(i, 2, 0.5 * math.sin(i * 2 * math.pi / 32)) end
        source = engine.audio.newSource(data)]])
    lu.assertAlmostEquals({ sounds.peak(left), sounds.peak(right) }, { 0, 0.5 }, 0.02)
    lu.assertAlmostEquals(assertPure(right, 1000), 0.1, 0.003)
end

function tests.testAHoleInAStreamIsReported()
    local _, _, output = record({ ["a.ogg"] = sounds.holedOgg() },
        "source = engine.audio.newSource('a.ogg', 'stream') source:setPitch(16)")
    lu.assertStrContains(output, "a.ogg: damaged sound")
end

function tests.testAReplayHearsSoundsEndOnTheSameFrame()
    local game = support.tempFolder({ ["a.wav"] = tone(0.2), ["main.lua"] = [[
        local source = engine.audio.newSource("a.wav")
        source:play()
        function engine.update()
            print(source:tell())
            if not source:isPlaying() then engine.event.quit() end
        end]] })
    local tape = support.tempPath("tape")
    local live = support.succeeds(support.run({ game, "--size", "16x16", "--record", tape },
        { prefix = "SDL_VIDEODRIVER=dummy" }))
    lu.assertEquals(support.succeeds(support.run({ game, "--headless", "--replay", tape })), live)
end

function tests.testWithoutADeviceTheGameGoesOn()
    record({ ["a.wav"] = tone(0.1) }, "source = engine.audio.newSource('a.wav')", "no-such-driver")
end

function tests.testSeekingAndPitchAreChecked()
    local source = load(tone(1))
    source:seek(11025, "samples")
    source:play()
    source:pause()
    lu.assertEquals({ source:tell(), source:getDuration("samples") }, { 0.5, 22050 })
    source:stop()
    lu.assertEquals(source:tell(), 0)
    lu.assertErrorMsgContains("from 0 to the sound's duration", source.seek, source, 1.1)
    lu.assertErrorMsgContains("above 0 and at most 16", source.setPitch, source, 0)
end

function tests.testSoundDataHoldsSamples()
    local new = engine.sound.newSoundData
    local data = new(4.5, 8000, 8)
    data:setSample(1, 2, -7)
    data:setSample(0, 0.3)
    local copy = data:clone()
    data:setSample(3, 0)
    lu.assertAlmostEquals({ copy:getSample(3), copy:getSample(0, 1) }, { -1, 38 / 127 }, 1e-4)
    lu.assertEquals({ copy:getSampleCount(), copy:getBitDepth() }, { 4, 8 })
    lu.assertErrorMsgContains("range 0..7", data.getSample, data, 8)
    lu.assertErrorMsgContains("#3", data.setSample, data, 0, 3, 0)
    lu.assertErrorMsgContains("8 or 16", new, 1, 8000, 24)
    lu.assertErrorMsgContains("1200 seconds at most", new, 1e300)
    lu.assertErrorMsgContains("cannot be streamed", engine.audio.newSource, data, "stream")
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

function tests.testEachAllocationMayFail()
    local path = support.tempFile("tone.mp3", sounds.encode("mp3", tone(6)))
    local runs = support.failEachAllocation(function()
        engine.audio.newSource(path, "stream"):clone()
        engine.audio.newSource(engine.sound.newSoundData(path):clone()):clone()
    end)
    lu.assertTrue(runs > 4)
end

return tests
