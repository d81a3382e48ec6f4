// The window. With none open, the setters only remember their values and there are no events.
#pragma once

#include "platform/input/event.h"
#include "render/core/image.h"

typedef struct {
    char title[256];
    bool fullscreen, relative_mouse, cursor_hidden;
    bool unpaced; // a frame does not wait for the display's next refresh
} WindowSettings;

// The window appears when it shows its first frame.
bool window_open(int width, int height, Error *error);
void window_close(void);
bool window_is_open(void);

const WindowSettings *window_settings(void);
void window_apply(const WindowSettings *settings);
// Centres the window at a new size. A resize event follows, with the size that it really gets.
void window_request_size(int width, int height, bool resizable);
// On the web the page has its icon already.
void window_set_icon(const Image *icon);

// Leaves the size as it is if there is no window.
void window_desktop_size(int *width, int *height);

// Shows the frame, scaled up sharply and centred if it is not of the window's size.
void window_show(const Image *frame);
// Whether it is minimised, or its tab is not the one in front.
bool window_is_hidden(void);
// The time between the display's refreshes, in seconds.
double window_frame_period(void);

// False when no event is waiting. Mouse positions are in pixels of the frame last shown.
bool window_poll(Event *event);
// Takes the next gamepad that is plugged in already, and leaves other events waiting.
bool window_poll_gamepad(Event *event);
// Whether the user has asked to close the window. It leaves other events waiting.
bool window_close_requested(void);
