// What the files of the .bsp reader share. BSP2 is BSP29 with its 16-bit fields made 32 bits wide.
#pragma once

#include "formats/quake/quake.h"
#include "scene/level/portals.h"

typedef enum {
    LUMP_ENTITIES,
    LUMP_PLANES,
    LUMP_TEXTURES,
    LUMP_VERTICES,
    LUMP_VISIBILITY,
    LUMP_NODES,
    LUMP_TEXINFO,
    LUMP_FACES,
    LUMP_LIGHT,
    LUMP_CLIPNODES,
    LUMP_LEAVES,
    LUMP_MARKSURFACES,
    LUMP_EDGES,
    LUMP_SURFEDGES,
    LUMP_MODELS,
    LUMP_COUNT
} LumpKind;

typedef struct {
    const char *bytes;
    uint32_t count, item_size;
    const char *item_name;
} Lump;

typedef struct {
    const QuakeFile *file;
    Level *level;
    Lump lumps[LUMP_COUNT];
    size_t short_size;      // of the fields that BSP2 widens
    uint32_t texture_count; // the level's first materials are the file's textures
    double origin[3];       // of the model being read, which is added to all of it
    uint64_t corners_left;  // so that models which share faces cannot multiply the work
    uint64_t nodes_left;    // likewise
    WindingStack stack;
    ARRAY(SplitNode) tree; // the last that was read
} BspFile;

#define bsp_fail(bsp, format, ...)                                                                 \
    fail((bsp)->file->error, "%s: " format, (bsp)->file->path, ##__VA_ARGS__)

// NULL, with an error, if the lump has no such item.
static inline const char *bsp_item(const BspFile *bsp, LumpKind kind, uint64_t index) {
    const Lump *lump = &bsp->lumps[kind];
    if (index < lump->count) return lump->bytes + index * lump->item_size;
    (void)bsp_fail(bsp, "it refers to %s %llu, but has only %u", lump->item_name,
                   (unsigned long long)index, lump->count);
    return NULL;
}

static inline uint32_t bsp_short(const BspFile *bsp, const char *at) {
    return bsp->short_size == 2 ? little_u16(at) : little_u32(at);
}

// With the model's origin added.
bool bsp_read_plane(const BspFile *bsp, uint32_t index, double plane[4]);
// Adds a face to the level's last part.
bool bsp_read_face(BspFile *bsp, uint64_t index);

enum { STEPS_A_NODE = 4000 };

// For work that has run out of steps, or else of memory.
static inline bool bsp_fail_steps(const BspFile *bsp, int64_t steps_left) {
    return steps_left < 0 ? bsp_fail(bsp, "its tree is too tangled to collide with")
                          : fail_memory(bsp->file->error);
}

// Copies a tree of LUMP_NODES or LUMP_CLIPNODES to `tree`, and moves `root` there.
bool bsp_read_tree(BspFile *bsp, LumpKind nodes, int32_t *root);
// A polygon faces out of the solid. False when out of memory.
typedef bool SurfaceVisitor(void *context, Points points, uint32_t count, const double plane[4],
                            ColliderKind kind);
// Visits the polygons between that tree's solid leaves and its others.
bool bsp_visit_surface(BspFile *bsp, int32_t root, const double bounds[2][3], SurfaceVisitor *visit,
                       void *context);
// Gives the level's last part the contents and colliders of the tree at `root`.
bool bsp_read_solids(BspFile *bsp, int32_t root, const double bounds[2][3]);
// Then adds the colliders that only its hull for the player has.
bool bsp_read_clips(BspFile *bsp, int32_t root, const double bounds[2][3]);
