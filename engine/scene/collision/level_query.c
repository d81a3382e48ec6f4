// A query is taken to where each part was made, to find its triangles. A body's box does not turn,
// so those are then brought to where the part is.
#include "scene/collision/level_query.h"

#include "scene/collision/box_sweep.h"
#include "scene/collision/level_trees.h"
#include "scene/model/affine.h"

static const double UP[] = {0, 0, 1}, DOWN[] = {0, 0, -1};

double level_rounding(const Level *level) {
    return level->trees->rounding;
}

double level_tolerance(const Level *level, double radius) {
    return MAX(radius / 512, level_rounding(level));
}

typedef struct {
    const Level *level;
    BoxSweep box; // its reach shrinks as things are met
    double step;
    WorldHit hit; // its index is NO_WALL until something is met

    int32_t part; // the one that is being searched
    BvhRay ray;   // where that was made
    float half_size[3];
} Query;

static void start_query(Query *query, const Level *level, const BodyShape *body,
                        const double direction[3], double reach) {
    // A box that the tolerance could hide would get through everything.
    double tolerance = level_tolerance(level, body->radius), least = 2 * tolerance;
    double radius = MAX(body->radius, least), half_height = MAX(body->height / 2, least);
    query->level = level;
    query->hit = (WorldHit){.distance = INFINITY, .index = NO_WALL};
    query->box = (BoxSweep){.middle = {body->feet[0], body->feet[1], body->feet[2] + half_height},
                            .half_size = {radius, radius, half_height},
                            .direction = {direction[0], direction[1], direction[2]},
                            .reach = reach,
                            .tolerance = tolerance};
}

static inline bool boxes_touch(const double a[2][3], const double b[2][3]) {
    return a[0][0] <= b[1][0] && b[0][0] <= a[1][0] && a[0][1] <= b[1][1] && b[0][1] <= a[1][1] &&
           a[0][2] <= b[1][2] && b[0][2] <= a[1][2];
}

// Goes on to the next part that is near the way, and gives its tree; or NULL.
static const Bvh *next_part(Query *query) {
    const Level *level = query->level;
    const BoxSweep *box = &query->box;
    double swept[2][3];
    for (int axis = 0; axis < 3; axis++) {
        double rate = box->direction[axis], way = rate == 0 ? 0 : rate * box->reach;
        double room = box->half_size[axis] + box->tolerance;
        swept[0][axis] = box->middle[axis] + MIN(way, 0) - room;
        swept[1][axis] = box->middle[axis] + MAX(way, 0) + room;
    }
    const LevelPart *parts = level->parts.items, *end = parts + level->parts.count;
    for (const LevelPart *part = parts + (query->part + 1); part < end; part++) {
        const double(*matrix)[4] = part->transform;
        if (!boxes_touch(part->box, swept) || part->passable) continue;
        query->part = (int32_t)(part - parts);
        double from[3];
        for (int row = 0; row < 3; row++)
            from[row] = box->middle[row] - matrix[row][3];
        query->ray = (BvhRay){.limit = (float)box->reach, .kinds = BVH_ALL_KINDS};
        for (int axis = 0; axis < 3; axis++) {
            const double column[] = {matrix[0][axis], matrix[1][axis], matrix[2][axis]};
            query->ray.origin[axis] = (float)dot(column, from);
            query->ray.direction[axis] = (float)dot(column, box->direction);
            query->half_size[axis] = (float)dot(
                (double[]){fabs(column[0]), fabs(column[1]), fabs(column[2])}, box->half_size);
        }
        return &level->trees->parts.items[query->part];
    }
    return NULL;
}

static void place_triangle(const Query *query, const BvhTriangle *triangle, double corners[3][3]) {
    const double(*matrix)[4] = query->level->parts.items[query->part].transform;
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i][axis] = affine_apply(matrix[axis], triangle->corners[i]);
}

