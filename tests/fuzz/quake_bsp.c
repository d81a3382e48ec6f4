// Opens the input as a .bsp, which if its size is odd is its own .lit too.
#include "quake_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    asset_ending = size % 2 ? ".lit" : NULL;
    asset_bytes = (const char *)bytes;
    asset_size = size;
    check_reader(quake_read_bsp, bytes, size);
    return 0;
}
