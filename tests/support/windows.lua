-- What other Windows programs do to the engine, under make test-windows.

local support = require("tests.support")
local windows = {}

-- A path of the tests' as Windows spells it.
function windows.spelled(path)
    return (("Z:" .. path):gsub("/", "\\"))
end

-- Runs tests/ports/windows_helper.c, and returns its output and status. A list among the arguments
-- stands for the engine with those arguments.
function windows.helper(arguments)
    local program, words = windows.spelled(support.root .. "/build/windows/engine.exe"), {}
    for index, argument in ipairs(arguments) do
        words[index] = support.quote(type(argument) ~= "table" and argument
            or ('"%s" "%s"'):format(program, table.concat(argument, '" "')))
    end
    return support.shell(("timeout 100 wine build/windows/helper.exe %s 2>/dev/null"):format(
        table.concat(words, " ")))
end

return windows
