-- Curves that take 0..1 to 0..1, to shape a movement's start and end.
---@type table<string, fun(t: number): number>
local easing = {}

---@param t number
---@return number
function easing.linear(t)
    return t
end

---@param t number
---@return number
function easing.start(t)
    return t * t
end

---@param t number
---@return number
function easing.stop(t)
    return t * (2 - t)
end

---@param t number
---@return number
function easing.smooth(t)
    return t * t * (3 - 2 * t)
end

---@param t number
---@return number
function easing.smoother(t)
    return t ^ 3 * (t * (6 * t - 15) + 10)
end

return easing
