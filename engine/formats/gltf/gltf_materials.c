// Materials and their textures. The renderer goes by an image's alpha and carries the sampler with
// the image, so each way in which a material uses a picture is an image of its own.
#include "formats/gltf/gltf_parts.h"
#include "formats/image/image_file.h"

#include <math.h>

enum { BLENDED = -1, MOST_VARIANTS = 64 };
typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

// The byte whose sRGB is nearest, by a table of where each next one takes over.
static uint32_t srgb_byte(double linear) {
    static double steps[256];
    for (int i = 1; steps[255] == 0; i++) {
        double encoded = (i - 0.5) / 255;
        steps[i] = encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    }
    uint32_t byte = 0;
#pragma GCC unroll 8
    for (uint32_t bit = 128; bit; bit /= 2)
        byte += (steps[byte + bit] <= linear) * bit;
    return byte;
}

Color gltf_color(double red, double green, double blue, double alpha) {
    return color_byte(alpha) << 24 | srgb_byte(red) << 16 | srgb_byte(green) << 8 | srgb_byte(blue);
}

// A picture that cannot be had is left out, with a warning.
static Image *decode_image(Gltf *gltf, const Json *json) {
    const Json *uri = gltf_field(gltf, json, "uri", JSON_STRING);
    const Json *view = gltf_follow(gltf, json, "bufferView", "bufferViews", NULL);
    if (!uri && !view) gltf_fail(gltf, json, "has neither a uri nor a bufferView");
    Bytes bytes = {0};
    Error cause, warning;
    uint8_t *fetched = NULL;
    if (gltf->failed || (view && !gltf_view(gltf, view, &bytes))) return NULL;
    if (!view) bytes.bytes = fetched = gltf_fetch(gltf, uri, &bytes.size, &cause);
    Image *image = bytes.bytes && gltf_spend(gltf, json, bytes.size * 16)
                       ? image_decode_colors(bytes.bytes, bytes.size, "the picture", &cause)
                       : NULL;
    memory_free(fetched);
    if (image || gltf->failed) return image;
    json_report(&gltf->document, json, cause.message, &warning);
    gltf->assets->warn(gltf->assets->context, warning.message);
    return NULL;
}

static Image *make_variant(const Image *colors, int cutoff, Sampler sampler) {
    Error no_memory;
    Image *image = image_create_uninitialised(colors->width, colors->height, &no_memory);
    if (!image) return NULL;
    image->sampler = sampler;
    size_t count = (size_t)image->width * image->height;
    if (cutoff == BLENDED) {
        memcpy(image->pixels, colors->pixels, count * sizeof(Color));
        image_premultiply(image);
        return image;
    }
    const Color *from = colors->pixels;
    Pixel *to = image->pixels;
    for (size_t i = 0; i < count; i++)
        to[i] = (int)(from[i] >> 24) >= cutoff ? from[i] | COLOR_BLACK : 0;
    return image;
}

static Image *find_variant(Gltf *gltf, const Json *texture, int cutoff, Sampler sampler) {
    uint32_t index;
    const Json *json = gltf_follow(gltf, texture, "source", "images", &index);
    if (!json) return NULL;
    GltfImage *source = &gltf->images[index];
    if (!source->is_read) source->colors = decode_image(gltf, json);
    source->is_read = true;
    if (!source->colors) return NULL;
    for (size_t i = 0; i < source->variants.count; i++) {
        const ImageVariant *variant = &source->variants.items[i];
        if (variant->cutoff == cutoff && memcmp(&variant->sampler, &sampler, sizeof sampler) == 0)
            return variant->image;
    }
    if (source->variants.count == MOST_VARIANTS) {
        gltf_fail(gltf, json, "is used with over %d samplers and alpha cutoffs", MOST_VARIANTS);
        return NULL;
    }
    Image *image = make_variant(source->colors, cutoff, sampler);
    if (image && array_push(&source->variants, (ImageVariant){image, cutoff, sampler}))
        return image;
    shared_release(image);
    gltf_out_of_memory(gltf);
    return NULL;
}

// Blending two mipmaps costs twice as much and looks all but the same, so the nearest one is read.
static Sampler read_sampler(Gltf *gltf, const Json *texture) {
    enum { NEAREST = 9728, LINEAR, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    const Json *json = gltf_follow(gltf, texture, "sampler", "samplers", NULL);
    size_t shrinking = gltf_size(gltf, json, "minFilter", 0);
    Sampler sampler = {
        .filter = gltf_size(gltf, json, "magFilter", 0) == NEAREST ? FILTER_NEAREST : FILTER_LINEAR,
        .mipmaps = shrinking == NEAREST || shrinking == LINEAR ? MIPMAPS_OFF : MIPMAPS_NEAREST};
    for (int axis = 0; axis < 2; axis++) {
        size_t wrap = gltf_size(gltf, json, axis ? "wrapT" : "wrapS", 0);
        sampler.wrap[axis] = wrap == CLAMP_TO_EDGE     ? WRAP_CLAMP
                             : wrap == MIRRORED_REPEAT ? WRAP_MIRROR
                                                       : WRAP_REPEAT;
    }
    return sampler;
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

static Image *read_texture(Gltf *gltf, const Json *use, int cutoff) {
    const Json *texture = gltf_follow(gltf, use, "index", "textures", NULL);
    return texture ? find_variant(gltf, texture, cutoff, read_sampler(gltf, texture)) : NULL;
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
    int cutoff = mode == ALPHA_BLEND ? BLENDED : 0;
    if (mode == ALPHA_MASK) {
        double least = ceil(255 * gltf_number(gltf, json, "alphaCutoff", 0.5) / color[3]);
        cutoff = (int)CLAMP(least, 0, 256);
    }
    material->blends = mode == ALPHA_BLEND;
    material->look.style.color =
        gltf_color(color[0], color[1], color[2], material->blends ? color[3] : cutoff <= 255);
    material->look.texture = read_texture(gltf, use, cutoff);
    material->mapping = read_mapping(gltf, use);
}

static void read_emission(Gltf *gltf, const Json *json, GltfMaterial *material) {
    double color[3] = {0};
    double strength = gltf_number(
        gltf, gltf_extension(gltf, json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    gltf_numbers(gltf, json, "emissiveFactor", 3, color);
    Color emission = gltf_color(color[0] * strength, color[1] * strength, color[2] * strength, 0);
    const Json *use = emission ? gltf_field(gltf, json, "emissiveTexture", JSON_OBJECT) : NULL;
    material->look.emission_texture = read_texture(gltf, use, 0);
    // Without the texture that was to keep it to a part, all would glow.
    material->look.style.emission = use && !material->look.emission_texture ? 0 : emission;
    if (!material->look.emission_texture) return;
    material->emission_mapping = read_mapping(gltf, use);
    if (!material->look.texture) material->mapping = material->emission_mapping;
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
