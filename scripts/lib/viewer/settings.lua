-- The viewer's settings, as plain data, and how the command line gives them: `edges`, `up=z`.
local modelSettings = {}

---The settings that are one of a few words. The first of each is its default.
modelSettings.choices = {
    shading = { "auto", "flat", "smooth", "unlit", "wireframe" },
    visibility = { "depth", "painter", "convex" },
    up = { "auto", "z", "y", "x" },
}

---The backgrounds that have names, of which the first is the default.
modelSettings.backgrounds = {
    { name = "slate", color = { 0.19, 0.22, 0.28 } },
    { name = "black", color = { 0, 0, 0 } },
    { name = "grey", color = { 0.5, 0.5, 0.5 } },
    { name = "white", color = { 1, 1, 1 } },
}

-- Default, least and most. Angles are in degrees; `samples` is the anti-aliasing, each way.
local NUMBERS = {
    yaw = { 30, -360, 360 },
    pitch = { 20, -90, 90 },
    zoom = { 1, 0.05, 5000 },
    fov = { 30, 5, 120 },
    crease = { false, 0, 180 },
    time = { 0, 0, 1e6 },
    samples = { 2, 1, 8, whole = true },
    views = { false, 1, 10000, whole = true },
}
local SWITCHES = { "edges", "cull", "orthographic", "classic", "transparent", "plain", "depth",
    "normals", "mask", "cameras" }
-- These say which files a batch writes, and change none of them.
local SELECTIONS = { "depth", "normals", "mask", "cameras", "shard" }

local function numberOrName(text)
    return math.tointeger(tonumber(text)) or text
end

-- The rest: each takes the text after its equals sign, and gives the value.
local READERS = {
    lighting = numberOrName,
    clip = numberOrName,
    hide = function(text)
        return text
    end,
    background = function(text)
        return modelSettings.color(text) and text:lower()
            or error("background is slate, black, grey, white or a colour such as 87ceeb", 0)
    end,
    shard = function(text)
        local index, count = text:match("^(%d+)/(%d+)$")
        index, count = math.tointeger(tonumber(index)), math.tointeger(tonumber(count))
        return index and count and count > 0 and index <= count and { index, count }
            or error(("shard is like 3/16, the third of sixteen, not '%s'"):format(text), 0)
    end,
}

local function defaults()
    ---@type table<string, any>
    local settings = { panX = 0, panY = 0, lighting = 1 }
    for name, choices in pairs(modelSettings.choices) do
        settings[name] = choices[1]
    end
    for name, range in pairs(NUMBERS) do
        settings[name] = range[1] or nil
    end
    for _, name in ipairs(SWITCHES) do
        settings[name] = false
    end
    return settings
end

---@param name string
---@param value number
---@return number value Brought into the setting's range.
function modelSettings.clamp(name, value)
    return math.max(NUMBERS[name][2], math.min(NUMBERS[name][3], value))
end

---@param text string A background's name, or six hex digits.
---@return number[]? color
function modelSettings.color(text)
    text = text:lower():gsub("^gray$", "grey")
    for _, background in ipairs(modelSettings.backgrounds) do
        if background.name == text then
            return background.color
        end
    end
    local value = tonumber(text:match("^#?(%x%x%x%x%x%x)$") or "", 16)
    return value and { (value >> 16) / 255, (value >> 8 & 255) / 255, (value & 255) / 255 }
end

local function listNames()
    local names = {}
    for _, group in ipairs({ modelSettings.choices, NUMBERS, READERS }) do
        for name in pairs(group) do
            names[#names + 1] = name .. "="
        end
    end
    table.sort(names)
    return table.concat(names, ", ") .. ", " .. table.concat(SWITCHES, ", ")
end

local function parseNumber(name, text)
    local range, number = NUMBERS[name], tonumber(text)
    if number and number == modelSettings.clamp(name, number) then
        number = range.whole and math.tointeger(number) or not range.whole and number or nil
        if number then
            return number
        end
    end
    error(("%s is a %snumber from %g to %g, not '%s'"):format(name, range.whole and "whole " or "",
        range[2], range[3], text), 0)
end

local function parseValue(name, text)
    local choices = modelSettings.choices[name]
    if READERS[name] then
        return READERS[name](text)
    elseif NUMBERS[name] then
        return parseNumber(name, text)
    elseif not choices then
        error(("unknown setting '%s=': there are %s"):format(name, listNames()), 0)
    end
    for _, choice in ipairs(choices) do
        if choice == text then
            return choice
        end
    end
    error(("%s is one of %s, not '%s'"):format(name, table.concat(choices, ", "), text), 0)
end

local function checkTogether(settings, isBatch)
    for _, name in ipairs({ "views", table.unpack(SELECTIONS) }) do
        if settings[name] and not isBatch then
            error(name .. " needs --out FOLDER", 0)
        elseif settings[name] and name ~= "shard" then
            settings.views = settings.views or 1
        end
    end
    if settings.time > 0 and not settings.clip then
        error("time needs a clip=", 0)
    elseif settings.background and settings.transparent then
        error("background cannot take effect with transparent", 0)
    elseif settings.crease and settings.shading ~= "auto" and settings.shading ~= "smooth" then
        error("crease cannot take effect with shading=" .. settings.shading, 0)
    end
end

---@param args string[]
---@param isBatch boolean Whether there is a folder to write to.
---@return table settings
---@return string[] paths The arguments that are not settings.
function modelSettings.parse(args, isBatch)
    local settings, paths = defaults(), {}
    for _, argument in ipairs(args) do
        local word = argument:match("^%-*(.*)")
        local name, text = word:match("^(%a+)=(.*)")
        if type(settings[word]) == "boolean" then
            settings[word] = true
        elseif name and not engine.filesystem.getInfo(argument) then
            settings[name] = parseValue(name, text)
        else
            paths[#paths + 1] = argument
        end
    end
    checkTogether(settings, isBatch)
    return settings, paths
end

---@param settings table
---@return table<string, any> copy Of those that a picture depends on. One that is not set is false.
function modelSettings.ofPictures(settings)
    local copy = {}
    for _, group in ipairs({ modelSettings.choices, NUMBERS, READERS, settings }) do
        for name in pairs(group) do
            copy[name] = settings[name] or false
        end
    end
    for _, name in ipairs({ "panX", "panY", table.unpack(SELECTIONS) }) do
        copy[name] = nil
    end
    return copy
end

return modelSettings
