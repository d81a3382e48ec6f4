-- Draws the icon of a game that has none: a block with dithered sides.
--     engine scripts/art/icon.lua --headless --out scripts/lib/host/icon.png
local CELLS, CELL = 32, 4
local OUTLINE, TOP = { 0.1, 0.07, 0.2 }, { 1, 0.84, 0.35 }
local LEFT = { { 0.98, 0.52, 0.2 }, { 0.84, 0.28, 0.26 } }
local RIGHT = { { 0.52, 0.22, 0.52 }, { 0.28, 0.16, 0.44 } }
local THRESHOLDS = { 0.2, 0.6, 0.8, 0.4 }

local function isInside(x, y, margin)
    return math.abs(x) < 14 - margin and math.abs(y) + math.abs(x) / 2 < 16 - margin
end

local function colorAt(column, row)
    local x, y = column + 0.5 - CELLS / 2, row + 0.5 - CELLS / 2
    local down = (y + 1 + math.abs(x) / 2) / 16 -- from the top of a side to its foot
    if not isInside(x, y, 1) then
        return isInside(x, y, 0) and OUTLINE or { 0, 0, 0, 0 }
    elseif down < 0 then
        return TOP
    end
    local isDark = down > THRESHOLDS[row % 2 * 2 + column % 2 + 1]
    return (x < 0 and LEFT or RIGHT)[isDark and 2 or 1]
end

local icon = engine.graphics.newImage(CELLS * CELL, CELLS * CELL)
icon:mapPixel(function(x, y)
    local r, g, b, a = table.unpack(colorAt(x // CELL, y // CELL))
    return r, g, b, a or 1
end)
icon:save(assert(engine.filesystem.getOutput(), "name the file with --out"))
engine.event.quit()
