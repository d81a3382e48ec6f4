// Images and tiles that stand in the 3D scene.
#include "render/billboards/billboard.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/formula/lighting.h"
#include "api/graphics/image.h"
#include "api/sprite/tileset.h"

// `count` arguments were given.
static inline float optional_float(lua_State *L, int index, int count, float fallback) {
    return index > count ? fallback : (float)optional_number(L, index, fallback);
}

// x, y, z and the scale stand from `place` on, and the light and value from `lighting` on.
static inline Billboard check_billboard(lua_State *L, Image *image, int place, int lighting) {
    int count = lua_gettop(L);
    Billboard billboard = {.image = image, .source = image_rect(image), .tint = api_of(L)->color};
    for (int axis = 0; axis < 3; axis++)
        billboard.position[axis] = check_number(L, place + axis);
    billboard.scale[0] = optional_float(L, place + 3, count, 1);
    billboard.scale[1] = fabsf(billboard.scale[0]);
    billboard.light = optional_float(L, lighting, count, 1);
    billboard.value = optional_float(L, lighting + 1, count, 0);
    return billboard;
}

static int submit(lua_State *L, const Billboard *billboard) {
    check_not_target(L, billboard->image);
    api_check_memory(L, billboard_draw(api_of(L)->renderer, billboard));
    return 0;
}

static int draw_image(lua_State *L) {
    api_prepare_lighting(L);
    Image *image = check_image(L, 1);
    int count = lua_gettop(L);
    Billboard billboard = check_billboard(L, image, 2, 9);
    billboard.scale[1] = optional_float(L, 6, count, billboard.scale[1]);
    billboard.anchor[0] = optional_float(L, 7, count, (float)image->width / 2);
    billboard.anchor[1] = optional_float(L, 8, count, (float)image->height);
    return submit(L, &billboard);
}

int tileset_draw_billboard(lua_State *L) {
    api_prepare_lighting(L);
    const Tileset *set = check_tileset(L);
    const SheetTile *tile = &set->tiles.items[check_tile(L, set, 1, 2)];
    Billboard billboard = check_billboard(L, tile->image, 3, 7);
    billboard.anchor[0] = (float)-tile->x;
    billboard.anchor[1] = (float)-tile->y;
    return submit(L, &billboard);
}

void api_open_billboard(lua_State *L) {
    static const luaL_Reg functions[] = {{"billboard", draw_image}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
