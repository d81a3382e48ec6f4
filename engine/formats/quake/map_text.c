// The text of a .map: Standard and Valve 220, Quake 2's flags, and Quake 3's brushDef.
#include "formats/quake/entities.h"
#include "formats/quake/map_file.h"
#include "scene/brush/brushes.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 20 };

size_t map_line(MapFile *map, const char *place) {
    if (!map->counted_to || place < map->counted_to) {
        map->counted_to = map->text.start;
        map->counted_lines = 0;
    }
    Tokenizer rest = map->text;
    rest.start = map->counted_to;
    map->counted_lines += tokenizer_line(&rest, place) - 1;
    map->counted_to = place;
    return map->counted_lines + 1;
}

void map_warn(MapFile *map, const char *place, const char *format, ...) {
    if (map->warnings > MOST_WARNINGS) return;
    char cause[512] = "more warnings follow, which are not shown";
    va_list arguments;
    va_start(arguments, format);
    if (map->warnings++ < MOST_WARNINGS) (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    mesh_assets_warn(map->file->assets, "%s:%zu: %s", map->file->path, map_line(map, place), cause);
}

static bool expect(Tokenizer *text, char mark) {
    return entities_accept(text, mark) ||
           tokenizer_fail_expected(text, (char[]){'\'', mark, '\'', 0});
}

static bool read_numbers(Tokenizer *text, const char *what, size_t count, double *numbers) {
    for (size_t i = tokenizer_try_numbers(text, numbers, count); i < count; i++)
        if (!tokenizer_number(text, what, &numbers[i])) return false;
    return true;
}

static bool read_group(Tokenizer *text, const char brackets[2], const char *what, size_t count,
                       double *numbers) {
    return expect(text, brackets[0]) && read_numbers(text, what, count, numbers) &&
           expect(text, brackets[1]);
}

// The normal is left 0 if the points name no plane.
static bool read_plane(Tokenizer *text, double plane[4]) {
    double points[3][3], normal[3];
    for (int i = 0; i < 3; i++)
        if (!read_group(text, "()", "a point's coordinate", 3, points[i])) return false;
    for (int axis = 0; axis < 3; axis++) {
        points[0][axis] -= points[1][axis];
        points[2][axis] -= points[1][axis];
    }
    cross(points[0], points[2], normal);
    double length = sqrt(dot(normal, normal));
    for (int axis = 0; axis < 3; axis++)
        plane[axis] = length > 1e-9 && length < 1e30 ? normal[axis] / length : 0;
    plane[3] = dot(plane, points[1]);
    return true;
}

// A name may hold any mark, so only a space ends it.
static bool read_texture_name(Tokenizer *text, Token *name) {
    if (!tokenizer_more(text)) return tokenizer_fail_expected(text, "a texture's name");
    if (*text->at == '"') return entities_read_string(text, "a texture's name", name);
    name->text = text->at;
    while (text->at < text->end && (uint8_t)*text->at > ' ')
        text->at++;
    name->length = (size_t)(text->at - name->text);
    return true;
}

static void scale_axes(MapSide *side, const double scales[2]) {
    for (int i = 0; i < 6; i++)
        if (scales[i / 3] != 0) side->texture_axes[i / 3][i % 3] /= scales[i / 3];
}

// The texture is projected along the axis nearest to the normal, and turned about that.
static bool read_standard_axes(Tokenizer *text, MapSide *side) {
    double numbers[5];
    if (!read_numbers(text, "a texture's shift, turn or scale", 5, numbers)) return false;
    double x = fabs(side->plane[0]), y = fabs(side->plane[1]), z = fabs(side->plane[2]);
    bool is_floor = z >= MAX(x, y) - 1e-9;
    int across = !is_floor && x >= y - 1e-9, down = is_floor ? 1 : 2;
    double turn = fmod(numbers[2], 360) * (M_PI / 180), sine = sin(turn), cosine = cos(turn);
    if (fmod(numbers[2], 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    side->texture_axes[0][across] = cosine;
    side->texture_axes[0][down] = side->texture_axes[1][across] = sine;
    side->texture_axes[1][down] = -cosine;
    side->texture_axes[0][3] = numbers[0];
    side->texture_axes[1][3] = numbers[1];
    scale_axes(side, numbers + 3);
    return true;
}

static bool read_valve_axes(Tokenizer *text, MapSide *side) {
    double numbers[3];
    if (!read_group(text, "[]", "a texture's axis", 4, side->texture_axes[0]) ||
        !read_group(text, "[]", "a texture's axis", 4, side->texture_axes[1]) ||
        !read_numbers(text, "a texture's turn or scale", 3, numbers))
        return false;
    scale_axes(side, numbers + 1);
    return true;
}

// A brushDef's matrix applies to two axes in the plane: a level one, and one that runs downhill.
static bool read_matrix_axes(Tokenizer *text, MapSide *side) {
    double level[3] = {0, 1, 0}, downhill[3], length = hypot(side->plane[0], side->plane[1]);
    if (length > 1e-6) {
        level[0] = -side->plane[1] / length;
        level[1] = side->plane[0] / length;
    }
    cross(level, side->plane, downhill);
    if (!expect(text, '(')) return false;
    for (int i = 0; i < 2; i++) {
        double row[3];
        if (!read_group(text, "()", "a texture's matrix", 3, row)) return false;
        for (int axis = 0; axis < 3; axis++)
            side->texture_axes[i][axis] = row[0] * level[axis] + row[1] * downhill[axis];
        side->texture_axes[i][3] = row[2];
    }
    return expect(text, ')');
}

static bool read_side(MapFile *map, MapBrush *brush) {
    Tokenizer *text = &map->text;
    MapSide side = {0};
    if (!read_plane(text, side.plane) || (brush->in_widths && !read_matrix_axes(text, &side)) ||
        !read_texture_name(text, &side.texture))
        return false;
    bool is_valve = tokenizer_more(text) && *text->at == '[';
    if (!brush->in_widths && !(is_valve ? read_valve_axes : read_standard_axes)(text, &side))
        return false;
    double flags[2] = {0}, number;
    for (size_t i = 0; tokenizer_more(text) && tokenizer_try_number(text, &number); i++)
        if (i < COUNT_OF(flags)) flags[i] = number;
    side.contents = (uint32_t)(int64_t)CLAMP(flags[0], INT32_MIN, UINT32_MAX);
    side.flags = (uint32_t)(int64_t)CLAMP(flags[1], INT32_MIN, UINT32_MAX);
    // As in Quake's compilers, a side with no plane is passed over: the others may close the brush.
    if (dot(side.plane, side.plane) == 0) return true;
    if (!(fabs(side.plane[3]) <= 2 * LEVEL_MAX_COORDINATE))
        brush->fault = "it reaches past 1048576";
    if (++brush->side_count > BRUSH_MAX_SIDES) brush->fault = "it has more than 512 sides";
    return array_push(&map->sides, side) || fail_memory(text->error);
}

static bool skip_patch(MapFile *map, const char *place) {
    Tokenizer *text = &map->text;
    map_warn(map, place, "a curved patch is skipped: only brushes are read");
    while (tokenizer_more(text) && *text->at != '}')
        tokenizer_word(text);
    return expect(text, '}');
}

static bool read_brush(MapFile *map) {
    Tokenizer *text = &map->text;
    MapBrush brush = {.place = text->at - 1,
                      .first_side = (uint32_t)map->sides.count,
                      .entity = (uint32_t)map->level->entities.count - 1};
    if (tokenizer_accept(text, "patchDef2") || tokenizer_accept(text, "patchDef3"))
        return skip_patch(map, brush.place) && expect(text, '}');
    brush.in_widths = tokenizer_accept(text, "brushDef");
    if (brush.in_widths && !expect(text, '{')) return false;
    while (tokenizer_more(text) && *text->at == '(')
        if (!read_side(map, &brush)) return false;
    if (!entities_accept(text, '}')) return tokenizer_fail_expected(text, "a side's '(', or '}'");
    if (brush.in_widths && !expect(text, '}')) return false;
    return array_push(&map->brushes, brush) || fail_memory(text->error);
}

static bool read_entity(MapFile *map) {
    Tokenizer *text = &map->text;
    if (!entities_accept(text, '{')) return tokenizer_fail_expected(text, "an entity's '{'");
    if (!level_add_entity(map->level, (uint32_t)map_line(map, text->at - 1)))
        return fail_memory(text->error);
    while (entities_read_keys(text, map->level)) {
        if (entities_accept(text, '}')) return true;
        if (!entities_accept(text, '{'))
            return tokenizer_fail_expected(text, "a key, a brush or '}'");
        if (!read_brush(map)) break;
    }
    return false;
}

bool map_parse(MapFile *map) {
    const QuakeFile *file = map->file;
    if (!entities_open(&map->text, file->path, file->bytes, file->size, file->error)) return false;
    do
        if (!read_entity(map)) return false;
    while (tokenizer_more(&map->text));
    return true;
}

bool quake_is_map(const char *bytes, size_t size) {
    Tokenizer text;
    Error error;
    return entities_open(&text, "", bytes, size, &error) && entities_accept(&text, '{');
}
