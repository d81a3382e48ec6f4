-- Walks a sector level:  engine scripts/explore.lua [level.lua | base.wad patch.wad ... [MAP01]]
local automap = require("lib.automap")
local chooser = require("lib.chooser")
local controller = require("lib.controller")
local hud = require("lib.hud")
local levels = require("lib.level")
local lighting = require("lib.lighting")

local STOCK_LEVEL = "maps/courtyard.lua"
local SPEED = 240 -- units a second
local LIGHT_REACH = 900
local MAP_ZOOM, MAP_ZOOM_STEP = 0.25, 1.25
local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Shift, Space", "run, jump" },
    { "Click", "look, until Esc" },
    { "E", "open, push" },
    { "Tab, wheel", "map, zoom" },
    { "M", "choose a level" },
    { "N", "walk through walls" },
    { "L", "lighting" },
    { "H", "hide help" },
}

local state = engine.keep("explore", function()
    return { body = {}, zoom = MAP_ZOOM, help = true }
end)
local lights = lighting.cycle({
    reach = LIGHT_REACH,
    index = state.light,
    formulas = { { name = "Doom", formula = levels.lighting }, { name = "sector light" } },
})
local wad, names, level, player, map, menu

---@return engine.World
local function loadWorld(name)
    if wad then return wad:loadLevel(name) end
    local script, failure = engine.filesystem.load(name)
    local world = (script or error(failure, 0))()
    if type(world) ~= "userdata" then error(name .. " must return a world", 0) end
    return world --[[@as engine.World]]
end

-- The player stays in place through a reload, unless `restart` is set.
local function enter(name, restart)
    local world = loadWorld(name)
    name = wad and world:getData().name or name
    level = levels.new(world, wad)
    if restart or name ~= state.level then state.level, state.body = name, {} end
    player = controller.new(world, { body = state.body, speed = SPEED, noclip = state.noclip })
    map, menu = nil, chooser.new(names, name, function(chosen) enter(chosen, true) end)
    level.onTeleport = function(x, y, yaw) player:place(x, y, yaw) end
    level.onExit = function() menu:chooseNext() end
end

function engine.load(args)
    local wads, name = {}, nil
    for _, argument in ipairs(args) do
        local isWad = argument:find("[./]") and not argument:find("%.lua$")
        if isWad then table.insert(wads, argument) else name = argument end
    end
    if wads[1] then
        wad = engine.wad.open(table.unpack(wads))
        names = wad:getLevels()
    else
        name = name or STOCK_LEVEL
        names = { name }
    end
    enter(state.level or name) -- with no name, a WAD gives its first level
end

function engine.update(dt)
    if menu.open then return engine.mouse.setRelativeMode(false) end
    player:update(dt)
    level.things:block(player)
    level:cross(player.crossed)
    level:update(dt, player)
end

function engine.draw()
    local body = state.body
    player:setCamera()
    lights:apply(level.time)
    level:draw()
    if map then map:draw(body.x, body.y, body.yaw, state.zoom) end
    if menu.open then return menu:draw() end
    if not state.help then return end
    hud.help(HELP)
    hud.label(level.data.name or state.level, hud.margin, hud.margin)
    hud.label(lights.name, engine.graphics.getWidth() - hud.margin, hud.margin, "right")
end

local function zoom(steps)
    state.zoom = math.max(0.01, math.min(4, state.zoom * MAP_ZOOM_STEP ^ steps))
end

local keys = {
    e = function() level:use(state.body.x, state.body.y, state.body.yaw) end,
    space = function() player:jump() end,
    tab = function() map = not map and automap.new(level) end,
    m = function() menu.open = true end,
    h = function() state.help = not state.help end,
    ["="] = function() zoom(1) end,
    ["-"] = function() zoom(-1) end,
}
keys["+"], keys["kp+"], keys["kp-"] = keys["="], keys["="], keys["-"]

function keys.l()
    lights:next()
    state.light = lights.index
end

function keys.n()
    state.noclip = not state.noclip
    player.noclip = state.noclip
end

function keys.escape()
    if not engine.mouse.getRelativeMode() then engine.event.quit() end
    engine.mouse.setRelativeMode(false)
end

function engine.keypressed(key)
    if menu.open then return menu:keypressed(key) end
    if keys[key] then keys[key]() end
end

function engine.mousepressed(x, y)
    if menu.open then return menu:mousepressed(x, y) end
    if engine.mouse.getRelativeMode() then keys.e() end
    engine.mouse.setRelativeMode(true)
end

function engine.mousemoved(x, y, dx, dy)
    if dx == 0 and dy == 0 then return end -- freeing the mouse sends this, and must choose nothing
    if menu.open then return menu:mousemoved(x, y) end
    player:mousemoved(dx, dy)
end

function engine.wheelmoved(_, steps) zoom(steps) end

local buttons = { a = keys.e, b = keys.space, back = keys.tab }

function engine.gamepadpressed(_, button)
    if buttons[button] and not menu.open then buttons[button]() end
end
