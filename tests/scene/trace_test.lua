-- world:trace in every kind of world, and moves and queries in 3D levels.
local bodies = require("tests.support.bodies")
local lu = require("luaunit")
local between = require("tests.support.walls").between

local tests = {}
local RADIUS, HEIGHT, STEP = bodies.RADIUS, bodies.HEIGHT, bodies.STEP

local function near(actual, expected, margin)
    for i, value in pairs(expected) do
        if type(value) == "number" then
            lu.assertAlmostEquals(actual[i], value, margin or 1e-5, "result " .. i)
        else
            lu.assertEquals(actual[i], value)
        end
    end
end

local function square(x1, y1, x2, y2) return { x1, y1, x2, y1, x2, y2, x1, y2 } end

local function randomBoxes(count, side)
    local boxes = {}
    for i = 1, count do
        local x, y, z = math.random(-side, side), math.random(-side, side), math.random(0, 200)
        boxes[i] = { x, y, z, x + math.random(4, 120), y + math.random(4, 120),
            z + math.random(90) }
    end
    return boxes
end

-- How much of the way a point gets before it is in a box, by its three slabs. Below 0: it is in it.
local function enterBox(box, from, way, radius, height)
    local enter, leave = -math.huge, math.huge
    for axis = 1, 3 do
        local low = box[axis] - (axis == 3 and height or radius)
        local high = box[axis + 3] + (axis == 3 and 0 or radius)
        local first, second = (low - from[axis]) / way[axis], (high - from[axis]) / way[axis]
        enter = math.max(enter, math.min(first, second))
        leave = math.min(leave, math.max(first, second))
    end
    return enter < leave and leave > 0 and enter or math.huge
end

local function firstBox(boxes, from, way, radius, height, margin)
    local first = 1
    for _, box in ipairs(boxes) do
        local lower = { from[1], from[2], from[3] - margin }
        first = math.min(first, enterBox(box, lower, way, radius + margin, height + 2 * margin))
    end
    return first
end

