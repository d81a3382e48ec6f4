// Brushes cut each other, but meshes do not. Light is blended between luxels, so it would show
// beyond a thin wall that stands on one large face. For baking, such faces are cut along the wall.
#pragma once

#include "scene/baking/bake_plan.h"
#include "scene/level/level.h"

typedef struct {
    Mesh *mesh;     // each corner has a vertex of its own, with the same number
    bool *is_piece; // of each face: it was cut from a larger one. In counted memory
} CutMesh;

// Of a part's mesh. The level's collision trees must be built. False when out of memory.
bool mesh_cut_along_walls(const Level *level, const LevelPart *part, const BakePlan *plan,
                          CutMesh *result);
