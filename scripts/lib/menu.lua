-- A stack of pages that is steered by keys, mouse or gamepad. While a page is open the menu takes
-- every press, and lets go of the pointer.
local bindings = require("lib.input.bindings")
local check = require("lib.check")
local view = require("lib.menu.view")

local menu = { colors = view.colors }

---@class menu.Item
---@field [1] string The label.
---@field action? fun() Makes it a button.
---@field page? menu.Page Makes it lead to another page.
---@field get? fun(): any The value that is shown.
---@field set? fun(value: any)
---@field choices? any[] With `get` and `set`, the values to step through.
---@field min? number With `max`, `step`, `get` and `set`, makes it a slider.
---@field max? number
---@field step? number
---@field capture? fun(binding: string) Makes it wait for a press, which it passes on.

---@class menu.Page
---@field [integer] menu.Item
---@field title? string
---@field text? string Lines under the title.
---@field stays? boolean Escape does not leave it.

---@class menu.Place
---@field page menu.Page
---@field index integer The chosen item.
---@field first integer The first item on the screen.
---@field waiting? boolean For the press that the chosen item captures.

---@class menu.Menu
---@field package stack menu.Place[]
---@field package heldPointer? boolean
---@field package pausePage? menu.Page
---@field package dragged? menu.Item
local Menu = {}
Menu.__index = Menu

local PAGE_FIELDS = { title = true, text = true, stays = true }
local ITEM_FIELDS = { action = "function", page = "table", get = "function", set = "function",
    choices = "table", min = "number", max = "number", step = "number", capture = "function" }
local PAUSES = { escape = true, ["pad:start"] = true }
local COMMANDS = {}
for command, list in pairs({
    up = { "up", "w", "pad:dpup", "pad:lefty-" },
    down = { "down", "s", "pad:dpdown", "pad:lefty+" },
    left = { "left", "a", "pad:dpleft", "pad:leftx-" },
    right = { "right", "d", "pad:dpright", "pad:leftx+" },
    choose = { "return", "kpenter", "space", "pad:a" },
    back = { "escape", "mouse:2", "pad:b", "pad:start" },
}) do
    for _, binding in ipairs(list) do
        COMMANDS[binding] = command
    end
end

