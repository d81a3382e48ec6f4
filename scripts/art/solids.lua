-- Makes the stock solids and the rotator's backdrop:
--     engine scripts/art/solids.lua --headless --out models
local paint = require("lib.paint")

local GOLDEN = (1 + math.sqrt(5)) / 2
local RAINBOW = paint.ramp("E8483F", "F59A23", "F7D53B", "4CB85C", "2FA8D5", "5A5FD6", "C257C9")
local IVORY, INK, RED = paint.color("FAF5E6"), paint.color("1C2140"), paint.color("D8342C")

local function dot(a, b)
    return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

local function cross(a, b)
    return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

-- a + b * amount
local function along(a, b, amount)
    return { a[1] + b[1] * amount, a[2] + b[2] * amount, a[3] + b[3] * amount }
end

-- The points given, with every change of sign and every cycling of the axes.
local function symmetric(...)
    local points, seen = {}, {}
    for _, point in ipairs({ ... }) do
        for variant = 0, 23 do
            local made = {}
            for axis = 1, 3 do
                local value = point[(axis + variant // 8 - 1) % 3 + 1]
                made[axis] = variant >> (axis - 1) & 1 == 1 and 0 - value or value
            end
            local key = table.concat(made, " ")
            points[#points + 1] = not seen[key] and made or nil
            seen[key] = true
        end
    end
    return points
end

-- The face through points i, j and k, if all other points lie behind it and these are its first.
local function supportingFace(points, i, j, k)
    local normal = cross(along(points[j], points[i], -1), along(points[k], points[i], -1))
    if dot(normal, points[i]) < 0 then
        normal = along({ 0, 0, 0 }, normal, -1)
    end
    local face, middle = { normal = normal }, { 0, 0, 0 }
    for index, point in ipairs(points) do
        local height = dot(normal, along(point, points[i], -1))
        if height > 1e-9 then
            return nil
        elseif height > -1e-9 then
            face[#face + 1], middle = index, along(middle, point, 1)
        end
    end
    if face[1] ~= i or face[2] ~= j or face[3] ~= k then
        return nil
    end
    local across = along(points[i], middle, -1 / #face)
    local up = cross(normal, across)
    local function angle(index)
        local spoke = along(points[index], middle, -1 / #face)
        return math.atan(dot(spoke, up), dot(spoke, across))
    end
    table.sort(face, function(a, b)
        return angle(a) < angle(b)
    end)
    return face
end

-- The convex solid round some points, which surround the origin.
local function hull(points)
    local faces = {}
    for i = 1, #points do
        for j = i + 1, #points do
            for k = j + 1, #points do
                faces[#faces + 1] = supportingFace(points, i, j, k)
            end
        end
    end
    for i, face in ipairs(faces) do
        face.color = RAINBOW((i - 1) / (#faces - 1))
    end
    return points, faces
end

local function ring(x, y, radius, sides)
    local outline = {}
    for i = 1, sides do
        local angle = 2 * math.pi * (i - 0.5) / sides
        outline[2 * i - 1] = x + radius * math.cos(angle)
        outline[2 * i] = y + radius * math.sin(angle)
    end
    return outline
end

-- Adds a polygon on the face last added. `outline` is x, y, x, y ... as seen from outside.
local function addDecal(points, faces, center, up, outline, color)
    local across, face = cross(up, center), { color = color }
    local scale = 1 / math.sqrt(dot(across, across))
    for i = 1, #outline, 2 do
        points[#points + 1] = along(along(center, across, outline[i] * scale), up, outline[i + 1])
        face[#face + 1] = #points
    end
    faces[#faces + 1] = face
end

local TETRAHEDRON = { { 1, 1, 1 }, { 1, -1, -1 }, { -1, 1, -1 }, { -1, -1, 1 } }

-- Four half-size copies in the corners, which leave an octahedron empty.
local function hollowTetrahedron()
    local points, faces = {}, {}
    local _, sides = hull(TETRAHEDRON)
    for _, corner in ipairs(TETRAHEDRON) do
        local before = #points
        for i, point in ipairs(TETRAHEDRON) do
            points[before + i] = along(along({ 0, 0, 0 }, corner, 0.5), point, 0.5)
        end
        for _, side in ipairs(sides) do
            faces[#faces + 1] =
                { before + side[1], before + side[2], before + side[3], color = side.color }
        end
    end
    return points, faces
end

local PIPS = {
    { 0, 0 },
    { -1, -1, 1, 1 },
    { -1, 1, 0, 0, 1, -1 },
    { -1, -1, -1, 1, 1, -1, 1, 1 },
    { -1, -1, -1, 1, 0, 0, 1, -1, 1, 1 },
    { -1, -1, -1, 0, -1, 1, 1, -1, 1, 0, 1, 1 },
}

local function addPips(points, faces, axis, sign)
    local center, up = { 0, 0, 0 }, { 0, 0, 0 }
    center[axis], up[axis % 3 + 1] = sign, 1
    local count = sign > 0 and axis or 7 - axis
    for i = 1, 2 * count, 2 do
        local x, y = PIPS[count][i] * 0.48, PIPS[count][i + 1] * 0.48
        local outline = ring(x, y, count == 1 and 0.3 or 0.18, 20)
        addDecal(points, faces, center, up, outline, count == 1 and RED or INK)
    end
end

local function die()
    local points, sides = hull(symmetric({ 1, 0.875, 0.875 }))
    local faces = {}
    for _, side in ipairs(sides) do
        side.color, faces[#faces + 1] = IVORY, side
        for axis = 1, 3 do
            if side.normal[axis] ^ 2 > 0.99 * dot(side.normal, side.normal) then
                addPips(points, faces, axis, side.normal[axis] > 0 and 1 or -1)
            end
        end
    end
    return points, faces
end

local function torus(rings, sides)
    local points, faces = {}, {}
    local function index(i, j)
        return i % rings * sides + j % sides + 1
    end
    for i = 0, rings - 1 do
        for j = 0, sides - 1 do
            local around, over = 2 * math.pi * i / rings, 2 * math.pi * j / sides
            local reach = 1 + 0.42 * math.cos(over)
            points[index(i, j)] =
                { reach * math.cos(around), reach * math.sin(around), 0.42 * math.sin(over) }
            local face = { index(i, j), index(i + 1, j), index(i + 1, j + 1), index(i, j + 1) }
            face.color = RAINBOW(1 - math.abs(1 - 2 * (i + 0.5) / rings))
            faces[index(i, j)] = face
        end
    end
    return points, faces
end

local EMBLEM = {
    { ring(0, 0, 0.88, 8), INK },
    { { -0.6, -0.22, -0.2, -0.22, -0.06, -0.08, -0.06, 0.06, -0.14, 0.14, -0.06, 0.22, -0.06, 0.36,
        -0.2, 0.5, -0.6, 0.5, -0.6, 0.34, -0.24, 0.34, -0.24, 0.21, -0.46, 0.21, -0.46, 0.07,
        -0.24, 0.07, -0.24, -0.06, -0.6, -0.06 }, RAINBOW(1 / 3) },
    { { 0.06, -0.22, 0.42, -0.22, 0.6, -0.04, 0.6, 0.32, 0.42, 0.5, 0.06, 0.5 }, RAINBOW(2 / 3) },
    { { 0.23, -0.06, 0.35, -0.06, 0.43, 0.02, 0.43, 0.26, 0.35, 0.34, 0.23, 0.34 }, INK },
    { { -0.55, -0.41, 0.55, -0.41, 0.6, -0.33, -0.6, -0.33 }, RAINBOW(1 / 6) },
    { { -0.36, -0.58, 0.36, -0.58, 0.43, -0.5, -0.43, -0.5 }, RAINBOW(0) },
}

-- An eight-sided medal with the emblem on both faces.
local function logo()
    local corners, rim = {}, ring(0, 0, 1, 8)
    for i = 1, #rim, 2 do
        corners[i], corners[i + 1] = { rim[i], rim[i + 1], 0.125 }, { rim[i], rim[i + 1], -0.125 }
    end
    local points, sides = hull(corners)
    local faces = {}
    for _, side in ipairs(sides) do
        faces[#faces + 1] = side
        if #side > 4 then
            side.color = IVORY
            local center = { 0, 0, points[side[1]][3] }
            for _, shape in ipairs(EMBLEM) do
                addDecal(points, faces, center, { 0, 1, 0 }, shape[1], shape[2])
            end
        end
    end
    return points, faces
end

local SUNSET = paint.ramp("FFE27A", "FFA65C", "F2608C", "9B5DE0")

-- A setting sun, cut by bands that widen downwards.
local function backdrop(u, v)
    local disc = 1 - paint.step(0.495, 0.498, math.sqrt((u - 0.5) ^ 2 + (v - 0.5) ^ 2))
    local gap, band = (v - 0.45) * 0.5, math.abs(v * 11 % 1 - 0.5)
    local color = SUNSET(v)
    color[4] = disc * (gap > 0 and paint.step(gap - 0.03, gap + 0.01, band) or 1)
    return color
end

local function save(name, points, faces)
    for _, point in ipairs(points) do
        for axis = 1, 3 do
            point[axis] = math.abs(point[axis]) < 1e-12 and 0 or point[axis]
        end
    end
    engine.mesh.new(points, faces):save("models/" .. name .. ".off")
end

function engine.load()
    save("tetrahedron", hull(TETRAHEDRON))
    save("cube", hull(symmetric({ 1, 1, 1 })))
    save("octahedron", hull(symmetric({ 1, 0, 0 })))
    save("dodecahedron", hull(symmetric({ 1, 1, 1 }, { 0, 1 / GOLDEN, GOLDEN })))
    save("icosahedron", hull(symmetric({ 0, 1, GOLDEN })))
    save("hollow_tetrahedron", hollowTetrahedron())
    save("die", die())
    save("torus", torus(24, 12))
    save("logo", logo())
    paint.save("models/backdrop.png", 480, 480, backdrop)
    engine.event.quit()
end
