// Each statement is a record. A worker gives up on one that depends on what came before its chunk
// (a negative index, a material), which is then read in order. Unknown statements are skipped.
#include "formats/mesh/obj.h"

#include "base/array.h"
#include "formats/mesh/mtl.h"
#include "formats/text/decimal.h"

#include <string.h>

enum { MOST_NUMBERS = 8, SAMPLED_LINES = 1000 };

enum { OBJ_LISTS = 3 }; // positions, texture coordinates and normals, as a corner names them

typedef struct {
    const MeshBuilder *whole;
    ARRAY(Token) libraries;
    ARRAY(MaterialUse) uses;
    // A face may name what comes later, so the highest such index is checked at the end.
    struct {
        size_t needed;
        const char *place;
    } forward[OBJ_LISTS];
    const char *first_statement;
    bool byte_colors; // vertex colours are 0..255, even those with no value above 1
} ObjReader;

static const struct {
    ColumnName items, indices;
    const char *name;
} lists[OBJ_LISTS] = {
    {COLUMN_POSITIONS, COLUMN_CORNERS, "vertex"},
    {COLUMN_UVS, COLUMN_CORNER_UVS, "texture coordinate"},
    {COLUMN_NORMALS, COLUMN_CORNER_NORMALS, "normal"},
};

// A backslash at a line's end continues the statement.
static bool more_in_statement(Tokenizer *text) {
    while (tokenizer_more_on_line(text)) {
        if (*text->at != '\\') return true;
        tokenizer_skip_line(text);
    }
    return false;
}

// Returns how many there are, or 0 after an error.
static size_t read_numbers(Tokenizer *text, size_t least, double numbers[MOST_NUMBERS]) {
    size_t count = tokenizer_try_numbers(text, numbers, MOST_NUMBERS);
    while (!tokenizer_at_line_end(text) && *text->at == '\\' && more_in_statement(text))
        count += tokenizer_try_numbers(text, numbers + count, MOST_NUMBERS - count);
    if (count >= least && tokenizer_at_line_end(text)) return count;
    tokenizer_report_expected(text, count < least ? "a coordinate" : "the end of the line");
    return 0;
}

// After x, y and z may come a weight, which only curves use, or a colour.
static bool read_vertex(const ObjReader *reader, Records *records) {
    const char *place = records->text.at;
    double numbers[MOST_NUMBERS];
    size_t count = read_numbers(&records->text, 3, numbers);
    if (!count || !records_add_position(records, numbers, place)) return false;
    if (count < 6) return true;
    const double *rgb = numbers + 3;
    double scale = reader->byte_colors || colors_exceed_one(rgb) ? 255 : 1;
    Color color = color_pack(rgb[0] / scale, rgb[1] / scale, rgb[2] / scale, 1);
    return builder_attach(&records->mesh, COLUMN_VERTEX_COLORS, color) ||
           records_fail_memory(records);
}

static bool holds_undefined(Token line) {
    for (size_t i = 0; i < line.length; i++)
        if (token_is_undefined((Token){line.text + i, line.length - i})) return true;
    return false;
}

// Exporters print the normal of a face with no area as it comes. Zeros stand for a missing one.
static bool read_vector(Records *records, ColumnName column, size_t least) {
    double numbers[MOST_NUMBERS] = {0};
    Tokenizer *text = &records->text;
    const char *start = text->at;
    size_t count = tokenizer_try_numbers(text, numbers, MOST_NUMBERS);
    if (count < least || !tokenizer_at_line_end(text)) {
        text->at = start;
        if (holds_undefined(tokenizer_rest_of_line(text)))
            return builder_add_vector(&records->mesh, column, (double[3]){0}) ||
                   records_fail_memory(records);
        text->at = start;
        count = read_numbers(text, least, numbers);
    }
    if (count == 1) numbers[1] = 0;
    return count &&
           (builder_add_vector(&records->mesh, column, numbers) || records_fail_memory(records));
}

