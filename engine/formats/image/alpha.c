#include "formats/image/alpha.h"

#include <string.h>

bool image_is_opaque(const Image *image) {
    enum { RUN = 16 }; // so that it compiles to vectors
    size_t count = (size_t)image->width * image->height, done = 0;
    Pixel all = COLOR_WHITE, lanes[RUN];
    memset(lanes, 0xFF, sizeof lanes);
    for (; done + RUN <= count; done += RUN)
#pragma GCC unroll 16
        for (size_t i = 0; i < RUN; i++)
            lanes[i] &= image->pixels[done + i];
    for (size_t i = 0; i < RUN; i++)
        all &= lanes[i] & image->pixels[MIN(done + i, count - 1)];
    return all >= COLOR_BLACK;
}

void image_make_opaque(Image *image) {
    reveal_colors(image->pixels, (size_t)image->width * image->height, UINT8_MAX);
}

void image_premultiply(Image *image) {
    enum { RUN = 16 }; // most runs are opaque, which vectors find out at once
    Pixel *pixels = image->pixels;
    for (size_t left = (size_t)image->width * image->height, count; left;
         left -= count, pixels += count) {
        count = MIN(left, RUN);
        Pixel all = count == RUN ? COLOR_BLACK : 0;
        if (all)
            for (size_t i = 0; i < RUN; i++)
                all &= pixels[i];
        if (all != COLOR_BLACK)
            for (size_t i = 0; i < count; i++)
                pixels[i] = color_premultiply(pixels[i]);
    }
}
