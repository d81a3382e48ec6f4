-- What the table's maker and its child engines share.
local harness = {}

harness.DEFAULT_SIZE = "1920x1080"

-- The table that a case's functions are given.
function harness.context(size)
    local width, height = size:match("(%d+)x(%d+)")
    return {
        engine = "build/engine",
        scratch = "build/bench",
        width = tonumber(width),
        height = tonumber(height),
        peer = function(name)
            return "build/peers/" .. name
        end,
    }
end

return harness
