#include "platform/input/event.h"

const EventKind EVENT_KINDS[EVENT_TYPE_COUNT] = {
    [EVENT_KEY_PRESSED] = {"keypressed", "ssb"},
    [EVENT_KEY_RELEASED] = {"keyreleased", "ss"},
    [EVENT_TEXT] = {"textinput", "s"},
    [EVENT_MOUSE_MOVED] = {"mousemoved", "nnnnb"},
    [EVENT_MOUSE_PRESSED] = {"mousepressed", "nnnbn"},
    [EVENT_MOUSE_RELEASED] = {"mousereleased", "nnnbn"},
    [EVENT_WHEEL] = {"wheelmoved", "nn"},
    [EVENT_RESIZE] = {"resize", "nn"},
    [EVENT_FOCUS] = {"focus", "b"},
    [EVENT_FILE_DROPPED] = {"filedropped", "s"},
    [EVENT_FOLDER_DROPPED] = {"directorydropped", "s"},
    [EVENT_GAMEPAD_PRESENT] = {"joystickpresent", "js"},
    [EVENT_GAMEPAD_ADDED] = {"joystickadded", "js"},
    [EVENT_GAMEPAD_REMOVED] = {"joystickremoved", "j"},
    [EVENT_GAMEPAD_PRESSED] = {"gamepadpressed", "js"},
    [EVENT_GAMEPAD_RELEASED] = {"gamepadreleased", "js"},
    [EVENT_GAMEPAD_AXIS] = {"gamepadaxis", "jsn"},
};
