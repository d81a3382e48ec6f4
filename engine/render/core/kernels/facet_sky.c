// A sky's texture coordinates. They take an arc tangent or a root, so they are worked out every few
// rows of the target, and joined by straight lines.
#include "render/core/kernels/arc_tangent.h"
#include "render/core/kernels/facet.h"

typedef struct {
    vfloat bearing, drop; // to the right of the heading; below the horizon. On a dome, x and y
} Direction;

INLINE Direction direction_at(const Facet *facet, int x, int y) {
    const SkyMapping *sky = &facet->sky;
    vfloat row = splat_float((float)y - facet->y);
    vfloat forward = slope_at(slope_of(facet, sky->forward, x), row);
    vfloat right = slope_at(slope_of(facet, sky->right, x), row);
    vfloat down = slope_at(slope_of(facet, sky->down, x), row);
    if (facet->sky_shape == SKY_DOME) {
        vfloat nearness = 1 / sqrt_float(forward * forward + right * right + 9 * down * down);
        return (Direction){forward * nearness, -right * nearness};
    }
    vfloat level = sqrt_float(forward * forward + sky->roundness * right * right + 1e-12F);
    return (Direction){arc_tangent(right, forward),
                       facet->sky_shape == SKY_SPHERE ? arc_tangent(down, level) : down / level};
}

void KERNEL(map_sky)(const Facet *facet, const Block *block, vfloat *u, vfloat *v) {
    const SkyMapping *sky = &facet->sky;
    int end = block->y + block->count, step = sky->rows_a_step;
    Direction next = direction_at(facet, block->x, block->y & -step);
    for (int top = block->y & -step; top < end; top += step) {
        Direction here = next;
        next = direction_at(facet, block->x, top + step);
        vfloat turn = next.bearing - here.bearing;
        turn -= floor_float(turn * (float)(0.5 / M_PI) + 0.5F) * (float)(2 * M_PI);
        vfloat left = sky->offset[0] + sky->scale[0] * (here.bearing - sky->heading);
        vfloat upper = sky->offset[1] + sky->scale[1] * here.drop;
        vfloat across = turn * (sky->scale[0] / (float)step);
        vfloat down = (next.drop - here.drop) * (sky->scale[1] / (float)step);
        int y = MAX(top, block->y), last = MIN(top + step, end);
        for (vfloat gone = splat_float((float)(y - top)); y < last; y++, gone += 1) {
            u[y - block->y] = left + across * gone;
            v[y - block->y] = upper + down * gone;
        }
    }
}
