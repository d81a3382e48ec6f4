// Reading and changing sectors and walls during play. Their lists never shrink, so an index that
// was checked stays good while Lua runs; only the world's pointer has to be taken again.
#include "api/world/world_parts.h"
#include "scene/collision/world_query.h"
#include "scene/path/lattice.h"

static size_t check_sector(lua_State *L) {
    return check_index(L, 2, world_peek_sectors(L, 1)->sectors.count);
}

static const Sector *peek_sector(lua_State *L) {
    size_t index = check_sector(L);
    return &world_peek(L, 1)->sectors.items[index];
}

static Sector *edit_sector(lua_State *L) {
    size_t index = check_sector(L);
    return &api_edit_world(L, 1)->sectors.items[index];
}

static void store_sector(lua_State *L, Sector changed) {
    Sector *sector = edit_sector(L);
    if (sector->floor_height != changed.floor_height ||
        sector->ceiling_height != changed.ceiling_height)
        lattices_forget_sector(world_peek(L, 1), (int32_t)check_sector(L));
    *sector = changed;
}

int world_method_get_sector_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)world_peek(L, 1)->sectors.count);
    return 1;
}

int world_method_get_sector(lua_State *L) {
    push_sector_fields(L, *peek_sector(L));
    return 1;
}

int world_method_set_sector(lua_State *L) {
    static const char *const fields[] = {"floorHeight", "ceilingHeight", "light",
                                         "floor",       "ceiling",       NULL};
    Sector sector = *peek_sector(L);
    luaL_checktype(L, 3, LUA_TTABLE);
    check_options(L, 3, fields);
    read_sector_fields(L, 1, 3, &sector);
    store_sector(L, sector);
    return 0;
}

int world_method_get_sector_heights(lua_State *L) {
    const Sector *sector = peek_sector(L);
    lua_pushnumber(L, sector->floor_height);
    lua_pushnumber(L, sector->ceiling_height);
    return 2;
}

int world_method_set_sector_heights(lua_State *L) {
    Sector sector = *peek_sector(L);
    sector.floor_height = check_moderate(L, luaL_optnumber(L, 3, sector.floor_height), "floor");
    sector.ceiling_height =
        check_moderate(L, luaL_optnumber(L, 4, sector.ceiling_height), "ceiling");
    store_sector(L, sector);
    return 0;
}

int world_method_get_sector_light(lua_State *L) {
    lua_pushnumber(L, peek_sector(L)->light);
    return 1;
}

int world_method_set_sector_light(lua_State *L) {
    float light = check_moderate(L, luaL_checknumber(L, 3), "light");
    edit_sector(L)->light = light;
    return 0;
}

static Wall *find_wall(lua_State *L, const World *world) {
    world_peek_sectors(L, 1);
    if (world->grid) luaL_error(L, "a grid has cells, not numbered walls");
    return &world->walls.items[check_index(L, 2, world->walls.count)];
}

static Wall *check_wall(lua_State *L, const World *world) {
    Wall *wall = find_wall(L, world);
    luaL_argcheck(L, !wall->removed, 2, "that wall has been removed");
    return wall;
}

int world_method_get_wall_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)world_peek(L, 1)->walls.count);
    return 1;
}

int world_method_get_wall(lua_State *L) {
    const Wall *wall = find_wall(L, world_peek(L, 1));
    if (wall->removed)
        lua_pushnil(L);
    else
        push_wall_fields(L, *wall);
    return 1;
}

int world_method_get_wall_line(lua_State *L) {
    const Wall *wall = find_wall(L, world_peek(L, 1));
    if (wall->removed) return 0;
    push_segment(L, &wall->segment);
    push_optional_index(L, wall->sector);
    push_optional_index(L, wall->back_sector);
    lua_pushinteger(L, wall->id);
    return 7;
}

static bool same_segment(const Segment *a, const Segment *b) {
    return a->x1 == b->x1 && a->y1 == b->y1 && a->x2 == b->x2 && a->y2 == b->y2;
}

// The sector that a field names, or `fallback`.
static int32_t field_sector(lua_State *L, int self, int table, const char *name, int32_t fallback) {
    double number = field_number(L, table, name, fallback + 1);
    int count = (int)world_peek(L, self)->sectors.count;
    if (number != fallback + 1 && (number != floor(number) || number < 1 || number > count))
        luaL_error(L, "%s must be a sector's number, 1..%d", name, count);
    return (int32_t)number - 1;
}

