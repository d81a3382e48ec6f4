-- Makes the sounds of Bunnies:
--     engine scripts/art/bunnies_sounds.lua --headless --out maps/bunnies
local synth = require("lib.synth")

local BEAT = 0.2
local MELODY = [[
    E5 . G5 E5 C5 . D5 E5   F5 . A5 F5 D5 . . .   B4 D5 G5 D5 B4 . C5 D5   E5 . C5 . G4 . . .
    A4 C5 E5 A5 G5 . E5 .   F5 E5 D5 . A5 . F5 .  G5 F5 D5 B4 G4 . B4 D5   C5 . E5 . C5 . . . ]]
local BASS = "C3 G3 E3 G3 D3 A3 F3 A3 G2 G3 D3 G3 C3 G3 E3 G3 "
    .. "A2 E3 C3 E3 D3 A3 F3 A3 G2 D3 B2 G3 C3 G2 C3 ."
local CHIME = { wave = "bell", length = 0.3, volume = 0.35 }

local sounds = {
    zap = synth.new(0.2)
        :note({ pitch = 1500, slideTo = 380, length = 0.2, wave = "triangle", volume = 0.4 })
        :note({ pitch = 7000, length = 0.1, wave = "noise", volume = 0.1 }),
    poof = synth.new(0.5)
        :note({ pitch = 3000, slideTo = 400, length = 0.3, wave = "noise" })
        :note({ pitch = 260, slideTo = 900, length = 0.12 })
        :tune("G6 C7", 0.07, { start = 0.1, wave = "sine", length = 0.3, volume = 0.25 }),
    boing = synth.new(0.2):note({ pitch = 180, slideTo = 520, length = 0.2, wave = "triangle" }),
    crunch = synth.new(0.5)
        :tune("C7 G6", 0.08, { wave = "noise", length = 0.07, volume = 0.35 })
        :tune(". E5 B5", 0.08, CHIME),
    door = synth.new(0.6)
        :note({ pitch = 160, slideTo = 320, length = 0.6, attack = 0.1, wave = "noise", decay = 1 })
        :note({ pitch = 60, slideTo = 75, length = 0.6, attack = 0.1, wave = "saw", volume = 0.2 }),
    win = synth.new(1.3):tune("C5 E5 G5 C6 . G5 C6 E6", 0.12, CHIME),
    lose = synth.new(1.2):tune("G4 F#4 F4 C4", 0.25, { wave = "triangle", length = 0.44 }),
    music = synth.new(64 * BEAT)
        :tune(MELODY, BEAT, { wave = "bell", length = 0.5, decay = 3, volume = 0.3 })
        :tune(BASS, 2 * BEAT, { wave = "triangle", length = 0.35, volume = 0.35 })
        :tune((". A8 "):rep(32), BEAT, { wave = "noise", length = 0.04, volume = 0.05 }),
}

for name, sound in pairs(sounds) do
    assert(engine.filesystem.write("maps/bunnies/" .. name .. ".wav", sound:encode()))
end
engine.event.quit()
