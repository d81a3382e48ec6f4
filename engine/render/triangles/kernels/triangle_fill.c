// Takes triangles out of their group one by one, and fills the plain ones.
#include "render/triangles/kernels/triangle.h"

INLINE Outline make_outline(const Setup *setup, int lane) {
    Outline outline = {
        .box = {setup->left[lane], setup->top[lane], setup->right[lane], setup->bottom[lane]},
        .x = (float)setup->x[0][lane] / (1 << SUBPIXEL_BITS),
        .y = (float)setup->y[0][lane] / (1 << SUBPIXEL_BITS),
        .depth = {setup->depth[0][lane], setup->depth[1][lane], setup->depth[2][lane]},
        .color = setup->colors[lane],
    };
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        outline.edges[i] =
            (Edge){setup->edges[i][0][lane], setup->edges[i][1][lane], setup->edges[i][2][lane]};
    return outline;
}

INLINE Gradient make_gradient(const Setup *setup, int lane, const float values[3]) {
    int32_t x = setup->x[0][lane], y = setup->y[0][lane];
    float rise_1 = values[1] - values[0], rise_2 = values[2] - values[0],
          inverse_area = setup->inverse_area[lane];
    return (Gradient){
        values[0],
        SLOPE(rise_1, rise_2, (float)(setup->y[1][lane] - y), (float)(setup->y[2][lane] - y),
              inverse_area),
        SLOPE(rise_1, rise_2, (float)(x - setup->x[1][lane]), (float)(x - setup->x[2][lane]),
              inverse_area),
    };
}

INLINE Varying make_varying(const Triangle *triangle, float a, float b, float c) {
    return (Varying){a + ((b - a) * triangle->origin[0] + (c - a) * triangle->origin[1]),
                     {b - a, c - a}};
}

INLINE float corner_weight(const Corners *corners, int lane, int corner, int source) {
    return corners->whole ? corners->weights[corner][source][lane] : (float)(corner == source);
}

// What is seen of a huge triangle may be a millionth of it, far from all its corners. Measuring
// from the nearest corner of the clipped part leaves the floats' precision for that.
INLINE void choose_origin(const Corners *corners, int lane, Triangle *triangle) {
    triangle->origin[0] = triangle->origin[1] = 0;
    if (!corners->clipped) return;
    int nearest = 0;
    for (int i = 1; i < 3; i++)
        if (corners->at[i][2][lane] < corners->at[nearest][2][lane]) nearest = i;
    for (int n = 0; n < 2; n++)
        triangle->origin[n] = corners->weights[nearest][n + 1][lane];
}

INLINE void add_perspective(const Batch *batch, const Corners *corners, const Setup *setup,
                            int lane, Triangle *triangle) {
    choose_origin(corners, lane, triangle);
    float values[3][3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        values[0][i] = setup->inverse_w[i][lane];
        values[1][i] = values[0][i] * (corner_weight(corners, lane, i, 1) - triangle->origin[0]);
        values[2][i] = values[0][i] * (corner_weight(corners, lane, i, 2) - triangle->origin[1]);
    }
    triangle->inverse_w = make_gradient(setup, lane, values[0]);
    triangle->weights[0] = make_gradient(setup, lane, values[1]);
    triangle->weights[1] = make_gradient(setup, lane, values[2]);
    const float(*lights)[GROUP] = setup->lights;
    triangle->planes[PLANE_LIGHT] =
        batch->smooth ? make_varying(triangle, lights[0][lane], lights[1][lane], lights[2][lane])
                      : (Varying){.start = lights[0][lane]};
}

static void world_normal(const Projection *projection, uint32_t packed, bool back,
                         float normal[3]) {
    float squares = 1e-30F;
    for (int i = 0; i < 3; i++) {
        normal[i] = 0;
        for (int axis = 0; axis < 3; axis++)
            normal[i] +=
                projection->normals[i][axis] * (float)((int32_t)RAISE_AXIS(packed, axis) >> 22);
        squares += normal[i] * normal[i];
    }
    float scale = (back ? -1.0F : 1.0F) / sqrtf(squares);
    for (int i = 0; i < 3; i++)
        normal[i] *= scale;
}

