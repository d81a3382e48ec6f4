-- What the suites share: scratch files, child engines, and the shared data.
-- Tests run from the repository's root. For windows and signals, see process.lua.

local lu = require("luaunit")
local support = {}

function support.quote(text)
    return "'" .. tostring(text):gsub("'", [['\'']]) .. "'"
end

-- Returns a shell command's stdout and exit status; a signal counts as 128 and its number.
function support.shell(command)
    local pipe = assert(io.popen(command))
    local output = pipe:read("a")
    local _, how, status = pipe:close()
    return output, how == "signal" and 128 + status or status
end

local function firstLine(command)
    return (support.shell(command):match("[^\n]*"))
end

support.engine = firstLine("readlink /proc/$PPID/exe")
support.root = firstLine("pwd")
support.isSanitized = support.engine:find("/build/[^/]+/engine$") ~= nil
-- make test-windows runs the suites on Linux, with the Windows program as every child engine.
support.isWindows = os.getenv("TEST_WINDOWS") ~= nil
support.child = support.isWindows and support.root .. "/tests/ports/wine-engine" or support.engine

-- A path that a child engine printed, as the tests can open it.
function support.fromChild(path)
    if not support.isWindows then
        return path
    end
    return (path:gsub("^Z:", ""):gsub("^C:", { ["C:"] = os.getenv("WINEPREFIX") .. "/drive_c" }))
end

local LEAK_OPTIONS =
    ('print_suppressions=0:suppressions="%s/tests/support/known_leaks.txt"'):format(
    support.root)

function support.read(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

function support.write(path, text)
    local file = io.open(path, "wb")
    if not file then
        support.shell("mkdir -p " .. support.quote(path:match("^(.*)/")))
        file = assert(io.open(path, "wb"))
    end
    assert(file:write(text))
    assert(file:close())
    return path
end

function support.exists(path)
    local file <close> = io.open(path, "rb")
    return file ~= nil
end

local scratch, count = nil, 0

-- A new path, ending in `name`, in a folder that is removed when the tests end. An engine
-- that has no POSIX shell to make one with is given it as TEST_SCRATCH.
function support.tempPath(name)
    scratch = scratch or os.getenv("TEST_SCRATCH") or firstLine("mktemp -d")
    count = count + 1
    return ("%s/%d-%s"):format(scratch, count, name or "file")
end

function support.tempFile(name, text)
    return support.write(support.tempPath(name), text)
end

-- A new folder with the files of a {path = text} table.
function support.tempFolder(files, name)
    local folder = support.tempPath(name or "folder")
    support.shell("mkdir " .. support.quote(folder))
    for path, text in pairs(files or {}) do
        support.write(folder .. "/" .. path, text)
    end
    return folder
end

function support.cleanUp()
    if scratch then
        support.shell("rm -rf " .. support.quote(scratch))
    end
end

-- The path of a file in ../shared, such as "data/dog3d". It skips the test if that is absent.
function support.shared(path)
    path = "../shared/" .. path
    lu.skipIf(not support.exists(path), path .. " is absent")
    return path
end

-- The shell command for a child engine. `arguments` is a list, or text for the shell. Its saves go
-- to support.dataHome, never among the user's own. A busy machine must not fail it, so it has ample
-- time unless the test sets a limit.
function support.command(arguments, program)
    if type(arguments) == "table" then
        local words = {}
        for index, word in ipairs(arguments) do
            words[index] = support.quote(word)
        end
        arguments = table.concat(words, " ")
    end
    if not arguments:find("--trusted", 1, true) then
        arguments = "--time-limit 100 " .. arguments
    end
    support.dataHome = support.dataHome or support.tempPath("data")
    return ("env XDG_DATA_HOME=%s LSAN_OPTIONS=%s SDL_AUDIODRIVER=dummy %s %s"):format(
        support.quote(support.dataHome), support.quote(LEAK_OPTIONS),
        support.quote(program or support.child), arguments)
end

-- Runs a child engine, and returns {status =, stdout =, stderr =}. Pass --headless yourself.
-- Options: `directory` to run in, and `prefix`, shell text such as "ulimit -f 8;".
function support.run(arguments, options)
    options = options or {}
    local errors = support.tempPath("stderr")
    local stdout, status = support.shell(("cd %s; %s timeout -k 5 120 %s 2>%s"):format(
        support.quote(options.directory or "."), options.prefix or "",
        support.command(arguments), support.quote(errors)))
    return { status = status, stdout = stdout, stderr = support.read(errors) }
end

-- Runs Lua source as the main.lua of a headless child engine, with any more arguments.
function support.runScript(source, ...)
    local folder = support.tempFolder({ ["main.lua"] = source })
    return support.run({ "--headless", folder .. "/main.lua", ... })
end

-- Asserts that a child ended well, and returns what it printed.
function support.succeeds(result)
    lu.assertEquals(result.status, 0, result.stderr)
    return result.stdout
end

-- Asserts that a child ended with status 1 and said each of the given texts.
function support.fails(result, ...)
    lu.assertEquals(result.status, 1, result.stdout .. result.stderr)
    for _, text in ipairs({ ... }) do
        lu.assertStrContains(result.stderr, text)
    end
end

function support.heldOutsideLua()
    engine.testing.getMemoryUsed() -- runs the queued commands, which hold what they draw
    collectgarbage()
    collectgarbage()
    return engine.testing.getMemoryUsed() - collectgarbage("count") * 1024
end

-- Runs `job` again and again, failing its first allocation, then its second, and so on. Each run
-- must succeed or say that memory ran out, and none may leak. Returns the count of runs.
function support.failEachAllocation(job)
    local testing = engine.testing
    job()
    local before = support.heldOutsideLua()
    for nth = 1, math.huge do
        testing.failAfter(nth)
        local succeeded, failure = pcall(job)
        local left = testing.failAfter(0)
        if not succeeded then
            lu.assertStrContains(tostring(failure), "memory")
        end
        if left > 0 then
            lu.assertTrue(support.heldOutsideLua() <= before, "a failed allocation leaked")
            return nth
        end
    end
end

return support
