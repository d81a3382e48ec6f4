// Triangles that have a texture, corner colours, outlines, blending or a formula become facets.
// Their gradients are worked out a vector of triangles at a time.
#include "render/triangles/kernels/triangle.h"

// Each holds a start, and its steps along x and y.
typedef struct {
    _Alignas(64) float distance[3][GROUP], divisor[3][GROUP];
    float texel_steps[2][GROUP];
    struct {
        float base[GROUP], weighted[3][GROUP];
    } varyings[VARYING_COUNT];
} Gradients;

typedef struct {
    Outline outline;
    Facet facet;
} Triangle;

// How much a pixel has of the shape's corners 1 and 2 is origin + weighted / the divisor.
typedef struct {
    vfloat origin[2], weighted[2][3], divisor[3];
    int first;
    Gradients *to;
} Weights;

INLINE void find_gradient(const Setup *setup, int first, const vfloat values[3],
                          vfloat gradient[3]) {
    gradient[0] = values[0];
    vector_slopes(setup, first, values, &gradient[1], &gradient[2]);
}

INLINE void store_gradient(float to[3][GROUP], int first, const vfloat gradient[3]) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        store_float(to[i] + first, gradient[i]);
}

// What is seen of a huge triangle may be a millionth of it, far from all its corners. Measuring
// from the nearest corner of the clipped part leaves the floats' precision for that.
INLINE vfloat nearest_weight(const Corners *corners, int first, int source) {
    vfloat nearest = load_float(corners->at[0][2] + first);
    vfloat weight = load_float(corners->weights[0][source] + first);
    for (int i = 1; i < 3; i++) {
        vfloat z = load_float(corners->at[i][2] + first);
        weight = select_float(z < nearest, load_float(corners->weights[i][source] + first), weight);
        nearest = min_float(z, nearest);
    }
    return weight;
}

INLINE void find_weights(const Batch *batch, const Corners *corners, const Setup *setup,
                         Weights *weights) {
    int first = weights->first;
    bool orthographic = batch->command->projection.orthographic;
    vfloat divisors[3], distances[3], distance[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        distances[i] =
            load_float(orthographic ? corners->at[i][2] + first : setup->inverse_w[i] + first);
        divisors[i] = orthographic || batch->command->style.affine ? splat_float(1) : distances[i];
    }
    find_gradient(setup, first, distances, distance);
    store_gradient(weights->to->distance, first, distance);
    find_gradient(setup, first, divisors, weights->divisor);
    store_gradient(weights->to->divisor, first, weights->divisor);
#pragma GCC unroll 2
    for (int n = 0; n < 2; n++) {
        vfloat values[3],
            origin = corners->clipped ? nearest_weight(corners, first, n + 1) : (vfloat){0};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            values[i] = divisors[i] * (corners->whole
                                           ? load_float(corners->weights[i][n + 1] + first) - origin
                                           : splat_float((float)(i == n + 1)));
        weights->origin[n] = origin;
        find_gradient(setup, first, values, weights->weighted[n]);
    }
}

// From its values at the shape's corners.
INLINE void add_varying(const Weights *weights, int which, vfloat a, vfloat b, vfloat c) {
    b -= a;
    c -= a;
    store_float(weights->to->varyings[which].base + weights->first,
                a + (b * weights->origin[0] + c * weights->origin[1]));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        store_float(weights->to->varyings[which].weighted[i] + weights->first,
                    b * weights->weighted[0][i] + c * weights->weighted[1][i]);
}

INLINE void add_coordinates(const Weights *weights, int which, const float uvs[3][2][GROUP]) {
    int first = weights->first;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++)
        add_varying(weights, which + axis, load_float(uvs[0][axis] + first),
                    load_float(uvs[1][axis] + first), load_float(uvs[2][axis] + first));
}

