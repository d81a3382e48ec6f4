// Fills a triangle that has a texture, corner colours, outlines, translucency or a formula.
// Its pixels are found, textured and shaded in loops of their own: a gather in the middle of a long
// one would leave the processor idle on both sides.
#include "render/triangles/kernels/triangle.h"

enum { MOST_RUNS = 32 };

// A vector of pixels that passed the depth test.
typedef struct {
    Place place;
    vfloat depth, from_edge;
    vuint texels; // first their places in the texture
    LaneMask mask;
    int at;
} PixelRun;

// How many texels a pixel spans along the screen's x or y, squared.
INLINE vfloat texel_step(const Triangle *triangle, const Place *place, float inverse_w,
                         float weight_1, float weight_2) {
    vfloat change[2] = {(weight_1 - place->weights[0] * inverse_w) * place->w,
                        (weight_2 - place->weights[1] * inverse_w) * place->w};
    const float *u = triangle->planes[PLANE_U].rise, *v = triangle->planes[PLANE_V].rise;
    vfloat across = (u[0] * change[0] + u[1] * change[1]) * (float)triangle->texture->width;
    vfloat down = (v[0] * change[0] + v[1] * change[1]) * (float)triangle->texture->height;
    return across * across + down * down;
}

INLINE MipLevels levels_at(const Triangle *triangle, const Place *place) {
    const Gradient *weights = triangle->weights;
    vfloat along_x =
        texel_step(triangle, place, triangle->inverse_w.per_x, weights[0].per_x, weights[1].per_x);
    vfloat along_y =
        texel_step(triangle, place, triangle->inverse_w.per_y, weights[0].per_y, weights[1].per_y);
    return choose_levels(triangle->texture, sqrt_float(max_float(along_x, along_y)));
}

// The box lies within a tile, so if its corners agree on a level, that serves for all of it.
INLINE bool find_even_levels(const Triangle *triangle, MipLevels *levels) {
    const Outline *outline = &triangle->outline;
    Rect box = outline->box;
    vfloat across = to_float(box.left + (lane_numbers() & 1) * (rect_width(box) - 1)) - outline->x;
    vfloat down =
        to_float(box.top + (lane_numbers() >> 1 & 1) * (rect_height(box) - 1)) - outline->y;
    Place place = place_at(triangle, across, down);
    *levels = levels_at(triangle, &place);
    return all_lanes((levels->start == levels->start[0]) & (place.w > 0));
}

INLINE vint find_texels(const Triangle *triangle, const Place *place, const MipLevels *even) {
    MipLevels levels = even ? *even : levels_at(triangle, place);
    vint u = wrap_to_fixed(varying_at(triangle->planes[PLANE_U], place));
    vint v = wrap_to_fixed(varying_at(triangle->planes[PLANE_V], place));
    return texel_place(levels.start + texel_of(u, levels.width), texel_of(v, levels.height),
                       levels.width);
}

// In pixels, from the nearest edge that is drawn.
INLINE vfloat edge_distance(const Triangle *triangle, const Sweep *sweep) {
    vfloat distance = splat_float(INFINITY);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        if (triangle->edge_scales[i] > 0)
            distance = min_float(distance, to_float(sweep->edges[i]) * triangle->edge_scales[i]);
    return distance;
}

INLINE vuint color_pixels(const Triangle *triangle, const PixelRun *run) {
    vuint color = splat_uint(triangle->outline.color);
    bool white = triangle->outline.color == COLOR_WHITE;
    if (triangle->has_corner_colors) {
        vuint mixed = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            mixed |= channel_from(varying_at(triangle->channels[i], &run->place), 8 * i);
        color = white ? mixed : multiply_pixels(color, mixed);
        white = false;
    }
    if (!triangle->texture) return color;
    return white ? run->texels : multiply_pixels(color, run->texels);
}

// Outlines are shaded by each pixel's distance from an edge, so they cannot fight with their face.
INLINE void draw_outline(const Triangle *triangle, const MeshStyle *style, vfloat distance,
                         vuint *color) {
    // A silhouette has only this face's half of the line, which must still fill its pixels.
    float reach = MAX(style->line_width / 2 + 0.5F, 1.25F);
    vfloat cover = clamp_float(reach - distance, 0, 1) * (float)(style->edge_color >> 24);
    vuint part = channel_from(cover, 0);
    *color = scale_pixels(splat_uint(style->edge_color | COLOR_BLACK), part) +
             scale_pixels(*color, 255 - part);
    // Nothing blends an opaque face, so over a hole in its texture the line is all or nothing.
    if (!triangle->translucent) *color = (*color | COLOR_BLACK) & (vuint)((vint)*color >> 31);
}

static void shade(const SpatialCommand *command, const Triangle *restrict triangle, Tile *tile,
                  PixelRun *restrict runs, int count) {
    const Formula *formula = command->formula;
    for (int i = 0; triangle->texture && i < count; i++)
        runs[i].texels = gather_uint(triangle->texture->texels, (vint)runs[i].texels);
    for (const PixelRun *run = runs; run < runs + count; run++) {
        Fragments fragments;
        fragments.depth = run->depth;
        fragments.color = color_pixels(triangle, run);
        vfloat light = varying_at(triangle->planes[PLANE_LIGHT], &run->place);
        if (!formula)
            fragments.color =
                with_alpha_of(light_colors(fragments.color, light_factors(light)), fragments.color);
        if (triangle->outlined)
            draw_outline(triangle, &((const ShapeCommand *)command)->style, run->from_edge,
                         &fragments.color);
        fragments.mask = run->mask & where_any_bit(fragments.color, COLOR_BLACK);
#pragma GCC unroll 8
        for (int plane = 0; plane < PLANE_COUNT; plane++) {
            bool read = formula && formula->planes >> plane & 1 && plane != PLANE_LIGHT;
            fragments.planes[plane] =
                read ? varying_at(triangle->planes[plane], &run->place) : light;
        }
        put_fragments(tile, run->at, &fragments, formula, triangle->translucent);
    }
}

INLINE void fill(const SpatialCommand *command, const Triangle *restrict triangle, Tile *tile,
                 const MipLevels *even) {
    const Outline outline = triangle->outline;
    PixelRun runs[MOST_RUNS];
    int count = 0;
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        PixelRun *run = &runs[count];
        run->mask = test_pixels(&outline, &sweep, tile, &run->depth);
        if (!any_set(run->mask)) continue;
        run->at = sweep.at;
        run->place = place_pixels(triangle, &sweep);
        if (triangle->texture) run->texels = (vuint)find_texels(triangle, &run->place, even);
        if (triangle->outlined) run->from_edge = edge_distance(triangle, &sweep);
        if (++count < MOST_RUNS) continue;
        shade(command, triangle, tile, runs, count);
        count = 0;
    }
    shade(command, triangle, tile, runs, count);
}

void KERNEL(fill_detailed)(const SpatialCommand *command, const void *item, Tile *tile) {
    const Triangle *triangle = item;
    if (triangle->translucent) tile_begin_surfaces(tile, command, triangle->outline.box);
    MipLevels levels;
    if (triangle->texture && find_even_levels(triangle, &levels))
        fill(command, triangle, tile, &levels);
    else
        fill(command, triangle, tile, NULL);
}
