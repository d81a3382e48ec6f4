// Makes a level's part from brushes, which are convex solids that may touch and overlap.
#pragma once

#include "base/error.h"
#include "scene/brush/box_tree.h"
#include "scene/level/level.h"
#include "scene/level/winding.h"

enum { BRUSH_MAX_SIDES = 512 };

// A solid brush hides what is inside any other, and each hides what is inside its own kind.
typedef enum {
    BRUSH_SOLID,
    BRUSH_SEE_THROUGH, // it collides, but what is behind it shows
    BRUSH_CLIP,
    BRUSH_ILLUSION, // it is only drawn
    BRUSH_WATER,
    BRUSH_SLIME,
    BRUSH_LAVA
} BrushKind;

typedef struct {
    double plane[4]; // facing out
    float texture_axes[2][4];
    uint32_t material; // or NO_INDEX for a side that is not drawn
    Winding winding;   // empty if the other sides cut it all away
} BrushSide;

typedef struct {
    uint32_t first_side, side_count;
    BrushKind kind;
    bool two_sided;   // it is seen from inside too
    bool keeps_faces; // only a solid brush hides any of it
    int32_t entity;   // for its faces
    Extent box;       // with a small margin
} Brush;

typedef struct {
    ARRAY(Brush) brushes;
    ARRAY(BrushSide) sides;
    WindingStack stack;
} Brushes;

void brushes_free(Brushes *brushes);
// Finds the windings and box of a brush from its planes. NULL, or else what is wrong with it. The
// stack tells if memory ran out.
const char *brushes_shape(Brushes *brushes, Brush *brush);
// Gives the level's last part its faces, colliders and contents. If that part is the world, and
// seals its entities in, the faces outside are left out. The error does not name the file.
bool brushes_build(Brushes *brushes, Level *level, Error *error);
