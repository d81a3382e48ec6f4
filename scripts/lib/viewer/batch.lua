-- The viewer on many models: a thumbnail of each, or a data set. The work is one coroutine, which
-- yields often enough that no callback runs out of time.
local dataSet = require("lib.viewer.data_set")
local modelFiles = require("lib.viewer.files")

local SLICE = 0.1 -- seconds of work in one callback
local MOST_WAITING_FILES, MOST_WAITING_PIXELS = 48, 1 << 23

local batch = {}

-- Each model's name without its extension. Where two would be the same, a thumbnail's gets a
-- number; in a data set both keep their extensions, so that neither is ever taken for the other's.
local function chooseNames(names, keepExtensions)
    local stems, uses, taken = {}, {}, {}
    for index, name in ipairs(names) do
        stems[index] = name:match("^(.+)%.[^./]*$") or name
        uses[stems[index]] = (uses[stems[index]] or 0) + 1
    end
    for index, stem in ipairs(stems) do
        stem = keepExtensions and uses[stem] > 1 and names[index]:gsub("%.([^./]*)$", "-%1") or stem
        local choice, number = stem, 1
        while taken[choice] do
            number = number + 1
            choice = stem .. "-" .. number
        end
        stems[index], taken[choice] = choice, true
    end
    return stems
end

local function reportSkipped(found)
    for _, message in ipairs(found.skipped) do
        warn("skipped " .. message)
    end
    local kinds = {}
    for extension, count in pairs(found.others) do
        local kind = extension == "" and "no extension" or "." .. extension
        kinds[#kinds + 1] = ("%s (%d)"):format(kind, count)
    end
    table.sort(kinds)
    if kinds[1] then
        warn("skipped files that are not models of a known kind: " .. table.concat(kinds, ", "))
    end
end

---@class batch.Run
---@field view modelView.View
---@field total? integer Of the models in this shard, once they are listed.
---@field done integer
---@field failures integer
---@field files engine.ImageFile[] Wait to be written together, which is faster.
---@field lines string[] Are printed when those have been.
---@field deadline number
---@field unwritable? boolean
local Run = {}
Run.__index = Run

function Run:write()
    self.unwritable = true -- unless this gets to its end
    engine.graphics.saveImages(self.files)
    self.unwritable = false
    for _, file in ipairs(self.files) do
        file.image:release()
    end
    if self.lines[1] then
        print(table.concat(self.lines, "\n"))
    end
    self.done, self.files, self.lines = self.done + #self.lines, {}, {}
end

function Run:pause()
    if engine.timer.getTime() > self.deadline then
        self:write()
        coroutine.yield()
    end
end

-- Each file has an `image`, which this takes over, or a `text`.
function Run:save(files)
    for _, file in ipairs(files) do
        if file.text then
            self.unwritable = true
            assert(engine.filesystem.write(file.path, file.text))
            self.unwritable = false
        else
            self.files[#self.files + 1] = file
        end
    end
    local width, height = engine.graphics.getDimensions()
    if #self.files >= math.min(MOST_WAITING_FILES, MOST_WAITING_PIXELS // (width * height)) then
        self:write()
    end
    self:pause()
end

function Run:draw(path, work)
    local loader <close> = engine.model.newLoader(path, { prepare = false })
    local sources, model = {}, nil
    while not model do
        local paths
        model, paths = loader:step()
        table.move(paths, 1, #paths, #sources + 1, sources)
        if not model then self:pause() end
    end
    self.view:setModel(model, path)
    self:pause()
    work(function(files) self:save(files) end, sources)
end

-- A model that fails is reported and passed over. A file that cannot be written ends the run.
function Run:process(path, target, work)
    local outcome = target .. " is there already"
    if work then
        local good, message = pcall(self.draw, self, path, work)
        engine.graphics.setCanvas()
        self.view:setModel(nil)
        if self.unwritable then
            error(modelFiles.cause(message), 0)
        elseif not good then
            message = modelFiles.cause(message)
            warn(message:find(path, 1, true) and message or path .. ": " .. message)
            self.failures = self.failures + 1
        end
        outcome = good and target or path .. " failed"
    end
    local number = self.done + #self.lines + 1
    table.insert(self.lines, ("[%d/%d] %s"):format(number, self.total, outcome))
    self:pause()
end

function Run:processAll(folder, given)
    local view, settings = self.view, self.view.settings
    local found = modelFiles.expand(given, function() self:pause() end)
    local isFile = #found.paths == 1 and folder:lower():find("%.png$")
    if isFile and settings.views then
        error(("a data set needs a folder for --out, not %s"):format(folder), 0)
    end
    folder = folder:match("^(.-)/*$")
    local plan = settings.views and dataSet.open(view, folder)
    local names = chooseNames(found.names, plan ~= nil)
    local shard, shards = table.unpack(settings.shard or { 1, 1 })
    local first = (shard - 1) % shards + 1
    self.total = (#names - first) // shards + 1
    if first == 1 then
        reportSkipped(found)
    end
    for index = first, #names, shards do
        local path, target = found.paths[index], folder .. "/" .. names[index]
        if plan then
            self:process(path, target, plan(path, target))
        else
            target = isFile and folder or target .. ".png"
            self:process(path, target, function(save)
                save({ { image = view:newStill(), path = target } })
            end)
        end
    end
    self:write()
end

---Sets the engine's callbacks.
---@param view modelView.View
---@param folder string What --out names.
---@param given string[] Files and folders.
function batch.start(view, folder, given)
    local run = setmetatable({ view = view, done = 0, failures = 0, files = {}, lines = {} }, Run)
    local job = coroutine.create(run.processAll)
    engine.event.setFrameLimit(math.huge)

    function engine.draw()
        run.deadline = engine.timer.getTime() + SLICE
        local good, message = coroutine.resume(job, run, folder, given)
        if not good then
            error(message, 0)
        elseif coroutine.status(job) == "dead" then
            engine.event.quit(run.failures > 0 and 1 or 0)
        end
    end

    function engine.quit()
        if run.done ~= run.total then
            error(("stopped after %d of %s models"):format(run.done, run.total or "the"), 0)
        elseif run.failures > 0 then
            warn(("%d of %d models could not be read"):format(run.failures, run.total))
        end
    end
end

return batch
