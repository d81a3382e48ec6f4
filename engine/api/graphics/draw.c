// Drawing images and tiles in 2D. The commonest call, an image at a place, takes a short path.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"
#include "api/graphics/quad.h"
#include "api/sprite/batch.h"
#include "api/sprite/particles.h"
#include "api/sprite/tileset.h"
#include "render/2d/sprite.h"

// `placed` leads from the source's top left corner to the script's coordinates.
static void draw_placed(lua_State *L, Image *image, Rect source, const Transform *placed) {
    const Api *api = api_of(L);
    check_not_target(L, image);
    Transform whole = transform_compose(&api->graphics->transform, placed);
    api_check_memory(L, sprite_draw(api->renderer, image, source, &whole, graphics_paint(api)));
}

// What the short path needs of the 2D state, read once for any number of images.
typedef struct {
    Renderer *renderer;
    const Image *canvas;
    bool only_moves;
    Point origin;
    Paint paint;
} Stamp;

static inline Stamp stamp_of(const Api *api) {
    const Transform *transform = &api->graphics->transform;
    return (Stamp){api->renderer, api->graphics->settings.canvas, transform_only_moves(transform),
                   transform->origin, graphics_paint(api)};
}

static inline void draw_at(lua_State *L, const Stamp *stamp, Image *image, Point at) {
    if (image->sampler.filter == FILTER_LINEAR || image == stamp->canvas || !stamp->only_moves)
        draw_placed(L, image, image_rect(image), &(Transform){{1, 0}, {0, 1}, at});
    else
        api_check_memory(L, sprite_blit(stamp->renderer, image, pixel_edge(stamp->origin.x + at.x),
                                        pixel_edge(stamp->origin.y + at.y), stamp->paint));
}

// False unless two numbers stand from `index` on.
static inline bool read_place(lua_State *L, int index, Point *at) {
    int has_x, has_y;
    *at = (Point){lua_tonumberx(L, index, &has_x), lua_tonumberx(L, index + 1, &has_y)};
    return has_x && has_y;
}

static int draw(lua_State *L) {
    Image *image = object_test(L, 1, &image_type);
    Point at;
    if (image && lua_gettop(L) == 3 && read_place(L, 2, &at)) {
        Stamp stamp = stamp_of(api_of(L));
        draw_at(L, &stamp, image, at);
        return 0;
    }
    const Quad *quad = image ? object_test(L, 2, &quad_type) : NULL;
    Transform placed = check_placement(L, quad ? 3 : 2, quad ? 5 : 4);
    if (image)
        draw_placed(L, image, quad ? quad->rect : image_rect(image), &placed);
    else if (object_test(L, 1, &batch_type))
        batch_draw(L, &placed);
    else if (object_test(L, 1, &particles_type))
        particles_draw_placed(L, &placed);
    else
        luaL_typeerror(L, 1, "Image, Canvas, SpriteBatch or ParticleSystem");
    return 0;
}

int tileset_draw_tile(lua_State *L) {
    const Tileset *set = check_tileset(L);
    const SheetTile *tile = &set->tiles.items[check_tile(L, set, 1, 2)];
    Point at;
    if (lua_gettop(L) == 4 && read_place(L, 3, &at)) {
        Stamp stamp = stamp_of(api_of(L));
        draw_at(L, &stamp, tile->image, (Point){at.x + tile->x, at.y + tile->y});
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
    // Items pile up on the stack, which is emptied once in many tiles.
    enum { LIST = 2, PILE = 96 };
    luaL_checkstack(L, PILE + LUA_MINSTACK, NULL);
    Stamp stamp = stamp_of(api_of(L));
    int slot = LIST + PILE;
    for (lua_Integer first = 1; first < items; first += 3, slot += 3) {
        if (slot >= LIST + PILE) {
            lua_settop(L, LIST);
            slot = LIST + 1;
        }
        bool numbered = lua_rawgeti(L, LIST, first) == LUA_TNUMBER;
        uint64_t number = numbered ? (uint64_t)lua_tointeger(L, slot) - 1 : UINT64_MAX;
        if (number >= set->tiles.count) number = find_tile(L, set, 1, slot);
        lua_rawgeti(L, LIST, first + 1);
        lua_rawgeti(L, LIST, first + 2);
        Point at;
        if (!read_place(L, slot + 1, &at))
            return luaL_error(L, "items %I and %I of the list must be an x and a y", first + 1,
                              first + 2);
        const SheetTile *tile = &set->tiles.items[number];
        draw_at(L, &stamp, tile->image, (Point){at.x + tile->x, at.y + tile->y});
    }
    return 0;
}

void api_open_draw(lua_State *L) {
    static const luaL_Reg functions[] = {{"draw", draw}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}
