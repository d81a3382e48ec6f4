// Runs a draw's deform over a pose. For smooth shading, each normal is then turned as far as the
// triangles round its vertex were, so that a file's own normals keep their character.
#include "render/formula/deform.h"
#include "render/triangles/kernels/pose.h"

enum { RUN = 512 }; // vertices that go through the formula together

typedef struct {
    _Alignas(64) float inputs[DEFORM_INPUT_COUNT][RUN], outputs[3][RUN];
    float positions[3][RUN], normals[RUN];
} Run;

static void load_inputs(const ShapeCommand *command, size_t first, size_t count, Run *run) {
    unsigned reads = command->style.deform->reads;
    for (size_t i = 0; i < count; i += LANES) {
        vfloat values[4], normal[3];
        load_vertices(undeformed_pose(command)->vertices + first + i, values);
        store_float(run->normals + i, values[3]);
        unpack_normals((vuint)values[3], normal);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            store_float(run->positions[axis] + i, values[axis]);
            store_float(run->inputs[DEFORM_POSITION + axis] + i,
                        values[axis] + command->deforming->origin[axis]);
            store_float(run->inputs[DEFORM_NORMAL + axis] + i, normal[axis] * (1.0F / NORMAL_ONE));
        }
    }
    for (size_t i = 0; reads & 3U << DEFORM_U && i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            run->inputs[DEFORM_U + axis][i] = command->shape->vertices.items[first + i].uv[axis];
    const Color *colors = command->colors ? command->colors->vertices : NULL;
    for (size_t i = 0; reads & 15U << DEFORM_COLOR && i < count; i += LANES) {
        vuint color = colors ? load_uint(colors + first + i) : splat_uint(COLOR_WHITE);
        for (int channel = 0; channel < 4; channel++)
            store_float(run->inputs[DEFORM_COLOR + channel] + i,
                        channel_of(color, channel == 3 ? 24 : 16 - 8 * channel) / 255);
    }
}

static void move_vertices(const ShapeCommand *command, size_t first, size_t count) {
    Run run;
    const float *inputs[DEFORM_INPUT_COUNT];
    for (int i = 0; i < DEFORM_INPUT_COUNT; i++)
        inputs[i] = run.inputs[i];
    load_inputs(command, first, count, &run);
    KERNEL(deform_run)
    (command->style.deform, inputs,
     (float *const[]){run.outputs[0], run.outputs[1], run.outputs[2]}, count);
    for (size_t i = 0; i < count; i += LANES) {
        vfloat values[4];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            values[axis] = load_float(run.outputs[axis] + i);
            if (command->deforming->origin[axis] != 0) // only the move is rounded
                values[axis] = load_float(run.positions[axis] + i) +
                               (values[axis] - load_float(run.inputs[DEFORM_POSITION + axis] + i));
        }
        drop_unusable(values);
        values[3] = load_float(run.normals + i);
        store_fours(command->deforming->result.vertices[first + i], values);
    }
}

// Of a vertex or a triangle, before and after the deform; each has a spare fourth.
typedef float NormalPair __attribute__((vector_size(32), aligned(16)));

static void sum_normals(const ShapeCommand *command, size_t index) {
    const Shape *shape = command->shape;
    const Cluster *cluster = &shape->clusters[index];
    const uint32_t *starts = shape->vertices.starts + index;
    const Pose *poses[] = {undeformed_pose(command), &command->deforming->result};
    NormalPair *sums = memset(command->deforming->normal_sums + starts[0], 0,
                              (starts[1] - starts[0]) * sizeof *sums);
    for (int done = 0; done < cluster->count; done += LANES) {
        const GroupCorners *corners = &shape->vertices.corners[cluster->first_group + done / GROUP];
        float normals[2][LANES][4];
        for (int after = 0; after < 2; after++) {
            vfloat values[3][4], normal[4] = {0};
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
                load_corners(poses[after]->vertices[starts[0]], corners->places[i] + done % GROUP,
                             values[i]);
            triangle_normals(values, shape_unit(command), normal);
            vint usable = dot_vectors(normal, normal) < INFINITY;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++)
                normal[axis] = (vfloat)((vint)normal[axis] & usable);
            store_fours(normals[after][0], normal);
        }
        for (int lane = 0; lane < MIN(LANES, cluster->count - done); lane++) {
            NormalPair pair;
            memcpy(&pair, normals[0][lane], sizeof normals[0][lane]);
            memcpy((float *)&pair + 4, normals[1][lane], sizeof normals[1][lane]);
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                uint16_t corner = corners->places[i][done % GROUP + lane] / 4;
                if (corners->flipped[i] >> (done % GROUP + lane) & 1)
                    sums[corner] -= pair;
                else
                    sums[corner] += pair;
            }
        }
    }
}

// Clusters share vertices, so this waits for them all.
static void turn_normals(const ShapeCommand *command) {
    const ShapeVertices *indexed = &command->shape->vertices;
    size_t count = indexed->starts[command->shape->cluster_count];
    NormalPair *sums = (NormalPair *)command->deforming->normal_sums;
    for (size_t i = 0; i < count; i++)
        if (indexed->items[i].smoothed != i) sums[indexed->items[i].smoothed] += sums[i];
    for (size_t first = 0; first < count; first += LANES) {
        float(*vertices)[4] = command->deforming->result.vertices + first;
        int32_t places[LANES];
        EACH_LANE(lane)
        places[lane] = ((int32_t)indexed->items[first + lane].smoothed - (int32_t)first) * 8;
        vfloat values[4], before[4], after[4], normal[3];
        load_vertices(vertices, values);
        load_fours((float *)(sums + first), places, before);
        load_fours((float *)(sums + first) + 4, places, after);
        unpack_normals((vuint)values[3], normal);
        vfloat from = NORMAL_ONE / sqrt_float(dot_vectors(before, before));
        vfloat to = NORMAL_ONE / sqrt_float(dot_vectors(after, after));
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += after[axis] * to - before[axis] * from;
        values[3] = (vfloat)(pack_normals(normal) & (vuint)((vint)values[3] != 0));
        store_fours(vertices[0], values);
    }
}

void KERNEL(deform_clusters)(ShapeCommand *command, size_t first, size_t end) {
    const uint32_t *starts = command->shape->vertices.starts;
    Deforming *deforming = command->deforming;
    for (size_t vertex = starts[first]; vertex < starts[end]; vertex += RUN)
        move_vertices(command, vertex, MIN(RUN, starts[end] - vertex));
    KERNEL(pose_measure)(command->shape, &deforming->result, first, end);
    if (!deforming->normal_sums) return;
    for (size_t cluster = first; cluster < end; cluster++)
        sum_normals(command, cluster);
    if (--deforming->parts_left == 0) turn_normals(command);
}
