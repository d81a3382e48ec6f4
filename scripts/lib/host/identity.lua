-- What a game's save folder is called. game.id gives the name, on its first line. Without that
-- file, the name is made from where the game lies, so that no two games share it.

---@type engine.Host
local host = ...
local identity = { FILE = "game.id" }

local LONGEST_STEM = 100

---@class engine.Identity
---@field name string
---@field origin? string The real path that the name was made from.
---@field former string[] What its save folder may have been called in layout 1.

---@param text string
---@return integer
local function checksum(text)
    local sum = 0x811C9DC5 -- FNV-1a
    for index = 1, #text do
        sum = (sum ~ text:byte(index)) * 0x01000193 & 0xFFFFFFFF
    end
    return sum
end

---@param stem string
---@return string
local function plainStem(stem)
    stem = stem:gsub("[%c:\\]", "_")
    return #stem > LONGEST_STEM and stem:sub(1, LONGEST_STEM):match("^(.*)[^\x80-\xBF]") or stem
end

---@param path string
---@return string
local function withoutZip(path)
    return (path:gsub("%.[Zz][Ii][Pp]$", ""))
end

---@param root string A game's folder or zip.
---@return string
function identity.titleOf(root)
    local title = withoutZip(root:match("[^/]*$")):gsub("^%.+", "")
    return title ~= "" and title or "unnamed"
end

---A zip is the same game as the folder of its name beside it.
---@param root string The real path of a game's folder or zip.
---@param script? string The real path of a script there that is a game of its own.
---@return engine.Identity
function identity.fromPlace(root, script)
    local title = identity.titleOf(root)
    local stem = script and title .. "-" .. script:match("([^/]*)%.%a+$") or title
    local name = ("%s-%08x"):format(plainStem(stem), checksum(script or withoutZip(root)))
    return { name = name, origin = script or root, former = { title } }
end

---@param root string
---@return engine.Identity
function identity.new(root)
    math.randomseed(os.time(), math.floor(engine.timer.getTime() * 1e9))
    local stem = plainStem(identity.titleOf(root))
    return { name = ("%s-%016x"):format(stem, math.random(0) ~ checksum(root)), former = {} }
end

---@param game engine.Identity
---@return string
function identity.encode(game)
    return game.name .. "\n" .. (game.former[1] and "formerly " .. game.former[1] .. "\n" or "")
end

---@param text string
---@param root string
---@return engine.Identity
function identity.decode(text, root)
    local name, rest = text:gsub("^\u{FEFF}", ""):match("^%s*([^\r\n]*)(.*)")
    local former = rest:match("formerly[ \t]+([^\r\n]*%S)")
    return {
        name = name:match("^(.*%S)") or "",
        former = former and { identity.titleOf(root), former } or {},
    }
end

---Makes that game's save folder the current one.
---@param game engine.Identity
---@return string? failure
function identity.select(game)
    return host.selectSaves(game.name, game.origin, game.former[1], game.former[2])
end

return identity