__attribute__((noinline)) static bool read_unusual_index(ObjReader *reader, Records *records,
                                                         int list, uint32_t *index) {
    Tokenizer *text = &records->text;
    const char *place = text->at;
    int64_t known = (int64_t)builder_count(reader->whole, lists[list].items), value;
    if (tokenizer_at_line_end(text)) return tokenizer_fail_expected(text, "an index");
    if (!tokenizer_integer(text, "an index", -MESH_MAX_COUNT, MESH_MAX_COUNT, &value)) return false;
    // Exporters write 0 for a normal or a texture coordinate that a corner lacks.
    *index = MESH_NO_INDEX;
    if (value == 0) return list > 0 || tokenizer_fail(text, "an index is 0, but OBJ counts from 1");
    *index = (uint32_t)(value > 0 ? value - 1 : known + value);
    if (value > 0 && value <= known) return true;
    if (records->ahead) return false;
    if (list > 0 && known == 0 && value < 0) {
        *index = MESH_NO_INDEX;
        return true;
    }
    if (known + value < 0)
        return tokenizer_fail(text, "%s %lld would come before the first", lists[list].name,
                              (long long)value);
    if (value > 0 && (size_t)value > reader->forward[list].needed) {
        reader->forward[list].needed = (size_t)value;
        reader->forward[list].place = place;
    }
    return true;
}

static inline bool read_index(ObjReader *reader, Records *records, int list, uint32_t *index) {
    Tokenizer *text = &records->text;
    if (text->end - text->at >= DECIMAL_QUICK_REACH) {
        const char *after = decimal_quick_integer(text->at, index);
        if (after && --*index < builder_count(reader->whole, lists[list].items) &&
            (*after == ' ' || *after == '/' || *after == '\n' || *after == '\r')) {
            text->at = after;
            return true;
        }
    }
    return read_unusual_index(reader, records, list, index);
}

static bool next_is(const Tokenizer *text, char character) {
    return text->at < text->end && *text->at == character;
}

// v, v/vt, v//vn or v/vt/vn
static bool read_corner(ObjReader *reader, Records *records, uint32_t *vertex) {
    Tokenizer *text = &records->text;
    if (!read_index(reader, records, 0, vertex)) return false;
    for (int list = 1; list < OBJ_LISTS && next_is(text, '/'); list++) {
        uint32_t index;
        text->at++;
        if (text->at == text->end || *text->at == '/' || (uint8_t)*text->at <= ' ') continue;
        if (!read_index(reader, records, list, &index)) return false;
        if (!builder_attach(&records->mesh, lists[list].indices, index))
            return records_fail_memory(records);
    }
    return true;
}

static inline bool more_corners(Tokenizer *text) {
    if (text->end - text->at > 1 && text->at[0] == ' ' && (unsigned)(text->at[1] - '0') < 10) {
        text->at++;
        return true;
    }
    return !tokenizer_at_line_end(text) && more_in_statement(text);
}

static bool read_face(ObjReader *reader, Records *records) {
    if (!more_corners(&records->text)) return tokenizer_fail_expected(&records->text, "an index");
    for (uint32_t *corner = builder_add_face(&records->mesh, 1); corner;
         corner = builder_add(&records->mesh, COLUMN_CORNERS, 1, sizeof *corner)) {
        if (!read_corner(reader, records, corner)) return false;
        if (!more_corners(&records->text)) return true;
    }
    return records_fail_memory(records);
}

// Each point, and each piece of a line, becomes a face of `size` corners.
static bool read_pieces(ObjReader *reader, Records *records, size_t size) {
    uint32_t previous = MESH_NO_INDEX, vertex;
    for (Tokenizer *text = &records->text; more_in_statement(text); previous = vertex) {
        if (!read_index(reader, records, 0, &vertex)) return false;
        while (text->at < text->end && (uint8_t)*text->at > ' ')
            text->at++;
        if (size == 2 && previous == MESH_NO_INDEX) continue;
        uint32_t *corners = builder_add_face(&records->mesh, size);
        if (!corners) return records_fail_memory(records);
        corners[0] = previous;
        corners[size - 1] = vertex;
    }
    return true;
}

static bool note_material(ObjReader *reader, Records *records, bool library) {
    if (records->ahead) return false;
    MaterialUse use = {mtl_read_name(&records->text),
                       (uint32_t)builder_count(&records->mesh, COLUMN_FACE_STARTS)};
    return (library ? array_push(&reader->libraries, use.name) : array_push(&reader->uses, use)) ||
           records_fail_memory(records);
}

