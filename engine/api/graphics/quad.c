#include "api/graphics/quad.h"

#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "base/memory.h"

static int set_viewport(lua_State *L) {
    Quad *quad = object_check(L, 1, &quad_type);
    quad->rect = check_rect(L, 2);
    return 0;
}

static int get_viewport(lua_State *L) {
    const Quad *quad = object_check(L, 1, &quad_type);
    return push_rect(L, quad->rect);
}

static const luaL_Reg QUAD_METHODS[] = {
    {"setViewport", set_viewport}, {"getViewport", get_viewport}, {NULL, NULL}};
const ObjectType quad_type = {"Quad", QUAD_METHODS, NULL};

void push_quad(lua_State *L, Rect rect) {
    Quad *quad = object_push_new(L, &quad_type, sizeof *quad, memory_free);
    quad->rect = rect;
}

static int new_quad(lua_State *L) {
    push_quad(L, check_rect(L, 1));
    return 1;
}

void api_open_quad(lua_State *L) {
    static const luaL_Reg functions[] = {{"newQuad", new_quad}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
