// Reads OFF text. The format lets vertices run over lines freely, but real files have one to a line
// and often more or fewer numbers than their keyword says. So a file is read a vertex to a line,
// and only if that fails is it read again by the format's letter.
#include "formats/mesh/off.h"

typedef struct {
    OffHeader header, promised; // as the vertices turn out to be, and as the keyword said
    const char *body;           // where the vertices start
    size_t first_columns;       // how many numbers the first line of vertices has
    enum { OFF_VERTICES, OFF_FACES } section;
    bool free_layout;  // vertices are not one to a line
    Error line_error;  // why they could not be read as one to a line
    size_t line_faces; // and how many faces that had read
} OffReader;

static bool fail_short(const Records *records, const char *what, uint32_t declared) {
    return tokenizer_fail(&records->text, "the file ends after %zu of its %u %s", records->count,
                          declared, what);
}

// A line of another length is most often a face, where the count of vertices is too high.
static bool fits_first_vertex(const OffReader *reader, size_t count) {
    size_t extra = count - off_position_columns(&reader->header);
    return count == reader->first_columns || reader->promised.colors || extra == 0 || extra == 3 ||
           extra == 4;
}

static bool read_vertex_line(void *context, Records *records) {
    const OffReader *reader = context;
    Tokenizer *text = &records->text;
    const char *place = text->at;
    double numbers[OFF_MAX_COLUMNS];
    size_t count = tokenizer_try_numbers(text, numbers, OFF_MAX_COLUMNS);
    if (count < off_position_columns(&reader->header))
        return tokenizer_fail_expected(text, "a vertex's coordinate");
    if (!tokenizer_at_line_end(text))
        return tokenizer_fail_expected(text, "a number or the end of the vertex");
    if (!fits_first_vertex(reader, count))
        return tokenizer_fail(text,
                              "a vertex has %zu numbers where the first has %zu: are there %u?",
                              count, reader->first_columns, reader->header.vertex_count);
    return off_add_vertex(&reader->header, records, numbers, count, place);
}

static bool read_numbers(Tokenizer *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!tokenizer_number(text, "a vertex's coordinate", &numbers[i])) return false;
    return true;
}

static bool read_free_vertex(void *context, Records *records) {
    const OffHeader *header = &((const OffReader *)context)->header;
    const char *place = records->text.at;
    double numbers[OFF_MAX_COLUMNS];
    return !records->ahead && read_numbers(&records->text, numbers, off_columns(header)) &&
           off_add_vertex(header, records, numbers, off_columns(header), place);
}

static bool read_face_size(Tokenizer *text, uint32_t *size) {
    const char *at = text->at;
    if (text->end - at > 2 && at[0] > '0' && at[0] <= '9' && at[1] == ' ') {
        *size = (uint32_t)(at[0] - '0');
        text->at += 2;
        return true;
    }
    if (!off_read_integer(text, "a face's count of corners", 1, MESH_MAX_COUNT, size)) return false;
    return *size <= 9 || *size <= (size_t)(text->end - text->at) / 2 ||
           tokenizer_fail(text, "the file is too short to hold a face of %u corners", *size);
}

static bool read_face(void *context, Records *records) {
    uint32_t vertex_count = ((const OffReader *)context)->header.vertex_count, size;
    Tokenizer *text = &records->text;
    if (!read_face_size(text, &size)) return false;
    uint32_t *corners = builder_add_face(&records->mesh, size);
    if (!corners) return records_fail_memory(records);
    for (size_t i = 0;
         (i += tokenizer_try_indices(text, corners + i, size - i, vertex_count)) < size; i++)
        if (!off_read_integer(text, "a vertex index", 0, (int64_t)vertex_count - 1, &corners[i]))
            return false;
    if (tokenizer_at_line_end(text)) return true;
    double color[4];
    size_t count = tokenizer_try_numbers(text, color, COUNT_OF(color));
    if (!tokenizer_at_line_end(text) && *text->at != '}')
        return tokenizer_fail_expected(text, count < 4 ? "a face's colour" : "the end of the face");
    return off_color_face(records, color, count);
}

// Reads the first vertices for what they tell of the rest. Faults wait for the real reading.
static void sample_vertices(OffReader *reader, Records *records) {
    OffHeader *header = &reader->header;
    Tokenizer text = records->text;
    double rows[MESH_ORIGIN_SAMPLES][OFF_MAX_COLUMNS], points[MESH_ORIGIN_SAMPLES][3];
    size_t count = 0, columns = off_columns(header);
    text.error = NULL;
    for (; count < MIN(header->vertex_count, MESH_ORIGIN_SAMPLES) && tokenizer_more(&text);
         count++) {
        if (reader->free_layout) {
            if (!read_numbers(&text, rows[count], columns)) break;
        } else {
            size_t found = tokenizer_try_numbers(&text, rows[count], OFF_MAX_COLUMNS);
            if (count == 0) columns = found;
            if (found < MAX(columns, off_position_columns(header))) break;
        }
        off_point(header, rows[count], points[count]);
    }
    builder_choose_origin(&records->mesh, points, count);
    if (reader->free_layout) return;
    reader->first_columns = columns;
    if (count) off_study_vertices(header, rows, count, columns);
}

