-- A wide blur at little cost: the picture is halved again and again, and on the way back each size
-- is mixed with the blur of the smaller ones. That gives a bright core and a long, soft tail.
local g, L = engine.graphics, engine.light

local Pyramid = {}

local SHARPEST, SMALLEST_SIDE = 2, 4 -- the level that is handed back; of the last level
local TAIL = 0.7 -- the share of a level that comes from the smaller ones

local pyramids = setmetatable({}, { __mode = "k" }) -- by target
local source, filter
local screen -- held, or its pyramid would be collected

local function levelsFor(target, count)
    local width, height = target:getDimensions()
    local levels = pyramids[target] or {}
    pyramids[target] = levels
    for index = 1, count do
        width, height = (width + 1) // 2, (height + 1) // 2
        if not levels[index] then
            levels[index] = g.newCanvas(width, height)
            levels[index]:setFilter("linear")
            levels[index]:setWrap("clamp")
        end
    end
    return levels
end

local function halve(p)
    return L.sample(source, p.u, p.v)
end

-- Alpha is as bright as the colour, so that a glow can show on a transparent canvas.
local function halveAndFilter(p)
    local color = filter((halve(p)))
    return color, L.max(color.r, color.g, color.b)
end

-- Four samples, each of which the filter spreads over four pixels.
local function blurred(p, reach)
    local across, down = reach / source:getWidth(), reach / source:getHeight()
    local color, alpha = L.vec(0), 0
    for corner = 0, 3 do
        local x, y = corner % 2 * 2 - 1, corner // 2 * 2 - 1
        local sample, cover = L.sample(source, p.u + x * across, p.v + y * down)
        color, alpha = color + sample, alpha + cover
    end
    return color / 4, alpha / 4
end

local function halveAndBlur(p)
    return blurred(p, 1)
end

local function mixWithSmaller(p)
    local color, alpha = blurred(p, 0.5)
    return L.mix(p.color, color, TAIL), L.mix(p.a, alpha, TAIL)
end

local function pass(from, to, effect)
    source = from
    g.setCanvas(to)
    g.applyEffect(effect)
end

---Gives a small canvas that holds the target, filtered and blurred.
---@param colorFilter fun(color: engine.Vector): engine.Vector
---@param radius number As a part of the target's height. It is met within a factor of two.
---@return engine.Canvas
function Pyramid.blur(colorFilter, radius)
    screen = g.getScreen()
    local target = g.getCanvas() or screen
    local height = target:getHeight()
    local reach = L.clamp(radius * height, 1, height / SMALLEST_SIDE)
    local count = math.max(math.floor(math.log(reach, 2)), SHARPEST)
    local levels, targetFilter = levelsFor(target, count), target:getFilter()
    filter = colorFilter
    g.push("all")
    g.setScissor()
    target:setFilter("linear")
    pass(target, levels[1], halveAndFilter)
    target:setFilter(targetFilter)
    for index = 2, count do
        pass(levels[index - 1], levels[index], index <= SHARPEST and halve or halveAndBlur)
    end
    for index = count - 1, SHARPEST, -1 do
        pass(levels[index + 1], levels[index], mixWithSmaller)
    end
    g.pop()
    source = nil
    return levels[SHARPEST]
end

return Pyramid
