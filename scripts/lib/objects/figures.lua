-- The animated models of a scene's objects. They are kept apart, so that objects stay plain data.
local angles = require("lib.camera.angles")
local animator = require("lib.animator")

local figures = {}

local TURN_CATCH_UP = 14

---@class figures.Figure
---@field source engine.Model
---@field animator animator.Animator
---@field clip? string|integer The last that the object asked for.
---@field yaw number

local heights = setmetatable({}, { __mode = "k" })

local function heightOf(model)
    if not heights[model] then
        local _, _, _, _, top = model:getBounds()
        heights[model] = top > 0 and top or 1
    end
    return heights[model]
end

---Tells a model from whatever else a kind keeps under that name, such as a mesh that it draws.
---@param kind objects.Kind
---@return boolean
function figures.hasModel(kind)
    local model = kind.model --[[@as any]]
    return type(kind.model) == "userdata" and model:type() == "Model"
end

---Gives an object's figure, which is made anew if its kind's model is another.
---@param all table<objects.Object, figures.Figure>
---@param object objects.Object
---@param kind objects.Kind
---@return figures.Figure
function figures.get(all, object, kind)
    local figure, source = all[object], kind.model --[[@as engine.Model]]
    if not figure or figure.source ~= source then
        figure = { source = source, animator = animator.new(source:clone()), yaw = object.yaw }
        all[object] = figure
    end
    local clip = object.clip or kind.clip
    if clip and clip ~= figure.clip then figure.animator:play(clip) end
    figure.clip = clip
    return figure
end

---Moves its clip on, and turns it smoothly to where the object faces.
---@param figure figures.Figure
---@param object objects.Object
---@param dt number
function figures.update(figure, object, dt)
    local yaw = object.facing or object.yaw
    local behind = angles.wrap(yaw - figure.yaw)
    figure.yaw = yaw - behind * math.exp(-TURN_CATCH_UP * dt)
    figure.animator:update(dt)
end

local matrix = engine.matrix.identity()
local left, up, front, feet = { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }

---Draws it upright at the object's feet. A model's y is up, and its front is +z.
---@param figure figures.Figure
---@param object objects.Object
---@param kind objects.Kind
---@param height number
function figures.draw(figure, object, kind, height)
    local scale = object.scale or kind.scale or height / heightOf(figure.source)
    local cos, sin = math.cos(figure.yaw) * scale, math.sin(figure.yaw) * scale
    left[1], left[2], up[3], front[1], front[2] = -sin, cos, scale, cos, sin
    feet[1], feet[2], feet[3] = object.x, object.y, object.z
    figure.animator.model:draw(matrix:setAxes(left, up, front, feet), kind.drawOptions)
end

return figures
