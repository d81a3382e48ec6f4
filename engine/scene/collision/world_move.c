// A move is a chain of straight legs. Each is swept exactly to its first contact, so no step is
// too long. The next leg follows what is left of the wish along a wall that is touched, and the
// move ends when every such way leads into another. Only going deeper into a wall is ever refused,
// so a body cannot be stuck.
#include "scene/collision/world_move.h"

#include "scene/collision/level_query.h"
#include "scene/collision/slide.h"

#include <stdlib.h>

static const double LONGEST_MOVE = 10 * BSP_MAX_COORDINATE;
static const double FIRST_REACH = 128; // a long leg searches for walls in doubling stretches

typedef struct {
    const World *world;
    const Mover *body;
    double radius, direction[2];
    // The first contact, or the leg's length and NO_WALL.
    double distance, normal[2];
    int64_t wall;
    bool is_step; // it is climbed, up to `floor`
    double floor;
} Sweep;

// A body that keeps to the floor comes to each wall on the floor of its own side.
static bool fits(const Sweep *sweep, const Wall *wall, Heights opening) {
    const Mover *body = sweep->body;
    double z = body->z, feet = MAX(opening.floor, z);
    if (body->keeps_to_floor) {
        bool in_front = segment_side(&wall->segment, body->x, body->y) >= 0;
        z = sweep->world->sectors.items[in_front ? wall->sector : wall->back_sector].floor_height;
        feet = opening.floor;
    }
    return opening.floor < opening.ceiling && feet + body->height <= opening.ceiling &&
           opening.floor <= z + body->step;
}

static void sweep_wall(void *context, int64_t index, const Segment *segment, const Wall *wall) {
    Sweep *sweep = context;
    const Mover *body = sweep->body;
    bool is_step = false;
    Heights opening = {0};
    if (wall && wall->back_sector != NO_SECTOR) {
        opening = world_opening(sweep->world, wall);
        is_step = !wall->blocking && fits(sweep, wall, opening);
        if (is_step && (body->keeps_to_floor || opening.floor <= body->z)) return;
    } else if (wall && wall->passable) {
        return;
    }
    Circle circle = {body->x, body->y, sweep->radius, {sweep->direction[0], sweep->direction[1]}};
    double normal[2], distance = circle_reach_segment(&circle, segment, normal);
    // A step that the circle is over already is climbed at once, whichever way it goes.
    if (is_step && segment_distance(segment, body->x, body->y) < sweep->radius * (1 - 1e-6))
        distance = 0;
    // On a tie a wall goes before a step, which the circle then never gets onto.
    if (distance > sweep->distance || (distance == sweep->distance && (is_step || !sweep->is_step)))
        return;
    sweep->distance = distance;
    sweep->wall = index;
    sweep->is_step = is_step;
    sweep->floor = opening.floor;
    sweep->normal[0] = normal[0];
    sweep->normal[1] = normal[1];
}

static Segment stretch(const Sweep *sweep, double from, double to) {
    double x = sweep->body->x, y = sweep->body->y;
    const double *way = sweep->direction;
    return (Segment){x + from * way[0], y + from * way[1], x + to * way[0], y + to * way[1]};
}

static void find_contact(Sweep *sweep) {
    for (double from = 0; from < sweep->distance;) {
        double to = MIN(2 * from + FIRST_REACH, sweep->distance), box[4];
        Segment path = stretch(sweep, from, to);
        segment_box(&path, sweep->radius, box);
        world_visit_walls(sweep->world, box, sweep_wall, sweep);
        from = to;
    }
}

typedef struct {
    Segment path;
    double travelled; // before this leg
    Crossings *crossings;
    bool failed;
} Leg;

// A point on a line is in front of just one of its two directions.
static bool is_in_front(const Segment *line, double x, double y) {
    if (segment_is_ascending(line)) return segment_side(line, x, y) >= 0;
    Segment reversed = segment_reversed(line);
    return segment_side(&reversed, x, y) < 0;
}

