// A tileset's names. Each leads to an animation; a named tile is an animation of one frame.
#include "api/core/arguments.h"
#include "api/core/names.h"
#include "api/sprite/tileset.h"

enum { DEFAULT_FPS = 10 };
// Of a frame. A time that is a whole number of frames, but for rounding, begins that frame.
static const double FRAME_TOLERANCE = 1e-6;

typedef enum { PLAY_LOOP, PLAY_ONCE, PLAY_BOUNCE } PlayMode;

typedef struct {
    double fps;
    PlayMode mode;
    size_t count;
    uint32_t tiles[];
} Animation;

static const Animation *check_animation(lua_State *L, int handle, int index) {
    lua_getiuservalue(L, handle, 1);
    lua_pushvalue(L, index);
    if (lua_rawget(L, -2) == LUA_TUSERDATA) {
        const Animation *animation = lua_touserdata(L, -1);
        lua_pop(L, 2);
        return animation;
    }
    Suggestion suggestion = {.typed = luaL_checkstring(L, index)};
    for (; lua_next(L, -2); lua_pop(L, 1))
        suggestion_consider(&suggestion, lua_tostring(L, -2));
    suggestion_raise(L, &suggestion, "tile or animation");
}

size_t find_tile(lua_State *L, const Tileset *set, int handle, int index) {
    int whole;
    lua_Integer number;
    if (lua_type(L, index) == LUA_TSTRING) {
        number = check_animation(L, handle, lua_absindex(L, index))->tiles[0] + 1;
    } else {
        number = lua_tointegerx(L, index, &whole);
        if (!whole)
            luaL_error(L, "a tile is a whole number or a name, not %s",
                       lua_isnone(L, index) ? "nil" : luaL_tolstring(L, index, NULL));
    }
    if (number < 1 || (size_t)number > set->tiles.count)
        luaL_error(L, "tile %I is out of range 1..%d", number, (int)set->tiles.count);
    return number - 1;
}

static Animation *push_animation(lua_State *L, size_t count) {
    Animation *animation = api_push_scratch(L, 1, sizeof *animation + count * sizeof(uint32_t));
    *animation = (Animation){DEFAULT_FPS, PLAY_LOOP, count};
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
    Animation *animation = push_animation(L, count);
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
    const Animation *animation = check_animation(L, 1, 2);
    double steps = time * animation->fps + FRAME_TOLERANCE;
    uint64_t step = (uint64_t)CLAMP(steps, 0, 0x1p53), count = animation->count;
    uint64_t period = animation->mode == PLAY_BOUNCE && count > 1 ? 2 * count - 2 : count;
    uint64_t frame = animation->mode == PLAY_ONCE ? MIN(step, count - 1) : step % period;
    lua_pushinteger(L, animation->tiles[frame < count ? frame : period - frame] + 1);
    lua_pushboolean(L, step >= period);
    return 2;
}
