// Each reader finds the size that the decoder will allocate, and refuses a layout on which the two
// could disagree.
#include "formats/image/image_header.h"

#include "base/bytes.h"
#include "formats/image/image_file.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { TGA_HEADER = 18, TGA_MAPPED = 1, TGA_GREY = 3, TGA_PACKED = 8 };

static bool set_size(ImageHeader *header, int64_t width, int64_t height) {
    header->width = width;
    header->height = height;
    return true;
}

static bool read_png(const uint8_t *bytes, size_t size, ImageHeader *header) {
    return size >= 33 && memcmp(bytes + 12, "IHDR", 4) == 0 &&
           set_size(header, big_u32(bytes + 16), big_u32(bytes + 20));
}

static bool read_bmp(const uint8_t *bytes, size_t size, ImageHeader *header) {
    enum { OLD_HEADER = 12, NEW_HEADER = 40 };
    if (size < 26) return false;
    uint32_t length = little_u32(bytes + 14);
    if (length == OLD_HEADER)
        return set_size(header, little_u16(bytes + 18), little_u16(bytes + 20));
    // A negative height means that rows run from the top.
    return length >= NEW_HEADER && set_size(header, (int32_t)little_u32(bytes + 18),
                                            llabs((int32_t)little_u32(bytes + 22)));
}

typedef struct {
    uint32_t clear, next, length; // `next` is the code that the table gains next
    bool first, begun;            // no pixel has come since the table was cleared; any has at all
} GifTable;

static bool take_gif_code(GifTable *table, uint32_t code) {
    enum { MOST_CODES = 4096 };
    if (code == table->clear) {
        if (table->first && table->begun) return false;
        *table = (GifTable){code, code + 2, __builtin_ctz(code) + 1, true, table->begun};
        return true;
    }
    if (code > (table->first ? table->clear : table->next)) return false;
    if (!table->first && table->next < MOST_CODES) table->next++;
    if (table->next == 1U << table->length && table->next < MOST_CODES) table->length++;
    table->first = false;
    table->begun = true;
    return true;
}

// SDL2_image 2.6 overruns a buffer on a code that is not yet in the table. It misreads a code that
// spans three blocks, and takes a second clear code in a row for a pixel, except at the start.
// `bytes` begins at the frame's code size.
static bool check_gif_codes(const uint8_t *bytes, size_t size) {
    if (bytes[0] < 2 || bytes[0] > 8) return false;
    GifTable table = {.clear = 1U << bytes[0]};
    take_gif_code(&table, table.clear);
    uint32_t bits = 0, count = 0;
    size_t at = 1;
    while (at < size && bytes[at]) {
        size_t end = at + 1 + bytes[at];
        if (end >= size || (bytes[at] == 1 && bytes[end])) return false;
        for (at++; at < end; at++) {
            bits |= (uint32_t)bytes[at] << count;
            for (count += 8; count >= table.length;) {
                uint32_t code = bits & ((1U << table.length) - 1);
                bits >>= table.length;
                count -= table.length;
                if (code == table.clear + 1 && !table.first) return true;
                if (!take_gif_code(&table, code)) return false;
            }
        }
    }
    return true;
}

static size_t gif_palette_size(uint8_t flags) {
    enum { HAS_PALETTE = 0x80 };
    return flags & HAS_PALETTE ? 6U << (flags & 7) : 0;
}

// The size is that of the first frame, which need not be that of the logical screen. The decoder
// would pass over a frame with a bad code size, on to one that was never checked.
static bool read_gif(const uint8_t *bytes, size_t size, ImageHeader *header) {
    enum { EXTENSION = '!', FRAME = ',', GRAPHIC_CONTROL = 0xF9 };
    if (size < 13) return false;
    size_t at = 13 + gif_palette_size(bytes[10]);
    while (at + 2 < size && bytes[at] == EXTENSION) {
        if (bytes[at + 1] == GRAPHIC_CONTROL && bytes[at + 2] != 4) return false;
        for (at += 2; at < size && bytes[at];)
            at += 1 + bytes[at];
        at++;
    }
    if (at + 10 > size || bytes[at] != FRAME) return false;
    header->gif_flags_at = at + 9;
    size_t data = at + 10 + gif_palette_size(bytes[at + 9]);
    return data < size && check_gif_codes(bytes + data, size - data) &&
           set_size(header, little_u16(bytes + at + 5), little_u16(bytes + at + 7));
}

// It reads on to the end mark, since the decoder would silently fill in a file that is cut short.
static bool read_jpeg(const uint8_t *bytes, size_t size, ImageHeader *header) {
    enum { MARK = 0xFF, FIRST_FRAME = 0xC0, HUFFMAN = 0xC4, ARITHMETIC = 0xCC, LAST_FRAME = 0xCF };
    enum { END = 0xD9, SCAN = 0xDA, FRAME_BYTES = 10 };
    bool sized = false;
    for (size_t at = 2; at + 2 <= size;) {
        int kind = bytes[at + 1];
        bool has_no_length = kind < FIRST_FRAME || (kind > LAST_FRAME && kind <= END);
        if (bytes[at] == MARK && kind == END) return header->jpeg_scans > 0;
        if (bytes[at] != MARK || kind == MARK || (has_no_length && header->jpeg_scans)) {
            at++;
            continue;
        }
        bool is_frame = kind <= LAST_FRAME && kind != HUFFMAN && kind != ARITHMETIC;
        if (has_no_length || size - at < (is_frame ? FRAME_BYTES : 4)) return false;
        if ((is_frame && sized) || (kind == SCAN && !sized)) return false;
        if (is_frame) {
            sized = set_size(header, big_u16(bytes + at + 7), big_u16(bytes + at + 5));
            header->jpeg_channels = bytes[at + 9];
        }
        header->jpeg_scans += kind == SCAN;
        at += 2 + big_u16(bytes + at + 2);
    }
    return false;
}

