// A glTF's pictures, decoded on the workers. The renderer goes by an image's alpha and carries the
// sampler with the image, so each way in which materials use a picture is an image of its own.
#include "base/pool.h"
#include "formats/gltf/gltf_parts.h"
#include "formats/image/image_file.h"

enum { WORK_A_BYTE_TO_DECODE = 16 };

// Blending two mipmaps costs twice as much and looks all but the same, so the nearest one is read.
static Sampler read_sampler(Gltf *gltf, const Json *texture) {
    const Json *json = gltf_follow(gltf, texture, "sampler", "samplers", NULL);
    size_t shrinking = gltf_size(gltf, json, "minFilter", 0);
    Sampler sampler = {
        .filter =
            gltf_size(gltf, json, "magFilter", 0) == GLTF_NEAREST ? FILTER_NEAREST : FILTER_LINEAR,
        .mipmaps =
            shrinking == GLTF_NEAREST || shrinking == GLTF_LINEAR ? MIPMAPS_OFF : MIPMAPS_NEAREST};
    for (int axis = 0; axis < 2; axis++) {
        size_t wrap = gltf_size(gltf, json, axis ? "wrapT" : "wrapS", 0);
        sampler.wrap[axis] = wrap == GLTF_CLAMP_TO_EDGE     ? WRAP_CLAMP
                             : wrap == GLTF_MIRRORED_REPEAT ? WRAP_MIRROR
                                                            : WRAP_REPEAT;
    }
    return sampler;
}

// A picture that cannot be had is left out.
static void warn(Gltf *gltf, const GltfImage *image, const Error *cause) {
    enum { WORK_OF_A_MESSAGE = 16 }; // its line is counted, at so many bytes to a unit
    Error warning;
    if (!gltf_spend(gltf, image->json, image->json->start / WORK_OF_A_MESSAGE)) return;
    json_report(&gltf->document, image->json, cause->message, &warning);
    gltf->assets->warn(gltf->assets->context, warning.message);
}

static void find_bytes(Gltf *gltf, GltfImage *image) {
    const Json *uri = gltf_field(gltf, image->json, "uri", JSON_STRING);
    const Json *view = gltf_follow(gltf, image->json, "bufferView", "bufferViews", NULL);
    if (view) gltf_view(gltf, view, &image->bytes);
    if (!view && !uri) gltf_fail(gltf, image->json, "has neither a uri nor a bufferView");
    if (view || gltf->failed) return;
    Error cause;
    uint8_t *bytes = gltf_fetch(gltf, uri, &image->bytes.size, &cause);
    if (bytes)
        image->bytes.bytes = gltf_keep(gltf, bytes);
    else
        warn(gltf, image, &cause);
}

uint32_t gltf_want_texture(Gltf *gltf, const Json *use, int cutoff) {
    const Json *json = gltf_follow(gltf, use, "index", "textures", NULL);
    GltfTexture texture = {.cutoff = cutoff, .sampler = read_sampler(gltf, json)};
    const Json *source = gltf_follow(gltf, json, "source", "images", &texture.image);
    if (!source) return 0;
    GltfImage *image = &gltf->images[texture.image];
    if (!image->json) {
        image->json = source;
        find_bytes(gltf, image);
    }
    if (!image->bytes.bytes) return 0;
    for (uint32_t known = image->last_texture; known && gltf_spend(gltf, json, 1);) {
        const GltfTexture *other = &gltf->textures.items[known - 1];
        if (other->cutoff == cutoff && !memcmp(&other->sampler, &texture.sampler, sizeof(Sampler)))
            return known;
        known = other->earlier;
    }
    texture.earlier = image->last_texture;
    if (!gltf_spend(gltf, source, image->bytes.size * WORK_A_BYTE_TO_DECODE)) return 0;
    if (!array_push(&gltf->textures, texture)) return gltf_out_of_memory(gltf);
    return image->last_texture = (uint32_t)gltf->textures.count;
}

static bool decode(const Gltf *gltf, GltfTexture *texture, Error *cause) {
    Bytes bytes = gltf->images[texture->image].bytes;
    Image *image = texture->decoded =
        image_decode_texture(bytes.bytes, bytes.size, "the picture", texture->cutoff == 0, cause);
    if (!image) return false;
    image->sampler = texture->sampler;
    for (size_t i = 0; texture->cutoff > 0 && i < (size_t)image->width * image->height; i++) {
        Pixel pixel = image->pixels[i];
        bool shows = (int)(pixel >> 24) >= texture->cutoff;
        image->pixels[i] = shows ? color_unpremultiply(pixel) | COLOR_BLACK : 0;
    }
    return true;
}

static void decode_on_worker(void *context, size_t index, int worker) {
    (void)worker;
    const Gltf *gltf = context;
    Error ignored;
    decode(gltf, &gltf->textures.items[index], &ignored);
}

// One that fails is tried again by itself, when more memory may be free.
void gltf_decode_textures(Gltf *gltf) {
    if (gltf->failed) return;
    pool_run(gltf->textures.count, decode_on_worker, gltf);
    for (size_t i = 0; i < gltf->textures.count && !gltf->failed; i++) {
        GltfTexture *texture = &gltf->textures.items[i];
        Error cause;
        if (!texture->decoded && !decode(gltf, texture, &cause))
            warn(gltf, &gltf->images[texture->image], &cause);
    }
}
