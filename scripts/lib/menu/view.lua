-- Where a menu's page lies on the screen, and how it looks. Sizes follow the screen's.
local hud = require("lib.hud")
local g = engine.graphics

local colors = {
    veil = { 0.03, 0.035, 0.06, 0.8 },
    text = { 0.92, 0.93, 0.96 },
    dim = { 0.62, 0.65, 0.73 },
    chosen = { 1, 0.82, 0.4 },
    highlight = { 1, 1, 1, 0.12 },
}
local view = { colors = colors }

local TITLE_ROWS = 2
local TRACK_START, TRACK_LENGTH = 0.5, 0.34 -- of a slider, in parts of the page's width

-- It also scrolls the page so that the chosen item is in sight.
local function layOut(place)
    local page, screenWidth, screenHeight = place.page, g.getDimensions()
    local size = math.max(9, math.min(screenHeight // 28, screenWidth // 34))
    local row, width = math.floor(size * 1.7), math.min(screenWidth, size * 28)
    local lines = page.text and #select(2, hud.font(size):getWrap(page.text, width)) + 1 or 0
    local heading = (page.title and TITLE_ROWS * row or 0) + lines * hud.font(size):getHeight()
    local count = math.max(1, math.min(#page, (screenHeight - heading) // row - 2))
    place.first = math.max(place.index - count + 1,
        math.min(place.first, place.index, #page - count + 1))
    local top = (screenHeight - heading - count * row) // 2
    return { size = size, row = row, width = width, count = count,
        left = (screenWidth - width) // 2, top = top, itemsTop = top + heading }
end

---Gives the item at a point, if any, and where the point is along a slider: 0 to 1 on its track.
---@param place menu.Place
---@param x number
---@param y number
---@return integer? index
---@return number along
function view.locate(place, x, y)
    local box = layOut(place)
    local across, row = (x - box.left) / box.width, math.floor((y - box.itemsTop) / box.row)
    local inside = across >= 0 and across < 1 and row >= 0 and row < box.count
    return inside and place.first + row or nil, (across - TRACK_START) / TRACK_LENGTH
end

local function show(value)
    if type(value) == "boolean" then return value and "On" or "Off" end
    return type(value) == "number" and ("%g"):format(value) or tostring(value)
end

local function drawItem(box, item, y, chosen, waiting)
    local left, width, size = box.left, box.width, box.size
    local textY = y + (box.row - g.getFont():getHeight()) // 2
    g.setColor(colors.highlight)
    if chosen then g.rectangle("fill", left, y, width, box.row, size / 4) end
    if item.step then
        local part = math.max(0, math.min(1, (item.get() - item.min) / (item.max - item.min)))
        local x, top, length = left + width * TRACK_START, y + box.row * 0.4, width * TRACK_LENGTH
        g.rectangle("fill", x, top, length, box.row * 0.2)
        g.setColor(chosen and colors.chosen or colors.dim)
        g.rectangle("fill", x, top, length * part, box.row * 0.2)
    end
    g.setColor(chosen and colors.chosen or colors.text)
    g.printf(item[1], left + size, textY, width - 2 * size, item.get and "left" or "center")
    if not item.get then return end
    local value = waiting and "Press a key or button" or show(item.get())
    if chosen and item.choices then value = "‹ " .. value .. " ›" end
    g.setColor(chosen and colors.chosen or colors.dim)
    g.printf(value, left + size, textY, width - 2 * size, "right")
end

---@param place menu.Place
function view.draw(place)
    local page, box = place.page, layOut(place)
    g.push("all")
    g.origin()
    g.setColor(colors.veil)
    g.rectangle("fill", 0, 0, g.getDimensions())
    g.setColor(colors.text)
    g.setFont(hud.font(box.size * 1.8))
    g.printf(page.title or "", 0, box.top, g.getWidth(), "center")
    g.setColor(colors.dim)
    g.setFont(hud.font(box.size))
    local textTop = box.top + (page.title and TITLE_ROWS * box.row or 0)
    g.printf(page.text or "", box.left, textTop, box.width, "center")
    local last = place.first + box.count - 1
    local above, below = box.itemsTop - box.size, box.itemsTop + box.count * box.row
    if place.first > 1 then g.printf("▴", box.left, above, box.width, "center") end
    if last < #page then g.printf("▾", box.left, below, box.width, "center") end
    for index = place.first, last do
        local chosen, y = index == place.index, box.itemsTop + (index - place.first) * box.row
        drawItem(box, page[index], y, chosen, chosen and place.waiting)
    end
    g.pop()
end

return view
