// Finds where a shape's clusters fall on the screen and, in each tile, draws those that show, from
// near to far so that the nearer ones hide the rest.
#include "render/triangles/kernels/triangles.h"

enum { DEPTH_BUCKETS = 64, FEWEST_TO_SORT = 8 };

INLINE vfloat transform_row(const float row[4], vfloat x, vfloat y, vfloat z) {
    return row[0] * x + row[1] * y + (row[2] * z + row[3]);
}

INLINE float widest_line(const MeshStyle *style) {
    float widest = MAX(style->line_width, style->point_size);
    return MAX(widest, 1);
}

typedef struct {
    vuint top_left, bottom_right;
    vfloat nearest;
} ScreenBoxes;

static ScreenBoxes project_boxes(const ShapeCommand *command, const Projection *projection,
                                 const Tile *tile, const vfloat center[3], const vfloat extent[3]) {
    vfloat low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = projection->rows[axis];
        float sizes[4] = {fabsf(row[0]), fabsf(row[1]), fabsf(row[2]), fabsf(row[3]) * 1e-6F};
        vfloat middle = transform_row(row, center[0], center[1], center[2]);
        vfloat reach = transform_row(sizes, extent[0], extent[1], extent[2]);
        low[axis] = middle - reach;
        high[axis] = middle + reach;
    }
    ScreenBoxes boxes = {.nearest = max_float(low[2], splat_float(projection->near))};
    vfloat largest = projection->orthographic ? splat_float(1) : 1 / boxes.nearest;
    vfloat smallest = projection->orthographic ? largest : 1 / high[2];
    vint shows = high[2] >= projection->near;
    const Shape *shape = command->shape;
    bool has_lines = command->style.shading == SHADING_WIREFRAME ||
                     shape->clusters[shape->cluster_count - 1].kind != CLUSTER_FACES;
    float margin = 0.1F + (has_lines ? widest_line(&command->style) : 0);
    for (int axis = 0; axis < 2; axis++) {
        float side = (float)(axis ? tile->target_height : tile->target_width),
              middle = side / 2 + 0.5F;
        vfloat from = min_float(low[axis] * largest, low[axis] * smallest) + (middle - margin);
        vfloat to = max_float(high[axis] * largest, high[axis] * smallest) + (middle + margin);
        vint first = to_int(clamp_float(from, 0, side)), end = to_int(clamp_float(to, 0, side));
        shows &= first < end;
        boxes.top_left |= (vuint)first << 16 * axis;
        boxes.bottom_right |= (vuint)end << 16 * axis;
    }
    boxes.bottom_right &= (vuint)shows;
    return boxes;
}

static void place_clusters(ShapeCommand *command, const Projection *projection, const Tile *tile,
                           size_t part) {
    const Shape *shape = command->shape;
    size_t end =
        MIN((part + 1) * CLUSTERS_PER_PART, divide_up(shape->cluster_count, MAX_LANES) * MAX_LANES);
    for (size_t first = part * CLUSTERS_PER_PART; first < end; first += LANES) {
        size_t group = first / MAX_LANES, lane = first % MAX_LANES;
        vfloat center[3], extent[3];
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = load_float(shape->bounds[group].center[axis] + lane);
            extent[axis] = load_float(shape->bounds[group].extent[axis] + lane);
        }
        ScreenBoxes boxes = project_boxes(command, projection, tile, center, extent);
        vint real = lane_numbers() + (int)first < (int)shape->cluster_count;
        store_uint(command->cluster_boxes[group].top_left + lane, boxes.top_left);
        store_uint(command->cluster_boxes[group].bottom_right + lane,
                   boxes.bottom_right & (vuint)real);
        store_float(command->cluster_distances + first, boxes.nearest);
    }
}

static void place_faces(ShapeCommand *command, const Projection *projection, size_t part) {
    const Polygons *polygons = &command->polygons;
    const float *row = projection->rows[2];
    for (size_t face = part * FACES_PER_PART;
         face < MIN((part + 1) * FACES_PER_PART, polygons->count); face++) {
        size_t base = command->shape->layered ? command->shape->bases[face] : face;
        float farthest = -INFINITY;
        for (uint32_t i = polygons->starts[base]; i < polygons->starts[base + 1]; i++) {
            const float *position = polygons->positions[polygons->corners[i]];
            float z = row[0] * position[0] + row[1] * position[1] + row[2] * position[2] + row[3];
            farthest = MAX(z, farthest);
        }
        command->face_distances[face] = farthest;
    }
}

