-- What the numbers on a level's lines and sectors mean. Add to these tables, or change them, to
-- teach explore.lua more. Each `action` is a function of lib/actions.lua.
local boom = require("lib.specials.boom")
local effects = require("lib.specials.effects")

local specials = {}

local TICS = effects.TICS

---@class specials.Effect
---@field action string
---@field plane? "floor"|"ceiling"|"both" What moves.
---@field stops? (string|number)[] Heights to visit (see lib/actions.lua), and seconds to wait.
---@field offset? number Added to the first height.
---@field speed? number Units a second.
---@field loops? boolean
---@field rise? number Of each stair.
---@field anyTexture? boolean Stairs go on where the floor's texture changes.
---@field light? number
---@field tag? integer In place of the first argument of a line in Hexen's family.
---@field thing? integer The tag of a teleporter's destination.
---@field keepsYaw? boolean A teleporter does not turn the player.

---@class specials.Line
---@field effect specials.Effect
---@field trigger "use"|"walk"
---@field repeats boolean
---@field tag? integer The sectors that it acts on. Without this, the one behind the line.
---@field speed? number In place of the effect's.
---@field thing? integer The tag of a teleporter's destination.

local move, floor, ceiling = effects.move, effects.floor, effects.ceiling
local door, open, close, lift = effects.door, effects.open, effects.close, effects.lift
local crusher, stairs = effects.crusher, effects.stairs

local function elevator(height) return move("both", 4, { height }) end
local function light(level) return { action = "light", light = level / 255 } end

