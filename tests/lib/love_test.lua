local lu = require("luaunit")
local support = require("tests.support")

local tests = {}

local function run(source, files, ...)
    files = files or {}
    files["main.lua"] = 'require("lib.love")\n' .. source
    return support.run({ "--headless", support.tempFolder(files), ... })
end

local function prints(expected, ...)
    lu.assertEquals((support.succeeds(run(...)):gsub("%s+", " ")), expected .. " ")
end

function tests.testModulesSeeTheGlobalAndConfSetsUpTheGame()
    prints("11 320 200 true Pit pit-game linear 1 640 true", [[
        require("state")
        function love.load()
            local width, height, flags = love.window.getMode()
            print(love.getVersion(), width, height, flags.resizable, love.window.getTitle())
            print(love.filesystem.getIdentity(), love.graphics.getDefaultFilter())
            love.window.updateMode(640, 400.5, { highdpi = true })
            print(love.window.getDPIScale(), love.graphics.getWidth(),
                select(3, love.window.getMode()).resizable)
        end]], {
        ["state.lua"] = "love.keyboard.held = {} assert(not rawget(engine.keyboard, 'held'))",
        ["conf.lua"] = [[function love.conf(t)
            t.identity, t.window.title, t.modules.physics = "pit-game", "Pit", false
            t.window.width, t.window.height, t.window.resizable = 320, 200, true
        end]],
    })
end

function tests.testLuaJitsNames()
    prints("2 8 3 1 -1 5 % 5 ab 7 4 nil found", [[
        package.path = package.path .. ";./vendor/?.lua"
        print(select(2, unpack({ 1, 2 })), tostring(math.pow(2, 3)), loadstring("return 3")())
        print(("%d %d %s %% %d"):format(1.9, -1.9, 10 / 2, 5), ("abc"):sub(1, 5 / 2))
        print(setfenv(loadstring("return x"), { x = 7 })())
        print(setfenv(love.filesystem.load("level.lua"), { y = 4 })(), (table.remove({}, 5)))
        io.stdout:setvbuf("no")
        io.write(require("hidden"), "\n")]],
        { ["level.lua"] = "return y", ["vendor/hidden.lua"] = "return 'fo' .. 'und'" })
    prints("-1 255 -2147483648 -2 2147483647 -2147483648 00ff 2018915346", [[
        print(bit.bor(0xFFFF0000, 0xFF00, 255), bit.band(-1, 255), bit.lshift(1, 31))
        print(bit.arshift(-4, 1), bit.rshift(-1, 1), bit.ror(1, 1), bit.tohex(255, 4))
        print(require("bit").bswap(0x12345678))]])
end

