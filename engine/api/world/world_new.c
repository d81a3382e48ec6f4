// engine.world.new. The description is read under lua_pcall, so that any error can be told which
// sector or wall it is about.
#include "api/core/key_order.h"
#include "api/graphics/image.h"
#include "api/world/world_parts.h"
#include "scene/world/outline.h"

#include <string.h>

// The stack of every function here.
enum { DESCRIPTION = 1, SELF, SECTORS, STYLE, DRAFT };

// What is being read, in a handle so that an error frees it.
typedef struct {
    Shared shared;
    Outlines outlines;
    ARRAY(size_t) first_edges; // of each sector
    const char *item;          // "sector" or "wall" while one is being read, or NULL
    lua_Integer number;
} Draft;

static void destroy_draft(void *object) {
    Draft *draft = object;
    outlines_free(&draft->outlines);
    array_free(&draft->first_edges);
    memory_free(draft);
}

// Pushes the field, which is a table or nil, and returns its length.
static lua_Integer push_list(lua_State *L, int table, const char *name) {
    int type = lua_getfield(L, table, name);
    if (type != LUA_TNIL && type != LUA_TTABLE)
        luaL_error(L, "%s must be a table, not %s", name, lua_typename(L, type));
    return type == LUA_TNIL ? 0 : (lua_Integer)lua_rawlen(L, -1);
}

// Slots are numbered in the order of their names.
static void read_textures(lua_State *L) {
    enum { TEXTURES = DRAFT + 1, KEY, IMAGE };
    push_list(L, DESCRIPTION, "textures");
    for (lua_pushnil(L); lua_istable(L, TEXTURES) && key_order_next(L, TEXTURES);
         lua_settop(L, KEY)) {
        if (lua_type(L, KEY) != LUA_TSTRING) luaL_error(L, "textures must have names as its keys");
        if (lua_type(L, IMAGE) != LUA_TSTRING && !object_test(L, IMAGE, &image_type))
            luaL_error(L, "texture '%s' must be an image or a path", lua_tostring(L, KEY));
        store_texture(L, SELF, KEY, IMAGE);
    }
    lua_settop(L, DRAFT);
}

static void read_corner(lua_State *L, int ring, bool paired, lua_Integer corner, double point[2]) {
    if (paired && lua_rawgeti(L, ring, corner + 1) != LUA_TTABLE)
        luaL_error(L, "point %I must be {x, y}", corner + 1);
    int list = paired ? lua_gettop(L) : ring;
    for (int axis = 0; axis < 2; axis++) {
        bool is_number = lua_rawgeti(L, list, (paired ? 0 : 2 * corner) + axis + 1) == LUA_TNUMBER;
        point[axis] = lua_tonumber(L, -1);
        if (!is_number || !(fabs(point[axis]) <= BSP_MAX_COORDINATE))
            luaL_error(L, "point %I must be two finite numbers within 1e9", corner + 1);
        lua_pop(L, 1);
    }
    if (paired) lua_pop(L, 1);
}

// Pops a polygon, adds its edges, and returns its area.
static double read_ring(lua_State *L, Outlines *outlines, int32_t sector, const char *what) {
    int ring = lua_gettop(L);
    if (!lua_istable(L, ring)) luaL_error(L, "%s must be a list of points", what);
    bool paired = lua_rawgeti(L, ring, 1) == LUA_TTABLE;
    lua_Integer length = (lua_Integer)lua_rawlen(L, ring), count = paired ? length : length / 2;
    if (!paired && length % 2) luaL_error(L, "%s has an x without a y", what);
    if (count < 3) luaL_error(L, "%s needs 3 points or more, not %I", what, count);
    if ((size_t)count > BSP_MAX_WALLS - outlines->edges.count)
        luaL_error(L, "a world may have at most %d walls", BSP_MAX_WALLS);
    double first[2], from[2], to[2], area = 0;
    read_corner(L, ring, paired, 0, first);
    memcpy(from, first, sizeof from);
    for (lua_Integer i = 1; i <= count; i++, memcpy(from, to, sizeof from)) {
        read_corner(L, ring, paired, i % count, to);
        Edge edge = {{from[0], from[1], to[0], to[1]}, sector};
        api_check_memory(L, array_push(&outlines->edges, edge));
        area += segment_side(&edge.segment, first[0], first[1]) / 2;
    }
    if (area == 0) luaL_error(L, "%s encloses no area, or crosses itself", what);
    lua_settop(L, ring - 1);
    return fabs(area);
}