function tests.testALevelAgreesWithBruteForce()
    local boxes, parts = randomBoxes(60, 400), randomBoxes(10, 400)
    local world, stopped = bodies.newLevel(boxes, parts), 0
    for i, box in ipairs(parts) do
        local x, y, z = math.random(-50, 50), math.random(-50, 50), math.random(50)
        world:setPartMatrix(i + 1, engine.matrix.rotation(math.pi / 2, 0, 0, 1):set(1, 4, x)
            :set(2, 4, y):set(3, 4, z))
        boxes[#boxes + 1] =
            { x - box[5], y + box[1], z + box[3], x - box[2], y + box[4], z + box[6] }
    end
    boxes[#boxes + 1] = { -1024, -1024, -16, 1024, 1024, 0 }
    for i = 1, 1500 do
        local radius, height = between(0.5, 30), between(0.5, 70)
        if i % 3 == 0 then radius, height = 0, 0 end
        local from = { between(-450, 450), between(-450, 450), between(0, 300) }
        local length, dx, dy, dz = 10 ^ between(0, 3), bodies.randomDirection()
        local way = { dx * length, dy * length, dz * length }
        local least = firstBox(boxes, from, way, radius, height, 0.01)
        if least > 0 then
            local x, y, z = table.unpack(from)
            local part = world:trace(x, y, z, way[1], way[2], way[3], radius, height)
            local most = firstBox(boxes, from, way, radius, height, -0.01 - radius / 256)
            lu.assertTrue(least <= part and part <= most, least .. " " .. part .. " " .. most)
            stopped = stopped + (part < 1 and 1 or 0)
            if radius == 0 then
                lu.assertEquals(world:canSee(x, y, z, x + way[1], y + way[2], z + way[3]),
                    part == 1)
                local distance = world:hitscan(x, y, z, dx, dy, dz, length) or length
                lu.assertAlmostEquals(distance, part * length, 0.1)
            end
        end
    end
    lu.assertTrue(stopped > 150, stopped)
end

-- By cutting the triangle down to the box.
local function overlaps(polygon, low, high)
    for side = 0, 5 do
        local axis, kept = side % 3 + 1, {}
        local function inside(p) return side < 3 and p[axis] - low[axis] or high[axis] - p[axis] end
        for i, p in ipairs(polygon) do
            local q = polygon[i % #polygon + 1]
            if inside(p) >= 0 then kept[#kept + 1] = p end
            if (inside(p) >= 0) ~= (inside(q) >= 0) then
                local t, cut = inside(p) / (inside(p) - inside(q)), {}
                for j = 1, 3 do
                    cut[j] = p[j] + t * (q[j] - p[j])
                end
                kept[#kept + 1] = cut
            end
        end
        if #kept == 0 then return false end
        polygon = kept
    end
    return true
end

function tests.testLooseTrianglesAgreeWithClippingAtAnyScale()
    for _, unit in ipairs({ 0.01, 1, 500 }) do
        local function point(side)
            side = side * unit
            return between(-side, side), between(-side, side), between(-side, side)
        end
        local vertices, faces, triangles = {}, {}, {}
        for i = 1, 25 do
            triangles[i] = { { point(100) }, { point(100) }, { point(100) } }
            faces[i] = { 3 * i - 2, 3 * i - 1, 3 * i }
            table.move(triangles[i], 1, 3, 3 * i - 2, vertices)
        end
        local mesh = engine.mesh.new(vertices, faces)
        local world = engine.world.newLevel({ { mesh } })
        local radius, height, stopped = 5 * unit, 12 * unit, 0
        local function isClear(x, y, z, margin)
            local r, gap = radius + margin * unit, margin * unit
            local low, high = { x - r, y - r, z - gap }, { x + r, y + r, z + height + gap }
            for _, triangle in ipairs(triangles) do
                if overlaps(triangle, low, high) then return false end
            end
            return true
        end
        local x, y, z = 110 * unit, 0, 0
        for _ = 1, 80 do
            local dx, dy, dz = point(100)
            dx, dy, dz = dx - x / 3, dy - y / 3, dz - z / 3
            local part = world:trace(x, y, z, dx, dy, dz, radius, height)
            for i = 1, part > 1e-6 and 12 or 1 do
                local done = part * (13 - i) / 12
                lu.assertTrue(isClear(x + dx * done, y + dy * done, z + dz * done, -0.02))
            end
            x, y, z = x + dx * part, y + dy * part, z + dz * part
            lu.assertTrue(part == 1 or not isClear(x, y, z, 0.02))
            stopped = stopped + (part < 1 and part > 1e-6 and 1 or 0)
        end
        lu.assertTrue(stopped > 10, stopped)
    end
end

-- Whether a cylinder fits in the square sector world, by the heights under it.
local function fits(world, x, y, z, radius, height)
    local floor, ceiling = world:getHeightsAt(x, y, radius)
    local isInside = math.max(math.abs(x), math.abs(y)) <= 500 - radius
    return isInside and z >= floor and z + height <= ceiling
end

function tests.testSectorsAgreeWithSmallSteps()
    local sectors = { { points = square(-500, -500, 500, 500), ceilingHeight = 300 } }
    for i = 0, 24 do
        local x, y = i % 5 * 180 - 440, i // 5 * 180 - 440
        sectors[#sectors + 1] = {
            points = { x, y + math.random(40), x + math.random(60, 150), y, x + 70, y + 150 },
            floorHeight = math.random(-60, 120),
            ceilingHeight = math.random(150, 360),
        }
    end
    local world, stopped = engine.world.new({ sectors = sectors }), 0
    for _ = 1, 400 do
        local radius, height = between(1, 30), between(0, 60)
        local x, y, z = between(-450, 450), between(-450, 450), between(0, 250)
        local dx, dy, dz = bodies.randomDirection()
        dx, dy, dz = dx * 400, dy * 400, dz * 200
        local function fitsAt(part, margin)
            local atX, atY, atZ = x + part * dx, y + part * dy, z + part * dz
            return fits(world, atX, atY, atZ - margin, radius + margin, height + 2 * margin)
        end
        if fitsAt(0, 0) then
            local part = world:trace(x, y, z, dx, dy, dz, radius, height)
            for i = 0, 50 do
                lu.assertTrue(fitsAt(part * i / 50, -1e-3))
            end
            lu.assertTrue(part == 1 or not fitsAt(part, 1e-3))
            stopped = stopped + (part < 1 and 1 or 0)
        end
    end
    lu.assertTrue(stopped > 100, stopped)
end

function tests.testEveryKindOfWorldAnswersAlike()
    local walls = require("tests.support.walls").polygon(-64, -64, 128, -64, 128, 64, -64, 64)
    walls.floor = "404040"
    local worlds = {
        engine.world.new(walls),
        engine.world.new({ sectors = { { points = square(-64, -64, 128, 64) } } }),
        engine.world.newGrid({ rows = { "..#" }, floor = "404040" }),
        bodies.newLevel({ { 128, -64, 0, 160, 64, 128 } }),
    }
    for _, world in ipairs(worlds) do
        near({ world:trace(12, 32, 0, 200, 0, 0, 16, 30) }, { 0.5, -1, 0, 0, "wall" })
        near({ world:trace(28, 32, 10, 200, 0, 0) }, { 0.5, -1, 0, 0, "wall" })
        near({ world:trace(32, 32, 10, 0, 0, -40, 16, 30) }, { 0.25, 0, 0, 1, "floor" })
        lu.assertEquals({ world:trace(32, 32, 0, 10, 0, 0, 16, 30) }, { 1 })
        lu.assertEquals({ world:trace(32, 32, 0, 0, 0, 0, 16, 30) }, { 1 })
        near({ world:move(12, 32, 200, 0, 16, 0, 30, 8) }, { 112, 32, nil, 0, -1, 0 })
        for _, radius in ipairs({ 0, 1e-3, 16 }) do
            local x = 12 + 777 * world:trace(12, 32, 5, 777, 0, 0, radius, radius)
            lu.assertAlmostEquals(world:trace(x, 32, 5, 50, 0, 0, radius, radius), 0, 1e-6)
            lu.assertEquals(world:trace(x, 32, 5, 0, 10, 3, radius, radius), 1)
            lu.assertEquals(world:trace(x, 32, 5, -50, 0, 0, radius, radius), 1)
        end
    end
end

function tests.testHeightsOnAndUnderABridge()
    local world = bodies.newLevel({ { -50, -200, 100, 50, 200, 116 } })
    lu.assertEquals({ world:getHeightsAt(0, 0, 16, 30) }, { 0, 100, 1, 0, 0, 1 })
    lu.assertEquals({ world:getHeightsAt(0, 0, 16, 116) }, { 116, math.huge, 1, 0, 0, 1 })
    near({ world:getHeightsAt(0, 0) }, { 0, 100 })
    near({ world:getHeightsAt(60, 0, 16, 200) }, { 116 })
    near({ world:getHeightsAt(66, 0, 16, 200) }, { 0 })
    lu.assertNil(world:getHeightsAt(2000, 0, 16, 200))
end

local function walkAlongX(world, distance, pace, step)
    local x, y, z, _ = 0, 0, 0, nil
    for _ = 1, distance / pace do
        x, y, _, z = world:move(x, y, pace, 0, RADIUS, z, HEIGHT, step or STEP)
    end
    return { x, z }
end

function tests.testSlopesAndStepsAreClimbedAtAnyPace()
    local ramp = bodies.newLevel({ { 50, -64, -8, 250, 64, 180, from = 0 } })
    local cliff = bodies.newLevel({ { 50, -64, -8, 150, 64, 180, from = 0 } })
    local stairs = bodies.newLevel(bodies.stairs(50, 8, 16, 16))
    local tall = bodies.newLevel(bodies.stairs(50, 2, 64, 25))
    local bevel =
        bodies.newLevel({ { 50, -64, -8, 56, 64, 16, from = 0 }, { 56, -64, 0, 300, 64, 16 } })
    local lowDoor = bodies.newLevel({ { 50, -64, 0, 300, 64, 8 }, { 50, -64, 66, 300, 64, 200 } })
    for _, pace in ipairs({ 0.0625, 1, 5, 40, 200 }) do
        near(walkAlongX(ramp, 200, pace), { 200, 0.9 * 166 }, 0.1)
        near(walkAlongX(ramp, 200, pace, 0), { 200, 0.9 * 166 }, 0.1)
        near(walkAlongX(cliff, 200, pace), { 34, 0 }, 0.1)
        near(walkAlongX(stairs, 200, pace), { 200, 128 })
        near(walkAlongX(tall, 200, pace), { 34, 0 })
        near(walkAlongX(bevel, 200, pace), { 200, 16 })
        near(walkAlongX(lowDoor, 200, pace), { 200, 8 })
    end
    near({ stairs:move(100, 0, -100, 0, RADIUS) }, { 0, 0, nil, 0 })
end

function tests.testClipStopsBodiesAloneAndSkyIsNamed()
    local world = bodies.newLevel({
        { 100, -64, 0, 110, 64, 128, texture = "clip" },
        { 200, -64, 0, 210, 64, 128, texture = "sky1" },
    })
    near({ world:trace(0, 0, 10, 400, 0, 0, 20, 20) }, { 0.2, -1, 0, 0, "wall", 1 })
    near({ world:hitscan(0, 0, 10, 1, 0, 0) }, { 200, 200, 0, 10, "sky", 1, -1, 0, 0 })
    lu.assertTrue(world:canSee(0, 0, 0, 200, 0, 10))
end

function tests.testAPartThatMovesInPushesABodyOut()
    local world = bodies.newLevel({}, { { 20, -64, 0, 60, 64, 100 } })
    world:setPartMatrix(2, engine.matrix.translation(-10, 0, 0))
    near({ world:move(0, 0, 0, 0, RADIUS, 0, HEIGHT, STEP) }, { -6, 0, 2, 0, -1, 0 })
end

local LEVELS = { "e2m2.bsp", "lq_e0m1_bsp2.bsp", "lqdm3.bsp", "src/dm/lqdm3.map" }

-- A sealed level has nothing but solid outside it, so a body that got through a wall is in that.
function tests.testAThrownBodyNeverEndsInOrBeyondASolid()
    for _, name in ipairs(LEVELS) do
        local world = bodies.loadLevel(name)
        local places = bodies.findPlaces(world)
        for _ = 1, 12 do
            local x, y, z = table.unpack(places[math.random(#places)])
            for i = 1, 150 do
                local length, dx, dy, dz = 10 ^ between(-3, 5), bodies.randomDirection()
                dx, dy, dz = dx * length, dy * length, dz * length
                if i % 3 == 0 then
                    local part = world:trace(x, y, z, dx, dy, dz, RADIUS, HEIGHT)
                    x, y, z = x + part * dx, y + part * dy, z + part * dz
                else
                    local _
                    x, y, _, z = world:move(x, y, dx, dy, RADIUS, z, HEIGHT, STEP)
                    z = i % 3 == 1 and world:getHeightsAt(x, y, RADIUS, z) or z
                end
                local where = ("%s: %.17g %.17g %.17g"):format(name, x, y, z)
                lu.assertTrue(bodies.isClear(world, x, y, z), where)
                lu.assertNotEquals(world:getContentsAt(x, y, z + HEIGHT / 2), "solid", where)
            end
        end
    end
end

-- Where a body that is a little smaller has room, one that touches the wall must get as far.
function tests.testABodyNeverSticksOnASeam()
    for _, name in ipairs(LEVELS) do
        local world, slides = bodies.loadLevel(name), 0
        local places = bodies.findPlaces(world)
        for _ = 1, 600 do
            local x, y, z = table.unpack(places[math.random(#places)])
            local dx, dy, dz = bodies.randomDirection()
            local part, nx, ny, nz =
                world:trace(x, y, z, dx * 3e3, dy * 3e3, dz * 3e3, RADIUS, HEIGHT)
            x, y, z = x + dx * 3e3 * part, y + dy * 3e3 * part, z + dz * 3e3 * part
            dx, dy, dz = bodies.randomDirection()
            local into = dx * nx + dy * ny + dz * nz
            dx, dy, dz = (dx - into * nx) * 200, (dy - into * ny) * 200, (dz - into * nz) * 200
            local got, mx, my, mz = world:trace(x, y, z, dx, dy, dz, RADIUS, HEIGHT)
            dx, dy, dz = dx * 1.1, dy * 1.1, dz * 1.1
            local free = world:trace(x, y, z + 0.05, dx, dy, dz, RADIUS - 0.05, HEIGHT - 0.1)
            if free == 1 then
                slides = slides + 1
                local isTurned = got < 1 and mx * nx + my * ny + mz * nz < 0.999
                lu.assertFalse(isTurned, ("%s: %g %g %g"):format(name, x, y, z))
            end
        end
        lu.assertTrue(slides > 100, slides)
    end
end

function tests.testPicksAreTheSameOnceTheMeshHasATree()
    local place = engine.matrix.rotation(1, 1, 2, 3):scale(1, -1, 0.7)
    engine.graphics.setCamera({ position = { 0, -4, 1 }, target = { 0, 0, 0 } })
    local width, height = engine.graphics.getDimensions()
    local kept, fresh = engine.mesh.load("models/torus.off"), engine.mesh.load("models/torus.off")
    local hits = 0
    for i = 1, 400 do
        if i == 200 then
            kept:setVertex(1, 0, -1, 3)
            fresh:setVertex(1, 0, -1, 3)
        end
        fresh:setVertex(1, fresh:getVertex(1)) -- a mesh that keeps changing never gets one
        local x, y, options =
            between(0.3, 0.7) * width, between(0.2, 0.8) * height, { cull = i % 2 == 0 }
        local expected = { fresh:pick(x, y, place, options) }
        lu.assertEquals({ kept:pick(x, y, place, options) }, expected)
        hits = hits + (expected[1] and 1 or 0)
    end
    lu.assertTrue(hits > 50, hits)
end

function tests.testBadArgumentsAreNamed()
    local world = bodies.newLevel({})
    lu.assertErrorMsgContains("finite", world.trace, world, 0, 0, 0 / 0, 1, 0, 0)
    lu.assertErrorMsgContains("from 0 to 1e9", world.trace, world, 0, 0, 0, 1, 0, 0, -1)
    lu.assertErrorMsgContains("longer than 1e10", world.trace, world, 0, 0, 0, 1e300, 0, 0)
    lu.assertEquals(world:trace(1e300, 0, 0, 1, 0, 0, 1e9, 1e9), 1)
end

return tests