-- By Doom's custom, W is walked over, S is a switch, D is a door pushed by hand and G is shot (here
-- used); 1 works once, and R again and again. Locked doors need no key.
local DOOM = {
    { door(2), DR = { 1, 26, 27, 28 }, W1 = { 4 }, WR = { 90 }, S1 = { 29 }, SR = { 63 } },
    { door(8), DR = { 117 }, W1 = { 108 }, WR = { 105 }, S1 = { 111 }, SR = { 114 } },
    { open(2), D1 = { 31, 32, 33, 34 }, W1 = { 2 }, WR = { 86 }, S1 = { 103 }, SR = { 61 } },
    { open(2), GR = { 46 } },
    { open(8), D1 = { 118 }, W1 = { 109 }, WR = { 106 } },
    { open(8), S1 = { 112, 133, 135, 137 }, SR = { 115, 99, 134, 136 } },
    { close(2), W1 = { 3 }, WR = { 75 }, S1 = { 50 }, SR = { 42 } },
    { close(8), W1 = { 110 }, WR = { 107 }, S1 = { 113 }, SR = { 116 } },
    { effects.closeAwhile(2, 30), W1 = { 16 }, WR = { 76 }, S1 = { 175 }, SR = { 196 } },
    { ceiling(1, "floor"), W1 = { 145 }, WR = { 152 }, S1 = { 41 }, SR = { 43 } },
    { ceiling(1, "floor", 8), W1 = { 44 }, WR = { 72 }, S1 = { 167 }, SR = { 187 } },
    { ceiling(1, "highestCeiling"), W1 = { 40 }, WR = { 151 }, S1 = { 166 }, SR = { 186 } },
    { ceiling(1, "lowestCeiling"), W1 = { 199 }, WR = { 201 }, S1 = { 203 }, SR = { 205 } },
    { ceiling(1, "highestFloor"), W1 = { 200 }, WR = { 202 }, S1 = { 204 }, SR = { 206 } },
    { crusher(1), W1 = { 25, 141 }, WR = { 73, 150 }, S1 = { 49, 165 }, SR = { 184, 185 } },
    { crusher(2), W1 = { 6 }, WR = { 77 }, S1 = { 164 }, SR = { 183 } },
    { effects.stop, W1 = { 54, 57 }, WR = { 74, 89 }, S1 = { 163, 168 }, SR = { 182, 188 } },
    { elevator("nextFloor"), W1 = { 227 }, WR = { 228 }, S1 = { 229 }, SR = { 230 } },
    { elevator("nextLowerFloor"), W1 = { 231 }, WR = { 232 }, S1 = { 233 }, SR = { 234 } },
    { elevator("playerFloor"), W1 = { 235 }, WR = { 236 }, S1 = { 237 }, SR = { 238 } },
    { lift(4), W1 = { 10 }, WR = { 88 }, S1 = { 21 }, SR = { 62 } },
    { lift(8), W1 = { 121 }, WR = { 120 }, S1 = { 122 }, SR = { 123 } },
    { effects.shuttle(1, 3), W1 = { 53 }, WR = { 87 }, S1 = { 162 }, SR = { 181 } },
    { floor(1, "lowestFloor"), W1 = { 37, 38 }, WR = { 82, 84 } },
    { floor(1, "lowestFloor"), S1 = { 23, 159 }, SR = { 60, 177 } },
    { floor(1, "highestFloor"), W1 = { 19 }, WR = { 83 }, S1 = { 102 }, SR = { 45 } },
    { floor(4, "highestFloor", 8), W1 = { 36 }, WR = { 98 }, S1 = { 71 }, SR = { 70 } },
    { floor(1, "lowestCeiling"), W1 = { 5 }, WR = { 91 }, S1 = { 101 }, SR = { 64 }, G1 = { 24 } },
    { floor(1, "lowestCeiling", -8), W1 = { 56 }, WR = { 94 }, S1 = { 55 }, SR = { 65 } },
    { floor(1, "nextFloor"), W1 = { 119 }, WR = { 128 }, S1 = { 18 }, SR = { 69 } },
    { floor(4, "nextFloor"), W1 = { 130 }, WR = { 129 }, S1 = { 131 }, SR = { 132 } },
    { floor(0.5, "nextFloor"), W1 = { 22 }, WR = { 95 }, S1 = { 20 }, SR = { 68 }, G1 = { 47 } },
    { floor(1, "nextLowerFloor"), W1 = { 219 }, WR = { 220 }, S1 = { 221 }, SR = { 222 } },
    { floor(1, "floorPlusTexture"), W1 = { 30 }, WR = { 96 }, S1 = { 158 }, SR = { 176 } },
    { floor(1, "floor", 24), W1 = { 58, 59, 143 }, WR = { 92, 93, 148 } },
    { floor(1, "floor", 24), S1 = { 15, 160, 161 }, SR = { 66, 179, 180 } },
    { floor(0.5, "floor", 32), W1 = { 144 }, WR = { 149 }, S1 = { 14 }, SR = { 67 } },
    { floor(1, "floor", 512), W1 = { 142 }, WR = { 147 }, S1 = { 140 }, SR = { 178 } },
    { stairs(0.25, 8), W1 = { 8 }, WR = { 256 }, S1 = { 7 }, SR = { 258 } },
    { stairs(4, 16), W1 = { 100 }, WR = { 257 }, S1 = { 127 }, SR = { 259 } },
    { light(255), W1 = { 13 }, WR = { 81 }, S1 = { 171 }, SR = { 138 } },
    { light(35), W1 = { 35 }, WR = { 79 }, S1 = { 170 }, SR = { 139 } },
    { effects.teleport, W1 = { 39, 207 }, WR = { 97, 208 }, S1 = { 174, 209 }, SR = { 195, 210 } },
    { effects.exit, W1 = { 52, 124 }, S1 = { 11, 51 }, G1 = { 197, 198 } },
}

---Doom's and Boom's line specials by number. An entry here wins over a generalized special.
---@type table<integer, {effect: specials.Effect, code: string}>
specials.doom = {}
for _, row in ipairs(DOOM) do
    for code, numbers in pairs(row) do
        for _, number in ipairs(code == 1 and {} or numbers) do
            specials.doom[number] = { effect = row[1], code = code --[[@as string]] }
        end
    end
end

---The specials of Hexen's format and of UDMF's other namespaces. Each is an effect, which takes
---its tag and speed from the line's first two arguments, or a function from all five to one.
---@type table<integer, specials.Effect|fun(...: integer): specials.Effect>
specials.hexen = require("lib.specials.hexen")

---Texels a second that a line's texture slides to the left.
specials.scrolling = {
    doom = { [48] = TICS, [85] = -TICS },
    hexen = { [100] = TICS, [101] = -TICS },
}

local function chance(step, sector) return math.sin(step * 12.99 + sector * 78.23) * 43758.5 % 1 end

