// engine.audio and its sources, in LÖVE's manner.
#include "platform/audio/audio.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/object.h"
#include "api/core/results.h"
#include "api/system/sound.h"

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

static const char *const TYPES[] = {"static", "stream", NULL};

static int new_source(lua_State *L) {
    bool is_data = object_test(L, 1, &sound_data_type), stream = check_choice(L, 2, TYPES, 0);
    luaL_argcheck(L, !(is_data && stream), 2, "SoundData cannot be streamed");
    const char *path = is_data ? NULL : check_path(L, 1);
    const Sound *data = is_data ? object_hold(L, 1, &sound_data_type) : NULL;
    void **slot = object_push_empty(L, &source_type);
    Error error;
    Sound *sound = data ? sound_new(data->shape, data->samples, data->name, &error)
                        : audio_load(path, stream, &error);
    *slot = source_new(sound, stream, &error);
    if (!*slot) api_raise(L, &error);
    object_report_size(L, sound_size(sound));
    return 1;
}

static int clone(lua_State *L) {
    check_source(L);
    void **slot = object_push_empty(L, &source_type);
    Error error;
    const Source *copy = *slot = source_clone(check_source(L), &error);
    if (!copy) api_raise(L, &error);
    if (!copy->sound->samples) object_report_size(L, sound_size(copy->sound));
    return 1;
}

static int play(lua_State *L) {
    lua_pushboolean(L, source_play(check_source(L)));
    return 1;
}

// To the source that is given, or else to all.
static int apply(lua_State *L, void (*action)(Source *)) {
    if (!lua_isnone(L, 1)) {
        action(check_source(L));
        return 0;
    }
    for (int voice = 0; voice < MIXER_VOICES; voice++) {
        Source *source = shared_retain(audio_voice(voice));
        if (source) action(source);
        shared_release(source);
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

// How many of the unit at `index` make a second of the source.
static double check_unit(lua_State *L, int index) {
    static const char *const units[] = {"seconds", "samples", NULL};
    return check_choice(L, index, units, 0) ? check_source(L)->sound->shape.rate : 1;
}

static int push_time(lua_State *L, double seconds, double unit) {
    if (unit == 1)
        lua_pushnumber(L, seconds);
    else
        lua_pushinteger(L, llround(seconds * unit));
    return 1;
}

static int get_duration(lua_State *L) {
    double unit = check_unit(L, 2);
    return push_time(L, sound_seconds(check_source(L)->sound), unit);
}

static int tell(lua_State *L) {
    double unit = check_unit(L, 2);
    return push_time(L, source_tell(check_source(L)), unit);
}

static int seek(lua_State *L) {
    double seconds = check_finite(L, 2) / check_unit(L, 3);
    Source *source = check_source(L);
    luaL_argcheck(L, seconds >= 0 && seconds <= sound_seconds(source->sound), 2,
                  "must be from 0 to the sound's duration");
    source_seek(source, seconds);
    return 0;
}

static int set_pitch(lua_State *L) {
    Source *source = check_source(L);
    double pitch = check_finite(L, 2);
    if (pitch <= 0 || pitch > MIXER_MAX_PITCH)
        luaL_argerror(L, 2, lua_pushfstring(L, "must be above 0 and at most %d", MIXER_MAX_PITCH));
    source->pitch = pitch;
    source_update(source);
    return 0;
}

static int get_pitch(lua_State *L) {
    lua_pushnumber(L, check_source(L)->pitch);
    return 1;
}

static int get_type(lua_State *L) {
    lua_pushstring(L, TYPES[check_source(L)->is_stream]);
    return 1;
}

static int get_channel_count(lua_State *L) {
    lua_pushinteger(L, check_source(L)->sound->shape.channels);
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
    source->looping = check_boolean(L, 2);
    source_update(source);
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
    {"getType", get_type},
    {"getChannelCount", get_channel_count},
    {"seek", seek},
    {"tell", tell},
    {"setPitch", set_pitch},
    {"getPitch", get_pitch},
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
    for (int voice = 0; voice < MIXER_VOICES; voice++)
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
