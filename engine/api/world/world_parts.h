// What the files of the world binding share. In each function `self` is the stack index of the
// world's handle, and every index is counted from the bottom of the stack.
#pragma once

#include "api/core/arguments.h"
#include "api/core/results.h"
#include "api/world/bsp.h"
#include "api/world/world.h"

enum { WALL_PARTS = 3 }; // upper, middle and lower

// What a handle keeps in Lua.
typedef enum { WORLD_DATA = 1, WORLD_TEXTURE_SLOTS, WORLD_DRAW_SCRATCH } WorldValue;

// Pushes the table that holds those.
void world_push_values(lua_State *L, int self);
// The world as it is: its tree may be stale, and commands may still read it.
World *world_peek(lua_State *L, int self);
// The same, but a 3D level is an error.
World *world_peek_sectors(lua_State *L, int self);

// The slot that the name at `key` stands for, or NO_TEXTURE.
int32_t find_texture(lua_State *L, int self, int key);
// Puts an Image, or the one at a path, in the slot or under the name at `key`. Returns the slot.
int32_t store_texture(lua_State *L, int self, int key, int image);

// Reading a table can run Lua, so these change a copy that the caller stores afterwards.

// A name that the world knows or else an image's path; a slot; or an Image.
int32_t read_texture(lua_State *L, int self, int index);
void read_surface(lua_State *L, int self, int index, Surface *surface);
// The caller has checked the names of the fields.
void read_sector_fields(lua_State *L, int self, int index, Sector *sector);
// A surface for every part that is shown, or a table of fields. Ends and sectors are not read.
void read_wall_style(lua_State *L, int self, int index, Wall *wall);
void read_wall_fields(lua_State *L, int self, int index, Wall *wall);
void read_sky(lua_State *L, int self, int index);
// A number that a float holds with room to spare.
float check_moderate(lua_State *L, double number, const char *what);

void push_sector_fields(lua_State *L, Sector sector);
void push_wall_fields(lua_State *L, Wall wall);

// Adds the wall at `index`, which starts from `style` if that is not 0. Returns its index.
int32_t add_described_wall(lua_State *L, int self, int index, int style, lua_Integer number);
// Adds a wall, and its twin too unless that is NULL.
int32_t add_line(lua_State *L, int self, Wall *wall, Wall *twin);

int world_new(lua_State *L);

// clang-format off
#define WORLD_METHODS(X) \
    X(bake, bake) X(isBaking, is_baking) X(encodeLight, encode_light) X(getLight, get_light) \
    X(getStart, get_start) X(getBounds, get_bounds) X(move, move) X(hitscan, hitscan) \
    X(trace, trace) X(findPath, find_path) \
    X(canSee, can_see) X(getSectorAt, get_sector_at) X(getHeightsAt, get_heights_at) \
    X(getSectorCount, get_sector_count) X(getSector, get_sector) X(setSector, set_sector) \
    X(getSectorHeights, get_sector_heights) X(setSectorHeights, set_sector_heights) \
    X(getSectorLight, get_sector_light) X(setSectorLight, set_sector_light) \
    X(getWallCount, get_wall_count) X(getWall, get_wall) X(getWallLine, get_wall_line) \
    X(setWall, set_wall) X(setWallOffset, set_wall_offset) X(addWall, add_wall) \
    X(removeWall, remove_wall) X(getTextureCount, get_texture_count) X(getTexture, get_texture) \
    X(setTexture, set_texture) X(setSky, set_sky) X(getTree, get_tree) \
    X(setSplitter, set_splitter) X(getData, get_data) X(draw, draw) X(mayShow, may_show) \
    X(setLightStyle, set_light_style) X(setTime, set_time)
// clang-format on

#define DECLARE_METHOD(lua_name, name) int world_method_##name(lua_State *L);
WORLD_METHODS(DECLARE_METHOD)
#undef DECLARE_METHOD
