// Worlds are drawn in columns. Walls are given from front to back to a strip of the screen, which
// keeps the rows that each column still has open, and records what shows as spans: no opaque pixel
// is in two. Tiles then paint the spans. The view is level.
#pragma once

#include "render/core/mipmaps.h"
#include "render/core/tile.h"

enum { STRIP_WIDTH = 64 }; // a bit for each column fits a word

typedef enum { LOOK_NOTHING, LOOK_SURFACE, LOOK_SKY } LookKind;

// Texture coordinates, 1 for each repeat, are offset + scale * (distance from the wall's left end,
// -z) on a wall, (x, -y) on a floor or ceiling, and (-bearing, tangent below the horizon) in the
// sky.
typedef struct {
    LookKind kind;
    Color color;
    const Mipmaps *texture; // or NULL
    float offset[2], scale[2];
    float light, value;
} Look;

static inline bool look_is_translucent(const Look *look) {
    return look->color >> 24 < 255 ||
           (look->texture && look->texture->opacity == TEXTURE_TRANSLUCENT);
}

// A wall's line as the eye sees it. At a column whose ray goes `slope` across for each unit ahead,
// the depth is (direction[0] - slope * direction[1]) / distance.
typedef struct {
    float left_end[2], direction[2]; // across, ahead
    float distance;                  // of the line from the eye
    float least_depth, most_depth;
    float normal[2]; // in the world
} WallLine;

typedef struct {
    int left, right; // columns of the target
    WallLine line;
    bool solid;
    float floor, ceiling, back_floor, back_ceiling; // heights
    Look floor_look, ceiling_look, lower, middle, upper;
    // The same goes on behind the wall, so a farther wall will paint it in one span.
    bool floor_continues, ceiling_continues;
    int32_t beyond; // noted for each column that stays open
} ColumnWall;

typedef struct Span Span;

// The spans of one strip, in a list for each vector of its columns, from back to front.
typedef struct {
    Span *first[STRIP_WIDTH / FEWEST_LANES];
    // For each MAX_LANES columns, a depth that all their pixels are painted at or before; or 0.
    float backdrop[STRIP_WIDTH / MAX_LANES];
} StripSpans;

typedef struct {
    const View *view;
    const Formula *formula;
    int left;      // a multiple of STRIP_WIDTH
    uint64_t open; // a bit for each column with a row left
    int32_t top[STRIP_WIDTH], bottom[STRIP_WIDTH], beyond[STRIP_WIDTH];
    bool unclipped; // walls hide nothing: they will be painted over each other

    Tile *scratch;     // lends the memory for spans
    StripSpans *spans; // NULL to only find what is seen
    Span *last[STRIP_WIDTH / FEWEST_LANES];
} Strip;

typedef struct {
    SpatialCommand spatial;
    StripSpans *strips; // from the one that holds the clip's left edge
    bool overlaps;      // the strips were `unclipped`
    bool overdraw;
} ColumnsCommand;

// Opens every row of the strip's columns inside `clip`.
void strip_open(Strip *strip, Rect clip, int32_t beyond);
// Whether a box in the plane (min x, min y, max x, max y) may reach an open column.
bool strip_may_show(const Strip *strip, const float bounds[4]);
// Whether the ray of some open column makes headway along a direction in the plane.
bool strip_heads_towards(const Strip *strip, double x, double y);
// The open columns from `left` up to `right`, as bits.
uint64_t strip_open_between(const Strip *strip, int left, int right);

// These take points as x, y in the world, left end first. The first sets `wall->left` and `right`
// for a part of a wall, and says whether any of those columns is open. The second sets `wall->line`
// from the whole wall and that part.
bool strip_span_wall(const Strip *strip, const double part[2][2], ColumnWall *wall);
void strip_aim_wall(const Strip *strip, const double whole[2][2], const double part[2][2],
                    ColumnWall *wall);

// For a prepared command: false if nothing within `radius` of (x, y), at any height, can show.
bool columns_may_show(const ColumnsCommand *command, double x, double y, double radius);

// Returns whether any of the wall's own parts shows.
KERNEL_DECLARE(bool, strip_add_wall, (Strip * strip, const ColumnWall *wall));
// Call after the last wall, unless they overlap.
KERNEL_DECLARE(void, strip_find_backdrop, (const Strip *strip, Rect clip));
KERNEL_DECLARE(void, columns_draw, (const Command *base, Tile *tile, Rect area));
