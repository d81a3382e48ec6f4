// Preloaded into a game that draws in software. It leaves out the SDL calls that convert and show
// each frame, and prints the mean time of the frames of each whole turn, in milliseconds.
#include <stdio.h>
#include <time.h>

#define SKIPPED(name)                                                                              \
    int name(void);                                                                                \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }

SKIPPED(SDL_LowerBlit)
SKIPPED(SDL_UpdateTexture)
SKIPPED(SDL_RenderClear)
SKIPPED(SDL_RenderCopy)
SKIPPED(SDL_Delay)

enum { FRAMES_A_TURN = 64, WARM_UP_TURNS = 2, SAMPLES_DESCRIPTOR = 3 };

void SDL_RenderPresent(void);
void SDL_RenderPresent(void) {
    static int frames;
    static double turn_start;
    if (++frames % FRAMES_A_TURN) return;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
    if (frames > WARM_UP_TURNS * FRAMES_A_TURN)
        dprintf(SAMPLES_DESCRIPTOR, "%f\n", (now - turn_start) / FRAMES_A_TURN);
    turn_start = now;
}
