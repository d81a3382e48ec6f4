// engine.sound: samples that a script reads and writes, in LÖVE's manner.
#include "api/system/sound.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "platform/audio/audio.h"

static Sound *check_sound(lua_State *L) {
    return object_check(L, 1, &sound_data_type);
}

static int finish_new(lua_State *L, const Sound *sound, const Error *error) {
    if (!sound) api_raise(L, error);
    object_report_size(L, sound_size(sound));
    return 1;
}

static int push_sound(lua_State *L, SoundShape shape, const int16_t *samples, int bit_depth) {
    void **slot = object_push_empty(L, &sound_data_type);
    Error error;
    Sound *sound = *slot = sound_new(shape, samples, "SoundData", &error);
    if (sound) sound->bit_depth = bit_depth;
    return finish_new(L, sound, &error);
}

static int load_sound_data(lua_State *L) {
    const char *path = check_path(L, 1);
    void **slot = object_push_empty(L, &sound_data_type);
    Error error;
    *slot = audio_load(path, false, &error);
    return finish_new(L, *slot, &error);
}

static int new_sound_data(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) return load_sound_data(L);
    double frames = check_finite(L, 1); // often a time by a rate, so it need not be whole
    luaL_argcheck(L, frames >= 1, 1, "must be 1 or more");
    int rate = lua_isnoneornil(L, 2) ? 44100 : (int)check_range(L, 2, 1, SOUND_MAX_RATE);
    lua_Integer bit_depth = luaL_optinteger(L, 3, 16);
    luaL_argcheck(L, bit_depth == 8 || bit_depth == 16, 3, "must be 8 or 16");
    int channels = lua_isnoneornil(L, 4) ? 2 : (int)check_range(L, 4, 1, SOUND_MAX_CHANNELS);
    SoundShape shape = {rate, channels, (int64_t)MIN(frames, INT32_MAX)};
    return push_sound(L, shape, NULL, (int)bit_depth);
}

static int clone(lua_State *L) {
    const Sound *sound = object_hold(L, 1, &sound_data_type);
    return push_sound(L, sound->shape, sound->samples, sound->bit_depth);
}

// The index counts frames if a channel follows it, and otherwise samples. Both start at 0.
static int16_t *check_sample(lua_State *L, bool has_channel) {
    const Sound *sound = check_sound(L);
    SoundShape shape = sound->shape;
    if (!has_channel)
        return sound->samples + check_range(L, 2, 0, shape.frames * shape.channels - 1);
    lua_Integer frame = check_range(L, 2, 0, shape.frames - 1);
    return sound->samples + frame * shape.channels + check_index(L, 3, (size_t)shape.channels);
}

static int get_sample(lua_State *L) {
    lua_pushnumber(L, MAX(-1, *check_sample(L, !lua_isnoneornil(L, 3)) / (double)INT16_MAX));
    return 1;
}

static int set_sample(lua_State *L) {
    bool has_channel = !lua_isnoneornil(L, 4);
    double level = check_finite(L, has_channel ? 4 : 3);
    level = CLAMP(level, -1, 1);
    if (check_sound(L)->bit_depth == 8) level = round(level * INT8_MAX) / INT8_MAX;
    *check_sample(L, has_channel) = (int16_t)lround(level * INT16_MAX);
    return 0;
}

static int get_sample_count(lua_State *L) {
    lua_pushinteger(L, check_sound(L)->shape.frames);
    return 1;
}

static int get_sample_rate(lua_State *L) {
    lua_pushinteger(L, check_sound(L)->shape.rate);
    return 1;
}

static int get_channel_count(lua_State *L) {
    lua_pushinteger(L, check_sound(L)->shape.channels);
    return 1;
}

static int get_bit_depth(lua_State *L) {
    lua_pushinteger(L, check_sound(L)->bit_depth);
    return 1;
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, sound_seconds(check_sound(L)));
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"clone", clone},
    {"getSample", get_sample},
    {"setSample", set_sample},
    {"getSampleCount", get_sample_count},
    {"getSampleRate", get_sample_rate},
    {"getChannelCount", get_channel_count},
    {"getBitDepth", get_bit_depth},
    {"getDuration", get_duration},
    {NULL, NULL},
};

const ObjectType sound_data_type = {"SoundData", METHODS, NULL};

void api_open_sound(lua_State *L) {
    api_register(L, "sound", (const luaL_Reg[]){{"newSoundData", new_sound_data}, {NULL, NULL}});
}
