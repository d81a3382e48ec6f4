-- Places and walks for the tests of movement.
local support = require("tests.support")
local between = require("tests.support.walls").between

local bodies = { RADIUS = 16, HEIGHT = 56, STEP = 24 }
local RADIUS, HEIGHT, STEP = bodies.RADIUS, bodies.HEIGHT, bodies.STEP

function bodies.loadLevel(name)
    return engine.world.load(support.shared("data/quake/lq1/maps/" .. name))
end

local function face(texture, a, b, c)
    local text = "( %.9g %.9g %.9g ) "
    return text:format(table.unpack(a)) .. text:format(table.unpack(b)) ..
        text:format(table.unpack(c)) .. texture .. " 0 0 0 1 1\n"
end

-- {x1, y1, z1, x2, y2, z2}, and optionally a `texture`, and `from`: its top's height at x1.
local function brush(box)
    local x1, y1, z1, x2, y2, z2 = table.unpack(box)
    local texture, from = box.texture or "__TB_empty", box.from or z2
    return "{\n" .. face(texture, { x1, 0, 0 }, { x1, 1, 0 }, { x1, 0, 1 })
        .. face(texture, { x2, 0, 0 }, { x2, 0, 1 }, { x2, 1, 0 })
        .. face(texture, { 0, y1, 0 }, { 0, y1, 1 }, { 1, y1, 0 })
        .. face(texture, { 0, y2, 0 }, { 1, y2, 0 }, { 0, y2, 1 })
        .. face(texture, { 0, 0, z1 }, { 1, 0, z1 }, { 0, 1, z1 })
        .. face(texture, { x1, 0, from }, { x1, 1, from }, { x2, 0, z2 }) .. "}\n"
end

-- A level of boxes on a floor at z = 0, with the start at the origin. Those of `parts` are parts 2
-- and on, and `entities` is more of the map's text.
function bodies.newLevel(boxes, parts, entities)
    local text = { '{\n"classname" "worldspawn"\n', brush({ -1024, -1024, -16, 1024, 1024, 0 }) }
    for _, box in ipairs(boxes) do
        text[#text + 1] = brush(box)
    end
    text[#text + 1] = '}\n{\n"classname" "info_player_start"\n"origin" "0 0 24"\n}\n'
    for _, box in ipairs(parts or {}) do
        text[#text + 1] = '{\n"classname" "func_wall"\n' .. brush(box) .. "}\n"
    end
    return engine.world.load(support.tempFile("boxes.map", table.concat(text) .. (entities or "")))
end

-- Steps that go up along x from `x`.
function bodies.stairs(x, count, run, rise)
    local steps = {}
    for i = 1, count do
        steps[i] = { x + (i - 1) * run, -64, 0, x + count * run + 200, 64, i * rise }
    end
    return steps
end

function bodies.randomDirection()
    local z, angle = between(-1, 1), between(0, 2 * math.pi)
    local across = math.sqrt(1 - z * z)
    return across * math.cos(angle), across * math.sin(angle), z
end

-- By rays alone: along the edges and diagonals of a box a little smaller than the body's.
function bodies.isClear(world, x, y, z)
    local r, low, high = RADIUS - 0.1, z + 0.1, z + HEIGHT - 0.1
    local function corner(i)
        return i & 1 == 0 and x - r or x + r, i & 2 == 0 and y - r or y + r, i < 4 and low or high
    end
    for from = 0, 7 do
        local x1, y1, z1 = corner(from)
        for _, flip in ipairs({ 1, 2, 4, 7 }) do
            if not world:canSee(x1, y1, z1, corner(from ~ flip)) then return false end
        end
    end
    return true
end

-- The floors under a level's players and monsters, as {x, y, z}.
function bodies.findPlaces(world)
    local places = {}
    for _, entity in ipairs(world:getData().entities) do
        local name = entity.classname
        if entity.x and (name:find("^info_player") or name:find("^monster_")) then
            local z = world:getHeightsAt(entity.x, entity.y, RADIUS, entity.z)
            if z and bodies.isClear(world, entity.x, entity.y, z) then
                places[#places + 1] = { entity.x, entity.y, z }
            end
        end
    end
    return places
end

-- Goes from point to point in steps of the given length. Returns where it ends, or nil and why.
function bodies.walk(world, path, pace, options)
    options = options or {}
    local radius, height = options.radius or RADIUS, options.height or HEIGHT
    local x, y, z = table.unpack(path[1])
    for i, point in ipairs(path) do
        local apart = math.sqrt((point[1] - x) ^ 2 + (point[2] - y) ^ 2)
        for _ = 0, 3 * apart / pace + 3 do
            local dx, dy = point[1] - x, point[2] - y
            local share = math.min(1, pace / math.sqrt(dx * dx + dy * dy))
            local _
            x, y, _, z =
                world:move(x, y, dx * share, dy * share, radius, z, height, options.step or STEP)
            z = world:getHeightsAt(x, y, radius, z) or -math.huge
        end
        local miss = math.abs(x - point[1]) + math.abs(y - point[2]) + math.abs(z - point[3])
        if miss > radius / 2 then
            local text = "at %g %g %g, not at point %d: %g %g %g"
            return nil, text:format(x, y, z, i, table.unpack(point))
        end
    end
    return { x, y, z }
end

return bodies
