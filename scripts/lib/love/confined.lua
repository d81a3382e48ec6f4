-- A game is confined, and has no `io` or `debug`. Libraries name them as they load, so here is
-- what can be given safely. A trusted script keeps the real ones.

local pending = ""

---Prints each line once it is complete.
local function write(...)
    pending = (pending .. table.concat({ ... })):gsub("([^\n]*)\n", function(line)
        print(line)
        return ""
    end)
end

local function nothing() end

local console = { setvbuf = nothing, flush = nothing }

function console:write(...)
    write(...)
    return self
end

local STAND_INS = {
    io = {
        stdout = console,
        stderr = console,
        write = write,
        flush = nothing,
        lines = engine.filesystem.lines,
        type = function(value) return value == console and "file" or nil end,
        open = function(path)
            return nil, path .. ": a game has no io.open: use love.filesystem.read and write"
        end,
    },
    debug = { traceback = function(message) return message or "" end },
    os = {
        getenv = function() return nil end,
        exit = function(status) engine.event.quit(status == false and 1 or tonumber(status)) end,
    },
}

for name, members in pairs(STAND_INS) do
    local library = rawget(_G, name) or {}
    for key, value in pairs(members) do
        library[key] = library[key] or value
    end
    rawset(_G, name, library)
    package.loaded[name] = library
end
