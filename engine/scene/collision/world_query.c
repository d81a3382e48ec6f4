// Grids and trees differ only in how they list the walls in a box and on a ray. Sectors are found
// from the walls around a point, never from the tree's cells, so sloppy levels answer sensibly.
#include "scene/collision/world_query.h"

#include "scene/collision/level_query.h"
#include "scene/world/grid.h"

#include <math.h>

typedef struct {
    WallVisit *visit;
    void *context;
} FaceVisit;

static void visit_face(void *context, int64_t face, const Segment *segment) {
    const FaceVisit *faces = context;
    faces->visit(faces->context, face, segment, NULL);
}

void world_visit_walls(const World *world, const double box[4], WallVisit *visit, void *context) {
    if (world->grid) {
        grid_visit_faces(world->grid, box, visit_face, &(FaceVisit){visit, context});
        return;
    }
    BspWalk walk = bsp_walk_box(world->tree, box);
    for (const BspPiece *piece; (piece = bsp_box_next(&walk));) {
        if (!segment_may_touch(&piece->segment, box)) continue;
        const Wall *wall = &world->walls.items[piece->wall];
        visit(context, piece->wall, &wall->segment, wall);
    }
}

void world_find_bounds(const World *world, double box[4]) {
    const Grid *grid = world->grid;
    if (world->level && world->level->parts.count) {
        const LevelPart *whole = world->level->parts.items;
        for (int i = 0; i < 4; i++)
            box[i] = whole->bounds[i / 2][i % 2];
        return;
    }
    for (int i = 0; i < 4; i++)
        box[i] = !grid && world->tree->node_count ? world->tree->nodes->bounds[i] : 0;
    if (!grid) return;
    box[2] = grid->width * grid->cell_size;
    box[3] = grid->height * grid->cell_size;
}

void world_find_start(const World *world, double *x, double *y, double *yaw) {
    *x = world->start.x;
    *y = world->start.y;
    *yaw = world->start.yaw;
    for (size_t i = 0; i < world->walls.count && !world->start.given; i++) {
        const Segment *wall = &world->walls.items[i].segment;
        double length = hypot(wall->x2 - wall->x1, wall->y2 - wall->y1), normal[2], across;
        if (length == 0) continue;
        segment_normal(wall, normal);
        double step = length * 1e-6; // off the wall, so that the ray does not meet it
        double origin[] = {(wall->x1 + wall->x2) / 2 + normal[0] * step,
                           (wall->y1 + wall->y2) / 2 + normal[1] * step};
        BspRay ray;
        bsp_ray_start(&ray, world->tree, origin, normal, INFINITY, true);
        if (!bsp_ray_next(&ray, &across)) across = 2 * length;
        *x = origin[0] + normal[0] * (across / 2 - step / 2);
        *y = origin[1] + normal[1] * (across / 2 - step / 2);
        *yaw = atan2(0 - normal[1], -normal[0]); // never -0, which would give -pi
        return;
    }
}

// The nearest wall of an outline in one direction tells: its front's sector, or what is behind it.
static int32_t sector_towards(const World *world, const double point[2], const double way[2]) {
    int32_t sector = NO_SECTOR;
    bool faced = false;
    double distance;
    BspRay ray;
    bsp_ray_start(&ray, world->tree, point, way, INFINITY, true);
    for (const BspPiece *piece; (piece = bsp_ray_next(&ray, &distance));) {
        const Wall *wall = &world->walls.items[piece->wall];
        double side = segment_side(&wall->segment, point[0], point[1]);
        // A wall's front wins over the back of another in the same place.
        if (wall->loose || (faced && distance > ray.reach * (1 - 1e-9))) continue;
        faced = side >= 0;
        sector = faced ? wall->sector : wall->back_sector;
        ray.reach = distance * (1 + 1e-10);
    }
    return sector;
}

int32_t world_sector_at(const World *world, double x, double y) {
    // Slopes that no map's corners line up on. The second serves where an outline has a gap.
    static const double ways[][2] = {{1, 0.0123456789 * M_PI}, {-0.0123456789 * M_E, -1}};
    int32_t sector = world->open ? 0 : NO_SECTOR;
    for (size_t i = 0; i < COUNT_OF(ways) && sector == NO_SECTOR; i++)
        sector = sector_towards(world, (double[]){x, y}, ways[i]);
    return sector;
}

static Heights sector_heights(const World *world, int32_t index) {
    const Sector *sector = &world->sectors.items[index];
    return (Heights){sector->floor_height, sector->ceiling_height};
}

static Heights narrower(Heights a, Heights b) {
    return (Heights){MAX(a.floor, b.floor), MIN(a.ceiling, b.ceiling)};
}

Heights world_opening(const World *world, const Wall *wall) {
    return narrower(sector_heights(world, wall->sector), sector_heights(world, wall->back_sector));
}

typedef struct {
    const World *world;
    double x, y, radius;
    Heights heights;
} Footprint;

static void narrow_by_wall(void *context, int64_t index, const Segment *segment, const Wall *wall) {
    (void)index;
    Footprint *print = context;
    if (wall->back_sector != NO_SECTOR &&
        segment_distance(segment, print->x, print->y) < print->radius)
        print->heights = narrower(print->heights, world_opening(print->world, wall));
}

int32_t world_heights_at(const World *world, double x, double y, double radius, Heights *heights) {
    int32_t sector = world_sector_at(world, x, y);
    if (sector == NO_SECTOR) return sector;
    // A circle that `move` has stopped against a ledge does not stand on it.
    radius -= radius * 1e-6 + (fabs(x) + fabs(y)) * 1e-14;
    Footprint print = {world, x, y, radius, sector_heights(world, sector)};
    const double box[] = {x - radius, y - radius, x + radius, y + radius};
    if (!world->open && radius > 0) world_visit_walls(world, box, narrow_by_wall, &print);
    *heights = print.heights;
    return sector;
}

