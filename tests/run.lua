-- build/engine --headless --trusted tests/run.lua [name...]
--
-- Runs every suite, or those named: tests/<folder>/<name>_test.lua by its name, its folder or its
-- path. A suite defines global Test* tables and test* functions, or returns a table of tests. With
-- several suites each has a process of its own, so that one cannot disturb the next and a crash
-- fails only its own. TEST=pattern in the environment keeps the tests whose names match it.

local lu = require("luaunit")
local support = require("tests.support")

local PATTERN = os.getenv("TEST")

local function runSuite(name)
    math.randomseed(0) -- LuaUnit seeds it from the clock
    local globals = setmetatable({}, { __index = _G })
    local returned = assert(loadfile("tests/" .. name .. "_test.lua", "t", globals))()
    local tests = { type(returned) == "table" and { name, returned } or nil }
    for key, value in pairs(globals) do
        if lu.LuaUnit.isTestName(key) and value ~= returned then
            tests[#tests + 1] = { key, value }
        end
    end
    table.sort(tests, function(a, b) return a[1] < b[1] end)
    local runner = lu.LuaUnit.new()
    local chosen = lu.LuaUnit.applyPatternFilter({ PATTERN }, lu.LuaUnit.expandClasses(tests))
    runner:runSuiteByInstances(chosen)
    return runner.result.successCount, runner.result.notSuccessCount, runner.result.skippedCount
end

local function runInChild(name)
    local command = support.command({ "--headless", "--trusted", "tests/run.lua", name },
        support.engine)
    local output, status = support.shell("TEST_IS_CHILD=1 timeout -k 5 1200 " .. command .. " 2>&1")
    local passed, failed = output:match("(%d+) passed, (%d+) failed\n")
    passed, failed = tonumber(passed) or 0, math.max(tonumber(failed) or 1, math.min(status, 1))
    local skipped = tonumber(output:match("(%d+) skipped\n")) or 0
    if failed > 0 then
        print(output)
    end
    print(("%-28s %s"):format(name, failed > 0 and "FAILED" or ("ok (%d)"):format(passed)))
    return passed, failed, skipped
end

local wanted, names = {}, {}
for _, name in ipairs({ ... }) do
    wanted[name:gsub("^tests/", ""):gsub("_test%.lua$", "")] = true
end
for folder, name in support.shell("ls tests/*/*_test.lua"):gmatch("/(%w+)/([%w_]+)_test%.lua\n") do
    if not next(wanted) or wanted[folder] or wanted[name] or wanted[folder .. "/" .. name] then
        names[#names + 1] = folder .. "/" .. name
    end
end

local passed, failed, skipped = 0, 0, 0
for _, name in ipairs(names) do
    local good, bad, left = (#names == 1 and runSuite or runInChild)(name)
    passed, failed, skipped = passed + good, failed + bad, skipped + left
end
support.cleanUp()
if skipped > 0 then
    print(skipped .. " skipped")
end
print(("%d passed, %d failed"):format(passed, failed))
-- A run in which no test was found fails. A child leaves that verdict to the whole run.
local found = passed + skipped > 0 or os.getenv("TEST_IS_CHILD")
engine.event.quit(failed == 0 and found and 0 or 1)
