-- Picks the script for what the user named, and lays out the files that it reads.

local host, identity = ...
---@cast host engine.Host
local filesystem = engine.filesystem

local LAUNCHER = "scripts/launcher.lua"
local VIEWER = "scripts/viewer.lua"
local MANIFEST = "scripts/export/manifest.json"
local OPENERS = {
    wad = "scripts/explore.lua",
    udmf = "scripts/explore.lua",
    bsp = "scripts/explore.lua",
    pk3 = "scripts/explore.lua",
    grid = "scripts/walk.lua",
    tmx = "scripts/walk.lua",
    tmj = "scripts/walk.lua",
    json = "scripts/walk.lua",
    txt = "scripts/dog3d.lua", -- unless it proves to be a grid
}
local MODEL_EXTENSIONS = engine.mesh.getExtensions()
for _, extension in ipairs(MODEL_EXTENSIONS) do
    OPENERS[extension] = VIEWER
end
local MAP_EXTENSIONS = { txt = true, map = true, [""] = true }
local STOCK_GAME = "demos" -- the name of the stock scripts' save folder
local HANDOVER = "BssBss" -- what starts one, before the arguments

---@class engine.Request
---@field target? string A script, game, model or map; nil for the launcher.
---@field args string[]
---@field game? string The game whose files hold the target; "" for the stock ones.
---@field fromLauncher? boolean
---@field identity? engine.Identity That of the game which switched to one of its own scripts.

---@class engine.Launch
---@field script string Its path among the game's files.
---@field title string
---@field failure? string Why the target cannot be run.
---@field fromLauncher? boolean
---@field name string What messages call it.
---@field args string[]
---@field game? string The real path of the game's folder or zip.
---@field isNamedAlone? boolean No layer shows the script, which is read by its `name`.
---@field absence? string Why the files beside the script are not found.
---@field identity engine.Identity
---@field openers table<string, string> The stock script for each extension.
local launch = { openers = OPENERS }
local saves = { name = STOCK_GAME, former = {} } ---@type engine.Identity
local title = STOCK_GAME
local stockRoot = host.getLayers()[1].root
---@type engine.ExportManifest?
local exported = host.isExported and engine.json.decode(assert(host.readLayer(1, MANIFEST))) or nil

---@param message string
---@return any never
local function refuse(message)
    error("engine: " .. message, 0)
end

---@param path string
---@return string
local function extensionOf(path)
    return (path:match("%.([^./]*)$") or ""):lower()
end

