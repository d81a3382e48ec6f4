// Draws plain lines a pixel wide with one to a lane, each stepping along the axis in which it is
// longer. At each step such a line holds the centres of one or two pixels.
#include "render/triangles/kernels/covered.h"

enum { VECTORS = GROUP / LANES, STEPS_AT_A_TIME = MOST_COVERED / (2 * GROUP) };

// "Along" is the longer axis and "across" the other, in pixels from the centre of pixel (0, 0).
typedef struct {
    vint first, steps;                // along, within the area
    vint least, most;                 // across, within the area
    vint origin, per_step, per_other; // in the tile's planes
    vfloat along, across, depth;      // of one end
    vfloat slope, depth_slope, radius, length;
    vuint color;
} Hairlines;

typedef struct {
    vfloat x, y, depth;
    vint usable;
} End;

INLINE End project_end(const Batch *batch, const Corners *corners, int corner, int first) {
    const Projection *projection = &batch->command->projection;
    vfloat z = load_float(corners->at[corner][2] + first);
    vfloat scale = projection->orthographic ? splat_float(1) : 1 / z;
    vfloat x = load_float(corners->at[corner][0] + first) * scale;
    vfloat y = load_float(corners->at[corner][1] + first) * scale;
    vint usable =
        (z >= projection->near) & (abs_float(x) <= GUARD_BAND) & (abs_float(y) <= GUARD_BAND);
    if (!batch->exact_depth) z = load_float(corners->farthest + first);
    float lift = (1 + batch->line_width) * projection->pixel;
    return (End){x + (float)(batch->tile->target_width - 1) / 2,
                 y + (float)(batch->tile->target_height - 1) / 2,
                 projection->orthographic ? lift - z : (1 + lift) / z, usable};
}

INLINE vint round_up(vfloat value) {
    return round_up_within(value, -0x1p20F, 0x1p20F);
}

// Returns the lanes that it takes, of those wanted.
INLINE uint32_t begin_lines(const Batch *batch, const Corners *corners, int from, int first,
                            uint32_t wanted, Hairlines *lines) {
    End a = project_end(batch, corners, from, first);
    End b = project_end(batch, corners, (from + 1) % 3, first);
    Rect area = batch->area;
    vint steep = abs_float(b.y - a.y) > abs_float(b.x - a.x);
    lines->along = select_float(steep, a.y, a.x);
    lines->across = select_float(steep, a.x, a.y);
    lines->depth = a.depth;
    lines->length = select_float(steep, b.y, b.x) - lines->along;
    vfloat rise = select_float(steep, b.x, b.y) - lines->across;
    vfloat per_pixel =
        select_float(abs_float(lines->length) > 1e-6F, 1 / lines->length, (vfloat){0});
    lines->slope = rise * per_pixel;
    lines->depth_slope = (b.depth - a.depth) * per_pixel;
    lines->radius = sqrt_float(1 + lines->slope * lines->slope) / 2;
    lines->color = group_colors(batch, first);

    vfloat zero = {0}, low = lines->along + min_float(lines->length, zero) - 0.5F;
    vint start = select_int(steep, splat_int(area.top), splat_int(area.left));
    vint end = select_int(steep, splat_int(area.bottom), splat_int(area.right));
    lines->first = max_int(round_up(low), start);
    end = min_int(round_up(low + abs_float(lines->length) + 1), end);
    lines->least = select_int(steep, splat_int(area.left), splat_int(area.top));
    lines->most = select_int(steep, splat_int(area.right), splat_int(area.bottom)) - 1;
    lines->per_step = select_int(steep, splat_int(TILE_PITCH), splat_int(1));
    lines->per_other = TILE_PITCH + 1 - lines->per_step;
    lines->origin = lines->first * lines->per_step + tile_offset(batch->tile, 0, 0);

    vint taken =
        lanes_of_bits(wanted >> first) & a.usable & b.usable & (lines->color >= COLOR_BLACK);
    vint near = (lines->across + max_float(rise, zero) + 2 > to_float(lines->least)) &
                (lines->across + min_float(rise, zero) - 2 < to_float(lines->most));
    lines->steps = (end - lines->first) & taken & near;
    return mask_bits(taken) << first;
}

// `extra` is 0 for the first pixel across, and 1 for the second.
INLINE int take_step(const Hairlines *lines, int step, int extra, Covered *covered, int count) {
    vfloat gone = to_float(lines->first + step) - lines->along, zero = {0};
    vfloat middle = lines->across + lines->slope * gone;
    vint other = round_up(middle - lines->radius) + extra;
    vint outside = (lines->steps - 1 - step) | (other - lines->least) | (lines->most - other);
    uint32_t inside = ~mask_bits(outside) & mask_bits(to_float(other) < middle + lines->radius);
    gone =
        min_float(max_float(gone, min_float(lines->length, zero)), max_float(lines->length, zero));
    vint offsets = lines->origin + lines->per_step * step + lines->per_other * other;
    return add_covered(covered, count, inside, offsets, lines->depth + lines->depth_slope * gone,
                       lines->color);
}

// The whole group goes in step, so that equal depths are settled alike for any LANES.
uint32_t KERNEL(draw_hairlines)(const Batch *batch, const Corners *corners, int from,
                                uint32_t wanted) {
    Hairlines lines[VECTORS];
    uint32_t taken = 0;
    vint longest = {0};
    for (int i = 0; i < VECTORS; i++) {
        taken |= begin_lines(batch, corners, from, i * LANES, wanted, &lines[i]);
        longest = max_int(longest, lines[i].steps);
    }
    Covered covered;
    for (int step = 0, steps = highest_lane(longest); step < steps;) {
        int count = 0;
        for (int end = MIN(step + STEPS_AT_A_TIME, steps); step < end; step++) {
#pragma GCC unroll 8
            for (int i = 0; i < 2 * VECTORS; i++)
                count = take_step(&lines[i % VECTORS], step, i / VECTORS, &covered, count);
        }
        put_covered(batch->tile, &covered, count);
    }
    return taken;
}
