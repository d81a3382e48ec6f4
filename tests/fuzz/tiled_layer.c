// The first byte picks the packing and the second is the count of tiles. The rest is the text.
#include "formats/map/tiled_layer.h"

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2) return 0;
    Error error;
    uint32_t *tiles = memory_allocate(bytes[1], sizeof *tiles);
    Token text = {(const char *)bytes + 2, size - 2};
    tiled_unpack(text, bytes[0] % (TILED_ZSTD + 1), tiles, bytes[1], &error);
    memory_free(tiles);
    return 0;
}
