// The parts of a 3D level: moving and hiding them, and what they hold at a point.
#include "api/core/modules.h"
#include "api/graphics/matrix.h"
#include "api/world/level.h"
#include "api/world/world_parts.h"
#include "scene/model/affine.h"

static LevelPart *check_part(lua_State *L, const World *world, int index) {
    luaL_argcheck(L, world->level, 1, "only a 3D level has parts");
    return &world->level->parts.items[check_index(L, index, world->level->parts.count)];
}

static int get_part_count(lua_State *L) {
    const Level *level = world_peek(L, 1)->level;
    lua_pushinteger(L, level ? (lua_Integer)level->parts.count : 0);
    return 1;
}

static int get_part_bounds(lua_State *L) {
    double bounds[2][3];
    memcpy(bounds, check_part(L, world_peek(L, 1), 2)->box, sizeof bounds);
    return push_numbers(L, bounds[0], 3) + push_numbers(L, bounds[1], 3);
}

static int get_part_matrix(lua_State *L) {
    Affine matrix;
    memcpy(matrix, check_part(L, world_peek(L, 1), 2)->transform, sizeof matrix);
    return push_matrix_into(L, 3, matrix);
}

static bool is_rigid(const Affine matrix) {
    for (int i = 0; i < 9; i++)
        if (!(fabs(dot(matrix[i / 3], matrix[i % 3]) - (i / 3 == i % 3)) < 1e-3)) return false;
    return !affine_mirrors(matrix);
}

static int set_part_matrix(lua_State *L) {
    Affine matrix;
    matrix_optional(L, 3, matrix);
    luaL_argcheck(L, is_rigid(matrix), 3, "a part can only be turned and moved");
    for (int row = 0; row < 3; row++)
        luaL_argcheck(L, fabs(matrix[row][3]) <= 4 * LEVEL_MAX_COORDINATE, 3, "it moves too far");
    World *world = api_edit_world(L, 1);
    LevelPart *part = check_part(L, world, 2);
    luaL_argcheck(L, part != world->level->parts.items, 2, "the world's own part cannot move");
    level_move_part(part, matrix);
    return 0;
}

static int set_part_visible(lua_State *L) {
    bool visible = check_boolean(L, 3);
    check_part(L, api_edit_world(L, 1), 2)->hidden = !visible;
    return 0;
}

static int is_part_visible(lua_State *L) {
    lua_pushboolean(L, !check_part(L, world_peek(L, 1), 2)->hidden);
    return 1;
}

static int set_part_solid(lua_State *L) {
    bool solid = check_boolean(L, 3);
    check_part(L, world_peek(L, 1), 2)->passable = !solid;
    return 0;
}

static int is_part_solid(lua_State *L) {
    lua_pushboolean(L, !check_part(L, world_peek(L, 1), 2)->passable);
    return 1;
}

static int get_contents(lua_State *L) {
    static const char *const names[] = {"empty", "water", "slime", "lava", "solid"};
    double point[3];
    check_numbers(L, 2, 3, point);
    const World *world = world_peek(L, 1);
    Contents contents = CONTENTS_EMPTY;
    if (!lua_isnoneornil(L, 5))
        contents = level_part_contents(world->level, check_part(L, world, 5), point);
    else if (world->level)
        contents = level_contents(world->level, point);
    lua_pushstring(L, names[contents]);
    return 1;
}

void api_open_level(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"getPartCount", get_part_count},   {"getPartBounds", get_part_bounds},
        {"getPartMatrix", get_part_matrix}, {"setPartMatrix", set_part_matrix},
        {"isPartVisible", is_part_visible}, {"setPartVisible", set_part_visible},
        {"isPartSolid", is_part_solid},     {"setPartSolid", set_part_solid},
        {"getContentsAt", get_contents},    {NULL, NULL}};
    static const luaL_Reg functions[] = {{"newLevel", api_new_level}, {NULL, NULL}};
    object_add_methods(L, &world_type, methods);
    object_add_methods(L, &grid_world_type, methods);
    api_register(L, "world", functions);
}
