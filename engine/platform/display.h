// The size of the screen: the image that scripts draw on and the window shows.
#pragma once

#include "render/core/renderer.h"

typedef struct {
    int width, height; // 0 when there is none
    bool locked;       // the user chose it, so scripts cannot change it
} Extent;

// The screen has the fixed resolution if there is one, and otherwise the window's size.
typedef struct {
    Extent window, resolution;
} Display;

extern Display display;

// Makes the screen, black, or replaces it if its size is not the one that `display` asks for.
bool display_fit_screen(Renderer *renderer, Image **screen, Error *error);
