-- A picture that fills the frame, and then one of lib.effects. LÖVE runs the effect alone.
local effects = require("lib.effects")
local g = engine.graphics

local function case(name, hasPeer)
    local function love(bench)
        local format = "xvfb-run -a love tests/bench/peers/love_effects %s %d %d"
        return format:format(name, bench.width, bench.height)
    end
    return {
        name = "effect, " .. name,
        sizes = { "1920x1080" },
        setup = function(bench)
            local picture = g.newCanvas(bench.width, bench.height)
            picture:renderTo(g.applyEffect, function(p)
                local x, y = p.screenX, p.screenY
                return x % 256 / 255, y % 256 / 255, x * y % 16 / 16, 1
            end)
            g.setBlendMode("replace")
            return function()
                g.draw(picture)
                effects[name]()
            end
        end,
        peers = { ["LÖVE"] = hasPeer and love or nil },
    }
end

return { case("crt", true), case("bloom", true), case("palette"), case("outline"), case("smooth") }
