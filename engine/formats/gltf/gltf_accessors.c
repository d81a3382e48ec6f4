// Accessors: typed arrays within buffers, perhaps interleaved, quantised or sparse.
#include "formats/gltf/gltf_parts.h"

#include <math.h>

enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT };

// 0 for a type that glTF lacks.
static size_t type_size(size_t type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= INT8 && type <= FLOAT ? sizes[type - INT8] : 0;
}

static bool is_index_type(uint32_t type) {
    return type == UINT8 || type == UINT16 || type == UINT32;
}

// Finds elements of `width` numbers, whose count and type are set, where `json` puts them.
static bool locate(Gltf *gltf, const Json *json, uint32_t width, Elements *elements) {
    size_t size = width * type_size(elements->type);
    if (!size) return gltf_fail(gltf, json, "glTF has no componentType %u", elements->type);
    const Json *view = gltf_follow(gltf, json, "bufferView", "bufferViews", NULL);
    Bytes bytes = {0};
    if (!view || !gltf_view(gltf, view, &bytes)) return !gltf->failed;
    size_t offset = gltf_size(gltf, json, "byteOffset", 0);
    elements->stride = gltf_size(gltf, view, "byteStride", 0);
    if (!elements->stride) elements->stride = size;
    if (elements->stride < size)
        return gltf_fail(gltf, view, "its byteStride is less than an element's %zu bytes", size);
    if (offset > bytes.size ||
        (elements->count &&
         (uint64_t)(elements->count - 1) * elements->stride + size > bytes.size - offset))
        return gltf_fail(gltf, json, "its %u elements reach past its view's %zu bytes",
                         elements->count, bytes.size);
    elements->bytes = bytes.bytes + offset;
    return !gltf->failed;
}

static inline __attribute__((always_inline)) uint32_t load_index(const uint8_t *at, uint32_t type) {
    uint32_t value = 0;
    memcpy(&value, at, type == UINT8 ? 1 : type == UINT16 ? 2 : 4);
    return value;
}

static uint32_t index_at(const Elements *elements, size_t nth) {
    return load_index(elements->bytes + nth * elements->stride, elements->type);
}

static bool locate_sparse(Gltf *gltf, const Json *sparse, Accessor *accessor) {
    const Json *places = gltf_required(gltf, sparse, "indices", JSON_OBJECT);
    const Json *values = gltf_required(gltf, sparse, "values", JSON_OBJECT);
    gltf_required(gltf, places, "bufferView", JSON_NUMBER);
    gltf_required(gltf, values, "bufferView", JSON_NUMBER);
    uint32_t count = (uint32_t)gltf_size(gltf, sparse, "count", 0);
    accessor->sparse_places =
        (Elements){.count = count, .type = (uint32_t)gltf_size(gltf, places, "componentType", 0)};
    accessor->sparse_values = (Elements){.count = count, .type = accessor->dense.type};
    if (gltf->failed) return false;
    if (!is_index_type(accessor->sparse_places.type))
        return gltf_fail(gltf, places, "must be unsigned whole numbers");
    if (!locate(gltf, places, 1, &accessor->sparse_places) ||
        !locate(gltf, values, accessor->width, &accessor->sparse_values) ||
        !accessor->sparse_places.bytes || !gltf_spend(gltf, sparse, count))
        return false;
    for (uint32_t i = 0, least = 0; i < count; i++) {
        uint32_t place = index_at(&accessor->sparse_places, i);
        if (place < least || place >= accessor->count)
            return gltf_fail(gltf, places, "must rise, and stay below %u", accessor->count);
        least = place + 1;
    }
    return true;
}

bool gltf_accessor(Gltf *gltf, const Json *object, const char *key, uint32_t least_width,
                   uint32_t most_width, Accessor *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    static const uint8_t widths[] = {1, 2, 3, 4, 0, 0, 16};
    *accessor = (Accessor){0};
    const Json *json = gltf_follow(gltf, object, key, "accessors", &accessor->index);
    if (!json || !gltf_required(gltf, json, "count", JSON_NUMBER)) return false;
    int type = gltf_choice(gltf, json, "type", types);
    accessor->width = widths[type];
    if (accessor->width < least_width || accessor->width > most_width)
        return gltf_fail(gltf, json, "a %s will not do as %s", types[type], key);
    accessor->count = accessor->dense.count = (uint32_t)gltf_size(gltf, json, "count", 0);
    accessor->dense.type = (uint32_t)gltf_size(gltf, json, "componentType", 0);
    accessor->normalized = gltf_flag(gltf, json, "normalized", false);
    const Json *sparse = gltf_field(gltf, json, "sparse", JSON_OBJECT);
    // Zeros take no room in the file, so their count is charged before anyone makes room for them.
    if (!locate(gltf, json, accessor->width, &accessor->dense) ||
        (!accessor->dense.bytes && !gltf_spend(gltf, json, accessor->count)) ||
        (sparse && !locate_sparse(gltf, sparse, accessor)))
        return false;
    accessor->json = json;
    return true;
}

