---@meta
-- Particles.

---An emitter and its particles, in 2D or in 3D. Where a setting is a range, each new particle
---takes a value from it by chance.
---@class engine.ParticleSystem: engine.Object
local ParticleSystem = {}

---Makes a 2D system, which graphics.draw draws.
---@param image engine.Image
---@param capacity? integer The most particles at once. The default is 1000.
---@return engine.ParticleSystem
function engine.graphics.newParticleSystem(image, capacity) end

---Makes a system for the 3D scene, which its draw method draws. Its vectors have a z.
---@param image engine.Image
---@param capacity? integer The most particles at once. The default is 1000.
---@return engine.ParticleSystem
function engine.graphics.newParticleSystem3D(image, capacity) end

---Moves the particles on, drops the dead, and emits new ones at the emission rate.
---@param dt number
function ParticleSystem:update(dt) end

---Draws a 3D system as billboards, tinted by the colour and in the blend mode.
---@param x? number Moves the whole system.
---@param y? number
---@param z? number
---@param light? number p.light in a lighting formula. The default is 1.
---@param value? number p.value in a lighting formula. The default is 0.
function ParticleSystem:draw(x, y, z, light, value) end

---Emits particles at once, as far as there is room, if the emitter is active.
---@param count number
function ParticleSystem:emit(count) end

---Makes the emitter active, as it is at first.
function ParticleSystem:start() end

---Stops emitting, and keeps what is left of the emitter's lifetime.
function ParticleSystem:pause() end

---Stops emitting, and winds the emitter's lifetime back. Particles live on.
function ParticleSystem:stop() end

---Removes all particles, and winds the emitter's lifetime back.
function ParticleSystem:reset() end

---Tells whether the emitter is active.
---@return boolean
function ParticleSystem:isActive() end

---Tells whether the emitter is paused.
---@return boolean
function ParticleSystem:isPaused() end

---Tells whether the emitter is stopped.
---@return boolean
function ParticleSystem:isStopped() end

---Counts the living particles.
---@return integer
function ParticleSystem:getCount() end

---Makes a system with the same settings and no particles.
---@return engine.ParticleSystem
function ParticleSystem:clone() end

---Restarts the system's own random numbers.
---@param seed integer
function ParticleSystem:setSeed(seed) end

---Sets the most particles at once. It resets the system.
---@param capacity integer
function ParticleSystem:setBufferSize(capacity) end

---Gives the most particles at once.
---@return integer
function ParticleSystem:getBufferSize() end

---Sets the image.
---@param image engine.Image
function ParticleSystem:setTexture(image) end

---Gives the image.
---@return engine.Image
function ParticleSystem:getTexture() end

---Sets how many particles are emitted each second.
---@param rate number
function ParticleSystem:setEmissionRate(rate) end

---Gives how many particles are emitted each second.
---@return number
function ParticleSystem:getEmissionRate() end

---Sets the seconds after which the emitter stops, or -1 for never.
---@param seconds number
function ParticleSystem:setEmitterLifetime(seconds) end

---Gives the seconds after which the emitter stops, or -1 for never.
---@return number
function ParticleSystem:getEmitterLifetime() end

---Sets the emitter's place.
---@param x number
---@param y number
---@param z? number In 3D.
function ParticleSystem:setPosition(x, y, z) end

---Gives the emitter's place.
---@return number x
---@return number y
---@return number? z
function ParticleSystem:getPosition() end

---Moves the emitter, and spreads the next update's particles along the way.
---@param x number
---@param y number
---@param z? number In 3D.
function ParticleSystem:moveTo(x, y, z) end

---Sets the direction of new particles: an angle in 2D, and a vector in 3D.
---@param x number
---@param y? number
---@param z? number
function ParticleSystem:setDirection(x, y, z) end

---Gives the direction of new particles: an angle in 2D, and a vector in 3D.
---@return number x
---@return number? y
---@return number? z
function ParticleSystem:getDirection() end

---Sets the whole angle of the fan, or in 3D the cone, about the direction.
---@param angle number
function ParticleSystem:setSpread(angle) end

---Gives the whole angle of the fan, or in 3D the cone, about the direction.
---@return number
function ParticleSystem:getSpread() end

---@alias engine.AreaShape "none"|"uniform"|"normal"|"ellipse"|"borderellipse"|"borderrectangle"

---Sets where round the emitter particles appear.
---@param shape engine.AreaShape
---@param dx? number Half the width, or for "normal" the standard deviation.
---@param dy? number In 3D, dz follows.
---@param angle? number Turns the area about z.
---@param outward? boolean Whether directions count from the line out of the centre.
---@overload fun(self, shape: string, x: number, y: number, z: number, r?: number, out?: boolean)
function ParticleSystem:setEmissionArea(shape, dx, dy, angle, outward) end

