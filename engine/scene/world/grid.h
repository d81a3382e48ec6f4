// A world of square cells, some of which are blocks or doors. Cell (0, 0) has its lower left
// corner at the origin, and y grows upwards. Everything outside the grid is open ground.
//
// A face is one side of a block or a door, named by a number, and is handed out as an ordinary
// Wall, so that drawing and collision treat a grid as they treat any other world.
#pragma once

#include "scene/world/world.h"

enum { GRID_TOP_LEVEL = 12, GRID_MAX_SIDE = 1 << GRID_TOP_LEVEL, GRID_MAX_KINDS = 4096 };

// A door stands across the middle of its cell, between the blocks beside it.
typedef enum { CELL_EMPTY, CELL_BLOCK, CELL_DOOR } CellShape;

// The bytes of one UTF-8 character, and then zeros.
typedef struct {
    char text[5];
} Symbol;

// An entry of the legend.
typedef struct {
    Symbol symbol;
    CellShape shape;
    Surface surface;
    bool see_through; // its image has holes. It stops bodies and shots all the same
} CellKind;

typedef struct {
    uint16_t kind;
    uint8_t shape; // its kind's, kept here so that a ray reads one array
    float open;    // of a door: 0 is shut, and at 1 it has slid out of sight
} Cell;

struct Grid {
    int width, height; // in cells
    double cell_size;
    float shade; // taken from the light of the faces that look north or south
    ARRAY(CellKind) kinds;
    uint8_t *was_filled; // see grid_may_be_filled
    Cell cells[];        // in rows, from the bottom
};

// Its cells are empty and of kind 0, which the caller adds. NULL when out of memory.
Grid *grid_create(int width, int height, double cell_size);
// Accepts NULL.
void grid_destroy(Grid *grid);

static inline bool grid_contains(const Grid *grid, int x, int y) {
    return (unsigned)x < (unsigned)grid->width && (unsigned)y < (unsigned)grid->height;
}

static inline size_t grid_index(const Grid *grid, int x, int y) {
    return (size_t)y * grid->width + x;
}

// Of the square of 2^level cells a side whose corner is (x, y): false only if they are all empty.
bool grid_may_be_filled(const Grid *grid, int x, int y, int level);

// For a cell that was written directly.
void grid_note_filled(Grid *grid, int x, int y);
// A door starts shut. Call renderer_settle on the world first.
void grid_set_cell(Grid *grid, int x, int y, uint16_t kind);

typedef struct {
    double distance;   // in lengths of the ray's direction
    int64_t face;      // equal for two hits exactly when `grid_face_wall` gives the same wall
    bool unobstructed; // the ray started in an empty cell, and crossed no other kind
} GridHit;

// The first face that the ray meets from the front, up to `reach`. The ray may start outside the
// grid or inside a block. Thread-safe, and fast enough to call for each column of a frame.
bool grid_cast(const Grid *grid, double x, double y, double dx, double dy, double reach,
               GridHit *hit);
// A block's side, or the closed part of a door, as a solid wall of sector 0.
Wall grid_face_wall(const Grid *grid, int64_t face);

// The same for drawing: a face with holes is an opening in which its image hangs.
Wall grid_face_look(const Grid *grid, int64_t face);
bool grid_image_has_holes(const Image *image);

static inline bool grid_is_see_through(const Grid *grid, const Cell *cell) {
    return grid->kinds.items[cell->kind].see_through;
}

// Faces are numbered from 0 to below this, whether or not their cell has them now.
int64_t grid_face_count(const Grid *grid);
void grid_face_cell(const Grid *grid, int64_t face, int *x, int *y);

// Calls `visit` for each face of the cells that touch the box (min x, min y, max x, max y), but
// not for one between two blocks. A face's front is on the left of its segment.
typedef void GridVisit(void *context, int64_t face, const Segment *segment);
void grid_visit_faces(const Grid *grid, const double box[4], GridVisit *visit, void *context);

// Keeps the images of a slot stretched over one cell. Call it before `image` takes that slot.
void grid_fit_texture(World *world, int32_t slot, const Image *image);
// Gives a slot to the blocks or doors of this character, if they have only a colour.
void grid_give_texture(World *world, const char *symbol, int32_t slot);
// As grid_visit_faces, for what shows of one cell: also a face behind a see-through block.
void grid_visit_cell(const Grid *grid, int x, int y, GridVisit *visit, void *context);