static void begin_vertices(OffReader *reader, RecordStream *stream) {
    reader->header = reader->promised;
    reader->section = OFF_VERTICES;
    stream->whole.text.at = reader->body;
    builder_reset(&stream->whole.mesh);
    records_begin_section(stream);
    sample_vertices(reader, &stream->whole);
}

static bool open_off(MeshSource *source) {
    OffReader *reader = source->state;
    RecordStream *stream = &source->stream;
    Records *records = &stream->whole;
    if (!mesh_source_open_text(source, (Syntax){COMMENTS_HASH, "{}="})) return false;
    if (!off_read_header(&records->text, &reader->promised)) return false;
    if (reader->promised.binary) return true;
    reader->body = records->text.at;
    begin_vertices(reader, stream);
    return (builder_reserve(&records->mesh, COLUMN_POSITIONS, reader->header.vertex_count) &&
            builder_reserve(&records->mesh, COLUMN_FACE_STARTS, reader->header.face_count + 1)) ||
           records_fail_memory(records);
}

// Room for all corners, going by the faces so far, so that the largest array seldom moves.
static bool reserve_corners(const OffReader *reader, Records *records) {
    const Column *corners = &records->mesh.columns[COLUMN_CORNERS];
    if (records->count == 0) return true;
    double coming = (double)corners->count / (double)records->count *
                    (double)(reader->header.face_count - records->count);
    coming = MIN(coming, (double)(records->text.end - records->text.at) / 2);
    if ((double)corners->count + coming <= (double)corners->capacity) return true;
    size_t wanted = corners->count + (size_t)(coming * 1.05);
    return builder_reserve(&records->mesh, COLUMN_CORNERS, MIN(wanted, MESH_MAX_COUNT)) ||
           records_fail_memory(records);
}

// A damaged file must not pass for a free one by taking its missing numbers from what follows.
static bool confirm_free_layout(const OffReader *reader, Tokenizer *text) {
    bool began_in_lines = reader->first_columns == off_columns(&reader->header);
    bool goes_on = reader->header.face_count == 0 ? tokenizer_more(text)
                                                  : began_in_lines && tokenizer_more_on_line(text);
    return !goes_on || tokenizer_fail_expected(text, "the end of the vertices");
}

static bool read_section(OffReader *reader, RecordStream *stream) {
    Records *records = &stream->whole;
    bool faces = reader->section == OFF_FACES;
    uint32_t declared = faces ? reader->header.face_count : reader->header.vertex_count;
    RecordReader *read = reader->free_layout ? read_free_vertex : read_vertex_line;
    if (faces && !reserve_corners(reader, records)) return false;
    if (!records_read_round(stream, faces ? read_face : read, reader, declared)) return false;
    if (records->count < declared)
        return tokenizer_more(&records->text) ||
               fail_short(records, faces ? "faces" : "vertices", declared);
    if (faces) return true;
    reader->section = OFF_FACES;
    records_begin_section(stream);
    return !reader->free_layout || confirm_free_layout(reader, &records->text);
}

// False if both layouts have now failed; the error is then that of the one which read more faces.
static bool try_free_layout(OffReader *reader, RecordStream *stream) {
    Error *error = stream->whole.text.error;
    size_t faces = reader->section == OFF_FACES ? stream->whole.count : 0;
    if (stream->whole.out_of_memory) return false;
    if (reader->free_layout) {
        if (faces <= reader->line_faces) *error = reader->line_error;
        return false;
    }
    reader->line_error = *error;
    reader->line_faces = faces;
    reader->free_layout = true;
    begin_vertices(reader, stream);
    return true;
}

static bool step_off(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    (void)assets;
    OffReader *reader = source->state;
    RecordStream *stream = &source->stream;
    Records *records = &stream->whole;
    if (reader->promised.binary) {
        if (!off_read_binary(&reader->promised, records)) return false;
    } else {
        if (!read_section(reader, stream)) return try_free_layout(reader, stream);
        if (reader->section == OFF_VERTICES || records->count < reader->header.face_count)
            return true;
    }
    return records_finish(records, mesh);
}

const MeshReader off_reader = {sizeof(OffReader), open_off, step_off, NULL};
