// Reads STL, and welds its points into shared vertices. The file's normals are often missing or
// wrong, so they are never read. In text, a record is a facet or a line that starts or ends a
// solid.
#include "formats/mesh/stl.h"

#include "base/bytes.h"
#include "scene/mesh/weld.h"

#include <math.h>
#include <string.h>

enum { STEP_TRIANGLES = 1 << 16, SNIFFED_BYTES = 1024, SAMPLED_WORDS = 1000 };

typedef struct {
    RecordStream *stream;
    Welder welder;
    bool is_binary;
    size_t count; // of a binary file's triangles
} StlReader;

static uint32_t stated_count(const MeshSource *source) {
    return little_u32(source->bytes + STL_TITLE);
}

// Many binary files start with "solid" too. In text, the count's last byte would be a character.
static bool is_binary(const MeshSource *source) {
    const char *bytes = source->bytes;
    if (source->size < STL_HEADER) return false;
    if (source->size - STL_HEADER == (uint64_t)STL_TRIANGLE * stated_count(source)) return true;
    return (uint8_t)bytes[STL_HEADER - 1] < '\t' && (uint8_t)bytes[0] < 0xFE &&
           !bytes_find(bytes, MIN(source->size, SNIFFED_BYTES), "outer loop", strlen("outer loop"));
}

// A closed surface has half as many vertices as triangles.
static bool reserve(StlReader *reader, size_t triangles) {
    return welder_reserve(&reader->welder, triangles, triangles / 2);
}

// A program that writes to a pipe cannot go back to fill in the count.
static bool open_binary(MeshSource *source, StlReader *reader) {
    size_t body = source->size - STL_HEADER, room = body / STL_TRIANGLE;
    reader->count = stated_count(source) || body % STL_TRIANGLE ? stated_count(source) : room;
    if (reader->count > room)
        return fail(source->error, "%s: the file ends after %zu of its %zu triangles", source->path,
                    room, reader->count);
    if (!reader->count && room)
        return fail(source->error, "%s: neither STL text, nor the size of a binary STL file",
                    source->path);
    source->stream.whole.text.at += STL_HEADER;
    return reserve(reader, reader->count) || fail_memory(source->error);
}

static uint16_t color_bits(const MeshSource *source, size_t triangle) {
    return little_u16(source->bytes + STL_HEADER + triangle * STL_TRIANGLE + STL_COLOR_AT);
}

static Color unpack_color(uint16_t bits, bool red_is_low) {
    double low = (bits & 31) / 31.0, high = (bits >> 10 & 31) / 31.0;
    return color_pack(red_is_low ? low : high, (bits >> 5 & 31) / 31.0, red_is_low ? high : low, 1);
}

// VisCAM sets the flag on a triangle that has a colour. Magics has the whole model's in the title,
// clears the flag, and swaps red and blue. MeshLab copies that title, but sets the flag.
static bool color_faces(const MeshSource *source, Mesh *mesh) {
    static const char magics[] = "COLOR=", meshlab[] = "COLOR=\x7F\x7F\x7F MATERIAL=";
    const uint8_t *stated = bytes_find(source->bytes, STL_TITLE - 3, magics, strlen(magics));
    bool flag_clears = stated && memcmp(source->bytes, meshlab, strlen(meshlab)) != 0;
    uint16_t any = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        any |= color_bits(source, face);
    if (!flag_clears && !(any & STL_COLOR_FLAG)) return true;
    if (!mesh_add_face_colors(mesh)) return false;
    const uint8_t *rgb = stated ? stated + strlen(magics) : NULL;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint16_t bits = color_bits(source, face);
        bool own = any && !(bits & STL_COLOR_FLAG) == flag_clears;
        if (!own && !flag_clears) continue;
        mesh->face_colors[face] =
            own ? unpack_color(bits, stated) : COLOR_BLACK | rgb[0] << 16 | rgb[1] << 8 | rgb[2];
        mesh->face_color_kinds[face] = FACE_RGB;
    }
    return true;
}

static bool check_finite(const MeshSource *source, const MeshBuilder *mesh, size_t first_vertex) {
    const float *values = mesh->columns[COLUMN_POSITIONS].items;
    const uint32_t *corners = mesh->columns[COLUMN_CORNERS].items;
    for (size_t i = 3 * first_vertex; i < 3 * builder_count(mesh, COLUMN_POSITIONS); i++) {
        if (fabsf(values[i]) <= 1e38F) continue;
        size_t corner = 0;
        while (corners[corner] != i / 3)
            corner++;
        return fail(source->error, "%s: triangle %zu: a coordinate is %s", source->path,
                    corner / 3 + 1, isnan(values[i]) ? "not a number" : "beyond the limit of 1e38");
    }
    return true;
}

