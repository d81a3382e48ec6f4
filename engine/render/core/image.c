#include "render/core/image.h"

#include "base/memory.h"

#include <string.h>

static void destroy_image(void *object) {
    Image *image = object;
    image_changed(image);
    memory_free(image->tile_notes);
    memory_free(image->depth);
    shared_release(image->previous);
    memory_free(image->pixels - IMAGE_SLACK);
    memory_free(image);
}

Image *image_create_uninitialised(int width, int height, Error *error) {
    if (width < 1 || height < 1 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE) {
        error_set(error, "an image of %dx%d pixels is not allowed: each side must be 1 to %d",
                  width, height, IMAGE_MAX_SIDE);
        return NULL;
    }
    size_t count = (size_t)width * height;
    Image *image = memory_allocate(1, sizeof *image);
    Pixel *block = memory_allocate_aligned(IMAGE_SLACK + count + IMAGE_SLACK, sizeof *block);
    if (!image || !block) {
        memory_free(image);
        memory_free(block);
        error_set_out_of_memory(error);
        return NULL;
    }
    memset(block, 0, IMAGE_SLACK * sizeof *block);
    memset(block + IMAGE_SLACK + count, 0, IMAGE_SLACK * sizeof *block);
    *image = (Image){.shared = SHARED(destroy_image),
                     .width = width,
                     .height = height,
                     .pixels = block + IMAGE_SLACK};
    return image;
}

Image *image_create(int width, int height, Error *error) {
    Image *image = image_create_uninitialised(width, height, error);
    if (image) memset(image->pixels, 0, (size_t)width * height * sizeof(Pixel));
    return image;
}

void image_changed(Image *image) {
    image->as_drawn = false;
    if (!image->mipmaps && !image->runs) return;
    shared_release(image->mipmaps);
    memory_free(image->runs);
    image->mipmaps = NULL;
    image->runs = NULL;
}

void image_set_sampler(Image *image, Sampler sampler) {
    image->sampler = sampler;
    shared_release(image->mipmaps);
    image->mipmaps = NULL;
}
