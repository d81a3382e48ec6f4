// Finds the part of its texture that each face keeps to. Faces that meet at a corner with the same
// texture coordinates are an island, and an island that lies within a part of the texture is an
// atlas's cell: nothing outside it is ever to show on them, however far or filtered.
#include "scene/mesh/face_order.h"
#include "scene/mesh/shape_parts.h"

static const float ROUNDING = 1e-5F;

// Faces point to an earlier one of their island, and its first to itself.
static uint32_t first_of_island(uint32_t *islands, uint32_t face) {
    while (islands[face] != face)
        face = islands[face] = islands[islands[face]];
    return face;
}

static void join(uint32_t *islands, uint32_t a, uint32_t b) {
    a = first_of_island(islands, a);
    b = first_of_island(islands, b);
    islands[MAX(a, b)] = MIN(a, b);
}

// Equal hashes count as equal corners: a chance meeting would only make a cell larger.
typedef struct {
    uint32_t check, face; // the face plus 1
} Meeting;

static bool find_islands(const Mesh *mesh, uint32_t *islands) {
    // Where vertices carry the coordinates, there are no more places to meet than vertices.
    size_t mask =
        table_mask(mesh->corner_uvs ? mesh->face_starts[mesh->face_count] : mesh->vertex_count);
    Meeting *table = memory_allocate_zeroed(mask + 1, sizeof *table);
    for (uint32_t face = 0; table && face < mesh->face_count; face++) {
        islands[face] = face;
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++) {
            const float *uv = corner_uv(mesh, corner);
            if (!uv) continue;
            uint64_t hash =
                hash_floats(hash_floats(0, uv, 2), mesh->positions[mesh->corners[corner]], 3);
            size_t at = hash & mask;
            while (table[at].face && table[at].check != hash >> 32)
                at = (at + 1) & mask;
            if (table[at].face) join(islands, table[at].face - 1, face);
            table[at] = (Meeting){(uint32_t)(hash >> 32), face + 1};
        }
    }
    memory_free(table);
    return table;
}

// Turns each face's entry into its island's number, and returns how many there are.
static uint32_t number_islands(uint32_t *islands, uint32_t faces) {
    uint32_t count = 0;
    for (uint32_t face = 0; face < faces; face++)
        islands[face] = islands[face] == face ? count++ : islands[islands[face]];
    return count;
}

// Returns whether any island keeps to a part.
static bool measure_cells(const Mesh *mesh, const uint32_t *islands, AtlasCell *cells,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        cells[i] = (AtlasCell){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        AtlasCell *cell = &cells[islands[face]];
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++) {
            const float *uv = corner_uv(mesh, corner);
            for (int axis = 0; axis < 2; axis++) {
                float place = !uv ? 0 : axis ? 1 - uv[1] : uv[0];
                cell->low[axis] = MIN(place, cell->low[axis]);
                cell->high[axis] = MAX(place, cell->high[axis]);
            }
        }
    }
    bool any = false;
    for (size_t i = 0; i < 2 * (size_t)count; i++) {
        float *low = &cells[i / 2].low[i % 2], high = cells[i / 2].high[i % 2];
        bool within = *low >= -ROUNDING && high <= 1 + ROUNDING && high - *low < 1 - ROUNDING;
        if (!within) *low = NAN;
        any |= within;
    }
    return any;
}

bool shape_find_cells(Shape *shape, const Mesh *mesh) {
    if (shape->has_cells || !mesh->uvs || !mesh->face_count) return true;
    uint32_t *islands = memory_allocate(mesh->face_count, sizeof *islands);
    uint32_t count =
        islands && find_islands(mesh, islands) ? number_islands(islands, mesh->face_count) : 0;
    AtlasCell *cells = count ? memory_allocate(count, sizeof *cells) : NULL;
    shape->has_cells = cells;
    if (cells && measure_cells(mesh, islands, cells, count)) {
        shape->face_cells = islands;
        shape->cells = cells;
        return true;
    }
    memory_free(islands);
    memory_free(cells);
    return shape->has_cells;
}
