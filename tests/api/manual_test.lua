-- Runs each ```lua block of the manual as a game's main.lua, and compiles each ```lua fragment.
-- It also follows the links between pages.

local lu = require("luaunit")
local support = require("tests.support")

TestManual = {}

for page in support.shell("ls README.md docs/*.md 2>/dev/null"):gmatch("[^\n]+") do
    local text, name = support.read(page), page:match("([^/]*)%.md")
    for at, kind, source in text:gmatch("\n() *```lua([^\n]*)\n(.-)\n *```") do
        local line = select(2, text:sub(1, at):gsub("\n", "")) + 1
        TestManual[("test_%s_line_%d"):format(name, line)] = function()
            if kind == "" then
                support.succeeds(support.runScript(source, "--frames", "3", "--size", "320x200"))
            else
                local chunk, failure = load(source)
                lu.assertNotNil(chunk or load("return " .. source), failure)
            end
        end
    end
    TestManual[("test_%s_links"):format(name)] = function()
        for target in text:gsub("```.-```", ""):gsub("`.-`", ""):gmatch("%]%(([^)#]+)") do
            local path = page:gsub("[^/]*$", "") .. target
            lu.assertTrue(target:find("://") ~= nil or support.exists(path), "no " .. path)
        end
    end
end
