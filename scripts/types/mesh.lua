---@meta
-- Polygon meshes, from files or from tables.

engine.mesh = {}

---Vertices and faces. They can be moved and coloured, but their counts never change.
---@class engine.Mesh: engine.Object
local Mesh = {}

---A file that is being read. Releasing it gives up.
---@class engine.MeshLoader: engine.Object
local MeshLoader = {}

---@class engine.MeshVertex
---@field [integer] number x, y and z
---@field color? number[] r, g, b and an optional a. The default is white.
---@field normal? number[] For smooth shading. Give one to every vertex or to none.
---@field uv? number[] A place on the texture, from its bottom left. To every vertex or to none.
---@field uv2? number[] The same, for a lightmap.

---@class engine.MeshFace
---@field [integer] integer Vertex numbers, counter-clockwise from the front. One is a point, two a line.
---@field color? number[] Replaces the colours of its vertices.

---Gets a face's number, its normal and its centre in the world, and returns a colour as numbers
---or as a table. Returning nothing keeps the face's own colour, or white.
---@alias engine.FaceColor fun(face: integer, nx: number, ny: number, nz: number, x: number, y: number, z: number): number|number[]?, number?, number?, number?

---@class engine.MeshOptions
---@field shading? "flat"|"smooth"|"unlit"|"wireframe" The default is "flat".
---@field visibility? "depth"|"painter"|"convex" What is seen: the nearest pixel (the default), the face whose farthest vertex is nearest, or every front face.
---@field cull? boolean Leaves out faces seen from behind.
---@field edges? boolean|number[] Outlines each polygon, in black or in this colour.
---@field light? number[] The direction towards the light, in the world. By default it is at the eye.
---@field ambient? number The light on a face that the light misses, 0 to 1. The default is 0.2.
---@field value? number What a lighting formula reads as `p.value`.
---@field texture? engine.Image Replaces the mesh's own textures.
---@field lightmap? engine.Image Multiplies the colour, by the vertices' `uv2`. With it, `shading` defaults to "unlit".
---@field decal? boolean|integer Draws it over a surface that it lies on. Of two decals, the higher number (1 to 64) is on top.
---@field affine? boolean Textures and shading ignore perspective within each triangle, as on the PlayStation.
---@field deform? engine.Deform A formula for each vertex, which gives its new position in the mesh's axes.
---@field pivot? number[] The point of the mesh that the matrix sees as its origin. It is subtracted at full precision.
---@field lineWidth? number Of edges, wires and lines, in pixels, up to 256. The default is 1.
---@field pointSize? number In pixels, up to 256. The default is 3.
---@field faceColor? engine.FaceColor Is asked for each face's colour, on every draw.

---Lists the extensions of the model files that can be read, in small letters and with no dot.
---@return string[]
function engine.mesh.getExtensions() end

---Reads a model file as one mesh. The extension picks the format; an unknown one means OFF.
---@param path string
---@return engine.Mesh
function engine.mesh.load(path) end

---Reads a mesh from a string that holds a file's contents.
---@param contents string
---@param name? string Picks the format, as a path does, and appears in errors. The default is "text.off".
---@return engine.Mesh
function engine.mesh.decode(contents, name) end

---Makes a mesh from tables. One without faces is drawn as points.
---@param vertices engine.MeshVertex[]
---@param faces? engine.MeshFace[]
---@return engine.Mesh
function engine.mesh.new(vertices, faces) end

---Starts to read a file in steps, so that frames can be drawn between them.
---@param path string
---@return engine.MeshLoader
function engine.mesh.newLoader(path) end

---Reads some more of the file. With the last step, or an error, the loader is released.
---@param bytes? integer At least this much is read. The default is 32 MiB.
---@return engine.Mesh? mesh After the last step.
---@return string[] paths The other files that this step looked for, such as textures.
function MeshLoader:step(bytes) end

---Gives the share of the file that has been read.
---@return number fraction 0 to 1
function MeshLoader:getProgress() end

---Draws the mesh under the camera, tinted by the colour. Either argument may be left out.
---@param matrix? engine.Matrix Places the mesh in the world.
---@param options? engine.MeshOptions
---@overload fun(self: engine.Mesh, options: engine.MeshOptions)
function Mesh:draw(matrix, options) end

---Does now the work of a first draw with these options, so that no frame has to wait for it.
---@param options? engine.MeshOptions
function Mesh:prepare(options) end

---Finds the face under a point of the screen, if the mesh were drawn now with these arguments.
---Points and lines cannot be picked. The middle of a pixel is at its coordinates plus 0.5.
---@param screenX number
---@param screenY number
---@param matrix? engine.Matrix
---@param options? engine.MeshOptions
---@return integer? face
---@return number? x Where the face is met, in the world.
---@return number? y
---@return number? z
---@overload fun(self: engine.Mesh, screenX: number, screenY: number, options: engine.MeshOptions): integer?, number?, number?, number?
function Mesh:pick(screenX, screenY, matrix, options) end

---Counts the vertices and faces, as the file has them.
---@return integer vertices
---@return integer faces
function Mesh:getCounts() end

---Gives the box round all vertices, used or not. With no vertices it is all zeros.
---@return number minX
---@return number minY
---@return number minZ
---@return number maxX
---@return number maxY
---@return number maxZ
function Mesh:getBounds() end

---Gives it new normals, for smooth shading that keeps sharp edges sharp. Vertices at one place
---count as one. The normals stay as they are when vertices are moved.
---@param crease number Faces that meet at up to this angle, from 0 to pi, are blended.
function Mesh:smooth(crease) end

---Gives the middle of the bounding box, and the distance from there to the farthest vertex.
---@return number x
---@return number y
---@return number z
---@return number radius
function Mesh:getSphere() end

---Gives a vertex's position.
---@param vertex integer
---@return number x
---@return number y
---@return number z
function Mesh:getVertex(vertex) end

---Moves a vertex. What has been drawn stays as it was, and normals that the mesh was given are kept.
---@param vertex integer
---@param x number
---@param y number
---@param z number
function Mesh:setVertex(vertex, x, y, z) end

---Moves many vertices.
---@param positions number[]|number[][] x, y, z, x, y, z ... or a list of {x, y, z}.
---@param first? integer The vertex that gets the first. The default is 1.
function Mesh:setVertices(positions, first) end

---Gives a vertex's colour, or nothing if no vertex has one.
---@param vertex integer
---@return number? r
---@return number? g
---@return number? b
---@return number? a
function Mesh:getVertexColor(vertex) end

---Colours a vertex.
---@param vertex integer
---@param r number
---@param g number
---@param b number
---@param a? number
---@overload fun(self: engine.Mesh, vertex: integer, color: number[])
function Mesh:setVertexColor(vertex, r, g, b, a) end

---Gives a face's vertex numbers, then its colour if it has one that is not a palette index.
---@param face integer
---@return integer[] vertices
---@return number? r
---@return number? g
---@return number? b
---@return number? a
function Mesh:getFace(face) end

---Colours a face, or with no colour leaves it to its vertices.
---@param face integer
---@param r? number
---@param g? number
---@param b? number
---@param a? number
---@overload fun(self: engine.Mesh, face: integer, color: number[])
function Mesh:setFaceColor(face, r, g, b, a) end

---Cuts a face into triangles of its own corners. A concave face keeps its area.
---@param face integer
---@return integer[] vertices Three for each triangle.
function Mesh:getTriangles(face) end

---Writes the mesh in the save folder or under `--out`: as GLB, STL or PLY by the extension, or else
---as OFF. Only GLB holds textures, and the others warn that they leave them out.
---@param path string
function Mesh:save(path) end
