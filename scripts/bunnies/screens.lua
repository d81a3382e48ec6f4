-- What Bunnies draws over the scene. Sizes are for a screen 720 pixels high, and scale with it.
local game = require("bunnies.game")
local hud = require("lib.hud")
local objects = require("lib.objects")

local g, state = engine.graphics, game.state

local screens = {}

local GOLD, ALARM = { 1, 0.84, 0.36 }, { 1, 0.42, 0.36 }
local HURRY_SECONDS, NAME_SECONDS = 10, 2.5
local RADAR_RADIUS, RADAR_REACH, RADAR_DOTS = 58, 640, 48
local FRONT_VIEW = 7

local wand = engine.sprite.newTileset("models/bunnies_wand.png")
local bunny = engine.sprite.newTileset("models/bunny.png")
local hat = engine.sprite.newTileset("models/bunnies_hat.png")

local unit, width, height, cardX = 1, 0, 0, 0

local function label(text, x, y, align, size, color)
    hud.label(text, x, y, align, math.max(6, size * unit), color)
end

-- Formats a number only when it changes, so that a steady frame makes no strings.
local function newFormatter(format)
    local shown, text
    return function(number)
        if number ~= shown then shown, text = number, format:format(number) end
        return text
    end
end

local leftText, timeText, scoreText = newFormatter("%d"), newFormatter("%d"), newFormatter("%d")
local scoreLine, bestLine = newFormatter("Score %d"), newFormatter("High score %d")
local bonusLine = newFormatter("Time bonus %d")

local function drawCounter(slot, title, text, color)
    local x = (72 + 124 * slot) * unit
    hud.panel(x - 58 * unit, 14 * unit, 116 * unit, 66 * unit)
    label(title, x, 19 * unit, "center", 14, GOLD)
    label(text, x, 36 * unit, "center", 32, color)
end

-- Ahead is up. Quarry that is out of reach shows on the rim.
local function drawRadar()
    local player, radius, dot = state.player, RADAR_RADIUS * unit, 3.5 * unit
    local x, y, dots = width - radius - 14 * unit, radius + 14 * unit, 0
    g.setColor(hud.panelColor)
    g.circle("fill", x, y, radius)
    g.setColor(GOLD)
    g.polygon("fill", x, y - 2 * dot, x - 1.3 * dot, y + dot, x + 1.3 * dot, y + dot)
    g.setColor(1, 1, 1)
    for _, object in ipairs(state.objects) do
        if objects.kinds[object.type].quarry then
            local dx, dy = object.x - player.x, object.y - player.y
            local angle = math.atan(dy, dx) - player.yaw
            local reach = math.min(math.sqrt(dx * dx + dy * dy) / RADAR_REACH, 0.88) * radius
            g.circle("fill", x - math.sin(angle) * reach, y - math.cos(angle) * reach, dot)
            dots = dots + 1
            if dots == RADAR_DOTS then return end
        end
    end
end

local function drawWand()
    local sway, flick = state.player.stride / 40, state.player.reload ^ 2 * 4
    local x = width / 2 + (250 + 9 * math.sin(sway)) * unit
    local y = height + (42 + 8 * math.abs(math.cos(sway)) + 30 * flick) * unit
    wand:drawTile(1, x, y, -0.7 * flick, 1.45 * unit)
end

local function drawPlay()
    local seconds, level = math.ceil(state.timeLeft), game.levels[state.level]
    drawWand()
    g.circle("line", width / 2, height / 2, 5 * unit)
    drawCounter(0, "BUNNIES", leftText(state.left))
    drawCounter(1, "TIME", timeText(seconds), seconds <= HURRY_SECONDS and ALARM or nil)
    drawCounter(2, "SCORE", scoreText(state.score))
    drawRadar()
    if state.clock - state.startedAt < NAME_SECONDS then
        local name = game.scene.world:getData().name or level.map
        label(name, width / 2, 130 * unit, "center", 44, GOLD)
    end
end

-- A bunny hops out of the hat, and shows each of its sides in turn.
local function drawMascot(y)
    local hop = state.clock * 1.4
    local lift, view = 4 * (hop % 1) * (1 - hop % 1), (math.floor(hop) + FRONT_VIEW - 1) % 8 + 1
    hat:drawTile(1, cardX, y, 0, unit)
    local tile = lift > 0.5 and view + 8 or view
    bunny:drawTile(tile, cardX, y - (92 + 36 * lift) * unit, 0, 1.2 * unit)
end

local function drawCard(title, first, second, prompt)
    local x, top = cardX, height / 2 - 290 * unit
    hud.panel(x - 270 * unit, top, 540 * unit, 560 * unit)
    label(title, x, top + 16 * unit, "center", 64, GOLD)
    drawMascot(top + 380 * unit)
    label(first, x, top + 400 * unit, "center", 22)
    label(second, x, top + 434 * unit, "center", 22)
    label(prompt, x, top + (500 + 3 * math.sin(4 * state.clock)) * unit, "center", 26, GOLD)
end

local ENDINGS = { won = "You win!", lost = "Time is up" }

---Draws whatever suits the game's mode.
---@param taken number How much of the screen's left the help takes. Cards keep clear of it.
function screens.draw(taken)
    width, height = g.getDimensions()
    unit = math.min(height / 720, width / 720)
    if state.mode ~= "playing" then
        taken = math.min(taken, width * 0.6)
        unit = math.min(unit, (width - taken) / 560)
        cardX = math.max(width / 2, taken + 280 * unit)
    end
    g.setColor(1, 1, 1)
    local mode, best = state.mode, bestLine(state.best)
    if mode == "playing" then
        drawPlay()
    elseif mode == "title" then
        drawCard("Bunnies", "They got out! Zap them back in.", best, "Press Space to play")
    elseif mode == "paused" then
        drawCard("Paused", scoreLine(state.score), best, "Press Space to go on")
    elseif mode == "cleared" then
        drawCard("All back in!", bonusLine(state.bonus), scoreLine(state.score), "Press Space")
    else
        best = state.record and "A new high score!" or best
        drawCard(ENDINGS[mode], scoreLine(state.score), best, "Press Space")
    end
end

return screens
