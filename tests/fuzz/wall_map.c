// Reads a wall map, builds both trees, and moves and looks around in it. A move that goes into or
// through a wall, or a walk that loses a piece, stops the run.
#include "formats/map/wall_map.h"

#include "scene/collision/world_move.h"
#include "scene/collision/world_query.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition) abort();
}

static void check_walks(const Bsp *tree, double x, double y) {
    BspWalk walk = {.tree = tree, .x = x, .y = y, .all_pieces = true};
    uint32_t count = 0;
    while (bsp_walk_next(&walk))
        count++;
    require(count == tree->piece_count);
}

static double clearance(const World *world, const Mover *body) {
    double nearest = INFINITY;
    for (size_t i = 0; i < world->tree->piece_count; i++) {
        const Wall *wall = &world->walls.items[world->tree->pieces[i].wall];
        nearest = MIN(nearest, segment_distance(&wall->segment, body->x, body->y));
    }
    return nearest;
}

static void explore(World *world) {
    double yaw;
    Mover body = {.radius = 16, .keeps_to_floor = true};
    world_find_start(world, &body.x, &body.y, &yaw);
    for (int step = 0; step < 8; step++, yaw += 1) {
        double length = pow(4, step), direction[] = {cos(yaw), sin(yaw), 0};
        double before = MIN(clearance(world, &body), body.radius);
        world->crossings.count = 0;
        world_move(world, &body, length * direction[0], length * direction[1], &world->crossings);
        require(clearance(world, &body) > before - 1e-3);
        require(before < 1e-3 || world->crossings.count == 0);
        WorldHit hit;
        world_hitscan(world, (double[]){body.x, body.y, 1}, direction, INFINITY, &hit);
        check_walks(world->tree, body.x, body.y);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    Tokenizer text;
    WallMapTextures textures;
    World *world = world_create(&error);
    if (world && wall_map_read(&text, "fuzz", bytes, size, world, &textures, &error)) {
        for (BspSplitter splitter = BSP_SPLIT_BEST; splitter <= BSP_SPLIT_FIRST; splitter++) {
            world->splitter = splitter;
            world->tree_is_stale = true;
            if (world_update_tree(world, &error)) explore(world);
        }
    }
    shared_release(world);
    return 0;
}
