-- Tumbling solids. Name models after the script to see those instead.
local hud = require("lib.hud")
local lighting = require("lib.lighting")
local rotator = require("lib.rotator")

local g = engine.graphics

-- A convex solid needs only its back faces dropped; the others are painted from far to near.
local SOLIDS = {
    { title = "Die", path = "models/die.off", style = { visibility = "convex" } },
    { title = "Hollow tetrahedron", path = "models/hollow_tetrahedron.off" },
    { title = "Torus", path = "models/torus.off", style = { lineWidth = 1 } },
    { title = "Logo", path = "models/logo.off", style = { visibility = "convex" } },
    { title = "Tetrahedron", path = "models/tetrahedron.off", style = { visibility = "convex" } },
    { title = "Cube", path = "models/cube.off", style = { visibility = "convex" } },
    { title = "Octahedron", path = "models/octahedron.off", style = { visibility = "convex" } },
    { title = "Dodecahedron", path = "models/dodecahedron.off", style = { visibility = "convex" } },
    { title = "Icosahedron", path = "models/icosahedron.off", style = { visibility = "convex" } },
}

local MOTIONS = rotator.motions -- to add one, insert {name = ..., move = function ... end}
local BACKGROUNDS = {
    { color = { 0.75, 0.75, 0.75 } },
    { color = { 0.13, 0.1, 0.24 }, image = g.newImage("models/backdrop.png") },
    { color = { 0.16, 0.36, 0.42 } },
}
local MOST_OUTLINED_FACES = 2000
local GAP = 2 -- between the stages of the gallery
local GAP_COLOR = { 0.1, 0.1, 0.12 }

local MOTION_ROW, LIGHT_ROW = { "M", "" }, { "L", "" }
local HELP = {
    { "Drag", "catch and turn" },
    { "Left, Right", "another solid" },
    { "G", "all at once" },
    MOTION_ROW,
    { "B", "background" },
    LIGHT_ROW,
    { "Space", "pause" },
    { "H", "hide help" },
}
-- Each of these keys flips a field of the state.
local TOGGLES = { g = "gallery", space = "paused", h = "help" }

local state = engine.keep("rotator", function()
    return { solid = 1, motion = 1, background = 1, light = 1, time = 0, help = true, poses = {} }
end)
local lights = lighting.cycle({ reach = 12, center = { 0, 0, 0 }, up = { 0, 1, 0 } })
local rotators, shown = {}, {}

-- Shares the screen among the solids that are shown. The gallery keeps clear of the help.
local function arrange()
    MOTION_ROW[2] = "motion: " .. MOTIONS[state.motion].name
    LIGHT_ROW[2] = "lighting: " .. lights.name
    shown = state.gallery and rotators or { rotators[state.solid] }
    local taken = #shown > 1 and state.help and hud.helpEdge(HELP) + hud.margin or 0
    taken = math.min(taken, g.getWidth() // 2)
    local width, height = g.getWidth() - taken + GAP, g.getHeight() + GAP
    local columns = math.ceil(math.sqrt(#shown))
    local rows = math.ceil(#shown / columns)
    local background = BACKGROUNDS[(state.background - 1) % #BACKGROUNDS + 1]
    for i, each in ipairs(shown) do
        local column, row = (i - 1) % columns, (i - 1) // columns
        local left, right = width * column // columns, width * (column + 1) // columns
        local top, bottom = height * row // rows, height * (row + 1) // rows
        each:setRectangle(taken + left, top, right - left - GAP, bottom - top - GAP)
        each.color, each.image = background.color, background.image
    end
end

local function add(title, mesh, style, clip)
    local index = #rotators + 1
    state.poses[index] = state.poses[index] or rotator.newState()
    local motion, pose = MOTIONS[state.motion].move, state.poses[index]
    rotators[index] = rotator.new({
        title = title, mesh = mesh, style = style, clip = clip, motion = motion, state = pose,
    })
end

-- Other people's models may be wound either way, and may cut through themselves.
local function addFile(path)
    local model = engine.model.load(path)
    local edges = select(2, model:getCounts()) <= MOST_OUTLINED_FACES and not model:hasNormals()
    local style = { visibility = "depth", cull = false, edges = edges, lineWidth = 1 }
    add(path:match("[^/]*$"), model, style, model:getAnimationCount() > 0 and 1 or nil)
end

function engine.load(paths)
    engine.window.setTitle("Rotator")
    state.motion = math.min(state.motion, #MOTIONS)
    for _, path in ipairs(paths) do
        addFile(path)
    end
    for _, solid in ipairs(#paths == 0 and SOLIDS or {}) do
        add(solid.title, engine.mesh.load(solid.path), solid.style)
    end
    state.solid = math.min(state.solid, #rotators)
    lights:select(state.light)
    arrange()
end

function engine.update(dt)
    dt = state.paused and 0 or dt
    state.time = state.time + dt
    for _, each in ipairs(shown) do
        each:update(dt)
    end
end

local function applyLighting()
    lights:apply(state.time)
end

function engine.draw()
    g.clear(GAP_COLOR)
    for _, each in ipairs(shown) do
        each:draw(applyLighting)
    end
    if state.help then
        hud.help(HELP)
    end
end

function engine.keypressed(key)
    if TOGGLES[key] then
        state[TOGGLES[key]] = not state[TOGGLES[key]]
    elseif key == "left" or key == "right" then
        state.solid = (state.solid + (key == "right" and 1 or -1) - 1) % #rotators + 1
    elseif key == "m" then
        state.motion = state.motion % #MOTIONS + 1
        for _, each in ipairs(rotators) do
            each:setMotion(MOTIONS[state.motion].move)
        end
    elseif key == "b" then
        state.background = state.background % #BACKGROUNDS + 1
    elseif key == "l" then
        lights:next()
        state.light = lights.index
    elseif key == "escape" then
        engine.event.quit()
    end
    arrange()
end

function engine.mousepressed(x, y)
    for _, each in ipairs(shown) do
        each:mousepressed(x, y)
    end
end

function engine.mousemoved(_, _, dx, dy)
    for _, each in ipairs(shown) do
        each:mousemoved(dx, dy)
    end
end

function engine.mousereleased()
    for _, each in ipairs(rotators) do
        each:mousereleased()
    end
end

engine.resize = arrange
