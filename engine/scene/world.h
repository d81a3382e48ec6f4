// A level: sectors with walls between them, in a BSP tree or on a grid. A wall map is one sector
// with one-sided walls; a grid's floor, ceiling and light are its sector 0.
#pragma once

#include "base/array.h"
#include "render/image.h"
#include "scene/bsp.h"

enum { NO_SECTOR = -1, NO_TEXTURE = -1 };

typedef enum { SURFACE_ABSENT, SURFACE_SHOWN, SURFACE_SKY } SurfaceKind;

// On a wall, texel = offset + scale * (distance from the wall's left end as seen from its front,
// which is its *end* point; distance below the height that the part is pegged to).
// On a floor or ceiling, texel = offset + scale * (x, -y).
typedef struct {
    SurfaceKind kind;
    int32_t texture; // a slot of the world's textures, or NO_TEXTURE for a flat colour
    Color color;     // multiplies the texture; alpha counts in a two-sided wall's middle alone
    float offset[2], scale[2];
    float value; // p.value
} Surface;

typedef struct {
    float floor_height, ceiling_height;
    float light; // p.light
    Surface floor, ceiling;
} Sector;

// One side of a line, seen from its front only. A line between two sectors is two walls.
typedef struct {
    Segment segment;
    int32_t sector;      // in front
    int32_t back_sector; // or NO_SECTOR for a solid wall, which shows only its middle
    Surface upper, middle, lower;
    float light;                         // added to the sector's
    bool upper_unpegged, lower_unpegged; // as in Doom; the second also governs the middle
} Wall;

typedef struct Grid Grid;

typedef struct {
    Shared shared;
    ARRAY(Sector) sectors;
    ARRAY(Wall) walls;
    ARRAY(Image *) textures; // retained, never NULL; replacing one animates all that show it
    int32_t sky;             // a texture slot, or NO_TEXTURE for `sky_color`
    Color sky_color;
    float sky_repeats; // how often the sky's image goes round the horizon
    float sky_horizon; // the row of the image at eye level, as a fraction of its height

    Bsp *tree; // over `walls`, and up to date whenever the world is drawn; NULL in a grid
    Grid *grid;
} World;