// The statement's keyword as its one or two small letters, or else 0 with the word in `long_word`.
static int read_keyword(Tokenizer *text, Token *long_word) {
    const char *at = text->at;
    size_t length = text->end - at <= 2 ? 0 : at[1] == ' ' ? 1 : at[2] == ' ' ? 2 : 0;
    if (length && (signed char)at[length - 1] >= 'A') {
        text->at += length;
    } else {
        *long_word = tokenizer_word(text);
        length = long_word->length;
    }
    return length > 2 ? 0 : (at[0] | 32) | (length == 2 ? ((uint8_t)at[1] | 32) << 8 : 0);
}

static bool read_statement(void *context, Records *records) {
    ObjReader *reader = context;
    Token word = {0};
    switch (read_keyword(&records->text, &word)) {
    case 'v': return read_vertex(reader, records);
    case 'v' | 't' << 8: return read_vector(records, COLUMN_UVS, 1);
    case 'v' | 'n' << 8: return read_vector(records, COLUMN_NORMALS, 3);
    case 'f': return read_face(reader, records);
    case 'l': return read_pieces(reader, records, 2);
    case 'p': return read_pieces(reader, records, 1);
    default:
        if (token_is(word, "usemtl")) return note_material(reader, records, false);
        if (token_is(word, "mtllib")) return note_material(reader, records, true);
        tokenizer_rest_of_line(&records->text);
        return true;
    }
}

static bool open_obj(MeshSource *source) {
    ObjReader *reader = source->state;
    RecordStream *stream = &source->stream;
    if (!mesh_source_open_text(source, (Syntax){COMMENTS_HASH, "/"})) return false;
    reader->whole = &stream->whole.mesh;
    records_begin_section(stream);
    Tokenizer text = stream->whole.text;
    double points[MESH_ORIGIN_SAMPLES][3];
    size_t count = 0;
    if (tokenizer_more(&text)) reader->first_statement = text.at;
    for (int line = 0; line < SAMPLED_LINES && count < MESH_ORIGIN_SAMPLES; line++) {
        double rgb[3];
        if (tokenizer_accept(&text, "v") && tokenizer_try_numbers(&text, points[count], 3) == 3) {
            count++;
            reader->byte_colors |=
                tokenizer_try_numbers(&text, rgb, 3) == 3 && colors_exceed_one(rgb);
        }
        tokenizer_skip_line(&text);
    }
    builder_choose_origin(&stream->whole.mesh, points, count);
    return true;
}

// Exporters also name normals and texture coordinates of which they have written none.
static bool check_whole(const ObjReader *reader, Tokenizer *text) {
    for (int list = 0; list < OBJ_LISTS; list++) {
        size_t count = builder_count(reader->whole, lists[list].items);
        if (reader->forward[list].needed > count && (count || list == 0))
            return tokenizer_fail_at(text, reader->forward[list].place,
                                     "there is no %s %zu: the file has %zu", lists[list].name,
                                     reader->forward[list].needed, count);
    }
    if (builder_count(reader->whole, COLUMN_POSITIONS)) return true;
    return tokenizer_fail_at(text, reader->first_statement ? reader->first_statement : text->start,
                             "the file holds no OBJ model: no line starts with 'v'");
}

static bool step_obj(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    ObjReader *reader = source->state;
    RecordStream *stream = &source->stream;
    Records *records = &stream->whole;
    if (!records_read_round(stream, read_statement, reader, SIZE_MAX)) return false;
    if (tokenizer_more(&records->text)) return true;
    if (!check_whole(reader, &records->text)) return false;
    // In a Mesh, a list that no corner names would be taken as one item for each vertex.
    for (int list = 1; list < OBJ_LISTS; list++) {
        Column *items = &records->mesh.columns[lists[list].items];
        Column *indices = &records->mesh.columns[lists[list].indices];
        if (!items->count || !indices->count) items->count = indices->count = 0;
    }
    MaterialRequest request = {.model = &records->text,
                               .libraries = reader->libraries.items,
                               .library_count = reader->libraries.count,
                               .uses = reader->uses.items,
                               .use_count = reader->uses.count,
                               .uv_count = builder_count(&records->mesh, COLUMN_UVS),
                               .assets = assets};
    Mesh *made = builder_finish(&records->mesh);
    if (!made) return records_fail_memory(records);
    if (mtl_apply(&request, made, records->text.error))
        *mesh = made;
    else
        shared_release(made);
    return *mesh;
}

static void close_obj(void *state) {
    ObjReader *reader = state;
    array_free(&reader->libraries);
    array_free(&reader->uses);
}

const MeshReader obj_reader = {sizeof(ObjReader), open_obj, step_obj, close_obj};
