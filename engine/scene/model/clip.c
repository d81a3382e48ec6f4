#include "scene/model/clip.h"

#include <math.h>
#include <stddef.h>

void channel_find(const Channel *channel, double time, KeySpan *span) {
    const float *times = channel->times;
    if (span->times == times) return;
    uint32_t from = 0, last = channel->key_count - 1;
    for (uint32_t count = channel->key_count; count > 1; count -= count / 2)
        from += times[from + count / 2] <= (float)time ? count / 2 : 0;
    *span = (KeySpan){times, from, from, 0};
    if (from == last || time <= times[from] || times[from + 1] == times[from]) return;
    span->to++;
    span->fraction = (float)((time - times[from]) / ((double)times[from + 1] - times[from]));
}

float channel_number(const Channel *channel, const KeySpan *span, uint32_t nth) {
    size_t width = channel->width;
    const float *values = channel->values + nth;
    float t = span->fraction;
    if (channel->interpolation != INTERPOLATE_CUBIC) {
        float from = values[span->from * width];
        return channel->interpolation == INTERPOLATE_STEP
                   ? from
                   : from + (values[span->to * width] - from) * t;
    }
    const float *from = values + 3 * width * span->from, *to = values + 3 * width * span->to;
    float seconds = span->times[span->to] - span->times[span->from];
    return from[width] + (to[width] - from[width]) * t * t * (3 - 2 * t) +
           seconds * t * (1 - t) * (from[2 * width] * (1 - t) - to[0] * t);
}

void channel_turn(const Channel *channel, const KeySpan *span, float turn[4]) {
    if (channel->interpolation == INTERPOLATE_LINEAR) {
        for (size_t i = 0; i < 4; i++)
            turn[i] = channel->values[span->from * (size_t)4 + i];
        turn_towards(turn, channel->values + span->to * (size_t)4, span->fraction);
        return;
    }
    for (uint32_t i = 0; i < 4; i++)
        turn[i] = channel_number(channel, span, i);
    turn_normalize(turn);
}

static float turn_dot(const float a[4], const float b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

void turn_normalize(float turn[4]) {
    float squares = turn_dot(turn, turn), scale = 1 / sqrtf(squares);
    bool usable = squares > 0 && squares < INFINITY;
    for (int i = 0; i < 4; i++)
        turn[i] = usable ? turn[i] * scale : (float)(i == 3);
}

// cglm's slerp would do, but that it goes the long way between turns that are all but opposite in
// sign, as neighbouring keys often are.
void turn_towards(float turn[4], const float other[4], float fraction) {
    const float near = 0.995F; // from here on a straight line is within 0.003 degrees of the arc
    float cosine = turn_dot(turn, other), shares[2] = {1 - fraction, fraction};
    if (fabsf(cosine) < near) {
        double angle = acos((double)fabsf(cosine));
        for (int i = 0; i < 2; i++)
            shares[i] = (float)sin(shares[i] * angle);
    }
    shares[1] = copysignf(shares[1], cosine);
    for (int i = 0; i < 4; i++)
        turn[i] = turn[i] * shares[0] + other[i] * shares[1];
    turn_normalize(turn);
}
