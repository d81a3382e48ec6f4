-- One look for what the demos draw over their scenes. Each function leaves the graphics state as
-- it found it, and allocates nothing once it has run.
local g = engine.graphics

local hud = {
    fontSize = 14,
    margin = 12, -- from the edge of the screen to the help
    padding = 10, -- from the edge of a panel to its text
    cornerRadius = 6,
    panelColor = { 0.05, 0.06, 0.09, 0.78 },
    textColor = { 0.92, 0.93, 0.96 },
    keyColor = { 1, 0.82, 0.4 },
    shadowColor = { 0, 0, 0, 0.8 },
}

---@type table<number, engine.Font>
local fonts = {}

---Gives the default face in a size, which is made once.
---@param size? number The default is hud.fontSize.
---@return engine.Font
function hud.font(size)
    size = math.floor(size or hud.fontSize)
    fonts[size] = fonts[size] or g.newFont(size)
    return fonts[size]
end

---Draws a dark, translucent plate to put text on.
---@param x number
---@param y number
---@param width number
---@param height number
function hud.panel(x, y, width, height)
    g.push("all")
    g.setColor(hud.panelColor)
    g.rectangle("fill", x, y, width, height, hud.cornerRadius)
    g.pop()
end

local ALIGNMENTS = { left = 0, center = 0.5, right = 1 }

-- How much of a width lies left of the x that is given.
local function shareOf(align)
    return ALIGNMENTS[align or "left"] or error("align must be left, center or right", 3)
end

---Draws text with a shadow, so that it can be read on any scene.
---@param text string|number
---@param x number Its left edge, middle or right edge, as `align` says.
---@param y number Its top.
---@param align? "left"|"center"|"right"
---@param size? number
---@param color? number[]
function hud.label(text, x, y, align, size, color)
    local share, font = shareOf(align), hud.font(size)
    local width = font:getWidth(text)
    local left, top = math.floor(x - width * share), math.floor(y)
    local drop = 1 + font:getHeight() // 32
    g.push("all")
    g.setFont(font)
    g.setColor(hud.shadowColor)
    g.printf(text, left + drop, top + drop, width, align or "left")
    g.setColor(color or hud.textColor)
    g.printf(text, left, top, width, align or "left")
    g.pop()
end

---Draws text of one or more lines on a panel that fits it.
---@param text string
---@param x number The panel's left edge, middle or right edge, as `align` says.
---@param y number Its top.
---@param align? "left"|"center"|"right"
function hud.caption(text, x, y, align)
    local share, font, padding = shareOf(align), hud.font(), hud.padding
    local lines, at = 0, 0 ---@type integer, integer?
    while at do
        lines, at = lines + 1, text:find("\n", at + 1, true)
    end
    local width = font:getWidth(text)
    local left = math.floor(x - (width + 2 * padding) * share)
    hud.panel(left, y, width + 2 * padding, lines * font:getHeight() + padding)
    hud.label(text, left + padding + width * share, y + padding / 2, align)
end

-- On a screen smaller than this the help shrinks, as far as it can still be read.
local FULL_HELP_WIDTH, FULL_HELP_HEIGHT, LEAST_HELP_SCALE = 960, 720, 0.72

local function layOutHelp(rows)
    local screenWidth, screenHeight = g.getDimensions()
    local scale = math.min(screenWidth / FULL_HELP_WIDTH, screenHeight / FULL_HELP_HEIGHT, 1)
    scale = math.max(scale, LEAST_HELP_SCALE)
    local font = hud.font(hud.fontSize * scale)
    local padding, margin = math.floor(hud.padding * scale), math.floor(hud.margin * scale)
    local keysWidth, textWidth = 0, 0
    for _, row in ipairs(rows) do
        keysWidth = math.max(keysWidth, font:getWidth(row[1]))
        textWidth = math.max(textWidth, font:getWidth(row[2]))
    end
    return margin, keysWidth + textWidth + 3 * padding, font, padding, keysWidth
end

---Tells where the help's panel ends, so that other things can keep clear of it.
---@param rows string[][]
---@return number right
function hud.helpEdge(rows)
    local margin, width = layOutHelp(rows)
    return margin + width
end

---Draws a table of keys and what they do, in the bottom left corner. It shrinks on a small screen.
---@param rows string[][] Each is {keys, text}.
---@return number right As from `hud.helpEdge`.
function hud.help(rows)
    local margin, width, font, padding, keysWidth = layOutHelp(rows)
    local step = font:getHeight() + 1
    local height = #rows * step + 2 * padding
    g.push("all")
    g.origin()
    g.translate(margin, g.getHeight() - margin - height)
    hud.panel(0, 0, width, height)
    g.setFont(font)
    for i, row in ipairs(rows) do
        local y = padding + (i - 1) * step
        g.setColor(hud.keyColor)
        g.print(row[1], padding + keysWidth - font:getWidth(row[1]), y)
        g.setColor(hud.textColor)
        g.print(row[2], keysWidth + 2 * padding, y)
    end
    g.pop()
    return margin + width
end

return hud
