// Calls the Lua API at random: api.lua turns the input into calls. Run it from the repository's
// root.
#include "api/graphics/graphics.h"
#include "base/isa.h"
#include "base/memory.h"
#include "host/sandbox.h"
#include "platform/audio/audio.h"
#include "platform/display.h"
#include "platform/files/files.h"

#include <stdlib.h>

enum { MEMORY_LIMIT = 48 << 20 };

static Api api;
static lua_State *state; // with api.lua's functions on its stack: one to play, one to clean up

static void check(bool succeeded, const char *message) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", message);
    abort();
}

static void clean_up(void) {
    lua_pushvalue(state, 2);
    lua_call(state, 0, 0);
}

static void start(void) {
    Error error;
    audio_silence();
    display.window = (Extent){70, 50, true};
    api.renderer = renderer_create();
    check(isa_select(NULL, &error) && files_open(true, &error) &&
              display_fit_screen(api.renderer, &api.screen, &error),
          error.message);
    state = sandbox_create(&api);
    sandbox_open(state, true);
    lua_setwarnf(state, NULL, NULL);
    bool loaded = luaL_dofile(state, "tests/fuzz/api.lua") == LUA_OK;
    check(loaded, lua_tostring(state, -1));
    atexit(clean_up);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    if (!state) start();
    display.resolution = (Extent){0};
    check(display_fit_screen(api.renderer, &api.screen, &error) && graphics_begin_frame(&api),
          "out of memory");
    api.frame++;
    lua_pushvalue(state, 1);
    lua_pushlstring(state, (const char *)bytes, size);
    memory_set_limit(MEMORY_LIMIT);
    int status = lua_pcall(state, 1, 0, 0);
    memory_set_limit(SIZE_MAX);
    check(status == LUA_OK || status == LUA_ERRMEM, lua_tostring(state, -1));
    lua_settop(state, 2);
    renderer_finish(api.renderer);
    return 0;
}
