#include "scene/path/lattice.h"

#include "scene/collision/world_move.h"
#include "scene/collision/world_query.h"
#include "scene/level/level.h"
#include "scene/world/grid.h"

#include <string.h>

enum { HALVINGS = 2 }; // of a stride over uneven ground
enum { KEPT_SIZES = 16, MOST_POINTS_ACROSS = 512, FEWEST_BUCKETS = 1024, MOST_STRIDES = 4096 };

static const int WAYS[PLACE_LINKS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                         {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

// A level's part, as the links know it.
typedef struct {
    double transform[3][4], box[4];
    bool passable;
} KnownPart;

typedef struct Lattices {
    Shared shared;
    ARRAY(KnownPart) parts;
    Lattice items[KEPT_SIZES]; // the last used is first
    int count;
} Lattices;

static void free_lattice(Lattice *lattice) {
    array_free(&lattice->places);
    array_free(&lattice->buckets);
    array_free(&lattice->open);
    array_free(&lattice->path);
}

static void destroy_lattices(void *object) {
    Lattices *lattices = object;
    for (int i = 0; i < lattices->count; i++)
        free_lattice(&lattices->items[i]);
    array_free(&lattices->parts);
    memory_free(lattices);
}

static Lattice lay_out(const World *world, const Walker *walker) {
    double box[4];
    world_find_bounds(world, box);
    double side = MAX(box[2] - box[0], box[3] - box[1]);
    double spacing = MAX(walker->radius, side / MOST_POINTS_ACROSS);
    if (world->grid) spacing = world->grid->cell_size / 2;
    return (Lattice){
        .walker = *walker,
        .origin = {floor(box[0] / spacing) * spacing, floor(box[1] / spacing) * spacing},
        .notch = spacing / NOTCHES,
        .stride = world->open ? INFINITY : MAX(1.5 * walker->radius, spacing / 2)};
}

static bool follow_parts(World *world) {
    Lattices *lattices = world->lattices;
    for (size_t i = 0; world->level && i < world->level->parts.count; i++) {
        const LevelPart *part = &world->level->parts.items[i];
        if (i == lattices->parts.count &&
            !array_push(&lattices->parts, (KnownPart){.passable = true}))
            return false;
        KnownPart *known = &lattices->parts.items[i];
        bool is_same = part->passable == known->passable;
        for (int cell = 0; cell < 12 && is_same && !part->passable; cell++)
            is_same = part->transform[cell / 4][cell % 4] == known->transform[cell / 4][cell % 4];
        if (is_same) continue;
        if (!known->passable) lattices_forget(world, known->box);
        const double(*bounds)[3] = part->box;
        *known = (KnownPart){.box = {bounds[0][0], bounds[0][1], bounds[1][0], bounds[1][1]},
                             .passable = part->passable};
        memcpy(known->transform, part->transform, sizeof known->transform);
        if (!known->passable) lattices_forget(world, known->box);
    }
    return true;
}

Lattice *lattice_for(World *world, const Walker *walker) {
    if (!world->lattices) {
        world->lattices = memory_allocate_zeroed(1, sizeof(Lattices));
        if (!world->lattices) return NULL;
        world->lattices->shared = SHARED(destroy_lattices);
    }
    if (!follow_parts(world)) return NULL;
    Lattices *lattices = world->lattices;
    Lattice *items = lattices->items;
    int at = 0;
    for (; at < lattices->count; at++) {
        const Walker *kept = &items[at].walker;
        if (kept->radius == walker->radius && kept->height == walker->height &&
            kept->step == walker->step && kept->drop == walker->drop)
            break;
    }
    if (at == KEPT_SIZES) {
        at = --lattices->count;
        free_lattice(&items[at]);
    }
    if (at == lattices->count) items[lattices->count++] = lay_out(world, walker);
    Lattice found = items[at];
    memmove(items + 1, items, at * sizeof *items);
    // Past half the limit, what earlier searches left could make the next one fail.
    if (found.places.count > LATTICE_MAX_PLACES / 2) found.places.count = found.buckets.count = 0;
    items[0] = found;
    return items;
}

// The nearest lattice point's number along an axis.
static int32_t cell_of(int32_t notches) {
    _Static_assert(NOTCHES == 1 << 2, "a shift rounds down");
    return (notches + NOTCHES / 2) >> 2;
}

static int32_t *bucket_of(const Lattice *lattice, int32_t x, int32_t y) {
    uint32_t hash = (uint32_t)x + (uint32_t)y * 0x9E3779B1U;
    return &lattice->buckets.items[hash & (lattice->buckets.count - 1)];
}

static void forget_links(Place *place) {
    place->tried = 0;
    for (int link = 0; link < PLACE_LINKS; link++)
        place->links[link] = NO_PLACE;
}

static void forget(Lattice *lattice, const double box[4]) {
    double spacing = lattice->notch * NOTCHES, cells[4];
    double margin = lattice->walker.radius + 2 * spacing;
    for (int i = 0; i < 4; i++)
        cells[i] = floor((box[i] + (i < 2 ? -margin : margin) - lattice->origin[i % 2]) / spacing);
    Place *places = lattice->places.items;
    if ((cells[2] - cells[0] + 1) * (cells[3] - cells[1] + 1) >= (double)lattice->places.count ||
        !(fabs(cells[0]) + fabs(cells[1]) < 1e9)) {
        for (size_t i = 0; i < lattice->places.count; i++) {
            int32_t x = cell_of(places[i].at[0]), y = cell_of(places[i].at[1]);
            if (x >= cells[0] && y >= cells[1] && x <= cells[2] && y <= cells[3])
                forget_links(&places[i]);
        }
        return;
    }
    for (int32_t y = (int32_t)cells[1]; y <= cells[3]; y++)
        for (int32_t x = (int32_t)cells[0]; x <= cells[2]; x++)
            for (int32_t i = *bucket_of(lattice, x, y); i != NO_PLACE; i = places[i].next_in_bucket)
                if (cell_of(places[i].at[0]) == x && cell_of(places[i].at[1]) == y)
                    forget_links(&places[i]);
}

void lattices_forget(World *world, const double box[4]) {
    if (!box) {
        shared_release(world->lattices);
        world->lattices = NULL;
    }
    for (int i = 0; world->lattices && i < world->lattices->count; i++)
        forget(&world->lattices->items[i], box);
}

void lattices_forget_sector(World *world, int32_t sector) {
    if (!world->lattices) return;
    double box[] = {INFINITY, INFINITY, -INFINITY, -INFINITY}, own[4];
    for (size_t i = 0; i < world->walls.count; i++) {
        if (world->walls.items[i].sector != sector) continue;
        segment_box(&world->walls.items[i].segment, 0, own);
        for (int side = 0; side < 4; side++)
            box[side] = side < 2 ? MIN(box[side], own[side]) : MAX(box[side], own[side]);
    }
    if (world->open || box[0] <= box[2]) lattices_forget(world, world->open ? NULL : box);
}

bool lattice_settle(const World *world, const Lattice *lattice, double feet[3]) {
    const Walker *walker = &lattice->walker;
    Ground ground;
    if (!world_find_ground(world, (double[]){feet[0], feet[1], feet[2] + walker->height / 2},
                           walker->radius, &ground))
        return false;
    feet[2] = ground.heights.floor;
    return true;
}

static Mover body_at(const Walker *walker, const double feet[3]) {
    return (Mover){.x = feet[0],
                   .y = feet[1],
                   .z = feet[2],
                   .radius = walker->radius,
                   .height = walker->height,
                   .step = walker->step,
                   .stops_at_walls = true};
}

static bool arrives(const World *world, Mover *body, const double to[2]) {
    world_move(world, body, to[0] - body->x, to[1] - body->y, NULL);
    return fabs(body->x - to[0]) + fabs(body->y - to[1]) <= 1e-6 * body->radius;
}

static bool take_stride(const World *world, const Walker *walker, double feet[3],
                        const double to[2], double drop, int halvings) {
    double dx = to[0] - feet[0], dy = to[1] - feet[1], length = sqrt(dx * dx + dy * dy);
    Mover body = body_at(walker, feet);
    if (!arrives(world, &body, to)) return false;
    Ground end = {.heights.floor = feet[2], .normal = {0, 0, 1}}, under;
    if (!world->open && (!world_find_floor(world, (double[]){to[0], to[1], body.z}, walker->radius,
                                           MAX(drop, length) + body.z - feet[2], &end) ||
                         end.normal[2] < WALKABLE))
        return false;
    // Shorter steps could fall into a gap that this one passes over. They cannot if the part of the
    // body that is over the same ground all the way has a floor within a step of the end's.
    const double middle[] = {to[0] - dx / 2, to[1] - dy / 2, body.z};
    double lowest = end.heights.floor - walker->step - walker->radius / 64;
    if (halvings == 0) lowest = MIN(lowest, MIN(feet[2], end.heights.floor) - length);
    if (!world->open && !world_find_floor(world, middle, MAX(walker->radius - length / 2, 0),
                                          body.z - lowest, &under))
        return halvings > 0 && take_stride(world, walker, feet, middle, drop, halvings - 1) &&
               take_stride(world, walker, feet, to, drop, halvings - 1);
    feet[0] = to[0];
    feet[1] = to[1];
    feet[2] = end.heights.floor;
    return true;
}

bool lattice_walk(const World *world, const Lattice *lattice, double feet[3], const double to[2],
                  double drop) {
    const double way[] = {to[0] - feet[0], to[1] - feet[1]};
    double strides = MAX(ceil(sqrt(way[0] * way[0] + way[1] * way[1]) / lattice->stride), 1);
    if (strides > MOST_STRIDES) return false;
    for (int left = (int)strides - 1; left >= 0; left--) {
        double next[] = {to[0] - way[0] * left / strides, to[1] - way[1] * left / strides};
        if (!take_stride(world, &lattice->walker, feet, next, drop, HALVINGS)) return false;
    }
    return true;
}

static void add_to_bucket(Lattice *lattice, int32_t index) {
    Place *place = &lattice->places.items[index];
    int32_t *bucket = bucket_of(lattice, cell_of(place->at[0]), cell_of(place->at[1]));
    place->next_in_bucket = *bucket;
    *bucket = index;
}

static bool make_room(Lattice *lattice) {
    if (!array_reserve(&lattice->places, 1)) return false;
    size_t count = lattice->buckets.count, wanted = MAX(2 * count, FEWEST_BUCKETS);
    if (lattice->places.count < count) return true;
    if (!array_reserve(&lattice->buckets, wanted - count)) return false;
    lattice->buckets.count = wanted;
    for (size_t i = 0; i < wanted; i++)
        lattice->buckets.items[i] = NO_PLACE;
    for (size_t i = 0; i < lattice->places.count; i++)
        add_to_bucket(lattice, (int32_t)i);
    return true;
}

static int32_t find_place(const Lattice *lattice, const int32_t at[2], double z, double tolerance) {
    const Place *places = lattice->places.items;
    int32_t index = *bucket_of(lattice, cell_of(at[0]), cell_of(at[1]));
    for (; index != NO_PLACE; index = places[index].next_in_bucket)
        if (places[index].at[0] == at[0] && places[index].at[1] == at[1] &&
            fabs(places[index].z - z) <= tolerance)
            break;
    return index;
}

int32_t lattice_place(Lattice *lattice, const int32_t at[2], double z, Error *error) {
    if (!make_room(lattice)) {
        error_set_out_of_memory(error);
        return NO_PLACE;
    }
    int32_t index = find_place(lattice, at, z, lattice->notch / 64);
    if (index != NO_PLACE) return index;
    if (lattice->places.count == LATTICE_MAX_PLACES) {
        error_set(error, "a search for a path may try at most %d places", LATTICE_MAX_PLACES);
        return NO_PLACE;
    }
    index = (int32_t)lattice->places.count++;
    lattice->places.items[index] = (Place){.at = {at[0], at[1]}, .z = z};
    forget_links(&lattice->places.items[index]);
    add_to_bucket(lattice, index);
    return index;
}

void lattice_lane_ends(const Place *from, int link, int lane, int32_t ends[2][2]) {
    int along = link % 2, across = 1 - along;
    ends[0][across] = ends[1][across] = from->at[across] + lane;
    ends[0][along] = from->at[along];
    ends[1][along] = (cell_of(from->at[along]) + WAYS[link][along]) * NOTCHES;
}

// A body on its way to a neighbouring place.
typedef struct {
    int32_t at[2];
    double z;
} Scout;

// The scout stays where it is if it cannot get there.
static bool send(const World *world, const Lattice *lattice, Scout *scout, const int32_t at[2],
                 double drop) {
    if (scout->at[0] == at[0] && scout->at[1] == at[1]) return true;
    double feet[] = {0, 0, scout->z}, to[2];
    lattice_point(lattice, scout->at, feet);
    lattice_point(lattice, at, to);
    if (!lattice_walk(world, lattice, feet, to, drop)) return false;
    *scout = (Scout){{at[0], at[1]}, feet[2]};
    return true;
}

// Tries a thinner body, which lies within the real one whatever lane that takes.
static bool all_lanes_are_shut(const World *world, const Lattice *lattice, const Place *from,
                               int link) {
    const Walker *walker = &lattice->walker;
    double inset = lattice->notch * (NOTCHES - 1) / 2, start[2];
    if (lattice->notch * NOTCHES > 1.5 * walker->radius) return false;
    int along = link % 2, across = 1 - along;
    int32_t ends[2][2];
    lattice_lane_ends(from, link, cell_of(from->at[across]) * NOTCHES - from->at[across], ends);
    lattice_point(lattice, ends[0], start);
    start[across] -= lattice->notch / 2;
    double to[] = {start[0], start[1]};
    // A box's front is as far on in every lane, but a cylinder's is not.
    to[along] += (ends[1][along] - ends[0][along]) * lattice->notch +
                 (world->level ? WAYS[link][along] * inset : 0);
    Mover body = body_at(walker, (double[]){start[0], start[1], from->z});
    body.radius -= inset;
    return !arrives(world, &body, to);
}

// Straight on, or else in another lane of the same row; and then back to the lattice if it can.
static bool scout_along_axis(const World *world, const Lattice *lattice, Place *from, int link,
                             Scout *scout) {
    const Walker *walker = &lattice->walker;
    int across = 1 - link % 2, row = cell_of(from->at[across]) * NOTCHES;
    for (int i = 0; i < (world->grid ? 1 : NOTCHES); i++) {
        if (i == 1 && all_lanes_are_shut(world, lattice, from, link)) break;
        int lane = row + (from->at[across] - row + i + NOTCHES / 2) % NOTCHES - NOTCHES / 2 -
                   from->at[across];
        int32_t ends[2][2];
        lattice_lane_ends(from, link, lane, ends);
        *scout = (Scout){{from->at[0], from->at[1]}, from->z};
        if (!send(world, lattice, scout, ends[0], 0) ||
            !send(world, lattice, scout, ends[1], walker->drop))
            continue;
        from->lanes[link] = (int16_t)lane;
        ends[1][across] = row;
        send(world, lattice, scout, ends[1], 0);
        return true;
    }
    return false;
}

static void find_link_end(const Place *from, int link, int32_t end[2]) {
    for (int axis = 0; axis < 2; axis++)
        end[axis] = (cell_of(from->at[axis]) + WAYS[link][axis]) * NOTCHES;
}

// With a floor this near to its own height there, the body has no room to end on another.
int32_t lattice_guess_link(const Lattice *lattice, const Place *from, int link) {
    const Walker *walker = &lattice->walker;
    int32_t end[2];
    find_link_end(from, link, end);
    return find_place(lattice, end, from->z,
                      CLAMP((walker->height - walker->step) / 2, 0, walker->step));
}

bool lattice_try_link(const World *world, Lattice *lattice, int32_t place, int link, Error *error) {
    Place *from = &lattice->places.items[place];
    Scout scout = {{from->at[0], from->at[1]}, from->z};
    int32_t end[2], reached = NO_PLACE;
    find_link_end(from, link, end);
    if (link < 4 ? scout_along_axis(world, lattice, from, link, &scout)
                 : send(world, lattice, &scout, end, lattice->walker.drop)) {
        reached = lattice_place(lattice, scout.at, scout.z, error);
        if (reached == NO_PLACE) return false;
    }
    lattice->places.items[place].links[link] = reached;
    lattice->places.items[place].tried |= 1U << link;
    return true;
}
