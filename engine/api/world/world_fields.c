// Surfaces, sectors and walls as Lua tables. A table changes only the fields that it has, and what
// a getter gives can be handed to a setter.
#include "api/world/world_parts.h"
#include "formats/map/wall_map.h"

#include <string.h>

static const char *const KIND_NAMES[] = {"absent", "shown", "sky", NULL};
static const char *const PART_NAMES[] = {"upper", "middle", "lower"};

float check_moderate(lua_State *L, double number, const char *what) {
    if (!(fabs(number) <= BSP_MAX_COORDINATE))
        luaL_error(L, "%s must be a finite number within 1e9", what);
    return (float)number;
}

static void field_float(lua_State *L, int table, const char *name, float *number) {
    *number = check_moderate(L, field_number(L, table, name, *number), name);
}

static void field_pair(lua_State *L, int table, const char *name, float pair[2]) {
    double numbers[2];
    if (lua_getfield(L, table, name) != LUA_TNIL) {
        numbers[0] = numbers[1] = lua_tonumber(L, -1);
        if (lua_type(L, -1) != LUA_TNUMBER) read_numbers(L, lua_gettop(L), name, 2, numbers);
        for (int i = 0; i < 2; i++)
            pair[i] = check_moderate(L, numbers[i], name);
    }
    lua_pop(L, 1);
}

static bool is_list(lua_State *L, int index) {
    return lua_istable(L, index) && lua_rawlen(L, index) > 0;
}

static bool is_false(lua_State *L, int index) {
    return lua_isboolean(L, index) && !lua_toboolean(L, index);
}

static bool test_color(lua_State *L, int index, Color *color) {
    Token text;
    if (lua_type(L, index) == LUA_TSTRING) {
        text.text = lua_tolstring(L, index, &text.length);
        return color_from_hex(text, color);
    }
    if (is_list(L, index)) *color = check_color(L, index);
    return is_list(L, index);
}

// Returns whether it was given a texture or a colour.
static bool read_surface_fields(lua_State *L, int self, int table, Surface *surface) {
    int top = lua_gettop(L);
    bool has_texture = lua_getfield(L, table, "texture") != LUA_TNIL;
    if (has_texture)
        surface->texture = is_false(L, -1) ? NO_TEXTURE : read_texture(L, self, top + 1);
    bool has_color = lua_getfield(L, table, "color") != LUA_TNIL;
    if (has_color && !test_color(L, top + 2, &surface->color))
        luaL_error(L, "color must be {r, g, b} or \"RRGGBB\"");
    lua_settop(L, top);
    field_pair(L, table, "offset", surface->offset);
    field_pair(L, table, "scale", surface->scale);
    field_float(L, table, "value", &surface->value);
    return has_texture || has_color;
}

void read_surface(lua_State *L, int self, int index, Surface *surface) {
    static const char *const fields[] = {"texture", "color", "offset", "scale",
                                         "value",   "kind",  NULL};
    bool is_text = lua_type(L, index) == LUA_TSTRING;
    if (is_false(L, index)) {
        surface->kind = SURFACE_ABSENT;
    } else if (is_text && strcmp(lua_tostring(L, index), "sky") == 0) {
        surface->kind = SURFACE_SKY;
    } else if (lua_istable(L, index) && !is_list(L, index)) {
        check_options(L, index, fields);
        if (read_surface_fields(L, self, index, surface)) surface->kind = SURFACE_SHOWN;
        surface->kind = field_choice(L, index, "kind", KIND_NAMES, surface->kind);
    } else {
        // A name such as "facade" could be a colour too.
        bool is_named = is_text && find_texture(L, self, index) != NO_TEXTURE;
        bool is_color = !is_named && test_color(L, index, &surface->color);
        surface->kind = SURFACE_SHOWN;
        surface->texture = is_color ? NO_TEXTURE : read_texture(L, self, index);
        if (!is_color) surface->color = COLOR_WHITE;
    }
}

static void field_surface(lua_State *L, int self, int table, const char *name, Surface *surface) {
    if (lua_getfield(L, table, name) != LUA_TNIL) read_surface(L, self, lua_gettop(L), surface);
    lua_pop(L, 1);
}

void read_sector_fields(lua_State *L, int self, int index, Sector *sector) {
    field_float(L, index, "floorHeight", &sector->floor_height);
    field_float(L, index, "ceilingHeight", &sector->ceiling_height);
    field_float(L, index, "light", &sector->light);
    field_surface(L, self, index, "floor", &sector->floor);
    field_surface(L, self, index, "ceiling", &sector->ceiling);
}

