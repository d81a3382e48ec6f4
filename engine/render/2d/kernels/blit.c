// A narrow area is drawn in columns one vector wide, so that the inner loop has a fixed mask and
// no branch. A wide one is drawn in rows, without their transparent ends.
#include "render/2d/kernels/sprite_method.h"
#include "render/core/tile.h"

enum { WIDEST_IN_COLUMNS = 64 };

typedef struct {
    const Image *image;
    int x, y; // where its top left pixel falls
    Pixel tint;
} Placed;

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
            runs->bits[(x / KEYED_BITS + 1) * image->height + y] |= seen << x % KEYED_BITS;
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

// Where there is nothing to work out, stores that straddle cache lines are the cost: avoid them.
INLINE int first_column(int left, Method method) {
    return method.opacity == OPACITY_MIXED ? left : left & -LANES;
}

INLINE void draw_columns(Placed placed, Tile *tile, Rect area, vuint tint, Method method) {
    ptrdiff_t pitch = placed.image->width;
    const Pixel *top = image_row(placed.image, area.top - placed.y);
    for (int x = first_column(area.left, method); x < area.right; x += LANES) {
        vint inside = lanes_between(area.left - x, area.right - x);
        Pixel *to = tile->color + tile_offset(tile, x, area.top);
        const Pixel *from = top + (x - placed.x);
#pragma GCC unroll 4
        for (int rows = area.bottom - area.top; rows > 0; rows--, to += TILE_PITCH, from += pitch)
            put(to, load_uint(from), inside, tint, method);
    }
}

INLINE void draw_row(Pixel *to, const Pixel *from, int left, int right, vuint tint, Method method) {
    int x = left & -LANES;
    put(to + x, load_uint(from + x), lanes_between(left - x, right - x), tint, method);
    for (x += LANES; x + LANES <= right; x += LANES) {
        vint source = load_int(from + x);
        bool may_copy = method.opacity == OPACITY_MIXED && !method.tinted;
        if (may_copy && all_lanes((source | 0xFFFFFF) == -1))
            store_int(to + x, source);
        else
            put(to + x, load_uint(from + x), splat_int(-1), tint, method);
    }
    if (x < right) put(to + x, load_uint(from + x), lanes_between(0, right - x), tint, method);
}

INLINE void draw_rows(Placed placed, Tile *tile, Rect area, vuint tint, Method method) {
    const SpriteRuns *runs = method.blend == BLEND_REPLACE ? NULL : placed.image->runs;
    for (int y = area.top; y < area.bottom; y++) {
        int left = area.left, right = area.right, row = y - placed.y;
        if (runs) {
            left = MAX(left, placed.x + runs->rows[row].left);
            right = MIN(right, placed.x + runs->rows[row].right);
        }
        if (left >= right) continue;
        int start = left & -LANES;
        draw_row(tile->color + tile_offset(tile, start, y),
                 image_row(placed.image, row) + (start - placed.x), left - start, right - start,
                 tint, method);
    }
}

INLINE void draw(Placed placed, Tile *tile, Rect area, Opacity opacity, bool tinted, Blend blend) {
    Method method = {opacity, tinted, blend};
    vuint tint = splat_uint(placed.tint);
    if (area.right - area.left <= WIDEST_IN_COLUMNS)
        draw_columns(placed, tile, area, tint, method);
    else
        draw_rows(placed, tile, area, tint, method);
}

void KERNEL(blit_draw)(const Command *command, Tile *tile, Rect area) {
    const Blit *blit = (const Blit *)command;
    Placed placed = {blit->image, tile->bounds.left - blit->left, tile->bounds.top - blit->top,
                     blit->paint.color};
    WITH_METHOD(opacity_of(blit->image), blit->paint, draw, placed, tile, area);
}
