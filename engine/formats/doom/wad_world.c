// Each side of a line becomes a wall. A line's front is on its right and a wall's on its left, so
// the front wall runs backwards. Sloppy lines are mended here, and the renderer never sees them.
#include "formats/doom/wad_world.h"

#include "formats/doom/wad_picture.h"
#include "formats/doom/wad_sky.h"
#include "formats/image/placeholder.h"

#include <math.h>
#include <stdlib.h>

enum { PLAYER_START = 1 };
static const float AXIS_CONTRAST = 16.0F / 255; // what sets corners apart under even light
static const Color PLAIN_SKY = 0xFF5878A8;

typedef struct {
    const Wad *wad;
    const WadLevel *level;
    World *world;
    WadWorldNotes *notes;
    int32_t *lump_slots; // each lump's texture slot plus 1; the last entry is the placeholder's
    WadTextureNotes textures;
    Error *error;
} Builder;

// Takes over the image, which may be NULL after an error. Gives -1 on failure.
static int32_t add_texture(Builder *builder, Image *image, const WadLump *source) {
    int32_t slot = -1;
    if (image && (array_push(&builder->notes->sources, source) || fail_memory(builder->error)))
        slot = world_add_texture(builder->world, image, builder->error);
    shared_release(image);
    return slot;
}

static bool note_missing(Builder *builder, WadName name, Token spelling) {
    return array_push(&builder->notes->missing, (WadMissing){name, spelling}) ||
           fail_memory(builder->error);
}

static Image *decode(Builder *builder, const WadLump *lump) {
    Image *image = lump ? wad_decode_texture(builder->wad, lump, &builder->textures, builder->error)
                        : image_placeholder(builder->error);
    WadName absent_patch = lump ? builder->textures.absent_patch : 0;
    if (!image || !absent_patch ||
        note_missing(builder, absent_patch, builder->textures.absent_spelling))
        return image;
    shared_release(image);
    return NULL;
}

// Doom takes for none any name that starts with a dash, and each game's texture number 0.
static bool is_blank(WadName name) {
    return name == 0 || (name & 255) == '-' || name == WAD_NAME("AASHITTY") ||
           name == WAD_NAME("AASTINKY");
}

static bool make_surface(Builder *builder, const LevelSurface *from, const WadLump *lump,
                         Surface *surface) {
    const Wad *wad = builder->wad;
    *surface = surface_default();
    if (from->name == WAD_NAME("F_SKY1")) {
        surface->kind = SURFACE_SKY;
        return true;
    }
    if (!lump && !note_missing(builder, from->name ? from->name : '-', from->spelling))
        return false;
    int32_t *slot =
        &builder->lump_slots[lump ? (size_t)(lump - wad->lumps.items) : wad->lumps.count];
    if (!*slot) *slot = add_texture(builder, decode(builder, lump), lump) + 1;
    surface->texture = *slot - 1;
    for (int i = 0; i < 2; i++) {
        surface->offset[i] = (float)from->offset[i];
        surface->scale[i] = from->scale[i] == 0 ? 1 : (float)from->scale[i];
        if (lump && lump->scale[i] != 0) surface->scale[i] *= lump->scale[i];
    }
    return *slot != 0;
}

static bool make_plane(Builder *builder, const LevelSurface *from, Surface *surface) {
    if (!make_surface(builder, from, wad_find_flat(builder->wad, from->name), surface))
        return false;
    for (int i = 0; i < 2; i++)
        surface->offset[i] *= surface->scale[i]; // planes are panned in units of the world
    return true;
}

static bool add_sector(Builder *builder, const LevelSector *from) {
    Sector sector = sector_default();
    sector.floor_height = (float)from->floor_height;
    sector.ceiling_height = (float)from->ceiling_height;
    sector.light = (float)CLAMP(from->light, 0, 255) / 255;
    return make_plane(builder, &from->floor, &sector.floor) &&
           make_plane(builder, &from->ceiling, &sector.ceiling) &&
           world_add_sector(builder->world, &sector, builder->error) >= 0;
}

// A part with no texture shows `otherwise`.
static bool make_part(Builder *builder, const LevelSide *side, const LevelSurface *from,
                      Surface otherwise, Surface *surface) {
    *surface = otherwise;
    if (is_blank(from->name)) return true;
    if (!make_surface(builder, from, wad_find_texture(builder->wad, from->name), surface))
        return false;
    for (int i = 0; i < 2; i++)
        surface->offset[i] += (float)side->offset[i];
    return true;
}

// Where a step has no texture, Doom lets the plane beyond it run on. Here the step shows that
// plane's picture, which keeps the look and leaves no hole, however the sectors move later.
static bool make_parts(Builder *builder, const LevelLine *line, const LevelSide *side, Wall *wall) {
    bool solid = wall->back_sector == NO_SECTOR;
    const Sector *beyond = &builder->world->sectors.items[solid ? wall->sector : wall->back_sector];
    Surface absent = surface_default();
    absent.kind = SURFACE_ABSENT;
    if (solid) {
        wall->upper = wall->lower = absent;
        return make_part(builder, side, &side->middle, beyond->floor, &wall->middle);
    }
    if (!make_part(builder, side, &side->upper, beyond->ceiling, &wall->upper) ||
        !make_part(builder, side, &side->lower, beyond->floor, &wall->lower) ||
        !make_part(builder, side, &side->middle, absent, &wall->middle))
        return false;
    wall->middle.color = color_pack(1, 1, 1, line->alpha);
    return true;
}

static const LevelSide *side_of(const WadLevel *level, const LevelLine *line, int which) {
    return line->sides[which] == LEVEL_NO_SIDE ? NULL : &level->sides.items[line->sides[which]];
}

