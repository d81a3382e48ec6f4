// Paints the spans of floors and ceilings. Along a row they have one distance, and so one light
// and one mipmap level.
#include "render/columns/kernels/span_rows.h"

enum { PATCH_WIDTH = LANES / 2 };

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
    light_stretch(command->formula, span, floor_rows->distances + floor_rows->first,
                  floor_rows->end - floor_rows->first, floor_rows->blue_red + floor_rows->first,
                  floor_rows->green + floor_rows->first);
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

// A row's lanes mostly fall in a small patch of the texture, which is several times faster to load
// than to gather.
typedef struct {
    int32_t firsts[TILE_MAX_HEIGHT];  // in the texture
    int32_t corners[TILE_MAX_HEIGHT]; // its row * PATCH_WIDTH + its column
    int32_t spans[TILE_MAX_HEIGHT];   // its height less 1; PATCH_WIDTH or more if there is none
} Patches;

// The lanes' texels lie between those of the first lane and the last.
INLINE vint find_span(Axis axis, vfloat distances, vint sides, vint *least) {
    vint one = to_int(axis.start + axis.step[0] * distances);
    vint other = to_int(axis.start + axis.step[LANES - 1] * distances);
    vint wraps = ((vuint)(one ^ other) > 0xFFFF) | (one == INT32_MIN);
    *least = texel_of(min_int(one, other), sides);
    return (texel_of(max_int(one, other), sides) - *least) | (wraps & PATCH_WIDTH);
}

INLINE void find_patches(const FloorRows *floor_rows, Axis u, Axis v, int first, int end,
                         Patches *patches) {
    for (int i = first & -LANES; i < end; i += LANES) {
        vfloat distances = load_float(floor_rows->distances + i);
        vint widths = load_int(floor_rows->widths + i), left, top;
        vint across = find_span(u, distances, widths, &left);
        vint down = find_span(v, distances, load_int(floor_rows->heights + i), &top);
        store_int(patches->firsts + i,
                  texel_place(load_int(floor_rows->starts + i) + left, top, widths));
        store_int(patches->corners + i, top * PATCH_WIDTH + left);
        store_int(patches->spans + i, (down | (across & -PATCH_WIDTH)) & INT32_MAX);
    }
}

// Four rows of a patch.
INLINE vuint pick_texels(const Color *first, ptrdiff_t pitch, vint places) {
    return pick_lanes(load_halves(first, first + pitch),
                      load_halves(first + 2 * pitch, first + 3 * pitch), places);
}

INLINE vuint sample_row(const Mipmaps *texture, const FloorRows *floor_rows, const Patches *patches,
                        ptrdiff_t i, vint u, vint v) {
    vint width = splat_int(floor_rows->widths[i]);
    vint column = texel_of(u, width), row = texel_of(v, splat_int(floor_rows->heights[i]));
    if (LANES == FEWEST_LANES || patches->spans[i] >= PATCH_WIDTH)
        return fetch_texels(texture, floor_rows->starts[i] + column, row, width);
    const Color *first = texture->texels + patches->firsts[i];
    ptrdiff_t pitch = floor_rows->widths[i];
    vint places = row * PATCH_WIDTH + column - patches->corners[i];
    vuint upper = pick_texels(first, pitch, places);
    if (PATCH_WIDTH == 4 || patches->spans[i] < 4) return upper;
    return select_where(where_less(places, splat_int(2 * LANES)), upper,
                        pick_texels(first + 4 * pitch, pitch, places));
}

INLINE vfloat axis_at(Axis axis, float distance) {
    return axis.start + axis.step * distance;
}

// Apart from the painting: two short loops keep the processor fuller than one.
static __attribute__((noinline)) void find_colors(const Look *look, const FloorRows *floor_rows,
                                                  const Axis axes[2], ptrdiff_t first,
                                                  ptrdiff_t end, vuint *restrict colors) {
    const Mipmaps *texture = look->texture;
    Color tint = look->color;
    Axis across = axes[0], down = axes[1];
    Patches patches;
    if (LANES > FEWEST_LANES)
        find_patches(floor_rows, across, down, (int)first, (int)end, &patches);
    for (ptrdiff_t i = first; i < end; i++)
        colors[i] = sample_row(texture, floor_rows, &patches, i,
                               to_int(axis_at(across, floor_rows->distances[i])),
                               to_int(axis_at(down, floor_rows->distances[i])));
    for (ptrdiff_t i = first; tint != COLOR_WHITE && i < end; i++)
        colors[i] = tinted(colors[i], tint);
}

INLINE void paint(const Formula *formula, Rows rows, const View *view, const Span *span, Tile *tile,
                  const FloorRows *floor_rows) {
    Fragments fragments = begin_fragments(span);
    const Axis axes[2] = {map_axis(view, span, 0), map_axis(view, span, 1)};
    ptrdiff_t i = rows.y - tile->rect.top, end = rows.end - tile->rect.top;
    vuint colors[TILE_MAX_HEIGHT];
    if (span->look.texture) find_colors(&span->look, floor_rows, axes, i, end, colors);
    for (ptrdiff_t row = i; !span->look.texture && row < end; row++)
        colors[row] = splat_uint(span->look.color);
    EACH_ROW(rows) {
        fragments.depth = splat_float(floor_rows->depths[i]);
        fragments.mask = visible(&rows, tile, fragments.depth);
        fragments.color = formula ? colors[i] | COLOR_BLACK
                                  : light_channels(colors[i], splat_uint(floor_rows->blue_red[i]),
                                                   splat_uint(floor_rows->green[i]));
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
