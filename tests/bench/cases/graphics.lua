-- Shapes, text and canvases beside LÖVE, and reading and writing pictures.
local scenes = dofile("tests/bench/peers/love_2d/scenes.lua")

local function scene(name, key)
    return {
        name = name,
        setup = function(bench)
            return scenes[key](engine.graphics, bench.width, bench.height)
        end,
        peers = {
            ["LÖVE"] = function(bench)
                local format = "xvfb-run -a love tests/bench/peers/love_2d %s %d %d"
                return format:format(key, bench.width, bench.height)
            end,
        },
    }
end

-- The command that runs a textured demo at the bench's size.
local function demo(bench, options)
    local format = "%s scripts/explore.lua --headless --size %dx%d %s"
    return format:format(bench.engine, bench.width, bench.height, options)
end

local function picture(bench)
    local path = bench.scratch .. "/picture.png"
    assert(os.execute(demo(bench, "--screenshot " .. path)))
    return path
end

local function sdl(job)
    return function(bench)
        return ("%s %s %s"):format(bench.peer("sdl_png"), job, picture(bench))
    end
end

return {
    scene("10,000 rectangles, half translucent", "rectangles"),
    scene("2,000 circles, half outlined", "circles"),
    scene("5,000 lines", "lines"),
    scene("5,000 pentagons", "polygons"),
    scene("text, 20,000 characters", "text"),
    scene("50,000 particles, moved and drawn", "particles"),
    scene("two canvases drawn on and shown", "canvases"),
    {
        name = "screenshot, packing the PNG",
        setup = function(bench)
            local image = engine.graphics.newImage(picture(bench))
            return function()
                image:encode()
            end
        end,
        peers = { SDL2_image = sdl("save") },
    },
    {
        name = "load PNG",
        setup = function(bench)
            local path = picture(bench)
            return function()
                engine.graphics.newImage(path):release()
            end
        end,
        peers = { SDL2_image = sdl("load") },
    },
    {
        name = "GIF of 60 frames, the whole run",
        sizes = { "640x360" },
        command = function(bench)
            return demo(bench, ("--frames 60 --gif %s/clip.gif"):format(bench.scratch))
        end,
    },
}
