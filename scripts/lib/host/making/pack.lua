-- engine --pack FOLDER: a zip of the folder, without hidden files and with the baked light of its
-- levels. Equal files give an equal zip.

local host, identity, loadPart = ...
---@cast host engine.ExportHost
local contents = loadPart("making/contents")(host, identity)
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
local lacksIdentity = isGame and not has[identity.FILE]
if lacksIdentity then
    table.insert(entries, contents.makeIdentity(root))
end
local folder, name = destination:match("^(.-)([^/]*)$")
host.writeFiles(folder .. ".", { { name = name, entries = contents.sort(entries) } })
if lacksIdentity then
    contents.settleIdentity(root)
end
print(("Wrote %s, with %d file%s."):format(destination, #entries, #entries == 1 and "" or "s"))
