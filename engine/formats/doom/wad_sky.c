// Doom's skies were drawn for an eye that cannot look up or down. So each gets a margin above and
// below, in which its last row fades into one colour that can run on for ever.
#include "formats/doom/wad_sky.h"

#include "formats/doom/wad_picture.h"

#include <stdlib.h>

enum { COLUMNS_A_TURN = 1024, USUAL_HEIGHT = 128, USUAL_HORIZON = 100, MARGIN = 16 };

// An episode has its own sky; levels named MAPnn change theirs at 12 and at 21.
const WadLump *wad_find_sky(const Wad *wad, WadName level) {
    WadNameText name = wad_name_text(level, (Token){0});
    char sky[] = "SKY1";
    if (name.text[0] == 'E' && name.text[2] == 'M') sky[3] = name.text[1];
    if ((level & 0xFFFFFF) == WAD_NAME("MAP")) {
        long number = strtol(name.text + 3, NULL, 10);
        sky[3] = (char)('1' + (number >= 12) + (number >= 21));
    }
    const WadLump *lump = wad_find_texture(wad, WAD_NAME(sky));
    return lump ? lump : wad_find_texture(wad, WAD_NAME("SKY1"));
}

static Pixel mean_of_row(const Image *image, int y) {
    Pixel mean = COLOR_BLACK;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum = 0;
        for (int x = 0; x < image->width; x++)
            sum += image_row(image, y)[x] >> shift & 255;
        mean |= sum / image->width << shift;
    }
    return mean;
}

// `amount` is from 0 to MARGIN.
static void fade_row(Pixel *to, const Pixel *from, int width, Pixel goal, uint32_t amount) {
    for (int x = 0; x < width; x++) {
        to[x] = COLOR_BLACK;
        for (int shift = 0; shift < 24; shift += 8)
            to[x] |=
                ((from[x] >> shift & 255) * (MARGIN - amount) + (goal >> shift & 255) * amount) /
                    MARGIN
                << shift;
    }
}

Image *wad_make_sky(const Image *texture, World *world, Error *error) {
    int width = texture->width, height = texture->height, last = height - 1;
    Image *sky = image_create_uninitialised(width, height + 2 * MARGIN, error);
    if (!sky) return NULL;
    Pixel above = mean_of_row(texture, 0), below = mean_of_row(texture, last);
    for (int y = -MARGIN; y < height + MARGIN; y++) {
        int edge = CLAMP(y, 0, last);
        fade_row(image_row(sky, MARGIN + y), image_row(texture, edge), width, y < 0 ? above : below,
                 abs(y - edge));
    }
    wad_mirror(sky); // Doom counts the columns with the yaw, from right to left
    int horizon =
        height - MIN(height, USUAL_HEIGHT) * (USUAL_HEIGHT - USUAL_HORIZON) / USUAL_HEIGHT;
    int repeats = MAX(COLUMNS_A_TURN / width, 1);
    world->sky_repeats = (float)repeats;
    world->sky_horizon = (float)(MARGIN + horizon) / (float)sky->height;
    return sky;
}
