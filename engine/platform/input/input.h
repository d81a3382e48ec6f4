// What is held down. It follows from the events alone, so a replay sees what the player saw.
#pragma once

#include "base/shared.h"
#include "platform/input/event.h"
#include "platform/input/keys.h"

enum { MOST_HELD_KEYS = 32, MOST_GAMEPADS = 8, MOUSE_BUTTON_COUNT = 16 };

typedef struct {
    KeyName key, scancode;
} HeldKey;

typedef struct {
    int id; // from 1; 0 marks a free slot
    char name[64];
    bool buttons[GAMEPAD_BUTTON_COUNT];
    double axes[GAMEPAD_AXIS_COUNT];
} Gamepad;

// What a script holds of a gamepad. It outlives that, and then reads as idle.
typedef struct {
    Shared shared;
    int id;
} Joystick;

typedef struct {
    HeldKey keys[MOST_HELD_KEYS];
    int key_count;
    double mouse_x, mouse_y;
    bool mouse_buttons[MOUSE_BUTTON_COUNT];
    Gamepad gamepads[MOST_GAMEPADS];
    bool unfocused;
    bool hidden;     // the console has the keys and buttons, so scripts see none held
    bool key_repeat; // whether scripts want repeated presses
} Input;

extern Input input;

// The event may hold any values at all: it can come from a file.
void input_apply(const Event *event);
// The slot with this id, or NULL.
Gamepad *input_gamepad(double id);
const Gamepad *input_gamepad_of(const Joystick *joystick);
