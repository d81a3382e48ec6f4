#include "formats/image/reducer.h"

#include "base/memory.h"
#include "formats/image/image_file.h"
#include "render/2d/shrink.h"

#include <string.h>

int reducer_factor(int64_t width, int64_t height) {
    int factor = 1;
    while (MAX(width, height) / factor > IMAGE_MAX_SIDE ||
           (width / factor) * (height / factor) > IMAGE_FILE_MAX_PIXELS)
        factor++;
    return factor;
}

bool reducer_open(Reducer *reducer, int width, int height, bool opaque, Error *error) {
    int factor = reducer_factor(width, height), across = MAX(width, factor);
    *reducer = (Reducer){.width = width, .height = height, .opaque = opaque};
    reducer->block = memory_allocate_zeroed((size_t)across * factor + IMAGE_SLACK, sizeof(Pixel));
    if (!reducer->block) return fail_memory(error);
    reducer->band = (Image){.width = across, .height = factor, .pixels = reducer->block};
    reducer->result = image_create(across / factor, MAX(height / factor, 1), error);
    return reducer->result;
}

Color *reducer_row(const Reducer *reducer) {
    return image_row(&reducer->band, reducer->rows_taken % reducer->band.height);
}

// A picture that is thinner than the factor repeats its last row or column.
void reducer_take_row(Reducer *reducer) {
    Image *band = &reducer->band;
    Color *row = reducer_row(reducer);
    int factor = band->height, y = reducer->rows_taken / factor;
    for (int x = reducer->width; x < band->width; x++)
        row[x] = row[x - 1];
    if (++reducer->rows_taken == reducer->height)
        for (; reducer->rows_taken < factor; reducer->rows_taken++)
            memcpy(reducer_row(reducer), row, band->width * sizeof *row);
    if (reducer->rows_taken % factor) return;
    (reducer->opaque ? image_make_opaque : image_premultiply)(band);
    Image to = {
        .width = reducer->result->width, .height = 1, .pixels = image_row(reducer->result, y)};
    KERNEL_FOR_CPU(shrink_row)(&(Shrink){band, &to, factor}, 0, 0);
}

Image *reducer_close(Reducer *reducer, bool succeeded) {
    memory_free(reducer->block);
    if (!succeeded) shared_release(reducer->result);
    return succeeded ? reducer->result : NULL;
}
