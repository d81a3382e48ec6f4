-- Writes small Quake files: .map text, WADs of textures, and a .bsp of one room.
local quake = {}

-- Colour i is (i, 255 - i, 0).
local colors = {}
for index = 0, 255 do
    colors[#colors + 1] = string.char(index, 255 - index, 0)
end
quake.PALETTE = table.concat(colors)

-- `look` follows each side's points: a texture's name alone, or with all its numbers.
-- A table gives the top's, and then the rest's.
function quake.box(x1, y1, z1, x2, y2, z2, look)
    local sides = {
        { x1, 0, 0, x1, 1, 0, x1, 0, 1 }, { x2, 0, 0, x2, 0, 1, x2, 1, 0 },
        { 0, y1, 0, 0, y1, 1, 1, y1, 0 }, { 0, y2, 0, 1, y2, 0, 0, y2, 1 },
        { 0, 0, z1, 1, 0, z1, 0, 1, z1 }, { 0, 0, z2, 0, 1, z2, 1, 0, z2 },
    }
    for index, points in ipairs(sides) do
        local own = type(look) == "table" and look[index == 6 and 1 or 2] or look or "__TB_empty"
        sides[index] = ("( %s %s %s ) "):rep(3):format(table.unpack(points))
            .. (own:find(" ") and own or own .. " 0 0 0 1 1")
    end
    return "{\n" .. table.concat(sides, "\n") .. "\n}\n"
end

-- Six brushes round the space from -size to size, with its floor at 0 and its ceiling at size.
function quake.room(size, look)
    local out = size + 16
    return quake.box(-out, -out, -16, out, out, 0, look)
        .. quake.box(-out, -out, size, out, out, out, look)
        .. quake.box(-out, -out, 0, -size, out, size, look)
        .. quake.box(size, -out, 0, out, out, size, look)
        .. quake.box(-out, -out, 0, out, -size, size, look)
        .. quake.box(-out, size, 0, out, out, size, look)
end

-- The table's list holds brushes, and its names are keys.
function quake.entity(classname, fields)
    local keys = {}
    for key, value in pairs(fields) do
        keys[#keys + 1] = type(key) == "string" and ('"%s" "%s"\n'):format(key, value) or nil
    end
    table.sort(keys)
    return ('{\n"classname" "%s"\n%s%s}\n'):format(classname, table.concat(keys),
        table.concat(fields))
end

-- 16 by 16, from a palette index or a function of x and y.
function quake.miptex(name, paint, palette)
    local texels = {}
    for at = 0, 255 do
        texels[at + 1] = string.char(type(paint) == "number" and paint or paint(at % 16, at // 16))
    end
    return string.pack("<c16I4I4I4I4I4I4", name, 16, 16, 40, 296, 360, 376) .. table.concat(texels)
        .. ("\0"):rep(84) .. (palette and "\0\1" .. palette or "")
end

-- From a list of what quake.miptex gives.
function quake.wad(version, textures)
    local directory, at = {}, 12
    for index, bytes in ipairs(textures) do
        local kind = version == 3 and 0x43 or 0x44
        directory[index] = string.pack("<I4I4I4BBxxc16", at, #bytes, #bytes, kind, 0,
            bytes:sub(1, 16))
        at = at + #bytes
    end
    return string.pack("<c4I4I4", "WAD" .. version, #textures, at) .. table.concat(textures)
        .. table.concat(directory)
end

-- A floor at z = 0 that is 32 square, with 3 by 3 luxels of 64, under water up to z = 8. A clip
-- brush starts at x = 40. A door with an origin shows the same model. `wide` makes it BSP2.
function quake.bsp(wide)
    local function pack(format, ...)
        format = format:gsub("S", wide and "i4" or "i2"):gsub("R", wide and "f" or "i2")
        return string.pack("<" .. format, ...)
    end
    local function leaf(contents)
        return pack("i4i4RRRRRRSSi4", contents, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    end
    local function node(plane, front, back)
        return pack("i4SSRRRRRRSS", plane, front, back, 0, 0, 0, 0, 0, 0, 0, 0)
    end
    local model = pack("fffffffffi4i4i4i4i4i4i4", 0, 0, 0, 32, 32, 8, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1)
    local lumps = {
        quake.entity("worldspawn", { message = "A room" })
            .. quake.entity("info_player_start", { origin = "16 16 24", angle = 90 })
            .. quake.entity("func_door", { model = "*1", origin = "1000 0 -500" }) .. "\0",
        pack(("ffffi4"):rep(4), 0, 0, 1, 0, 2, 0, 0, 1, 8, 2, 0, 0, 1, 24, 2, 1, 0, 0, 24, 0),
        pack("i4i4i4", 2, 12, -1) .. quake.miptex("FLOOR", 200),
        pack(("f"):rep(12), 0, 0, 0, 0, 32, 0, 32, 32, 0, 32, 0, 0),
        "\255",
        node(0, 1, -1) .. node(1, -2, -3),
        pack("ffffffffi4i4", 1, 0, 0, 0, 0, -1, 0, 0, 0, 0),
        pack("SSi4SSBBBBi4", 0, 0, 0, 4, 0, 0, 255, 255, 255, 0),
        ("\64"):rep(9),
        pack("i4SSi4SS", 2, 1, -2, 3, -2, -1),
        leaf(-2) .. leaf(-1) .. leaf(-3),
        "",
        pack(("S"):rep(10), 0, 0, 0, 1, 1, 2, 3, 2, 3, 0),
        pack("i4i4i4i4", 1, 2, -3, 4),
        model .. model,
    }
    local header, at = { wide and "BSP2" or pack("i4", 29) }, 124
    for index, lump in ipairs(lumps) do
        header[index + 1], at = pack("i4i4", at, #lump), at + #lump
    end
    return table.concat(header) .. table.concat(lumps)
end

return quake
