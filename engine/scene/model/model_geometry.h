// The parts of a model that show, as they are posed, taken together.
#pragma once

#include "base/error.h"
#include "scene/model/model.h"

size_t model_triangle_count(Model *model);
// All 0 if nothing shows. False when out of memory.
bool model_bounds(Model *model, double low[3], double high[3]);
// One mesh with the faces of all the parts in turn, at rest. It takes over the data's reference.
// NULL on failure.
Mesh *model_data_flatten(ModelData *data, Error *error);
