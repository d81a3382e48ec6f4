-- Walls for tests and benchmarks, and slow, plain answers about them.
local walls = {}

function walls.between(low, high)
    return low + math.random() * (high - low)
end

-- Counter-clockwise, so it is seen from inside.
function walls.ring(count, radius)
    local list = {}
    for i = 1, count do
        local from, to = (i - 1) * 2 * math.pi / count, i % count * 2 * math.pi / count
        local x, y = radius * math.cos(from), radius * math.sin(from)
        list[i] = { x, y, radius * math.cos(to), radius * math.sin(to) }
    end
    return list
end

function walls.polygon(...)
    local points, list = { ... }, {}
    for i = 1, #points, 2 do
        local to = (i + 1) % #points + 1
        list[#list + 1] = { points[i], points[i + 1], points[to], points[to + 1] }
    end
    return list
end

-- Walls that cross at will. With `lattice` their ends are on a coarse one, so that many of them
-- also touch, overlap or have no length.
function walls.scatter(count, size, length, lattice)
    local function snap(number)
        return lattice and number // lattice * lattice or number
    end
    local list = {}
    for i = 1, count do
        local x, y = walls.between(0, size), walls.between(0, size)
        local x2, y2 = x + walls.between(-length, length), y + walls.between(-length, length)
        list[i] = { snap(x), snap(y), snap(x2), snap(y2) }
    end
    return list
end

function walls.side(wall, x, y)
    return (wall[3] - wall[1]) * (y - wall[2]) - (wall[4] - wall[2]) * (x - wall[1])
end

-- How many lengths of (dx, dy) away the ray meets the wall's front, or nil.
function walls.meet(wall, x, y, dx, dy)
    local start = dx * (wall[2] - y) - dy * (wall[1] - x)
    local finish = dx * (wall[4] - y) - dy * (wall[3] - x)
    local side = walls.side(wall, x, y)
    return side > 0 and start < 0 and finish >= 0 and side / (finish - start) or nil
end

function walls.cast(list, x, y, dx, dy)
    local nearest, index = math.huge, nil
    for i, wall in ipairs(list) do
        local distance = walls.meet(wall, x, y, dx, dy)
        if distance and distance < nearest then
            nearest, index = distance, i
        end
    end
    return index, nearest
end

function walls.clearance(list, x, y)
    local nearest = math.huge
    for _, wall in ipairs(list) do
        local dx, dy = wall[3] - wall[1], wall[4] - wall[2]
        if dx ~= 0 or dy ~= 0 then
            local along = ((x - wall[1]) * dx + (y - wall[2]) * dy) / (dx * dx + dy * dy)
            along = math.max(0, math.min(1, along))
            local square = (wall[1] + along * dx - x) ^ 2 + (wall[2] + along * dy - y) ^ 2
            nearest = math.min(nearest, square)
        end
    end
    return math.sqrt(nearest)
end

function walls.of(world)
    local list = {}
    for i = 1, world:getWallCount() do
        list[i] = { world:getWallLine(i) }
    end
    return list
end

return walls
