// Paints the spans of floors and ceilings. Along a row they have one distance, and so one light
// and one mipmap level.
#include "render/columns/kernels/span_rows.h"

static bool is_measured_for(const FloorRows *floor_rows, const Span *span, int first, int end) {
    const Look *a = &floor_rows->span->look, *b = &span->look;
    return floor_rows->first <= first && floor_rows->end >= end &&
           floor_rows->span->height == span->height && a->texture == b->texture &&
           a->light == b->light && a->value == b->value && a->scale[0] == b->scale[0] &&
           a->scale[1] == b->scale[1];
}

static void measure(const SpatialCommand *command, const TileRows *tile_rows,
                    FloorRows *floor_rows) {
    const Span *span = floor_rows->span;
    const Mipmaps *texture = span->look.texture;
    const float *scale = span->look.scale;
    float drop = -span->height, inverse_drop = 1 / drop;
    for (int i = floor_rows->first; i < floor_rows->end; i += LANES) {
        vfloat inverse = load_float(tile_rows->inverse_slopes + i);
        vfloat distance = abs_float(drop * inverse);
        store_float(floor_rows->distances + i, distance);
        store_float(floor_rows->depths + i,
                    abs_float(load_float(tile_rows->slopes + i) * inverse_drop));
        if (!texture) continue;
        float texels =
            MAX(fabsf(scale[0]) * (float)texture->width, fabsf(scale[1]) * (float)texture->height) /
            (float)command->view->focal;
        // As on walls, a texel may be half a pixel deep.
        MipLevels levels = choose_levels(
            texture, distance * texels * max_float(abs_float(inverse) / 2, splat_float(1)));
        store_int(floor_rows->starts + i, levels.start);
        store_int(floor_rows->widths + i, levels.width);
        store_int(floor_rows->heights + i, levels.height);
    }
    uint32_t blue_red[TILE_MAX_HEIGHT], green[TILE_MAX_HEIGHT];
    int first = floor_rows->first, count = floor_rows->end - first;
    light_stretch(command->formula, span, floor_rows->distances + first, count, blue_red, green);
    for (int i = 0; i < count; i += LANES) {
        vushort halves[2];
        for (int last = 0; last < 2; last++)
            halves[last] = interleave_halves((vushort)load_uint(blue_red + i),
                                             (vushort)load_uint(green + i), last);
#pragma GCC unroll 8
        for (int pair = 0; pair < LANES / 2; pair++)
            memcpy(floor_rows->lights + first + i + 2 * pair,
                   (char *)&halves[pair % 2] + pair / 2 * 16, 16);
    }
}

// The next columns of a tile mostly show the same floors in the same rows.
static const FloorRows *find_rows(const SpatialCommand *command, const Span *span,
                                  TileRows *tile_rows, int first, int end) {
    for (int i = 0; i < MIN(tile_rows->floor_count, KEPT_FLOORS); i++)
        if (is_measured_for(&tile_rows->floors[i], span, first, end)) return &tile_rows->floors[i];
    FloorRows *floor_rows = &tile_rows->floors[tile_rows->floor_count++ % KEPT_FLOORS];
    floor_rows->span = span;
    floor_rows->first = first & -MAX_LANES;
    floor_rows->end = (end + MAX_LANES - 1) & -MAX_LANES;
    measure(command, tile_rows, floor_rows);
    return floor_rows;
}

// At a distance, u and v are start + step * distance, in TEXTURE_ONEs past `whole`.
typedef struct {
    float whole, start;
    vfloat step;
} Axis;

INLINE Axis map_axis(const View *view, const Span *span, int axis) {
    float scale = axis ? -span->look.scale[1] : span->look.scale[0];
    double at_eye = span->look.offset[axis] + scale * view->position[axis];
    vfloat slopes = column_slopes(view, span->box.left);
    return (Axis){(float)floor(at_eye), (float)(at_eye - floor(at_eye)) * TEXTURE_ONE,
                  ((float)view->ahead[axis] + (float)view->right[axis] * slopes) *
                      (scale * TEXTURE_ONE)};
}

INLINE vfloat axis_at(Axis axis, float distance) {
    return axis.start + axis.step * distance;
}

// Within each row's mipmap level.
INLINE void find_places(const FloorRows *floor_rows, const Axis axes[2], ptrdiff_t first,
                        ptrdiff_t end, vuint *places) {
    for (ptrdiff_t i = first; i < end; i++) {
        float distance = floor_rows->distances[i];
        MipLevels level = only_level(floor_rows->widths[i], floor_rows->heights[i]);
        places[i] = place_at(&level, axis_at(axes[0], distance), axis_at(axes[1], distance));
    }
}

INLINE void paint(const Formula *formula, Rows rows, const View *view, const Span *span, Tile *tile,
                  const FloorRows *floor_rows) {
    Fragments fragments = begin_fragments(span);
    const Axis axes[2] = {map_axis(view, span, 0), map_axis(view, span, 1)};
    const Color *texels = span->look.texture ? span->look.texture->texels : NULL;
    const Color tint = span->look.color;
    ptrdiff_t i = rows.y - tile->rect.top;
    vuint places[TILE_MAX_HEIGHT];
    if (texels) find_places(floor_rows, axes, i, rows.end - tile->rect.top, places);
    EACH_ROW(rows) {
        vuint color = texels
                          ? tinted(gather_stored(texels + floor_rows->starts[i], &places[i]), tint)
                          : splat_uint(tint);
        vushort light = (vushort)splat_pair(floor_rows->lights[i]);
        fragments.depth = splat_float(floor_rows->depths[i]);
        fragments.mask = visible(&rows, tile, fragments.depth);
        fragments.color = formula ? color | COLOR_BLACK : light_bytes(color, light, light);
        float distance = floor_rows->distances[i++];
        fragments.planes[PLANE_DISTANCE] = splat_float(distance);
        for (int axis = 0; axis < 2; axis++)
            fragments.planes[PLANE_U + axis] =
                axis_at(axes[axis], distance) * (1 / TEXTURE_ONE) + axes[axis].whole;
        put_pixels(tile, &rows, &fragments, formula, false);
    }
}

void KERNEL(paint_floor)(const SpatialCommand *command, const Span *span, Tile *tile,
                         TileRows *tile_rows) {
    Rows rows = begin_rows(span, tile, tile_rows->putting);
    const FloorRows *floor_rows =
        find_rows(command, span, tile_rows, rows.y - tile->rect.top, rows.end - tile->rect.top);
    WITH_CASE(command, rows, paint, command->view, span, tile, floor_rows);
}