void KERNEL(shape_prepare)(SpatialCommand *spatial, size_t part, Tile *scratch) {
    ShapeCommand *command = (ShapeCommand *)spatial;
    const Shape *shape = command->shape;
    Projection projection = shape_projection(command, scratch);
    if (shape->cluster_count > 1) place_clusters(command, &projection, scratch, part);
    if (command->face_distances) place_faces(command, &projection, part);
    if (part > 0) return;
    command->projection = projection;
    vfloat center[3], extent[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = splat_float(shape->center[axis]);
        extent[axis] = splat_float(shape->extent[axis]);
    }
    ScreenBoxes whole = project_boxes(command, &projection, scratch, center, extent);
    spatial->bounds = box_unpack(whole.top_left[0], whole.bottom_right[0]);
}

static void find_farthest(const Batch *batch, Corners *corners) {
    const ShapeCommand *command = batch->command;
    const uint32_t *faces = command->shape->faces + batch->group * GROUP;
    EACH_VECTOR(first) {
        vfloat z = splat_float(command->projection.middle);
        if (command->face_distances) {
            z = (vfloat)gather_uint((const uint32_t *)command->face_distances,
                                    load_int(faces + first));
        } else if (command->style.visibility == VISIBILITY_PAINTER) {
            z = max_float(load_float(corners->at[0][2] + first),
                          load_float(corners->at[1][2] + first));
            z = max_float(z, load_float(corners->at[2][2] + first));
        }
        store_float(corners->farthest + first, max_float(z, splat_float(command->projection.near)));
    }
}

INLINE void transform_group(const Batch *batch, Corners *corners) {
    const TriangleGroup *group = &batch->command->shape->groups[batch->group];
    const float(*rows)[4] = batch->command->projection.rows;
    EACH_VECTOR(first) {
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            const float(*position)[GROUP] = group->positions[corner];
            vfloat x = load_float(position[0] + first), y = load_float(position[1] + first),
                   z = load_float(position[2] + first);
            vfloat across = transform_row(rows[0], x, y, z), down = transform_row(rows[1], x, y, z),
                   ahead = transform_row(rows[2], x, y, z);
            store_float(corners->at[corner][0] + first, across);
            store_float(corners->at[corner][1] + first, down);
            store_float(corners->at[corner][2] + first, ahead);
        }
    }
    corners->whole = NULL;
    corners->clipped = false;
    if (!batch->command->projection.exact_depth) find_farthest(batch, corners);
}

// The sign of the corners' determinant tells a face's side, even across the near plane.
static uint32_t find_front_faces(const Batch *batch, const Corners *corners) {
    const Projection *projection = &batch->command->projection;
    float scale = 1 / (fabsf(projection->middle) + projection->reach); // or products overflow
    float aside = projection->orthographic ? 1 : scale;
    uint32_t front = 0;
    EACH_VECTOR(first) {
        vfloat volume = {0};
        for (int i = 0; i < 3; i++) {
            const float(*a)[GROUP] = corners->at[(i + 1) % 3],
                  (*b)[GROUP] = corners->at[(i + 2) % 3];
            vfloat w = projection->orthographic ? splat_float(1)
                                                : load_float(corners->at[i][2] + first) * scale;
            volume += w * (load_float(a[0] + first) * aside * load_float(b[1] + first) -
                           load_float(a[1] + first) * aside * load_float(b[0] + first));
        }
        front |= mask_bits(projection->mirrored ? volume > 0 : volume < 0) << first;
    }
    return front;
}

static void draw_wires(const Batch *batch, const Corners *corners, uint32_t wanted) {
    const uint8_t *marks = batch->command->shape->marks + batch->group * GROUP;
    if (batch->command->style.cull) wanted &= find_front_faces(batch, corners);
    for (int edge = 0; edge < 3; edge++) {
        uint32_t outer = 0;
        for (int lane = 0; lane < GROUP; lane++)
            outer |= (marks[lane] >> edge & 1U) << lane;
        KERNEL(draw_lines)(batch, corners, edge, wanted & outer);
    }
}

