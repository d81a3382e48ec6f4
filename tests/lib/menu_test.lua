-- Named actions, menus and the options page. Each run is a game that presses its own keys.
local lu = require("luaunit")
local input = require("lib.input")
local support = require("tests.support")

local tests = {}

local GAME = [[
    local controls = require("lib.input").new({ { "jump", "space", "pad:a" }, { "fire", "f" } })
    local heard = {}
    controls:listen(function(action) heard[#heard + 1] = action end)
    local menu = require("lib.menu").new()
    local options = require("lib.options").new(menu, { controls = controls })
    menu:setPausePage(options.page)
    local pad = { getID = function() return 1 end }
    local function keys(names)
        for key in names:gmatch("%S+") do engine.keypressed(key, key, false) menu:draw() end
    end
    local function report()
        print(engine.audio.getVolume(), options.sensitivity, engine.graphics.getWidth(),
            controls:describe("jump"), controls:describe("fire"), table.concat(heard, " "))
    end
]]

local function play(folder, steps)
    support.write(folder .. "/main.lua", GAME .. steps .. " report()")
    local result = support.run({ "--headless", "--size", "800x600", "--frames", "1", folder })
    return (support.succeeds(result):gsub("\t", "|"):gsub("\n$", "")), result.stderr
end

function tests.testKeysChangeOptionsThatTheNextRunHas()
    local game = support.tempFolder()
    lu.assertEquals(play(game, [[
        engine.mouse.setRelativeMode(true)
        keys("space escape left left down right down right down down return")
        assert(not engine.mouse.getRelativeMode())
        keys("return escape return f escape escape f")
        assert(engine.mouse.getRelativeMode())]]), "0.9|1.2|320|F / Pad A|Space|jump jump")
    lu.assertEquals(play(game, "keys('space')"), "0.9|1.2|320|F / Pad A|Space|fire")
    play(game, "keys('escape up up return up up return')")
    lu.assertEquals(play(game, ""), "0.9|1.2|320|Space / Pad A|F|")
end

function tests.testAGamepadSteersAndATremblingStickPressesOnce()
    lu.assertEquals(play(support.tempFolder(), [[
        local function buttons(...)
            for _, name in ipairs({ ... }) do engine.gamepadpressed(pad, name) end
        end
        buttons("start")
        for _, x in ipairs({ -0.7, -0.55, -0.9, 0, -1 }) do engine.gamepadaxis(pad, "leftx", x) end
        buttons("dpup", "dpup", "a", "dpdown", "a")
        engine.gamepadaxis(pad, "triggerright", 1)
        buttons("b", "b", "a")]]), "0.9|1|800|Space / Pad A|F / Right trigger|jump")
end

function tests.testTheMouseDragsASlider()
    lu.assertEquals(play(support.tempFolder(), [[
        keys("escape")
        engine.mousepressed(410, 245, 1)
        engine.mousemoved(500, 10)
        engine.mousereleased(500, 10, 1)
        engine.mousemoved(590, 245)
        engine.mousepressed(400, 420, 1)
        assert(not menu:isOpen())]]), "0.5|1|800|Space / Pad A|F|")
end

function tests.testSavedValuesThatAreNotValidAreNamedAndUnused()
    local game = support.tempFolder()
    play(game, [[require("lib.store").save("options", { volume = "loud", sensitivity = 2,
        resolution = "9x99999", bindings = { jump = { "nokey" }, fire = { "mouse:2" } } })]])
    local state, warnings = play(game, "")
    lu.assertEquals(state, "1.0|2|800|Space / Pad A|Right click|")
    for _, name in ipairs({ "volume", "resolution", "binding of jump" }) do
        lu.assertStrContains(warnings, "options: the saved " .. name)
    end
end

function tests.testMistakesAreNamed()
    lu.assertErrorMsgContains("binding 'pad:z' for 'jump'", input.new, { { "jump", "pad:z" } })
    lu.assertErrorMsgContains("lists of actions", input.new, { jump = { "space" } })
    local controls = input.new(input.walking)
    lu.assertErrorMsgContains("unknown action 'fly'", controls.isDown, controls, "fly")
    for page, message in pairs({ ["{ { 'a', acton = 1 } }"] = "item field 'acton'",
        ["{ { 'a', min = 0 } }"] = "item 1 needs",
        ["{ { 'a', print } }"] = "item 1 needs names for its fields",
        ["{ { 'a', action = 'go' } }"] = "needs a function as its action, not a string",
        ["{ { 'a', set = print } }"] = "for its set to be called",
        ["{ { 'a', min = 0, max = 1, step = 1, get = os.date, set = print } }"] = "gives a number",
        ["{}"] = "a list of items" }) do
        support.fails(support.runScript("require('lib.menu').new():open(" .. page .. ")"), message)
    end
end

return tests