static HitKind kind_of(const BvhTriangle *triangle, const double normal[3]) {
    if (triangle->kinds == 1U << COLLIDER_SKY) return HIT_SKY;
    return normal[2] >= WALKABLE ? HIT_FLOOR : normal[2] <= -WALKABLE ? HIT_CEILING : HIT_WALL;
}

// Of length 1, where the part is. A collider's own is exact, however thin its triangle.
static void find_normal(const Query *query, const BvhTriangle *triangle, double normal[3]) {
    if (triangle->kinds == MESH_TRIANGLE) {
        double corners[3][3];
        place_triangle(query, triangle, corners);
        for (int i = 3; i < 9; i++)
            corners[i / 3][i % 3] -= corners[0][i % 3];
        cross(corners[1], corners[2], normal);
    } else {
        const float *own = query->level->colliders.items[triangle->id].normal;
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = dot(query->level->parts.items[query->part].transform[axis],
                               (double[]){own[0], own[1], own[2]});
    }
    double length = sqrt(dot(normal, normal));
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? normal[axis] / length + 0 : 0;
}

// A model's faces may be wound either way, so their backs stop a ray too, unless it starts on them.
static bool stops_ray(void *context, const BvhHit *hit) {
    const Query *query = context;
    double normal[3];
    find_normal(query, &hit->triangle, normal);
    double rate = dot(normal, query->box.direction);
    return rate < 0 || (hit->triangle.kinds == MESH_TRIANGLE &&
                        hit->distance * rate > level_rounding(query->level));
}

bool level_cast(const Level *level, const double origin[3], const double direction[3], double reach,
                WorldHit *hit) {
    Query query;
    start_query(&query, level, &(BodyShape){0}, direction, reach);
    memcpy(query.box.middle, origin, sizeof query.box.middle);
    query.part = -1;
    *hit = query.hit;
    for (const Bvh *bvh; (bvh = next_part(&query));) {
        query.ray.kinds = STOPS_RAYS;
        query.ray.accept = stops_ray;
        query.ray.context = &query;
        BvhHit found;
        if (!bvh_find_nearest(bvh, &query.ray, &found)) continue;
        double corners[3][3], *normal = hit->normal;
        find_normal(&query, &found.triangle, normal);
        if (dot(normal, direction) > 0)
            for (int axis = 0; axis < 3; axis++)
                normal[axis] = 0 - normal[axis];
        // The plane gives the distance to more digits, unless the ray only grazes it.
        place_triangle(&query, &found.triangle, corners);
        double exact = (dot(normal, corners[0]) - dot(normal, origin)) / dot(normal, direction);
        if (!(fabs(exact - found.distance) <= 4 * level_rounding(level))) exact = found.distance;
        query.box.reach = hit->distance = CLAMP(exact, 0, query.box.reach);
        hit->kind = kind_of(&found.triangle, normal);
        hit->index = query.part;
    }
    return hit->index != NO_WALL;
}

static bool sweep_triangle(void *context, const BvhTriangle *triangle) {
    Query *query = context;
    WorldHit *hit = &query->hit;
    double corners[3][3], distance, normal[3], tie = query->box.tolerance / 16;
    place_triangle(query, triangle, corners);
    if (!box_meets_triangle(&query->box, corners, &distance, normal)) return true;
    // Of those that are met together, the most head-on speaks for all: a floor, not its bevel.
    // Then a part goes before the world, so that a lift that is flush with the floor is stood on.
    double rate = dot(normal, query->box.direction), best = dot(hit->normal, query->box.direction);
    if (distance < hit->distance - tie || rate < best || (rate == best && hit->index == 0)) {
        memcpy(hit->normal, normal, sizeof normal);
        hit->kind = kind_of(triangle, normal);
        hit->index = query->part;
        hit->bottom = MIN(MIN(corners[0][2], corners[1][2]), corners[2][2]);
    }
    hit->distance = MIN(hit->distance, distance);
    query->box.reach = MIN(query->box.reach, hit->distance + tie);
    query->ray.limit = (float)query->box.reach;
    return true;
}

