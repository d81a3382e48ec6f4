-- Bunnies: the magician's rabbits are loose. Zap them all back into the hat before time runs out.
-- The rules are in bunnies/game.lua, and each kind of object is a file in bunnies/kinds.
-- `engine scripts/bunnies.lua my.grid` plays a level of your own.
local formulas = require("bunnies.lights")
local game = require("bunnies.game")
local hud = require("lib.hud")
local lighting = require("lib.lighting")
local screens = require("bunnies.screens")

local KINDS = { "player", "bunny", "bullet", "puff", "carrot", "door", "scenery" }
local TITLE_TURN_SPEED = 0.12
local MESSAGE_SECONDS = 0.7 -- before a key can dismiss one, so that a late shot does not
local CUSTOM_LEVEL_SECONDS = 120
local FIRST_SHOT_SECONDS = 0.3 -- so that the key which starts a level fires nothing
local MUSIC, MUSIC_VOLUME = "maps/bunnies/music.wav", 0.4
local LIGHT_REACH = 500

local LIGHT_ROW = { "L", "" }
local HELP = {
    { "WASD, arrows", "walk and turn" },
    { "Mouse", "look" },
    { "Space, click", "zap" },
    LIGHT_ROW,
    { "P", "pause" },
    { "H", "hide help" },
    { "Esc", "quit" },
}

for _, name in ipairs(KINDS) do
    require("bunnies.kinds." .. name)
end

local state = game.state
local lights = lighting.cycle({ reach = LIGHT_REACH, formulas = formulas })
local wasPlaying

local function useLight(choice)
    lights:select(choice)
    state.light, LIGHT_ROW[2] = lights.index, "lighting: " .. lights.name
end

table.insert(game.onLevel, function(_, level) useLight(game.levels[level].light or 1) end)

function engine.load(args)
    if args[1] then game.levels = { { map = args[1], seconds = CUSTOM_LEVEL_SECONDS } } end
    engine.window.setTitle("Bunnies")
    game.open()
    useLight(state.light)
    local music = engine.audio.newSource(MUSIC, "stream")
    music:setLooping(true)
    music:setVolume(MUSIC_VOLUME)
    music:play()
end

function engine.update(dt)
    local playing = state.mode == "playing"
    -- Only on a change, so that the console can free the mouse.
    if playing ~= wasPlaying then engine.mouse.setRelativeMode(playing) end
    wasPlaying = playing
    if state.mode == "title" then game.controller:turn(TITLE_TURN_SPEED * dt, 0) end
    game.update(dt)
end

function engine.draw()
    game.controller:setCamera()
    lights:apply(state.clock)
    engine.graphics.setColor(1, 1, 1)
    game.scene:draw()
    screens.draw(state.help and hud.help(HELP) or 0)
end

local function act()
    if state.mode == "playing" then
        state.player.tapped = true
    elseif state.clock - (state.finishedAt or -math.huge) > MESSAGE_SECONDS then
        game.proceed()
        state.player.reload = FIRST_SHOT_SECONDS
    end
end

local function pause()
    if state.mode == "playing" then state.mode = "paused" end
end

local function togglePause()
    if state.mode == "paused" then act() else pause() end
end

function engine.keypressed(key)
    if key == "space" or key == "return" then act() end
    if key == "p" then togglePause() end
    if key == "h" then state.help = not state.help end
    if key == "escape" then engine.event.quit() end
    if key == "l" then useLight(lights.index + 1) end
end

function engine.gamepadpressed(_, button)
    if button == "start" and state.mode == "playing" then
        pause()
    elseif button == "start" or button == "a" or button == "rightshoulder" then
        act()
    end
end

function engine.mousepressed(_, _, button)
    if button == 1 then act() end
end

function engine.mousemoved(_, _, dx, dy)
    if state.mode == "playing" then game.controller:mousemoved(dx, dy) end
end

function engine.focus(focused)
    if not focused then pause() end
end
