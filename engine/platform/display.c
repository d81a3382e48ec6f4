#include "platform/display.h"

Display display;

bool display_fit_screen(Renderer *renderer, Image **screen, Error *error) {
    Extent size = display.resolution.width ? display.resolution : display.window;
    Image *old = *screen;
    if (old && old->width == size.width && old->height == size.height) return true;
    Image *made = image_create(size.width, size.height, error);
    if (!made) return false;
    *screen = made;
    bool drawn = renderer_target(renderer) != old ||
                 (renderer_set_target(renderer, made) && renderer_clear(renderer, COLOR_BLACK));
    shared_release(old);
    return drawn || fail_memory(error);
}
