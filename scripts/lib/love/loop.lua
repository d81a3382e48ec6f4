-- Passes the engine's callbacks on to love's. A game's own love.run becomes a coroutine, which
-- runs once a frame as far as love.graphics.present.

local EVENTS = [[
    resize focus keypressed keyreleased textinput mousemoved mousepressed mousereleased wheelmoved
    filedropped directorydropped joystickadded joystickremoved gamepadpressed gamepadreleased
    gamepadaxis
]]

---@param love table
return function(love)
    local queue = {}
    local ownLoop ---@type thread?
    local presented = false

    local function call(name, ...)
        if love[name] then
            return love[name](...)
        end
    end

    love.handlers = {}
    for _, name in ipairs({ "joystickpressed", "joystickreleased", "joystickaxis" }) do
        love.handlers[name] = function(...) return call(name, ...) end
    end
    for name in EVENTS:gmatch("%a+") do
        love.handlers[name] = function(...) return call(name, ...) end
        engine[name] = function(...)
            if name == "textinput" and not love.keyboard.hasTextInput() then
                return
            elseif ownLoop then
                love.event.push(name, ...)
            else
                love.handlers[name](...)
            end
        end
    end

    function love.event.quit(status)
        if status == "restart" then
            engine.event.reload()
        else
            engine.event.quit(tonumber(status))
        end
    end

    function love.event.push(name, ...)
        if name == "quit" then
            love.event.quit(...)
        else
            queue[#queue + 1] = table.pack(name, ...)
        end
    end

    local function nextEvent()
        local event = table.remove(queue, 1)
        if event then
            return table.unpack(event, 1, event.n)
        end
    end

    function love.event.poll() return nextEvent end
    function love.event.clear() queue = {} end
    function love.event.pump() end -- the engine does, between frames
    love.timer.step = engine.timer.getDelta
    love.arg = { parseGameArguments = function(args) return args end }

    function love.timer.sleep(seconds)
        if not ownLoop then -- the engine paces that one's frames
            engine.timer.sleep(math.max(math.min(seconds, 1), 0))
        end
    end

    function love.graphics.present()
        if coroutine.running() == ownLoop then
            presented = true
            coroutine.yield()
        end
    end

    local function runOwnLoop()
        local step, status = love.run(), nil
        while type(step) == "function" and not status do
            presented = false
            status = step()
            if not presented then
                coroutine.yield()
            end
        end
        love.event.quit(status)
    end

    function engine.load(args)
        rawset(_G, "arg", args)
        if love.run then
            ownLoop = coroutine.create(runOwnLoop)
        else
            call("load", args, args)
        end
    end

    function engine.update(dt)
        if ownLoop then
            return
        end
        for _ = 1, #queue do
            local event = table.remove(queue, 1)
            if event then -- a handler may have cleared the rest
                love.handlers[event[1]](table.unpack(event, 2, event.n))
            end
        end
        call("update", dt)
    end

    function engine.draw()
        if not ownLoop then
            call("draw")
        elseif coroutine.status(ownLoop) == "suspended" then
            local ran, failure = coroutine.resume(ownLoop)
            if not ran then
                error(failure, 0)
            end
        end
    end

    function engine.quit()
        return call("quit")
    end
end
