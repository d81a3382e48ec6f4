-- What the type numbers of a WAD's things mean: a sprite, the frames that it goes through, and how
-- it stands. A type that is not here is not drawn. They join the one table of kinds, which is
-- `objects.kinds`, and this module gives that table.
local kinds = require("lib.objects").kinds --[[@as table<integer, things.Kind>]]

---@class things.Kind
---@field sprite? string Four letters.
---@field frames? string A letter for each frame. The default is "A".
---@field images? string[] The paths of its frames, in place of a WAD's sprite.
---@field scale? number Units of the world for each pixel.
---@field bright? boolean It shines with its own light.
---@field hangs? number It hangs from the ceiling, and is this tall.
---@field radius? number It is solid, this far around. Monsters are not: they would bar the way.
---@field destination? boolean Teleporters lead to it.
---@field [string] any

local function plain(sprite, frames) return { sprite = sprite, frames = frames } end
local function bright(sprite, frames) return { sprite = sprite, frames = frames, bright = true } end
local function hanging(sprite, height, frames)
    return { sprite = sprite, frames = frames, hangs = height }
end

local function solid(kind, radius)
    kind.radius = radius or 16
    return kind
end

---@type table<integer, things.Kind>
local STOCK = {
    [14] = { destination = true },
    [9043] = { destination = true },
    [9044] = { destination = true },

    -- Monsters
    [3004] = plain("POSS", "AB"),
    [9] = plain("SPOS", "AB"),
    [65] = plain("CPOS", "AB"),
    [3001] = plain("TROO", "AB"),
    [3002] = plain("SARG", "AB"),
    [58] = plain("SARG", "AB"),
    [3006] = bright("SKUL", "AB"),
    [3005] = plain("HEAD"),
    [69] = plain("BOS2", "AB"),
    [3003] = plain("BOSS", "AB"),
    [68] = plain("BSPI", "AB"),
    [71] = plain("PAIN"),
    [66] = plain("SKEL", "AB"),
    [67] = plain("FATT", "AB"),
    [64] = plain("VILE", "AB"),
    [7] = plain("SPID", "AB"),
    [16] = plain("CYBR", "AB"),
    [84] = plain("SSWV", "AB"),
    [72] = hanging("KEEN", 72),
    [88] = plain("BBRN"),

    -- Weapons and ammunition
    [2005] = plain("CSAW"),
    [2001] = plain("SHOT"),
    [82] = plain("SGN2"),
    [2002] = plain("MGUN"),
    [2003] = plain("LAUN"),
    [2004] = plain("PLAS"),
    [2006] = plain("BFUG"),
    [2007] = plain("CLIP"),
    [2048] = plain("AMMO"),
    [2008] = plain("SHEL"),
    [2049] = plain("SBOX"),
    [2010] = plain("ROCK"),
    [2046] = plain("BROK"),
    [2047] = plain("CELL"),
    [17] = plain("CELP"),
    [8] = plain("BPAK"),

    -- Health, armour and powers
    [2011] = plain("STIM"),
    [2012] = plain("MEDI"),
    [2014] = plain("BON1", "ABCDCB"),
    [2015] = plain("BON2", "ABCDCB"),
    [2018] = plain("ARM1", "AB"),
    [2019] = plain("ARM2", "AB"),
    [2013] = bright("SOUL", "ABCDCB"),
    [83] = bright("MEGA", "ABCD"),
    [2022] = bright("PINV", "ABCD"),
    [2023] = bright("PSTR"),
    [2024] = bright("PINS", "ABCD"),
    [2025] = bright("SUIT"),
    [2026] = bright("PMAP", "ABCDCB"),
    [2045] = bright("PVIS", "AB"),

    -- Keys
    [5] = bright("BKEY", "AB"),
    [6] = bright("YKEY", "AB"),
    [13] = bright("RKEY", "AB"),
    [40] = bright("BSKU", "AB"),
    [39] = bright("YSKU", "AB"),
    [38] = bright("RSKU", "AB"),

    -- Lamps and fires
    [2028] = solid(bright("COLU")),
    [85] = solid(bright("TLMP", "ABCD")),
    [86] = solid(bright("TLP2", "ABCD")),
    [34] = bright("CAND"),
    [35] = solid(bright("CBRA")),
    [44] = solid(bright("TBLU", "ABCD")),
    [45] = solid(bright("TGRN", "ABCD")),
    [46] = solid(bright("TRED", "ABCD")),
    [55] = solid(bright("SMBT", "ABCD")),
    [56] = solid(bright("SMGT", "ABCD")),
    [57] = solid(bright("SMRT", "ABCD")),
    [70] = solid(bright("FCAN", "ABC")),

    -- Scenery
    [2035] = plain("BAR1", "AB"),
    [48] = solid(plain("ELEC")),
    [30] = solid(plain("COL1")),
    [31] = solid(plain("COL2")),
    [32] = solid(plain("COL3")),
    [33] = solid(plain("COL4")),
    [36] = solid(plain("COL5", "AB")),
    [37] = solid(plain("COL6")),
    [41] = solid(bright("CEYE", "ABCB")),
    [42] = solid(bright("FSKU", "ABC")),
    [43] = solid(plain("TRE1")),
    [54] = solid(plain("TRE2"), 32),
    [47] = solid(plain("SMIT")),

    -- Remains
    [10] = plain("PLAY", "W"),
    [12] = plain("PLAY", "W"),
    [15] = plain("PLAY", "N"),
    [18] = plain("POSS", "L"),
    [19] = plain("SPOS", "L"),
    [20] = plain("TROO", "M"),
    [21] = plain("SARG", "N"),
    [22] = plain("HEAD", "L"),
    [24] = plain("POL5"),
    [25] = solid(plain("POL1")),
    [26] = solid(plain("POL6", "AB")),
    [27] = solid(plain("POL4")),
    [28] = solid(plain("POL2")),
    [29] = solid(bright("POL3", "AB")),
    [79] = plain("POB1"),
    [80] = plain("POB2"),
    [81] = plain("BRS1"),
    [49] = hanging("GOR1", 68, "ABCB"),
    [63] = hanging("GOR1", 68, "ABCB"),
    [50] = hanging("GOR2", 84),
    [59] = hanging("GOR2", 84),
    [51] = hanging("GOR3", 84),
    [61] = hanging("GOR3", 52),
    [52] = hanging("GOR4", 68),
    [60] = hanging("GOR4", 68),
    [53] = hanging("GOR5", 52),
    [62] = hanging("GOR5", 52),
    [73] = hanging("HDB1", 88),
    [74] = hanging("HDB2", 88),
    [75] = hanging("HDB3", 64),
    [76] = hanging("HDB4", 64),
    [77] = hanging("HDB5", 64),
    [78] = hanging("HDB6", 64),
}

for number, kind in pairs(STOCK) do
    kinds[number] = kinds[number] or kind
end

return kinds