static Batch begin_cluster(const ShapeCommand *command, const Cluster *cluster, Tile *tile,
                           Rect area) {
    const MeshStyle *style = &command->style;
    Batch batch = {.command = command, .tile = tile, .area = area, .cluster = cluster};
    batch.has_corner_colors = cluster->has_corner_colors && !command->face_colors;
    if (cluster->kind == CLUSTER_FACES && style->shading != SHADING_WIREFRAME) {
        const Image *image = style->texture || !cluster->texture
                                 ? style->texture
                                 : command->textures[cluster->texture - 1];
        batch.texture = image && command->shape->corner_uvs ? image->mipmaps : NULL;
        batch.smooth = style->shading == SHADING_SMOOTH;
        batch.outlined = style->edge_color >> 24;
    } else {
        batch.line_width =
            MAX(cluster->kind == CLUSTER_POINTS ? style->point_size : style->line_width, 1);
    }
    batch.plain =
        !batch.texture && !batch.has_corner_colors && !batch.outlined && !command->spatial.formula;
    return batch;
}

static void draw_cluster(const ShapeCommand *command, const Cluster *cluster, Tile *tile,
                         Rect area) {
    Batch batch = begin_cluster(command, cluster, tile, area);
    Corners corners;
    for (int done = 0; done < cluster->count; done += GROUP) {
        uint32_t wanted = (1U << MIN(cluster->count - done, GROUP)) - 1;
        batch.group = cluster->first_group + done / GROUP;
        transform_group(&batch, &corners);
        if (batch.line_width == 0)
            KERNEL(draw_triangles)(&batch, &corners, wanted);
        else if (cluster->kind == CLUSTER_FACES)
            draw_wires(&batch, &corners, wanted);
        else
            KERNEL(draw_lines)(&batch, &corners, 0, wanted);
    }
}

static bool is_hidden(const ShapeCommand *command, uint32_t cluster, const Tile *tile, Rect area) {
    const Projection *projection = &command->projection;
    if (command->style.visibility == VISIBILITY_CONVEX || command->shape->layered) return false;
    float z = command->cluster_distances[cluster];
    float lead =
        projection->pixel * 2 * (1 + widest_line(&command->style)); // lines are drawn nearer
    float depth = projection->orthographic ? lead - z : (1 + lead) / z;
    Rect box = rect_intersect(boxes_get(command->cluster_boxes, cluster), area);
    for (int x = box.left; x < box.right; x += LANES) {
        vint inside = lane_numbers() < box.right - x;
        const float *stored = tile->depth + tile_offset(tile, x, box.top);
        for (int y = box.top; y < box.bottom; y++, stored += TILE_PITCH)
            if (any_lane(inside & (load_float(stored) <= depth))) return false;
    }
    return true;
}

// A counting sort: roughly is enough.
static void sort_near_first(const ShapeCommand *command, const uint32_t *found, size_t count,
                            uint32_t *sorted) {
    float nearest = command->projection.middle - command->projection.reach;
    float scale = DEPTH_BUCKETS / (2 * command->projection.reach);
    uint8_t *buckets = (uint8_t *)(sorted + count);
    uint32_t starts[DEPTH_BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        float place = (command->cluster_distances[found[i]] - nearest) * scale;
        buckets[i] = (uint8_t)CLAMP(place, 0, DEPTH_BUCKETS - 1);
        starts[buckets[i] + 1]++;
    }
    for (int i = 1; i < DEPTH_BUCKETS; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[buckets[i]]++] = found[i];
}

void KERNEL(shape_draw)(const Command *base, Tile *tile, Rect area) {
    const ShapeCommand *command = (const ShapeCommand *)base;
    const Shape *shape = command->shape;
    if (shape->cluster_count == 1) {
        tile_begin_surfaces(tile, &command->spatial, area);
        draw_cluster(command, shape->clusters, tile, area);
        return;
    }
    tile->indices.count = 0;
    if (!array_reserve(&tile->indices, 3 * (size_t)shape->cluster_count + MAX_LANES)) {
        tile->out_of_memory = true;
        return;
    }
    uint32_t *order = tile->indices.items;
    size_t count = KERNEL(boxes_find)(command->cluster_boxes, 0, shape->cluster_count, area, order);
    if (!count) return;
    tile_begin_surfaces(tile, &command->spatial, area);
    bool sorted = shape->cluster_count >= FEWEST_TO_SORT;
    if (sorted) {
        sort_near_first(command, order, count, order + count);
        order += count;
    }
    for (size_t i = 0; i < count; i++)
        if (!sorted || !is_hidden(command, order[i], tile, area))
            draw_cluster(command, &shape->clusters[order[i]], tile, area);
}
