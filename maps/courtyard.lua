-- A cloister, a yard under the sky, and a keep: the level that explore.lua opens by default.
-- x runs east and y north. scripts/art/courtyard.lua paints the textures.
local DOOR, LIFT, TELEPORTER = 1, 2, 3 -- the ids of lines, and the tags of their sectors
local SKY, TERRACE, RAMPART = 288, 72, 136 -- heights
local SUN_YAW, SHADE = math.rad(240), 0.1
local FOUNTAIN_X, MODEL_RADIUS = 384, 38

local function path(name) return "maps/courtyard/" .. name .. ".png" end

local function box(x1, y1, x2, y2) return { x1, y1, x2, y1, x2, y2, x1, y2 } end
local SOUTH, EAST, NORTH, WEST = 1, 2, 3, 4 -- the edges of a box

local function octagon(x, y, radius)
    local points = {}
    for corner = 1, 8 do
        local angle = (corner + 0.5) * math.pi / 4
        points[corner] = { x + radius * math.cos(angle), y + radius * math.sin(angle) }
    end
    return points
end

local sectors, sectorData, things = {}, {}, {}

-- Adds a sector: a style, with some of its fields changed.
local function add(style, points, changes)
    local sector = { points = points }
    for _, fields in ipairs({ style, changes or {} }) do
        for name, value in pairs(fields) do
            sector[name] = value
        end
    end
    sectors[#sectors + 1] = sector
    return #sectors
end

local function put(type, x, y, yaw)
    things[#things + 1] = { type = type, x = x, y = y, yaw = yaw }
end

local function style(floorHeight, floor, ceilingHeight, ceiling, wall, light)
    return {
        floorHeight = floorHeight,
        floor = floor,
        ceilingHeight = ceilingHeight,
        ceiling = ceiling,
        wall = { texture = wall, upperUnpegged = true },
        light = light,
    }
end

local cloister = style(0, "tiles", 160, "planks", "brick", 0.78)
local arch = style(0, "paving", 136, "trim", "trim", 0.82)
local yard = style(0, "cobbles", SKY, "sky", "stone", 0.95)
local masonry = style(0, "paving", SKY, "sky", "trim", 0.95)
local wallWalk = style(RAMPART, "paving", SKY, "sky", "stone", 0.95)
local keep = style(TERRACE, "tiles", 264, "planks", "brick", 0.74)
local porch = style(TERRACE, "paving", TERRACE + 112, "trim", "trim", 0.75)

local function addCloister()
    add(cloister, box(-320, -320, -32, 320))
    add(arch, box(-32, -112, 0, 112))
    for side = -1, 1, 2 do
        add(arch, box(-32, side * 144, 0, side * 272), { floorHeight = 32, ceilingHeight = 120 })
        for y = 128, 288, 160 do
            local beam = box(-319, side * y - 8, -33, side * y + 8)
            add(cloister, beam, { ceilingHeight = 144, wall = "planks" })
        end
        put("brazier", -272, side * 272)
    end
end

local function addYard()
    add(yard, box(0, -384, 768, 384))
    add(masonry, octagon(FOUNTAIN_X, 0, 120), { floorHeight = 16 })
    add(masonry, octagon(FOUNTAIN_X, 0, 104), { floorHeight = 8, floor = "water" })
    add(masonry, octagon(FOUNTAIN_X, 0, 22), { floorHeight = 40 })
    for side = -1, 1, 2 do
        for x = 64, 512, 448 do
            local lawn = box(x, side * 128, x + 192, side * 320)
            add(masonry, lawn, { floorHeight = 8, floor = "grass" })
            put("tree", x + 120, side * 232)
        end
    end
end

local function addTerrace()
    local riser = { texture = "trim", scale = { 1, 32 / (TERRACE / 6) }, light = -0.08 }
    for step = 1, 6 do
        local x = 744 + step * 24
        add(masonry, box(x, -128, x + 24, 128), { floorHeight = step * TERRACE / 6, wall = riser })
    end
    add(wallWalk, box(912, -384, 1056, 384), { floorHeight = TERRACE })
    for side = -1, 1, 2 do
        add(wallWalk, box(768, side * 128, 912, side * 384), { floorHeight = TERRACE })
        put("brazier", 1024, side * 88)
    end
end

-- Past the battlements is a sector of no height under the sky, so no wall rises behind them.
local function addRampart(side)
    for x = 0, 1008, 48 do
        local height = RAMPART + (x % 96 == 0 and 56 or 28)
        add(wallWalk, box(x, side * 464, x + 48, side * 480), { floorHeight = height })
    end
    add(wallWalk, box(0, side * 480, 1056, side * 496), { ceilingHeight = RAMPART })
end

local function addLift()
    add(wallWalk, box(0, 384, 336, 464))
    add(wallWalk, box(432, 384, 1056, 464))
    local rim = { id = LIFT, lower = "lift" }
    local edges = { [SOUTH] = rim, [EAST] = { id = LIFT }, [WEST] = { id = LIFT } }
    local lift = add(wallWalk, box(336, 384, 432, 464), { floor = "planks", edges = edges })
    sectorData[lift] = { tag = LIFT }
end

local function addKeep()
    add(porch, box(1056, -48, 1072, 48))
    local leaf = { id = DOOR, upper = "door", upperUnpegged = false }
    local jamb = { lowerUnpegged = true }
    local edges = { [WEST] = leaf, [EAST] = leaf, [SOUTH] = jamb, [NORTH] = jamb }
    add(porch, box(1072, -48, 1088, 48), { ceilingHeight = TERRACE, edges = edges })
    add(porch, box(1088, -48, 1104, 48))

    local pillars = {}
    for side = -1, 1, 2 do
        local grille = { [WEST] = { middle = "grille", blocking = true } }
        local window = { floorHeight = TERRACE + 40, ceilingHeight = TERRACE + 136, edges = grille }
        add(porch, box(1056, side * 144, 1104, side * 208), window)
        table.insert(pillars, octagon(1248, side * 128, 24))
        table.insert(pillars, octagon(1472, side * 128, 24))
        local hearth = add(keep, octagon(1552, side * 192, 48), { light = 0.95 })
        sectorData[hearth] = { special = 17 }
        put("brazier", 1552, side * 192)
    end
    add(keep, box(1104, -256, 1616, 256), { holes = pillars })
    add(keep, octagon(1360, 0, 96), { ceiling = "sky", ceilingHeight = SKY + 16, light = 1 })
    local pad = { floorHeight = TERRACE + 8, ceiling = "sky", light = 1 }
    pad.floor = { texture = "rune", offset = { 16, 32 } }
    pad.ceilingHeight, pad.wall = SKY + 16, { texture = "trim", id = TELEPORTER }
    sectorData[add(keep, box(1328, -32, 1392, 32), pad)] = { special = 8 }
end

addCloister()
addYard()
addTerrace()
addRampart(1)
addRampart(-1)
addLift()
addKeep()
sectorData[add(wallWalk, box(0, -464, 1056, -384))] = { tag = TELEPORTER }
put(14, 640, -424, 2.2) -- where the teleporter leads

local model = engine.mesh.load("models/icosahedron.off")
local placing = engine.matrix.identity()
local size = MODEL_RADIUS / select(4, model:getSphere())
local look = { ambient = 0.7 }

local function drawModel(time)
    placing:setScaling(size):rotate("y", "z", time * 0.6):rotate("x", "y", time)
    model:draw(placing:translate(FOUNTAIN_X, 0, 90 + 5 * math.sin(time * 1.5)), look)
end

local textures = {}
local NAMES = "brick stone trim cobbles paving tiles planks grass door lift grille rune window"
for name in NAMES:gmatch("%a+") do
    textures[name] = path(name)
end
textures.water = path("water1")

local function frames(name)
    return { path(name .. 1), path(name .. 2), path(name .. 3), path(name .. 4) }
end

local world = engine.world.new({
    walls = { { 1615, -48, 1615, 48, texture = "window", light = 1 } },
    sectors = sectors,
    textures = textures,
    sky = { texture = path("sky"), repeats = 2, horizon = 0.7 },
    start = { -216, 0, 0 },
    data = {
        name = "Courtyard",
        sectors = sectorData,
        lines = { -- the numbers are Doom's: see scripts/lib/specials.lua
            [DOOR] = { special = 1 },
            [LIFT] = { special = 62, tag = LIFT },
            [TELEPORTER] = { special = 97, tag = TELEPORTER },
        },
        things = things,
        kinds = {
            tree = { images = { path("tree") }, radius = 16 },
            brazier = { images = frames("brazier"), bright = true, radius = 16 },
        },
        animations = { { texture = "water", images = frames("water") } },
        draw = drawModel,
    },
})

-- The sun is in the south-west: the more a wall faces away from it, the darker it is.
for wall = 1, world:getWallCount() do
    local x1, y1, x2, y2 = world:getWallLine(wall)
    local facing = math.atan(x2 - x1, y1 - y2)
    local shade = SHADE * (1 - math.cos(facing - SUN_YAW))
    world:setWall(wall, { light = world:getWall(wall).light - shade })
end

return world
