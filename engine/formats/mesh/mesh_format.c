#include "formats/mesh/mesh_format.h"

#include "formats/gltf/gltf.h"
#include "formats/mesh/obj.h"
#include "formats/mesh/off.h"
#include "formats/mesh/ply.h"
#include "formats/mesh/stl.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const MeshFormat FORMATS[] = {
    {"off", &off_reader, off_write, false}, {"obj", &obj_reader, NULL, false},
    {"stl", &stl_reader, stl_write, false}, {"ply", &ply_reader, ply_write, false},
    {"gltf", &gltf_reader, NULL, false},    {"glb", &gltf_reader, glb_write, true},
};

const MeshFormat *mesh_format_at(size_t index) {
    return index < COUNT_OF(FORMATS) ? &FORMATS[index] : NULL;
}

const MeshFormat *mesh_format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(dot + 1, FORMATS[i].extension) == 0) return &FORMATS[i];
    return NULL;
}

const char *mesh_format_loss(const MeshFormat *format, const Mesh *mesh) {
    for (uint32_t i = 0; !format->writes_materials && i < mesh->material_count; i++)
        if (mesh->materials[i].texture || mesh->materials[i].style.emission & ~COLOR_BLACK)
            return "this format holds no textures or emission: save the mesh as .glb to keep them";
    return NULL;
}

MeshFormatList mesh_format_list(bool only_written) {
    const char *listed[COUNT_OF(FORMATS)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (FORMATS[i].write || !only_written) listed[count++] = FORMATS[i].extension;
    MeshFormatList list = {""};
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(list.text);
        const char *separator = i + 1 < count ? ", " : " and ";
        snprintf(list.text + length, sizeof list.text - length, "%s.%s", i ? separator : "",
                 listed[i]);
    }
    return list;
}
