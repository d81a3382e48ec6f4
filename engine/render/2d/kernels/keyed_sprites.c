// A crowd of sprites whose pixels are all opaque or clear is drawn from the last to the first. A
// bit for each pixel of the tile tells which are taken, so none is written twice, and a sprite that
// is hidden costs a few operations on its bits.
#include "base/gather.h"
#include "base/lane_mask.h"
#include "render/2d/sprite.h"

#include <assert.h>

enum { CELLS = TILE_MAX_WIDTH / KEYED_BITS, MOST_COPIES = 512 };

// Vectors to be copied from one image. No two share a pixel, so their order does not matter.
typedef struct {
    const Pixel *source;
    int count;
    uint32_t targets[MOST_COPIES + KEYED_BITS]; // a place in the tile, above a bit for each lane
    int32_t places[MOST_COPIES + KEYED_BITS];   // in the image
} Copies;

static_assert(TILE_VALUES <= 1 << 16, "a place in a tile has 16 bits");

static void run_copies(Copies *copies, Pixel *restrict color) {
    const Pixel *source = copies->source;
    for (int i = 0, count = copies->count; i < count; i++) {
        uint32_t target = copies->targets[i];
        store_uint_where(color + (target >> 16), lane_mask_of_bits(target),
                         load_uint(source + copies->places[i]));
    }
    copies->count = 0;
}

// Each lane is a row of one cell, with a bit for each pixel to be copied.
INLINE void add_copies(Copies *copies, vuint wanted, vint targets, vint places) {
    int count = copies->count;
#pragma GCC unroll 8
    for (int x = 0; x < KEYED_BITS; x += LANES) {
        vuint lanes = wanted >> x & ((1U << LANES) - 1);
        uint32_t rows = lane_mask_bits(where_less(splat_int(0), (vint)lanes));
        store_packed(copies->targets + count, rows, (vint)((vuint)(targets + x) << 16 | lanes));
        store_packed(copies->places + count, rows, places + x);
        count += __builtin_popcount(rows);
    }
    copies->count = count;
}

INLINE uint32_t bits_from(int first) {
    return (uint32_t)(UINT64_C(0xFFFFFFFF) << CLAMP(first, 0, KEYED_BITS));
}

typedef uint32_t Taken[CELLS][TILE_MAX_HEIGHT + LANES];

// `area` and the image's corner (x, y) are measured from the tile's corner.
INLINE void add_sprite(Copies *copies, Taken taken, Tile *tile, const Image *image, int x, int y,
                       Rect area) {
    vint row_places = multiply_pairs((vshort)lane_numbers(), (vshort)splat_int(image->width));
    for (int left = area.left & -KEYED_BITS; left < area.right; left += KEYED_BITS) {
        uint32_t columns = bits_from(area.left - left) & ~bits_from(area.right - left);
        unsigned column = left - x + KEYED_BITS, shift = column % KEYED_BITS;
        const uint32_t *bits = image->runs->bits + (size_t)(column / KEYED_BITS) * image->height;
        for (int top = area.top; top < area.bottom; top += LANES) {
            vuint own = load_uint(bits + (top - y)) >> shift |
                        load_uint(bits + image->height + (top - y)) << 1 << (31 - shift);
            own = select_where(where_less(lane_numbers(), splat_int(area.bottom - top)),
                               own & columns, splat_uint(0));
            uint32_t *cell = &taken[(unsigned)left / KEYED_BITS][top];
            vuint before = load_uint(cell), wanted = own & ~before;
            store_uint(cell, before | own);
            add_copies(copies, wanted, lane_numbers() * TILE_PITCH + (top * TILE_PITCH + left),
                       row_places + ((top - y) * image->width + left - x));
            if (copies->count > MOST_COPIES) run_copies(copies, tile->color);
        }
    }
}

// Judged by a few of the sprites. The bits only pay where most pixels would be painted over.
static bool is_crowded(const CommandRun *run, Rect rect) {
    enum { SAMPLES = 8, FEWEST_LAYERS = 1 + 48 / LANES };
    if (run->count < SAMPLES) return false;
    size_t pixels = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        Rect bounds = boxes_get(run->bounds, run->indices[i * run->count / SAMPLES]);
        pixels += rect_area(rect_intersect(bounds, rect));
    }
    return pixels * run->count >= rect_area(rect) * SAMPLES * FEWEST_LAYERS;
}

bool KERNEL(keyed_sprites_draw)(const CommandRun *run, Tile *tile) {
    if (!is_crowded(run, tile->rect)) return false;
    Taken taken;
    memset(taken, 0, sizeof taken);
    Copies copies;
    copies.source = NULL;
    copies.count = 0;
    const Rect rect = tile->rect;
    for (size_t i = run->count; i-- > 0;) {
        const Blit *blit = (const Blit *)run->commands[run->indices[i]];
        if (blit->image->pixels != copies.source) run_copies(&copies, tile->color);
        copies.source = blit->image->pixels;
        Rect bounds = boxes_get(run->bounds, run->indices[i]), area = rect_intersect(bounds, rect);
        add_sprite(&copies, taken, tile, blit->image, bounds.left - blit->left - rect.left,
                   bounds.top - blit->top - rect.top,
                   (Rect){area.left - rect.left, area.top - rect.top, area.right - rect.left,
                          area.bottom - rect.top});
    }
    run_copies(&copies, tile->color);
    return true;
}
