// Meshes as scripts see them: mesh.c has the type, mesh_load.c and mesh_new.c make one, and
// mesh_draw.c has the methods that need the camera.
#pragma once

#include "api/core/object.h"
#include "formats/mesh/mesh_format.h"
#include "scene/mesh/mesh.h"

extern const ObjectType mesh_type;

static inline Mesh *check_mesh(lua_State *L, int index) {
    return object_check(L, index, &mesh_type);
}

// How a file that a script loads gets at those that it names.
MeshAssets api_file_assets(lua_State *L);
// An angle from 0 to pi.
double check_crease(lua_State *L, int index);
// Pushes the face's number and the point where the ray meets it, and returns 4.
int push_mesh_hit(lua_State *L, MeshHit hit, const double origin[3], const double direction[3]);
