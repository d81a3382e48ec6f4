// Charts for the meshes of a level's parts. They follow the brushes' in the level's light, and are
// baked as those are. For drawing, each part's are then copied into one image.
#pragma once

#include "render/core/renderer.h"
#include "scene/level/level.h"

typedef struct MeshCharts MeshCharts;
struct BakePlan;

// Gives each part with a mesh its `charts` and `lightmap`, and a mesh with `lightmap_uvs`. The
// charts' luxels are then not valid. After a failure, those parts have none of these.
bool mesh_charts_lay_out(Level *level, const struct BakePlan *plan, Error *error);
// A face's chart, or NO_CHART.
int32_t mesh_chart_of(const MeshCharts *charts, uint32_t face, float light_axes[2][4]);
// Brings the lightmaps up to date with the luxels and the styles. False when out of memory.
bool mesh_charts_paint(const Level *level, Renderer *renderer);
