-- love.window. Sizes are in pixels, so the DPI scale is 1.

local window = engine.window

local DEFAULT_FLAGS = {
    fullscreen = false, fullscreentype = "desktop", vsync = 1, msaa = 0, resizable = false,
    borderless = false, centered = true, display = 1, minwidth = 1, minheight = 1,
    highdpi = false, refreshrate = 60, x = 0, y = 0,
}

---@param base table
---@param changes? table
---@return table
local function merged(base, changes)
    local result = {}
    for name, value in pairs(base) do
        result[name] = value
    end
    for name, value in pairs(changes or {}) do
        result[name] = value
    end
    return result
end

---@param love table
return function(love)
    local module, flags = love.window, DEFAULT_FLAGS

    function module.setMode(width, height, given)
        flags = merged(DEFAULT_FLAGS, given)
        if width == 0 or height == 0 then
            local desktopWidth, desktopHeight = window.getDesktopDimensions()
            width, height = width == 0 and desktopWidth or width,
                height == 0 and desktopHeight or height
        end
        return window.setMode(math.floor(width), math.floor(height), {
            fullscreen = flags.fullscreen and true or false,
            resizable = flags.resizable and true or false,
            paced = flags.vsync ~= 0 and flags.vsync ~= false,
        })
    end

    function module.getMode()
        local width, height = window.getMode()
        return width, height, merged(flags, { fullscreen = window.getFullscreen() })
    end

    function module.updateMode(width, height, changes)
        local oldWidth, oldHeight, old = module.getMode()
        if type(width) == "table" then
            width, height, changes = oldWidth, oldHeight, width
        end
        return module.setMode(width, height, merged(old, changes))
    end

    function module.setFullscreen(fullscreen)
        window.setFullscreen(fullscreen)
        return true
    end

    function module.getFullscreen()
        return window.getFullscreen(), "desktop"
    end

    function module.getFullscreenModes()
        local width, height = window.getDesktopDimensions()
        return { { width = width, height = height } }
    end

    function module.setVSync(vsync) module.updateMode({ vsync = vsync }) end
    function module.getVSync() return flags.vsync end
    function module.getDPIScale() return 1 end
    function module.getDisplayCount() return 1 end
    function module.isVisible() return true end
    function module.toPixels(...) return ... end
    function module.setIcon() return false end
    module.fromPixels, module.hasMouseFocus = module.toPixels, window.hasFocus
end