// Normalised, the two lowest signed values both mean -1.
#define CONVERT(Type, largest)                                                                     \
    for (size_t i = 0; i < count; i++, floats += width) {                                          \
        const uint8_t *at = elements->bytes + (picks ? picks[i] : i) * elements->stride;           \
        for (size_t j = 0; j < width; j++) {                                                       \
            Type value;                                                                            \
            memcpy(&value, at + j * sizeof value, sizeof value);                                   \
            floats[j] = normalized ? MAX((float)value / (float)(largest), -1) : (float)value;      \
        }                                                                                          \
    }

static void convert(const Accessor *accessor, const Elements *elements, const uint32_t *picks,
                    size_t count, float *floats) {
    size_t width = accessor->width;
    bool normalized = accessor->normalized && elements->type != FLOAT;
    if (!elements->bytes) {
        memset(floats, 0, count * width * sizeof *floats);
        return;
    }
    if (elements->type == FLOAT && !picks && elements->stride == width * sizeof *floats) {
        memcpy(floats, elements->bytes, count * elements->stride);
        return;
    }
    switch (elements->type) {
    case INT8: CONVERT(int8_t, INT8_MAX) break;
    case UINT8: CONVERT(uint8_t, UINT8_MAX) break;
    case INT16: CONVERT(int16_t, INT16_MAX) break;
    case UINT16: CONVERT(uint16_t, UINT16_MAX) break;
    case UINT32: CONVERT(uint32_t, UINT32_MAX) break;
    default: CONVERT(float, 1) break;
    }
}

// Which of the sparse values stands for an element, or their count if none does.
static uint32_t find_sparse(const Elements *places, uint32_t element) {
    uint32_t low = 0;
    for (uint32_t count = places->count; count > 1; count -= count / 2)
        low += index_at(places, low + count / 2) <= element ? count / 2 : 0;
    return index_at(places, low) == element ? low : places->count;
}

static void apply_sparse(const Accessor *accessor, const uint32_t *picks, size_t count,
                         float *floats) {
    const Elements *places = &accessor->sparse_places;
    for (uint32_t i = 0; i < (picks ? count : places->count); i++) {
        uint32_t value = picks ? find_sparse(places, picks[i]) : i;
        size_t element = picks ? i : index_at(places, i);
        if (value < places->count && element < count)
            convert(accessor, &accessor->sparse_values, &value, 1,
                    floats + element * accessor->width);
    }
}

bool gltf_read_floats(Gltf *gltf, const Accessor *accessor, const uint32_t *picks, size_t count,
                      float *floats) {
    const float largest = 1e18F; // as mesh_vector_part keeps them
    size_t total = count * accessor->width;
    if (!gltf_spend(gltf, accessor->json, total)) return false;
    convert(accessor, &accessor->dense, picks, count, floats);
    if (accessor->sparse_places.bytes && accessor->sparse_places.count)
        apply_sparse(accessor, picks, count, floats);
    bool all_usable = true;
    for (size_t i = 0; i < total; i++) {
        if (__builtin_expect(fabsf(floats[i]) <= largest, true)) continue;
        floats[i] = 0;
        all_usable = false;
    }
    return all_usable;
}

static inline __attribute__((always_inline)) void copy_indices(Elements elements, uint32_t type,
                                                               uint32_t *indices) {
    for (size_t i = 0; i < elements.count; i++)
        indices[i] = load_index(elements.bytes + i * elements.stride, type);
}

bool gltf_read_indices(Gltf *gltf, const Accessor *accessor, uint32_t limit, uint32_t *indices) {
    Elements dense = accessor->dense;
    if (!is_index_type(dense.type))
        return gltf_fail(gltf, accessor->json, "indices must be unsigned whole numbers");
    if (!gltf_spend(gltf, accessor->json, dense.count)) return false;
    if (!dense.bytes)
        memset(indices, 0, dense.count * sizeof *indices);
    else if (dense.type == UINT32 && dense.stride == sizeof *indices)
        memcpy(indices, dense.bytes, dense.count * sizeof *indices);
    else if (dense.type == UINT16)
        copy_indices(dense, UINT16, indices);
    else
        copy_indices(dense, dense.type, indices);
    for (uint32_t i = 0; i < accessor->sparse_places.count; i++)
        indices[index_at(&accessor->sparse_places, i)] = index_at(&accessor->sparse_values, i);
    for (size_t i = 0; i < dense.count; i++)
        if (indices[i] >= limit)
            return gltf_fail(gltf, accessor->json, "element %zu is %u, but there are %u vertices",
                             i, indices[i], limit);
    return true;
}

uint32_t gltf_attribute(Gltf *gltf, const PrimitiveVertices *vertices, const Json *attributes,
                        const char *name, uint32_t least_width, uint32_t most_width,
                        float *floats) {
    Accessor accessor;
    if (!gltf_accessor(gltf, attributes, name, least_width, most_width, &accessor)) return 0;
    if (accessor.count < vertices->stored_count)
        return gltf_fail(gltf, json_member(attributes, name), "has %u elements for %u vertices",
                         accessor.count, vertices->stored_count);
    // Exporters do write NaN for the normal of a face with no area.
    if (!gltf_read_floats(gltf, &accessor, vertices->picks, vertices->count, floats) &&
        strcmp(name, "POSITION") == 0)
        gltf_fail(gltf, accessor.json, "a position is not a finite number below 1e18");
    return gltf->failed ? 0 : accessor.width;
}
