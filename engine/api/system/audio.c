// engine.audio and its sources, in LÖVE's manner.
#include "platform/audio.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/object.h"
#include "api/core/results.h"

static const ObjectType source_type;

static Source *check_source(lua_State *L) {
    return object_check(L, 1, &source_type);
}

static double check_volume(lua_State *L, int index) {
    double volume = check_finite(L, index);
    return CLAMP(volume, 0, 1);
}

// x, y and an optional z.
static void check_point(lua_State *L, int index, double point[3]) {
    double x = check_finite(L, index), y = check_finite(L, index + 1);
    point[2] = optional_finite(L, index + 2, 0);
    point[0] = x;
    point[1] = y;
}

static int new_source(lua_State *L) {
    static const char *const types[] = {"static", "stream", NULL};
    const char *path = check_path(L, 1);
    check_choice(L, 2, types, 0);
    const FileData *file = api_push_file(L, path);
    lua_toclose(L, -1);
    void **slot = object_push_empty(L, &source_type);
    Error error;
    *slot = source_load(file->bytes, file->size, path, &error);
    if (!*slot) api_raise(L, &error);
    object_report_size(L, file->size);
    return 1;
}

static int clone(lua_State *L) {
    check_source(L);
    void **slot = object_push_empty(L, &source_type);
    *slot = source_clone(check_source(L));
    api_check_memory(L, *slot != NULL);
    return 1;
}

static int play(lua_State *L) {
    lua_pushboolean(L, source_play(check_source(L)));
    return 1;
}

// To the source that is given, or else to all.
static int apply(lua_State *L, void (*action)(const Source *)) {
    if (!lua_isnone(L, 1)) {
        action(check_source(L));
        return 0;
    }
    for (int voice = 0; voice < AUDIO_VOICES; voice++) {
        const Source *source = audio_voice(voice);
        if (source) action(source);
    }
    return 0;
}

static int pause_sources(lua_State *L) {
    return apply(L, source_pause);
}

static int stop_sources(lua_State *L) {
    return apply(L, source_stop);
}

static int is_playing(lua_State *L) {
    lua_pushboolean(L, source_is_playing(check_source(L)));
    return 1;
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, source_duration(check_source(L)));
    return 1;
}

static int set_volume(lua_State *L) {
    Source *source = check_source(L);
    source->volume = check_volume(L, 2);
    source_update(source);
    return 0;
}

static int get_volume(lua_State *L) {
    lua_pushnumber(L, check_source(L)->volume);
    return 1;
}

static int set_looping(lua_State *L) {
    Source *source = check_source(L);
    if (source->looping == check_boolean(L, 2)) return 0;
    source->looping = !source->looping;
    bool playing = source_is_playing(source);
    source_stop(source);
    if (playing) source_play(source);
    return 0;
}

static int is_looping(lua_State *L) {
    lua_pushboolean(L, check_source(L)->looping);
    return 1;
}

static int set_position(lua_State *L) {
    Source *source = check_source(L);
    bool placed = !lua_isnoneornil(L, 2);
    if (placed) check_point(L, 2, source->position);
    source->placed = placed;
    source_update(source);
    return 0;
}

static int get_position(lua_State *L) {
    const Source *source = check_source(L);
    return source->placed ? push_numbers(L, source->position, 3) : 0;
}

static int set_attenuation_distances(lua_State *L) {
    Source *source = check_source(L);
    double reference = check_finite(L, 2), max = luaL_optnumber(L, 3, HUGE_VAL);
    luaL_argcheck(L, reference > 0, 2, "must be above 0");
    luaL_argcheck(L, max >= reference, 3, "must not be less than the reference distance");
    source->reference_distance = reference;
    source->max_distance = max;
    source_update(source);
    return 0;
}

static int get_attenuation_distances(lua_State *L) {
    const Source *source = check_source(L);
    lua_pushnumber(L, source->reference_distance);
    lua_pushnumber(L, source->max_distance);
    return 2;
}

static const luaL_Reg METHODS[] = {
    {"clone", clone},
    {"play", play},
    {"pause", pause_sources},
    {"stop", stop_sources},
    {"isPlaying", is_playing},
    {"getDuration", get_duration},
    {"setVolume", set_volume},
    {"getVolume", get_volume},
    {"setLooping", set_looping},
    {"isLooping", is_looping},
    {"setPosition", set_position},
    {"getPosition", get_position},
    {"setAttenuationDistances", set_attenuation_distances},
    {"getAttenuationDistances", get_attenuation_distances},
    {NULL, NULL},
};

static const ObjectType source_type = {"Source", METHODS, NULL};

static int get_active_source_count(lua_State *L) {
    int count = 0;
    for (int voice = 0; voice < AUDIO_VOICES; voice++)
        count += audio_voice(voice) != NULL;
    lua_pushinteger(L, count);
    return 1;
}

static int set_master_volume(lua_State *L) {
    audio_listener()->volume = check_volume(L, 1);
    audio_update();
    return 0;
}

static int get_master_volume(lua_State *L) {
    lua_pushnumber(L, audio_listener()->volume);
    return 1;
}

static int set_listener_position(lua_State *L) {
    check_point(L, 1, audio_listener()->position);
    audio_update();
    return 0;
}

static int get_listener_position(lua_State *L) {
    return push_numbers(L, audio_listener()->position, 3);
}

static int set_orientation(lua_State *L) {
    Listener turned = *audio_listener();
    check_point(L, 1, turned.forward);
    if (!lua_isnoneornil(L, 4)) check_point(L, 4, turned.up);
    *audio_listener() = turned;
    audio_update();
    return 0;
}

static int get_orientation(lua_State *L) {
    push_numbers(L, audio_listener()->forward, 3);
    return 3 + push_numbers(L, audio_listener()->up, 3);
}

static int close_audio(lua_State *L) {
    (void)L;
    audio_close();
    return 0;
}

void api_open_audio(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"newSource", new_source},
        {"play", play},
        {"pause", pause_sources},
        {"stop", stop_sources},
        {"getActiveSourceCount", get_active_source_count},
        {"setVolume", set_master_volume},
        {"getVolume", get_master_volume},
        {"setPosition", set_listener_position},
        {"getPosition", get_listener_position},
        {"setOrientation", set_orientation},
        {"getOrientation", get_orientation},
        {NULL, NULL},
    };
    api_register(L, "audio", functions);

    // A script's sounds end with its Lua state.
    api_push_finalized(L, 0, close_audio);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &source_type.methods);
}
