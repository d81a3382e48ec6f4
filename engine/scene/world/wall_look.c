#include "scene/world/wall_look.h"

// What a flat colour counts as, for the texture coordinates that a formula reads.
enum { UNTEXTURED_SIDE = 64 };

Look sky_look(const World *world) {
    Look part = {.kind = LOOK_SKY, .color = world->sky_color};
    if (world->sky == NO_TEXTURE) return part;
    part.texture = world->textures.items[world->sky]->mipmaps;
    part.scale[0] = world->sky_repeats / (float)(2 * M_PI);
    part.scale[1] = fabsf(part.scale[0]) * (float)part.texture->width / (float)part.texture->height;
    part.offset[1] = world->sky_horizon;
    return part;
}

Look surface_look(const World *world, const Surface *surface, float light) {
    if (surface->kind == SURFACE_ABSENT) return (Look){.kind = LOOK_NOTHING};
    if (surface->kind == SURFACE_SKY) return sky_look(world);
    const Mipmaps *texture =
        surface->texture == NO_TEXTURE ? NULL : world->textures.items[surface->texture]->mipmaps;
    float across = 1 / (float)(texture ? texture->width : UNTEXTURED_SIDE),
          down = 1 / (float)(texture ? texture->height : UNTEXTURED_SIDE);
    return (Look){
        .kind = LOOK_SURFACE,
        .color = surface->color,
        .texture = texture,
        .offset = {surface->offset[0] * across, surface->offset[1] * down},
        .scale = {surface->scale[0] * across, surface->scale[1] * down},
        .light = light,
        .value = surface->value,
    };
}

// Puts the texture's top edge at `height`, or its bottom edge if `stands`.
static void peg(Look *part, float height, bool stands, const Color *color) {
    if (part->kind != LOOK_SURFACE) return;
    part->offset[1] += part->scale[1] * height + (float)(stands != (part->scale[1] < 0));
    if (color) part->color = *color;
}

static bool look_alike(const Surface *a, const Surface *b, bool same_height_and_light) {
    if (a->kind != b->kind) return false;
    return same_height_and_light && a->texture == b->texture && a->color == b->color &&
           a->value == b->value && a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] &&
           a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1];
}

static void describe_room(const World *world, const Sector *sector, ColumnWall *look) {
    look->floor = sector->floor_height;
    look->ceiling = sector->ceiling_height;
    look->floor_look = surface_look(world, &sector->floor, sector->light);
    look->ceiling_look = surface_look(world, &sector->ceiling, sector->light);
    look->solid = true;
    look->floor_continues = look->ceiling_continues = false;
}

static void describe_opening(const World *world, const Wall *wall, const Color *color,
                             ColumnWall *look) {
    const Sector *front = &world->sectors.items[wall->sector],
                 *back = &world->sectors.items[wall->back_sector];
    bool open_air = front->ceiling.kind == SURFACE_SKY && back->ceiling.kind == SURFACE_SKY;
    bool shut = back->ceiling_height <= MAX(front->floor_height, back->floor_height) ||
                back->floor_height >= front->ceiling_height;
    bool same_light = front->light == back->light;
    look->solid = false;
    look->beyond = wall->back_sector;
    look->back_floor = back->floor_height;
    look->back_ceiling = back->ceiling_height;
    if (open_air) look->ceiling = back->ceiling_height;
    look->floor_continues = !shut && look_alike(&front->floor, &back->floor,
                                                same_light && look->floor == look->back_floor);
    look->ceiling_continues =
        !shut && (open_air || look_alike(&front->ceiling, &back->ceiling,
                                         same_light && look->ceiling == look->back_ceiling));

    float light = front->light + wall->light;
    look->upper =
        look->back_ceiling < look->ceiling ? surface_look(world, &wall->upper, light) : (Look){0};
    look->lower =
        look->back_floor > look->floor ? surface_look(world, &wall->lower, light) : (Look){0};
    peg(&look->upper, wall->upper_unpegged ? front->ceiling_height : back->ceiling_height,
        !wall->upper_unpegged, color);
    peg(&look->lower, wall->lower_unpegged ? look->ceiling : back->floor_height, false, color);
    float sill = MAX(front->floor_height, back->floor_height),
          lintel = MIN(front->ceiling_height, back->ceiling_height);
    peg(&look->middle, wall->lower_unpegged ? sill : lintel, wall->lower_unpegged, color);
}

void describe_wall(const World *world, const Wall *wall, const Color *color, ColumnWall *look) {
    const Sector *front = &world->sectors.items[wall->sector];
    describe_room(world, front, look);
    look->beyond = wall->sector;
    look->middle = surface_look(world, &wall->middle, front->light + wall->light);
    if (wall->back_sector == NO_SECTOR)
        peg(&look->middle, wall->lower_unpegged ? look->floor : look->ceiling, wall->lower_unpegged,
            color);
    else
        describe_opening(world, wall, color, look);
}

void describe_horizon(const World *world, int32_t sector, ColumnWall *look) {
    static const Sector outside = {.floor.kind = SURFACE_SKY, .ceiling.kind = SURFACE_SKY};
    static const Sector nothing = {0};
    describe_room(world,
                  sector != NO_SECTOR        ? &world->sectors.items[sector]
                  : world->sky != NO_TEXTURE ? &outside
                                             : &nothing,
                  look);
    look->line = (WallLine){.distance = 1};
    look->middle = (Look){.kind = LOOK_NOTHING};
    look->beyond = sector;
}
