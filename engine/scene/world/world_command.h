// The two ways to draw a world, between which world_draw.c chooses.
#pragma once

#include "render/columns/columns.h"
#include "render/polygons/footprint.h"
#include "scene/world/world_draw.h"

// Where the eye is, as far as it decides what is drawn.
typedef struct {
    bool inside;     // in a sector, between its floor and its ceiling, and in perspective
    bool two_sided;  // the backs of surfaces are drawn too
    float low, high; // if it is not inside: the heights that the world keeps between
} Vantage;

typedef struct {
    union {
        SpatialCommand spatial;
        ColumnsCommand columns;
        PolygonsCommand polygons;
    };
    bool in_columns;
    const World *world;
    WorldStyle style;
    Vantage vantage;
    const struct LevelScene *level_scene; // for a level
    // For polygons: how far anything shows in each direction. NULL until it is asked for.
    Reaches *reaches;
} WorldCommand;

// Each pair fills in its part of a command, which is false when out of memory; and sets to true the
// entries of `seen` of the walls that show.
bool world_columns_begin(Renderer *renderer, WorldCommand *command);
void world_columns_find_walls(const World *world, const View *view, Rect clip, bool *seen);
bool world_polygons_begin(Renderer *renderer, WorldCommand *command);
void world_polygons_find_walls(const World *world, const View *view, Vantage vantage, Rect clip,
                               bool *seen);
