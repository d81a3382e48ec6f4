-- Shows OFF and OBJ models, in a window or as pictures:
--     engine model.off
--     engine model.off --headless --screenshot out.png transparent up=z
--     engine model.off --headless --gif turntable.gif
--     engine folder --headless --out thumbnails
local modelFiles = require("lib.viewer.files")
local modelSettings = require("lib.viewer.settings")
local modelView = require("lib.viewer.view")
local pictures = require("lib.viewer.pictures")

local STOCK_MODEL = "models/torus.off"
local PICTURE_SIZE = 512 -- unless --size gives another
local TURNTABLE_FRAMES = 180 -- unless --frames gives another count

function engine.load(args)
    local settings, given = modelSettings.parse(args)
    given[1] = given[1] or STOCK_MODEL
    local folder = engine.filesystem.getOutput()
    if not engine.window.isOpen() then
        engine.window.setMode(PICTURE_SIZE, PICTURE_SIZE)
    end
    if folder then
        pictures.thumbnails(modelView.new(settings), folder, modelFiles.expand(given))
    elseif not engine.window.isOpen() then
        pictures.turntable(modelView.new(settings), modelFiles.expand(given), TURNTABLE_FRAMES)
    else
        require("lib.viewer.window").open(settings, given)
    end
end
