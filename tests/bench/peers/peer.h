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
    // A peer's threads may start on one core, and the system takes a while to spread them.
    static const double WARM_UP_SECONDS = 0.25, SECONDS = 0.25;
    double start = peer_seconds();
    for (int i = 0; i < WARM_UP_STEPS || peer_seconds() < start + WARM_UP_SECONDS; i++)
        step(context);
    start = peer_seconds();
    for (int i = 0; i < MOST_SAMPLES && (i < FEWEST_SAMPLES || peer_seconds() < start + SECONDS);
         i++) {
        double before = peer_seconds();
        step(context);
        printf("%.4f\n", (peer_seconds() - before) * 1000);
    }
}
