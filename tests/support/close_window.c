// close_window ID: asks a window to close, as a window manager's button does.
#include <X11/Xlib.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    Display *display = count == 2 ? XOpenDisplay(NULL) : NULL;
    if (!display) return 1;
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = strtoul(arguments[1], NULL, 10),
                                .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                                .format = 32,
                                .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(display, event.xclient.window, False, NoEventMask, &event);
    return XCloseDisplay(display);
}
