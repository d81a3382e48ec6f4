-- engine --export SYSTEM GAME --out FOLDER: a runtime and a bundle. The bundle is a zip of the
-- stock files that the game needs, with the game under game/ and more under scripts/export/.

local host, identity, loadPart = ...
---@cast host engine.ExportHost
local contents = loadPart("making/contents")(host)
local icons = loadPart("making/icons")()
local luaSource = loadPart("making/source")()
local read, refuse = contents.read, contents.refuse

---@class engine.ExportManifest
---@field script string
---@field title string
---@field identity engine.Identity
---@field isStock boolean
---@field beside? table<string, integer> On the web, the other files and their checksums.

local PROGRAMS = { linux = "engine", windows = "engine.exe", web = "index.html" }
-- From the stock folder: in a checkout, in what `make dist` packs, and where it is installed.
local RUNTIME_FOLDERS = { "build/runtimes", "runtimes", "../../lib/engine-runtimes" }
local NOTICES, ICON, STOCK_ICON = "NOTICES.txt", "icon.png", "scripts/lib/host/icon.png"
local LARGEST_PAGE_ICON = 256
local MP3_IN_WAVE = "\x55\0"
local DEVICES = " con prn aux nul com%d lpt%d "

local system, target = host.export, host.operands[1]
local output = assert(engine.filesystem.getOutput()):gsub("(.)/+$", "%1")
local stockRoot = host.getLayers()[1].root

---@return string
local function findRuntime()
    for _, folder in ipairs(RUNTIME_FOLDERS) do
        local runtime = host.resolve(("%s/%s/%s"):format(stockRoot, folder, system))
        if runtime and host.resolve(runtime .. "/" .. PROGRAMS[system]) then
            return runtime
        end
    end
    local message = "there is no runtime for %s: `make %s` builds it, in the engine's source"
    return refuse(message:format(system, system))
end

local launch = loadPart("launch")(host, identity) ---@type engine.Launch
if launch.args[1] then
    refuse(target .. ": not a game's folder, zip or script")
end
local runtime = findRuntime()
local isStock = launch.game == stockRoot or not launch.game and not launch.isNamedAlone
local isMain = launch.script == "main.lua" or launch.script == "scripts/main.lua"
local isWhole = isMain and not isStock and not launch.isNamedAlone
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
    local switches = loadPart("making/needs")(contents, luaSource.eachString)(game, sources, starts)

    -- Every library goes, as the engine, its console and any mod may load them.
    local has, libraries = contents.byName(stock.taken), stockRoot .. "/scripts/lib"
    local function add(name)
        if not has[name] then
            has[name] = { name = name, path = stockRoot .. "/" .. name }
            table.insert(stock.taken, has[name])
        end
    end
    for _, entry in ipairs(contents.ofFolder(libraries, libraries .. "/host/making")) do
        add("scripts/lib/" .. entry.name)
    end
    for _, script in pairs(switches and launch.openers or {}) do
        add(script)
    end
    for name, entry in pairs(has) do
        if name:find("^scripts/lib/.*%.lua$") then -- comments are a quarter of their download
            entry.text, entry.path = luaSource.withoutComments(read(entry.path)), nil
        end
    end
    contents.addBakedLight(game, game)
    contents.addBakedLight(game, stock.taken)
    return game, stock.taken
end

---The title that the script gives its window, as far as can be seen without running it.
---@param entry engine.ZipEntry
---@return string?
local function findTitle(entry)
    local source = luaSource.withoutComments(entry.text or read(entry.path))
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

---A folder keeps its identity in its game.id. A lone script, or a zip with no game.id, keeps it in
---a file beside it.
---@param game engine.ZipEntry[]
---@return function? settle Writes that file, if it is missing.
local function chooseIdentity(game)
    local place = isWhole and launch.game or assert(host.resolve(launch.name))
    if isWhole and contents.byName(game)[identity.FILE] then
        return nil
    end
    local path = isWhole and isFolder and place .. "/" .. identity.FILE or place .. ".id"
    local isKept = host.resolve(path)
    local text = isKept and read(path) or identity.encode(launch.identity)
    if isWhole then
        table.insert(game, { name = identity.FILE, text = text })
    end
    for index = #game, 1, -1 do -- a script's name brings the files that it is the stem of
        if game[index].path == path then table.remove(game, index) end
    end
    launch.identity = identity.decode(text, launch.game or place)
    return not isKept and function() contents.settleIdentity(path, text) end or nil
end

local game, bundle = gather()
local own = contents.byName(game)
local settleIdentity = not isStock and chooseIdentity(game)
local fault = host.findIdentityFault(launch.identity.name)
if fault then
    refuse(target .. ": " .. fault)
end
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
    if isDirectory then
        refuse(path .. " is a folder, so nothing was written: give --out another place")
    elseif real and not isOurs(real) then
        refuse(path .. " exists, and is not as an export left it, so nothing was written")
    end
end

