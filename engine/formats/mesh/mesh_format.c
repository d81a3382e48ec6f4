#include "formats/mesh/mesh_format.h"

#include "formats/gltf/gltf.h"
#include "formats/mesh/obj.h"
#include "formats/mesh/off.h"
#include "formats/mesh/ply.h"
#include "formats/mesh/stl.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const MeshFormat FORMATS[] = {
    {{"off"}, &off_reader, off_write},     {{"obj"}, &obj_reader, NULL},
    {{"stl"}, &stl_reader, stl_write},     {{"ply"}, &ply_reader, ply_write},
    {{"gltf", "glb"}, &gltf_reader, NULL},
};

const MeshFormat *mesh_format_at(size_t index) {
    return index < COUNT_OF(FORMATS) ? &FORMATS[index] : NULL;
}

const MeshFormat *mesh_format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(FORMATS); i++)
        for (const char *const *extension = FORMATS[i].extensions; *extension; extension++)
            if (strcasecmp(dot + 1, *extension) == 0) return &FORMATS[i];
    return NULL;
}

MeshFormatList mesh_format_list(bool only_written) {
    const char *listed[COUNT_OF(FORMATS) * COUNT_OF(FORMATS->extensions)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        for (const char *const *extension = FORMATS[i].extensions; *extension; extension++)
            if (FORMATS[i].write || !only_written) listed[count++] = *extension;
    MeshFormatList list = {""};
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(list.text);
        const char *separator = i + 1 < count ? ", " : " and ";
        snprintf(list.text + length, sizeof list.text - length, "%s.%s", i ? separator : "",
                 listed[i]);
    }
    return list;
}

void mesh_assets_warn(const MeshAssets *assets, const char *format, ...) {
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    assets->warn(assets->context, warning.message);
}

void mesh_assets_warn_missing(const MeshAssets *assets, const char *owner, Token name) {
    mesh_assets_warn(assets, "%s: '%.*s' is not beside it, and is left out", owner,
                     TOKEN_PRINT(name));
}

bool mesh_assets_find(const MeshAssets *assets, const char *owner, Token name,
                      char path[PATH_MAX]) {
    char text[PATH_MAX];
    if (name.length > 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')
        name = (Token){name.text + 1, name.length - 2};
    if (name.length >= PATH_MAX) return false;
    snprintf(text, sizeof text, "%.*s", (int)name.length, name.text);
    return assets->find(owner, text, path);
}

Image *mesh_assets_texture(const MeshAssets *assets, const char *owner, Token name) {
    char path[PATH_MAX];
    Error problem;
    if (!mesh_assets_find(assets, owner, name, path)) {
        mesh_assets_warn_missing(assets, owner, name);
        return NULL;
    }
    Image *image = assets->read_image(assets->context, path, &problem);
    if (!image)
        mesh_assets_warn(assets, "%s: '%.*s' is left out: %s", owner, TOKEN_PRINT(name),
                         problem.message);
    return image;
}
