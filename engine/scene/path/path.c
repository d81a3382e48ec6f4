// A* over the lattice. The path is then pulled straight wherever the body can walk the short cut.
#include "scene/path/path.h"

#include "scene/collision/world_query.h"

#include <string.h>

// A path may be this much longer than the shortest on the lattice, and far fewer places are tried.
static const float HASTE = 1.15F;
static const double FARTHEST = 1 << 28; // in notches from the origin

// Where there are heights, linking more would take a search past a few seconds.
enum { MOST_NEW_PLACES = 300000 };

typedef struct {
    const World *world;
    Lattice *lattice;
    const PathQuery *query;
    double from[3], to[3], end[3];
    double goal[2], area[4]; // in notches
    Error *error;
} Search;

static bool push_open(Lattice *lattice, OpenPlace item) {
    if (!array_reserve(&lattice->open, 1)) return false;
    OpenPlace *heap = lattice->open.items;
    size_t at = lattice->open.count++;
    for (; at > 0 && heap[(at - 1) / 2].estimate > item.estimate; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
    return true;
}

static int32_t pop_open(Lattice *lattice) {
    OpenPlace *heap = lattice->open.items;
    size_t count = --lattice->open.count, at = 0;
    int32_t best = heap[0].place;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= heap[count].estimate) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return best;
}

// By the lattice's eight directions.
static float lattice_distance(float x, float y) {
    x = fabsf(x);
    y = fabsf(y);
    return MAX(x, y) + ((float)M_SQRT2 - 1) * MIN(x, y);
}

static float distance_to_goal(const Search *search, const Place *place) {
    return lattice_distance((float)(place->at[0] - search->goal[0]),
                            (float)(place->at[1] - search->goal[1]));
}

static bool improves(const Lattice *lattice, const Place *place, float cost) {
    return place->search != lattice->search || (!place->closed && cost < place->cost);
}

static bool offer(Search *search, int32_t index, int32_t previous, float cost) {
    Lattice *lattice = search->lattice;
    Place *place = &lattice->places.items[index];
    if (!improves(lattice, place, cost)) return true;
    const double *area = search->area;
    if (place->at[0] < area[0] || place->at[1] < area[1] || place->at[0] > area[2] ||
        place->at[1] > area[3])
        return true;
    place->search = lattice->search;
    place->closed = false;
    place->cost = cost;
    place->previous = previous;
    OpenPlace item = {cost + HASTE * distance_to_goal(search, place), index};
    return push_open(lattice, item) || fail_memory(search->error);
}

// Offers the places `spacing` notches apart round the start that the body can walk to.
static bool enter_lattice(Search *search, int spacing, int across) {
    Lattice *lattice = search->lattice;
    for (int i = 0; i < across * across; i++) {
        int32_t at[] = {i % across - across / 2 + 1, i / across - across / 2 + 1};
        double feet[] = {search->from[0], search->from[1], search->from[2]}, to[2];
        for (int axis = 0; axis < 2; axis++) {
            double notches = (feet[axis] - lattice->origin[axis]) / lattice->notch;
            at[axis] = (at[axis] + (int32_t)floor(notches / spacing)) * spacing;
        }
        lattice_point(lattice, at, to);
        double cost = hypot(to[0] - feet[0], to[1] - feet[1]) / lattice->notch;
        if (!lattice_walk(search->world, lattice, feet, to, 0)) continue;
        int32_t place = lattice_place(lattice, at, feet[2], search->error);
        if (place == NO_PLACE || !offer(search, place, NO_PLACE, (float)cost)) return false;
    }
    return true;
}

// Whether a straight walk from here is enough. If so it ends at `end`.
static bool finishes(Search *search, const double from[3]) {
    const Walker *walker = &search->lattice->walker;
    const double *to = search->to, reach = search->query->reach;
    double *end = memcpy(search->end, from, sizeof search->end);
    double apart = hypot(to[0] - from[0], to[1] - from[1]), share = apart > 0 ? reach / apart : 1;
    double stop[] = {to[0] + (from[0] - to[0]) * share, to[1] + (from[1] - to[1]) * share};
    if (share < 1 && !lattice_walk(search->world, search->lattice, end, stop, walker->step))
        return false;
    if (fabs(end[2] - to[2]) > reach + search->lattice->notch) return false;
    double lift = MAX(walker->height / 2, search->lattice->notch);
    return reach == 0 || world_can_see(search->world, (double[]){end[0], end[1], end[2] + lift},
                                       (double[]){to[0], to[1], to[2] + lift});
}

