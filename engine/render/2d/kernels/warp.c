// A scaled or turned image, drawn in columns one vector wide. A pixel's place in the image is the
// sum of a term for its column and a term for its row, so it never depends on the tile.
#include "render/2d/kernels/sprite_method.h"
#include "render/core/kernels/row_reader.h"
#include "render/core/tile.h"

// Of a texel. A pixel centre on the border of two texels always takes the later one.
static const float TIE_BREAK = 1.0F / 256;

typedef struct {
    const Pixel *corner;
    int pitch;
    float width, height;
} Texels;

typedef struct {
    Texels texels;
    Pixel *to;
    int rows;
    const float *row_u, *row_v;
    const int *row_start; // of an upright image: where the row that is sampled begins
    vfloat u, v;
    vint inside;
    vuint tint;
} Column;

// `weight` is 0..256.
INLINE vuint mix_pixels(vuint a, vuint b, vint weight) {
    vushort of_b = (vushort)(weight | weight << 16), of_a = 256 - of_b;
    return join_bytes((even_bytes(a) * of_a + even_bytes(b) * of_b + 128) >> 8,
                      (odd_bytes(a) * of_a + odd_bytes(b) * of_b + 128) >> 8);
}

INLINE vuint sample(Texels texels, vfloat u, vfloat v, bool smooth) {
    float shift = smooth ? -0.5F : TIE_BREAK;
    u = clamp_float(u + shift, 0, texels.width - 1);
    v = clamp_float(v + shift, 0, texels.height - 1);
    vint x = to_int(u), y = to_int(v);
    vint at = x + multiply_pairs((vshort)y, (vshort)splat_int(texels.pitch));
    vuint nearest = gather_uint(texels.corner, at);
    if (!smooth) return nearest;
    vint across = to_int((u - to_float(x)) * 256 + 0.5F), right = (across > 0) & 1;
    vint down = to_int((v - to_float(y)) * 256 + 0.5F), below = at + ((down > 0) & texels.pitch);
    vuint upper = mix_pixels(nearest, gather_uint(texels.corner, at + right), across);
    vuint lower = mix_pixels(gather_uint(texels.corner, below),
                             gather_uint(texels.corner, below + right), across);
    return mix_pixels(upper, lower, down);
}

// An enlarged row of the image is read once, unless reading costs less than asking does.
INLINE void draw_upright(Column column, Method method) {
    Texels texels = column.texels;
    vint x = to_int(clamp_float(column.u + column.row_u[0] + TIE_BREAK, 0, texels.width - 1));
    RowReader reader = row_reader(texels.corner, x);
    vuint pixels = {0};
    for (int row = 0, sampled = -1; row < column.rows; row++, column.to += TILE_PITCH) {
        int start = column.row_start[row];
        if ((LANES > 8 && reader.nearby) || start != sampled) pixels = read_row(&reader, start);
        sampled = start;
        put(column.to, pixels, column.inside, column.tint, method);
    }
}

// An upright image fills its bounds, by the same rule as a rectangle.
INLINE void draw_any(Column column, bool upright, bool smooth, Method method) {
    Texels texels = column.texels;
    for (int row = 0; row < column.rows; row++, column.to += TILE_PITCH) {
        vfloat u = column.u + column.row_u[row], v = column.v + column.row_v[row];
        vint inside = column.inside;
        if (!upright) inside &= (min_float(u, v) >= 0) & (u < texels.width) & (v < texels.height);
        if (any_lane(inside))
            put(column.to, sample(texels, u, v, smooth), inside, column.tint, method);
    }
}

INLINE void draw(const Warp *warp, Tile *tile, Rect area, Column *column, Opacity opacity,
                 bool tinted, Blend blend) {
    Method method = {opacity, tinted, blend};
    const Transform *inverse = &warp->inverse;
    bool upright = transform_is_aligned(inverse);
    for (int x = area.left; x < area.right; x += LANES) {
        vfloat columns = to_float(lane_numbers() + x);
        column->u = columns * (float)inverse->across.x;
        column->v = columns * (float)inverse->across.y;
        column->inside = lanes_between(0, area.right - x);
        column->to = tile->color + tile_offset(tile, x, area.top);
        if (warp->smooth && opacity != OPACITY_KEYED)
            draw_any(*column, upright, true, method);
        else if (upright)
            draw_upright(*column, method);
        else
            draw_any(*column, false, false, method);
    }
}

void KERNEL(warp_draw)(const Command *command, Tile *tile, Rect area) {
    const Warp *warp = (const Warp *)command;
    Rect source = warp->source;
    float row_u[TILE_MAX_HEIGHT], row_v[TILE_MAX_HEIGHT];
    int row_start[TILE_MAX_HEIGHT];
    Column column = {.texels = {image_row(warp->image, source.top) + source.left,
                                warp->image->width, (float)(source.right - source.left),
                                (float)(source.bottom - source.top)},
                     .rows = area.bottom - area.top,
                     .row_u = row_u,
                     .row_v = row_v,
                     .row_start = row_start,
                     .tint = splat_uint(warp->paint.color)};
    Point start = transform_point(&warp->inverse, (Point){0.5, 0.5});
    for (int row = 0; row < column.rows; row += LANES) {
        vfloat rows = to_float(lane_numbers() + area.top + row);
        vfloat v = (float)start.y + rows * (float)warp->inverse.down.y;
        store_float(row_u + row, (float)start.x + rows * (float)warp->inverse.down.x);
        store_float(row_v + row, v);
        vint y = to_int(clamp_float(v + TIE_BREAK, 0, column.texels.height - 1));
        store_int(row_start + row, y * column.texels.pitch);
    }
    Opacity opacity = opacity_of(warp->image);
    if (warp->smooth && opacity == OPACITY_KEYED) opacity = OPACITY_MIXED; // filtering softens it
    WITH_METHOD(opacity, warp->paint, draw, warp, tile, area, &column);
}
