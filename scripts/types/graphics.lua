---@meta
-- 2D drawing: its state, transform and shapes. Colours are 0..1, and (0, 0) is the top left corner.

---Fills the target, inside the scissor, and empties its depth buffer. With no colour, the screen
---takes the background colour and a canvas becomes transparent.
---@param r? number
---@param g? number
---@param b? number
---@param a? number
---@overload fun(color: number[])
function engine.graphics.clear(r, g, b, a) end

---Puts back the default colours, blend mode, line and point settings, font, transform, scissor and
---target. The camera and the lighting stay.
function engine.graphics.reset() end

---Sets the colour of shapes and text, and the tint of images, billboards and meshes.
---@param r number
---@param g number
---@param b number
---@param a? number
---@overload fun(color: number[])
function engine.graphics.setColor(r, g, b, a) end

---Gives the colour.
---@return number r
---@return number g
---@return number b
---@return number a
function engine.graphics.getColor() end

---Sets the colour that each frame begins with. The default is black.
---@param r number
---@param g number
---@param b number
---@param a? number Below 1, screenshots are see-through.
---@overload fun(color: number[])
function engine.graphics.setBackgroundColor(r, g, b, a) end

---Gives the background colour.
---@return number r
---@return number g
---@return number b
---@return number a
function engine.graphics.getBackgroundColor() end

---@alias engine.BlendMode "alpha"|"add"|"multiply"|"replace"

---Sets how 2D drawing combines with what is there. The default is "alpha".
---@param mode engine.BlendMode
function engine.graphics.setBlendMode(mode) end

---Gives the blend mode.
---@return engine.BlendMode
function engine.graphics.getBlendMode() end

---Sets the width of lines and outlines, which the transform scales. The default is 1.
---@param width number
function engine.graphics.setLineWidth(width) end

---Gives the line width.
---@return number
function engine.graphics.getLineWidth() end

---Sets the shape of a line's bends. The default is "miter", which bevels only the sharpest.
---@param join "miter"|"bevel"|"none"
function engine.graphics.setLineJoin(join) end

---Gives the line join.
---@return "miter"|"bevel"|"none"
function engine.graphics.getLineJoin() end

---Sets the side of points in pixels, whatever the transform. The default is 1.
---@param size number
function engine.graphics.setPointSize(size) end

---Gives the point size.
---@return number
function engine.graphics.getPointSize() end

---Gives the screen's width in pixels.
---@return integer
function engine.graphics.getWidth() end

---Gives the screen's height in pixels.
---@return integer
function engine.graphics.getHeight() end

---Gives the screen's size in pixels, also while a canvas is the target.
---@return integer width
---@return integer height
function engine.graphics.getDimensions() end

---Reads a pixel of what has been drawn on the target so far. (0, 0) is the top left pixel.
---One outside the target is an error.
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function engine.graphics.getPixel(x, y) end

---Sends all drawing, 2D and 3D, to a canvas, or with no argument to the screen.
---@param canvas? engine.Canvas
function engine.graphics.setCanvas(canvas) end

---Gives the canvas that is the target, or nil for the screen.
---@return engine.Canvas?
function engine.graphics.getCanvas() end

---Keeps all drawing inside a rectangle of pixels, whatever the transform. No arguments lift that.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
function engine.graphics.setScissor(x, y, width, height) end

---Narrows the scissor to what it shares with a rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
function engine.graphics.intersectScissor(x, y, width, height) end

---Gives the scissor, or nothing if there is none.
---@return integer? x
---@return integer? y
---@return integer? width
---@return integer? height
function engine.graphics.getScissor() end

---Saves the transform; with "all" also everything that reset puts back, and with "camera" also the
---camera. The stack is 64 deep.
---@param what? "transform"|"all"|"camera"
function engine.graphics.push(what) end

---Restores what the last push saved.
function engine.graphics.pop() end

---Counts the pushes that have not been popped.
---@return integer
function engine.graphics.getStackDepth() end

---Drops the 2D transform. Each frame begins so.
function engine.graphics.origin() end

---Moves the 2D drawing that follows.
---@param dx number
---@param dy number
function engine.graphics.translate(dx, dy) end

---Turns the 2D drawing that follows clockwise about the origin.
---@param angle number
function engine.graphics.rotate(angle) end

---Scales the 2D drawing that follows about the origin.
---@param sx number
---@param sy? number The default is sx.
function engine.graphics.scale(sx, sy) end

---Slants the 2D drawing that follows.
---@param kx number
---@param ky number
function engine.graphics.shear(kx, ky) end

---Finds the pixel that a point is drawn at under the 2D transform.
---@param x number
---@param y number
---@return number screenX
---@return number screenY
function engine.graphics.transformPoint(x, y) end

---Finds the point that is drawn at a pixel, such as the one under the mouse.
---@param screenX number
---@param screenY number
---@return number x
---@return number y
function engine.graphics.inverseTransformPoint(screenX, screenY) end

---@alias engine.DrawMode "fill"|"line"

---Draws a rectangle.
---@param mode engine.DrawMode
---@param x number
---@param y number
---@param width number
---@param height number
---@param rx? number The radius of its corners.
---@param ry? number The default is rx.
---@param segments? number For each corner.
function engine.graphics.rectangle(mode, x, y, width, height, rx, ry, segments) end

---Draws a circle.
---@param mode engine.DrawMode
---@param x number
---@param y number
---@param radius number
---@param segments? number The default is enough to look round.
function engine.graphics.circle(mode, x, y, radius, segments) end

---Draws an ellipse.
---@param mode engine.DrawMode
---@param x number
---@param y number
---@param radiusX number
---@param radiusY number
---@param segments? number
function engine.graphics.ellipse(mode, x, y, radiusX, radiusY, segments) end

---Draws part of a circle. Angles run clockwise from the right. "pie" (the default), "open" or
---"closed" may stand after the mode.
---@param mode engine.DrawMode
---@param x number
---@param y number
---@param radius number
---@param from number
---@param to number
---@param segments? number
---@overload fun(mode: engine.DrawMode, kind: "pie"|"open"|"closed", ...: number)
function engine.graphics.arc(mode, x, y, radius, from, to, segments) end

---Draws a polygon, which may be concave. One that crosses itself is filled by the even-odd rule.
---@param mode engine.DrawMode
---@param ... number x1, y1, x2, y2, x3, y3 ...
---@overload fun(mode: engine.DrawMode, points: number[])
function engine.graphics.polygon(mode, ...) end

---Draws a line through two or more points.
---@param ... number x1, y1, x2, y2 ...
---@overload fun(points: number[])
function engine.graphics.line(...) end

---Draws square points.
---@param ... number x1, y1, x2, y2 ...
---@overload fun(points: number[])
function engine.graphics.points(...) end
