// Large, flat, convex polygons under any camera. They are given from front to back to a region of
// the screen, which keeps a bit for each pixel that is still open, and records what shows as
// patches: no opaque pixel is in two, so each is textured once. Tiles then paint the patches.
//
// A polygon is the half-planes of its edges, worked out from homogeneous corners, so nothing is
// clipped, and a corner may be infinitely far. Each is widened by a sliver of a pixel and the first
// to claim a pixel keeps it, so there are no cracks, not even at T-junctions.
#pragma once

#include "base/vector3.h"
#include "render/core/facet.h"
#include "render/core/renderer.h"

enum {
    REGION_WIDTH = TILE_MAX_WIDTH, // so each tile lies within one
    REGION_HEIGHT = TILE_MAX_HEIGHT,
    REGION_BANDS = REGION_HEIGHT / 32,
    POLYGON_MAX_CORNERS = 8,
    KEPT_PATCHES = 16
};

// A point is at pixel (x / w, y / w) from the centre of a region's first.
typedef struct {
    double x, y, w;
} Homogeneous;

// The points p of the world with dot(normal, p) = offset. The normal is of length 1.
typedef struct {
    double normal[3], offset;
} WorldPlane;

typedef struct PatchBlock PatchBlock;

// What shows of one surface in one region.
typedef struct Patch {
    struct Patch *next; // farther ones first
    PatchBlock *blocks;
    Rect box;
    bool claims; // it hides what is added later; otherwise it is depth-tested
    Facet facet;
} Patch;

typedef struct {
    Patch *patches;
    bool covered;      // patches that claim their pixels paint all of the region's area
    float least_depth; // of those pixels
} RegionPatches;

typedef struct {
    const View *view;
    Rect rect, area;   // the second is cut to the clip
    bool unclipped;    // nothing hides anything: it will all be depth-tested
    double rows[3][3]; // from a direction in the world to Homogeneous
    Homogeneous eye;

    // For each band of 32 rows: each column's open rows, and a bit for each vector that has any.
    _Alignas(64) uint32_t open[REGION_BANDS][REGION_WIDTH];
    uint64_t open_vectors[REGION_BANDS];
    Rect open_box;   // round what is open, within the region; empty once it is all closed
    bool has_blanks; // some closed pixels will not be painted
    bool has_shrunk; // set whenever that box does

    Tile *scratch; // lends the memory for patches; NULL to only find what is seen
    RegionPatches *found;
    PatchBlock *latest[REGION_BANDS][REGION_WIDTH / FEWEST_LANES];
    uint64_t keys[KEPT_PATCHES];
    Patch *kept[KEPT_PATCHES];
} Region;

typedef enum {
    POLYGON_OPAQUE,
    POLYGON_SEE_THROUGH, // it hides nothing
    POLYGON_BLANK        // it hides what is behind it, and is not painted
} PolygonKind;

typedef struct {
    PolygonKind kind;
    uint64_t key;               // above 0; polygons of one key share a facet
    const Homogeneous *corners; // counter-clockwise from the front; with none it is endless
    int count;
    const WorldPlane *plane; // NULL for what lies behind everything
    bool two_sided;
} FlatPolygon;

typedef struct {
    SpatialCommand spatial;
    RegionPatches *regions; // one for each part
    bool overdraw;          // in place of the picture, show how often each pixel is drawn
} PolygonsCommand;

// Fills in a command whose parts are the regions of the renderer's clip. False when out of memory.
bool polygons_begin(Renderer *renderer, PolygonsCommand *command, CommandPrepare *prepare);

// Above 0 if the eye is on the side of the plane's normal.
static inline double view_facing(const View *view, const WorldPlane *plane) {
    return view->orthographic ? -dot(plane->normal, view->ahead)
                              : dot(plane->normal, view->position) - plane->offset;
}

size_t region_count(Rect clip);
Rect region_rect(Rect clip, size_t index);
// The index of the one that holds a pixel of the clip.
size_t region_at(Rect clip, int x, int y);
// The caller has set `view`, `unclipped`, `scratch` and `found`.
void region_open(Region *region, Rect clip, size_t index);
// Opens its pixels again, and keeps the patches. The view may have changed.
void region_reopen(Region *region);

static inline bool region_is_closed(const Region *region) {
    return rect_is_empty(region->open_box);
}

static inline Homogeneous region_direction(const Region *region, double x, double y, double z) {
    const double(*rows)[3] = region->rows;
    return (Homogeneous){rows[0][0] * x + rows[0][1] * y + rows[0][2] * z,
                         rows[1][0] * x + rows[1][1] * y + rows[1][2] * z,
                         rows[2][0] * x + rows[2][1] * y + rows[2][2] * z};
}

static inline Homogeneous homogeneous_step(Homogeneous from, Homogeneous way, double length) {
    return (Homogeneous){from.x + way.x * length, from.y + way.y * length, from.w + way.w * length};
}

static inline Homogeneous region_point(const Region *region, double x, double y, double z) {
    const double *eye = region->view->position;
    return homogeneous_step(region_direction(region, x - eye[0], y - eye[1], z - eye[2]),
                            region->eye, 1);
}

// Returns whether any of it shows. `*fresh` is then the facet that the caller is to describe, or
// NULL if that is not needed. Its origin, depth, distance and divisor are set.
bool region_add(Region *region, const FlatPolygon *polygon, Facet **fresh);

// A varying at a point p of the facet's plane is offset + dot(way, p).
void region_map(const Region *region, Facet *facet, int varying, const double way[3],
                double offset);
// For a facet whose texture is mapped, at so many texels a unit across and down.
void region_find_texel_steps(const Region *region, const WorldPlane *plane, double across,
                             double down, Facet *facet);
// Makes the facet show a sky. Its material is set. See SkyMapping.
void region_map_sky(const Region *region, Facet *facet, SkyShape shape, const float offset[2],
                    const float scale[2]);

// The rest is for the kernels.

// A polygon within a region: the rows from the lowest of its tops to the highest of its bottoms.
typedef struct {
    struct {
        float start, per_x; // the row at which an edge crosses column 0, and its slope
    } tops[POLYGON_MAX_CORNERS + 2], bottoms[POLYGON_MAX_CORNERS + 2];
    int top_count, bottom_count;
    Rect box;
    double widening; // in pixels
    Gradient depth;
} RegionOutline;

// Gives the patch that takes the polygon's blocks, once one shows. NULL if there is to be none.
Patch *region_patch(Region *region, const FlatPolygon *polygon, Facet **fresh);

KERNEL_DECLARE(void, region_fill, (Region * region));
KERNEL_DECLARE(bool, region_cover,
               (Region * region, const FlatPolygon *polygon, const RegionOutline *outline,
                Facet **fresh));
KERNEL_DECLARE(void, polygons_draw, (const Command *base, Tile *tile, Rect area));
