// Reads PLY's records. Each is decoded by its element's properties, the same way in every encoding,
// and its values are then taken by their roles. In text, a record is a line.
#include "formats/mesh/ply.h"

#include <math.h>
#include <string.h>

enum { STEP_BYTES = 4 << 20 };

typedef struct {
    PlyHeader header;
    const PlyElement *element; // that is being read
    size_t next_element;
    bool byte_colors; // this element's are floats, but of 0..255
} PlyReader;

// A record on its way in. Its functions are inlined for text and for binary apart.
typedef struct {
    const PlyReader *reader;
    Records *records;
    PlyEncoding encoding;
    const char *place;
} Cursor;

#define ENCODED static inline __attribute__((always_inline))

__attribute__((cold)) static void report(const Cursor *cursor, const char *cause) {
    const Tokenizer *text = &cursor->records->text;
    const PlyElement *element = cursor->reader->element;
    if (cursor->encoding == PLY_TEXT)
        tokenizer_report(text, cursor->place, "%s", cause);
    else if (text->error)
        error_set(text->error, "%s: %.*s %zu of %u, at byte %td: %s", text->name,
                  TOKEN_PRINT(element->name), cursor->records->count + 1, element->count,
                  cursor->place - text->start, cause);
}

#define fail_record(...) (report(__VA_ARGS__), false)

ENCODED double decode(const char *bytes, PlyType type, bool swap) {
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float single;
        double wide;
    } value;
    switch (type) {
    case PLY_INT8: return (int8_t)*bytes;
    case PLY_UINT8: return (uint8_t)*bytes;
    case PLY_INT16:
    case PLY_UINT16:
        memcpy(&value, bytes, sizeof value.u16);
        if (swap) value.u16 = __builtin_bswap16(value.u16);
        return type == PLY_INT16 ? (int16_t)value.u16 : value.u16;
    case PLY_INT32:
    case PLY_UINT32:
    case PLY_FLOAT:
        memcpy(&value, bytes, sizeof value.u32);
        if (swap) value.u32 = __builtin_bswap32(value.u32);
        if (type == PLY_FLOAT) return value.single;
        return type == PLY_INT32 ? (double)(int32_t)value.u32 : value.u32;
    default:
        memcpy(&value, bytes, sizeof value.u64);
        if (swap) value.u64 = __builtin_bswap64(value.u64);
        if (type == PLY_DOUBLE) return value.wide;
        return type == PLY_INT64 ? (double)(int64_t)value.u64 : (double)value.u64;
    }
}

static bool read_unusual_number(Tokenizer *text, double *value) {
    const char *place = text->at;
    *value = NAN;
    if (!tokenizer_at_line_end(text) && token_is_undefined(tokenizer_word(text))) return true;
    text->at = place;
    return tokenizer_fail_expected(text, "a number");
}

ENCODED bool read_value(const Cursor *cursor, PlyType type, double *value) {
    Tokenizer *text = &cursor->records->text;
    if (cursor->encoding == PLY_TEXT)
        return tokenizer_try_numbers(text, value, 1) || read_unusual_number(text, value);
    if ((size_t)(text->end - text->at) < ply_size(type))
        return fail_record(cursor, "the file ends");
    *value = decode(text->at, type, cursor->encoding == PLY_BIG_ENDIAN);
    text->at += ply_size(type);
    return true;
}

ENCODED bool read_count(const Cursor *cursor, const PlyProperty *list, uint32_t *count) {
    Tokenizer *text = &cursor->records->text;
    bool is_text = cursor->encoding == PLY_TEXT;
    if (!is_text || !tokenizer_try_indices(text, count, 1, MESH_MAX_COUNT)) {
        double value;
        if (!read_value(cursor, list->count_type, &value)) return false;
        if (!(value >= 0 && value <= MESH_MAX_COUNT) || (*count = (uint32_t)value) != value)
            return fail_record(cursor, "a list's count is not a whole number from 0 to 2^30");
    }
    return (uint64_t)*count * (is_text ? 1 : ply_size(list->type)) <=
               (size_t)(text->end - text->at) ||
           fail_record(cursor, "the file ends within a list");
}

