// A scaled or turned image. Each row's span is worked out first; its pixels are then sampled into
// a line, which is blended. An enlarged, upright image samples a line once for all its rows.
#include "render/sprite.h"

#include "render/kernels/blend.h"
#include "render/tile.h"

// Of a texel. A pixel centre on the border of two texels always takes the later one.
static const double TIE_BREAK = 1.0 / 256;

typedef struct {
    int left, right;
} Span;

typedef struct {
    const Pixel *corner;
    int pitch;
    float last_x, last_y;
} Texels;

// Cuts the span to the pixels x for which start + x * step is from 0 up to `size`.
INLINE Span narrow(Span span, double start, double step, double per_step, double size) {
    if (step == 0) return start >= 0 && start < size ? span : (Span){0, 0};
    double a = -start * per_step, b = (size - start) * per_step;
    double low = MIN(a, b), high = MAX(a, b), left = span.left, right = span.right;
    low = CLAMP(low, left, right);
    high = CLAMP(high, left, right);
    return (Span){(int)low + ((int)low < low), (int)high + ((int)high < high)};
}

// `weight` is 0..256.
INLINE vuint mix_pixels(vuint a, vuint b, vint weight) {
    vushort of_b = (vushort)(weight | weight << 16), of_a = 256 - of_b;
    return join_bytes((even_bytes(a) * of_a + even_bytes(b) * of_b + 128) >> 8,
                      (odd_bytes(a) * of_a + odd_bytes(b) * of_b + 128) >> 8);
}

INLINE vuint sample(const Texels *texels, vfloat u, vfloat v, bool smooth) {
    u = clamp_float(u, 0, texels->last_x);
    v = clamp_float(v, 0, texels->last_y);
    vint x = to_int(u), y = to_int(v);
    vint at = multiply_pairs((vshort)(x | y << 16), (vshort)splat_int(1 | texels->pitch << 16));
    vuint nearest = gather_uint(texels->corner, at);
    if (!smooth) return nearest;
    vint across = to_int((u - to_float(x)) * 256 + 0.5F), right = (across > 0) & 1;
    vint down = to_int((v - to_float(y)) * 256 + 0.5F), below = at + ((down > 0) & texels->pitch);
    vuint upper = mix_pixels(nearest, gather_uint(texels->corner, at + right), across);
    vuint lower = mix_pixels(gather_uint(texels->corner, below),
                             gather_uint(texels->corner, below + right), across);
    return mix_pixels(upper, lower, down);
}

// `start` is where the row's pixel 0 falls, so that no result depends on where the tile begins.
INLINE void sample_line(vuint *line, const Warp *warp, const Texels *texels, Point start, Span span,
                        bool smooth) {
    double shift = smooth ? -0.5 : TIE_BREAK;
    float u = (float)(start.x + shift), v = (float)(start.y + shift);
    float u_step = (float)warp->inverse.across.x, v_step = (float)warp->inverse.across.y;
    Pixel tint = warp->paint.color;
    for (int x = span.left; x < span.right; x += LANES) {
        vfloat columns = to_float(lane_numbers() + x);
        vuint pixels = sample(texels, u + columns * u_step, v + columns * v_step, smooth);
        *line++ = tint == COLOR_WHITE ? pixels : multiply_pixels(pixels, splat_uint(tint));
    }
}

INLINE void lay_line(Pixel *to, const vuint *line, int count, Blend blend) {
    for (; count > LANES; count -= LANES, to += LANES)
        lay_pixels(to, *line++, blend);
    lay_first_pixels(to, *line, count, blend);
}

void KERNEL(warp_draw)(const Command *command, Tile *tile, Rect area) {
    const Warp *warp = (const Warp *)command;
    Rect source = warp->source;
    Point size = {source.right - source.left, source.bottom - source.top};
    Texels texels = {image_row(warp->image, source.top) + source.left, warp->image->width,
                     (float)size.x - 1, (float)size.y - 1};
    Point step = warp->inverse.across, per_step = {1 / step.x, 1 / step.y};
    bool upright = transform_is_aligned(&warp->inverse);
    vuint line[TILE_MAX_WIDTH / LANES];
    int sampled_row = -1;
    for (int y = area.top; y < area.bottom; y++) {
        Point start = transform_point(&warp->inverse, (Point){0.5, y + 0.5});
        Span span = {area.left, area.right};
        if (!upright) {
            span = narrow(span, start.x, step.x, per_step.x, size.x);
            span = narrow(span, start.y, step.y, per_step.y, size.y);
        }
        if (span.left >= span.right) continue;
        int row = (int)CLAMP((float)(start.y + TIE_BREAK), 0, texels.last_y);
        if (warp->smooth)
            sample_line(line, warp, &texels, start, span, true);
        else if (!upright || row != sampled_row)
            sample_line(line, warp, &texels, start, span, false);
        sampled_row = row;
        WITH_BLEND(warp->paint.blend, lay_line, tile->color + tile_offset(tile, span.left, y), line,
                   span.right - span.left);
    }
}