// TGA has no signature, so it is known by a header that makes sense.
static bool is_tga(const uint8_t *bytes, size_t size) {
    if (size < TGA_HEADER || bytes[1] > 1) return false;
    int kind = bytes[2] & ~TGA_PACKED, bits = bytes[16];
    return kind >= TGA_MAPPED && kind <= TGA_GREY &&
           (bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32));
}

// It walks the pixels, since the decoder would silently fill in a file that is cut short. The
// decoder also takes every palette to start at index 0.
static bool read_tga(const uint8_t *bytes, size_t size, ImageHeader *header) {
    enum { RUN = 0x80, ALPHA_BITS = 15 };
    if ((bytes[2] & ~TGA_PACKED) == TGA_MAPPED && little_u16(bytes + 3)) return false;
    set_size(header, little_u16(bytes + 12), little_u16(bytes + 14));
    header->doubts_alpha = !(bytes[17] & ALPHA_BITS);
    size_t palette = bytes[1] ? little_u16(bytes + 5) * divide_up(bytes[7], 8) : 0;
    uint64_t at = TGA_HEADER + bytes[0] + palette, pixel = divide_up(bytes[16], 8);
    int64_t left = header->width * header->height;
    if (!(bytes[2] & TGA_PACKED)) return at + left * pixel <= size;
    while (left > 0 && at < size) {
        int count = (bytes[at] & ~RUN) + 1;
        at += 1 + pixel * (bytes[at] & RUN ? 1 : MIN(count, left));
        left -= count;
    }
    return left <= 0 && at <= size;
}

// The decoder passes over the whole picture for each scan, and gives CMYK as if it were BGRA.
static bool check_jpeg(const ImageHeader *header, const char *name, Error *error) {
    enum { MOST_SCANS = 100, CMYK = 4 };
    if (header->jpeg_scans > MOST_SCANS)
        return fail(error, "%s: a JPEG file may have %d scans at most", name, MOST_SCANS);
    return header->jpeg_channels != CMYK ||
           fail(error, "%s: a CMYK JPEG file cannot be read: save it as RGB", name);
}

static bool check_size(const ImageHeader *header, size_t size, const char *name, bool is_texture,
                       Error *error) {
    // Deflate packs at most 1,032 bytes into one, and a byte holds at most 8 pixels.
    enum { PNG_PIXELS_PER_BYTE = 1032 * 8 };
    int64_t width = header->width, height = header->height;
    int side = is_texture ? TEXTURE_FILE_MAX_SIDE : IMAGE_MAX_SIDE;
    int pixels = is_texture ? TEXTURE_FILE_MAX_PIXELS : IMAGE_FILE_MAX_PIXELS;
    if (width < 1 || height < 1 || width > side || height > side || width * height > pixels)
        return fail(error,
                    "%s: an image of %" PRId64 "x%" PRId64 " pixels is not allowed: each side must "
                    "be 1 to %d, with at most %d pixels in all",
                    name, width, height, side, pixels);
    if (size > INT_MAX) return fail(error, "%s: an image file must be under 2 GiB", name);
    if (header->format == IMAGE_PNG && width * height > (int64_t)size * PNG_PIXELS_PER_BYTE)
        return fail(error, "%s: the file is too short for its %" PRId64 "x%" PRId64 " pixels", name,
                    width, height);
    return true;
}

bool image_header_read(const uint8_t *bytes, size_t size, const char *name, bool is_texture,
                       ImageHeader *header, Error *error) {
    static const struct {
        const char *name, *signature;
        bool (*read)(const uint8_t *bytes, size_t size, ImageHeader *header);
    } formats[] = {
        [IMAGE_PNG] = {"PNG", "\x89PNG", read_png}, [IMAGE_BMP] = {"BMP", "BM", read_bmp},
        [IMAGE_GIF] = {"GIF", "GIF8", read_gif},    [IMAGE_JPEG] = {"JPEG", "\xFF\xD8", read_jpeg},
        [IMAGE_TGA] = {"TGA", "", read_tga},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (size < length || memcmp(bytes, formats[i].signature, length) != 0) continue;
        if (i == IMAGE_TGA && !is_tga(bytes, size)) continue;
        *header = (ImageHeader){.format = (ImageFormat)i};
        if (formats[i].read(bytes, size, header))
            return check_size(header, size, name, is_texture, error) &&
                   check_jpeg(header, name, error);
        return fail(error, "%s: the %s file is damaged or cut short", name, formats[i].name);
    }
    return fail(error, "%s: %s", name,
                size ? "not a PNG, BMP, GIF, JPEG or TGA image" : "the file is empty");
}
