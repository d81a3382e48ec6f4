-- build/engine --headless --trusted tests/tools/write_torus.lua TRIANGLES FILE
--
-- Writes a bumpy torus of about so many triangles, as OFF or, if FILE ends in .obj, as OBJ.

local triangles, path = ...
local side, obj = math.floor(math.sqrt(triangles / 2) + 0.5), path:find("%.obj$")
local vertex = (obj and "v " or "") .. "%.6f %.6f %.6f\n"
local faces = ((obj and "f" or "3") .. " %d %d %d\n"):rep(2)

local function index(ring, step)
    return ring % side * side + step % side + (obj and 1 or 0)
end

local file = assert(io.open(path .. ".partial", "w"))
file:write(obj and "" or ("OFF\n%d %d 0\n"):format(side * side, 2 * side * side))
for i = 0, side * side - 1 do
    local around, over = i // side * 2 * math.pi / side, i % side * 2 * math.pi / side
    local thickness = 0.4 + 0.03 * math.sin(9 * around) * math.sin(7 * over)
    local reach, z = 1 + thickness * math.cos(over), thickness * math.sin(over)
    file:write(vertex:format(reach * math.cos(around), reach * math.sin(around), z))
end
for i = 0, side * side - 1 do
    local ring, step = i // side, i % side
    local first, opposite = index(ring, step), index(ring + 1, step + 1)
    local before, after = index(ring + 1, step), index(ring, step + 1)
    file:write(faces:format(first, before, opposite, first, opposite, after))
end
assert(file:close())
assert(os.rename(path .. ".partial", path))
