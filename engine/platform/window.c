#include "platform/window_driver.h"

enum { USUAL_REFRESH_RATE = 60 };

static bool is_open;
static WindowSettings current;

bool window_open(int width, int height, Error *error) {
    is_open = driver_open(width, height, error);
    return is_open;
}

void window_close(void) {
    is_open = false;
    driver_close();
}

bool window_is_open(void) {
    return is_open;
}

const WindowSettings *window_settings(void) {
    return &current;
}

void window_apply(const WindowSettings *settings) {
    current = *settings;
    if (is_open) driver_apply(&current);
}

void window_request_size(int width, int height, bool resizable) {
    if (is_open) driver_request_size(width, height, resizable);
}

void window_set_icon(const Image *icon) {
    if (is_open) driver_set_icon(icon);
}

void window_desktop_size(int *width, int *height) {
    if (is_open) driver_desktop_size(width, height);
}

void window_show(const Image *frame) {
    if (is_open) driver_show(frame);
}

bool window_is_hidden(void) {
    return is_open && driver_is_hidden();
}

double window_frame_period(void) {
    double rate = is_open ? driver_refresh_rate() : 0;
    return 1 / (rate > 0 ? rate : USUAL_REFRESH_RATE);
}

bool window_poll(Event *event) {
    return is_open && driver_poll(event);
}

bool window_poll_gamepad(Event *event) {
    if (!is_open || !driver_poll_gamepad(event)) return false;
    event->type = EVENT_GAMEPAD_PRESENT;
    return true;
}

bool window_close_requested(void) {
    return is_open && driver_close_requested();
}
