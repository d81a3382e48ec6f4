#include "platform/files/file_format.h"

#include "base/numbers.h"
#include "platform/files/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { HEAD_BYTES = 256 };

static const struct {
    const char *name, *signature;
    const char *extensions[24];
} FORMATS[] = {
    [FORMAT_UNKNOWN] = {"data of this kind", NULL, {NULL}},
    [FORMAT_PNG] = {"a PNG", "\x89PNG", {"png"}},
    [FORMAT_GIF] = {"a GIF", "GIF8", {"gif"}},
    [FORMAT_RECORDING] = {"a recording", "engine recording", {NULL}},
    {"a JPEG", "\xFF\xD8\xFF", {"jpg", "jpeg"}},
    {"a zip", "PK\3\4", {"zip"}},
    {"a WAV", "RIFF", {"wav"}},
    {"an Ogg", "OggS", {"ogg"}},
    {"a WAD", "IWAD", {NULL}},
    {"a WAD", "PWAD", {NULL}},
    {"one that is told by its name alone",
     NULL,
     {"avi", "avif", "bmp", "glb", "gltf", "ico", "lua", "mkv",  "mov", "mp4",  "mtl", "obj",
      "pdf", "ply",  "ppm", "stl", "svg",  "tga", "tif", "tiff", "wad", "webm", "webp"}},
};

FileFormat file_format_of(const void *bytes, size_t size) {
    const char *at = bytes, *end = at + size;
    // An editor may have put these before a recording's first word.
    while (at < end && *at && strchr("\xEF\xBB\xBF \t\r\n", *at))
        at++;
    for (size_t format = 0; format < COUNT_OF(FORMATS); format++) {
        const char *signature = FORMATS[format].signature;
        if (signature && (size_t)(end - at) >= strlen(signature) &&
            memcmp(at, signature, strlen(signature)) == 0)
            return (FileFormat)format;
    }
    return FORMAT_UNKNOWN;
}

bool file_format_check_name(const char *path, FileFormat format, Error *error) {
    for (size_t other = 0; other < COUNT_OF(FORMATS); other++)
        if (other != format && path_has_extension(path, FORMATS[other].extensions))
            return fail(error, "cannot write %s: it would hold %s, which is not what '%s' means",
                        path, FORMATS[format].name, strrchr(path, '.'));
    return true;
}

bool file_format_check_file(const char *path, FileFormat format, Error *error) {
    char head[HEAD_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) return fail(error, "cannot write %s: %s", path, strerror(errno));
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return !size || file_format_of(head, size) == format ||
           fail(error, "cannot write %s: the file that is there is not %s, and is left as it is",
                path, FORMATS[format].name);
}
