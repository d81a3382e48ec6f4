-- engine --export SYSTEM GAME --out FOLDER: a runtime and a bundle. The bundle is a zip of the stock
-- files that the game needs, with the game under game/ and the rest under scripts/export/.

local host, identity, loadPart = ...
---@cast host engine.ExportHost
local contents = loadPart("making/contents")(host, identity)
local icons = loadPart("making/icons")()
local filesystem, read, refuse = engine.filesystem, contents.read, contents.refuse

---@class engine.ExportManifest
---@field script string
---@field title string
---@field identity engine.Identity
---@field isStock boolean
---@field beside? table<string, integer> On the web, the other files and their checksums.

local PROGRAMS = { linux = "engine", arm64 = "engine", windows = "engine.exe", web = "index.html" }
-- From the stock folder: in a checkout, in what `make dist` packs, and where it is installed.
local RUNTIME_FOLDERS = { "build/runtimes", "runtimes", "../../lib/engine-runtimes" }
local NOTICES, ICON, STOCK_ICON = "NOTICES.txt", "icon.png", "scripts/lib/host/icon.png"
local LARGEST_PAGE_ICON = 256
local DEVICES = " con prn aux nul com%d lpt%d "

local system, target, output = host.export, host.operands[1], assert(filesystem.getOutput())
local stockRoot = host.getLayers()[1].root

---@return string
local function findRuntime()
    for _, folder in ipairs(RUNTIME_FOLDERS) do
        local runtime = host.resolve(("%s/%s/%s"):format(stockRoot, folder, system))
        if runtime and host.resolve(runtime .. "/" .. PROGRAMS[system]) then
            return runtime
        end
    end
    return refuse(("there is no runtime for %s: `make %s` builds it, in the engine's source"):format(
        system, system))
end

local launch = loadPart("launch")(host, identity) ---@type engine.Launch
if launch.args[1] then
    refuse(target .. ": not a game's folder, zip or script")
end
local runtime = findRuntime()
local isStock = launch.game == stockRoot or not launch.game and not launch.isNamedAlone
local isWhole = not isStock and not launch.isNamedAlone and launch.script:find("%f[^/\0]main%.lua$")
local isFolder = launch.game and select(2, host.resolve(launch.game))

