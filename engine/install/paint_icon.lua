-- Copies a Windows runtime, with the stock icon. Run it with --headless --trusted, FROM and TO.
local from, to = ...
local icons = require("lib.host.making.icons")
local program = assert(engine.filesystem.read(from))
local painted = icons.paint(program, engine.graphics.newImage("scripts/lib/host/icon.png"))
local file = assert(io.open(to, "wb"))
assert(file:write((assert(painted, from .. " has no room for an icon"))))
assert(file:close())
engine.event.quit()
