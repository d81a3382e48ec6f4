-- Finds model files.
local fs = engine.filesystem

local MOST_LEVELS = 16

local EXTENSIONS, IS_MODEL = engine.mesh.getExtensions(), {}
for _, extension in ipairs(EXTENSIONS) do
    IS_MODEL[extension] = true
end

local modelFiles = {}

local function isFolder(path)
    local info = fs.getInfo(path)
    return info ~= nil and info.type == "directory"
end

local function collect(prefix, inner, levels, paths, names)
    local folder = (prefix .. inner):match("^(.-)/?$")
    local items = fs.getDirectoryItems(folder == "" and prefix or folder)
    table.sort(items)
    for _, item in ipairs(items) do
        local path, extension = prefix .. inner .. item, item:lower():match("%.(%w+)$")
        local visible = item:sub(1, 1) ~= "."
        if visible and isFolder(path) then
            if levels > 1 then
                collect(prefix, inner .. item .. "/", levels - 1, paths, names)
            end
        elseif visible and IS_MODEL[extension] then
            paths[#paths + 1], names[#names + 1] = path, inner .. item
        end
    end
end

---Lists files as they stand, and for each folder the models in and under it.
---@param given string[]
---@return string[] paths
---@return string[] names Each path from the folder that was given, or else its last part.
function modelFiles.expand(given)
    local paths, names = {}, {}
    for _, path in ipairs(given) do
        if isFolder(path) then
            local before = #paths
            collect(path:match("^(.-)/*$") .. "/", "", MOST_LEVELS, paths, names)
            if #paths == before then
                error(("%s: the folder holds no models (.%s)"):format(path,
                    table.concat(EXTENSIONS, ", .")), 0)
            end
        else
            paths[#paths + 1], names[#names + 1] = path, path:match("[^/]*$")
        end
    end
    return paths, names
end

---Lists the models to step through: those given, or for a single file all in its folder.
---@param given string[]
---@return string[] paths
---@return integer first Where to begin.
function modelFiles.playlist(given)
    local paths = modelFiles.expand(given)
    if #given == 1 and paths[1] == given[1] then
        local beside = {}
        collect(given[1]:match("^(.-)[^/]*$"), "", 1, beside, {})
        for index, path in ipairs(beside) do
            if path == given[1] then
                return beside, index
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
