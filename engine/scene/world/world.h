// A world: sectors with walls between them, in a BSP tree or on a grid, or else a 3D level. A wall
// map is one sector with one-sided walls; a grid's floor, ceiling and light are its sector 0.
#pragma once

#include "base/array.h"
#include "render/core/image.h"
#include "scene/bsp/bsp.h"

enum { NO_SECTOR = -1, NO_TEXTURE = -1, NO_WALL = -1 };
enum { WORLD_MAX_SECTORS = 1 << 20, WORLD_MAX_TEXTURES = 1 << 16, WALL_MAP_HEIGHT = 128 };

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

    int32_t twin;  // the line's other side, or NO_WALL
    int32_t id;    // the map's own number for it: a wall map's id, a WAD's line counted from 1
    bool blocking; // two-sided, yet nothing moves through it
    bool passable; // solid, yet things move through it
    bool loose;    // it stands within its sector, and is no part of the outline
    bool removed;  // it has no length, and keeps its place so that no other index changes
} Wall;

// A wall that a move went through.
typedef struct {
    int32_t wall;
    double distance; // along the path
} Crossing;

typedef ARRAY(Crossing) Crossings;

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
    struct WorldCells *cells;  // shared; made from the tree when a camera first needs them, or NULL
    Grid *grid;                // destroyed with the world
    struct Lattices *lattices; // shared, or NULL: what searches for paths have learnt
    struct Level *level;       // shared, or NULL. A world that has one has no sectors or walls

    BspSplitter splitter;
    bool tree_is_stale; // set it after moving a wall or changing the splitter
    bool open;          // sector 0 is everywhere, as in a wall map or a grid
    struct {
        double x, y, yaw;
        bool given; // else world_find_start picks a place
        double z;   // of the feet, in a level
    } start;
    int32_t last_removed; // or NO_WALL. A removed wall's id is the one removed before it.
    Crossings crossings;  // room for a move's result, so that a steady frame allocates nothing
} World;

// White, shown, untextured, a texel a unit.
Surface surface_default(void);
// A wall map's: from 0 to WALL_MAP_HEIGHT, fully lit, with no floor or ceiling.
Sector sector_default(void);
// A solid wall of sector 0 with default surfaces. Start every Wall from this.
Wall wall_default(Segment segment);

// Empty, with no sector yet. Free it with shared_release.
World *world_create(Error *error);
// Whether a world can hold so many, for a loader to ask before it makes them.
bool world_check_sector_count(size_t count, Error *error);
bool world_check_wall_count(size_t count, Error *error);
// Each gives the new index, or -1 with an error. Indices inside an item are the caller's to check.
int32_t world_add_sector(World *world, const Sector *sector, Error *error);
int32_t world_add_wall(World *world, const Wall *wall, Error *error);
int32_t world_add_texture(World *world, Image *image, Error *error); // retains the image
// Its twin, if it has one, goes too. Walls added later take their places.
void world_remove_wall(World *world, int32_t index);

// Builds the tree if walls have changed. Drawing and every query need it done first.
bool world_update_tree(World *world, Error *error);
