---@meta
-- Turns, as quaternions of unit length. A positive angle is counter-clockwise when the axis points
-- at the viewer. Methods that change one return it and allocate nothing.

---A turn. It is a plain value, with nothing to release. In `a * b`, b acts first.
---@class engine.Quaternion
---@operator mul(engine.Quaternion): engine.Quaternion
local Quaternion = {}

---Makes a turn by an angle about an axis of any length. With `raw` the four numbers are x, y, z
---and w. With no arguments it is no turn, with a Quaternion a copy, and with two lists of x, y and
---z the shortest turn from one direction to the other.
---@param angle? number|engine.Quaternion|number[]
---@param ax? number|number[]
---@param ay? number
---@param az? number
---@param raw? boolean
---@return engine.Quaternion
function engine.matrix.quaternion(angle, ax, ay, az, raw) end

---Becomes what `engine.matrix.quaternion` makes.
---@param angle? number|engine.Quaternion|number[]
---@param ax? number|number[]
---@param ay? number
---@param az? number
---@param raw? boolean
---@return engine.Quaternion self
function Quaternion:set(angle, ax, ay, az, raw) end

---Makes a copy.
---@return engine.Quaternion
function Quaternion:clone() end

---Gives the angle, from 0 to pi, and the axis. With `raw` it gives x, y, z and w.
---@param raw? boolean
---@return number angle
---@return number ax
---@return number ay
---@return number az
function Quaternion:unpack(raw) end

---Becomes `self * other`, which adds a turn about its own axes.
---@param other engine.Quaternion|number A Quaternion, or an angle with its axis.
---@param ax? number
---@param ay? number
---@param az? number
---@return engine.Quaternion self
function Quaternion:mul(other, ax, ay, az) end

---Becomes the turn that undoes it.
---@return engine.Quaternion self
function Quaternion:conjugate() end

---Goes part of the shortest way to another turn, at an even rate.
---@param goal engine.Quaternion
---@param amount number 0 stays and 1 arrives.
---@return engine.Quaternion self
function Quaternion:slerp(goal, amount) end

---Finds where -z ends up, which is forward for `engine.matrix.lookAt`.
---@return number x
---@return number y
---@return number z
function Quaternion:direction() end

---Finds where a direction ends up.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Quaternion:transformDirection(x, y, z) end
