-- Text with no font, for frames that must be the same under any FreeType and any DejaVu. Each byte
-- is drawn as its bits, in two columns of dots, so a frame still depends on what is written, where,
-- at what size and in which colour. What it cannot stand in for is an error.
local g = engine.graphics

local SPARE_BEFORE = { left = 0, center = 0.5, right = 1 }

local Font = {}
Font.__index = Font

function Font:getHeight()
    return self.size + self.size // 6
end

function Font:getWidth(text)
    local longest = 0
    for line in tostring(text):gmatch("[^\n]*") do
        longest = math.max(longest, #line)
    end
    return longest * self.advance
end

function g.newFont(size)
    size = math.floor(size)
    return setmetatable({ size = size, advance = 2 + size // 3 }, Font)
end

local font = g.newFont(12)

function g.getFont()
    return font
end

function g.setFont(chosen)
    assert(getmetatable(chosen) == Font, "this font was made before the mod ran")
    font = chosen
end

local function drawLine(line, x, y)
    for column, byte in ipairs({ line:byte(1, -1) }) do
        local left = x + (column - 1) * font.advance
        for bit = 0, 7 do
            if byte >> bit & 1 == 1 then g.rectangle("fill", left + bit % 2, y + bit // 2, 1, 1) end
        end
    end
end

function g.printf(text, x, y, limit, align, ...)
    assert(type(text) ~= "table" and not ..., "text in dots has one colour, and does not turn")
    for line in tostring(text):gmatch("[^\n]*") do
        drawLine(line, x + (limit - font:getWidth(line)) * SPARE_BEFORE[align or "left"], y)
        y = y + font:getHeight()
    end
end

function g.print(text, x, y, ...)
    g.printf(text, x or 0, y or 0, 0, "left", ...)
end
