// Reads a text's records (vertices, faces) into a mesh, a round at a time, on all threads.
//
// Workers read chunks ahead, each from a line's start, with the same function as the main thread.
// What a worker read counts only if it began just where the reading in order arrives. Whatever it
// could not read is read again in order, so results and errors never depend on the threads.
#pragma once

#include "formats/text/tokenizer.h"
#include "scene/mesh/mesh_builder.h"

typedef struct {
    Tokenizer text;
    MeshBuilder mesh;
    size_t count; // of records read
    bool out_of_memory;
    bool ahead; // a worker's: `mesh` lacks what comes before, and `text` fails in silence
} Records;

// Reads the record at the cursor. Ahead, it may not change `context`, and may give up by failing.
typedef bool RecordReader(void *context, Records *records);

typedef struct {
    Records whole;
    const char *section; // where the records that `whole.count` counts began
    Token last_word;     // where records span lines: what is on the last line of each
    struct Chunk *chunks;
    size_t chunk_count;
} RecordStream;

// Starts counting records afresh, from the cursor.
void records_begin_section(RecordStream *stream);
// Reads a few megabytes, stopping early at the text's end or when the count reaches `limit`.
bool records_read_round(RecordStream *stream, RecordReader *read, void *context, size_t limit);
void records_free(RecordStream *stream);

// Hands what was read over to a new mesh.
bool records_finish(Records *records, Mesh **mesh);
// False, like `fail`.
bool records_fail_memory(Records *records);

// Whether a colour is of 0..255. Rounding can leave one of 0..1 a little above 1.
static inline bool colors_exceed_one(const double rgb[3]) {
    return rgb[0] > 1.5 || rgb[1] > 1.5 || rgb[2] > 1.5;
}

// Adds a vertex, which `place` names in an error.
static inline bool records_add_position(Records *records, const double point[3],
                                        const char *place) {
    float *position = builder_add(&records->mesh, COLUMN_POSITIONS, 1, sizeof(float[3]));
    if (!position) return records_fail_memory(records);
    return mesh_localize(records->mesh.origin, point, position) ||
           tokenizer_fail_at(&records->text, place, "a coordinate is beyond the limit of 1e38");
}