---@return engine.ZipEntry[] game
---@return engine.ZipEntry[] stock
local function gather()
    local realOutput = host.resolve(output)
    local stock = { root = stockRoot, isStock = true, taken = {} }
    local game, sources, starts = {}, { stock }, { launch.script }
    if isWhole then
        game = isFolder and contents.ofFolder(launch.game, realOutput) or contents.ofZip()
        if not contents.byName(game)[launch.script] then
            refuse(output .. " holds the game's own script: export to a folder of its own")
        end
    elseif launch.isNamedAlone then
        launch.script = "main.lua"
        game, starts = { { name = launch.script, path = host.resolve(launch.name) } }, {}
    elseif not isStock then
        table.insert(sources, 1, { root = launch.game, output = realOutput, taken = game })
        table.insert(starts, ICON)
    elseif launch.script == "scripts/launcher.lua" then
        starts = { "scripts/", "maps/", "models/" }
    end
    loadPart("making/needs")(contents)(game, sources, starts)

    -- All the libraries go, as the engine, its console and any mod may load them.
    local has = contents.byName(stock.taken)
    for _, entry in ipairs(contents.ofFolder(stockRoot .. "/scripts/lib", stockRoot .. "/scripts/lib/host/making")) do
        entry.name = "scripts/lib/" .. entry.name
        stock.taken[#stock.taken + 1] = not has[entry.name] and entry or nil
    end
    contents.addBakedLight(game, game)
    contents.addBakedLight(game, stock.taken)
    return game, stock.taken
end

---The title that the script gives its window, as far as can be seen without running it.
---@param entry engine.ZipEntry
---@return string?
local function findTitle(entry)
    local source = (entry.text or read(entry.path)):gsub("%f[^\n\0][ \t]*%-%-[^\n]*", "")
    local _, title = source:match("window%.setTitle%s*%(%s*([\"'])([^\\\n]-)%1%s*%)")
    return title ~= "" and title and utf8.len(title) and title or nil
end

---@param name string
---@return string name One that every system can hold.
local function fileName(name)
    name = name:gsub('[%c<>:"\\|?*]', "_"):gsub("^%.+", ""):gsub("[. ]+$", "")
    for device in DEVICES:gmatch("%S+") do
        name = name:lower():find("^" .. device .. "%f[.\0]") and "_" .. name or name
    end
    return name ~= "" and name or "game"
end

---@param text string
---@return string
local function escapeHtml(text)
    return (text:gsub("[&<>\"']", function(sign) return ("&#%d;"):format(sign:byte()) end))
end

local game, bundle = gather()
local own = contents.byName(game)
local loaded, icon = pcall(engine.graphics.newImage, own[ICON] and ICON or STOCK_ICON)
if not loaded then
    refuse(tostring(icon))
end
---@type engine.ExportManifest
local manifest = {
    script = launch.script,
    title = findTitle(own[launch.script] or contents.byName(bundle)[launch.script]
        or refuse(target .. ": no such game")) or launch.title,
    identity = { name = launch.identity.name, former = launch.identity.former },
    isStock = isStock,
}
for _, entry in ipairs(game) do
    table.insert(bundle, { name = "game/" .. entry.name, path = entry.path, text = entry.text })
end

---@return engine.ZipEntry[]
local function finishBundle()
    table.insert(bundle, { name = contents.MANIFEST, text = engine.json.encode(manifest) })
    return contents.sort(bundle)
end

---@param name string
---@param isOurs fun(path: string): any
local function checkReplaceable(name, isOurs)
    local path = output .. "/" .. name
    local real, isDirectory = host.resolve(path)
    if real and (isDirectory or not isOurs(real)) then
        refuse(path .. " is not as an export left it, so nothing was written")
    end
end

---@return string name
local function exportPage()
    local side = math.min(math.max(icon:getDimensions()), LARGEST_PAGE_ICON)
    local files = { { name = ICON, text = icons.scale(icon, side):encode() } }
    for _, entry in ipairs(contents.sort(contents.ofFolder(runtime))) do
        files[#files + 1] = entry.name ~= ICON and { name = entry.name, text = read(entry.path) } or nil
    end
    local named = contents.byName(files)
    local fields = {
        TITLE = escapeHtml(manifest.title),
        IDENTITY = escapeHtml(manifest.identity.name),
        BYTES = #(named["engine.wasm"] or refuse(runtime .. " has no engine.wasm")).text,
    }
    named[PROGRAMS.web].text = named[PROGRAMS.web].text:gsub("@(%u+)@", fields)

    checkReplaceable(contents.WEB_BUNDLE, contents.readManifest)
    local earlier = (contents.readManifest(output .. "/" .. contents.WEB_BUNDLE) or {}).beside or {}
    manifest.beside = {}
    for _, file in ipairs(files) do
        manifest.beside[file.name] = host.checksum(file.text)
        checkReplaceable(file.name, function(path)
            local text = read(path)
            return text == file.text or host.checksum(text) == earlier[file.name]
        end)
    end
    table.insert(files, { name = contents.WEB_BUNDLE, entries = finishBundle() })
    host.writeFiles(output, files)
    return PROGRAMS.web
end

---@return string name
local function exportProgram()
    local program, name = read(runtime .. "/" .. PROGRAMS[system]), fileName(launch.title)
    if system == "windows" then
        name = name .. ".exe"
        program = icons.paint(program, icon)
            or refuse(runtime .. "/engine.exe is damaged: `make windows` builds it again")
    end
    checkReplaceable(name, contents.readManifest)
    table.insert(bundle, { name = "scripts/export/" .. NOTICES, text = read(runtime .. "/" .. NOTICES) })
    host.writeFiles(output, { { name = name, text = program, entries = finishBundle() } })
    return name
end

local name = system == "web" and exportPage() or exportProgram()
if isWhole and isFolder and not own[identity.FILE] then
    contents.settleIdentity(launch.game)
end
print(("Wrote %s/%s."):format(output:gsub("/+$", ""), name))
