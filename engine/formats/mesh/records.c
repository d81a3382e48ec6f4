#include "formats/mesh/records.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/pool.h"
#include "formats/image/image_file.h"

#include <string.h>

enum { CHUNK_BYTES = 64 << 10, ROUND_CHUNKS = 64, CHUNKS_A_WORKER = 8 };

typedef struct Chunk {
    Records records;
    const char *first, *end; // it holds the records that start in here
    bool claimed;
    size_t offsets[COLUMN_COUNT];
} Chunk;

typedef struct {
    RecordStream *stream;
    RecordReader *read;
    void *context;
} Round;

bool records_fail_memory(Records *records) {
    records->out_of_memory = true;
    if (records->text.error) error_set_out_of_memory(records->text.error);
    return false;
}

void records_begin_section(RecordStream *stream) {
    stream->section = stream->whole.text.at;
    stream->whole.count = 0;
}

// tokenizer_more, with the usual case inline.
static inline bool find_record(Tokenizer *text) {
    const char *at = text->at;
    if (text->end - at > 2) {
        if (*at == '\r') at++;
        if (*at == '\n' && (signed char)at[1] > '#') {
            text->at = at + 1;
            return true;
        }
    }
    return tokenizer_more(text);
}

static bool read_in_order(const Round *round, const char *end, size_t limit) {
    Records *records = &round->stream->whole;
    for (; records->count < limit && find_record(&records->text) && records->text.at < end;
         records->count++)
        if (!round->read(round->context, records)) return false;
    return true;
}

static void read_ahead(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    Chunk *chunk = &round->stream->chunks[index];
    // On the stack, so that workers share no cache line.
    Records records = {round->stream->whole.text, chunk->records.mesh, .ahead = true};
    builder_reset(&records.mesh);
    memcpy(records.mesh.origin, round->stream->whole.mesh.origin, sizeof records.mesh.origin);
    records.text.error = NULL;
    records.text.at = chunk->first;
    // No worker reads far past its chunk, whatever a record claims.
    if (records.text.end - chunk->end > CHUNK_BYTES) records.text.end = chunk->end + CHUNK_BYTES;
    tokenizer_more(&records.text);
    chunk->first = records.text.at;
    bool good = true;
    for (; good && find_record(&records.text) && records.text.at < chunk->end; records.count++)
        good = round->read(round->context, &records);
    if (!good || records.text.at == records.text.end) chunk->first = NULL;
    chunk->records = records;
}

static void copy_chunk(void *context, size_t index, int worker) {
    (void)worker;
    RecordStream *stream = context;
    const Chunk *chunk = &stream->chunks[index];
    if (chunk->claimed) builder_copy(&stream->whole.mesh, &chunk->records.mesh, chunk->offsets);
}

// Chunks end at a line's end; a very long line ends the round early. Returns how many there are.
static size_t cut_chunks(RecordStream *stream, size_t most) {
    const char *at = stream->whole.text.at, *end = stream->whole.text.end;
    size_t count = 0;
    for (; count < most && end - at > 2 * (ptrdiff_t)CHUNK_BYTES; count++) {
        const char *cut = at + CHUNK_BYTES, *limit = cut + CHUNK_BYTES;
        if (stream->last_word.length)
            cut = bytes_find(cut, CHUNK_BYTES, stream->last_word.text, stream->last_word.length);
        cut = cut ? memchr(cut, '\n', (size_t)(limit - cut)) : NULL;
        if (!cut) break;
        Chunk *chunk = &stream->chunks[count];
        chunk->first = at;
        chunk->end = at = cut;
        chunk->claimed = false;
    }
    return count;
}

// Few enough that their memory is small beside the file's, and that few lie past the limit.
static size_t chunks_wanted(const RecordStream *stream, size_t limit) {
    const Records *whole = &stream->whole;
    if (pool_size() == 1 || whole->count == 0) return 0;
    double record_size = (double)(whole->text.at - stream->section) / (double)whole->count;
    double bytes = MIN(record_size * (double)(limit - whole->count),
                       (double)(whole->text.end - whole->text.start) / 4);
    return MIN((size_t)(bytes / CHUNK_BYTES), stream->chunk_count);
}

static bool merge_chunks(const Round *round, size_t count, size_t limit) {
    Records *whole = &round->stream->whole;
    for (size_t i = 0; i < count && whole->count < limit; i++) {
        Chunk *chunk = &round->stream->chunks[i];
        tokenizer_more(&whole->text);
        if (whole->text.at == chunk->first && chunk->records.count < limit - whole->count) {
            if (!builder_claim(&whole->mesh, &chunk->records.mesh, chunk->offsets))
                return records_fail_memory(whole);
            chunk->claimed = true;
            whole->count += chunk->records.count;
            whole->text.at = chunk->records.text.at;
        }
        if (!read_in_order(round, chunk->end, limit)) return false;
    }
    pool_run(count, copy_chunk, round->stream);
    return true;
}

bool records_read_round(RecordStream *stream, RecordReader *read, void *context, size_t limit) {
    Round round = {stream, read, context};
    const Tokenizer *text = &stream->whole.text;
    if (!stream->chunks && text->end - text->at > 4 * (ptrdiff_t)CHUNK_BYTES) {
        size_t most = MAX(ROUND_CHUNKS, CHUNKS_A_WORKER * (size_t)pool_size());
        stream->chunks = memory_allocate_zeroed(most, sizeof *stream->chunks);
        if (!stream->chunks) return records_fail_memory(&stream->whole);
        stream->chunk_count = most;
    }
    size_t count = stream->chunks ? cut_chunks(stream, chunks_wanted(stream, limit)) : 0;
    if (count == 0)
        return read_in_order(&round, text->at + MIN(text->end - text->at, CHUNK_BYTES), limit);
    pool_run(count, read_ahead, &round);
    return merge_chunks(&round, count, limit);
}

// Some programs leave alpha at 0 throughout, or write 1 beside colours of 0..255, and do not mean
// an invisible model.
bool records_finish(Records *records, Mesh **mesh) {
    *mesh = builder_finish(&records->mesh);
    if (!*mesh) return records_fail_memory(records);
    reveal_colors((*mesh)->vertex_colors, (*mesh)->vertex_count, 1);
    reveal_colors((*mesh)->face_colors, (*mesh)->face_count, 1);
    return true;
}

void records_free(RecordStream *stream) {
    for (size_t i = 0; i < stream->chunk_count; i++)
        builder_free(&stream->chunks[i].records.mesh);
    memory_free(stream->chunks);
    builder_free(&stream->whole.mesh);
}
