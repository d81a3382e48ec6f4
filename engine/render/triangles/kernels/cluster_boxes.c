// Prepares a shape: finds where its clusters fall on the screen.
#include "render/triangles/kernels/triangles.h"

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
                           size_t first, size_t end) {
    const Shape *shape = command->shape;
    const ClusterBounds *bounds = command->pose ? drawn_pose(command)->bounds : shape->bounds;
    for (end = divide_up(end, MAX_LANES) * MAX_LANES; first < end; first += LANES) {
        size_t group = first / MAX_LANES, lane = first % MAX_LANES;
        vfloat center[3], extent[3];
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = load_float(bounds[group].center[axis] + lane);
            extent[axis] = load_float(bounds[group].extent[axis] + lane);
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

static Rect box_round_clusters(const ShapeCommand *command) {
    Rect whole = {0};
    for (size_t i = 0; i < command->shape->cluster_count; i++) {
        Rect box = boxes_get(command->cluster_boxes, i);
        if (!rect_is_empty(box)) whole = rect_is_empty(whole) ? box : rect_union(whole, box);
    }
    return whole;
}

void KERNEL(shape_prepare)(SpatialCommand *spatial, size_t part, Tile *scratch) {
    ShapeCommand *command = (ShapeCommand *)spatial;
    const Shape *shape = command->shape;
    Projection projection = shape_projection(command, scratch);
    size_t first = part * clusters_per_part(command);
    size_t end = MIN(first + clusters_per_part(command), shape->cluster_count);
    if (drawn_pose(command) != command->pose) KERNEL(pose_part)(command, first, end);
    if (command->cluster_boxes && first < end)
        place_clusters(command, &projection, scratch, first, end);
    if (command->face_distances) place_faces(command, &projection, part);
    if (part > 0) return;
    command->projection = projection;
    if (command->glow) *command->glow = (SpatialCommand){.view = spatial->view, .blend = BLEND_ADD};
    // There are no other parts to wait for.
    if (command->pose && command->cluster_boxes && end == shape->cluster_count) {
        spatial->bounds = box_round_clusters(command);
        return;
    }
    if (!shape_keeps_to_box(command)) return;
    vfloat center[3], extent[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = splat_float(command->center[axis]);
        extent[axis] = splat_float(command->extent[axis]);
    }
    ScreenBoxes whole = project_boxes(command, &projection, scratch, center, extent);
    spatial->bounds = box_unpack(whole.top_left[0], whole.bottom_right[0]);
}
