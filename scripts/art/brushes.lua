-- Writes a level as TrenchBroom saves one: a .map of convex brushes, in the Valve format.
-- A box is { minX, minY, minZ, maxX, maxY, maxZ }.

local TEXEL, WALL, THIN = 0.5, 16, 4 -- in units

---A texture's name, or one for each way that a face can look. With `fit`, the picture's width and
---height, it is stretched once over each face, and thin edges are not drawn.
---@alias brushes.Skin string|{ [1]: string, top?: string, bottom?: string, fit?: integer[] }

---@class brushes.Entity
---@field keys table<string, any>
---@field brushes string[]
local Entity = {}
Entity.__index = Entity

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
local function minus(a, b) return { a[1] - b[1], a[2] - b[2], a[3] - b[3] } end

local function cross(a, b)
    return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

local function fitAlong(axis, corners, texels)
    local least, most = math.huge, -math.huge
    for _, corner in ipairs(corners) do
        least, most = math.min(least, dot(axis, corner)), math.max(most, dot(axis, corner))
    end
    local scale = (most - least) / texels
    return scale, -least / scale % texels
end

local function faceLine(corners, inside, skin)
    local a, b, c = table.unpack(corners)
    local normal = cross(minus(a, b), minus(c, b))
    if dot(normal, minus(b, inside)) < 0 then a, c, normal = c, a, minus({ 0, 0, 0 }, normal) end
    local x, y, z = math.abs(normal[1]), math.abs(normal[2]), math.abs(normal[3])
    local name, u, v = skin[1], x > y and { 0, 1, 0 } or { 1, 0, 0 }, { 0, 0, -1 }
    if z > math.max(x, y) then
        name, u, v = skin[normal[3] > 0 and "top" or "bottom"] or name, { 1, 0, 0 }, { 0, -1, 0 }
    end
    local scaleU, shiftU, scaleV, shiftV = TEXEL, 0, TEXEL, 0
    if skin.fit then
        scaleU, shiftU = fitAlong(u, corners, skin.fit[1])
        scaleV, shiftV = fitAlong(v, corners, skin.fit[2])
        if math.min(scaleU * skin.fit[1], scaleV * skin.fit[2]) <= THIN then name = "skip" end
    end
    local function text(point) return ("%g %g %g"):format(table.unpack(point)) end
    return ("( %s ) ( %s ) ( %s ) %s [ %s %g ] [ %s %g ] 0 %g %g"):format(
        text(a), text(b), text(c), name, text(u), shiftU, text(v), shiftV, scaleU, scaleV)
end

