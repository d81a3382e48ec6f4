-- Triangles that keep their face's area, and all turn its way, cover it exactly once.
local lu = require("luaunit")

local tests = {}

local function twiceArea(a, b, c)
    return (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])
end

-- `plane` picks the axes that the outline is laid in.
local function trianglesOf(outline, plane)
    local vertices, face = {}, {}
    for i, point in ipairs(outline) do
        vertices[i], face[i] = { 0, 0, 0 }, i
        vertices[i][plane % 3 + 1] = point[1]
        vertices[i][(plane + 1 + plane // 3 % 2) % 3 + 1] = point[2]
    end
    local corners = engine.mesh.new(vertices, { face }):getTriangles(1)
    lu.assertEquals(#corners, 3 * (#outline - 2))
    return corners
end

local function assertCovers(outline, plane)
    local corners, expected, covered = trianglesOf(outline, plane or 0), 0, 0
    for i, point in ipairs(outline) do
        expected = expected + twiceArea({ 0, 0 }, point, outline[i % #outline + 1])
    end
    for i = 1, #corners, 3 do
        local a, b, c = table.unpack(corners, i, i + 2)
        local area = twiceArea(outline[a], outline[b], outline[c])
        assert(area / expected >= 0, "a triangle is wound the other way")
        covered = covered + math.abs(area)
    end
    lu.assertEquals(covered, math.abs(expected))
end

-- Whole numbers, so that floats hold them and areas are exact.
local function polar(radius, angle)
    return { math.floor(radius * math.cos(angle)), math.floor(radius * math.sin(angle)) }
end

local function star(count, least)
    local outline = {}
    for i = 1, count do
        outline[i] = polar(math.random(least, 1 << 23), 2 * math.pi * i / count)
    end
    return outline
end

function tests.testRandomStarsKeepTheirArea()
    math.randomseed(4)
    for round = 1, 600 do
        assertCovers(star(math.random(4, 80), 100000), round)
    end
end

-- Columns of random tops and bottoms: full of straight corners and repeated points.
local function skyline(width, tallest)
    local outline = {}
    for side = 1, -1, -2 do
        for column = 0, width - 1 do
            local x, y = side == 1 and column or width - column, -side * math.random(1, tallest)
            table.move({ { x, y }, { x + side, y } }, 1, 2, #outline + 1, outline)
        end
    end
    return outline
end

function tests.testSkylinesKeepTheirArea()
    math.randomseed(5)
    for round = 1, 600 do
        assertCovers(skyline(math.random(1, 20), 4), round)
    end
end

-- Long, slanting ears pass near most other corners, so these are left to the sweep.
function tests.testSlantingCombsKeepTheirArea()
    math.randomseed(8)
    for round, width in ipairs({ 500, 500, 500, 500, 2000, 2000, 30000 }) do
        local outline = skyline(width, width)
        for _, point in ipairs(outline) do
            point[1], point[2] = point[1] + 100 * point[2], 100 * point[2]
        end
        assertCovers(outline, round)
    end
end

function tests.testAHoleJoinedByASlitStaysOpen()
    -- stylua: ignore
    local outline = { { 0, 0 }, { 9, 0 }, { 9, 9 }, { 0, 9 }, { 0, 0 },
        { 3, 3 }, { 3, 6 }, { 6, 6 }, { 6, 3 }, { 3, 3 } }
    for _ = 1, #outline do
        table.insert(outline, table.remove(outline, 1))
        assertCovers(outline)
    end
end

function tests.testHugeFacesKeepTheirArea()
    math.randomseed(6)
    assertCovers(star(50000, 1 << 22))
    local spiral, count = {}, 25000
    for i = 1, count do
        local angle, radius = i / 40, 40000 + 100 * i
        for place, reach in pairs({ [i] = radius + 10000, [2 * count + 1 - i] = radius }) do
            spiral[place] = polar(reach, angle)
        end
    end
    assertCovers(spiral)
end

function tests.testCrossedAndFlatFacesStillGiveTriangles()
    math.randomseed(7)
    for _, shape in ipairs({ { 5, 9 }, { 40, 0 }, { 40, 2 }, { 5000, 3 }, { 5000, 100000 } }) do
        local outline = {}
        for i = 1, shape[1] do
            outline[i] = { math.random(0, shape[2]), math.random(0, shape[2]) }
        end
        trianglesOf(outline, 0)
    end
end

return tests