__attribute__((cold)) static void report_index(const Cursor *cursor, double value) {
    Error cause;
    error_set(&cause, "there is no vertex %.10g: the file has %u, counted from 0", value,
              cursor->reader->header.vertex_count);
    report(cursor, cause.message);
}

ENCODED bool take_index(const Cursor *cursor, double value, uint32_t *index) {
    if (value >= 0 && value < cursor->reader->header.vertex_count &&
        (*index = (uint32_t)value) == value)
        return true;
    report_index(cursor, value);
    return false;
}

// A long list of text may run over lines.
ENCODED bool read_item(const Cursor *cursor, PlyType type, double *value) {
    if (cursor->encoding == PLY_TEXT) tokenizer_more(&cursor->records->text);
    return read_value(cursor, type, value);
}

ENCODED bool read_corners(const Cursor *cursor, PlyType type, uint32_t count) {
    Tokenizer *text = &cursor->records->text;
    uint32_t *corners = builder_add_face(&cursor->records->mesh, count), i = 0;
    uint32_t limit = cursor->reader->header.vertex_count;
    if (!corners) return records_fail_memory(cursor->records);
    if (cursor->encoding == PLY_TEXT) {
        i = (uint32_t)tokenizer_try_indices(text, corners, count, limit);
    } else if (cursor->encoding == PLY_LITTLE_ENDIAN && (type == PLY_INT32 || type == PLY_UINT32)) {
        for (uint32_t index; i < count; i++) {
            memcpy(&index, text->at + i * sizeof index, sizeof index);
            if (index >= limit) break;
            corners[i] = index;
        }
        text->at += i * sizeof *corners;
    }
    for (double value; i < count; i++)
        if (!read_value(cursor, type, &value) || !take_index(cursor, value, &corners[i]))
            return false;
    return true;
}

// An index of -1 starts a new strip. Triangles with a repeated vertex only join strips.
static bool read_strips(const Cursor *cursor, PlyType type, uint32_t count) {
    uint32_t last[2] = {0}, length = 0, next;
    for (double value; count--;) {
        if (!read_item(cursor, type, &value)) return false;
        if (value == -1) {
            length = 0;
            continue;
        }
        if (!take_index(cursor, value, &next)) return false;
        if (length >= 2 && last[0] != last[1] && last[0] != next && last[1] != next) {
            uint32_t *corners = builder_add_face(&cursor->records->mesh, 3);
            if (!corners) return records_fail_memory(cursor->records);
            memcpy(corners, (uint32_t[]){last[0], last[1], next}, sizeof(uint32_t[3]));
        }
        last[length++ % 2] = next;
    }
    return true;
}

static bool add_vector(Records *records, ColumnName name, const double *values, size_t count) {
    double finite[3];
    for (size_t i = 0; i < count; i++)
        finite[i] = isfinite(values[i]) ? values[i] : 0;
    return builder_add_vector(&records->mesh, name, finite) || records_fail_memory(records);
}

static bool read_other_list(const Cursor *cursor, const PlyProperty *list, uint32_t count) {
    bool are_uvs = list->role == PLY_CORNER_UVS && cursor->reader->header.has_corner_uvs;
    double pair[2];
    for (uint32_t i = 0; i < count; i++) {
        if (!read_item(cursor, list->type, &pair[i % 2])) return false;
        if (are_uvs && i % 2 && !add_vector(cursor->records, COLUMN_UVS, pair, 2)) return false;
    }
    return true;
}

ENCODED bool read_list(const Cursor *cursor, const PlyProperty *list) {
    uint32_t count;
    if (!read_count(cursor, list, &count)) return false;
    if (list->role != PLY_CORNERS) return read_other_list(cursor, list, count);
    if (cursor->reader->element->kind == PLY_STRIPS) return read_strips(cursor, list->type, count);
    return !count || read_corners(cursor, list->type, count);
}

// In text, what follows the last property with a role is not looked at.
ENCODED bool read_values(const Cursor *cursor, double values[PLY_ROLES]) {
    const PlyElement *element = cursor->reader->element;
    const PlyProperty *properties = cursor->reader->header.properties + element->first_property;
    size_t done = 0, count = element->property_count;
    if (cursor->encoding == PLY_TEXT) {
        double numbers[PLY_MAX_PROPERTIES];
        count = element->needed_properties;
        if (element->leading_scalars)
            done = tokenizer_try_numbers(&cursor->records->text, numbers,
                                         MIN(element->leading_scalars, count));
        for (size_t i = 0; i < done; i++)
            values[properties[i].role] = numbers[i];
    }
    for (const PlyProperty *property = properties + done; property < properties + count; property++)
        if (property->is_list ? !read_list(cursor, property)
                              : !read_value(cursor, property->type, &values[property->role]))
            return false;
    return true;
}

