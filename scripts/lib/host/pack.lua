-- engine --pack FOLDER: a zip of the folder, without hidden files and with the baked light of its
-- levels. Equal files give an equal zip.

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

-- Baking needs the stock libraries. No code of the game's may run here.
local function findStockModule(name)
    local path = "scripts/" .. name:gsub("%.", "/") .. ".lua"
    local source = host.readLayer(#host.getLayers(), path)
    return source and assert(load(source, "@" .. path))
end

---@param path string
---@return string? bytes Nothing, for a map of walls or a model with no lights.
---@return string? name
local function bakeLevel(path)
    local world <close> = engine.world.load(path)
    return world:encodeLight()
end

---@param entries engine.ZipEntry[]
---@param has table<string, boolean>
local function addBakedLight(entries, has)
    table.insert(package.searchers, findStockModule)
    for index = 1, #entries do
        local extension = entries[index].name:lower():match("%.(%a+)$")
        if extension == "map" or extension == "gltf" or extension == "glb" then
            local baked, bytes, name = pcall(bakeLevel, entries[index].name)
            if not baked and extension == "map" then -- a model need not be fit for a level
                warn(tostring(bytes), ", so the zip has no light for ", entries[index].name)
            elseif name and not has[name] then
                has[name] = true
                entries[#entries + 1] = { name = name, text = bytes }
            end
        end
    end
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

-- As when it is played, so that its levels find the stock textures too.
host.mount(root, "game")
addBakedLight(entries, has)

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
