// Preloaded into a game that draws in software, it prints each frame's time in milliseconds. It
// leaves out the sleep that a window without the focus takes and, unless SHOWN is defined, the SDL
// calls that convert and show a frame.
#include "../peer.h"

#include <dlfcn.h>

#define SKIPPED(name)                                                                              \
    int name(void);                                                                                \
    int name(void) {                                                                               \
        return 0;                                                                                  \
    }

SKIPPED(SDL_Delay)
#ifndef SHOWN
SKIPPED(SDL_LowerBlit)
SKIPPED(SDL_UpdateTexture)
SKIPPED(SDL_RenderClear)
SKIPPED(SDL_RenderCopy)
#endif

enum { WARM_UP_FRAMES = 64, SAMPLES_DESCRIPTOR = 3 };

void SDL_RenderPresent(void *renderer);
void SDL_RenderPresent(void *renderer) {
    static int frames;
    static double start;
#ifdef SHOWN
    ((void (*)(void *))dlsym(RTLD_NEXT, "SDL_RenderPresent"))(renderer);
#endif
    (void)renderer;
    if (++frames > WARM_UP_FRAMES)
        dprintf(SAMPLES_DESCRIPTOR, "%f\n", (peer_seconds() - start) * 1000);
#ifdef SHOWN
    // The engine waits for the display between frames, and so starts each with colder caches.
    nanosleep(&(struct timespec){.tv_nsec = 15000000}, NULL);
#endif
    start = peer_seconds();
}
