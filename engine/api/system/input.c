#include "api/system/input.h"

#include <limits.h>

void api_push_number(lua_State *L, double number) {
    lua_Integer whole;
    if (number == floor(number) && lua_numbertointeger(number, &whole))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, number);
}

int api_push_event(lua_State *L, const Event *event) {
    const double *number = event->numbers;
    const Path *text = event->texts;
    int top = lua_gettop(L);
    lua_pushstring(L, EVENT_KINDS[event->type].name);
    for (const char *letter = EVENT_KINDS[event->type].signature; *letter; letter++) {
        if (*letter == 'n') api_push_number(L, *number);
        if (*letter == 'b') lua_pushboolean(L, *number != 0);
        if (*letter == 'j') api_push_joystick(L, (int)CLAMP(*number, 1, INT_MAX));
        if (*letter == 's')
            lua_pushstring(L, text++->text);
        else
            number++;
    }
    return lua_gettop(L) - top;
}
