// Turns fragments into faces, each with a chart for its light. As in Quake, luxels lie on the
// texture's own grid, and a large face is cut up so that no chart is large.
#include "scene/brush/brush_build.h"

#include <math.h>
#include <string.h>

enum { LEAST_LUXEL_UNITS = 8, MOST_LUXEL_UNITS = 32, CHART_SPAN = 30, MOST_SPAN = 1024 };

static void find_span(const BrushBuild *build, Winding winding, const double axis[4],
                      double span[2]) {
    winding_span(build->stack, winding, axis, span);
    span[0] += axis[3];
    span[1] += axis[3];
}

// A texture that is scaled far has its luxels scaled back, by a power of two. One whose axes are
// parallel on the face, and so show only stripes, lends them no direction.
static void find_light_axes(const BrushBuild *build, const Fragment *fragment, double axes[2][4]) {
    const BrushSide *side = side_of(build, fragment);
    double across[3];
    for (int i = 0; i < 8; i++)
        axes[i / 4][i % 4] = side->texture_axes[i / 4][i % 4];
    cross(axes[0], axes[1], across);
    double lengths = sqrt(dot(axes[0], axes[0]) * dot(axes[1], axes[1]));
    if (!(fabs(dot(across, side->plane)) > 0.1 * lengths)) {
        int main = fabs(side->plane[0]) > fabs(side->plane[1]) ? 0 : 1;
        if (fabs(side->plane[2]) > fabs(side->plane[main])) main = 2;
        memset(axes, 0, 2 * sizeof *axes);
        axes[0][(main + 1) % 3] = axes[1][(main + 2) % 3] = 1;
    }
    for (int i = 0; i < 2; i++) {
        double texels = TEXELS_A_LUXEL, a_unit = sqrt(dot(axes[i], axes[i])), span[2];
        find_span(build, fragment->winding, axes[i], span);
        while (texels > 1.01 * MOST_LUXEL_UNITS * a_unit)
            texels /= 2;
        while (texels < 0.99 * LEAST_LUXEL_UNITS * a_unit || span[1] - span[0] > MOST_SPAN * texels)
            texels *= 2;
        for (int part = 0; part < 4; part++)
            axes[i][part] /= texels;
        axes[i][3] -= floor(axes[i][3]);
    }
}

// `axes` is NULL for a face that is not lit.
static bool add_face(BrushBuild *build, const Fragment *fragment, Winding winding, bool reversed,
                     const double (*axes)[4]) {
    const BrushSide *side = side_of(build, fragment);
    double sign = reversed ? -1 : 1;
    LevelFace face = {.corner_count = winding.count,
                      .offset = (float)(sign * side->plane[3]),
                      .material = side->material,
                      .chart = NO_CHART,
                      .entity = brush_of(build, fragment)->entity};
    memcpy(face.texture_axes, side->texture_axes, sizeof face.texture_axes);
    for (int axis = 0; axis < 3; axis++)
        face.normal[axis] = (float)(sign * side->plane[axis]);
    int size[2];
    for (int i = 0; axes && i < 2; i++) {
        double span[2];
        find_span(build, winding, axes[i], span);
        double first = floor(span[0] + 1e-4);
        size[i] = (int)MAX(ceil(span[1] - 1e-4) - first, 1) + 1;
        for (int part = 0; part < 4; part++)
            face.light_axes[i][part] = (float)(axes[i][part] - (part == 3 ? first : 0));
    }
    if (reversed) winding_reverse(build->stack, winding);
    return (!axes || level_add_chart(build->level, &face, size[0], size[1])) &&
           level_add_corners(build->level, winding_points(build->stack, winding), winding.count,
                             &face.first_corner) &&
           array_push(&build->level->faces, face);
}

static bool add_sides(BrushBuild *build, const Fragment *fragment, Winding winding,
                      const double (*axes)[4]) {
    return add_face(build, fragment, winding, false, axes) &&
           (!brush_of(build, fragment)->two_sided ||
            add_face(build, fragment, winding, true, axes));
}

static bool add_lit(BrushBuild *build, const Fragment *fragment, Winding winding,
                    const double axes[2][4]) {
    if (!winding.count) return true;
    for (int i = 0; i < 2; i++) {
        double span[2], length = sqrt(dot(axes[i], axes[i]));
        find_span(build, winding, axes[i], span);
        double pieces = ceil((span[1] - span[0] - 1e-4) / CHART_SPAN);
        if (pieces < 2) continue;
        double cut = round(span[0] + (span[1] - span[0]) * floor(pieces / 2) / pieces);
        const double plane[] = {axes[i][0] / length, axes[i][1] / length, axes[i][2] / length,
                                (cut - axes[i][3]) / length};
        Winding halves[2];
        winding_split(build->stack, winding, plane, halves);
        return add_lit(build, fragment, halves[0], axes) &&
               add_lit(build, fragment, halves[1], axes);
    }
    return add_sides(build, fragment, winding, axes);
}

bool brush_add_faces(BrushBuild *build) {
    size_t top = build->stack->numbers.count;
    for (size_t i = 0; i < build->fragments.count; i++, build->stack->numbers.count = top) {
        const Fragment *fragment = &build->fragments.items[i];
        uint32_t material = side_of(build, fragment)->material;
        if (!fragment->winding.count || material == NO_INDEX) continue;
        LevelMaterialKind kind = build->level->materials.items[material].kind;
        if (kind == LEVEL_LIQUID || kind == LEVEL_SKY) {
            if (!add_sides(build, fragment, fragment->winding, NULL)) return false;
            continue;
        }
        double axes[2][4];
        find_light_axes(build, fragment, axes);
        if (!add_lit(build, fragment, fragment->winding, axes)) return false;
    }
    return true;
}
