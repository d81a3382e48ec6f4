-- The colours and fonts of the engine's own screens. They draw whatever state a game has left.
local g = engine.graphics

local theme = {
    background = { 0.075, 0.082, 0.115 },
    panel = { 0.125, 0.137, 0.185 },
    veil = { 0.05, 0.055, 0.08, 0.94 },
    text = { 0.92, 0.93, 0.96 },
    dim = { 0.56, 0.59, 0.68 },
    accent = { 1, 0.82, 0.4 },
    error = { 1, 0.48, 0.45 },
}

local fonts = { sans = {}, mono = {} }

---Sets the font, and gives it. Sizes are for a 800x600 screen, and follow larger and smaller ones.
---@param face "sans"|"mono"
---@param size number
---@return engine.Font
function theme.useFont(face, size)
    local width, height = g.getDimensions()
    local scale = math.min(width / 800, height / 600)
    size = math.max(8, math.floor(size * (scale > 1 and scale ^ 0.7 or math.max(scale, 0.6))))
    fonts[face][size] = fonts[face][size] or g.newFont(face, size)
    g.setFont(fonts[face][size])
    return fonts[face][size]
end

---Saves the graphics state and sets the default one. End with g.pop().
function theme.begin()
    g.push("all")
    g.reset()
end

---Makes any bytes fit to print: tabs become spaces, and what is not text becomes "?".
---@param text string
---@return string
function theme.printable(text)
    text = text:gsub("\t", "    "):gsub("[\0-\9\11-\31]", "?")
    return (text:gsub("[\128-\255][\128-\191]*", function(character)
        return not utf8.len(character) and ("?"):rep(#character)
    end))
end

return theme