local function findItemFault(item)
    if type(item) ~= "table" or type(item[1]) ~= "string" then
        return 'needs a label, as in { "Play", action = play }'
    end
    if item[2] ~= nil then return 'needs names for its fields, as in { "Play", action = play }' end
    for name, value in pairs(item) do
        local kind = ITEM_FIELDS[name]
        if name ~= 1 and not kind then return ("has an unknown item field '%s'"):format(name) end
        if kind and value and type(value) ~= kind then
            return ("needs a %s as its %s, not a %s"):format(kind, name, type(value))
        end
    end
    local isSlider, hasValue = item.min or item.max or item.step, item.get and item.set
    if isSlider and not (hasValue and item.min and item.max and item.min < item.max
        and (item.step or 0) > 0) then
        return "needs get, set, a min below its max and a step above 0, to be a slider"
    end
    if item.choices and not (hasValue and #item.choices > 0) then
        return "needs get, set and one choice or more"
    end
    if item.set and not (isSlider or item.choices) then
        return "needs choices, or min, max and step, for its set to be called"
    end
    local value = isSlider and item.get()
    if isSlider and type(value) ~= "number" then return "needs a get that gives a number" end
    return nil
end

local function findPageFault(page)
    if type(page) ~= "table" or #page == 0 then return "a page is a list of items" end
    for index, item in ipairs(page) do
        local fault = findItemFault(item)
        if fault then return ("item %d %s"):format(index, fault) end
    end
    return nil
end

---Shows a page, over any that is open.
---@param page menu.Page
function Menu:open(page)
    local fault = findPageFault(page)
    if fault then error(fault, 2) end
    check.options(page, PAGE_FIELDS, "page field")
    if not self:isOpen() then self.heldPointer = engine.mouse.getRelativeMode() end
    engine.mouse.setRelativeMode(false)
    self.stack[#self.stack + 1] = { page = page, index = 1, first = 1 }
end

---Sets the page that Escape, a gamepad's Start or a loss of focus opens.
---@param page? menu.Page
function Menu:setPausePage(page) self.pausePage = page end

---Leaves the top page.
function Menu:back()
    self.dragged = nil
    if table.remove(self.stack) and not self:isOpen() and self.heldPointer then
        engine.mouse.setRelativeMode(true)
    end
end

---Leaves every page.
function Menu:close()
    while self:isOpen() do
        self:back()
    end
end

---@return boolean
function Menu:isOpen() return #self.stack > 0 end

---Draws the top page, if there is one, over the whole screen.
function Menu:draw()
    if self:isOpen() then view.draw(self.stack[#self.stack]) end
end

local function slide(item, value)
    value = item.min + math.floor((value - item.min) / item.step + 0.5) * item.step
    value = math.max(item.min, math.min(item.max, tonumber(("%.12g"):format(value))))
    if value ~= item.get() then item.set(value) end
end

local function adjust(item, by)
    if item.step then return slide(item, item.get() + by * item.step) end
    if not item.choices then return end
    local at = 0
    for index, choice in ipairs(item.choices) do
        if choice == item.get() then at = index end
    end
    item.set(item.choices[(at + by - 1) % #item.choices + 1])
end

local function obey(self, place, command)
    local item = place.page[place.index]
    if command == "up" or command == "down" then
        place.index = (place.index + (command == "up" and -2 or 0)) % #place.page + 1
    elseif command == "left" or command == "right" then
        adjust(item, command == "left" and -1 or 1)
    elseif command == "back" and not place.page.stays then
        self:back()
    elseif command == "choose" then
        place.waiting = item.capture ~= nil
        if item.choices then adjust(item, 1) end
        if item.page then self:open(item.page) end
        if item.action then item.action() end
    end
end

local function point(self, x, y)
    local place, item = self.stack[#self.stack], self.dragged
    local index, along = view.locate(place, x, y)
    if item then
        slide(item, item.min + along * (item.max - item.min))
    elseif not place.waiting then
        place.index = index or place.index
    end
    return index, along
end

local function press(self, binding, x, y)
    local place = self.stack[#self.stack]
    if place.waiting then
        place.waiting = false
        if not PAUSES[binding] and bindings.isValid(binding) then
            place.page[place.index].capture(binding)
        end
    elseif binding == "mouse:1" then
        self.dragged = nil
        local index, along = point(self, x, y)
        if index and place.page[index].step and along > -0.1 then
            self.dragged = place.page[index]
            point(self, x, y)
        elseif index then
            obey(self, place, "choose")
        end
    else
        obey(self, place, COMMANDS[binding])
    end
end

---Makes a closed menu. Call it in `engine.load`, after `Controls:listen`: it puts itself before
---the input callbacks that are defined by then.
---@return menu.Menu
function menu.new()
    local self = setmetatable({ stack = {} }, Menu)
    local function whileOpen(handler)
        return function(...)
            if not self:isOpen() then return false end
            handler(self, ...)
            return true
        end
    end
    local function pause()
        if self:isOpen() or not self.pausePage then return false end
        self:open(self.pausePage)
        return true
    end
    local take = whileOpen(press)
    bindings.listen(function(binding, x, y)
        return take(binding, x, y) or PAUSES[binding] and pause()
    end)
    bindings.intercept("focus", function(focused)
        if not focused then pause() end
    end)
    bindings.intercept("mousemoved", whileOpen(point))
    bindings.intercept("mousereleased", function() self.dragged = nil end)
    bindings.intercept("wheelmoved", whileOpen(function(_, _, turn)
        local place = self.stack[#self.stack]
        if place.waiting or turn == 0 then return end
        place.index = math.max(1, math.min(#place.page, place.index + (turn > 0 and -1 or 1)))
    end))
    return self
end

return menu
