// What lighting and effects share: a block's place on the screen, and making colours of results.
#pragma once

#include "render/core/kernels/pixels.h"
#include "render/formula/finish.h"
#include "render/formula/kernels/interpreter.h"

// `ramp` is the value at the target's first pixel, its change for each column, and for each row.
INLINE Slice load_ramp(const float ramp[3], int x, int y, int rows, vfloat *room) {
    vfloat top = ramp[0] + to_float(x + lane_numbers()) * ramp[1];
    room[0] = top;
    if (ramp[2] == 0) return (Slice){(float *)room, ramp[1] == 0 ? SAME : ACROSS};
    if (ramp[1] == 0) {
        for (int row = 0; row < rows; row += LANES)
            room[row / LANES] = top + to_float(y + row + lane_numbers()) * ramp[2];
        return (Slice){(float *)room, DOWN};
    }
    for (int row = 0; row < rows; row++)
        room[row] = top + (float)(y + row) * ramp[2];
    return (Slice){(float *)room, BOTH};
}

INLINE vuint pack_color(vfloat red, vfloat green, vfloat blue) {
    return channel_from(red * 255, 16) | channel_from(green * 255, 8) |
           channel_from(blue * 255, 0) | COLOR_BLACK;
}

// The colour is opaque.
INLINE vuint finish_row(Finish finish, const Reader results[RESULT_ALPHA], ptrdiff_t row,
                        vuint source) {
    vfloat red = fetch(results[0], row), green = fetch(results[1], row),
           blue = fetch(results[2], row);
    if (finish == FINISH_PACK) return pack_color(red, green, blue);
    if (finish == FINISH_SCALE)
        return light_channels(source, join_factors((vuint)blue, (vuint)red), (vuint)green);
    return channel_from(channel_of(source, 16) * red + fetch(results[RESULT_ADDENDS], row), 16) |
           channel_from(channel_of(source, 8) * green + fetch(results[RESULT_ADDENDS + 1], row),
                        8) |
           channel_from(channel_of(source, 0) * blue + fetch(results[RESULT_ADDENDS + 2], row), 0) |
           COLOR_BLACK;
}
