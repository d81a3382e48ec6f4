// A narrow area is drawn in columns one vector wide, so that the inner loop has a fixed mask and
// no branch. A wide one is drawn in rows, without their transparent ends.
#include "render/sprite.h"

#include "render/kernels/blend.h"
#include "render/tile.h"

enum { WIDEST_IN_COLUMNS = 64 };

void KERNEL(sprite_find_runs)(const Image *image, SpriteRuns *runs) {
    vint holes = {0}, translucent = {0};
    for (int y = 0; y < image->height; y++) {
        int left = image->width, right = 0;
        for (int x = 0; x < image->width; x += LANES) {
            vint inside = lane_numbers() < image->width - x;
            vint alpha = (vint)(load_uint(image_row(image, y) + x) >> 24);
            holes |= inside & (alpha < 255);
            translucent |= inside & (alpha < 255) & (alpha > 0);
            uint32_t seen = mask_bits(inside & (alpha > 0));
            if (!seen) continue;
            left = MIN(left, x + __builtin_ctz(seen));
            right = x + 32 - __builtin_clz(seen);
        }
        runs->rows[y].left = (uint16_t)left;
        runs->rows[y].right = (uint16_t)right;
    }
    runs->opacity = any_lane(translucent) ? OPACITY_MIXED
                    : any_lane(holes)     ? OPACITY_KEYED
                                          : OPACITY_SOLID;
}

// Constants in each copy of the loops. Only an untinted BLEND_ALPHA is other than OPACITY_MIXED.
typedef struct {
    Opacity opacity;
    bool tinted;
    Blend blend;
} Method;

INLINE void put(Pixel *to, const Pixel *from, vint inside, vuint tint, Method method) {
    vuint source = load_uint(from);
    if (method.tinted) source = multiply_pixels(source, tint);
    if (method.opacity == OPACITY_SOLID || method.blend == BLEND_REPLACE)
        store_where_negative(to, inside, source);
    else if (method.opacity == OPACITY_KEYED)
        store_where_negative(to, inside & (vint)source, source);
    else
        lay_pixels(to, source & (vuint)inside, method.blend);
}

// Where there is nothing to work out, stores that straddle cache lines are the cost: avoid them.
INLINE int first_column(int left, Method method) {
    return method.opacity == OPACITY_MIXED ? left : left & -LANES;
}

INLINE vint lanes_between(int first, int end) {
    return (lane_numbers() >= first) & (lane_numbers() < end);
}

INLINE void draw_columns(const Blit *blit, Tile *tile, Rect area, vuint tint, Method method) {
    ptrdiff_t pitch = blit->image->width;
    const Pixel *top = image_row(blit->image, area.top - blit->y);
    for (int x = first_column(area.left, method); x < area.right; x += LANES) {
        vint inside = lanes_between(area.left - x, area.right - x);
        Pixel *to = tile->color + tile_offset(tile, x, area.top);
        const Pixel *from = top + (x - blit->x);
#pragma GCC unroll 2
        for (ptrdiff_t row = 0; row < area.bottom - area.top; row++)
            put(to + row * TILE_PITCH, from + row * pitch, inside, tint, method);
    }
}

INLINE void draw_row(Pixel *to, const Pixel *from, int left, int right, vuint tint, Method method) {
    int x = left & -LANES;
    put(to + x, from + x, lanes_between(left - x, right - x), tint, method);
    for (x += LANES; x + LANES <= right; x += LANES) {
        vint source = load_int(from + x);
        bool may_copy = method.opacity == OPACITY_MIXED && !method.tinted;
        if (may_copy && all_lanes((source | 0xFFFFFF) == -1))
            store_int(to + x, source);
        else
            put(to + x, from + x, splat_int(-1), tint, method);
    }
    if (x < right) put(to + x, from + x, lanes_between(0, right - x), tint, method);
}

INLINE void draw_rows(const Blit *blit, Tile *tile, Rect area, vuint tint, Method method) {
    const SpriteRuns *runs = method.blend == BLEND_REPLACE ? NULL : blit->image->runs;
    for (int y = area.top; y < area.bottom; y++) {
        int left = area.left, right = area.right, row = y - blit->y;
        if (runs) {
            left = MAX(left, blit->x + runs->rows[row].left);
            right = MIN(right, blit->x + runs->rows[row].right);
        }
        if (left >= right) continue;
        int start = left & -LANES;
        draw_row(tile->color + tile_offset(tile, start, y),
                 image_row(blit->image, row) + (start - blit->x), left - start, right - start, tint,
                 method);
    }
}

INLINE void draw(const Blit *blit, Tile *tile, Rect area, Opacity opacity, bool tinted,
                 Blend blend) {
    Method method = {opacity, tinted, blend};
    vuint tint = splat_uint(blit->paint.color);
    if (area.right - area.left <= WIDEST_IN_COLUMNS)
        draw_columns(blit, tile, area, tint, method);
    else
        draw_rows(blit, tile, area, tint, method);
}

void KERNEL(blit_draw)(const Command *command, Tile *tile, Rect area) {
    const Blit *blit = (const Blit *)command;
    Opacity opacity = blit->image->runs ? blit->image->runs->opacity : OPACITY_MIXED;
    if (blit->paint.color != COLOR_WHITE || blit->paint.blend != BLEND_ALPHA)
        WITH_BLEND(blit->paint.blend, draw, blit, tile, area, OPACITY_MIXED, true);
    else if (opacity == OPACITY_KEYED)
        draw(blit, tile, area, OPACITY_KEYED, false, BLEND_ALPHA);
    else if (opacity == OPACITY_SOLID)
        draw(blit, tile, area, OPACITY_SOLID, false, BLEND_ALPHA);
    else
        draw(blit, tile, area, OPACITY_MIXED, false, BLEND_ALPHA);
}
