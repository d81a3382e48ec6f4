---@meta
-- Models: meshes on a tree of nodes, with the clips that move them.

engine.model = {}

---A model in a pose. Its nodes, clips and morph targets go by name, or by a number from 1. Of
---several with one name, the first is meant.
---@class engine.Model: engine.Object
local Model = {}

---@class engine.ModelLoadOptions
---@field prepare? boolean False skips `Model:prepare`, for a model that is only measured, or is changed before it is drawn.

---Reads a model of any format, in the file's own axes and units, and prepares it for drawing. One
---that is not glTF has one node.
---@param path string
---@param options? engine.ModelLoadOptions
---@return engine.Model
function engine.model.load(path, options) end

---A model file that is being read.
---@class engine.ModelLoader: engine.MeshLoader
---@field step fun(self: engine.ModelLoader, bytes?: integer): engine.Model?, string[]

---Starts to read a model in steps, as `engine.mesh.newLoader` does a mesh.
---@param path string
---@param options? engine.ModelLoadOptions
---@return engine.ModelLoader
function engine.model.newLoader(path, options) end

---Makes a model that shares this one's data, and starts with a copy of its pose.
---@return engine.Model
function Model:clone() end

---Draws the model as it is posed, with the options of `Mesh:draw`. Without `shading`, meshes that
---have normals are smooth.
---@param matrix? engine.Matrix Places the model in the world.
---@param options? engine.MeshOptions
---@overload fun(self: engine.Model, options: engine.MeshOptions)
function Model:draw(matrix, options) end

---Does `Mesh:prepare` to each of its meshes, which its clones share.
---@param options? engine.MeshOptions
function Model:prepare(options) end

---Gives the box round what shows, as it is posed. It visits every vertex.
---@param onlyUsed? boolean Leaves out vertices that no face has, but for those of a cloud.
---@return number minX
---@return number minY
---@return number minZ
---@return number maxX
---@return number maxY
---@return number maxZ
function Model:getBounds(onlyUsed) end

---Gives the middle of the box round the vertices that are used, and the distance to the farthest.
---@return number x
---@return number y
---@return number z
---@return number radius
function Model:getSphere() end

---Counts the vertices and faces that show. They are numbered on from one node's mesh to the next.
---@return integer vertices
---@return integer faces
function Model:getCounts() end

---Gives where a face's corners are, as it is posed, each with the number of its vertex.
---@param face integer
---@return { [integer]: number, vertex: integer }[]
function Model:getCorners(face) end

---Finds the face under a point of the screen, as `Mesh:pick` does.
---@param screenX number
---@param screenY number
---@param matrix? engine.Matrix
---@param options? engine.MeshOptions
---@return integer? face
---@return number? x Where the face is met, in the world.
---@return number? y
---@return number? z
function Model:pick(screenX, screenY, matrix, options) end

---Tells whether any of its meshes has normals, from the file or from `smooth`.
---@return boolean
function Model:hasNormals() end

---Does `Mesh:smooth` to each of its meshes, which its clones share.
---@param crease number
function Model:smooth(crease) end

---Makes it and its clones white, opaque and lit, for good. What a texture cuts out stays cut out.
function Model:makePlain() end

---Counts the triangles that show. A face of n corners is n - 2.
---@return integer
function Model:getTriangleCount() end

---Gives the `extras` of the scene, or else those of the file, as a new value.
---@return any
function Model:getExtras() end

---Poses what a clip moves. The rest stays as it is.
---@param clip string|integer
---@param seconds number
---@param weight? number Below 1, it goes that part of the way from the pose so far.
---@param once? boolean Past its end the clip holds its last pose. By default it loops.
function Model:animate(clip, seconds, weight, once) end

---Puts the nodes and morph targets back as the file has them. Hidden nodes stay hidden.
function Model:resetPose() end

---Takes the pose of a clone.
---@param other engine.Model
---@param weight? number Below 1, it goes that part of the way from the pose so far.
function Model:copyPose(other, weight) end

---Counts the clips.
---@return integer
function Model:getAnimationCount() end

---Gives a clip's name, if it has one.
---@param clip string|integer
---@return string?
function Model:getAnimationName(clip) end

---Gives the time of a clip's last key.
---@param clip string|integer
---@return number seconds
function Model:getAnimationDuration(clip) end

---Counts the nodes.
---@return integer
function Model:getNodeCount() end

---Gives the number of the node with this name, if there is one.
---@param name string
---@return integer?
function Model:findNode(name) end

---Gives a node's name, if it has one.
---@param node string|integer
---@return string?
function Model:getNodeName(node) end

---Gives the number of a node's parent, if it has one.
---@param node string|integer
---@return integer?
function Model:getNodeParent(node) end

---Gives a node's `extras`, which are Blender's custom properties, as a new value.
---@param node string|integer
---@return any
function Model:getNodeExtras(node) end

---Gives the matrix from a node's axes to the model's, as it is posed.
---@param node string|integer
---@param into? engine.Matrix Is set and returned, in place of a new one.
---@return engine.Matrix
function Model:getNodeMatrix(node, into) end

---Tells whether a node shows: it is in the scene, and neither it nor a node above it is hidden.
---@param node string|integer
---@return boolean
function Model:isNodeVisible(node) end

---Shows or hides a node, with those under it.
---@param node string|integer
---@param visible boolean
function Model:setNodeVisible(node, visible) end

---Gives where a node is in its parent.
---@param node string|integer
---@return number x
---@return number y
---@return number z
function Model:getNodePosition(node) end

---Sets where a node is in its parent.
---@param node string|integer
---@param x number
---@param y number
---@param z number
function Model:setNodePosition(node, x, y, z) end

---Gives how a node is turned in its parent.
---@param node string|integer
---@return number angle
---@return number ax The axis.
---@return number ay
---@return number az
function Model:getNodeOrientation(node) end

---Sets how a node is turned in its parent.
---@param node string|integer
---@param angle number
---@param ax number The axis.
---@param ay number
---@param az number
---@overload fun(self: engine.Model, node: string|integer, turn: engine.Quaternion)
function Model:setNodeOrientation(node, angle, ax, ay, az) end

---Turns a node further, about its own axes: after `animate`, to turn a head or aim an arm.
---@param node string|integer
---@param angle number
---@param ax number The axis.
---@param ay number
---@param az number
---@overload fun(self: engine.Model, node: string|integer, turn: engine.Quaternion)
function Model:rotateNode(node, angle, ax, ay, az) end

---Gives a node's scale.
---@param node string|integer
---@return number x
---@return number y
---@return number z
function Model:getNodeScale(node) end

---Sets a node's scale. One number serves for all three.
---@param node string|integer
---@param x number
---@param y? number
---@param z? number
function Model:setNodeScale(node, x, y, z) end

---Counts the morph targets of a node's mesh, which are Blender's shape keys.
---@param node string|integer
---@return integer
function Model:getMorphCount(node) end

---Gives a morph target's name, if it has one.
---@param node string|integer
---@param target string|integer
---@return string?
function Model:getMorphName(node, target) end

---Gives a morph target's weight.
---@param node string|integer
---@param target string|integer
---@return number
function Model:getMorphWeight(node, target) end

---Sets a morph target's weight, which is usually from 0 to 1.
---@param node string|integer
---@param target string|integer
---@param weight number
function Model:setMorphWeight(node, target, weight) end
