-- What the table's maker and its child engines share.
local harness = {}

harness.SIZES = { "320x200", "1920x1080", "3840x2160" }
-- The size for a case that draws nothing.
harness.NO_FRAME = "16x16"

-- The table that a case's functions are given.
function harness.context(size)
    local width, height = size:match("(%d+)x(%d+)")
    return {
        engine = "build/engine",
        scratch = "build/bench",
        width = tonumber(width),
        height = tonumber(height),
        inDisplay = ("xvfb-run -a -s '-screen 0 %sx24'"):format(size),
        peer = function(name)
            return "build/peers/" .. name
        end,
    }
end

return harness