static void note_crossing(void *context, int64_t index, const Segment *line, const Wall *wall) {
    Leg *leg = context;
    const Segment *path = &leg->path;
    if (!wall || !is_in_front(line, path->x1, path->y1) || is_in_front(line, path->x2, path->y2) ||
        is_in_front(path, line->x1, line->y1) == is_in_front(path, line->x2, line->y2))
        return;
    double before = fabs(segment_side(line, path->x1, path->y1));
    double share = before / (before + fabs(segment_side(line, path->x2, path->y2)));
    Crossing crossing = {(int32_t)index,
                         leg->travelled + CLAMP(share, 0, 1) * segment_length(path)};
    if (!array_push(leg->crossings, crossing)) leg->failed = true;
}

static int compare_crossings(const void *first, const void *second) {
    const Crossing *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance ? 1 : -1) : a->wall - b->wall;
}

// A wall that the tree has cut is visited once for each piece.
static void order_crossings(Crossings *crossings) {
    if (!crossings || crossings->count < 2) return;
    Crossing *items = crossings->items;
    qsort(items, crossings->count, sizeof *items, compare_crossings);
    size_t kept = 1;
    for (size_t i = 1; i < crossings->count; i++)
        if (compare_crossings(&items[i], &items[kept - 1])) items[kept++] = items[i];
    crossings->count = kept;
}

static void advance(const Sweep *sweep, Mover *body, Segment path, Leg *leg) {
    leg->path = path;
    if (leg->crossings) {
        double box[4];
        segment_box(&leg->path, sweep->radius, box);
        world_visit_walls(sweep->world, box, note_crossing, leg);
    }
    leg->travelled += sweep->distance;
    body->x = leg->path.x2;
    body->y = leg->path.y2;
}

static void add_contact(TouchedWalls *contacts, const Sweep *sweep, Mover *body) {
    for (int axis = 0; axis < 2; axis++) {
        contacts->normals[contacts->count][axis] = sweep->normal[axis];
        if (body->wall == NO_WALL) body->normal[axis] = sweep->normal[axis];
    }
    if (body->wall == NO_WALL) body->wall = sweep->wall;
    contacts->count++;
}

static void drop_to_floor(const World *world, Mover *body) {
    Heights heights;
    if (body->keeps_to_floor &&
        world_heights_at(world, body->x, body->y, body->radius, &heights) != NO_SECTOR)
        body->z = heights.floor;
}

bool world_move(const World *world, Mover *body, double dx, double dy, Crossings *crossings) {
    body->wall = NO_WALL;
    double largest = MAX(fabs(dx), fabs(dy)), wish[2] = {0}, left = 0, share = 1;
    if (largest > 0) {
        double length = segment_length(&(Segment){0, 0, dx / largest, dy / largest});
        wish[0] = dx / largest / length;
        wish[1] = dy / largest / length;
        left = MIN(length * largest, LONGEST_MOVE);
    }
    if (world->level) {
        level_move(world->level, body, wish, left);
        return true;
    }
    // A point could be rounded to the far side of a wall.
    double thinnest = 1e-6 + 1e-13 * (fabs(body->x) + fabs(body->y) + left);
    Sweep sweep = {.world = world,
                   .body = body,
                   .radius = MAX(body->radius, thinnest),
                   .direction = {wish[0], wish[1]}};
    Leg leg = {.crossings = crossings};
    TouchedWalls contacts = {0};
    // A free move ends exactly here, without the rounding of a direction and a length.
    const double goal[] = {body->x + dx, body->y + dy};
    bool within_limit = left < LONGEST_MOVE;

    for (int legs = 0; legs < MOST_LEGS && share > 0 && left > 0; legs++) {
        sweep.distance = left * share;
        sweep.wall = NO_WALL;
        sweep.is_step = false;
        find_contact(&sweep);
        Segment path = stretch(&sweep, 0, sweep.distance);
        if (sweep.wall == NO_WALL && body->wall == NO_WALL && within_limit)
            path = (Segment){body->x, body->y, goal[0], goal[1]};
        advance(&sweep, body, path, &leg);
        if (sweep.wall == NO_WALL) break;
        left -= sweep.distance / share;
        if (sweep.distance > sweep.radius * GRAZING) contacts.count = 0;
        if (sweep.is_step) {
            body->z = sweep.floor;
            continue;
        }
        if (body->stops_at_walls || contacts.count == MOST_CONTACTS) break;
        add_contact(&contacts, &sweep, body);
        share = slide(&contacts, wish, sweep.direction);
    }
    drop_to_floor(world, body);
    order_crossings(crossings);
    return !leg.failed;
}
