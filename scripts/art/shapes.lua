-- Builds models out of round parts. x is right, y up, and z the model's front.
local paint = require("lib.paint")

local shapes = {}

local SIDES, RINGS = 14, 9

---@class shapes.Part
---@field color string "RRGGBB"
---@field at? number[]
---@field size? number|number[] Stretches it along x, y and z.
---@field profile? number[] radius, y, radius, y ... from the bottom up. The default is a ball.
---@field pitch? number Leans its top forwards, in degrees.
---@field roll? number Then leans its top to the right.
---@field paired? boolean It has a mirror image on the other side.

local BALL = {}
for ring = 0, RINGS do
    local angle = math.pi * ring / RINGS
    BALL[2 * ring + 1] = ring % RINGS == 0 and 0 or math.sin(angle)
    BALL[2 * ring + 2] = -math.cos(angle)
end

local function turn(a, b, degrees)
    local cos, sin = math.cos(math.rad(degrees or 0)), math.sin(math.rad(degrees or 0))
    return a * cos - b * sin, a * sin + b * cos
end

-- Returns the new vertices' numbers, one for each side. A ring without radius is one vertex.
local function addRing(model, part, side, radius, height)
    local given, at, ring = part.size or 1, part.at or { 0, 0, 0 }, {}
    local size = type(given) == "table" and given or { given, given, given }
    for i = 1, SIDES do
        if radius > 0 or i == 1 then
            local x, z = turn(radius, 0, -360 * i / SIDES * side)
            local y
            y, z = turn(height * size[2], z * size[3], part.pitch)
            y, x = turn(y, x * size[1], part.roll)
            local vertex = { (x + at[1]) * side, y + at[2], z + at[3] }
            for axis = 1, 3 do
                vertex[axis] = math.floor(vertex[axis] * 64 + 0.5) / 64 -- short in a file
            end
            table.insert(model.vertices, vertex)
        end
        ring[i] = #model.vertices
    end
    return ring
end

local function addPart(model, part, side)
    local profile, color, below = part.profile or BALL, paint.color(part.color), {}
    for point = 1, #profile, 2 do
        local ring = addRing(model, part, side, profile[point], profile[point + 1])
        for i = 1, #below do
            local next = i % SIDES + 1
            local face = { below[i], below[next], ring[next], ring[i], color = color }
            if face[3] == face[4] then face[4] = nil end
            if face[1] == face[2] then table.remove(face, 1) end
            table.insert(model.faces, face)
        end
        below = ring
    end
end

---@param parts shapes.Part[]
---@return engine.Mesh
function shapes.build(parts)
    local model = { vertices = {}, faces = {} }
    for _, part in ipairs(parts) do
        addPart(model, part, 1)
        if part.paired then addPart(model, part, -1) end
    end
    return engine.mesh.new(model.vertices, model.faces)
end

return shapes
