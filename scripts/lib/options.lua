-- A ready page of options for lib.menu. It loads and applies what the player chose last time, and
-- saves each change. Only choices are saved, so a game's new defaults still reach its players.
local bindings = require("lib.input.bindings")
local check = require("lib.check")
local store = require("lib.store")

local options = {}

---@class options.Settings
---@field controls? input.Controls Adds a page that rebinds them.
---@field resolutions? string[] Each is "WIDTHxHEIGHT", or "Window" to follow the window.
---@field file? string In the save folder.

local DEFAULTS = {
    controls = false,
    resolutions = { "Window", "320x180", "640x360", "960x540", "1280x720", "1920x1080" },
    file = "options",
}

---@class options.Options
---@field page menu.Page
---@field sensitivity number Multiply the mouse's motion by it.

local function getResolution()
    local width, height = engine.window.getResolution()
    return width and width .. "x" .. height or "Window"
end

local function setResolution(name)
    local width, height = name:match("^(%d+)x(%d+)$")
    if not width then return engine.window.setResolution() end
    engine.window.setResolution(math.tointeger(width), math.tointeger(height))
end

local function contains(list, value)
    for _, member in ipairs(list) do
        if member == value then return true end
    end
    return false
end

local function accepts(item, value)
    if item.choices then return contains(item.choices, value) end
    return type(value) == "number" and value >= item.min and value <= item.max
end

local function areBindings(list)
    if type(list) ~= "table" then return false end
    for _, binding in ipairs(list) do
        if not bindings.isValid(binding) then return false end
    end
    return true
end

local function controlsPage(controls, saved, save, refuse)
    local page = { title = "Controls" }
    if saved.bindings ~= nil and type(saved.bindings) ~= "table" then
        refuse("bindings")
        saved.bindings = nil
    end
    for index, action in ipairs(controls.actions) do
        local name = action[1]
        local list = saved.bindings and saved.bindings[name]
        if areBindings(list) then
            controls.bound[name] = list
        elseif list ~= nil then
            refuse("binding of " .. name)
        end
        local words = name:gsub("%u", " %0"):lower():gsub("^%l", string.upper)
        page[index] = {
            action.label or words,
            get = function() return controls:describe(name) end,
            capture = function(binding)
                controls:rebind(name, binding)
                save("bindings", controls.bound)
            end,
        }
    end
    page[#page + 1] = { "Reset", action = function()
        controls:reset()
        save("bindings", nil)
    end }
    return page
end

---Applies the saved options, and makes their page. Call it after the game has set its own defaults.
---@param menu menu.Menu That will show the page.
---@param settings? options.Settings
---@return options.Options
function options.new(menu, settings)
    if type(menu) ~= "table" or not menu.back then error("options.new takes a menu first", 2) end
    check.options(settings, DEFAULTS, "setting")
    settings = settings or {}
    local file = settings.file or DEFAULTS.file
    local resolutions = { table.unpack(settings.resolutions or DEFAULTS.resolutions) }
    for _, name in ipairs(resolutions) do
        if name ~= "Window" and not tostring(name):find("^%d+x%d+$") then
            error(('a resolution is "Window" or like "640x360", not \'%s\''):format(name), 2)
        end
    end
    local present = getResolution()
    if not contains(resolutions, present) then table.insert(resolutions, present) end

    local saved = store.load(file)
    saved = type(saved) == "table" and saved or {}
    local function save(key, value)
        saved[key] = value
        local done, failure = store.save(file, saved)
        if not done then warn("the options were not saved: ", tostring(failure)) end
    end
    local function refuse(what) warn(file, ": the saved ", what, " is not valid, so is unused") end

    local self = { page = { title = "Options" }, sensitivity = 1 }
    local function add(key, item)
        local apply = item.set
        if accepts(item, saved[key]) then
            apply(saved[key])
        elseif saved[key] ~= nil then
            refuse(key)
        end
        function item.set(value)
            apply(value)
            save(key, value)
        end
        table.insert(self.page, item)
    end
    add("volume", { "Volume", min = 0, max = 100, step = 5,
        get = function() return math.floor(engine.audio.getVolume() * 100 + 0.5) end,
        set = function(percent) engine.audio.setVolume(percent / 100) end })
    add("sensitivity", { "Mouse sensitivity", min = 0.2, max = 4, step = 0.2,
        get = function() return self.sensitivity end,
        set = function(factor) self.sensitivity = factor end })
    add("resolution",
        { "Resolution", choices = resolutions, get = getResolution, set = setResolution })
    add("fullscreen", { "Full screen", choices = { false, true },
        get = engine.window.getFullscreen, set = engine.window.setFullscreen })

    local back = { "Back", action = function() menu:back() end }
    if settings.controls then
        local page = controlsPage(settings.controls, saved, save, refuse)
        table.insert(page, back)
        table.insert(self.page, { "Controls", page = page })
    end
    table.insert(self.page, back)
    return self
end

return options
