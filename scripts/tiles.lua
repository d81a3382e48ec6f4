-- Shows a tileset as the engine understood it: its cells, used areas and anchors.
--   engine scripts/tiles.lua [tileset.png]
local hud = require("lib.hud")
local g = engine.graphics

local DEFAULT_TILESET = "models/bunny.png"
local PLAY_RATE = 8 -- tiles a second
local ZOOM_STEP, LEAST_ZOOM, MOST_ZOOM = 1.25, 0.25, 64
local SIDEBAR = 260 -- pixels
local FACT_LINES = 6 -- above the legend, with a blank one
local FOOTER = 110 -- kept free for the help
local MARGIN = 24
local BACKGROUND = { 0.11, 0.12, 0.15 }
local CHECKS = { { 0.2, 0.21, 0.25 }, { 0.25, 0.26, 0.3 } }
local CHECK_SIZE = 12
local LEGEND = {
    { "cell", { 0.25, 0.56, 1 } },
    { "used area", { 0.31, 0.94, 0.44 } },
    { "anchor", { 1, 0.19, 0.19 } },
}
local HELP = {
    { "Left, Right, click", "choose a tile" },
    { "Space", "play the tiles in turn" },
    { "Wheel, drag, F", "zoom, move, fit" },
    { "G", "show the layout" },
    { "H", "hide help" },
}

local state = engine.keep("tiles", function()
    return { tile = 1, zoom = 1, x = 0, y = 0, time = 0, layout = true, help = true }
end)
---@type engine.Tileset
local tiles
local refusal -- why the last dropped file did not open

-- A whole scale keeps pixels square, so a fraction is used only to shrink.
local function fittingScale(width, height, roomWidth, roomHeight)
    local scale = math.max(math.min(roomWidth / width, roomHeight / height), 0.01)
    return scale > 1 and math.floor(scale) or scale
end

-- The sheet's top left corner on the screen, and its scale.
local function sheetPlace()
    local width, height = tiles:getImage():getDimensions()
    local roomWidth = g.getWidth() - SIDEBAR
    local roomHeight = g.getHeight() - (state.help and FOOTER or 0)
    local scale = fittingScale(width, height, roomWidth - 2 * MARGIN, roomHeight - 2 * MARGIN)
    scale = scale * state.zoom
    local x = (roomWidth - width * scale) / 2 + state.x * state.zoom
    local y = (roomHeight - height * scale) / 2 + state.y * state.zoom
    return math.floor(x), math.floor(y), scale
end

local function step(by)
    state.tile = (state.tile + by - 1) % tiles:getTileCount() + 1
end

local function open(path)
    tiles = engine.sprite.newTileset(path)
    step(0)
end

function engine.load(args)
    g.setBackgroundColor(BACKGROUND)
    open(state.dropped or args[1] or DEFAULT_TILESET)
end

function engine.filedropped(path)
    local opened, failure = pcall(open, path)
    state.dropped = opened and path or state.dropped
    refusal = not opened and tostring(failure):gsub("^.-%.lua:%d+: ", "") or nil
    if refusal then print(refusal) end
end

function engine.update(dt)
    if state.playing then
        state.time = state.time + dt * PLAY_RATE
        step(math.floor(state.time))
        state.time = state.time % 1
    end
end

function engine.keypressed(key)
    if key == "left" or key == "right" then
        step(key == "left" and -1 or 1)
    elseif key == "space" then
        state.playing = not state.playing
    elseif key == "f" then
        state.zoom, state.x, state.y = 1, 0, 0
    elseif key == "g" then
        state.layout = not state.layout
    elseif key == "h" then
        state.help = not state.help
    elseif key == "escape" then
        engine.event.quit()
    end
end

function engine.mousepressed(mouseX, mouseY)
    local left, top, scale = sheetPlace()
    local x, y = (mouseX - left) / scale, (mouseY - top) / scale
    for i = 1, tiles:getTileCount() do
        local cellX, cellY, width, height = tiles:getCell(i)
        if x >= cellX and x < cellX + width and y >= cellY and y < cellY + height then
            state.tile = i
        end
    end
end

function engine.mousemoved(_, _, dx, dy)
    if engine.mouse.isDown(1) then
        state.x, state.y = state.x + dx / state.zoom, state.y + dy / state.zoom
    end
end

function engine.wheelmoved(_, turn)
    state.zoom = math.max(LEAST_ZOOM, math.min(state.zoom * ZOOM_STEP ^ turn, MOST_ZOOM))
end

local function drawSheet()
    local left, top, scale = sheetPlace()
    if state.layout then
        tiles:drawLayout(left, top, scale)
    else
        g.draw(tiles:getImage(), left, top, 0, scale)
    end
    local x, y, width, height = tiles:getCell(state.tile)
    g.setLineWidth(3)
    g.rectangle("line", left + x * scale, top + y * scale, width * scale, height * scale)
    g.setLineWidth(1)
end

-- Every tile is shown at one scale with its anchor on one spot, as a game would draw it.
local function drawPreview(left, top, side)
    local minX, minY, maxX, maxY = 0, 0, 1, 1
    for i = 1, tiles:getTileCount() do
        local x, y, width, height = tiles:getExtent(i)
        minX, minY = math.min(minX, x), math.min(minY, y)
        maxX, maxY = math.max(maxX, x + width), math.max(maxY, y + height)
    end
    local scale = fittingScale(maxX - minX, maxY - minY, side - MARGIN, side - MARGIN)
    local x = left + (side - (minX + maxX) * scale) // 2
    local y = top + (side - (minY + maxY) * scale) // 2
    g.setScissor(left, top, side, side)
    for row = 0, side // CHECK_SIZE do
        for column = 0, side // CHECK_SIZE do
            g.setColor(CHECKS[(row + column) % 2 + 1])
            g.rectangle("fill", left + column * CHECK_SIZE, top + row * CHECK_SIZE, side, side)
        end
    end
    g.setColor(1, 1, 1)
    tiles:drawTile(state.tile, x, y, 0, scale)
    g.setColor(LEGEND[3][2])
    g.line(x - 8, y, x + 8, y)
    g.line(x, y - 8, x, y + 8)
    g.setColor(1, 1, 1)
    g.setScissor()
end

local function drawSidebar()
    local left, side = g.getWidth() - SIDEBAR + MARGIN, SIDEBAR - 2 * MARGIN
    hud.panel(left - MARGIN / 2, MARGIN / 2, side + MARGIN, g.getHeight() - MARGIN)
    local line = hud.font():getHeight()
    local room = g.getHeight() - 3 * MARGIN - (FACT_LINES + #LEGEND) * line
    local preview = math.max(2 * MARGIN, math.min(side, room))
    drawPreview(left, MARGIN, preview)
    local x, y, width, height = tiles:getExtent(state.tile)
    local facts = ("%s\nTile %d of %d\nDimension %d x %d\nExtent %d, %d\nLargest %d x %d"):format(
        tostring(tiles:getFileName()):match("[^/]*$"),
        state.tile,
        tiles:getTileCount(),
        width,
        height,
        x,
        y,
        tiles:getLargestDimension()
    )
    local top = preview + 2 * MARGIN
    hud.label(facts, left, top)
    for i, entry in ipairs(LEGEND) do
        hud.label(entry[1], left, top + (FACT_LINES + i - 1) * line, "left", nil, entry[2])
    end
end

function engine.draw()
    drawSheet()
    drawSidebar()
    if refusal then
        hud.caption(refusal, MARGIN, MARGIN)
    end
    if state.help then
        hud.help(HELP)
    end
end
