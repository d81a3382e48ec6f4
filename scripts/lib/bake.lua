-- Renders models into sprites, and lays sprites out as a tileset with control pixels.
local g = engine.graphics

local bake = {}

local SUPERSAMPLE = 4
local FRONT_VIEW = 7
local OUTLINE_SHADE = 0.38

-- The control colours, in the order that a tileset's last column lists them.
local KEY, EMPTY, OUTSIDE_ANCHOR = { 1, 0, 1 }, { 0.2, 0.2, 0.2 }, { 1, 0, 0 }
local USED, INSIDE_ANCHOR = { 0, 1, 0 }, { 1, 1, 0 }
local CONTROLS = { KEY, EMPTY, OUTSIDE_ANCHOR, USED, INSIDE_ANCHOR }

---A pixel counts as part of the sprite if its alpha is a half or more.
---@class bake.Tile
---@field image engine.Image
---@field anchorX integer A pixel of the image.
---@field anchorY integer

---@class bake.Options
---@field size? integer Pixels across the models' largest side. The default is 112.
---@field views? 1|8 With 1, the front alone. The default is 8.
---@field up? "y"|"z" With "y", the default, a model's front is +z; with "z" it is -y.
---@field elevation? number How far the camera looks down, in radians. The default is 0.2.
---@field outline? boolean A dark line around each sprite. The default is true.

local function isSolid(image, x, y)
    return select(4, image:getPixel(x, y)) >= 0.5
end

-- Returns left, top, right and bottom, all included; or nothing for an empty image.
local function findUsedArea(image)
    local left, top, right, bottom = math.huge, math.huge, -1, -1
    for y = 0, image:getHeight() - 1 do
        for x = 0, image:getWidth() - 1 do
            if isSolid(image, x, y) then
                left, right = math.min(left, x), math.max(right, x)
                top, bottom = math.min(top, y), y
            end
        end
    end
    if right >= 0 then return left, top, right, bottom end
end

local NEIGHBOURS = { { 0, -1 }, { -1, 0 }, { 1, 0 }, { 0, 1 } }

-- Makes each pixel opaque or clear, as a tileset's are.
local function harden(image, outline)
    local result, last = g.newImage(image:getDimensions()), image:getWidth() - 1
    local function take(x, y, fromX, fromY, shade)
        local red, green, blue, alpha = image:getPixel(fromX, fromY)
        if alpha >= 0.5 then result:setPixel(x, y, red * shade, green * shade, blue * shade) end
    end
    for y = 1, last - 1 do
        for x = 1, last - 1 do
            for i = 1, outline and #NEIGHBOURS or 0 do
                take(x, y, x + NEIGHBOURS[i][1], y + NEIGHBOURS[i][2], OUTLINE_SHADE)
            end
            take(x, y, x, y, 1)
        end
    end
    return result
end

-- Returns the middle of the box around all the meshes, its longest side, and its diagonal.
local function measure(meshes)
    local middle, longest, squares = {}, 0, 0
    for axis = 1, 3 do
        local low, high = math.huge, -math.huge
        for _, mesh in ipairs(meshes) do
            local bounds = { mesh:getBounds() }
            low, high = math.min(low, bounds[axis]), math.max(high, bounds[axis + 3])
        end
        middle[axis], longest = (low + high) / 2, math.max(longest, high - low)
        squares = squares + (high - low) ^ 2
    end
    if longest == 0 then error("the model has no size", 0) end
    return middle, longest, math.sqrt(squares)
end

-- A direction, by its angles from the model's front and above the ground.
local function direction(azimuth, elevation, up)
    local run, rise = math.cos(elevation), math.sin(elevation)
    local right, front = math.sin(azimuth) * run, math.cos(azimuth) * run
    return up == "z" and { right, -front, rise } or { right, rise, front }
end

local function photograph(mesh, view, stage, options)
    local azimuth, position = (FRONT_VIEW - view) * math.pi / 4, {}
    for axis, part in ipairs(direction(azimuth, options.elevation or 0.2, options.up)) do
        position[axis] = stage.middle[axis] + part * stage.width
    end
    local camera = { position = position, target = stage.middle, orthographic = stage.width }
    camera.up = direction(0, math.pi / 2, options.up)
    local light = direction(azimuth - 0.6, 0.7, options.up)
    stage.canvas:renderTo(function()
        g.clear(0, 0, 0, 0)
        g.setCamera(camera)
        mesh:draw(nil, { shading = "smooth", light = light, ambient = 0.65 })
    end)
    return harden(stage.canvas:shrink(SUPERSAMPLE), options.outline ~= false)
