local lu = require("luaunit")
local store = require("lib.store")
local support = require("tests.support")

TestStore = {}

local function randomValue(depth)
    local kind = math.random(depth > 3 and 4 or 6)
    if kind == 1 then
        return math.random(0)
    elseif kind == 2 then
        return (math.random() - 0.5) * 10.0 ^ math.random(-30, 30)
    elseif kind == 3 then
        return string.pack("j", math.random(0)) .. math.random(9)
    elseif kind == 4 then
        return math.random(2) == 1
    end
    local result = {}
    for index = 1, math.random(0, 5) do
        result[math.random(2) == 1 and index or randomValue(9)] = randomValue(depth + 1)
    end
    return result
end

function TestStore.testRandomDataComesBackEqual()
    math.randomseed(1)
    for _ = 1, 300 do
        local value = { randomValue(1), name = randomValue(1) }
        lu.assertEquals(store.decode(store.encode(value)), value)
    end
end

function TestStore.testNumbersKeepTheirKind()
    local values = { 1, 1.0, 2.0 ^ 53, 0.1, math.mininteger, math.huge, -math.huge, 1e-320 }
    local back = store.decode(store.encode(values))
    for index, value in ipairs(values) do
        lu.assertEquals({ back[index], math.type(back[index]) }, { value, math.type(value) })
    end
    lu.assertNaN(store.decode(store.encode({ 0 / 0 }))[1])
end

function TestStore.testTheFileIsLuaEvenWithKeywordsForKeys()
    local value = { ["end"] = 1, ["nil"] = 2, ["while"] = 3, ["and"] = 4, ending = 5 }
    lu.assertEquals(assert(load(store.encode(value)))(), value)
end

function TestStore.testReadsWhatPeopleWrite()
    local text = "\u{FEFF}-- note\r\nreturn { a = 'x\\x41', --[[ long ]] [2] = [[y]]; -1e-2, }\r"
    lu.assertEquals(store.decode(text), { -0.01, "y", a = "xA" })
end

function TestStore.testLineEndingsInStringsAreAllAlike()
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
        local text = ("{ [==[\na\nb]]]==], 'c\\\nd', 0x1e, 2E+2 }\n"):gsub("\n", ending)
        lu.assertEquals(store.decode(text), { "a\nb]]", "c\nd", 30, 200 })
        lu.assertStrContains(select(2, store.decode(text .. "!")), "data:5: expected the end")
    end
end

function TestStore.testASaveThatIsCutShortAnywhereIsRefused()
    local text = store.encode({ "a\0\n", -1 / 0, [1.5] = { key = true } }):sub(1, -2)
    for length = 0, #text - 1 do
        lu.assertStrContains(select(2, store.decode(text:sub(1, length))), "data:")
    end
end

function TestStore.testCodeIsNotData()
    for _, text in ipairs({ "{\nprint(1)}", "{\n('x'):rep(9)}", "{}\nprint()", "{\n1", "{\n'a" }) do
        local value, failure = store.decode(text, "save")
        lu.assertNil(value)
        lu.assertStrContains(failure, "save:2: ")
    end
    lu.assertStrContains(select(2, store.decode(("{"):rep(1e5))), "nested")
end

function TestStore.testTheParserRaisesAndOnlyDamageIsReturned()
    lu.assertErrorMsgContains("save:1: expected", engine.luadata.decode, "{!", "save")
    support.failEachAllocation(function()
        lu.assertEquals(store.decode("{ { 'some text' } }"), { { "some text" } })
    end)
end

function TestStore.testRefusesWhatIsNotData()
    local loop = {}
    loop.self = loop
    lu.assertErrorMsgContains("holds itself", store.encode, loop)
    lu.assertErrorMsgContains("a function cannot be stored", store.encode, { print })
    lu.assertErrorMsgContains("a table cannot be stored", store.encode, { [{}] = 1 })
end

function TestStore.testOutlivesTheProcess()
    local game = support.tempFolder({ ["main.lua"] = [[
        local store = require("lib.store")
        local saved = store.load("slots/one") or { runs = 0 }
        saved.runs = saved.runs + 1
        assert(store.save("slots/one", saved))
        print(saved.runs)]] })
    lu.assertEquals(support.succeeds(support.run({ "--headless", game })), "1\n")
    lu.assertEquals(support.succeeds(support.run({ "--headless", game })), "2\n")
end
