// Gives a script a WAD level: a world, with things, specials and tags as its data. C attaches no
// meaning to any of those numbers.
#include "api/core/results.h"
#include "api/world/wad.h"
#include "api/world/world.h"
#include "formats/doom/wad_world.h"

#include <ctype.h>
#include <math.h>

// Held by a handle while the tables are made, since making them may raise.
typedef struct {
    Shared shared;
    WadLevel level;
    WadWorldNotes notes;
} Loading;

void push_lump_name(lua_State *L, const WadLump *lump) {
    lua_pushstring(L, wad_lump_name(lump).text);
}

static void destroy_loading(void *object) {
    Loading *loading = object;
    wad_level_free(&loading->level);
    wad_world_notes_free(&loading->notes);
    memory_free(loading);
}

static void push_thing(lua_State *L, const Loading *loading, size_t index) {
    const LevelThing *thing = &loading->level.things.items[index];
    lua_createtable(L, 0, 7);
    store_number(L, "x", thing->x);
    store_number(L, "y", thing->y);
    store_number(L, "height", thing->height);
    store_number(L, "yaw", thing->angle / 180 * M_PI);
    store_integer(L, "type", thing->type);
    store_integer(L, "flags", thing->flags);
    store_integer(L, "tag", MAX(thing->tag, 0));
}

static void push_line(lua_State *L, const Loading *loading, size_t index) {
    const LevelLine *line = &loading->level.lines.items[index];
    const int32_t *walls = loading->notes.line_walls[index];
    lua_createtable(L, 0, 4 + (walls[1] != NO_WALL));
    store_integer(L, "special", line->special);
    store_integer(L, "tag", MAX(line->tag, 0));
    store_integer(L, "flags", line->flags);
    if (walls[0] != NO_WALL) store_integer(L, "front", walls[0] + 1);
    if (walls[1] != NO_WALL) store_integer(L, "back", walls[1] + 1);
    if (!(line->place || loading->level.is_hexen) || !line->special) return;
    lua_createtable(L, LEVEL_ARGUMENTS, 0);
    for (int i = 0; i < LEVEL_ARGUMENTS; i++) {
        lua_pushinteger(L, line->arguments[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "arguments");
}

static void push_sector(lua_State *L, const Loading *loading, size_t index) {
    const LevelSector *sector = &loading->level.sectors.items[index];
    lua_createtable(L, 0, 2);
    store_integer(L, "special", sector->special);
    store_integer(L, "tag", MAX(sector->tag, 0));
}

static void push_missing(lua_State *L, const Loading *loading, size_t index) {
    const WadMissing *missing = &loading->notes.missing.items[index];
    lua_pushstring(L, wad_name_text(missing->name, missing->spelling).text);
}

static void store_list(lua_State *L, const char *name, const Loading *loading, size_t count,
                       void (*push)(lua_State *, const Loading *, size_t)) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push(L, loading, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}

// A key is put in lower case; a text loses the backslashes that hide its quotes.
static void push_token(lua_State *L, Token token, bool is_key) {
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (size_t i = 0; i < token.length; i++) {
        if (!is_key && token.text[i] == '\\' && i + 1 < token.length) i++;
        luaL_addchar(&buffer,
                     (char)(is_key ? tolower((unsigned char)token.text[i]) : token.text[i]));
    }
    luaL_pushresult(&buffer);
}

static void push_value(lua_State *L, const LevelField *field) {
    if (field->type == FIELD_TEXT)
        push_token(L, field->text, false);
    else if (field->type == FIELD_BOOLEAN)
        lua_pushboolean(L, field->number != 0);
    else if (fabs(field->number) <= UINT32_MAX && field->number == floor(field->number))
        lua_pushinteger(L, (lua_Integer)field->number);
    else
        lua_pushnumber(L, field->number);
}

static void add_field(lua_State *L, const LevelField *field) {
    static const char *const lists[LEVEL_KINDS] = {
        [LEVEL_LINE] = "lines", [LEVEL_SECTOR] = "sectors", [LEVEL_THING] = "things"};
    if (!lists[field->kind]) return;
    lua_getfield(L, -1, lists[field->kind]);
    lua_rawgeti(L, -1, (lua_Integer)field->record + 1);
    luaL_getsubtable(L, -1, "fields");
    push_token(L, field->key, true);
    push_value(L, field);
    lua_rawset(L, -3);
    lua_pop(L, 3);
}

static void name_slots(lua_State *L, int world, const WadWorldNotes *notes, bool flats) {
    lua_newtable(L);
    for (size_t slot = 0; slot < notes->sources.count; slot++) {
        const WadLump *lump = notes->sources.items[slot];
        if (!lump || (lump->group < WAD_PICTURES) != flats) continue;
        WadNameText name = wad_lump_name(lump);
        store_integer(L, name.text, (lua_Integer)slot + 1);
        api_name_texture(L, world, name.text, (int32_t)slot);
    }
    lua_setfield(L, -2, flats ? "flats" : "textures");
}

static void fill_data(lua_State *L, int world, const Loading *loading) {
    const WadLevel *level = &loading->level;
    api_push_world_data(L, world);
    push_lump_name(L, level->marker);
    lua_setfield(L, -2, "name");
    store_string(L, "namespace", level->name_space);
    store_list(L, "things", loading, level->things.count, push_thing);
    store_list(L, "lines", loading, level->lines.count, push_line);
    store_list(L, "sectors", loading, level->sectors.count, push_sector);
    store_list(L, "missing", loading, loading->notes.missing.count, push_missing);
    for (size_t i = 0; i < level->fields.count; i++)
        add_field(L, &level->fields.items[i]);
    name_slots(L, world, &loading->notes, true);
    name_slots(L, world, &loading->notes, false); // last, so a shared name means the texture
    lua_pop(L, 1);
}

static void report_missing(lua_State *L, const Wad *wad, const Loading *loading) {
    enum { MOST_NAMES = 40 };
    size_t count = loading->notes.missing.count;
    if (count == 0) return;
    const WadLump *marker = loading->level.marker;
    lua_pushfstring(L, "%s: %s: missing textures:", marker->file, wad_lump_name(marker).text);
    for (size_t i = 0; i < MIN(count, MOST_NAMES); i++, lua_concat(L, 3)) {
        lua_pushliteral(L, " ");
        push_missing(L, loading, i);
    }
    lua_pushfstring(L, count > MOST_NAMES ? " and %d more" : "", (int)count - MOST_NAMES);
    bool has_base = wad_find(wad, WAD_PLAIN, WAD_NAME("PLAYPAL"));
    lua_pushstring(L, has_base ? "" : " (name its base WAD too, such as freedoom2.wad)");
    lua_concat(L, 3);
    lua_warning(L, lua_tostring(L, -1), false);
    lua_pop(L, 1);
}

void api_push_wad_level(lua_State *L, const Wad *wad, const WadLump *marker) {
    World *world = api_push_world(L, &world_type);
    int world_index = lua_gettop(L);
    Loading *loading = object_push_new(L, &private_type, sizeof *loading, destroy_loading);
    lua_toclose(L, -1);
    Error error;
    if (!wad_read_level(wad, marker, &loading->level, &error) ||
        !wad_build_world(wad, &loading->level, world, &loading->notes, &error))
        api_raise(L, &error);
    fill_data(L, world_index, loading);
    report_missing(L, wad, loading);
    lua_pop(L, 1);
    size_t bytes = world->walls.count * sizeof(Wall);
    for (size_t i = 0; i < world->textures.count; i++)
        bytes += sizeof(Pixel) * world->textures.items[i]->width * world->textures.items[i]->height;
    object_report_size(L, bytes);
}
