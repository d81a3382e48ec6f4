-- A frame depends on neither the thread count nor the instruction set.
local lu = require("luaunit")
local support = require("tests.support")

local SCRIPTS = {
    "tests/render/every_kernel.lua", "scripts/dog3d.lua", "scripts/rotator.lua",
    "scripts/viewer.lua", "scripts/explore.lua", "scripts/bunnies.lua", "scripts/lights.lua",
}

local function render(script, option, value)
    local path = support.tempPath("frame.png")
    local result = support.run({
        "--headless", "--frames", 3, "--size", "701x403", "--screenshot", path,
        option, value, script,
    })
    lu.skipIf(result.stderr:find("this processor cannot run") ~= nil, value .. " is absent")
    support.succeeds(result)
    return support.read(path)
end

local references = {}

local function assertSame(option, value)
    for _, script in ipairs(SCRIPTS) do
        references[script] = references[script] or render(script, "--threads", 1)
        lu.assertTrue(render(script, option, value) == references[script], script)
    end
end

TestSamePixels = {}

for _, threads in ipairs({ 2, 7 }) do
    TestSamePixels["testOnThreads" .. threads] = function()
        assertSame("--threads", threads)
    end
end

for _, isa in ipairs({ "sse2", "avx2" }) do
    TestSamePixels["testOn_" .. isa] = function()
        assertSame("--isa", isa)
    end
end
