-- Lua 5.1's way with loaded code. A 5.4 function's environment is fixed when it is loaded, so
-- setfenv loads a chunk's text again.

local chunks = {}

---@type table<function, {text: string, name: string?, chunk: function, environment: table}>
local loaded = setmetatable({}, { __mode = "k" })

---@param text string
---@param name? string
---@param chunk? function
---@param failure? string
---@return function?, string?
local function track(text, name, chunk, failure)
    if not chunk then
        return nil, failure
    end
    local record = { text = text, name = name, chunk = chunk, environment = _G }
    local function run(...)
        return record.chunk(...)
    end
    loaded[run] = record
    return run
end

---@param text string
---@param name? string
---@return function?, string?
function chunks.loadString(text, name)
    return track(text, name, load(text, name))
end

---@param path string
---@return function?, string?
function chunks.loadFile(path)
    local text = (engine.filesystem.read(path) or ""):gsub("^\u{FEFF}", "")
    return track(text, "@" .. path, engine.filesystem.load(path))
end

---@param run function
---@param environment table
---@return function
function chunks.setEnvironment(run, environment)
    local record = loaded[run]
    if not record then
        error("setfenv takes only what loadstring or love.filesystem.load gave: "
            .. "elsewhere, write `local _ENV = environment`", 2)
    end
    record.chunk = assert(load(record.text, record.name, "t", environment))
    record.environment = environment
    return run
end

---@param run any
---@return table
function chunks.getEnvironment(run)
    return loaded[run] and loaded[run].environment or _G
end

return chunks
