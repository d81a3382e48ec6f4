#include "formats/image/alpha_mask.h"

#include "base/pool.h"
#include "formats/image/image_file.h"

typedef struct {
    const Image *colors, *mask;
    Image *result;
    bool by_brightness;
} Masking;

static Pixel stretched_pixel(const Image *image, const Image *to, int x, int y) {
    if (!image) return COLOR_WHITE;
    if (image->width == to->width && image->height == to->height) return image_row(image, y)[x];
    return image_row(image, y * image->height / to->height)[x * image->width / to->width];
}

static void mask_row(void *context, size_t y, int worker) {
    (void)worker;
    const Masking *masking = context;
    Pixel *row = image_row(masking->result, (int)y);
    for (int x = 0; x < masking->result->width; x++) {
        Pixel color = stretched_pixel(masking->colors, masking->result, x, (int)y);
        Pixel mask = stretched_pixel(masking->mask, masking->result, x, (int)y);
        uint32_t brightness = ((mask >> 16 & 255) + (mask >> 8 & 255) + (mask & 255)) / 3;
        uint32_t opacity = masking->by_brightness ? brightness : mask >> 24;
        row[x] = 0;
        for (int shift = 0; shift < 32; shift += 8)
            row[x] |= ((color >> shift & 255) * opacity + 127) / 255 << shift;
    }
}

Image *image_apply_mask(const Image *colors, const Image *mask, Error *error) {
    const Image *other = colors ? colors : mask;
    Image *result = image_create_uninitialised(MAX(mask->width, other->width),
                                               MAX(mask->height, other->height), error);
    if (result)
        pool_run(result->height, mask_row, &(Masking){colors, mask, result, image_is_opaque(mask)});
    return result;
}
