#include "platform/input/input.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

Input input;

static void copy_name(char *to, size_t size, const char *from) {
    snprintf(to, size, "%.*s", (int)size - 1, from);
}

static void set_key(const Event *event, bool down) {
    HeldKey held;
    copy_name(held.key.text, sizeof held.key.text, event->texts[0].text);
    copy_name(held.scancode.text, sizeof held.scancode.text, event->texts[1].text);
    for (int i = input.key_count - 1; i >= 0; i--)
        if (strcmp(input.keys[i].scancode.text, held.scancode.text) == 0)
            input.keys[i] = input.keys[--input.key_count];
    if (down && input.key_count < MOST_HELD_KEYS) input.keys[input.key_count++] = held;
}

static void set_mouse(const Event *event) {
    double button = event->numbers[2];
    input.mouse_x = event->numbers[0];
    input.mouse_y = event->numbers[1];
    if (event->type != EVENT_MOUSE_MOVED && button >= 1 && button <= MOUSE_BUTTON_COUNT)
        input.mouse_buttons[(int)button - 1] = event->type == EVENT_MOUSE_PRESSED;
}

static void set_focus(bool focused) {
    input.unfocused = !focused;
    if (focused) return;
    input.key_count = 0;
    memset(input.mouse_buttons, 0, sizeof input.mouse_buttons);
}

Gamepad *input_gamepad(double id) {
    for (int i = 0; i < MOST_GAMEPADS; i++)
        if (input.gamepads[i].id == id) return &input.gamepads[i];
    return NULL;
}

static void set_gamepad(const Event *event) {
    const char *name = event->texts[0].text;
    int id = (int)CLAMP(event->numbers[0], 1, INT_MAX);
    Gamepad *gamepad = input_gamepad(id);
    bool arrives = event->type == EVENT_GAMEPAD_PRESENT || event->type == EVENT_GAMEPAD_ADDED;
    if (arrives && !gamepad && (gamepad = input_gamepad(0))) {
        gamepad->id = id;
        copy_name(gamepad->name, sizeof gamepad->name, name);
    } else if (gamepad && event->type == EVENT_GAMEPAD_REMOVED) {
        *gamepad = (Gamepad){0};
    } else if (gamepad && event->type == EVENT_GAMEPAD_AXIS) {
        for (int i = 0; i < GAMEPAD_AXIS_COUNT; i++)
            if (strcmp(name, GAMEPAD_AXES[i]) == 0) gamepad->axes[i] = event->numbers[1];
    } else if (gamepad) {
        for (int i = 0; i < GAMEPAD_BUTTON_COUNT; i++)
            if (strcmp(name, GAMEPAD_BUTTONS[i]) == 0)
                gamepad->buttons[i] = event->type == EVENT_GAMEPAD_PRESSED;
    }
}

void input_apply(const Event *event) {
    switch (event->type) {
    case EVENT_KEY_PRESSED:
    case EVENT_KEY_RELEASED: set_key(event, event->type == EVENT_KEY_PRESSED); break;
    case EVENT_MOUSE_MOVED:
    case EVENT_MOUSE_PRESSED:
    case EVENT_MOUSE_RELEASED: set_mouse(event); break;
    case EVENT_FOCUS: set_focus(event->numbers[0] != 0); break;
    default:
        if (EVENT_KINDS[event->type].signature[0] == 'j') set_gamepad(event);
    }
}

const Gamepad *input_gamepad_of(const Joystick *joystick) {
    static const Gamepad unplugged;
    const Gamepad *gamepad = input_gamepad(joystick->id);
    return gamepad ? gamepad : &unplugged;
}
