-- engine --new FOLDER: a copy of template.lua, an identity, and settings that give editors the API.

local host, identity = ...
---@cast host engine.Host
local filesystem = engine.filesystem

local SETTINGS = [[
{
    "runtime.version": "Lua 5.4",
    "workspace.library": ["%s/scripts"],
    "diagnostics.disable": ["duplicate-set-field"],
    "workspace.checkThirdParty": false
}
]]

local folder = host.new:find("^/") and host.new or host.resolve(".") .. "/" .. host.new
local stock = host.getLayers()[1].root:gsub('[\\"]', "\\%0")
local files = {
    ["main.lua"] = assert(host.readLayer(1, "scripts/lib/host/template.lua")),
    [".luarc.json"] = SETTINGS:format(stock),
    [identity.FILE] = identity.encode(identity.new((folder:gsub("[/.]+$", "")))),
}

for _, name in ipairs({ "main.lua", ".luarc.json", identity.FILE }) do
    if host.resolve(folder .. "/" .. name) then
        error(("engine: %s/%s exists, so nothing was written"):format(host.new, name), 0)
    end
end
for name, text in pairs(files) do
    local written, failure = filesystem.write(folder .. "/" .. name, text)
    if not written then
        error("engine: " .. failure, 0)
    end
end
print(("Wrote %s/main.lua. Run `engine %s`, and edit it while it runs."):format(host.new, host.new))
