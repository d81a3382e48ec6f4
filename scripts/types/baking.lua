---@meta
-- Baked light in 3D levels. lib/baking.lua makes a plan from a level's entities.

---@alias engine.Falloff "linear"|"inverse"|"inverseSquare"|"softInverseSquare"|"none"|"minimum"

---A lamp has a position, a sun a direction, and a spotlight both.
---@class engine.BakeLight
---@field position? number[]
---@field direction? number[] Where it shines.
---@field surface? string A texture's name, in place of those two: the light is repeated over the faces that have it.
---@field surfaceOffset? number How far before those faces. The default is 2.
---@field brightness? number 256 leaves a texture as it is, and below 0 darkens. The default is 300.
---@field color? number[] r, g, b. The default is white.
---@field falloff? engine.Falloff|fun(p: any): any The default is "linear". A formula reads `p.distance`, `p.position` and `p.normal`, and gives a number or a colour that multiplies the light.
---@field fade? number Multiplies distances for a named falloff. The default is 1.
---@field reach? number It gives nothing beyond this. A linear light then fades to 0 there, whatever its `fade`.
---@field angle? number From a spotlight's middle to its edge, in radians. The default is 20 degrees.
---@field softAngle? number The angle within which it has its full brightness.
---@field angleScale? number How much a slanting surface is dimmed, 0 to 1. The default is 0.5.
---@field style? integer 0 to 254. The default is 0, the only one that bounces.
---@field occlusion? number The default is the plan's.
---@field occlusionGain? number The default is the plan's.
---@field bounceScale? number Multiplies what bounces of it. The default is 1.
---@field channels? integer It lights the entities that have one of these bits. The default is 1.

---How the faces of one entity take light.
---@class engine.BakeEntity
---@field minimum? number
---@field minimumColor? number[]
---@field crease? number Faces that meet at up to this many radians are lit as one curve.
---@field shadow? "usual"|"none"|"self"|"all" What it shades. Usually the world shades all, and what can move nothing.
---@field occluded? boolean False spares it occlusion.
---@field reflects? boolean False keeps light from bouncing off it.
---@field channels? integer The default is 1. With 0 it has the minimum light alone.

---@class engine.BakePlan
---@field lights? engine.BakeLight[]
---@field entities? table<integer, engine.BakeEntity> By their numbers in `getData().entities`.
---@field minimum? number No luxel is darker than this brightness, but for occlusion. The default is 0.
---@field minimumColor? number[]
---@field occlusion? number How much corners are darkened. The default is 0, and 1 is usual.
---@field minimumOcclusion? number The same, for the minimum light. The default is `occlusion`.
---@field occlusionGain? number Below 1 the darkness spreads further from corners. The default is 1.
---@field occlusionDepth? number How far off a surface still occludes. The default is 128.
---@field occlusionAngle? number How far from the normal it is looked for, in radians. The default is 88 degrees.
---@field bounces? integer 0 to 8. The default is 0.
---@field bounceScale? number The default is 1.
---@field bounceColor? number How much textures tint what bounces, 0 to 1. The default is 0.
---@field exposure? number Multiplies all light. The default is 0.5.
---@field gamma? number Above 1 brightens the shadows. The default is 1.
---@field luxelSize? number On meshes, in the level's units. The default is 8.
---@field wait? boolean Returns only when the light is finished, in a window too.

---@class engine.World
local World = {}

---Replaces the light of a .map or of a model level. In a window it returns at once, and the light
---refines over the next frames.
---@param plan engine.BakePlan
function World:bake(plan) end

---Whether the light is still being refined.
---@return boolean
function World:isBaking() end

---The baked light of the ground under a point, with its styles as they now are. 1 leaves a texture
---as it is, and is what a world with no baked light gives.
---@param x number
---@param y number
---@param z number
---@return number r
---@return number g
---@return number b
function World:getLight(x, y, z) end

---Waits for the light, and gives it as a file. A game that has the file need not bake that level.
---@return string? bytes Nothing if it has not been baked.
---@return string? path Where it goes in the game.
function World:encodeLight() end