// The sector's table is on top.
static void read_sector(lua_State *L, Draft *draft, Sector sector) {
    static const char *const fields[] = {"points", "holes", "floorHeight", "ceilingHeight",
                                         "light",  "floor", "ceiling",     "wall",
                                         "edges",  NULL};
    int table = lua_gettop(L);
    if (!lua_istable(L, table))
        luaL_error(L, "it must be a table, not %s", luaL_typename(L, table));
    check_field_names(L, table, fields, "sector field");
    read_sector_fields(L, SELF, table, &sector);
    Error error;
    int32_t index = world_add_sector(world_peek(L, SELF), &sector, &error);
    if (index < 0) api_raise(L, &error);
    api_check_memory(L, array_push(&draft->first_edges, draft->outlines.edges.count));
    lua_getfield(L, table, "points");
    double area = read_ring(L, &draft->outlines, index, "points");
    api_check_memory(L, array_push(&draft->outlines.areas, area));
    lua_Integer holes = push_list(L, table, "holes");
    for (lua_Integer i = 1; i <= holes; i++) {
        lua_rawgeti(L, table + 1, i);
        read_ring(L, &draft->outlines, index, "a hole");
    }
    size_t edges = draft->outlines.edges.count - draft->first_edges.items[index];
    push_list(L, table, "edges");
    for (lua_pushnil(L); lua_istable(L, table + 2) && lua_next(L, table + 2); lua_pop(L, 1))
        if (!lua_isinteger(L, -2) || (lua_Unsigned)lua_tointeger(L, -2) - 1 >= edges)
            luaL_error(L, "the keys of edges must be the numbers of edges, 1..%d", (int)edges);
}

// Pushes a field of a sector's table, and makes errors name that sector.
static int push_sector_field(lua_State *L, Draft *draft, int32_t sector, const char *name) {
    draft->number = sector + 1;
    lua_rawgeti(L, SECTORS, sector + 1);
    int type = lua_getfield(L, -1, name);
    lua_remove(L, -2);
    return type;
}

static void apply_edge(lua_State *L, Draft *draft, int32_t sector, int32_t edge, Wall *wall) {
    if (edge < 0 || push_sector_field(L, draft, sector, "edges") != LUA_TTABLE) return;
    lua_geti(L, -1, edge - (lua_Integer)draft->first_edges.items[sector] + 1);
    read_wall_style(L, SELF, lua_gettop(L), wall);
}

// Where an edge became several walls, its texture runs on across them.
static void continue_texture(const Segment *edge, Wall *wall) {
    const Segment *own = &wall->segment;
    bool same_way =
        segment_fraction(edge, own->x2, own->y2) > segment_fraction(edge, own->x1, own->y1);
    double left = same_way ? hypot(edge->x2 - own->x2, edge->y2 - own->y2)
                           : hypot(edge->x1 - own->x2, edge->y1 - own->y2);
    Surface *parts[] = {&wall->upper, &wall->middle, &wall->lower};
    for (int i = 0; i < WALL_PARTS; i++)
        parts[i]->offset[0] += (float)left * parts[i]->scale[0];
}

static Wall make_side(lua_State *L, Draft *draft, const Border *border, int side) {
    int other = 1 - side, owner = border->edges[side] < 0 ? other : side;
    Wall wall = wall_default(side ? segment_reversed(&border->segment) : border->segment);
    wall.sector = border->sectors[side];
    wall.back_sector = border->sectors[other];
    draft->item = NULL;
    read_wall_style(L, SELF, STYLE, &wall);
    draft->item = "sector";
    push_sector_field(L, draft, wall.sector, "wall");
    read_wall_style(L, SELF, lua_gettop(L), &wall);
    if (wall.back_sector != NO_SECTOR) {
        // The sector behind lends its look to the step up to it, and to all of an island's side.
        Wall lent = wall;
        push_sector_field(L, draft, wall.back_sector, "wall");
        read_wall_style(L, SELF, lua_gettop(L), &lent);
        if (owner == other) wall = lent;
        wall.lower = lent.lower;
        wall.middle = surface_default();
        wall.middle.kind = SURFACE_ABSENT;
    }
    apply_edge(L, draft, border->sectors[other], border->edges[other], &wall);
    apply_edge(L, draft, border->sectors[side], border->edges[side], &wall);
    if (border->edges[owner] >= 0)
        continue_texture(&draft->outlines.edges.items[border->edges[owner]].segment, &wall);
    lua_settop(L, DRAFT);
    return wall;
}

