-- What the launcher offers: the stock demos, and the scripts and games in the current folder.
-- A script is described by its opening comment and a picture. None of it is run to find out.
local theme = require("lib.ui.theme")
local filesystem = engine.filesystem

local NOT_DEMOS = { launcher = true, bake = true, walk = true }
local LARGEST_SCRIPT, EXCERPT_BYTES = 1 << 20, 1500

---@class ui.CatalogEntry
---@field name string
---@field path string What to run.
---@field script? string The file that describes it.
---@field picture? string The path of its preview.
---@field summary? string These two are filled in by `describe`.
---@field excerpt? string

local catalog = {}

local function firstFile(...)
    for _, path in ipairs({ ... }) do
        if filesystem.getInfo(path, "file") then
            return path
        end
    end
end

---@return ui.CatalogEntry?
local function userEntry(name)
    local path, stem, extension = "./" .. name, name:match("^(.+)%.(%a+)$")
    local entry = { name = theme.printable(name), path = path }
    extension = filesystem.getInfo(path, "file") and extension and extension:lower()
    if extension == "lua" or extension == "zip" then
        entry.script = extension == "lua" and path or nil
        local gamePicture = name == "main.lua" and "./preview.png" or nil
        entry.picture = firstFile("./" .. stem .. ".png", gamePicture)
        return entry
    end
    entry.script = firstFile(path .. "/main.lua", path .. "/scripts/main.lua")
    entry.picture = firstFile(path .. "/preview.png")
    return entry.script and entry
end

---@return ui.CatalogEntry[]
function catalog.findDemos()
    local entries = {}
    for _, file in ipairs(filesystem.getDirectoryItems("scripts")) do
        local name, path = file:match("^(.+)%.lua$"), "scripts/" .. file
        if name and not NOT_DEMOS[name] then
            local picture = firstFile("scripts/previews/" .. name .. ".png")
            entries[#entries + 1] =
                { name = theme.printable(name), path = path, script = path, picture = picture }
        end
    end
    return entries
end

---The demos, and then the user's own.
---@return ui.CatalogEntry[]
function catalog.find()
    local entries = catalog.findDemos()
    for _, name in ipairs(filesystem.getInfo(".") and filesystem.getDirectoryItems(".") or {}) do
        entries[#entries + 1] = not name:find("^%.") and userEntry(name) or nil
    end
    return entries
end

---Reads an entry's script, once.
---@param entry ui.CatalogEntry
function catalog.describe(entry)
    if entry.excerpt then
        return
    end
    local info = entry.script and filesystem.getInfo(entry.script)
    local text = info and info.size <= LARGEST_SCRIPT and filesystem.read(entry.script) or ""
    text = text:gsub("^\u{FEFF}", ""):sub(1, EXCERPT_BYTES):gsub("\r\n?", "\n")
    entry.excerpt = theme.printable(#text < EXCERPT_BYTES and text or text:match("^.*\n") or text)
    local comment = entry.excerpt:match("^%s*%-%-+ *([^\n]*)") or ""
    comment = comment:gsub("%s%s.*", ""):gsub("%. .*", "") -- its first sentence, less any usage
    local title, rest = comment:match("^(%w+): (.*)")
    local repeatsName = title and title:lower() == entry.name:lower()
    entry.summary = (repeatsName and rest or comment):gsub("^%l", string.upper):gsub("[.:]$", "")
end

return catalog
