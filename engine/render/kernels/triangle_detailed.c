// Fills a triangle that has a texture, corner colours, outlines, translucency or a formula.
#include "render/kernels/triangle.h"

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

INLINE vuint texture_pixels(const Triangle *triangle, const Place *place) {
    const Gradient *weights = triangle->weights;
    vfloat along_x =
        texel_step(triangle, place, triangle->inverse_w.per_x, weights[0].per_x, weights[1].per_x);
    vfloat along_y =
        texel_step(triangle, place, triangle->inverse_w.per_y, weights[0].per_y, weights[1].per_y);
    MipLevels levels = choose_levels(triangle->texture, sqrt_float(max_float(along_x, along_y)));
    return sample_texture(triangle->texture, levels,
                          wrap_coordinate(varying_at(triangle->planes[PLANE_U], place)),
                          wrap_coordinate(varying_at(triangle->planes[PLANE_V], place)));
}

INLINE vuint color_pixels(const Triangle *triangle, const Place *place) {
    vuint color = splat_uint(triangle->outline.color);
    bool white = triangle->outline.color == COLOR_WHITE;
    if (triangle->has_corner_colors) {
        vuint mixed = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            mixed |= channel_from(varying_at(triangle->channels[i], place), 8 * i);
        color = white ? mixed : multiply_pixels(color, mixed);
        white = false;
    }
    if (!triangle->texture) return color;
    vuint texels = texture_pixels(triangle, place);
    return white ? texels : multiply_pixels(color, texels);
}

// Outlines are shaded by each pixel's distance from an edge, so they cannot fight with their face.
INLINE void draw_outline(const Triangle *triangle, const MeshStyle *style, const Sweep *sweep,
                         vuint *color) {
    // A silhouette has only this face's half of the line, which must still fill its pixels.
    float reach = MAX(style->line_width / 2 + 0.5F, 1.25F);
    vfloat distance = splat_float(reach);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        if (triangle->edge_scales[i] > 0)
            distance = min_float(distance, to_float(sweep->edges[i]) * triangle->edge_scales[i]);
    if (!any_lane(distance < reach)) return;
    vfloat cover = clamp_float(reach - distance, 0, 1) * (float)(style->edge_color >> 24);
    vuint part = channel_from(cover, 0);
    *color = scale_pixels(splat_uint(style->edge_color | COLOR_BLACK), part) +
             scale_pixels(*color, 255 - part);
    // Nothing blends an opaque face, so over a hole in its texture the line is all or nothing.
    if (!triangle->translucent) *color = (*color | COLOR_BLACK) & (vuint)((vint)*color >> 31);
}

void KERNEL(fill_detailed)(const SpatialCommand *command, const void *item, Tile *tile) {
    const Triangle *triangle = item;
    const Outline outline = triangle->outline;
    const Formula *formula = command->formula;
    if (triangle->translucent) tile_begin_surfaces(tile, command, outline.box);
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        Fragments fragments;
        fragments.mask = test_pixels(&outline, &sweep, tile, &fragments.depth);
        if (!any_chosen(fragments.mask)) continue;
        Place place = place_pixels(triangle, &sweep);
        vfloat light = varying_at(triangle->planes[PLANE_LIGHT], &place);
        fragments.color = color_pixels(triangle, &place);
        if (!formula)
            fragments.color =
                with_alpha_of(light_colors(fragments.color, light_factors(light)), fragments.color);
        if (triangle->outlined)
            draw_outline(triangle, &((const ModelCommand *)command)->style, &sweep,
                         &fragments.color);
        fragments.mask &= where_any_bit(fragments.color, COLOR_BLACK);
#pragma GCC unroll 8
        for (int plane = 0; plane < PLANE_COUNT; plane++) {
            bool read = formula && formula->planes >> plane & 1 && plane != PLANE_LIGHT;
            fragments.planes[plane] = read ? varying_at(triangle->planes[plane], &place) : light;
        }
        put_fragments(tile, sweep.at, &fragments, formula, triangle->translucent);
    }
}