local function strobe(period, together)
    return function(time, sector)
        return (time + (together and 0 or chance(0, sector))) % period < 5 / TICS and 1 or 0
    end
end

---Sector specials. Each gives a brightness: 0 as its darkest neighbour, 1 as it was made.
---@type table<integer, fun(time: number, sector: integer): number>
specials.lights = {
    [1] = function(time, sector) return chance(time // 0.12, sector) < 0.15 and 0 or 1 end,
    [2] = strobe(20 / TICS),
    [3] = strobe(40 / TICS),
    [4] = strobe(20 / TICS),
    [8] = function(time) return math.abs(time * 1.2 % 2 - 1) end,
    [12] = strobe(40 / TICS, true),
    [13] = strobe(20 / TICS, true),
    [17] = function(time, sector) return 1 - 0.5 * chance(time // 0.12, sector) end,
}

---Tells which family of numbers a namespace uses.
---@param namespace string?
---@return "doom"|"hexen"
function specials.family(namespace)
    local plain = { doom = true, heretic = true, strife = true, zdoomtranslated = true }
    return (not namespace or plain[namespace]) and "doom" or "hexen"
end

---Finds the entry of `specials.lights` for a sector's special.
---@param special integer
---@param family "doom"|"hexen"
---@return (fun(time: number, sector: integer): number)?
function specials.ofSector(special, family)
    return specials.lights[family == "doom" and special & 31 or (special & 255) - 64]
end

-- These concern only monsters, health and the score, or name a line, so nothing is amiss.
local IDLE_LINES = {
    doom = { 0, 125, 126, 264, 265, 266, 267, 268, 269 },
    hexen = { 0, 121 },
}
local IDLE_SECTORS = { 0, 5, 7, 9, 11, 16 }

local function holds(list, wanted)
    for _, item in ipairs(list) do
        if item == wanted then return true end
    end
    return false
end

---Tells whether these tables do all that a line special asks for.
---@param special integer
---@param family "doom"|"hexen"
---@return boolean
function specials.knowsLine(special, family)
    local entry = specials[family][special] or specials.scrolling[family][special]
    if entry or family == "doom" and boom.decode(special) then return true end
    return holds(IDLE_LINES[family], special)
end

---The same for a sector's.
---@param special integer
---@param family "doom"|"hexen"
---@return boolean
function specials.knowsSector(special, family)
    local kind = family == "doom" and special & 31 or (special & 255) - 64
    local slidesOrPushes = special & (family == "doom" and 0x300 or 0x1800) ~= 0
    if slidesOrPushes then return false end
    return specials.lights[kind] ~= nil or kind == -64 or holds(IDLE_SECTORS, kind)
end

local function unlessZero(number) return number ~= 0 and number or nil end

---@param line engine.WadLine
---@return specials.Line?
local function ofHexenLine(line)
    local entry, fields, arguments = specials.hexen[line.special], line.fields, line.arguments
    if not (entry and fields and arguments) then return nil end
    local isWalked = fields.playercross or fields.anycross
    if not (isWalked or fields.playeruse or fields.playerpush or fields.impact) then return nil end
    local effect = type(entry) == "function" and entry(table.unpack(arguments)) or entry
    ---@cast effect specials.Effect
    return {
        effect = effect,
        trigger = isWalked and "walk" or "use",
        repeats = fields.repeatspecial == true,
        tag = unlessZero(effect.tag or arguments[1]),
        speed = effect == entry and arguments[2] > 0 and arguments[2] / 8 * TICS or nil,
        thing = unlessZero(effect.thing),
    }
end

---Tells what sets a line off and what it then does, or nothing if these tables do not know.
---@param line engine.WadLine
---@param family "doom"|"hexen"
---@return specials.Line?
function specials.ofLine(line, family)
    if family == "hexen" then return ofHexenLine(line) end
    local entry = specials.doom[line.special] or boom.decode(line.special or 0)
    if not entry then return nil end
    local how, often = entry.code:match("(.)(.)")
    return {
        effect = entry.effect,
        trigger = how == "W" and "walk" or "use",
        repeats = often == "R",
        tag = how ~= "D" and line.tag or nil,
    }
end

return specials
