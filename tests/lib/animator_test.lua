local animator = require("lib.animator")
local lu = require("luaunit")
local samples = require("tests.support.gltf_samples")

local model, player

local function place()
    return { model:getNodePosition(1) }
end

local tests = {}

function tests.setUp()
    local file = samples.square()
    samples.addClip(file, "slide", 0, "translation", { 0, 4 }, { 0, 0, 0, 4, 0, 0 })
    samples.addClip(file, "high", 0, "translation", { 0, 4 }, { 0, 8, 0, 0, 8, 0 })
    samples.addClip(file, "big", 0, "scale", { 0, 4 }, { 3, 3, 3, 3, 3, 3 })
    model = samples.load(file)
    player = animator.new(model)
end

function tests.testALoopGoesOnWhenItIsAskedForAgain()
    player:play("slide")
    player:update(3)
    player:play("slide", { speed = 2 })
    player:update(1)
    lu.assertEquals({ player:getClip() }, { "slide", 1 })
    lu.assertEquals(place(), { 1, 0, 0 })
end

function tests.testAFadeMovesBothClipsAndWhatOnlyOneOfThemMoves()
    player:play("slide")
    player:play("big", { fade = 2 })
    player:update(1)
    lu.assertEquals({ place()[1], (model:getNodeScale(1)) }, { 0.5, 2 })
    player:update(1)
    lu.assertEquals({ place()[1], (model:getNodeScale(1)) }, { 0, 3 })
end

function tests.testAFadeThatIsCutShortDoesNotJump()
    player:play("big")
    player:play("high", { fade = 2 })
    player:update(1)
    player:play("slide", { fade = 2 })
    lu.assertEquals(place(), { 0, 4, 0 })
    player:update(1)
    lu.assertEquals(place(), { 0.5, 2, 0 })
end

function tests.testOnceHoldsItsEndAndFinishesOnce()
    local calls = 0
    player:play("slide", { once = true, onEnd = function() calls = calls + 1 end })
    player:update(3)
    lu.assertFalse(player:isFinished())
    player:update(3)
    player:update(3)
    lu.assertEquals({ player:isFinished(), calls, place()[1] }, { true, 1, 4 })
    player:play("slide",
        { once = true, speed = -1, fade = 0, onEnd = function() player:play("high") end })
    player:update(3)
    lu.assertEquals(place()[1], 1)
    player:update(3)
    lu.assertEquals((player:getClip()), "high")
end

function tests.testOptionsThatCannotTakeEffectAreErrors()
    lu.assertErrorMsgContains("unknown play option 'loop'", player.play, player, "slide",
        { loop = false })
    lu.assertErrorMsgContains("without once", player.play, player, "slide", { onEnd = print })
    lu.assertErrorMsgContains("unknown animation 'run'", player.play, player, "run")
end

return tests