int world_method_set_wall(lua_State *L) {
    Wall changed = *check_wall(L, world_peek(L, 1));
    luaL_checktype(L, 3, LUA_TTABLE);
    if (lua_rawlen(L, 3)) changed.segment = read_segment(L, 3, lua_tointeger(L, 2));
    read_wall_fields(L, 1, 3, &changed);
    bool same_sectors =
        field_sector(L, 1, 3, "sector", changed.sector) == changed.sector &&
        field_sector(L, 1, 3, "backSector", changed.back_sector) == changed.back_sector;
    luaL_argcheck(L, same_sectors, 3, "a wall's sectors cannot be changed");
    World *world = api_edit_world(L, 1);
    Wall *wall = check_wall(L, world);
    luaL_argcheck(L, wall->twin == changed.twin, 2, "that wall has been removed");
    if (!same_segment(&wall->segment, &changed.segment)) world->tree_is_stale = true;
    if (wall->blocking != changed.blocking || wall->passable != changed.passable)
        lattices_forget_sector(world, wall->sector);
    *wall = changed;
    if (wall->twin == NO_WALL) return 0;
    world->walls.items[wall->twin].segment = segment_reversed(&wall->segment);
    world->walls.items[wall->twin].blocking = wall->blocking;
    return 0;
}

int world_method_set_wall_offset(lua_State *L) {
    Wall *wall = check_wall(L, api_edit_world(L, 1));
    const float offset[] = {check_moderate(L, luaL_checknumber(L, 3), "across"),
                            check_moderate(L, luaL_checknumber(L, 4), "down")};
    for (int i = 0; i < 2; i++)
        wall->upper.offset[i] = wall->middle.offset[i] = wall->lower.offset[i] = offset[i];
    return 0;
}

int32_t add_line(lua_State *L, int self, Wall *wall, Wall *twin) {
    World *world = api_edit_world(L, self);
    Error error;
    int32_t index = world_add_wall(world, wall, &error);
    if (index < 0) api_raise(L, &error);
    if (!twin) return index;
    twin->twin = index;
    twin->blocking = twin->blocking || wall->blocking;
    int32_t other = world_add_wall(world, twin, &error);
    if (other < 0) {
        world_remove_wall(world, index);
        api_raise(L, &error);
    }
    world->walls.items[index].twin = other;
    world->walls.items[index].blocking = twin->blocking;
    return index;
}

// Free walls are no part of any outline, so a tree from before they were added will do.
static int32_t sector_under(lua_State *L, int self, const Segment *line) {
    World *world = world_peek(L, self);
    if (!world->open && !world->tree) world = api_check_world(L, self);
    return world_sector_at(world, (line->x1 + line->x2) / 2, (line->y1 + line->y2) / 2);
}

int32_t add_described_wall(lua_State *L, int self, int index, int style, lua_Integer number) {
    Wall wall = wall_default(read_segment(L, index, number));
    wall.loose = true;
    wall.id = (int32_t)number;
    wall.sector = field_sector(L, self, index, "sector", sector_under(L, self, &wall.segment));
    if (wall.sector == NO_SECTOR) luaL_error(L, "wall %I is outside every sector", number);
    wall.back_sector = field_sector(L, self, index, "backSector", NO_SECTOR);
    if (style) read_wall_style(L, self, style, &wall);
    if (lua_geti(L, index, 5) != LUA_TNIL) read_surface(L, self, lua_gettop(L), &wall.middle);
    lua_pop(L, 1);
    read_wall_fields(L, self, index, &wall);
    Wall twin = wall;
    twin.segment = segment_reversed(&wall.segment);
    twin.sector = wall.back_sector;
    twin.back_sector = wall.sector;
    return add_line(L, self, &wall, wall.back_sector == NO_SECTOR ? NULL : &twin);
}

int world_method_add_wall(lua_State *L) {
    const World *world = world_peek_sectors(L, 1);
    if (world->grid) return luaL_error(L, "a grid has cells, not numbered walls");
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_Integer next =
        world->last_removed == NO_WALL ? (lua_Integer)world->walls.count : world->last_removed;
    lua_pushinteger(L, add_described_wall(L, 1, 2, 0, next + 1) + 1);
    return 1;
}

int world_method_remove_wall(lua_State *L) {
    World *world = api_edit_world(L, 1);
    world_remove_wall(world, (int32_t)(check_wall(L, world) - world->walls.items));
    return 0;
}

int world_method_set_sky(lua_State *L) {
    luaL_checkany(L, 2);
    read_sky(L, 1, 2);
    return 0;
}
