#include "platform/systems/sdl_events.h"

#include "base/numbers.h"
#include "platform/input/keys.h"
#include "platform/system.h"

#include <math.h>

static bool with_text(Event *event, Event made, const char *text) {
    *event = made;
    return path_format(&event->texts[0], "%s", text ? text : "");
}

// Greek is the first alphabet of Unicode after the Latin letters and their accents.
static bool has_latin_letters(void) {
    enum { GREEK = 0x370 };
    SDL_Keycode home = SDL_GetKeyFromScancode(SDL_SCANCODE_A);
    return home < GREEK;
}

// Keyboards for other alphabets have the US letters printed on them too, so those name the keys.
static bool translate_key(const SDL_KeyboardEvent *key, Event *event) {
    EventType type = key->state == SDL_PRESSED ? EVENT_KEY_PRESSED : EVENT_KEY_RELEASED;
    KeyName place = scancode_name(key->keysym.scancode);
    bool by_place =
        !has_latin_letters() && key->keysym.sym > ' ' && !(key->keysym.sym & SDLK_SCANCODE_MASK);
    KeyName name = by_place ? place : key_name(key->keysym.sym);
    return with_text(event, (Event){.type = type, .numbers = {key->repeat != 0}}, name.text) &&
           path_format(&event->texts[1], "%s", place.text);
}

static Event at_pointer(EventType type, const PointerMap *pointer, int x, int y) {
    return (Event){.type = type,
                   .numbers = {floor(x * pointer->scale[0] + pointer->offset[0]),
                               floor(y * pointer->scale[1] + pointer->offset[1])}};
}

static bool translate_motion(const SDL_MouseMotionEvent *motion, const PointerMap *pointer,
                             Event *event) {
    // Looking around must feel the same at any resolution, so relative motion is not scaled.
    bool relative = SDL_GetRelativeMouseMode();
    *event = at_pointer(EVENT_MOUSE_MOVED, pointer, motion->x, motion->y);
    event->numbers[2] = motion->xrel * (relative ? 1 : pointer->scale[0]);
    event->numbers[3] = motion->yrel * (relative ? 1 : pointer->scale[1]);
    event->numbers[4] = motion->which == SDL_TOUCH_MOUSEID;
    return true;
}

static bool translate_button(const SDL_MouseButtonEvent *button, const PointerMap *pointer,
                             Event *event) {
    EventType type = button->state == SDL_PRESSED ? EVENT_MOUSE_PRESSED : EVENT_MOUSE_RELEASED;
    *event = at_pointer(type, pointer, button->x, button->y);
    // LÖVE numbers the right button 2 and the middle one 3.
    bool swapped = button->button == SDL_BUTTON_RIGHT || button->button == SDL_BUTTON_MIDDLE;
    event->numbers[2] = swapped ? 5 - button->button : button->button;
    event->numbers[3] = button->which == SDL_TOUCH_MOUSEID;
    event->numbers[4] = button->clicks;
    return true;
}

static bool translate_window(const SDL_WindowEvent *window, Event *event) {
    bool gained = window->event == SDL_WINDOWEVENT_FOCUS_GAINED;
    *event = (Event){.type = EVENT_FOCUS, .numbers = {gained}};
    return gained || window->event == SDL_WINDOWEVENT_FOCUS_LOST;
}

static bool translate_drop(char *path, Event *event) {
    system_use_slashes(path);
    bool folder = system_file_info(path).kind == FILE_FOLDER;
    bool fits =
        with_text(event, (Event){.type = folder ? EVENT_FOLDER_DROPPED : EVENT_FILE_DROPPED}, path);
    SDL_free(path);
    return fits;
}

static Event of_gamepad(EventType type, SDL_JoystickID instance, double value) {
    return (Event){.type = type, .numbers = {instance + 1, value}};
}

static bool add_gamepad(int device, Event *event) {
    SDL_GameController *gamepad = SDL_GameControllerOpen(device);
    Event added = of_gamepad(EVENT_GAMEPAD_ADDED, SDL_JoystickGetDeviceInstanceID(device), 0);
    return gamepad && with_text(event, added, SDL_GameControllerName(gamepad));
}

static bool remove_gamepad(SDL_JoystickID instance, Event *event) {
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(instance));
    *event = of_gamepad(EVENT_GAMEPAD_REMOVED, instance, 0);
    return true;
}

static bool translate_gamepad_button(const SDL_ControllerButtonEvent *button, Event *event) {
    EventType type = button->state == SDL_PRESSED ? EVENT_GAMEPAD_PRESSED : EVENT_GAMEPAD_RELEASED;
    return button->button < GAMEPAD_BUTTON_COUNT &&
           with_text(event, of_gamepad(type, button->which, 0), GAMEPAD_BUTTONS[button->button]);
}

static bool translate_axis(const SDL_ControllerAxisEvent *axis, Event *event) {
    double value = MAX((double)axis->value / SDL_JOYSTICK_AXIS_MAX, -1);
    return axis->axis < GAMEPAD_AXIS_COUNT &&
           with_text(event, of_gamepad(EVENT_GAMEPAD_AXIS, axis->which, value),
                     GAMEPAD_AXES[axis->axis]);
}

bool translate_sdl_event(const SDL_Event *from, const PointerMap *pointer, Event *event) {
    switch (from->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: return translate_key(&from->key, event);
    case SDL_TEXTINPUT: return with_text(event, (Event){.type = EVENT_TEXT}, from->text.text);
    case SDL_MOUSEMOTION: return translate_motion(&from->motion, pointer, event);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return translate_button(&from->button, pointer, event);
    case SDL_MOUSEWHEEL:
        *event = (Event){.type = EVENT_WHEEL, .numbers = {from->wheel.x, from->wheel.y}};
        return true;
    case SDL_WINDOWEVENT: return translate_window(&from->window, event);
    case SDL_DROPFILE: return translate_drop(from->drop.file, event);
    case SDL_DROPTEXT: SDL_free(from->drop.file); return false;
    case SDL_CONTROLLERDEVICEADDED: return add_gamepad(from->cdevice.which, event);
    case SDL_CONTROLLERDEVICEREMOVED: return remove_gamepad(from->cdevice.which, event);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: return translate_gamepad_button(&from->cbutton, event);
    case SDL_CONTROLLERAXISMOTION: return translate_axis(&from->caxis, event);
    default: return false;
    }
}
