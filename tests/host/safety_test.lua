-- What an untrusted script can reach, and the limits on its time and memory.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")
local windows = require("tests.support.windows")
local runScript, succeeds, fails = support.runScript, support.succeeds, support.fails

TestReach = {}

-- Everything outside `engine`, whose names reference_test.lua checks.
local REACHABLE = [[
    _VERSION assert collectgarbage error getmetatable ipairs load next pairs pcall print rawequal
    rawget rawlen rawset require select setmetatable tonumber tostring type warn xpcall
    coroutine.close coroutine.create coroutine.isyieldable coroutine.resume coroutine.running
    coroutine.status coroutine.wrap coroutine.yield
    math.abs math.acos math.asin math.atan math.ceil math.cos math.deg math.exp math.floor math.fmod
    math.huge math.log math.max math.maxinteger math.min math.mininteger math.modf math.pi math.rad
    math.random math.randomseed math.sin math.sqrt math.tan math.tointeger math.type math.ult
    os.clock os.date os.difftime os.time package.searchers.1 package.searchers.2
    string.byte string.char string.find string.format string.gmatch string.gsub string.len
    string.lower string.match string.pack string.packsize string.rep string.reverse string.sub
    string.unpack string.upper
    table.concat table.insert table.move table.pack table.remove table.sort table.unpack
    utf8.char utf8.charpattern utf8.codepoint utf8.codes utf8.len utf8.offset
    "".__add "".__div "".__idiv "".__mod "".__mul "".__pow "".__sub "".__unm
]]

