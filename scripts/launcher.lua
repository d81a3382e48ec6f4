-- Shows the demos, and the scripts and games in the current folder, and runs the one picked.
local catalog = require("lib.ui.catalog")
local theme = require("lib.ui.theme")
local g = engine.graphics

local CARD_WIDTH, PICTURE_SHAPE = 230, 9 / 16
local LAST_CHOICE = "launcher.txt" -- in the save folder: a script starts this one afresh
local HINT = "Enter or a click runs it, and Esc comes back. Or drop a game, model or map here."

local entries = catalog.find()
local pictures, captions = {}, {}
local chosen, scroll = 1, 0
local grid = {}

local function layOut()
    local width, height = g.getDimensions()
    local line = theme.useFont("sans", 13):getHeight()
    grid.line, grid.gap, grid.top, grid.bottom = line, line, 4 * line, height - 2 * line
    grid.columns = math.max(1, (width - grid.gap) // (CARD_WIDTH * line // 16 + grid.gap))
    grid.width = math.max(1, (width - grid.gap) // grid.columns - grid.gap)
    grid.picture = math.floor(grid.width * PICTURE_SHAPE)
    grid.height = grid.picture + 9 * line // 2
    captions = {}
end

local function corner(index)
    local column, row = (index - 1) % grid.columns, (index - 1) // grid.columns
    local y = grid.top + row * (grid.height + grid.gap) - scroll
    return grid.gap + column * (grid.width + grid.gap), y
end

local function scrollBy(pixels)
    local excess = select(2, corner(#entries)) + scroll + grid.height + grid.gap - grid.bottom
    scroll = math.max(0, math.min(scroll + math.floor(pixels), excess))
end

local function choose(index)
    chosen = math.max(1, math.min(index, #entries))
    local _, y = corner(chosen)
    scrollBy(math.min(y - grid.top, math.max(y + grid.height + grid.gap - grid.bottom, 0)))
end

local function run(entry)
    engine.filesystem.write(LAST_CHOICE, entry.path)
    engine.event.switch(entry.path)
end

local function pictureOf(entry)
    if pictures[entry] == nil then
        local loaded, image = pcall(g.newImage, entry.picture)
        pictures[entry] = loaded and image
        if loaded then
            image:setFilter("linear")
        end
    end
    return pictures[entry]
end

-- Its picture, cropped to fit, or else the start of its source.
local function drawPreview(entry, x, y)
    local image = entry.picture and pictureOf(entry)
    g.push("all")
    g.intersectScissor(x, y, grid.width, grid.picture)
    if image then
        local width, height = image:getDimensions()
        local scale = math.max(grid.width / width, grid.picture / height)
        g.setColor(1, 1, 1)
        local middleX, middleY = x + grid.width / 2, y + grid.picture / 2
        g.draw(image, middleX, middleY, 0, scale, scale, width / 2, height / 2)
    else
        g.clear(0.04, 0.045, 0.065)
        g.setColor(theme.dim)
        theme.useFont("mono", 9)
        g.print(entry.excerpt, x + 6, y + 6)
    end
    g.pop()
end

-- The summary in two lines at most.
local function caption(entry, font, width)
    if not captions[entry] then
        local _, lines = font:getWrap(entry.summary ~= "" and entry.summary or entry.path, width)
        if lines[3] then
            lines[2] = lines[2]:gsub("[,:]? *[^ ]* *$", "…", 1)
        end
        captions[entry] = table.concat(lines, "\n", 1, math.min(#lines, 2))
    end
    return captions[entry]
end

local function drawCard(entry, x, y, isChosen)
    local inset = grid.line // 2
    local left, top = x + inset, y + grid.picture + inset
    local width = math.max(grid.width - 2 * inset, 1)
    catalog.describe(entry)
    g.push("all")
    if isChosen then
        g.setColor(theme.accent)
        g.rectangle("fill", x - 3, y - 3, grid.width + 6, grid.height + 6, 4)
    end
    g.intersectScissor(x, y, grid.width, grid.height)
    g.clear(theme.panel)
    drawPreview(entry, x, y)
    g.setColor(isChosen and theme.accent or theme.text)
    theme.useFont("sans", 16)
    g.print(entry.name, left, top)
    g.setColor(theme.dim)
    local textTop = top + grid.line * 3 // 2
    g.print(caption(entry, theme.useFont("sans", 12), width), left, textTop)
    g.pop()
end

function engine.load()
    engine.window.setTitle("Launcher")
    g.setBackgroundColor(theme.background)
    layOut()
    local last = engine.filesystem.read(LAST_CHOICE)
    for index, entry in ipairs(entries) do
        if entry.path == last then
            choose(index)
        end
    end
end

function engine.resize()
    layOut()
    choose(chosen)
end

function engine.draw()
    g.setColor(theme.text)
    theme.useFont("sans", 24)
    g.print("Pick something to run", grid.gap, grid.line)
    g.setColor(theme.dim)
    theme.useFont("sans", 13)
    g.print(HINT, grid.gap, grid.bottom + grid.line // 2)
    g.setScissor(0, grid.top - 4, g.getWidth(), math.max(grid.bottom - grid.top + 4, 0))
    for index, entry in ipairs(entries) do
        local x, y = corner(index)
        if y + grid.height > grid.top and y < grid.bottom then
            drawCard(entry, x, y, index == chosen)
        end
    end
    g.setScissor()
end

function engine.keypressed(key)
    local steps = { left = -1, right = 1, up = -grid.columns, down = grid.columns }
    steps.home, steps["end"] = -#entries, #entries
    if steps[key] then
        choose(chosen + steps[key])
    elseif key == "return" or key == "kpenter" or key == "space" then
        run(entries[chosen])
    elseif key == "escape" then
        engine.event.quit()
    end
end

local GAMEPAD_KEYS =
    { dpleft = "left", dpright = "right", dpup = "up", dpdown = "down", a = "return" }

function engine.gamepadpressed(_, button)
    engine.keypressed(GAMEPAD_KEYS[button] or "")
end

local function cardAt(mouseX, mouseY)
    for index = 1, mouseY >= grid.top and mouseY < grid.bottom and #entries or 0 do
        local x, y = corner(index)
        if mouseX >= x and mouseX < x + grid.width and mouseY >= y and mouseY < y + grid.height then
            return index
        end
    end
end

function engine.mousemoved(x, y, dx, dy)
    chosen = (dx ~= 0 or dy ~= 0) and cardAt(x, y) or chosen
end

function engine.mousepressed(x, y, button)
    local index = button == 1 and cardAt(x, y)
    if index then
        run(entries[index])
    end
end

function engine.wheelmoved(_, up)
    scrollBy(-up * 4 * grid.line)
end

function engine.filedropped(path)
    engine.event.switch(path)
end

engine.directorydropped = engine.filedropped