---Gives where round the emitter particles appear.
---@return engine.AreaShape shape
---@return number|boolean ... The rest, as setEmissionArea takes them.
function ParticleSystem:getEmissionArea() end

---Sets where new particles go in the order of drawing.
---@param mode "top"|"bottom"|"random"
function ParticleSystem:setInsertMode(mode) end

---Gives where new particles go in the order of drawing.
---@return "top"|"bottom"|"random"
function ParticleSystem:getInsertMode() end

---Sets the range of steady acceleration, such as gravity.
---@param ... number The least x and y, and z in 3D; then the greatest, if they differ.
function ParticleSystem:setLinearAcceleration(...) end

---Gives the range of steady acceleration, such as gravity.
---@return number ...
function ParticleSystem:getLinearAcceleration() end

---Sets the range of seconds that a particle lives.
---@param min number
---@param max? number
function ParticleSystem:setParticleLifetime(min, max) end

---Gives the range of seconds that a particle lives.
---@return number min
---@return number max
function ParticleSystem:getParticleLifetime() end

---Sets the range of speed at birth.
---@param min number
---@param max? number
function ParticleSystem:setSpeed(min, max) end

---Gives the range of speed at birth.
---@return number min
---@return number max
function ParticleSystem:getSpeed() end

---Sets the range of acceleration away from the emitter.
---@param min number
---@param max? number
function ParticleSystem:setRadialAcceleration(min, max) end

---Gives the range of acceleration away from the emitter.
---@return number min
---@return number max
function ParticleSystem:getRadialAcceleration() end

---Sets the range of acceleration round the emitter, about z.
---@param min number
---@param max? number
function ParticleSystem:setTangentialAcceleration(min, max) end

---Gives the range of acceleration round the emitter, about z.
---@return number min
---@return number max
function ParticleSystem:getTangentialAcceleration() end

---Sets the range of drag, as the part of its speed that a particle loses in a second.
---@param min number
---@param max? number
function ParticleSystem:setLinearDamping(min, max) end

---Gives the range of drag, as the part of its speed that a particle loses in a second.
---@return number min
---@return number max
function ParticleSystem:getLinearDamping() end

---Sets the range of the image's angle at birth.
---@param min number
---@param max? number
function ParticleSystem:setRotation(min, max) end

---Gives the range of the image's angle at birth.
---@return number min
---@return number max
function ParticleSystem:getRotation() end

---Sets the radians a second that a particle turns, at birth and at death.
---@param first number
---@param last? number
function ParticleSystem:setSpin(first, last) end

---Gives the radians a second that a particle turns, at birth and at death.
---@return number first
---@return number last
function ParticleSystem:getSpin() end

---Sets how much spins differ, from 0 to 1.
---@param variation number
function ParticleSystem:setSpinVariation(variation) end

---Gives how much spins differ, from 0 to 1.
---@return number
function ParticleSystem:getSpinVariation() end

---Sets whether a particle's image turns its right side the way that it moves.
---@param enable boolean
function ParticleSystem:setRelativeRotation(enable) end

---Tells whether images turn the way that they move.
---@return boolean
function ParticleSystem:hasRelativeRotation() end

---Sets the scales that a particle goes through: in 3D, units of the world for each pixel.
---@param ... number Up to eight.
function ParticleSystem:setSizes(...) end

---Gives the scales that a particle goes through: in 3D, units of the world for each pixel.
---@return number ...
function ParticleSystem:getSizes() end

---Sets how much of each end of the sizes a particle may skip, from 0 to 1.
---@param variation number
function ParticleSystem:setSizeVariation(variation) end

---Gives how much of each end of the sizes a particle may skip, from 0 to 1.
---@return number
function ParticleSystem:getSizeVariation() end

---Sets the tints that a particle goes through.
---@param ... number|number[] Up to eight: each a table, or r, g, b and a.
function ParticleSystem:setColors(...) end

---Gives the tints that a particle goes through.
---@return number[] ...
function ParticleSystem:getColors() end

---Sets the parts of the image that a particle shows in turn.
---@param ... engine.Quad|engine.Quad[] They are copied. With none, it shows the whole image.
function ParticleSystem:setQuads(...) end

---Gives the parts of the image that a particle shows in turn.
---@return engine.Quad[]
function ParticleSystem:getQuads() end

---Sets the point of the image that a particle turns about: by default its middle.
---@param x number
---@param y number
function ParticleSystem:setOffset(x, y) end

---Gives the point of the image that a particle turns about: by default its middle.
---@return number x
---@return number y
function ParticleSystem:getOffset() end
