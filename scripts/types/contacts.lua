---@meta
-- The broad phase, on which lib/objects.lua is built.

---An upright cylinder. Its fields are its own, or inherited from `__index` tables.
---@class engine.Body
---@field x number
---@field y number
---@field radius number
---@field fromX? number Where it began this step. It touches whatever it met on the way.
---@field fromY? number
---@field z? number Its foot. The default is 0.
---@field height? number The default is no limit.

---Finds the bodies that touch, in the order in which they met. Pair n is the bodies at the indices
---`pairs[2 * n - 1]` and `pairs[2 * n]`; entries past the last pair are left as they were.
---@param bodies engine.Body[] Up to 1,048,576, with up to 4,194,304 pairs.
---@param pairs integer[] Is filled in. Use one table again and again, and nothing is allocated.
---@param wanted? boolean[] One for each body. A pair is left out if neither of its two is true.
---@return integer count Of pairs.
function engine.world.findTouching(bodies, pairs, wanted) end
