// An image that stands in the scene and always faces the eye.
#pragma once

#include "render/core/renderer.h"

typedef struct {
    Image *image;
    Rect source;        // the part of it that shows, which is not empty
    double position[3]; // of the anchor
    float anchor[2];    // in the image's pixels, from its top left corner
    float scale[2];     // units of the world for a pixel of the image; a negative one mirrors
    float angle;        // clockwise, about the anchor
    Color tint;         // with alpha below 255, or a translucent image, it is sorted and blended
    float light, value; // p.light and p.value
} Billboard;

// False when out of memory.
bool billboard_draw(Renderer *renderer, const Billboard *billboard);
