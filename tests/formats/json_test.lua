local lu = require("luaunit")
local support = require("tests.support")

local decode, encode = engine.json.decode, engine.json.encode

local tests = {}

function tests.testEveryKindOfValueIsRead()
    local value =
        decode('{"list": [1, -2.5e1, true, false, null, "x"], "none": null, "in": {"a": []}}')
    lu.assertEquals(value, { list = { 1, -25.0, true, false, nil, "x" }, ["in"] = { a = {} } })
    lu.assertEquals({ math.type(value.list[1]), math.type(value.list[2]) }, { "integer", "float" })
    lu.assertEquals(decode([["\u00e9\ud83d\ude00\n\u0000é"]]), "é😀\n\0é")
    lu.assertEquals(decode("-9223372036854775808"), math.mininteger)
    lu.assertEquals(decode("9223372036854775808"), 2.0 ^ 63)
    lu.assertNil(decode("null"))
end

function tests.testAByteOrderMarkAndAnyLineEndingAreAllowed()
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
        local text = ("\xEF\xBB\xBF[\n\t1,\n\n2 ]\n"):gsub("\n", ending)
        lu.assertEquals(decode(text), { 1, 2 })
        lu.assertErrorMsgContains("a.json:4: ", decode, (text:gsub("2", "two")), "a.json")
    end
end

function tests.testBadTextNamesItsLineAndCause()
    for text, message in pairs({
        [""] = "JSON:1: the JSON ends too soon",
        ['{"a":\n[1, 2'] = "JSON:2: the JSON ends too soon",
        ["[1,\n2,]"] = "JSON:2: unallowed token",
        ["[1] 2"] = "JSON:1: trailing garbage",
        ['"\xFF"'] = "JSON:1: invalid bytes in UTF8 string",
        ["1e999"] = "JSON:1: this number is too large",
        ["\xFF\xFE[\0"] = "UTF-16",
        [("["):rep(100000)] = "nested more than 100 deep",
    }) do
        lu.assertErrorMsgContains(message, decode, text)
    end
end

function tests.testKeysAreWrittenInOrder()
    local value = { b = { 1, nil, 3.0 }, a = 'say "é"\n', ab = {} }
    lu.assertEquals(encode(value), [[{"a":"say \"é\"\n","ab":[],"b":[1,null,3.0]}]])
    lu.assertEquals(encode({ a = 1 }, { indent = true }), '{\n    "a": 1\n}\n')
    lu.assertEquals(encode(decode('[{},[],{"a":{}}]')), '[{},[],{"a":{}}]')
end

function tests.testNumbersComeBackExactly()
    for _ = 1, 2000 do
        local float, integer = (math.random() - 0.5) * 10.0 ^ math.random(-30, 30), math.random(0)
        local short = math.random(99999) / 1000
        lu.assertEquals(decode(encode({ float, integer, short })), { float, integer, short })
    end
    lu.assertEquals(encode(0.1), "0.1")
end

function tests.testWhatJsonCannotHoldIsRefused()
    local loop = {}
    loop[1] = loop
    for message, value in pairs({
        ["a function"] = { print },
        ["infinity or NaN"] = 0 / 0,
        ["not UTF-8"] = "\xFF",
        ["both list items and names"] = { 1, a = 2 },
        ["and not 0"] = { [0] = 1 },
        ["reaches as far as 1000000"] = { [1000000] = 1 },
        ["holds itself"] = loop,
    }) do
        lu.assertErrorMsgContains(message, encode, value)
    end
    lu.assertErrorMsgContains("indnet", encode, 1, { indnet = true })
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local runs = support.failEachAllocation(function()
        lu.assertEquals(encode(decode('{"a\\n":[1,{}]}')), '{"a\\n":[1,{}]}')
    end)
    lu.assertTrue(runs > 5)
end

return tests
