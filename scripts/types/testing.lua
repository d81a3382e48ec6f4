---@meta
-- Hooks for tests. They exist only under --trusted.

engine.testing = {}

---Makes the nth allocation from now fail, once. 0 makes none fail.
---@param nth integer
---@return integer left What remained of the last countdown.
function engine.testing.failAfter(nth) end

---Gives the bytes that count towards the memory limit.
---@return integer
function engine.testing.getMemoryUsed() end

---Gives the seconds that the last frame spent on each part, as the overlay shows them.
---@return number lua
---@return number visibility
---@return number shading
---@return number showing
function engine.testing.getFrameTimes() end
