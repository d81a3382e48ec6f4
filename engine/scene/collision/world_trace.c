// Among sectors a cylinder is stopped by a wall's side as its circle comes to the wall, or by a
// floor or ceiling as its feet or head reach that height.
#include "scene/collision/level_query.h"
#include "scene/collision/slide.h"

static const double FIRST_REACH = 128; // a long trace searches for walls in doubling stretches

typedef struct {
    const World *world;
    const BodyShape *body;
    const double *direction;
    Circle circle;
    double across; // the length of the direction in the plane
    WorldHit hit;  // its distance is the reach until something is met
} Trace;

static double place_at(const Trace *trace, int axis, double distance) {
    return trace->body->feet[axis] + distance * trace->direction[axis];
}

// `heights` are those of `sector`, or of an opening beside it, which the body may not be over yet.
static void meet_plane(Trace *trace, int32_t sector, Heights heights) {
    double slope = trace->direction[2];
    if (slope == 0) return;
    double level = slope < 0 ? heights.floor : heights.ceiling - trace->body->height;
    double distance = MAX((level - trace->body->feet[2]) / slope, 0);
    Heights there;
    if (distance >= trace->hit.distance ||
        world_heights_at(trace->world, place_at(trace, 0, distance), place_at(trace, 1, distance),
                         trace->circle.radius, &there) == NO_SECTOR ||
        (slope < 0 ? there.floor < heights.floor : there.ceiling > heights.ceiling))
        return;
    const Sector *met = &trace->world->sectors.items[sector];
    HitKind above = met->ceiling.kind == SURFACE_SKY ? HIT_SKY : HIT_CEILING;
    trace->hit = (WorldHit){.distance = distance,
                            .normal = {0, 0, slope < 0 ? 1 : -1},
                            .kind = slope < 0 ? HIT_FLOOR : above,
                            .index = sector};
}

static void meet_sector(Trace *trace, int32_t index) {
    const Sector *sector = &trace->world->sectors.items[index];
    meet_plane(trace, index, (Heights){sector->floor_height, sector->ceiling_height});
}

static void meet_wall(void *context, int64_t index, const Segment *segment, const Wall *wall) {
    Trace *trace = context;
    bool two_sided = wall && wall->back_sector != NO_SECTOR;
    if (two_sided) {
        meet_sector(trace, wall->sector);
        meet_sector(trace, wall->back_sector);
    }
    if (trace->across == 0 || (wall && !two_sided && wall->passable)) return;
    double normal[2];
    double distance = circle_reach_segment(&trace->circle, segment, normal) / trace->across;
    if (distance >= trace->hit.distance) return;
    if (two_sided && !wall->blocking) {
        Heights opening = world_opening(trace->world, wall);
        double z = place_at(trace, 2, distance);
        if (opening.floor < opening.ceiling && z >= opening.floor &&
            z + trace->body->height <= opening.ceiling)
            return;
    }
    trace->hit = (WorldHit){
        .distance = distance, .normal = {normal[0], normal[1]}, .kind = HIT_WALL, .index = index};
}

static bool sweep_sectors(const World *world, const BodyShape *body, const double direction[3],
                          double reach, WorldHit *hit) {
    double x = body->feet[0], y = body->feet[1], across = hypot(direction[0], direction[1]);
    double thinnest = 1e-6 + 1e-13 * (fabs(x) + fabs(y) + reach);
    Trace trace = {.world = world,
                   .body = body,
                   .direction = direction,
                   .circle = {.x = x, .y = y, .radius = MAX(body->radius, thinnest)},
                   .across = across,
                   .hit = {.distance = reach, .index = NO_WALL}};
    for (int axis = 0; axis < 2 && across > 0; axis++)
        trace.circle.direction[axis] = direction[axis] / across;
    int32_t sector = world_sector_at(world, x, y);
    if (sector != NO_SECTOR) meet_sector(&trace, sector);
    for (double from = 0; from < trace.hit.distance;) {
        double to = MIN(2 * from + FIRST_REACH, trace.hit.distance), box[4];
        Segment path = {place_at(&trace, 0, from), place_at(&trace, 1, from),
                        place_at(&trace, 0, to), place_at(&trace, 1, to)};
        segment_box(&path, trace.circle.radius, box);
        world_visit_walls(world, box, meet_wall, &trace);
        from = to;
    }
    *hit = trace.hit;
    return hit->index != NO_WALL;
}

bool world_trace(const World *world, const BodyShape *body, const double direction[3], double reach,
                 WorldHit *hit) {
    bool is_ray = body->radius == 0 && body->height == 0;
    if (!(is_ray         ? world_hitscan(world, body->feet, direction, reach, hit)
          : world->level ? level_sweep(world->level, body, direction, reach, hit)
                         : sweep_sectors(world, body, direction, reach, hit)))
        return false;
    double margin = 1e-9, closing = 0;
    for (int axis = 0; axis < 3; axis++) {
        margin += 1e-13 * (fabs(body->feet[axis]) + hit->distance);
        closing -= hit->normal[axis] * direction[axis];
    }
    if (world->level && is_ray) margin += level_rounding(world->level);
    hit->distance = MAX(hit->distance - margin / fabs(closing), 0);
    return true;
}
