// The command that draws a Billboard: a see-through wall that faces the eye.
#pragma once

#include "render/columns/billboard.h"
#include "render/columns/columns.h"

typedef struct {
    SpatialCommand spatial;
    Billboard billboard;

    // Filled in when the command is prepared.
    float depth;
    float left, width; // where u is 0, and how far it is to 1, in pixels
    float top;         // where v is 0, above the eye, in the world's units
} BillboardCommand;

KERNEL_DECLARE(void, billboard_paint, (const Command *base, Tile *tile, Rect area));