// Two sides make an opening, unless the flag is off and both have a texture to close it with.
static bool is_opening(const WadLevel *level, const LevelLine *line) {
    const LevelSide *front = side_of(level, line, 0), *back = side_of(level, line, 1);
    return front && back &&
           (line->flags & LINE_TWO_SIDED || is_blank(front->middle.name) ||
            is_blank(back->middle.name));
}

static bool has_wall(const WadLevel *level, const LevelLine *line, int which) {
    const LevelVertex *a = &level->vertices.items[line->vertices[0]];
    const LevelVertex *b = &level->vertices.items[line->vertices[1]];
    return side_of(level, line, which) && (a->x != b->x || a->y != b->y);
}

static bool add_wall(Builder *builder, size_t number, int which) {
    const WadLevel *level = builder->level;
    const LevelLine *line = &level->lines.items[number];
    const LevelVertex *start = &level->vertices.items[line->vertices[!which]];
    const LevelVertex *end = &level->vertices.items[line->vertices[which]];
    const LevelSide *side = side_of(level, line, which);
    int32_t *index = &builder->notes->line_walls[number][which];
    *index = NO_WALL;
    if (!has_wall(level, line, which)) return true;

    Wall wall = wall_default((Segment){start->x, start->y, end->x, end->y});
    wall.id = (int32_t)number + 1;
    wall.sector = side->sector;
    wall.light = start->x == end->x ? AXIS_CONTRAST : start->y == end->y ? -AXIS_CONTRAST : 0;
    wall.upper_unpegged = line->flags & LINE_UPPER_UNPEGGED;
    wall.lower_unpegged = line->flags & LINE_LOWER_UNPEGGED;
    if (is_opening(level, line)) {
        wall.back_sector = side_of(level, line, !which)->sector;
        wall.blocking = line->flags & LINE_BLOCKING;
        wall.twin = (int32_t)builder->world->walls.count + (which ? -1 : 1);
    }
    if (!make_parts(builder, line, side, &wall)) return false;
    *index = world_add_wall(builder->world, &wall, builder->error);
    return *index >= 0;
}

static bool add_sky(Builder *builder) {
    World *world = builder->world;
    const WadLump *lump = wad_find_sky(builder->wad, builder->level->marker->name);
    if (!lump) {
        world->sky_color = PLAIN_SKY;
        return true;
    }
    Image *texture = decode(builder, lump);
    if (!texture) return false;
    world->sky = add_texture(builder, wad_make_sky(texture, world, builder->error), NULL);
    shared_release(texture);
    return world->sky >= 0;
}

// Of several starts the last is the player's; the others are stand-ins that levels use as triggers.
static void place_start(const WadLevel *level, World *world) {
    for (size_t i = 0; i < level->things.count; i++) {
        const LevelThing *thing = &level->things.items[i];
        if (thing->type != PLAYER_START) continue;
        world->start.x = thing->x;
        world->start.y = thing->y;
        world->start.yaw = thing->angle / 180 * M_PI;
        world->start.given = true;
    }
}

static int compare_names(const void *first, const void *second) {
    WadName a = __builtin_bswap64(((const WadMissing *)first)->name);
    WadName b = __builtin_bswap64(((const WadMissing *)second)->name);
    return (a > b) - (a < b);
}

static void drop_repeated_names(WadWorldNotes *notes) {
    if (notes->missing.count == 0) return;
    WadMissing *names = notes->missing.items;
    qsort(names, notes->missing.count, sizeof *names, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < notes->missing.count; i++)
        if (names[i].name != names[kept - 1].name) names[kept++] = names[i];
    notes->missing.count = kept;
}

// A level that is too large is refused before any of its pictures is decoded.
static bool make_room(Builder *builder) {
    const WadLevel *level = builder->level;
    size_t walls = 0;
    for (size_t i = 0; i < 2 * level->lines.count; i++)
        walls += has_wall(level, &level->lines.items[i / 2], (int)(i % 2));
    Error cause;
    if (!world_check_sector_count(level->sectors.count, &cause) ||
        !world_check_wall_count(walls, &cause))
        return fail(builder->error, "%s: %s: %s", level->marker->file,
                    wad_lump_name(level->marker).text, cause.message);
    return array_reserve(&builder->world->walls, walls) || fail_memory(builder->error);
}

static bool build(Builder *builder) {
    const WadLevel *level = builder->level;
    if (!make_room(builder)) return false;
    for (size_t i = 0; i < level->sectors.count; i++)
        if (!add_sector(builder, &level->sectors.items[i])) return false;
    for (size_t i = 0; i < level->lines.count; i++)
        if (!add_wall(builder, i, 0) || !add_wall(builder, i, 1)) return false;
    if (!add_sky(builder)) return false;
    place_start(level, builder->world);
    drop_repeated_names(builder->notes);
    return world_update_tree(builder->world, builder->error);
}

bool wad_build_world(const Wad *wad, const WadLevel *level, World *world, WadWorldNotes *notes,
                     Error *error) {
    Builder builder = {wad, level, world, notes, .error = error};
    builder.lump_slots = memory_allocate_zeroed(wad->lumps.count + 1, sizeof *builder.lump_slots);
    notes->line_walls = memory_allocate(level->lines.count, sizeof *notes->line_walls);
    bool built = builder.lump_slots && notes->line_walls ? build(&builder) : fail_memory(error);
    memory_free(builder.lump_slots);
    return built;
}

void wad_world_notes_free(WadWorldNotes *notes) {
    memory_free(notes->line_walls);
    array_free(&notes->sources);
    array_free(&notes->missing);
}
