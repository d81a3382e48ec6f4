#include "scene/level/level_faces.h"

// As Quake has them, in texels and seconds.
static const double RIPPLE_REACH = 8, RIPPLE_LENGTH = 128, RIPPLE_PERIOD = 2 * M_PI;
static const double SKY_RADIUS = 378, SKY_SPEED = 8, SKY_SIDE = 128;
// A door that is flush with a wall lies just behind it, so that the two cannot flicker.
static const float PART_DEPTH = 1 - 0x1p-17F;

typedef struct {
    const LevelRegion *to;
    const LevelFace *face;
    const FlatPolygon *polygon;
    bool is_overlay; // the fullbright texels, or the sky's nearer layer
} Layer;

// Returns how many of the axis's steps there are in a unit.
static double map_axis(const Layer *layer, Facet *facet, int varying, const float axis[4],
                       double shift, int side) {
    double way[3], per_side = 1.0 / side, along = 0;
    for (int i = 0; i < 3; i++) {
        way[i] = axis[i] * per_side;
        along += axis[i] * layer->polygon->plane->normal[i];
    }
    region_map(&layer->to->region, facet, varying, way, (axis[3] + shift) * per_side);
    return sqrt(MAX(dot(way, way) * side * side - along * along, 0));
}

// So that a step spans half a luxel at most, even at the farthest point that can show.
static int light_step_bits(const Layer *layer, const Facet *facet, double luxels_a_unit) {
    const View *view = layer->to->region.view;
    Gradient depth = facet->divisor;
    double farthest = 0;
    for (int i = 0; i < layer->polygon->count; i++)
        farthest = MAX(layer->polygon->corners[i].w, farthest);
    double least =
        depth.start + MIN(depth.per_x * REGION_WIDTH, 0) + MIN(depth.per_y * REGION_HEIGHT, 0);
    if (least * farthest > 1) farthest = 1 / least;
    double row = view->orthographic
                     ? 1 / view->focal + fabsf(facet->depth.per_y)
                     : farthest * MAX(1 / view->focal, farthest * fabsf(depth.per_y));
    int bits = 5;
    while (bits && row * luxels_a_unit * (1 << bits) > 0.5)
        bits--;
    return bits;
}

static void map_light(const Layer *layer, Facet *facet) {
    const LevelMoment *moment = layer->to->moment;
    const LevelLight *light = &moment->world->level->light;
    const LightChart *chart = &light->charts.items[layer->face->chart];
    if (chart->styles[0] == NO_STYLE) {
        facet->varyings[PLANE_LIGHT].base = 0;
        return;
    }
    Lightmap *lightmap = tile_take_for_flush(layer->to->region.scratch, sizeof *lightmap);
    if (!lightmap) return;
    *lightmap = (Lightmap){.luxels = light->luxels.items + chart->first_luxel,
                           .width = chart->width,
                           .height = chart->height,
                           .sampler = {.filter = FILTER_LINEAR, .wrap = {WRAP_CLAMP, WRAP_CLAMP}}};
    for (int i = 0; i < CHART_STYLES && chart->styles[i] != NO_STYLE; i++)
        lightmap->weights[lightmap->layers++] = moment->style_weights[chart->styles[i]];
    const float(*axes)[4] = layer->face->light_axes;
    double across = map_axis(layer, facet, VARYING_LIGHTMAP, axes[0], 0.5, chart->width);
    double down = map_axis(layer, facet, VARYING_LIGHTMAP + 1, axes[1], 0.5, chart->height);
    lightmap->step_bits = light_step_bits(layer, facet, MAX(across, down));
    facet->material.lightmap = lightmap;
}

static void add_ripple(const Layer *layer, Facet *facet) {
    Ripple *ripple = tile_take_for_flush(layer->to->region.scratch, sizeof *ripple);
    if (!ripple) return;
    const Mipmaps *texture = facet->material.texture;
    for (int axis = 0; axis < 2; axis++) {
        int side = axis ? texture->height : texture->width;
        ripple->reach[axis] = (float)(RIPPLE_REACH / side);
        ripple->waves[axis] = (float)(side / RIPPLE_LENGTH);
    }
    ripple->phase = (float)fmod(layer->to->moment->time / RIPPLE_PERIOD, 1);
    facet->material.ripple = ripple;
    facet->material.plain = false;
}

