-- What is seen and heard in Beacon. The rules call these functions, and ask nothing of them.
local baking = require("lib.baking")
local effects = require("lib.effects")
local hud = require("lib.hud")
local sparks = require("beacon.sparks")

local g, matrix = engine.graphics, engine.matrix

local FOLDER = "maps/beacon/"
local MOST_SCORCHES, SCORCH_SIZE, MESSAGE_SECONDS = 40, 9, 4
local MUSIC_VOLUME, SOUND_NEAR, SOUND_FAR = 0.55, 250, 2000
local BLOOM = { threshold = 0.75, strength = 1.1 }
local GOLD, DIM = { 1, 0.8, 0.4 }, { 1, 1, 1, 0.25 }
local TITLE_CAMERA = { position = { -150, -400, 70 }, target = { 120, 0, 170 } }
local GUN_CAMERA = { position = { 0, 0, 0 }, target = { 0, 0, 1 }, up = { 0, 1, 0 }, fov = 1.2 }
local GUN_OPTIONS = { light = { 0.5, 1, -0.4 }, ambient = 0.4, cull = true }

local show = { hasBloom = true, modelOptions = { ambient = 0.35, cull = true } }

local gun, place = engine.model.load(FOLDER .. "gun.glb"), matrix.identity()
local square = engine.mesh.new({
    { -1, -1, 0, uv = { 0, 0 } }, { 1, -1, 0, uv = { 1, 0 } },
    { 1, 1, 0, uv = { 1, 1 } }, { -1, 1, 0, uv = { 0, 1 } },
}, { { 1, 2, 3, 4 } })
local SCORCH = { texture = g.newImage(FOLDER .. "textures/scorch.png"), decal = true, ambient = 1 }
local SHADOW = { texture = sparks.glow, decal = true, ambient = 1 }
local sounds, systems, scorches = {}, {}, {}
local time, stride, sway, message = 0, 0, 0, ""
local beacon ---@type entities.Entity
local last = {} -- when each thing happened

local function since(name) return time - (last[name] or -math.huge) end

function show.reset()
    systems, scorches, last = { sparks.hot, sparks.trail, sparks.blast, sparks.fireworks }, {}, {}
end

function show.playMusic()
    local music = engine.audio.newSource(FOLDER .. "music.wav", "stream")
    music:setLooping(true)
    music:setVolume(MUSIC_VOLUME)
    music:play()
end

---@param name string
---@param at? {x: number, y: number, z: number}
function show.play(name, at)
    sounds[name] = sounds[name] or engine.audio.newSource(FOLDER .. name .. ".wav", "static")
    local sound = sounds[name]:clone()
    if at then
        sound:setPosition(at.x, at.y, at.z)
        sound:setAttenuationDistances(SOUND_NEAR, SOUND_FAR)
    end
    sound:play()
end

