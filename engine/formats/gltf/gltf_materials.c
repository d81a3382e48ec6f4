// A glTF's materials, as far as the renderer has a use for them.
#include "formats/gltf/gltf_parts.h"

#include <math.h>

typedef enum { MODE_OPAQUE, MODE_MASK, MODE_BLEND } AlphaMode;

// The byte whose sRGB is nearest, by a table of where each next one takes over.
static uint32_t srgb_byte(double linear) {
    static double steps[256];
    for (int i = 1; steps[255] == 0; i++)
        steps[i] = gltf_linear((i - 0.5) / 255);
    uint32_t byte = 0;
#pragma GCC unroll 8
    for (uint32_t bit = 128; bit; bit /= 2)
        byte += (steps[byte + bit] <= linear) * bit;
    return byte;
}

Color gltf_color(double red, double green, double blue, double alpha) {
    return color_byte(alpha) << 24 | srgb_byte(red) << 16 | srgb_byte(green) << 8 | srgb_byte(blue);
}

// glTF's v runs down from the top, and a mesh's up from the bottom.
static UvMapping read_mapping(Gltf *gltf, const Json *use) {
    const Json *transform = gltf_extension(gltf, use, "KHR_texture_transform");
    double offset[2] = {0}, scale[2] = {1, 1}, angle = gltf_number(gltf, transform, "rotation", 0);
    gltf_numbers(gltf, transform, "offset", 2, offset);
    gltf_numbers(gltf, transform, "scale", 2, scale);
    const double rows[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                               {sin(angle) * scale[0], -cos(angle) * scale[1], 1 - offset[1]}};
    UvMapping mapping = {.set = (uint32_t)gltf_size(gltf, transform, "texCoord",
                                                    gltf_size(gltf, use, "texCoord", 0))};
    for (int i = 0; i < 6; i++)
        mapping.rows[i / 3][i % 3] = mesh_vector_part(rows[i / 3][i % 3]);
    return mapping;
}

static bool same_mapping(const UvMapping *a, const UvMapping *b) {
    for (int i = 0; i < 6; i++)
        if (a->rows[i / 3][i % 3] != b->rows[i / 3][i % 3]) return false;
    return a->set == b->set;
}

static void read_base(Gltf *gltf, const Json *json, GltfMaterial *material) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    const Json *glossy = gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    const Json *base =
        glossy ? glossy : gltf_field(gltf, json, "pbrMetallicRoughness", JSON_OBJECT);
    const Json *use =
        gltf_field(gltf, base, glossy ? "diffuseTexture" : "baseColorTexture", JSON_OBJECT);
    double color[4] = {1, 1, 1, 1};
    gltf_numbers(gltf, base, glossy ? "diffuseFactor" : "baseColorFactor", 4, color);
    AlphaMode mode = gltf_choice(gltf, json, "alphaMode", modes);
    int cutoff = mode == MODE_BLEND ? ALPHA_BLENDED : 0;
    if (mode == MODE_MASK) {
        double least = ceil(255 * gltf_number(gltf, json, "alphaCutoff", 0.5) / color[3]);
        cutoff = (int)CLAMP(least, 0, 256);
    }
    material->blends = mode == MODE_BLEND;
    material->look.style.color =
        gltf_color(color[0], color[1], color[2], material->blends ? color[3] : cutoff <= 255);
    material->base_texture = gltf_want_texture(gltf, use, cutoff);
    material->mappings[0] = read_mapping(gltf, use);
    material->mappings[1] = read_mapping(gltf, NULL);
    material->mappings[1].set = 1;
}

static void read_emission(Gltf *gltf, const Json *json, GltfMaterial *material) {
    double color[3] = {0};
    double strength = gltf_number(
        gltf, gltf_extension(gltf, json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    gltf_numbers(gltf, json, "emissiveFactor", 3, color);
    Color emission = gltf_color(color[0] * strength, color[1] * strength, color[2] * strength, 0);
    const Json *use = emission ? gltf_field(gltf, json, "emissiveTexture", JSON_OBJECT) : NULL;
    material->emission_texture = gltf_want_texture(gltf, use, 0);
    // Without the texture that was to keep it to a part, all would glow.
    material->look.style.emission = use && !material->emission_texture ? 0 : emission;
    if (!material->emission_texture) return;
    UvMapping mapping = read_mapping(gltf, use);
    bool apart = material->base_texture && !same_mapping(&mapping, &material->mappings[0]);
    material->look.style.emits_by_second_uvs = apart;
    material->mappings[apart] = mapping;
}

GltfMaterial *gltf_material(Gltf *gltf, const Json *primitive) {
    uint32_t index = gltf_list(gltf, gltf->root, "materials")->count; // the default
    const Json *json = gltf_follow(gltf, primitive, "material", "materials", &index);
    if (gltf->failed) return NULL;
    GltfMaterial *material = &gltf->materials[index];
    if (material->is_read) return material;
    material->is_read = true;
    read_base(gltf, json, material);
    material->look.style.one_sided = !gltf_flag(gltf, json, "doubleSided", false);
    material->look.style.unlit = gltf_extension(gltf, json, "KHR_materials_unlit");
    if (!material->look.style.unlit) read_emission(gltf, json, material);
    return gltf->failed ? NULL : material;
}

static Image *decoded(const Gltf *gltf, uint32_t texture) {
    return texture ? gltf->textures.items[texture - 1].decoded : NULL;
}

void gltf_read_materials(Gltf *gltf) {
    const Json *meshes = gltf_list(gltf, gltf->root, "meshes");
    for (uint32_t i = 0; i < meshes->count; i++) {
        const Json *primitives = gltf_list(gltf, &meshes->items[i], "primitives");
        for (uint32_t j = 0; j < primitives->count; j++)
            gltf_material(gltf, &primitives->items[j]);
    }
    gltf_decode_textures(gltf);
    for (uint32_t i = 0, count = gltf_list(gltf, gltf->root, "materials")->count; i < count; i++) {
        GltfMaterial *material = &gltf->materials[i];
        material->look.texture = decoded(gltf, material->base_texture);
        material->look.emission_texture = decoded(gltf, material->emission_texture);
        if (material->emission_texture && !material->look.emission_texture)
            material->look.style.emission = 0;
    }
}
