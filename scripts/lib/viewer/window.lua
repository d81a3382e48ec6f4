-- The viewer in a window. At rest the model is drawn once, anti-aliased, and that picture is shown
-- until something changes. While it moves it is anti-aliased only if that costs little.
local framing = require("lib.viewer.framing")
local hud = require("lib.hud")
local modelFiles = require("lib.viewer.files")
local modelSettings = require("lib.viewer.settings")
local modelView = require("lib.viewer.view")

local g = engine.graphics

local REST_TIME = 0.15 -- seconds without change before the anti-aliased picture is drawn
local MOST_SMOOTHED_FACES, MOST_SMOOTHED_PIXELS = 50000, 1 << 21 -- while moving
local ZOOM_STEP, FOV_STEP, CLIP_STEP = 1.2, 5, 1 / 30
local CREASES = { 15, 30, 45, 60, 90, 180 }
local TIMELINE_WIDTH = 260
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

local state, view, loader, problem, still, picked, help, caption, bounds, clipTitle
local restTime, dragged, heldButton, isSmall = 0, 0, nil, false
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
    local settings = state.settings
    if view.model then
        local vertices, faces = view.model:getCounts()
        local x, y, z, right, top, front = table.unpack(bounds)
        lines[2] = ("%s vertices, %s faces"):format(grouped(vertices), grouped(faces))
        lines[3] = ("%.4g x %.4g x %.4g"):format(right - x, top - y, front - z)
        isSmall = math.max(vertices, faces) <= MOST_SMOOTHED_FACES
    end
    if picked then
        local listed = table.concat(picked, " ", 1, math.min(#picked, MOST_LISTED_CORNERS))
        local more = #picked > MOST_LISTED_CORNERS and " ..." or ""
        lines[4] = ("face %d: vertices %s%s"):format(picked.face, listed, more)
    end
    caption = table.concat(lines, "\n")
    help = {
        { "Drag", "turn (click: pick)" },
        { "Right drag", "pan" },
        { "Wheel, + -", "zoom; R resets" },
        { "Left, Right", "another model" },
    }
    local clips = view.model and view.model:getAnimationCount() or 0
    clipTitle = clips > 0 and ("At rest (%d clips)"):format(clips) or nil
    if clips > 0 then
        help[#help + 1] = { "Up, Down", "another clip" }
        help[#help + 1] = { "P", state.paused and "play" or "pause" }
        help[#help + 1] = { ", .", "step back and on" }
    end
    if clips > 0 and settings.clip then
        local name = view.model:getAnimationName(settings.clip) or "Clip"
        clipTitle = ("%s (%d of %d)"):format(name, settings.clip, clips)
    end
    for _, row in ipairs(SETTING_KEYS) do
        local value = settings[row.setting]
        value = value == true and "on" or value or "off"
        help[#help + 1] = { row.key:upper(), (row.label or row.setting) .. ": " .. value }
    end
    help[#help + 1] = { "K", "crease: " .. (settings.crease or "auto") }
    help[#help + 1] = { "[ ]", ("field of view: %g"):format(settings.fov) }
    help[#help + 1] = { "G", "background: " .. (settings.background or "auto") }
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
local function attempt(action, ...)
    local good, result = pcall(action, ...)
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
    view:setModel(nil)
    loader = attempt(engine.model.newLoader, state.paths[state.index], { prepare = false })
    engine.window.setTitle(describe())
    changed()
end

-- A model plays its first clip, unless another was asked for.
local function present(model)
    local settings = state.settings
    local clip = settings.clip or not state.resting and model:getAnimationCount() > 0 and 1 or nil
    for number = 1, type(clip) == "string" and model:getAnimationCount() or 0 do
        clip = model:getAnimationName(number) == clip and number or clip
    end
    settings.clip, loader = clip, nil
    framing.hide(model, settings.hide or "")
    bounds = { model:getBounds(true) }
    view:setModel(model, state.paths[state.index])
    return true
end

local function show(paths, index)
    local settings = state.settings
    state.paths, state.index, state.resting = paths, index, false
    settings.clip, settings.hide, settings.time = nil, nil, 0
    view:recenter()
    beginLoading()
end

function callbacks.update(dt)
    local model = loader and attempt(loader.step, loader)
    if model then
        if not attempt(present, model) then
            view:setModel(nil)
        end
        describe()
    end
    local playing = view.duration > 0 and not state.paused
    if playing then
        state.settings.time = (state.settings.time + dt) % view.duration
    end
    local spinning = state.spinning and not heldButton
    if spinning then
        state.settings.yaw = (state.settings.yaw - SPIN_RATE * dt) % 360
    end
    restTime, view.time = restTime + dt, view.time + dt
    -- Any formula but the first may move with time.
    if model or playing or spinning or view.lights.index > 1 then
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

local function drawTimeline(width, height)
    local left, top = width - hud.margin - TIMELINE_WIDTH, height - hud.margin - 44
    local length, time = TIMELINE_WIDTH - 2 * hud.padding, state.settings.time
    hud.panel(left, top, TIMELINE_WIDTH, 44)
    hud.label(clipTitle, left + hud.padding, top + 6)
    g.setColor(1, 1, 1, 0.2)
    g.rectangle("fill", left + hud.padding, top + 30, length, 5)
    if view.duration > 0 then
        hud.label(("%.2f s"):format(time), width - hud.margin, top - 22, "right")
        g.setColor(hud.keyColor)
        local played = length * math.min(time / view.duration, 1)
        g.rectangle("fill", left + hud.padding, top + 30, played, 5)
    end
end

function callbacks.draw()
    local width, height = g.getDimensions()
    local isCheap = isSmall and width * height <= MOST_SMOOTHED_PIXELS
    still = still or (isCheap or restTime >= REST_TIME) and view:newStill() or nil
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
        view:outline(view.model:getCorners(picked.face))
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
    if clipTitle and state.help then
        drawTimeline(width, height)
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

local function stepCrease()
    local settings, following = state.settings, CREASES[1]
    for index = #CREASES, 1, -1 do
        following = CREASES[index] > (settings.crease or 0) and CREASES[index] or following
    end
    settings.crease, settings.shading, settings.classic = following, "smooth", false
end

local function stepBackground()
    local settings, backgrounds, at = state.settings, modelSettings.backgrounds, 1
    for index, background in ipairs(backgrounds) do
        at = background.name == settings.background and index or at
    end
    settings.background, settings.transparent = backgrounds[at % #backgrounds + 1].name, false
end

-- Between the last clip and the first comes the pose at rest.
local function stepClip(step)
    local number = ((state.settings.clip or 0) + step) % (view.model:getAnimationCount() + 1)
    state.settings.time, state.resting = 0, number == 0
    view:setClip(number > 0 and number or nil)
end

local CLIP_KEYS, TIME_KEYS = { down = 1, up = -1 }, { ["."] = 1, [","] = -1 }
local FOV_KEYS = { ["]"] = 1, ["["] = -1 }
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
    elseif CLIP_KEYS[key] and clipTitle then
        stepClip(CLIP_KEYS[key])
    elseif TIME_KEYS[key] and view.duration > 0 then
        state.paused = true
        state.settings.time = (state.settings.time + TIME_KEYS[key] * CLIP_STEP) % view.duration
    elseif FOV_KEYS[key] then
        local fov = state.settings.fov + FOV_KEYS[key] * FOV_STEP
        state.settings.fov = modelSettings.clamp("fov", fov)
    elseif key == "p" then
        state.paused = not state.paused
    elseif key == "k" then
        stepCrease()
    elseif key == "g" then
        stepBackground()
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
        picked = face and { face = face }
        for index, corner in ipairs(face and view.model:getCorners(face) or {}) do
            picked[index] = corner.vertex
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
        return { settings = settings, paths = paths, index = index, help = true,
            paused = settings.time > 0 }
    end)
    view = modelView.new(state.settings)
    for name, callback in pairs(callbacks) do
        engine[name] = callback
    end
    beginLoading()
end

return window
