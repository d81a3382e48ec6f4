-- Draws the pictures of effects.md, 3d.md and meshes.md, and those of shadows in lighting.md, each
-- from the code that follows it on its page:
--   build/engine --headless docs/images/effects.lua docs/effects.md --out docs/images
local effects, lighting = require("lib.effects"), require("lib.lighting")
local g, matrix = engine.graphics, engine.matrix

local WIDTH, HEIGHT = 480, 270
local CAMERA = { position = { -7.5, -4.5, 4 }, target = { 0, 0, 0.7 }, fov = 1.05 }
local SUN = { sun = { 0.15, -0.8, 0.7 }, center = { 0, 0, 0 }, reach = 8 }

local tree = engine.sprite.newTileset("models/bunnies_tree.png")
local bunny = engine.sprite.newTileset("models/bunny.png")
local checks = g.newImage(2, 2)
checks:mapPixel(function(x, y)
    return x == y and { 0.45, 0.68, 0.36 } or { 0.52, 0.75, 0.4 }
end)
local ground = engine.mesh.new({
    { -5, -5, 0, uv = { 0, 0 }, uv2 = { 0, 0 } }, { 5, -5, 0, uv = { 5, 0 }, uv2 = { 1, 0 } },
    { 5, 5, 0, uv = { 5, 5 }, uv2 = { 1, 1 } }, { -5, 5, 0, uv = { 0, 5 }, uv2 = { 0, 1 } },
}, { { 1, 2, 3, 4 } })

local things = {}
for _, thing in ipairs({
    { "torus", 1.6, { 0.8, 0, 1.55 }, { 1, 0.75, 0.3 }, "smooth" },
    { "cube", 1.2, { -1, 2.6, 0.69 }, { 0.9, 0.3, 0.25 } },
    { "icosahedron", 0.9, { 0.4, -2.8, 0.75 }, { 0.95, 0.95, 1 } },
}) do
    local mesh = engine.mesh.load(("models/%s.off"):format(thing[1]))
    local place = matrix.rotation("y", "z", math.pi / 2):rotate("x", "y", 0.4)
    place:scale(thing[2] / select(4, mesh:getSphere())):translate(table.unpack(thing[3]))
    things[#things + 1] = { mesh = mesh, place = place, color = thing[4], shading = thing[5] }
end

local function drawScene()
    ground:draw(nil, { texture = checks })
    for _, thing in ipairs(things) do
        g.setColor(thing.color)
        thing.mesh:draw(thing.place, { shading = thing.shading })
    end
    g.setColor(1, 1, 1)
    tree:drawBillboard(1, 2.5, 3.5, 0, 3 / select(2, tree:getDimension(1)))
    bunny:drawBillboard(8, -2.6, -1.2, 0, 1.5 / select(2, bunny:getDimension(8)))
end

local temple = require("lights.temple").build()
local TEMPLE_CAMERA = { position = { -420, 10, 90 }, yaw = 0.1, pitch = -0.1 }

local function drawWorld()
    temple:draw()
    bunny:drawBillboard(8, -250, 30, 0, 0.5)
end

local function paint(width, height, colorAt)
    local image = g.newImage(width, height)
    image:mapPixel(function(x, y)
        return colorAt((x + 0.5) / width, (y + 0.5) / height)
    end)
    return image
end

local function glow(x, y, reach)
    return math.max(1 - math.sqrt(x * x + y * y) / reach, 0)
end

-- Made afresh for each picture, whose code may change them.
local function makeImages()
    local images = {}
    images.arrow = paint(10, 10, function(x, y)
        local aside = math.abs(x - 0.5)
        local inside = y > 0.1 and y < 0.9 and aside < (y < 0.5 and y - 0.05 or 0.1)
        return inside and { 0.95, 0.8, 0.35 } or { 0.3, 0.42, 0.65 }
    end)
    images.lamps = paint(32, 32, function(x, y)
        local warm, cold = glow(x - 0.3, y - 0.75, 0.4), glow(x - 0.35, y - 0.25, 0.4)
        return { 0.2 + warm, 0.2 + 0.5 * warm + 0.7 * cold, 0.2 + cold }
    end)
    images.lamps:setFilter("linear")
    images.flare = paint(64, 64, function(x, y)
        local heat = glow(x - 0.5, y - 0.5, 0.5)
        return { heat, heat ^ 2, heat ^ 4 }
    end)
    images.sunset = paint(256, 128, function(x, y)
        local low, sun = math.min(2 * y, 1) ^ 4, glow(2 * x - 0.75, y - 0.46, 0.12) ^ 2
        return { 0.15 + 0.8 * low + sun, 0.2 + 0.3 * low + sun, 0.5 - 0.15 * low + 0.6 * sun }
    end)
    images.sunset:setFilter("linear")
    return images
end

local function drawPicture(name, code)
    g.clear(0.1, 0.13, 0.25)
    g.setCamera(code:find("drawWorld") and TEMPLE_CAMERA or CAMERA)
    if name:find("^effect") then
        lighting.drawSunlit(drawScene, SUN)
    end
    local names = makeImages()
    names.g, names.L, names.effects, names.lighting = g, engine.light, effects, lighting
    names.matrix, names.ground, names.torus = matrix, ground, things[1].mesh
    names.drawScene, names.drawWorld = drawScene, drawWorld
    assert(load(code, name, "t", setmetatable(names, { __index = _G })))()
end

function engine.load(args)
    local page = assert(engine.filesystem.read(args[1]))
    for name, code in page:gmatch("%(images/(%a+%-%a+%.png)%)[%s|]*`+([^`]*)`") do
        if not name:find("^lighting") then
            local picture = g.newCanvas(WIDTH, HEIGHT)
            picture:renderTo(drawPicture, name, (code:gsub("^lua[^\n]*", "")))
            picture:save(engine.filesystem.getOutput() .. "/" .. name)
        end
    end
end
