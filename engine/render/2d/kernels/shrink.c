#include "render/2d/shrink.h"

#include "render/core/kernels/pixels.h"

// Averages the squares that begin at `corner`, of which `columns` columns are in the image.
INLINE vuint average_squares(const Pixel *corner, size_t pitch, int columns, int factor) {
    uint32_t even[SHRINK_MAX_FACTOR * LANES], odd[SHRINK_MAX_FACTOR * LANES];
    for (int x = 0; x < factor * LANES; x += LANES) {
        vushort even_sum = {0}, odd_sum = {0};
        for (int y = 0; y < factor && x < columns; y++) {
            vuint pixels = load_uint(corner + y * pitch + x);
            even_sum += even_bytes(pixels);
            odd_sum += odd_bytes(pixels);
        }
        store_uint(even + x, (vuint)even_sum);
        store_uint(odd + x, (vuint)odd_sum);
    }
    vuint sums[2] = {{0}, {0}}, average = {0};
    for (int x = 0; x < factor; x++) {
        sums[0] += gather_uint(even + x, lane_numbers() * factor);
        sums[1] += gather_uint(odd + x, lane_numbers() * factor);
    }
    float share = 1.0F / (float)(factor * factor);
    for (int channel = 0; channel < 4; channel++) {
        vint sum = (vint)(sums[channel % 2] >> (channel / 2 * 16) & 0xFFFF);
        average |= channel_from(to_float(sum) * share, 8 * channel);
    }
    return average;
}

// The same for squares of two, which stills use, with no gathering.
INLINE vuint average_fours(const Pixel *corner, size_t pitch) {
    vushort even = (vushort)splat_uint(0x00020002), odd = even;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const Pixel *row = corner + i / 2 * pitch;
        vuint pixels =
            pick_lanes(load_uint(row), load_uint(row + LANES), lane_numbers() * 2 + i % 2);
        even += even_bytes(pixels);
        odd += odd_bytes(pixels);
    }
    return (vuint)(even >> 2 | odd >> 2 << 8);
}

void KERNEL(shrink_row)(void *context, size_t row, int worker) {
    (void)worker;
    const Shrink *shrink = context;
    int factor = shrink->factor, width = shrink->to->width;
    const Pixel *from = image_row(shrink->from, (int)row * factor);
    Pixel *to = image_row(shrink->to, (int)row);
    for (int x = 0; x < width; x += LANES) {
        const Pixel *corner = from + (size_t)x * factor;
        vuint average = factor == 2 ? average_fours(corner, shrink->from->width)
                                    : average_squares(corner, shrink->from->width,
                                                      (width - x) * factor, factor);
        if (x + LANES <= width)
            store_uint(to + x, average);
        else
            memcpy(to + x, &average, (width - x) * sizeof *to);
    }
}
