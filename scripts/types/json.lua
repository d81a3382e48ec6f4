---@meta
-- JSON, as glTF, Tiled and other tools write it.

engine.json = {}

---Parses JSON, up to 100 deep. A number with no point or exponent becomes an integer, and `null`
---becomes nil. An error reads "name:line: cause".
---@param text string
---@param name? string For the message.
---@return any value
function engine.json.decode(text, name) end

---Writes a value as JSON, with keys in order. A table of list items is an array, with `null` for
---its holes, and one with names is an object. An empty table is `[]`, unless it was decoded from `{}`.
---@param value any
---@param options? { indent?: boolean } With `indent`, each value has its own line.
---@return string text
function engine.json.encode(value, options) end
