// Rows are too short for memset's and memcpy's set-up to pay.
#include "render/core/planes.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { LINE_VALUES = 16 };

void KERNEL(plane_fill)(void *to, size_t pitch, int width, int height, uint32_t value) {
    vuint values = splat_uint(value);
    for (int y = 0; y < height; y++) {
        uint32_t *row = (uint32_t *)to + y * pitch;
        int x = 0;
        for (; x + LANES <= width; x += LANES)
            memcpy(row + x, &values, sizeof values);
        for (; x < width; x++)
            memcpy(row + x, &value, sizeof value);
    }
}

void KERNEL(plane_copy)(void *to, size_t to_pitch, const void *from, size_t from_pitch, int width,
                        int height) {
    for (int y = 0; y < height; y++) {
        uint32_t *row = (uint32_t *)to + y * to_pitch;
        const uint32_t *source = (const uint32_t *)from + y * from_pitch;
        int x = 0;
        for (; x + LANES <= width; x += LANES)
            memcpy(row + x, source + x, sizeof(vuint));
        if (x < width) memcpy(row + x, source + x, (width - x) * sizeof *row);
    }
}

void KERNEL(plane_stream)(void *to, size_t to_pitch, const void *from, size_t from_pitch, int width,
                          int height) {
    for (int y = 0; y < height; y++) {
        float *row = (float *)to + y * to_pitch;
        const float *source = (const float *)from + y * from_pitch;
        // Only whole cache lines gain by it.
        int first = MIN((int)(-(uintptr_t)row / sizeof *row % LINE_VALUES), width);
        int end = first + (width - first) / LINE_VALUES * LINE_VALUES;
        for (int x = first; x < end; x += LANES)
            stream_float(row + x, load_float(source + x));
        if (first > 0) memcpy(row, source, first * sizeof *row);
        if (end < width) memcpy(row + end, source + end, (width - end) * sizeof *row);
    }
    finish_streaming();
}
