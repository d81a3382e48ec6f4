-- The lighting of each level. L steps from these on to the library's formulas.
local game = require("bunnies.game")
local L = engine.light

local LAMP, LAMP_REACH = L.vec(1.15, 0.95, 0.72), 260
local MOON, WAND, WAND_REACH = L.vec(0.34, 0.4, 0.66), L.vec(0.8, 0.6, 0.25), 330

return {
    { name = "daylight" }, -- the default lighting
    {
        name = "lamplight",
        formula = function(p)
            local reach = LAMP_REACH * (1 + 0.04 * math.sin(9 * game.state.clock))
            return p.color * LAMP * L.min(p.light * (1.5 * reach) / (p.depth + reach), 1.15)
        end,
    },
    {
        name = "moonlight",
        formula = function(p)
            local glow = WAND * L.max(1 - p.depth / WAND_REACH, 0)
            return p.color * L.min((MOON + glow) * p.light, 1.1)
        end,
    },
}
