// Reads a grid map, builds it, and checks that rays and boxes agree about its faces.
#include "formats/map/grid_text.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static Image *load(const char *name, const char *path, Error *error) {
    (void)name;
    return image_create(*path == 'x' ? 0 : 1 + (*path & 7), 4, error);
}

static void cross_off(void *wanted, int64_t face, const Segment *segment) {
    (void)segment;
    if (face == *(int64_t *)wanted) *(int64_t *)wanted = -1;
}

static void cast_rays(const World *world) {
    for (int ray = 0; ray < 16; ray++) {
        double dx = cos(ray), dy = sin(ray);
        GridHit hit;
        if (!grid_cast(world->grid, world->start.x, world->start.y, dx, dy, INFINITY, &hit))
            continue;
        double x = world->start.x + hit.distance * dx, y = world->start.y + hit.distance * dy;
        grid_face_wall(world->grid, hit.face);
        grid_visit_faces(world->grid, (double[]){x - 1, y - 1, x + 1, y + 1}, cross_off, &hit.face);
        if (hit.face != -1) abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    GridPlan *plan = grid_plan_create();
    World *world = world_create(&error);
    grid_text_has_map(bytes, size);
    if (plan && world && grid_text_read("fuzz", bytes, size, load, plan, &error) &&
        grid_plan_build(plan, "fuzz", world, &error))
        cast_rays(world);
    shared_release(world);
    shared_release(plan);
    return 0;
}
