-- A small synthesiser for sound effects and tunes. A sound is a list of samples from -1 to 1;
-- notes are added into it, and it is encoded as a WAV file.
local synth = {}

local RATE = 22050

---@alias synth.Wave fun(phase: number): number The phase counts cycles.

---@type table<string, synth.Wave>
synth.waves = {
    sine = function(phase) return math.sin(2 * math.pi * phase) end,
    triangle = function(phase) return 4 * math.abs((phase - 0.25) % 1 - 0.5) - 1 end,
    square = function(phase) return phase % 1 < 0.5 and 1 or -1 end,
    saw = function(phase) return 2 * ((phase + 0.5) % 1) - 1 end,
    bell = function(phase)
        return 0.75 * math.sin(2 * math.pi * phase) + 0.25 * math.sin(8 * math.pi * phase)
    end,
    -- A new level each cycle, so pitch sets how bright the noise is.
    noise = function(phase) return math.sin(math.floor(phase) * 12.9898) * 43758.5453 % 2 - 1 end,
}

local SEMITONES = { C = -9, D = -7, E = -5, F = -4, G = -2, A = 0, B = 2 }
local ACCIDENTALS = { [""] = 0, ["#"] = 1, b = -1 }

---Turns a note's name, such as "A4", "C#5" or "Bb3", into hertz. A number is given back as it is.
---@param pitch string|number
---@return number
function synth.hertz(pitch)
    if type(pitch) == "number" then return pitch end
    local letter, accidental, octave = pitch:match("^([A-G])([#b]?)(%d)$")
    if not letter then error(("'%s' is not a note such as A4 or C#5"):format(pitch), 2) end
    return 440 * 2 ^ ((SEMITONES[letter] + ACCIDENTALS[accidental]) / 12 + tonumber(octave) - 4)
end

---@class synth.Note
---@field pitch? string|number The default is "A4".
---@field slideTo? string|number The pitch at the note's end.
---@field start? number In seconds, as are `length` (0.25) and `attack` (0.005).
---@field length? number
---@field attack? number
---@field decay? number How sharply it dies away: 1 is a straight line. The default is 2.
---@field volume? number The default is 0.5.
---@field wave? string|synth.Wave A name from `synth.waves`. The default is "sine".

---@class synth.Sound
---@field samples number[]
local Sound = {}
Sound.__index = Sound

---Makes silence. What is added past its end wraps round to its start, so a tune loops cleanly.
---@param seconds number
---@return synth.Sound
function synth.new(seconds)
    local samples = {}
    for i = 1, math.max(1, math.floor(seconds * RATE + 0.5)) do
        samples[i] = 0
    end
    return setmetatable({ samples = samples }, Sound)
end

---Adds a note.
---@param note synth.Note
---@return synth.Sound self
function Sound:note(note)
    local wave = synth.waves[note.wave or "sine"] or note.wave
    if type(wave) ~= "function" then error(("unknown wave '%s'"):format(wave), 2) end
    local hertz = synth.hertz(note.pitch or "A4")
    local slide = synth.hertz(note.slideTo or hertz) / hertz
    local first, count = math.floor((note.start or 0) * RATE), (note.length or 0.25) * RATE
    local attack, decay = math.max(1, (note.attack or 0.005) * RATE), note.decay or 2
    local samples, phase = self.samples, 0
    for i = 0, math.floor(count) - 1 do
        local level = (note.volume or 0.5) * math.min(1, i / attack) * (1 - i / count) ^ decay
        local index = (first + i) % #samples + 1
        samples[index] = samples[index] + level * wave(phase)
        phase = phase + hertz * slide ^ (i / count) / RATE
    end
    return self
end

---Adds notes one after another, such as "C4 E4 . G4". A dot is a rest.
---@param notes string
---@param step number Seconds from each note to the next.
---@param voice? synth.Note How each is played.
---@return synth.Sound self
function Sound:tune(notes, step, voice)
    voice = voice or {}
    local start = voice.start or 0
    for name in notes:gmatch("%S+") do
        if name ~= "." then
            self:note(setmetatable({ pitch = name, start = start }, { __index = voice }))
        end
        start = start + step
    end
    return self
end

---Gives the bytes of a 16-bit mono WAV file.
---@return string
function Sound:encode()
    local words = {}
    for i, sample in ipairs(self.samples) do
        words[i] = string.pack("<i2", math.floor(math.max(-1, math.min(1, sample)) * 32767 + 0.5))
    end
    local format = string.pack("<I2I2I4I4I2I2", 1, 1, RATE, 2 * RATE, 2, 16)
    local chunks = string.pack("<c4c4s4c4s4", "WAVE", "fmt ", format, "data", table.concat(words))
    return string.pack("<c4s4", "RIFF", chunks)
end

return synth
