-- The particles of Beacon: sparks, smoke, and a flame for each fire.
local g = engine.graphics

local sparks = { glow = g.newImage("maps/beacon/textures/glow.png") }
sparks.glow:setFilter("linear")

local function newSystem(most, shortest, longest, spread, slowest, fastest, lift)
    local system = g.newParticleSystem3D(sparks.glow, most)
    system:setParticleLifetime(shortest, longest)
    system:setSpread(spread)
    system:setSpeed(slowest, fastest)
    system:setLinearAcceleration(0, 0, lift)
    return system
end

sparks.hot = newSystem(800, 0.25, 0.8, 2 * math.pi, 50, 240, -420)
sparks.hot:setSizes(0.16, 0.04)
sparks.hot:setColors({ 1, 1, 0.8 }, { 1, 0.6, 0.15 }, { 1, 0.2, 0, 0.3 })

sparks.trail = newSystem(600, 0.12, 0.35, 2 * math.pi, 0, 10, 20)
sparks.trail:setSizes(0.1, 0.03)
sparks.trail:setColors({ 1, 0.85, 0.5 }, { 1, 0.3, 0.1, 0 })

sparks.blast = newSystem(120, 0.25, 0.55, 2 * math.pi, 20, 90, 70)
sparks.blast:setSizes(0.6, 1.3)
sparks.blast:setColors({ 1, 0.85, 0.5, 0.9 }, { 1, 0.35, 0.1, 0.5 }, { 0.4, 0.1, 0.1, 0 })

sparks.fireworks = newSystem(1500, 1, 2, 2 * math.pi, 150, 190, -50)
sparks.fireworks:setLinearDamping(1.2)
sparks.fireworks:setSizes(0.5, 0.35, 0.1)
sparks.fireworks:setColors({ 1, 1, 0.8 }, { 1, 0.7, 0.2 }, { 1, 0.3, 0.5 }, { 0.3, 0.5, 1, 0 })

---@param system engine.ParticleSystem
---@param x number
---@param y number
---@param z number
---@param count integer
function sparks.emit(system, x, y, z, count)
    system:setPosition(x, y, z)
    system:emit(count)
end

---@param fire entities.Entity Its `_color` is the flame's.
---@param size number
---@return engine.ParticleSystem
function sparks.newFlame(fire, size)
    local red, green, blue = (fire.keys._color or "255 150 60"):match("(%S+) (%S+) (%S+)")
    red, green, blue = red / 255, green / 255, blue / 255
    local flame = newSystem(100, 0.5, 1, 0.5, 14 * size, 36 * size, 50 * size)
    flame:setPosition(fire.x, fire.y, fire.z + 4)
    flame:setEmissionArea("ellipse", 15 * size, 15 * size, 0)
    flame:setEmissionRate(70)
    flame:setSizes(0.55 * size, 0.6 * size, 0.1 * size)
    flame:setColors({ red, green, blue, 0.15 }, { red, green * 0.7, blue * 0.7, 0.42 },
        { red * 0.8, green * 0.3, blue * 0.5, 0 })
    return flame
end

return sparks
