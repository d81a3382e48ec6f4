-- love.system, and what the file and input modules have beyond the engine's. A game is confined,
-- so it has a clipboard of its own, and opens no URL.

local filesystem = engine.filesystem

---@param love table
return function(love)
    local clipboard, textInput, grabbed = "", true, false

    love.system = {
        getOS = function() return "Linux" end, -- everywhere, so that recordings replay
        getProcessorCount = function() return 1 end,
        getPowerInfo = function() return "unknown" end,
        getClipboardText = function() return clipboard end,
        setClipboardText = function(text) clipboard = text end,
        openURL = function() return false end,
        vibrate = function() end,
    }
    love.touch = { getTouches = function() return {} end }

    function love.keyboard.setTextInput(enable) textInput = enable end
    function love.keyboard.hasTextInput() return textInput end
    function love.mouse.setGrabbed(grab) grabbed = grab end
    function love.mouse.isGrabbed() return grabbed end

    love.filesystem.load = require("lib.love.chunks").loadFile

    function love.filesystem.read(path, size, lastSize)
        if type(size) == "string" then -- the first argument is the kind of result
            path, size = size, lastSize
        end
        local text, failure = filesystem.read(path)
        if not text then
            return nil, failure
        end
        text = text:sub(1, size or -1)
        return text, #text
    end

    for _, name in ipairs({ "write", "append" }) do
        love.filesystem[name] = function(path, data, size)
            data = type(data) == "number" and tostring(data) or data
            return filesystem[name](path, size and data:sub(1, size) or data)
        end
    end

    function love.filesystem.exists(path)
        return filesystem.getInfo(path) ~= nil
    end

    function love.filesystem.isFile(path)
        return filesystem.getInfo(path, "file") ~= nil
    end

    function love.filesystem.isDirectory(path)
        return filesystem.getInfo(path, "directory") ~= nil
    end

    function love.filesystem.isFused() return false end
    function love.filesystem.getRequirePath() return package.path end
    function love.filesystem.setRequirePath(paths) rawset(package, "path", paths) end
end
