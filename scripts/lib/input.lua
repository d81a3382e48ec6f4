-- Named actions, which a game asks about in place of keys, so that a player can rebind them.
--
--     local controls = input.new({ { "jump", "space", "pad:a" }, { "fire", "mouse:1" } })
--     if controls:isDown("fire") then ... end
local bindings = require("lib.input.bindings")
local check = require("lib.check")
local input = {}

---An action's name, and then its bindings. A `label` is what a menu shows in place of the name.
---@class input.Action
---@field [integer] string
---@field label? string

---The actions that `Controls:steer` reads.
---@type input.Action[]
input.walking = {
    { "forward", "w", "up", "pad:lefty-" },
    { "back", "s", "down", "pad:lefty+", label = "Backward" },
    { "left", "a", "pad:leftx-" },
    { "right", "d", "pad:leftx+" },
    { "turnLeft", "left", "pad:rightx-" },
    { "turnRight", "right", "pad:rightx+" },
    { "lookUp", "pageup", "pad:righty-" },
    { "lookDown", "pagedown", "pad:righty+" },
    { "run", "lshift", "rshift", "pad:leftstick" },
}

---@class input.Controls
---@field actions input.Action[] As they were given, in order.
---@field bound table<string, string[]> Each action's present bindings.
local Controls = {}
Controls.__index = Controls

---Takes one or more lists of actions.
---@param ... input.Action[]
---@return input.Controls
function input.new(...)
    local self = setmetatable({ actions = {}, bound = {} }, Controls)
    for _, list in ipairs({ ... }) do
        if type(list) ~= "table" or next(list) and type(list[1]) ~= "table" then
            error('input.new takes lists of actions, such as { { "jump", "space" } }', 2)
        end
        for _, action in ipairs(list) do
            if type(action[1]) ~= "string" or self.bound[action[1]] then
                error(("an action needs a name of its own, not '%s'"):format(action[1]), 2)
            end
            for index = 2, #action do
                if not bindings.isValid(action[index]) then
                    error(("unknown binding '%s' for '%s'"):format(action[index], action[1]), 2)
                end
            end
            self.actions[#self.actions + 1], self.bound[action[1]] = action, {}
        end
    end
    self:reset()
    return self
end

---Gives every action the bindings that it started with.
function Controls:reset()
    for _, action in ipairs(self.actions) do
        self.bound[action[1]] = { table.unpack(action, 2) }
    end
end

local function boundTo(self, action)
    return self.bound[action] or error(("unknown action '%s'"):format(action), 3)
end

local function strongest(list)
    local most = 0.0
    for _, binding in ipairs(list) do
        most = math.max(most, bindings.read(binding))
    end
    return most
end

---Tells how far an action is pressed: 0 or 1 for a button, and between for a stick.
---@param action string
---@return number
function Controls:getValue(action) return strongest(boundTo(self, action)) end

---@param action string
---@return boolean
function Controls:isDown(action) return strongest(boundTo(self, action)) >= 0.5 end

---Gives the second action's value less the first's, from -1 to 1.
---@param negative string
---@param positive string
---@return number
function Controls:getAxis(negative, positive)
    return strongest(boundTo(self, positive)) - strongest(boundTo(self, negative))
end

---Calls a function with the action of each press, however short. Call it in `engine.load`.
---@param onPress fun(action: string)
function Controls:listen(onPress)
    check.kind(onPress, "function", "the listener")
    bindings.listen(function(pressed)
        for _, action in ipairs(self.actions) do
            for _, binding in ipairs(self.bound[action[1]]) do
                if binding == pressed then onPress(action[1]) end
            end
        end
    end)
end

---Replaces an action's first binding on the same device; keys and mouse count as one. An action
---that had the new binding gets the old one in exchange.
---@param action string
---@param binding string
function Controls:rebind(action, binding)
    local list = boundTo(self, action)
    if not bindings.isValid(binding) then error(("unknown binding '%s'"):format(binding), 2) end
    local slot = 1
    while list[slot] and bindings.isGamepad(list[slot]) ~= bindings.isGamepad(binding) do
        slot = slot + 1
    end
    local old = list[slot]
    for _, other in pairs(self.bound) do
        for index = #other, 1, -1 do
            if other[index] == binding and old then
                other[index] = old
            elseif other[index] == binding then
                table.remove(other, index)
            end
        end
    end
    list[slot] = binding
end

---Names an action's first binding on each device, for a player to read.
---@param action string
---@return string
function Controls:describe(action)
    local key, pad
    for _, binding in ipairs(boundTo(self, action)) do
        if bindings.isGamepad(binding) then
            pad = pad or bindings.label(binding)
        else
            key = key or bindings.label(binding)
        end
    end
    return key and pad and key .. " / " .. pad or key or pad or "None"
end

---Makes a `lib.controller` follow the actions of `input.walking`, in place of its own keys.
---Actions named "up" and "down", if there are such, swim and fly.
---@param player table
function Controls:steer(player)
    check.kind(player, "table", "the player")
    for _, action in ipairs(input.walking) do
        boundTo(self, action[1])
    end
    local swims = self.bound.up and self.bound.down
    function player.readInput()
        return self:getAxis("back", "forward"), self:getAxis("right", "left"),
            self:getAxis("turnRight", "turnLeft"), self:getAxis("lookDown", "lookUp"),
            self:isDown("run"), swims and self:getAxis("down", "up") or 0
    end
end

return input
