-- Steps through a game's own formulas and then the library's looks, which it fits to the scene:
-- around the eye in a world, or around `center` for a model. Made by lighting.cycle.
local g = engine.graphics

local LAMP_COLORS = { { 2.4, 0.4, 0.3 }, { 0.3, 2, 0.5 }, { 0.4, 0.7, 2.6 } }
local LAMP_TURN_RATE = 0.8

---@class lighting.CycleOptions
---@field reach? number About how far one sees, in the world's units. The default is 512.
---@field formulas? {name: string, formula: engine.Formula?}[] These come first.
---@field center? number[] Where the model is, if the scene is one model.
---@field up? number[] {0, 0, 1} by default, or {0, 1, 0}.
---@field index? integer The formula to begin with.

---@class lighting.Cycle
---@field name string Of the present formula.
---@field index integer
---@field options lighting.Options What the looks read. Its fields may be changed.
---@field package own {name: string, formula: engine.Formula?}[]
---@field package looks lighting.Look[]
---@field package made table<lighting.Look, engine.Formula>
---@field package center? number[]
---@field package upAxis integer
local Cycle = {}
Cycle.__index = Cycle

---Picks a formula by its number, which wraps round, or by its name.
---@param choice integer|string
function Cycle:select(choice)
    local count = #self.own + #self.looks
    for index = 1, count do
        local entry = self.own[index] or self.looks[index - #self.own]
        if entry.name == choice or (type(choice) == "number" and (choice - index) % count == 0) then
            self.index, self.name = index, entry.name
            return
        end
    end
    error(("there is no lighting called '%s'"):format(choice), 2)
end

---Goes to the next formula, or with -1 to the one before.
---@param step? integer
function Cycle:next(step)
    self:select(self.index + (step or 1))
end

local function placeLamps(self, x, y, z, radius, lift)
    for index, lamp in ipairs(self.options.lights) do
        local angle = self.options.time * LAMP_TURN_RATE + index * 2 * math.pi / #LAMP_COLORS
        local position = lamp.position
        position[1], position[2], position[3] = x + radius * math.cos(angle), y, z
        position[5 - self.upAxis] = position[5 - self.upAxis] + radius * math.sin(angle)
        position[self.upAxis] = position[self.upAxis] + lift
    end
end

local function fitToScene(self)
    local options, center = self.options, self.center
    local x, y, z, _, _, fov = g.getCamera()
    options.angle = fov / 4
    if center then
        local distance = engine.light.length(x - center[1], y - center[2], z - center[3])
        options.start = math.min(distance, options.reach) * 0.6
        placeLamps(self, center[1], center[2], center[3], distance * 0.45, distance * 0.2)
    else
        placeLamps(self, x, y, z, options.reach * 0.12, 0)
    end
end

---Sets the lighting. Call it in every frame, after the camera is set.
---@param time? number Seconds, for the looks that move.
function Cycle:apply(time)
    local own = self.own[self.index]
    if own then
        return g.setLighting(own.formula)
    end
    local look = self.looks[self.index - #self.own]
    self.options.time = time or 0
    fitToScene(self)
    self.made[look] = self.made[look] or look.make(self.options)
    g.setLighting(self.made[look])
end

---@param looks lighting.Look[]
---@param options lighting.CycleOptions
---@return lighting.Cycle
function Cycle.new(looks, options)
    local upAxis = options.up and math.abs(options.up[2]) > math.abs(options.up[3]) and 2 or 3
    local lamps = {}
    for index, color in ipairs(LAMP_COLORS) do
        lamps[index] = { position = { 0, 0, 0 }, color = color }
    end
    local sun = upAxis == 2 and { -0.45, 0.6, 0.65 } or { -0.7, 0.45, 0.55 }
    local cycle = setmetatable({
        own = options.formulas or { { name = "plain" } },
        looks = looks,
        made = {},
        center = options.center,
        upAxis = upAxis,
        options = { reach = options.reach or 512, time = 0, sun = sun, lights = lamps },
    }, Cycle)
    cycle:select(options.index or 1)
    return cycle
end

return Cycle
