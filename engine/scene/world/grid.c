// Rays step from cell to cell. Each crossing is worked out from the ray's origin, never summed, so
// that a hit is as exact at the far side of a large grid as it is nearby.
#include "scene/world/grid.h"

#include <math.h>
#include <string.h>

// The way that a face looks. Its number is its cell's index * SIDES + this.
typedef enum { WEST, EAST, SOUTH, NORTH, SIDES } Side;

// The squares of each level follow those of the level below, starting with level 1.
static size_t square_index(const Grid *grid, int x, int y, int level) {
    size_t start = 0;
    for (int below = 1; below < level; below++)
        start += (size_t)((grid->width >> below) + 1) * ((grid->height >> below) + 1);
    return start + (size_t)(y >> level) * ((grid->width >> level) + 1) + (x >> level);
}

Grid *grid_create(int width, int height, double cell_size) {
    Grid sizes = {.width = width, .height = height, .cell_size = cell_size};
    size_t cells = (size_t)width * height;
    Grid *grid = memory_allocate_zeroed(1, sizeof *grid + cells * sizeof(Cell) +
                                               square_index(&sizes, 0, 0, GRID_TOP_LEVEL + 1));
    if (!grid) return NULL;
    *grid = sizes;
    grid->was_filled = (uint8_t *)(grid->cells + cells);
    return grid;
}

void grid_destroy(Grid *grid) {
    if (grid) array_free(&grid->kinds);
    memory_free(grid);
}

void grid_note_filled(Grid *grid, int x, int y) {
    for (int level = 1; level <= GRID_TOP_LEVEL; level++) {
        uint8_t *filled = &grid->was_filled[square_index(grid, x, y, level)];
        if (*filled) return;
        *filled = true;
    }
}

void grid_set_cell(Grid *grid, int x, int y, uint16_t kind) {
    grid->cells[grid_index(grid, x, y)] = (Cell){kind, grid->kinds.items[kind].shape, 0};
    if (grid->kinds.items[kind].shape != CELL_EMPTY) grid_note_filled(grid, x, y);
}

static CellShape shape_at(const Grid *grid, int x, int y) {
    return grid_contains(grid, x, y) ? grid->cells[grid_index(grid, x, y)].shape : CELL_EMPTY;
}

bool grid_may_be_filled(const Grid *grid, int x, int y, int level) {
    if (level == 0) return shape_at(grid, x, y) != CELL_EMPTY;
    return grid_contains(grid, x, y) && grid->was_filled[square_index(grid, x, y, level)];
}

// The axis that one walks along to pass through the door: 0 for x, 1 for y.
static int door_axis(const Grid *grid, int x, int y) {
    int beside =
        (shape_at(grid, x - 1, y) != CELL_EMPTY) + (shape_at(grid, x + 1, y) != CELL_EMPTY);
    int ends = (shape_at(grid, x, y - 1) != CELL_EMPTY) + (shape_at(grid, x, y + 1) != CELL_EMPTY);
    return beside >= ends;
}

static int64_t face_of(const Grid *grid, int x, int y, Side side) {
    return (int64_t)grid_index(grid, x, y) * SIDES + side;
}

int64_t grid_face_count(const Grid *grid) {
    return (int64_t)grid->width * grid->height * SIDES;
}

void grid_face_cell(const Grid *grid, int64_t face, int *x, int *y) {
    *x = (int)(face / SIDES % grid->width);
    *y = (int)(face / SIDES / grid->width);
}

// A door slides towards +x or +y.
static Segment face_segment(const Grid *grid, int x, int y, Side side) {
    const Cell *cell = &grid->cells[grid_index(grid, x, y)];
    double size = grid->cell_size;
    double depth = cell->shape == CELL_DOOR ? 0.5 : side == EAST || side == NORTH;
    bool upright = side == WEST || side == EAST;
    int along = upright ? y : x;
    double line = ((upright ? x : y) + depth) * size;
    double low = (along + (double)cell->open) * size, high = (along + 1) * size;
    switch (side) {
    case WEST: return (Segment){line, low, line, high};
    case EAST: return (Segment){line, high, line, low};
    case SOUTH: return (Segment){high, line, low, line};
    default: return (Segment){low, line, high, line};
    }
}

