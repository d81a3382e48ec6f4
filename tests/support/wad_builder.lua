-- Writes small WADs for tests. A lump is {name, bytes}; palette entry i is (i, 255 - i, 0).
local builder = {}

local function name8(name) return string.pack("c8", name or "-") end

function builder.pack(lumps, signature)
    local bodies, entries, at = {}, {}, 12
    for i, lump in ipairs(lumps) do
        bodies[i] = lump[2] or ""
        entries[i] = string.pack("<I4I4", at, #bodies[i]) .. name8(lump[1])
        at = at + #bodies[i]
    end
    local header = string.pack("<c4I4I4", signature or "PWAD", #lumps, at)
    return header .. table.concat(bodies) .. table.concat(entries)
end

function builder.join(...)
    local lumps = {}
    for _, list in ipairs({ ... }) do
        table.move(list, 1, #list, #lumps + 1, lumps)
    end
    return lumps
end

local function each(list, write)
    local parts = {}
    for i, item in ipairs(list) do
        parts[i] = write(item)
    end
    return table.concat(parts)
end

function builder.palette()
    local colors = {}
    for i = 0, 255 do
        colors[i + 1] = string.char(i, 255 - i, 0)
    end
    return table.concat(colors)
end

-- Each column is a list of posts, and each post is {top, palette indices as a string}.
function builder.patch(height, columns, left, top)
    local offsets, bodies, at = {}, {}, 8 + 4 * #columns
    for i, posts in ipairs(columns) do
        bodies[i] = each(posts, function(post)
            return string.char(post[1], #post[2], 0) .. post[2] .. "\0"
        end) .. "\255"
        offsets[i], at = string.pack("<I4", at), at + #bodies[i]
    end
    local header = string.pack("<I2I2i2i2", #columns, height, left or 0, top or 0)
    return header .. table.concat(offsets) .. table.concat(bodies)
end

-- `index` gives the palette index at (x, y), or is that index.
function builder.solidPatch(width, height, index, left, top)
    local columns = {}
    for x = 0, width - 1 do
        local column = {}
        for y = 0, height - 1 do
            column[y + 1] = type(index) == "function" and index(x, y) or index
        end
        columns[x + 1] = { { 0, string.char(table.unpack(column)) } }
    end
    return builder.patch(height, columns, left, top)
end

function builder.flat(index) return string.char(index):rep(4096) end

function builder.patchNames(names) return string.pack("<I4", #names) .. each(names, name8) end

-- Each texture is {name, width, height, {{x, y, patch number} ...}}.
function builder.textures(list)
    local offsets, bodies, at = {}, {}, 4 + 4 * #list
    for i, texture in ipairs(list) do
        local name, width, height, layers = table.unpack(texture)
        bodies[i] = name8(name)
            .. string.pack("<I4I2I2I4I2", 0, width, height, 0, #layers)
            .. each(layers, function(layer)
                return string.pack("<i2i2I2I4", layer[1], layer[2], layer[3], 0)
            end)
        offsets[i], at = string.pack("<I4", at), at + #bodies[i]
    end
    return string.pack("<I4", #list) .. table.concat(offsets) .. table.concat(bodies)
end

-- Textures WALL (10), STEP (20), SW1A (30), SW2A (40), SKY1 (50); flats FLOOR (60), CEIL (70).
function builder.base()
    local names, textures, lumps = { "WALL", "STEP", "SW1A", "SW2A", "SKY1" }, {}, {}
    for i, name in ipairs(names) do
        textures[i] = { name, 8, 8, { { 0, 0, i - 1 } } }
        lumps[i] = { name, builder.solidPatch(8, 8, i * 10) }
    end
    return builder.join(lumps, {
        { "PLAYPAL", builder.palette() },
        { "PNAMES", builder.patchNames(names) },
        { "TEXTURE1", builder.textures(textures) },
        { "F_START" },
        { "FLOOR", builder.flat(60) },
        { "CEIL", builder.flat(70) },
        { "F_END" },
    })
end

-- A row of rooms from west to east, each 128 square, with the start in the first. A room is a
-- sector's fields. Gives the level and the lines between rooms, whose fronts face west.
function builder.corridor(rooms)
    local level = { vertices = {}, lines = {}, sides = {}, sectors = rooms }
    level.things = { { x = 64, y = 64, angle = 0, type = 1 } }
    local function side(fields)
        table.insert(level.sides, fields)
        return #level.sides - 1
    end
    local function line(from, to, sector, back)
        local fields = { from, to, flags = back and 4 or 1 }
        local step = back and "STEP" or nil
        local middle = not back and "WALL" or nil
        fields.front = side({ sector = sector, middle = middle, upper = step, lower = step })
        fields.back = back and side({ sector = back, upper = step, lower = step })
        table.insert(level.lines, fields)
        return fields
    end
    local between = {}
    for i = 0, #rooms do
        table.insert(level.vertices, { i * 128, 0 })
        table.insert(level.vertices, { i * 128, 128 })
    end
    line(0, 1, 0)
    for i = 0, #rooms - 1 do
        between[i + 1] = line(2 * i + 3, 2 * i + 2, i, i < #rooms - 1 and i + 1 or nil)
        line(2 * i + 1, 2 * i + 3, i)
        line(2 * i + 2, 2 * i, i)
    end
    return level, between
end

local function vertex(v) return string.pack("<i2i2", v[1], v[2]) end

local function thing(t)
    return string.pack("<i2i2i2I2I2", t.x, t.y, t.angle or 0, t.type, t.flags or 7)
end

local function line(l)
    local front, back = l.front or 0xFFFF, l.back or 0xFFFF
    return string.pack("<HHHHHHH", l[1], l[2], l.flags, l.special or 0, l.tag or 0, front, back)
end

local function side(s)
    local names = name8(s.upper) .. name8(s.lower) .. name8(s.middle)
    return string.pack("<i2i2", s.x or 0, s.y or 0) .. names .. string.pack("<I2", s.sector)
end

local function sector(s)
    return string.pack("<i2i2", s.floor or 0, s.ceiling or 128)
        .. name8(s.floorFlat or "FLOOR")
        .. name8(s.ceilingFlat or "CEIL")
        .. string.pack("<i2I2I2", s.light or 255, s.special or 0, s.tag or 0)
end

function builder.binary(name, level)
    return {
        { name },
        { "THINGS", each(level.things, thing) },
        { "LINEDEFS", each(level.lines, line) },
        { "SIDEDEFS", each(level.sides, side) },
        { "VERTEXES", each(level.vertices, vertex) },
        { "SECTORS", each(level.sectors, sector) },
    }
end

function builder.udmf(name, text) return { { name }, { "TEXTMAP", text }, { "ENDMAP" } } end

return builder