local function sortedWords(text)
    local words = {}
    for word in text:gmatch("%S+") do
        words[#words + 1] = word
    end
    table.sort(words)
    return words
end

function TestReach.testEveryNameThatAScriptCanReach()
    local listed = succeeds(runScript([[
        local queue = { { _G, "" }, { getmetatable(""), '"".' } }
        local seen = { [_G] = true, [engine] = true }
        for _, entry in ipairs(queue) do
            for key, value in pairs(entry[1]) do
                if type(value) ~= "table" then
                    print(entry[2] .. key)
                elseif not seen[value] then
                    seen[value] = true
                    queue[#queue + 1] = { value, entry[2] .. key .. "." }
                end
            end
        end
        assert(not rawget(engine, "testing"))]]))
    lu.assertEquals(sortedWords(listed), sortedWords(REACHABLE))
end

function TestReach.testNoBytecodeNativeCodeOrMetatables()
    local bytecode = string.dump(load("return 1"))
    local game = support.tempFolder({
        ["compiled.lua"] = bytecode,
        ["main.lua"] = [[
            local bytecode = engine.filesystem.read("compiled.lua")
            assert(not load(bytecode) and not load(bytecode, "x", "b", {}))
            assert(not engine.filesystem.load("compiled.lua"))
            assert(load("return x", "x", "t", { x = 1 })() == 1 and load("return print")() == print)
            package.path, package.cpath = "/usr/share/lua/5.4/?.lua", "?.so"
            for _, name in ipairs({ "compiled", "io", "debug", "luaunit", "../x" }) do
                assert(not pcall(require, name), name)
            end
            assert(type(getmetatable(engine.graphics.newCanvas(1, 1))) == "string")
            assert(type(getmetatable(engine.matrix.identity())) == "string")]],
    })
    succeeds(support.run({ "--headless", game }))
end

function TestReach.testCoroutinesWorkAsInLua()
    succeeds(runScript([[
        local next = coroutine.wrap(function(a) error({ coroutine.yield(a + 1) }) end)
        assert(next(1) == 2 and select(2, pcall(next, 5))[1] == 5)
        local thread = coroutine.create(function(...) return select("#", coroutine.yield(...)) end)
        assert(select("#", coroutine.resume(thread, nil, nil)) == 3)
        assert(select(2, coroutine.resume(thread)) == 0 and coroutine.close(thread))
        assert(not coroutine.resume(thread) and not pcall(coroutine.resume, 1))]]))
end

function TestReach.testDeepChainsOfClosesDoNotOverflowTheStack()
    local result = runScript([[
        local last
        for _ = 1, 50000 do
            local before = last
            last = coroutine.create(function()
                local _ <close> = setmetatable({}, {
                    __close = function() return before and assert(coroutine.close(before)) end })
                coroutine.yield()
            end)
            coroutine.resume(last)
        end
        print(coroutine.close(last))]])
    lu.assertStrContains(succeeds(result), "nested more than")
end

function TestReach.testRandomCallsCrashNothing()
    local script = support.tempFile("main.lua", [[
        local play, cleanUp = dofile("tests/fuzz/api.lua")
        function engine.draw()
            local words = {}
            for index = 1, 100 do words[index] = string.pack("j", math.random(0)) end
            play(table.concat(words))
        end
        engine.quit = cleanUp]])
    succeeds(support.run(
        { "--headless", script, "--trusted", "--memory-limit=64", "--frames=150", "--size=70x50" },
        { prefix = "TEST_SCRATCH=" .. support.tempFolder() }))
end

TestLimits = {}

local HANGS = {
    "while true do end",
    "function engine.draw() while true do end end",
    "while true do pcall(function() while true do end end) end",
    "coroutine.wrap(function() while true do end end)()",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "xpcall(error, function() while true do end end)",
    "local _ <close> = setmetatable({}, { __close = function() while true do end end })",
    "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
    "string.find(('a'):rep(9999), ('a*'):rep(20) .. 'b')",
    "table.move({}, 1, math.maxinteger - 1, 2)",
    "while true do engine.timer.sleep(0.05) end",
}

function TestLimits.testEveryHangIsStoppedAtItsLine()
    local children = {}
    for index, source in ipairs(HANGS) do
        local script = support.tempFile("main.lua", "\n" .. source)
        children[index] = process.start({ "--headless", "--size=8x8", "--time-limit=1", script })
    end
    for index, child in ipairs(children) do
        lu.assertEquals(child:status(), 1, HANGS[index])
        lu.assertStrMatches(child:output(), ".*main%.lua:2: [^\n]*%-%-time%-limit.*")
    end
end

function TestLimits.testTheTimeLimitIsOnByDefault()
    local script = support.quote(support.tempFile("main.lua", HANGS[#HANGS]))
    local output, status = support.shell(("timeout 60 %s --headless %s 2>&1"):format(
        support.quote(support.child), script))
    lu.assertEquals(status, 1)
    lu.assertStrContains(output, "time limit of 5 s")
end

function TestLimits.testAHangWhileClosingIsStopped()
    local source = "Kept = setmetatable({}, { __gc = function() while true do end end })"
    fails(runScript(source, "--time-limit", "0.5"), "--time-limit")
end

function TestLimits.testEndlessSwitchingIsStopped()
    fails(runScript("engine.event.switch('main.lua')", "--size=8x8"), "without a frame")
end

function TestLimits.testTheTimeLimitIsForEachCallback()
    local source = "function engine.update() engine.timer.sleep(0.1) end"
    succeeds(runScript(source, "--time-limit", "1", "--frames", "15", "--size", "8x8"))
end

function TestLimits.testALargeFileThatTheUserNamedEarnsTimeOnce()
    local large = support.tempPath("large.bin")
    support.shell("truncate -s 128M " .. support.quote(large))
    local source = "while true do engine.filesystem.read(...) collectgarbage() end"
    local started = engine.timer.getTime()
    fails(runScript(source, "--time-limit", "0.5", large), "--time-limit")
    lu.assertTrue(engine.timer.getTime() - started > 3 * 0.5)
end

function TestLimits.testTheMemoryLimitCountsEverything()
    local hogs = {
        "local t = {} for i = 1, math.huge do t[i] = { i } end",
        "local t = {} for i = 1, math.huge do t[i] = engine.graphics.newCanvas(512, 512) end",
        "local s = ('x'):rep(1 << 28)",
        "coroutine.wrap(function() local s = 'x' while true do s = s .. s end end)()",
    }
    for _, source in ipairs(hogs) do
        local result = runScript("\n" .. source, "--memory-limit=16")
        fails(result, "main.lua:2:", "16 MiB", "--memory-limit")
    end
    succeeds(runScript("for _ = 1, 200 do local _ = ('x'):rep(1 << 20) end", "--memory-limit=16"))
    fails(runScript("", "--memory-limit", "1"), "--memory-limit")
end

function TestLimits.testCtrlCAlwaysWorks()
    local sources = {
        [[function engine.draw() print("ready") engine.timer.sleep(0.01) end
          function engine.quit() return true end]],
        "print('ready') while true do pcall(function() while true do end end) end",
        "print('ready') " .. HANGS[9],
    }
    for _, source in ipairs(sources) do
        local script = support.tempFile("main.lua", source)
        local arguments = { "--headless", "--trusted", "--frames=99999", script }
        if support.isWindows then -- where it comes through a console
            lu.assertEquals(select(2, windows.helper({ "interrupt", arguments })), 130, source)
        else
            local child <close> = process.start(arguments)
            child:waitFor("ready")
            child:signal("INT")
            lu.assertEquals(child:status(), 130, source)
        end
    end
end