---Adds the brush between two convex outlines whose edges are parallel.
---@param near number[][]
---@param far number[][]
---@param skin brushes.Skin
function Entity:loft(near, far, skin)
    local skins, inside = type(skin) == "table" and skin or { skin }, { 0, 0, 0 }
    for i, point in ipairs(near) do
        for axis = 1, 3 do
            inside[axis] = inside[axis] + (point[axis] + far[i][axis]) / (2 * #near)
        end
    end
    local lines = { faceLine(near, inside, skins), faceLine(far, inside, skins) }
    for i = 1, #near do
        local j = i % #near + 1
        table.insert(lines, faceLine({ near[i], near[j], far[j], far[i] }, inside, skins))
    end
    table.insert(self.brushes, table.concat(lines, "\n"))
end

---Draws an outline out along an axis.
---@param axis "x"|"y"|"z"
---@param from number
---@param to number
---@param outline number[] Pairs of the other two coordinates, in the order x, y, z.
---@param skin brushes.Skin
function Entity:prism(axis, from, to, outline, skin)
    local function at(depth)
        local points = {}
        for i = 1, #outline, 2 do
            local point = { outline[i], outline[i + 1] }
            table.insert(point, ("xyz"):find(axis) --[[@as integer]], depth)
            table.insert(points, point)
        end
        return points
    end
    self:loft(at(from), at(to), skin)
end

---@param box number[]
---@param skin brushes.Skin
function Entity:box(box, skin)
    local x1, y1, z1, x2, y2, z2 = table.unpack(box)
    self:prism("z", z1, z2, { x1, y1, x2, y1, x2, y2, x1, y2 }, skin)
end

---Stacks eight-sided drums, as on a lathe.
---@param x number
---@param y number
---@param profile number[] radius, z, radius, z ... from the bottom up.
---@param skin brushes.Skin
function Entity:column(x, y, profile, skin)
    local function ring(r, z)
        local s = r * 0.375
        return {
            { x + r, y - s, z }, { x + r, y + s, z }, { x + s, y + r, z }, { x - s, y + r, z },
            { x - r, y + s, z }, { x - r, y - s, z }, { x - s, y - r, z }, { x + s, y - r, z },
        }
    end
    for i = 1, #profile - 2, 2 do
        local radius, z, nextRadius, nextZ = table.unpack(profile, i, i + 3)
        if nextZ > z then self:loft(ring(radius, z), ring(nextRadius, nextZ), skin) end
    end
end

---Fills the corners above a round arch that is passed through along `axis`.
---@param axis "x"|"y"
---@param from number
---@param to number
---@param arch { middle: number, radius: number, spring: number, top: number }
---@param skin brushes.Skin
function Entity:arch(axis, from, to, arch, skin)
    local function point(step)
        local angle = math.pi * step / 8
        return arch.middle + math.floor(arch.radius * math.cos(angle) + 0.5),
            arch.spring + math.floor(arch.radius * math.sin(angle) + 0.5)
    end
    for step = 0, 7 do
        local a, low = point(step)
        local b, high = point(step + 1)
        self:prism(axis, from, to, { a, low, b, high, b, arch.top, a, arch.top }, skin)
    end
end

-- Appends to `pieces` what is left of a box without another.
local function subtract(box, hole, pieces)
    for axis = 1, 3 do
        if box[axis] >= hole[axis + 3] or hole[axis] >= box[axis + 3] then
            return table.insert(pieces, box)
        end
    end
    local rest = { table.unpack(box) }
    for _, side in ipairs({ 3, 6, 1, 4, 2, 5 }) do
        if side <= 3 and rest[side] < hole[side] or side > 3 and rest[side] > hole[side] then
            local piece = { table.unpack(rest) }
            piece[(side + 2) % 6 + 1], rest[side] = hole[side], hole[side]
            table.insert(pieces, piece)
        end
    end
end

---Walls in some boxes of air, which open into each other where they touch.
---@param rooms { [integer]: number, skin: brushes.Skin }[] Where walls overlap, the first stays.
function Entity:rooms(rooms)
    local taken = { table.unpack(rooms) }
    for _, room in ipairs(rooms) do
        local shell = {}
        for axis = 1, 3 do
            shell[axis], shell[axis + 3] = room[axis] - WALL, room[axis + 3] + WALL
        end
        local pieces = { shell }
        for _, hole in ipairs(taken) do
            local left = {}
            for _, piece in ipairs(pieces) do
                subtract(piece, hole, left)
            end
            pieces = left
        end
        for _, piece in ipairs(pieces) do
            self:box(piece, room.skin)
        end
        table.insert(taken, shell)
    end
end

---@class brushes.Map
---@field entities brushes.Entity[]
local Map = {}
Map.__index = Map

---Adds an entity. The first must be the "worldspawn".
---@param classname string
---@param keys? table<string, any> A list of numbers is written with spaces.
---@return brushes.Entity
function Map:add(classname, keys)
    local entity = setmetatable({ keys = { classname = classname }, brushes = {} }, Entity)
    for name, value in pairs(keys or {}) do
        entity.keys[name] = type(value) == "table" and table.concat(value, " ") or value
    end
    table.insert(self.entities, entity)
    return entity
end

---@return string
function Map:encode()
    local lines = { "// Game: Generic", "// Format: Valve" }
    self.entities[1].keys.mapversion = 220
    for number, entity in ipairs(self.entities) do
        local keys = {}
        for name, value in pairs(entity.keys) do
            table.insert(keys, ('"%s" "%s"'):format(name, value))
        end
        table.sort(keys)
        table.insert(lines, ("// entity %d\n{\n%s"):format(number - 1, table.concat(keys, "\n")))
        for index, brush in ipairs(entity.brushes) do
            table.insert(lines, ("// brush %d\n{\n%s\n}"):format(index - 1, brush))
        end
        table.insert(lines, "}")
    end
    return table.concat(lines, "\n") .. "\n"
end

local brushes = {}

---@return brushes.Map
function brushes.newMap() return setmetatable({ entities = {} }, Map) end

return brushes