end

---Renders each mesh from each side, all at one scale: the frames of an animation. The anchor is on
---the axis that they turn about, just below the lowest pixel of any view.
---@param meshes engine.Mesh[]
---@param options? bake.Options
---@return bake.Tile[] tiles The first mesh's views, then the second's, and so on.
function bake.render(meshes, options)
    options = options or {}
    local middle, longest, diagonal = measure(meshes)
    local pixel = longest / (options.size or 112)
    local half = math.ceil(diagonal / pixel / 2) + 3
    local side = 2 * half * SUPERSAMPLE
    local stage = { middle = middle, width = 2 * half * pixel, canvas = g.newCanvas(side, side) }
    local tiles, ground = {}, 0
    for _, mesh in ipairs(meshes) do
        for view = 1, 8 do
            if options.views ~= 1 or view == FRONT_VIEW then
                local image = photograph(mesh, view, stage, options)
                ground = math.max(ground, (select(4, findUsedArea(image)) or 0) + 1)
                tiles[#tiles + 1] = { image = image, anchorX = half }
            end
        end
    end
    for _, tile in ipairs(tiles) do
        tile.anchorY = ground
    end
    return tiles
end

local function markAt(place, first, last, anchor)
    local used = place >= first and place <= last
    if place == anchor then return used and INSIDE_ANCHOR or OUTSIDE_ANCHOR end
    return used and USED or EMPTY
end

-- `cell` is the part of each image that is kept; (x, y) is the corner of the lines around it.
local function putTile(sheet, tile, used, cell, x, y)
    for column = cell[1], cell[3] do
        sheet:setPixel(x + 1 + column - cell[1], y, markAt(column, used[1], used[3], tile.anchorX))
    end
    for row = cell[2], cell[4] do
        sheet:setPixel(x, y + 1 + row - cell[2], markAt(row, used[2], used[4], tile.anchorY))
    end
    for row = used[2], used[4] do
        for column = used[1], used[3] do
            local red, green, blue, alpha = tile.image:getPixel(column, row)
            if red == KEY[1] and green == KEY[2] and blue == KEY[3] then green = 1 / 255 end
            if alpha >= 0.5 then
                sheet:setPixel(x + 1 + column - cell[1], y + 1 + row - cell[2], red, green, blue)
            end
        end
    end
end

---Lays tiles out in rows, as an image that `engine.sprite.newTileset` reads once it is saved.
---@param tiles bake.Tile[] They must fill the last row.
---@param columns integer
---@return engine.Image
function bake.sheet(tiles, columns)
    assert(#tiles > 0 and #tiles % columns == 0, "the tiles must fill their rows")
    local areas, cell = {}, { math.huge, math.huge, -1, -1 }
    for i, tile in ipairs(tiles) do
        local anchor = { tile.anchorX, tile.anchorY, tile.anchorX, tile.anchorY }
        local used = { findUsedArea(tile.image) }
        areas[i] = used[1] and used or anchor
        for edge = 1, 4 do
            local outermost = edge <= 2 and math.min or math.max
            cell[edge] = outermost(cell[edge], areas[i][edge], anchor[edge])
        end
    end
    cell[4] = math.max(cell[4], cell[2] + #CONTROLS - 2)
    local across, down = cell[3] - cell[1] + 2, cell[4] - cell[2] + 2
    local sheet = g.newImage(columns * across + 1, #tiles // columns * down + 1)
    sheet:mapPixel(function(x, y) return (x % across == 0) == (y % down == 0) and KEY or EMPTY end)
    for i, tile in ipairs(tiles) do
        putTile(sheet, tile, areas[i], cell, (i - 1) % columns * across, (i - 1) // columns * down)
    end
    for i, color in ipairs(CONTROLS) do
        sheet:setPixel(columns * across, i - 1, color)
    end
    return sheet
end

return bake
