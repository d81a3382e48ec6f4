-- Bayer's ordered pattern, four pixels square.
local L = engine.light

local Dither = {}

local BAYER = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 }

---@param p engine.Pixel|engine.EffectPixel
---@return number threshold Between 0 and 1.
function Dither.threshold(p)
    return (L.lookup(BAYER, p.screenX % 4 + p.screenY % 4 * 4 + 1) + 0.5) / 16
end

return Dither
