-- The viewer without a window. Each function here sets the engine's callbacks.
local modelFiles = require("lib.viewer.files")

local g = engine.graphics

local pictures = {}

---Draws one model, which turns once in the course of the run. One frame is thus a thumbnail.
---@param view modelView.View
---@param paths string[]
---@param gifFrames integer How long a GIF is, unless the user has said.
function pictures.turntable(view, paths, gifFrames)
    if #paths > 1 then
        error(("there are %d models: add --out FOLDER for a thumbnail of each"):format(#paths), 0)
    end
    local frames = engine.event.setFrameLimit(engine.event.isRecordingGif() and gifFrames or 1)
    local frame, firstYaw = 0, view.settings.yaw
    local good, result = pcall(engine.mesh.load, paths[1])
    view:setMesh(good and result or error(modelFiles.cause(result), 0), paths[1])

    function engine.draw()
        view.settings.yaw, view.time = firstYaw - 360 * frame / frames, frame / 60
        frame = frame + 1
        local still <close> = view:newStill()
        g.clear(0, 0, 0, 0)
        g.draw(still)
    end
end

-- cube.off becomes cube.png, unless that name is taken.
local function pictureName(name, taken)
    local stem = name:match("^(.+)%.[^./]*$") or name
    local choice, number = stem, 1
    while taken[choice] do
        number = number + 1
        choice = stem .. "-" .. number
    end
    taken[choice] = true
    return choice .. ".png"
end

---Writes a picture of each model. Work is spread over frames, so no callback runs out of time.
---@param view modelView.View
---@param folder string
---@param paths string[]
---@param names string[]
function pictures.thumbnails(view, folder, paths, names)
    local index, failures, taken, loader = 1, 0, {}, nil
    local single = #paths == 1 and folder:lower():find("%.png$")
    engine.event.setFrameLimit(math.huge)

    local function advance(outcome)
        print(("[%d/%d] %s"):format(index, #paths, outcome))
        index, loader = index + 1, nil
    end

    local function readSome()
        loader = loader or engine.mesh.newLoader(paths[index])
        view:setMesh(loader:step(), paths[index])
    end

    function engine.update()
        if paths[index] then
            local good, message = pcall(readSome)
            if not good then
                failures = failures + 1
                warn(modelFiles.cause(message))
                advance(paths[index] .. " failed")
            end
        end
    end

    function engine.draw()
        if view.mesh then
            local path = folder:match("^(.-)/*$") .. "/" .. pictureName(names[index], taken)
            local still <close> = view:newStill()
            still:save(single and folder or path)
            view:setMesh(nil)
            advance(single and folder or path)
        end
        if not paths[index] then
            engine.event.quit(failures > 0 and 1 or 0)
        end
    end

    function engine.quit()
        if paths[index] then
            error(("stopped after %d of %d models"):format(index - 1, #paths), 0)
        elseif failures > 0 then
            warn(("%d of %d models could not be read"):format(failures, #paths))
        end
    end
end

return pictures
