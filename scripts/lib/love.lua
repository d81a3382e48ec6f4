-- Defines the global `love`, so that a game for LÖVE 11 runs with one added line. Its modules are
-- copies of the engine's, so that what a game adds to them or replaces stays the game's own.

require("lib.love.concatenation")
require("lib.love.luajit")
require("lib.love.confined")

---@type table<string, any>
local love = { _version = "11.5", _version_major = 11, _version_minor = 5, _version_revision = 0 }
rawset(_G, "love", love)

local SHARED = "audio event filesystem graphics joystick keyboard mouse sound timer window"

for name in SHARED:gmatch("%a+") do
    love[name] = {}
    for key, value in pairs(rawget(engine, name) or {}) do
        love[name][key] = value
    end
end

function love.getVersion()
    return love._version_major, love._version_minor, love._version_revision, "Mysterious Mysteries"
end

love.math = require("lib.love.math")
for _, part in ipairs({ "graphics", "window", "system", "loop", "devices", "lacking" }) do
    require("lib.love." .. part)(love)
end
require("lib.love.conf")(love)

return love
