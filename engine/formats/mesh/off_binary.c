// Reads OFF BINARY. The format says big-endian, with a count of colour values after each face, but
// nothing in a file tells whether its writer kept to either. So each way is tried on the faces.
#include "formats/mesh/off.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *at, *end;
    bool big_endian, color_counts;
    OffHeader header;
    const char *fault; // why this way of reading failed
} Words;

static size_t words_left(const Words *words) {
    return (size_t)(words->end - words->at) / 4;
}

static uint32_t take_word(Words *words) {
    uint32_t word;
    memcpy(&word, words->at, sizeof word);
    words->at += sizeof word;
    return words->big_endian ? __builtin_bswap32(word) : word;
}

static bool give_up(Words *words, const char *fault) {
    words->fault = fault;
    return false;
}

static bool take_numbers(Words *words, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = take_word(words);
        float number;
        memcpy(&number, &word, sizeof number);
        if (!isfinite(number)) return give_up(words, "holds a number that is not finite");
        numbers[i] = number;
    }
    return true;
}

static bool take_counts(Words *words) {
    OffHeader *header = &words->header;
    if (words_left(words) < 3U + header->names_dimension)
        return give_up(words, "ends before its counts");
    if (header->names_dimension) header->dimension = take_word(words);
    if (header->dimension < 1 || header->dimension > OFF_MAX_DIMENSION)
        return give_up(words, "has a dimension that is not from 1 to 64");
    header->vertex_count = take_word(words);
    header->face_count = take_word(words);
    take_word(words);
    if (header->vertex_count * off_columns(header) + 2ULL * header->face_count > words_left(words))
        return give_up(words, "is too short for its counts of vertices and faces");
    return true;
}

// With no `records`, it only checks.
static bool take_face(Words *words, Records *records) {
    uint32_t size = words_left(words) ? take_word(words) : 1, *corners = NULL;
    if ((uint64_t)size + words->color_counts > words_left(words))
        return give_up(words, "ends inside a face");
    if (size == 0) return give_up(words, "has a face with no corners");
    if (records && !(corners = builder_add_face(&records->mesh, size)))
        return records_fail_memory(records);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t vertex = take_word(words);
        if (vertex >= words->header.vertex_count)
            return give_up(words, "has a vertex index that is out of range");
        if (corners) corners[i] = vertex;
    }
    double color[4];
    uint32_t count = words->color_counts ? take_word(words) : 0;
    if (count > COUNT_OF(color)) return give_up(words, "has a colour of more than four values");
    if (count > words_left(words)) return give_up(words, "ends inside a face");
    return take_numbers(words, color, count) && (!records || off_color_face(records, color, count));
}

static bool take_faces(Words *words, Records *records) {
    for (uint32_t i = 0; i < words->header.face_count; i++)
        if (!take_face(words, records)) return false;
    return true;
}

static bool take_vertices(Words *words, Records *records) {
    const OffHeader *header = &words->header;
    double numbers[OFF_MAX_COLUMNS], points[MESH_ORIGIN_SAMPLES][3];
    size_t columns = off_columns(header), count = 0;
    for (Words sample = *words; count < MIN(header->vertex_count, MESH_ORIGIN_SAMPLES) &&
                                take_numbers(&sample, numbers, columns);)
        off_point(header, numbers, points[count++]);
    builder_choose_origin(&records->mesh, points, count);
    if (!builder_reserve(&records->mesh, COLUMN_POSITIONS, header->vertex_count) ||
        !builder_reserve(&records->mesh, COLUMN_FACE_STARTS, header->face_count + 1ULL))
        return records_fail_memory(records);
    for (uint32_t i = 0; i < header->vertex_count; i++)
        if (!take_numbers(words, numbers, columns) ||
            !off_add_vertex(header, records, numbers, columns, records->text.at))
            return false;
    return true;
}

// The way that gets farthest, and among those that get through, nearest to the end.
static Words best_way(const OffHeader *header, const char *start, const char *end) {
    Words best = {0}, best_trial = {.at = start, .fault = ""};
    for (int way = 0; way < 4; way++) {
        Words words = {start, end, way < 2, way % 2 == 0, *header, NULL};
        bool counted = take_counts(&words);
        Words trial = words;
        if (counted) {
            trial.at += 4 * off_columns(&trial.header) * trial.header.vertex_count;
            take_faces(&trial, NULL);
        }
        bool better = !trial.fault == !best_trial.fault ? trial.at > best_trial.at : !trial.fault;
        if (way > 0 && !better) continue;
        best = words;
        best_trial = trial;
        if (!trial.fault && words_left(&trial) == 0) break;
    }
    best.fault = best_trial.fault;
    return best;
}

bool off_read_binary(const OffHeader *header, Records *records) {
    const Tokenizer *text = &records->text;
    const char *line_end = memchr(text->at, '\n', (size_t)(text->end - text->at));
    Words words = best_way(header, line_end ? line_end + 1 : text->end, text->end);
    if (!words.fault && take_vertices(&words, records) && take_faces(&words, records)) return true;
    if (words.fault) error_set(text->error, "%s: the binary data %s", text->name, words.fault);
    return false;
}
