// Projects, culls and lights a group of triangles, a vector at a time, and hands each that covers
// a pixel's centre to the filler that suits it.
#include "render/triangles/kernels/triangles.h"

// A bit for each triangle.
typedef struct {
    uint32_t shown, tiny, unclipped;
} Verdicts;

// Whether each triangle lies wholly beyond the near plane or one side of the area.
static vint find_outside(const Batch *batch, const Corners *corners, int first) {
    const Projection *projection = &batch->command->projection;
    float middle_x = (float)batch->tile->target_width / 2,
          middle_y = (float)batch->tile->target_height / 2;
    Rect area = batch->area;
    vint near = splat_int(-1), left = near, right = near, above = near, below = near;
    for (int i = 0; i < 3; i++) {
        vfloat x = load_float(corners->at[i][0] + first), y = load_float(corners->at[i][1] + first),
               z = load_float(corners->at[i][2] + first);
        vfloat w = projection->orthographic ? splat_float(1) : z;
        near &= z < projection->near;
        left &= x < ((float)area.left - middle_x) * w;
        right &= x > ((float)area.right - middle_x) * w;
        above &= y < ((float)area.top - middle_y) * w;
        below &= y > ((float)area.bottom - middle_y) * w;
    }
    return near | left | right | above | below;
}

// Snaps the corners to subpixels. Returns the lanes that need clipping first, which are zeroed.
INLINE vint project(const Batch *batch, const Corners *corners, int first, Setup *setup, vint x[3],
                    vint y[3]) {
    const Projection *projection = &batch->command->projection;
    vfloat farthest_out = {0}, nearest = splat_float(INFINITY), across[3], down[3];
    vfloat poison = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat z = load_float(corners->at[i][2] + first);
        vfloat inverse_w = projection->orthographic ? splat_float(1) : 1 / z;
        store_float(setup->inverse_w[i] + first, inverse_w);
        inverse_w *= 1 << SUBPIXEL_BITS;
        across[i] = load_float(corners->at[i][0] + first) * inverse_w;
        down[i] = load_float(corners->at[i][1] + first) * inverse_w;
        farthest_out = max_float(farthest_out, max_float(abs_float(across[i]), abs_float(down[i])));
        nearest = min_float(nearest, z);
        poison += across[i] + down[i]; // a maximum can drop a NaN; a sum cannot
    }
    float limit = (float)((GUARD_BAND + (corners->clipped ? 200 : 0)) << SUBPIXEL_BITS);
    vint safe = (nearest >= projection->near) & (farthest_out + poison * 0 <= limit);
    int half = 1 << (SUBPIXEL_BITS - 1);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        x[i] = (round_to_int(across[i]) & safe) + (batch->tile->target_width - 1) * half;
        y[i] = (round_to_int(down[i]) & safe) + (batch->tile->target_height - 1) * half;
        store_int(setup->x[i] + first, x[i]);
        store_int(setup->y[i] + first, y[i]);
    }
    if (batch->open_edges) {
        vfloat moved = splat_float(corners->clipped);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            moved += abs_float(across[i] - to_float(round_to_int(across[i]))) +
                     abs_float(down[i] - to_float(round_to_int(down[i])));
        store_int(setup->widening + first,
                  (moved > 0.02F) & lanes_of_bits(batch->open_edges >> first));
    }
    return ~safe;
}

// Twice the area, with its sign exact: a float cannot be far out, and where it is small the
// wrapped integer is the true one.
INLINE vfloat signed_area(const vint x[3], const vint y[3]) {
    vint x1 = x[1] - x[0], y1 = y[1] - y[0], x2 = x[2] - x[0], y2 = y[2] - y[0];
    vfloat rough = to_float(x1) * to_float(y2) - to_float(x2) * to_float(y1);
    vint wrapped = (vint)((vuint)x1 * (vuint)y2 - (vuint)x2 * (vuint)y1);
    return select_float(abs_float(rough) < 0x1p29F, to_float(wrapped), rough);
}

INLINE vint first_pixel_from(vint subpixel) {
    return (subpixel + ((1 << SUBPIXEL_BITS) - 1)) >> SUBPIXEL_BITS;
}

