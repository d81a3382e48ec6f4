-- The loaders that have no peer: wall maps, UDMF and tilesets.
local NO_FRAME = { dofile("tests/bench/harness.lua").NO_FRAME }
local ROOMS_A_SIDE = 60

local function eachRoom(describe)
    local parts = {}
    for room = 0, ROOMS_A_SIDE * ROOMS_A_SIDE - 1 do
        local x, y = room % ROOMS_A_SIDE * 100, room // ROOMS_A_SIDE * 100
        local corners = { { x, y }, { x, y + 80 }, { x + 80, y + 80 }, { x + 80, y } }
        for side = 1, 4 do
            parts[#parts + 1] = describe(room, side, corners[side], corners[side % 4 + 1])
        end
    end
    return table.concat(parts, "\n")
end

local function wallMap()
    return eachRoom(function(room, side, from, to)
        return ('%d %d %d %d %d "80C0FF"'):format(4 * room + side, to[1], to[2], from[1], from[2])
    end)
end

local function udmfWad()
    local text = 'namespace = "zdoom";\n' .. eachRoom(function(room, side, from)
        local first = 4 * room
        return (side == 1 and "sector { heightceiling = 128; }\n" or "")
            .. ("vertex { x = %d.0; y = %d.0; }\n"):format(from[1], from[2])
            .. ("sidedef { sector = %d; }\n"):format(room)
            .. ("linedef { v1 = %d; v2 = %d; sidefront = %d; }")
                :format(first + side - 1, first + side % 4, first + side - 1)
    end)
    local directory = ("<i4i4c8"):rep(3):pack(12, 0, "MAP01", 12, #text, "TEXTMAP", 12, 0, "ENDMAP")
    return ("<c4i4i4"):pack("PWAD", 3, 12 + #text) .. text .. directory
end

local function loadingWorld(kind, fileName, make, level)
    return {
        name = ("load %s, %d walls, with its tree"):format(kind, 4 * ROOMS_A_SIDE * ROOMS_A_SIDE),
        sizes = NO_FRAME,
        setup = function(bench)
            local path = bench.scratch .. "/" .. fileName
            local file <close> = assert(io.open(path, "wb"))
            assert(file:write(make()))
            warn("@off") -- the rooms have no textures
            return function()
                local world <close> = engine.world.load(path, level)
                world:getSectorAt(40, 40)
            end
        end,
    }
end

return {
    loadingWorld("wall map", "rooms.txt", wallMap),
    loadingWorld("UDMF", "rooms.wad", udmfWad, "MAP01"),
    {
        name = "load tileset, 16 tiles",
        sizes = NO_FRAME,
        setup = function()
            return function()
                engine.sprite.newTileset("models/bunny.png"):release()
            end
        end,
    },
}
