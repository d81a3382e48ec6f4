-- engine --new FOLDER: a copy of template.lua, an identity, settings that give editors the API, and
-- what TrenchBroom needs to make levels for the game.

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

-- An editor can give a brush only a texture that it has a picture of.
local TOOL_SIDE = 32
local TOOL_TEXTURES = {
    { "clip", 0.8, 0.2, 0.6 }, { "skip", 0.9, 0.8, 0.2 }, { "trigger", 0.9, 0.5, 0.1 },
    { "origin", 0.2, 0.8, 0.3 }, { "sky", 0.4, 0.6, 0.9 }, { "star_water", 0.1, 0.3, 0.6 },
}

local isAbsolute = host.new:find("^/") or host.new:find("^%a:/")
local folder = isAbsolute and host.new or host.resolve(".") .. "/" .. host.new
local stock = host.getLayers()[1].root:gsub('[\\"]', "\\%0")
local title = folder:gsub("[/.]+$", "")
local function stockFile(name)
    return assert(host.readLayer(1, "scripts/lib/host/making/" .. name))
end
local files = {
    { "main.lua", stockFile("template.lua") },
    { ".luarc.json", SETTINGS:format(stock) },
    { identity.FILE, identity.encode(identity.new(title)) },
    {
        "trenchbroom/GameConfig.cfg",
        stockFile("trenchbroom/GameConfig.cfg"):format(engine.json.encode(title:match("[^/]*$"))),
    },
    { "trenchbroom/entities.fgd", stockFile("trenchbroom/entities.fgd") },
}
for _, tool in ipairs(TOOL_TEXTURES) do
    local image <close> = engine.graphics.newImage(TOOL_SIDE, TOOL_SIDE)
    image:mapPixel(function(x, y)
        local shade = (x + y) % 16 < 8 and 1 or 0.7
        return tool[2] * shade, tool[3] * shade, tool[4] * shade, 1
    end)
    table.insert(files, { "textures/tools/" .. tool[1] .. ".png", image:encode("png") })
end

for _, file in ipairs(files) do
    if host.resolve(folder .. "/" .. file[1]) then
        error(("engine: %s/%s exists, so nothing was written"):format(host.new, file[1]), 0)
    end
end
for _, file in ipairs(files) do
    local written, failure = filesystem.write(folder .. "/" .. file[1], file[2])
    if not written then
        error("engine: " .. failure, 0)
    end
end
print(("Wrote %s/main.lua. Run `engine %s`, and edit it while it runs."):format(host.new, host.new))
