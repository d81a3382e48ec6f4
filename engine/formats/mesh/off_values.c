// What the numbers of an OFF vertex or face mean, whether they came as text or binary.
#include "formats/mesh/off.h"

#include <math.h>

// Hues a golden angle apart, so that neighbouring indices differ well. OFF leaves the colours open.
Color off_palette_color(double index) {
    double hue = fmod(fabs(index), OFF_PALETTE_SIZE) * 0.381966, channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = 0.62 + 0.36 * cos(2 * M_PI * (hue - i / 3.0));
    return color_pack(channels[0], channels[1], channels[2], 1);
}

static bool is_fraction(double value) {
    return value > 0 && value < 1;
}

// From three or four numbers. Alpha has the others' scale, unless only the other scale can fit.
static Color rgb_color(const double *values, size_t count, bool prefer_bytes) {
    double alpha = count > 3 ? values[3] : 0;
    bool large = values[0] > 1 || values[1] > 1 || values[2] > 1;
    bool fractions = is_fraction(values[0]) || is_fraction(values[1]) || is_fraction(values[2]);
    bool bytes = large || (!fractions && !is_fraction(alpha) && (prefer_bytes || alpha > 1));
    double scale = bytes ? 1.0 / 255 : 1;
    if (count == 3)
        alpha = 1;
    else if (alpha > 1 || (bytes && !is_fraction(alpha)))
        alpha /= 255;
    return color_pack(values[0] * scale, values[1] * scale, values[2] * scale, alpha);
}

bool off_color_face(Records *records, const double *numbers, size_t count) {
    if (count == 0) return true;
    Color color = count < 3 ? off_palette_color(numbers[0]) : rgb_color(numbers, count, false);
    return builder_color_face(&records->mesh, color, count < 3 ? FACE_PALETTE : FACE_RGB) ||
           records_fail_memory(records);
}

void off_point(const OffHeader *header, const double *numbers, double point[3]) {
    for (uint32_t axis = 0; axis < 3; axis++)
        point[axis] = axis < header->dimension ? numbers[axis] : 0;
    // A w of 0 is found in four-dimensional solids, where it is not meant as infinity.
    double w = header->homogeneous ? numbers[header->dimension] : 0;
    for (int axis = 0; w != 0 && axis < 3; axis++)
        point[axis] /= w;
}

// A vertex may have fewer numbers than the keyword promises.
static bool add_attributes(const OffHeader *header, MeshBuilder *mesh, const double *numbers,
                           size_t count) {
    static const double missing[3];
    if (header->normals) {
        const double *normal = missing;
        if (count >= 3) {
            count -= 3;
            normal = header->colors_before_normals ? numbers + count : numbers;
            if (!header->colors_before_normals) numbers += 3;
        }
        if (!builder_add_vector(mesh, COLUMN_NORMALS, normal)) return false;
    }
    if (header->uvs) {
        bool present = header->colors ? count == 2 || count >= 5 : count >= 2;
        if (present) count -= 2;
        if (!builder_add_vector(mesh, COLUMN_UVS, present ? numbers + count : missing))
            return false;
    }
    if (!header->colors || count == 0) return true;
    return builder_attach(mesh, COLUMN_VERTEX_COLORS,
                          count < 3 ? off_palette_color(numbers[0])
                                    : rgb_color(numbers, MIN(count, 4), header->byte_colors));
}

bool off_add_vertex(const OffHeader *header, Records *records, const double *numbers, size_t count,
                    const char *place) {
    size_t used = off_position_columns(header);
    double point[3];
    bool plain = used == 3 && !header->homogeneous;
    if (!plain) off_point(header, numbers, point);
    if (!records_add_position(records, plain ? numbers : point, place)) return false;
    if (count == used && !header->normals && !header->uvs) return true;
    return add_attributes(header, &records->mesh, numbers + used, count - used) ||
           records_fail_memory(records);
}

// Pure red, green and blue have length 1 too, so one value at least must be unlike those.
static bool look_like_normals(const double (*rows)[OFF_MAX_COLUMNS], size_t row_count,
                              size_t column) {
    bool all_unit = true, all_pure = true;
    for (size_t i = 0; i < row_count; i++) {
        const double *v = rows[i] + column;
        if (v[0] < 0 || v[1] < 0 || v[2] < 0) return true;
        all_unit = all_unit && fabs(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 1) < 0.002;
        all_pure = all_pure && !is_fraction(v[0]) && !is_fraction(v[1]) && !is_fraction(v[2]);
    }
    return all_unit && !all_pure;
}

static bool any_above_one(const double (*rows)[OFF_MAX_COLUMNS], size_t row_count, size_t column) {
    for (size_t i = 0; i < row_count; i++)
        if (rows[i][column] > 1 || rows[i][column + 1] > 1 || rows[i][column + 2] > 1) return true;
    return false;
}

void off_study_vertices(OffHeader *header, const double (*rows)[OFF_MAX_COLUMNS], size_t row_count,
                        size_t columns) {
    size_t first = off_position_columns(header), extra = columns - first;
    if (extra < 3) {
        header->normals = false;
        header->uvs = header->uvs && extra == 2;
        // Later vertices may yet have colours; one or two unannounced numbers are not one.
        header->colors = header->colors || extra == 0;
        return;
    }
    bool leading_normals = look_like_normals(rows, row_count, first);
    if (!header->uvs) {
        if (!header->normals && !header->colors) header->normals = leading_normals;
        if (extra >= 6 && leading_normals) header->normals = true;
        header->colors_before_normals =
            extra >= 6 && !leading_normals && look_like_normals(rows, row_count, columns - 3);
        header->normals = header->normals || header->colors_before_normals;
        if (extra - 3 * (size_t)header->normals >= 3) header->colors = true;
    }
    size_t color_column = first + (header->normals && !header->colors_before_normals ? 3 : 0);
    header->byte_colors =
        color_column + 3 <= columns && any_above_one(rows, row_count, color_column);
}
