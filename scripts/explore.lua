-- Walks a level:  engine scripts/explore.lua [level.map ... | base.wad patch.wad ... [MAP01]]
-- A level is a Quake .map or .bsp, a model, or a Lua file that returns a world.
local automap = require("lib.level.automap")
local chooser = require("lib.ui.chooser")
local controller = require("lib.controller")
local entities = require("lib.entities")
local hud = require("lib.hud")
local levels = require("lib.level")
local lighting = require("lib.lighting")
local printable = require("lib.ui.theme").printable

local STOCK_LEVEL = "maps/courtyard.lua"
local SPEED = 240 -- units a second
local LIGHT_REACH = 900
local MAP_ZOOM, MAP_ZOOM_STEP = 0.25, 1.25
local LEAST_ZOOM, MOST_ZOOM = 0.01, 4
local MESSAGE_SECONDS = 3
local DEEPEST_FALL = 2000 -- below a level, from where the player starts again
local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Shift, Space", "run, jump" },
    { "Click", "look, until Esc" },
    { "E", "open, push" },
    { "Tab, wheel", "map of sectors, zoom" },
    { "M", "choose a level" },
    { "N", "walk through walls" },
    { "L", "lighting" },
    { "H", "hide help" },
}

local state = engine.keep("explore", function()
    return { body = {}, zoom = MAP_ZOOM, help = true }
end)
local SECTOR_FORMULAS = { { name = "Doom", formula = levels.lighting }, { name = "sector light" } }
local LEVEL_FORMULAS = { { name = "baked light" } }
local LEVEL_EXTENSIONS = { lua = true, map = true, bsp = true }
for _, extension in ipairs(engine.mesh.getExtensions()) do
    LEVEL_EXTENSIONS[extension] = true
end
local wad, names, level, is3d, lights, player, map, menu, message, messageEnd

---@return engine.World
local function loadWorld(name)
    if wad then return wad:loadLevel(name) end
    if not name:lower():find("%.lua$") then return engine.world.load(name) end
    local script, failure = engine.filesystem.load(name)
    local world = (script or error(failure, 0))()
    if type(world) ~= "userdata" then error(name .. " must return a world", 0) end
    return world --[[@as engine.World]]
end

-- A 3D level that names no start is entered on the lowest floor in its middle, or else flown.
local function start()
    local x, y, z, yaw, given = level.world:getStart()
    local floor = given and z or level.world:getHeightsAt(x, y, player.radius)
    player:place(x, y, yaw, floor or z)
    if not floor then state.noclip, player.noclip = true, true end
end

-- The player stays in place through a reload, unless `restart` is set.
local function enter(name, restart)
    local world = loadWorld(name)
    name = wad and world:getData().name or name
    is3d = world:getPartCount() > 0
    level = is3d and entities.new(world) or levels.new(world, wad)
    local formulas = is3d and LEVEL_FORMULAS or SECTOR_FORMULAS
    lights = lighting.cycle({ reach = LIGHT_REACH, index = state.light, formulas = formulas })
    restart = restart or name ~= state.level
    if restart then state.level, state.body = name, {} end
    player = controller.new(world, { body = state.body, speed = SPEED, noclip = state.noclip })
    map, menu = nil, chooser.new(names, name, function(chosen) enter(chosen, true) end)
    level.onExit = function() menu:chooseNext() end
    if is3d then
        message, messageEnd = nil, 0
        function level.onMessage(text) message, messageEnd = text, level.time + MESSAGE_SECONDS end
        if restart then start() end
    else
        level.onTeleport = function(x, y, yaw) player:place(x, y, yaw) end
    end
end

function engine.load(args)
    local wads = {}
    names = {}
    for _, argument in ipairs(args) do
        local isLevel = LEVEL_EXTENSIONS[argument:lower():match("%.(%w+)$")]
        local isPath = argument:find("[./]") or engine.filesystem.getInfo(argument, "directory")
        table.insert(isPath and not isLevel and wads or names, argument)
    end
    local name = names[1]
    if wads[1] then
        wad = engine.wad.open(table.unpack(wads))
        names = wad:getLevels()
    elseif not name then
        name, names = STOCK_LEVEL, { STOCK_LEVEL }
    end
    enter(state.level or name) -- with no name, a WAD gives its first level
end

function engine.update(dt)
    if menu.open then return engine.mouse.setRelativeMode(false) end
    player:update(dt)
    if is3d then
        local _, _, bottom = level.world:getPartBounds(1)
        if state.body.z < bottom - DEEPEST_FALL then start() end
    else
        level.things:block(player)
        level:cross(player.crossed)
    end
    level:update(dt, player)
end

function engine.draw()
    local body = state.body
    player:setCamera()
    lights:apply(level.time)
    level:draw()
    if map then map:draw(body.x, body.y, body.yaw, state.zoom) end
    if menu.open then return menu:draw() end
    if is3d and level.time < messageEnd then
        local width, height = engine.graphics.getDimensions()
        hud.caption(printable(message), width / 2, height / 3, "center")
    end
    if not state.help then return end
    hud.help(HELP)
    hud.label(level.data.name or state.level:match("[^/]*$"), hud.margin, hud.margin)
    hud.label(lights.name, engine.graphics.getWidth() - hud.margin, hud.margin, "right")
end

local function zoom(steps)
    state.zoom = math.max(LEAST_ZOOM, math.min(MOST_ZOOM, state.zoom * MAP_ZOOM_STEP ^ steps))
end

local keys = {
    e = function()
        if is3d then return level:use(player) end
        level:use(state.body.x, state.body.y, state.body.yaw)
    end,
    space = function() player:jump() end,
    tab = function() map = not (map or is3d) and automap.new(level) end,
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
