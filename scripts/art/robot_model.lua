-- Models and animates the robot of the manual:
--     engine scripts/art/robot_model.lua --headless --out models
local character = require("art.character")

local SHELL, TRIM, DARK, GLOW = "e9edf2", "f08a3c", "39404f", "5fe0ff"
local TURN = 2 * math.pi

-- A tube with round ends, from y = -1 to 1, with enough rings to bend.
local TUBE = { 0, -1.08, 0.7, -1.05 }
for ring = -5, 5 do
    table.move({ 1, ring / 5 }, 1, 2, #TUBE + 1, TUBE)
end
table.move({ 0.7, 1.05, 0, 1.08 }, 1, 4, #TUBE + 1, TUBE)

local joints = {
    { name = "hips", at = { 0, 36, 0 } },
    { name = "spine", parent = "hips", at = { 0, 44, 0 } },
    { name = "chest", parent = "spine", at = { 0, 54, 0 } },
    { name = "head", parent = "chest", at = { 0, 63, 0 } },
    { name = "aerial", parent = "head", at = { 0, 83, 0 } },
}
local parts = {}

local function addPart(color, at, size, follows, profile)
    parts[#parts + 1] = { color = color, at = at, size = size, joints = follows, profile = profile }
end

addPart(SHELL, { 0, 49, 0 }, { 12, 15, 9.5 }, { "hips", "spine", "chest" })
addPart(TRIM, { 0, 37, 0 }, { 10.5, 6, 8.5 }, { "hips" })
addPart(GLOW, { 0, 53, 8 }, { 3.4, 3.4, 1.8 }, { "chest" })
addPart(SHELL, { 0, 73, 0 }, { 14, 11, 11.5 }, { "head" })
addPart(DARK, { 0, 73, 4.6 }, { 11, 6.8, 8 }, { "head" })
addPart(TRIM, { 0, 88, 0 }, 2.6, { "aerial" })

for _, side in ipairs({ { ".L", 1 }, { ".R", -1 } }) do
    local suffix, sign = side[1], side[2]
    local function addJoint(name, parent, x, y)
        joints[#joints + 1] = { name = name .. suffix, parent = parent, at = { x * sign, y, 0 } }
        return name .. suffix
    end
    local shoulder = addJoint("shoulder", "chest", 15, 57)
    local elbow = addJoint("elbow", shoulder, 15, 46)
    local hand = addJoint("hand", elbow, 15, 34)
    local thigh = addJoint("thigh", "hips", 6, 34)
    local knee = addJoint("knee", thigh, 6, 19)
    local foot = addJoint("foot", knee, 6, 5)
    addPart(GLOW, { 4.6 * sign, 73.5, 11.2 }, { 2, 2.8, 1.2 }, { "head" })
    addPart(TRIM, { 14 * sign, 57, 0 }, 5, { shoulder })
    addPart(DARK, { 15 * sign, 46, 0 }, { 2.6, 11, 2.6 }, { shoulder, elbow, "chest" }, TUBE)
    addPart(SHELL, { 15 * sign, 34, 0 }, 4.4, { hand })
    addPart(DARK, { 6 * sign, 19, 0 }, { 3.2, 14, 3.2 }, { "hips", thigh, knee, foot }, TUBE)
    addPart(TRIM, { 6 * sign, 3.6, 2.4 }, { 5, 3.8, 8 }, { foot })
end

local function idle(phase)
    local breath = math.sin(phase * TURN)
    return {
        hips = { move = { 0, breath * 0.4 - 0.4, 0 } },
        chest = { pitch = 2 * breath },
        head = { yaw = 14 * math.cos(phase * TURN) },
        ["shoulder.L"] = { roll = 10 + 2 * breath },
        ["shoulder.R"] = { roll = -10 - 2 * breath },
    }
end

local function walk(phase)
    local swing, bounce = math.sin(phase * TURN), math.cos(2 * phase * TURN)
    local pose = {
        hips = { yaw = -6 * swing, move = { 0, 1.4 * bounce - 1.6, 0 } },
        spine = { pitch = 4, yaw = 5 * swing },
        chest = { yaw = 6 * swing },
        head = { pitch = -3, yaw = -5 * swing },
        aerial = { pitch = 14 * bounce },
    }
    for suffix, sign in pairs({ [".L"] = 1, [".R"] = -1 }) do
        local lift = math.max(sign * math.cos(phase * TURN), 0)
        pose["thigh" .. suffix] = { pitch = -30 * sign * swing - 14 * lift }
        pose["knee" .. suffix] = { pitch = 6 + 52 * lift }
        pose["foot" .. suffix] = { pitch = 8 * sign * swing - 16 * lift }
        pose["shoulder" .. suffix] = { pitch = 34 * sign * swing, roll = 9 * sign }
        pose["elbow" .. suffix] = { pitch = -26 + 16 * sign * swing }
        pose["hand" .. suffix] = { pitch = 10 * sign * swing }
    end
    return pose
end

local function wave(phase)
    local raised = math.min(4 * math.sin(phase * math.pi) ^ 2, 1)
    return {
        chest = { roll = -5 * raised },
        head = { roll = -8 * raised },
        ["shoulder.L"] = { roll = 10 },
        ["shoulder.R"] = { roll = -10 - 95 * raised },
        ["elbow.R"] = { roll = (-42 + 24 * math.sin(3 * phase * TURN)) * raised },
    }
end

local file = character.build({
    name = "robot",
    metres = 0.02,
    joints = joints,
    parts = parts,
    clips = {
        { name = "Idle", seconds = 3, pose = idle },
        { name = "Walk", seconds = 1, pose = walk },
        { name = "Wave", seconds = 2, pose = wave },
    },
})
assert(engine.filesystem.write(engine.filesystem.getOutput() .. "/robot.glb", file:toGlb()))
engine.event.quit()
