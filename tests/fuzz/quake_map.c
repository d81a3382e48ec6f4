// Opens the input as a .map.
#include "quake_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_reader(quake_read_map, bytes, size);
    return 0;
}
