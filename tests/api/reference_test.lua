-- The engine, scripts/types and docs/reference.md must name the same functions.

local lu = require("luaunit")
local reference = require("tests.support.reference")
local support = require("tests.support")

local WITH_A_GAMEPAD = [[
    engine recording 1
    seed 0
    size 8 8 0
    resolution 0 0 0
    joystickadded 1 Pad
    frame 0 -]]

local declared, parents, real = {}, {}, {}
for _, file in ipairs(reference.read()) do
    for _, item in ipairs(file) do
        declared[item.name or item.title] = item
        parents[item.class or item] = item.parent
    end
end
local recording = support.tempFile("gamepad.txt", WITH_A_GAMEPAD)
local listing = support.run("--headless --trusted tests/support/list_api.lua --replay "
    .. recording)
for name in support.succeeds(listing):gmatch("%S+") do
    real[name] = true
end

local function isDeclared(name)
    local class, method = name:match("(.*)(:.*)")
    return declared[name] or parents[class] and isDeclared(parents[class] .. method)
end

local function assertNone(names)
    table.sort(names)
    lu.assertEquals(table.concat(names, " "), "")
end

TestReference = {}

function TestReference.testEveryFunctionIsDeclared()
    local missing = {}
    for name in pairs(real) do
        missing[#missing + 1] = not isDeclared(name) and name or nil
    end
    assertNone(missing)
end

function TestReference.testEveryDeclaredFunctionExistsAndIsDescribed()
    local wrong = {}
    for name, item in pairs(declared) do
        local exists = real[name:gsub("^engine%.Object:", "engine.Image:")]
        wrong[#wrong + 1] = item.name and not (exists and item.text[1]) and name or nil
    end
    assertNone(wrong)
end

function TestReference.testThePageIsCurrent()
    lu.assertTrue(support.read("docs/reference.md") == reference.render(), "run `make reference`")
end
