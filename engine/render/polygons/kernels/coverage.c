// Finds the open pixels of a polygon, a vector of columns at a time.
#include "render/polygons/kernels/patch_block.h"

_Static_assert(REGION_HEIGHT == REGION_BANDS * BLOCK_ROWS, "a band is a block high");

INLINE vuint rows_between(vint top, vint bottom, int band) {
    return high_bits_from(top - band * BLOCK_ROWS) & ~high_bits_from(bottom - band * BLOCK_ROWS);
}

void KERNEL(region_fill)(Region *region) {
    Rect box = region->open_box;
    region->has_blanks = false;
    for (int band = 0; band < REGION_BANDS; band++) {
        vuint rows = rows_between(splat_int(box.top), splat_int(box.bottom), band);
        region->open_vectors[band] = 0;
        for (int x = 0; x < REGION_WIDTH; x += LANES) {
            vuint open = rows & (vuint)lanes_between(box.left - x, box.right - x);
            store_uint(region->open[band] + x, open);
            region->open_vectors[band] |= (uint64_t)any_lane(open != 0) << x / LANES;
            region->latest[band][x / LANES] = NULL;
        }
    }
}

// In steps of MAX_LANES, so that it is the same on every instruction set.
static void shrink_open_box(Region *region) {
    uint64_t vectors = 0;
    Rect box = {0, REGION_HEIGHT, 0, 0};
    for (int band = 0; band < REGION_BANDS; band++) {
        if (!region->open_vectors[band]) continue;
        vectors |= region->open_vectors[band];
        box.top = MIN(box.top, band * BLOCK_ROWS);
        box.bottom = (band + 1) * BLOCK_ROWS;
    }
    if (vectors) {
        box.left = __builtin_ctzll(vectors) * LANES & -MAX_LANES;
        box.right = ((64 - __builtin_clzll(vectors)) * LANES + MAX_LANES - 1) & -MAX_LANES;
    }
    box = rect_intersect(box, region->open_box);
    region->has_shrunk |= !rect_equals(box, region->open_box);
    region->open_box = box;
    region->found->covered = !vectors && !region->has_blanks;
}

// Neighbouring polygons of one surface mostly follow each other, and then share their blocks.
INLINE void record(Region *region, Patch *patch, int band, int x, vuint rows) {
    PatchBlock **latest = &region->latest[band][x / LANES], *block = *latest;
    if (block && block->patch == patch) {
        store_uint(block->rows, load_uint(block->rows) | rows);
        return;
    }
    block = tile_take_for_flush(region->scratch, sizeof *block);
    if (!block) return;
    block->next = patch->blocks;
    block->patch = patch;
    block->x = region->rect.left + x;
    block->y = region->rect.top + band * BLOCK_ROWS;
    store_uint(block->rows, rows);
    patch->blocks = *latest = block;
}

// Round the pixels that were found, from the region's corner.
typedef struct {
    vint left, top, right, bottom;
    vfloat least_depth;
} Extent;

INLINE void extend(Extent *extent, Gradient depth, vint shows, int x, vint top, vint bottom) {
    vint columns = lane_numbers() + x, far = splat_int(INT32_MAX);
    extent->left = min_int(extent->left, select_int(shows, columns, far));
    extent->top = min_int(extent->top, select_int(shows, top, far));
    extent->right = max_int(extent->right, shows & (columns + 1));
    extent->bottom = max_int(extent->bottom, shows & bottom);
    vfloat least = depth.start + depth.per_x * to_float(columns) +
                   depth.per_y * to_float(depth.per_y > 0 ? top : bottom);
    extent->least_depth =
        select_float(shows, min_float(least, extent->least_depth), extent->least_depth);
}

static void note_extent(Region *region, const Extent *extent, Patch *patch, bool is_new,
                        bool claims) {
    // Depths that are not negative sort as integers.
    int32_t bits = lowest_lane((vint)max_float(extent->least_depth, (vfloat){0}));
    float least = ((vfloat)splat_int(bits))[0];
    if (claims) region->found->least_depth = MIN(region->found->least_depth, least);
    if (!patch) return;
    Rect rect = region->rect;
    Rect box = {rect.left + lowest_lane(extent->left), rect.top + lowest_lane(extent->top),
                rect.left + highest_lane(extent->right), rect.top + highest_lane(extent->bottom)};
    patch->box = is_new ? box : rect_union(patch->box, box);
}

INLINE void find_rows(const RegionOutline *outline, int x, vint *top, vint *bottom) {
    vfloat columns = to_float(lane_numbers() + x);
    vfloat from = splat_float((float)outline->box.top),
           to = splat_float((float)outline->box.bottom);
    for (int i = 0; i < outline->top_count; i++)
        from = max_float(outline->tops[i].start + outline->tops[i].per_x * columns, from);
    for (int i = 0; i < outline->bottom_count; i++)
        to = min_float(outline->bottoms[i].start + outline->bottoms[i].per_x * columns, to);
    *top = round_up_within(from, 0, REGION_HEIGHT);
    *bottom = round_up_within(to, 0, REGION_HEIGHT);
}

bool KERNEL(region_cover)(Region *region, const FlatPolygon *polygon, const RegionOutline *outline,
                          Facet **fresh) {
    Rect box = outline->box;
    bool claims = polygon->kind != POLYGON_SEE_THROUGH && !region->unclipped;
    bool shows = false, closes = false;
    int first_band = box.top / BLOCK_ROWS, end_band = (int)divide_up(box.bottom, BLOCK_ROWS);
    Extent extent = {splat_int(INT32_MAX), splat_int(INT32_MAX), {0}, {0}, splat_float(INFINITY)};
    Patch *patch = NULL;
    uint64_t vectors = 0;
    for (int band = first_band; band < end_band; band++)
        vectors |= region->open_vectors[band];
    for (vectors &= UINT64_MAX << box.left / LANES; vectors; vectors &= vectors - 1) {
        int index = __builtin_ctzll(vectors), x = index * LANES;
        if (x >= box.right) break;
        vint top, bottom;
        find_rows(outline, x, &top, &bottom);
        if (!any_lane(top < bottom)) continue;
        vint first = splat_int(REGION_HEIGHT), end = {0};
        for (int band = first_band; band < end_band; band++) {
            vuint open = load_uint(region->open[band] + x);
            vuint rows = open & rows_between(top, bottom, band);
            vint lanes = rows != 0;
            if (!any_lane(lanes)) continue;
            if (!shows) patch = region_patch(region, polygon, fresh);
            shows = true;
            first = select_int(lanes, min_int(first, splat_int(band * BLOCK_ROWS)), first);
            end = select_int(lanes, splat_int((band + 1) * BLOCK_ROWS), end);
            if (patch) record(region, patch, band, x, rows);
            if (!claims) continue;
            store_uint(region->open[band] + x, open ^ rows);
            if (any_lane(open != rows)) continue;
            region->open_vectors[band] &= ~(1ULL << index);
            closes = true;
        }
        extend(&extent, outline->depth, end > 0, x, max_int(top, first), min_int(bottom, end));
    }
    if (shows) note_extent(region, &extent, patch, *fresh, claims);
    if (closes) shrink_open_box(region);
    return shows;
}