static bool finish(MeshSource *source, StlReader *reader, Mesh **mesh) {
    welder_finish(&reader->welder);
    *mesh = builder_finish(&reader->welder.mesh);
    if (*mesh && (!reader->is_binary || color_faces(source, *mesh))) return true;
    shared_release(*mesh);
    *mesh = NULL;
    return fail_memory(source->error);
}

static bool step_binary(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    StlReader *reader = source->state;
    const MeshBuilder *whole = &reader->welder.mesh;
    Tokenizer *cursor = &source->stream.whole.text;
    size_t left = reader->count - builder_count(whole, COLUMN_FACE_STARTS);
    size_t count = MIN(left, STEP_TRIANGLES), known = builder_count(whole, COLUMN_POSITIONS);
    if (count && !welder_add(&reader->welder, cursor->at + STL_POINTS_AT, STL_TRIANGLE, count))
        return fail_memory(source->error);
    cursor->at += count * STL_TRIANGLE;
    if (!check_finite(source, whole, known)) return false;
    if (count < left) return true;
    if (cursor->end - cursor->at >= STL_TRIANGLE)
        mesh_assets_warn(assets, "%s: the %td bytes after its %zu triangles are left out",
                         source->path, cursor->end - cursor->at, reader->count);
    return finish(source, reader, mesh);
}

// tokenizer_accept, with the usual spelling inline. `word` may be several, with a space between.
static inline bool accept_plain(Tokenizer *text, const char *word) {
    size_t length = strlen(word);
    const char *at = text->at, *end = text->end;
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    text->at = at;
    if ((size_t)(end - at) <= length || memcmp(at, word, length) != 0 || (uint8_t)at[length] > ' ')
        return false;
    text->at += length;
    return true;
}

static inline bool accept(Tokenizer *text, const char *word) {
    return accept_plain(text, word) || tokenizer_accept(text, word);
}

static inline bool expect(Tokenizer *text, const char *word) {
    return accept_plain(text, word) || tokenizer_expect(text, word);
}

// Passes over the normal, however it is spelled. It is usually alone on the facet's line.
static bool find_loop(Tokenizer *text) {
    enum { LONGEST_LINE = 100, MOST_WORDS = 4 };
    const char *start = text->at;
    const char *end = memchr(start, '\n', (size_t)MIN(text->end - start, LONGEST_LINE));
    if (end && !memchr(start, 'v', (size_t)(end - start))) {
        text->at = end;
        if (accept_plain(text, "outer loop")) return true;
        text->at = start;
    }
    const char *after_normal = start;
    for (int i = 0; i < MOST_WORDS; i++) {
        if (tokenizer_accept(text, "outer")) return tokenizer_expect(text, "loop");
        if (token_is(tokenizer_word(text), "endfacet") || text->at == text->end) break;
        after_normal = text->at;
    }
    text->at = after_normal;
    return tokenizer_expect(text, "outer") && tokenizer_expect(text, "loop");
}

static bool read_point(Records *records) {
    Tokenizer *text = &records->text;
    const char *place = text->at;
    double point[3];
    for (size_t i = tokenizer_try_numbers(text, point, 3); i < 3; i++)
        if (!tokenizer_number(text, "a vertex's coordinate", &point[i])) return false;
    return records_add_position(records, point, place);
}

// A fourth point, and each after it, makes another triangle with the first and the last.
static bool extend_fan(Records *records, size_t first) {
    float(*added)[3] = builder_add(&records->mesh, COLUMN_POSITIONS, 2, sizeof *added);
    if (!added) return records_fail_memory(records);
    float(*points)[3] = records->mesh.columns[COLUMN_POSITIONS].items;
    memcpy(added[0], points[first], sizeof *added);
    memcpy(added[1], added[-1], sizeof *added);
    return read_point(records);
}

