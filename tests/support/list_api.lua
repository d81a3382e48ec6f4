-- Prints the name of each function that the running engine has, for reference_test.lua.

function engine.draw()
    for name, value in pairs(engine) do
        for member in pairs(type(value) == "table" and value or {}) do
            print("engine." .. name .. "." .. member)
        end
        if type(value) ~= "table" and name ~= "draw" then
            print("engine." .. name)
        end
    end
    for class, make in pairs(require("tests.support.specimens")) do
        for method in pairs(debug.getmetatable(make()).__index) do
            print(class .. ":" .. method)
        end
    end
    require("tests.support").cleanUp()
end
