---@meta
-- Ending a script, running another, and time.

engine.event = {}
engine.timer = {}

---Ends the script before the next frame. If the launcher started it, that comes back.
---@param status? integer The exit status, 0 to 255. The default is 0.
function engine.event.quit(status) end

---Runs another script, game, model or map before the next frame, in a fresh Lua state. The path
---must be one that this script can read.
---@param path string
---@param args? string[]
function engine.event.switch(path, args) end

---Reloads before the next frame, as saving a file does.
function engine.event.reload() end

---Sets how many frames a headless run lasts, unless the user gave --frames.
---@param frames number It may be math.huge.
---@return number limit The limit that is in force.
function engine.event.setFrameLimit(frames) end

---Tells whether --gif was given.
---@return boolean
function engine.event.isRecordingGif() end

---Gives the seconds since the script started, by the real clock. What is drawn from it does not
---replay: add up `dt` instead.
---@return number
function engine.timer.getTime() end

---Gives the `dt` of the last update.
---@return number
function engine.timer.getDelta() end

---Gives the average `dt` of recent frames.
---@return number
function engine.timer.getAverageDelta() end

---Gives the frames a second that recent time steps come to.
---@return integer
function engine.timer.getFPS() end

---Waits.
---@param seconds number At most 1.
function engine.timer.sleep(seconds) end