bool level_sweep(const Level *level, const BodyShape *body, const double direction[3], double reach,
                 WorldHit *hit) {
    Query query;
    start_query(&query, level, body, direction, reach);
    query.part = -1;
    for (const Bvh *bvh; (bvh = next_part(&query));) {
        // Leaves out the floor that it slides on, and the walls that it falls along.
        for (int axis = 0; axis < 3; axis++)
            if (query.ray.direction[axis] == 0)
                query.half_size[axis] -= (float)(query.box.tolerance * 0.9);
        bvh_visit_sweep(bvh, &query.ray, query.half_size, sweep_triangle, &query);
    }
    *hit = query.hit;
    return hit->index != NO_WALL;
}

bool level_find_floor(const Level *level, const double feet[3], double radius, double reach,
                      Ground *ground) {
    WorldHit hit;
    BodyShape sole = {{feet[0], feet[1], feet[2]}, radius, 0};
    if (!level_sweep(level, &sole, DOWN, reach, &hit)) return false;
    ground->heights.floor = feet[2] - hit.distance;
    ground->sector = (int32_t)hit.index;
    memcpy(ground->normal, hit.normal, sizeof hit.normal);
    return true;
}

// A ray passes through the backs of faces, so each floor is met in turn on the way down.
static double lowest_floor(const Level *level, double x, double y) {
    enum { MOST_FLOORS = 4096 };
    double lowest = -INFINITY, gap = 4 * level_rounding(level);
    double from[] = {x, y, level->parts.items->box[1][2] + gap};
    WorldHit hit;
    for (int i = 0; i < MOST_FLOORS && level_cast(level, from, DOWN, INFINITY, &hit); i++) {
        lowest = from[2] - hit.distance;
        from[2] = lowest - gap;
    }
    return lowest;
}

bool level_find_ground(const Level *level, const double feet[3], double radius, Ground *ground) {
    BodyShape sole = {{feet[0], feet[1], feet[2]}, 0, 0};
    WorldHit hit;
    if (feet[2] == -INFINITY) {
        sole.feet[2] = lowest_floor(level, feet[0], feet[1]);
        if (sole.feet[2] == -INFINITY) return false;
        // High enough for the edge of a wide body to be over a slope or a step.
        double lift = 1.5 * radius + level_tolerance(level, radius);
        sole.feet[2] += level_sweep(level, &sole, UP, lift, &hit) ? hit.distance / 2 : lift;
    }
    if (!level_find_floor(level, sole.feet, radius, INFINITY, ground)) return false;
    sole.radius = radius;
    sole.height = 4 * level_tolerance(level, radius);
    level_sweep(level, &sole, UP, INFINITY, &hit);
    ground->heights.ceiling = sole.feet[2] + sole.height + hit.distance;
    return true;
}

static bool push_from_triangle(void *context, const BvhTriangle *triangle) {
    Query *query = context;
    const BoxSweep *box = &query->box;
    double corners[3][3], normal[3];
    place_triangle(query, triangle, corners);
    double top = MAX(MAX(corners[0][2], corners[1][2]), corners[2][2]);
    if (top <= box->middle[2] - box->half_size[2] + query->step) return true;
    double depth = box_depth_in_triangle(box, corners, normal);
    if (depth <= 0 || fabs(normal[2]) >= WALKABLE) return true;
    double across = hypot(normal[0], normal[1]);
    if (depth / across < query->hit.distance)
        query->hit = (WorldHit){.distance = depth / across,
                                .normal = {normal[0] / across, normal[1] / across},
                                .index = query->part};
    return true;
}

bool level_find_push(const Level *level, const BodyShape *body, double step, WorldHit *push) {
    Query query;
    start_query(&query, level, body, UP, 0);
    query.step = MAX(step, body->height / 4); // so that a rising lift's rim does not throw it off
    query.part = 0;                           // the first does not move
    for (const Bvh *bvh; (bvh = next_part(&query));)
        bvh_visit_sweep(bvh, &query.ray, query.half_size, push_from_triangle, &query);
    *push = query.hit;
    return push->index != NO_WALL;
}
