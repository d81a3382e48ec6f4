-- love.graphics and love.image, where they differ from engine.graphics. An Image serves as its own
-- ImageData.

local g = engine.graphics

---LÖVE drops the characters for which an image has no glyph.
---@param image engine.Image
---@param characters string
---@return string
local function charactersWithGlyphs(image, characters)
    local function colorAt(x)
        return string.pack("ffff", image:getPixel(x, 0))
    end
    local count, parting = 0, colorAt(0)
    for x = 1, image:getWidth() - 1 do
        count = count + (colorAt(x) ~= parting and colorAt(x - 1) == parting and 1 or 0)
    end
    return characters:sub(1, (utf8.offset(characters, count + 1) or 0) - 1)
end

---Lua 5.4 would show a whole float with ".0".
---@param text any
---@return any
local function shown(text)
    return math.type(text) == "float" and tostring(text) or text
end

---@param love table
return function(love)
    local module, lineStyle = love.graphics, "smooth"
    g.setDefaultFilter("linear")

    function module.newImage(source)
        return g.newImage(source)
    end

    function module.newCanvas(width, height)
        return g.newCanvas(width and math.floor(width), height and math.floor(height))
    end

    function module.setCanvas(canvas, second)
        while type(canvas) == "table" do
            canvas, second = canvas[1], second or canvas[2]
        end
        if type(second) == "userdata" or type(second) == "table" then
            error("only one canvas can be the target: draw to each in turn", 2)
        end
        g.setCanvas(canvas)
    end

    function module.newFont(face, size)
        local font = type(face) == "string" and g.newFont(face, size) or g.newFont(face)
        font:setFilter(g.getDefaultFilter())
        return font
    end

    function module.setNewFont(...)
        g.setFont(module.newFont(...))
        return g.getFont()
    end

    function module.newImageFont(source, characters, spacing)
        local image = g.newImage(source)
        image:setFilter(g.getDefaultFilter())
        return g.newImageFont(image, charactersWithGlyphs(image, characters), spacing)
    end

    function module.print(text, ...)
        return g.print(shown(text), ...)
    end

    function module.printf(text, ...)
        return g.printf(shown(text), ...)
    end

    function module.setShader(shader)
        if shader then
            module.newShader()
        end
    end

    function module.setStencilTest(mode)
        if mode and mode ~= "always" then
            module.stencil()
        end
    end

    function module.getShader() return nil end
    function module.setLineStyle(style) lineStyle = style end
    function module.getLineStyle() return lineStyle end
    function module.getDPIScale() return 1 end
    function module.isActive() return true end
    function module.isGammaCorrect() return false end
    module.isCreated = module.isActive
    module.getPixelWidth, module.getPixelHeight = g.getWidth, g.getHeight
    module.getPixelDimensions = g.getDimensions

    love.image = { newImageData = g.newImage }
end
