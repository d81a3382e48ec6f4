-- Files that real exporters wrote, against what three.js makes of them.
local lu = require("luaunit")
local support = require("tests.support")

local function numbers(text)
    local list = {}
    for word in text:gmatch("%S+") do
        list[#list + 1] = tonumber(word)
    end
    return list
end

local function assertBounds(object, text, what)
    local expected, largest = numbers(text), 0
    for _, value in ipairs(expected) do
        largest = math.max(largest, math.abs(value))
    end
    lu.assertAlmostEquals({ object:getBounds() }, expected, largest * 0.002, what)
end

local function checkRow(path, triangles, bounds, clips, clip, time, posedBounds)
    if triangles == "refused" then
        lu.assertErrorMsgContains("KHR_draco_mesh_compression", engine.model.load, path)
        return
    end
    local model <close> = engine.model.load(path)
    local mesh <close> = engine.mesh.load(path)
    lu.assertEquals(model:getTriangleCount(), tonumber(triangles), path)
    lu.assertEquals(model:getAnimationCount(), tonumber(clips), path)
    assertBounds(model, bounds, path)
    assertBounds(mesh, bounds, path .. ", flattened")
    if tonumber(clip) then
        model:animate(tonumber(clip), tonumber(time))
        assertBounds(model, posedBounds, path .. ", posed")
    end
end

local tests = {}

function tests.testEveryRowOfTheTable()
    local folder, rows = support.shared("data/gltf"), 0
    for line in support.read(folder .. "/expected.tsv"):gmatch("\n([^\n]+)") do
        local file, triangles, bounds, clips, clip, time, posed = line:match(("([^\t]*)\t?"):rep(7))
        checkRow(folder .. "/" .. file, triangles, bounds, clips, clip, time, posed)
        rows = rows + 1
    end
    lu.assertTrue(rows > 50)
end

return tests
