// From a pose's vertices to its clusters' bounds, and in a tile to a cluster's triangles.
#include "render/triangles/kernels/pose.h"

void KERNEL(pose_measure)(const Shape *shape, Pose *pose, size_t first, size_t end) {
    for (size_t cluster = first; cluster < divide_up(end, MAX_LANES) * MAX_LANES; cluster++) {
        // Whole vertices are compared, so each fourth lane of these is one axis.
        vfloat least = splat_float(INFINITY), most = -least;
        const uint32_t *starts = shape->vertices.starts + MIN(cluster, end - 1);
        for (size_t i = starts[0]; i < starts[1]; i += LANES / 4) {
            vfloat values = load_float((const float *)pose->vertices + 4 * i);
            least = min_float(values, least);
            most = max_float(values, most);
        }
        ClusterBounds *bounds = &pose->bounds[cluster / MAX_LANES];
        for (int axis = 0; axis < 3; axis++) {
            float low = INFINITY, high = -INFINITY;
            for (int lane = axis; lane < LANES; lane += 4) {
                low = MIN(least[lane], low);
                high = MAX(most[lane], high);
            }
            bounds->center[axis][cluster % MAX_LANES] = low / 2 + high / 2;
            bounds->extent[axis][cluster % MAX_LANES] = high / 2 - low / 2;
        }
    }
}

void KERNEL(pose_part)(ShapeCommand *command, size_t first, size_t end) {
    const uint32_t *starts = command->shape->vertices.starts;
    if (command->rigging) KERNEL(rig_vertices)(command, starts[first], starts[end]);
    if (command->deforming)
        KERNEL(deform_clusters)(command, first, end);
    else if (command->rigging)
        KERNEL(pose_measure)(command->shape, &command->rigging->result, first, end);
}

// The triangles of one face follow each other, and are shaded alike.
static void join_faces(const uint32_t *faces, int count, float normals[3][CLUSTER_TRIANGLES]) {
    for (int axis = 0; axis < 3; axis++) {
        float *values = normals[axis];
        for (int i = 1; i < count; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): vectors have filled them
            if (faces[i] == faces[i - 1]) values[i] += values[i - 1];
        for (int i = count - 1; i > 0; i--)
            if (faces[i] == faces[i - 1]) values[i - 1] = values[i];
    }
}

static void find_face_normals(const Batch *batch, PosedCluster *posed) {
    const Shape *shape = batch->command->shape;
    int count = (int)divide_up(batch->cluster->count, GROUP) * GROUP;
    _Alignas(64) float normals[3][CLUSTER_TRIANGLES];
    for (int first = 0; first < count; first += LANES) {
        vfloat corners[3][4], normal[3];
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++)
            corners[i / 3][i % 3] =
                load_float(posed->groups[first / GROUP].positions[i / 3][i % 3] + first % GROUP);
        triangle_normals(corners, shape_unit(batch->command), normal);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            store_float(normals[axis] + first, normal[axis]);
    }
    if (shape->polygonal)
        join_faces(shape->faces + (size_t)batch->cluster->first_group * GROUP,
                   MIN(batch->cluster->count, count), normals);
    for (int first = 0; first < count; first += LANES) {
        vuint packed = pack_normals((const vfloat[]){load_float(normals[0] + first),
                                                     load_float(normals[1] + first),
                                                     load_float(normals[2] + first)});
        store_uint(posed->groups[first / GROUP].normals + first % GROUP, packed);
        for (int i = 0; i < 3 && batch->smooth; i++) { // it stands in for those that are missing
            uint32_t *corner = posed->corner_normals[first / GROUP][i] + first % GROUP;
            store_uint(corner, select_uint(load_uint(corner) == 0, packed, load_uint(corner)));
        }
    }
}

// Returns the lanes in which some corner has no normal.
INLINE vint gather_group(const float *vertices, const GroupCorners *corners, bool smooth,
                         TriangleGroup *group, uint32_t normals[3][GROUP]) {
    vint missing = {0};
    EACH_VECTOR(first) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            vfloat values[4];
            load_corners(vertices, corners->places[i] + first, values);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++)
                store_float(group->positions[i][axis] + first, values[axis]);
            if (!smooth) continue;
            missing |= (vint)values[3] == 0;
            store_int(normals[i] + first, (vint)values[3]);
        }
    }
    if (!smooth || !(corners->flipped[0] | corners->flipped[1] | corners->flipped[2]))
        return missing;
    for (int i = 0; i < 3; i++) {
        EACH_BIT(lane, corners->flipped[i]) {
            if (normals[i][lane]) normals[i][lane] ^= 0x3FFFFFFF; // to within a 511th
        }
    }
    return missing;
}

void KERNEL(pose_cluster)(const Batch *batch, PosedCluster *posed) {
    const ShapeCommand *command = batch->command;
    const ShapeVertices *indexed = &command->shape->vertices;
    const Cluster *cluster = batch->cluster;
    const uint32_t *starts = indexed->starts + (cluster - command->shape->clusters);
    const float *vertices = drawn_pose(command)->vertices[starts[0]];
    // They were written a stage ago, perhaps on another core, and are about to be read in no order.
    for (size_t i = 0; i < 4 * (size_t)(starts[1] - starts[0]); i += 16)
        __builtin_prefetch(vertices + i);
    const GroupCorners *corners = indexed->corners + cluster->first_group;
    size_t groups = divide_up(cluster->count, GROUP);
    vint missing = {0};
    if (batch->smooth)
        for (size_t i = 0; i < groups; i++)
            missing |= gather_group(vertices, &corners[i], true, &posed->groups[i],
                                    posed->corner_normals[i]);
    else
        for (size_t i = 0; i < groups; i++)
            gather_group(vertices, &corners[i], false, &posed->groups[i], posed->corner_normals[i]);
    if (!batch->smooth || any_lane(missing)) find_face_normals(batch, posed);
}
