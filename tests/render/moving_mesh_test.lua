-- Meshes that are edited or deformed look as if they had been made that way.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local g, matrix, L = engine.graphics, engine.matrix, engine.light

local tests = {}
local CAMERA = { position = { 0.2, -2.2, 1.6 }, target = { 0, 0, 0 }, fov = 1.1 }

-- A square sheet of `cells` x `cells`, at the heights that a function gives.
local function sheet(cells, heightAt, quads)
    local vertices, faces = {}, {}
    for row = 0, cells do
        for column = 0, cells do
            local x, y = column / cells * 2 - 1, row / cells * 2 - 1
            vertices[#vertices + 1] = { x, y, heightAt(x, y), uv = { column / cells, row / cells } }
            local here, below = #vertices, #vertices - cells - 1
            if row > 0 and column > 0 then
                faces[#faces + 1] = { below - 1, below, here, quads and here - 1 or nil }
                faces[#faces + 1] = not quads and { below - 1, here, here - 1 } or nil
            end
        end
    end
    return engine.mesh.new(vertices, faces), vertices, faces
end

local function level() return 0 end
local function wave(x, y) return 0.15 * L.sin(4 * x) * L.cos(3 * y) end
local function waving(v) return v.position + L.vec(0, 0, wave(v.position.x, v.position.y)) end

local function show(mesh, options)
    return pictures.draw(280, 150, function()
        g.setCamera(CAMERA)
        mesh:draw(options)
    end)
end

-- Rounding may move an edge past a pixel's centre, or a normal by a step.
local function assertAlike(a, b, levels)
    local wrong = 0
    pictures.each(a, function(x, y, pixel)
        local other = pictures.pixel(b, x, y)
        local red, blue = (pixel >> 16 & 255) - (other >> 16 & 255), (pixel & 255) - (other & 255)
        wrong = wrong + (math.max(math.abs(red), math.abs(blue)) > (levels or 2) and 1 or 0)
    end)
    lu.assertTrue(pictures.ink(a) > 3000)
    lu.assertTrue(wrong <= 15, wrong .. " pixels differ")
end

function tests.testEditsGiveWhatANewMeshWould()
    math.randomseed(3)
    for _, shading in ipairs({ "flat", "smooth", "wireframe" }) do
        for _, quads in ipairs({ false, true }) do
            local mesh, vertices, faces = sheet(30, level, quads)
            local options = { shading = shading, light = { 1, 0.3, 1 } }
            for _, count in ipairs({ 1, 1, 5, 0, 400, 2 }) do
                show(mesh, options)
                for _ = 1, count do
                    local index = math.random(#vertices)
                    vertices[index][3] = math.random() * 0.04
                    mesh:setVertex(index, table.unpack(vertices[index]))
                end
                assertAlike(show(mesh, options), show(engine.mesh.new(vertices, faces), options))
            end
        end
    end
end

function tests.testTheBulkSetterTakesEitherKindOfList()
    local mesh = sheet(12, level)
    local goal, vertices = sheet(12, wave)
    local numbers = {}
    for _, vertex in ipairs(vertices) do
        table.move(vertex, 1, 3, #numbers + 1, numbers)
    end
    for _, list in ipairs({ vertices, numbers }) do
        mesh:setVertices({ 0, 0, 5 }, 7)
        lu.assertEquals({ mesh:getVertex(7) }, { 0, 0, 5 })
        show(mesh)
        mesh:setVertices(list)
        assertAlike(show(mesh), show(goal))
    end
    lu.assertErrorMsgContains("x, y and z", mesh.setVertices, mesh, { 1, 2 })
    lu.assertErrorMsgContains("only 168", mesh.setVertices, mesh, vertices, 2)
    lu.assertErrorMsgContains("vertex 2 of the list", mesh.setVertices, mesh,
        { { 0, 0, 0 }, { 0, 0 / 0, 0 } })
end

function tests.testAFaceThatBecomesConcaveIsCutAgain()
    for corner = 1, 4 do
        local vertices = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }
        local mesh = engine.mesh.new(vertices, { { 1, 2, 3, 4 } })
        for _, scale in ipairs({ 1, 1, -0.3 }) do
            vertices[corner] = { vertices[corner][1] * scale, vertices[corner][2] * scale, 0 }
            mesh:setVertex(corner, table.unpack(vertices[corner]))
            assertAlike(show(mesh), show(engine.mesh.new(vertices, { { 1, 2, 3, 4 } })))
        end
    end
end

function tests.testAMeshsOwnNormalsAreKept()
    local _, vertices, faces = sheet(4, level)
    for _, vertex in ipairs(vertices) do
        vertex.normal = { vertex[1], 0, 1 }
    end
    local mesh = engine.mesh.new(vertices, faces)
    local smooth = { shading = "smooth", light = { 1, 0, 0.3 } }
    local before = show(mesh, smooth)
    for _ = 1, 2 do
        mesh:setVertex(1, mesh:getVertex(1))
        assertAlike(show(mesh, smooth), before)
    end
    smooth.deform = function(v) return v.position end
    assertAlike(show(mesh, smooth), before)
end

function tests.testOneMeshInSeveralPosesAndColours()
    local mesh = engine.mesh.new({ { 4, 4, -1 }, { 4, 2, -1 }, { 4, 2, 1 }, { 4, 4, 1 } },
        { { 1, 2, 3, 4 } })
    for _, setColor in ipairs({
        function(...) for vertex = 1, 4 do mesh:setVertexColor(vertex, ...) end end,
        function(...) mesh:setFaceColor(1, ...) end,
    }) do
        pictures.assertDraws("RGBW", function()
            g.setCamera({})
            for i, color in ipairs({ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 } }) do
                local left, right = 6 - 2 * i, 4 - 2 * i
                mesh:setVertices({ 4, left, -1, 4, right, -1, 4, right, 1, 4, left, 1 })
                setColor(color)
                mesh:draw({ shading = "unlit" })
            end
        end)
    end
end

function tests.testDeformGivesWhatANewMeshWould()
    for _, cells in ipairs({ 6, 90 }) do -- the second takes several jobs
        local still, moved = sheet(cells, level), sheet(cells, wave)
        for _, shading in ipairs({ "flat", "smooth", "wireframe" }) do
            local options = { shading = shading, light = { 1, 0.3, 1 } }
            local expected = show(moved, options)
            options.deform = waving
            assertAlike(show(still, options), expected, 3)
        end
    end
end

function tests.testDeformReadsEveryInput()
    local mesh, vertices, faces = sheet(8, level)
    for index, vertex in ipairs(vertices) do
        vertex.color = { vertex.uv[2] > 0.5 and 1 or 0.2, 1, 1 }
        mesh:setVertexColor(index, vertex.color)
        vertex[3] = 0.3 * vertex.uv[1] - 0.2 * vertex.uv[2] + 0.1 * vertex.color[1]
    end
    assertAlike(show(mesh, { deform = function(v)
        return v.position + v.normal * (0.3 * v.u - 0.2 * v.v + 0.1 * v.color.r)
    end }), show(engine.mesh.new(vertices, faces)))
end

function tests.testWhatDeformBringsIntoViewIsDrawnAndPicked()
    local mesh, options = sheet(20, function() return 500 end), { deform = function(v)
        return v.position.x, v.position.y, 0
    end }
    local still = sheet(20, level)
    assertAlike(show(mesh, options), show(still))
    pictures.draw(280, 150, function()
        lu.assertNil(mesh:pick(140, 75))
        lu.assertEquals(mesh:pick(141, 75, options), (still:pick(141, 75)))
    end)
end

function tests.testVerticesThatAreNotFiniteDropTheirTrianglesAlone()
    local mesh, vertices, faces = sheet(20, level)
    local kept = {}
    for _, face in ipairs(faces) do
        local rightmost = math.max(vertices[face[1]][1], vertices[face[2]][1], vertices[face[3]][1])
        kept[#kept + 1] = rightmost < 0.25 and face or nil
    end
    for _, bad in ipairs({ 0 / 0, math.huge, -math.huge }) do
        for _, shading in ipairs({ "flat", "smooth" }) do
            assertAlike(show(mesh, { shading = shading, deform = function(v)
                return v.position + L.vec(0, 0, L.select(v.position.x - 0.25, bad, 0))
            end }), show(engine.mesh.new(vertices, kept), { shading = shading }))
        end
    end
end

function tests.testStarsLinesAndPointsMoveToo()
    local vertices, star = {}, {}
    for i = 1, 5 do
        vertices[i], star[i] = { math.cos(i * 0.8 * math.pi), math.sin(i * 0.8 * math.pi), 0 }, i
    end
    local mesh = engine.mesh.new(vertices, { star, { 1, 3 }, { 2 } })
    local shifted = pictures.draw(280, 150, function()
        g.setCamera(CAMERA)
        mesh:draw(matrix.scaling(1.5):translate(0.25, 0, 0))
    end)
    assertAlike(show(mesh,
        { deform = function(v) return v.position * 1.5 + L.vec(0.25, 0, 0) end }), shifted)
end

function tests.testEachAllocationMayFail()
    local texture = pictures.fromText("RG")
    pictures.failEachAllocation(function()
        local mesh = sheet(3, level, true)
        for step = 1, 3 do
            mesh:draw({ shading = "smooth", texture = texture,
                deform = step == 3 and waving or nil })
            mesh:setVertex(1, -1, -1, step / 9)
            mesh:setVertexColor(1, 1, 0, 0)
        end
        g.getPixel(0, 0)
    end)
end

return tests
