// Images as scripts see them. A canvas is an Image too.
#pragma once

#include "api/core/handles.h"

extern const ObjectType image_type, canvas_type;
extern const char *const FILTER_NAMES[]; // in the order of Filter

static inline Image *check_image(lua_State *L, int index) {
    return object_check(L, index, &image_type);
}

// Pushes the image's handle, which has a reference of its own.
static inline void push_image(lua_State *L, Image *image) {
    push_shared(L, &image_type, image);
}

// Reads and decodes a file that a script named. The caller owns the result; NULL on failure.
Image *load_image(const char *path, Error *error);
// The argument is an Image, or the path of one, which is loaded and takes its place on the stack.
Image *check_image_or_path(lua_State *L, int index);
// Raises if the image is the target: workers would read it while they write it.
void check_not_target(lua_State *L, const Image *image);

// Runs what is still to be drawn into the image.
const Image *image_finished(lua_State *L, const Image *image);

// Pushes the colour at the x and y that stand from `index` on, and returns 4.
int push_pixel(lua_State *L, const Image *image, int index);
// The same for the distance along the view. Returns 1.
int push_depth(lua_State *L, Image *image, int index);
