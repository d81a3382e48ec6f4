-- Picks the script for what the user named, and lays out the files that it reads.

---@type engine.Host
local host = ...
local filesystem = engine.filesystem

local LAUNCHER = "scripts/launcher.lua"
local VIEWER = "scripts/viewer.lua"
local OPENERS = {
    off = VIEWER,
    obj = VIEWER,
    wad = "scripts/explore.lua",
    udmf = "scripts/explore.lua",
    grid = "scripts/walk.lua",
}
local MAP_EXTENSIONS = { txt = true, map = true, [""] = true }
local STOCK_GAME = "demos" -- the name of the stock scripts' save folder

---@class engine.Request
---@field target? string A script, game, model or map; nil for the launcher.
---@field args string[]
---@field game? string The game whose files hold the target; "" for the stock ones.
---@field fromLauncher? boolean

---@class engine.Launch
---@field script string Its path among the game's files.
---@field title string
---@field failure? string Why the target cannot be run.
---@field fromLauncher? boolean
---@field name string What messages call it.
---@field args string[]
---@field game? string The real path of the game's folder or zip.
local launch = {}
local stockRoot = host.getLayers()[1].root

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
        for _, path in ipairs(host.operands) do
            host.grant(path, true)
        end
        return { target = host.operands[1], args = { table.unpack(host.operands, 2) } }
    end
    local fromLauncher, target, game, isReal, at = string.unpack("BssB", host.handover)
    local request = { fromLauncher = fromLauncher == 1, args = {} }
    request.target = target ~= "" and target or nil
    request.game = isReal == 0 and game or nil
    while at <= #host.handover do
        request.args[#request.args + 1], at = string.unpack("s", host.handover, at)
    end
    host.endGrants()
    if request.target and isReal == 1 then
        host.grant(target, false)
    end
    return request
end

---A grid has a line that says `map`; any other text is taken for a wall map.
---@param path string
---@return string?
local function openerOfFile(path)
    local extension = extensionOf(path)
    if not MAP_EXTENSIONS[extension] then
        return OPENERS[extension]
    end
    local text = "\n" .. (filesystem.read(path) or ""):gsub("^\u{FEFF}", "") .. "\n"
    local isGrid = text:find("[\r\n][ \t]*[Mm][Aa][Pp][ \t]*[\r\n]")
    return isGrid and OPENERS.grid or "scripts/dog3d.lua"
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
    launch.game = root
    host.mount(root, "game")
end

---@param path string
---@param real string
local function openScript(path, real)
    local folder, name = real:match("^(.*)/(.*)$")
    local parent = folder:match("^(.*)/scripts$")
    mountGame((parent or folder):gsub("^$", "/") --[[@as string]])
    launch.script, launch.name = parent and "scripts/" .. name or name, path
end

---@param path string
---@param real string
local function openGame(path, real)
    mountGame(real)
    launch.script = findMain("") or refuse(path .. ": it holds no main.lua, and no models")
    launch.name = launch.script
end

---The stock script that shows a model or a map, which becomes its first argument.
---@param path string
---@param isFolder boolean
---@return string
local function scriptFor(path, isFolder)
    local script = isFolder and holdsModels(path) and VIEWER or not isFolder and openerOfFile(path)
    table.insert(launch.args, 1, path)
    return script or refuse(path .. ": not a script, a game, a model or a map")
end

---@param path string
---@param real string
---@param isFolder boolean
local function openReal(path, real, isFolder)
    if isFolder and not findMain(path .. "/") and holdsModels(path) then
        launch.script = scriptFor(path, true)
    elseif isFolder or extensionOf(path) == "zip" then
        openGame(path, real)
    elseif extensionOf(path) == "lua" then
        openScript(path, real)
    else
        launch.script = scriptFor(path, false)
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
    return not launch.game or launch.game == stockRoot
end

---@return string
local function saveFolderName()
    if isStockGame() then
        return STOCK_GAME
    end
    return (launch.game:match("[^/]*$"):gsub("%.[Zz][Ii][Pp]$", ""):gsub("^%.+", ""))
end

---@param request engine.Request
local function open(request)
    local target = request.target or LAUNCHER
    local real, isFolder
    if request.target and not request.game then
        real, isFolder = host.resolve(target)
    end
    if real then
        openReal(target, real, isFolder == true)
    elseif (request.game or "") ~= "" then
        mountGame(request.game)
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
local opened, failure = pcall(open, request)
if not opened and host.handover == "" then
    error(failure, 0)
elseif not opened then -- a window is up, and can show this
    launch.script, launch.failure = "main.lua", failure
end
launch.name = launch.name or launch.script

-- The stock launcher lists the current folder. A mod, whose script would see that too, prevents it.
local isLauncher = launch.script == LAUNCHER and isStockGame()
if isLauncher and not host.mods[1] then
    host.grant(".", false)
end
host.selectSaves(saveFolderName())

---What the next boot needs in order to run `path`, which this script can read.
---@param path string "" for the launcher
---@param args string[]
---@return string
function launch.handOver(path, args)
    local returns = path ~= "" and (isLauncher or request.fromLauncher) and 1 or 0
    local isReal = (path == "" or host.isGranted(path)) and 1 or 0
    local parts = { string.pack("BssB", returns, path, launch.game or "", isReal) }
    for _, argument in ipairs(args) do
        parts[#parts + 1] = string.pack("s", argument)
    end
    return table.concat(parts)
end

local stem = launch.script:match("([^/]*)%.%a+$")
launch.title = stem == "main" and saveFolderName() or stem
launch.fromLauncher = request.fromLauncher
return launch
