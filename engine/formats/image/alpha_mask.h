// Joins a texture and the separate picture that holds its opacity.
#pragma once

#include "render/core/image.h"

// A new image, as large each way as the larger of the two. The opacity is the mask's alpha, or its
// brightness if it is opaque throughout. No `colors` means white. NULL on failure.
Image *image_apply_mask(const Image *colors, const Image *mask, Error *error);
