-- Sound files to test with, and measurements of samples.
local lu = require("luaunit")
local support = require("tests.support")

local sounds = {}

-- A WAV file of 440 Hz at half of full level. `seconds` is a multiple of 0.05.
function sounds.wave(seconds, rate, channels)
    channels = channels or 1
    local frames, piece, samples = math.floor(seconds * rate + 0.5), rate // 10, {}
    for index = 1, piece do
        local level = math.floor(16384 * math.sin(2 * math.pi * 440 * (index - 1) / rate) + 0.5)
        samples[index] = ("<i2"):pack(level):rep(channels)
    end
    local data = table.concat(samples):rep(frames // piece + 1):sub(1, frames * 2 * channels)
    return ("<c4I4c8I4I2I2I4I4I2I2c4s4"):pack("RIFF", #data + 36, "WAVEfmt ", 16, 1, channels, rate,
        rate * 2 * channels, 2 * channels, 16, "data", data)
end

local ENCODERS = {
    flac = "flac -s --channel-map=none -o %s %s",
    ogg = "oggenc -Q -q 6 -o %s %s",
    opus = "sh -c 'opusenc --quiet \"$1\" \"$0\"' %s %s",
    mp3 = "sh -c 'lame --quiet -b 128 --tt Title --add-id3v2 \"$1\" \"$0\"' %s %s",
    ["bare mp3"] = "sh -c 'lame --quiet -V 4 -t \"$1\" \"$0\"' %s %s", -- it states no length
}

-- Runs a WAV file through a format's own encoder.
function sounds.encode(format, wave)
    local from, to = support.tempFile("in.wav", wave), support.tempPath("out")
    local output, status =
        support.shell(ENCODERS[format]:format(support.quote(to), support.quote(from)) .. " 2>&1")
    lu.assertEquals(status, 0, output)
    return support.read(to)
end

-- 20 seconds, with a wrong bit in the middle.
function sounds.holedOgg()
    local whole = sounds.encode("ogg", sounds.wave(20, 22050))
    local at = #whole // 2
    return whole:sub(1, at - 1) .. string.char(whole:byte(at) ~ 1) .. whole:sub(at + 1)
end

-- A ProTracker module that holds middle C for four rows: 0.48 seconds.
function sounds.module()
    local cycle = {}
    for index = 1, 32 do
        cycle[index] = ("b"):pack(math.floor(100 * math.sin(index * math.pi / 16)))
    end
    local instrument = (">c22I2BBI2I2"):pack("sine", 32, 0, 64, 16, 16)
    local note, patternBreak = "\1\172\16\0", "\0\0\13\0"
    return ("c20c930BBc128c4c48c976"):pack("tone", instrument, 1, 127, "", "M.K.", note,
        patternBreak) .. table.concat(cycle):rep(2)
end

function sounds.peak(samples)
    local peak = 0
    for _, sample in ipairs(samples) do
        peak = math.max(peak, sample)
    end
    return peak
end

-- The first and last samples that are not silent.
function sounds.span(samples)
    local first, last
    for index, sample in ipairs(samples) do
        if math.abs(sample) > 0.01 then first, last = first or index, index end
    end
    return assert(first, "there is only silence"), last
end

function sounds.hertz(samples, rate)
    local threshold, high, rises = sounds.peak(samples) / 2, true, {}
    for index, sample in ipairs(samples) do
        if sample > threshold and not high then rises[#rises + 1] = index end
        high = sample > threshold or high and sample > -threshold
    end
    return (#rises - 1) * rate / (rises[#rises] - rises[1])
end

return sounds
