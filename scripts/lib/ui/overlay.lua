-- Frame times: a graph of the last frames, each a stack of its parts, and their recent averages.
local theme = require("lib.ui.theme")
local g = engine.graphics

local FRAMES = 120
local REFRESH_SECONDS = 0.25 -- figures that changed in every frame could not be read
local PADDING = 8

local function part(name, color)
    return { name = name, color = color, times = {}, sum = 0, figure = "" }
end

local overlay = {
    open = false,
    parts = {
        part("Lua", { 1, 0.82, 0.4 }),
        part("visibility", { 0.45, 0.85, 0.55 }),
        part("shading", { 0.4, 0.7, 1 }),
        part("showing", { 0.85, 0.55, 0.95 }),
    },
    rate = "",
    total = "",
    memory = "",
}
local newest, counted, elapsed = 0, 0, 0

function overlay.toggle()
    overlay.open = not overlay.open
end

local function refresh(bytes)
    local total = 0
    for _, each in ipairs(overlay.parts) do
        total = total + each.sum
        each.figure, each.sum = ("%.2f ms"):format(each.sum / counted * 1000), 0
    end
    overlay.rate = ("%.0f fps"):format(elapsed > 0 and counted / elapsed or 0)
    overlay.total = ("%.2f ms"):format(total / counted * 1000)
    overlay.memory = ("%.1f MiB"):format(bytes / 2 ^ 20)
    counted, elapsed = 0, 0
end

---Adds a frame.
---@param dt number
---@param ... number Seconds of Lua, visibility, shading and showing; then the bytes in use.
function overlay.record(dt, ...)
    newest, counted, elapsed = newest % FRAMES + 1, counted + 1, elapsed + dt
    for index, each in ipairs(overlay.parts) do
        local seconds = select(index, ...)
        each.times[newest], each.sum = seconds, each.sum + seconds
    end
    if elapsed >= REFRESH_SECONDS or overlay.rate == "" then
        refresh((select(#overlay.parts + 1, ...)))
    end
end

-- Its top is the slowest frame's time, rounded up to a power of two of milliseconds.
local function drawGraph(width, bottom, height)
    local slowest, recorded = 0.001, #overlay.parts[1].times
    for frame = 1, recorded do
        local total = 0
        for _, each in ipairs(overlay.parts) do
            total = total + each.times[frame]
        end
        while slowest < total do
            slowest = slowest * 2
        end
    end
    g.setColor(theme.panel)
    g.rectangle("fill", 0, bottom - height, width, height)
    for frame = 1, recorded do
        local left, top = (frame - newest - 1) % FRAMES * width / FRAMES, bottom
        for _, each in ipairs(overlay.parts) do
            local size = each.times[frame] / slowest * height
            top = top - size
            g.setColor(each.color)
            g.rectangle("fill", left, top, width / FRAMES, size)
        end
    end
    g.setColor(theme.dim)
    g.print(("%.0f ms"):format(slowest * 1000), 2, bottom - height)
end

local function drawRow(name, figure, color, width, top)
    g.setColor(color)
    g.print(name, 0, top)
    g.printf(figure, 0, top, width, "right")
end

function overlay.draw()
    theme.begin()
    local font = theme.useFont("mono", 13)
    local step, width, rows = font:getHeight(), font:getWidth("0") * 23, #overlay.parts + 2
    g.translate(g.getWidth() - width - 2 * PADDING, 2 * PADDING)
    g.setColor(theme.veil)
    g.rectangle("fill", -PADDING, -PADDING, width + 2 * PADDING, (rows + 4) * step + 2 * PADDING, 6)
    drawRow(overlay.rate, overlay.total, theme.text, width, 0)
    for index, each in ipairs(overlay.parts) do
        drawRow(each.name, each.figure, each.color, width, index * step)
    end
    drawRow("memory", overlay.memory, theme.dim, width, (rows - 1) * step)
    drawGraph(width, (rows + 4) * step, 3.6 * step)
    g.pop()
end

return overlay
