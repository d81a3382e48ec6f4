// Times a peer as tests/bench/child.lua times the engine, and prints a sample a line, in ms.
#pragma once

#include <stdio.h>
#include <time.h>

static inline double peer_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline void peer_measure(void (*step)(void *context), void *context) {
    enum { WARM_UP_STEPS = 2, FEWEST_SAMPLES = 5, MOST_SAMPLES = 2000 };
    static const double SECONDS = 0.25;
    for (int i = 0; i < WARM_UP_STEPS; i++)
        step(context);
    double start = peer_seconds();
    for (int i = 0; i < MOST_SAMPLES && (i < FEWEST_SAMPLES || peer_seconds() < start + SECONDS);
         i++) {
        double before = peer_seconds();
        step(context);
        printf("%.4f\n", (peer_seconds() - before) * 1000);
    }
}