static void add_normals(const Batch *batch, const Setup *setup, int lane, Triangle *triangle) {
    const ShapeCommand *command = batch->command;
    const Shape *shape = command->shape;
    float normals[3][3];
    for (int i = 0; i < (batch->smooth ? 3 : 1); i++) {
        uint32_t packed = batch->smooth ? shape->corner_normals[batch->group][i][lane]
                                        : shape->groups[batch->group].normals[lane];
        world_normal(&command->projection, packed, setup->inverse_area[lane] > 0, normals[i]);
    }
    for (int axis = 0; axis < 3; axis++) {
        float flat =
            batch->line_width > 0 ? (float)-command->spatial.view->ahead[axis] : normals[0][axis];
        triangle->planes[PLANE_NORMAL_X + axis] =
            batch->smooth
                ? make_varying(triangle, normals[0][axis], normals[1][axis], normals[2][axis])
                : (Varying){.start = flat};
    }
}

static void add_planes(const Batch *batch, const Corners *corners, const Setup *setup, int lane,
                       Triangle *triangle) {
    const ShapeCommand *command = batch->command;
    unsigned wanted = command->spatial.formula ? command->spatial.formula->planes : 0;
    const Corners *whole = corners->whole ? corners->whole : corners;
    if (wanted & 7U << PLANE_NORMAL_X) add_normals(batch, setup, lane, triangle);
    triangle->planes[PLANE_DISTANCE] =
        make_varying(triangle, whole->at[0][2][lane], whole->at[1][2][lane], whole->at[2][2][lane]);
    triangle->planes[PLANE_VALUE] = (Varying){.start = command->style.value};
    triangle->planes[PLANE_U] = triangle->planes[PLANE_V] = (Varying){0};
    if (!command->shape->corner_uvs) return;
    float(*uvs)[2] = command->shape->corner_uvs[batch->group * GROUP + lane];
    for (int i = 0; i < 2; i++)
        triangle->planes[PLANE_U + i] = make_varying(triangle, uvs[0][i], uvs[1][i], uvs[2][i]);
}

static void add_corner_colors(const Batch *batch, int lane, Triangle *triangle) {
    const Color *colors = batch->command->shape->corner_colors[batch->group * GROUP + lane];
    for (int i = 0; i < 4; i++)
        triangle->channels[i] =
            make_varying(triangle, (float)(colors[0] >> 8 * i & 255),
                         (float)(colors[1] >> 8 * i & 255), (float)(colors[2] >> 8 * i & 255));
    triangle->translucent |= (colors[0] & colors[1] & colors[2]) >> 24 < 255;
}

// An edge is drawn if it lies along an edge of the shape's triangle that is its polygon's.
static void add_edges(const Batch *batch, const Corners *corners, int lane, Triangle *triangle) {
    unsigned marks = batch->command->shape->marks[batch->group * GROUP + lane];
    for (int i = 0; i < 3; i++) {
        bool drawn = !corners->whole && marks >> i & 1;
        for (int source = 0; source < 3 && corners->whole; source++) {
            int opposite = (source + 2) % 3;
            drawn |= marks >> source & 1 && corners->weights[i][opposite][lane] == 0 &&
                     corners->weights[(i + 1) % 3][opposite][lane] == 0;
        }
        float x = (float)triangle->outline.edges[i].per_x,
              y = (float)triangle->outline.edges[i].per_y;
        triangle->edge_scales[i] = drawn ? 1 / sqrtf(x * x + y * y) : 0;
    }
}

// Keeps a copy of `size` bytes: the outline, or the Triangle that begins with it.
INLINE void defer(const Batch *batch, const Setup *setup, int lane, const Outline *outline,
                  size_t size, Translucent entry) {
    Tile *tile = batch->tile;
    void *kept = arena_take(&tile->tile_memory, size);
    if (!kept) {
        tile->out_of_memory = true;
        return;
    }
    entry.item = memcpy(kept, outline, size);
    entry.command = &batch->command->spatial;
    Gradient depth = outline->depth;
    float across = (float)(setup->x[1][lane] + setup->x[2][lane] - 2 * setup->x[0][lane]);
    float down = (float)(setup->y[1][lane] + setup->y[2][lane] - 2 * setup->y[0][lane]);
    tile_defer(tile,
               depth.start + (depth.per_x * across + depth.per_y * down) / (3 << SUBPIXEL_BITS),
               entry);
}

static void blend_flat(const SpatialCommand *command, const void *item, Tile *tile) {
    (void)command;
    const Outline outline = *(const Outline *)item;
    vuint color = premultiply_pixels(splat_uint(outline.color));
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        vuint source =
            select_where(test_pixels(&outline, &sweep, tile, &depth), color, splat_uint(0));
        store_uint(tile->color + sweep.at, blend_over(source, load_uint(tile->color + sweep.at)));
    }
}

static void defer_flat(const Batch *batch, const Setup *setup, int lane) {
    Outline outline = make_outline(setup, lane);
    outline.color = setup->lit_colors[lane] & (outline.color | ~COLOR_BLACK);
    defer(batch, setup, lane, &outline, sizeof outline, (Translucent){.draw = blend_flat});
}

