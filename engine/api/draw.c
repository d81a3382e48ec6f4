// Drawing images and tiles in 2D. The commonest call, an image at a place, takes a short path.
#include "api/draw.h"

#include "api/arguments.h"
#include "api/graphics_state.h"
#include "api/image.h"
#include "api/modules.h"
#include "api/tileset.h"
#include "render/sprite.h"

// `placed` leads from the source's top left corner to the script's coordinates.
static void draw_placed(lua_State *L, Image *image, Rect source, const Transform *placed) {
    const Api *api = api_of(L);
    check_not_target(L, image);
    Transform whole = transform_compose(&api->graphics->transform, placed);
    api_check_memory(L, sprite_draw(api->renderer, image, source, &whole, graphics_paint(api)));
}

static inline void draw_at(lua_State *L, Image *image, Point at) {
    const Api *api = api_of(L);
    const Graphics *graphics = api->graphics;
    Point origin = graphics->transform.origin;
    if (image->smooth || graphics->settings.canvas == image ||
        !transform_only_moves(&graphics->transform))
        draw_placed(L, image, image_rect(image), &(Transform){{1, 0}, {0, 1}, at});
    else if (!sprite_blit(api->renderer, image, pixel_edge(origin.x + at.x),
                          pixel_edge(origin.y + at.y), graphics_paint(api)))
        api_check_memory(L, false);
}

// False unless the call ends with two numbers, from `index` on.
static inline bool read_plain_place(lua_State *L, int index, Point *at) {
    int has_x, has_y;
    if (lua_gettop(L) != index + 1) return false;
    *at = (Point){lua_tonumberx(L, index, &has_x), lua_tonumberx(L, index + 1, &has_y)};
    return has_x && has_y;
}

static int draw(lua_State *L) {
    Image *image = object_test(L, 1, &image_type);
    Point at;
    if (image && read_plain_place(L, 2, &at)) {
        draw_at(L, image, at);
        return 0;
    }
    const Quad *quad = image ? object_test(L, 2, &quad_type) : NULL;
    Transform placed = check_placement(L, quad ? 3 : 2, quad ? 5 : 4);
    if (image)
        draw_placed(L, image, quad ? quad->rect : image_rect(image), &placed);
    else if (object_test(L, 1, &batch_type))
        batch_draw(L, &placed);
    else
        luaL_typeerror(L, 1, "Image, Canvas or SpriteBatch");
    return 0;
}

int tileset_draw_tile(lua_State *L) {
    const Tileset *set = check_tileset(L);
    const SheetTile *tile = &set->tiles.items[check_tile(L, set, 1, 2)];
    Point at;
    if (read_plain_place(L, 3, &at)) {
        draw_at(L, tile->image, (Point){at.x + tile->x, at.y + tile->y});
        return 0;
    }
    Transform placed = check_placement(L, 3, 5);
    placed.origin = transform_point(&placed, (Point){tile->x, tile->y});
    draw_placed(L, tile->image, image_rect(tile->image), &placed);
    return 0;
}

int tileset_draw_tiles(lua_State *L) {
    const Tileset *set = check_tileset(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_Integer items = (lua_Integer)lua_rawlen(L, 2);
    if (lua_isnoneornil(L, 3))
        luaL_argcheck(L, items % 3 == 0, 2, "each tile needs a number, an x and a y");
    else
        items = 3 * check_range(L, 3, 0, items / 3);
    for (lua_Integer first = 1; first < items; first += 3) {
        lua_settop(L, 2);
        for (int i = 0; i < 3; i++)
            lua_rawgeti(L, 2, first + i);
        const SheetTile *tile = &set->tiles.items[check_tile(L, set, 1, 3)];
        Point at;
        if (!read_plain_place(L, 4, &at))
            return luaL_error(L, "items %I and %I of the list must be an x and a y", first + 1,
                              first + 2);
        draw_at(L, tile->image, (Point){at.x + tile->x, at.y + tile->y});
    }
    return 0;
}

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

static int new_quad(lua_State *L) {
    Quad quad = {SHARED(memory_free), check_rect(L, 1)};
    void **slot = object_push_empty(L, &quad_type);
    *slot = memory_duplicate(&quad, 1, sizeof quad);
    api_check_memory(L, *slot);
    return 1;
}

void api_open_draw(lua_State *L) {
    static const luaL_Reg functions[] = {{"draw", draw}, {"newQuad", new_quad}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
