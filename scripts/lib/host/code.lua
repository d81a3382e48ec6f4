-- Loads Lua from the game's files, for `require` too, and traces an error back to its source.
-- Code never comes from the save folder, so a mod cannot leave any behind.

local host, launch = ...
---@cast host engine.Host
---@cast launch engine.Launch
local code = {}

local MOD_SCRIPT = "mod.lua"
local MODULE_PATHS = { "%s.lua", "%s/init.lua", "scripts/%s.lua", "scripts/%s/init.lua" }
local LINES_AROUND = 4

local layers, read = host.getLayers(), engine.filesystem.read
---@type table<string, {text: string, mod: string?}>
local sources = {} -- by the name that messages use

---@param layer engine.Layer
---@return string?
local function modName(layer)
    return layer.kind == "mod" and layer.root:match("([^/]*)/*$") or nil
end

---@param text string
---@param name string
---@param mod? string
---@return function?, string?
local function compile(text, name, mod)
    text = text:gsub("^\u{FEFF}", ""):gsub("^#[^\r\n]*", "")
    sources[name] = { text = text, mod = mod }
    if name == launch.name and text:find("^%s*require[%s(]*[\"']lib%.love[\"']") then
        require("lib.love") -- it changes how this very script is compiled
    end
    local chunk, failure = load(text, "@" .. name, "t")
    if failure and not failure:find(":%d+: ") then
        failure = name .. ": " .. failure
    end
    return chunk, failure
end

---@param index integer
---@param path string
---@param name? string
---@return function?
local function loadFromLayer(index, path, name)
    local mod = modName(layers[index])
    local text = layers[index].kind ~= "saves" and host.readLayer(index, path)
    if not text then
        return nil
    end
    local chunk, failure = compile(text, mod and mod .. "/" .. path or name or path, mod)
    return chunk or error(failure, 0)
end

---@param path string
---@param name string
---@return function
function code.loadScript(path, name)
    for index in ipairs(layers) do
        local chunk = loadFromLayer(index, path, name)
        if chunk then
            return chunk
        end
    end
    local text = launch.isNamedAlone and read(name)
    if not text then
        error(name .. ": no such file", 0)
    end
    local chunk, failure = compile(text, name)
    return chunk or error(failure, 0)
end

---The mods' own scripts, in the order that they were given.
---@return function[]
function code.loadMods()
    local chunks = {}
    for index = #layers, 1, -1 do
        if layers[index].kind == "mod" then
            chunks[#chunks + 1] = loadFromLayer(index, MOD_SCRIPT)
        end
    end
    return chunks
end

local required = {}

table.insert(package.searchers, 2, function(name)
    local base = name:gsub("%.", "/")
    if base:find("^/") or base:find("\0") then
        return "a module's name is like 'lib.objects'"
    end
    for index in ipairs(layers) do
        for _, pattern in ipairs(MODULE_PATHS) do
            local chunk = loadFromLayer(index, pattern:format(base))
            if chunk then
                required[name] = true
                return chunk, pattern:format(base)
            end
        end
    end
    local why = launch.absence and " (" .. launch.absence .. ")" or ""
    return ("no file '%s.lua' in the game, its mods or the stock scripts%s"):format(base, why)
end)

---Makes `require` run each module afresh.
function code.forgetModules()
    for name in pairs(required) do
        package.loaded[name] = nil
    end
end

function engine.filesystem.load(path)
    local text, failure = engine.filesystem.read(path)
    if not text then
        return nil, tostring(failure)
    end
    return compile(text, path)
end

---Lua cuts a long name down to "..." and its end.
---@param shown string
---@return {text: string, mod: string?}?
local function findSource(shown)
    local ending = shown:match("^%.%.%.(.+)")
    for name, source in pairs(sources) do
        if name == shown or ending and name:sub(-#ending) == ending then
            return source
        end
    end
end

---@param path string
---@return {text: string, mod: string?}?
local function findAsset(path)
    for index, layer in ipairs(layers) do
        local found, text = pcall(host.readLayer, index, path)
        if found and text then
            return not text:find("\0") and { text = text, mod = modName(layer) } or nil
        end
    end
end

---@param text string
---@param line integer
---@return {number: integer, text: string}[]
local function linesAround(text, line)
    local lines, number = {}, 0
    for each in (text:gsub("\r\n?", "\n") .. "\n"):gmatch("([^\n]*)\n") do
        number = number + 1
        if number > line + LINES_AROUND then
            break
        elseif number >= line - LINES_AROUND then
            lines[#lines + 1] = { number = number, text = each:sub(1, 500) }
        end
    end
    return lines
end

---@class engine.ErrorReport
---@field message string
---@field traceback string
---@field file? string The script or asset at fault.
---@field line? integer
---@field source {number: integer, text: string}[] The lines around that one.
---@field mod? string The mod at fault.

---@param message string
---@param traceback string
---@return engine.ErrorReport
function code.describe(message, traceback)
    local report = { message = message:sub(1, 2000), traceback = traceback, source = {} }
    ---@param source? {text: string, mod: string?}
    ---@param file string
    ---@param line string
    local function blame(source, file, line)
        if source then
            report.file, report.line = file, math.tointeger(tonumber(line)) or 0
            report.source = linesAround(source.text, report.line)
            report.mod = source.mod or report.mod
        end
    end
    -- A message such as "main.lua:3: maps/a.txt:7: cause" names the real fault last.
    for file, line in report.message:gmatch("([^:\n]+):(%d+): ") do
        blame(findSource(file) or findAsset(file), file, line)
    end
    -- A mod that only wraps a callback is further out than the code at fault, and is not blamed.
    for file, line in traceback:gmatch("\t([^:\n]+):(%d+): ") do
        local source = findSource(file)
        if not report.file then
            blame(source, file, line)
        end
        if source and not file:find("^scripts/lib/") then
            report.mod = report.mod or source.mod
            break
        end
    end
    return report
end

return code
