// Shrinks a picture that is too large to be an Image, row by row as it is decoded.
#pragma once

#include "render/core/image.h"

typedef struct {
    Image *result;
    Pixel *block;
    Image band; // the rows that make one of the result's
    int width, height, rows_taken;
    bool opaque;
} Reducer;

// The least whole factor that brings the size within the limits of an image file.
int reducer_factor(int64_t width, int64_t height);
bool reducer_open(Reducer *reducer, int width, int height, bool opaque, Error *error);
// Where the next row's Colors go.
Color *reducer_row(const Reducer *reducer);
void reducer_take_row(Reducer *reducer);
// Gives the result, or NULL unless `succeeded`.
Image *reducer_close(Reducer *reducer, bool succeeded);
