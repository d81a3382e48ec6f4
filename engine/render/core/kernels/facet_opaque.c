// Stores opaque pixels that are lit as they are painted, which is most of most frames.
#include "render/core/kernels/facet_light.h"

// Rows by which texels are found ahead of their use. Finding is all arithmetic and fetching is all
// loads, so the processor does both at once.
enum { LEAD = 4 };

// With `finder`, `colors` is only room for the places of texels.
INLINE void put_rows(const Painter *painter, const Block *block, vuint *colors,
                     const PlaceFinder *finder, bool whole, LightKind kind) {
    const Facet *facet = painter->facet;
    Tile *tile = painter->tile;
    const Color *texels = finder ? facet->material.texture->texels : NULL;
    BlockLight light;
    begin_light(painter, block, kind, &light);
    Slope depth = slope_of(facet, facet->depth, block->x);
    Pixel *pixels = tile->color + tile_offset(tile, block->x, block->y);
    float *depths = tile->depth + tile_offset(tile, block->x, block->y);
    vuint rows = block->rows;
    int count = block->count;
    vfloat ahead = splat_float((float)block->y - facet->y);
#pragma GCC unroll LEAD
    for (int row = 0; finder && row < LEAD; row++, ahead += 1)
        colors[row] = find_place(finder, &finder->levels, ahead);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vuint color = finder ? gather_stored(texels, &colors[row]) : colors[row];
        if (finder && row + LEAD < count)
            colors[row + LEAD] = find_place(finder, &finder->levels, ahead);
        ahead += 1;
        color = light_row(&light, kind, row, down, color) | COLOR_BLACK;
        if (whole) {
            store_uint(pixels, color);
            store_float(depths, slope_at(depth, down));
        } else {
            LaneMask mask = where_negative((vint)(rows << 31));
            store_uint_where(pixels, mask, color);
            store_float_where(depths, mask, slope_at(depth, down));
            rows >>= 1;
        }
        pixels += TILE_PITCH;
        depths += TILE_PITCH;
    }
}

INLINE void put_block(const Painter *painter, const Block *block, vuint *colors,
                      const PlaceFinder *finder, LightKind kind) {
    if (all_lanes(block->rows == UINT32_MAX >> (BLOCK_ROWS - block->count)))
        put_rows(painter, block, colors, finder, true, kind);
    else
        put_rows(painter, block, colors, finder, false, kind);
}

void KERNEL(put_opaque_colors)(const Painter *painter, const Block *block, vuint *colors) {
    WITH_LIGHT(painter, put_block, painter, block, colors, NULL);
}

void KERNEL(put_opaque_texels)(const Painter *painter, const Block *block,
                               const MipLevels *levels) {
    vuint places[BLOCK_ROWS];
    PlaceFinder finder = place_finder(painter->facet, block->x);
    finder.levels = *levels;
    WITH_LIGHT(painter, put_block, painter, block, places, &finder);
}