INLINE void cull(const Batch *batch, const Corners *corners, int first, Setup *setup,
                 Verdicts *verdicts) {
    vint x[3], y[3];
    vint unclipped = project(batch, corners, first, setup, x, y);
    if (any_lane(unclipped) && !corners->clipped)
        verdicts->unclipped |= mask_bits(unclipped & ~find_outside(batch, corners, first)) << first;

    vfloat area = signed_area(x, y);
    vint left = min_int(min_int(x[0], x[1]), x[2]), right = max_int(max_int(x[0], x[1]), x[2]);
    vint top = min_int(min_int(y[0], y[1]), y[2]), bottom = max_int(max_int(y[0], y[1]), y[2]);
    // Snapping opens cracks where an edge meets others at a T, so one that no triangle shares is
    // moved out by more than it was moved. In a sliver that would carry the depth far astray.
    if (batch->open_edges) {
        vint thick = abs_float(area) > to_float(right - left + bottom - top) * 4;
        vint widening = load_int(setup->widening + first) & thick & 1;
        store_int(setup->widening + first, widening);
        left -= widening;
        top -= widening;
        right += widening;
        bottom += widening;
    }
    left = first_pixel_from(left);
    right = first_pixel_from(right);
    top = first_pixel_from(top);
    bottom = first_pixel_from(bottom);
    verdicts->tiny |= mask_bits(max_int(right - left, bottom - top) - (TINY_SIDE + 1)) << first;
    left = max_int(left, splat_int(batch->area.left));
    top = max_int(top, splat_int(batch->area.top));
    right = min_int(right, splat_int(batch->area.right));
    bottom = min_int(bottom, splat_int(batch->area.bottom));
    store_int(setup->left + first, left);
    store_int(setup->top + first, top);
    store_int(setup->right + first, right);
    store_int(setup->bottom + first, bottom);

    bool one_sided = batch->one_sided && batch->line_width == 0;
    store_float(setup->inverse_area + first, area); // inverted later, if any is shown
    vfloat negative_if_shown = !one_sided                            ? 0 - abs_float(area)
                               : batch->command->projection.mirrored ? 0 - area
                                                                     : area;
    verdicts->shown |= mask_bits((left - right) & (top - bottom) & (vint)negative_if_shown)
                       << first;
}

// Steps are whole pixels, so an edge function needs no bits below them. In a large triangle it can
// pass 32 bits, but then keeps its sign across the tile, and is clamped.
INLINE void set_up_edges(const Batch *batch, int first, Setup *setup, bool any_large) {
    vint front = load_int(setup->inverse_area + first) >> 31;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vint x = load_int(setup->x[i] + first), y = load_int(setup->y[i] + first);
        vint per_x = ((y - load_int(setup->y[(i + 1) % 3] + first)) ^ front) - front;
        vint per_y = ((load_int(setup->x[(i + 1) % 3] + first) - x) ^ front) - front;
        // The top-left rule: a centre on an edge belongs to the triangle right of it or below it.
        vint bias = ~((per_x > 0) | ((per_x == 0) & (per_y > 0)));
        if (batch->open_edges)
            bias += -load_int(setup->widening + first) &
                    (max_int(per_x, -per_x) + max_int(per_y, -per_y));
        int fraction = (1 << SUBPIXEL_BITS) - 1;
        vint start = (bias - per_x * (x & fraction) - per_y * (y & fraction)) >> SUBPIXEL_BITS;
        vint across = load_int(setup->left + first) - (x >> SUBPIXEL_BITS);
        vint down = load_int(setup->top + first) - (y >> SUBPIXEL_BITS);
        start = (vint)((vuint)start + (vuint)per_x * (vuint)across + (vuint)per_y * (vuint)down);
        if (any_large) {
            vfloat rough = to_float(per_x) * to_float(across) + to_float(per_y) * to_float(down);
            start = select_int(abs_float(rough) < 0x1p30F, start,
                               to_int(clamp_float(rough, -0x1p30F, 0x1p30F)));
        }
        store_int(setup->edges[i][0] + first, start);
        store_int(setup->edges[i][1] + first, per_x);
        store_int(setup->edges[i][2] + first, per_y);
    }
}

// Brings lines forward by their width, and each layer of faces by enough to outweigh the snapping
// of its corners. In perspective a pixel's size is a part of its own depth, not of a corner's.
INLINE void lift(const Batch *batch, int first, vfloat *start, vfloat *per_x, vfloat *per_y) {
    const Projection *projection = &batch->command->projection;
    vfloat pixels = splat_float(1 + batch->line_width);
    if (batch->line_width == 0) {
        const uint8_t *marks = batch->command->shape->marks + batch->group * GROUP + first;
        vint layers;
        EACH_LANE(lane) layers[lane] = marks[lane] >> MARK_LAYER_SHIFT;
        layers += batch->layers;
        *start += to_float(layers) * (abs_float(*per_x) + abs_float(*per_y)) * 0.04F;
        pixels = to_float(layers) * 0.01F;
    }
    vfloat part = pixels * projection->pixel;
    if (projection->orthographic) {
        *start += part;
        return;
    }
    *start += *start * part;
    *per_x += *per_x * part;
    *per_y += *per_y * part;
}

