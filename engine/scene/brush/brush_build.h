// What the steps of brushes_build share. Each is false when memory or steps ran out.
#pragma once

#include "scene/brush/brushes.h"

// Corners that are nearer than this are one.
#define WELD_DISTANCE 0.02

// A part of a brush's side that no other brush hides. One with no corners has been dropped.
typedef struct {
    Winding winding;
    uint32_t brush, side;
} Fragment;

typedef struct {
    Brushes *source;
    WindingStack *stack;
    Level *level;
    BoxTree tree; // of the brushes
    ARRAY(Fragment) fragments;
    int64_t steps_left; // so that no heap of brushes can take for ever
} BrushBuild;

static inline const BrushSide *side_of(const BrushBuild *build, const Fragment *fragment) {
    return &build->source->sides.items[fragment->side];
}

static inline const Brush *brush_of(const BrushBuild *build, const Fragment *fragment) {
    return &build->source->brushes.items[fragment->brush];
}

// The same for points that differ only by rounding, nearly always.
static inline uint64_t hash_rounded(uint64_t hash, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        hash = hash_mix(
            hash, (uint64_t)(int64_t)((point[axis] + 4.0 * LEVEL_MAX_COORDINATE) * 256 + 0.49));
    return hash;
}

bool brush_find_fragments(BrushBuild *build);
// Joins neighbours that look alike, where the two make a convex polygon.
bool brush_merge_fragments(BrushBuild *build);
bool brush_drop_outside(BrushBuild *build);
bool brush_add_faces(BrushBuild *build);
bool brush_add_contents(BrushBuild *build);
// Welds the corners of the last part's faces, and puts each on every edge that passes through it.
// Those corners must be the level's last.
bool brush_mend_seams(BrushBuild *build);
