// Preloaded into an engine, it plugs in a gamepad before the window opens.
#include <SDL.h>
#include <dlfcn.h>

SDL_Window *SDL_CreateWindow(const char *title, int x, int y, int w, int h, Uint32 flags) {
    __typeof__(SDL_CreateWindow) *create = dlsym(RTLD_NEXT, "SDL_CreateWindow");
    SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                              SDL_CONTROLLER_BUTTON_MAX, 0);
    return create(title, x, y, w, h, flags);
}
