---@meta
-- Formulas for lighting, effects and vertices. A formula is called once with stand-ins for a pixel's
-- or a vertex's numbers; the arithmetic done on them is recorded and then run for every one.

---Three numbers: a colour, a point or a direction. Operators work on each, and accept a number or
---a list of three on the other side.
---@class engine.Vector
---@field x number
---@field y number
---@field z number
---@field r number The same as x.
---@field g number The same as y.
---@field b number The same as z.
---@operator add(engine.Value): engine.Vector
---@operator sub(engine.Value): engine.Vector
---@operator mul(engine.Value): engine.Vector
---@operator div(engine.Value): engine.Vector
---@operator idiv(engine.Value): engine.Vector
---@operator mod(engine.Value): engine.Vector
---@operator pow(engine.Value): engine.Vector
---@operator unm: engine.Vector

---@alias engine.Value number|engine.Vector|number[]

---What a formula knows of a pixel.
---@class engine.Pixel
---@field color engine.Vector The surface's colour, with its texture and tint.
---@field r number
---@field g number
---@field b number
---@field light number A sector's level or a mesh's diffuse term; 1 in a wall map.
---@field depth number The distance along the view.
---@field distance number The straight distance from the eye.
---@field position engine.Vector In the world.
---@field x number
---@field y number
---@field z number
---@field normal engine.Vector In the world, on the side of the eye. Nearly of unit length on a smooth mesh, and exactly so elsewhere.
---@field eye engine.Vector Where the pixel's ray starts: the camera's position, in perspective.
---@field view engine.Vector Towards the eye, of unit length.
---@field screenX number The pixel's column, from 0.
---@field screenY number The pixel's row, from 0.
---@field u number 0 to 1 across the texture, and on past 1 where it repeats.
---@field v number
---@field value number What the script gave the surface, mesh or billboard as its `value`.
---@field billboard number 1 on a billboard, and otherwise 0.
---@field anchor engine.Vector Where a billboard stands; zeros on anything else.

---What an effect knows of a pixel of the target.
---@class engine.EffectPixel
---@field color engine.Vector What the target holds there, multiplied by its alpha.
---@field r number
---@field g number
---@field b number
---@field a number
---@field u number 0 at the target's left edge and 1 at its right, taken at the pixel's middle.
---@field v number The same from the top.
---@field screenX number The pixel's column, from 0.
---@field screenY number The pixel's row, from 0.
---@field depth number The distance along the view; infinite where nothing was drawn in 3D.
---@field width integer Of the target: a plain number.
---@field height integer
---@field image engine.Image The picture before the effect. It has the target's filter, and clamps.

---What a deform formula knows of a vertex, in the mesh's own axes.
---@class engine.FormulaVertex
---@field position engine.Vector
---@field x number
---@field y number
---@field z number
---@field normal engine.Vector
---@field u number
---@field v number
---@field color engine.Vector
---@field r number
---@field g number
---@field b number
---@field a number

---@alias engine.Formula fun(p: engine.Pixel): engine.Value, number?, number?, number?
---@alias engine.Effect fun(p: engine.EffectPixel): engine.Value, number?, number?, number?
---@alias engine.Deform fun(v: engine.FormulaVertex): engine.Value, number?, number?

---Sets the formula that lights the 3D drawing that follows. It returns a colour, a grey, or r, g, b,
---and then an alpha if wanted, which multiplies the surface's.
---
---It runs at the first 3D draw of each frame, and at the first after each call of setLighting, so
---it sees its variables as they are then. A new function also runs at once, as a check.
---@param formula? engine.Formula nil restores the default, `p.color * p.light`.
function engine.graphics.setLighting(formula) end

---Gives the formula in use, or nil for the default.
---@return engine.Formula?
function engine.graphics.getLighting() end

---Replaces each pixel of the target, inside the scissor, with what a formula gives: a colour, a
---grey, or r, g, b, and then an alpha. Without one the pixel keeps its own. The depth stays.
---@param effect engine.Effect
function engine.graphics.applyEffect(effect) end

---Functions for formulas. All of them take plain numbers too, anywhere in a script. Those that take
---an engine.Value work on each part of a vector.
engine.light = {}

---Makes a vector from three numbers, from one that it repeats, or from a list.
---@param x engine.Value
---@param y? number
---@param z? number
---@return engine.Vector
function engine.light.vec(x, y, z) end

---The least of two or more values.
---@param a engine.Value
---@param b engine.Value
---@param ... engine.Value
---@return any
function engine.light.min(a, b, ...) end

---The greatest of two or more values.
---@param a engine.Value
---@param b engine.Value
---@param ... engine.Value
---@return any
function engine.light.max(a, b, ...) end

---Keeps a value between two others, or with one argument between 0 and 1. NaN gives `low`.
---@param value engine.Value
---@param low? engine.Value
---@param high? engine.Value
---@return any
function engine.light.clamp(value, low, high) end

---`from` where `amount` is 0, `to` where it is 1, and in a straight line between and beyond.
---@param from engine.Value
---@param to engine.Value
---@param amount engine.Value
---@return any
function engine.light.mix(from, to, amount) end