static PathPoint point_at(const Lattice *lattice, const int32_t at[2], double z) {
    PathPoint point = {{0, 0, z}};
    lattice_point(lattice, at, point.at);
    return point;
}

static float cost_by(const Lattice *lattice, const Place *from, const Place *to) {
    return from->cost + fabsf((float)(to->z - from->z)) / (float)(2 * lattice->notch) +
           lattice_distance((float)(to->at[0] - from->at[0]), (float)(to->at[1] - from->at[1]));
}

// Trying a link is most of a search's work, and most would only lead where it has been.
static bool follow_link(Search *search, int32_t index, int link) {
    Lattice *lattice = search->lattice;
    Place *place = &lattice->places.items[index];
    if (!(place->tried >> link & 1)) {
        if (place->links[link] == NO_PLACE)
            place->links[link] = lattice_guess_link(lattice, place, link);
        if (place->links[link] != NO_PLACE) {
            const Place *guess = &lattice->places.items[place->links[link]];
            if (!improves(lattice, guess, cost_by(lattice, place, guess))) return true;
        }
        if (!lattice_try_link(search->world, lattice, index, link, search->error)) return false;
        place = &lattice->places.items[index];
    }
    if (place->links[link] == NO_PLACE) return true;
    const Place *next = &lattice->places.items[place->links[link]];
    if (next->search == lattice->search && next->closed) return true;
    float detour = link < 4 && place->lanes[link] ? NOTCHES : 0;
    return offer(search, place->links[link], index, cost_by(lattice, place, next) + detour);
}

// `last` becomes the place from which the body finishes, or NO_PLACE.
static bool search_lattice(Search *search, int32_t *last) {
    Lattice *lattice = search->lattice;
    float near = (float)(search->query->reach / lattice->notch) + 2 * NOTCHES;
    for (int new_places = 0; lattice->open.count > 0;) {
        int32_t index = *last = pop_open(lattice);
        Place *place = &lattice->places.items[index];
        if (place->closed) continue;
        place->closed = true;
        if (distance_to_goal(search, place) <= near &&
            finishes(search, point_at(lattice, place->at, place->z).at))
            return true;
        if (!place->tried && !search->world->open && ++new_places > MOST_NEW_PLACES)
            return fail(search->error, "a search for a path may try at most %d new places",
                        MOST_NEW_PLACES);
        for (int link = 0; link < PLACE_LINKS; link++)
            if (!follow_link(search, index, link)) return false;
    }
    *last = NO_PLACE;
    return true;
}

// Points are added from the end of the path backwards.
static bool add_point(Lattice *lattice, PathPoint point) {
    const PathPoint *last = lattice->path.count ? &lattice->path.items[lattice->path.count - 1] : 0;
    if (last && last->at[0] == point.at[0] && last->at[1] == point.at[1]) return true;
    return array_push(&lattice->path, point);
}

static bool add_lane(const Search *search, const Place *from, int32_t to) {
    Lattice *lattice = search->lattice;
    int link = 0;
    while (from->links[link] != to || !(from->tried >> link & 1))
        link++;
    if (link >= 4) return true;
    int32_t ends[2][2];
    lattice_lane_ends(from, link, from->lanes[link], ends);
    const Place *next = &lattice->places.items[to];
    PathPoint entry = point_at(lattice, ends[0], from->z),
              exit = point_at(lattice, ends[1], next->z);
    if (memcmp(ends[0], from->at, sizeof from->at) != 0)
        lattice_settle(search->world, lattice, entry.at);
    if (memcmp(ends[1], next->at, sizeof next->at) != 0)
        lattice_settle(search->world, lattice, exit.at);
    return add_point(lattice, exit) && add_point(lattice, entry);
}

