---@meta
-- 4x4 matrices of 32-bit floats. A point p becomes M p, so in `a * b` b acts first.
-- Methods that change a matrix return it and allocate nothing.

engine.matrix = {}

---@alias engine.Axis "x"|"y"|"z"

---A transform of space. It is a plain value, with nothing to release.
---@class engine.Matrix
---@operator mul(engine.Matrix): engine.Matrix
local Matrix = {}

---Makes a matrix that changes nothing.
---@return engine.Matrix
function engine.matrix.identity() end

---Makes a turn in the plane of two axes, which takes the second towards the first:
---M[i][i] = M[j][j] = cos(angle), M[i][j] = sin(angle) and M[j][i] = -sin(angle).
---It also takes an angle and an axis, as `rotation(angle, ax, ay, az)`, or a Quaternion.
---@param i engine.Axis|number|engine.Quaternion
---@param j? engine.Axis|number
---@param angle? number
---@param az? number
---@return engine.Matrix
function engine.matrix.rotation(i, j, angle, az) end

---Makes a move.
---@param x number
---@param y number
---@param z number
---@return engine.Matrix
function engine.matrix.translation(x, y, z) end

---Makes a change of size. One number scales all three axes.
---@param x number
---@param y? number
---@param z? number
---@return engine.Matrix
function engine.matrix.scaling(x, y, z) end

---Makes a matrix from its columns: where each axis, and the origin, ends up.
---@param x number[]
---@param y number[]
---@param z number[]
---@param origin? number[]
---@return engine.Matrix
function engine.matrix.fromAxes(x, y, z, origin) end

---Makes a matrix that puts an object at `position` with its -z axis towards `target` and its y
---axis upwards. Its inverse is the view matrix of a camera there.
---@param position number[]
---@param target number[]
---@param up? number[] The default is {0, 0, 1}.
---@return engine.Matrix
function engine.matrix.lookAt(position, target, up) end

---Reads one element.
---@param row integer 1 to 4
---@param column integer 1 to 4
---@return number
function Matrix:get(row, column) end

---Changes one element. Drawing and transforming use only the top three rows.
---@param row integer
---@param column integer
---@param value number
---@return engine.Matrix self
function Matrix:set(row, column, value) end

---Makes a copy.
---@return engine.Matrix
function Matrix:clone() end

---Makes the matrix that undoes this one. It is an error if there is none.
---@return engine.Matrix
function Matrix:inverse() end

---Makes the matrix whose rows are this one's columns.
---@return engine.Matrix
function Matrix:transpose() end

---Becomes the identity.
---@return engine.Matrix self
function Matrix:setIdentity() end

---Becomes what `engine.matrix.rotation` makes.
---@param i engine.Axis|number|engine.Quaternion
---@param j? engine.Axis|number
---@param angle? number
---@param az? number
---@return engine.Matrix self
function Matrix:setRotation(i, j, angle, az) end

---Becomes what `engine.matrix.translation` makes.
---@param x number
---@param y number
---@param z number
---@return engine.Matrix self
function Matrix:setTranslation(x, y, z) end

---Becomes what `engine.matrix.scaling` makes.
---@param x number
---@param y? number
---@param z? number
---@return engine.Matrix self
function Matrix:setScaling(x, y, z) end

---Becomes what `engine.matrix.fromAxes` makes.
---@param x number[]
---@param y number[]
---@param z number[]
---@param origin? number[]
---@return engine.Matrix self
function Matrix:setAxes(x, y, z, origin) end

---Becomes what `engine.matrix.lookAt` makes.
---@param position number[]
---@param target number[]
---@param up? number[]
---@return engine.Matrix self
function Matrix:setLookAt(position, target, up) end

---Becomes `a * b`. Either may be this matrix.
---@param a engine.Matrix
---@param b engine.Matrix
---@return engine.Matrix self
function Matrix:setProduct(a, b) end

---Becomes a copy of another matrix.
---@param other engine.Matrix
---@return engine.Matrix self
function Matrix:setMatrix(other) end

---Becomes the inverse of a matrix, which may be this one.
---@param other engine.Matrix
---@return engine.Matrix self
function Matrix:setInverse(other) end

---Becomes the transpose of a matrix, which may be this one.
---@param other engine.Matrix
---@return engine.Matrix self
function Matrix:setTranspose(other) end

---Adds a turn after what the matrix does so far: it becomes `rotation(i, j, angle) * self`.
---@param i engine.Axis|number|engine.Quaternion
---@param j? engine.Axis|number
---@param angle? number
---@param az? number
---@return engine.Matrix self
function Matrix:rotate(i, j, angle, az) end

---Adds a move after what the matrix does so far.
---@param x number
---@param y number
---@param z number
---@return engine.Matrix self
function Matrix:translate(x, y, z) end

---Adds a change of size after what the matrix does so far.
---@param x number
---@param y? number
---@param z? number
---@return engine.Matrix self
function Matrix:scale(x, y, z) end

---Makes the three axes unit long and square to each other, which removes the drift of many
---products. The x axis keeps its direction, and the translation stays.
---@return engine.Matrix self
function Matrix:orthonormalize() end

---Gives its turn, without its scale and translation. A mirror counts as one in z.
---@return number angle 0 to pi
---@return number ax
---@return number ay
---@return number az
function Matrix:getOrientation() end

---Finds where a point ends up.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Matrix:transformPoint(x, y, z) end

---Finds where a direction ends up: the translation does not apply.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
---@return number z
function Matrix:transformDirection(x, y, z) end
