-- The viewer without a window, on one model: a thumbnail, or a GIF of one turn.
local modelFiles = require("lib.viewer.files")

local g = engine.graphics

local FRAME_RATE = 60

local turntable = {}

---Sets the engine's callbacks. The model turns once in the course of the run, so one frame is a
---thumbnail. A clip plays a whole number of times, so that the GIF loops.
---@param view modelView.View
---@param given string[] Files and folders.
---@param gifFrames integer How long a GIF is, unless the user has said.
function turntable.start(view, given, gifFrames)
    local paths = modelFiles.expand(given).paths
    if #paths > 1 then
        error(("there are %d models: add --out FOLDER for a thumbnail of each"):format(#paths), 0)
    end
    local frames = engine.event.setFrameLimit(engine.event.isRecordingGif() and gifFrames or 1)
    local frame, firstYaw, firstTime = 0, view.settings.yaw, view.settings.time
    local good, message = pcall(function()
        view:setModel(engine.model.load(paths[1], { prepare = false }), paths[1])
    end)
    if not good then
        error(modelFiles.cause(message), 0)
    end
    local plays = view.duration > 0 and frames / FRAME_RATE / view.duration or 0
    local seconds = math.max(1, math.floor(plays + 0.5)) * view.duration

    function engine.draw()
        view.settings.yaw, view.time = firstYaw - 360 * frame / frames, frame / FRAME_RATE
        view.settings.time = firstTime + seconds * frame / frames
        frame = frame + 1
        local still <close> = view:newStill()
        g.clear(0, 0, 0, 0)
        g.draw(still)
    end
end

return turntable
