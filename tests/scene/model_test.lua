-- Models: clips, nodes, skins and morph targets, and how a pose is drawn.
local lu = require("luaunit")
local pictures = require("tests.support.pictures")
local samples = require("tests.support.gltf_samples")
local support = require("tests.support")

local g, matrix = engine.graphics, engine.matrix
local ROBOT = "models/robot.glb"

local function top(model)
    return (select(5, model:getBounds()))
end

-- It sees from -4 to 4, at four pixels to a unit.
local function picture(draw, camera)
    return pictures.draw(32, 32, function()
        g.setCamera(camera or { position = { 0, 0, 4 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } })
        draw()
    end)
end

local function box(model, options, place)
    return { select(2, pictures.ink(picture(function() model:draw(place, options) end))) }
end

local function animated(path, times, values, interpolation)
    local file = samples.square()
    samples.addClip(file, "clip", 0, path, times, values, interpolation)
    return samples.load(file)
end

local tests = {}

function tests.testAnyFormatIsAModelOfOneNode()
    local model = engine.model.load("models/cube.off")
    lu.assertEquals({ model:getBounds() }, { engine.mesh.load("models/cube.off"):getBounds() })
    lu.assertEquals({ model:getTriangleCount(), model:getNodeCount(), model:getAnimationCount() },
        { 12, 1, 0 })
    lu.assertErrorMsgContains("there is no animation", model.animate, model, 1, 0)
end

function tests.testTheThreeInterpolations()
    local function xAt(model, seconds)
        model:animate("clip", seconds, 1, true)
        return (model:getNodePosition(1))
    end
    local linear = animated("translation", { 1, 3 }, { 2, 0, 0, 6, 0, 0 })
    lu.assertEquals({ xAt(linear, 0), xAt(linear, 1.5), xAt(linear, 9) }, { 2, 3, 6 })
    local step = animated("translation", { 1, 3 }, { 2, 0, 0, 6, 0, 0 }, "STEP")
    lu.assertEquals({ xAt(step, 2.9), xAt(step, 3) }, { 2, 6 })
    -- x = t^3, whose slopes at 1 and 3 are 3 and 27.
    local cubic =
        animated("translation", { 1, 3 },
            { 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 0, 0 }, "CUBICSPLINE")
    lu.assertAlmostEquals(xAt(cubic, 1.5), 1.5 ^ 3, 1e-5)
end

