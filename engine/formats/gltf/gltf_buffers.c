// A glTF's bytes: in the GLB itself, in data URIs, or in the files beside it.
#include "formats/gltf/gltf_parts.h"
#include "formats/text/base64.h"

#include "base/bytes.h"

#include <ctype.h>
#include <stdlib.h>

static uint8_t *decode_data(const Json *uri, size_t *size, Error *cause) {
    static const char mark[] = ";base64,";
    const char *start = bytes_find(uri->string, MIN(uri->count, 256), mark, strlen(mark));
    if (!start) {
        error_set(cause, "a data URI must be in base64");
        return NULL;
    }
    start += strlen(mark);
    size_t length = uri->count - (size_t)(start - uri->string);
    uint8_t *bytes = memory_allocate(base64_room(length), 1);
    if (bytes && base64_decode(start, length, bytes, size)) return bytes;
    bytes ? error_set(cause, "its base64 is damaged") : error_set_out_of_memory(cause);
    memory_free(bytes);
    return NULL;
}

// False if it is too long, or holds a NUL.
static bool copy_name(const Json *uri, bool unescapes, char name[PATH_MAX]) {
    size_t length = 0;
    for (const char *at = uri->string, *end = at + uri->count; at < end; at++) {
        char byte = *at;
        if (unescapes && byte == '%' && end - at > 2 && isxdigit((uint8_t)at[1]) &&
            isxdigit((uint8_t)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        if (!byte || length + 1 == PATH_MAX) return false;
        name[length++] = byte;
    }
    name[length] = '\0';
    return true;
}

uint8_t *gltf_fetch(Gltf *gltf, const Json *uri, size_t *size, Error *cause) {
    if (json_starts_with(uri, "data:")) return decode_data(uri, size, cause);
    const MeshAssets *assets = gltf->assets;
    char name[PATH_MAX], path[PATH_MAX];
    // Some exporters leave a name's own percent signs as they are.
    for (int as_written = 0; as_written < 2; as_written++) {
        if (!copy_name(uri, !as_written, name) ||
            !assets->find(assets->context, gltf->document.name, name, path))
            continue;
        uint8_t *bytes = (uint8_t *)assets->read(assets->context, path, size, cause);
        if (bytes) gltf_allow(gltf, *size);
        return bytes;
    }
    error_set(cause, "'%.*s' is not beside it", (int)MIN(uri->count, 200), uri->string);
    return NULL;
}

static bool read_buffer(Gltf *gltf, const Json *json, Bytes *buffer) {
    const Json *uri = gltf_field(gltf, json, "uri", JSON_STRING);
    size_t size = gltf_size(gltf, json, "byteLength", 0);
    if (gltf->failed) return false;
    if (uri) {
        Error cause;
        uint8_t *bytes = gltf_fetch(gltf, uri, &buffer->size, &cause);
        if (!bytes) return gltf_fail(gltf, uri, "%s", cause.message);
        buffer->bytes = gltf_keep(gltf, bytes);
    } else if (buffer == gltf->buffers && gltf->binary_chunk.bytes) {
        *buffer = gltf->binary_chunk;
    } else {
        return gltf_fail(gltf, json, "has no uri, and is not a GLB's own");
    }
    if (buffer->size < size)
        return gltf_fail(gltf, json, "is cut short: it has %zu of its %zu bytes", buffer->size,
                         size);
    return !gltf->failed;
}

bool gltf_view(Gltf *gltf, const Json *view, Bytes *bytes) {
    uint32_t index;
    gltf_required(gltf, view, "buffer", JSON_NUMBER);
    gltf_required(gltf, view, "byteLength", JSON_NUMBER);
    size_t offset = gltf_size(gltf, view, "byteOffset", 0);
    size_t size = gltf_size(gltf, view, "byteLength", 0);
    const Json *json = gltf_follow(gltf, view, "buffer", "buffers", &index);
    if (!json) return false;
    Bytes *buffer = &gltf->buffers[index];
    if (!buffer->bytes && !read_buffer(gltf, json, buffer)) return false;
    if (offset > buffer->size || size > buffer->size - offset)
        return gltf_fail(gltf, view, "reaches past its buffer's %zu bytes", buffer->size);
    *bytes = (Bytes){buffer->bytes + offset, size};
    return true;
}