// How fast the texture goes by along the lines of one depth, and across them on the way to the
// horizon from the middle of the view.
INLINE void find_texel_steps(const Batch *batch, const Setup *setup, const Weights *weights) {
    int first = weights->first;
    const View *view = batch->command->spatial.view;
    const vfloat *divisor = weights->divisor;
    vfloat slope = sqrt_float(divisor[1] * divisor[1] + divisor[2] * divisor[2]),
           inverse = 1 / slope;
    vfloat x = select_float(slope > 1e-30F, divisor[1] * inverse, (vfloat){0});
    vfloat y = select_float(slope > 1e-30F, divisor[2] * inverse, splat_float(1));
    const float to_pixels = 1.0F / (1 << SUBPIXEL_BITS);
    vfloat aside =
        ((float)view->center[0] - to_float(load_int(setup->x[0] + first)) * to_pixels) * y -
        ((float)view->center[1] - to_float(load_int(setup->y[0] + first)) * to_pixels) * x;
    vfloat along = {0}, across = {0};
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        float(*weighted)[GROUP] = weights->to->varyings[PLANE_U + axis].weighted;
        float side = (float)(axis ? batch->texture->height : batch->texture->width);
        vfloat per_x = load_float(weighted[1] + first), per_y = load_float(weighted[2] + first);
        vfloat level = per_x * y - per_y * x;
        vfloat deep = divisor[0] * (per_x * x + per_y * y) -
                      slope * (load_float(weighted[0] + first) + level * aside);
        along += level * side * (level * side);
        across += deep * side * (deep * side);
    }
    store_float(weights->to->texel_steps[0] + first, sqrt_float(along));
    store_float(weights->to->texel_steps[1] + first, sqrt_float(across));
}

// Of length 1, in the world, and turned to the eye.
INLINE void world_normals(const Projection *projection, vuint packed, vint back, vfloat turned[3]) {
    vfloat normal[3];
    unpack_normals(packed, normal);
    for (int i = 0; i < 3; i++) {
        const float *row = projection->normals[i];
        turned[i] = row[0] * normal[0] + row[1] * normal[1] + row[2] * normal[2];
    }
    vfloat scale = (vfloat)((vint)(1 / sqrt_float(dot_vectors(turned, turned) + 1e-30F)) ^ back);
    for (int i = 0; i < 3; i++)
        turned[i] *= scale;
}

static void add_normals(const Batch *batch, const Setup *setup, const Weights *weights) {
    const ShapeCommand *command = batch->command;
    int first = weights->first;
    vint back = ~load_int(setup->inverse_area + first) & INT32_MIN;
    vfloat normals[3][3];
    for (int i = 0; i < (batch->smooth ? 3 : 1); i++)
        world_normals(
            &command->projection,
            load_uint((batch->smooth ? batch->corner_normals[i] : batch->triangles->normals) +
                      first),
            back, normals[i]);
    for (int axis = 0; axis < 3; axis++) {
        float *base = weights->to->varyings[PLANE_NORMAL_X + axis].base + first;
        if (batch->smooth)
            add_varying(weights, PLANE_NORMAL_X + axis, normals[0][axis], normals[1][axis],
                        normals[2][axis]);
        else
            store_float(base, batch->line_width > 0
                                  ? splat_float((float)-command->spatial.view->ahead[axis])
                                  : normals[0][axis]);
    }
}

static void add_corner_colors(const Batch *batch, const Weights *weights) {
    Color(*colors)[GROUP] = batch->command->colors->corners[batch->group];
    int first = weights->first;
    for (int i = 0; i < 4; i++)
        add_varying(weights, VARYING_COLOR + i, channel_of(load_uint(colors[0] + first), 8 * i),
                    channel_of(load_uint(colors[1] + first), 8 * i),
                    channel_of(load_uint(colors[2] + first), 8 * i));
}

enum { NORMAL_BITS = 7U << PLANE_NORMAL_X, UV_BITS = 3U << PLANE_U };

static void find_gradients(const Batch *batch, const Corners *corners, const Setup *setup,
                           int first, unsigned needed, Gradients *gradients) {
    const Shape *shape = batch->command->shape;
    Weights weights;
    weights.first = first;
    weights.to = gradients;
    find_weights(batch, corners, setup, &weights);
    const float(*lights)[GROUP] = setup->lights;
    if (batch->smooth)
        add_varying(&weights, PLANE_LIGHT, load_float(lights[0] + first),
                    load_float(lights[1] + first), load_float(lights[2] + first));
    else
        store_float(gradients->varyings[PLANE_LIGHT].base + first, load_float(lights[0] + first));
    if (needed & UV_BITS)
        add_coordinates(&weights, PLANE_U,
                        (batch->by_second_uvs ? shape->lightmap_uvs : shape->uvs)[batch->group]);
    if (batch->texture) find_texel_steps(batch, setup, &weights);
    if (batch->lightmap)
        add_coordinates(&weights, VARYING_LIGHTMAP, shape->lightmap_uvs[batch->group]);
    if (needed & NORMAL_BITS) add_normals(batch, setup, &weights);
    if (batch->has_corner_colors) add_corner_colors(batch, &weights);
}