---1 where `value` is at or above `edge`, and otherwise 0.
---@param edge engine.Value
---@param value engine.Value
---@return any
function engine.light.step(edge, value) end

---Rises smoothly from 0 at `low` to 1 at `high`.
---@param low engine.Value
---@param high engine.Value
---@param value engine.Value
---@return any
function engine.light.smoothstep(low, high, value) end

---1 where the two are equal, and otherwise 0. Use it in place of `==`.
---@param a engine.Value
---@param b engine.Value
---@return any
function engine.light.equal(a, b) end

---`yes` where the condition is above 0 or true, and otherwise `no`. Use it in place of `if`.
---@param condition engine.Value|boolean
---@param yes engine.Value
---@param no engine.Value
---@return any
function engine.light.select(condition, yes, no) end

---The value without its sign.
---@param value engine.Value
---@return any
function engine.light.abs(value) end

---Rounds down.
---@param value engine.Value
---@return any
function engine.light.floor(value) end

---Rounds up.
---@param value engine.Value
---@return any
function engine.light.ceil(value) end

---Rounds to the nearest whole number; halves go up.
---@param value engine.Value
---@return any
function engine.light.round(value) end

---1 above 0, -1 below it, and otherwise 0.
---@param value engine.Value
---@return any
function engine.light.sign(value) end

---What is left after rounding down: 0 up to 1.
---@param value engine.Value
---@return any
function engine.light.fract(value) end

---The square root; NaN below 0.
---@param value engine.Value
---@return any
function engine.light.sqrt(value) end

---e to the power of the value.
---@param value engine.Value
---@return any
function engine.light.exp(value) end

---The natural logarithm; NaN below 0.
---@param value engine.Value
---@return any
function engine.light.log(value) end

---The sine of an angle in radians.
---@param value engine.Value
---@return any
function engine.light.sin(value) end

---The cosine of an angle in radians.
---@param value engine.Value
---@return any
function engine.light.cos(value) end

---The tangent of an angle in radians.
---@param value engine.Value
---@return any
function engine.light.tan(value) end

---The angle that has this sine; NaN outside -1..1.
---@param value engine.Value
---@return any
function engine.light.asin(value) end

---The angle that has this cosine; NaN outside -1..1.
---@param value engine.Value
---@return any
function engine.light.acos(value) end

---The angle of the point (x, y), from -pi to pi, as math.atan gives it.
---@param y engine.Value
---@param x? engine.Value The default is 1.
---@return any
function engine.light.atan(y, x) end

---The same as `base ^ exponent`.
---@param base engine.Value
---@param exponent engine.Value
---@return any
function engine.light.pow(base, exponent) end

---The dot product.
---@param a engine.Vector|number[]
---@param b engine.Vector|number[]
---@return number
function engine.light.dot(a, b) end

---The cross product.
---@param a engine.Vector|number[]
---@param b engine.Vector|number[]
---@return engine.Vector
function engine.light.cross(a, b) end

---The direction of a ray after it has bounced off a surface.
---@param ray engine.Vector|number[]
---@param normal engine.Vector|number[] Of length 1.
---@return engine.Vector
function engine.light.reflect(ray, normal) end

---The length of a vector, or of up to three numbers.
---@param x engine.Value
---@param y? number
---@param z? number
---@return number
function engine.light.length(x, y, z) end

---The distance between two points.
---@param a engine.Vector|number[]
---@param b engine.Vector|number[]
---@return number
function engine.light.distance(a, b) end

---A vector, or up to three numbers, scaled to length 1. A vector of zeros stays so.
---@param x engine.Value
---@param y? number
---@param z? number
---@return engine.Vector
function engine.light.normalize(x, y, z) end

---Smooth noise from 0 to 1 at a point, or at up to three numbers. Its features are about 1 across.
---@param x engine.Value
---@param y? number
---@param z? number
---@return number
function engine.light.noise(x, y, z) end

---`list[index]`, with the index rounded down and kept within the list.
---@param list engine.Value[] All numbers or all colours.
---@param index number
---@return any
function engine.light.lookup(list, index) end

---Blends along a list: 0 gives its first entry and 1 its last.
---@param list engine.Value[] All numbers or all colours.
---@param amount number
---@return any
function engine.light.gradient(list, amount) end

---Reads an image, by its filter and wrapping. (0, 0) is its top left corner, and (1, 1) its bottom right.
---@param image engine.Image
---@param u number
---@param v? number
---@return engine.Vector color Multiplied by the alpha.
---@return number alpha
function engine.light.sample(image, u, v) end

---The distance along the view that a canvas holds in one pixel; infinite where nothing was drawn.
---Past the edges it is that of the nearest pixel.
---@param canvas engine.Image A canvas, the screen, or an effect's `p.image`.
---@param u number
---@param v number
---@return number
function engine.light.sampleDepth(canvas, u, v) end

---How much light reaches a point, from 0 to 1, given a canvas that was drawn from the light. The
---edge is three of its pixels wide. Past the canvas's edges, and behind the light, it is 1.
---@param canvas engine.Image
---@param u number
---@param v number
---@param distance number The point's, along the light's view.
---@return number
function engine.light.sampleShadow(canvas, u, v, distance) end
