---@meta
-- Text and fonts.

---A face at one size. Each character is one glyph, set from left to right with the pairs of the
---font's `kern` table: there are no ligatures or joined scripts, and colour glyphs are one colour.
---@class engine.Font: engine.Object
local Font = {}

---UTF-8 text, a number, or a list in which each colour tints the strings after it.
---@alias engine.Text string|number|(string|number|number[])[]

---Opens a face: "sans" (the default), "mono", or the path of a TrueType or OpenType file.
---@param face string
---@param size? number In pixels, 1 to 1024. The default is 12.
---@return engine.Font
---@overload fun(size?: number): engine.Font
function engine.graphics.newFont(face, size) end

---Cuts a font from a row of glyphs, parted by columns of the top left pixel's colour.
---@param image string|engine.Image
---@param characters string The glyphs' characters, from left to right, in UTF-8.
---@param spacing? integer Pixels added between glyphs. The default is 0.
---@return engine.Font
function engine.graphics.newImageFont(image, characters, spacing) end

---Sets how the font is scaled. With "linear", as at first, a face's glyphs are rendered at the size
---that they are seen; "nearest" enlarges their pixels. An image font starts with its image's filter.
---@param filter "nearest"|"linear"
function Font:setFilter(filter) end

---Gives the filter.
---@return "nearest"|"linear"
function Font:getFilter() end

---Tells whether the font has every character of a text.
---@param text string
---@return boolean
function Font:hasGlyphs(text) end

---Sets the font of the text that follows. With none it is the default, "sans" at 12.
---@param font? engine.Font
function engine.graphics.setFont(font) end

---Gives the font.
---@return engine.Font
function engine.graphics.getFont() end

---Draws text with its top left corner at (x, y).
---@param text engine.Text
---@param x? number
---@param y? number
---@param ... number r, sx, sy, ox, oy, kx, ky, as for draw.
function engine.graphics.print(text, x, y, ...) end

---Draws text that is wrapped and aligned in a column.
---@param text engine.Text
---@param x number
---@param y number
---@param limit number The column's width.
---@param align? "left"|"center"|"right"|"justify"
---@param ... number r, sx, sy, ox, oy, kx, ky, as for draw.
function engine.graphics.printf(text, x, y, limit, align, ...) end

---Measures the widest line of a text.
---@param text engine.Text
---@return integer
function Font:getWidth(text) end

---Wraps a text as printf does.
---@param text engine.Text
---@param limit number
---@return integer width Of the widest line.
---@return string[] lines
function Font:getWrap(text, limit) end

---Gives the height of a line.
---@return integer
function Font:getHeight() end

---Gives how far letters rise above the baseline.
---@return integer
function Font:getAscent() end

---Gives how far letters fall below the baseline, as a negative number.
---@return integer
function Font:getDescent() end

---Gives the distance from the top of a line to its baseline.
---@return integer
function Font:getBaseline() end

---Sets the distance between lines, as a multiple of the height. The default is 1.
---@param height number
function Font:setLineHeight(height) end

---Gives the distance between lines, as a multiple of the height.
---@return number
function Font:getLineHeight() end
