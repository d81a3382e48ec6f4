-- Models and animates the clockwork guards of Beacon, and the player's gun:
--     engine scripts/art/beacon_models.lua --headless --out maps/beacon
local character = require("art.character")

local BRASS, COPPER, IRON, WOOD = "f0c060", "58c0a8", "586074", "9c5830"
local CLOTH, IVORY, EYE, FLAME = "c03444", "f0e8d8", "ff4018", "ffc860"
local ROD, CONE = { 0, -1, 1, -1, 1, 1, 0, 1 }, { 0, -1, 1, -0.9, 0, 1 }
local RING = { 0, -1, 0.9, -1, 1, -0.6, 1, 0.6, 0.9, 1, 0, 1 }
local TURN, sin, cos = 2 * math.pi, math.sin, math.cos

local joints, parts

local function joint(name, parent, at)
    table.insert(joints, { name = name, parent = parent, at = at })
    return name
end

local function part(follows, color, at, size, more)
    more = more or {}
    more.joints, more.color, more.at, more.size = { follows }, color, at, size
    more.glows = color == EYE or color == FLAME
    table.insert(parts, more)
end

-- `build` adds the joints and parts, and gives the clips.
local function save(name, build)
    joints, parts = {}, {}
    local design = { name = name, metres = 1 / 32, clips = build(), joints = joints, parts = parts }
    local path = engine.filesystem.getOutput() .. "/" .. name .. ".glb"
    assert(engine.filesystem.write(path, character.build(design):toGlb()))
end

save("beetle", function()
    joint("body", nil, { 0, 16, 0 })
    joint("head", "body", { 0, 16, 12 })
    joint("key", "body", { 0, 28, -4 })
    part("body", IRON, { 0, 14, -2 }, { 11, 7, 16 })
    part("head", IRON, { 0, 17, 15 }, { 8.5, 7, 7 })
    part("head", BRASS, { 0, 26, 19 }, { 2.2, 6, 2.2 }, { profile = CONE, pitch = 25 })
    part("key", BRASS, { 0, 29, -4 }, { 1, 5, 1 }, { profile = ROD })
    for side = -1, 1, 2 do
        part("body", COPPER, { 4.5 * side, 19, -3 }, { 10, 9, 16 })
        part("key", BRASS, { 3.6 * side, 35, -4 }, { 3.4, 0.8, 3 }, { profile = ROD, pitch = 90 })
        part("head", EYE, { 4.2 * side, 19, 20 }, 2.6)
        local jaw = joint("jaw" .. side, "head", { 5 * side, 13, 19 })
        part(jaw, IVORY, { 5 * side, 12, 25 }, { 2, 6, 2 }, { profile = CONE, pitch = 95 })
        for leg = -1, 1 do
            local z = 9 * leg - 1
            local hip = joint(side .. "leg" .. leg, "body", { 9 * side, 14, z })
            part(hip, IRON, { 15 * side, 16, z }, { 1.5, 6, 1.5 },
                { profile = ROD, roll = 65 * side })
            part(hip, BRASS, { 22.5 * side, 10, z }, { 2.4, 10.5, 2.4 },
                { profile = CONE, roll = 166 * side })
        end
    end
    local function pose(phase, stride, rear)
        local turns = {
            body = { pitch = -28 * rear, move = { 0, stride * sin(2 * phase * TURN), 9 * rear } },
            head = { yaw = 10 * sin(phase * TURN), pitch = 20 * rear },
            key = { yaw = 360 * phase },
        }
        for side = -1, 1, 2 do
            turns["jaw" .. side] = { yaw = side * (12 * sin(2 * phase * TURN) + 45 * rear - 12) }
            for leg = -1, 1 do
                local angle = (phase + leg / 2 + side / 4) * TURN
                turns[side .. "leg" .. leg] = {
                    yaw = side * (22 * stride * sin(angle) - 25 * leg),
                    roll = side * 18 * stride * math.max(-cos(angle), 0),
                }
            end
        end
        return turns
    end
    return {
        { name = "Idle", seconds = 2, pose = function(phase) return pose(phase, 0, 0) end },
        { name = "Walk", seconds = 0.4, pose = function(phase) return pose(phase, 1, 0) end },
        { name = "Attack", seconds = 0.6, pose = function(phase)
            return pose(phase, 0, sin(phase * math.pi))
        end },
    }
end)

