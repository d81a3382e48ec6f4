-- The engine on a desktop as people have it: a window manager, a gamepad, their own keyboard.

local lu = require("luaunit")
local process = require("tests.support.process")
local support = require("tests.support")

local tests = {}

local function start(source, options, ...)
    local folder = support.tempFolder({ ["main.lua"] = source })
    return process.inWindow({ folder, ... }, options), folder
end

function tests.testAGamepadIsThereInLoadAndAnnouncedAfterEach()
    local shim, recording = support.tempPath("gamepad.so"), support.tempPath("play.txt")
    support.shell("cc -D_GNU_SOURCE -shared -fPIC tests/support/virtual_gamepad.c "
        .. "$(pkg-config --cflags --libs sdl2) -o " .. support.quote(shim))
    local source = [[
        function engine.load() print("load", #engine.joystick.getJoysticks()) end
        function engine.joystickadded(pad) print("added", pad:isConnected()) end
        function engine.keypressed(key)
            if key == "r" then engine.event.reload() else engine.event.switch("main.lua") end
        end]]
    local variables = "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" .. support.quote(shim)
    local game <close>, folder = start(source, { variables = variables }, "--record", recording)
    local once = "load\t1\nadded\ttrue\n"
    for _, key in ipairs({ "r", "s" }) do
        game:waitFor(once)
        game:send("key " .. key)
    end
    game:waitFor(once)
    game:clickClose()
    lu.assertEquals(game:status(), 0)
    lu.assertEquals(game:output(), once:rep(3))
    local replay = support.run({ "--headless", ".", "--replay", recording }, { directory = folder })
    lu.assertEquals(support.succeeds(replay), once:rep(3))
end

local SIZES = [[
    engine.window.setMode(400, 300)
    function engine.keypressed() engine.window.setMode(500, 200) print("set") end
    function engine.resize(...) print("resize", ...) end
    function engine.mousepressed() print("screen", engine.graphics.getDimensions()) end]]

-- The title bar shifts a window by less than this.
local function waitUntilCentred(game, width, height)
    local found
    process.waitUntil(function()
        found = game:run("xwininfo -id WINDOW")
        local x, y, w, h = found:match("X: +(%S+).-Y: +(%S+).-Width: (%d+).-Height: (%d+)")
        return tonumber(w) == width and tonumber(h) == height
            and math.abs(x + w / 2 - 512) < 30 and math.abs(y + h / 2 - 384) < 30
    end, function() return "a centred window in:\n" .. found end)
end

function tests.testSetModeCentresTheWindowEvenIfItWasMaximised()
    local game <close> = start(SIZES, { manager = true })
    waitUntilCentred(game, 400, 300)
    game:run("wmctrl -i -r WINDOW -b add,maximized_vert,maximized_horz")
    game:waitFor("resize\t1024")
    game:send("key a")
    game:waitFor("set")
    waitUntilCentred(game, 500, 200)
    game:waitFor("resize\t500\t200")
    game:send("mousemove --window WINDOW 9 9 click 1")
    lu.assertEquals(game:waitFor("screen\t(.-)\n"), "500\t200")
end

-- The keys are X's numbers for places: 49 is below Escape, 26 is E, 46 is L and 36 is Return.
function tests.testTheConsolesKeyPutsNoAccentOnTheFirstLetter()
    local options = { layout = "de", variables = "LC_ALL=C.UTF-8" }
    local game <close> = start("e = setmetatable({}, { __tostring = function() "
        .. "print('plain') return '' end })", options)
    game:send("key 49 26 36")
    game:waitFor("plain")
end

function tests.testARussianKeyboardHasTheLatinLetters()
    local game <close> = start([[
        function engine.keypressed(...) print(engine.keyboard.isDown("l"), ...) end
        engine.textinput = print]], { layout = "ru", variables = "LC_ALL=C.UTF-8" })
    game:send("key 46")
    game:waitFor("true\tl\tl\tfalse\nд")
end

return tests
