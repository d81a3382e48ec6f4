-- Shows models of every format, in a window or as pictures:
--     engine model.glb
--     engine model.stl --headless --screenshot out.png transparent
--     engine model.off --headless --gif turntable.gif
--     engine folder --headless --out thumbnails
--     engine folder --headless --out pictures views=12 depth normals mask
local modelSettings = require("lib.viewer.settings")
local modelView = require("lib.viewer.view")

local STOCK_MODEL = "models/torus.off"
local PICTURE_SIZE = 512 -- unless --size gives another
local TURNTABLE_FRAMES = 180 -- unless --frames gives another count

function engine.load(args)
    local folder = engine.filesystem.getOutput()
    local settings, given = modelSettings.parse(args, folder ~= nil)
    given[1] = given[1] or STOCK_MODEL
    if not engine.window.isOpen() then
        engine.window.setMode(PICTURE_SIZE, PICTURE_SIZE)
    end
    if folder then
        require("lib.viewer.batch").start(modelView.new(settings), folder, given)
    elseif not engine.window.isOpen() then
        require("lib.viewer.turntable").start(modelView.new(settings), given, TURNTABLE_FRAMES)
    else
        require("lib.viewer.window").open(settings, given)
    end
end
