// PNG writing. Workers filter the rows and libdeflate packs them in one call, which is several
// times faster than the zlib streams that PNG libraries use. Batches are packed faster still, and
// less well.
#include "formats/image/image_file.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/pool.h"
#include "formats/image/zero_runs.h"
#include "render/core/target.h"

#include <libdeflate.h>
#include <math.h>
#include <string.h>

enum { LEVEL = 1, ROWS_PER_JOB = 32, FILTER_UP = 2, TYPE_GREY = 0, TYPE_RGB = 2, TYPE_RGBA = 6 };
enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12, HEADER_SIZE = 13 };

typedef struct {
    const Image *image;
    const PngFile *file;
    int channels, bits;
    size_t pitch;
    uint8_t *bytes;
} Rows;

static uint8_t *put_word(uint8_t *to, uint32_t word) {
    return bytes_append(to, &(uint32_t){__builtin_bswap32(word)}, sizeof word);
}

// Byte by byte, with no borrow between them.
static uint32_t subtract_bytes(uint32_t a, uint32_t b) {
    const uint32_t high = 0x80808080;
    return ((a | high) - (b & ~high)) ^ ((a ^ ~b) & high);
}

// Four pixels at a time. Each is stored with a byte too many, so the last is left to the caller.
// Returns how many were done.
static int filter_opaque(const Pixel *row, int width, uint8_t *to) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    int x = 0;
    for (; x + 4 < width; x += 4, to += 12) {
        Bytes own, above;
        uint64_t pairs[2];
        memcpy(&own, row + x, sizeof own);
        memcpy(&above, row + x - width, sizeof above);
        own -= above;
        memcpy(pairs, &own, sizeof pairs);
        if (!(pairs[0] | pairs[1])) continue;
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            memcpy(to + 3 * i, &(uint32_t){__builtin_bswap32(pairs[i / 2] >> i % 2 * 32) >> 8}, 4);
    }
    return x;
}

static void filter_row(const Rows *rows, int y) {
    const Pixel *row = image_row(rows->image, y);
    int width = rows->image->width, channels = rows->channels;
    uint8_t *to = memset(rows->bytes + y * rows->pitch, 0, rows->pitch);
    *to++ = FILTER_UP;
    int done = y && channels == 3 ? filter_opaque(row, width, to) : 0;
    to += (size_t)done * channels;
    for (int x = done; x < width; x++, to += channels) {
        Pixel above = y ? row[x - width] : 0;
        if (row[x] == above) continue;
        uint32_t change = subtract_bytes(color_unpremultiply(row[x]), color_unpremultiply(above));
        to[0] = (uint8_t)(change >> 16);
        to[1] = (uint8_t)(change >> 8);
        to[2] = (uint8_t)change;
        if (channels == 4) to[3] = (uint8_t)(change >> 24);
    }
}

static uint16_t grey_of(const PngFile *file, float depth) {
    float distance = distance_of_depth(depth);
    if (distance == INFINITY) return 0;
    if (file->content == PNG_MASK) return UINT16_MAX;
    return (uint16_t)CLAMP(distance / file->depth_unit + 0.5, 1, UINT16_MAX);
}

static void filter_depth_row(const Rows *rows, int y) {
    int width = rows->image->width, size = rows->bits / 8;
    const float *row = rows->image->depth + (size_t)y * width;
    uint8_t *to = memset(rows->bytes + y * rows->pitch, 0, rows->pitch);
    *to++ = FILTER_UP;
    for (int x = 0; x < width; x++, to += size) {
        if (y && row[x] == row[x - width]) continue;
        uint32_t change = subtract_bytes(grey_of(rows->file, row[x]),
                                         y ? grey_of(rows->file, row[x - width]) : 0);
        to[0] = (uint8_t)(change >> 8);
        to[size - 1] = (uint8_t)change;
    }
}

static void filter_rows(void *context, size_t job, int worker) {
    (void)worker;
    const Rows *rows = context;
    int first = (int)job * ROWS_PER_JOB;
    for (int y = first; y < MIN(first + ROWS_PER_JOB, rows->image->height); y++)
        (rows->file->content == PNG_COLOR ? filter_row : filter_depth_row)(rows, y);
}

// Frames the `size` bytes that stand CHUNK_HEAD past `chunk`, and returns the chunk's end.
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size) {
    memcpy(put_word(chunk, (uint32_t)size), type, 4);
    return put_word(chunk + CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
}

static uint8_t *put_header(uint8_t *chunk, const Rows *rows) {
    static const uint8_t types[] = {[1] = TYPE_GREY, [3] = TYPE_RGB, [4] = TYPE_RGBA};
    const uint8_t format[] = {rows->bits, types[rows->channels], 0, 0, 0};
    uint8_t *next = put_word(put_word(chunk + CHUNK_HEAD, rows->image->width), rows->image->height);
    memcpy(next, format, sizeof format);
    return close_chunk(chunk, "IHDR", HEADER_SIZE);
}

// With no compressor, by runs of zeros.
static void *pack(const Rows *rows, struct libdeflate_compressor *compressor, size_t *size) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    size_t raw = rows->pitch * rows->image->height;
    size_t room =
        compressor ? libdeflate_zlib_compress_bound(compressor, raw) : zero_runs_bound(raw);
    uint8_t *file = memory_allocate(1, sizeof signature + HEADER_SIZE + room + 3UL * CHUNK_FRAME);
    if (!file) return NULL;
    memcpy(file, signature, sizeof signature);
    uint8_t *data = put_header(file + sizeof signature, rows);
    size_t packed =
        compressor ? libdeflate_zlib_compress(compressor, rows->bytes, raw, data + CHUNK_HEAD, room)
                   : zero_runs_pack(rows->bytes, raw, data + CHUNK_HEAD);
    *size = close_chunk(close_chunk(data, "IDAT", packed), "IEND", 0) - file;
    return file;
}

static void encode(PngFile *file, struct libdeflate_compressor *compressor, bool on_workers) {
    const Image *image = file->image;
    Rows rows = {image, file, .channels = 1, .bits = file->content == PNG_DEPTH ? 16 : 8};
    if (file->content == PNG_COLOR) rows.channels = image_is_opaque(image) ? 3 : 4;
    rows.pitch = 1 + (size_t)image->width * rows.channels * rows.bits / 8;
    rows.bytes = memory_allocate_aligned(image->height, rows.pitch);
    file->bytes = NULL;
    if (rows.bytes) {
        size_t jobs = divide_up(image->height, ROWS_PER_JOB);
        if (on_workers) pool_run(jobs, filter_rows, &rows);
        for (size_t job = 0; !on_workers && job < jobs; job++)
            filter_rows(&rows, job, 0);
        file->bytes = pack(&rows, compressor, &file->size);
    }
    memory_free(rows.bytes);
}

static void encode_one(void *files, size_t index, int worker) {
    (void)worker;
    encode((PngFile *)files + index, NULL, false);
}

void image_encode_pngs(PngFile *files, size_t count) {
    if (count == 1)
        encode(files, NULL, true);
    else
        pool_run(count, encode_one, files);
}

void *image_encode_png(const Image *image, size_t *size, Error *error) {
    PngFile file = {.image = image};
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (compressor) encode(&file, compressor, true);
    libdeflate_free_compressor(compressor);
    if (!file.bytes) error_set_out_of_memory(error);
    *size = file.size;
    return file.bytes;
}
