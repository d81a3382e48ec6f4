---@meta
-- Binary space partitions of walls in the plane.

engine.bsp = {}

---@alias engine.Splitter
---| "best" # Picks lines that cut few walls and keep the tree shallow.
---| "first" # The classic builder: partitions on the first wall of each list.

---@alias engine.WalkOrder "frontToBack"|"backToFront"

---@class engine.BspOptions
---@field splitter? engine.Splitter The default is "best".

---Builds a tree. A wall's front is on the left of its start-to-end direction, with y up.
---Walls of no length are left out.
---@param walls number[][] Each is {x1, y1, x2, y2}.
---@param options? engine.BspOptions
---@return engine.Bsp
function engine.bsp.build(walls, options) end

---A tree. It never changes. Its nodes are numbered from 1, the root.
---@class engine.Bsp: engine.Object
local Bsp = {}

---Counts the nodes, the segments, the cuts that made them, and the levels.
---@return { nodes: integer, segments: integer, splits: integer, depth: integer }
function Bsp:getStats() end

---Iterates over the segments that face a point: `for wall, x1, y1, x2, y2 in tree:walk(x, y) do`.
---`wall` is an index in the list that the tree was built from. One order is the other reversed.
---@param x number
---@param y number
---@param order? engine.WalkOrder The default is "frontToBack".
---@return fun(): integer, number, number, number, number
function Bsp:walk(x, y, order) end

---Finds the leaf that holds a point: a side of a node that has no child there. In a closed map,
---"front" leaves are open space and "back" leaves are solid. An empty tree gives nothing.
---@param x number
---@param y number
---@return integer? node
---@return "front"|"back"|nil side
function Bsp:getLeaf(x, y) end

---Finds the first wall whose front a ray meets. It returns nothing if there is none.
---@param x number
---@param y number
---@param dx number The direction, of any length.
---@param dy number
---@param range? number The default is no limit.
---@return integer? wall
---@return number? distance
---@return number? x
---@return number? y
function Bsp:raycast(x, y, dx, dy, range) end

---Gives two points on a node's partition line.
---@param node integer
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function Bsp:getLine(node) end

---Gives the nodes that a node is linked to, each nil where there is none.
---@param node integer
---@return integer? front
---@return integer? back
---@return integer? parent
function Bsp:getLinks(node) end

---@class engine.BspNode
---@field line number[] x1, y1, x2, y2 of the partition line.
---@field bounds number[] minX, minY, maxX, maxY of the segments here and below.
---@field front? integer
---@field back? integer
---@field parent? integer
---@field convex boolean A leaf whose segments all face each other, and need not lie on its line.
---@field segments { [integer]: number, wall: integer }[] Each is {x1, y1, x2, y2, wall = index}.

---Describes a node in a new table.
---@param node integer
---@return engine.BspNode
function Bsp:getNode(node) end
