#include "mesh_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_file("in/fuzz.obj", bytes, size);
    return 0;
}
