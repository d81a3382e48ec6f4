-- A grid of names to pick one from, by the arrow keys or the mouse. A long list comes in pages.
local hud = require("lib.hud")

local chooser = {}
local g = engine.graphics

local CELL_HEIGHT, MOST_COLUMNS = 32, 9
local HIGHLIGHT, TROUBLE = { 1, 1, 1, 0.16 }, { 1, 0.5, 0.45 }

---@class Chooser
---@field names string[]
---@field index integer
---@field open boolean Set it to show the grid, and pass on input while it is true.
---@field onChoose fun(name: string)
---@field problem? string Why the last choice failed.
local Chooser = {}
Chooser.__index = Chooser

---Makes a closed chooser. An error in `onChoose` opens it again, with the message.
---@param names string[]
---@param current string
---@param onChoose fun(name: string)
---@return Chooser
function chooser.new(names, current, onChoose)
    local self = setmetatable({ names = names, index = 1, open = false }, Chooser)
    self.onChoose = onChoose
    for index, name in ipairs(names) do
        if name == current then self.index = index end
    end
    return self
end

local function choose(self, index)
    local succeeded, problem = pcall(self.onChoose, self.names[index])
    self.index, self.open, self.problem = index, not succeeded, problem
end

---Picks the name after the current one, or the first after the last.
function Chooser:chooseNext() choose(self, self.index % #self.names + 1) end

local function layOut(self)
    local width, height = g.getDimensions()
    local cellWidth = 0
    for _, name in ipairs(self.names) do
        cellWidth = math.max(cellWidth, hud.font():getWidth(name) + 2 * hud.padding)
    end
    local fitting = math.floor((width - 4 * hud.margin) / cellWidth)
    local columns = math.max(1, math.min(MOST_COLUMNS, #self.names, fitting))
    local rows = math.max(1, math.min(math.ceil(#self.names / columns), height // CELL_HEIGHT - 4))
    local first = (self.index - 1) // (columns * rows) * columns * rows + 1
    local left, top = (width - columns * cellWidth) / 2, (height - rows * CELL_HEIGHT) / 2
    return left, top, cellWidth, columns, rows, first
end

---@param key string
function Chooser:keypressed(key)
    local columns = select(4, layOut(self))
    local step = ({ left = -1, right = 1, up = -columns, down = columns })[key]
    if step then self.index = math.max(1, math.min(#self.names, self.index + step)) end
    if key == "return" or key == "kpenter" then choose(self, self.index) end
    if key == "escape" or key == "m" then self.open = false end
end

---@param x number
---@param y number
---@return boolean onName
function Chooser:mousemoved(x, y)
    local left, top, cellWidth, columns, rows, first = layOut(self)
    local column, row = math.floor((x - left) / cellWidth), math.floor((y - top) / CELL_HEIGHT)
    local index = first + row * columns + column
    local inside = column >= 0 and column < columns and row >= 0 and row < rows
    if not (inside and self.names[index]) then return false end
    self.index = index
    return true
end

---@param x number
---@param y number
function Chooser:mousepressed(x, y)
    if self:mousemoved(x, y) then choose(self, self.index) end
end

function Chooser:draw()
    local left, top, cellWidth, columns, rows, first = layOut(self)
    local width, height, pad = columns * cellWidth, rows * CELL_HEIGHT, hud.padding
    local drop = (CELL_HEIGHT - hud.font():getHeight()) / 2
    hud.panel(left - pad, top - pad, width + 2 * pad, height + 2 * pad)
    hud.label("Arrows and Enter, or click", left + width / 2, top - pad - CELL_HEIGHT, "center")
    g.push("all")
    for index = first, math.min(#self.names, first + columns * rows - 1) do
        local x = left + (index - first) % columns * cellWidth
        local y = top + (index - first) // columns * CELL_HEIGHT
        local color = index == self.index and hud.keyColor or nil
        g.setColor(HIGHLIGHT)
        if color then g.rectangle("fill", x, y, cellWidth, CELL_HEIGHT, hud.cornerRadius) end
        hud.label(self.names[index], x + cellWidth / 2, y + drop, "center", nil, color)
    end
    g.setColor(TROUBLE)
    g.setFont(hud.font())
    g.printf(self.problem or "", pad, top + height + 2 * pad, g.getWidth() - 2 * pad, "center")
    g.pop()
end

return chooser
