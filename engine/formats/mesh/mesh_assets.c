#include "formats/mesh/mesh_assets.h"

#include <stdarg.h>
#include <stdio.h>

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
    return assets->find(assets->context, owner, text, path);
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