static bool read_facet(Records *records) {
    Tokenizer *text = &records->text;
    size_t first = builder_count(&records->mesh, COLUMN_POSITIONS);
    if (!find_loop(text)) return false;
    for (int i = 0; i < 3; i++)
        if (!expect(text, "vertex") || !read_point(records)) return false;
    while (!accept(text, "endloop")) {
        if (!accept(text, "vertex")) return tokenizer_fail_expected(text, "'endloop'");
        if (!extend_fan(records, first)) return false;
    }
    return expect(text, "endfacet");
}

// A name is the rest of its line, unless the whole file is on that line.
static void skip_name(Tokenizer *text) {
    while (tokenizer_more_on_line(text)) {
        const char *word = text->at;
        if (!token_is(tokenizer_word(text), "facet") || !tokenizer_more_on_line(text) ||
            !tokenizer_accept(text, "normal"))
            continue;
        text->at = word;
        return;
    }
}

static bool read_record(void *context, Records *records) {
    Tokenizer *text = &records->text;
    if (accept(text, "facet")) {
        if (!read_facet(records)) return false;
        size_t length = strlen("endfacet");
        if (!records->ahead)
            ((StlReader *)context)->stream->last_word = (Token){text->at - length, length};
        return true;
    }
    if (tokenizer_accept(text, "solid") || tokenizer_accept(text, "endsolid") ||
        tokenizer_accept(text, "end") || tokenizer_accept(text, "color")) {
        skip_name(text);
        return true;
    }
    if (*text->at) return tokenizer_fail_expected(text, "'facet', 'solid' or 'endsolid'");
    const char *padding = text->at;
    while (text->at < text->end && !*text->at)
        text->at++;
    return !tokenizer_more(text) || tokenizer_fail_at(text, padding, "the text has a hole of NULs");
}

// A title may stand before the first solid.
static bool open_text(MeshSource *source, StlReader *reader) {
    Records *records = &source->stream.whole;
    if (!mesh_source_open_text(source, (Syntax){.comments = COMMENTS_HASH})) return false;
    Tokenizer text = records->text;
    for (;; tokenizer_skip_line(&text)) {
        if (!tokenizer_more(&text) || text.at - text.start > SNIFFED_BYTES * 64L)
            return fail(source->error, "%s:1: the file holds no STL model: %s", source->path,
                        "no line starts with 'solid', and it has not the size of a binary one");
        records->text.at = text.at;
        if (tokenizer_accept(&text, "solid") || tokenizer_accept(&text, "facet")) break;
    }
    double points[MESH_ORIGIN_SAMPLES][3];
    size_t count = 0;
    for (int i = 0; i < SAMPLED_WORDS && count < MESH_ORIGIN_SAMPLES; i++)
        count += token_is(tokenizer_word(&text), "vertex") &&
                 tokenizer_try_numbers(&text, points[count], 3) == 3;
    builder_choose_origin(&records->mesh, points, count);
    memcpy(reader->welder.mesh.origin, records->mesh.origin, sizeof records->mesh.origin);
    records_begin_section(&source->stream);
    return true;
}

// After the first round, the size of the whole is known well enough that nothing need move.
static bool step_text(MeshSource *source, Mesh **mesh) {
    StlReader *reader = source->state;
    Records *records = &source->stream.whole;
    if (!records_read_round(&source->stream, read_record, reader, SIZE_MAX)) return false;
    const Column *points = &records->mesh.columns[COLUMN_POSITIONS];
    size_t count = points->count / 3, bytes = (size_t)(records->text.at - source->bytes);
    bool is_first = count && !builder_count(&reader->welder.mesh, COLUMN_FACE_STARTS);
    if ((is_first && !reserve(reader, source->size / (bytes / count))) ||
        !welder_add(&reader->welder, points->items, sizeof(float[3][3]), count))
        return fail_memory(source->error);
    builder_reset(&records->mesh);
    return tokenizer_more(&records->text) || finish(source, reader, mesh);
}

static bool open_stl(MeshSource *source) {
    StlReader *reader = source->state;
    reader->stream = &source->stream;
    reader->is_binary = is_binary(source);
    return (reader->is_binary ? open_binary : open_text)(source, reader);
}

static bool step_stl(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    const StlReader *reader = source->state;
    return reader->is_binary ? step_binary(source, assets, mesh) : step_text(source, mesh);
}

static void close_stl(void *state) {
    StlReader *reader = state;
    welder_finish(&reader->welder);
    builder_free(&reader->welder.mesh);
}

const MeshReader stl_reader = {sizeof(StlReader), open_stl, step_stl, close_stl};
