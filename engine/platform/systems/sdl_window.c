// Frames are drawn on the CPU, so they go to the window's own surface with no GPU between.
#include "platform/window_driver.h"

#include "base/pool.h"
#include "platform/systems/sdl_events.h"

#include <stdlib.h>

enum { PIXELS_PER_BAND = 1 << 17 };

static struct {
    SDL_Window *handle;
    int width, height; // in pixels, as last reported
    PointerMap pointer;
    bool shown, close_requested, size_requested;
} window;

// In many layouts the console's key is an accent, which would join the next letter. This runs as
// the key is read, since by the time that it is polled the next one may have been.
static int drop_accent(void *context, SDL_Event *event) {
    (void)context;
    if (event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_GRAVE) {
        SDL_ClearComposition(); // for Windows
        SDL_StartTextInput();   // resets X's input method
    }
    return 0;
}

static bool start_video(Error *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return fail(error, "cannot open a window (%s): --headless runs without one",
                    SDL_GetError());
    // With no display SDL settles for a driver that shows nothing.
    const char *driver = SDL_GetCurrentVideoDriver();
    bool blind = SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0;
    if (blind && !getenv("SDL_VIDEODRIVER"))
        return fail(error, "there is no display: --headless runs without a window");
    // X11 can show shared memory; SDL's default would pass each frame through OpenGL.
    if (blind || SDL_strcmp(driver, "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); // a game can be played without
    SDL_AddEventWatch(drop_accent, NULL);
    return true;
}

bool driver_open(int width, int height, Error *error) {
    if (!start_video(error)) return false;
    window.handle =
        SDL_CreateWindow("engine", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window.width = width;
    window.height = height;
    window.pointer = (PointerMap){.scale = {1, 1}};
    return window.handle || fail(error, "cannot open a window: %s", SDL_GetError());
}

void driver_close(void) {
    if (window.handle) SDL_DestroyWindow(window.handle);
    window.handle = NULL;
    SDL_Quit();
}

void driver_apply(const WindowSettings *settings) {
    SDL_SetWindowTitle(window.handle, settings->title);
    SDL_SetWindowFullscreen(window.handle,
                            settings->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    SDL_SetRelativeMouseMode(settings->relative_mouse);
    SDL_ShowCursor(!settings->cursor_hidden);
}

void driver_request_size(int width, int height, bool resizable) {
    const SDL_Surface *surface = SDL_GetWindowSurface(window.handle);
    if (!window_settings()->fullscreen &&
        !(surface && surface->w == width && surface->h == height)) {
        int centre = SDL_WINDOWPOS_CENTERED_DISPLAY(SDL_GetWindowDisplayIndex(window.handle));
        if (SDL_GetWindowFlags(window.handle) & SDL_WINDOW_MAXIMIZED)
            SDL_RestoreWindow(window.handle);
        SDL_SetWindowSize(window.handle, width, height);
        SDL_SetWindowPosition(window.handle, centre, centre);
        window.size_requested = true;
    }
    SDL_SetWindowResizable(window.handle, resizable);
}

void driver_set_icon(const Image *icon) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, icon->width, icon->height, 32, SDL_PIXELFORMAT_ARGB8888);
    if (!surface) return;
    Color *colors = surface->pixels;
    for (size_t i = 0; i < (size_t)icon->width * icon->height; i++)
        colors[i] = color_unpremultiply(icon->pixels[i]);
    SDL_SetWindowIcon(window.handle, surface);
    SDL_FreeSurface(surface);
}

// Enlarges by whole steps, so that all pixels are the same size.
static SDL_Rect place_frame(const Image *frame, const SDL_Surface *surface) {
    double scale = MIN((double)surface->w / frame->width, (double)surface->h / frame->height);
    if (scale > 1) scale = floor(scale);
    int width = MAX((int)(frame->width * scale), 1), height = MAX((int)(frame->height * scale), 1);
    return (SDL_Rect){(surface->w - width) / 2, (surface->h - height) / 2, width, height};
}

static void map_pointer(const Image *frame, const SDL_Surface *surface, SDL_Rect place) {
    int width, height; // in points, which on a dense display are larger than pixels
    SDL_GetWindowSize(window.handle, &width, &height);
    double across = (double)frame->width / place.w, down = (double)frame->height / place.h;
    window.pointer = (PointerMap){{across * surface->w / width, down * surface->h / height},
                                  {-place.x * across, -place.y * down}};
}

static void blacken_margins(SDL_Surface *surface, SDL_Rect place) {
    int right = place.x + place.w, bottom = place.y + place.h;
    SDL_Rect margins[] = {{0, 0, surface->w, place.y},
                          {0, bottom, surface->w, surface->h - bottom},
                          {0, place.y, place.x, place.h},
                          {right, place.y, surface->w - right, place.h}};
    SDL_FillRects(surface, margins, COUNT_OF(margins), 0);
}

typedef struct {
    const Image *frame;
    const SDL_Surface *surface;
    SDL_Rect place;
    size_t bands;
} Showing;

// A blit changes both of its surfaces' records, so each band has its own, over the same pixels.
static void copy_band(void *context, size_t band, int worker) {
    (void)worker;
    const Showing *showing = context;
    const Image *frame = showing->frame;
    const SDL_Surface *surface = showing->surface;
    SDL_Rect place = showing->place;
    int first = (int)(frame->height * band / showing->bands);
    int end = (int)(frame->height * (band + 1) / showing->bands);
    int top = first * place.h / frame->height, bottom = end * place.h / frame->height;
    char *corner = (char *)surface->pixels + (ptrdiff_t)(place.y + top) * surface->pitch +
                   (ptrdiff_t)place.x * surface->format->BytesPerPixel;
    SDL_Surface *from = SDL_CreateRGBSurfaceWithFormatFrom(
        image_row(frame, first), frame->width, end - first, 32, frame->width * (int)sizeof(Pixel),
        SDL_PIXELFORMAT_RGB888);
    SDL_Surface *to = SDL_CreateRGBSurfaceWithFormatFrom(corner, place.w, bottom - top,
                                                         surface->format->BitsPerPixel,
                                                         surface->pitch, surface->format->format);
    SDL_BlitScaled(from, NULL, to, NULL);
    SDL_FreeSurface(from);
    SDL_FreeSurface(to);
}

void driver_show(const Image *frame) {
    // Only once: SDL counts a minimised window as hidden, and would bring it back.
    if (!window.shown) SDL_ShowWindow(window.handle);
    window.shown = true;
    SDL_Surface *surface = SDL_GetWindowSurface(window.handle);
    if (!surface) return;
    SDL_Rect place = place_frame(frame, surface);
    map_pointer(frame, surface, place);
    blacken_margins(surface, place);
    size_t bands = divide_up((size_t)place.w * place.h, PIXELS_PER_BAND);
    Showing showing = {frame, surface, place, MIN(bands, (size_t)frame->height)};
    pool_run(showing.bands, copy_band, &showing);
    SDL_UpdateWindowSurface(window.handle);
}

bool driver_is_hidden(void) {
    return window.shown &&
           SDL_GetWindowFlags(window.handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

void driver_desktop_size(int *width, int *height) {
    SDL_DisplayMode mode;
    if (SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window.handle), &mode) != 0) return;
    *width = mode.w;
    *height = mode.h;
}

double driver_refresh_rate(void) {
    SDL_DisplayMode mode;
    bool known = SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window.handle), &mode) == 0;
    return known ? mode.refresh_rate : 0;
}

