-- build/engine --headless --trusted tests/tools/write_torus.lua TRIANGLES FILE
--
-- Writes a bumpy torus of about so many triangles, as text in the format that FILE's extension
-- names: OFF, OBJ, PLY or STL.

local triangles, path = ...
local side = math.floor(math.sqrt(triangles / 2) + 0.5)
local FORMATS = {
    off = { header = "OFF\n%d %d 0\n", vertex = "", face = "3", first = 0 },
    obj = { header = "", vertex = "v ", face = "f", first = 1 },
    ply = {
        header = "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
            .. "property float z\nelement face %d\nproperty list uchar int vertex_indices\n"
            .. "end_header\n",
        vertex = "", face = "3", first = 0,
    },
}
local FACET = "  facet normal %e %e %e\n    outer loop\n" .. ("      vertex %e %e %e\n"):rep(3)
    .. "    endloop\n  endfacet\n"

local function position(vertex)
    local around, over = vertex // side * 2 * math.pi / side, vertex % side * 2 * math.pi / side
    local thickness = 0.4 + 0.03 * math.sin(9 * around) * math.sin(7 * over)
    local reach = 1 + thickness * math.cos(over)
    return reach * math.cos(around), reach * math.sin(around), thickness * math.sin(over)
end

local function eachTriangle(visit)
    local function index(ring, step)
        return ring % side * side + step % side
    end
    for i = 0, side * side - 1 do
        local ring, step = i // side, i % side
        local first, opposite = index(ring, step), index(ring + 1, step + 1)
        visit(first, index(ring + 1, step), opposite)
        visit(first, opposite, index(ring, step + 1))
    end
end

local file = assert(io.open(path .. ".partial", "w"))
local format = FORMATS[path:match("%a+$")]
if format then
    local vertex, face = format.vertex .. "%.6f %.6f %.6f\n", format.face .. " %d %d %d\n"
    file:write(format.header:format(side * side, 2 * side * side))
    for i = 0, side * side - 1 do
        file:write(vertex:format(position(i)))
    end
    eachTriangle(function(a, b, c)
        file:write(face:format(a + format.first, b + format.first, c + format.first))
    end)
else
    file:write("solid torus\n")
    eachTriangle(function(a, b, c)
        local ax, ay, az = position(a)
        local bx, by, bz = position(b)
        file:write(FACET:format(ax, ay, az, ax, ay, az, bx, by, bz, position(c)))
    end)
    file:write("endsolid torus\n")
end
assert(file:close())
assert(os.rename(path .. ".partial", path))
