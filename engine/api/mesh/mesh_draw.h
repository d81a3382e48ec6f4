// The matrix and options of mesh:draw, which model:draw takes too. Its handle is the first
// argument.
#pragma once

#include "api/core/api.h"
#include "scene/mesh/rig.h"

typedef struct {
    double transform[3][4], pivot[3];
    MeshStyle style;
    int texture, lightmap, face_color, deform; // places on the stack, or 0
    bool has_shading;
    lua_Integer faces_drawn; // by which faceColor's numbers go on from mesh to mesh
} MeshRequest;

// It leaves things on the stack until the binding returns.
void mesh_request_read(lua_State *L, int matrix, MeshRequest *request);
// The same for `prepare`, which takes no matrix. It takes the images too.
void mesh_request_read_options(lua_State *L, MeshRequest *request);
// Raises if it has an image that no texture coordinates could place.
void mesh_request_check_images(lua_State *L, const MeshRequest *request, bool has_uvs,
                               bool has_lightmap_uvs);
// Call before drawing. Like faceColor, it may run Lua: with that option, hold what is drawn.
void mesh_request_begin(lua_State *L, MeshRequest *request);
// A NULL `mesh` is the first argument's. `rig` may be NULL too.
void mesh_request_draw(lua_State *L, MeshRequest *request, Mesh *mesh, const RigPose *rig);
