// LÖVE's names for keys and for the parts of a gamepad.
#pragma once

#include <stdint.h>

typedef struct {
    char text[24];
} KeyName;

enum { SCANCODE_COUNT = 512, GAMEPAD_BUTTON_COUNT = 15, GAMEPAD_AXIS_COUNT = 6 };

// Both end with NULL, and are in SDL's order.
extern const char *const GAMEPAD_BUTTONS[GAMEPAD_BUTTON_COUNT + 1];
extern const char *const GAMEPAD_AXES[GAMEPAD_AXIS_COUNT + 1];

// The name of a place on the keyboard: that of the key which a US layout has there.
KeyName scancode_name(int scancode);
// The name of a key in the user's layout.
KeyName key_name(int32_t keycode);
