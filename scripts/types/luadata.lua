---@meta
-- Data that is written as Lua, on which lib/store.lua is built.

engine.luadata = {}

---Parses an optional `return`, and then a constant or a table of them, up to 100 deep. Nothing is
---run. An error reads "name:line: cause".
---@param text string
---@param name? string For the message.
---@return any value
function engine.luadata.decode(text, name) end
