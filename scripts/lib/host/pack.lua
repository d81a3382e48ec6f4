-- engine --pack FOLDER: a zip of the folder, without hidden files. Equal files give an equal zip.

---@type engine.Host
local host = ...
local filesystem = engine.filesystem

local MOST_FILES, MOST_BYTES = 0xFFFF, 0x7FFFFFFF -- of a zip without the 64-bit extension
local VERSION, UTF8_NAMES, STORED, DEFLATED = 20, 0x800, 0, 8
local DATE = 1 << 5 | 1 -- the first that a zip can hold

---@param message string
local function refuse(message)
    error("engine: " .. message, 0)
end

---@param root string
---@param folder string "" or a path with a slash at its end
---@param paths string[]
---@return string[]
local function listFiles(root, folder, paths)
    for _, name in ipairs(filesystem.getDirectoryItems(root .. "/" .. folder)) do
        local info = not name:find("^%.") and filesystem.getInfo(root .. "/" .. folder .. name)
        if info and info.type == "directory" then
            listFiles(root, folder .. name .. "/", paths)
        elseif info and info.type == "file" then
            paths[#paths + 1] = folder .. name
        end
    end
    return paths
end

---@param root string
---@param paths string[]
---@return string
local function zip(root, paths)
    local entries, index, offset = {}, {}, 0
    for number, path in ipairs(paths) do
        local bytes = assert(filesystem.read(root .. "/" .. path))
        local deflated, crc = host.deflate(bytes)
        local method = #deflated < #bytes and DEFLATED or STORED
        local data = method == DEFLATED and deflated or bytes
        local facts = string.pack("<HHHHHI4I4I4HH",
            VERSION, UTF8_NAMES, method, 0, DATE, crc, #data, #bytes, #path, 0)
        entries[number] = "PK\3\4" .. facts .. path .. data
        index[number] = "PK\1\2" .. string.pack("<H", VERSION) .. facts
            .. string.pack("<HHHI4I4", 0, 0, 0, 0, offset) .. path
        offset = offset + #entries[number]
        if number > MOST_FILES or offset > MOST_BYTES then
            refuse(host.pack .. ": a zip holds at most 65,535 files and 2 GiB")
        end
    end
    local directory = table.concat(index)
    return table.concat(entries) .. directory
        .. "PK\5\6" .. string.pack("<HHHHI4I4H", 0, 0, #paths, #paths, #directory, offset, 0)
end

local root, isFolder = host.resolve(host.pack)
if not root or not isFolder then
    return refuse(host.pack .. ": no such folder")
end
local destination = filesystem.getOutput() or root .. ".zip"
if host.resolve(destination) then
    refuse(destination .. " exists, so nothing was written")
end
local paths, runs = listFiles(root, "", {}), false
for _, path in ipairs(paths) do
    runs = runs or path == "main.lua" or path == "scripts/main.lua" or path == "mod.lua"
end
if not runs then
    refuse(host.pack .. ": a game needs a main.lua, and a mod a mod.lua")
end
local written, failure = filesystem.write(destination, zip(root, paths))
if not written then
    refuse(tostring(failure))
end
print(("Wrote %s, with %d file%s."):format(destination, #paths, #paths == 1 and "" or "s"))
