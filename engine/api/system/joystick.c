// engine.joystick.
#include "api/core/arguments.h"
#include "api/core/handles.h"
#include "api/core/modules.h"
#include "api/system/input.h"
#include "base/memory.h"
#include "platform/input/input.h"

static const ObjectType joystick_type;

static const Joystick *check_joystick(lua_State *L) {
    return object_check(L, 1, &joystick_type);
}

static const Gamepad *check_gamepad(lua_State *L) {
    return input_gamepad_of(check_joystick(L));
}

static int get_id(lua_State *L) {
    lua_pushinteger(L, check_joystick(L)->id);
    return 1;
}

static int get_name(lua_State *L) {
    lua_pushstring(L, check_gamepad(L)->name);
    return 1;
}

static int is_connected(lua_State *L) {
    lua_pushboolean(L, check_gamepad(L)->id);
    return 1;
}

static int is_gamepad_down(lua_State *L) {
    const Gamepad *gamepad = check_gamepad(L);
    bool down = false;
    luaL_checkany(L, 2);
    for (int index = lua_gettop(L); index > 1; index--)
        down |= gamepad->buttons[check_choice(L, index, GAMEPAD_BUTTONS, -1)];
    lua_pushboolean(L, down);
    return 1;
}

static int get_gamepad_axis(lua_State *L) {
    int axis = check_choice(L, 2, GAMEPAD_AXES, -1);
    lua_pushnumber(L, check_gamepad(L)->axes[axis]);
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"getID", get_id},
    {"getName", get_name},
    {"isConnected", is_connected},
    {"isGamepad", is_connected},
    {"isGamepadDown", is_gamepad_down},
    {"getGamepadAxis", get_gamepad_axis},
    {NULL, NULL},
};
static const ObjectType joystick_type = {"Joystick", METHODS, NULL};

// The registry keeps each Joystick by a handle of its own, since a script may release the other.
void api_push_joystick(lua_State *L, int id) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "engine.joysticks");
    if (lua_rawgeti(L, -1, id) == LUA_TNIL) {
        lua_pop(L, 1);
        Joystick *made = object_push_new(L, &private_type, sizeof *made, memory_free);
        made->id = id;
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, id);
    }
    Joystick *joystick = object_check(L, -1, &private_type);
    lua_pop(L, 2);
    push_shared(L, &joystick_type, joystick);
}

static int get_joysticks(lua_State *L) {
    lua_newtable(L);
    for (int i = 0, count = 0; i < MOST_GAMEPADS; i++) {
        if (!input.gamepads[i].id) continue;
        api_push_joystick(L, input.gamepads[i].id);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int get_joystick_count(lua_State *L) {
    int count = 0;
    for (int i = 0; i < MOST_GAMEPADS; i++)
        count += input.gamepads[i].id != 0;
    lua_pushinteger(L, count);
    return 1;
}

void api_open_joystick(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"getJoysticks", get_joysticks}, {"getJoystickCount", get_joystick_count}, {NULL, NULL}};
    api_register(L, "joystick", functions);
}
