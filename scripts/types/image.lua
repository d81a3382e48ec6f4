---@meta
-- Images, canvases, quads and sprite batches.

---Pixels to draw, to texture with, and to read and write.
---@class engine.Image: engine.Object
local Image = {}

---An image that can be drawn on.
---@class engine.Canvas: engine.Image
local Canvas = {}

---A rectangle of an image.
---@class engine.Quad: engine.Object
local Quad = {}

---Sprites that are kept from frame to frame and drawn in one call.
---@class engine.SpriteBatch: engine.Object
local SpriteBatch = {}

---Loads a PNG, BMP, GIF, JPEG or TGA file, copies an image, or makes a transparent one of a given size.
---@param source string|engine.Image
---@return engine.Image
---@overload fun(width: number, height: number): engine.Image
function engine.graphics.newImage(source) end

---Makes a transparent canvas. The default size is the screen's.
---@param width? number
---@param height? number
---@param options? {format: "normal"|"depth32f"} The second holds only depth, and is faster to draw to.
---@return engine.Canvas
function engine.graphics.newCanvas(width, height, options) end

---Gives the screen itself as an image, to draw or to sample while a canvas is the target.
---@return engine.Image
function engine.graphics.getScreen() end

---Reads the distance along the view at a pixel of the target: `math.huge` where nothing was drawn.
---@param x number
---@param y number
---@return number
function engine.graphics.getDepth(x, y) end

---Copies what has been drawn on the target so far.
---@return engine.Image
function engine.graphics.capture() end

---Sets the filter that new images, canvases and tiles get. The default is "nearest".
---@param filter "nearest"|"linear"
function engine.graphics.setDefaultFilter(filter) end

---Gives the filter that new images get.
---@return "nearest"|"linear"
function engine.graphics.getDefaultFilter() end

---Draws an image, a canvas or a batch, tinted by the colour. A quad may stand after an image.
---@param drawable engine.Image|engine.SpriteBatch|engine.ParticleSystem
---@param x? number
---@param y? number
---@param r? number The angle, clockwise.
---@param sx? number The scale. Below 0 it flips.
---@param sy? number The default is sx.
---@param ox? number The point of the image that lands on (x, y).
---@param oy? number
---@param kx? number The shear.
---@param ky? number
---@overload fun(image: engine.Image, quad: engine.Quad, ...: number)
function engine.graphics.draw(drawable, x, y, r, sx, sy, ox, oy, kx, ky) end

---Makes a quad of whole pixels. It suits an image of any size.
---@param x number
---@param y number
---@param width number
---@param height number
---@param ... any Ignored: LÖVE wants the image or its size here.
---@return engine.Quad
function engine.graphics.newQuad(x, y, width, height, ...) end

---Makes an empty batch, which grows as needed.
---@param source engine.Image|engine.Tileset
---@param ... any Ignored: LÖVE takes a capacity here.
---@return engine.SpriteBatch
function engine.graphics.newSpriteBatch(source, ...) end

---Gives the width in pixels.
---@return integer
function Image:getWidth() end

---Gives the height in pixels.
---@return integer
function Image:getHeight() end

---Gives the size in pixels.
---@return integer width
---@return integer height
function Image:getDimensions() end

---Sets how the image is sampled as a texture, and in 2D when it is scaled, turned or between pixels.
---@param filter "nearest"|"linear"
function Image:setFilter(filter) end

---Gives the filter.
---@return "nearest"|"linear"
function Image:getFilter() end

---@alias engine.Wrap "repeat"|"clamp"|"mirroredrepeat"

---Sets what a texture, or `light.sample`, shows past the image's edges. The default is "repeat".
---@param across engine.Wrap
---@param down? engine.Wrap The default is `across`.
function Image:setWrap(across, down) end

---Gives the wrapping.
---@return engine.Wrap across
---@return engine.Wrap down
function Image:getWrap() end

---Sets how a far texture uses its smaller copies: the nearest (the default), a blend of two, or none.
---@param filter "nearest"|"linear"|nil
function Image:setMipmapFilter(filter) end

---Gives the mipmap filter.
---@return "nearest"|"linear"|nil
function Image:getMipmapFilter() end

---Reads a pixel. (0, 0) is the top left one, and one outside the image is an error.
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function Image:getPixel(x, y) end

---Writes a pixel. What was drawn earlier keeps the old one.
---@param x number
---@param y number
---@param r number
---@param g number
---@param b number
---@param a? number
---@overload fun(self: engine.Image, x: number, y: number, color: number[])
function Image:setPixel(x, y, r, g, b, a) end

---Sets each pixel, or each in a rectangle, to what `paint(x, y, r, g, b, a)` returns: r, g, b and
---an optional a, or a table of them.
---@param paint fun(x: integer, y: integer, r: number, g: number, b: number, a: number): ...
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
function Image:mapPixel(paint, x, y, width, height) end

---Copies pixels from an image, with no blending. What lies outside either one is left out.
---@param source engine.Image
---@param x? integer Where they go.
---@param y? integer
---@param sourceX? integer The part to copy. The default is all.
---@param sourceY? integer
---@param width? integer
---@param height? integer
function Image:paste(source, x, y, sourceX, sourceY, width, height) end

---Makes a copy.
---@return engine.Image
function Image:clone() end

---Makes a smaller copy, in which each pixel is the average of a square. It anti-aliases a picture
---that was drawn that many times too large.
---@param factor integer The square's side, 1 to 16.
---@return engine.Image
function Image:shrink(factor) end

---Gives the bytes of a PNG file: RGB if the image is opaque, else RGBA.
---@param format? "png"
---@return string
function Image:encode(format) end

---Writes a PNG file to the save folder, or to what --out names.
---@param path string
function Image:save(path) end

---@class engine.ImageFile
---@field image engine.Image
---@field path string
---@field content? "color"|"depth"|"mask" Of a canvas, "depth" is 16-bit grey, and "mask" is white where there is any depth. Both are 0 elsewhere.
---@field unit? number For depth: the distance along the view that a value of 1 stands for. Values stop at 1 and 65535.

---Writes up to 4,096 PNG files as `Image:save` does, but on all threads, and for speed before size.
---@param files engine.ImageFile[]
function engine.graphics.saveImages(files) end

---Calls a function with this canvas as the target, and then puts the earlier target back.
---@param draw function
---@param ... any Its arguments.
function Canvas:renderTo(draw, ...) end

---Reads the distance along the view at a pixel: `math.huge` where nothing was drawn.
---@param x number
---@param y number
---@return number
function Canvas:getDepth(x, y) end

---Changes the rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
function Quad:setViewport(x, y, width, height) end

---Gives the rectangle.
---@return integer x
---@return integer y
---@return integer width
---@return integer height
function Quad:getViewport() end

---Adds a sprite.
---@param ... any A quad if wanted, or in a tileset's batch a tile; then x, y, r ... as for draw.
---@return integer id
function SpriteBatch:add(...) end

---Replaces a sprite.
---@param id integer
---@param ... any As for add.
function SpriteBatch:set(id, ...) end

---Removes every sprite.
function SpriteBatch:clear() end

---Counts the sprites.
---@return integer
function SpriteBatch:getCount() end

---Sets the tint of the sprites that are added or set from now on. With no colour it is white.
---@param r? number
---@param g? number
---@param b? number
---@param a? number
---@overload fun(self: engine.SpriteBatch, color: number[])
function SpriteBatch:setColor(r, g, b, a) end
