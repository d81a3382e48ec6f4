-- Whole frames of a textured world under a formula. LÖVE runs the formula alone, on one quad.
local lighting = require("lib.lighting")
local g, L = engine.graphics, engine.light

local REACH = 600
local TORCH, FLAME, FOG = { -300, 0, 60 }, L.vec(1.9, 1.3, 0.7), L.vec(0.1, 0.12, 0.2)

local function fade(p)
    return p.color * p.light * L.clamp(REACH / 4 / p.depth, 0, 1)
end

local function torch(p)
    local glow = L.clamp(1 - L.distance(p.position, TORCH) / REACH, 0, 1)
    return L.mix(p.color * (glow * glow * FLAME + 0.05), FOG, L.clamp(p.depth / 1000, 0, 1))
end

local lamps = {}
for index = 1, 8 do
    local angle = index * math.pi / 4
    local position = { 380 * math.cos(angle), 380 * math.sin(angle), 20 * index }
    lamps[index] = { position = position, color = { index / 8, 1 - index / 8, index % 2 } }
end

local function case(name, formula, scene)
    local function love(bench)
        local format = "xvfb-run -a love tests/bench/peers/love_lighting %s %d %d"
        return format:format(scene, bench.width, bench.height)
    end
    return {
        name = "lighting, " .. name,
        setup = function()
            local world, view = require("lights.temple").build(), { position = { -440, 10, 60 } }
            require("lights.night").update(0)
            g.setLighting(formula)
            return function(frame)
                view.yaw = 0.6 * math.sin(frame / 20)
                g.setCamera(view)
                world:draw()
            end
        end,
        peers = { ["LÖVE"] = scene and love },
    }
end

return {
    case("the default"),
    case("distance fade", fade, "fade"),
    case("torch and fog", torch, "torch"),
    case("eight point lights", lighting.points({ lights = lamps, reach = REACH }), "points"),
    case("lights.lua", require("lights.night").formula),
}
