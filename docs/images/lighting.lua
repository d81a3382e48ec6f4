-- Draws the pictures of lighting.md, each from the code that follows it on that page:
--   build/engine --headless docs/images/lighting.lua docs/lighting.md --out docs/images
local lighting = require("lib.lighting")
local g = engine.graphics

local WIDTH, HEIGHT = 256, 144

local world = require("lights.temple").build()
local ring = engine.mesh.load("models/torus.off")
local size = 55 / select(4, ring:getSphere())
local place = engine.matrix.rotation("x", "z", 1):rotate("x", "y", 0.5):scale(size)
place:translate(-210, 10, 85)

-- A formula that gives alpha is shown on the ring alone.
local function drawStage(ringAlone)
    local formula = g.getLighting()
    g.setLighting(not ringAlone and formula or nil)
    g.setCamera({ position = { -390, -20, 90 }, yaw = 0.1, pitch = -0.05 })
    world:draw()
    g.setLighting(formula)
    ring:draw(place, { shading = "smooth" })
end

function engine.load(args)
    local page = assert(engine.filesystem.read(args[1]))
    for name, code in page:gmatch("%(images/(lighting%-%a+%.png)%)[%s|]*`+([^`]*)`") do
        local block = code:match("^lua\n(.*)")
        local source = block or "engine.graphics.setLighting(" .. code .. ")"
        assert(load(source, name, "t", { engine = engine, lighting = lighting }))()
        local picture = g.newCanvas(WIDTH, HEIGHT)
        picture:renderTo(drawStage, name:find("glass"))
        picture:save(engine.filesystem.getOutput() .. "/" .. name)
    end
end