function tests.testATurnGoesTheShortWayAtAnEvenSpeed()
    local model = animated("rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 0, -math.sin(1), -math.cos(1) })
    model:animate(1, 0.25)
    lu.assertAlmostEquals({ model:getNodeOrientation(1) }, { 0.5, 0, 0, 1 }, 1e-5)
end

function tests.testClipsLoopAndBlendAndClonesHaveTheirOwnPose()
    local model = samples.load(samples.rigged())
    lu.assertEquals({ model:getAnimationName(1), model:getAnimationDuration("lift") },
        { "lift", 2 })
    model:animate("lift", 5)
    local clone = model:clone()
    model:animate("lift", -0.5)
    lu.assertEquals({ top(model), top(clone) }, { 2.5, 2 })
    clone:animate("lift", 0, 0.25)
    lu.assertEquals(top(clone), 1.75)
    model:resetPose()
    model:copyPose(clone, 0.5)
    lu.assertEquals(top(model), 1.375)
    lu.assertErrorMsgContains("clone", model.copyPose, model, samples.load(samples.rigged()))
    lu.assertErrorMsgContains("did you mean 'lift'", model.animate, model, "lifr", 0)
    lu.assertErrorMsgContains("from 0 to 1", model.animate, model, 1, 0, 2)
end

function tests.testNodesAreFoundMovedAndHidden()
    local file = samples.rigged()
    file.json.nodes[2].extras, file.json.scenes[1].extras =
        { kind = "door", keys = { 1, 2 } }, { gravity = 9.5 }
    local model = samples.load(file)
    lu.assertEquals({ model:findNode("top"), model:getNodeParent("top"), model:getNodeName(3) },
        { 2, 3, "base" })
    lu.assertNil(model:findNode("tail"))
    lu.assertEquals(model:getNodeExtras("top"), { kind = "door", keys = { 1, 2 } })
    lu.assertEquals(model:getExtras(), { gravity = 9.5 })
    model:setNodePosition("base", 5, 0, 0)
    model:setNodeScale("base", 2)
    model:setNodeOrientation("base", math.pi / 2, 0, 0, 1)
    model:rotateNode("base", math.pi / 2, 1, 0, 0)
    local result = matrix.identity()
    lu.assertIs(model:getNodeMatrix("top", result), result)
    lu.assertAlmostEquals({ result:transformPoint(1, 0, 0) }, { 5, 2, 2 }, 1e-5)
    model:setNodeVisible("base", false)
    lu.assertEquals({ model:isNodeVisible("top"), model:getTriangleCount() }, { false, 2 })
    model:setNodeVisible("square", false)
    lu.assertEquals({ model:getTriangleCount(), model:getBounds() }, { 0, 0, 0, 0, 0, 0, 0 })
end

function tests.testMorphThenSkinThenDeform()
    local model = samples.load(samples.rigged())
    lu.assertEquals(box(model), { 12, 12, 19, 19 })
    lu.assertEquals({ model:getMorphCount("square"), model:getMorphName("square", 1) },
        { 1, "wide" })
    model:setMorphWeight("square", "wide", 2)
    lu.assertEquals(box(model), { 12, 12, 27, 19 })
    model:setNodeOrientation("base", math.pi / 2, 0, 0, 1)
    lu.assertEquals(box(model), { 12, 4, 19, 19 })
    local function squash(v) return v.position * engine.light.vec(1, 0.5, 1) end
    lu.assertEquals(box(model, { deform = squash }), { 12, 10, 19, 17 })
end

function tests.testASkinnedMeshIgnoresItsOwnNode()
    local file, _, node = samples.rigged()
    node.translation = { 2, 0, 0 }
    lu.assertEquals(box(samples.load(file), { pivot = { 1, 0, 0 } }, matrix.translation(0, 1, 0)),
        { 8, 8, 15, 15 })
end

function tests.testEachDrawKeepsThePoseThatItHad()
    local model = samples.load(samples.rigged())
    local drawn = picture(function()
        model:draw(matrix.translation(-2, 0, 0))
        model:animate("lift", 1)
        model:draw(matrix.translation(2, 0, 0))
        model:resetPose()
        model:release()
    end)
    lu.assertEquals(pictures.ink(drawn), 8 * 8 + 8 * 12)
end

function tests.testNormalsTurnWithTheirJoints()
    local model = samples.load(samples.rigged())
    model:setNodeOrientation("base", math.pi / 3, 0, 1, 0)
    for _, shading in ipairs({ "smooth", "flat" }) do
        local drawn = picture(function() model:draw({ shading = shading, ambient = 0 }) end)
        lu.assertAlmostEquals(drawn:getPixel(16, 16), 0.5, 0.01)
    end
end

function tests.testFaceColorSeesThePoseAndMayReleaseTheModel()
    local model, seen = samples.load(samples.rigged()), {}
    model:setNodePosition("base", 0, 0, 1)
    local drawn = picture(function()
        model:draw({ faceColor = function(face, _, _, _, _, _, z)
            seen[face] = z
            model:release()
            return 0, 1, 0
        end })
    end)
    lu.assertAlmostEquals(seen, { 1, 1 }, 1e-6)
    lu.assertEquals(pictures.pixel(drawn, 16, 16), 0xFF00FF00)
end

-- A deform turns off the test of whether it is in sight.
function tests.testNothingInSightIsLeftOut()
    local robot, shown = engine.model.load(ROBOT), 0
    local function same(v) return v.position end
    for round = 1, 150 do
        robot:animate(round % 3 + 1, math.random() * 3)
        robot:setNodePosition("hips", math.random() * 4 - 2, math.random() * 2,
            math.random() * 4 - 2)
        local camera =
            { position = { 0, 1, 0 }, yaw = math.random() * 7, pitch = math.random() * 2 - 1 }
        local ink = pictures.ink(picture(function() robot:draw() end, camera))
        lu.assertEquals(ink,
            (pictures.ink(picture(function() robot:draw({ deform = same }) end, camera))))
        shown = shown + math.min(ink, 1)
    end
    lu.assertTrue(shown > 10 and shown < 140)
end

-- On one thread, since a worker's scratch grows when it first meets a job.
function tests.testASteadyFrameAllocatesNothing()
    local result = support.runScript([[
        local g, robot = engine.graphics, engine.model.load("models/robot.glb")
        local player, place = require("lib.animator").new(robot), engine.matrix.identity()
        player:play("Idle")
        player:play("Walk", { fade = 100 })
        g.setCamera({ position = { 0, 1, 4 }, target = { 0, 1, 0 }, up = { 0, 1, 0 } })
        for frame = 1, 30 do
            if frame == 10 then engine.testing.failAfter(1000) end
            g.clear()
            player:play("Walk")
            player:update(0.01)
            robot:draw(robot:getNodeMatrix("hips", place))
            assert(g.getPixel(32, 24) > 0)
        end
        print(engine.testing.failAfter(0))]], "--trusted", "--threads", "1", "--size", "64x64")
    lu.assertEquals(support.succeeds(result), "1000\n")
end

-- Whether its first draw makes anything that it keeps, such as a layout, a tree or mipmaps.
local function firstDrawBuilds(thing, options)
    local before = support.heldOutsideLua()
    picture(function() thing:draw(options) end):release()
    return support.heldOutsideLua() > before
end

function tests.testWhatIsLoadedOrPreparedIsReadyToDraw()
    local torus, smooth = "models/torus.off", { shading = "smooth" }
    local function prepared(thing) return thing:prepare(smooth) or thing end
    local function stepped(options) return (engine.model.newLoader(ROBOT, options):step()) end
    lu.assertTrue(firstDrawBuilds(engine.mesh.load(torus)))
    lu.assertTrue(firstDrawBuilds(engine.model.load(ROBOT, { prepare = false })))
    lu.assertTrue(firstDrawBuilds(stepped({ prepare = false })))
    lu.assertTrue(firstDrawBuilds(engine.model.load(torus), smooth))
    lu.assertFalse(firstDrawBuilds(engine.model.load(ROBOT)))
    lu.assertFalse(firstDrawBuilds(stepped()))
    lu.assertFalse(firstDrawBuilds(prepared(engine.model.load(torus)), smooth))
    lu.assertFalse(firstDrawBuilds(prepared(engine.mesh.load(torus)), smooth))
    lu.assertFalse(firstDrawBuilds(engine.world.load("maps/beacon/keep.map", { bake = false })))
    lu.assertFalse(firstDrawBuilds(engine.world.load(torus)))
    lu.assertFalse(firstDrawBuilds(engine.world.newLevel({ { engine.mesh.load(torus) } })))
    local baked = engine.world.load(torus, { bake = false })
    require("lib.baking").bake(baked)
    lu.assertFalse(firstDrawBuilds(baked))
end

function tests.testPreparingChecksItsOptions()
    local torus, image = engine.model.load("models/torus.off"), g.newImage(1, 1)
    lu.assertErrorMsgContains("prepare", engine.model.load, ROBOT, { prepar = false })
    lu.assertErrorMsgContains("table expected", torus.prepare, torus, matrix.identity())
    lu.assertErrorMsgContains("have no uv", torus.prepare, torus, { texture = image })
end

function tests.testTheRobotIsWhatItsScriptWrites()
    local folder = support.tempFolder()
    support.succeeds(support.run({ "scripts/art/robot_model.lua", "--headless", "--out", folder }))
    local made, kept = engine.model.load(folder .. "/robot.glb"), engine.model.load(ROBOT)
    made:animate("Walk", 0.3)
    kept:animate("Walk", 0.3)
    lu.assertAlmostEquals({ made:getBounds() }, { kept:getBounds() }, 1e-5)
end

return tests
