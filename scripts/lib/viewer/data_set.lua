-- A data set: evenly spaced views of each model, with depth, normals, masks and cameras on request.
-- Every file is whole or absent, and one folder has one set of settings. So a run can go on from
-- any earlier one by drawing only what is missing.
local modelSettings = require("lib.viewer.settings")

local fs, g, json = engine.filesystem, engine.graphics, engine.json

local SETTINGS_FILE = "view-settings.json"
local DEPTH_STEPS = 65535

local dataSet = {}

-- Gives the time from which the folder's pictures were made with these settings.
local function settle(settings, folder)
    local path, wanted = folder .. "/" .. SETTINGS_FILE, modelSettings.ofPictures(settings)
    wanted.size = ("%dx%d"):format(g.getDimensions())
    local info = fs.getInfo(path, "file")
    if not info then
        assert(fs.write(path, json.encode(wanted, { indent = true })))
        return math.huge
    end
    local earlier, changes = json.decode(assert(fs.read(path)), path), {}
    for name, value in pairs(wanted) do
        local before = type(earlier) == "table" and earlier[name] or false
        if json.encode(before) ~= json.encode(value) then
            changes[#changes + 1] = ("%s=%s"):format(name, json.encode(before):gsub('"', ""))
        end
    end
    table.sort(changes)
    if changes[1] then
        error(("%s holds pictures made with %s: give the same settings, or another folder"):format(
            folder, table.concat(changes, " ")), 0)
    end
    return info.modtime
end

local function describeCameras(view, path, turnTo)
    local width, height = g.getDimensions()
    local views, unit = {}, 0
    for number = 1, view.settings.views do
        turnTo(number)
        local camera = view:describeCamera(width, height)
        unit, camera.farthest = camera.farthest / DEPTH_STEPS, nil
        views[number] = camera
    end
    return json.encode({ model = path, width = width, height = height, depthUnit = unit,
        views = views })
end

-- The files that a model refers to are listed, so that it need not be loaded to find them. No run
-- replaces a file that it reads, so a changed list takes the next number, whose path this gives.
local function readSources(target)
    local sources, path, number = "", target .. "/sources.txt", 1
    while fs.getInfo(path) do
        sources, number = fs.read(path) or "", number + 1
        path = ("%s/sources-%d.txt"):format(target, number)
    end
    return sources, path
end

-- Gives the time at which the last of a model's files changed, and whether all could be seen. One
-- that lies outside the folder can be seen only once the model is loaded.
local function findLastChange(path, sources)
    local info, areSeen = fs.getInfo(path), true
    local last = info and info.modtime or math.huge
    for source in sources:gmatch("[^\n]+") do
        info = fs.getInfo(source)
        last, areSeen = math.max(last, info and info.modtime or last), areSeen and info ~= nil
    end
    return last, areSeen
end

-- Gives the paths of the files that are absent or older than `since`, by kind and number.
local function findMissing(settings, target, since)
    local pattern = ("%%s/%%s_%%0%dd.png"):format(math.max(2, #tostring(settings.views - 1)))
    local missing = {}
    local function check(key, file)
        local made = since < math.huge and fs.getInfo(file, "file")
        missing[key] = not (made and made.modtime >= since) and file or nil
    end
    for _, kind in ipairs({ "view", "depth", "mask", "normals" }) do
        for number = 1, (kind == "view" or settings[kind]) and settings.views or 0 do
            check(kind .. number, pattern:format(target, kind, number - 1))
        end
    end
    if settings.cameras or settings.depth then
        check("cameras", target .. "/cameras.json")
    end
    return missing
end

local function drawGeometry(view, number, missing)
    local canvas, files = view:newGeometry(), {}
    for _, kind in ipairs({ "depth", "mask", "normals" }) do
        files[#files + 1] = missing[kind .. number] and {
            image = canvas,
            path = missing[kind .. number],
            content = kind == "normals" and "color" or kind,
            unit = kind == "depth" and view:farthest() / DEPTH_STEPS or nil,
        }
    end
    return files
end

local function drawMissing(view, path, missing, turnTo, save)
    for number = 1, view.settings.views do
        if missing["view" .. number] then
            turnTo(number)
            save({ { image = view:newStill(), path = missing["view" .. number] } })
        end
    end
    for number = 1, view.settings.views do
        if missing["depth" .. number] or missing["mask" .. number]
            or missing["normals" .. number] then
            turnTo(number)
            save(drawGeometry(view, number, missing))
        end
    end
    if missing.cameras then
        save({ { text = describeCameras(view, path, turnTo), path = missing.cameras } })
    end
end

---Checks the settings against those of the pictures that the folder holds.
---@param view modelView.View
---@param folder string
---@return fun(path: string, target: string): function? plan Gives the work that a model may still
---need: a function that draws the view's model. It takes a function that saves a list of files, and
---the paths that the model refers to.
function dataSet.open(view, folder)
    local settings = view.settings
    local settled, firstYaw = settle(settings, folder), settings.yaw
    local function turnTo(number)
        settings.yaw = (firstYaw + 360 * (number - 1) / settings.views) % 360
    end

    return function(path, target)
        local listed, nextList = readSources(target)
        local changed, areSeen = findLastChange(path, listed)
        if areSeen and not next(findMissing(settings, target, math.max(settled, changed))) then
            return nil
        end
        return function(save, paths)
            local sources = paths[1] and table.concat(paths, "\n") .. "\n" or ""
            if sources ~= listed then
                save({ { text = sources, path = nextList } })
            end
            local since = math.max(settled, (findLastChange(path, sources)))
            drawMissing(view, path, findMissing(settings, target, since), turnTo, save)
        end
    end
end

return dataSet
