---@meta
-- Grid worlds. Columns and rows count from 1 at the top left, as the map is typed. In the world,
-- y grows upwards, and the map's bottom left corner is at (0, 0).

---An image or its path, stretched over one cell; or a colour, as {r, g, b} or "RRGGBB".
---@alias engine.GridLook engine.Image|string|number[]

---What a character stands for. Give one of the first five.
---@class engine.LegendEntry
---@field wall? engine.GridLook|true
---@field door? engine.GridLook|true
---@field empty? true
---@field start? true
---@field object? string The type of an object that stands in the cell's middle.
---@field yaw? number Which way the start or the object faces.

---@class engine.GridObject
---@field type string
---@field x number
---@field y number
---@field yaw number
---@field tile? {image: engine.Image, width: number, height: number} Of a tile object from Tiled, with its size in the world.

---@class engine.GridDescription
---@field rows string[] From the top. Short rows are filled with empty cells.
---@field legend? table<string, engine.LegendEntry> Unless it says otherwise, "#" is a wall, "D" a door, "@" the start, and "." and " " are empty.
---@field name? string
---@field size? number A cell's side. The default is 64.
---@field height? number Of the walls. The default is a cell's side.
---@field floor? engine.GridLook
---@field ceiling? engine.GridLook Without one, the sky shows.
---@field sky? engine.GridLook An image stands on the horizon.
---@field light? number The default is 1.
---@field shade? number Taken from the light of walls that face north or south. The default is 0.
---@field start? number[] x, y and an optional yaw, in place of a start in the rows.
---@field objects? engine.GridObject[] More objects, after those in the rows.

---Makes a grid world from a table, or from the text of a grid map. Its `getData()` holds the map's
---`name` and a list of its `objects`.
---@param description engine.GridDescription|string
---@return engine.GridWorld
function engine.world.newGrid(description) end

---A world of cells. A wall's or door's texture has its character for a name.
---@class engine.GridWorld: engine.World
local GridWorld = {}

---Counts the columns and rows, and gives the size of a cell.
---@return integer columns
---@return integer rows
---@return number size A cell's side.
function GridWorld:getGridSize() end

---Finds the cell at a point. It returns nothing outside the grid.
---@param x number
---@param y number
---@return integer? column
---@return integer? row
function GridWorld:getCellAt(x, y) end

---Gives the point in the middle of a cell.
---@param column integer
---@param row integer
---@return number x
---@return number y
function GridWorld:getCellCenter(column, row) end

---Finds the cell of a wall that `move` or `hitscan` met.
---@param wall integer
---@return integer column
---@return integer row
function GridWorld:getWallCell(wall) end

---Gives what is in a cell.
---@param column integer
---@param row integer
---@return string character
---@return "empty"|"wall"|"door" shape
function GridWorld:getCell(column, row) end

---Changes a cell to what a character of the legend stands for. A new door is shut.
---@param column integer
---@param row integer
---@param character string
function GridWorld:setCell(column, row, character) end

---Gives how far a door is open, from 0 to 1, or nil if the cell is no door.
---@param column integer
---@param row integer
---@return number? open
function GridWorld:getDoor(column, row) end

---Slides a door. What is left of it blocks sight and movement.
---@param column integer
---@param row integer
---@param open number From 0, which is shut, to 1.
function GridWorld:setDoor(column, row, open) end
