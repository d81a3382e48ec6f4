// A rectangle of an image's pixels, which several owners can share.
#pragma once

#include "render/core/image.h"

typedef struct {
    Shared shared;
    Rect rect;
} Quad;