static void fill_with_details(const Batch *batch, const Corners *corners, const Setup *setup,
                              int lane) {
    Triangle triangle;
    triangle.outline = make_outline(setup, lane);
    triangle.texture = batch->texture;
    triangle.has_corner_colors = batch->has_corner_colors;
    triangle.outlined = batch->outlined;
    triangle.translucent = setup->colors[lane] >> 24 < 255 ||
                           (batch->texture && batch->texture->opacity == TEXTURE_TRANSLUCENT);
    add_perspective(batch, corners, setup, lane, &triangle);
    if (batch->texture || batch->command->spatial.formula)
        add_planes(batch, corners, setup, lane, &triangle);
    if (batch->has_corner_colors) add_corner_colors(batch, lane, &triangle);
    if (batch->outlined) add_edges(batch, corners, lane, &triangle);
    if (triangle.translucent)
        defer(batch, setup, lane, &triangle.outline, sizeof triangle,
              (Translucent){.draw = KERNEL(fill_detailed)});
    else
        KERNEL(fill_detailed)(&batch->command->spatial, &triangle, batch->tile);
}

INLINE void fill_flat(Tile *tile, const Setup *setup, int lane) {
    Outline outline = make_outline(setup, lane);
    vuint color = splat_uint(setup->lit_colors[lane]);
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        LaneMask mask = test_pixels(&outline, &sweep, tile, &depth);
        store_float_where(tile->depth + sweep.at, mask, depth);
        store_uint_where(tile->color + sweep.at, mask, color);
    }
}

// At least how far a value's corners are apart.
INLINE float range_of(const float values[3][GROUP], int lane) {
    return fabsf(values[1][lane] - values[0][lane]) + fabsf(values[2][lane] - values[0][lane]);
}

// Perspective shifts a value by under a quarter of its range times the relative change in depth.
INLINE bool is_evenly_lit(const Setup *setup, int lane) {
    return range_of(setup->lights, lane) * range_of(setup->inverse_w, lane) <
           setup->inverse_w[0][lane] / 64;
}

INLINE void fill_smooth(const Batch *batch, const Corners *corners, const Setup *setup, int lane,
                        bool even) {
    Tile *tile = batch->tile;
    Triangle triangle;
    triangle.outline = make_outline(setup, lane);
    Gradient linear = make_gradient(
        setup, lane,
        (const float[]){setup->lights[0][lane], setup->lights[1][lane], setup->lights[2][lane]});
    if (!even) add_perspective(batch, corners, setup, lane, &triangle);
    vuint color = splat_uint(triangle.outline.color);
    bool large = setup->bottom[lane] - setup->top[lane] > 16; // so a branch can be predicted
    EACH_VECTOR_OF_PIXELS(sweep, &triangle.outline, tile) {
        Fragments fragments;
        fragments.mask = test_pixels(&triangle.outline, &sweep, tile, &fragments.depth);
        if (large && !any_set(fragments.mask)) continue;
        vfloat light =
            gradient_at(linear, sweep.across, splat_float(rows_down(&triangle.outline, &sweep)));
        if (!even) {
            Place place = place_pixels(&triangle, &sweep);
            light = varying_at(triangle.planes[PLANE_LIGHT], &place);
        }
        fragments.color = light_colors(color, light_factors(light));
        put_fragments(tile, sweep.at, &fragments, NULL, false);
    }
}

// Details cost more to set up than this test does, and many triangles show no pixel.
INLINE bool may_show(const Tile *tile, const Setup *setup, int lane) {
    Outline outline = make_outline(setup, lane);
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        if (any_set(test_pixels(&outline, &sweep, tile, &depth))) return true;
    }
    return false;
}

void KERNEL(fill_each)(const Batch *batch, const Corners *corners, const Setup *setup,
                       uint32_t wanted) {
    EACH_BIT(bit, wanted) {
        int lane = (int)bit;
        bool plain = batch->plain && setup->colors[lane] >> 24 == 255;
        if (plain && !batch->smooth)
            fill_flat(batch->tile, setup, lane);
        else if (plain && !corners->whole && is_evenly_lit(setup, lane))
            fill_smooth(batch, corners, setup, lane, true);
        else if (plain)
            fill_smooth(batch, corners, setup, lane, false);
        else if (batch->plain && !batch->smooth)
            defer_flat(batch, setup, lane);
        else if (may_show(batch->tile, setup, lane))
            fill_with_details(batch, corners, setup, lane);
    }
}
