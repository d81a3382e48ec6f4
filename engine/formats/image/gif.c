// A GIF's delays are whole hundredths of a second, and viewers slow down any under two. So a frame
// waits until the next one that is kept, and its delay is rounded against the running total.
#include "formats/image/gif.h"

#include "base/array.h"
#include "formats/image/palette.h"

#include <cgif.h>
#include <string.h>

enum { TICKS_PER_SECOND = 100, SHORTEST_DELAY = 2 };

struct Gif {
    CGIF *stream;
    GifWriter *write;
    void *context;
    ARRAY(uint8_t) bytes; // that are not yet written
    size_t header_size;   // of those
    bool out_of_memory, failed;
    int width, height;
    double ticks, written_ticks; // the time of all frames given, and of those written
    double waiting_since;        // below 0 until there is a frame
    Palette palette;             // these two are the frame that waits
    uint8_t indices[];
};

// It never tells cgif of a failure, after which some releases free a frame twice on closing.
static int append(void *context, const uint8_t *bytes, const size_t size) {
    Gif *gif = context;
    if (!array_reserve(&gif->bytes, size)) gif->out_of_memory = true;
    if (gif->out_of_memory) return 0;
    if (size) memcpy(gif->bytes.items + gif->bytes.count, bytes, size);
    gif->bytes.count += size;
    return 0;
}

Gif *gif_create(int width, int height, GifWriter *write, void *context, Error *error) {
    Gif *gif = memory_allocate(1, sizeof *gif + (size_t)width * height);
    if (gif) {
        *gif = (Gif){.write = write,
                     .context = context,
                     .width = width,
                     .height = height,
                     .waiting_since = -1};
        gif->stream = cgif_newgif(
            &(CGIF_Config){.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                           .width = (uint16_t)width,
                           .height = (uint16_t)height,
                           .numLoops = CGIF_INFINITE_LOOP,
                           .pWriteFn = append,
                           .pContext = gif});
        gif->header_size = gif->bytes.count;
        if (gif->stream) return gif;
        array_free(&gif->bytes);
    }
    memory_free(gif);
    error_set_out_of_memory(error);
    return NULL;
}

static bool write_waiting_frame(Gif *gif) {
    double delay = CLAMP(round(gif->ticks) - gif->written_ticks, SHORTEST_DELAY, UINT16_MAX);
    gif->written_ticks += delay;
    // cgif marks unchanged pixels with an entry past the palette's, and a table holds a power of
    // two. An odd count from 3 up leaves room in the table for that entry.
    int entries = MAX(gif->palette.count | 1, 3);
    CGIF_FrameConfig frame = {.pLocalPalette = gif->palette.colors[0],
                              .numLocalPaletteEntries = (uint16_t)entries,
                              .pImageData = gif->indices,
                              .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE,
                              .genFlags =
                                  CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                              .delay = (uint16_t)delay};
    return cgif_addframe(gif->stream, &frame) == CGIF_OK && !gif->out_of_memory;
}

static bool take_frame(Gif *gif, const Image *frame) {
    size_t count = (size_t)gif->width * gif->height;
    if (frame->width == gif->width && frame->height == gif->height)
        return palette_choose(frame->pixels, count, &gif->palette, gif->indices);
    Pixel *fitted = memory_allocate(count, sizeof *fitted);
    for (int y = 0; fitted && y < gif->height; y++) {
        const Pixel *row = image_row(frame, y * frame->height / gif->height);
        for (int x = 0; x < gif->width; x++)
            fitted[(size_t)y * gif->width + x] = row[x * frame->width / gif->width];
    }
    bool taken = fitted && palette_choose(fitted, count, &gif->palette, gif->indices);
    memory_free(fitted);
    return taken;
}

// Between calls, cgif has given only whole frames.
static bool write_piece(Gif *gif, Error *error) {
    size_t size = gif->bytes.count;
    if (size <= gif->header_size) return true;
    gif->bytes.count = gif->header_size = 0;
    return gif->write(gif->context, gif->bytes.items, size, error);
}

bool gif_add_frame(Gif *gif, const Image *frame, double seconds, Error *error) {
    const double tolerance = 1e-6;
    bool waiting = gif->waiting_since >= 0;
    if (!waiting || gif->ticks - gif->waiting_since > SHORTEST_DELAY - tolerance) {
        gif->waiting_since = -1;
        bool encoded = (!waiting || write_waiting_frame(gif)) && take_frame(gif, frame);
        gif->failed = encoded ? !write_piece(gif, error) : !fail_memory(error);
        if (gif->failed) return false;
        gif->waiting_since = gif->ticks;
    }
    gif->ticks += CLAMP(seconds * TICKS_PER_SECOND, 0, UINT16_MAX);
    return true;
}

bool gif_finish(Gif *gif, Error *error) {
    bool good = true, wanted = !gif->failed && gif->waiting_since >= 0;
    bool encoded = wanted && write_waiting_frame(gif);
    encoded = cgif_close(gif->stream) == CGIF_OK && encoded && !gif->out_of_memory;
    if (encoded) gif->bytes.count--; // the trailer
    if (wanted) good = encoded ? write_piece(gif, error) : fail_memory(error);
    array_free(&gif->bytes);
    memory_free(gif);
    return good;
}
