-- engine --pack FOLDER: a zip of the folder, without hidden files and with the baked light of its
-- levels. Equal files give an equal zip.

local host, identity, loadPart = ...
---@cast host engine.ExportHost
local contents = loadPart("making/contents")(host)
local refuse = contents.refuse

local root, isFolder = host.resolve(host.pack)
if not root or not isFolder then
    return refuse(host.pack .. ": no such folder")
end
local destination = engine.filesystem.getOutput() or root .. ".zip"
if host.resolve(destination) then
    refuse(destination .. " exists, so nothing was written")
end
local entries = contents.ofFolder(root)
local has = contents.byName(entries)
local isGame = has["main.lua"] or has["scripts/main.lua"]
if not isGame and not has["mod.lua"] then
    refuse(host.pack .. ": a game needs a main.lua, and a mod a mod.lua")
end

host.mount(root, "game")
contents.addBakedLight(entries, entries)
-- It keeps the saves that the game has now.
local newIdentity = isGame and not has[identity.FILE] and identity.encode(identity.fromPlace(root))
if newIdentity then
    table.insert(entries, { name = identity.FILE, text = newIdentity })
end
local folder, name = destination:match("^(.-)([^/]*)$")
host.writeFiles(folder .. ".", { { name = name, entries = contents.sort(entries) } })
if newIdentity then
    contents.settleIdentity(root .. "/" .. identity.FILE, newIdentity)
end
print(("Wrote %s, with %d file%s."):format(destination, #entries, #entries == 1 and "" or "s"))
