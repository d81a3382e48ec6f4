-- The first script. It settles what to run and which files that may read, completes the API, and
-- returns the handlers that the frame loop calls. Its parts, in host/, come from the stock folder
-- alone, before any game's code: they hold privileges that a game may not have.

---@type engine.Host
local host = ...

---@param name string
---@return function
local function loadPart(name)
    local path = "scripts/lib/host/" .. name .. ".lua"
    return assert(load(assert(host.readLayer(#host.getLayers(), path)), "@" .. path))
end

math.randomseed(host.seed)
loadPart("filesystem")()
local identity = loadPart("identity")(host)

if host.new or host.pack or host.export then
    local job = host.new and "new" or host.pack and "pack" or "export"
    loadPart("making/" .. job)(host, identity, loadPart)
    host.exit(0)
    return {}
elseif host.notices then
    io.write((assert(host.readLayer(1, "scripts/export/NOTICES.txt"))))
    host.exit(0)
    return {}
end

loadPart("date")()
if host.recording then
    loadPart("clock")(host)
end

local launch = loadPart("launch")(host, identity)
local code = loadPart("code")(host, launch)
local interface = loadPart("interface")(host, code)
loadPart("typos")(host)
return loadPart("handlers")(host, launch, code, interface)
