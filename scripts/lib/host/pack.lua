-- engine --pack FOLDER: a zip of the folder, without hidden files. Equal files give an equal zip.

local host, identity = ...
---@cast host engine.Host
local filesystem = engine.filesystem

---@param message string
local function refuse(message)
    error("engine: " .. message, 0)
end

---@param root string
---@param folder string "" or a path with a slash at its end
---@param entries engine.ZipEntry[]
---@return engine.ZipEntry[]
local function listFiles(root, folder, entries)
    for _, item in ipairs(filesystem.getDirectoryItems(root .. "/" .. folder)) do
        local name = folder .. item
        local info = not item:find("^%.") and filesystem.getInfo(root .. "/" .. name)
        if info and (item:find("\\", 1, true) or not utf8.len(item)) then
            refuse(("%s/%s: a name in a zip must be UTF-8, with no '\\'"):format(host.pack, name))
        elseif info and info.type == "directory" then
            listFiles(root, name .. "/", entries)
        elseif info and info.type == "file" then
            entries[#entries + 1] = { name = name, path = root .. "/" .. name }
        end
    end
    return entries
end

local root, isFolder = host.resolve(host.pack)
if not root or not isFolder then
    return refuse(host.pack .. ": no such folder")
end
local destination = filesystem.getOutput() or root .. ".zip"
if host.resolve(destination) then
    refuse(destination .. " exists, so nothing was written")
end
local entries, has = listFiles(root, "", {}), {}
for _, entry in ipairs(entries) do
    has[entry.name] = true
end
local isGame = has["main.lua"] or has["scripts/main.lua"]
if not isGame and not has["mod.lua"] then
    refuse(host.pack .. ": a game needs a main.lua, and a mod a mod.lua")
end

-- The folder gets the file too, so that the next zip has the same identity wherever it is made.
if isGame and not has[identity.FILE] then
    local text = identity.encode(identity.fromPlace(root))
    local written, failure = filesystem.write(root .. "/" .. identity.FILE, text)
    if written then
        print(("Wrote %s/%s, which names its save folder."):format(root, identity.FILE))
    else
        warn(tostring(failure), ", so only the zip has it")
    end
    entries[#entries + 1] = { name = identity.FILE, text = text }
end
table.sort(entries, function(a, b) return a.name < b.name end)
host.writeZip(destination, entries)
print(("Wrote %s, with %d file%s."):format(destination, #entries, #entries == 1 and "" or "s"))
