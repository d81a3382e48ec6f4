// A .bsp's planes and faces, and where each face's light lies.
#include "formats/quake/bsp_file.h"
#include "formats/quake/materials.h"

#include <math.h>

enum { TEXINFO_UNLIT = 1, MOST_CORNERS = 1024, MOST_LUXELS_A_SIDE = 1024, MOST_TEXELS = 1 << 24 };

bool bsp_read_plane(const BspFile *bsp, uint32_t index, double plane[4]) {
    const char *item = bsp_item(bsp, LUMP_PLANES, index);
    if (!item) return false;
    for (size_t i = 0; i < 4; i++)
        plane[i] = little_float(item + 4 * i);
    if (!(fabs(dot(plane, plane) - 1) < 0.01 && fabs(plane[3]) <= LEVEL_MAX_COORDINATE))
        return bsp_fail(bsp, "plane %u has a broken normal or is too far out", index);
    double length = sqrt(dot(plane, plane));
    for (int i = 0; i < 4; i++)
        plane[i] /= length;
    plane[3] += dot(plane, bsp->origin);
    return true;
}

static bool read_corner(const BspFile *bsp, uint64_t surfedge, double point[3]) {
    const char *item = bsp_item(bsp, LUMP_SURFEDGES, surfedge);
    if (!item) return false;
    int64_t edge = (int32_t)little_u32(item);
    item = bsp_item(bsp, LUMP_EDGES, (uint64_t)(edge < 0 ? -edge : edge));
    if (item)
        item = bsp_item(bsp, LUMP_VERTICES, bsp_short(bsp, item + (edge < 0) * bsp->short_size));
    if (!item) return false;
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = little_float(item + 4 * axis);
        if (!(fabs(point[axis]) <= LEVEL_MAX_COORDINATE))
            return bsp_fail(bsp, "a vertex is farther out than %d", LEVEL_MAX_COORDINATE);
    }
    return true;
}

// The file holds no sizes, so they must be rounded just as its compiler did: sums in doubles,
// stored as floats.
static bool find_extents(LevelFace *face, Points points, int size[2]) {
    for (int i = 0; i < 2; i++) {
        const float *axis = face->texture_axes[i];
        if (!(fabsf(axis[0]) + fabsf(axis[1]) + fabsf(axis[2]) < MOST_TEXELS)) return false;
        double low = INFINITY, high = -INFINITY;
        for (uint32_t corner = 0; corner < face->corner_count; corner++) {
            double texel = dot(points[corner], (double[]){axis[0], axis[1], axis[2]}) + axis[3];
            if (!(fabs(texel) < MOST_TEXELS)) return false;
            low = MIN(low, (float)texel);
            high = MAX(high, (float)texel);
        }
        double first = floor(low / TEXELS_A_LUXEL);
        size[i] = (int)(ceil(high / TEXELS_A_LUXEL) - first) + 1;
        for (int part = 0; part < 4; part++)
            face->light_axes[i][part] = axis[part] / TEXELS_A_LUXEL;
        face->light_axes[i][3] -= (float)first;
    }
    return true;
}

// `fields` are the face's styles, and then where its light starts.
static bool read_chart(BspFile *bsp, LevelFace *face, const char *fields, const int size[2]) {
    LevelLight *light = &bsp->level->light;
    LevelMaterialKind kind = bsp->level->materials.items[face->material].kind;
    LightChart chart = {(uint16_t)size[0], (uint16_t)size[1],
                        .first_luxel = little_u32(fields + 4)};
    uint64_t layers = 0;
    memset(chart.styles, NO_STYLE, sizeof chart.styles);
    for (; layers < CHART_STYLES && (uint8_t)fields[layers] != NO_STYLE; layers++)
        chart.styles[layers] = (uint8_t)fields[layers];
    bool is_dark = layers == 0 || chart.first_luxel == UINT32_MAX;
    if (kind == LEVEL_SKY || (kind == LEVEL_LIQUID && is_dark)) return true;
    if (is_dark) { // one black cell will do, whatever its size
        memset(face->light_axes, 0, sizeof face->light_axes);
        return level_add_chart(bsp->level, face, 2, 2) || fail_memory(bsp->file->error);
    }
    if (MAX(size[0], size[1]) > MOST_LUXELS_A_SIDE ||
        !quake_fits(chart.first_luxel, layers * chart.width * chart.height,
                    bsp->lumps[LUMP_LIGHT].count))
        return bsp_fail(bsp, "a face's light is too large, or runs past the end of its lump");
    face->chart = (int32_t)light->charts.count;
    return array_push(&light->charts, chart) || fail_memory(bsp->file->error);
}

static void move_to_origin(const BspFile *bsp, LevelFace *face, double (*points)[3]) {
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < face->corner_count; i++)
            points[i][axis] += bsp->origin[axis];
        for (int i = 0; i < 2; i++) {
            face->texture_axes[i][3] -= face->texture_axes[i][axis] * (float)bsp->origin[axis];
            face->light_axes[i][3] -= face->light_axes[i][axis] * (float)bsp->origin[axis];
        }
    }
}

bool bsp_read_face(BspFile *bsp, uint64_t index) {
    const char *item = bsp_item(bsp, LUMP_FACES, index);
    if (!item) return false;
    size_t step = bsp->short_size;
    double plane[4], points[MOST_CORNERS][3];
    const char *texinfo = bsp_item(bsp, LUMP_TEXINFO, bsp_short(bsp, item + 3 * step + 4));
    if (!texinfo || !bsp_read_plane(bsp, bsp_short(bsp, item), plane)) return false;
    if (bsp_short(bsp, item + step)) plane_reverse(plane, plane);
    LevelFace face = {.corner_count = bsp_short(bsp, item + 2 * step + 4),
                      .normal = {(float)plane[0], (float)plane[1], (float)plane[2]},
                      .offset = (float)plane[3],
                      .material = little_u32(texinfo + sizeof face.texture_axes),
                      .chart = NO_CHART};
    memcpy(face.texture_axes, texinfo, sizeof face.texture_axes);
    if (face.corner_count > MOST_CORNERS || face.corner_count >= bsp->corners_left)
        return bsp_fail(bsp, "face %u has too many edges", (unsigned)index);
    bsp->corners_left -= face.corner_count + 1;
    if (face.corner_count < 3) return true;
    if (face.material >= bsp->texture_count)
        return bsp_fail(bsp, "it refers to texture %u, but has only %u", face.material,
                        bsp->texture_count);
    uint64_t first = little_u32(item + 2 * step);
    for (uint32_t i = 0; i < face.corner_count; i++) // Quake's run clockwise
        if (!read_corner(bsp, first + i, points[face.corner_count - 1 - i])) return false;
    int size[2];
    if (!find_extents(&face, (Points)points, size))
        return bsp_fail(bsp, "face %u has broken texture axes", (unsigned)index);
    bool is_lit = bsp->lumps[LUMP_LIGHT].count && !(little_u32(texinfo + 36) & TEXINFO_UNLIT);
    if (is_lit && !read_chart(bsp, &face, item + 4 * step + 4, size)) return false;
    move_to_origin(bsp, &face, points);
    if (!materials_use(bsp->file, &face.material)) return false;
    return (level_add_corners(bsp->level, (Points)points, face.corner_count, &face.first_corner) &&
            array_push(&bsp->level->faces, face)) ||
           fail_memory(bsp->file->error);
}
