// Works out what holds for all of a facet within a tile.
#include "render/core/kernels/facet_light.h"

// A pixel takes the nearest entry, which is as good as its own only if neighbours are nearly equal.
static bool changes_slowly(const uint32_t *factors, int count) {
    enum { MOST_CHANGE = 3 }; // half of it is under one level of a colour
    vint steep = {0};
    for (int i = 0; i + 1 < count; i += LANES) {
        vushort change = (vushort)load_uint(factors + i + 1) - (vushort)load_uint(factors + i);
        steep |= (vint)(change + MOST_CHANGE > 2 * MOST_CHANGE) & (lane_numbers() < count - 1 - i);
    }
    return !any_lane(steep != 0);
}

// `box` starts and ends on multiples of MAX_LANES. False if the table will not do.
static bool fill_gain_table(const Painter *painter, Rect box, GainTable *table) {
    const Facet *facet = painter->facet;
    Rect tile = painter->tile->rect;
    Gradient distance = facet->distance;
    float step = MAX(fabsf(distance.per_x), fabsf(distance.per_y));
    table->per_x = step > 0 && step < INFINITY ? CLAMP(distance.per_x / step, -1, 1) : 0;
    table->per_y = step > 0 && step < INFINITY ? CLAMP(distance.per_y / step, -1, 1) : 0;
    vint across = box.left - tile.left + (-(lane_numbers() & 1) & (rect_width(box) - 1));
    vint down = box.top - tile.top + (-(lane_numbers() >> 1 & 1) & (rect_height(box) - 1));
    vint corners = entries_for(table->per_x, across) + entries_for(table->per_y, down);
    table->first = -lowest_lane(corners);
    int count = table->first + highest_lane(corners) + 1;
    float start = gradient_value(distance, (float)tile.left - facet->x, (float)tile.top - facet->y);

    float distances[TILE_MAX_HEIGHT];
    Stretch stretch = {.distances = distances};
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        stretch.planes[plane] = facet->varyings[plane].base;
    for (int done = 0; done < count; done += TILE_MAX_HEIGHT) {
        stretch.count = MIN(count - done, TILE_MAX_HEIGHT);
        for (int i = 0; i < stretch.count; i += LANES) {
            vfloat value = start + step * to_float(lane_numbers() + (done + i - table->first));
            if (!painter->command->view->orthographic)
                value = 1 / max_float(value, splat_float(1e-30F));
            store_float(distances + i, value);
        }
        const Formula *formula = painter->command->formula;
        formula->gain(formula, &stretch, table->blue_red + done, table->green + done);
    }
    return table->per_x == 0 || table->per_y == 0 ||
           (changes_slowly(table->blue_red, count) && changes_slowly(table->green, count));
}

void KERNEL(begin_facet)(Painter *painter, const Facet *facet, const SpatialCommand *command,
                         Tile *tile, Rect box, GainTable *table) {
    const Formula *formula = facet->unlit ? NULL : command->formula;
    painter->facet = facet;
    painter->command = command;
    painter->tile = tile;
    Rect vectors = {box.left & -MAX_LANES, box.top, (box.right + MAX_LANES - 1) & -MAX_LANES,
                    box.bottom};
    bool baked = facet->material.lightmap;
    bool is_gain =
        table && formula && formula->gain && !baked && fill_gain_table(painter, vectors, table);
    painter->has_only_baked_light =
        baked && !formula && !changes(facet, PLANE_LIGHT) && facet->varyings[PLANE_LIGHT].base == 1;
    painter->formula = is_gain ? NULL : formula;
    painter->gain = is_gain ? table : NULL;
    if (painter->formula) tile_begin_surfaces(tile, command, box);
    if (facet->material.texture) KERNEL(find_even_level)(painter, box);
}