// Fills in what all of a batch's facets share. Returns a bit for each varying that they need.
static unsigned begin_facets(const Batch *batch, Facet *facet) {
    const ShapeCommand *command = batch->command;
    unsigned read = batch->spatial->formula ? batch->spatial->formula->planes : 0;
    unsigned needed = 1U << PLANE_LIGHT | (read & NORMAL_BITS ? NORMAL_BITS : 0);
    facet->changing = batch->smooth ? needed : 0;
    if (batch->texture || (read & UV_BITS && command->shape->uvs)) facet->changing |= UV_BITS;
    if (batch->has_corner_colors) facet->changing |= 15U << VARYING_COLOR;
    if (batch->lightmap) facet->changing |= 3U << VARYING_LIGHTMAP;
    facet->varyings[PLANE_U].base = facet->varyings[PLANE_V].base = 0;
    facet->varyings[PLANE_VALUE].base = command->style.value;
    facet->material = material_of(batch->texture);
    facet->material.lightmap = batch->lightmap;
    facet->solid = false;
    facet->unlit = batch->unlit;
    facet->sky_shape = SKY_NONE;
    facet->outline.color = batch->outlined ? command->style.edge_color : 0;
    // A silhouette has only this face's half of the line, which must still fill its pixels.
    facet->outline.reach = MAX(command->style.line_width / 2 + 0.5F, 1.25F);
    return needed | facet->changing;
}

static void keep_to_cell(const Batch *batch, const AtlasCell *cell, Material *material) {
    const float slack = 0.01F; // of a texel, for coordinates that were rounded
    *material = material_of(batch->texture);
    material->lightmap = batch->lightmap;
    for (int axis = 0; axis < 2; axis++) {
        float side = (float)(axis ? batch->texture->height : batch->texture->width);
        if (cell->low[axis] == cell->low[axis])
            material_confine(material, axis, (int)(cell->low[axis] * side + slack),
                             (int)(cell->high[axis] * side + (1 - slack)));
    }
}

// An edge is drawn if it lies along an edge of the shape's triangle that is its polygon's.
static void add_outline(const Batch *batch, const Corners *corners, int lane, Triangle *triangle) {
    unsigned marks = batch->command->shape->marks[batch->group * GROUP + lane];
    const Outline *outline = &triangle->outline;
    for (int i = 0; i < 3; i++) {
        bool drawn = !corners->whole && marks >> i & 1;
        for (int source = 0; source < 3 && corners->whole; source++) {
            int opposite = (source + 2) % 3;
            drawn |= marks >> source & 1 && corners->weights[i][opposite][lane] == 0 &&
                     corners->weights[(i + 1) % 3][opposite][lane] == 0;
        }
        Edge edge = outline->edges[i];
        float x = (float)edge.per_x, y = (float)edge.per_y, scale = 1 / sqrtf(x * x + y * y);
        Gradient distance = {(float)edge.start * scale, x * scale, y * scale};
        distance.start = gradient_value(distance, outline->x - (float)outline->box.left,
                                        outline->y - (float)outline->box.top);
        triangle->facet.outline.distances[i] = drawn ? distance : (Gradient){1e30F, 0, 0};
    }
}

INLINE Gradient lane_gradient(const float values[3][GROUP], int lane) {
    return (Gradient){values[0][lane], values[1][lane], values[2][lane]};
}

INLINE void describe(const Gradients *gradients, int lane, unsigned needed, Triangle *triangle) {
    Facet *facet = &triangle->facet;
    facet->x = triangle->outline.x;
    facet->y = triangle->outline.y;
    facet->depth = triangle->outline.depth;
    facet->color = triangle->outline.color;
    facet->distance = lane_gradient(gradients->distance, lane);
    facet->divisor = lane_gradient(gradients->divisor, lane);
    for (int i = 0; i < 2 && facet->material.texture; i++)
        facet->texel_steps[i] = gradients->texel_steps[i][lane];
    EACH_BIT(which, needed) facet->varyings[which].base = gradients->varyings[which].base[lane];
    EACH_BIT(which, facet->changing)
    facet->varyings[which].weighted = lane_gradient(gradients->varyings[which].weighted, lane);
}

