// engine.mouse.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/system/input.h"
#include "platform/input/input.h"
#include "platform/window.h"

static int get_x(lua_State *L) {
    api_push_number(L, input.mouse_x);
    return 1;
}

static int get_y(lua_State *L) {
    api_push_number(L, input.mouse_y);
    return 1;
}

static int get_position(lua_State *L) {
    get_x(L);
    return 1 + get_y(L);
}

static int is_down(lua_State *L) {
    bool down = false;
    luaL_checkany(L, 1);
    for (int index = lua_gettop(L); index > 0; index--)
        down |= input.mouse_buttons[check_index(L, index, MOUSE_BUTTON_COUNT)];
    lua_pushboolean(L, down && !input.hidden);
    return 1;
}

static int set_relative_mode(lua_State *L) {
    WindowSettings settings = *window_settings();
    settings.relative_mouse = check_boolean(L, 1);
    window_apply(&settings);
    return 0;
}

static int get_relative_mode(lua_State *L) {
    lua_pushboolean(L, window_settings()->relative_mouse);
    return 1;
}

static int set_visible(lua_State *L) {
    WindowSettings settings = *window_settings();
    settings.cursor_hidden = !check_boolean(L, 1);
    window_apply(&settings);
    return 0;
}

static int is_visible(lua_State *L) {
    lua_pushboolean(L, !window_settings()->cursor_hidden);
    return 1;
}

void api_open_mouse(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"getX", get_x},
        {"getY", get_y},
        {"getPosition", get_position},
        {"isDown", is_down},
        {"setRelativeMode", set_relative_mode},
        {"getRelativeMode", get_relative_mode},
        {"setVisible", set_visible},
        {"isVisible", is_visible},
        {NULL, NULL},
    };
    api_register(L, "mouse", functions);
}