static Color color_of(const PlyReader *reader, const double values[PLY_ROLES]) {
    const PlyElement *element = reader->element;
    double rgba[4] = {1, 1, 1, 1};
    for (int i = 0; i < 3 + ply_has(element, PLY_ALPHA); i++) {
        double value = isnan(values[PLY_RED + i]) ? 0 : values[PLY_RED + i];
        bool is_byte = reader->byte_colors && (i < 3 || value > 1);
        rgba[i] = is_byte ? value / 255
                          : value * element->color_scales[i] + (i < 3 ? element->color_offset : 0);
    }
    return color_pack(rgba[0], rgba[1], rgba[2], rgba[3]);
}

// A depth camera writes a point that is not a number for each pixel in which it saw nothing.
ENCODED bool add_vertex(const Cursor *cursor, const double values[PLY_ROLES]) {
    const PlyElement *element = cursor->reader->element;
    Records *records = cursor->records;
    float position[3];
    if (!mesh_localize(records->mesh.origin, values + PLY_X, position)) {
        if (isfinite(values[PLY_X]) && isfinite(values[PLY_Y]) && isfinite(values[PLY_Z]))
            return fail_record(cursor, "a coordinate is beyond the limit of 1e38");
        return !cursor->reader->header.has_faces ||
               fail_record(cursor, "a coordinate is not a number");
    }
    float *added = builder_add(&records->mesh, COLUMN_POSITIONS, 1, sizeof position);
    if (!added) return records_fail_memory(records);
    for (int axis = 0; axis < 3; axis++)
        added[axis] = position[axis];
    return (!ply_has(element, PLY_NX) || add_vector(records, COLUMN_NORMALS, values + PLY_NX, 3)) &&
           (!ply_has(element, PLY_U) || cursor->reader->header.has_corner_uvs ||
            add_vector(records, COLUMN_UVS, values + PLY_U, 2)) &&
           (!ply_has(element, PLY_RED) ||
            builder_attach(&records->mesh, COLUMN_VERTEX_COLORS,
                           color_of(cursor->reader, values)) ||
            records_fail_memory(records));
}

static bool add_edge(const Cursor *cursor, const double values[PLY_ROLES]) {
    uint32_t *corners = builder_add_face(&cursor->records->mesh, 2);
    if (!corners) return records_fail_memory(cursor->records);
    return take_index(cursor, values[PLY_FROM], corners) &&
           take_index(cursor, values[PLY_TO], corners + 1);
}

// Gives each corner one texture coordinate, however many its face listed.
static bool match_corner_uvs(Records *records) {
    Column *uvs = &records->mesh.columns[COLUMN_UVS];
    size_t corners = builder_count(&records->mesh, COLUMN_CORNERS);
    uvs->count = MIN(uvs->count, corners);
    while (uvs->count < corners)
        if (!add_vector(records, COLUMN_UVS, (double[2]){0}, 2)) return false;
    return true;
}

// Until the textures are read, a face's material is the number of its texture, from 1.
static bool finish_face(const PlyReader *reader, Records *records, const double values[PLY_ROLES]) {
    const PlyElement *element = reader->element;
    if (reader->header.has_corner_uvs && !match_corner_uvs(records)) return false;
    double texture = values[PLY_TEXTURE];
    bool is_listed = texture >= 0 && texture < (double)reader->header.textures.count;
    return ((!ply_has(element, PLY_RED) ||
             builder_color_face(&records->mesh, color_of(reader, values), FACE_RGB)) &&
            (!ply_has(element, PLY_TEXTURE) ||
             builder_set_material(&records->mesh, is_listed ? (uint16_t)(texture + 1) : 0))) ||
           records_fail_memory(records);
}

