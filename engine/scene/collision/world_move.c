// A move is a chain of straight legs. Each is swept exactly to its first contact, so no step is
// too long. The next leg follows what is left of the wish along a wall that is touched, and the
// move ends when every such way leads into another. Only going deeper into a wall is ever refused,
// so a body cannot be stuck.
#include "scene/collision/world_move.h"

#include "scene/collision/world_query.h"

#include <stdlib.h>

enum { MOST_LEGS = 1024, MOST_CONTACTS = 8 };

static const double LONGEST_MOVE = 10 * BSP_MAX_COORDINATE;
static const double GLANCING = 1e-12;  // a cosine this small is movement along a wall
static const double GRAZING = 1e-7;    // of the radius: passing a corner this deep is no contact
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

static double dot(const double a[2], const double b[2]) {
    return a[0] * b[0] + a[1] * b[1];
}

// These give how far the circle goes before it touches, or infinity.
static double reach_corner(const Sweep *sweep, double x, double y, double normal[2]) {
    const double *way = sweep->direction;
    double from[] = {sweep->body->x - x, sweep->body->y - y}, radius = sweep->radius;
    double ahead = -dot(from, way), aside = from[0] * way[1] - from[1] * way[0];
    if (ahead <= 2 * GLANCING * fabs(aside) || fabs(aside) >= radius * (1 - GRAZING))
        return INFINITY;
    double behind = MIN(sqrt(radius * radius - aside * aside), ahead);
    double apart = sqrt(behind * behind + aside * aside);
    if (apart == 0) return INFINITY;
    normal[0] = (aside * way[1] - behind * way[0]) / apart;
    normal[1] = (-aside * way[0] - behind * way[1]) / apart;
    return ahead - behind;
}

// `normal` points from the segment's line to the circle, which is `apart` from it and closes on it.
static double reach_face(const Sweep *sweep, const Segment *segment, const double normal[2],
                         double apart) {
    const double *way = sweep->direction;
    double closing = -dot(normal, way), length = segment_length(segment);
    double course[] = {(segment->x2 - segment->x1) / length, (segment->y2 - segment->y1) / length};
    double along = segment_fraction(segment, sweep->body->x, sweep->body->y) * length;
    double distance = MAX(apart - sweep->radius, 0) / closing, rate = dot(course, way);
    along += distance * rate;
    if (along >= 0 && along <= length) return distance;
    // A circle that grazes an end meets the face as it comes alongside.
    double later = ((along < 0 ? 0 : length) - along) / rate;
    return later >= 0 && (distance + later) * closing < apart ? distance + later : INFINITY;
}

static double reach_segment(const Sweep *sweep, const Segment *segment, double normal[2]) {
    double x = sweep->body->x, y = sweep->body->y, distance = INFINITY;
    segment_normal(segment, normal);
    double apart = dot(normal, (double[]){x - segment->x1, y - segment->y1});
    if (apart < 0) {
        normal[0] = -normal[0];
        normal[1] = -normal[1];
    }
    double along = segment_fraction(segment, x, y);
    if (-dot(normal, sweep->direction) > GLANCING)
        distance = reach_face(sweep, segment, normal, fabs(apart));
    else if (fabs(apart) > sweep->radius || (along >= 0 && along <= 1))
        return INFINITY; // it is as near to the wall as it will get
    const double ends[][2] = {{segment->x1, segment->y1}, {segment->x2, segment->y2}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        double corner_normal[2] = {0};
        double corner = reach_corner(sweep, ends[i][0], ends[i][1], corner_normal);
        if (corner >= distance) continue;
        distance = corner;
        normal[0] = corner_normal[0];
        normal[1] = corner_normal[1];
    }
    return distance;
}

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
    double normal[2], distance = reach_segment(sweep, segment, normal);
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

// The walls that the circle touches where it is now.
typedef struct {
    double normals[MOST_CONTACTS][2];
    int count;
} TouchedWalls;

// Picks the way nearest to `wish` that leads into no contact, and returns the share of the wish's
// length that goes that way; 0 if there is none.
static double slide(const TouchedWalls *contacts, const double wish[2], double direction[2]) {
    double best = 0;
    for (int i = 0; i < contacts->count; i++) {
        double tangent[] = {-contacts->normals[i][1], contacts->normals[i][0]};
        double share = dot(tangent, wish), sign = share < 0 ? -1 : 1;
        bool is_free = fabs(share) > MAX(best, GLANCING);
        for (int j = 0; j < contacts->count; j++)
            is_free = is_free && sign * dot(tangent, contacts->normals[j]) >= -GLANCING;
        if (!is_free) continue;
        best = fabs(share);
        direction[0] = sign * tangent[0];
        direction[1] = sign * tangent[1];
    }
    return best;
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
    double largest = MAX(fabs(dx), fabs(dy));
    if (largest == 0) {
        drop_to_floor(world, body);
        return true;
    }
    double length = segment_length(&(Segment){0, 0, dx / largest, dy / largest});
    double wish[] = {dx / largest / length, dy / largest / length};
    double left = MIN(length * largest, LONGEST_MOVE), share = 1;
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
        if (contacts.count == MOST_CONTACTS) break;
        add_contact(&contacts, &sweep, body);
        share = slide(&contacts, wish, sweep.direction);
    }
    drop_to_floor(world, body);
    order_crossings(crossings);
    return !leg.failed;
}
