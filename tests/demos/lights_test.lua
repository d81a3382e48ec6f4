local lu = require("luaunit")
local support = require("tests.support")

TestLights = {}

-- Runs the demo with a mod that is called after each update with the frame's number.
local function play(frames, body)
    local source = [[
        local update, frame = engine.update, 0
        function engine.update()
            update(0.25)
            frame = frame + 1
            %s
        end]]
    local mod = support.tempFolder({ ["mod.lua"] = source:format(body) })
    local arguments = { "--headless", "scripts/lights.lua", "--mod", mod, "--size", "32x20" }
    table.move({ "--frames", frames }, 1, 2, #arguments + 1, arguments)
    return support.succeeds(support.run(arguments))
end

function TestLights.testNoCameraEntersTheStone()
    lu.assertEquals(play(600, [[
        world = world or require("lights.temple").build()
        if frame % 200 == 0 then engine.keypressed("c") end
        if frame % 7 == 0 then engine.keypressed("l") end
        local x, y, z = engine.graphics.getCamera()
        local floor, ceiling = world:getHeightsAt(x, y, 8)
        local clear = floor and z > floor + 8 and z < ceiling - 8
        for turn = 1, 8 do
            clear = clear and not world:hitscan(x, y, z, math.cos(turn), math.sin(turn), 0, 8)
        end
        if not clear then print(frame, x, y, z) end
    ]]), "")
end

function TestLights.testAWalkIsSavedAndPlayedBack()
    local output = play(9, [[
        local body = engine.keep("lights", error).body
        if frame == 1 then engine.keypressed("r") end
        if frame <= 5 then body.y = frame * 10 end
        if frame == 6 then engine.keypressed("p") body.y = 0 end
        if frame > 6 then print(("%.0f"):format(select(2, engine.graphics.getCamera()))) end
    ]])
    lu.assertEquals(output, "10\n20\n30\n")
end
