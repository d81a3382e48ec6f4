-- The Lua console that drops over a running game. It also shows what the game prints.
local evaluator = require("lib.ui.evaluator")
local theme = require("lib.ui.theme")
local g = engine.graphics

local MOST_ENTRIES, LONGEST_ENTRY = 500, 4000
local HEIGHT_SHARE, PADDING = 0.5, 8

local console = {
    open = false,
    editor = require("lib.ui.line_editor").new(),
    ---@type {text: string, color: number[], lines: string[]?, layout: integer?}[]
    entries = {},
}
local unfinished = "" -- the earlier lines of a statement
local scroll = 0 -- lines back from the newest

---Adds text to the console alone.
---@param text string
---@param color? number[]
function console.log(text, color)
    local entries = console.entries
    text = theme.printable(text:sub(1, LONGEST_ENTRY))
    entries[#entries + 1] = { text = text, color = color or theme.text }
    if #entries > MOST_ENTRIES then
        table.remove(entries, 1)
    end
end

function console.toggle()
    console.open = not console.open
end

local printed, shown = {}, 0

---Adds the lines that have been printed since the last call.
---@param lines? {count: integer?, [integer]: string?} Where the host keeps them, once.
function console.showPrinted(lines)
    printed = lines or printed
    local count = printed.count or 0
    for number = math.max(shown, count - MOST_ENTRIES) + 1, count do
        console.log(printed[number] or "")
    end
    shown = count
end

local function prompt()
    return unfinished == "" and "> " or ">> "
end

local function submit()
    local line = console.editor:take()
    console.log(prompt() .. line, theme.dim)
    local outcome, text = evaluator.run(unfinished .. line)
    console.showPrinted()
    if outcome == "unfinished" and line ~= "" then -- an empty line gives up
        unfinished = unfinished .. line .. "\n"
        return
    end
    unfinished = ""
    if text ~= "" then
        console.log(text, outcome == "done" and theme.accent or theme.error)
    end
end

local function complete()
    local addition, names = evaluator.complete(console.editor.before)
    console.editor:insert(addition)
    if #names > 1 then
        console.log(table.concat(names, "  "), theme.dim)
    end
end

---@param key string
function console.keypressed(key)
    scroll = key == "pageup" and scroll + 8 or key == "pagedown" and math.max(scroll - 8, 0) or 0
    if key == "return" or key == "kpenter" then
        submit()
    elseif key == "tab" then
        complete()
    else
        console.editor:keypressed(key, engine.keyboard.isDown("lctrl", "rctrl"))
    end
end

---@param text string
function console.textinput(text)
    console.editor:insert(text)
end

---@param _ number
---@param up number
function console.wheelmoved(_, up)
    scroll = math.max(scroll + math.floor(up * 3), 0)
end

-- From the newest line upwards, until the top of the screen.
local function drawEntries(font, width, bottom)
    local skip, step = scroll, font:getHeight()
    local layout = width << 16 | step
    for index = #console.entries, 1, -1 do
        local entry = console.entries[index]
        if entry.layout ~= layout then
            entry.layout, entry.lines = layout, select(2, font:getWrap(entry.text, width))
        end
        g.setColor(entry.color)
        for line = #entry.lines, 1, -1 do
            if skip > 0 then
                skip = skip - 1
            else
                bottom = bottom - step
                g.print(entry.lines[line], PADDING, bottom)
            end
        end
        if bottom < 0 then
            return
        end
    end
    scroll = math.max(scroll - skip - bottom // step, 0)
end

local function drawInput(font, width, top)
    local editor, left = console.editor, PADDING + font:getWidth(prompt())
    local cursor = left + font:getWidth(editor.before)
    g.translate(math.min(width - cursor, 0), top)
    g.setColor(theme.accent)
    g.print(prompt(), PADDING, 0)
    g.rectangle("fill", cursor, 0, 2, font:getHeight())
    g.setColor(theme.text)
    g.print(editor.before, left, 0)
    g.print(editor.after, cursor, 0)
end

function console.draw()
    console.showPrinted()
    theme.begin()
    local font = theme.useFont("mono", 14)
    local width, height = g.getWidth(), math.floor(g.getHeight() * HEIGHT_SHARE)
    local inputTop = height - font:getHeight() - PADDING
    local textWidth = math.max(width - 2 * PADDING, 80)
    g.setColor(theme.veil)
    g.rectangle("fill", 0, 0, width, inputTop)
    g.setColor(theme.panel)
    g.rectangle("fill", 0, inputTop, width, height - inputTop)
    drawEntries(font, textWidth, inputTop - PADDING // 2)
    drawInput(font, textWidth, inputTop + PADDING // 2)
    g.pop()
end

console.log("Tab completes. g is engine.graphics, and kept.NAME is engine.keep's state.", theme.dim)

return console