static bool trace_back(const Search *search, int32_t last) {
    Lattice *lattice = search->lattice;
    const Place *places = lattice->places.items;
    const double *from = search->from, *end = search->end;
    lattice->path.count = 0;
    if (!add_point(lattice, (PathPoint){{end[0], end[1], end[2]}})) return false;
    for (int32_t at = last; at != NO_PLACE; at = places[at].previous) {
        int32_t previous = places[at].previous;
        if (!add_point(lattice, point_at(lattice, places[at].at, places[at].z)) ||
            (previous != NO_PLACE && !add_lane(search, &places[previous], at)))
            return false;
    }
    if (!add_point(lattice, (PathPoint){{from[0], from[1], from[2]}})) return false;
    PathPoint *points = lattice->path.items;
    for (size_t i = 0, j = lattice->path.count - 1; i < j; i++, j--) {
        PathPoint first = points[i];
        points[i] = points[j];
        points[j] = first;
    }
    return true;
}

// A short cut has no fall in it, as where a body lands depends on its speed.
static bool is_short_cut(const Search *search, PathPoint from, const PathPoint *to) {
    const Lattice *lattice = search->lattice;
    double drop = MIN(lattice->walker.step, lattice->walker.drop);
    return lattice_walk(search->world, lattice, from.at, to->at, drop) &&
           fabs(from.at[2] - to->at[2]) < lattice->notch;
}

static size_t pull_straight(const Search *search) {
    PathPoint *points = search->lattice->path.items;
    size_t count = search->lattice->path.count, kept = 1;
    for (size_t at = 0; at + 1 < count && kept < search->query->most_points;) {
        // Doubles the cut until it fails, and then halves the difference.
        size_t good = at + 1, bad = count;
        while (good + 1 < bad) {
            size_t next = bad == count ? MIN(at + 3 * (good - at), count - 1) : (good + bad) / 2;
            *(is_short_cut(search, points[at], &points[next]) ? &good : &bad) = next;
        }
        points[kept++] = points[at = good];
    }
    return kept;
}

// In the open, a way may lead round the outside of all the walls.
static bool find_area(Search *search) {
    const Lattice *lattice = search->lattice;
    double margin = lattice->walker.radius / lattice->notch + 2 * NOTCHES, *area = search->area;
    world_find_bounds(search->world, area);
    for (int i = 0; i < 4; i++) {
        double from = search->from[i % 2], to = search->to[i % 2], origin = lattice->origin[i % 2];
        area[i] = i < 2 ? MIN(area[i], MIN(from, to)) : MAX(area[i], MAX(from, to));
        area[i] = (area[i] - origin) / lattice->notch + (i < 2 ? -margin : margin);
        search->goal[i % 2] = (to - origin) / lattice->notch;
        if (fabs(area[i]) > FARTHEST)
            return fail(search->error, "the path's ends are too far apart for a body of this size");
    }
    return true;
}

static void begin_search(Lattice *lattice) {
    lattice->open.count = 0;
    if (++lattice->search > 0) return;
    lattice->places.count = lattice->buckets.count = 0;
    lattice->search = 1;
}

bool world_find_path(World *world, const PathQuery *query, Path *path, Error *error) {
    *path = (Path){0};
    Lattice *lattice = lattice_for(world, &query->walker);
    if (!lattice) return fail_memory(error);
    Search search = {.world = world, .lattice = lattice, .query = query, .error = error};
    memcpy(search.from, query->from, sizeof search.from);
    memcpy(search.to, query->to, sizeof search.to);
    if (!lattice_settle(world, lattice, search.from) || !lattice_settle(world, lattice, search.to))
        return true;
    int32_t last = NO_PLACE;
    if (!finishes(&search, search.from)) {
        begin_search(lattice);
        if (!find_area(&search) || !enter_lattice(&search, NOTCHES, 2) ||
            (lattice->open.count == 0 && !enter_lattice(&search, 1, 2 * NOTCHES)) ||
            !search_lattice(&search, &last))
            return false;
        if (last == NO_PLACE) return true;
    }
    if (!trace_back(&search, last)) return fail_memory(error);
    path->count = pull_straight(&search);
    path->points = lattice->path.items;
    return true;
}
