-- One line of text being typed, with a history. It is held as what is before the cursor and what is
-- after, so the cursor can never stand inside a UTF-8 character.

local LONGEST_HISTORY = 200
local LAST_CHARACTER, FIRST_CHARACTER = "[^\128-\191][\128-\191]*$", "^[^\128-\191][\128-\191]*"
local LAST_WORD, FIRST_WORD = "[%w_\128-\255]*[^%w_\128-\255]*$", "^[^%w_\128-\255]*[%w_\128-\255]*"

---@class ui.LineEditor
---@field before string
---@field after string
---@field history string[]
---@field package back integer How far back in the history it is.
---@field package draft string What was being typed before going back.
local LineEditor = {}
LineEditor.__index = LineEditor

---@return ui.LineEditor
function LineEditor.new()
    return setmetatable({ before = "", after = "", history = {}, back = 0, draft = "" }, LineEditor)
end

---@param text string
function LineEditor:insert(text)
    self.before = self.before .. text
end

---Gives the line, adds it to the history, and starts a new one.
---@return string
function LineEditor:take()
    local line, history = self.before .. self.after, self.history
    if line:find("%S") and line ~= history[#history] then
        history[#history + 1] = line
    end
    if #history > LONGEST_HISTORY then
        table.remove(history, 1)
    end
    self.before, self.after, self.back = "", "", 0
    return line
end

local function recall(self, step)
    if self.back == 0 then
        self.draft = self.before .. self.after
    end
    self.back = math.max(0, math.min(self.back + step, #self.history))
    self.before, self.after = self.history[#self.history + 1 - self.back] or self.draft, ""
end

---@param key string
---@param byWord? boolean
function LineEditor:keypressed(key, byWord)
    local before, after = self.before, self.after
    if key == "left" or key == "backspace" then
        local piece = before:match(byWord and LAST_WORD or LAST_CHARACTER) or ""
        self.before = before:sub(1, -#piece - 1)
        self.after = key == "left" and piece .. after or after
    elseif key == "right" or key == "delete" then
        local piece = after:match(byWord and FIRST_WORD or FIRST_CHARACTER) or ""
        self.before = key == "right" and before .. piece or before
        self.after = after:sub(#piece + 1)
    elseif key == "home" then
        self.before, self.after = "", before .. after
    elseif key == "end" then
        self.before, self.after = before .. after, ""
    elseif key == "up" or key == "down" then
        recall(self, key == "up" and 1 or -1)
    end
end

return LineEditor
