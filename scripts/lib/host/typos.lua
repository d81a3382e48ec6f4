-- Makes the `engine` table catch the mistyped names of modules and callbacks.

---@type engine.Host
local host = ...

local NAMES = [[
    load update draw quit resize focus keypressed keyreleased textinput mousemoved mousepressed
    mousereleased wheelmoved filedropped directorydropped joystickadded joystickremoved
    gamepadpressed gamepadreleased gamepadaxis
]]

local callbacks = {}
for name in NAMES:gmatch("%a+") do
    callbacks[name] = true
end

local guard = {}

function guard.__index(_, name)
    local near = type(name) == "string" and not callbacks[name] and host.suggest(name, engine)
    if near then
        error(("unknown name 'engine.%s' (did you mean 'engine.%s'?)"):format(name, near), 2)
    end
end

function guard.__newindex(_, name, value)
    local near = type(name) == "string" and not callbacks[name] and host.suggest(name, callbacks)
    if near and type(value) == "function" then
        warn(("engine.%s is never called (did you mean 'engine.%s'?)"):format(name, near))
    end
    rawset(engine, name, value)
end

setmetatable(engine, guard)