---@return engine.Request
local function readRequest()
    if host.handover == "" then
        local args = { table.unpack(host.operands, exported and 1 or 2) }
        for _, argument in ipairs(args) do
            host.grant(argument, true)
        end
        return { target = not exported and host.operands[1] or nil, args = args }
    end
    local fromLauncher, target, game, isReal, name, origin, at =
        string.unpack(HANDOVER, host.handover)
    local request = { fromLauncher = fromLauncher == 1, args = {} }
    request.target = target ~= "" and target or nil
    request.game = isReal == 0 and game or nil
    if isReal == 0 then
        request.identity = { name = name, origin = origin ~= "" and origin or nil, former = {} }
    end
    while at <= #host.handover do
        request.args[#request.args + 1], at = string.unpack("s", host.handover, at)
    end
    host.endGrants()
    return request
end

---A Quake map starts with a brace, and a grid has a line that says `map`. Any other text is taken
---for a wall map.
---@param path string
---@return string?
local function openerOfFile(path)
    local extension = extensionOf(path)
    if not MAP_EXTENSIONS[extension] then
        return OPENERS[extension]
    end
    local text = "\n" .. (filesystem.read(path) or ""):gsub("^\u{FEFF}", "") .. "\n"
    if extension == "map" and text:sub(1, 1 << 16):gsub("//[^\r\n]*", ""):find("^%s*{") then
        return OPENERS.bsp
    end
    local isGrid = text:find("[\r\n][ \t]*[Mm][Aa][Pp][ \t]*[\r\n]")
    return isGrid and OPENERS.grid or OPENERS.txt
end

---@param folder string
---@return boolean
local function holdsModels(folder)
    for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
        if OPENERS[extensionOf(name)] == VIEWER or holdsModels(folder .. "/" .. name) then
            return true
        end
    end
    return false
end

---A folder that is laid out as a PK3 has WADs in its maps folder.
---@param folder string
---@return boolean
local function holdsDoomLevels(folder)
    for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
        local maps = name:lower() == "maps" and filesystem.getDirectoryItems(folder .. "/" .. name)
        for _, map in ipairs(maps or {}) do
            if extensionOf(map) == "wad" then return true end
        end
    end
    return false
end

---@param text? string
---@return boolean
local function isTiledExport(text)
    local head = (text or ""):sub(1, 200):gsub("^\u{FEFF}", "")
    return head:find('^%s*return%s*{%s*version = "[^"]*",%s*luaversion = ') ~= nil
end

---@param folder string "" or a path with a slash at its end
---@return string?
local function findMain(folder)
    for _, path in ipairs({ "main.lua", "scripts/main.lua" }) do
        if filesystem.getInfo(folder .. path, "file") then
            return folder .. path
        end
    end
end

---@param root string
local function mountGame(root)
    launch.game, title = root, identity.titleOf(root)
    if exported and root == stockRoot then
        host.mountBundle()
    else
        host.mount(root, "game")
    end
end

---@param path string
local function grantTarget(path)
    host.grant(path, host.handover == "")
end

---The identity of the game that has just been mounted.
---@return engine.Identity
local function identityOfGame()
    local text = host.readLayer(1, identity.FILE)
    return text and identity.decode(text, launch.game) or identity.fromPlace(launch.game)
end

---A script's game is its folder, or the one above a folder named scripts, but never a private one.
---@param path string
---@param real string
local function openScript(path, real)
    local folder, name = real:match("^(.*)/(.*)$")
    local parent = folder:match("^(.*)/scripts$")
    local outermost = (parent or folder):gsub("^$", "/")
    parent = not host.isPrivate(outermost) and parent or nil
    local root = (parent or folder):gsub("^$", "/")
    launch.script, launch.name = parent and "scripts/" .. name or name, path
    if host.isPrivate(root) then
        launch.absence = ("a script that lies in %s reads nothing beside it: %s"):format(
            root, "give it a folder of its own")
        host.explainAbsence(launch.absence)
    else
        mountGame(root)
    end
    launch.isNamedAlone = launch.absence ~= nil or name:find("^%.") ~= nil
    if launch.isNamedAlone then
        grantTarget(path)
    end
    if root ~= stockRoot then
        local isMain = launch.game and name == "main.lua"
        saves = isMain and identityOfGame() or identity.fromPlace(root, real)
        saves.former[1] = saves.former[1] and identity.titleOf(outermost)
    end
end

---@param path string
---@param real string
local function openGame(path, real)
    mountGame(real)
    launch.script = findMain("") or refuse(path .. ": it holds no main.lua, and no models")
    launch.name, saves = launch.script, identityOfGame()
end

---The stock script that shows a model or a map, which becomes its first argument.
---@param path string
---@param isFolder boolean
---@return string
local function scriptFor(path, isFolder)
    local script = isFolder and holdsDoomLevels(path) and OPENERS.wad
        or isFolder and holdsModels(path) and VIEWER or not isFolder and openerOfFile(path)
    table.insert(launch.args, 1, path)
    local fault = isFolder and "it holds no main.lua, and no models"
    return script or refuse(("%s: %s (a model's name ends in .%s)"):format(path,
        fault or "not a script, a game, a model or a map", table.concat(MODEL_EXTENSIONS, ", .")))
end

---@param path string
---@param real string
---@param isFolder boolean
local function openReal(path, real, isFolder)
    local main = isFolder and (host.resolve(real .. "/main.lua") and "/main.lua"
        or host.resolve(real .. "/scripts/main.lua") and "/scripts/main.lua")
    if main and host.isPrivate(real) then
        openScript(path .. main, real .. main)
    elseif main or not isFolder and extensionOf(path) == "zip" then
        openGame(path, real)
    elseif not isFolder and extensionOf(path) == "lua" then
        openScript(path, real)
        if isTiledExport(filesystem.read(launch.isNamedAlone and path or launch.script)) then
            grantTarget(path)
            table.insert(launch.args, 1, path)
            launch.script, launch.name, launch.isNamedAlone = OPENERS.tmx, nil, nil
        end
    else
        grantTarget(path)
        launch.script = scriptFor(path, isFolder)
    end
end

---Opens what is among the game's files or the stock ones.
---@param path string
local function openKnown(path)
    for _, known in ipairs({ path, "scripts/" .. path .. ".lua", "scripts/" .. path }) do
        local info = filesystem.getInfo(known)
        if info and extensionOf(known) == "lua" then
            launch.script = known
            return
        elseif info then
            launch.script = findMain(known .. "/") or scriptFor(known, info.type == "directory")
            return
        end
    end
    local stock = {}
    for _, name in ipairs(filesystem.getDirectoryItems("scripts")) do
        stock[name] = true
    end
    local near = host.suggest(path:match("[^/]*$"), stock)
    refuse(path .. ": no such file" .. (near and " (did you mean scripts/" .. near .. "?)" or ""))
end

---A mod that is not where the path says is looked for among the stock ones.
---@param path string
---@return string
local function findMod(path)
    local stock = stockRoot .. "/scripts/mods/" .. path:gsub("^scripts/mods/", "")
    return not host.resolve(path) and host.resolve(stock) or path
end

---@return boolean
local function isStockGame()
    local isStock = launch.game == stockRoot and (not exported or exported.isStock)
    return not launch.isNamedAlone and (not launch.game or isStock)
end

---@param request engine.Request
local function open(request)
    local target = request.target or exported and exported.script or LAUNCHER
    local real, isFolder
    if request.target and not request.game then
        real, isFolder = host.resolve(target)
    end
    if real then
        openReal(target, real, isFolder == true)
    elseif (request.game or "") ~= "" then
        mountGame(request.game)
    elseif exported then
        mountGame(stockRoot)
        saves = exported.identity
    end
    for _, mod in ipairs(host.mods) do
        host.mount(findMod(mod), "mod")
    end
    if not real then
        openKnown(target)
    end
end

local request = readRequest()
launch.args = request.args
host.followLinks(true) -- a folder may hold nothing but links to models
local opened, failure = pcall(open, request)
if not opened and host.handover == "" then
    error(failure, 0)
elseif not opened then -- a window is up, and can show this
    launch.script, launch.failure = "main.lua", failure
end
launch.name = launch.name or launch.script
launch.identity = saves
local stem = launch.script:match("([^/]*)%.%a+$")
launch.title = stem == "main" and launch.game and title or stem
if exported and launch.game == stockRoot and not exported.isStock then
    launch.title = exported.title
end
if host.export then
    return launch
end

-- The stock launcher lists the current folder. A mod, whose script would see that too, prevents it.
local isLauncher = launch.script == LAUNCHER and isStockGame()
if isLauncher and not host.mods[1] and not exported then
    host.grant(".", false)
end

-- Data sets are often made of links. The stock viewer follows them, and looks at what an earlier
-- run has written, in order to go on from there. No other script may do either.
local isViewer = launch.script == VIEWER and isStockGame() and not host.mods[1]
host.followLinks(isViewer)
local output = filesystem.getOutput()
if isViewer and output then
    host.grant(output, false)
end

saves = request.identity or saves
local unselected = identity.select(saves)
if unselected then
    refuse((launch.game and launch.game .. "/" .. identity.FILE .. ": " or "") .. unselected)
end

local current = saves

function filesystem.getIdentity()
    return current.name
end

function filesystem.setIdentity(name)
    if type(name) ~= "string" then
        error("an identity is a string", 2)
    end
    local chosen = name == saves.name and saves or { name = name, former = {} }
    local fault = identity.select(chosen)
    if fault then
        error(fault, 2)
    end
    current = chosen
end

---What the next boot needs in order to run `path`, which this script can read.
---@param path string "" for the launcher
---@param args string[]
---@return string
function launch.handOver(path, args)
    local returns = path ~= "" and (isLauncher or request.fromLauncher) and 1 or 0
    local isReal = (path == "" or host.isGranted(path)) and 1 or 0
    local parts = {
        HANDOVER:pack(returns, path, launch.game or "", isReal, current.name, current.origin or ""),
    }
    for _, argument in ipairs(args) do
        parts[#parts + 1] = string.pack("s", argument)
    end
    return table.concat(parts)
end

launch.fromLauncher = request.fromLauncher
return launch
