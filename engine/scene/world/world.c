// A world's lists. The tree is built when it is next needed, so that many changes cost one build.
#include "scene/world/world.h"

#include "scene/collision/level_trees.h"
#include "scene/world/grid.h"

Surface surface_default(void) {
    return (Surface){
        .kind = SURFACE_SHOWN, .texture = NO_TEXTURE, .color = COLOR_WHITE, .scale = {1, 1}};
}

Sector sector_default(void) {
    Surface absent = surface_default();
    absent.kind = SURFACE_ABSENT;
    return (Sector){
        .ceiling_height = WALL_MAP_HEIGHT, .light = 1, .floor = absent, .ceiling = absent};
}

Wall wall_default(Segment segment) {
    Surface plain = surface_default();
    return (Wall){.segment = segment,
                  .back_sector = NO_SECTOR,
                  .upper = plain,
                  .middle = plain,
                  .lower = plain,
                  .twin = NO_WALL};
}

static void destroy_world(void *object) {
    World *world = object;
    for (size_t i = 0; i < world->textures.count; i++)
        shared_release(world->textures.items[i]);
    array_free(&world->textures);
    array_free(&world->sectors);
    array_free(&world->walls);
    array_free(&world->crossings);
    shared_release(world->tree);
    shared_release(world->cells);
    shared_release(world->level);
    shared_release(world->lattices);
    grid_destroy(world->grid);
    memory_free(world);
}

World *world_create(Error *error) {
    World *world = memory_allocate(1, sizeof *world);
    if (!world) {
        error_set_out_of_memory(error);
        return NULL;
    }
    *world = (World){.shared = SHARED(destroy_world),
                     .sky = NO_TEXTURE,
                     .sky_color = COLOR_BLACK,
                     .sky_repeats = 4,
                     .sky_horizon = 0.75F,
                     .tree_is_stale = true,
                     .last_removed = NO_WALL};
    return world;
}

static bool check_count(size_t count, int limit, const char *what, Error *error) {
    return count <= (size_t)limit || fail(error, "a world may have at most %d %s", limit, what);
}

bool world_check_sector_count(size_t count, Error *error) {
    return check_count(count, WORLD_MAX_SECTORS, "sectors", error);
}

bool world_check_wall_count(size_t count, Error *error) {
    return check_count(count, BSP_MAX_WALLS, "walls", error);
}

static int32_t last_index(bool pushed, size_t count, Error *error) {
    return pushed || fail_memory(error) ? (int32_t)count - 1 : -1;
}

int32_t world_add_sector(World *world, const Sector *sector, Error *error) {
    if (!world_check_sector_count(world->sectors.count + 1, error)) return -1;
    bool pushed = array_push(&world->sectors, *sector);
    return last_index(pushed, world->sectors.count, error);
}

int32_t world_add_wall(World *world, const Wall *wall, Error *error) {
    world->tree_is_stale = true;
    int32_t vacant = world->last_removed;
    if (vacant != NO_WALL) {
        world->last_removed = world->walls.items[vacant].id;
        world->walls.items[vacant] = *wall;
        return vacant;
    }
    if (!world_check_wall_count(world->walls.count + 1, error)) return -1;
    bool pushed = array_push(&world->walls, *wall);
    return last_index(pushed, world->walls.count, error);
}

int32_t world_add_texture(World *world, Image *image, Error *error) {
    if (!check_count(world->textures.count + 1, WORLD_MAX_TEXTURES, "textures", error)) return -1;
    bool pushed = array_push(&world->textures, shared_retain(image));
    return last_index(pushed, world->textures.count, error);
}

void world_remove_wall(World *world, int32_t index) {
    const int32_t sides[] = {index, world->walls.items[index].twin};
    for (size_t i = 0; i < COUNT_OF(sides) && sides[i] != NO_WALL; i++) {
        Wall *wall = &world->walls.items[sides[i]];
        *wall = wall_default((Segment){0});
        wall->removed = wall->loose = true;
        wall->id = world->last_removed;
        world->last_removed = sides[i];
    }
    world->tree_is_stale = true;
}

bool world_update_tree(World *world, Error *error) {
    if (world->level && !level_update_trees(world->level, error)) return false;
    if (!world->tree_is_stale || world->grid) return true;
    _Static_assert(offsetof(Wall, segment) == 0, "the walls are read as segments");
    Bsp *tree = bsp_build((const Segment *)world->walls.items, world->walls.count, sizeof(Wall),
                          world->splitter, error);
    if (!tree) return false;
    shared_release(world->tree);
    shared_release(world->cells);
    world->cells = NULL;
    shared_release(world->lattices);
    world->lattices = NULL;
    world->tree = tree;
    world->tree_is_stale = false;
    return true;
}
