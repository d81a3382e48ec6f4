// Each edge flips one bit in each row that it crosses. A row's bits then come in pairs, the ends
// of its spans, so nothing is sorted and concave outlines cost no more than convex ones.
#include "render/2d/polygon.h"

#include "render/core/kernels/blend.h"
#include "render/core/tile.h"

enum { WORD_BITS = 64, ROW_WORDS = TILE_MAX_WIDTH / WORD_BITS + 1 };

// A bit for each pixel of `area`, from its top left, and for one more column.
typedef struct {
    Rect area;
    int words; // in use in each row
    uint64_t bits[ROW_WORDS][TILE_MAX_HEIGHT];
} Bitmap;

static void clear_bitmap(Bitmap *bitmap, Rect area) {
    bitmap->area = area;
    bitmap->words = (area.right - area.left) / WORD_BITS + 1;
    for (int word = 0; word < bitmap->words; word++)
        memset(bitmap->bits[word], 0, (area.bottom - area.top) * sizeof(uint64_t));
}

// `within` is the part of the bitmap that the contour may touch.
static void flip_crossings(Bitmap *flips, const PolygonEdge *edges, size_t count, Rect within) {
    double left = within.left, right = within.right;
    Rect area = flips->area;
    for (size_t i = 0; i < count; i++) {
        PolygonEdge edge = edges[i];
        for (int y = MAX(edge.top, within.top); y < MIN(edge.bottom, within.bottom); y++) {
            double x = edge.start.x + (y + 0.5 - edge.start.y) * edge.slope - 0.5;
            x = CLAMP(x, left, right);
            unsigned column = (int)x + ((int)x < x) - area.left;
            flips->bits[column / WORD_BITS][y - area.top] ^= 1ULL << column % WORD_BITS;
        }
    }
}

// Sets in `covered` the pixels between the flips, and clears those.
static void cover_spans(Bitmap *covered, Bitmap *flips, Rect within) {
    Rect area = flips->area;
    int first = (within.left - area.left) / WORD_BITS,
        last = (within.right - area.left) / WORD_BITS;
    for (int row = within.top - area.top; row < within.bottom - area.top; row++) {
        uint64_t inside = 0;
        for (int word = first; word <= last; word++) {
            uint64_t bits = flips->bits[word][row];
            flips->bits[word][row] = 0;
#pragma GCC unroll 6
            for (int shift = 1; shift < WORD_BITS; shift *= 2)
                bits ^= bits << shift;
            bits ^= inside;
            covered->bits[word][row] |= bits;
            inside = -(bits >> (WORD_BITS - 1));
        }
    }
}

// Merges the contours, so that a pixel under several is blended once.
static void flip_union(Bitmap *flips, const Polygon *polygon) {
    Bitmap covered;
    Rect area = flips->area;
    clear_bitmap(&covered, area);
    const PolygonEdge *edges = polygon->edges;
    for (size_t i = 0; i < polygon->contour_count; edges += polygon->contours[i++].edge_count) {
        Rect within = rect_intersect(polygon->contours[i].bounds, area);
        if (rect_is_empty(within)) continue;
        flip_crossings(flips, edges, polygon->contours[i].edge_count, within);
        cover_spans(&covered, flips, within);
    }
    for (int word = 0; word < flips->words; word++) {
        for (int row = 0; row < area.bottom - area.top; row++) {
            uint64_t bits = covered.bits[word][row];
            uint64_t carry = word ? covered.bits[word - 1][row] >> (WORD_BITS - 1) : 0;
            flips->bits[word][row] = bits ^ (bits << 1 | carry);
        }
    }
}

INLINE void fill_span(Pixel *to, int count, vuint color, Blend blend) {
    for (; count > LANES; count -= LANES, to += LANES)
        lay_pixels(to, color, blend);
    lay_first_pixels(to, color, count, blend);
}

// In columns a vector wide, so that the inner loop has a fixed mask and no branch.
INLINE void fill_columns(Tile *tile, Rect area, vuint color, Blend blend) {
    for (int x = area.left & -LANES; x < area.right; x += LANES) {
        vint inside = lanes_between(area.left - x, area.right - x);
        Pixel *to = tile->color + tile_offset(tile, x, area.top);
        for (int rows = rect_height(area); rows > 0; rows--, to += TILE_PITCH)
            store_uint_where(to, where_negative(inside), blend_pixels(color, load_uint(to), blend));
    }
}

void KERNEL(rectangle_draw)(const Command *command, Tile *tile, Rect area) {
    Paint paint = ((const Rectangle *)command)->paint;
    WITH_BLEND(paint.blend, fill_columns, tile, area, splat_uint(paint.color));
}

INLINE void fill_spans(Pixel *to, const Bitmap *flips, vuint color, Blend blend) {
    int height = flips->area.bottom - flips->area.top, words = flips->words;
    for (int row = 0; row < height; row++, to += TILE_PITCH) {
        int start = -1;
        for (int word = 0; word < words; word++) {
            for (uint64_t bits = flips->bits[word][row]; bits; bits &= bits - 1) {
                int x = word * WORD_BITS + __builtin_ctzll(bits);
                if (start >= 0) fill_span(to + start, x - start, color, blend);
                start = start < 0 ? x : -1;
            }
        }
    }
}

void KERNEL(polygon_draw)(const Command *command, Tile *tile, Rect area) {
    const Polygon *polygon = (const Polygon *)command;
    Pixel *to = tile->color + tile_offset(tile, area.left, area.top);
    vuint color = splat_uint(polygon->paint.color);
    Bitmap flips;
    clear_bitmap(&flips, area);
    if (polygon->contour_count == 1)
        flip_crossings(&flips, polygon->edges, polygon->edge_count, area);
    else
        flip_union(&flips, polygon);
    WITH_BLEND(polygon->paint.blend, fill_spans, to, &flips, color);
}
