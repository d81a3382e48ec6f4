// What a system gives to window.c: SDL on the desktop, the page on the web. Each does what its
// namesake in window.h says. But for the first two, they are called only while a window is open.
#pragma once

#include "platform/window.h"

bool driver_open(int width, int height, Error *error);
// Also called if it never opened.
void driver_close(void);
void driver_apply(const WindowSettings *settings);
void driver_request_size(int width, int height, bool resizable);
void driver_set_icon(const Image *icon);
void driver_desktop_size(int *width, int *height);
void driver_show(const Image *frame);
bool driver_is_hidden(void);
// In refreshes a second, or 0 if it is not known.
double driver_refresh_rate(void);
bool driver_poll(Event *event);
bool driver_poll_gamepad(Event *event);
bool driver_close_requested(void);