// A drag sends many sizes in a frame; only the last one matters. A window manager may refuse a
// request, so the size is told after one even if it is the same.
static bool poll_size(Event *event) {
    const SDL_Surface *surface = SDL_GetWindowSurface(window.handle);
    if (!surface) return false;
    if (surface->w == window.width && surface->h == window.height && !window.size_requested)
        return false;
    window.size_requested = false;
    window.width = surface->w;
    window.height = surface->h;
    *event = (Event){.type = EVENT_RESIZE, .numbers = {surface->w, surface->h}};
    return true;
}

bool driver_poll(Event *event) {
    for (SDL_Event from; SDL_PollEvent(&from);) {
        if (from.type == SDL_QUIT) window.close_requested = true;
        if (translate_sdl_event(&from, &window.pointer, event)) return true;
    }
    return poll_size(event);
}

bool driver_poll_gamepad(Event *event) {
    const Uint32 added = SDL_CONTROLLERDEVICEADDED;
    SDL_PumpEvents();
    for (SDL_Event from; SDL_PeepEvents(&from, 1, SDL_GETEVENT, added, added) > 0;)
        if (translate_sdl_event(&from, &window.pointer, event)) return true;
    return false;
}

bool driver_close_requested(void) {
    if (SDL_QuitRequested()) window.close_requested = true;
    return window.close_requested;
}
