-- Runs the game's conf.lua, and applies its identity and window.

---@param love table
return function(love)
    local window = { width = 800, height = 600, resizable = false, fullscreen = false }
    local settings = { window = window, modules = {}, audio = {} }
    if engine.filesystem.getInfo("conf.lua", "file") then
        require("conf")
    end
    if love.conf then
        love.conf(settings)
    end
    if settings.identity then
        engine.filesystem.setIdentity(settings.identity)
    end
    window = settings.window
    if not window then
        return
    end
    local title = window.title or rawget(settings, "title")
    if title then
        engine.window.setTitle(title)
    end
    love.window.setMode(window.width, window.height, window)
end
