// libspng decodes, but most of its time would go to zlib. So libdeflate unpacks the rows first, and
// libspng is given the same file with those rows in deflate's blocks of plain bytes.
#include "formats/png_read.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <spng.h>
#include <string.h>

enum { SIGNATURE = 8, CHUNK_HEAD = 8, CHECKSUM = 4, ZLIB_HEAD = 2 };
enum { BLOCK_HEAD = 5, BLOCK_BYTES = 0xFFFF, DEPTH_AT = 24, TYPE_AT = 25 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

static uint32_t chunk_size(const uint8_t *chunk) {
    uint32_t size;
    memcpy(&size, chunk, sizeof size);
    return __builtin_bswap32(size);
}

// Joins the IDAT chunks in `packed`, and finds where the first is. 0 if none is there whole.
static size_t join_data(Bytes file, uint8_t *packed, size_t *first) {
    size_t joined = 0;
    for (size_t at = SIGNATURE, size; at + CHUNK_HEAD <= file.size;
         at += CHUNK_HEAD + size + CHECKSUM) {
        size = chunk_size(file.bytes + at);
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
    uint8_t *to = mempcpy(chunk + 4, "IDAT\x78\x01", 4 + ZLIB_HEAD);
    for (size_t at = 0, size; at < rows.size; at += size) {
        size = MIN(rows.size - at, BLOCK_BYTES);
        const uint8_t head[BLOCK_HEAD] = {at + size == rows.size, size, size >> 8, ~size,
                                          ~size >> 8};
        to = mempcpy(to, head, sizeof head);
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
    if (packed && decompressor) plain = memory_allocate(lead + room + 2UL * CHECKSUM, 1);
    if (!plain) {
        error_set_out_of_memory(error);
    } else if (libdeflate_zlib_decompress(decompressor, packed, joined, plain + lead, room,
                                          &unpacked) == LIBDEFLATE_SUCCESS) {
        uint8_t *chunk = mempcpy(plain, file.bytes, first);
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

// From RGB or RGBA bytes at the image's start, in place, and so from the end.
static void make_colors(Image *image, bool has_alpha) {
    const uint8_t *bytes = (const uint8_t *)image->pixels;
    size_t channels = has_alpha ? 4 : 3;
    for (size_t i = (size_t)image->width * image->height; i-- > 0;) {
        uint32_t stored;
        memcpy(&stored, bytes + i * channels, sizeof stored);
        stored = __builtin_bswap32(stored);
        image->pixels[i] = stored >> 8 | (has_alpha ? stored << 24 : COLOR_BLACK);
    }
}

// Returns libspng's error, or 0.
static int read_pixels(spng_ctx *decoder, Bytes file, Image *image) {
    struct spng_trns key;
    spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE);
    int fault = spng_set_png_buffer(decoder, file.bytes, file.size);
    if (fault) return fault;
    int keyless = spng_get_trns(decoder, &key);
    if (keyless && keyless != SPNG_ECHUNKAVAIL) return keyless;
    bool has_alpha = !keyless || file.bytes[TYPE_AT] != SPNG_COLOR_TYPE_TRUECOLOR;
    fault = spng_decode_image(decoder, image->pixels, sizeof(Color) * image->width * image->height,
                              has_alpha ? SPNG_FMT_RGBA8 : SPNG_FMT_RGB8, SPNG_DECODE_TRNS);
    if (fault) return fault;
    if (has_alpha)
        make_colors(image, true);
    else
        make_colors(image, false);
    return 0;
}

Image *png_decode(const uint8_t *bytes, size_t size, const ImageHeader *header, const char *name,
                  Error *error) {
    enum { MOST_NOTE_BYTES = 64 << 20 }; // texts and profiles, unpacked
    uint8_t *plain = unpack((Bytes){bytes, size}, header, name, &size, error);
    if (!plain) return NULL;
    Image *image = image_create_uninitialised((int)header->width, (int)header->height, error);
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int fault = SPNG_EMEM;
    if (image && decoder) {
        spng_set_chunk_limits(decoder, MOST_NOTE_BYTES, MOST_NOTE_BYTES);
        fault = read_pixels(decoder, (Bytes){plain, size}, image);
    }
    spng_ctx_free(decoder);
    memory_free(plain);
    if (!fault) return image;
    if (image) error_set(error, "%s: cannot decode the image: %s", name, spng_strerror(fault));
    shared_release(image);
    return NULL;
}
