-- Faults of Lua's own that a script could reach, in releases that the build must not take.
local lu = require("luaunit")
local support = require("tests.support")

TestLua = {}

-- Lua 5.4.4 goes on using the stack that the metamethod made it leave.
function TestLua.testAConcatMetamethodMayGrowTheStack()
    local output = support.succeeds(support.runScript([[
        local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
        local function measure() return "<" .. depth(3000) .. ">" end
        local deep = setmetatable({}, { __concat = measure })
        local function join()
            local first = "a" .. "b" .. deep .. "c"
            return first, "k" .. deep .. deep
        end
        for _ = 1, 200 do
            assert(table.concat({ coroutine.wrap(join)() }, " ") == "ab<3000> k<3000>")
        end
        print("whole")]]))
    lu.assertEquals(output, "whole\n")
end
