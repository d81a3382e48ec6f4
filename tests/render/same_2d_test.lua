local lu = require("luaunit")
local support = require("tests.support")

local tests = {}

local SCENE = support.read("tests/render/random_2d.lua")

function tests.testPixelsDependOnNeitherThreadsNorInstructionSet()
    local function frame(...)
        local path = support.tempPath("frame.png")
        local result = support.runScript(SCENE, "--size", "601x303", "--screenshot", path, ...)
        return result.status ~= 2 and support.succeeds(result) and support.read(path)
    end
    local first, compared = frame("--threads", "7"), 0
    for _, isa in ipairs({ "sse2", "avx2", "neon" }) do
        local other = frame("--threads", "1", "--isa", isa) -- false if the processor lacks it
        lu.assertTrue(not other or other == first, isa)
        compared = compared + (other and 1 or 0)
    end
    lu.assertTrue(compared > 0)
end

return tests
