-- One of lib.effects over a canvas that is drawn already, and the same in LÖVE.
local effects = require("lib.effects")
local g = engine.graphics

local function pattern(p)
    local x, y = p.screenX, p.screenY
    return x % 256 / 255, y % 256 / 255, x * y % 16 / 16, 1
end

local function case(name, hasPeer)
    local function love(bench)
        local format = "xvfb-run -a love tests/bench/peers/love_effects %s %d %d"
        return format:format(name, bench.width, bench.height)
    end
    return {
        name = "effect, " .. name,
        sizes = { "1920x1080" },
        setup = function()
            local picture = g.newCanvas()
            picture:renderTo(g.applyEffect, pattern)
            return function()
                picture:renderTo(effects[name])
            end
        end,
        peers = { ["LÖVE"] = hasPeer and love or nil },
    }
end

return { case("crt", true), case("bloom", true), case("outline"), case("smooth") }
