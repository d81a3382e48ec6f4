// A shape's lines, points and wires become thin rectangles of two triangles each.
#include "render/triangles/kernels/triangles.h"

typedef struct {
    vfloat at[3];
    vfloat along; // 0 at the line's first corner, 1 at its second
} LineEnd;

// A line through the eye is seen end-on. Rounding would make a streak of it at the near plane.
static void aim_at_eye(const Projection *projection, LineEnd *cut, const LineEnd *other,
                       vint behind, vfloat length) {
    vfloat end_on[2], miss = {0}, size = length / projection->pixel;
    for (int axis = 0; axis < 2; axis++) {
        end_on[axis] = other->at[axis] * (projection->near / other->at[2]);
        miss = max_float(miss, abs_float(cut->at[axis] - end_on[axis]));
        size += abs_float(other->at[axis]);
    }
    for (int axis = 0; axis < 2; axis++)
        cut->at[axis] =
            select_float(behind & (miss < size * CORNER_ERROR), end_on[axis], cut->at[axis]);
}

// Moves `end` up the line to the near plane, if it is behind that.
INLINE LineEnd cut_at_near(LineEnd end, LineEnd other, const Projection *projection) {
    float near = projection->near;
    vfloat length = other.at[2] - end.at[2];
    vint behind = end.at[2] < near;
    vfloat part = select_float(behind, (near - end.at[2]) / length, splat_float(0));
    for (int axis = 0; axis < 2; axis++)
        end.at[axis] += part * (other.at[axis] - end.at[axis]);
    end.at[2] = max_float(end.at[2], splat_float(near));
    end.along += part * (other.along - end.along);
    if (any_lane(behind) && !projection->orthographic)
        aim_at_eye(projection, &end, &other, behind, length);
    return end;
}

// Writes both halves of the rectangles, and returns the lanes that are in front of the eye.
static uint32_t widen(const Batch *batch, const Corners *corners, int from, int first,
                      Corners halves[2]) {
    static const int ends_of[2][3] = {{0, 1, 1}, {0, 1, 0}};
    static const float sides_of[2][3] = {{-1, -1, 1}, {-1, 1, 1}};
    const Projection *projection = &batch->command->projection;
    int to = (from + 1) % 3;
    LineEnd a = {.along = splat_float(0)}, b = {.along = splat_float(1)};
    for (int axis = 0; axis < 3; axis++) {
        a.at[axis] = load_float(corners->at[from][axis] + first);
        b.at[axis] = load_float(corners->at[to][axis] + first);
    }
    LineEnd ends[2] = {cut_at_near(a, b, projection), cut_at_near(b, a, projection)};
    vfloat w[2], direction[2];
    for (int end = 0; end < 2; end++)
        w[end] = projection->orthographic ? splat_float(1) : ends[end].at[2];
    for (int axis = 0; axis < 2; axis++)
        direction[axis] = ends[1].at[axis] / w[1] - ends[0].at[axis] / w[0];
    vfloat length = sqrt_float(direction[0] * direction[0] + direction[1] * direction[1]);
    vint has_length = length > 1e-6F;
    float radius = batch->line_width / 2;
    vfloat dx = select_float(has_length, direction[0] * (radius / length), splat_float(radius));
    vfloat dy = select_float(has_length, direction[1] * (radius / length), splat_float(0));
    for (int half = 0; half < 2; half++) {
        for (int corner = 0; corner < 3; corner++) {
            int end = ends_of[half][corner];
            float side = sides_of[half][corner], cap = end ? 1 : -1;
            float(*at)[GROUP] = halves[half].at[corner],
            (*weights)[GROUP] = halves[half].weights[corner];
            store_float(at[0] + first, ends[end].at[0] + (cap * dx - side * dy) * w[end]);
            store_float(at[1] + first, ends[end].at[1] + (cap * dy + side * dx) * w[end]);
            store_float(at[2] + first, ends[end].at[2]);
            store_float(weights[from] + first, 1 - ends[end].along);
            store_float(weights[to] + first, ends[end].along);
            store_float(weights[3 - from - to] + first, splat_float(0));
        }
    }
    return mask_bits((a.at[2] >= projection->near) | (b.at[2] >= projection->near));
}

void KERNEL(draw_lines)(const Batch *batch, const Corners *corners, int from, uint32_t wanted) {
    if (wanted && batch->plain && batch->line_width == 1)
        wanted &= ~KERNEL(draw_hairlines)(batch, corners, from, wanted);
    if (!wanted) return;
    Corners halves[2];
    uint32_t ahead = 0;
    EACH_VECTOR(first) ahead |= widen(batch, corners, from, first, halves) << first;
    for (int half = 0; half < 2; half++) {
        memcpy(halves[half].farthest, corners->farthest, sizeof corners->farthest);
        halves[half].whole = corners;
        halves[half].clipped = false;
        KERNEL(draw_triangles)(batch, &halves[half], wanted & ahead);
    }
}
