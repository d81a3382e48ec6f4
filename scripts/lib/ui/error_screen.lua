-- What a window shows after an error: the message, the mod at fault, the source around the line,
-- and the traceback. It is laid out as a list of rows, again whenever the window's size changes.
local theme = require("lib.ui.theme")
local g = engine.graphics

local HINT = "Save a fix to go on    ` console    Esc quit"
local FAULT_COLOR = { 0.42, 0.15, 0.17 }
local SCROLL_KEYS = { up = -1, down = 1, pageup = -10, pagedown = 10, home = -1e6, ["end"] = 1e6 }

---@class ui.ErrorScreen
---@field report engine.ErrorReport
---@field rows table[] Each has a text, font, color, top, height, and perhaps a plate behind it.
---@field package scroll number In pixels.
---@field package width? integer
---@field package height? integer
---@field package margin integer
---@field package bottom number
local ErrorScreen = {}
ErrorScreen.__index = ErrorScreen

---@param report engine.ErrorReport
---@return ui.ErrorScreen
function ErrorScreen.new(report)
    local screen = { report = report, rows = {}, scroll = 0, margin = 0, bottom = 0 }
    return setmetatable(screen, ErrorScreen)
end

local function addRow(self, text, color, plate)
    local font = g.getFont()
    local row = { text = text, font = font, color = color, plate = plate, top = self.bottom }
    row.height = font:getHeight() + 2
    self.rows[#self.rows + 1], self.bottom = row, self.bottom + row.height
end

local function addParagraph(self, text, color, plate)
    local limit = math.max(self.width - 2 * self.margin, 80)
    for _, line in ipairs(select(2, g.getFont():getWrap(theme.printable(text), limit))) do
        addRow(self, line, color, plate)
    end
end

local function addHeading(self, text)
    self.bottom = self.bottom + theme.useFont("sans", 13):getHeight()
    addParagraph(self, text, theme.accent)
    self.bottom = self.bottom + 3
    theme.useFont("mono", 13)
end

-- The engine's own frames, which lead to every callback, tell a modder nothing.
local function tracebackLines(traceback)
    local lines = {}
    for line in traceback:gmatch("\t([^\n]+)") do
        if not (line:find("lib/host/", 1, true) or line:find("^%[C%]: in %?")) then
            lines[#lines + 1] = line:gsub("in upvalue 'callback'", "in a callback")
                :gsub("in local 'callback'", "in a callback")
        end
    end
    return lines
end

local function layOut(self)
    local report = self.report
    self.width, self.height = g.getDimensions()
    self.margin = math.min(self.width, self.height) // 18
    self.rows, self.bottom = {}, self.margin
    theme.useFont("sans", 24)
    addParagraph(self, report.mod and "Error in the mod " .. report.mod or "Error", theme.error)
    self.bottom = self.bottom + theme.useFont("sans", 17):getHeight() // 2
    addParagraph(self, report.message, theme.text)
    if report.source[1] then
        addHeading(self, report.file)
        for _, line in ipairs(report.source) do
            local atFault = line.number == report.line
            local text = ("%4d  %s"):format(line.number, line.text)
            local plate = atFault and FAULT_COLOR or theme.panel
            addParagraph(self, text, atFault and theme.text or theme.dim, plate)
        end
    end
    for index, line in ipairs(tracebackLines(report.traceback)) do
        if index == 1 then
            addHeading(self, "Traceback")
        end
        addParagraph(self, line, theme.dim)
    end
end

function ErrorScreen:draw()
    theme.begin()
    local width, height = g.getDimensions()
    if width ~= self.width or height ~= self.height then
        layOut(self)
    end
    local footer = theme.useFont("sans", 13):getHeight() * 2
    self.scroll = math.max(0, math.min(self.scroll, self.bottom + 8 + footer - height))
    g.clear(theme.background)
    for _, row in ipairs(self.rows) do
        local top = row.top - self.scroll
        if row.plate then
            g.setColor(row.plate)
            g.rectangle("fill", self.margin - 4, top, width - 2 * self.margin + 8, row.height)
        end
        g.setFont(row.font)
        g.setColor(row.color)
        g.print(row.text, self.margin, top + 1)
    end
    theme.useFont("sans", 13)
    g.setColor(theme.panel)
    g.rectangle("fill", 0, height - footer, width, footer)
    g.setColor(theme.dim)
    g.print(HINT, self.margin, height - footer * 3 // 4)
    g.pop()
end

---@param key string
function ErrorScreen:keypressed(key)
    self.scroll = self.scroll + (SCROLL_KEYS[key] or 0) * 20
end

---@param _ number
---@param up number
function ErrorScreen:wheelmoved(_, up)
    self.scroll = self.scroll - math.floor(up * 60)
end

return ErrorScreen