bool world_find_ground(const World *world, const double feet[3], double radius, Ground *ground) {
    if (world->level) return level_find_ground(world->level, feet, radius, ground);
    *ground = (Ground){.normal = {0, 0, 1}};
    ground->sector = world_heights_at(world, feet[0], feet[1], radius, &ground->heights);
    return ground->sector != NO_SECTOR;
}

bool world_find_floor(const World *world, const double feet[3], double radius, double reach,
                      Ground *ground) {
    if (world->level) return level_find_floor(world->level, feet, radius, reach, ground);
    return world_find_ground(world, feet, radius, ground) &&
           feet[2] - ground->heights.floor <= reach;
}

typedef struct {
    const World *world;
    const double *origin, *direction;
    WorldHit *hit;
} Scan;

// Whether the ray, which is in the sector from `from` to `to`, leaves by its floor or ceiling.
static bool hits_plane(const Scan *scan, int32_t index, double from, double to) {
    double slope = scan->direction[2];
    if (index == NO_SECTOR || slope == 0) return false;
    const Sector *sector = &scan->world->sectors.items[index];
    SurfaceKind kind = slope < 0 ? sector->floor.kind : sector->ceiling.kind;
    double height = slope < 0 ? sector->floor_height : sector->ceiling_height;
    double distance = (height - scan->origin[2]) / slope;
    if (kind == SURFACE_ABSENT || distance < from || distance > to) return false;
    *scan->hit = (WorldHit){.distance = fabs(distance),
                            .normal = {0, 0, slope < 0 ? 1 : -1},
                            .kind = kind == SURFACE_SKY ? HIT_SKY
                                    : slope < 0         ? HIT_FLOOR
                                                        : HIT_CEILING,
                            .index = index};
    return true;
}

static bool hits_wall(const Scan *scan, const Wall *wall, int64_t index, double distance) {
    const World *world = scan->world;
    double z = scan->origin[2] + distance * scan->direction[2];
    Heights front = sector_heights(world, wall->sector);
    // In the open, a ray may pass over or under a wall.
    if (world->open && (z < front.floor || z > front.ceiling)) return false;
    bool sky = wall->middle.kind == SURFACE_SKY;
    if (wall->back_sector != NO_SECTOR) {
        Heights opening = world_opening(world, wall);
        if (z >= opening.floor && z <= opening.ceiling && opening.floor < opening.ceiling)
            return false;
        sky = z > opening.ceiling &&
              world->sectors.items[wall->sector].ceiling.kind == SURFACE_SKY &&
              world->sectors.items[wall->back_sector].ceiling.kind == SURFACE_SKY;
    }
    *scan->hit = (WorldHit){.distance = distance,
                            .kind = sky ? HIT_SKY : HIT_WALL,
                            .index = sky ? wall->sector : index};
    segment_normal(&wall->segment, scan->hit->normal);
    return true;
}

// A grid is one sector, so only the stretch between its floor and ceiling has to be cast.
static bool scan_grid(const Scan *scan, double reach) {
    const World *world = scan->world;
    const double *origin = scan->origin, *direction = scan->direction;
    Heights room = sector_heights(world, 0);
    double gap = CLAMP(origin[2], room.floor, room.ceiling) - origin[2];
    double skip = gap == 0 ? 0 : gap / direction[2] * (1 + 1e-12);
    GridHit face;
    if (skip >= 0 && skip <= reach && isfinite(skip) &&
        grid_cast(world->grid, origin[0] + skip * direction[0], origin[1] + skip * direction[1],
                  direction[0], direction[1], reach - skip, &face)) {
        Wall wall = grid_face_wall(world->grid, face.face);
        if (hits_wall(scan, &wall, face.face, skip + face.distance)) return true;
    }
    return hits_plane(scan, 0, 0, reach);
}

bool world_hitscan(const World *world, const double origin[3], const double direction[3],
                   double reach, WorldHit *hit) {
    if (world->level) return level_cast(world->level, origin, direction, reach, hit);
    Scan scan = {world, origin, direction, hit};
    if (world->grid) return scan_grid(&scan, reach);
    double from = 0, distance;
    BspRay ray;
    bsp_ray_start(&ray, world->tree, origin, direction, reach, false);
    for (const BspPiece *piece; (piece = bsp_ray_next(&ray, &distance));) {
        const Wall *wall = &world->walls.items[piece->wall];
        if (hits_plane(&scan, wall->sector, from, distance) ||
            hits_wall(&scan, wall, piece->wall, distance))
            return true;
        from = distance;
    }
    if (direction[2] == 0) return false;
    // No wall is left to tell the sector of the last stretch.
    double inside = from + MIN((reach - from) / 2, 1e-3);
    int32_t sector = world_sector_at(world, origin[0] + inside * direction[0],
                                     origin[1] + inside * direction[1]);
    return hits_plane(&scan, sector, from, reach);
}

bool world_can_see(const World *world, const double from[3], const double to[3]) {
    double direction[3], square = 0;
    for (int i = 0; i < 3; i++) {
        direction[i] = to[i] - from[i];
        square += direction[i] * direction[i];
    }
    if (square == 0) return true;
    double length = sqrt(square);
    for (int i = 0; i < 3; i++)
        direction[i] /= length;
    WorldHit hit;
    double margin = world->level ? level_rounding(world->level) : 0;
    double reach = MAX(length * (1 - 1e-9) - margin, 0);
    return isfinite(length) && !world_hitscan(world, from, direction, reach, &hit);
}
