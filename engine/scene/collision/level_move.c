// A move is a chain of level legs, as among sectors. A slope is climbed as a step is: up, a stride
// forward and down again. Whatever cannot be climbed so is a wall, however it leans.
#include "scene/collision/level_query.h"
#include "scene/collision/slide.h"

enum { MOST_PUSHES = 3, LIFTS = 4 };

static const double UP[] = {0, 0, 1}, DOWN[] = {0, 0, -1};

// Returns how far it got. `hit` has an index of NO_WALL if that is all the way.
static double advance(const Level *level, BodyShape *body, const double direction[3], double reach,
                      WorldHit *hit) {
    if (reach <= 0 || !level_sweep(level, body, direction, reach, hit))
        *hit = (WorldHit){.distance = reach, .index = NO_WALL};
    for (int axis = 0; axis < 3; axis++)
        body->feet[axis] += hit->distance * direction[axis];
    return hit->distance;
}

// Lowers it. False if it comes down on what is too steep to stand on.
static bool lands(const Level *level, BodyShape *body, double reach) {
    WorldHit hit;
    advance(level, body, DOWN, reach, &hit);
    return hit.index == NO_WALL || hit.normal[2] >= WALKABLE;
}

// Returns how far forward it got, or 0 with the body where it was. A low ceiling ahead may stop a
// body that is lifted all the way, and yet let one by that is lifted less.
static double climb(const Level *level, BodyShape *body, const double direction[3], double stride,
                    double longest_stride, double lift) {
    double least = level_tolerance(level, body->radius) * 1e-3;
    for (int attempt = 0; attempt < LIFTS; attempt++) {
        BodyShape moved = *body;
        WorldHit hit;
        double risen = advance(level, &moved, UP, lift, &hit);
        if (risen <= least) return 0;
        double gone = advance(level, &moved, direction, stride, &hit);
        if (gone > least || hit.index == NO_WALL) {
            BodyShape beyond = moved;
            if (!lands(level, &moved, risen)) {
                // A short stride may end on a step's bevel, where a long one would be past it.
                if (advance(level, &beyond, direction, longest_stride - gone, &hit) <= 0 ||
                    !lands(level, &beyond, risen))
                    return 0;
            }
            *body = moved;
            return gone;
        }
        lift = hit.bottom - body->height - body->feet[2];
        if (lift >= risen) return 0;
    }
    return 0;
}

// Returns whether it went down.
static bool drop(const Level *level, BodyShape *body) {
    WorldHit hit;
    if (!level_sweep(level, body, DOWN, INFINITY, &hit)) return false;
    body->feet[2] -= hit.distance;
    return hit.distance > level_tolerance(level, body->radius);
}

static void note_wall(Mover *mover, const WorldHit *hit, double normal[2]) {
    double length = sqrt(hit->normal[0] * hit->normal[0] + hit->normal[1] * hit->normal[1]);
    for (int axis = 0; axis < 2; axis++) {
        normal[axis] = hit->normal[axis] / length;
        if (mover->wall == NO_WALL) mover->normal[axis] = normal[axis];
    }
    if (mover->wall == NO_WALL) mover->wall = hit->index;
}

static void give_way(const Level *level, Mover *mover, BodyShape *body) {
    WorldHit push, hit;
    for (int i = 0; i < MOST_PUSHES && level_find_push(level, body, mover->step, &push); i++) {
        note_wall(mover, &push, (double[2]){0});
        if (advance(level, body, push.normal, push.distance, &hit) < push.distance) break;
    }
}

static void walk(const Level *level, Mover *mover, BodyShape *body, const double wish[2],
                 double left) {
    double direction[] = {wish[0], wish[1], 0}, share = 1;
    double tolerance = level_tolerance(level, body->radius);
    double longest_stride = MAX(MAX(body->radius, mover->step), 512 * tolerance);
    TouchedWalls contacts = {0};
    for (int legs = 0; legs < MOST_LEGS && share > 0 && left > 0; legs++) {
        WorldHit hit;
        double gone = advance(level, body, direction, left * share, &hit);
        if (hit.index == NO_WALL) return;
        left -= gone / share;
        if (gone > body->radius * GRAZING) contacts.count = 0;
        if (mover->keeps_to_floor && drop(level, body)) continue;

        double stride = MIN(left * share, longest_stride), lift = mover->step;
        if (hit.normal[2] >= WALKABLE) {
            double closing = -hit.normal[0] * direction[0] - hit.normal[1] * direction[1];
            lift = MAX(lift, stride * closing / hit.normal[2] + tolerance);
        }
        gone = climb(level, body, direction, stride, longest_stride, lift);
        left -= gone / share;
        if (gone > 0) {
            // What held it aside may be below it now.
            contacts.count = 0;
            direction[0] = wish[0];
            direction[1] = wish[1];
            share = 1;
            continue;
        }
        if (mover->stops_at_walls || contacts.count == MOST_CONTACTS) return;
        note_wall(mover, &hit, contacts.normals[contacts.count++]);
        share = slide(&contacts, wish, direction);
    }
}

void level_move(const Level *level, Mover *body, const double wish[2], double length) {
    BodyShape shape = {{body->x, body->y, body->z}, body->radius, body->height};
    Ground ground;
    if (body->keeps_to_floor &&
        level_find_ground(level, (double[]){body->x, body->y, -INFINITY}, body->radius, &ground))
        shape.feet[2] = ground.heights.floor;
    body->step = MIN(body->step, BSP_MAX_COORDINATE);
    give_way(level, body, &shape);
    walk(level, body, &shape, wish, length);
    if (body->keeps_to_floor) drop(level, &shape);
    body->x = shape.feet[0];
    body->y = shape.feet[1];
    body->z = shape.feet[2];
}