void read_wall_fields(lua_State *L, int self, int index, Wall *wall) {
    static const char *const fields[] = {"texture", "color",         "offset",        "scale",
                                         "value",   "middle",        "upper",         "lower",
                                         "light",   "upperUnpegged", "lowerUnpegged", "blocking",
                                         "id",      "sector",        "backSector",    "twin",
                                         NULL};
    check_field_names(L, index, fields, "wall field");
    Surface *parts[] = {&wall->upper, &wall->middle, &wall->lower};
    for (int i = 0; i < WALL_PARTS; i++) {
        read_surface_fields(L, self, index, parts[i]);
        field_surface(L, self, index, PART_NAMES[i], parts[i]);
    }
    field_float(L, index, "light", &wall->light);
    wall->upper_unpegged = field_boolean(L, index, "upperUnpegged", wall->upper_unpegged);
    wall->lower_unpegged = field_boolean(L, index, "lowerUnpegged", wall->lower_unpegged);
    if (wall->back_sector == NO_SECTOR)
        wall->passable = !field_boolean(L, index, "blocking", !wall->passable);
    else
        wall->blocking = field_boolean(L, index, "blocking", wall->blocking);
    double id = field_number(L, index, "id", wall->id);
    if (id != floor(id) || id < INT32_MIN || id > INT32_MAX)
        luaL_error(L, "id must be a whole number of at most 32 bits");
    wall->id = (int32_t)id;
}

void read_wall_style(lua_State *L, int self, int index, Wall *wall) {
    if (lua_isnil(L, index)) return;
    if (lua_istable(L, index) && !is_list(L, index)) {
        read_wall_fields(L, self, index, wall);
        return;
    }
    read_surface(L, self, index, &wall->upper);
    read_surface(L, self, index, &wall->lower);
    if (wall->back_sector == NO_SECTOR) read_surface(L, self, index, &wall->middle);
}

void read_sky(lua_State *L, int self, int index) {
    static const char *const fields[] = {"texture", "color", "repeats", "horizon", NULL};
    const World *before = world_peek(L, self);
    Surface sky = {.texture = before->sky, .color = before->sky_color};
    float repeats = before->sky_repeats, horizon = before->sky_horizon;
    if (lua_istable(L, index) && !is_list(L, index)) {
        check_options(L, index, fields);
        read_surface_fields(L, self, index, &sky);
        field_float(L, index, "repeats", &repeats);
        field_float(L, index, "horizon", &horizon);
    } else if (lua_type(L, index) == LUA_TSTRING && find_texture(L, self, index) != NO_TEXTURE) {
        sky.texture = find_texture(L, self, index); // it may well be named "sky"
    } else {
        sky.texture = test_color(L, index, &sky.color) ? NO_TEXTURE : read_texture(L, self, index);
    }
    World *world = api_edit_world(L, self);
    world->sky = sky.texture;
    world->sky_color = sky.color;
    world->sky_repeats = repeats;
    world->sky_horizon = horizon;
}

static void store_surface(lua_State *L, const char *name, const Surface *surface) {
    lua_createtable(L, 0, 6);
    store_string(L, "kind", KIND_NAMES[surface->kind]);
    if (surface->texture == NO_TEXTURE)
        store_boolean(L, "texture", false);
    else
        store_optional_index(L, "texture", surface->texture);
    lua_createtable(L, 4, 0);
    for (int channel = push_color(L, surface->color); channel > 0; channel--)
        lua_rawseti(L, -1 - channel, channel);
    lua_setfield(L, -2, "color");
    store_number_list(L, "offset", (double[]){surface->offset[0], surface->offset[1]}, 2);
    store_number_list(L, "scale", (double[]){surface->scale[0], surface->scale[1]}, 2);
    store_number(L, "value", surface->value);
    lua_setfield(L, -2, name);
}

void push_sector_fields(lua_State *L, Sector sector) {
    lua_createtable(L, 0, 5);
    store_number(L, "floorHeight", sector.floor_height);
    store_number(L, "ceilingHeight", sector.ceiling_height);
    store_number(L, "light", sector.light);
    store_surface(L, "floor", &sector.floor);
    store_surface(L, "ceiling", &sector.ceiling);
}

void push_wall_fields(lua_State *L, Wall wall) {
    const Surface *parts[] = {&wall.upper, &wall.middle, &wall.lower};
    push_segment_list(L, &wall.segment);
    for (int i = 0; i < WALL_PARTS; i++)
        store_surface(L, PART_NAMES[i], parts[i]);
    store_number(L, "light", wall.light);
    store_boolean(L, "upperUnpegged", wall.upper_unpegged);
    store_boolean(L, "lowerUnpegged", wall.lower_unpegged);
    store_boolean(L, "blocking", wall.back_sector == NO_SECTOR ? !wall.passable : wall.blocking);
    store_optional_index(L, "sector", wall.sector);
    store_optional_index(L, "backSector", wall.back_sector);
    store_optional_index(L, "twin", wall.twin);
    store_integer(L, "id", wall.id);
}
