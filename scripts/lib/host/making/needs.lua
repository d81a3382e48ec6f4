-- Finds the files that a game may use, among those that are not plainly its own: the stock ones, and
-- those beside a lone script. Nothing is run. A file is needed if a needed file names it, in a Lua
-- string or in a word of a level or a model. A string that starts a path brings all that it starts.

local contents = ...

local STOCK_FOLDERS = { scripts = "directory", maps = "directory", models = "directory" }
local NEVER_RUN = { ["scripts/types"] = true, ["scripts/lib/host"] = true }
local MODULE_PATHS = { "%s.lua", "%s/init.lua", "scripts/%s.lua", "scripts/%s/init.lua" }
local LONGEST_NAME = 300

---@class engine.Source A real folder that files may be taken from.
---@field root string
---@field isStock? boolean
---@field output? string A real folder in it to leave out.
---@field taken engine.ZipEntry[]

---Calls `visit` with each string of some Lua source, and with what stands around it.
---@param source string
---@param visit fun(text: string, before: string, after: string)
local function eachString(source, visit)
    local at = source:find("[-\"'[]")
    while at do
        local isComment = source:find("^%-%-", at)
        local level, first = source:match("^%[(=*)%[()", isComment and at + 2 or at)
        local quote, last, after = source:match("^[\"']", at), nil, at + 1
        if level then
            last = source:find("]" .. level .. "]", first, true) or #source + 1
            after = last + #level + 2
        elseif isComment then
            after = source:find("[\r\n]", at) or #source + 1
        elseif quote then
            first, last = at + 1, at - 1
            repeat
                last = source:find("[\\\n" .. quote .. "]", last + 2) or #source + 1
            until source:sub(last, last) ~= "\\"
            after = last + 1
        end
        if last and not isComment then
            local before = source:sub(math.max(1, at - 20), at - 1)
            visit(source:sub(first, last - 1), before, source:sub(after, after + 20))
        end
        at = source:find("[-\"'[]", after)
    end
end

---Calls `visit` with whatever in a text could be a name: words, quotations and lines' ends.
---@param text string
---@param visit fun(name: string)
local function eachName(text, visit)
    local seen = {}
    for _, pattern in ipairs({ "[%a\x80-\xFF_*{][^%s\"',;<>=]+", "[^%s\"',;<>=]*[/\\][^%s\"',;<>=]+",
        '"([^"\r\n]+)"', "[^%s]+[ \t]+([^\r\n]+%.%a+)" }) do
        for name in text:gmatch(pattern) do
            if not seen[name] then
                seen[name] = true
                visit(name)
            end
        end
    end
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
return function(own, sources, starts)
    local has, queue = contents.byName(own), table.move(own, 1, #own, 1, {})
    local listings, words, openFolders, ownFolders = {}, {}, {}, {}
    for name in pairs(has) do
        for last in name:gmatch("()/") do
            ownFolders[name:sub(1, last)] = true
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
        return table.unpack(listings[folder])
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

    -- In a folder that the game has too, such as maps/, it most likely means its own files. Of the
    -- others there, it gets those that it has a word for.
    local function takeFolder(folder, last)
        for _, item in ipairs(select(2, list(folder))[last] or {}) do
            if not item.source and ownFolders[item.path .. "/"] then
                openFolders[item.path .. "/"] = true
            elseif not item.source then
                take(item)
            end
        end
    end

    local function takeStarting(folder, start)
        for _, item in ipairs((list(folder))) do
            if item.lower:sub(1, #start) == start then take(item) end
        end
    end

    -- A loader looks beside the file and above it, and tries the last parts of a name too.
    local function takeNamed(owner, name)
        name = name:gsub("\\", "/"):gsub("^%*", "star_"):gsub("%%20", " ")
        words[name:lower():match("^/*([^/]*)")] = true
        for last in ("/" .. owner):gmatch("()/") do
            local folder = owner:sub(1, last - 1)
            follow(folder .. "textures/" .. name, takeFile)
            for first in ("/" .. name):gmatch("()/") do
                follow(folder .. name:sub(first), takeFile)
            end
        end
    end

    local function takeByString(text, before, after)
        local start = text:match("^[^%%]*")
        local isOpen = start ~= text or after:find("^%s*%.%.")
        local isRequired = before:find("require[%s(,]*$")
        words[text:lower():match("^/*([^/]*)")] = true
        follow(text, takeFile)
        if text:find("%.lua$") then -- engine.event.switch looks there too
            follow("scripts/" .. text, takeFile)
        end
        local isPath = start:find("/") and not start:find("/$")
        follow(start, (isPath or isOpen and not start:find("[/.]$")) and takeStarting or takeFolder)
        if isRequired or start:find("^[%w_-]+%.[%w_.-]*$") then
            for _, pattern in ipairs(MODULE_PATHS) do
                local path = pattern:format((start:gsub("%.", "/")))
                if isOpen or start:find("%.$") then
                    follow(path:gsub("/init%.lua$", ""):gsub("%.lua$", ""),
                        start:find("%.$") and takeFolder or takeStarting)
                else
                    follow(path, takeFile)
                end
            end
        end
    end

    local function search(entry)
        local head = entry.text or contents.read(entry.path, 1024)
        local size = head:find("^glTF") and #head >= 20 and string.unpack("<I4", head, 13)
        if not size and head:sub(1, 1024):find("\0") then
            return
        end
        local text = entry.text or contents.read(entry.path, size and size + 20 or nil)
        local function visit(name)
            if #name <= LONGEST_NAME then takeNamed(entry.name, name) end
        end
        if not entry.name:lower():find("%.lua$") then
            return eachName(size and text:sub(21, size + 20) or text, visit)
        end
        eachString(text, function(string, before, after)
            takeByString(string, before, after)
            if string:find("\n") then eachName(string, visit) end -- a map may be written out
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
end