---@param seconds number
---@return string
function show.clock(seconds)
    local tenths = math.floor(seconds * 10)
    return ("%.0f:%04.1f"):format(tenths // 600, tenths % 600 / 10)
end

---@param text string
function show.say(text) message, last.message = text, time end

function show.wound()
    last.wound = time
    show.play("hurt")
end

function show.revive()
    last.revival = time
    show.say("You wake, and the clock has not waited")
end

---@param x number
---@param y number
---@param z number
---@param count integer
function show.burst(x, y, z, count)
    sparks.emit(sparks.hot, x, y, z, count)
    sparks.emit(sparks.blast, x, y, z, count // 6)
end

---@param guard objects.Object
function show.arrive(guard)
    show.burst(guard.x, guard.y, guard.z + 20, 50)
    show.play("wake", guard)
end

---@param guard objects.Object
function show.hit(guard)
    last.hit = time
    if guard.health <= 0 then show.burst(guard.x, guard.y, guard.z + guard.height / 2, 110) end
    show.play(guard.health > 0 and "clang" or "wreck", guard)
end

---@param fire entities.Entity
function show.kindle(fire)
    table.insert(systems, sparks.newFlame(fire, fire.isBeacon and 2.4 or 1))
    show.burst(fire.x, fire.y, fire.z + 10, 80)
    show.play(fire.isBeacon and "win" or "kindle")
    show.say(("The fire of the %s is lit"):format(fire.keys.target))
    if fire.isBeacon then beacon = fire end
end

---A shot from the gun to a point.
---@param player controller.Controller
---@param x number
---@param y number
---@param z number
function show.shoot(player, x, y, z)
    local body = player.body
    local dx, dy = body.x + 7 * math.sin(body.yaw) - x, body.y - 7 * math.cos(body.yaw) - y
    local dz = body.z + player.eyeHeight - 6 - z
    for step = 10, 80 do
        local t = 1 - (step / 80) ^ 1.6
        sparks.emit(sparks.trail, x + dx * t, y + dy * t, z + dz * t, 1)
    end
    sparks.emit(sparks.hot, x, y, z, 16)
    last.shot = time
    show.play("shot")
end

---Marks a wall at a point, given its normal.
---@param x number
---@param y number
---@param z number
---@param nx number
---@param ny number
---@param nz number
function show.scorch(x, y, z, nx, ny, nz)
    local up = math.abs(nz) > 0.9 and { 1, 0, 0 } or { 0, 0, 1 }
    local facing = matrix.lookAt({ x, y, z }, { x - nx, y - ny, z - nz }, up)
    table.insert(scorches, facing * matrix.scaling(SCORCH_SIZE):rotate(time * 9, 0, 0, 1))
    if #scorches > MOST_SCORCHES then table.remove(scorches, 1) end
end

local function drawGlow(x, y, z, size, red, green, blue)
    g.push("all")
    g.setBlendMode("add")
    g.setColor(red, green, blue)
    g.billboard(sparks.glow, x, y, z, size / 32, size / 32, 16, 16)
    g.setColor(1, 1, 1)
    g.billboard(sparks.glow, x, y, z, size / 80, size / 80, 16, 16)
    g.pop()
end

---@param bolt objects.Object
function show.drawBolt(bolt) drawGlow(bolt.x, bolt.y, bolt.z, 40, 1, 0.3, 0.1) end

---@param ember objects.Object
function show.drawEmber(ember)
    drawGlow(ember.x, ember.y, ember.z + 22 + 4 * math.sin(3 * time), 34, 0.3, 1, 0.35)
end

---@param game objects.Scene
---@param dt number
function show.update(game, dt)
    local forward, left = game.controller:readInput()
    local isWalking = game.controller.onGround and (forward ~= 0 or left ~= 0)
    time, stride = time + dt, stride + 7 * dt
    sway = sway + ((isWalking and 1 or 0) - sway) * math.min(8 * dt, 1)
    game.player.roll = 0.06 * math.exp(-8 * since("wound"))
    for _, object in ipairs(game.objects) do
        if object.type == "bolt" then sparks.emit(sparks.trail, object.x, object.y, object.z, 2) end
    end
    if game.sinceWon and since("firework") > 0.45 then
        local x, y = beacon.x + math.random(-450, 450), beacon.y + math.random(-450, 450)
        sparks.emit(sparks.fireworks, x, y, beacon.z + math.random(230, 340), 220)
        last.firework = time
    end
    for _, system in ipairs(systems) do
        system:update(dt)
    end
end

local function drawGun(player, world)
    local x, y = -8.5 + 0.5 * sway * math.sin(stride), -7.5 + 0.3 * sway * math.cos(2 * stride)
    g.clearDepth()
    -- The gun keeps its size on a wide screen, and stays in view on a tall one.
    GUN_CAMERA.fov = 2 * math.atan(0.4 * math.max(g.getWidth() / g.getHeight(), 1.3))
    g.setCamera(GUN_CAMERA)
    gun:animate("Fire", math.min(since("shot"), 1), 1, true)
    place:setScaling(32):rotate(0.06, 0, 1, 0):translate(x, y, 32)
    baking.drawLit(world, player.x, player.y, player.z + 8, gun.draw, gun, place, GUN_OPTIONS)
    if since("shot") < 0.06 then drawGlow(x + 1, y + 2, 51, 20, 1, 0.6, 0.2) end
end

local function wash(red, green, blue, alpha)
    if alpha <= 0 then return end
    g.setColor(red, green, blue, alpha)
    g.rectangle("fill", 0, 0, g.getDimensions())
end

local function drawHud(game)
    local width, height = g.getDimensions()
    local unit = math.max(height / 36, 8)
    wash(0.9, 0.1, 0.05, 0.35 - since("wound"))
    wash(0, 0, 0, math.min(1.3 - since("revival"), 1))
    g.setColor(1, since("hit") < 0.12 and 0.3 or 1, since("hit") < 0.12 and 0.2 or 1, 0.85)
    g.circle("fill", width / 2, height / 2, unit / 7)
    hud.panel(unit, height - 3 * unit, 15.5 * unit, 2 * unit)
    local health = game.player.health / game.fullHealth
    g.setColor(1 - 0.6 * health, 0.25 + 0.65 * health, 0.35)
    g.rectangle("fill", 1.6 * unit, height - 2.35 * unit, 9 * unit * health, 0.7 * unit)
    local x = 12 * unit
    for _, fire in ipairs(game.level.list) do
        if fire.classname == "func_brazier" and not fire.isBeacon then
            g.setColor(fire.isLit and GOLD or DIM)
            g.circle("fill", x, height - 2 * unit, 0.55 * unit)
            x = x + 1.6 * unit
        end
    end
    hud.label(show.clock(game.time), unit, unit, "left", 1.3 * unit)
    if since("message") < MESSAGE_SECONDS then
        local half = hud.font(1.3 * unit):getWidth(message) / 2 + unit
        hud.panel(width / 2 - half, height / 5 - 0.4 * unit, 2 * half, 2.4 * unit)
        hud.label(message, width / 2, height / 5, "center", 1.3 * unit, GOLD)
    end
    g.setColor(1, 1, 1)
end

-- The ending circles the beacon.
local function circleTower(game)
    local x, y, z = beacon.x, beacon.y, beacon.z
    local angle = 1.2 + 0.12 * game.sinceWon
    local away = 400 - 220 * math.exp(-0.5 * game.sinceWon)
    g.setCamera({
        position = { x + away * math.cos(angle), y + away * math.sin(angle), z + 20 },
        target = { x, y, z + away / 4 },
    })
end

local function drawMarks(game)
    for _, scorch in ipairs(scorches) do
        square:draw(scorch, SCORCH)
    end
    g.setColor(0, 0, 0, 0.9)
    for _, guard in ipairs(game.objects) do
        if guard.health and guard.onGround and guard ~= game.player then
            square:draw(place:setScaling(34):translate(guard.x, guard.y, guard.z), SHADOW)
        end
    end
    g.setColor(1, 1, 1)
end

-- A fire that waits to be lit pulses, so that it is noticed.
local function drawCoals(game)
    for _, fire in ipairs(game.level.list) do
        if fire.classname == "func_brazier" and not fire.isLit then
            drawGlow(fire.x, fire.y, fire.z + 10, 34 + 8 * math.sin(4 * time), 1, 0.55, 0.15)
        end
    end
end

---@param game objects.Scene
function show.draw(game)
    game.controller:setCamera()
    if game.time == 0 then g.setCamera(TITLE_CAMERA) end
    if game.sinceWon then circleTower(game) end
    game:draw()
    drawMarks(game)
    drawCoals(game)
    g.setBlendMode("add")
    for _, system in ipairs(systems) do
        system:draw()
    end
    g.setBlendMode("alpha")
    local isPlaying = game.time > 0 and not game.sinceWon
    if isPlaying then drawGun(game.player, game.world) end
    if show.hasBloom then effects.bloom(BLOOM) end
    if isPlaying then drawHud(game) end
end

return show
