-- Finds the nearest colour of a palette in one step, by a table of all colours that is drawn once.
local g, L = engine.graphics, engine.light

local Palette = {}

local LEVELS, MOST_COLORS = 64, 256 -- the table has red and blue across, and green down
local WEIGHTS = L.vec(3, 4, 2) -- of each channel, in the distance between two colours

Palette.DEFAULT = {
    { 0.04, 0.03, 0.07 }, { 0.14, 0.13, 0.22 }, { 0.31, 0.29, 0.36 }, { 0.53, 0.52, 0.56 },
    { 0.77, 0.76, 0.75 }, { 1.00, 0.98, 0.92 }, { 0.31, 0.17, 0.15 }, { 0.57, 0.36, 0.22 },
    { 0.80, 0.21, 0.22 }, { 0.93, 0.58, 0.30 }, { 0.98, 0.85, 0.42 }, { 0.14, 0.35, 0.25 },
    { 0.40, 0.66, 0.31 }, { 0.17, 0.29, 0.58 }, { 0.38, 0.64, 0.86 }, { 0.58, 0.32, 0.60 },
}

local tables = setmetatable({}, { __mode = "k" })

local function drawTable(colors)
    g.applyEffect(function(p)
        local color = L.vec(p.screenX % LEVELS, p.screenY, p.screenX // LEVELS) / (LEVELS - 1)
        local best, least = 1, math.huge
        for index, entry in ipairs(colors) do
            -- The squared distance, less the part that is the same for every entry.
            local distance = L.dot(color, -2 * WEIGHTS * entry) + L.dot(WEIGHTS * entry, entry)
            best, least = L.select(least - distance, index, best), L.min(least, distance)
        end
        return L.lookup(colors, best), 1
    end)
end

-- Changes when any of the colours does.
local function fingerprint(colors)
    if type(colors) ~= "table" or #colors < 1 or #colors > MOST_COLORS then
        error(("a palette's colors must be a list of 1 to %d"):format(MOST_COLORS), 4)
    end
    local sum = #colors
    for index, color in ipairs(colors) do
        if type(color) ~= "table" and type(color) ~= "userdata" or not color[3] then
            error(("colour %d of the palette must be {r, g, b}"):format(index), 4)
        end
        for channel = 1, 3 do
            sum = sum * 1000003 + math.floor(L.clamp(color[channel]) * 65535)
        end
    end
    return sum
end

---@param colors number[][]
---@return engine.Canvas
function Palette.tableFor(colors)
    local mark = fingerprint(colors)
    local kept = tables[colors] or { canvas = g.newCanvas(LEVELS * LEVELS, LEVELS) }
    if kept.mark ~= mark then
        g.push("all")
        g.setScissor()
        kept.canvas:setFilter("nearest")
        kept.canvas:renderTo(drawTable, colors)
        g.pop()
        tables[colors], kept.mark = kept, mark
    end
    return kept.canvas
end

---@param nearest engine.Canvas From tableFor.
---@param color engine.Vector
---@return engine.Vector
function Palette.lookup(nearest, color)
    local cell = L.round(L.clamp(color) * (LEVELS - 1))
    local u, v = (cell.r + cell.b * LEVELS + 0.5) / LEVELS ^ 2, (cell.g + 0.5) / LEVELS
    return (L.sample(nearest, u, v))
end

return Palette
