// The window is the page's canvas. The page scales the frame, and sends events that are ready to
// use.
#include "platform/window_driver.h"

#include "platform/systems/web_page.h"

#include <string.h>
#include <wasm_simd128.h>

enum { RUN_PIXELS = 1 << 13 }; // few enough to be still in the cache when they are copied out

_Static_assert(IMAGE_SLACK >= 3, "the last vector may pass the frame's end");

bool driver_open(int width, int height, Error *error) {
    (void)error;
    page_request_size(width, height, true);
    return true;
}

void driver_close(void) {}

void driver_apply(const WindowSettings *settings) {
    page_apply(settings->title, settings->fullscreen, settings->relative_mouse,
               settings->cursor_hidden);
}

void driver_request_size(int width, int height, bool resizable) {
    page_request_size(width, height, resizable);
}

void driver_set_icon(const Image *icon) {
    (void)icon;
}

void driver_desktop_size(int *width, int *height) {
    page_desktop_size(width, height);
}

static v128_t to_opaque_rgba(v128_t pixels) {
    v128_t swapped =
        wasm_i8x16_shuffle(pixels, pixels, 2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15);
    return wasm_v128_or(swapped, wasm_u32x4_splat(COLOR_BLACK));
}

void driver_show(const Image *frame) {
    static uint32_t run[RUN_PIXELS];
    size_t total = (size_t)frame->width * frame->height;
    page_begin_frame(frame->width, frame->height);
    for (size_t first = 0; first < total; first += RUN_PIXELS) {
        const Pixel *pixels = frame->pixels + first;
        size_t count = MIN(total - first, RUN_PIXELS);
        for (size_t i = 0; i < count; i += 4)
            wasm_v128_store(run + i, to_opaque_rgba(wasm_v128_load(pixels + i)));
        page_put_pixels(first, run, count);
    }
}

bool driver_is_hidden(void) {
    return page_is_hidden();
}

double driver_refresh_rate(void) {
    return page_refresh_rate();
}

// The player can enter and leave full screen by the browser's own means.
static void follow_fullscreen(bool fullscreen) {
    WindowSettings settings = *window_settings();
    settings.fullscreen = fullscreen;
    window_apply(&settings);
}

bool driver_poll(Event *event) {
    for (Path name;;) {
        *event = (Event){0};
        if (!page_next_event(name.text, event->numbers, event->texts[0].text, event->texts[1].text,
                             sizeof name.text))
            return false;
        if (strcmp(name.text, "fullscreen") == 0) follow_fullscreen(event->numbers[0] != 0);
        for (; event->type < EVENT_TYPE_COUNT; event->type++)
            if (strcmp(name.text, EVENT_KINDS[event->type].name) == 0) return true;
    }
}

// A browser tells of no gamepad until one of its buttons is pressed.
bool driver_poll_gamepad(Event *event) {
    (void)event;
    return false;
}

bool driver_close_requested(void) {
    return page_is_closing();
}