Wall grid_face_wall(const Grid *grid, int64_t face) {
    int x, y;
    grid_face_cell(grid, face, &x, &y);
    Side side = (Side)(face % SIDES);
    const Cell *cell = &grid->cells[face / SIDES];
    Wall wall = wall_default(face_segment(grid, x, y, side));
    wall.middle = grid->kinds.items[cell->kind].surface;
    if (side == SOUTH || side == NORTH) wall.light = -grid->shade;
    // From these sides a door's hidden part is on the left, where the texture begins.
    if (side == WEST || side == NORTH)
        wall.middle.offset[0] += cell->open * (float)grid->cell_size * wall.middle.scale[0];
    return wall;
}

Wall grid_face_look(const Grid *grid, int64_t face) {
    Wall wall = grid_face_wall(grid, face);
    if (!grid_is_see_through(grid, &grid->cells[face / SIDES])) return wall;
    wall.back_sector = wall.sector;
    wall.upper.kind = wall.lower.kind = SURFACE_ABSENT;
    return wall;
}

bool grid_image_has_holes(const Image *image) {
    for (size_t i = 0; image && i < (size_t)image->width * image->height; i++)
        if (!(image->pixels[i] & COLOR_BLACK)) return true;
    return false;
}

static bool shows_behind(const Grid *grid, const Cell *front, const Cell *cell) {
    return grid_is_see_through(grid, front) && !grid_is_see_through(grid, cell);
}

