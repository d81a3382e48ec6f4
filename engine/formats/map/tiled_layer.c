#include "formats/map/tiled_layer.h"

#include "base/memory.h"
#include "formats/text/base64.h"

#include <ctype.h>
#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

static bool read_csv(Token text, uint32_t *tiles, size_t count, Error *error) {
    size_t found = 0;
    for (const char *at = text.text, *end = at + text.length; at < end;) {
        if (*at == ',' || isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        const char *start = at;
        uint64_t tile = 0;
        while (at < end && isdigit((unsigned char)*at) && tile <= UINT32_MAX)
            tile = tile * 10 + (uint64_t)(*at++ - '0');
        if (at == start || tile > UINT32_MAX)
            return fail(error, "its CSV has something other than a tile's number after %zu tiles",
                        found);
        if (found < count) tiles[found] = (uint32_t)tile;
        found++;
    }
    return found == count || fail(error, "it has %zu tiles for %zu cells", found, count);
}

static bool decompress(const uint8_t *bytes, size_t size, TiledPacking packing, void *tiles,
                       size_t wanted, Error *error) {
    bool whole;
    if (packing == TILED_BASE64) {
        whole = size == wanted;
        if (whole) memcpy(tiles, bytes, size);
    } else if (packing == TILED_ZSTD) {
        whole = ZSTD_decompress(tiles, wanted, bytes, size) == wanted;
    } else {
        struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
        if (!decompressor) return fail_memory(error);
        whole = (packing == TILED_GZIP ? libdeflate_gzip_decompress : libdeflate_zlib_decompress)(
                    decompressor, bytes, size, tiles, wanted, NULL) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(decompressor);
    }
    return whole || fail(error, "its data is damaged, or is not that of %zu cells", wanted / 4);
}

bool tiled_unpack(Token text, TiledPacking packing, uint32_t *tiles, size_t count, Error *error) {
    if (packing == TILED_CSV) return read_csv(text, tiles, count, error);
    uint8_t *bytes = memory_allocate(base64_room(text.length), 1);
    if (!bytes) return fail_memory(error);
    size_t size;
    // Tiles are little-endian, as every supported processor is.
    bool read = base64_decode(text.text, text.length, bytes, &size)
                    ? decompress(bytes, size, packing, tiles, count * sizeof *tiles, error)
                    : fail(error, "its base64 is damaged");
    memory_free(bytes);
    return read;
}
