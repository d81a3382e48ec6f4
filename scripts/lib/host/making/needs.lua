-- Finds the files that a game may use among the stock ones, and among those beside a lone script.
-- Nothing is run. A file is needed if a needed file names it, in a Lua string or in a word of a
-- level or a model. A string that is the start of a path brings all that starts so.

local contents, eachString = ...

local STOCK_FOLDERS = { scripts = "directory", maps = "directory", models = "directory" }
local NEVER_RUN = { ["scripts/types"] = true, ["scripts/lib/host"] = true, ["scripts/mods"] = true }
local MODULE_PATHS = { "%s.lua", "%s/init.lua", "scripts/%s.lua", "scripts/%s/init.lua" }
local QUAKE_FOLDERS = { "textures", "wads", "gfx" }
local LONGEST_NAME, HEAD_SIZE = 300, 1 << 14
-- These can be huge, and name files only at their start, if at all.
local GEOMETRY = { obj = true, off = true, ply = true, stl = true }

---@class engine.Source A real folder that files may be taken from.
---@field root string
---@field isStock? boolean
---@field output? string A real folder in it to leave out.
---@field taken engine.ZipEntry[]

---Calls `visit` with whatever in a text could be a name: words, quotations and lines' ends.
---@param text string
---@param visit fun(name: string)
local function eachName(text, visit)
    local seen = {}
    local function offer(name)
        if #name <= LONGEST_NAME and not seen[name] and math.type(tonumber(name)) ~= "float" then
            seen[name] = true
            visit(name)
        end
    end
    for word in text:gmatch("[^%s\"',;<>=]+") do offer(word) end
    for quotation in text:gmatch('"([^"\r\n]*)"') do offer(quotation) end
    for line in text:gmatch("[^\r\n]+") do
        local last = #line <= LONGEST_NAME and line:match(".*%.%a+()")
        for first in (last and line or ""):gmatch("%f[%S]()") do
            offer(line:sub(first --[[@as integer]], last - 1))
        end
    end
end

