// Writes binary STL, with colours as VisCAM has them. Its floats would blur a model that is far
// from the origin, so such a one is written as text, which has no colours.
#include "formats/mesh/stl.h"
#include "formats/mesh/writing.h"
#include "scene/mesh/face_geometry.h"
#include "scene/polygon/triangulate.h"

enum { LONGEST_FACET = 600 };

typedef struct {
    float normal[3], points[3][3];
    uint16_t color;
} Facet;

static uint16_t pack_color(const Mesh *mesh, uint32_t face) {
    if (!mesh->vertex_colors && face_color_kind(mesh, face) == FACE_UNCOLORED) return 0;
    Color color = face_color(mesh, face);
    uint16_t bits = STL_COLOR_FLAG;
    for (int i = 0; i < 3; i++)
        bits |= ((color >> 8 * i & 255) * 31 + 127) / 255 << 5 * i;
    return bits;
}

static void put_line(Output *output, const char *words, const double origin[3], const float *xyz) {
    put_text(output, words);
    for (int axis = 0; axis < 3; axis++)
        put_number(output, origin[axis], xyz[axis]);
    end_line(output);
}

static bool put_facet(Output *output, const Mesh *mesh, const Facet *facet) {
    if (!is_far_from_origin(mesh)) {
        put_bytes(output, facet, STL_TRIANGLE);
        return true;
    }
    if (!array_reserve(output, LONGEST_FACET)) return false;
    put_line(output, "facet normal ", (double[3]){0}, facet->normal);
    put_text(output, "outer loop\n");
    for (int i = 0; i < 3; i++)
        put_line(output, "vertex ", mesh->origin, facet->points[i]);
    put_text(output, "endloop\nendfacet\n");
    return true;
}

// `triangles` has room for the face's.
static bool put_face(Output *output, const Mesh *mesh, uint32_t face, uint32_t (*triangles)[3]) {
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    uint32_t size = mesh_face_size(mesh, face);
    Facet facet = {.color = pack_color(mesh, face)};
    face_normal(mesh, face, facet.normal);
    bool good = triangulate(mesh->positions, corners, size, triangles);
    for (uint32_t i = 0; good && i < size - 2; i++) {
        for (int place = 0; place < 3; place++)
            memcpy(facet.points[place], mesh->positions[corners[triangles[i][place]]],
                   sizeof facet.points[place]);
        good = put_facet(output, mesh, &facet);
    }
    return good;
}

char *stl_write(const Mesh *mesh, size_t *size, Error *error) {
    uint32_t count = 0, largest = 0, smallest = mesh->face_count || !mesh->vertex_count ? 3 : 1;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        largest = MAX(largest, mesh_face_size(mesh, face));
        smallest = MIN(smallest, mesh_face_size(mesh, face));
        count += mesh_face_size(mesh, face) - 2;
    }
    if (smallest < 3) {
        error_set(error, "STL cannot hold the mesh's points and lines: save it as .ply or .off");
        return NULL;
    }
    Output output = {0};
    bool is_text = is_far_from_origin(mesh);
    uint32_t(*triangles)[3] = memory_allocate(largest, sizeof *triangles);
    bool good = triangles && array_reserve(&output, STL_HEADER + (uint64_t)count * STL_TRIANGLE);
    if (good && is_text) {
        put_text(&output, "solid mesh\n");
    } else if (good) {
        put_bytes(&output, (char[STL_TITLE]){"Binary STL"}, STL_TITLE);
        put_bytes(&output, &count, sizeof count);
    }
    for (uint32_t face = 0; good && face < mesh->face_count; face++)
        good = put_face(&output, mesh, face, triangles);
    good = good && (!is_text || array_reserve(&output, LONGEST_FACET));
    if (good && is_text) put_text(&output, "endsolid mesh\n");
    memory_free(triangles);
    return finish_output(&output, good, size, error);
}