static bool has_face(const Grid *grid, int x, int y, Side side, bool to_draw) {
    static const int steps[SIDES][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const Cell *cell = &grid->cells[grid_index(grid, x, y)];
    if (cell->shape == CELL_DOOR) return cell->open < 1 && door_axis(grid, x, y) == (int)side / 2;
    x += steps[side][0];
    y += steps[side][1];
    return shape_at(grid, x, y) != CELL_BLOCK ||
           (to_draw && shows_behind(grid, &grid->cells[grid_index(grid, x, y)], cell));
}

static void visit_cell(const Grid *grid, int x, int y, bool to_draw, GridVisit *visit,
                       void *context) {
    if (grid->cells[grid_index(grid, x, y)].shape == CELL_EMPTY) return;
    for (Side side = 0; side < SIDES; side++) {
        if (!has_face(grid, x, y, side, to_draw)) continue;
        Segment segment = face_segment(grid, x, y, side);
        visit(context, face_of(grid, x, y, side), &segment);
    }
}

void grid_visit_cell(const Grid *grid, int x, int y, GridVisit *visit, void *context) {
    visit_cell(grid, x, y, true, visit, context);
}

void grid_visit_faces(const Grid *grid, const double box[4], GridVisit *visit, void *context) {
    double size = grid->cell_size;
    int left = (int)CLAMP(ceil(box[0] / size) - 1, 0, grid->width);
    int bottom = (int)CLAMP(ceil(box[1] / size) - 1, 0, grid->height);
    int right = (int)CLAMP(floor(box[2] / size), -1, grid->width - 1);
    int top = (int)CLAMP(floor(box[3] / size), -1, grid->height - 1);
    for (int y = bottom; y <= top; y++) {
        for (int x = left; x <= right; x++) {
            visit_cell(grid, x, y, false, visit, context);
        }
    }
}

// Measured in cells; each array holds x, then y.
typedef struct {
    double origin[2], direction[2], inverse[2];
    int cell[2];
    int axis;        // across which it came into the cell, or -1 if it started there
    double distance; // at which it did
} Ray;

// False if the ray never meets the grid.
static bool enter_grid(const Grid *grid, Ray *ray) {
    const int sizes[2] = {grid->width, grid->height};
    double leave = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        double origin = ray->origin[axis], inverse = ray->inverse[axis];
        if (!isfinite(origin) || !isfinite(ray->direction[axis])) return false;
        if (!isfinite(inverse)) {
            if (origin < 0 || origin >= sizes[axis]) return false;
            continue;
        }
        double low = -origin * inverse, high = (sizes[axis] - origin) * inverse;
        leave = MIN(leave, MAX(low, high));
        if (MIN(low, high) >= ray->distance) {
            ray->distance = MIN(low, high);
            ray->axis = axis;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        double place = ray->origin[axis] + ray->distance * ray->direction[axis];
        ray->cell[axis] = (int)CLAMP(place, 0, sizes[axis] - 1);
    }
    return ray->distance < leave;
}

static double next_crossing(const Ray *ray, int axis) {
    if (!isfinite(ray->inverse[axis])) return INFINITY;
    return (ray->cell[axis] + (ray->direction[axis] > 0) - ray->origin[axis]) * ray->inverse[axis];
}

static int64_t face_towards(const Grid *grid, const Ray *ray, int axis) {
    return face_of(grid, ray->cell[0], ray->cell[1], axis * 2 + (ray->direction[axis] < 0));
}

static bool hit_door(const Grid *grid, const Ray *ray, float open, GridHit *hit) {
    int axis = door_axis(grid, ray->cell[0], ray->cell[1]), other = 1 - axis;
    double distance = (ray->cell[axis] + 0.5 - ray->origin[axis]) * ray->inverse[axis];
    double along = ray->origin[other] + distance * ray->direction[other] - ray->cell[other];
    if (!(distance >= 0 && along >= open && along <= 1 && open < 1)) return false;
    *hit = (GridHit){distance, face_towards(grid, ray, axis), false};
    return true;
}

bool grid_cast(const Grid *grid, double x, double y, double dx, double dy, double reach,
               GridHit *hit) {
    double size = grid->cell_size;
    Ray ray = {{x / size, y / size}, {dx / size, dy / size}, {size / dx, size / dy}, .axis = -1};
    if (!enter_grid(grid, &ray)) return false;
    double next_x = next_crossing(&ray, 0), next_y = next_crossing(&ray, 1);
    bool in_block = ray.axis < 0; // so that the block it starts in is no hit
    bool unobstructed = ray.axis < 0;
    const Cell *last = NULL;
    while (ray.distance <= reach && ray.distance < INFINITY &&
           grid_contains(grid, ray.cell[0], ray.cell[1])) {
        const Cell *cell = &grid->cells[grid_index(grid, ray.cell[0], ray.cell[1])];
        if (cell->shape == CELL_BLOCK && (!in_block || (last && shows_behind(grid, last, cell)))) {
            *hit = (GridHit){ray.distance, face_towards(grid, &ray, ray.axis), unobstructed};
            return true;
        }
        if (cell->shape == CELL_DOOR && hit_door(grid, &ray, cell->open, hit))
            return hit->distance <= reach;
        in_block = cell->shape == CELL_BLOCK;
        last = cell;
        unobstructed &= cell->shape == CELL_EMPTY;
        if (next_x < next_y) {
            ray.axis = 0;
            ray.distance = next_x;
            ray.cell[0] += dx > 0 ? 1 : -1;
            next_x = next_crossing(&ray, 0);
        } else {
            ray.axis = 1;
            ray.distance = next_y;
            ray.cell[1] += dy > 0 ? 1 : -1;
            next_y = next_crossing(&ray, 1);
        }
    }
    return false;
}

static void rescale(Surface *surface, int32_t slot, const Image *old, const Image *image) {
    if (surface->texture != slot) return;
    surface->scale[0] = (float)((double)surface->scale[0] * image->width / old->width);
    surface->scale[1] = (float)((double)surface->scale[1] * image->height / old->height);
}

void grid_fit_texture(World *world, int32_t slot, const Image *image) {
    const Image *old = world->textures.items[slot];
    for (size_t i = 0; i < world->grid->kinds.count; i++) {
        CellKind *kind = &world->grid->kinds.items[i];
        rescale(&kind->surface, slot, old, image);
        if (kind->surface.texture == slot) kind->see_through = grid_image_has_holes(image);
    }
    rescale(&world->sectors.items->floor, slot, old, image);
    rescale(&world->sectors.items->ceiling, slot, old, image);
}

void grid_give_texture(World *world, const char *symbol, int32_t slot) {
    const Image *image = world->textures.items[slot];
    const Sector *sector = world->sectors.items;
    float height = MAX(sector->ceiling_height - sector->floor_height, 1);
    for (size_t i = 0; i < world->grid->kinds.count; i++) {
        CellKind *kind = &world->grid->kinds.items[i];
        if (kind->surface.texture != NO_TEXTURE || strcmp(kind->symbol.text, symbol) != 0) continue;
        kind->surface.texture = slot;
        kind->see_through = grid_image_has_holes(image);
        kind->surface.color = COLOR_WHITE;
        kind->surface.scale[0] = (float)(image->width / world->grid->cell_size);
        kind->surface.scale[1] = (float)image->height / height;
    }
}
