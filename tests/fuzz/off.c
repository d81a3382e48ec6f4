#include "mesh_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_file("fuzz.off", bytes, size, NULL);
    return 0;
}
