// Animation clips: keys over time for nodes' positions, orientations, scales and morph weights.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { CHANNEL_POSITION, CHANNEL_ORIENTATION, CHANNEL_SCALE, CHANNEL_WEIGHTS } ChannelKind;
typedef enum { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } Interpolation;

typedef struct {
    uint32_t node, key_count;
    uint32_t width; // numbers in a value
    uint8_t kind, interpolation;
    const float *times;  // they never fall
    const float *values; // a cubic key has three: its slope in, its value and its slope out
} Channel;

typedef struct {
    const char *name; // or NULL
    Channel *channels;
    uint32_t channel_count;
    double duration;
} Clip;

// A place between two keys. A zeroed one is none yet.
typedef struct {
    const float *times;
    uint32_t from, to;
    float fraction;
} KeySpan;

// Finds the time among the channel's keys, unless `span` is of the same ones.
void channel_find(const Channel *channel, double time, KeySpan *span);
// One number of the value there.
float channel_number(const Channel *channel, const KeySpan *span, uint32_t nth);
// The same for a turn, as x, y, z, w.
void channel_turn(const Channel *channel, const KeySpan *span, float turn[4]);

// Makes it of length 1, or no turn if it has no length.
void turn_normalize(float turn[4]);
// Takes `turn` a part of the shorter way to `other`, at an even speed.
void turn_towards(float turn[4], const float other[4], float fraction);
