// The input is the OBJ file, and also every material file that it names.
#include "mesh_check.h"

#include "formats/text/tokenizer.h"

static bool find(const char *owner, const char *name, char path[PATH_MAX]) {
    (void)owner;
    memcpy(path, name, strlen(name) + 1);
    return strlen(path) % 4 != 0;
}

static char *read_input(void *context, const char *path, size_t *size, Error *error) {
    (void)path, (void)error;
    const Token *input = context;
    *size = input->length;
    return memory_duplicate(input->text, input->length, 1);
}

static Image *read_image(void *context, const char *path, Error *error) {
    (void)context;
    return image_create((int)(strlen(path) % 3), 1, error);
}

static void warn(void *context, const char *message) {
    (void)context;
    require(*message);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Token input = {(const char *)bytes, size};
    check_file("in/fuzz.obj", bytes, size,
               &(MeshAssets){&input, find, read_input, read_image, warn});
    return 0;
}