static void read_sectors(lua_State *L, Draft *draft, Sector common) {
    lua_Integer count = (lua_Integer)lua_rawlen(L, SECTORS);
    if (count == 0) luaL_error(L, "sectors is empty");
    draft->item = "sector";
    for (draft->number = 1; draft->number <= count; draft->number++, lua_settop(L, DRAFT)) {
        lua_rawgeti(L, SECTORS, draft->number);
        read_sector(L, draft, common);
    }
    draft->item = NULL;
    Error error;
    if (!outlines_find_borders(&draft->outlines, &error)) api_raise(L, &error);
    for (size_t i = 0; i < draft->outlines.borders.count; i++) {
        const Border *border = &draft->outlines.borders.items[i];
        bool two_sided = border->sectors[1] != NO_SECTOR;
        Wall wall = make_side(L, draft, border, 0), twin;
        if (two_sided) twin = make_side(L, draft, border, 1);
        add_line(L, SELF, &wall, two_sided ? &twin : NULL);
    }
    draft->item = NULL;
}

static void read_walls(lua_State *L, Draft *draft, int list, lua_Integer count) {
    draft->item = "wall";
    for (draft->number = 1; draft->number <= count; draft->number++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, draft->number);
        add_described_wall(L, SELF, lua_gettop(L), STYLE, draft->number);
    }
    draft->item = NULL;
}

static void read_settings(lua_State *L, World *world) {
    world->splitter = field_choice(L, DESCRIPTION, "splitter", SPLITTER_NAMES, BSP_SPLIT_BEST);
    api_read_start(L, DESCRIPTION, world);
    if (lua_getfield(L, DESCRIPTION, "sky") != LUA_TNIL) read_sky(L, SELF, lua_gettop(L));
    world_push_values(L, SELF);
    push_list(L, DESCRIPTION, "data");
    if (lua_istable(L, -1)) lua_rawseti(L, -2, WORLD_DATA);
    lua_settop(L, DRAFT);
}

// No script has the handle yet, so the world's pointer stays good.
static int read_description(lua_State *L) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    Draft *draft = object_check(L, DRAFT, &private_type);
    World *world = world_peek(L, SELF);
    read_textures(L);
    read_settings(L, world);
    Sector common = sector_default();
    world->open = lua_isnil(L, SECTORS);
    if (!world->open) common.floor.kind = common.ceiling.kind = SURFACE_SHOWN;
    read_sector_fields(L, SELF, DESCRIPTION, &common);
    Error error;
    if (!world->open)
        read_sectors(L, draft, common);
    else if (world_add_sector(world, &common, &error) < 0)
        api_raise(L, &error);
    read_walls(L, draft, DESCRIPTION, (lua_Integer)lua_rawlen(L, DESCRIPTION));
    read_walls(L, draft, DRAFT + 1, push_list(L, DESCRIPTION, "walls"));
    api_check_world(L, SELF);
    return 0;
}

// The error on top came from C with no place in a script: give it one, and its sector or wall.
static int raise_in_place(lua_State *L, const Draft *draft) {
    if (lua_type(L, -1) != LUA_TSTRING) return lua_error(L);
    const char *message = lua_tostring(L, -1);
    if (!draft->item || strncmp(message, "wall ", strlen("wall ")) == 0)
        return luaL_error(L, "%s", message);
    return luaL_error(L, "%s %I: %s", draft->item, draft->number, message);
}

int world_new(lua_State *L) {
    static const char *const fields[] = {
        "walls", "sectors",     "wall",          "textures", "sky",   "start",   "splitter",
        "data",  "floorHeight", "ceilingHeight", "light",    "floor", "ceiling", NULL};
    luaL_checktype(L, DESCRIPTION, LUA_TTABLE);
    lua_settop(L, DESCRIPTION);
    check_field_names(L, DESCRIPTION, fields, "world field");
    const World *world = api_push_world(L, &world_type);
    push_list(L, DESCRIPTION, "sectors");
    lua_getfield(L, DESCRIPTION, "wall");
    const Draft *draft = object_push_new(L, &private_type, sizeof *draft, destroy_draft);
    lua_toclose(L, DRAFT);

    lua_pushcfunction(L, read_description);
    for (int index = DESCRIPTION; index <= DRAFT; index++)
        lua_pushvalue(L, index);
    if (lua_pcall(L, DRAFT, 0, 0) != LUA_OK) return raise_in_place(L, draft);
    object_report_size(L, world->walls.count * sizeof(Wall));
    lua_pushvalue(L, SELF);
    return 1;
}
