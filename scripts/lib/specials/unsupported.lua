-- Lists what a Doom level uses that the engine does not do.
local kinds = require("lib.thing_kinds")
local specials = require("lib.specials")

local unsupported = {}

local MOST_LISTED = 20
local LUMPS = {
    "ANIMATED", "ANIMDEFS", "DECORATE", "MAPINFO", "SWITCHES", "UMAPINFO", "ZMAPINFO", "ZSCRIPT",
}
-- Starts, map spots and the boss's targets have nothing to show.
local UNSEEN_THINGS = { 1, 2, 3, 4, 11, 87, 89, 4001, 4002, 4003, 4004, 9001, 32000 }
-- UDMF keys that are obeyed, or that concern only monsters, damage, locks and editors.
local QUIET_KEYS = {
    "^player", "^impact$", "^repeatspecial$", "^monster", "^missile", "^anycross$", "^passuse$",
    "^comment$", "^user_", "^damage", "^locknumber$", "^arg0str$", "^blockfloaters$",
}

local function isQuiet(key)
    for _, pattern in ipairs(QUIET_KEYS) do
        if key:find(pattern) then return true end
    end
    return false
end

local function addPart(parts, title, set)
    local list = {}
    for item in pairs(set) do
        list[#list + 1] = item
    end
    table.sort(list)
    if not list[1] then return end
    local more = #list > MOST_LISTED and (" and %d more"):format(#list - MOST_LISTED) or ""
    local listed = table.concat(list, ", ", 1, math.min(#list, MOST_LISTED))
    parts[#parts + 1] = title .. " " .. listed .. more
end

---@param data engine.WadLevel
---@param wad? engine.Wad
---@return string[] parts Such as "line specials 80, 160".
function unsupported.list(data, wad)
    local family = specials.family(data.namespace)
    local lines, sectors, things, keys, lumps, parts = {}, {}, {}, {}, {}, {}
    local function noteKeys(record)
        for key in pairs(record.fields or {}) do
            keys[key] = keys[key] or not isQuiet(key) or nil
        end
    end
    for _, line in ipairs(data.lines) do
        lines[line.special] = not specials.knowsLine(line.special, family) or nil
        noteKeys(line)
    end
    for _, sector in ipairs(data.sectors) do
        sectors[sector.special] = not specials.knowsSector(sector.special, family) or nil
        noteKeys(sector)
    end
    for _, thing in ipairs(data.things) do
        things[thing.type] = not kinds[thing.type] or nil
    end
    for _, number in ipairs(UNSEEN_THINGS) do
        things[number] = nil
    end
    for _, name in ipairs(LUMPS) do
        lumps[name] = wad and wad:getLump(name) and true or nil
    end
    addPart(parts, "line specials", lines)
    addPart(parts, "sector specials", sectors)
    addPart(parts, "things", things)
    addPart(parts, "UDMF keys", keys)
    addPart(parts, "lumps", lumps)
    return parts
end

return unsupported