// The values for which the element has no property stay as they are, at 0.
ENCODED bool read_record(const PlyReader *reader, Records *records, PlyEncoding encoding,
                         double values[PLY_ROLES]) {
    const PlyElement *element = reader->element;
    Cursor cursor = {reader, records, encoding, records->text.at};
    size_t faces = builder_count(&records->mesh, COLUMN_FACE_STARTS);
    if (!read_values(&cursor, values)) return false;
    if (encoding == PLY_TEXT && !tokenizer_at_line_end(&records->text))
        tokenizer_rest_of_line(&records->text);
    if (element->kind == PLY_VERTICES) return add_vertex(&cursor, values);
    if (element->kind == PLY_EDGES && !add_edge(&cursor, values)) return false;
    if (element->roles == 1U << PLY_CORNERS) return true;
    if (builder_count(&records->mesh, COLUMN_FACE_STARTS) > faces)
        return finish_face(reader, records, values);
    return !reader->header.has_corner_uvs || match_corner_uvs(records);
}

static bool read_line(void *reader, Records *records) {
    Tokenizer *text = &records->text;
    while (text->at < text->end && *text->at == 'c' && tokenizer_accept(text, "comment")) {
        tokenizer_rest_of_line(text);
        tokenizer_more(text);
    }
    return read_record(reader, records, PLY_TEXT, (double[PLY_ROLES]){0});
}

static bool read_bytes(const PlyReader *reader, Records *records) {
    const char *start = records->text.at;
    double values[PLY_ROLES] = {0};
    for (; records->count < reader->element->count && records->text.at - start < STEP_BYTES;
         records->count++)
        if (reader->header.encoding == PLY_BIG_ENDIAN
                ? !read_record(reader, records, PLY_BIG_ENDIAN, values)
                : !read_record(reader, records, PLY_LITTLE_ENDIAN, values))
            return false;
    return true;
}

// Reads the element's first records for the origin and the colours' range. Faults wait for the
// real reading.
static void sample_element(PlyReader *reader, Records *whole) {
    const PlyElement *element = reader->element;
    Records ahead = {whole->text, .ahead = true};
    Cursor cursor = {reader, &ahead, reader->header.encoding, ahead.text.at};
    bool are_floats = ply_has(element, PLY_RED) && element->color_scales[0] == 1;
    double points[MESH_ORIGIN_SAMPLES][3];
    size_t count = 0;
    ahead.text.error = NULL;
    reader->byte_colors = false;
    if (element->kind != PLY_VERTICES && !are_floats) return;
    for (size_t i = 0; i < element->count && count < MESH_ORIGIN_SAMPLES; i++) {
        double values[PLY_ROLES] = {0};
        if (cursor.encoding == PLY_TEXT) tokenizer_more(&ahead.text);
        if (!read_values(&cursor, values)) break;
        if (cursor.encoding == PLY_TEXT) tokenizer_skip_line(&ahead.text);
        reader->byte_colors |= are_floats && colors_exceed_one(values + PLY_RED);
        memcpy(points[count], values + PLY_X, sizeof *points);
        count += isfinite(values[PLY_X] + values[PLY_Y] + values[PLY_Z]);
    }
    builder_free(&ahead.mesh);
    if (element->kind == PLY_VERTICES) builder_choose_origin(&whole->mesh, points, count);
}

// Most faces are triangles, and a file holds no more corners than bytes.
static bool begin_element(PlyReader *reader, RecordStream *stream) {
    const PlyElement *element = reader->element = &reader->header.elements[reader->next_element++];
    MeshBuilder *mesh = &stream->whole.mesh;
    size_t count = element->count, left = (size_t)(stream->whole.text.end - stream->whole.text.at);
    size_t corners = MIN(MIN(3 * count, left), MESH_MAX_COUNT);
    records_begin_section(stream);
    sample_element(reader, &stream->whole);
    if (element->kind == PLY_VERTICES)
        return builder_reserve(mesh, COLUMN_POSITIONS, count) &&
               (!ply_has(element, PLY_NX) || builder_reserve(mesh, COLUMN_NORMALS, count));
    return element->kind != PLY_FACES ||
           (builder_reserve(mesh, COLUMN_FACE_STARTS, count + 1) &&
            builder_reserve(mesh, COLUMN_CORNERS, corners) &&
            (!reader->header.has_corner_uvs || builder_reserve(mesh, COLUMN_UVS, corners)));
}

