// Most names are SDL's, in lower case and without spaces. The table has the others.
#include "platform/input/keys.h"

#include <SDL.h>

_Static_assert((int)SCANCODE_COUNT == (int)SDL_NUM_SCANCODES, "SDL's count of scancodes");

const char *const GAMEPAD_BUTTONS[] = {"a",
                                       "b",
                                       "x",
                                       "y",
                                       "back",
                                       "guide",
                                       "start",
                                       "leftstick",
                                       "rightstick",
                                       "leftshoulder",
                                       "rightshoulder",
                                       "dpup",
                                       "dpdown",
                                       "dpleft",
                                       "dpright",
                                       NULL};
const char *const GAMEPAD_AXES[] = {"leftx",       "lefty",        "rightx", "righty",
                                    "triggerleft", "triggerright", NULL};

static const char *const RENAMED[SDL_NUM_SCANCODES] = {
    [SDL_SCANCODE_LCTRL] = "lctrl",
    [SDL_SCANCODE_RCTRL] = "rctrl",
    [SDL_SCANCODE_LSHIFT] = "lshift",
    [SDL_SCANCODE_RSHIFT] = "rshift",
    [SDL_SCANCODE_LALT] = "lalt",
    [SDL_SCANCODE_RALT] = "ralt",
    [SDL_SCANCODE_LGUI] = "lgui",
    [SDL_SCANCODE_RGUI] = "rgui",
    [SDL_SCANCODE_MODE] = "mode",
    [SDL_SCANCODE_NONUSHASH] = "nonus#",
    [SDL_SCANCODE_NONUSBACKSLASH] = "nonusbackslash",
};

KeyName scancode_name(int scancode) {
    KeyName name = {""};
    size_t length = 0;
    const char *from = RENAMED[scancode] ? RENAMED[scancode] : SDL_GetScancodeName(scancode);
    if (!*from) from = "unknown";
    if (SDL_strncmp(from, "Keypad ", 7) == 0) {
        length = SDL_strlcpy(name.text, "kp", sizeof name.text);
        from += 7;
    }
    for (; *from && length + 1 < sizeof name.text; from++)
        if (*from != ' ') name.text[length++] = (char)SDL_tolower(*from);
    return name;
}

KeyName key_name(int32_t keycode) {
    if (keycode & SDLK_SCANCODE_MASK) return scancode_name(keycode & (SCANCODE_COUNT - 1));
    // SDL gives a character as UTF-8, with a to z in capitals, and a control key as a word.
    KeyName name;
    SDL_strlcpy(name.text, keycode ? SDL_GetKeyName(keycode) : "unknown", sizeof name.text);
    SDL_strlwr(name.text);
    return name;
}
