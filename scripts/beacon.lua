-- Beacon: light the keep's three fires, then the one on its tower. The clockwork guards object.
-- The rules are in beacon/rules.lua, and what is seen and heard is in beacon/show.lua.
local input = require("lib.input")
local menus = require("lib.menu")
local rules = require("beacon.rules")
local show = require("beacon.show")
local store = require("lib.store")

local MAP, SAVE = "maps/beacon/keep.map", "beacon"
local ENDING_SECONDS = 5 -- to watch the beacon burn
local MENU_VEIL, MENU_DIM = { 0.04, 0.02, 0.1, 0.55 }, { 0.9, 0.86, 0.82 }

local controls = input.new(input.walking, {
    { "fire", "mouse:1", "lctrl", "pad:triggerright+" },
    { "jump", "space", "pad:a" },
})
local world, game, menu, options, best, ending
local tapped = false -- a click that is over within one frame fires too

local function begin()
    game, ending = rules.new(world), nil
    controls:steer(game.controller)
    show.reset()
end

local function play()
    if game.time > 0 then begin() end
    menu:close()
    engine.mouse.setRelativeMode(true)
end

local function newPage(title, text, first)
    return {
        title = title, text = text, stays = true,
        first, { "Options", page = options.page }, { "Quit", action = engine.event.quit },
    }
end

-- The time is saved at once, in case the player does not wait for the ending.
local function recordWin()
    local text = ("Your time: %s\n"):format(show.clock(game.time))
    if best and best <= game.time then
        text = text .. "Your best: " .. show.clock(best)
    else
        best = game.time
        local saved, failure = store.save(SAVE, { best = best })
        text = text .. (saved and "That is your best yet." or "It was not saved: " .. failure)
    end
    return newPage("The beacon burns", text, { "Play again", action = play })
end

function engine.load(args)
    engine.window.setTitle("Beacon")
    world = engine.world.load(args[1] or MAP)
    local saved = store.load(SAVE)
    best = type(saved) == "table" and tonumber(saved.best) or nil
    begin()
    controls:listen(function(action)
        if action == "jump" then game.controller:jump() end
        tapped = tapped or action == "fire"
    end)
    menus.colors.veil, menus.colors.dim = MENU_VEIL, MENU_DIM
    menu = menus.new()
    options = require("lib.options").new(menu, { controls = controls })
    local pause = newPage("Paused", nil, { "Resume", action = function() menu:close() end })
    table.insert(pause, 2, { "Start again", action = play })
    pause.stays = false
    menu:setPausePage(pause)
    local goal = "Light the three fires, then the beacon.\nWASD walks, and a click shoots."
    menu:open(newPage("Beacon", goal .. (best and "\nYour best: " .. show.clock(best) or ""),
        { "Play", action = play }))
    show.playMusic()
end

function engine.mousemoved(_, _, dx, dy)
    game.controller:mousemoved(dx * options.sensitivity, dy * options.sensitivity)
end

function engine.update(dt)
    if menu:isOpen() and not game.sinceWon then return end
    rules.update(game, dt, tapped or controls:isDown("fire"))
    show.update(game, dt)
    tapped = false
    if not game.sinceWon then return end
    ending = ending or recordWin()
    if game.sinceWon > ENDING_SECONDS and not menu:isOpen() then menu:open(ending) end
end

function engine.draw()
    show.draw(game)
    menu:draw()
end
