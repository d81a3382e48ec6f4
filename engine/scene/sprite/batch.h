// A list of sprites from one image or tileset.
#pragma once

#include "render/2d/paint.h"
#include "scene/sprite/tileset.h"

typedef struct {
    Transform placed;
    union {
        Rect source; // in a batch of an image
        size_t tile; // in one of a tileset
    };
    Color color;
    bool only_placed; // whole, and neither scaled nor turned
} BatchSprite;

typedef struct {
    Shared shared;
    Image *image; // one of these two is a reference, and the other NULL
    Tileset *set;
    Color color;
    ARRAY(BatchSprite) sprites;
} Batch;
