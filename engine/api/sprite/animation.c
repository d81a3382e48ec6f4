// A tileset's names. Each leads to an animation; a named tile is an animation of one frame.
#include "api/core/arguments.h"
#include "api/sprite/tileset.h"

enum { DEFAULT_FPS = 10 };

static TileAnimation *push_animation(lua_State *L, size_t count) {
    TileAnimation *animation = api_push_scratch(L, 1, sizeof *animation + count * sizeof(uint32_t));
    *animation = (TileAnimation){DEFAULT_FPS, PLAY_LOOP, count};
    return animation;
}

// Gives the animation on top of the stack the name that is argument 2.
static int store_animation(lua_State *L) {
    lua_getiuservalue(L, 1, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    return 0;
}

int tileset_set_name(lua_State *L) {
    luaL_checktype(L, 2, LUA_TSTRING);
    size_t tile = check_tile(L, check_tileset(L), 1, 3);
    push_animation(L, 1)->tiles[0] = (uint32_t)tile;
    return store_animation(L);
}

int tileset_set_animation(lua_State *L) {
    static const char *const options[] = {"fps", "mode", NULL};
    static const char *const modes[] = {"loop", "once", "bounce", NULL};
    luaL_checktype(L, 2, LUA_TSTRING);
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 4);
    size_t count = lua_rawlen(L, 3);
    if (count < 1 || count > TILESET_MAX_TILES)
        luaL_argerror(L, 3, lua_pushfstring(L, "needs 1 to %d frames", TILESET_MAX_TILES));
    TileAnimation *animation = push_animation(L, count);
    if (check_options(L, 4, options)) {
        animation->fps = field_number(L, 4, "fps", DEFAULT_FPS);
        animation->mode = (PlayMode)field_choice(L, 4, "mode", modes, PLAY_LOOP);
        luaL_argcheck(L, animation->fps > 0, 4, "fps must be above 0");
    }
    const Tileset *set = check_tileset(L);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        animation->tiles[i] = (uint32_t)check_tile(L, set, 1, -1);
        lua_pop(L, 1);
    }
    return store_animation(L);
}

int tileset_get_frame(lua_State *L) {
    check_tileset(L);
    luaL_checktype(L, 2, LUA_TSTRING);
    double time = optional_finite(L, 3, 0);
    const TileAnimation *animation = check_animation(L, 1, 2);
    bool finished;
    lua_pushinteger(L, animation_tile(animation, time, &finished) + 1);
    lua_pushboolean(L, finished);
    return 2;
}