static bool number_corner_uvs(Mesh *mesh) {
    uint32_t count = mesh->face_starts[mesh->face_count];
    mesh->corner_uvs = memory_allocate(count, sizeof *mesh->corner_uvs);
    for (uint32_t i = 0; mesh->corner_uvs && i < count; i++)
        mesh->corner_uvs[i] = i;
    return mesh->corner_uvs;
}

// A texture replaces the colours, which programs leave at grey beside one, or make from it.
static bool add_textures(const MeshSource *source, const MeshAssets *assets, Mesh *mesh) {
    const PlyHeader *header = &((const PlyReader *)source->state)->header;
    uint16_t materials[PLY_MAX_TEXTURES + 1] = {0};
    bool numbered = mesh->face_materials;
    for (size_t i = 0; mesh->uvs && mesh->face_count && i < header->textures.count; i++) {
        MeshMaterial material = MESH_MATERIAL_DEFAULT;
        if (i > 0 && !numbered) break;
        material.texture = mesh_assets_texture(assets, source->path, header->textures.items[i]);
        if (!material.texture) continue;
        materials[i + 1] = mesh_add_material(mesh, &material);
        shared_release(material.texture);
        if (!materials[i + 1] || (mesh->vertex_colors && !mesh_add_face_colors(mesh))) return false;
    }
    for (uint32_t face = 0; mesh->face_materials && face < mesh->face_count; face++) {
        mesh->face_materials[face] = materials[numbered ? mesh->face_materials[face] : 1];
        if (!mesh->face_materials[face] || !mesh->face_colors) continue;
        mesh->face_colors[face] = COLOR_WHITE;
        mesh->face_color_kinds[face] = FACE_RGB;
    }
    return true;
}

static bool is_uniform(const Color *colors, size_t count) {
    return count < 2 || memcmp(colors, colors + 1, (count - 1) * sizeof *colors) == 0;
}

// Programs write colours for faces even when only the vertices have been given any.
static void prefer_varied_colors(Mesh *mesh) {
    if (mesh->face_colors && mesh->vertex_colors &&
        is_uniform(mesh->face_colors, mesh->face_count) &&
        !is_uniform(mesh->vertex_colors, mesh->vertex_count))
        memset(mesh->face_color_kinds, FACE_UNCOLORED, mesh->face_count);
}

static bool finish(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    const PlyReader *reader = source->state;
    const Tokenizer *rest = &source->stream.whole.text;
    if (reader->header.encoding != PLY_TEXT && rest->end - rest->at > (ptrdiff_t)strlen("\r\n"))
        mesh_assets_warn(assets, "%s: the header does not account for the last %td bytes",
                         source->path, rest->end - rest->at);
    if (!records_finish(&source->stream.whole, mesh)) return false;
    prefer_varied_colors(*mesh);
    if ((!reader->header.has_corner_uvs || !(*mesh)->uvs || number_corner_uvs(*mesh)) &&
        add_textures(source, assets, *mesh))
        return true;
    shared_release(*mesh);
    *mesh = NULL;
    return fail_memory(source->error);
}

static bool step_ply(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    PlyReader *reader = source->state;
    Records *records = &source->stream.whole;
    while (!reader->element || records->count == reader->element->count) {
        if (reader->next_element == reader->header.element_count)
            return finish(source, assets, mesh);
        if (!begin_element(reader, &source->stream)) return fail_memory(source->error);
    }
    const PlyElement *element = reader->element;
    if (reader->header.encoding != PLY_TEXT) return read_bytes(reader, records);
    return records_read_round(&source->stream, read_line, reader, element->count) &&
           (records->count == element->count || tokenizer_more(&records->text) ||
            tokenizer_fail(&records->text, "the file ends after %zu of the %u records of '%.*s'",
                           records->count, element->count, TOKEN_PRINT(element->name)));
}

static bool open_ply(MeshSource *source) {
    PlyReader *reader = source->state;
    return mesh_source_open_text(source, (Syntax){.comments = COMMENTS_HASH}) &&
           ply_read_header(&source->stream.whole.text, &reader->header);
}

static void close_ply(void *state) {
    array_free(&((PlyReader *)state)->header.textures);
}

const MeshReader ply_reader = {sizeof(PlyReader), open_ply, step_ply, close_ply};
