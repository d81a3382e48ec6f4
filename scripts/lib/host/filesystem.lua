-- The functions of engine.filesystem that are built on reading and writing whole files.

local filesystem = engine.filesystem
local read, write, getInfo = filesystem.read, filesystem.write, filesystem.getInfo

function filesystem.append(path, data)
    local before, failure = read(path)
    if not before and getInfo(path) then
        return false, tostring(failure)
    end
    return write(path, (before or "") .. data)
end

function filesystem.lines(path)
    local text, failure = read(path)
    if not text then
        error(failure, 2)
    end
    text = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n")
    if text:find("[^\n]", -1) then
        text = text .. "\n"
    end
    return text:gmatch("([^\n]*)\n")
end
