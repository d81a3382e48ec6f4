---@meta
-- Files. A script reads what the user named, its save folder, its mods, its game and the stock
-- folders, in that order. It writes to its save folder and to --out.

engine.filesystem = {}

---@class engine.FileInfo
---@field type "file"|"directory"|"other"
---@field size integer In bytes.
---@field modtime integer Seconds since 1970.

---Reads a whole file, and watches it for live reload.
---@param path string
---@return string? contents nil on failure.
---@return integer|string sizeOrFailure
function engine.filesystem.read(path) end

---Iterates over a text file's lines, whatever their endings. A missing file is an error.
---@param path string
---@return fun(): string?
function engine.filesystem.lines(path) end

---Compiles a Lua file without running it.
---@param path string
---@return function? chunk
---@return string? failure
function engine.filesystem.load(path) end

---Describes what is at a path in a new table, or gives nil.
---@param path string
---@param type? "file"|"directory"|"other" Gives nil for any other type.
---@return engine.FileInfo?
function engine.filesystem.getInfo(path, type) end

---Lists the names in a folder, sorted. A missing folder has none.
---@param path string
---@return string[]
function engine.filesystem.getDirectoryItems(path) end

---Writes a file in the save folder, or under --out if the path starts with that. It makes folders
---on the way. A kill or a full disk at any moment leaves the old or the new file whole.
---@param path string
---@param data string
---@return boolean written
---@return string? failure
function engine.filesystem.write(path, data) end

---Adds to the end of a file, by writing all of it again.
---@param path string
---@param data string
---@return boolean written
---@return string? failure
function engine.filesystem.append(path, data) end

---Makes a folder, and those above it, in the save folder.
---@param path string
---@return boolean made
---@return string? failure
function engine.filesystem.createDirectory(path) end

---Removes a file or an empty folder from the save folder.
---@param path string
---@return boolean removed
---@return string? failure
function engine.filesystem.remove(path) end

---Picks the save folder by name, as games with one identity share their saves. It holds through a
---switch to another of the game's scripts.
---@param name string Up to 200 bytes, with no dot first and no `/`, `\` or `:`.
function engine.filesystem.setIdentity(name) end

---Gives the save folder's name.
---@return string
function engine.filesystem.getIdentity() end

---Gives the save folder's real path, to show to the user.
---@return string?
function engine.filesystem.getSaveDirectory() end

---Gives what --out names, or nil.
---@return string?
function engine.filesystem.getOutput() end
