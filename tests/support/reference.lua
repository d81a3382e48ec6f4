-- Reads the declarations in scripts/types, and writes docs/reference.md from them.
-- A declaration is a run of --- lines and the line of code after it.

local support = require("tests.support")
local reference = {}

local INTRODUCTION = [[
# API reference

`make reference` generates this page from `scripts/types/`, which editors read too. Colours run from
0 to 1, angles are in radians, and times in seconds. A `?` marks what may be left out or nil.
]]

-- Splits "fun(a: b): c Some words" or "string|nil Some words" after the type.
local function splitType(text)
    local depth = 0
    for at, character in text:gmatch("()(.)") do
        depth = depth + (character:find("[(<{]") and 1 or character:find("[)>}]") and -1 or 0)
        if character == " " and depth == 0 and not text:sub(at - 1, at - 1):find("[:,]") then
            return text:sub(1, at - 1), text:sub(at + 1)
        end
    end
    return text, ""
end

local function addTag(item, tag, rest)
    if tag == "param" or tag == "field" then
        local name, remainder = rest:match("^(%S+) (.*)")
        table.insert(item.rows, { name, splitType(remainder) })
    elseif tag == "return" then
        local kind, remainder = splitType(rest)
        local name, words = remainder:match("^([%l.][%w.]*) ?(.*)")
        words = words or remainder:gsub("^# ?", "")
        table.insert(item.rows, { "returns " .. (name or ""), kind, words })
    elseif tag == "class" then
        item.class, item.parent = rest:match("^([%w.]+):? ?(.*)")
        item.title = item.class
    elseif tag == "alias" then
        item.title = rest:match("^%S+")
        item.isAlias, item.forms[1] = true, rest:match("^%S+ (.+)")
    elseif tag == "overload" or tag == "operator" then
        table.insert(item.forms, rest)
    elseif tag == "type" then
        item.signature = rest:match("fun(%b())")
    end
end

local function addComment(item, text)
    local tag, rest = text:match("^@(%a+) ?(.*)")
    if tag then
        addTag(item, tag, rest)
    elseif text:find("^|") then
        table.insert(item.forms, text:sub(3))
    elseif item.rows[1] then
        local row = item.rows[#item.rows]
        row[3] = row[3] .. " " .. text
    else
        table.insert(item.text, text)
    end
end

local function readFile(name)
    local file, item, classes = { name = name, text = {} }, nil, {}
    for line in (support.read("scripts/types/" .. name .. ".lua") .. "\n"):gmatch("(.-)\n") do
        if line:find("^%-%-%-") then
            item = item or { text = {}, rows = {}, forms = {} }
            addComment(item, line:sub(4))
        elseif line:find("^%-%- ") and not file[1] then
            table.insert(file.text, line:sub(4))
        elseif item or line:find("^function") then
            item = item or { text = {}, rows = {}, forms = {} }
            local path, parameters = line:match("^function ([%w.:]+)(%b())")
            local owner, method = (path or ""):match("^(%w+):(%w+)")
            classes[line:match("^local (%w+)") or ""] = item.class
            item.name = owner and classes[owner] .. ":" .. method or path
            item.callback = line:match("^([%w.]+) = nil")
            item.title = path and path .. parameters
                or item.callback and item.callback .. item.signature:gsub(": [^,)]*", "")
                or item.title
            file[#file + 1] = item.title and item
            item = nil
        end
    end
    return file
end

-- A list of files, each a list of items. A function has a `name`, such as "engine.Mesh:draw".
function reference.read()
    local files = {}
    for _, item in ipairs(engine.filesystem.getDirectoryItems("scripts/types")) do
        local name = item:match("(.*)%.lua$")
        table.insert(files, name == "engine" and 1 or #files + 1, readFile(name))
    end
    return files
end

local function code(text)
    return "`" .. text .. "`"
end

local function renderItem(item, add)
    add("### " .. code(item.title) .. (item.callback and " (callback)" or ""))
    add(table.concat(item.text, "\n"))
    if (item.parent or "") ~= "" then
        add("It has all that " .. code(item.parent) .. " has.")
    end
    local forms, rows = {}, { "| | Type | |", "| --- | --- | --- |" }
    for index, form in ipairs(item.forms) do
        local value, words = form:match("^(.-) +# ?(.*)")
        forms[index] = "- " .. (item.name and "Also " or "") .. code(value or form)
            .. (words and " " .. words or "")
    end
    add(table.concat(forms, "\n"))
    for _, row in ipairs(item.rows) do
        local name = row[1]:gsub(" $", "")
        local kind, words = code(row[2]):gsub("|", "\\|"), row[3]:gsub("|", "\\|")
        rows[#rows + 1] = ("| %s | %s | %s |"):format(name, kind, words)
    end
    add(item.rows[1] and table.concat(rows, "\n") or "")
end

function reference.render()
    local files, blocks, links = reference.read(), { INTRODUCTION:sub(1, -2) }, {}
    local function add(block)
        blocks[#blocks + 1] = block ~= "" and block or nil
    end
    for index, file in ipairs(files) do
        links[index] = ("[%s](#%s)"):format(file.name, file.name)
    end
    add(table.concat(links, " ·\n"))
    for _, file in ipairs(files) do
        add("## " .. file.name)
        add(table.concat(file.text, "\n"))
        for _, item in ipairs(file) do
            renderItem(item, add)
        end
    end
    return table.concat(blocks, "\n\n") .. "\n"
end

return reference
