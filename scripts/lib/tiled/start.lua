-- Chooses where to stand in a Tiled map that has no start: in the open cell that is nearest to
-- its middle, facing the side that has the most room and the most to see.
local start = {}

local WAYS = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } } -- in columns and rows, north first

local function isOpen(map, column, row)
    local character = map.rows[row] and map.rows[row][column]
    return character and not map.blocks[character]
end

local function findMiddle(map)
    local bestColumn, bestRow, least = nil, nil, math.huge
    for row, cells in ipairs(map.rows) do
        for column, character in ipairs(cells) do
            local distance = (2 * column - map.width - 1) ^ 2 + (2 * row - map.height - 1) ^ 2
            if distance < least and not map.blocks[character] then
                bestColumn, bestRow, least = column, row, distance
            end
        end
    end
    return bestColumn, bestRow
end

-- Counts the blocks and objects in the quarter of the map that each way leads into.
local function countSights(map, objects, column, row)
    local counts = { 0, 0, 0, 0 }
    local function note(across, down)
        local way = math.abs(down) >= math.abs(across) and (down < 0 and 1 or 3)
            or across > 0 and 2 or 4
        counts[way] = counts[way] + 1
    end
    for y, cells in ipairs(map.rows) do
        for x, character in ipairs(cells) do
            if map.blocks[character] then note(x - column, y - row) end
        end
    end
    for _, object in ipairs(objects) do
        note(object.x / map.size + 0.5 - column, map.height - object.y / map.size + 0.5 - row)
    end
    return counts
end

---@param map table
---@param objects engine.GridObject[]
---@return number[]? start x, y and yaw, unless no cell is open.
function start.choose(map, objects)
    local column, row = findMiddle(map)
    if not column then return nil end
    local sights, best, most = countSights(map, objects, column, row), WAYS[1], -1
    for index, way in ipairs(WAYS) do
        local room = 0
        while isOpen(map, column + way[1] * (room + 1), row + way[2] * (room + 1)) do
            room = room + 1
        end
        local score = room * (sights[index] + 1 / (map.width + map.height))
        if score > most then best, most = way, score end
    end
    local x, y = (column - 0.5) * map.size, (map.height - row + 0.5) * map.size
    return { x, y, math.atan(-best[2], best[1]) }
end

return start
