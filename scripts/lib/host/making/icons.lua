-- Scales a game's icon, and paints it into a Windows program.

local icons = {}

local RT_ICON, HEADER_SIZE, SUBFOLDER = 3, 40, 0x80000000

---Fits a picture into a square. Each pixel is the mean of those that it covers, so that a large
---picture stays smooth and pixel art stays sharp.
---@param picture engine.Image
---@param side integer
---@return engine.Image
function icons.scale(picture, side)
    local width, height = picture:getDimensions()
    local step = math.max(width, height) / side
    local left, top = (width - side * step) / 2, (height - side * step) / 2
    local count = math.min(math.ceil(step), 8)
    local icon = engine.graphics.newImage(side, side)
    icon:mapPixel(function(column, row)
        local red, green, blue, cover = 0, 0, 0, 0
        for sample = 0, count * count - 1 do
            local x = math.floor(left + (column + (sample % count + 0.5) / count) * step)
            local y = math.floor(top + (row + (sample // count + 0.5) / count) * step)
            if x >= 0 and x < width and y >= 0 and y < height then
                local r, g, b, a = picture:getPixel(x, y)
                red, green, blue, cover = red + r * a, green + g * a, blue + b * a, cover + a
            end
        end
        local weight = math.max(cover, 1e-9)
        return red / weight, green / weight, blue / weight, cover / (count * count)
    end)
    return icon
end

---Where the program's icon pictures start, as places in the string.
---@param program string
---@return integer[]
local function findPictures(program)
    local function number(format, offset) return (string.unpack(format, program, offset + 1)) end
    local header = number("<I4", 0x3C)
    local sections = header + 24 + number("<I2", header + 20)
    local function offsetOf(address)
        for section = sections, sections + 40 * (number("<I2", header + 6) - 1), 40 do
            local inner = address - number("<I4", section + 12)
            if inner >= 0 and inner < number("<I4", section + 16) then
                return number("<I4", section + 20) + inner
            end
        end
        error("an address lies in no section")
    end
    -- Resources are a tree of three levels: type, name and language.
    local root, places = offsetOf(number("<I4", header + 24 + 128)), {}
    local function search(folder, depth)
        for index = 1, number("<I2", folder + 12) + number("<I2", folder + 14) do
            local id, inner = string.unpack("<I4I4", program, folder + 9 + 8 * index)
            if depth == 3 then
                places[#places + 1] = offsetOf(number("<I4", root + inner)) + 1
            elseif depth == 2 or id == RT_ICON then
                search(root + inner - SUBFOLDER, depth + 1)
            end
        end
    end
    search(root, 1)
    return places
end

---@param icon engine.Image
---@return string bytes Blue, green, red and alpha from the bottom up, and then an empty mask.
local function encodeBitmap(icon)
    local side, pixels = icon:getWidth(), {}
    local function byte(channel) return math.floor(channel * 255 + 0.5) end
    for y = side - 1, 0, -1 do
        for x = 0, side - 1 do
            local r, g, b, a = icon:getPixel(x, y)
            pixels[#pixels + 1] = string.char(byte(b), byte(g), byte(r), byte(a))
        end
    end
    return table.concat(pixels) .. ("\0"):rep((side + 31) // 32 * 4 * side)
end

---The runtime's pictures are plain 32-bit bitmaps, so new ones take just their room.
---@param program string
---@param picture engine.Image
---@return string? program Nothing if it has no such pictures.
function icons.paint(program, picture)
    local found, places = pcall(findPictures, program)
    for _, place in ipairs(found and places or {}) do
        local size, side, _, _, bits = string.unpack("<I4i4i4I2I2", program, place)
        if size ~= HEADER_SIZE or bits ~= 32 then
            return nil
        end
        local bitmap, first = encodeBitmap(icons.scale(picture, side)), place + HEADER_SIZE
        program = program:sub(1, first - 1) .. bitmap .. program:sub(first + #bitmap)
    end
    return found and places[1] and program or nil
end

return icons
