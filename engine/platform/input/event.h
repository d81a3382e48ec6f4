// Something that the user did. An event is its callback's name and arguments, so that one table
// drives the call into Lua, the recording and the replay.
#pragma once

#include "platform/files/path.h"

typedef enum {
    EVENT_KEY_PRESSED,
    EVENT_KEY_RELEASED,
    EVENT_TEXT,
    EVENT_MOUSE_MOVED,
    EVENT_MOUSE_PRESSED,
    EVENT_MOUSE_RELEASED,
    EVENT_WHEEL,
    EVENT_RESIZE,
    EVENT_FOCUS,
    EVENT_FILE_DROPPED,
    EVENT_FOLDER_DROPPED,
    EVENT_GAMEPAD_PRESENT, // before the first script loads; it has no callback
    EVENT_GAMEPAD_ADDED,
    EVENT_GAMEPAD_REMOVED,
    EVENT_GAMEPAD_PRESSED,
    EVENT_GAMEPAD_RELEASED,
    EVENT_GAMEPAD_AXIS,
    EVENT_TYPE_COUNT
} EventType;

// `signature` has a letter for each argument: s takes the next text; n (a number), b (a boolean)
// and j (a gamepad's id) take the next number.
typedef struct {
    const char *name, *signature;
} EventKind;

extern const EventKind EVENT_KINDS[EVENT_TYPE_COUNT];

typedef struct {
    EventType type;
    double numbers[5];
    Path texts[2];
} Event;
