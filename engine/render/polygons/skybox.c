#include "render/polygons/skybox.h"

#include "render/polygons/polygons.h"

typedef struct {
    PolygonsCommand polygons;
    const Mipmaps *textures[SKYBOX_FACES];
    int count;
    Color tint;
} SkyboxCommand;

// Each face's direction, and its picture's right and down. The top and the bottom are as they are
// seen by tilting the head while facing +x.
static const double FACES[SKYBOX_FACES][3][3] = {
    {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}},  {{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},  {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}},
};

static void describe(const SkyboxCommand *command, int face, Facet *facet) {
    facet->material = material_of(command->textures[face]);
    facet->color = command->tint;
    facet->unlit = true;
    facet->depth =
        (Gradient){-INFINITY, 0, 0}; // it passes where the depth is empty, and leaves it so
}

static void add_panorama(const SkyboxCommand *command, Region *region) {
    Facet *facet;
    if (!region_add(region, &(FlatPolygon){.key = 1}, &facet) || !facet) return;
    describe(command, 0, facet);
    region_map_sky(region, facet, SKY_SPHERE, (const float[]){0.5F, 0.5F},
                   (const float[]){(float)(0.5 / M_PI), (float)(1 / M_PI)});
}

// The cube reaches one unit from the eye, which is at the origin.
static void add_face(const SkyboxCommand *command, Region *region, int face) {
    const double(*axes)[3] = FACES[face];
    Homogeneous ways[3], corners[4];
    for (int i = 0; i < 3; i++)
        ways[i] = region_direction(region, axes[i][0], axes[i][1], axes[i][2]);
    for (int i = 0; i < 4; i++)
        corners[i] = homogeneous_step(homogeneous_step(ways[0], ways[1], i < 2 ? -1 : 1), ways[2],
                                      i == 1 || i == 2 ? 1 : -1);
    WorldPlane plane = {{-axes[0][0], -axes[0][1], -axes[0][2]}, -1};
    FlatPolygon polygon = {.key = face + 1, .corners = corners, .count = 4, .plane = &plane};
    Facet *facet;
    if (!region_add(region, &polygon, &facet) || !facet) return;
    describe(command, face, facet);
    const Mipmaps *texture = command->textures[face];
    for (int axis = 0; axis < 2; axis++) {
        const double *way = axes[1 + axis];
        region_map(region, facet, PLANE_U + axis,
                   (const double[]){way[0] / 2, way[1] / 2, way[2] / 2}, 0.5);
        material_confine(&facet->material, axis, 0, IMAGE_MAX_SIDE);
    }
    facet->texel_steps[0] =
        (float)(MAX(texture->width, texture->height) / (2 * region->view->focal));
}

static void prepare(SpatialCommand *spatial, size_t part, Tile *scratch) {
    SkyboxCommand *command = (SkyboxCommand *)spatial;
    View view = *spatial->view;
    view.position[0] = view.position[1] = view.position[2] = view.near = 0;
    Region region = {.view = &view, .scratch = scratch, .found = &command->polygons.regions[part]};
    region_open(&region, spatial->clip, part);
    if (command->count == 1) add_panorama(command, &region);
    for (int face = 0; command->count > 1 && face < SKYBOX_FACES; face++)
        add_face(command, &region, face);
}

bool skybox_draw(Renderer *renderer, Image *const *images, int count, Color tint) {
    SkyboxCommand *command = renderer_take(renderer, sizeof *command);
    if (!command || !polygons_begin(renderer, &command->polygons, prepare)) return false;
    for (int i = 0; i < count; i++) {
        if (!renderer_hold_texture(renderer, images[i])) return false;
        command->textures[i] = images[i]->mipmaps;
    }
    command->count = count;
    command->tint = tint | COLOR_BLACK;
    return renderer_submit_spatial(renderer, &command->polygons.spatial);
}
