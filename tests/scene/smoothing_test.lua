local lu = require("luaunit")
local modelFiles = require("tests.support.model_files")
local pictures = require("tests.support.pictures")
local support = require("tests.support")

local g, L = engine.graphics, engine.light
local tests = {}

-- A prism about the y axis, of loose triangles, with a lid. Every `flipped`th is wound backwards.
local function prism(sides, flipped)
    local points, faces = {}, {}
    local function at(side, y)
        local angle = (side % sides + 0.5) * 2 * math.pi / sides
        return { math.sin(angle), y, math.cos(angle) }
    end
    local function add(a, b, c)
        table.move({ a, b, c }, 1, 3, #points + 1, points)
        local last = #points
        faces[#faces + 1] = (#faces + 1) % (flipped or math.huge) == 0
            and { last, last - 1, last - 2 } or { last - 2, last - 1, last }
    end
    for side = 1, sides do
        add(at(side, -1), at(side + 1, -1), at(side + 1, 1))
        add(at(side, -1), at(side + 1, 1), at(side, 1))
        add(at(side, 1), at(side + 1, 1), { 0, 1, 0 })
    end
    return engine.mesh.new(points, faces)
end

-- The normal at a point of the front.
local function normalAt(mesh, x, y)
    local red, green, blue = pictures.draw(3, 3, function()
        g.setCamera({ position = { x, y, 5 }, target = { x, y, 0 }, up = { 0, 1, 0 },
            orthographic = 0.01 })
        g.setLighting(function(p) return L.normalize(p.normal) * 0.5 + 0.5 end)
        mesh:draw(nil, { shading = "smooth" })
    end):getPixel(1, 1)
    return { 2 * red - 1, 2 * green - 1, 2 * blue - 1 }
end

function tests.testOnlyEdgesWithinTheAngleAreBlended()
    for _, flipped in ipairs({ math.huge, 4 }) do
        local mesh = prism(12, flipped)
        mesh:smooth(math.rad(29))
        lu.assertAlmostEquals(normalAt(mesh, 0.25, 0.95), { 0, 0, 1 }, 0.02)
        mesh:smooth(math.rad(30))
        lu.assertAlmostEquals(normalAt(mesh, 0.25, 0.95), { 0.25, 0, 0.968 }, 0.02)
        lu.assertAlmostEquals(normalAt(mesh, -0.25, -0.95), { -0.25, 0, 0.968 }, 0.02)
    end
    local round = prism(12)
    round:smooth(math.pi)
    lu.assertTrue(normalAt(round, 0.25, 0.95)[2] > 0.1)
    lu.assertErrorMsgContains("from 0 to pi", round.smooth, round, 40)
end

function tests.testALargeMeshWithAHubKeepsItsCounts()
    local mesh = prism(9000)
    mesh:smooth(0.5)
    lu.assertAlmostEquals(normalAt(mesh, 0.6, 0.99), { 0.6, 0, 0.8 }, 0.02)
    lu.assertEquals({ mesh:getCounts() }, { 81000, 27000 })
end

function tests.testTheViewerSmoothsUpToItsCrease()
    local path = support.tempPath("prism.stl")
    prism(12):save(path)
    local function isFaceted(settings)
        local pixel = modelFiles.photograph(path, "up=y " .. settings)
        return pixel(29, 32) == pixel(35, 32)
    end
    lu.assertEquals({ isFaceted(""), isFaceted("shading=smooth"), isFaceted("crease=20"),
        isFaceted("crease=35") }, { true, false, true, false })
end

function tests.testRunningOutOfMemoryLeaksNothing()
    local text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\nl 1 2"
    lu.assertTrue(support.failEachAllocation(function()
        engine.mesh.decode(text, "a.obj"):smooth(1)
    end) > 20)
end

return tests
