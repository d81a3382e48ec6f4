-- What --pack and --export take from a game: its files, the baked light of its levels, and its
-- identity.

local host = ...
---@cast host engine.ExportHost
local filesystem = engine.filesystem
local contents = {
    MANIFEST = "scripts/export/manifest.json",
    WEB_BUNDLE = "game.zip",
    WRAPPER_MARK = ".exported", -- in a zip of an exported program: the game's identity
}

---@param message string
---@return any never
function contents.refuse(message)
    error("engine: " .. message, 0)
end

---@param path string A real file.
---@param count? integer The default is all.
---@return string
function contents.read(path, count)
    local file <close>, failure = io.open(path, "rb")
    return (file or contents.refuse(tostring(failure))):read(count or "a") or ""
end

---What --export wrote into a program or a zip. Nothing for any other file.
---@param path string
---@return engine.ExportManifest?
function contents.readManifest(path)
    local text = host.readBundle(path, contents.MANIFEST)
    local parsed, manifest = pcall(engine.json.decode, text)
    local isWhole = parsed and type(manifest) == "table" and type(manifest.identity) == "table"
    return isWhole and manifest or nil
end

---@param path string A real file.
---@return boolean isExport Whether it is an exported program, a zip of one, or a page's bundle.
function contents.isExport(path)
    local start = contents.read(path, 2)
    if start == "PK" and host.readBundle(path, contents.WRAPPER_MARK) then
        return true
    end
    local mayHoldBundle = start == "PK" or start == "MZ" or start == "\x7fE"
    return mayHoldBundle and contents.readManifest(path) ~= nil
end

---The files of a page that was exported to a real folder, as far as they are unchanged.
---@param folder string
---@return table<string, true>
function contents.findPage(folder)
    local files, manifest = {}, contents.readManifest(folder .. "/" .. contents.WEB_BUNDLE)
    for name, checksum in pairs(manifest and manifest.beside or {}) do
        local path = folder .. "/" .. name
        local isThere = not name:find("[/\\]") and filesystem.getInfo(path, "file")
        files[name] = isThere and host.checksum(contents.read(path)) == checksum or nil
    end
    return files
end

---The names in a real folder, but for hidden ones, private folders and an exported page.
---@param folder string
---@return table<string, "file"|"directory">
function contents.listFolder(folder)
    local kinds, page = {}, contents.findPage(folder)
    for _, item in ipairs(filesystem.getDirectoryItems(folder)) do
        local path = folder:gsub("/$", "") .. "/" .. item
        local info = not item:find("^%.") and not page[item] and filesystem.getInfo(path)
        if info and info.type ~= "other" and not host.isPrivate(path) then
            kinds[item] = info.type
        end
    end
    return kinds
end

---@param root string
---@param name string
---@return engine.ZipEntry? entry Nothing for an exported game.
function contents.entryOf(root, name)
    local path = root .. "/" .. name
    if name:find("\\", 1, true) or not utf8.len(name) then
        contents.refuse(path .. ": a name in a zip must be UTF-8, with no '\\'")
    end
    return not contents.isExport(path) and { name = name, path = path } or nil
end

---@param root string A game's real folder.
---@param output? string A real folder to leave out.
---@return engine.ZipEntry[]
function contents.ofFolder(root, output)
    local entries = {}
    local function add(folder)
        for item, kind in pairs(contents.listFolder(root .. "/" .. folder)) do
            if kind == "file" then
                entries[#entries + 1] = contents.entryOf(root, folder .. item)
            elseif root .. "/" .. folder .. item ~= output then
                add(folder .. item .. "/")
            end
        end
    end
    add("")
    return entries
end

---The files of the zip that is mounted on top.
---@return engine.ZipEntry[]
function contents.ofZip()
    local entries = {}
    local function add(folder)
        for _, item in ipairs(filesystem.getDirectoryItems(folder)) do
            local name, isHidden = folder .. item, item:find("^%.") or item == "__MACOSX"
            if not isHidden and filesystem.getInfo(name, "directory") then
                add(name .. "/")
            elseif not isHidden then
                local text = host.readLayer(1, name)
                entries[#entries + 1] = text and { name = name, text = text }
            end
        end
    end
    add("")
    return entries
end

-- Baking needs the stock libraries. No code of the game's may run here.
table.insert(package.searchers, 2, function(name)
    local path = "scripts/" .. name:gsub("%.", "/") .. ".lua"
    local source = host.readLayer(#host.getLayers(), path)
    return source and assert(load(source, "@" .. path))
end)

---@param path string
---@return string? bytes Nothing, for a map of walls or a model with no lights.
---@return string? name
local function bakeLevel(path)
    local world <close> = engine.world.load(path)
    return world:encodeLight()
end

---@param entries engine.ZipEntry[]
---@return table<string, engine.ZipEntry>
function contents.byName(entries)
    local named = {}
    for _, entry in ipairs(entries) do
        named[entry.name] = entry
    end
    return named
end

---@param entries engine.ZipEntry[]
---@return engine.ZipEntry[]
function contents.sort(entries)
    table.sort(entries, function(a, b) return a.name < b.name end)
    return entries
end

---The game must be mounted, as when it is played, so that its levels find the stock textures too.
---@param entries engine.ZipEntry[] The game's files.
---@param levels engine.ZipEntry[] The files to look for levels among.
function contents.addBakedLight(entries, levels)
    local has = contents.byName(entries)
    for index = 1, #contents.sort(levels) do
        local extension = levels[index].name:lower():match("%.(%a+)$")
        if extension == "map" or extension == "gltf" or extension == "glb" then
            local baked, bytes, name = pcall(bakeLevel, levels[index].name)
            if not baked and extension == "map" then -- a model need not be fit for a level
                warn(tostring(bytes), ", so the zip has no light for ", levels[index].name)
            elseif name and not has[name] then
                has[name] = { name = name, text = bytes }
                entries[#entries + 1] = has[name]
            end
        end
    end
end

---Keeps a new identity, so that what is made of the game next has the same saves wherever it lies.
---@param path string
---@param text string
function contents.settleIdentity(path, text)
    local folder, name = path:match("^(.*/)(.*)$")
    local written, failure = pcall(host.writeFiles, folder .. ".", { { name = name, text = text } })
    if written then
        print(("Wrote %s, which names its save folder."):format(path))
    else
        warn(tostring(failure):match("^engine: (.*)"), ", so only the zip has it")
    end
end

return contents
