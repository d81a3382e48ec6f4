// graphics.skybox.
#include "render/polygons/skybox.h"

#include "api/core/modules.h"
#include "api/graphics/image.h"

static int skybox(lua_State *L) {
    int count = lua_istable(L, 1) ? SKYBOX_FACES : 1;
    lua_settop(L, 1);
    for (int i = 1; count > 1 && i <= count; i++) {
        lua_rawgeti(L, 1, i);
        luaL_argcheck(L, lua_rawlen(L, 1) == SKYBOX_FACES && object_test(L, -1, &image_type), 1,
                      "must be an Image, or a list of six");
    }
    Image *images[SKYBOX_FACES];
    for (int i = 0; i < count; i++) {
        images[i] = check_image(L, lua_gettop(L) - count + 1 + i);
        check_not_target(L, images[i]);
    }
    const Api *api = api_of(L);
    if (renderer_camera(api->renderer)->width > 0)
        luaL_error(L, "a skybox cannot be drawn with an orthographic camera");
    api_check_memory(L, skybox_draw(api->renderer, images, count, api->color));
    return 0;
}

void api_open_skybox(lua_State *L) {
    static const luaL_Reg functions[] = {{"skybox", skybox}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
