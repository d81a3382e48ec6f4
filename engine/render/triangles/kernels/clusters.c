// In each tile, draws the clusters that show, from near to far so that the nearer ones hide the
// rest.
#include "render/triangles/kernels/triangles.h"

enum { DEPTH_BUCKETS = 64, FEWEST_TO_SORT = 8, LAYERS_A_DECAL = 4 };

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
    const TriangleGroup *group = batch->triangles;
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
    if (!batch->exact_depth) find_farthest(batch, corners);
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

static const ShapeMaterial *material_of_cluster(const ShapeCommand *command,
                                                const Cluster *cluster) {
    static const ShapeMaterial none = {.style.color = COLOR_WHITE};
    return cluster->material ? &command->materials[cluster->material - 1] : &none;
}

static void choose_surface(const ShapeCommand *command, const ShapeMaterial *material,
                           Batch *batch) {
    const MeshStyle *style = &command->style;
    const Mipmaps *texture = command->texture ? command->texture : material->texture;
    if (!command->shape->uvs) texture = NULL;
    batch->translucent |= texture && texture->opacity == TEXTURE_TRANSLUCENT;
    if (batch->tile->depth_only) { // only holes matter
        batch->texture = texture && texture->opacity == TEXTURE_CUTOUT ? texture : NULL;
        return;
    }
    batch->texture = texture;
    batch->lightmap = command->lightmap;
    batch->lit = style->shading != SHADING_UNLIT && !batch->unlit;
    batch->smooth = style->shading == SHADING_SMOOTH && batch->lit;
    batch->outlined = style->edge_color >> 24;
}

static Batch begin_cluster(const ShapeCommand *command, uint32_t index, Tile *tile, Rect area,
                           bool exact_depth) {
    const MeshStyle *style = &command->style;
    const ShapeColors *colors = command->colors;
    const Cluster *cluster = &command->shape->clusters[index];
    const ShapeMaterial *material = material_of_cluster(command, cluster);
    Batch batch = {
        .command = command,
        .spatial = &command->spatial,
        .tile = tile,
        .area = area,
        .cluster = cluster,
        .exact_depth = exact_depth,
        .tint = cluster->material
                    ? multiply_pixels(splat_uint(style->tint), splat_uint(material->style.color))[0]
                    : style->tint,
        .layers = style->decal * LAYERS_A_DECAL,
        .one_sided =
            style->cull || style->visibility == VISIBILITY_CONVEX || material->style.one_sided,
        .unlit = material->style.unlit,
        .has_corner_colors =
            colors && colors->uneven && colors->uneven[index] && !command->face_colors,
        .translucent = command_blends(&command->spatial),
    };
    if (cluster->kind == CLUSTER_FACES && style->shading != SHADING_WIREFRAME)
        choose_surface(command, material, &batch);
    else
        batch.line_width =
            MAX(cluster->kind == CLUSTER_POINTS ? style->point_size : style->line_width, 1);
    batch.plain = !batch.texture && !batch.lightmap && !batch.has_corner_colors &&
                  !batch.outlined && !batch.translucent && !command->spatial.formula &&
                  command->spatial.blend == BLEND_ALPHA;
    return batch;
}

// Emission is the same triangles once more, unlit, and added to what they then show.
static void draw_glow(Batch batch, const Corners *corners, uint32_t wanted) {
    const ShapeCommand *command = batch.command;
    const ShapeMaterial *material = material_of_cluster(command, batch.cluster);
    if (!(material->style.emission & ~COLOR_BLACK) || batch.tile->depth_only || !batch.exact_depth)
        return;
    batch.spatial = command->glow;
    batch.tint = multiply_pixels(splat_uint(command->style.tint | ~COLOR_BLACK), // its alpha alone
                                 splat_uint((material->style.emission & ~COLOR_BLACK) |
                                            (material->style.color & COLOR_BLACK)))[0];
    batch.by_second_uvs = material->style.emits_by_second_uvs && command->shape->lightmap_uvs;
    batch.texture = command->shape->uvs || batch.by_second_uvs ? material->emission_texture : NULL;
    batch.lightmap = NULL;
    batch.open_edges = 0;
    batch.layers++;
    batch.unlit = batch.translucent = true;
    batch.lit = batch.smooth = batch.has_corner_colors = batch.outlined = batch.plain = false;
    KERNEL(draw_triangles)(&batch, corners, wanted);
}

// Where something is blended, an overlap would show as much as a crack.
static bool may_widen(const Batch *batch) {
    const ShapeCommand *command = batch->command;
    return command->shape->open_edges && batch->line_width == 0 && !batch->translucent &&
           batch->tint >> 24 == 255 && !command->face_colors &&
           !(command->colors && command->colors->translucent);
}

// A large shape comes from main memory, in an order that the processor cannot foresee.
INLINE void prefetch_group(const Batch *batch, size_t group) {
    const Shape *shape = batch->command->shape;
#pragma GCC unroll 16
    for (size_t line = 0; line < sizeof(TriangleGroup); line += 64)
        __builtin_prefetch((const char *)&shape->groups[group] + line);
    for (int corner = 0; batch->smooth && corner < 3; corner++)
        __builtin_prefetch(shape->corner_normals[group][corner]);
}

// `next` is the cluster that is likely to follow.
static void draw_cluster(const ShapeCommand *command, uint32_t index, const Cluster *next,
                         Tile *tile, Rect area, bool exact_depth) {
    Batch batch = begin_cluster(command, index, tile, area, exact_depth);
    const Shape *shape = command->shape;
    const Cluster *cluster = batch.cluster;
    bool widens = may_widen(&batch);
    PosedCluster posed;
    if (command->pose) KERNEL(pose_cluster)(&batch, &posed);
    Corners corners;
    for (int done = 0; done < cluster->count; done += GROUP) {
        uint32_t wanted = (1U << MIN(cluster->count - done, GROUP)) - 1;
        batch.group = cluster->first_group + done / GROUP;
        batch.triangles = command->pose ? &posed.groups[done / GROUP] : &shape->groups[batch.group];
        if (batch.smooth)
            batch.corner_normals = command->pose ? posed.corner_normals[done / GROUP]
                                                 : shape->corner_normals[batch.group];
        if (next && done < next->count && !command->pose)
            prefetch_group(&batch, next->first_group + done / GROUP);
        if (widens) batch.open_edges = shape->open_edges[batch.group];
        transform_group(&batch, &corners);
        if (batch.line_width == 0)
            KERNEL(draw_triangles)(&batch, &corners, wanted);
        else if (cluster->kind == CLUSTER_FACES)
            draw_wires(&batch, &corners, wanted);
        else
            KERNEL(draw_lines)(&batch, &corners, 0, wanted);
        if (command->glow && batch.line_width == 0) draw_glow(batch, &corners, wanted);
    }
}

static bool is_hidden(const ShapeCommand *command, uint32_t cluster, const Tile *tile, Rect area) {
    const Projection *projection = &command->projection;
    if (command->style.visibility == VISIBILITY_CONVEX || command->shape->layered ||
        command->style.decal)
        return false;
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

void KERNEL(draw_clusters)(const ShapeCommand *command, Tile *tile, Rect area, bool exact_depth) {
    const Shape *shape = command->shape;
    if (!command->cluster_boxes) {
        tile_begin_surfaces(tile, &command->spatial, area);
        draw_cluster(command, 0, NULL, tile, area, exact_depth);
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
            draw_cluster(command, order[i], i + 1 < count ? &shape->clusters[order[i + 1]] : NULL,
                         tile, area, exact_depth);
}
