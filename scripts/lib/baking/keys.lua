-- Reads an entity's keys as Quake's tools do: what is no number counts as absent, and a number out
-- of range is brought within it. `names` is a key, or several with spaces between; the first wins.

local keys = {}

local LARGEST = 1e9

---@param own table<string, string>
---@param names string
---@return number[] numbers Those that the value starts with.
function keys.numbers(own, names)
    local numbers = {}
    for name in names:gmatch("%S+") do
        for word in (own[name] or ""):gmatch("[^%s,]+") do
            local number = tonumber(word)
            if not number then
                break
            end
            numbers[#numbers + 1] = math.max(-LARGEST, math.min(number, LARGEST))
        end
        if numbers[1] then
            break
        end
    end
    return numbers
end

---@param own table<string, string>
---@param names string
---@param default number
---@param low? number
---@param high? number
---@return number
function keys.number(own, names, default, low, high)
    local number = keys.numbers(own, names)[1]
    return number and math.max(low or number, math.min(number, high or number)) or default
end

---@param own table<string, string>
---@param names string
---@param default integer
---@param low integer
---@param high integer
---@return integer
function keys.whole(own, names, default, low, high)
    return math.floor(keys.number(own, names, default, low, high))
end

---From 0 to 255, or from 0 to 1 if no channel is above 1.
---@param own table<string, string>
---@param names string
---@return number[]?
function keys.color(own, names)
    local color = keys.numbers(own, names)
    if #color < 3 then
        return nil
    end
    local full = math.max(color[1], color[2], color[3]) > 1 and 255 or 1
    for channel = 1, 3 do
        color[channel] = math.max(color[channel], 0) / full
    end
    return { color[1], color[2], color[3] }
end

---@param yaw number In radians, as `pitch` is.
---@param pitch number
---@return number[]
function keys.toDirection(yaw, pitch)
    return { math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), math.sin(pitch) }
end

---From a yaw and a pitch in degrees.
---@param own table<string, string>
---@param names string
---@return number[]?
function keys.direction(own, names)
    local angles = keys.numbers(own, names)
    return angles[2] and keys.toDirection(math.rad(angles[1]), math.rad(angles[2])) or nil
end

return keys
