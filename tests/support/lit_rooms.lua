-- Small .map levels for the suites of baking.

local support = require("tests.support")
local rooms = {}

-- A brush between two corners.
function rooms.box(x1, y1, z1, x2, y2, z2, texture)
    local sides = {
        { x1, 0, 0, x1, 1, 0, x1, 0, 1 }, { x2, 0, 0, x2, 0, 1, x2, 1, 0 },
        { 0, y1, 0, 0, y1, 1, 1, y1, 0 }, { 0, y2, 0, 1, y2, 0, 0, y2, 1 },
        { 0, 0, z1, 1, 0, z1, 0, 1, z1 }, { 0, 0, z2, 0, 1, z2, 1, 0, z2 },
    }
    for index, side in ipairs(sides) do
        sides[index] = ("( %g %g %g ) "):rep(3):format(table.unpack(side))
            .. (texture or "stone") .. " 0 0 0 1 1\n"
    end
    return "{\n" .. table.concat(sides) .. "}\n"
end

function rooms.entity(keys, brushes)
    local lines = {}
    for name, value in pairs(keys) do
        lines[#lines + 1] = ('"%s" "%s"\n'):format(name, value)
    end
    table.sort(lines)
    return "{\n" .. table.concat(lines) .. (brushes or "") .. "}\n"
end

function rooms.light(origin, keys)
    keys = keys or {}
    keys.classname, keys.origin = "light", origin
    return rooms.entity(keys)
end

-- A closed room from -256 to 256, and from 0 to 256 high. Fields: the world's `keys`, more
-- `brushes`, the `ceiling`'s texture, and a list of other entities.
function rooms.text(room)
    local box, keys = rooms.box, room.keys or {}
    keys.classname = "worldspawn"
    local shell = box(-272, -272, -16, 272, 272, 0)
        .. box(-272, -272, 256, 272, 272, 272, room.ceiling)
        .. box(-272, -272, 0, -256, 272, 256) .. box(256, -272, 0, 272, 272, 256)
        .. box(-256, -272, 0, 256, -256, 256) .. box(-256, 256, 0, 256, 272, 256)
    return rooms.entity(keys, shell .. (room.brushes or ""))
        .. rooms.entity({ classname = "info_player_start", origin = "-200 -200 24" })
        .. table.concat(room)
end

-- The rooms have no textures, of which the loader would warn.
function rooms.load(room, options, files)
    files = files or {}
    files["room.map"] = rooms.text(room)
    warn("@off")
    local _ <close> = setmetatable({}, { __close = function() warn("@on") end })
    return engine.world.load(support.tempFolder(files) .. "/room.map", options)
end

return rooms
