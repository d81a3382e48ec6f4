-- The broad phase, and lib/objects.lua.
local lu = require("luaunit")
local support = require("tests.support")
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

local function runGame(source)
    local start = [[
        local objects = require("lib.objects")
        local scene = objects.newScene(engine.world.newGrid({ rows = { "#..........#" } }))]]
    local folder = support.tempFolder({ ["main.lua"] = start .. source })
    return support.succeeds(support.run("--headless main.lua", { directory = folder }))
end

function tests.testSpawnsFromOneTableAreApartAndARemovedObjectSpawnsAgain()
    lu.assertEquals(runGame([[
        objects.define("ball", { radius = 8, speed = 60 })
        local east = setmetatable({ yaw = 0 }, { __index = { name = "east" } })
        local a, b = scene:spawn("ball", 100, 32, east), scene:spawn("ball", 300, 32, east)
        scene:update(1)
        print(a.x, b.x, east.x, b.name)
        scene:remove(a)
        scene:spawn("ball", 100, 32, a)
        scene:update(0)
        scene:spawn("ball", 200, 32, a)
        print(scene:count("ball"), #scene.objects)]]), "160.0\t360.0\tnil\teast\n3\t3\n")
end

function tests.testThousandsOfSparksStartFromOnePoint()
    lu.assertEquals(runGame([[
        local hits = 0
        objects.define("spark", { speed = 50 })
        objects.define("target", { collide = function() hits = hits + 1 end })
        for i = 1, 3000 do scene:spawn("spark", 300, 32, { yaw = i }) end
        scene:spawn("target", 300, 32)
        scene:update(0.01)
        print(hits)]]), "3000\n")
end

-- Comparing all with all would pass the time limit.
function tests.testStacksAndParallelSweepsAreNotComparedAllWithAll()
    lu.assertEquals(runGame([[
        local stack, sweeps = {}, {}
        for i = 1, 300000 do
            stack[i] = { x = 0, y = 0, radius = 8, z = 10 * i, height = i % 1000 == 1 and 10 or 5 }
            sweeps[i] = { fromX = 10 * i, fromY = 0, x = 10 * i + 1e7, y = 1e7, radius = 2 }
        end
        sweeps[7].radius = 8
        print(engine.world.findTouching(stack, {}), engine.world.findTouching(sweeps, {}))]]),
        "300\t2\n")
end

function tests.testBodiesPassOverEachOther()
    local low = { x = 0, y = 0, radius = 5, height = 10 }
    lu.assertEquals(findTouching({ low, { x = 1, y = 0, radius = 5, z = 11 } }, {}), 0)
    lu.assertEquals(findTouching({ low, { x = 1, y = 0, radius = 5, z = 9 } }, {}), 1)
end

function tests.testBodiesInheritFromTheirClasses()
    local bird = { __index = setmetatable({ z = 50 }, { __index = { radius = 5 } }) }
    local above = setmetatable({ x = 0, y = 0 }, bird)
    lu.assertEquals(findTouching({ above, { x = 0, y = 0, radius = 5, height = 49 } }, {}), 0)
    lu.assertEquals(findTouching({ above, { x = 9, y = 0, radius = 5, height = 51 } }, {}), 1)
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

function tests.testARayMeetsTheNearestObjectBeforeAWall()
    local scene = objects.newScene(engine.world.new({ { 300, -500, 300, 500 } }))
    objects.define("drum", { radius = 10, height = 40 })
    local near, far = scene:spawn("drum", 100, 0), scene:spawn("drum", 200, 0)
    scene:spawn("drum", 400, 0)
    lu.assertEquals({ scene:hitscan(0, 0, 20, 2, 0, 0) }, { near, 90 })
    lu.assertEquals({ scene:hitscan(0, 6, 20, 1, 0, 0) }, { near, 92 })
    lu.assertEquals({ scene:hitscan(100, 0, 20, 1, 0, 0) }, { far, 90 })
    lu.assertEquals({ scene:hitscan(200, 0, 100, 0, 0, -1) }, { far, 60 })
    lu.assertIs(scene:hitscan(0, 0, 20, 1, 0, 0, nil, function(drum) return drum ~= near end), far)
    lu.assertNil(scene:hitscan(0, 0, 41, 1, 0, 0))
    lu.assertNil(scene:hitscan(0, 11, 20, 1, 0, 0))
    lu.assertNil(scene:hitscan(0, 0, 20, 1, 0, 0, 89))
    lu.assertNil(scene:hitscan(250, 0, 20, 1, 0, 0))
    scene:remove(near)
    lu.assertIs(scene:hitscan(0, 0, 20, 1, 0, 0), far)
end

function tests.testAWrongPlaceOrTargetIsNamed()
    local scene = newScene()
    local post = scene:spawn("post", 200, 96)
    lu.assertErrorMsgContains("y must be a number, not NaN", scene.spawn, scene, "post", 1, 0 / 0)
    lu.assertErrorMsgContains("x must be a number, not nil", scene.place, scene, post)
    lu.assertErrorMsgContains("the target must be a table", scene.chase, scene, post)
    lu.assertErrorMsgContains("speed must be a number, not string",
        require("lib.controller").new, scene.world, { speed = "fast" })
end

function tests.testAnUnknownKindIsNamed()
    local world = engine.world.newGrid("x = object unicorn\nmap\nx")
    lu.assertErrorMsgContains("no kind of object is called 'unicorn'", objects.newScene, world)
end

function tests.testACrowdWithHandlersByTypeIsNotComparedWithItself()
    local met = { wall = 0, target = 0 }
    local function note(_, otherType) met[otherType] = met[otherType] + 1 end
    objects.define("spark", { radius = 1, speed = 200, collide = { wall = note, target = note } })
    objects.define("target", { radius = 8 })
    objects.define("bystander", { radius = 8 })
    local scene = objects.newScene(engine.world.newGrid({ rows = { "#..#" } }))
    scene:spawn("target", 150, 32)
    scene:spawn("bystander", 130, 32)
    for _ = 1, 3000 do
        scene:spawn("spark", 100, 32)
    end
    scene:update(1)
    lu.assertEquals(met, { wall = 3000, target = 3000 })
    objects.kinds.spark.collide = note
    lu.assertErrorMsgContains("a `collide` for each type", scene.update, scene, 0)
end

return tests
