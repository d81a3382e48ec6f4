-- The viewer in a window. While the model moves it is drawn plainly; at rest it is drawn once,
-- anti-aliased, and that picture is shown until something changes.
local hud = require("lib.hud")
local modelFiles = require("lib.viewer.files")
local modelSettings = require("lib.viewer.settings")
local modelView = require("lib.viewer.view")

local g = engine.graphics

local REST_TIME = 0.15 -- seconds without change before the anti-aliased picture is drawn
local ZOOM_STEP = 1.2
local SPIN_RATE = 40 -- degrees a second
local CLICK_SLACK = 4 -- a press that moves fewer pixels than this picks a face
local MOST_LISTED_CORNERS = 8
local ERROR_COLOR = { 1, 0.55, 0.5 }

-- Each key steps a setting through its choices, or switches it.
local SETTING_KEYS = {
    { key = "s", setting = "shading" },
    { key = "v", setting = "visibility" },
    { key = "e", setting = "edges" },
    { key = "b", setting = "cull", label = "cull backs" },
    { key = "o", setting = "orthographic" },
    { key = "u", setting = "up", label = "up axis" },
    { key = "c", setting = "classic", label = "classic look" },
}

local state, view, loader, problem, still, picked, help, caption
local restTime, dragged, heldButton = 0, 0, nil
local callbacks = {}

local function grouped(count)
    local text = tostring(count):reverse():gsub("(%d%d%d)", "%1,"):reverse()
    return (text:gsub("^,", ""))
end

