// The command that draws a Billboard. While it is whole and square to the screen and its texels are
// only picked, it is a see-through wall that columns paint. Otherwise it is a facet.
#pragma once

#include "render/billboards/billboard.h"
#include "render/core/facet.h"

typedef struct {
    SpatialCommand spatial;
    Billboard billboard;
    const Mipmaps *texture;

    // Filled in when the command is prepared.
    float depth;
    float left, width; // where u is 0, and how far it is to 1, in pixels
    float top;         // where v is 0, above the eye, in the world's units
    float shown[2][2]; // where the source begins and ends, in u and in v
    Facet *facet;      // or NULL
} BillboardCommand;

static inline bool billboard_is_translucent(const BillboardCommand *command) {
    return command->billboard.tint >> 24 < 255 ||
           command->texture->opacity == TEXTURE_TRANSLUCENT || command_blends(&command->spatial);
}

KERNEL_DECLARE(void, billboard_paint, (const Command *base, Tile *tile, Rect area));
