-- The viewer's settings, as plain data, and how the command line gives them: `edges`, `up=z`.
local modelSettings = {}

---The settings that are one of a few words. The first of each is its default.
modelSettings.choices = {
    shading = { "flat", "smooth", "unlit", "wireframe" },
    visibility = { "depth", "painter", "convex" },
    up = { "auto", "z", "y", "x" },
}

-- Default, least and most. Angles are in degrees; `samples` is the anti-aliasing, each way.
local NUMBERS = {
    yaw = { 30, -360, 360 },
    pitch = { 20, -90, 90 },
    zoom = { 1, 0.05, 5000 },
    samples = { 2, 1, 8 },
}
local SWITCHES = { "edges", "cull", "orthographic", "classic", "transparent" }

local function defaults()
    ---@type table<string, any>
    local settings = { panX = 0, panY = 0, lighting = 1 }
    for name, choices in pairs(modelSettings.choices) do
        settings[name] = choices[1]
    end
    for name, range in pairs(NUMBERS) do
        settings[name] = range[1]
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

local function parseValue(name, text)
    local choices, range, number = modelSettings.choices[name], NUMBERS[name], tonumber(text)
    if name == "lighting" then
        return number or text
    elseif range and number and number == modelSettings.clamp(name, number) then
        return number
    elseif range then
        error(("%s is a number from %g to %g, not '%s'"):format(name, range[2], range[3], text), 0)
    elseif not choices then
        local named = "shading=, visibility=, up=, yaw=, pitch=, zoom=, samples=, lighting="
        local words = table.concat(SWITCHES, ", ")
        error(("unknown setting '%s=': there are %s, %s"):format(name, named, words), 0)
    end
    for _, choice in ipairs(choices) do
        if choice == text then
            return choice
        end
    end
    error(("%s is one of %s, not '%s'"):format(name, table.concat(choices, ", "), text), 0)
end

---@param args string[]
---@return table settings
---@return string[] paths The arguments that are not settings.
function modelSettings.parse(args)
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
    return settings, paths
end

return modelSettings
