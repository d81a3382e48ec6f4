-- Finds model files.
local fs = engine.filesystem

local MOST_LEVELS = 16

local EXTENSIONS, IS_MODEL = engine.mesh.getExtensions(), {}
for _, extension in ipairs(EXTENSIONS) do
    IS_MODEL[extension] = true
end

-- What models bring with them, and what the viewer writes. These are passed over in silence.
local COMPANIONS = { mtl = true, bin = true, json = true, png = true, jpg = true, jpeg = true,
    bmp = true, tga = true, gif = true }

---@class modelFiles.Found
---@field paths string[]
---@field names string[] Each path from the folder that was given, or else its last part.
---@field skipped string[] What was not looked into, and why.
---@field others table<string, integer> How many files are not models, by extension.
---@field pause? fun() Is called for each file. A long search can yield here.

local modelFiles = {}

local function collect(prefix, inner, levels, found)
    local folder = (prefix .. inner):match("^(.-)/?$")
    local items = fs.getDirectoryItems(folder == "" and prefix or folder)
    table.sort(items)
    for _, item in ipairs(items) do
        local path, extension = prefix .. inner .. item, item:lower():match("%.([^.]+)$") or ""
        local info = fs.getInfo(path)
        if item:find("^%.") then
            goto next
        elseif not info then
            table.insert(found.skipped, path .. ": a link that does not lead to a file")
        elseif info.type == "directory" and levels > 1 then
            collect(prefix, inner .. item .. "/", levels - 1, found)
        elseif info.type == "directory" then
            table.insert(found.skipped, ("%s: over %d folders deep"):format(path, MOST_LEVELS))
        elseif IS_MODEL[extension] then
            found.paths[#found.paths + 1], found.names[#found.names + 1] = path, inner .. item
        elseif not COMPANIONS[extension] then
            found.others[extension] = (found.others[extension] or 0) + 1
        end
        if found.pause then
            found.pause()
        end
        ::next::
    end
end

---@return modelFiles.Found
local function nothingFound(pause)
    return { paths = {}, names = {}, skipped = {}, others = {}, pause = pause }
end

---Lists files as they stand, and for each folder the models in and under it.
---@param given string[]
---@param pause? fun()
---@return modelFiles.Found
function modelFiles.expand(given, pause)
    local found = nothingFound(pause)
    for _, path in ipairs(given) do
        local before = #found.paths
        if fs.getInfo(path, "directory") then
            collect(path:match("^(.-)/*$") .. "/", "", MOST_LEVELS, found)
        else
            found.paths[before + 1], found.names[before + 1] = path, path:match("[^/]*$")
        end
        if #found.paths == before then
            local kinds = table.concat(EXTENSIONS, ", .")
            error(("%s: the folder holds no models (.%s)"):format(path, kinds), 0)
        end
    end
    return found
end

---Lists the models to step through: those given, or for a single file all in its folder.
---@param given string[]
---@return string[] paths
---@return integer first Where to begin.
function modelFiles.playlist(given)
    local paths = modelFiles.expand(given).paths
    if #given == 1 and paths[1] == given[1] then
        local beside = nothingFound()
        collect(given[1]:match("^(.-)[^/]*$"), "", 1, beside)
        for index, path in ipairs(beside.paths) do
            if path == given[1] then
                return beside.paths, index
            end
        end
    end
    return paths, 1
end

---@param message any An error from loading.
---@return string cause Without the viewer's own file and line, which are of no use to its user.
function modelFiles.cause(message)
    return (tostring(message):gsub("^[^:]*%.lua:%d+: ", ""))
end

return modelFiles
