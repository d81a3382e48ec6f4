// What the parts of the glTF reader share. The first failure is kept, and names its place in the
// file. After it every getter gives its fallback, so callers check only before they use memory.
#pragma once

#include "formats/gltf/gltf.h"
#include "formats/json/json.h"
#include "scene/model/model_data.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

// How the texture coordinates of a set become a texture's.
typedef struct {
    uint32_t set;
    float rows[2][3];
} UvMapping;

// A picture as some material needs it.
typedef struct {
    uint32_t image;
    int cutoff; // the least alpha that shows, or ALPHA_BLENDED
    Sampler sampler;
    uint32_t earlier; // the image's last texture before this one, plus 1
    Image *decoded;   // NULL if it could not be had
} GltfTexture;

enum { ALPHA_BLENDED = -1 };

typedef struct {
    const Json *json;
    Bytes bytes;
    uint32_t last_texture; // plus 1
} GltfImage;

typedef struct {
    bool is_read, blends;
    MeshMaterial look;                       // its images belong to the reader
    uint32_t base_texture, emission_texture; // plus 1
    UvMapping mappings[2];                   // for a mesh's `uvs`, and its `lightmap_uvs`
    const Mesh *last_mesh;                   // that has it, and its number there
    uint16_t number;
} GltfMaterial;

typedef struct {
    JsonDocument document;
    const Json *root;
    const MeshAssets *assets;
    Error *error;
    bool failed;
    size_t allowance; // see gltf_spend
    ModelData *data;
    Bytes binary_chunk;

    // Each is read when it is first needed.
    Bytes *buffers;
    GltfMaterial *materials;
    GltfImage *images;
    ARRAY(GltfTexture) textures;
    const float **keys; // by accessor

    ARRAY(void *) blocks;   // to be freed at the end
    ARRAY(uint32_t) places; // a table by vertex for gltf_mesh.c, all 0 between uses
} Gltf;

// gltf_fields.c. Any `object` may be NULL, and then has no fields.

// Both are false.
bool gltf_fail(Gltf *gltf, const Json *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool gltf_out_of_memory(Gltf *gltf);
// A few bytes can refer to the same data without end, so work is charged against an allowance that
// grows with the bytes that were read.
bool gltf_spend(Gltf *gltf, const Json *place, size_t amount);
void gltf_allow(Gltf *gltf, size_t bytes);
// Zeroed memory that lasts as long as the model, or NULL after any failure.
void *gltf_take(Gltf *gltf, size_t count, size_t size);
// Has a block of counted memory freed when the reading ends. It gives the block, or NULL.
void *gltf_keep(Gltf *gltf, void *block);

// NULL if it is absent or null.
const Json *gltf_field(Gltf *gltf, const Json *object, const char *key, JsonKind kind);
const Json *gltf_required(Gltf *gltf, const Json *object, const char *key, JsonKind kind);
const Json *gltf_extension(Gltf *gltf, const Json *object, const char *name);
// An empty one if it is absent.
const Json *gltf_list(Gltf *gltf, const Json *object, const char *key);
bool gltf_flag(Gltf *gltf, const Json *object, const char *key, bool fallback);
double gltf_number(Gltf *gltf, const Json *object, const char *key, double fallback);
// A whole number from 0 on.
size_t gltf_size(Gltf *gltf, const Json *object, const char *key, size_t fallback);
// False, with the numbers as they were, if it is absent.
bool gltf_numbers(Gltf *gltf, const Json *object, const char *key, size_t count, double *numbers);
// One of the NULL-ended names, of which the first is the default.
int gltf_choice(Gltf *gltf, const Json *object, const char *key, const char *const names[]);
// The object that a number stands for, in a list such as the root's "nodes", and its place there
// unless `index` is NULL. A `number` that is NULL gives NULL.
const Json *gltf_item(Gltf *gltf, const Json *number, const Json *list, uint32_t *index);
// The same for a field, and a list of the root's.
const Json *gltf_follow(Gltf *gltf, const Json *object, const char *key, const char *list,
                        uint32_t *index);
// Copies for the model, or NULL: of a string, and of an object's `extras` as JSON.
const char *gltf_copy_string(Gltf *gltf, const Json *string);
const char *gltf_copy_extras(Gltf *gltf, const Json *object);

// gltf_buffers.c

// What a URI holds or names, in a new block. NULL with a cause, which names no place, on failure.
uint8_t *gltf_fetch(Gltf *gltf, const Json *uri, size_t *size, Error *cause);
bool gltf_view(Gltf *gltf, const Json *view, Bytes *bytes);

// gltf_accessors.c

typedef struct {
    const uint8_t *bytes; // NULL if all are 0
    size_t stride;
    uint32_t count, type;
} Elements;

typedef struct {
    const Json *json; // NULL if there is none
    uint32_t index, count, width;
    bool normalized;
    Elements dense, sparse_places, sparse_values;
} Accessor;

// The accessor that a field names, whose elements must have so many numbers. False if there is
// none.
bool gltf_accessor(Gltf *gltf, const Json *object, const char *key, uint32_t least_width,
                   uint32_t most_width, Accessor *accessor);
// Reads the listed elements, or for NULL the first `count`. What is not finite becomes 0, and makes
// it return false.
bool gltf_read_floats(Gltf *gltf, const Accessor *accessor, const uint32_t *picks, size_t count,
                      float *floats);
// Reads all, which must be whole numbers below `limit`.
bool gltf_read_indices(Gltf *gltf, const Accessor *accessor, uint32_t limit, uint32_t *indices);

// gltf_textures.c

// Asks for the texture that a material's `use` names. Gives its place in `textures` plus 1, or 0.
uint32_t gltf_want_texture(Gltf *gltf, const Json *use, int cutoff);
void gltf_decode_textures(Gltf *gltf);

// gltf_materials.c

// Those that any mesh has, with their textures.
void gltf_read_materials(Gltf *gltf);
// A primitive's, or NULL.
GltfMaterial *gltf_material(Gltf *gltf, const Json *primitive);
// From linear light.
Color gltf_color(double red, double green, double blue, double alpha);

// gltf_mesh.c and gltf_rig.c

// The vertices that a primitive gives its mesh.
typedef struct {
    const Json *json, *attributes;
    uint32_t stored_count; // in the file
    const uint32_t *picks; // those that are taken, or NULL for all
    uint32_t first, count; // in the mesh
} PrimitiveVertices;

void gltf_read_mesh(Gltf *gltf, const Json *json, ModelMesh *whole);
// Reads an attribute of the vertices, from their attributes or from a morph target. Gives how many
// numbers each has, or 0 if it is absent.
uint32_t gltf_attribute(Gltf *gltf, const PrimitiveVertices *vertices, const Json *attributes,
                        const char *name, uint32_t least_width, uint32_t most_width, float *floats);
// Makes room in the rig for what any of the mesh's primitives has.
void gltf_begin_rig(Gltf *gltf, const Json *json, size_t vertex_count, ModelMesh *mesh);
void gltf_add_to_rig(Gltf *gltf, const PrimitiveVertices *vertices, Rig *rig);

// gltf_nodes.c and gltf_clips.c

void gltf_read_nodes(Gltf *gltf);
void gltf_read_clips(Gltf *gltf);
