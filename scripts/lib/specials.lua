-- What the numbers on a level's lines and sectors mean. Add to these tables, or change them, to
-- teach explore.lua more. Each `action` is a function of lib/actions.lua.
local specials = {}

local TICS = 35 -- Doom counts speeds in units for each 35th of a second

---@class specials.Effect
---@field action string
---@field plane? "floor"|"ceiling" What moves.
---@field stops? (string|number)[] Heights to visit (see lib/actions.lua), and seconds to wait.
---@field offset? number Added to the first height.
---@field speed? number Units a second.
---@field loops? boolean
---@field rise? number Of each stair.
---@field light? number

---@class specials.Line
---@field effect specials.Effect
---@field trigger "use"|"walk"
---@field repeats boolean
---@field tag? integer The sectors that it acts on. Without this, the one behind the line.
---@field speed? number In place of the effect's.
---@field thing? integer The tag of a teleporter's destination.

local function move(plane, speed, stops, offset)
    return { action = "move", plane = plane, speed = speed * TICS, stops = stops, offset = offset }
end

local function door(speed) return move("ceiling", speed, { "doorway", 4.3, "floor" }) end
local function open(speed) return move("ceiling", speed, { "doorway" }) end
local function close(speed) return move("ceiling", speed, { "floor" }) end
local function lift(speed) return move("floor", speed, { "lowestFloor", 3, "floor" }) end
local function floor(speed, height, offset) return move("floor", speed, { height }, offset) end

local shuttle = move("floor", 1, { "lowestFloor", 3, "highestFloor", 3 })
shuttle.loops = true
local teleport, exit = { action = "teleport" }, { action = "exit" }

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
    { move("ceiling", 2, { "floor", 30, "ceiling" }), W1 = { 16 }, WR = { 76 } },
    { move("ceiling", 1, { "floor" }), S1 = { 41 }, SR = { 43 } },
    { move("ceiling", 1, { "highestCeiling" }), W1 = { 40 } },
    { lift(4), W1 = { 10 }, WR = { 88 }, S1 = { 21 }, SR = { 62 } },
    { lift(8), W1 = { 121 }, WR = { 120 }, S1 = { 122 }, SR = { 123 } },
    { shuttle, W1 = { 53 }, WR = { 87 } },
    { floor(1, "lowestFloor"), W1 = { 37, 38 }, WR = { 82, 84 }, S1 = { 23 }, SR = { 60 } },
    { floor(1, "highestFloor"), W1 = { 19 }, WR = { 83 }, S1 = { 102 }, SR = { 45 } },
    { floor(4, "highestFloor", 8), W1 = { 36 }, WR = { 98 }, S1 = { 71 }, SR = { 70 } },
    { floor(1, "lowestCeiling"), W1 = { 5 }, WR = { 91 }, S1 = { 101 }, SR = { 64 }, G1 = { 24 } },
    { floor(1, "lowestCeiling", -8), W1 = { 56 }, WR = { 94 }, S1 = { 55 }, SR = { 65 } },
    { floor(1, "nextFloor"), W1 = { 119 }, WR = { 128 }, S1 = { 18 }, SR = { 69 } },
    { floor(4, "nextFloor"), W1 = { 130 }, WR = { 129 }, S1 = { 131 }, SR = { 132 } },
    { floor(0.5, "nextFloor"), W1 = { 22 }, WR = { 95 }, S1 = { 20 }, SR = { 68 }, G1 = { 47 } },
    { floor(1, "floor", 24), W1 = { 58, 59 }, WR = { 92, 93 }, S1 = { 15 }, SR = { 66 } },
    { floor(0.5, "floor", 32), S1 = { 14 }, SR = { 67 } },
    { floor(1, "floor", 512), S1 = { 140 } },
    { { action = "stairs", rise = 8, speed = TICS / 4 }, W1 = { 8 }, S1 = { 7 } },
    { { action = "stairs", rise = 16, speed = TICS * 4 }, W1 = { 100 }, S1 = { 127 } },
    { { action = "light", light = 1 }, W1 = { 13 }, WR = { 81 }, SR = { 138 } },
    { { action = "light", light = 35 / 255 }, W1 = { 35 }, WR = { 79 }, SR = { 139 } },
    { teleport, W1 = { 39 }, WR = { 97 } },
    { exit, W1 = { 52, 124 }, S1 = { 11, 51 } },
}

---Doom's line specials by number.
---@type table<integer, {effect: specials.Effect, code: string}>
specials.doom = {}
for _, row in ipairs(DOOM) do
    for code, numbers in pairs(row) do
        for _, number in ipairs(code == 1 and {} or numbers) do
            specials.doom[number] = { effect = row[1], code = code }
        end
    end
end

---The specials of UDMF's other namespaces, which take their tag and speed as arguments.
---@type table<integer, specials.Effect>
specials.hexen = {
    [10] = close(2),
    [11] = open(2),
    [12] = door(2),
    [13] = door(2),
    [21] = floor(1, "lowestFloor"),
    [24] = floor(1, "highestFloor"),
    [25] = floor(1, "nextFloor"),
    [60] = shuttle,
    [62] = lift(4),
    [206] = lift(4),
    [70] = teleport,
    [71] = teleport,
    [243] = exit,
    [244] = exit,
}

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

---@param line engine.WadLine
---@return specials.Line?
local function ofHexenLine(line)
    local effect, fields, arguments = specials.hexen[line.special], line.fields, line.arguments
    if not (effect and fields and arguments) then return nil end
    if not (fields.playercross or fields.playeruse or fields.impact) then return nil end
    local tag = arguments[effect == teleport and 2 or 1]
    return {
        effect = effect,
        trigger = fields.playercross and "walk" or "use",
        repeats = fields.repeatspecial == true,
        tag = tag ~= 0 and tag or nil,
        speed = effect.speed and arguments[2] > 0 and arguments[2] / 8 * TICS or nil,
        thing = effect == teleport and arguments[1] ~= 0 and arguments[1] or nil,
    }
end

---Tells what sets a line off and what it then does, or nothing if these tables do not know.
---@param line engine.WadLine
---@param family "doom"|"hexen"
---@return specials.Line?
function specials.ofLine(line, family)
    if family == "hexen" then return ofHexenLine(line) end
    local entry = specials.doom[line.special]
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