save("warden", function()
    joint("hips", nil, { 0, 30, 0 })
    joint("chest", "hips", { 0, 38, 0 })
    joint("head", "chest", { 0, 56, 0 })
    part("hips", CLOTH, { 0, 26, 0 }, { 13, 11, 10.5 },
        { profile = { 0, -0.8, 1, -1, 0.6, 1, 0, 1 } })
    part("hips", BRASS, { 0, 36, 0 }, { 9, 2, 7.5 }, { profile = RING })
    part("chest", COPPER, { 0, 47, 0 }, { 13, 11, 9.5 })
    part("chest", BRASS, { 0, 47, 8 }, { 5.5, 1.6, 5.5 }, { profile = RING, pitch = 90 })
    part("chest", FLAME, { 0, 47, 9 }, { 3.8, 3.8, 1.8 })
    part("head", BRASS, { 0, 63, 0 }, { 7, 7, 7 },
        { profile = { 0, -1, 1.1, -1, 1, 0.3, 0.6, 1, 0, 1.5 } })
    part("head", EYE, { 0, 63, 5.4 }, { 5.2, 1.5, 2.6 })
    part("head", CLOTH, { 0, 73, -3 }, { 1.6, 5, 8 })
    for side = -1, 1, 2 do
        local arm = joint("arm" .. side, "chest", { 15 * side, 52, 0 })
        local leg = joint("leg" .. side, "hips", { 6 * side, 28, 0 })
        part(arm, BRASS, { 15 * side, 53, 0 }, { 7, 5.5, 6.5 })
        part(arm, IRON, { 17 * side, 42, 0 }, { 2.4, 9, 2.4 }, { profile = ROD })
        part(arm, COPPER, { 17 * side, 33, 0 }, { 4.4, 6, 4.4 }, { profile = RING })
        part(arm, FLAME, { 17 * side, 26.5, 0 }, 3)
        part(leg, IRON, { 6 * side, 14, 0 }, { 3, 12, 3 }, { profile = ROD })
        part(leg, BRASS, { 6 * side, 3, 2 }, { 4.6, 3.6, 7.5 })
    end
    local function pose(phase, stride, aim)
        local swing = stride * sin(phase * TURN)
        local turns = {
            hips = { roll = 3 * swing, move = { 0, stride * cos(2 * phase * TURN) - stride, 0 } },
            chest = { yaw = 8 * swing, pitch = -8 * aim },
            head = { yaw = 25 * (1 - stride) * (1 - aim) * sin(phase * TURN) },
        }
        for side = -1, 1, 2 do
            turns["leg" .. side] = { pitch = 28 * side * swing }
            turns["arm" .. side] = { pitch = -24 * side * swing - 95 * aim, roll = 6 * side }
        end
        return turns
    end
    return {
        { name = "Idle", seconds = 4, pose = function(phase) return pose(phase, 0, 0) end },
        { name = "Walk", seconds = 0.9, pose = function(phase) return pose(phase, 1, 0) end },
        { name = "Attack", seconds = 1.2, pose = function(phase)
            return pose(phase, 0, sin(phase * math.pi))
        end },
    }
end)

save("gun", function()
    joint("grip", nil, { 0, -3, -6 })
    joint("drum", "grip", { 0, 0, 0 })
    local function tube(follows, color, z, radius, half, profile)
        part(follows, color, { 0, 0, z }, { radius, half, radius },
            { profile = profile or RING, pitch = 90 })
    end
    tube("grip", IRON, 8, 1, 6)
    tube("grip", BRASS, 14.5, 2.1, 2, { 0.5, -1, 0.6, 0, 1, 0.8, 1, 1, 0, 0.6 })
    tube("grip", COPPER, 6.5, 1.5, 0.5)
    tube("grip", COPPER, 9, 1.4, 0.5)
    tube("drum", FLAME, 0, 1.6, 3)
    tube("drum", BRASS, 3.2, 2.5, 0.7)
    tube("drum", BRASS, -3.2, 2.5, 0.7)
    for bar = 1, 6 do
        local at = { 1.9 * cos(bar * TURN / 6), 1.9 * sin(bar * TURN / 6), 0 }
        part("drum", IRON, at, { 0.45, 3, 0.45 }, { profile = ROD, pitch = 90 })
    end
    part("grip", COPPER, { 0, 0, -4.2 }, { 1.9, 1.9, 1.8 })
    part("grip", BRASS, { 0, 2.2, -5.2 }, { 0.5, 1.3, 0.7 }, { pitch = -35 })
    part("grip", WOOD, { 0, -3.4, -6.4 }, { 1.5, 4.2, 2 }, { pitch = 25 })
    part("grip", "6c4030", { -0.3, -4.4, -6.6 }, { 2.7, 2.7, 3.1 })
    part("grip", CLOTH, { -1.2, -6.6, -13 }, { 3, 5.5, 3 }, { profile = RING, pitch = 70 })
    local function fire(phase)
        local kick = math.min(phase * 7, 1) * (1 - phase) ^ 2
        return {
            grip = { pitch = -13 * kick, move = { 0, 0, -3 * kick } },
            drum = { roll = 60 * math.min(phase * 1.5, 1) },
        }
    end
    return { { name = "Fire", seconds = 0.28, pose = fire } }
end)

engine.event.quit()