---The stock demos share one identity, so their scripts tell them apart.
---@param path string
---@return boolean
local function isEarlierExport(path)
    local earlier = contents.readManifest(path)
    if earlier and not (earlier.identity.name == manifest.identity.name
        and (not isStock or earlier.script == manifest.script)) then
        refuse(("%s is another game's (%s), so nothing was written: give --out another place")
            :format(path, earlier.title))
    end
    return earlier ~= nil
end

---Whether it is a sound that the lean runtime, which reads WAV and Ogg Vorbis, has no decoder for.
---@param entry engine.ZipEntry
---@return boolean
local function needsEveryDecoder(entry)
    local start = entry.text and entry.text:sub(1, 4096) or read(entry.path, 4096)
    local waveFormat = start:match("^RIFF....WAVE.-fmt ....(..)")
    local isVorbis = start:find("^OggS") and start:find("^\1vorbis", 29)
    if isVorbis or waveFormat and waveFormat ~= MP3_IN_WAVE then
        return false
    end
    local isSound, source = pcall(engine.audio.newSource, (entry.name:gsub("^game/", "")), "stream")
    if isSound then
        source:release()
    end
    return isSound
end

---@return table<string, engine.ZipEntry> byName
local function chooseRuntimeFiles()
    local files, isLean = contents.byName(contents.ofFolder(runtime)), true
    for _, entry in ipairs(bundle) do
        isLean = isLean and not needsEveryDecoder(entry)
    end
    local chosen = {}
    for name, entry in pairs(files) do
        if name ~= ICON and not name:find("^lean/") then
            chosen[name] = isLean and files["lean/" .. name] or entry
        end
    end
    return chosen
end

---@return engine.OutputFile[]
local function makePage()
    local side = math.min(math.max(icon:getDimensions()), LARGEST_PAGE_ICON)
    local files = { { name = ICON, text = icons.scale(icon, side):encode() } }
    for name, entry in pairs(chooseRuntimeFiles()) do
        table.insert(files, { name = name, text = read(entry.path) })
    end
    local named = contents.byName(contents.sort(files))
    local page = named[PROGRAMS.web]
    page.text = page.text:gsub("@(%u+)@", {
        TITLE = escapeHtml(manifest.title),
        IDENTITY = escapeHtml(manifest.identity.name),
        BYTES = #(named["engine.wasm"] or refuse(runtime .. " has no engine.wasm")).text,
    })
    return files
end

---@return string name
local function exportPage()
    local files, earlier = makePage(), contents.findPage(output)
    checkReplaceable(contents.WEB_BUNDLE, isEarlierExport)
    manifest.beside = {}
    for _, file in ipairs(files) do
        manifest.beside[file.name] = host.checksum(file.text)
        -- An export that was killed may have left new files beside the old zip.
        checkReplaceable(file.name, function(path)
            local isTheGames = own[file.name] and own[file.name].path == path
            return not isTheGames and (earlier[file.name] or read(path) == file.text)
        end)
        earlier[file.name] = nil
    end
    table.insert(files, { name = contents.WEB_BUNDLE, entries = finishBundle() })
    host.writeFiles(output, files)
    for outdated in pairs(earlier) do
        os.remove(output .. "/" .. outdated)
    end
    return PROGRAMS.web
end

---Windows cannot mark a file as a Linux program, but a zip can.
---@param name string
local function wrapProgram(name)
    local zip = ("%s-%s.zip"):format(name, system)
    local entries = {
        { name = name, path = output .. "/" .. name, isProgram = true },
        { name = contents.WRAPPER_MARK, text = manifest.identity.name },
    }
    local there = host.resolve(output .. "/" .. zip)
    if there and host.readBundle(there, contents.WRAPPER_MARK) ~= manifest.identity.name then
        return warn(output, "/", zip, " is another's, so players need `chmod +x ", name, "`")
    end
    host.writeFiles(output, { { name = zip, entries = entries } })
    print(("Wrote %s/%s. Hand that out: it keeps the program executable."):format(output, zip))
end

---@return string name
local function exportProgram()
    local program, name = read(runtime .. "/" .. PROGRAMS[system]), fileName(launch.title)
    if system == "windows" then
        name = name .. ".exe"
        program = icons.paint(program, icon)
            or refuse(runtime .. "/engine.exe is damaged: `make windows` builds it again")
    end
    checkReplaceable(name, isEarlierExport)
    local notices = read(runtime .. "/" .. NOTICES)
    table.insert(bundle, { name = "scripts/export/" .. NOTICES, text = notices })
    host.writeFiles(output, { { name = name, text = program, entries = finishBundle() } })
    if system ~= "windows" and not host.makeExecutable(output .. "/" .. name) then
        wrapProgram(name)
    end
    return name
end

local name = system == "web" and exportPage() or exportProgram()
if settleIdentity then
    settleIdentity()
end
print(("Wrote %s/%s."):format(output, name))
if not isWhole and not isStock then
    local names = {}
    for index, entry in ipairs(contents.sort(game)) do
        names[index] = entry.name
    end
    print("Of the script's folder it has only what is named: " .. table.concat(names, ", "))
end