static void describe_sky(const Layer *layer, Facet *facet) {
    double speed = (layer->is_overlay ? 2 : 1) * SKY_SPEED / SKY_SIDE;
    float drift = (float)fmod(layer->to->moment->time * speed, 1);
    float scale = (float)(SKY_RADIUS / SKY_SIDE);
    facet->unlit = true;
    region_map_sky(&layer->to->region, facet, SKY_DOME, (const float[]){drift, drift},
                   (const float[]){scale, scale});
}

static void describe(const Layer *layer, const LevelMaterial *material, Facet *facet) {
    const LevelRegion *to = layer->to;
    int32_t slot = layer->is_overlay ? material->fullbright : material->texture;
    const Mipmaps *texture = to->moment->world->textures.items[slot]->mipmaps;
    const WorldPlane *plane = layer->polygon->plane;
    facet->color = COLOR_WHITE;
    facet->material = material_of(texture);
    facet->solid =
        !layer->is_overlay && (material->kind == LEVEL_SOLID || material->kind == LEVEL_SKY);
    facet->translucent =
        to->moment->blends || (!facet->solid && texture->opacity == TEXTURE_TRANSLUCENT);
    if (to->turn && !to->region.view->orthographic)
        facet->depth = (Gradient){facet->depth.start * PART_DEPTH, facet->depth.per_x * PART_DEPTH,
                                  facet->depth.per_y * PART_DEPTH};
    if (material->kind == LEVEL_SKY) {
        describe_sky(layer, facet);
        return;
    }
    facet->varyings[PLANE_LIGHT].base = 1;
    for (int i = 0; i < 3; i++)
        facet->varyings[PLANE_NORMAL_X + i].base =
            (float)(to->turn ? dot(to->turn[i], plane->normal) : plane->normal[i]);
    const float(*axes)[4] = layer->face->texture_axes;
    double across = map_axis(layer, facet, PLANE_U, axes[0], 0, texture->width);
    double down = map_axis(layer, facet, PLANE_V, axes[1], 0, texture->height);
    region_find_texel_steps(&to->region, plane, across, down, facet);
    if (material->kind == LEVEL_LIQUID) add_ripple(layer, facet);
    if (layer->face->chart != NO_CHART && !layer->is_overlay) map_light(layer, facet);
}

static bool hides(const LevelMoment *moment, const LevelMaterial *material) {
    return material->kind == LEVEL_SOLID || material->kind == LEVEL_SKY ||
           moment->world->textures.items[material->texture]->mipmaps->opacity == TEXTURE_OPAQUE;
}

// An overlay goes first, while its pixels are still open, and is painted last.
void add_level_piece(LevelRegion *to, const LevelPiece *piece, bool sorted) {
    const LevelMoment *moment = to->moment;
    const Level *level = moment->world->level;
    const LevelFace *face = &level->faces.items[piece->face];
    WorldPlane plane = {{face->normal[0], face->normal[1], face->normal[2]}, face->offset};
    if (!moment->for_shadows && !(view_facing(to->region.view, &plane) > 0)) return;
    const LevelMaterial *material = &level->materials.items[face->material];
    if (material->kind == LEVEL_SKY && (moment->for_shadows || to->region.view->orthographic))
        return;
    if (material->kind == LEVEL_LIQUID && moment->for_shadows) return;
    Homogeneous corners[POLYGON_MAX_CORNERS];
    const float *corner = moment->tree->corners.items + 3 * (size_t)piece->first_corner;
    for (uint32_t i = 0; i < piece->corner_count; i++, corner += 3)
        corners[i] = region_point(&to->region, corner[0], corner[1], corner[2]);
    FlatPolygon polygon = {.corners = corners,
                           .count = (int)piece->corner_count,
                           .plane = &plane,
                           .two_sided = moment->for_shadows};
    for (int overlay = material->fullbright >= 0 && !moment->for_shadows; overlay >= 0; overlay--) {
        polygon.kind =
            sorted && !overlay && hides(moment, material) ? POLYGON_OPAQUE : POLYGON_SEE_THROUGH;
        polygon.key = 1 + 4 * (uint64_t)piece->face + 2 * (uint64_t)sorted + overlay;
        Facet *facet;
        if (!region_add(&to->region, &polygon, &facet)) return;
        if (facet) describe(&(Layer){to, face, &polygon, overlay}, material, facet);
    }
}
