-- Lights: a temple at night, lit by one formula. The camera follows a path.
-- The formula is in lights/night.lua: change it, save, and watch.
local camera = require("lib.camera")
local controller = require("lib.controller")
local hud = require("lib.hud")
local lighting = require("lib.lighting")
local night = require("lights.night")
local temple = require("lights.temple")
local g = engine.graphics

local CENTER = { 0, 0, 85 }
local WALK_FILE = "walk.lua" -- in the save folder
local ORBIT_RADIUS, ORBIT_SPEED = 400, 0.2 -- the speed is in radians a second
local FOLLOW = { distance = 70, height = 25, lag = 0.5 }
local LIGHT_REACH = 1000
local TOUR = camera.path({
    { -460, -40, 62, target = CENTER },
    { -250, 0, 70, target = CENTER },
    { -70, -130, 60, target = CENTER },
    { 0, -280, 75 },
    { 250, -340, 95 },
    { 440, -60, 160, target = CENTER },
    { 300, 330, 120, target = CENTER },
    { -60, 440, 50, target = CENTER },
    { -380, 250, 45, target = CENTER },
    loop = true,
    speed = 70,
})
local NEXT_VIEW = { tour = "orbit", orbit = "follow", follow = "walk" } -- and then the tour again
local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Drag", "look" },
    { "C", "camera" },
    { "R", "record a walk, or stop" },
    { "P", "play the walk" },
    { "Space", "shake" },
    { "L", "lighting" },
    { "H", "hide help" },
}

local state = engine.keep("lights", function()
    return { time = 0, started = 0, view = "tour", light = 1, help = true, body = {} }
end)
local world = temple.build()
local player = controller.new(world, { body = state.body })
local lights = lighting.cycle({
    reach = LIGHT_REACH,
    formulas = { { name = "night", formula = night.formula } },
    index = state.light,
})
local follower, shake = camera.follow(FOLLOW), camera.shake()
local recorder, savedWalk

-- Each gives a pose.
local views = {}

function views.tour()
    return TOUR:at(state.time)
end

function views.orbit()
    local elevation = 0.1 + 0.15 * math.sin(state.time * 0.3)
    return camera.orbit(CENTER, ORBIT_RADIUS, state.time * ORBIT_SPEED, elevation)
end

function views.follow(dt)
    local x, y, z = table.unpack(night.lanterns[1].position)
    return follower:update(dt, x, y, z, math.atan(y, x) + 0.65 * math.pi)
end

function views.walk(dt)
    player:update(dt)
    local body = state.body
    local x, y, z = body.x, body.y, body.z + player.eyeHeight
    if recorder then
        recorder:update(dt, x, y, z, body.yaw, body.pitch)
    end
    return x, y, z, body.yaw, body.pitch
end

function views.playback()
    savedWalk = savedWalk or camera.load(WALK_FILE)
    return savedWalk:at((state.time - state.started) % savedWalk.duration)
end

function engine.update(dt)
    state.time = state.time + dt
    night.update(state.time)
    shake:update(dt)
    local forward, left, turn = player:readInput()
    if forward ~= 0 or left ~= 0 or turn ~= 0 then
        state.view = "walk"
    end
    camera.set(shake:offset(views[state.view](dt)))
end

function engine.draw()
    lights:apply(state.time)
    world:draw()
    if state.help then
        hud.help(HELP)
        hud.label(lights.name, hud.margin, hud.margin, "left", 22)
        hud.label(state.view, hud.margin, hud.margin + 28)
    end
    if recorder then
        hud.label("recording", g.getWidth() - hud.margin, hud.margin, "right", 22, hud.keyColor)
    end
end

function engine.mousemoved(_, _, dx, dy)
    player:mousemoved(dx, dy)
end

local function stopRecording()
    if recorder then
        recorder:getPath():save(WALK_FILE)
        recorder, savedWalk = nil, nil
    end
end

function engine.keypressed(key)
    if key == "l" then
        lights:next()
        state.light = lights.index
    elseif key == "c" then
        stopRecording()
        state.view = NEXT_VIEW[state.view] or "tour"
    elseif key == "r" and recorder then
        stopRecording()
    elseif key == "r" then
        recorder, state.view = camera.recorder(), "walk"
        views.walk(0)
    elseif key == "p" then
        stopRecording()
        if engine.filesystem.getInfo(WALK_FILE) then
            state.view, state.started = "playback", state.time
        end
    elseif key == "space" then
        shake:add()
    elseif key == "h" then
        state.help = not state.help
    elseif key == "escape" then
        engine.event.quit()
    end
end
