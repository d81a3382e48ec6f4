// Models as scripts see them: model.c has the type and its clips, model_nodes.c its nodes, and
// model_geometry.c its vertices and faces. They are loaded as meshes are, in mesh_load.c.
#pragma once

#include "api/core/object.h"
#include "api/mesh/mesh_draw.h"
#include "scene/model/model.h"

extern const ObjectType model_type;

// engine.model.load, for a model that will not be drawn.
int api_model_read(lua_State *L);
// Does now the work of its first draw. False when out of memory.
bool api_prepare_model(const Model *model, MeshRequest *request);

static inline Model *check_model(lua_State *L, int index) {
    return object_check(L, index, &model_type);
}

// The name of the nth of some list, or NULL.
typedef const char *NameGetter(const void *list, size_t nth);
// An argument that is a name in the list, or a number from 1. Gives an index from 0.
size_t check_named(lua_State *L, int index, const void *list, size_t count, NameGetter *name_of,
                   const char *what);
// A copy is decoded, since a finalizer may release the model meanwhile. NULL gives nil.
int push_model_extras(lua_State *L, const char *json);
