-- Files big enough for workers to read ahead in.
local lu = require("luaunit")
local support = require("tests.support")

local tests = {}

local COUNT = 30000

-- Saves each file as it was read, or prints why it was not.
local RESAVE = [[
for index, path in ipairs({ ... }) do
    local good, result = pcall(engine.mesh.load, path)
    if good then
        result:save(engine.filesystem.getOutput() .. "/" .. index)
    else
        print(result)
    end
end
]]

local function outcome(threads, paths)
    local folder = support.tempPath("out")
    local arguments = { "--threads", threads, "--out", folder, table.unpack(paths) }
    local result = support.runScript(RESAVE, table.unpack(arguments))
    return support.succeeds(result) .. support.shell("cd " .. folder .. " && cksum *")
end

-- `odd` gives the text for some faces, by their number.
local function offText(odd)
    local lines = { ("OFF\n%d %d 0"):format(COUNT, 2 * COUNT) }
    for i = 1, COUNT do
        local color = i == 20000 and " 9 8 7" or ""
        lines[#lines + 1] = ("%d.5 %d -%d.25%s"):format(i, i % 97, i % 13, color)
    end
    for i = 1, 2 * COUNT do
        lines[#lines + 1] = odd(i) or ("3 %d %d %d"):format(i % COUNT, i // 3, i % 1000)
    end
    return table.concat(lines, "\n") .. "\n3 0 1 2\n"
end

local function objText(odd)
    local lines = {}
    for i = 1, COUNT do
        lines[#lines + 1] = ("v %d.5 %d 1\nvt 0.5 %d"):format(i, i % 97, i)
    end
    for i = 1, 2 * COUNT do
        lines[#lines + 1] = odd(i) or ("f %d/1 %d/2 7/3"):format(i % COUNT + 1, i // 3 + 1)
    end
    return table.concat(lines, "\n")
end

local function plyText(odd)
    return offText(odd):gsub("^OFF\n(%d+) (%d+) 0", "ply\nformat ascii 1.0\nelement vertex %1\n"
        .. "property float x\nproperty float y\nproperty float z\nelement face %2\n"
        .. "property list uchar int vertex_indices\nend_header")
end

local function stlText(odd)
    local lines = { "solid" }
    for i = 1, COUNT do
        lines[i + 1] = odd(i) or ("facet normal 0 0 1\nouter loop\nvertex %d.5 0 0\nvertex 0 1 0\n"
            .. "vertex %d.5 0 1e-1\nendloop\nendfacet"):format(i, i % 97)
    end
    return table.concat(lines, "\n")
end

local function every(step, text)
    return function(i)
        return i % step == 0 and text or nil
    end
end

function tests.testThreadsChangeNeitherResultsNorErrors()
    local paths = {
        support.tempFile("colors.off", offText(every(25001, "4 0 1 2 3 200 100 0 # late colour"))),
        support.tempFile("wrapped.off", offText(every(2, "4 1\n1\n2\n\n3"))),
        support.tempFile("damaged.off", offText(every(21000, "3 0 1 " .. COUNT))),
        support.tempFile("relative.obj", objText(every(9000, "v 1 2 3\nusemtl a\nf -1 -2 \\\n-3"))),
        support.tempFile("damaged.obj", objText(every(21000, "f 1 2 -99999"))),
        support.tempFile("quads.ply", (plyText(every(9000, "comment a quad\n4 0 1 2 3")))),
        support.tempFile("damaged.ply", (plyText(every(21000, "3 0 1 -1")))),
        support.tempFile("solids.stl", stlText(every(9000, "endsolid endfacet\nsolid b"))),
        support.tempFile("damaged.stl", stlText(every(21000, "facet\nendfacet"))),
    }
    local inOrder = outcome(1, paths)
    lu.assertStrContains(inOrder, "damaged.off:51002: a vertex index")
    lu.assertStrContains(inOrder, "damaged.obj:81000: vertex -99999")
    lu.assertStrContains(inOrder, "damaged.ply:51009: there is no vertex -1")
    lu.assertStrContains(inOrder, "damaged.stl:146996: expected 'outer'")
    lu.assertEquals(select(2, inOrder:gsub("%d+ %d+ [12468]\n", "")), 5)
    lu.assertEquals(outcome(3, paths), inOrder)
end

function tests.testALoaderReportsRisingProgress()
    local loader = engine.mesh.newLoader(support.tempFile("big.off", offText(every(1e9))))
    local steps, last = 0, -1
    local mesh
    repeat
        lu.assertTrue(loader:getProgress() > last and loader:getProgress() <= 1)
        steps, last = steps + 1, loader:getProgress()
        mesh = loader:step(1)
    until mesh
    lu.assertTrue(steps >= 4)
    lu.assertEquals({ mesh:getCounts() }, { COUNT, 2 * COUNT })
    lu.assertEquals(mesh:getFace(50000), { 20001, 16667, 1 })
    lu.assertErrorMsgContains("released", loader.step, loader)
end

function tests.testLoadingHoldsUnderThreeTimesTheFile()
    local text = offText(every(1e9))
    local path = support.tempFile("big.off", text)
    collectgarbage()
    local before, peak = engine.testing.getMemoryUsed(), 0
    local loader = engine.mesh.newLoader(path)
    repeat
        peak = math.max(peak, engine.testing.getMemoryUsed() - before)
    until loader:step(1)
    lu.assertTrue(peak > #text and peak < 3 * #text, peak / #text)
end

function tests.testAnUnknownKindOfFileGetsTheListOfKnownOnes()
    local path = support.tempFile("a.fbx", "Kaydara FBX Binary  \0")
    lu.assertErrorMsgContains("a.fbx: not a kind of model that can be read: those are .off, .obj, ",
        engine.mesh.load, path)
    support.fails(support.run({ "--headless", path }), ".off, .obj, ", ".stl", ".ply")
end

return tests
