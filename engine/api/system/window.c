// engine.window. A new size takes hold at once, so that a script can lay itself out in load.
#include "platform/window.h"
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "platform/display.h"
#include "platform/input/input.h"

#include <stdio.h>

static Extent check_extent(lua_State *L) {
    int width = (int)check_range(L, 1, 1, IMAGE_MAX_SIDE);
    return (Extent){width, (int)check_range(L, 2, 1, IMAGE_MAX_SIDE), false};
}

static void change_extent(lua_State *L, Extent *extent, Extent wanted) {
    if (extent->locked) return;
    Error error;
    Extent before = *extent;
    *extent = wanted;
    if (display_fit_screen(api_of(L)->renderer, &api_of(L)->screen, &error)) return;
    *extent = before;
    api_raise(L, &error);
}

static int set_mode(lua_State *L) {
    static const char *const options[] = {"fullscreen", "resizable", "paced", "vsync", NULL};
    Extent size = check_extent(L);
    WindowSettings settings = *window_settings();
    bool resizable = true;
    settings.unpaced = false;
    if (check_options(L, 3, options)) {
        settings.fullscreen = field_boolean(L, 3, "fullscreen", settings.fullscreen);
        resizable = field_boolean(L, 3, "resizable", resizable);
        settings.unpaced = !field_boolean(L, 3, "paced", true);
    }
    window_apply(&settings);
    if (!settings.fullscreen) change_extent(L, &display.window, size);
    window_request_size(display.window.width, display.window.height, resizable);
    lua_pushboolean(L, true);
    return 1;
}

static int push_extent(lua_State *L, Extent extent) {
    return extent.width ? push_integer_pair(L, extent.width, extent.height) : 0;
}

static int get_mode(lua_State *L) {
    return push_extent(L, display.window);
}

static int get_desktop_dimensions(lua_State *L) {
    Extent size = display.window;
    window_desktop_size(&size.width, &size.height);
    return push_extent(L, size);
}

static int set_resolution(lua_State *L) {
    change_extent(L, &display.resolution, lua_isnoneornil(L, 1) ? (Extent){0} : check_extent(L));
    return 0;
}

static int get_resolution(lua_State *L) {
    return push_extent(L, display.resolution);
}

static int set_fullscreen(lua_State *L) {
    WindowSettings settings = *window_settings();
    settings.fullscreen = check_boolean(L, 1);
    window_apply(&settings);
    return 0;
}

static int get_fullscreen(lua_State *L) {
    lua_pushboolean(L, window_settings()->fullscreen);
    return 1;
}

static int set_title(lua_State *L) {
    const char *title = luaL_checkstring(L, 1);
    WindowSettings settings = *window_settings();
    snprintf(settings.title, sizeof settings.title, "%s", title);
    window_apply(&settings);
    return 0;
}

static int get_title(lua_State *L) {
    lua_pushstring(L, window_settings()->title);
    return 1;
}

static int has_focus(lua_State *L) {
    lua_pushboolean(L, !input.unfocused);
    return 1;
}

static int is_open(lua_State *L) {
    lua_pushboolean(L, window_is_open());
    return 1;
}

void api_open_window(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"setMode", set_mode},
        {"getMode", get_mode},
        {"getDesktopDimensions", get_desktop_dimensions},
        {"setResolution", set_resolution},
        {"getResolution", get_resolution},
        {"setFullscreen", set_fullscreen},
        {"getFullscreen", get_fullscreen},
        {"setTitle", set_title},
        {"getTitle", get_title},
        {"hasFocus", has_focus},
        {"isOpen", is_open},
        {NULL, NULL},
    };
    api_register(L, "window", functions);
}
