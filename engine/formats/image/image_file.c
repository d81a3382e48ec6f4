// Decoding, but for PNG, is by SDL2_image. Each format's loader is called by name, since its own
// detection would also reach loaders that are little used and little tested.
#include "formats/image/image_file.h"

#include "base/memory.h"
#include "formats/image/image_header.h"
#include "formats/image/png_read.h"
#include "formats/image/reducer.h"

#include <SDL_image.h>
#include <string.h>

static SDL_Surface *load_surface(const void *bytes, size_t size, const ImageHeader *header) {
    static SDL_Surface *(*const loaders[])(SDL_RWops *) = {[IMAGE_BMP] = IMG_LoadBMP_RW,
                                                           [IMAGE_GIF] = IMG_LoadGIF_RW,
                                                           [IMAGE_JPEG] = IMG_LoadJPG_RW,
                                                           [IMAGE_TGA] = IMG_LoadTGA_RW};
    SDL_SetError("its data is damaged");
    SDL_RWops *stream = SDL_RWFromConstMem(bytes, (int)size);
    if (!stream) return NULL;
    SDL_Surface *stored = loaders[header->format](stream);
    SDL_RWclose(stream);
    if (stored && header->doubts_alpha && stored->format->BytesPerPixel == sizeof(Color))
        reveal_colors(stored->pixels, (size_t)stored->w * stored->h, 0);
    return stored;
}

static SDL_Surface *convert_surface(SDL_Surface *stored) {
    if (!stored) return NULL;
    // This also turns a palette's colour key into alpha.
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(stored, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(stored);
    return converted;
}

static Image *copy_surface(const SDL_Surface *surface, Error *error) {
    Image *image = image_create_uninitialised(surface->w, surface->h, error);
    for (int y = 0; image && y < image->height; y++)
        memcpy(image_row(image, y), (const char *)surface->pixels + (size_t)y * surface->pitch,
               image->width * sizeof(Color));
    return image;
}

static Image *decode_with_sdl(const void *bytes, size_t size, const ImageHeader *header,
                              const char *name, Error *error) {
    size_t two_surfaces = 2 * sizeof(Color) * header->width * header->height;
    if (!memory_charge(two_surfaces)) {
        error_set_out_of_memory(error);
        return NULL;
    }
    SDL_Surface *surface = convert_surface(load_surface(bytes, size, header));
    Image *image = surface ? copy_surface(surface, error) : NULL;
    if (!surface) error_set(error, "%s: cannot decode the image: %s", name, SDL_GetError());
    SDL_FreeSurface(surface);
    memory_refund(two_surfaces);
    return image;
}

// SDL2_image stops at the first pass of an interlaced GIF that has no rows, as the second has in
// one of up to four. Those are stored as rows 0, 2, 1, 3, so they are read plainly and swapped.
static Image *decode_gif(const uint8_t *bytes, size_t size, const ImageHeader *header,
                         const char *name, Error *error) {
    enum { INTERLACED = 0x40, FIRST_ROW_OF_SECOND_PASS = 4 };
    if (!(bytes[header->gif_flags_at] & INTERLACED) || header->height > FIRST_ROW_OF_SECOND_PASS)
        return decode_with_sdl(bytes, size, header, name, error);
    uint8_t *plain = memory_duplicate(bytes, size, 1);
    if (!plain) {
        error_set_out_of_memory(error);
        return NULL;
    }
    plain[header->gif_flags_at] ^= INTERLACED;
    Image *image = decode_with_sdl(plain, size, header, name, error);
    memory_free(plain);
    for (int x = 0; image && image->height > 2 && x < image->width; x++) {
        Pixel second = image_row(image, 1)[x];
        image_row(image, 1)[x] = image_row(image, 2)[x];
        image_row(image, 2)[x] = second;
    }
    return image;
}

static Image *decode(const void *bytes, size_t size, const ImageHeader *header, const char *name,
                     Error *error) {
    switch (header->format) {
    case IMAGE_PNG: return png_decode(bytes, size, header, name, error);
    case IMAGE_GIF: return decode_gif(bytes, size, header, name, error);
    default: return decode_with_sdl(bytes, size, header, name, error);
    }
}

Image *image_decode_colors(const void *bytes, size_t size, const char *name, Error *error) {
    ImageHeader header;
    if (!image_header_read(bytes, size, name, false, &header, error)) return NULL;
    return decode(bytes, size, &header, name, error);
}

Image *image_decode(const void *bytes, size_t size, const char *name, Error *error) {
    Image *image = image_decode_colors(bytes, size, name, error);
    if (image) image_premultiply(image);
    return image;
}

// What a colour key leaves out stays transparent.
static bool reduce_surface(SDL_Surface *stored, Reducer *reducer) {
    SDL_Surface *row = SDL_CreateRGBSurfaceWithFormatFrom(reducer_row(reducer), stored->w, 1, 32,
                                                          4 * stored->w, SDL_PIXELFORMAT_ARGB8888);
    bool good = row && SDL_SetSurfaceBlendMode(stored, SDL_BLENDMODE_NONE) == 0;
    for (int y = 0; good && y < stored->h; y++) {
        row->pixels = memset(reducer_row(reducer), 0, stored->w * sizeof(Color));
        good = SDL_BlitSurface(stored, &(SDL_Rect){0, y, stored->w, 1}, row, NULL) == 0;
        reducer_take_row(reducer);
    }
    SDL_FreeSurface(row);
    return good;
}

static bool reduce_with_sdl(const void *bytes, size_t size, const ImageHeader *header,
                            const char *name, Reducer *reducer, Error *error) {
    size_t surface = sizeof(Color) * header->width * header->height;
    if (!memory_charge(surface)) return fail_memory(error);
    SDL_Surface *stored = load_surface(bytes, size, header);
    bool good = stored && reduce_surface(stored, reducer);
    SDL_FreeSurface(stored);
    memory_refund(surface);
    return good || fail(error, "%s: cannot decode the image: %s", name, SDL_GetError());
}

Image *image_decode_texture(const void *bytes, size_t size, const char *name, bool opaque,
                            Error *error) {
    ImageHeader header;
    if (!image_header_read(bytes, size, name, true, &header, error)) return NULL;
    if (reducer_factor(header.width, header.height) == 1) {
        Image *image = decode(bytes, size, &header, name, error);
        if (image) (opaque ? image_make_opaque : image_premultiply)(image);
        return image;
    }
    Reducer reducer;
    bool good =
        reducer_open(&reducer, (int)header.width, (int)header.height, opaque, error) &&
        (header.format == IMAGE_PNG ? png_reduce(bytes, size, &header, name, &reducer, error)
                                    : reduce_with_sdl(bytes, size, &header, name, &reducer, error));
    return reducer_close(&reducer, good);
}
