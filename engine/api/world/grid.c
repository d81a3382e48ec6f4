// The methods of grid worlds. Scripts count columns and rows from 1 at the top left, as typed.
#include "api/world/grid.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/world/world.h"
#include "scene/path/lattice.h"

#include <string.h>

static Grid *check_grid(lua_State *L) {
    return ((World *)object_check(L, 1, &grid_world_type))->grid;
}

static Cell *check_cell(lua_State *L, int *x, int *y) {
    Grid *grid = check_grid(L);
    *x = (int)check_index(L, 2, grid->width);
    *y = grid->height - 1 - (int)check_index(L, 3, grid->height);
    return &grid->cells[grid_index(grid, *x, *y)];
}

static int push_cell(lua_State *L, const Grid *grid, int x, int y) {
    return push_integer_pair(L, x + 1, grid->height - y);
}

static int get_grid_size(lua_State *L) {
    const Grid *grid = check_grid(L);
    lua_pushinteger(L, grid->width);
    lua_pushinteger(L, grid->height);
    lua_pushnumber(L, grid->cell_size);
    return 3;
}

static int get_cell_at(lua_State *L) {
    const Grid *grid = check_grid(L);
    double x = luaL_checknumber(L, 2) / grid->cell_size;
    double y = luaL_checknumber(L, 3) / grid->cell_size;
    bool inside = x >= 0 && x < grid->width && y >= 0 && y < grid->height;
    return inside ? push_cell(L, grid, (int)x, (int)y) : 0;
}

static int get_cell_center(lua_State *L) {
    int x, y;
    check_cell(L, &x, &y);
    double size = check_grid(L)->cell_size;
    lua_pushnumber(L, (x + 0.5) * size);
    lua_pushnumber(L, (y + 0.5) * size);
    return 2;
}

static int get_wall_cell(lua_State *L) {
    const Grid *grid = check_grid(L);
    int x, y;
    grid_face_cell(grid, (int64_t)check_index(L, 2, grid_face_count(grid)), &x, &y);
    return push_cell(L, grid, x, y);
}

static int get_cell(lua_State *L) {
    int x, y;
    const Cell *cell = check_cell(L, &x, &y);
    CellKind kind = check_grid(L)->kinds.items[cell->kind];
    lua_pushstring(L, kind.symbol.text);
    lua_pushstring(L, legend_role_names[kind.shape]);
    return 2;
}

static Grid *edit_cell(lua_State *L, int x, int y) {
    World *world = api_edit_world(L, 1);
    double size = world->grid->cell_size;
    lattices_forget(world, (double[]){x * size, y * size, (x + 1) * size, (y + 1) * size});
    return world->grid;
}

static int set_cell(lua_State *L) {
    const char *symbol = luaL_checkstring(L, 4);
    int x, y;
    check_cell(L, &x, &y);
    Grid *grid = edit_cell(L, x, y);
    for (size_t kind = 0; kind < grid->kinds.count; kind++) {
        if (strcmp(grid->kinds.items[kind].symbol.text, symbol) != 0) continue;
        grid_set_cell(grid, x, y, (uint16_t)kind);
        return 0;
    }
    return luaL_argerror(L, 4, lua_pushfstring(L, "'%s' is not in the legend", symbol));
}

static int get_door(lua_State *L) {
    int x, y;
    const Cell *cell = check_cell(L, &x, &y);
    if (cell->shape != CELL_DOOR) return push_nil(L);
    lua_pushnumber(L, cell->open);
    return 1;
}

static int set_door(lua_State *L) {
    double open = check_finite(L, 4);
    int x, y;
    Cell *cell = check_cell(L, &x, &y);
    if (cell->shape != CELL_DOOR)
        luaL_error(L, "there is no door at column %d, row %d", x + 1, (int)lua_tointeger(L, 3));
    edit_cell(L, x, y);
    cell->open = (float)CLAMP(open, 0, 1);
    return 0;
}

static const luaL_Reg METHODS[] = {
    {"getGridSize", get_grid_size}, {"getCellAt", get_cell_at}, {"getCellCenter", get_cell_center},
    {"getWallCell", get_wall_cell}, {"getCell", get_cell},      {"setCell", set_cell},
    {"getDoor", get_door},          {"setDoor", set_door},      {NULL, NULL},
};

void api_open_grid(lua_State *L) {
    static const luaL_Reg functions[] = {{"newGrid", api_new_grid}, {NULL, NULL}};
    object_add_methods(L, &grid_world_type, METHODS);
    api_register(L, "world", functions);
}
