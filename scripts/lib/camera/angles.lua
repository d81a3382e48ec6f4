-- Arithmetic on poses, which lib.camera and its paths share.
local angles = {}

---The same direction, from -pi to pi.
---@param angle number
---@return number
function angles.wrap(angle)
    return (angle + math.pi) % (2 * math.pi) - math.pi
end

---Goes a fraction of the shortest way from one angle to another.
---@param from number
---@param to number
---@param amount number
---@return number
function angles.turn(from, to, amount)
    return from + angles.wrap(to - from) * amount
end

---The angles that look from one point at another.
---@param x number
---@param y number
---@param z number
---@param targetX number
---@param targetY number
---@param targetZ number
---@return number yaw, number pitch
function angles.lookAt(x, y, z, targetX, targetY, targetZ)
    local dx, dy = targetX - x, targetY - y
    return math.atan(dy, dx), math.atan(targetZ - z, math.sqrt(dx * dx + dy * dy))
end

local position = {}
local options = { position = position }

---Sets the camera to a pose.
---@param x number
---@param y number
---@param z number
---@param yaw number
---@param pitch? number
---@param fov? number
---@param roll? number
---@param shear? boolean
function angles.setCamera(x, y, z, yaw, pitch, fov, roll, shear)
    position[1], position[2], position[3] = x, y, z
    options.yaw, options.pitch, options.fov = yaw, pitch, fov
    options.roll, options.shear = roll, shear
    engine.graphics.setCamera(options)
end

return angles
