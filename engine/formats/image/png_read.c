// libspng decodes, but most of its time would go to zlib. So libdeflate unpacks the rows first, and
// libspng is given the same file with those rows in deflate's blocks of plain bytes.
#include "formats/image/png_read.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/pool.h"

#include <libdeflate.h>
#include <spng.h>
#include <string.h>

enum { SIGNATURE = 8, CHUNK_HEAD = 8, CHECKSUM = 4, ZLIB_HEAD = 2 };
enum { BLOCK_HEAD = 5, BLOCK_BYTES = 0xFFFF, DEPTH_AT = 24, TYPE_AT = 25, INTERLACE_AT = 28 };
enum { PIXELS_PER_JOB = 1 << 16 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

// These change no pixel here, and some programs write them carelessly.
static bool is_note(const uint8_t *type) {
    static const char notes[] = "tEXtzTXtiTXtiCCPsRGBgAMAcHRMpHYstIMEeXIfgrAb";
    for (const char *note = notes; *note; note += 4)
        if (memcmp(type, note, 4) == 0) return true;
    return false;
}

// libspng sees neither the file's own IDAT chunks nor those after them, so all are checked here.
static bool has_sound_chunks(Bytes file) {
    for (size_t at = SIGNATURE, size; at + CHUNK_HEAD + CHECKSUM <= file.size;
         at += CHUNK_HEAD + size + CHECKSUM) {
        const uint8_t *type = file.bytes + at + 4;
        size = big_u32(file.bytes + at);
        if (size > file.size - at - CHUNK_HEAD - CHECKSUM) return false;
        if (!is_note(type) && libdeflate_crc32(0, type, 4 + size) != big_u32(type + 4 + size))
            return false;
        if (memcmp(type, "IEND", 4) == 0) break;
    }
    return true;
}

// Joins the IDAT chunks in `packed`, and finds where the first is. 0 if none is there whole.
static size_t join_data(Bytes file, uint8_t *packed, size_t *first) {
    size_t joined = 0;
    for (size_t at = SIGNATURE, size; at + CHUNK_HEAD <= file.size;
         at += CHUNK_HEAD + size + CHECKSUM) {
        size = big_u32(file.bytes + at);
        if (size > file.size - at - CHUNK_HEAD) break;
        if (memcmp(file.bytes + at + 4, "IDAT", 4) != 0) continue;
        if (!*first) *first = at;
        memcpy(packed + joined, file.bytes + at + CHUNK_HEAD, size);
        joined += size;
    }
    return joined;
}

// With room for the filter bytes and the odd bits of interlaced passes.
static size_t most_row_bytes(Bytes file, const ImageHeader *header) {
    static const uint8_t channels[8] = {1, 0, 3, 1, 2, 0, 4, 0};
    size_t bits = (size_t)channels[file.bytes[TYPE_AT] & 7] * MIN(file.bytes[DEPTH_AT], 16);
    return (header->width * bits / 8 + 8) * (header->height + 8);
}

// Writes an IDAT chunk, whose checksums are never read. The rows may lie ahead of it in one buffer.
static uint8_t *put_plain_chunk(uint8_t *chunk, Bytes rows) {
    uint8_t *to = bytes_append(chunk + 4, "IDAT\x78\x01", 4 + ZLIB_HEAD);
    for (size_t at = 0, size; at < rows.size; at += size) {
        size = MIN(rows.size - at, BLOCK_BYTES);
        const uint8_t head[BLOCK_HEAD] = {at + size == rows.size, size, size >> 8, ~size,
                                          ~size >> 8};
        to = bytes_append(to, head, sizeof head);
        to = (uint8_t *)memmove(to, rows.bytes + at, size) + size;
    }
    to = (uint8_t *)memset(to, 0, 2UL * CHECKSUM) + CHECKSUM;
    uint32_t size = __builtin_bswap32(to - chunk - CHUNK_HEAD);
    memcpy(chunk, &size, sizeof size);
    return to + CHECKSUM;
}

// The file up to its pixels, and then those unpacked, in counted memory. NULL on failure.
static uint8_t *unpack(Bytes file, const ImageHeader *header, const char *name, size_t *size,
                       Error *error) {
    uint8_t *packed = memory_allocate(file.size, 1), *plain = NULL;
    size_t first = 0, joined = packed ? join_data(file, packed, &first) : 0;
    size_t room = most_row_bytes(file, header), unpacked = 0;
    size_t lead = first + CHUNK_HEAD + ZLIB_HEAD + BLOCK_HEAD * (room / BLOCK_BYTES + 1);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (packed && decompressor) plain = memory_allocate_aligned(lead + room + 2UL * CHECKSUM, 1);
    if (!plain) {
        error_set_out_of_memory(error);
    } else if (libdeflate_zlib_decompress(decompressor, packed, joined, plain + lead, room,
                                          &unpacked) == LIBDEFLATE_SUCCESS) {
        uint8_t *chunk = bytes_append(plain, file.bytes, first);
        *size = put_plain_chunk(chunk, (Bytes){plain + lead, unpacked}) - plain;
    } else {
        error_set(error, "%s: cannot decode the image: its pixels are damaged or cut short", name);
        memory_free(plain);
        plain = NULL;
    }
    libdeflate_free_decompressor(decompressor);
    memory_free(packed);
    return plain;
}

// Each row of the image ends with its RGB or RGBA bytes.
typedef struct {
    Image *image;
    int channels, rows_per_job;
} Rows;

static uint8_t *row_bytes(const Rows *rows, int y) {
    return (uint8_t *)image_row(rows->image, y + 1) - (size_t)rows->channels * rows->image->width;
}

static void make_colors(void *context, size_t job, int worker) {
    (void)worker;
    const Rows rows = *(const Rows *)context;
    int first = (int)job * rows.rows_per_job, width = rows.image->width;
    for (int y = first; y < MIN(first + rows.rows_per_job, rows.image->height); y++) {
        Color *row = image_row(rows.image, y);
        const uint8_t *bytes = row_bytes(&rows, y);
        if (rows.channels == 3) {
#pragma GCC unroll 4
            for (ptrdiff_t x = 0; x < width; x++)
                row[x] = big_u32(bytes + 3 * x - 1) | COLOR_BLACK;
            continue;
        }
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < width; x++) {
            uint32_t stored = big_u32(bytes + 4 * x);
            row[x] = stored >> 8 | stored << 24;
        }
    }
}

