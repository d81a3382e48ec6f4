-- The broad phase, and lib/objects.lua.
local lu = require("luaunit")
local objects = require("lib.objects")

local tests = {}

local findTouching = engine.world.findTouching

-- The least distance between two bodies' centres during the step.
local function closest(a, b)
    local x, y = b.fromX - a.fromX, b.fromY - a.fromY
    local dx, dy = b.x - a.x - x, b.y - a.y - y
    local time = math.max(0, math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy + 1e-300)))
    return math.sqrt((x + time * dx) ^ 2 + (y + time * dy) ^ 2)
end

function tests.testFindsThePairsThatTryingEveryPairFinds()
    math.randomseed(3)
    for round = 1, 12 do
        local bodies, expected, found, touching = {}, {}, {}, {}
        for i = 1, 250 do
            local x, y = math.random() * 300 - 150, (math.random() - 0.5) * 100 * round ^ 2
            local reach = i % 25 == 0 and 3000 or 10
            local radius = i == 7 and 2 ^ round or math.random() * 12
            y = i == 9 and 1e30 or y
            bodies[i] = { fromX = x, fromY = y, radius = radius }
            bodies[i].x = x + (math.random() - 0.5) * reach
            bodies[i].y = y + (math.random() - 0.5) * reach
            for j = 1, i - 1 do
                local touch = closest(bodies[j], bodies[i]) <= radius + bodies[j].radius
                if touch then expected[#expected + 1] = j * 1000 + i end
            end
        end
        for pair = 1, findTouching(bodies, touching) do
            found[pair] = touching[2 * pair - 1] * 1000 + touching[2 * pair]
        end
        table.sort(expected)
        table.sort(found)
        lu.assertTrue(#expected > 10)
        lu.assertEquals(found, expected)
    end
end

function tests.testBodiesPassOverEachOther()
    local low = { x = 0, y = 0, radius = 5, height = 10 }
    lu.assertEquals(findTouching({ low, { x = 1, y = 0, radius = 5, z = 11 } }, {}), 0)
    lu.assertEquals(findTouching({ low, { x = 1, y = 0, radius = 5, z = 9 } }, {}), 1)
end

function tests.testBadBodiesAreNamed()
    local good = { x = 0, y = 0, radius = 0 }
    local function refuses(message, body)
        lu.assertErrorMsgContains(message, findTouching, { good, body }, {})
    end
    refuses("object 2 must be a table", 5)
    refuses("object 2: radius must be a finite number", { x = 0, y = 0 })
    refuses("object 2: y must be a finite number", { x = 0, y = 0 / 0, radius = 1 })
    refuses("object 2: radius must not be negative", { x = 0, y = 0, radius = -1 })
    local huge = { x = 1e308, y = 1e308, fromY = -1e308, radius = 1e308 }
    lu.assertTrue(findTouching({ good, huge, good }, {}) >= 1)
end

local function newScene()
    local log = {}
    local function record(self, otherType) log[#log + 1] = self.name .. " met " .. otherType end
    objects.define("post", { radius = 4, collide = record })
    objects.define("dart", {
        radius = 1,
        projectile = true,
        collide = function(self, otherType, _, scene)
            record(self, otherType)
            scene:remove(self)
        end,
    })
    local rows = { "##########", "#......#.#", "##########" }
    return objects.newScene(engine.world.newGrid({ rows = rows })), log
end

function tests.testADartOfAnySpeedMeetsOnlyTheFirstThingInItsWay()
    for _, speed in ipairs({ 50, 1e3, 1e6, 1e12 }) do
        local scene, log = newScene()
        scene:spawn("post", 400, 96, { name = "far" })
        scene:spawn("post", 200, 96, { name = "near" })
        scene:spawn("dart", 100, 96, { name = "dart", speed = speed, z = 9 })
        for _ = 1, 100 do
            scene:update(0.1)
        end
        lu.assertEquals(log, { "near met dart", "dart met post" })
    end
end

function tests.testADartStopsAtAWallAndMeetsNothingBehindIt()
    local scene, log = newScene()
    scene:spawn("post", 540, 96, { name = "hidden" })
    local dart = scene:spawn("dart", 100, 96, { name = "dart", speed = 1e6, z = 9 })
    scene:update(1)
    lu.assertEquals(log, { "dart met wall" })
    lu.assertAlmostEquals(dart.x, 448, 1e-6)
end

function tests.testAddingAndRemovingDuringAPass()
    local scene, updates = newScene(), {}
    objects.define("seed", {
        update = function(self)
            updates[#updates + 1] = self.name
            if self.victim then scene:remove(self.victim) end
            if self.name == "b" then scene:spawn("seed", 100, 96, { name = "child" }) end
        end,
    })
    local a = scene:spawn("seed", 100, 96, { name = "a" })
    local b = scene:spawn("seed", 200, 96, { name = "b" })
    a.victim, b.victim = scene:spawn("seed", 300, 96, { name = "c" }), b
    scene:update(1)
    scene:update(1)
    lu.assertEquals(updates, { "a", "b", "a", "child" })
    lu.assertEquals({ #scene.objects, scene:count("seed") }, { 2, 2 })
end

function tests.testAPlacedObjectMeetsNothingOnTheWay()
    local scene, log = newScene()
    objects.define("ghost", { update = function(self) scene:place(self, 400, 96) end })
    scene:spawn("post", 200, 96, { name = "post" })
    scene:spawn("ghost", 100, 96)
    scene:update(1)
    lu.assertEquals(log, {})
end

function tests.testAnUnknownKindIsNamed()
    local world = engine.world.newGrid("x = object unicorn\nmap\nx")
    lu.assertErrorMsgContains("no kind of object is called 'unicorn'", objects.newScene, world)
end

return tests
