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
---@field onTile? fun() Is called after each tile. A long job can yield here, within the time limit.

-- Returns left, top, right and bottom, all included; or nothing for an empty image.
local function findUsedArea(image)
    local function isUsed(left, top, right, bottom)
        for y = top, bottom do
            for x = left, right do
                local _, _, _, alpha = image:getPixel(x, y)
                if alpha >= 0.5 then return true end
            end
        end
    end
    local left, top, right, bottom = 0, 0, image:getWidth() - 1, image:getHeight() - 1
    while top <= bottom and not isUsed(left, top, right, top) do top = top + 1 end
    if top > bottom then return end
    while not isUsed(left, bottom, right, bottom) do bottom = bottom - 1 end
    while not isUsed(left, top, left, bottom) do left = left + 1 end
    while not isUsed(right, top, right, bottom) do right = right - 1 end
    return left, top, right, bottom
end

local function harden(_, _, red, green, blue, alpha)
    return red, green, blue, alpha >= 0.5 and 1 or 0
end

local NEIGHBOURS = { { 0, 1 }, { 1, 0 }, { -1, 0 }, { 0, -1 } }

-- Lays an image over darkened copies of itself, each a pixel aside.
local function outlined(image)
    local canvas = g.newCanvas(image:getDimensions())
    canvas:renderTo(function()
        g.setColor(OUTLINE_SHADE, OUTLINE_SHADE, OUTLINE_SHADE)
        for _, step in ipairs(NEIGHBOURS) do
            g.draw(image, step[1], step[2])
        end
        g.setColor(1, 1, 1)
        g.draw(image)
    end)
    return canvas
end

-- Returns the middle of the box around all the meshes, its longest side, and its diagonal.
local function measure(meshes)
    local middle, longest, squares = {}, 0, 0
    for axis = 1, 3 do
        local low, high = math.huge, -math.huge
        for _, mesh in ipairs(meshes) do
            local bounds = { mesh:getBounds(true) }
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
    local image = stage.canvas:shrink(SUPERSAMPLE)
    image:mapPixel(harden) -- a tileset's pixels are opaque or clear
    return options.outline == false and image or outlined(image)
end

---Renders each mesh from each side, all at one scale: the frames of an animation. The anchor is on
---the axis that they turn about, just below the lowest pixel of any view.
---@param meshes (engine.Mesh|engine.Model)[]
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
                if options.onTile then options.onTile() end
            end
        end
    end
    for _, tile in ipairs(tiles) do
        tile.anchorY = ground
    end
    return tiles
end

---Poses copies of a model at even times through a clip, for `bake.render`.
---@param model engine.Model
---@param clip string|integer
---@param count integer
---@param once? boolean The last is at the clip's end. By default that is left out, as a loop needs.
---@return engine.Model[]
function bake.frames(model, clip, count, once)
    local frames, steps = {}, once and math.max(count - 1, 1) or count
    for frame = 1, count do
        frames[frame] = model:clone()
        frames[frame]:animate(clip, model:getAnimationDuration(clip) * (frame - 1) / steps, 1, true)
    end
    return frames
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
---@param onTile? fun() As in bake.Options.
---@return engine.Image
function bake.sheet(tiles, columns, onTile)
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
        if onTile then onTile() end
    end
    cell[4] = math.max(cell[4], cell[2] + #CONTROLS - 2)
    local across, down = cell[3] - cell[1] + 2, cell[4] - cell[2] + 2
    local sheet = g.newImage(columns * across + 1, #tiles // columns * down + 1)
    local function background(x, y) return (x % across == 0) == (y % down == 0) and KEY or EMPTY end
    sheet:mapPixel(background, columns * across, 0, 1, sheet:getHeight())
    sheet:mapPixel(background, 0, sheet:getHeight() - 1, sheet:getWidth(), 1)
    for i, tile in ipairs(tiles) do
        local x, y = (i - 1) % columns * across, (i - 1) // columns * down
        sheet:mapPixel(background, x, y, across, down)
        putTile(sheet, tile, areas[i], cell, x, y)
        if onTile then onTile() end
    end
    for i, color in ipairs(CONTROLS) do
        sheet:setPixel(columns * across, i - 1, color)
    end
    return sheet
end

return bake
