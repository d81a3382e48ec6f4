-- What the viewer, Rotator and bake.lua share, to show a model that they know nothing about.
local framing = {}

local POSES = 12 -- of a clip that are measured

---A model's edges count as sharp above this angle, where its file has no normals.
framing.CREASE = math.rad(40)

---Most files do not say which way is up. It is z for printing and in ModelNet, and otherwise y.
---@param path string
---@return "y"|"z"
function framing.guessUp(path)
    local split = path:match("(%a+)/[%a_]+_%d%d%d%d%.off$")
    local isModelNet = split == "train" or split == "test" or path:lower():find("modelnet")
    return (isModelNet or path:lower():find("%.stl$")) and "z" or "y"
end

---Hides nodes, such as the weapons that a character does not carry.
---@param model engine.Model
---@param names string With commas between. In one, `*` stands for any text.
function framing.hide(model, names)
    for name in names:gmatch("[^,]+") do
        local pattern, any = "^" .. name:gsub("[^%w*]", "%%%0"):gsub("%*+", ".*") .. "$", false
        for node = 1, model:getNodeCount() do
            if (model:getNodeName(node) or ""):find(pattern) then
                model:setNodeVisible(node, false)
                any = true
            end
        end
        if not any then
            model:setNodeVisible(name, false) -- raises, with the nearest name
        end
    end
end

---Gives a ball that holds the model throughout a clip, which leaves it posed; or else as it is.
---@param model engine.Model|engine.Mesh
---@param clip? string|integer
---@return number[] center
---@return number scale What brings the radius to 1.
function framing.fit(model, clip)
    local balls, center, radius = {}, {}, 0
    for pose = 0, clip and POSES or 0 do
        if clip then
            ---@cast model engine.Model
            model:animate(clip, model:getAnimationDuration(clip) * pose / POSES, 1, true)
        end
        balls[pose + 1] = { model:getSphere() }
    end
    for axis = 1, 3 do
        local low, high = math.huge, -math.huge
        for _, ball in ipairs(balls) do
            low, high = math.min(low, ball[axis]), math.max(high, ball[axis])
        end
        center[axis] = (low + high) / 2
    end
    for _, ball in ipairs(balls) do
        local x, y, z = ball[1] - center[1], ball[2] - center[2], ball[3] - center[3]
        radius = math.max(radius, math.sqrt(x * x + y * y + z * z) + ball[4])
    end
    return center, radius > 1e-37 and 1 / radius or 1
end

return framing