function tests.testAModuleJoinsWholeFloatsWithNoPoint()
    prints([[5a2.5 3 a.."..b\ .. 2 1 names]], 'require("names")', { ["names.lua"] = [==[
        local ten = 10.0 -- don't..
        print(ten / 2 .. "a" .. ten / 4, 1 + 2.0 ..'', --[[ " ]] "a..\"..b\\", [=[..]=] .. "")
        print(setfenv(loadstring("return 2.0 .. ''"), {})(), 1. .. "", ... .. "")]==] })
    prints("201", 'require("deep")', { ["deep.lua"] = [[
        local function nest(depth) return depth == 0 and "" or "(" .. nest(depth - 1) .. ")" end
        print(coroutine.wrap(function() return #(nest(100) .. 1.0) end)())]] })
    support.fails(run('require("bad")', { ["bad.lua"] = "\nreturn 'a' .. nil" }), "bad.lua:2:")
end

function tests.testRandomNumbersAreLenientAndKeepToTheirRange()
    prints("1,2,3 1,2,3 true true", [[
        math.randomseed(0.25)
        for _, random in ipairs({ math.random, love.math.random }) do
            local seen = {}
            for _ = 1, 200 do
                local number = random(2.5)
                seen[number] = number
            end
            random(5, 1)
            print(table.concat(seen, ","))
        end
        local generator = love.math.newRandomGenerator(7)
        local state, first = generator:getState(), generator:random()
        generator:setState(state)
        local low, high, jump = 1, 0, 0
        for x = -9, 9, 0.01 do
            local value = love.math.noise(x, 0.3)
            low, high = math.min(low, value), math.max(high, value)
            jump = math.max(jump, math.abs(value - love.math.noise(x + 0.01, 0.3)))
        end
        print(generator:random() == first, low < 0.35 and high > 0.65 and jump < 0.03)]])
end

function tests.testCanvasesAndShadersAsLibrariesCallThem()
    prints("true 1.0 0.0 0.0 1.0 4 3", [[
        local g = love.graphics
        local canvas = g.newCanvas(4, 4, { dpiscale = 1 })
        g.setCanvas({ canvas, stencil = true })
        g.setShader(g.getShader())
        g.setStencilTest()
        g.clear(1, 0, 0)
        print(g.getCanvas() == canvas, canvas:getPixel(0, 0))
        print((love.window.getDesktopDimensions()) // 200)
        g.line(1, 0, 4, 0)
        g.setCanvas()
        print(g.newImageFont(canvas, "more than it has"):getWidth("more"))]])
end

function tests.testWhatIsLackingNamesTheAlternative()
    support.fails(run("love.graphics.newShader('')"), "main.lua:2:", "applyEffect")
    support.fails(run("love.physics.newWorld()"), "no love.physics.newWorld", "bump")
    support.fails(run("setfenv(1, {})"), "local _ENV")
end

local RECORDING = [[
    engine recording 1
    seed 0
    size 800 600 0
    resolution 0 0 0
    joystickadded 1 Pad
    frame 0 -
    gamepadpressed 1 b
    frame 0 -
    frame 0 -]]

local CALLBACKS = [[
    function love.joystickpressed(pad, button)
        print(button, pad:isDown(2), pad:getAxis(1), pad == love.joystick.getJoysticks()[1])
    end
    function love.draw() print("draw") end
    function love.quit() print("quit") end
]]

function tests.testEventsReachTheDefaultLoopAndAGamesOwn()
    local loops = {
        "",
        [[function love.run()
            while true do
                for name, a, b in love.event.poll() do love.handlers[name](a, b) end
                love.draw()
                love.graphics.present()
            end
        end]],
        [[function love.run()
            return function()
                for name, a, b in love.event.poll() do love.handlers[name](a, b) end
                love.draw()
            end
        end]],
    }
    local recording = support.tempFile("pad.txt", RECORDING)
    for _, loop in ipairs(loops) do
        prints("draw 2 true 0.0 true draw draw quit", CALLBACKS .. loop, {}, "--replay", recording)
    end
end

function tests.testALibraryMayReplaceASourcesMethodsAndARestartUndoesIt()
    prints("true replaced true replaced", [[
        local source = love.audio.newSource("maps/bunnies/music.wav", "static")
        local starts = engine.keep("starts", function() return {} end)
        source:play()
        print(source:isPlaying())
        getmetatable(source).play = function() print("replaced") end
        source:clone():play()
        love.audio.stop({ source })
        assert(not source:isPlaying())
        starts[#starts + 1] = true
        love.event.quit(#starts == 1 and "restart" or 0)]], {}, "--frames", "9")
end

function tests.testMainJoinsWholeFloatsAsLuaJitDoes()
    prints("a5 b2.5", 'print("a" .. 10 / 2, "b" .. 5 / 2)')
end

function tests.testPausingAllSizedFilesAndGamma()
    prints("1 false true abc 3 5 0.214 0.5 0.5", [[
        local source = love.audio.newSource("maps/bunnies/music.wav", "static")
        source:clone():release()
        source:play()
        local paused = love.audio.pause()
        print(#paused, source:isPlaying(), love.audio.play(paused) and source:isPlaying())
        love.filesystem.write("a", "abcdef", 4)
        print(love.filesystem.read("string", "a", 3))
        love.filesystem.write("a", 10 / 2)
        print((love.filesystem.read("a")))
        local red, _, _, alpha = love.math.gammaToLinear(0.5, 0, 0, 0.5)
        print(("%.3f %.1f %.1f"):format(red, alpha, love.math.linearToGamma(red)))]])
end

return tests
