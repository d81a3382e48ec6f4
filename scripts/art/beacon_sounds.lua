-- Makes the sounds and the music of Beacon:
--     engine scripts/art/beacon_sounds.lua --headless --out maps/beacon
local synth = require("lib.synth")

local STEP = 0.2 -- seconds. A bar is 16 steps
local CHORDS = {
    "D2 D3 A3 D4 F4", "Bb1 D3 Bb3 D4 F4", "F2 C3 A3 C4 F4", "C2 C3 G3 C4 E4",
    "D2 D3 A3 D4 F4", "G1 D3 G3 Bb3 D4", "Bb1 D3 Bb3 D4 F4", "A1 E3 A3 C#4 E4",
}
local MELODY = [[
    A4 . . D5 E5 . F5 .    D5 . . . . . C5 D5    C5 . . A4 F5 . E5 .   E5 . G5 . C5 . . .
    A5 . . G5 F5 . E5 F5   D5 . . Bb4 G5 . F5 .  F5 . D5 . Bb4 . D5 .  E5 . . . C#5 . . . ]]
local PLUCKS = { 2, 3, 4, 5, 4, 3, 4, 3 } -- which note of the chord
local CHIME = { wave = "bell", length = 0.9, decay = 4, volume = 0.22 }

local function reed(phase)
    local angle = 2 * math.pi * phase
    return 0.6 * math.sin(angle) + 0.25 * math.sin(2 * angle) + 0.15 * math.sin(3 * angle)
end

local function compose()
    local music = synth.new(#CHORDS * 16 * STEP)
    for bar, chord in ipairs(CHORDS) do
        local notes, start = {}, (bar - 1) * 16 * STEP
        for name in chord:gmatch("%S+") do
            table.insert(notes, synth.hertz(name))
        end
        for index = 3, 5 do
            music:note({ pitch = notes[index] * 1.003, start = start, length = 4.4, attack = 1.2,
                decay = 1, wave = reed, volume = 0.07 })
        end
        for step = 0, 15 do
            local at = start + step * STEP
            music:note({ pitch = notes[PLUCKS[step % 8 + 1]], start = at, length = 0.45, decay = 4,
                wave = "triangle", volume = 0.13 })
            music:note({ pitch = 8000, start = at, length = 0.04, wave = "noise",
                volume = step % 4 == 2 and 0.04 or 0.015 })
            if step % 8 % 3 == 0 then
                music:note({ pitch = notes[1], start = at, length = 0.6, wave = reed,
                    volume = 0.3 })
                music:note({ pitch = 120, slideTo = 40, start = at, length = 0.16, volume = 0.2 })
            end
        end
    end
    for echo = 0, 2 do
        music:tune(MELODY, 2 * STEP, { start = echo * 3 * STEP, wave = "bell", length = 1.2,
            decay = 3, volume = 0.2 / 3 ^ echo })
    end
    return music
end

local function hiss(sound, from, to, length, volume, attack)
    return sound:note({ wave = "noise", pitch = from, slideTo = to, length = length,
        volume = volume, attack = attack })
end

local sounds = {
    music = compose(),
    shot = hiss(synth.new(0.3), 6000, 500, 0.25, 0.3)
        :note({ pitch = 220, slideTo = 45, length = 0.22, volume = 0.45 })
        :note({ pitch = 1300, slideTo = 300, length = 0.1, wave = "triangle", volume = 0.15 }),
    clang = synth.new(0.3):tune("E6 A#6", 0.01, { wave = "bell", length = 0.28, volume = 0.2 }),
    wreck = hiss(synth.new(0.8), 2500, 120, 0.7, 0.4)
        :note({ pitch = 110, slideTo = 30, length = 0.5, volume = 0.4 })
        :tune(". B6 F6 . D7 G#6", 0.08, { wave = "bell", length = 0.15, volume = 0.1 }),
    wake = synth.new(0.45)
        :tune("C4 F#4 C5 F#5", 0.07, { wave = "saw", length = 0.2, volume = 0.16 }),
    bolt = synth.new(0.45):note({ pitch = 240, slideTo = 900, length = 0.45, wave = reed }),
    hurt = hiss(synth.new(0.3), 900, 200, 0.15, 0.3)
        :note({ pitch = 150, slideTo = 60, length = 0.3, wave = "saw", volume = 0.35 }),
    ember = synth.new(1.1):tune("A5 D6 A6", 0.06, CHIME),
    kindle = hiss(synth.new(1.8), 300, 2500, 1.2, 0.3, 0.15):tune("D4 A4 D5 F5 A5 D6", 0.11, CHIME),
    win = synth.new(2.6):tune("D4 A4 D5 F#5 A5 . F#5 A5 D6 . F#6", 0.15, CHIME),
}

for name, sound in pairs(sounds) do
    local path = engine.filesystem.getOutput() .. "/" .. name .. ".wav"
    assert(engine.filesystem.write(path, sound:encode()))
end
engine.event.quit()
