-- Dog3D: a maze drawn from a BSP tree.
--   engine scripts/dog3d.lua [map] [name=value ...]     such as x=745 y=160 yaw=2.3 help=false
local camera = require("lib.camera")
local hud = require("lib.hud")
local lighting = require("lib.lighting")
local treemap = require("lib.ui.treemap")
local g = engine.graphics

local MAP = "maps/dog3d.txt"
local START_X, START_Y = 220, 220
local EYE_HEIGHT, RADIUS = 40, 16
local WALK_SPEED = 250 -- units a second
local TURN_SPEED = math.pi * 2 / 3 -- radians a second
local DRAG_WALK = 7 / 5 -- units for each pixel of a drag
local DRAG_TURN = math.pi / 32 / 12 -- radians for each pixel
local SIGHT = 600 -- how far the lights reach
local CLASSIC_SIGHT = 320 -- the classic lighting's brightness is this over the depth
local MAP_SIZE = 0.48 -- of the window's shorter side
local MOST_CLASSIC_WALLS = 1000 -- the classic tree builder is slow on larger maps

local TOUR = {
    { 240, 240, EYE_HEIGHT },
    { 450, 250, EYE_HEIGHT },
    { 660, 240, EYE_HEIGHT },
    { 650, 450, EYE_HEIGHT },
    { 660, 660, EYE_HEIGHT },
    { 450, 650, EYE_HEIGHT },
    { 240, 660, EYE_HEIGHT },
    { 250, 450, EYE_HEIGHT },
    loop = true,
    speed = 110,
}

local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Drag", "walk and turn" },
    { "O", "walk order" },
    { "V", "overdraw" },
    { "B", "tree builder" },
    { "T", "guided tour" },
    { "M", "map" },
    { "N", "walk through walls" },
    { "L", "lighting" },
    { "H", "hide help" },
}
-- Each of these keys flips a field of the state.
local TOGGLES = {
    o = "painter",
    v = "overdraw",
    b = "classicTree",
    n = "noclip",
    t = "tour",
    m = "minimap",
    h = "help",
}

local world, minimap, lights, state, status, hasTour
local tour = camera.path(TOUR)
local view = { position = { 0, 0, EYE_HEIGHT }, yaw = 0, fov = math.pi / 2, near = 1 }
local style = {}

-- The classic lighting. It is given each visible wall whole, so a split leaves no seam.
local function nearness(x, y)
    local depth = (x - state.x) * math.cos(state.yaw) + (y - state.y) * math.sin(state.yaw)
    return CLASSIC_SIGHT / math.max(depth, 1)
end

local function classicLight(_, red, green, blue, x1, y1, x2, y2)
    local brightness = (nearness(x1, y1) + nearness(x2, y2)) / 3
    return red * brightness, green * brightness, blue * brightness
end

local function applySettings()
    world:setSplitter(state.classicTree and "first" or "best")
    minimap = treemap.new(world)
    state.light = lights.index
    state.tour = state.tour and hasTour
    style.order = state.painter and "backToFront" or "frontToBack"
    style.overdraw = state.overdraw
    style.color = lights.name == "classic" and classicLight or nil
    local tree = minimap.tree:getStats()
    status = ("%s, light: %s%s%s\n%s tree: %d nodes, %d splits, %d levels"):format(
        state.painter and "back to front" or "front to back",
        lights.name,
        state.noclip and ", no-clip" or "",
        state.tour and ", on tour" or "",
        state.classicTree and "classic" or "balanced",
        tree.nodes,
        tree.splits,
        tree.depth
    )
end

-- A map without a start of its own gets the classic one, if that is in the open.
local function firstState(args)
    local x, y, _, yaw, given = world:getStart()
    if not given and select(2, world:getTree():getLeaf(START_X, START_Y)) == "front" then
        x, y, yaw = START_X, START_Y, 0
    end
    local first = { x = x, y = y, yaw = yaw, light = 1, time = 0, tourTime = 0 }
    for _, field in pairs(TOGGLES) do
        first[field] = field == "minimap" or field == "help"
    end
    first.classicTree = world:getWallCount() <= MOST_CLASSIC_WALLS
    for _, argument in ipairs(args) do
        local name, text = argument:match("^(%a+)=(.*)")
        if name then
            local value = tonumber(text) or ({ ["true"] = true, ["false"] = false })[text]
            if first[name] == nil then error(argument .. ": there is no such setting", 0) end
            if type(value) ~= type(first[name]) then
                error(("%s: %s takes a %s"):format(argument, name, type(first[name])), 0)
            end
            first[name] = value
        end
    end
    return first
end

function engine.load(args)
    local map = args[1] and not args[1]:find("^%a+=") and args[1] or MAP
    world = engine.world.load(map)
    if not world:getTree() then error(map .. " is not a wall map", 0) end
    hasTour = map == MAP
    state = engine.keep("dog3d", function()
        return firstState(args)
    end)
    local formulas = { { name = "plain" }, { name = "classic" } }
    lights = lighting.cycle({ reach = SIGHT, formulas = formulas, index = state.light })
    applySettings()
end

local function steer(ahead, left, turn)
    if ahead == 0 and left == 0 and turn == 0 then
        return
    end
    if state.tour then
        state.tour = false
        applySettings()
    end
    state.yaw = state.yaw + turn
    local cos, sin = math.cos(state.yaw), math.sin(state.yaw)
    local dx, dy = ahead * cos - left * sin, ahead * sin + left * cos
    if state.noclip then
        state.x, state.y = state.x + dx, state.y + dy
    else
        state.x, state.y = world:move(state.x, state.y, dx, dy, RADIUS)
    end
end

local function held(...)
    return engine.keyboard.isScancodeDown(...) and 1 or 0
end

function engine.update(dt)
    state.time = state.time + dt
    if not engine.mouse.isDown(1, 2, 3) then
        local ahead, left = held("up", "w") - held("down", "s"), held("a") - held("d")
        local step = WALK_SPEED * dt / math.max(math.sqrt(ahead ^ 2 + left ^ 2), 1)
        steer(ahead * step, left * step, (held("left") - held("right")) * TURN_SPEED * dt)
    end
    if state.tour then
        state.tourTime = state.tourTime + dt
        local x, y, _, yaw = tour:at(state.tourTime)
        state.x, state.y, state.yaw = x, y, yaw
    end
end

function engine.mousemoved(_, _, dx, dy)
    if engine.mouse.isDown(1, 2, 3) then
        steer(-dy * DRAG_WALK, 0, -dx * DRAG_TURN)
    end
end

function engine.keypressed(key)
    if key == "escape" then
        engine.event.quit()
    elseif key == "l" then
        lights:next()
        applySettings()
    elseif TOGGLES[key] then
        state[TOGGLES[key]] = not state[TOGGLES[key]]
        applySettings()
    end
end

function engine.draw()
    view.position[1], view.position[2], view.yaw = state.x, state.y, state.yaw
    g.setCamera(view)
    lights:apply(state.time)
    world:draw(style)

    if state.minimap then
        local width, height = g.getDimensions()
        local size = math.min(width, height) * MAP_SIZE // 1
        local left, top = width - size - hud.margin, height - size - hud.margin
        minimap:draw(left, top, size, state.x, state.y, state.yaw, style.order)
    end
    if state.help then
        hud.help(HELP)
        hud.caption(status, hud.margin, hud.margin)
    end
end
