-- Runs a game's rules in equal steps, whatever the frame rate.
--
--     engine.update = require("lib.fixed_step")(1 / 120, function(dt) ... end)

local check = require("lib.check")

local SLACK = 1e-9 -- two steps of 1/120 fit in 1/60, whichever way the sum rounds

---Makes a function of `dt` that calls `step` as often as it is due. That function returns how far
---the time is into the next step, from 0 to 1, for drawing between two states.
---@param seconds number
---@param step fun(dt: number)
---@return fun(dt: number): number
return function(seconds, step)
    if not (type(seconds) == "number" and seconds > 0 and type(step) == "function") then
        error("a fixed step takes a time above 0 and a function", 2)
    end
    local owed = 0
    return function(dt)
        check.kind(dt, "number", "dt")
        owed = owed + dt
        while owed + SLACK >= seconds do
            owed = owed - seconds
            step(seconds)
        end
        return math.max(0, owed / seconds)
    end
end