---The part of a file that may name others.
---@param entry engine.ZipEntry
---@param extension? string
---@return string
local function textOf(entry, extension)
    local function read(size)
        return entry.text and entry.text:sub(1, size) or contents.read(entry.path, size)
    end
    local head = read(HEAD_SIZE)
    if head:find("^glTF") and #head >= 20 then
        return read(20 + math.min(string.unpack("<I4", head, 13), 1 << 28)):sub(21)
    elseif extension == "obj" then
        local lines = {}
        for line in read():gmatch("mtllib[^\r\n]*") do
            lines[#lines + 1] = line
        end
        return table.concat(lines, "\n")
    elseif GEOMETRY[extension] then
        return head
    end
    return (extension == "lua" or not head:find("\0")) and extension ~= "md" and read() or ""
end

---@param path string
---@return string[]? parts In lower case. Nothing if the path leads above the top.
local function split(path)
    local parts = {}
    for part in path:lower():gmatch("[^/\\]+") do
        if part == ".." and not table.remove(parts) then
            return nil
        elseif part ~= "." and part ~= ".." then
            parts[#parts + 1] = part
        end
    end
    return parts
end

---@param own engine.ZipEntry[] What the game holds in any case.
---@param sources engine.Source[] From the top down. This fills their `taken`.
---@param starts string[] Paths that are needed. One that ends with a slash is a whole folder.
---@return boolean switches Whether the game may hand a file to another script.
return function(own, sources, starts)
    local has, queue = contents.byName(own), table.move(own, 1, #own, 1, {})
    local listings, words, openFolders, ownFolders = {}, {}, {}, {}
    for name in pairs(has) do
        for last in name:gmatch("()/") do
            ownFolders[name:sub(1, last):lower()] = true
        end
    end

    ---@param folder string "" or a path with a slash at its end
    ---@return {path: string, lower: string, stem: string, source: engine.Source?}[] items
    ---@return table<string, table[]> named The same by lower-case name, and files by stem too.
    local function list(folder)
        if not listings[folder] then
            local items, named = {}, {}
            for _, source in ipairs(sources) do
                local real = source.root .. "/" .. folder
                local kinds = source.isStock and (folder == "" and STOCK_FOLDERS
                    or not STOCK_FOLDERS[folder:match("^[^/]*")] and {})
                for name, kind in pairs(kinds or contents.listFolder(real)) do
                    local item = { path = folder .. name, lower = name:lower() }
                    item.source = kind == "file" and source or nil
                    item.stem = item.source and item.lower:match("^(.+)%.") or item.lower
                    if real .. name ~= source.output and not NEVER_RUN[item.path] then
                        items[#items + 1] = item
                        for key in pairs({ [item.lower] = true, [item.stem] = true }) do
                            named[key] = named[key] or {}
                            table.insert(named[key], item)
                        end
                    end
                end
            end
            listings[folder] = { items, named }
        end
        return listings[folder][1], listings[folder][2]
    end

    local function take(item)
        if not item.source then
            for _, inner in ipairs((list(item.path .. "/"))) do
                take(inner)
            end
        elseif not has[item.path] then
            has[item.path] = contents.entryOf(item.source.root, item.path)
            item.source.taken[#item.source.taken + 1] = has[item.path]
            queue[#queue + 1] = has[item.path]
        end
    end

    ---Calls `visit` with each folder that the path's last part may lie in, and with that part.
    ---@param path string
    ---@param visit fun(folder: string, last: string)
    local function follow(path, visit)
        local parts = #path <= LONGEST_NAME and split(path) or {}
        local function enter(folder, depth)
            if depth == #parts then
                return visit(folder, parts[depth])
            end
            for _, item in ipairs(select(2, list(folder))[parts[depth]] or {}) do
                if not item.source then enter(item.path .. "/", depth + 1) end
            end
        end
        if parts[1] then enter("", 1) end
    end

    local function takeFile(folder, last)
        for _, item in ipairs(select(2, list(folder))[last] or {}) do
            if item.source then take(item) end
        end
    end

    local function takeFolder(folder, last)
        for _, item in ipairs(select(2, list(folder))[last] or {}) do
            if not item.source then take(item) end
        end
    end

    -- Of such a folder the game gets what it has a word for.
    local function openFolder(folder, last)
        for _, item in ipairs(select(2, list(folder))[last] or {}) do
            if not item.source then openFolders[item.path .. "/"] = true end
        end
    end

    -- By a folder that the game has too, such as maps/, it most likely means its own files.
    local function takeOthersFolder(folder, last)
        (ownFolders[folder:lower() .. last .. "/"] and openFolder or takeFolder)(folder, last)
    end

    -- At the top, any text may happen to start a name, so "level" brings level1 and not levels.
    local function takeStarting(folder, start)
        for _, item in ipairs((list(folder))) do
            local splitsWord = folder == "" and item.lower:find("^%a%a", #start)
            if item.lower:sub(1, #start) == start and not splitsWord then take(item) end
        end
    end

    -- A loader looks beside the file and above it, and tries the last parts of a name too.
    local function takeNamed(owner, name)
        name = name:gsub("\\", "/"):gsub("%%20", " ")
        words[name:lower():match("^/*([^/]*)")] = true
        for last in ("/" .. owner):gmatch("()/") do
            local folder = owner:sub(1, last - 1)
            for first in ("/" .. name):gmatch("()/") do
                follow(folder .. name:sub(first), takeFile)
            end
        end
    end

    local function takeModules(name, isOpen)
        local path = name:gsub("%.", "/")
        if isOpen or name:find("%.$") then
            for _, folder in ipairs({ "", "scripts/" }) do
                follow(folder .. path, name:find("%.$") and takeFolder or takeStarting)
            end
        else
            for _, pattern in ipairs(MODULE_PATHS) do
                follow(pattern:format(path), takeFile)
            end
        end
    end

    local function takeByString(text, before, after)
        local start = text:match("^[^%%]*") -- it may be a format
        local isOpen = start ~= text or after:find("^%s*%.%.")
        words[text:lower():match("^/*([^/]*)")] = true
        follow(text, takeFile)
        if text:find("%.lua$") then -- engine.event.switch looks there too
            follow("scripts/" .. text, takeFile)
        end
        if before:find("DirectoryItems[%s(]*$") then
            follow(start, takeFolder)
        elseif start:find("/$") or after:find("^%s*%.%.%s*[\"']/") then
            follow(start, takeOthersFolder)
        else
            follow(start, (isOpen or start:find("/")) and takeStarting or openFolder)
        end
        if before:find("require[%s(,]*$") and start ~= "" or start:find("^[%w_-]+%.[%w_.-]*$") then
            takeModules(start, isOpen)
        end
    end

    -- A Quake level uses more than it names: frames of animations, a palette, coloured light.
    local function takeQuakeFiles(owner)
        follow(owner:match("^(.*)%.") .. ".lit", takeFile)
        for last in ("/" .. owner):gmatch("()/") do
            for _, name in ipairs(QUAKE_FOLDERS) do
                follow(owner:sub(1, last - 1) .. name, takeFolder)
            end
        end
    end

    local switches = false
    local function search(entry)
        local extension = entry.name:lower():match("%.(%w+)$")
        local text = textOf(entry, extension)
        local function visit(name) takeNamed(entry.name, name) end
        if extension == "map" or extension == "bsp" then
            takeQuakeFiles(entry.name)
        end
        if extension ~= "lua" then
            return eachName(text, visit)
        end
        switches = switches or text:find("event.switch", 1, true) ~= nil
        eachString(text, function(value, before, after)
            if #value <= LONGEST_NAME then takeByString(value, before, after) end
            if value:find("\n") then eachName(value, visit) end -- a map may be written out
        end)
    end

    for _, path in ipairs(starts) do
        follow(path, path:find("/$") and takeFolder or takeFile)
    end
    while queue[1] do
        while queue[1] do
            search(table.remove(queue))
        end
        for folder in pairs(openFolders) do
            for _, item in ipairs((list(folder))) do
                if words[item.lower] or words[item.stem] then take(item) end
            end
        end
    end
    return switches
end