static int reduce_rows(spng_ctx *decoder, int channels, Reducer *reducer) {
    int fault = 0;
    while (!fault) {
        Image row = {.width = reducer->width, .height = 1, .pixels = reducer_row(reducer)};
        Rows rows = {&row, channels, 1};
        fault = spng_decode_row(decoder, row_bytes(&rows, 0), (size_t)channels * row.width);
        make_colors(&rows, 0, 0);
        reducer_take_row(reducer);
    }
    return fault == SPNG_EOI ? 0 : fault;
}

// Fills the image or else the reducer. Returns libspng's error, or 0.
static int read_pixels(spng_ctx *decoder, Bytes file, Image *image, Reducer *reducer) {
    struct spng_trns key;
    spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE);
    int fault = spng_set_png_buffer(decoder, file.bytes, file.size);
    if (fault) return fault;
    int keyless = spng_get_trns(decoder, &key);
    if (keyless && keyless != SPNG_ECHUNKAVAIL) return keyless;
    bool has_alpha = !keyless || file.bytes[TYPE_AT] != SPNG_COLOR_TYPE_TRUECOLOR;
    fault = spng_decode_image(decoder, NULL, 0, has_alpha ? SPNG_FMT_RGBA8 : SPNG_FMT_RGB8,
                              SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    if (!image) return fault ? fault : reduce_rows(decoder, has_alpha ? 4 : 3, reducer);
    Rows rows = {image, has_alpha ? 4 : 3, (int)divide_up(PIXELS_PER_JOB, image->width)};
    for (struct spng_row_info next; !fault && !(fault = spng_get_row_info(decoder, &next));)
        fault = spng_decode_row(decoder, row_bytes(&rows, (int)next.row_num),
                                (size_t)rows.channels * image->width);
    if (fault != SPNG_EOI) return fault;
    pool_run(divide_up(image->height, rows.rows_per_job), make_colors, &rows);
    return 0;
}

static bool decode(Bytes file, const ImageHeader *header, Image *image, Reducer *reducer,
                   const char *name, Error *error) {
    enum { MOST_NOTE_BYTES = 64 << 20 }; // texts and profiles, unpacked
    size_t size;
    if (!has_sound_chunks(file))
        return fail(error, "%s: cannot decode the image: it is damaged or cut short", name);
    uint8_t *plain = unpack(file, header, name, &size, error);
    if (!plain) return false;
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int fault = SPNG_EMEM;
    if (decoder) {
        spng_set_chunk_limits(decoder, MOST_NOTE_BYTES, MOST_NOTE_BYTES);
        fault = read_pixels(decoder, (Bytes){plain, size}, image, reducer);
    }
    spng_ctx_free(decoder);
    memory_free(plain);
    return !fault || fail(error, "%s: cannot decode the image: %s", name, spng_strerror(fault));
}

Image *png_decode(const uint8_t *bytes, size_t size, const ImageHeader *header, const char *name,
                  Error *error) {
    Image *image = image_create_uninitialised((int)header->width, (int)header->height, error);
    if (!image || decode((Bytes){bytes, size}, header, image, NULL, name, error)) return image;
    shared_release(image);
    return NULL;
}

bool png_reduce(const uint8_t *bytes, size_t size, const ImageHeader *header, const char *name,
                Reducer *reducer, Error *error) {
    if (bytes[INTERLACE_AT])
        return fail(error, "%s: a PNG this large must be saved without interlacing", name);
    return decode((Bytes){bytes, size}, header, NULL, reducer, name, error);
}
