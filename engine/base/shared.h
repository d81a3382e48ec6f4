// Reference counting for what scripts, other objects and queued commands hold together.
// A shared struct has a Shared as its first member. Only the main thread counts.
#pragma once

#include <stdbool.h>

typedef struct {
    int references;
    bool queued;          // a recorded command will read it: see renderer_settle
    void *latest_command; // one of those, if its maker has noted it; otherwise NULL
    void (*destroy)(void *object);
} Shared;

// A new object's header, with one reference that its maker owns.
#define SHARED(destroy_function) ((Shared){.references = 1, .destroy = (destroy_function)})

// Both accept NULL.
static inline void *shared_retain(void *object) {
    if (object) ((Shared *)object)->references++;
    return object;
}

static inline void shared_release(void *object) {
    Shared *shared = object;
    if (shared && --shared->references == 0) shared->destroy(object);
}