INLINE void set_up_depth(const Batch *batch, const Corners *corners, int first, Setup *setup) {
    const ShapeCommand *command = batch->command;
    bool orthographic = command->projection.orthographic;
    vfloat inverse_area = (1 << SUBPIXEL_BITS) / load_float(setup->inverse_area + first);
    store_float(setup->inverse_area + first, inverse_area);
    vfloat start, per_x = {0}, per_y = {0};
    if (batch->exact_depth) {
        vfloat depths[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            depths[i] = orthographic ? -load_float(corners->at[i][2] + first)
                                     : load_float(setup->inverse_w[i] + first);
        start = depths[0];
        vector_slopes(setup, first, depths, &per_x, &per_y);
    } else {
        start = orthographic ? -load_float(corners->farthest + first)
                             : 1 / load_float(corners->farthest + first);
    }
    if (command->shape->layered || batch->layers || batch->line_width > 0)
        lift(batch, first, &start, &per_x, &per_y);
    // Of a face and its reversed twin, the one that faces the eye wins.
    if (!batch->one_sided && batch->line_width == 0) {
        vint back = (inverse_area > 0) ^ -(int)command->projection.mirrored;
        start -= (vfloat)(back & (vint)((abs_float(per_x) + abs_float(per_y)) * 0.03F +
                                        abs_float(start) * 1e-6F));
    }
    store_float(setup->depth[0] + first, start);
    store_float(setup->depth[1] + first, per_x);
    store_float(setup->depth[2] + first, per_y);
}

// `flip` has the sign bit set for a back face, whose other side is lit.
INLINE vfloat light_level(const ShapeCommand *command, vuint packed, vint flip) {
    const Projection *projection = &command->projection;
    vfloat normal[3];
    unpack_normals(packed, normal);
    vfloat diffuse = projection->light[0] * normal[0] + projection->light[1] * normal[1] +
                     projection->light[2] * normal[2];
    if (projection->rigid) {
        diffuse *= 1.0F / NORMAL_ONE;
    } else {
        vfloat squares = {0};
        for (int axis = 0; axis < 3; axis++) {
            const float *row = projection->normals[axis];
            vfloat turned = row[0] * normal[0] + row[1] * normal[1] + row[2] * normal[2];
            squares += turned * turned;
        }
        diffuse /= sqrt_float(squares);
    }
    float ambient = command->style.ambient;
    return ambient + (1 - ambient) * clamp_float((vfloat)((vint)diffuse ^ flip), 0, 1);
}

// Returns the lanes whose colour is translucent.
INLINE uint32_t set_up_colors(const Batch *batch, int first, Setup *setup) {
    const ShapeCommand *command = batch->command;
    vint flip = ~load_int(setup->inverse_area + first) & INT32_MIN;
    if (batch->smooth) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            store_float(setup->lights[i] + first,
                        light_level(command, load_uint(batch->corner_normals[i] + first), flip));
    } else {
        bool lit = batch->lit;
        store_float(setup->lights[0] + first,
                    lit ? light_level(command, load_uint(batch->triangles->normals + first), flip)
                        : splat_float(1));
    }
    vuint colors = group_colors(batch, first);
    vint translucent = (vint)(colors >> 24) < 255;
    store_uint(setup->colors + first, colors);
    if (batch->plain && !batch->smooth)
        store_uint(setup->lit_colors + first,
                   light_colors(colors, light_factors(load_float(setup->lights[0] + first))));
    return mask_bits(translucent);
}

void KERNEL(draw_triangles)(const Batch *batch, const Corners *corners, uint32_t wanted) {
    Setup setup;
    Verdicts verdicts = {0};
    EACH_VECTOR(first) cull(batch, corners, first, &setup, &verdicts);
    EACH_BIT(lane, verdicts.unclipped & wanted) KERNEL(draw_clipped)(batch, corners, (int)lane);
    uint32_t shown = verdicts.shown & wanted, translucent = 0;
    if (!shown) return;
    EACH_VECTOR(first) {
        set_up_depth(batch, corners, first, &setup);
        set_up_edges(batch, first, &setup, shown & ~verdicts.tiny);
        translucent |= set_up_colors(batch, first, &setup) << first;
    }
    if (batch->tile->depth_only) shown &= ~translucent;
    uint32_t plain = !batch->plain    ? 0
                     : !batch->smooth ? shown
                     : corners->whole ? 0
                                      : shown & ~translucent;
    uint32_t tiny = plain & verdicts.tiny & ~translucent;
    if (tiny) KERNEL(fill_tiny)(batch, &setup, tiny);
    if (plain != tiny) KERNEL(fill_plain)(batch, &setup, plain & ~tiny);
    if (shown != plain) KERNEL(fill_facets)(batch, corners, &setup, shown & ~plain);
}
