// engine.keyboard.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/names.h"
#include "platform/input/input.h"

#include <ctype.h>
#include <string.h>

// Pushes the set of scancodes' names, which is made on first use and kept only once it is whole.
static void push_known_names(lua_State *L) {
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    for (int scancode = 0; scancode < SCANCODE_COUNT; scancode++) {
        KeyName name = scancode_name(scancode);
        lua_pushboolean(L, true);
        lua_setfield(L, -2, name.text);
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

// In some layout, any character but a capital or a space is a key.
static bool is_character_key(const char *name) {
    const unsigned char *byte = (const unsigned char *)name;
    if (*byte <= ' ' || isupper(*byte)) return false;
    while ((*++byte & 0xC0) == 0x80) {
    }
    return !*byte;
}

static const char *check_name(lua_State *L, int index, bool is_scancode) {
    const char *name = luaL_checkstring(L, index);
    if (!is_scancode && is_character_key(name)) return name;
    push_known_names(L);
    if (lua_getfield(L, -1, name) != LUA_TNIL) {
        lua_pop(L, 2);
        return name;
    }
    Suggestion suggestion = {.typed = name};
    for (; lua_next(L, -2); lua_pop(L, 1))
        suggestion_consider(&suggestion, lua_tostring(L, -2));
    if (strcasecmp(name, "enter") == 0) suggestion.best = "return";
    if (strcasecmp(name, "esc") == 0) suggestion.best = "escape";
    if (strcmp(name, " ") == 0) suggestion.best = "space";
    suggestion_raise(L, &suggestion, is_scancode ? "scancode" : "key");
}

static int push_any_down(lua_State *L, bool by_scancode) {
    bool down = false;
    luaL_checkany(L, 1);
    for (int index = lua_gettop(L); index > 0; index--) {
        const char *name = check_name(L, index, by_scancode);
        for (const HeldKey *held = input.keys; held < input.keys + input.key_count; held++)
            down = down || strcmp(name, by_scancode ? held->scancode.text : held->key.text) == 0;
    }
    lua_pushboolean(L, down && !input.hidden);
    return 1;
}

static int is_down(lua_State *L) {
    return push_any_down(L, false);
}

static int is_scancode_down(lua_State *L) {
    return push_any_down(L, true);
}

static int set_key_repeat(lua_State *L) {
    input.key_repeat = check_boolean(L, 1);
    return 0;
}

static int has_key_repeat(lua_State *L) {
    lua_pushboolean(L, input.key_repeat);
    return 1;
}

void api_open_keyboard(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"isDown", is_down},
        {"isScancodeDown", is_scancode_down},
        {"setKeyRepeat", set_key_repeat},
        {"hasKeyRepeat", has_key_repeat},
        {NULL, NULL},
    };
    api_register(L, "keyboard", functions);
}
