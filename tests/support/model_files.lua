-- What the tests of model formats share.
local lu = require("luaunit")
local support = require("tests.support")

local modelFiles = {}

-- The faces as text: "1 2 3; 2 3 4".
function modelFiles.faces(mesh)
    local faces = {}
    for face = 1, select(2, mesh:getCounts()) do
        faces[face] = table.concat(mesh:getFace(face), " ")
    end
    return table.concat(faces, "; ")
end

-- A colour as eight hex digits, RRGGBBAA, or nil for none.
function modelFiles.hex(red, green, blue, alpha)
    local function byte(channel)
        return math.floor(channel * 255 + 0.5)
    end
    return red and ("%02X"):rep(4):format(byte(red), byte(green), byte(blue), byte(alpha))
end

function modelFiles.faceColor(mesh, face)
    return modelFiles.hex(select(2, mesh:getFace(face)))
end

function modelFiles.resaved(mesh, name)
    local path = support.tempPath(name)
    mesh:save(path)
    return engine.mesh.load(path), support.read(path)
end

-- Checks the triangles and the bounds in each row of a shared folder's expected.tsv.
function modelFiles.checkExpected(folder)
    folder = support.shared(folder)
    local rows = 0
    for file, triangles, bounds in
        support.read(folder .. "/expected.tsv"):gmatch("\n([^\t]+)\t(%d+)\t([^\t]+)") do
        local mesh <close> = engine.mesh.load(folder .. "/" .. file)
        local count, found, expected, largest = 0, { mesh:getBounds() }, {}, 0
        for face = 1, select(2, mesh:getCounts()) do
            count = count + #mesh:getFace(face) - 2
        end
        lu.assertEquals(count, tonumber(triangles), file)
        for number in (bounds == "-" and "0 0 0 0 0 0" or bounds):gmatch("%S+") do
            expected[#expected + 1] = tonumber(number)
            largest = math.max(largest, math.abs(expected[#expected]))
        end
        lu.assertAlmostEquals(found, expected, largest * 1e-5, file)
        rows = rows + 1
    end
    return rows
end

-- Photographs a model from the front as a user would, from its own folder. Gives a function from x
-- and y to that pixel's colour, and what was warned of.
function modelFiles.photograph(path, settings)
    local folder, name = path:match("^(.*)/(.*)$")
    local picture = support.tempPath("out.png")
    local result = support.run(("%s --headless --size 64x64 yaw=0 pitch=0 transparent %s "
        .. "--screenshot %s"):format(name, settings or "shading=unlit", picture),
        { directory = folder })
    support.succeeds(result)
    local image = engine.graphics.newImage(picture)
    return function(x, y)
        return modelFiles.hex(image:getPixel(x, y))
    end, result.stderr
end

return modelFiles