// Takes the sweep on to its next block in which any pixel shows. False if there is none.
INLINE bool find_block(const Outline *outline, const Tile *tile, Sweep *sweep, Block *block) {
    while (sweep->y < sweep->bottom) {
        vuint bit = splat_uint(1);
        block->rows = (vuint){0};
        block->y = sweep->y;
        for (int end = MIN(sweep->y + BLOCK_ROWS, sweep->bottom); sweep->y < end;
             next_row(outline, sweep)) {
            vfloat depth;
            block->rows |= keep_where(test_pixels(outline, sweep, tile, &depth), bit);
            bit += bit;
        }
        if (trim_block(block)) return true;
    }
    return false;
}

// Where the search for a triangle's blocks has got to.
typedef struct {
    Sweep sweep;
    Block block;
} Search;

INLINE Search begin_search(const Outline *outline, const Tile *tile) {
    int x = first_column(outline->box);
    return (Search){begin_sweep(outline, tile, x), {.x = x}};
}

INLINE bool search_on(const Outline *outline, const Tile *tile, Search *search) {
    while (!find_block(outline, tile, &search->sweep, &search->block)) {
        search->block.x += LANES;
        if (search->block.x >= outline->box.right) return false;
        search->sweep = begin_sweep(outline, tile, search->block.x);
    }
    return true;
}

// From the block that the search has found.
INLINE void paint_from(const SpatialCommand *command, const Triangle *triangle, Tile *tile,
                       Search *search) {
    Painter painter;
    KERNEL(begin_facet)(&painter, &triangle->facet, command, tile, triangle->outline.box, NULL);
    do {
        Block block = search->block;
        KERNEL(paint_block)(&painter, &block);
    } while (search_on(&triangle->outline, tile, search));
}

static void paint_deferred(const SpatialCommand *command, const void *item, Tile *tile) {
    const Triangle *triangle = item;
    Search search = begin_search(&triangle->outline, tile);
    if (search_on(&triangle->outline, tile, &search)) paint_from(command, triangle, tile, &search);
}

static bool is_translucent(const Batch *batch, const Setup *setup, int lane) {
    Color common = setup->colors[lane];
    for (int i = 0; i < 3 && batch->has_corner_colors; i++)
        common &= batch->command->colors->corners[batch->group][i][lane];
    return common >> 24 < 255 || batch->translucent;
}

// Many triangles show no pixel, so nothing is worked out until one does.
void KERNEL(fill_facets)(const Batch *batch, const Corners *corners, const Setup *setup,
                         uint32_t wanted) {
    const Shape *shape = batch->command->shape;
    Gradients gradients;
    Triangle triangle;
    unsigned needed = begin_facets(batch, &triangle.facet);
    int ready = -1; // the vector whose gradients were last found
    uint32_t cell = UINT32_MAX;
    EACH_BIT(bit, wanted) {
        int lane = (int)bit;
        triangle.outline = make_outline(setup, lane);
        Search search = begin_search(&triangle.outline, batch->tile);
        if (!search_on(&triangle.outline, batch->tile, &search)) continue;
        if (ready != (lane & -LANES))
            find_gradients(batch, corners, setup, ready = lane & -LANES, needed, &gradients);
        describe(&gradients, lane, needed, &triangle);
        if (batch->outlined) add_outline(batch, corners, lane, &triangle);
        if (batch->texture && shape->face_cells && !batch->by_second_uvs) {
            uint32_t next = shape->face_cells[shape->faces[batch->group * GROUP + lane]];
            if (next != cell)
                keep_to_cell(batch, &shape->cells[cell = next], &triangle.facet.material);
        }
        triangle.facet.translucent = is_translucent(batch, setup, lane);
        if (!triangle.facet.translucent)
            paint_from(batch->spatial, &triangle, batch->tile, &search);
        else if (!batch->tile->depth_only)
            defer(batch, setup, lane, &triangle.outline, sizeof triangle,
                  (Translucent){.draw = paint_deferred});
    }
}