-- Brings the caption and the help up to date, and gives the title.
local function describe()
    local title = state.paths[state.index]:match("[^/]*$")
    if #state.paths > 1 then
        title = ("%s (%d of %d)"):format(title, state.index, #state.paths)
    end
    local lines = { title }
    if view.mesh then
        local vertices, faces = view.mesh:getCounts()
        lines[2] = ("%s vertices, %s faces"):format(grouped(vertices), grouped(faces))
    end
    if picked then
        local listed = table.concat(picked, " ", 1, math.min(#picked, MOST_LISTED_CORNERS))
        local more = #picked > MOST_LISTED_CORNERS and " ..." or ""
        lines[3] = ("face %d: vertices %s%s"):format(picked.face, listed, more)
    end
    caption = table.concat(lines, "\n")
    help = {
        { "Drag", "turn (click: pick)" },
        { "Right drag", "pan" },
        { "Wheel, + -", "zoom; R resets" },
        { "Left, Right", "another model" },
    }
    for _, row in ipairs(SETTING_KEYS) do
        local value = state.settings[row.setting]
        value = value == true and "on" or value or "off"
        help[#help + 1] = { row.key:upper(), (row.label or row.setting) .. ": " .. value }
    end
    help[#help + 1] = { "L", "lighting: " .. view.lights.name }
    help[#help + 1] = { "Space", "spin" }
    help[#help + 1] = { "H", "hide help" }
    return title
end

local function changed()
    restTime = 0
    if still then
        still:release()
        still = nil
    end
end

-- A damaged file is reported on screen, so that one can go on to the next.
local function attempt(action, argument)
    local good, result = pcall(action, argument)
    if not good then
        problem, loader, picked = modelFiles.cause(result), nil, nil
        warn(problem)
    end
    return good and result or nil
end

local function beginLoading()
    if loader then
        loader:release()
    end
    problem, picked = nil, nil
    view:setMesh(nil)
    loader = attempt(engine.mesh.newLoader, state.paths[state.index])
    engine.window.setTitle(describe())
    changed()
end

local function show(paths, index)
    state.paths, state.index = paths, index
    view:recenter()
    beginLoading()
end

function callbacks.update(dt)
    local mesh = loader and attempt(loader.step, loader)
    if mesh then
        loader = nil
        view:setMesh(mesh, state.paths[state.index])
        describe()
    end
    local spinning = state.spinning and not heldButton
    if spinning then
        state.settings.yaw = (state.settings.yaw - SPIN_RATE * dt) % 360
    end
    restTime, view.time = restTime + dt, view.time + dt
    -- Any formula but the first may move with time.
    if mesh or spinning or view.lights.index > 1 then
        changed()
    end
end

local function drawProgress(width, height)
    local left, top, length = width / 4, height / 2, width / 2
    hud.label("Loading", width / 2, top - 28, "center")
    hud.panel(left - 4, top - 4, length + 8, 18)
    g.setColor(hud.keyColor)
    g.rectangle("fill", left, top, length * loader:getProgress(), 10, 3)
end

function callbacks.draw()
    local width, height = g.getDimensions()
    still = still or restTime >= REST_TIME and view:newStill() or nil
    if still then
        g.clear()
        g.setColor(1, 1, 1)
        g.draw(still)
    else
        view:draw(width, height, 1)
    end
    if picked then
        g.setColor(hud.keyColor)
        g.setLineWidth(2)
        view:outline(picked)
    elseif loader then
        drawProgress(width, height)
    elseif problem then
        g.setColor(ERROR_COLOR)
        g.setFont(hud.font())
        g.printf(problem, width / 8, height / 4, width * 3 / 4, "center")
    end
    if state.help then
        hud.help(help)
    end
    hud.caption(caption, width - hud.margin, hud.margin, "right")
end

local function stepSetting(name)
    local settings, choices = state.settings, modelSettings.choices[name]
    local following = not settings[name] ---@type boolean|string
    for index, choice in ipairs(choices or {}) do
        following = choice == settings[name] and choices[index % #choices + 1] or following
    end
    settings[name] = following
    -- The classic look overrides these, so a key for one leaves it.
    if name == "shading" or name == "visibility" or name == "edges" then
        settings.classic = false
    end
end

local ZOOM_KEYS = { ["+"] = 1, ["="] = 1, ["kp+"] = 1, ["-"] = -1, ["kp-"] = -1 }
local MODEL_KEYS = { right = 1, pagedown = 1, left = -1, pageup = -1 }

function callbacks.keypressed(key)
    for _, row in ipairs(SETTING_KEYS) do
        if row.key == key then
            stepSetting(row.setting)
        end
    end
    if MODEL_KEYS[key] then
        show(state.paths, (state.index - 1 + MODEL_KEYS[key]) % #state.paths + 1)
    elseif ZOOM_KEYS[key] then
        view:zoomAt(ZOOM_STEP ^ ZOOM_KEYS[key], g.getWidth() / 2, g.getHeight() / 2)
    elseif key == "r" then
        view:recenter()
    elseif key == "l" then
        view.lights:next()
        state.settings.lighting = view.lights.index
    elseif key == "space" then
        state.spinning = not state.spinning
    elseif key == "h" then
        state.help = not state.help
    elseif key == "escape" then
        engine.event.quit()
    end
    describe()
    changed()
end

function callbacks.mousepressed(_, _, button)
    heldButton, dragged = button, 0
end

function callbacks.mousemoved(_, _, dx, dy)
    if not heldButton then
        return
    elseif heldButton == 1 and not engine.keyboard.isDown("lshift", "rshift") then
        view:turn(dx, dy)
    else
        view:pan(dx, dy)
    end
    dragged = dragged + math.abs(dx) + math.abs(dy)
    changed()
end

function callbacks.mousereleased(x, y)
    if heldButton == 1 and dragged < CLICK_SLACK then
        local face = view:pick(x + 0.5, y + 0.5)
        picked = face and view.mesh:getFace(face)
        if picked then
            picked.face = face
        end
        describe()
    end
    heldButton = nil
end

function callbacks.wheelmoved(_, steps)
    view:zoomAt(ZOOM_STEP ^ steps, engine.mouse.getPosition())
    changed()
end

function callbacks.filedropped(path)
    attempt(function()
        show(modelFiles.playlist({ path }))
    end)
end

callbacks.directorydropped = callbacks.filedropped
callbacks.resize = changed

local window = {}

---Sets the engine's callbacks, and starts to load the first model.
---@param settings table
---@param given string[] Files and folders.
function window.open(settings, given)
    state = engine.keep("viewer", function()
        local paths, index = modelFiles.playlist(given)
        return { settings = settings, paths = paths, index = index, help = true }
    end)
    view = modelView.new(state.settings)
    for name, callback in pairs(callbacks) do
        engine[name] = callback
    end
    beginLoading()
end

return window
