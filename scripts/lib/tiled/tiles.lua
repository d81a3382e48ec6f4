-- Finds the tile that a number in a Tiled map stands for, and cuts its picture out.
local files = require("lib.tiled.files")

local tiles = {}
local g = engine.graphics

local FLIP_X, FLIP_Y, FLIP_DIAGONAL, ID_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1

---@class tiled.Tile
---@field image engine.Image Flipped as the number says. If it is animated, its present frame.
---@field frames? {image: engine.Image, ends: number}[] With the millisecond at which each ends.
---@field isTurned boolean Its width and height have changed places.
---@field class string
---@field properties table
---@field tileset table
---@field plain integer Its number with no flips.

---Draws on a canvas, whatever the script has set.
---@param canvas engine.Canvas
---@param draw function
function tiles.paintOn(canvas, draw)
    g.push("all")
    g.reset()
    g.setCanvas(canvas)
    local drawn, failure = pcall(draw)
    g.pop()
    if not drawn then error(failure, 0) end
end

local function paint(width, height, draw)
    local canvas <close> = g.newCanvas(width, height)
    tiles.paintOn(canvas, draw)
    return canvas:clone()
end

---Loads the image of a tileset, a tile or an image layer.
---@param item table
---@return engine.Image
function tiles.imageOf(item)
    if item.picture then return item.picture end
    local loaded, image = pcall(g.newImage, item.file.find(item.image))
    if not loaded then files.refuse(item, "%s", image) end
    local key = files.color(item.transparentcolor)
    if key then
        image:mapPixel(function(_, _, r, green, b, a)
            local distance = math.abs(r - key[1]) + math.abs(green - key[2]) + math.abs(b - key[3])
            return r, green, b, distance < 0.5 / 255 and 0 or a
        end)
    end
    item.picture = image
    return image
end

-- Gives the image that holds a tile, and its place there. The margin is at the top and left alone.
local function locate(tileset, entry, id)
    if entry.image then
        local image = tiles.imageOf(entry)
        local width, height = image:getDimensions()
        if not entry.x then return image, 0, 0, width, height end
        return image, entry.x, entry.y or 0, entry.width or width, entry.height or height
    end
    local width, height = tileset.tilewidth or 0, tileset.tileheight or 0
    if not tileset.image or width == 0 or height == 0 then return nil end
    local image, margin, spacing = tiles.imageOf(tileset), tileset.margin or 0, tileset.spacing or 0
    local columns = tileset.columns or 0
    if columns == 0 then columns = (image:getWidth() - margin + spacing) // (width + spacing) end
    if columns < 1 then return nil end
    local x = margin + id % columns * (width + spacing)
    local y = margin + id // columns * (height + spacing)
    if x + width > image:getWidth() or y + height > image:getHeight() then return nil end
    return image, x, y, width, height
end

-- The flip about the diagonal comes before the other two.
local function cut(gid, image, x, y, width, height)
    local turns = gid & FLIP_DIAGONAL ~= 0
    local across, down = turns and height or width, turns and width or height
    return paint(across, down, function()
        g.translate(across / 2, down / 2)
        g.scale(gid & FLIP_X ~= 0 and -1 or 1, gid & FLIP_Y ~= 0 and -1 or 1)
        local quad = g.newQuad(x, y, width, height)
        local angle = turns and math.pi / 2 or 0
        g.draw(image, quad, 0, 0, angle, 1, turns and -1 or 1, width / 2, height / 2)
    end)
end

---The picture for a block. A large tile with an offset is a drawing of a wall from above, so the
---part over its cell is taken, and its holes are filled with its mean colour.
---@param map table
---@param tile tiled.Tile
---@return engine.Image
function tiles.faceOf(map, tile)
    local image, offset = tile.image, tile.tileset.tileoffset or {}
    local width, height = image:getDimensions()
    local x, y = offset.x or 0, offset.y or 0
    if x == 0 and y == 0 or width <= map.tilewidth or height <= map.tileheight then return image end
    local red, green, blue, weight = 0, 0, 0, 1e-9
    for pixel = 0, width * height - 1 do
        local r, gr, b, a = image:getPixel(pixel % width, pixel // width)
        red, green, blue, weight = red + r * a, green + gr * a, blue + b * a, weight + a
    end
    return paint(map.tilewidth, map.tileheight, function()
        g.clear(red / weight, green / weight, blue / weight)
        g.draw(image, x, y + map.tileheight - height)
    end)
end

local function entryOf(tileset, id)
    if not tileset.byId then
        tileset.byId = {}
        for _, entry in ipairs(tileset.tiles or {}) do
            tileset.byId[entry.id or -1] = entry
        end
    end
    return tileset.byId[id] or { properties = {} }
end

-- `flips` are the high bits of a tile's number.
local function pictureOf(tileset, id, flips, user)
    tileset.pictures = tileset.pictures or {}
    if not tileset.pictures[id | flips] then
        local place = { locate(tileset, entryOf(tileset, id), id) }
        if not place[1] then
            files.refuse(user, "the tileset '%s' has no tile %d", tileset.name or "", id)
        end
        tileset.pictures[id | flips] = cut(flips, table.unpack(place))
    end
    return tileset.pictures[id | flips]
end

local function readFrames(tileset, entry, flips)
    local frames, ends = {}, 0
    for index, frame in ipairs(entry.animation or {}) do
        local fields = type(frame) == "table" and frame or {}
        local id = math.tointeger(tonumber(fields.tileid)) or -1
        local duration = math.tointeger(tonumber(fields.duration)) or -1
        if math.min(id, duration) < 0 or math.max(id, duration) > ID_BITS then
            files.refuse(entry, "a frame needs a tileid and a duration, as whole numbers")
        end
        ends = ends + duration
        frames[index] = { image = pictureOf(tileset, id, flips, entry), ends = ends }
    end
    return ends > 0 and frames or nil
end

---@param map table
---@param owner table The map or template whose tilesets the number counts in.
---@param gid any
---@param user table The layer or object, for messages.
---@return tiled.Tile
function tiles.find(map, owner, gid, user)
    owner.found = owner.found or {}
    if owner.found[gid] then return owner.found[gid] end
    gid = type(gid) == "number" and math.tointeger(gid)
        or files.refuse(user, "a tile must be a whole number")
    local plain = gid & ID_BITS
    local listed ---@type table?
    for _, tileset in ipairs(owner.tilesets or { owner.tileset }) do
        if (tileset.firstgid or 1) <= plain then listed = tileset end
    end
    if not listed then return files.refuse(user, "tile %d is in no tileset", plain) end
    local source = not (listed.image or listed.tiles) and (listed.source or listed.filename)
    local tileset = source and files.follow(map, listed, source) or listed
    local id = plain - (listed.firstgid or 1)
    local entry = entryOf(tileset, id)
    local frames = readFrames(tileset, entry, gid - plain)
    local tile = {
        image = frames and frames[1].image or pictureOf(tileset, id, gid - plain, user),
        frames = frames,
        isTurned = gid & FLIP_DIAGONAL ~= 0,
        class = files.classOf(entry),
        properties = entry.properties,
        tileset = tileset,
        plain = plain,
    }
    owner.found[gid] = tile
    if frames then table.insert(map.animated, tile) end
    return tile
end

return tiles
